#include "storage/http/transfer.h"

#include "base/clock.h"
#include "base/util.h"

enum {
    DOCUMENT_LIMIT_BYTES = 256 << 20,
    ERROR_LIMIT_BYTES = 64 << 10,
    CONNECT_LIMIT_MS = 3000,
    TIMEOUTS_PER_TRANSFER = 30, /* ends a reply that trickles for ever */
};

static size_t on_body(char *data, size_t one, size_t size, void *context)
{
    (void)one;
    transfer *self = context;
    self->active_ms = clock_ms();
    curl.easy_getinfo(self->handle, CURLINFO_RESPONSE_CODE, &self->reply.status);
    const size_t limit = self->reply.status >= 300 ? ERROR_LIMIT_BYTES
                         : self->wanted_bytes      ? self->wanted_bytes
                                                   : DOCUMENT_LIMIT_BYTES;
    const size_t kept = MIN(size, limit - MIN(limit, self->body.count));
    if (!text_append(&self->body, (span){ data, kept })) {
        self->out_of_memory = true;
        return 0;
    }
    if (kept < size)
        self->reply.state = REPLY_TOO_LONG;
    return kept;
}

static size_t on_header(char *data, size_t one, size_t size, void *context)
{
    (void)one;
    transfer *self = context;
    http_reply *reply = &self->reply;
    self->active_ms = clock_ms();
    span name, value;
    span_cut((span){ data, size }, ":", &name, &value);
    value = span_trim(value);
    if (span_is_nocase(name, "content-length") || span_is_nocase(name, "transfer-encoding"))
        reply->has_length = true;
    else if (span_is_nocase(name, "www-authenticate"))
        reply->offers_negotiate |= span_take_nocase(&value, "negotiate");
    else if (span_is_nocase(name, "content-range"))
        snprintf(reply->content_range, sizeof reply->content_range, "%.*s", SPAN_ARGS(value));
    else if (span_is_nocase(name, "x-amz-bucket-region"))
        snprintf(reply->bucket_region, sizeof reply->bucket_region, "%.*s", SPAN_ARGS(value));
    return size;
}

#define SET(option, value) (curl.easy_setopt(handle, CURLOPT_##option, value) == CURLE_OK)

/* libcurl parses the certificates once instead of for each connection, but only if they are in a file alone.
 */
static bool set_trust(CURL *handle, const char *ca_file)
{
    const char *stock_file = NULL;
#if LIBCURL_VERSION_NUM >= 0x075400
    curl.easy_getinfo(handle, CURLINFO_CAINFO, &stock_file);
#endif
    if (ca_file || stock_file)
        (void)SET(CAPATH, NULL); /* some TLS libraries have no such option */
    return !ca_file || SET(CAINFO, ca_file);
}

static bool set_options(transfer *self, const http_client *client, const http_request *request)
{
    CURL *handle = self->handle;
    const long timeout_ms = client->policy->options.timeout_ms;
    (void)SET(PATH_AS_IS, 1L); /* 7.29 has no such option, and leaves paths alone */
    return SET(URL, request->url) && SET(HTTPHEADER, self->headers) &&
           SET(USERAGENT, "orcplan/" ORCPLAN_VERSION) && SET(NOSIGNAL, 1L) &&
           SET(HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1) && SET(ERRORBUFFER, self->reply.failure) &&
           SET(WRITEFUNCTION, on_body) && SET(WRITEDATA, self) && SET(HEADERFUNCTION, on_header) &&
           SET(HEADERDATA, self) && SET(PRIVATE, self) &&
           SET(CONNECTTIMEOUT_MS, MAX(MIN(timeout_ms * 9 / 10, CONNECT_LIMIT_MS), timeout_ms * 3 / 10)) &&
           SET(TIMEOUT_MS, timeout_ms * TIMEOUTS_PER_TRANSFER) &&
           set_trust(handle, client->policy->options.ca_file) && (client->uses_proxy || SET(PROXY, "")) &&
           (!request->is_put || SET(CUSTOMREQUEST, "PUT")) &&
           (!request->negotiates || (SET(HTTPAUTH, CURLAUTH_NEGOTIATE) && SET(USERPWD, ":")));
}

bool transfer_begin(transfer *self, const http_client *client, const http_request *request)
{
    if (self->handle)
        curl.easy_reset(self->handle);
    else if (!(self->handle = curl.easy_init()))
        return false;
    curl.slist_free_all(self->headers);
    self->headers = NULL;
    for (size_t i = 0; i < COUNT_OF(request->headers) && request->headers[i]; i++) {
        struct curl_slist *longer = curl.slist_append(self->headers, request->headers[i]);
        if (!longer)
            return false;
        self->headers = longer;
    }
    self->body.count = 0;
    self->wanted_bytes = request->wanted_bytes;
    self->active_ms = clock_ms();
    self->out_of_memory = false;
    self->reply = (http_reply){ .state = REPLY_WHOLE };
    return set_options(self, client, request);
}

static reply_state state_of(const transfer *self, CURLcode result)
{
    double connected_s = 0;
    if (curl_distrusts_server(result))
        return REPLY_UNTRUSTED;
    switch (result) {
    case CURLE_OK:
        return REPLY_WHOLE;
    case CURLE_WRITE_ERROR:
        return self->reply.state == REPLY_TOO_LONG ? REPLY_TOO_LONG : REPLY_BROKEN;
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_URL_MALFORMAT:
        return REPLY_UNREACHABLE;
    case CURLE_SSL_CACERT_BADFILE:
        return REPLY_UNTRUSTED;
    case CURLE_OPERATION_TIMEDOUT:
        curl.easy_getinfo(self->handle, CURLINFO_PRETRANSFER_TIME, &connected_s);
        return connected_s > 0 ? REPLY_BROKEN : REPLY_UNREACHABLE;
    default:
        return REPLY_BROKEN;
    }
}

void transfer_end(transfer *self, CURLcode result)
{
    http_reply *reply = &self->reply;
    self->out_of_memory |= result == CURLE_OUT_OF_MEMORY;
    reply->state = state_of(self, result);
    reply->body = (span){ self->body.count ? self->body.items : "", self->body.count };
    curl.easy_getinfo(self->handle, CURLINFO_RESPONSE_CODE, &reply->status);
    curl.easy_getinfo(self->handle, CURLINFO_REDIRECT_URL, &reply->location);
    if (result != CURLE_OK && !reply->failure[0])
        snprintf(reply->failure, sizeof reply->failure, "%s", curl.easy_strerror(result));
}

void transfer_free(transfer *self)
{
    curl.easy_cleanup(self->handle);
    curl.slist_free_all(self->headers);
    ARRAY_FREE(&self->body);
}
