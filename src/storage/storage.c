#include "storage/storage.h"

#include "base/path.h"
#include "storage/local.h"

orcplan_status location_parse(const char *text, const storage_options *options, arena *memory,
                              storage_location *out, orcplan_error *error)
{
    (void)options;
    span rest = span_of(text), scheme, after;
    if (span_take_nocase(&rest, "file:"))
        span_take(&rest, "//localhost");
    else if (span_cut(rest, "://", &scheme, &after) && !memchr(scheme.data, '/', scheme.size))
        return FAIL(error, ORCPLAN_EINVAL, "%s: the scheme \"%.*s\" is not supported", text,
                    SPAN_ARGS(scheme));
    if (rest.size == 0)
        return FAIL(error, ORCPLAN_EINVAL, "a location is empty");
    out->origin = "";
    return path_absolute(memory, rest.data, &out->path, error);
}

orcplan_status storage_open(storage **out, const char *origin, const storage_options *options,
                            orcplan_error *error)
{
    (void)origin;
    *out = NULL;
    return local_storage_open(out, options->io, error);
}

void storage_close(storage *store)
{
    if (store)
        store->ops->close(store);
}
