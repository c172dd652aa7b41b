#include "catalog/metastore/transport.h"

#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/socket.h"
#include "base/util.h"
#include "storage/http/libraries.h"

enum { CONNECT_LIMIT_MS = 3000 };

struct metastore_transport {
    CURL *handle;
    long socket;
    int timeout_ms;
    bool is_framed, timed_out, may_be_misunderstood;
    thrift_reader frames; /* a frame is a string of Thrift's: a length, and that many bytes */
    sasl_client *login;
    bool is_wrapped; /* the login's protection makes the frames */
    text_buffer converted;
    char failure[CURL_ERROR_SIZE];
    char received[64 << 10];
};

static orcplan_status fail_curl(metastore_transport *self, CURLcode code, orcplan_error *error)
{
    if (code == CURLE_OUT_OF_MEMORY)
        return FAIL_NO_MEMORY(error);
    long number = 0;
    curl.easy_getinfo(self->handle, CURLINFO_OS_ERRNO, &number);
    self->may_be_misunderstood =
        code == CURLE_SSL_CONNECT_ERROR || code == CURLE_SEND_ERROR || code == CURLE_RECV_ERROR;
    return FAIL(error, ORCPLAN_EIO, "%s%s",
                code == CURLE_COULDNT_CONNECT && number ? strerror((int)number)
                : self->failure[0]                      ? self->failure
                                                        : curl.easy_strerror(code),
                curl_distrusts_server(code)        ? " (--ca-file names the authorities to trust)"
                : code == CURLE_OPERATION_TIMEDOUT ? " (--timeout)"
                                                   : "");
}

static orcplan_status await(metastore_transport *self, short events, orcplan_error *error)
{
    const int ready =
        poll(&(struct pollfd){ .fd = (int)self->socket, .events = events }, 1, self->timeout_ms);
    if (ready < 0 && errno != EINTR)
        return fail_errno(error, errno, "poll");
    self->timed_out = ready == 0;
    return ready ? ORCPLAN_OK
                 : FAIL(error, ORCPLAN_EIO, "it said nothing for %g s (--timeout)", self->timeout_ms / 1e3);
}

static orcplan_status send_bytes(metastore_transport *self, span bytes, orcplan_error *error)
{
    while (bytes.size) {
        size_t sent = 0;
        const CURLcode code = curl.easy_send(self->handle, bytes.data, bytes.size, &sent);
        if (code != CURLE_OK && code != CURLE_AGAIN)
            return fail_curl(self, code, error);
        if (code == CURLE_AGAIN)
            TRY(await(self, POLLOUT, error));
        bytes = span_skip(bytes, sent);
    }
    return ORCPLAN_OK;
}

static orcplan_status receive_bytes(void *context, span *bytes, orcplan_error *error)
{
    metastore_transport *self = context;
    size_t size = 0;
    CURLcode code;
    while ((code = curl.easy_recv(self->handle, self->received, sizeof self->received, &size)) == CURLE_AGAIN)
        TRY(await(self, POLLIN, error));
    if (code != CURLE_OK &&
        code != CURLE_UNSUPPORTED_PROTOCOL) /* an old libcurl's word for a closed socket */
        return fail_curl(self, code, error);
    self->may_be_misunderstood = true;
    *bytes = (span){ self->received, size };
    return size ? ORCPLAN_OK : FAIL(error, ORCPLAN_EIO, "it closed the connection");
}

static orcplan_status receive_frame(void *context, span *bytes, orcplan_error *error)
{
    metastore_transport *self = context;
    self->frames.error = error;
    self->frames.received = 0;
    *bytes = thrift_read_bytes(&self->frames);
    if (bytes->size == 0)
        thrift_fail(&self->frames, "its reply has an empty frame");
    return self->frames.status;
}

static orcplan_status receive_unwrapped(void *context, span *bytes, orcplan_error *error)
{
    metastore_transport *self = context;
    for (self->converted.count = 0; self->converted.count == 0;) {
        TRY(receive_bytes(self, bytes, error));
        TRY(sasl_client_unwrap(self->login, *bytes, &self->converted, error));
    }
    *bytes = (span){ self->converted.items, self->converted.count };
    return ORCPLAN_OK;
}

/* `kind` comes first if it is not 0, as in a login. */
static orcplan_status send_frame(metastore_transport *self, int kind, span bytes, orcplan_error *error)
{
    thrift_writer frame = { 0 };
    if (kind)
        thrift_write_integer(&frame, THRIFT_BYTE, kind);
    thrift_write_bytes(&frame, bytes);
    const orcplan_status status =
        frame.failed ? FAIL_NO_MEMORY(error) : send_bytes(self, thrift_written(&frame), error);
    ARRAY_FREE(&frame.bytes);
    return status;
}

/* Each message of a login is one of these bytes and a frame. */
enum { LOGIN_START = 1, LOGIN_OK, LOGIN_BAD, LOGIN_ERROR, LOGIN_COMPLETE };

static orcplan_status receive_challenge(metastore_transport *self, int *kind, span *challenge,
                                        orcplan_error *error)
{
    self->frames.error = error;
    *kind = (int)thrift_read_integer(&self->frames, THRIFT_BYTE);
    if (*kind < LOGIN_OK || *kind > LOGIN_COMPLETE)
        thrift_fail(&self->frames, "its reply is not a step of a Kerberos login");
    *challenge = thrift_read_bytes(&self->frames);
    TRY(self->frames.status);
    self->may_be_misunderstood = false;
    return *kind == LOGIN_OK || *kind == LOGIN_COMPLETE
               ? ORCPLAN_OK
               : FAIL(error, ORCPLAN_EIO, "it refused the Kerberos login: %.*s", SPAN_ARGS(*challenge));
}

