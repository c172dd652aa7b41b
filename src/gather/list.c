/* Turns locations into a table's partitions and files, by Hive's rules. */
#include <omp.h>

#include "base/clock.h"
#include "base/humanize.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/util.h"
#include "gather/layouts.h"
#include "gather/walk.h"

enum { FILES_PER_RUN = 1024 };

/* Neighbours in a listing, and their places among the table's files. */
typedef struct {
    const char *directory;
    const storage_entry *entries;
    size_t first_file, count;
} file_run;

typedef struct {
    gatherer *job;
    const char *table_path; /* NULL unless it is known where the table starts */
    ARRAY(walk_node *) roots;
    ARRAY(const walk_node *) partitions;
    ARRAY(file_run) runs;
    size_t file_count;                  /* in those */
    ARRAY(const char *) subdirectories; /* of the partition being added */
    size_t strays;                      /* entries beside partitions, which Hive never reads */
    const char *first_stray;
    const char *marker; /* of any listing */
    arena scratch;
} table_lister;

/* The k=v directories that end a path, or those below the table's own if that is known. */
static const char *partition_name_of(const table_lister *lister, const char *path)
{
    if (lister->table_path) {
        const char *below = path_under(path, lister->table_path);
        return below ? below : "";
    }
    const char *name = path + strlen(path);
    for (const char *end = name, *slash; (slash = memrchr(path, '/', (size_t)(end - path))) != NULL;
         end = slash) {
        if (!is_partition_level((span){ slash + 1, (size_t)(end - slash - 1) }))
            break;
        name = slash + 1;
    }
    return name;
}

static walk_node *new_root(table_lister *lister, const char *path)
{
    walk_node *node = path ? ARENA_NEW(&lister->scratch, walk_node, 1) : NULL;
    if (node)
        *node = (walk_node){ .listing.path = path, .partition_name = partition_name_of(lister, path) };
    return node;
}

typedef struct {
    const char *path;
    storage_entry entry;
} location;

static int compare_spans(span a, span b)
{
    const int order = memcmp(a.data, b.data, MIN(a.size, b.size));
    return order ? order : COMPARE(a.size, b.size);
}

/* Directories first; then files, with those of one directory side by side. */
static int compare_locations(const void *left, const void *right)
{
    const location *a = left, *b = right;
    const int by_kind = COMPARE(b->entry.kind == ENTRY_DIRECTORY, a->entry.kind == ENTRY_DIRECTORY);
    const int by_parent = compare_spans(path_parent(a->path), path_parent(b->path));
    return by_kind ? by_kind : by_parent ? by_parent : strcmp(a->path, b->path);
}

/* Whether the walk of a directory that was also named reaches `path` anyway. */
static bool is_covered(const name_set *directories, const char *path)
{
    for (span rest = span_of(path); rest.size > 1;) {
        const char *slash = memrchr(rest.data, '/', rest.size);
        if (name_is_hidden(slash + 1))
            return false;
        rest.size = (size_t)(slash - rest.data);
        if (names_find(directories, rest) != NO_NAME)
            return true;
    }
    return false;
}

/* Files named one by one stand for their directory, as if it held only them. */
static bool add_file_location(table_lister *lister, const location *file, storage_entry *slot,
                              walk_node **directory)
{
    const span parent = path_parent(file->path);
    if (!*directory || !span_is(parent, (*directory)->listing.path)) {
        *directory = new_root(lister, arena_strndup(&lister->scratch, parent.data, parent.size));
        if (!*directory || !ARRAY_PUSH(&lister->partitions, *directory))
            return false;
        (*directory)->listing.entries = slot;
    }
    storage_entry *entry = &(*directory)->listing.entries[(*directory)->listing.count++];
    *entry = file->entry;
    entry->name = path_name(file->path);
    return true;
}

