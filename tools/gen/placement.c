#include "placement.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/random.h"
#include "base/util.h"

/* Host n stands in rack n % racks. Its address is 10.0.0.1 + n. */
#define ADDRESS "10.%d.%d.%d"
#define ADDRESS_OF(host) ((host) + 1) >> 16, ((host) + 1) >> 8 & 255, ((host) + 1) & 255
#define HOST_NAME "worker%03d.example.com"
#define RACK_NAME "/rack%d"

static int rack_of(const recipe *wanted, int host)
{
    return host % (int)wanted->racks;
}

/* HDFS's default policy: the second replica leaves the first one's rack, and the third joins the second. */
static bool suits_policy(const recipe *wanted, const int *chosen, int count, int host)
{
    if (count == 1)
        return wanted->racks == 1 || rack_of(wanted, host) != rack_of(wanted, chosen[0]);
    return count != 2 || rack_of(wanted, host) == rack_of(wanted, chosen[1]);
}

/* The first free host, from a random one on, that suits the policy; failing that, any free one. */
static int choose_host(const recipe *wanted, const int *chosen, int count, uint64_t *random)
{
    const int hosts = (int)wanted->hosts, start = (int)random_below(random, (uint64_t)hosts);
    int fallback = 0;
    for (int step = 0; step < hosts; step++) {
        const int host = (start + step) % hosts;
        bool is_free = true;
        for (int i = 0; i < count; i++)
            is_free &= chosen[i] != host;
        if (is_free && suits_policy(wanted, chosen, count, host))
            return host;
        if (is_free)
            fallback = host;
    }
    return fallback;
}

static void print_file(FILE *out, const layout *all, int64_t index, int64_t *blocks_so_far)
{
    const recipe *wanted = all->recipe;
    const file_id file = layout_file(all, index);
    const int replicas = (int)MIN(wanted->replication, wanted->hosts);
    const int64_t length = all->lengths[index], blocks = (length - 1) / wanted->block_size + 1;
    fprintf(out, "%s %" PRId64 " bytes, replicated: replication=%d, %" PRId64 " block(s):  OK\n",
            layout_path(all, file).text, length, replicas, blocks);
    uint64_t random = ~file_seed(file);
    int chosen[MAX_REPLICATION];
    for (int64_t block = 0; block < blocks; block++) {
        const int64_t number = 1000 + ++*blocks_so_far;
        fprintf(out,
                "%" PRId64 ". BP-1-10.255.0.1-1700000000000:blk_%" PRId64 "_%" PRId64 " len=%" PRId64
                " Live_repl=%d  [",
                block, 1073740824 + number, number,
                MIN(wanted->block_size, length - block * wanted->block_size), replicas);
        for (int i = 0; i < replicas; i++) {
            chosen[i] = choose_host(wanted, chosen, i, &random);
            fprintf(out, "%s" RACK_NAME "/" ADDRESS ":9866", i ? ", " : "", rack_of(wanted, chosen[i]) + 1,
                    ADDRESS_OF(chosen[i]));
        }
        fputs("]\n", out);
    }
    fputc('\n', out);
}

static void print_fsck(FILE *out, const layout *all)
{
    const recipe *wanted = all->recipe;
    fprintf(out,
            "FSCK started by hive (auth:SIMPLE) from /10.255.0.1 for path %s/warehouse at "
            "Mon Jan 01 00:00:00 UTC 2024\n",
            wanted->directory);
    int64_t blocks = 0;
    for (int64_t i = 0; i < wanted->files && !ferror(out); i++)
        print_file(out, all, i, &blocks);
    fprintf(out,
            "Status: HEALTHY\n Total files:\t%" PRId64 "\n Total blocks (validated):\t%" PRId64
            "\n\nThe filesystem under path '%s/warehouse' is HEALTHY\n",
            wanted->files, blocks, wanted->directory);
}

static void print_hosts(FILE *out, const layout *all)
{
    for (int host = 0; host < all->recipe->hosts; host++)
        fprintf(out, ADDRESS " " HOST_NAME "\n", ADDRESS_OF(host), host + 1);
}

static void print_topology(FILE *out, const layout *all)
{
    for (int host = 0; host < all->recipe->hosts; host++) {
        const int rack = rack_of(all->recipe, host) + 1;
        fprintf(out, HOST_NAME " " RACK_NAME "\n" ADDRESS " " RACK_NAME "\n", host + 1, rack,
                ADDRESS_OF(host), rack);
    }
}

static orcplan_status write_text(const layout *all, const char *name, void (*print)(FILE *, const layout *),
                                 orcplan_error *error)
{
    path_text path;
    snprintf(path.text, sizeof path.text, "%s/%s", all->recipe->directory, name);
    FILE *out = fopen(path.text, "wx");
    if (!out)
        return fail_errno(error, errno, path.text);
    print(out, all);
    const bool failed = ferror(out);
    return fclose(out) != 0 || failed ? fail_errno(error, errno, path.text) : ORCPLAN_OK;
}

orcplan_status write_placement(const layout *all, orcplan_error *error)
{
    TRY(write_text(all, "hosts.txt", print_hosts, error));
    TRY(write_text(all, "topology.txt", print_topology, error));
    return write_text(all, "fsck.txt", print_fsck, error);
}
