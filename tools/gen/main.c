/* orcplan-gen: writes a seeded warehouse of sparse ORC files, and its placement on a made-up cluster. */
#include <getopt.h>
#include <stddef.h>
#include <stdio.h>

#include "base/humanize.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/util.h"
#include "orc/codec.h"
#include "placement.h"
#include "write.h"

static const char help[] =
    "Usage: orcplan-gen DIR [options]\n"
    "Writes a warehouse of sparse ORC files: valid tails around stripes that are holes, so that terabytes\n"
    "take megabytes. The outputs are DIR/warehouse/DB.db/TABLE/dt=DAY/FILE, DIR/fsck.txt, DIR/hosts.txt and\n"
    "DIR/topology.txt. Nothing is ever overwritten.\n"
    "\n"
    "Warehouse\n"
    "  --files N           in all (100)\n"
    "  --tables N          in all (1); the first is demo.events\n"
    "  --databases N       to spread them over (1)\n"
    "  --partitions N      of each table, a day each (0: none)\n"
    "  --vary              tables differ in file count, file sizes and columns\n"
    "  --distinct N        write N files for each table, and make the rest hard links to them\n"
    "  --seed N            (1)\n"
    "Files\n"
    "  --file-size SIZE    the mean (490M)\n"
    "  --sizes SHAPE       fixed, even (within 10%, the default), uniform, lognormal or bimodal\n"
    "  --stripe-size SIZE  the most in a stripe (64M)\n"
    "  --stripes N         in every file, in place of --stripe-size\n"
    "  --columns N         (40); id rises through a table, event_time and score through each file\n"
    "  --codec NAME        none, zlib (the default), snappy, lzo, lz4, zstd or brotli\n"
    "Cluster\n"
    "  --hosts N           (8); 0 leaves out the three text files\n"
    "  --racks N           (1)\n"
    "  --replication N     (3)\n"
    "  --block-size SIZE   (128M)\n"
    "Other\n"
    "  --threads N         (one for each core)\n"
    "  --help, --version\n"
    "\n"
    "Example\n"
    "  orcplan-gen demo --files 25600 --partitions 256 --stripes 8\n"
    "  orcplan plan demo/warehouse/demo.db/events --slots 500 \\\n"
    "      --blocks demo/fsck.txt --hosts demo/hosts.txt --topology demo/topology.txt\n";

typedef enum { VALUE_COUNT, VALUE_SIZE, VALUE_WORD } value_kind;

typedef struct {
    const char *name;
    size_t field;
    value_kind kind;
    int64_t least, most;
    const char *words; /* whose position is the value */
} value_option;

#define FIELD(name) offsetof(recipe, name)
#define GIB ((int64_t)1 << 30)

static const value_option value_options[] = {
    { "files", FIELD(files), VALUE_COUNT, 1, 100000000, NULL },
    { "tables", FIELD(tables), VALUE_COUNT, 1, 1000000, NULL },
    { "databases", FIELD(databases), VALUE_COUNT, 1, 1000000, NULL },
    { "partitions", FIELD(partitions), VALUE_COUNT, 0, 1000000, NULL },
    { "distinct", FIELD(distinct), VALUE_COUNT, 1, 100000000, NULL },
    { "seed", FIELD(seed), VALUE_COUNT, 0, INT64_MAX, NULL },
    { "file-size", FIELD(file_size), VALUE_SIZE, 1024, 256 * GIB, NULL },
    { "sizes", FIELD(sizes), VALUE_WORD, 0, 0, "fixed, even, uniform, lognormal, bimodal" },
    { "stripe-size", FIELD(stripe_size), VALUE_SIZE, 1024, 256 * GIB, NULL },
    { "stripes", FIELD(stripes), VALUE_COUNT, 1, MAX_STRIPES, NULL },
    { "columns", FIELD(columns), VALUE_COUNT, 1, MAX_COLUMNS, NULL },
    { "codec", FIELD(codec), VALUE_WORD, 0, 0, "none, zlib, snappy, lzo, lz4, zstd, brotli" },
    { "hosts", FIELD(hosts), VALUE_COUNT, 0, 100000, NULL },
    { "racks", FIELD(racks), VALUE_COUNT, 1, 100000, NULL },
    { "replication", FIELD(replication), VALUE_COUNT, 1, MAX_REPLICATION, NULL },
    { "block-size", FIELD(block_size), VALUE_SIZE, 1 << 20, 256 * GIB, NULL },
    { "threads", FIELD(threads), VALUE_COUNT, 1, MAX_THREADS, NULL },
};

enum { OPTION_VARY = COUNT_OF(value_options), OPTION_HELP, OPTION_VERSION, OPTION_COUNT };
enum { EXIT_USAGE = 2 };

