#include "storage/http/http.h"

#include <math.h>

#include "base/clock.h"
#include "base/util.h"
#include "storage/http/transfer.h"

enum { SHARED_LIMIT_POLL_MS = 2, IDLE_POLL_MS = 1000 };

typedef enum { SLOT_FREE, SLOT_WAITING, SLOT_PREPARED, SLOT_RUNNING, SLOT_DONE } slot_state;

typedef struct {
    transfer transfer; /* first, as libcurl hands it back */
    slot_state state;
    http_request request;
    arena scratch;
    http_call *call;
} call_slot;

struct http_queue {
    http_client *client;
    const http_protocol *protocol;
    void *context;
    CURLM *multi;
    ARRAY(call_slot *) slots;
    size_t turn; /* where the search for a slot to start begins, so that none starves */
    http_queue *next_idle;
};

void http_client_free(http_client *client)
{
    for (http_queue *queue; (queue = client->idle) != NULL; free(queue)) {
        client->idle = queue->next_idle;
        curl.multi_cleanup(queue->multi);
    }
}

static void blot_out(char *text, const char *secret)
{
    const size_t size = secret ? strlen(secret) : 0;
    if (size < 3)
        return;
    for (char *found = text; (found = strstr(found, secret)) != NULL; found += 3) {
        memmove(found + 3, found + size, strlen(found + size) + 1);
        memset(found, '*', 3);
    }
}

call_verdict call_fail(http_call *call, call_verdict verdict, const char *problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(call->scratch, format, arguments);
    va_end(arguments);
    if (!text)
        return CALL_NO_MEMORY;
    for (size_t i = 0; i < MAX_SECRETS; i++)
        blot_out(text, call->client->secrets[i]);
    /* A server may quote a URL that holds a token which it made itself. */
    for (char *query = text; (query = strchr(query, '?')) != NULL; query++) {
        const size_t size = strcspn(query, " \n");
        if (memchr(query, '=', size))
            memmove(query + 1, query + size, strlen(query + size) + 1);
    }
    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7F')
            *c = ' ';
    snprintf(call->cause, sizeof call->cause, "%s", text);
    call->problem = problem;
    return verdict;
}

http_queue *http_queue_open(http_client *client, const http_protocol *protocol, void *context)
{
    pthread_mutex_lock(&client->lock);
    http_queue *queue = client->idle;
    if (queue)
        client->idle = queue->next_idle;
    pthread_mutex_unlock(&client->lock);
    if (!queue) {
        queue = calloc(1, sizeof *queue);
        if (!queue || !(queue->multi = curl.multi_init())) {
            free(queue);
            return NULL;
        }
        curl.multi_setopt(queue->multi, CURLMOPT_MAXCONNECTS, 2L * client->policy->options.max_requests);
    }
    queue->client = client;
    queue->protocol = protocol;
    queue->context = context;
    return queue;
}

static void stop_transfer(http_queue *queue, call_slot *slot)
{
    curl.multi_remove_handle(queue->multi, slot->transfer.handle);
    queue->client->in_flight--;
}

static void release(const http_queue *queue, call_slot *slot)
{
    if (slot->state != SLOT_FREE && queue->protocol->release)
        queue->protocol->release(slot->call);
    slot->state = SLOT_FREE;
}

void http_queue_close(http_queue *queue)
{
    for (size_t i = 0; i < queue->slots.count; i++) {
        call_slot *slot = queue->slots.items[i];
        if (slot->state == SLOT_RUNNING)
            stop_transfer(queue, slot);
        release(queue, slot);
        transfer_free(&slot->transfer);
        arena_free(&slot->scratch);
        free(slot->call);
        free(slot);
    }
    ARRAY_FREE(&queue->slots);
    http_client *client = queue->client;
    pthread_mutex_lock(&client->lock);
    queue->next_idle = client->idle;
    client->idle = queue;
    pthread_mutex_unlock(&client->lock);
}

static call_slot *find_slot(const http_queue *queue, slot_state state)
{
    for (size_t i = 0; i < queue->slots.count; i++)
        if (queue->slots.items[i]->state == state)
            return queue->slots.items[i];
    return NULL;
}

bool http_submit(http_queue *queue, void *item, arena *results)
{
    call_slot *slot = find_slot(queue, SLOT_FREE);
    if (!slot) {
        slot = calloc(1, sizeof *slot);
        http_call *call = malloc(queue->protocol->call_size);
        if (!slot || !call || !ARRAY_PUSH(&queue->slots, slot)) {
            free(slot);
            free(call);
            return false;
        }
        slot->call = call;
    }
    memset(slot->call, 0, queue->protocol->call_size);
    *slot->call = (http_call){ queue->client, queue->context, item, &slot->scratch, .results = results };
    slot->state = SLOT_WAITING;
    return true;
}

/* Starts the slot's request if the limits allow, or else sets how long to wait. False when memory runs out.
 */
