/*
 * A byte that picks WebHDFS or S3, then what the server answers to each request of a scan, separated by NULs:
 * a status, header lines, an empty line and a body. libcurl is replaced, so nothing reaches a network.
 */
#include <stdarg.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/util.h"
#include "gather/gather.h"
#include "planning.h"
#include "storage/http/libraries.h"

typedef struct {
    curl_write_callback on_header, on_body;
    CURLM *multi;
    void *owner;
    long status;
    char location[200];
} fake_transfer;

static span unsent;
static ARRAY(fake_transfer *) running;

static CURL *new_transfer(void)
{
    return calloc(1, sizeof(fake_transfer));
}

static void reset_transfer(CURL *handle)
{
    *(fake_transfer *)handle = (fake_transfer){ 0 };
}

static CURLcode set_option(CURL *handle, CURLoption option, ...)
{
    fake_transfer *self = handle;
    va_list value;
    va_start(value, option);
    if (option == CURLOPT_HEADERFUNCTION)
        self->on_header = va_arg(value, curl_write_callback);
    else if (option == CURLOPT_WRITEFUNCTION)
        self->on_body = va_arg(value, curl_write_callback);
    else if (option == CURLOPT_PRIVATE)
        self->owner = va_arg(value, void *);
    va_end(value);
    return CURLE_OK;
}

static CURLcode get_info(CURL *handle, CURLINFO info, ...)
{
    fake_transfer *self = handle;
    va_list out;
    va_start(out, info);
    if (info == CURLINFO_RESPONSE_CODE)
        *va_arg(out, long *) = self->status;
    else if (info == CURLINFO_PRIVATE)
        *va_arg(out, void **) = self->owner;
    else if (info == CURLINFO_REDIRECT_URL)
        *va_arg(out, char **) = self->status / 100 == 3 && self->location[0] ? self->location : NULL;
    va_end(out);
    return CURLE_OK;
}

static CURLcode answer(fake_transfer *self)
{
    const span reply = { unsent.data, strnlen(unsent.data, unsent.size) };
    unsent = span_skip(unsent, MIN(reply.size + 1, unsent.size));
    span head, body, line;
    span_cut(reply, "\n\n", &head, &body);
    int64_t status;
    if (!span_to_int64(span_next_word(&head), &status))
        return unsent.size ? CURLE_RECV_ERROR : CURLE_PEER_FAILED_VERIFICATION;
    self->status = (long)(status % 1000);
    while (span_next_item(&head, "\n", &line)) {
        self->on_header((char *)line.data, 1, line.size, self->owner);
        if (span_take(&line, "Location: "))
            snprintf(self->location, sizeof self->location, "%.*s", SPAN_ARGS(line));
    }
    return self->on_body((char *)body.data, 1, body.size, self->owner) == body.size ? CURLE_OK
                                                                                    : CURLE_WRITE_ERROR;
}

static CURLMcode start_transfer(CURLM *multi, CURL *handle)
{
    ((fake_transfer *)handle)->multi = multi;
    return ARRAY_PUSH(&running, handle) ? CURLM_OK : CURLM_OUT_OF_MEMORY;
}

static CURLMcode stop_transfer(CURLM *multi, CURL *handle)
{
    (void)multi;
    size_t kept = 0;
    for (size_t i = 0; i < running.count; i++)
        if (running.items[i] != handle)
            running.items[kept++] = running.items[i];
    running.count = kept;
    return CURLM_OK;
}

static CURLMsg *next_finished(CURLM *multi, int *left)
{
    static CURLMsg message;
    *left = 0;
    for (size_t i = 0; i < running.count; i++) {
        fake_transfer *next = running.items[i];
        if (next->multi == multi) { /* a login runs inside another queue's call */
            message = (CURLMsg){ CURLMSG_DONE, next, .data.result = answer(next) };
            return &message;
        }
    }
    return NULL;
}

static int64_t waited_ms;

/* A pause before a retry only moves the clock. */
static CURLMcode skip_wait(CURLM *multi, struct curl_waitfd *extra, unsigned count, int limit_ms, int *ready)
{
    (void)multi, (void)extra, (void)count;
    *ready = 0;
    waited_ms += limit_ms;
    return CURLM_OK;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved */
int clock_gettime(clockid_t clock, struct timespec *now)
{
    if (clock != CLOCK_MONOTONIC)
        return (int)syscall(SYS_clock_gettime, clock, now);
    *now = (struct timespec){ 1 + waited_ms / 1000, waited_ms % 1000 * 1000000 };
    return 0;
}

/* The real multi handle is never given a transfer, so it has nothing to do. */
static void replace_curl(void)
{
    REQUIRE(load_curl(NULL) == ORCPLAN_OK);
    curl.easy_init = new_transfer;
    curl.easy_reset = reset_transfer;
    curl.easy_cleanup = free;
    curl.easy_setopt = set_option;
    curl.easy_getinfo = get_info;
    curl.multi_add_handle = start_transfer;
    curl.multi_remove_handle = stop_transfer;
    curl.multi_wait = skip_wait;
    curl.multi_info_read = next_finished;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bool is_ready;
    if (!is_ready) {
        replace_curl();
        clearenv(); /* of the user's own accounts */
        setenv("HADOOP_USER_NAME", "user", 1);
        setenv("AWS_ACCESS_KEY_ID", "identifier", 1);
        setenv("AWS_SECRET_ACCESS_KEY", "the-secret-key", 1);
        is_ready = true;
    }
    unsent = (span){ (const char *)data, size };
    const unsigned choice = fuzz_choice(&unsent);
    const char *origin = choice & 1 ? "s3a://bucket" : "webhdfs://namenode.invalid:9870";
    const storage_options options = { .remote = { .max_rate = -1, .retries = -1 },
                                      .settings = &(settings){ 0 } };
    table_facts table;
    gatherer job = { .scan = &(table_scan){ 0 }, .threads = 1, .table = &table };
    REQUIRE(storage_open(&job.storage, origin, &options, NULL) == ORCPLAN_OK);
    REQUIRE(table_init(&table, origin, NULL) == ORCPLAN_OK);
    const plan_config config = fuzz_config(choice >> 1);
    orcplan_error error = { "" };
    if (fuzz_accepted(fuzz_gather(&job, &config, &error), &error))
        fuzz_plan(&table, config, job.scan);
    storage_close(job.storage);
    table_free(&table);
    return 0;
}