static orcplan_status take_value(recipe *wanted, const value_option *option, const char *text,
                                 orcplan_error *error)
{
    int64_t *value = (int64_t *)((char *)wanted + option->field);
    if (option->kind == VALUE_WORD) {
        span words = span_of(option->words), word;
        for (*value = 0; span_next_item(&words, ",", &word); ++*value)
            if (span_is_nocase(word, text))
                return ORCPLAN_OK;
        return FAIL(error, ORCPLAN_EINVAL, "--%s takes one of %s, not '%s'", option->name, option->words,
                    text);
    }
    const bool is_size = option->kind == VALUE_SIZE;
    if ((is_size ? human_parse_bytes : span_to_int64)(span_of(text), value) && *value >= option->least &&
        *value <= option->most)
        return ORCPLAN_OK;
    human_text (*const show)(int64_t) = is_size ? human_bytes : human_count;
    return FAIL(error, ORCPLAN_EINVAL, "--%s takes %s from %s to %s, not '%s'", option->name,
                is_size ? "a size" : "plain digits", show(option->least).text, show(option->most).text, text);
}

static orcplan_status check_recipe(const recipe *wanted, orcplan_error *error)
{
    const int64_t directories = wanted->tables * MAX(wanted->partitions, 1);
    if (wanted->files < directories)
        return FAIL(error, ORCPLAN_EINVAL, "--files must be at least %s, one for each table and partition",
                    COUNT_TEXT(directories));
    if (wanted->hosts && wanted->racks > wanted->hosts)
        return FAIL(error, ORCPLAN_EINVAL, "--racks is more than --hosts");
    if (!codec_is_built_in((codec_kind)wanted->codec))
        return FAIL(error, ORCPLAN_EINVAL, "this build has no %s", codec_name((codec_kind)wanted->codec));
    if (strlen(wanted->directory) > PATH_MAX - LAYOUT_PATH_BYTES)
        return FAIL(error, ORCPLAN_EINVAL, "the directory's path is too long");
    return ORCPLAN_OK;
}

/* Leaves the recipe without a directory if there is nothing more to do. */
static orcplan_status parse_arguments(int argc, char **argv, recipe *wanted, arena *memory,
                                      orcplan_error *error)
{
    struct option options[OPTION_COUNT + 1] = {
        [OPTION_VARY] = { "vary", no_argument, NULL, OPTION_VARY },
        [OPTION_HELP] = { "help", no_argument, NULL, 'h' },
        [OPTION_VERSION] = { "version", no_argument, NULL, OPTION_VERSION },
    };
    for (int i = 0; i < OPTION_VARY; i++)
        options[i] = (struct option){ value_options[i].name, required_argument, NULL, i };
    for (int found; (found = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (found == 'h' || found == OPTION_VERSION) {
            fputs(found == 'h' ? help : "orcplan-gen " ORCPLAN_VERSION "\n", stdout);
            return ORCPLAN_OK;
        }
        if (found == '?')
            return FAIL(error, ORCPLAN_EINVAL, "--help lists the options");
        if (found == OPTION_VARY)
            wanted->vary = true;
        else
            TRY(take_value(wanted, &value_options[found], optarg, error));
    }
    if (argc - optind != 1 || !*argv[optind])
        return FAIL(error, ORCPLAN_EINVAL, "name one directory to write in; --help has an example");
    TRY(path_absolute(memory, argv[optind], &wanted->directory, error));
    return check_recipe(wanted, error);
}

static orcplan_status generate(const recipe *wanted, layout *all, orcplan_error *error)
{
    TRY(layout_init(all, wanted, error));
    TRY(write_warehouse(all, error));
    if (wanted->hosts)
        TRY(write_placement(all, error));
    int64_t bytes = 0;
    for (int64_t i = 0; i < wanted->files; i++)
        bytes = saturating_add(bytes, all->lengths[i]);
    printf("Wrote %s in %s, %s apparent, under %s/warehouse\n", PLURAL_TEXT(wanted->files, "sparse file"),
           PLURAL_TEXT(wanted->tables, "table"), BYTES_TEXT(bytes), wanted->directory);
    return ORCPLAN_OK;
}

int main(int argc, char **argv)
{
    recipe wanted = { .seed = 1,
                      .databases = 1,
                      .tables = 1,
                      .files = 100,
                      .file_size = 490 << 20,
                      .sizes = SIZES_EVEN,
                      .columns = 40,
                      .codec = CODEC_ZLIB,
                      .stripe_size = 64 << 20,
                      .hosts = 8,
                      .racks = 1,
                      .replication = 3,
                      .block_size = 128 << 20 };
    arena memory = { 0 };
    layout all = { 0 };
    orcplan_error error;
    orcplan_status status = parse_arguments(argc, argv, &wanted, &memory, &error);
    if (status == ORCPLAN_OK && wanted.directory)
        status = generate(&wanted, &all, &error);
    layout_free(&all);
    arena_free(&memory);
    if (status == ORCPLAN_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "orcplan-gen: %s\n", error.message);
    return status == ORCPLAN_EINVAL ? EXIT_USAGE : EXIT_FAILURE;
}
