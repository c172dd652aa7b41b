#include "report/replay.h"

#include "base/humanize.h"
#include "report/log.h"
#include "report/text.h"

void print_replay_text(FILE *out, const log_vertex *vertex, const plan *built)
{
    log_check checks[LOG_CHECK_COUNT];
    const bool agrees = log_check_plan(vertex, built, checks);
    fputc('\n', out);
    text_heading(out, "%s the log of %s", agrees ? "This matches" : "This differs from",
                 log_vertex_label(vertex).text);
    fprintf(out, "  %-14s %12s %12s\n", "", "predicted", "logged");
    for (const log_check *check = checks; check < checks + LOG_CHECK_COUNT; check++) {
        human_text (*const show)(int64_t) = check->is_bytes ? human_bytes : human_count;
        if (check->logged != NOT_LOGGED)
            fprintf(out, "  %-14s %12s %12s%s\n", check->name, show(check->predicted).text,
                    show(check->logged).text, check->predicted == check->logged ? "" : "  differs");
    }
}

void json_replay(json_writer *json, const log_vertex *vertex, const plan *built)
{
    log_check checks[LOG_CHECK_COUNT];
    json_object(json, "from_log");
    json_vertex_fields(json, vertex);
    json_boolean(json, "matches", log_check_plan(vertex, built, checks));
    json_object_end(json);
}
