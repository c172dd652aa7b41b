/* What every call to a NameNode shares: which one is active, who we are, and what its errors mean. */
#include "base/util.h"
#include "storage/hdfs/webhdfs.h"
#include "storage/http/document.h"

static bool prepare_as(webhdfs *self, namenode_call *call, auth_mode auth, const char *path,
                       const char *operation, http_request *request)
{
    call->namenode = self->active;
    call->auth = auth;
    const char *encoded = namenode_encode_path(self, call, path);
    if (!encoded || !operation)
        return false;
    const char *key = auth == AUTH_SIMPLE ? "&user.name=" : auth == AUTH_TOKEN ? "&delegation=" : "";
    const char *value = auth == AUTH_SIMPLE ? self->user : auth == AUTH_TOKEN ? self->token : "";
    request->negotiates = auth == AUTH_NEGOTIATE;
    request->url = arena_printf(call->call.scratch, "%s/webhdfs/v1%s?op=%s%s%s",
                                self->namenodes.urls[call->namenode % self->namenodes.count], encoded,
                                operation, key, value);
    return request->url != NULL;
}

bool namenode_prepare(webhdfs *self, namenode_call *call, const char *path, const char *operation,
                      http_request *request)
{
    return prepare_as(self, call, self->auth, path, operation, request);
}

typedef struct {
    arena *memory;
    const char *name, *message;
} remote_exception;

static bool visit_exception(void *context, const char *parent, const char *name, const span *value)
{
    remote_exception *found = context;
    if (!value || !is_named(parent, "RemoteException"))
        return true;
    span first_line, trace;
    span_cut(*value, "\n", &first_line, &trace);
    const char **field = is_named(name, "exception") ? &found->name
                         : is_named(name, "message") ? &found->message
                                                     : NULL;
    return !field || (*field = arena_strndup(found->memory, first_line.data, first_line.size)) != NULL;
}

/* Ranger and other authorizers throw their own subclasses, and a DataNode wraps what it was told. */
static bool is_denial(const remote_exception *thrown)
{
    static const char *const signs[] = { "AccessControlException", "AccessDeniedException",
                                         "Permission denied" };
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(thrown->name, signs[i]) || strstr(thrown->message, signs[i]))
            return true;
    return false;
}

/* A fault of the path, which no second attempt will mend. */
static bool is_lasting(const char *exception)
{
    return is_named(exception, "ParentNotDirectoryException") ||
           is_named(exception, "InvalidPathException") || span_starts_with(span_of(exception), "Unresolved");
}

/* Nearly every error has status 403, so only the exception tells them apart. */
call_verdict judge_remote_exception(http_call *call, const http_reply *reply, span server)
{
    remote_exception thrown = { call->scratch, "", "" };
    if (walk_json(reply->body, visit_exception, &thrown) == ORCPLAN_ENOMEM)
        return CALL_NO_MEMORY;
    const char *name = thrown.name, *message = thrown.message;
    if (is_named(name, "FileNotFoundException"))
        return call_fail(call, CALL_DONE, PROBLEM_GONE, "no such file or directory");
    if (strstr(message, "DECRYPT_EEK"))
        return call_fail(call, CALL_DONE, PROBLEM_DENIED,
                         "the KMS refuses the key of its encryption zone: %s", message);
    if (is_denial(&thrown))
        return call_fail(call, CALL_DONE, PROBLEM_DENIED, "%s", message);
    if (is_named(name, "EOFException") || strstr(message, "out of the range"))
        return call_fail(call, CALL_DONE, PROBLEM_CHANGED, "it is shorter than when it was listed");
    if (is_named(name, "RetriableException") || is_named(name, "SafeModeException"))
        return call_fail(call, CALL_RETRY_OR_STOP, PROBLEM_UNREADABLE,
                         "%.*s is not ready: %s. Try later, or raise --retries", SPAN_ARGS(server), message);
    if (is_named(name, "InvalidToken") || is_named(name, "SecurityException") ||
        is_named(name, "AuthorizationException"))
        return call_fail(call, CALL_RETRY_OR_STOP, PROBLEM_DENIED, "%.*s does not accept the login: %s",
                         SPAN_ARGS(server), message);
    if (*name)
        return call_fail(call,
                         (status_is_passing(reply->status) || reply->status == 403) && !is_lasting(name)
                             ? CALL_RETRY
                             : CALL_DONE,
                         PROBLEM_UNREADABLE, "%.*s answers %s: %s", SPAN_ARGS(server), name, message);
    if (reply->status == 404)
        return call_fail(call, CALL_DONE, PROBLEM_GONE,
                         "not found, or %.*s does not serve WebHDFS (HTTP 404)", SPAN_ARGS(server));
    return call_fail(call, status_is_passing(reply->status) ? CALL_RETRY : CALL_DONE,
                     reply->status == 403 || reply->status == 401 ? PROBLEM_DENIED : PROBLEM_UNREADABLE,
                     "%.*s answers HTTP %ld", SPAN_ARGS(server), reply->status);
}

