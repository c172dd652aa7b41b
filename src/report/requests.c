#include "report/requests.h"

#include "base/humanize.h"

static const struct {
    const char *key, *words;
} kinds[REQUEST_KINDS] = {
    [REQUEST_LOGIN] = { "login", "to log in" },          [REQUEST_LIST] = { "list", "to list" },
    [REQUEST_LOCATE] = { "locate", "to locate blocks" }, [REQUEST_READ] = { "read", "to read" },
    [REQUEST_DATANODE] = { "datanode", "to DataNodes" },
};

static int64_t total_of(const request_counts *counts)
{
    size_t total = 0;
    for (request_kind kind = 0; kind < REQUEST_KINDS; kind++)
        total += counts->by_kind[kind];
    return (int64_t)total;
}

void json_requests(json_writer *json, const request_counts *counts)
{
    if (!counts)
        return;
    json_object(json, "requests");
    json_integer(json, "total", total_of(counts));
    for (request_kind kind = 0; kind < REQUEST_KINDS; kind++)
        json_integer(json, kinds[kind].key, (int64_t)counts->by_kind[kind]);
    json_integer(json, "repeated", (int64_t)counts->repeated);
    json_object_end(json);
}

void print_requests(FILE *out, const request_counts *counts)
{
    if (!counts)
        return;
    fprintf(out, "\n%s made", PLURAL_TEXT(total_of(counts), "request"));
    const char *separator = ":";
    for (request_kind kind = 0; kind < REQUEST_KINDS; kind++) {
        if (counts->by_kind[kind]) {
            fprintf(out, "%s %s %s", separator, COUNT_TEXT(counts->by_kind[kind]), kinds[kind].words);
            separator = ",";
        }
    }
    if (counts->repeated)
        fprintf(out, "; %s after a failure", COUNT_TEXT(counts->repeated));
    fputs(".\n", out);
}