static bool add_locations(table_lister *lister, const location *locations, size_t count,
                          name_set *directories)
{
    storage_entry *entries = ARENA_NEW(&lister->scratch, storage_entry, count);
    walk_node *directory_of_files = NULL;
    for (size_t i = 0; entries && i < count; i++) {
        const location *next = &locations[i];
        if ((i && strcmp(next->path, locations[i - 1].path) == 0) || is_covered(directories, next->path))
            continue;
        if (next->entry.kind != ENTRY_DIRECTORY) {
            if (!add_file_location(lister, next, &entries[i], &directory_of_files))
                return false;
            continue;
        }
        walk_node *root = new_root(lister, next->path);
        if (!root || names_add(directories, span_of(next->path)) == NO_NAME)
            return false;
        root->identity = next->entry.identity;
        if (!ARRAY_PUSH(&lister->roots, root))
            return false;
    }
    return entries != NULL;
}

static orcplan_status find_roots(table_lister *lister, const char *const *paths, size_t count,
                                 orcplan_error *error)
{
    storage *store = lister->job->storage;
    location *locations = ARENA_NEW(&lister->scratch, location, count);
    if (!locations)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        locations[i].path = paths[i];
        TRY(store->ops->stat(store, paths[i], &locations[i].entry, error));
    }
    qsort(locations, count, sizeof *locations, compare_locations);
    name_set directories = { 0 };
    const bool added = add_locations(lister, locations, count, &directories);
    names_free(&directories);
    return added ? ORCPLAN_OK : FAIL_NO_MEMORY(error);
}

static void report_broken(table_lister *lister, const walk_node *node, const storage_entry *entry)
{
    const char *path = path_join(&lister->scratch, node->listing.path, entry->name);
    if (path)
        table_add_problem(lister->job->table, path, entry->problem, "%s", entry->cause);
    else
        lister->job->table->problems.failed = true;
}

/* What is named as a partition but cannot be entered is one whose files are unknown. */
static bool add_broken_partition(table_lister *lister, const walk_node *node, const storage_entry *entry)
{
    walk_node *partition = new_root(lister, path_join(&lister->scratch, node->listing.path, entry->name));
    if (!partition)
        return false;
    partition->listing.problem = entry->problem;
    partition->listing.cause = entry->cause;
    return ARRAY_PUSH(&lister->partitions, partition);
}

static bool find_partitions(table_lister *lister, const walk_node *node)
{
    lister->marker = node->listing.marker ? node->listing.marker : lister->marker;
    if (!node->has_partitions)
        return ARRAY_PUSH(&lister->partitions, node);
    for (size_t i = 0; i < node->listing.count; i++) {
        const storage_entry *entry = &node->listing.entries[i];
        if (node->children && node->children[i]) {
            if (!find_partitions(lister, node->children[i]))
                return false;
        } else if (entry->kind == ENTRY_BROKEN && is_partition_level(span_of(entry->name))) {
            if (!add_broken_partition(lister, node, entry))
                return false;
        } else if (entry->kind == ENTRY_BROKEN) {
            report_broken(lister, node, entry);
        } else if ((entry->kind == ENTRY_FILE || !is_partition_level(span_of(entry->name))) &&
                   lister->strays++ == 0) {
            lister->first_stray = path_join(&lister->scratch, node->listing.path, entry->name);
            if (!lister->first_stray)
                return false;
        }
    }
    return true;
}

static bool add_to_run(table_lister *lister, const walk_node *node, const storage_entry *entry)
{
    const size_t file = lister->file_count++;
    if (lister->runs.count) {
        file_run *last = &lister->runs.items[lister->runs.count - 1];
        if (last->directory == node->listing.path && last->entries + last->count == entry &&
            last->count < FILES_PER_RUN) {
            last->count++;
            return true;
        }
    }
    return ARRAY_PUSH(&lister->runs, (file_run){ node->listing.path, entry, file, 1 });
}

