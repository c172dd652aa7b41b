#include "query/partitions.h"

#include "base/util.h"

#define DEFAULT_PARTITION "__HIVE_DEFAULT_PARTITION__"

/* In rising order, so that AND takes the least and OR the greatest. Hive keeps a partition for NULL too. */
typedef enum { TRUTH_FALSE, TRUTH_NULL, TRUTH_TRUE } truth;

typedef struct {
    truth value;
    bool prunes;          /* false if other columns leave the partition no say */
    bool suits_metastore; /* the metastore can run it on its own strings */
} reading;

typedef struct {
    evaluator values;
    const expression *unevaluated;
    bool out_of_memory;
} partition_reader;

static char *unescape(span text, arena *memory)
{
    char *plain = arena_alloc(memory, text.size + 1), *out = plain;
    if (!plain)
        return NULL;
    for (size_t i = 0; i < text.size; i++) {
        const bool is_escape = text.data[i] == '%' && i + 2 < text.size &&
                               ascii_hex_value(text.data[i + 1]) >= 0 &&
                               ascii_hex_value(text.data[i + 2]) >= 0;
        *out++ = (char)(is_escape ? ascii_hex_value(text.data[i + 1]) << 4 | ascii_hex_value(text.data[i + 2])
                                  : text.data[i]);
        i += is_escape ? 2 : 0;
    }
    *out = '\0';
    return plain;
}

void partition_next_part(span *name, arena *memory, const char **key, const char **text)
{
    span part, before, after;
    span_cut(*name, "/", &part, name);
    span_cut(part, "=", &before, &after);
    char *lower = unescape(before, memory);
    for (char *c = lower; c && *c; c++)
        *c = ascii_lower(*c);
    *key = lower;
    *text = unescape(after, memory);
}

static type_kind partition_type(const query *scan, const char *key)
{
    const schema *columns = scan->table.partition_columns;
    for (uint32_t i = 0; columns && i < columns->column_count; i++)
        if (strcmp(schema_column_name(columns, i), key) == 0)
            return columns->types[columns->columns[i]].kind;
    return TYPE_STRING;
}

static bool convert(sql_value *value, type_kind type, arena *memory)
{
    if (type == TYPE_BOOLEAN && !value->is_null)
        *value = sql_boolean(span_is_nocase(value->text, "true"));
    return value_cast(value, type, memory) != OUT_OF_MEMORY;
}

/* Hive's compiler takes the default partition's value as NULL. To the metastore it is a string like any
 * other. */
typedef enum { DEFAULT_IS_NULL, DEFAULT_IS_TEXT, DEFAULT_IS_METASTORE_TEXT } default_reading;

static bool load_values(const query *scan, span name, default_reading defaults, evaluator *values,
                        bool *has_default)
{
    size_t most = 1;
    for (size_t i = 0; i < name.size; i++)
        most += name.data[i] == '/';
    named_value *columns = ARENA_NEW(values->memory, named_value, most);
    values->columns = columns;
    for (values->column_count = 0; columns && name.size > 0;) {
        named_value *column = &columns[values->column_count++];
        const char *text;
        partition_next_part(&name, values->memory, &column->name, &text);
        if (!column->name || !text)
            return false;
        const type_kind type = partition_type(scan, column->name);
        const bool is_default = strcmp(text, DEFAULT_PARTITION) == 0;
        column->value = sql_string(span_of(text));
        column->value.is_null = is_default && defaults == DEFAULT_IS_NULL;
        *has_default |= is_default;
        /* As text, an underscore sorts after every date. */
        if (is_default && type == TYPE_DATE && defaults == DEFAULT_IS_METASTORE_TEXT)
            column->value =
                (sql_value){ .type = TYPE_DATE, .time.seconds = (int64_t)INT32_MAX * SECONDS_A_DAY };
        if (!convert(&column->value, type, values->memory))
            return false;
    }
    return columns != NULL;
}

static bool is_known(void *values, const char *name)
{
    return evaluator_column(values, name) != NULL;
}

/* A bare column against constants of its own kind. */
static bool suits_metastore(const evaluator *values, const expression *term, bool negated)
{
    const bool takes_more = values->rules->metastore_takes_more;
    const bool is_list = term->kind == EXPRESSION_IN || term->kind == EXPRESSION_BETWEEN;
    if (term->kind != EXPRESSION_COMPARE && !(is_list && (!negated || takes_more)) &&
        !(term->kind == EXPRESSION_LIKE && takes_more && !negated))
        return false;
    const size_t subject = term->kind == EXPRESSION_COMPARE && term->operands[1]->kind == EXPRESSION_COLUMN;
    if (term->operands[subject]->kind != EXPRESSION_COLUMN)
        return false;
    const value_class class = class_of(evaluator_column(values, term->operands[subject]->name)->type);
    if (term->kind == EXPRESSION_LIKE && class != CLASS_TEXT)
        return false;
    for (size_t i = 0; i < term->operand_count; i++) {
        sql_value constant;
        if (i != subject && (term->operands[i]->traits & USES_COLUMN ||
                             evaluate(values, term->operands[i], &constant) != COMPUTED ||
                             (class != CLASS_DATE && class_of(constant.type) != class)))
            return false;
    }
    return class == CLASS_TEXT || class == CLASS_INTEGER || (class == CLASS_DATE && takes_more);
}

