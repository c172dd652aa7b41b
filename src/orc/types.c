#include "orc/types.h"

#include "orc/limits.h"

/* What ORC's Java reader assumes when a writer recorded none. */
enum { DEFAULT_LENGTH = 256, DEFAULT_PRECISION = 38, DEFAULT_SCALE = 10 };

typedef struct {
    const Orc__Footer *footer;
    unpacker *scratch;
    arena *keep;
    schema_type *types;
    uint32_t next_id;
} type_reader;

static bool has_right_children(const Orc__Type *type)
{
    switch (type->kind) {
    case TYPE_ARRAY:
        return type->n_children == 1;
    case TYPE_MAP:
        return type->n_children == 2;
    case TYPE_UNION:
        return type->n_children > 0;
    case TYPE_STRUCT:
        return type->n_children <= type->n_field_names;
    default:
        return type->n_children == 0;
    }
}

static orcplan_status read_subtree(type_reader *reader, const char *name, int depth, orcplan_error *error)
{
    const uint32_t id = reader->next_id++;
    if (depth > SCHEMA_MAX_DEPTH)
        return FAIL(error, ORCPLAN_ECORRUPT, "types are nested past the limit of %d levels",
                    SCHEMA_MAX_DEPTH);
    const Orc__Type *type =
        unpack(reader->scratch, &orc__type__descriptor, span_of_bytes(reader->footer->types[id]));
    if (!type)
        return unpack_failure(reader->scratch, "a type", error);
    if (type->kind >= TYPE_KIND_COUNT)
        return FAIL(error, ORCPLAN_ECORRUPT, "type %u is of unknown kind %u", id, type->kind);
    if (!has_right_children(type))
        return FAIL(error, ORCPLAN_ECORRUPT, "type %u has the wrong number of children or names", id);

    for (size_t i = 0; i < type->n_children; i++) {
        if (type->children[i] != reader->next_id || reader->next_id >= reader->footer->n_types)
            return FAIL(error, ORCPLAN_ECORRUPT, "the children of type %u are out of order", id);
        const char *field = NULL;
        if (type->kind == TYPE_STRUCT) {
            field = arena_strndup(reader->keep, (const char *)type->field_names[i].data,
                                  type->field_names[i].len);
            if (!field)
                return FAIL_NO_MEMORY(error);
        }
        TRY(read_subtree(reader, field, depth + 1, error));
    }

    schema_type *out = &reader->types[id];
    *out = (schema_type){ .kind = (type_kind)type->kind, .end = reader->next_id, .name = name };
    if (out->kind == TYPE_CHAR || out->kind == TYPE_VARCHAR)
        out->length = type->has_maximum_length ? type->maximum_length : DEFAULT_LENGTH;
    if (out->kind == TYPE_DECIMAL) {
        out->precision = type->has_precision ? type->precision : DEFAULT_PRECISION;
        out->scale = type->has_scale ? type->scale : DEFAULT_SCALE;
    }
    return ORCPLAN_OK;
}

static orcplan_status read_schema(span encoding, unpacker *scratch, arena *keep, const schema **out,
                                  orcplan_error *error)
{
    const Orc__Footer *footer = unpack(scratch, &orc__footer__descriptor, encoding);
    if (!footer)
        return unpack_failure(scratch, "the footer", error);
    if (footer->n_types > SCHEMA_MAX_TYPES)
        return FAIL(error, ORCPLAN_ECORRUPT, "the footer has more than the limit of %d types",
                    SCHEMA_MAX_TYPES);
    type_reader reader = { footer, scratch, keep, ARENA_NEW(keep, schema_type, footer->n_types), 0 };
    schema *tree = ARENA_NEW(keep, schema, 1);
    if (!tree || !reader.types)
        return FAIL_NO_MEMORY(error);
    TRY(read_subtree(&reader, NULL, 0, error));
    *tree = (schema){ .types = reader.types, .type_count = reader.next_id };
    if (!schema_finish(tree, keep))
        return FAIL_NO_MEMORY(error);
    *out = tree;
    return ORCPLAN_OK;
}

static uint32_t encoding_id(schema_cache *cache, span encoding)
{
    const span *last = names_count(&cache->encodings) ? &cache->encodings.by_id.items[cache->last_id] : NULL;
    if (last && last->size == encoding.size && memcmp(last->data, encoding.data, encoding.size) == 0)
        return cache->last_id;
    const uint32_t id = names_add(&cache->encodings, encoding);
    if (id != NO_NAME)
        cache->last_id = id;
    return id;
}

orcplan_status schema_of_types(schema_cache *cache, span encoding, unpacker *scratch, arena *keep,
                               const schema **out, orcplan_error *error)
{
    if (encoding.size == 0)
        return FAIL(error, ORCPLAN_ECORRUPT, "the footer has no types");
    if (encoding.size > ORC_MAX_TYPES_BYTES)
        return FAIL(error, ORCPLAN_ECORRUPT, "its types and field names are past the limit of %d MiB",
                    ORC_MAX_TYPES_BYTES >> 20);
    const uint32_t id = encoding_id(cache, encoding);
    if (id == NO_NAME || (id == cache->schemas.count && !ARRAY_PUSH(&cache->schemas, NULL)))
        return FAIL_NO_MEMORY(error);
    if (!cache->schemas.items[id])
        TRY(read_schema(encoding, scratch, keep, &cache->schemas.items[id], error));
    *out = cache->schemas.items[id];
    return ORCPLAN_OK;
}

void schema_cache_free(schema_cache *cache)
{
    names_free(&cache->encodings);
    ARRAY_FREE(&cache->schemas);
}