static bool add_files(table_lister *lister, const walk_node *node, partition_facts *partition)
{
    table_facts *table = lister->job->table;
    lister->marker = node->listing.marker ? node->listing.marker : lister->marker;
    if (node->listing.problem) {
        table_add_problem(table, node->listing.path, node->listing.problem, "%s", node->listing.cause);
        partition->unlistable = true;
    }
    for (size_t i = 0; i < node->listing.count; i++) {
        const storage_entry *entry = &node->listing.entries[i];
        if (entry->kind == ENTRY_BROKEN) {
            report_broken(lister, node, entry);
            partition->unlistable = true;
            continue;
        }
        if (entry->kind == ENTRY_FILE) {
            if (!add_to_run(lister, node, entry))
                return false;
            continue;
        }
        const char *path = path_join(&table->memory, node->listing.path, entry->name);
        if (!path || !ARRAY_PUSH(&lister->subdirectories, path) ||
            !add_files(lister, node->children[i], partition))
            return false;
    }
    return true;
}

static bool fill_run(const gatherer *job, const file_run *run, arena *memory)
{
    for (size_t i = 0; i < run->count; i++) {
        const storage_entry *entry = &run->entries[i];
        job->table->files.items[run->first_file + i] =
            (file_facts){ .path = path_join(memory, run->directory, entry->name),
                          .length = entry->length,
                          .logical_length = entry->length,
                          .block_size = entry->block_size,
                          .modified_ms = entry->modified_ms,
                          .located = entry->located,
                          .is_open = entry->is_open,
                          .placement = (uint8_t)job->storage->placement };
    }
    return !memory->has_failed;
}

/* Touching fresh memory is most of the cost of a file's record, so the workers share that. */
static bool fill_files(const table_lister *lister)
{
    table_facts *table = lister->job->table;
    if (!ARRAY_RESERVE(&table->files, lister->file_count))
        return false;
    bool filled = true;
    const int workers = parallel_workers(lister->job->threads, lister->file_count, FILES_PER_RUN);
    arena results[MAX_THREADS] = { 0 };
#pragma omp parallel num_threads(workers)
    {
        arena paths = { 0 };
#pragma omp for reduction(&& : filled)
        for (size_t i = 0; i < lister->runs.count; i++)
            filled = filled && fill_run(lister->job, &lister->runs.items[i], &paths);
        results[omp_get_thread_num()] = paths;
    }
    for (int i = 0; i < workers; i++)
        arena_adopt(&table->memory, &results[i]);
    table->files.count = filled ? lister->file_count : 0;
    return filled;
}

static bool add_partition(table_lister *lister, const walk_node *node)
{
    table_facts *table = lister->job->table;
    partition_facts partition = {
        .path = arena_strdup(&table->memory, node->listing.path),
        .name = arena_strdup(&table->memory, node->partition_name),
        .first_file = lister->file_count,
        .format = lister->job->scan->table.format,
    };
    lister->subdirectories.count = 0;
    if (!partition.path || !partition.name || !add_files(lister, node, &partition))
        return false;
    partition.file_count = lister->file_count - partition.first_file;
    partition.subdirectory_count = lister->subdirectories.count;
    partition.subdirectories = arena_copy(&table->memory, lister->subdirectories.items,
                                          partition.subdirectory_count * sizeof *partition.subdirectories);
    return partition.subdirectories && ARRAY_PUSH(&table->partitions, partition);
}

static size_t count_levels(const walk_node *partition)
{
    size_t levels = *partition->partition_name != '\0';
    for (const char *c = partition->partition_name; *c; c++)
        levels += *c == '/';
    return levels;
}

static int compare_partitions(const void *left, const void *right)
{
    const walk_node *a = *(const walk_node *const *)left, *b = *(const walk_node *const *)right;
    const int by_name = strcmp(a->partition_name, b->partition_name);
    return by_name ? by_name : strcmp(a->listing.path, b->listing.path);
}

static bool add_partitions(table_lister *lister)
{
    ARRAY_SORT(&lister->partitions, compare_partitions);
    size_t levels = 0;
    for (size_t i = 0; i < lister->partitions.count; i++)
        levels = MAX(levels, count_levels(lister->partitions.items[i]));
    for (size_t i = 0; i < lister->partitions.count; i++) {
        const walk_node *node = lister->partitions.items[i];
        /* Dropping the last hour of a day leaves the day's directory behind, and that is no partition. */
        const bool is_leftover =
            node->listing.count == 0 && !node->listing.problem && count_levels(node) < levels;
        if (!is_leftover && !add_partition(lister, node))
            return false;
    }
    return true;
}