static bool prepare_login(http_call *call, http_request *request)
{
    request->is_urgent = true;
    return prepare_as(call->context, (namenode_call *)call, AUTH_NEGOTIATE, "/", "GETDELEGATIONTOKEN",
                      request);
}

static bool visit_token(void *context, const char *parent, const char *name, const span *value)
{
    webhdfs *self = context;
    if (!value || !is_named(parent, "Token") || !is_named(name, "urlString"))
        return true;
    const char *token = arena_strndup(&self->remote.memory, value->data, value->size);
    self->token = token ? url_encode(&self->remote.memory, token, "") : NULL;
    self->remote.client.secrets[0] = token;
    self->remote.client.secrets[1] = self->token;
    return self->token != NULL;
}

static call_verdict judge_login(http_call *call, const http_reply *reply)
{
    const operation_support support = namenode_support(call->context, (namenode_call *)call, reply);
    if (support != OPERATION_KNOWN)
        return support == OPERATION_LACKING ? CALL_DONE : CALL_CONTINUE;
    if (!reply_is_ok(reply))
        return namenode_judge_failure(call->context, (namenode_call *)call, reply);
    const orcplan_status status = walk_json(reply->body, visit_token, call->context);
    return status == ORCPLAN_OK ? CALL_DONE : judge_bad_document(call, reply, status, "a delegation token");
}

/* One token serves the whole run: without it the NameNode would make, and keep, a token for each file read.
 * A server that gives none is sent the ticket with each request. */
static call_verdict log_in(webhdfs *self, http_call *call)
{
    static const http_protocol protocol = { sizeof(namenode_call), prepare_login, judge_login, NULL };
    if (!(curl.version_info(CURLVERSION_NOW)->features & (CURL_VERSION_SPNEGO | CURL_VERSION_GSSNEGOTIATE)))
        return call_fail(call, CALL_STOP, PROBLEM_DENIED,
                         "the server asks for Kerberos, and this machine's libcurl was built without it");
    pthread_mutex_lock(&self->login_lock);
    if (self->auth == AUTH_SIMPLE && !self->login_failure.message[0] &&
        remote_run(&self->remote, &(call_batch){ &protocol, self, self, .count = 1 }, &self->login_failure) ==
            ORCPLAN_OK)
        self->auth = self->token ? AUTH_TOKEN : AUTH_NEGOTIATE;
    pthread_mutex_unlock(&self->login_lock);
    return self->auth == AUTH_SIMPLE
               ? call_fail(call, CALL_STOP, PROBLEM_DENIED, "%s", self->login_failure.message)
               : CALL_CONTINUE;
}

static bool prepare_logout(http_call *call, http_request *request)
{
    webhdfs *self = call->context;
    request->is_put = true;
    request->headers[0] = "Content-Length: 0";
    return prepare_as(self, (namenode_call *)call, AUTH_NEGOTIATE, "/",
                      arena_printf(call->scratch, "CANCELDELEGATIONTOKEN&token=%s", self->token), request);
}

