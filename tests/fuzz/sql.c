/* A byte that says what follows: a script, a condition or CREATE TABLE. A filter is then tried on partitions.
 */
#include "base/util.h"
#include "fuzz.h"
#include "query/partitions.h"

static const char table[] =
    "CREATE TABLE t (id bigint, name string, price decimal(9,2), at timestamp, tags map<string,array<int>>) "
    "PARTITIONED BY (dt date, hour int, region varchar(8)) STORED AS ORC";

static void judge_partitions(query *scan)
{
    static const char *const names[] = {
        "dt=2024-02-29/hour=06/region=e%2Fu",
        "dt=__HIVE_DEFAULT_PARTITION__/hour=-2147483648/region=",
        "dt=0000-13-40/hour=x/region=%",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        partition_verdict verdict;
        REQUIRE(partition_judge(scan, profile_default(), span_of(names[i]), &scan->memory, &verdict));
        /* Listing may pass over a directory only if nothing below it is kept. */
        const span first_level = { names[i], strcspn(names[i], "/") };
        REQUIRE(query_keeps_partition(scan, profile_default(), first_level) || !verdict.is_kept);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span text = { (const char *)data, size };
    const unsigned choice = fuzz_choice(&text);
    if (memchr(text.data, '\0', text.size)) /* neither a file nor an argument can bring one */
        return 0;
    query scan = { 0 };
    orcplan_error error = { "" };
    orcplan_status status;
    if (choice & 4) {
        status = query_define_table(&scan, text, "ddl", &error);
    } else {
        REQUIRE(!(choice & 2) || query_define_table(&scan, span_of(table), "ddl", NULL) == ORCPLAN_OK);
        status = (choice & 1 ? query_add_filter : query_read_script)(&scan, text, "sql", &error);
    }
    if (fuzz_accepted(status, &error))
        judge_partitions(&scan);
    query_free(&scan);
    return 0;
}
