#include "report/bench.h"

#include <math.h>

#include "base/humanize.h"
#include "report/json.h"
#include "report/text.h"

enum { DIGITS = 5, BAR_CELLS = 24 };

static int64_t files_per_second(const latency_result *result)
{
    return llround((double)result->conditions.files * 1e3 / result->stages[STAGE_TOTAL].median_ms);
}

static void print_stages(FILE *out, const latency_result *result)
{
    const double longest = fmax(result->stages[STAGE_TOTAL].median_ms, result->stages[STAGE_FLOOR].median_ms);
    text_heading(out, "%-7s %10s %10s %10s", "ms", "median", "p95", "max");
    for (latency_stage stage = 0; stage < STAGE_COUNT; stage++) {
        const latency_summary *times = &result->stages[stage];
        fprintf(out, "%-7s %10.2f %10.2f %10.2f  ", latency_stage_name(stage), times->median_ms,
                times->p95_ms, times->max_ms);
        text_bar(out, llround(times->median_ms / longest * BAR_CELLS), BAR_CELLS, BAR_CELLS);
        fputc('\n', out);
    }
}

void print_bench_text(FILE *out, const bench_view *view)
{
    const latency_result *result = view->result;
    const latency_conditions *conditions = &result->conditions;
    text_heading(out, "%s planned in %s: %.2f times the I/O floor", PLURAL_TEXT(conditions->files, "file"),
                 human_duration(result->stages[STAGE_TOTAL].median_ms).text, result->floor_ratio);
    text_line(out, "%s, %s, %s, %s; %s files a second", PLURAL_TEXT(result->repeats, "repeat"),
              conditions->cold ? "cold" : "warm", PLURAL_TEXT(conditions->threads, "thread"), conditions->io,
              COUNT_TEXT(files_per_second(result)));
    text_line(out, "Each plan: %s and %s (%s), for %s and %s", PLURAL_TEXT(result->work.listings, "listing"),
              PLURAL_TEXT(result->work.reads, "read"), BYTES_TEXT(result->work.bytes_read),
              PLURAL_TEXT(result->work.tails_read, "tail"), PLURAL_TEXT(result->mappers, "mapper"));
    fputc('\n', out);
    print_stages(out, result);
    if (view->gate)
        fprintf(out, "\n%s: the ratio is %+.0f%% against the baseline's %.2f, and the limit is %.2f.\n",
                view->gate->exceeded ? "Regression" : "No regression",
                (result->floor_ratio / view->gate->baseline - 1) * 100, view->gate->baseline,
                view->gate->limit);
    text_notes(out, "Warnings", &result->warnings);
    text_notes(out, "Problems", view->problems);
}

static void write_stages(json_writer *json, const latency_result *result)
{
    json_array(json, "stages");
    for (latency_stage stage = 0; stage < STAGE_COUNT; stage++) {
        const latency_summary *times = &result->stages[stage];
        json_object(json, NULL);
        json_string(json, "name", latency_stage_name(stage));
        json_real(json, "min_ms", times->min_ms, DIGITS);
        json_real(json, "median_ms", times->median_ms, DIGITS);
        json_real(json, "p95_ms", times->p95_ms, DIGITS);
        json_real(json, "max_ms", times->max_ms, DIGITS);
        json_object_end(json);
    }
    json_array_end(json);
}

static void write_gates(json_writer *json, const bench_view *view)
{
    json_array(json, "gates");
    if (view->gate) {
        json_object(json, NULL);
        json_string(json, "gate", "floor_ratio");
        json_real(json, "baseline", view->gate->baseline, DIGITS);
        json_real(json, "limit", view->gate->limit, DIGITS);
        json_real(json, "value", view->result->floor_ratio, DIGITS);
        json_boolean(json, "exceeded", view->gate->exceeded);
        json_object_end(json);
    }
    json_array_end(json);
}

orcplan_status print_bench_json(FILE *out, const bench_view *view, orcplan_error *error)
{
    const latency_result *result = view->result;
    json_writer json;
    json_begin(&json, out);
    json_integer(&json, "files", result->conditions.files);
    json_string(&json, "files_digest", result->conditions.files_digest);
    json_integer(&json, "threads", result->conditions.threads);
    json_string(&json, "io", result->conditions.io);
    json_boolean(&json, "cold", result->conditions.cold);
    json_integer(&json, "repeats", (int64_t)result->repeats);
    json_integer(&json, "tails_read", (int64_t)result->work.tails_read);
    json_integer(&json, "physical_splits", result->physical_splits);
    json_integer(&json, "mappers", result->mappers);
    json_object(&json, "requests");
    json_integer(&json, "listings", (int64_t)result->work.listings);
    json_integer(&json, "reads", (int64_t)result->work.reads);
    json_integer(&json, "bytes_read", result->work.bytes_read);
    json_object_end(&json);
    write_stages(&json, result);
    json_integer(&json, "files_per_second", files_per_second(result));
    json_real(&json, "floor_ratio", result->floor_ratio, DIGITS);
    write_gates(&json, view);
    json_notes(&json, "warnings", &result->warnings);
    json_notes(&json, "problems", view->problems);
    return json_end(&json, error);
}