/* As Hive's client does, _HOST becomes the name that the server's address has. */
static orcplan_status begin_login(metastore_transport *self, const metastore_endpoint *endpoint,
                                  const metastore_server *server, orcplan_error *error)
{
    span name, realm, service_part, host_part;
    span_cut(span_of(endpoint->principal), "@", &name, &realm);
    if (!span_cut(name, "/", &service_part, &host_part))
        return FAIL(error, ORCPLAN_EIO, "hive.metastore.kerberos.principal is %s, not SERVICE/HOST@REALM",
                    endpoint->principal);
    char service[HOST_BYTES], host[HOST_BYTES];
    snprintf(service, sizeof service, "%.*s", SPAN_ARGS(service_part));
    snprintf(host, sizeof host, "%.*s", SPAN_ARGS(host_part));
    if (span_is(host_part, "_HOST"))
        TRY(address_resolve(server->authority, NULL, host, error));
    const sasl_options options = { service, ascii_make_lower(host), .weakest = endpoint->weakest };
    return sasl_client_open(&self->login, &options, error);
}

/* The login is good only once both sides have said so: the server must prove itself too. */
static orcplan_status log_in(metastore_transport *self, orcplan_error *error)
{
    enum { MOST_STEPS = 8 };
    span challenge = span_of(""), response;
    int kind = LOGIN_OK;
    for (int step = 0; kind == LOGIN_OK && !sasl_client_is_done(self->login) && step < MOST_STEPS; step++) {
        TRY(sasl_client_answer(self->login, challenge, &response, error));
        if (step == 0)
            TRY(send_frame(self, LOGIN_START, span_of("GSSAPI"), error));
        TRY(send_frame(self, sasl_client_is_done(self->login) ? LOGIN_COMPLETE : LOGIN_OK, response, error));
        TRY(receive_challenge(self, &kind, &challenge, error));
    }
    if (kind != LOGIN_COMPLETE || !sasl_client_is_done(self->login))
        return FAIL(error, ORCPLAN_EIO, "it did not finish the Kerberos login");
    self->is_wrapped = sasl_client_protection(self->login) > PROTECTION_AUTHENTICATION;
    return ORCPLAN_OK;
}

#define SET(option, value) ((code = curl.easy_setopt(self->handle, CURLOPT_##option, value)) == CURLE_OK)

/* libcurl only connects: the URL's scheme says no more than whether to add TLS. */
static orcplan_status connect_to(metastore_transport *self, const metastore_server *server, bool has_tls,
                                 const char *ca_file, orcplan_error *error)
{
    if (has_tls && ca_file && access(ca_file, R_OK) != 0)
        return fail_errno(error, errno, ca_file);
    char url[512];
    snprintf(url, sizeof url, "%s://%s", has_tls ? "https" : "http", server->authority);
    const long limit_ms = MAX(MIN(self->timeout_ms, CONNECT_LIMIT_MS), self->timeout_ms * 3 / 10);
    CURLcode code;
    if (ca_file)
        (void)SET(CAPATH, NULL);    /* some TLS libraries have no such option */
    (void)SET(SSL_ENABLE_ALPN, 0L); /* before 7.36 there is none to turn off */
    if (SET(URL, url) && SET(CONNECT_ONLY, 1L) && SET(NOSIGNAL, 1L) && SET(PROXY, "") &&
        SET(CONNECTTIMEOUT_MS, limit_ms) && SET(ERRORBUFFER, self->failure) &&
        (!ca_file || SET(CAINFO, ca_file)) && (code = curl.easy_perform(self->handle)) == CURLE_OK)
        code = curl.easy_getinfo(self->handle, CURLINFO_LASTSOCKET, &self->socket);
    return code == CURLE_OK ? ORCPLAN_OK : fail_curl(self, code, error);
}

orcplan_status transport_open(metastore_transport **out, const metastore_endpoint *endpoint,
                              const metastore_server *server, const remote_options *options,
                              orcplan_error *error)
{
    TRY(load_curl(error));
    metastore_transport *self = *out = calloc(1, sizeof *self);
    if (!self || !(self->handle = curl.easy_init()))
        return FAIL_NO_MEMORY(error);
    self->timeout_ms = options->timeout_ms;
    self->is_framed = endpoint->is_framed || endpoint->has_kerberos;
    self->frames.source = (thrift_source){ receive_bytes, self };
    TRY(connect_to(self, server, endpoint->has_tls, options->ca_file, error));
    if (!endpoint->has_kerberos)
        return ORCPLAN_OK;
    TRY(begin_login(self, endpoint, server, error));
    return log_in(self, error);
}

orcplan_status transport_send(metastore_transport *self, span message, int timeout_ms, thrift_source *reply,
                              orcplan_error *error)
{
    self->timeout_ms = timeout_ms;
    if (self->is_wrapped) {
        *reply = (thrift_source){ receive_unwrapped, self };
        self->converted.count = 0;
        TRY(sasl_client_wrap(self->login, message, &self->converted, error));
        return send_bytes(self, (span){ self->converted.items, self->converted.count }, error);
    }
    *reply = (thrift_source){ self->is_framed ? receive_frame : receive_bytes, self };
    return self->is_framed ? send_frame(self, 0, message, error) : send_bytes(self, message, error);
}

bool transport_may_be_misunderstood(const metastore_transport *self)
{
    return self && self->may_be_misunderstood;
}

bool transport_timed_out(const metastore_transport *self)
{
    return self->timed_out;
}

void transport_close(metastore_transport *self)
{
    if (!self)
        return;
    curl.easy_cleanup(self->handle);
    ARRAY_FREE(&self->frames.scratch);
    ARRAY_FREE(&self->converted);
    sasl_client_close(self->login);
    free(self);
}