static orcplan_status list_table(table_lister *lister, const char *const *paths, size_t count,
                                 orcplan_error *error)
{
    table_facts *table = lister->job->table;
    TRY(find_roots(lister, paths, count, error));
    TRY(walk_trees(lister->job, lister->roots.items, lister->roots.count, &lister->scratch, error));
    for (size_t i = 0; i < lister->roots.count; i++) {
        const storage_listing *root = &lister->roots.items[i]->listing;
        if (root->problem)
            return FAIL(error, ORCPLAN_EIO, "%s%s: %s", table->origin, root->path, root->cause);
        if (!find_partitions(lister, lister->roots.items[i]))
            return FAIL_NO_MEMORY(error);
    }
    if (!add_partitions(lister))
        return FAIL_NO_MEMORY(error);
    if (lister->strays)
        notes_add(&table->warnings, "outside_partitions",
                  "Hive does not read what lies beside the partition directories: %s, such as %s%s.",
                  PLURAL_TEXT(lister->strays, "entry"), table->origin, lister->first_stray);
    notes_sort_by_path(&table->problems);
    return table_notes_status(table, error);
}

static orcplan_status list_registered(table_lister *lister, const table_location *where, orcplan_error *error)
{
    table_facts *table = lister->job->table;
    const registered_partition *partitions = where->partitions;
    const size_t count = where->partition_count;
    for (size_t i = 0; i < where->unlisted_count; i++)
        if (!ARRAY_PUSH(&table->unlisted, where->unlisted[i]))
            return FAIL_NO_MEMORY(error);
    table->has_only_committed = where->writes != NULL;
    lister->job->writes = where->writes;
    walk_node *nodes = ARENA_NEW(&lister->scratch, walk_node, count);
    if (!nodes || !ARRAY_RESERVE(&lister->roots, count))
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        nodes[i].listing.path = partitions[i].path;
        lister->roots.items[i] = &nodes[i];
    }
    TRY(walk_trees(lister->job, lister->roots.items, count, &lister->scratch, error));
    for (size_t i = 0; i < count; i++) {
        nodes[i].partition_name = partitions[i].name;
        if (!add_partition(lister, &nodes[i]))
            return FAIL_NO_MEMORY(error);
        if (partitions[i].format != FORMAT_UNKNOWN && !where->has_one_format)
            table->partitions.items[table->partitions.count - 1].format = partitions[i].format;
    }
    if (lister->job->uncommitted)
        table_assume(table, ACCURACY_EXACT, "uncommitted_writes",
                     "Left out, as the metastore has the writes open or aborted: %s.",
                     PLURAL_TEXT(lister->job->uncommitted, "directory"));
    notes_sort_by_path(&table->problems);
    return table_notes_status(table, error);
}

orcplan_status gather_list(gatherer *job, const table_location *where, orcplan_error *error)
{
    const double start = clock_ms();
    table_lister lister = { .job = job, .table_path = where->root };
    orcplan_status status = where->is_registered ? list_registered(&lister, where, error)
                            : where->root        ? list_table(&lister, &where->root, 1, error)
                                          : list_table(&lister, where->paths, where->path_count, error);
    if (status == ORCPLAN_OK)
        status = fill_files(&lister) ? doubt_layout(job, where, lister.marker, error) : FAIL_NO_MEMORY(error);
    ARRAY_FREE(&lister.runs);
    ARRAY_FREE(&lister.roots);
    ARRAY_FREE(&lister.partitions);
    ARRAY_FREE(&lister.subdirectories);
    if (job->storage->lists_blocks)
        arena_adopt(&job->table->memory, &lister.scratch);
    arena_free(&lister.scratch);
    job->statistics.list_ms += clock_ms() - start;
    return status;
}