static reading read_term(partition_reader *reader, const expression *term, bool negated)
{
    const reading no_say = { TRUTH_TRUE, false, true };
    sql_value result;
    if (term->traits & USES_RANDOM || !expression_each_column(term, is_known, &reader->values))
        return no_say;
    const computation outcome = evaluate(&reader->values, term, &result);
    reader->out_of_memory |= outcome == OUT_OF_MEMORY;
    if (outcome != COMPUTED || (!result.is_null && result.type != TYPE_BOOLEAN)) {
        if (!reader->unevaluated && !expression_each_column(term, is_known, &(evaluator){ 0 }))
            reader->unevaluated = term;
        return no_say;
    }
    const bool is_constant = !(term->traits & USES_COLUMN);
    return (reading){ result.is_null              ? TRUTH_NULL
                      : result.integer != negated ? TRUTH_TRUE
                                                  : TRUTH_FALSE,
                      true, is_constant || suits_metastore(&reader->values, term, negated) };
}

static reading read_filter(partition_reader *reader, const expression *tree, bool negated)
{
    /* Without the optimizer, NOT stays where it was written. */
    if (tree->kind == EXPRESSION_NOT && reader->values.rules->merging != MERGES_NOTHING)
        return read_filter(reader, tree->operands[0], !negated);
    if (tree->kind != EXPRESSION_AND && tree->kind != EXPRESSION_OR)
        return read_term(reader, tree, negated);
    const bool is_and = (tree->kind == EXPRESSION_AND) != negated;
    reading all = { is_and ? TRUTH_TRUE : TRUTH_FALSE, !is_and, true };
    for (size_t i = 0; i < tree->operand_count; i++) {
        const reading one = read_filter(reader, tree->operands[i], negated);
        all.value = is_and ? MIN(all.value, one.value) : MAX(all.value, one.value);
        all.prunes = is_and ? all.prunes || one.prunes : all.prunes && one.prunes;
        all.suits_metastore &= one.suits_metastore;
    }
    all.suits_metastore |= !all.prunes;
    return all;
}

bool partition_judge(const query *scan, const hive_profile *profile, span name, arena *scratch,
                     partition_verdict *verdict)
{
    *verdict = (partition_verdict){ .is_kept = true, .has_rows = true };
    if (!scan->filter || name.size == 0)
        return true;
    partition_reader reader = { .values = { .rules = profile->filters, .memory = scratch } };
    bool has_default = false;
    if (!load_values(scan, name, DEFAULT_IS_NULL, &reader.values, &has_default))
        return false;
    const reading compiled = read_filter(&reader, scan->filter, false);
    verdict->is_kept = compiled.value == TRUTH_TRUE || (compiled.value == TRUTH_NULL && !has_default);
    verdict->unevaluated = reader.unevaluated;
    if (!has_default)
        return !reader.out_of_memory;

    if (!load_values(scan, name, DEFAULT_IS_TEXT, &reader.values, &has_default))
        return false;
    verdict->has_rows = read_filter(&reader, scan->filter, false).value != TRUTH_FALSE;
    if (!load_values(scan, name, DEFAULT_IS_METASTORE_TEXT, &reader.values, &has_default))
        return false;
    const bool metastore_keeps = read_filter(&reader, scan->filter, false).value == TRUTH_TRUE;
    if (compiled.suits_metastore) {
        verdict->depends_on_metastore = metastore_keeps != verdict->is_kept;
        verdict->is_kept = metastore_keeps;
    }
    return !reader.out_of_memory;
}

bool query_keeps_partition(const query *scan, const hive_profile *profile, span name)
{
    /* How a default partition is read depends on the whole name, so the plan decides. */
    const bool has_default = memmem(name.data, name.size, DEFAULT_PARTITION, strlen(DEFAULT_PARTITION));
    arena scratch = { 0 };
    partition_reader reader = { .values = { .rules = profile->filters, .memory = &scratch } };
    bool keeps = !scan->filter, seen_default = false;
    for (default_reading defaults = DEFAULT_IS_NULL;
         !keeps && defaults <= (has_default ? DEFAULT_IS_METASTORE_TEXT : DEFAULT_IS_NULL); defaults++)
        keeps = !load_values(scan, name, defaults, &reader.values, &seen_default) ||
                read_filter(&reader, scan->filter, false).value >= (has_default ? TRUTH_TRUE : TRUTH_NULL);
    arena_free(&scratch);
    return keeps;
}
