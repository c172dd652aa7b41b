#include "unit.h"

#include "plan/rewrite.h"

#define MIB ((int64_t)1 << 20)

static const schema two_columns = { .type_count = 3, .column_count = 2 };
static const int64_t leaves[] = { 1000, 3000 };
static const tail_facts small_tail = {
    .schema = &two_columns, .rows = 500, .total_weight.leaf_bytes = 4000, .leaf_bytes = leaves
};
static const plan_config config = { .dfs_block_size = 128 * MIB };
static const uint32_t host_ids[] = { 1, 2 };
static const block_facts blocks[] = { { 0, 10 * MIB, &host_ids[0], 1 }, { 0, 10 * MIB, &host_ids[1], 1 } };

/* Sixty files of 10 MiB, the first half on host a and the rest on b, and then an empty partition. */
static table_facts small_files(void)
{
    table_facts table;
    assert_int_equal(table_init(&table, "", NULL), ORCPLAN_OK);
    hosts_add(&table.hosts, span_of("a"));
    hosts_set_rack(&table.hosts, hosts_add(&table.hosts, span_of("b")), span_of("/far"));
    for (int i = 0; i < 60; i++)
        assert_true(ARRAY_PUSH(&table.files, (file_facts){ .path = "/t/p=1/old.gz",
                                                           .length = 10 * MIB,
                                                           .blocks = &blocks[i / 30],
                                                           .block_count = 1,
                                                           .placement = PLACED_BLOCKS,
                                                           .tail = &small_tail }));
    assert_true(ARRAY_PUSH(&table.partitions, (partition_facts){ .path = "/t/p=1", .file_count = 60 }));
    assert_true(ARRAY_PUSH(&table.partitions, (partition_facts){ .path = "/t/p=2", .first_file = 60 }));
    return table;
}

static void keeps_bytes_weights_and_hosts(void **state)
{
    (void)state;
    table_facts table = small_files(), after;
    orcplan_error error;
    assert_ok(rewrite_table(&table, &config, (rewrite_sizes){ 400 * MIB, 64 * MIB }, &after, &error), error);
    assert_true(after.is_estimate && notes_have(&after.assumptions, "rewritten"));
    assert_int_equal(after.files.count, 2);
    assert_int_equal(after.partitions.items[1].file_count, 0);
    assert_string_equal(hosts_rack(&after.hosts, 2), "/far");
    for (size_t i = 0; i < 2; i++) {
        const file_facts *file = &after.files.items[i];
        assert_true(span_ends_with(span_of(file->path), ".gz"));
        assert_int_equal(file->length, 300 * MIB);
        assert_int_equal(file->tail->stripe_count, 5);
        assert_int_equal(file->tail->rows, 30 * 500);
        assert_int_equal(file->tail->total_weight.leaf_bytes, 30 * 4000);
        assert_int_equal(file->tail->leaf_bytes[1], 30 * 3000);
        assert_int_equal(file->block_count, 3);
        assert_int_equal(file->blocks[2].length, 44 * MIB);
        assert_int_equal(file->blocks[2].hosts[0], host_ids[i]);
    }
    table_free(&after);
    table_free(&table);
}

static void leaves_transactional_partitions(void **state)
{
    (void)state;
    table_facts table = small_files(), after;
    table.partitions.items[0].subdirectories = (const char *[]){ "/t/p=1/delta_1_1" };
    table.partitions.items[0].subdirectory_count = 1;
    orcplan_error error;
    assert_ok(rewrite_table(&table, &config, REWRITE_DEFAULTS, &after, &error), error);
    assert_int_equal(after.files.count, 60);
    assert_true(notes_have(&after.warnings, "not_rewritten"));
    table_free(&after);
    table_free(&table);
}

static void refuses_too_many_pieces(void **state)
{
    (void)state;
    table_facts table = small_files(), after;
    table.files.items[0].length = INT64_MAX;
    assert_int_equal(rewrite_table(&table, &config, REWRITE_DEFAULTS, &after, NULL), ORCPLAN_EINVAL);
    table_free(&after);
    table_free(&table);
}

static void reads_sizes_as_typed(void **state)
{
    (void)state;
    rewrite_sizes sizes;
    assert_int_equal(rewrite_parse(span_of(" Stripe = 128 MB , FILE=1g"), &sizes, NULL), ORCPLAN_OK);
    assert_true(sizes.file_bytes == 1024 * MIB && sizes.stripe_bytes == 128 * MIB);
    assert_int_equal(rewrite_parse(span_of("stripe=8M"), &sizes, NULL), ORCPLAN_OK);
    assert_int_equal(sizes.file_bytes, 256 * MIB);
    const char *const wrong[] = { "", "1G", "file", "file=256", "file=-1G", "files=1G", "file=1,5G" };
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_int_equal(rewrite_parse(span_of(wrong[i]), &sizes, NULL), ORCPLAN_EINVAL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_bytes_weights_and_hosts),
        cmocka_unit_test(leaves_transactional_partitions),
        cmocka_unit_test(refuses_too_many_pieces),
        cmocka_unit_test(reads_sizes_as_typed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
