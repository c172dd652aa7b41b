/* Every way in which Hive releases differ, in one table. Planners ask a profile; they never test a version.
 */
#pragma once

#include "base/error.h"
#include "base/span.h"
#include "settings/filter_rules.h"

typedef enum {
    EMPTY_FILES_COUNT,
    EMPTY_FILES_COUNT_IN_SUBDIRECTORIES,
    EMPTY_FILES_DO_NOT_COUNT
} empty_file_rule;

typedef struct {
    const char *name;    /* "4.1" */
    const char *release; /* the one that the conformance tests compare with */
    const char *tez_release;
    const filter_rules *filters;

    /* Listing */
    bool always_descends;        /* ORC sub-directories are read whatever the recursion setting says */
    empty_file_rule empty_files; /* whether HYBRID counts files of no bytes */

    /* ORC splits */
    bool reads_zstd, reads_brotli;
    bool checks_writer;          /* rejects a writer other than Java's that claims a version below 6 */
    bool splits_stripeless_file; /* a valid file with no stripes gives one split */
    bool cuts_blobs;             /* BI cuts files on an object store into fixed pieces */
    bool weighs_containers;      /* structs, arrays, maps and unions weigh 4 bytes a value */
    bool has_case_setting;       /* knows orc.schema.evolution.case.sensitive */

    /* Tez */
    bool truncates_waves;      /* the input format's hint is slots * (int)waves */
    bool reads_size_suffix;    /* the split generator accepts dfs.blocksize=128m */
    bool logs_bounds_together; /* Tez 0.10.5 words its min-size and max-size lines anew */

    /* Defaults */
    bool index_filter, llap_consistent_splits;
    const char *fetch_threshold;
} hive_profile;

const hive_profile *profile_default(void);
/* Takes "4", "3.1", "3.1.3" or a vendor's "3.1.3000.7.1.7". */
orcplan_status profile_find(span version, const hive_profile **out, orcplan_error *error);