static call_verdict judge_logout(http_call *call, const http_reply *reply)
{
    return reply_is_ok(reply) ? CALL_DONE
                              : namenode_judge_failure(call->context, (namenode_call *)call, reply);
}

void webhdfs_log_out(webhdfs *self)
{
    static const http_protocol protocol = { sizeof(namenode_call), prepare_logout, judge_logout, NULL };
    /* The results do not depend on it, and a token that stays expires by itself. */
    self->remote.policy.options.retries = 1;
    orcplan_error ignored;
    if (self->auth == AUTH_TOKEN)
        remote_run(&self->remote, &(call_batch){ &protocol, self, self, .count = 1 }, &ignored);
}

/* Moves on to the next NameNode, unless another call just has. Only a whole round of them earns a pause. */
static call_verdict fail_over(webhdfs *self, namenode_call *call, call_verdict verdict)
{
    if (verdict != CALL_RETRY && verdict != CALL_RETRY_OR_STOP)
        return verdict;
    unsigned failed = call->namenode;
    atomic_compare_exchange_strong(&self->active, &failed, failed + 1);
    if (++call->passed_over < self->namenodes.count)
        return CALL_CONTINUE;
    call->passed_over = 0;
    return verdict;
}

static call_verdict judge_refusal(webhdfs *self, namenode_call *call, const http_reply *reply, span server)
{
    if (call->auth == AUTH_SIMPLE && reply->offers_negotiate)
        return log_in(self, &call->call);
    const char *advice = call->auth == AUTH_NEGOTIATE
                             ? "Run kinit, check klist, and name the host as its HTTP/ principal does"
                         : call->auth == AUTH_TOKEN ? "Its delegation token has expired or was cancelled"
                                                    : "It offers no Kerberos; check HADOOP_USER_NAME";
    return call_fail(&call->call, CALL_STOP, PROBLEM_DENIED, "the %slogin to %.*s failed (HTTP %ld). %s",
                     call->auth == AUTH_SIMPLE ? "" : "Kerberos ", SPAN_ARGS(server), reply->status, advice);
}

call_verdict namenode_judge_failure(webhdfs *self, namenode_call *call, const http_reply *reply)
{
    const span server = url_authority(self->namenodes.urls[call->namenode % self->namenodes.count]);
    if (reply->status == 401 ||
        (reply->status == 403 && call->auth == AUTH_NEGOTIATE && reply_mentions(reply, "GSSException")))
        return judge_refusal(self, call, reply, server);
    if (!reply_arrived(reply))
        return fail_over(self, call, judge_no_reply(&call->call, reply, server, self->namenodes.advice));
    const bool is_observer = reply_mentions(reply, "ObserverRetryOnActiveException");
    if (is_observer ||
        (reply_mentions(reply, "StandbyException") && !reply_mentions(reply, "FileNotFoundException")))
        return fail_over(self, call,
                         call_fail(&call->call, CALL_RETRY_OR_STOP, PROBLEM_UNREADABLE,
                                   "%.*s is %s NameNode%s", SPAN_ARGS(server),
                                   is_observer ? "an observer" : "a standby",
                                   self->namenodes.count > 1
                                       ? ", and no other is active. Try later, or raise --retries"
                                       : ". Name the active one, or the nameservice with its hdfs-site.xml"));
    if (reply->location)
        return call_fail(
            &call->call, CALL_STOP, PROBLEM_UNREADABLE,
            "%.*s redirects to %.*s, and credentials are not sent on. Name that server if it is the "
            "right one",
            SPAN_ARGS(server), SPAN_ARGS(url_authority(reply->location)));
    const call_verdict verdict = judge_remote_exception(&call->call, reply, server);
    /* As from a load balancer in front of a NameNode that is down. */
    return reply->status >= 502 ? fail_over(self, call, verdict) : verdict;
}