static bool try_start(http_queue *queue, call_slot *slot, double now, double *wait_ms)
{
    http_client *client = queue->client;
    if (slot->state == SLOT_WAITING) {
        arena_reset(&slot->scratch);
        slot->request = (http_request){ 0 };
        if (!queue->protocol->prepare(slot->call, &slot->request))
            return false;
        slot->state = SLOT_PREPARED;
    }
    const bool has_room =
        client->in_flight++ < client->policy->options.max_requests || slot->request.is_urgent;
    *wait_ms = !has_room                                ? SHARED_LIMIT_POLL_MS
               : slot->request.kind == REQUEST_DATANODE ? 0
                                                        : retry_claim_start(client->policy, now);
    const bool may_start = *wait_ms == 0;
    if (!may_start || !transfer_begin(&slot->transfer, client, &slot->request) ||
        curl.multi_add_handle(queue->multi, slot->transfer.handle) != CURLM_OK) {
        client->in_flight--;
        return !may_start;
    }
    slot->state = SLOT_RUNNING;
    client->policy->counts.by_kind[slot->request.kind]++;
    client->policy->counts.repeated += slot->call->problem != NULL;
    return true;
}

static bool start_due(http_queue *queue, double *wait_ms)
{
    const double now = clock_ms();
    const size_t first = queue->turn;
    for (size_t i = 0; i < queue->slots.count; i++) {
        call_slot *slot = queue->slots.items[(first + i) % queue->slots.count];
        if (slot->state != SLOT_WAITING && slot->state != SLOT_PREPARED)
            continue;
        double delay = slot->call->retry.not_before_ms - now;
        if (delay <= 0 && !try_start(queue, slot, now, &delay))
            return false;
        if (delay == 0 && slot->request.kind != REQUEST_DATANODE)
            queue->turn = (first + i + 1) % queue->slots.count;
        *wait_ms = MIN(*wait_ms, delay);
    }
    return true;
}

static orcplan_status finish(http_queue *queue, call_slot *slot, CURLcode result, orcplan_error *error)
{
    http_client *client = queue->client;
    http_call *call = slot->call;
    const http_reply *reply = &slot->transfer.reply;
    transfer_end(&slot->transfer, result);
    stop_transfer(queue, slot);
    slot->state = SLOT_WAITING;
    if (reply->state != REPLY_UNREACHABLE)
        client->policy->has_connected = true;
    call->problem = NULL;
    call_verdict verdict =
        slot->transfer.out_of_memory ? CALL_NO_MEMORY : queue->protocol->judge(call, reply);
    if (verdict == CALL_DONE && !call->problem)
        retry_note_success(client->policy);
    if (verdict == CALL_RETRY || verdict == CALL_RETRY_OR_STOP)
        verdict = retry_back_off(client->policy, &call->retry, verdict, result == CURLE_OPERATION_TIMEDOUT);
    if (verdict == CALL_DONE)
        slot->state = SLOT_DONE;
    return verdict == CALL_STOP        ? FAIL(error, ORCPLAN_EIO, "%s", call->cause)
           : verdict == CALL_NO_MEMORY ? FAIL_NO_MEMORY(error)
                                       : ORCPLAN_OK;
}

static orcplan_status collect(http_queue *queue, double *wait_ms, orcplan_error *error)
{
    int left;
    if (curl.multi_perform(queue->multi, &left) != CURLM_OK)
        return FAIL(error, ORCPLAN_EIO, "libcurl cannot go on with its transfers");
    for (const CURLMsg *message; (message = curl.multi_info_read(queue->multi, &left)) != NULL;) {
        call_slot *slot = NULL;
        curl.easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &slot);
        TRY(finish(queue, slot, message->data.result, error));
        *wait_ms = 0;
    }
    const double now = clock_ms(), timeout_ms = queue->client->policy->options.timeout_ms;
    for (size_t i = 0; i < queue->slots.count; i++) {
        call_slot *slot = queue->slots.items[i];
        if (slot->state != SLOT_RUNNING)
            continue;
        const double left_ms = slot->transfer.active_ms + timeout_ms - now;
        *wait_ms = MIN(*wait_ms, left_ms);
        if (left_ms <= 0) {
            snprintf(slot->transfer.reply.failure, CURL_ERROR_SIZE, "no answer for %g s (--timeout)",
                     timeout_ms / 1e3);
            TRY(finish(queue, slot, CURLE_OPERATION_TIMEDOUT, error));
        }
    }
    return ORCPLAN_OK;
}

/* An old libcurl does not wake for its own timers, and none sleeps without a descriptor to wait for. */
static bool wait_for_sockets(http_queue *queue, long limit_ms)
{
    long own_ms = -1;
    int ready;
    curl.multi_timeout(queue->multi, &own_ms);
    return curl.multi_wait(queue->multi, &(struct curl_waitfd){ .fd = CURL_SOCKET_BAD }, 1,
                           (int)(own_ms < 0 ? limit_ms : MIN(own_ms, limit_ms)), &ready) == CURLM_OK;
}

orcplan_status http_wait(http_queue *queue, http_call **done, orcplan_error *error)
{
    call_slot *slot;
    while ((slot = find_slot(queue, SLOT_DONE)) == NULL) {
        double wait_ms = IDLE_POLL_MS;
        if (!start_due(queue, &wait_ms))
            return FAIL_NO_MEMORY(error);
        TRY(collect(queue, &wait_ms, error));
        if (wait_ms > 0 && !wait_for_sockets(queue, (long)ceil(wait_ms)))
            return FAIL(error, ORCPLAN_EIO, "libcurl cannot wait for its transfers");
    }
    release(queue, slot);
    *done = slot->call;
    return ORCPLAN_OK;
}
