#include "analyses/events/filter-tree.h"
#include "base/error.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#define BLANKS " \t\r\n"
#define WORD G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_."
#define EVENT_LIST WORD BLANKS "*?/:,-"
#define OPERATOR_CHARACTERS "=<>!~&|"

enum {
    MAX_NESTING = 64
};

typedef struct {
    const TsStore *store;
    const char *text;
    const char *at;
    const gboolean *classes; /* those of the clause being read */
    guint depth;
    TsFilterSpot spot;
    GError **error;
} Parser;

static void free_test(TsTest *test)
{
    if (!test)
        return;
    g_clear_pointer(&test->parts, g_ptr_array_unref);
    g_clear_pointer(&test->regex, g_regex_unref);
    g_free(test->classes);
    g_free(test->fields);
    g_free(test->text);
    g_free(test);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsTest, free_test)

static TsTest *new_test(TsTestKind kind)
{
    TsTest *test = TS_NEW(TsTest, .kind = kind);
    if (kind <= TS_TEST_NOT)
        test->parts = g_ptr_array_new_with_free_func((GDestroyNotify)free_test);
    return test;
}

/* Returns NULL, for the caller to pass on. */
G_GNUC_PRINTF(4, 5)
static gpointer fail_at(Parser *parser, const char *at, gsize length, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(parser->error, g_error_new_valist(TS_ERROR, TS_ERROR_USAGE, format, arguments));
    va_end(arguments);
    parser->spot = (TsFilterSpot){at - parser->text, length};
    return NULL;
}

static gpointer fail_here(Parser *parser, const char *message)
{
    return fail_at(parser, parser->at, strcspn(parser->at, BLANKS), "%s", message);
}

static gboolean take(Parser *parser, const char *token)
{
    parser->at += strspn(parser->at, BLANKS);
    const gboolean is_there = g_str_has_prefix(parser->at, token);
    parser->at += is_there ? strlen(token) : 0;
    return is_there;
}

static char *read_value(Parser *parser)
{
    parser->at += strspn(parser->at, BLANKS);
    const char *start = parser->at;
    if (*start != '"' && *start != '\'') {
        parser->at += strcspn(start, BLANKS OPERATOR_CHARACTERS "();");
        return parser->at > start ? g_strndup(start, parser->at - start)
                                  : fail_here(parser, _("A value is missing"));
    }
    g_autoptr(GString) value = g_string_new(NULL);
    for (parser->at++; *parser->at != *start; parser->at++) {
        if (!*parser->at)
            return fail_at(parser, start, parser->at - start, _("The quote is not closed"));
        parser->at += parser->at[0] == '\\' && parser->at[1] == *start;
        g_string_append_c(value, *parser->at);
    }
    parser->at++;
    return g_string_free(g_steal_pointer(&value), FALSE);
}

static void read_number(TsTest *test)
{
    const int base = strpbrk(test->text, "xX") ? 16 : 10;
    char *end;
    test->real = g_ascii_strtod(test->text, &end);
    if (end == test->text || *end)
        test->real = NAN;
    test->integer = test->text[0] == '-' ? g_ascii_strtoll(test->text, &end, base)
                                         : (gint64)g_ascii_strtoull(test->text, &end, base);
    test->is_integer = !isnan(test->real) && !*end && errno != ERANGE;
}

static gboolean suits(const TsTest *test, TsFieldType type)
{
    if (type == TS_FIELD_TEXT)
        return test->kind <= TS_TEST_UNEQUAL || test->kind >= TS_TEST_GLOB;
    if (test->kind == TS_TEST_BITS)
        return type <= TS_FIELD_UNSIGNED && test->is_integer;
    return type != TS_FIELD_ARRAY && test->kind < TS_TEST_GLOB && !isnan(test->real);
}

static gboolean bind_operand(Parser *parser, TsTest *test, const char *start, gsize length)
{
    static const char *const spellings[] = {
        [TS_OPERAND_CPU] = "CPU|cpu|common_cpu",
        [TS_OPERAND_TID] = "PID|TID|common_pid|tid",
        [TS_OPERAND_TASK_NAME] = "COMM|comm|common_comm",
    };
    g_autofree char *name = g_strndup(start, length);
    gboolean exists = FALSE;
    gboolean is_usable = FALSE;
    test->fields = g_new0(const TsField *, parser->store->n_classes + 1);
    for (guint i = 0; i < parser->store->n_classes; i++) {
        const TsField *field =
            parser->classes[i] ? ts_class_find_field(&parser->store->classes[i], name) : NULL;
        exists |= field != NULL;
        test->fields[i] = field && suits(test, field->type) ? field : NULL;
        is_usable |= test->fields[i] != NULL;
    }
    for (TsOperand operand = TS_OPERAND_CPU; !exists && operand < G_N_ELEMENTS(spellings); operand++)
        if (ts_spellings_contain(spellings[operand], name)) {
            test->operand = operand;
            exists = TRUE;
            is_usable = suits(test, operand == TS_OPERAND_TASK_NAME ? TS_FIELD_TEXT : TS_FIELD_SIGNED);
        }
    if (!exists)
        fail_at(parser, start, length, _("None of these events has a field “%s”"), name);
    else if (!is_usable)
        fail_at(parser, start, parser->at - start,
                _("The type of “%s” in this trace does not suit this comparison"), name);
    return is_usable;
}

static TsTest *read_operator(Parser *parser)
{
    static const struct {
        const char *token;
        TsTestKind kind;
    } operators[] = {
        {"==", TS_TEST_EQUAL},         {"!=", TS_TEST_UNEQUAL},
        {"<=", TS_TEST_LESS_OR_EQUAL}, {">=", TS_TEST_GREATER_OR_EQUAL},
        {"=~", TS_TEST_REGEX},         {"!~", TS_TEST_NOT_REGEX},
        {"<", TS_TEST_LESS},           {">", TS_TEST_GREATER},
        {"~", TS_TEST_GLOB},           {"&", TS_TEST_BITS},
        {"=", TS_TEST_EQUAL},
    };
    for (guint i = 0; i < G_N_ELEMENTS(operators); i++)
        if (take(parser, operators[i].token))
            return new_test(operators[i].kind);
    return fail_here(parser, _("A comparison such as ==, < or ~ is missing"));
}

static TsTest *read_comparison(Parser *parser)
{
    const char *name = parser->at;
    const gsize length = strspn(name, WORD);
    if (length == 0)
        return fail_here(parser, _("A field’s name is missing"));
    parser->at += length;
    g_autoptr(TsTest) test = read_operator(parser);
    const char *value = parser->at + strspn(parser->at, BLANKS);
    if (!test || !(test->text = read_value(parser)))
        return NULL;
    read_number(test);
    test->literal_length = strcspn(test->text, "*?[\\");
    if (test->kind >= TS_TEST_REGEX) {
        g_autoptr(GError) cause = NULL;
        if (!(test->regex = g_regex_new(test->text, G_REGEX_RAW, 0, &cause)))
            return fail_at(parser, value, parser->at - value, "%s", cause->message);
    }
    return bind_operand(parser, test, name, length) ? g_steal_pointer(&test) : NULL;
}

static TsTest *read_group(Parser *parser, TsTestKind kind);

static TsTest *read_term(Parser *parser)
{
    const gboolean is_negated = take(parser, "!");
    if (!is_negated && !take(parser, "("))
        return read_comparison(parser);
    const char *start = parser->at - 1;
    if (++parser->depth > MAX_NESTING)
        return fail_at(parser, start, 1, _("The filter nests more than %d deep"), MAX_NESTING);
    g_autoptr(TsTest) inner = is_negated ? read_term(parser) : read_group(parser, TS_TEST_ANY_OF);
    parser->depth--;
    if (!inner)
        return NULL;
    if (!is_negated)
        return take(parser, ")") ? g_steal_pointer(&inner)
                                 : fail_at(parser, start, 1, _("The bracket is not closed"));
    TsTest *negation = new_test(TS_TEST_NOT);
    g_ptr_array_add(negation->parts, g_steal_pointer(&inner));
    return negation;
}

static TsTest *read_group(Parser *parser, TsTestKind kind)
{
    g_autoptr(TsTest) group = new_test(kind);
    do {
        TsTest *part = kind == TS_TEST_ANY_OF ? read_group(parser, TS_TEST_ALL_OF) : read_term(parser);
        if (!part)
            return NULL;
        g_ptr_array_add(group->parts, part);
    } while (take(parser, kind == TS_TEST_ANY_OF ? "||" : "&&"));
    return group->parts->len == 1 ? g_ptr_array_steal_index(group->parts, 0) : g_steal_pointer(&group);
}

static gboolean names_class(const char *pattern, const TsClass *klass)
{
    g_autofree char *with_system = g_strdelimit(g_strconcat(klass->system, "/", klass->name, NULL), ":", '/');
    g_autofree char *path = g_strdelimit(g_strdup(pattern), ":", '/');
    return ts_glob_matches(pattern, ts_class_short_name(klass)) || g_str_equal(pattern, klass->system) ||
           ts_glob_matches(path, with_system + !klass->system[0]);
}

/* Marks the classes of "a,b". Returns the first name that has no events, or no bytes. */
static TsText choose_classes(const TsStore *store, TsText list, gboolean *classes)
{
    const char *end = list.bytes + list.length;
    for (const char *at = list.bytes; at < end;) {
        at += strspn(at, BLANKS);
        const gsize length = MIN(strcspn(at, ","), (gsize)(end - at));
        g_autofree char *pattern = g_strchomp(g_strndup(at, length));
        gboolean any = FALSE;
        for (guint i = 0; i < store->n_classes; i++)
            if (store->classes[i].count > 0 && names_class(pattern, &store->classes[i]))
                any = classes[i] = TRUE;
        if (!any)
            return (TsText){at, strlen(pattern)};
        at += length + 1;
    }
    return (TsText){0};
}

/* EVENTS, EVENTS: TEST, or TEST. */
static TsTest *read_clause(Parser *parser, gboolean *may_match)
{
    const TsStore *store = parser->store;
    g_autoptr(TsTest) clause = new_test(TS_TEST_ALL_OF);
    TsTest *chosen = new_test(TS_TEST_CLASS);
    g_ptr_array_add(clause->parts, chosen);
    parser->classes = chosen->classes = g_new0(gboolean, store->n_classes + 1);

    TsText list = {parser->at, strspn(parser->at, EVENT_LIST)};
    const gboolean has_test = list.bytes[list.length] && list.bytes[list.length] != ';';
    const char *colon = memrchr(list.bytes, ':', list.length);
    if (has_test)
        list.length = colon ? colon - list.bytes : 0;
    parser->at += list.length + (has_test && colon);
    const TsText unknown = choose_classes(store, list.length ? list : ts_text_of("*"), chosen->classes);
    if (unknown.bytes && list.length)
        return fail_at(parser, unknown.bytes, unknown.length, _("The trace has no event “%.*s”"),
                       (int)unknown.length, unknown.bytes);
    for (guint i = 0; i < store->n_classes; i++)
        may_match[i] |= chosen->classes[i];
    TsTest *test = has_test ? read_group(parser, TS_TEST_ANY_OF) : NULL;
    if (test)
        g_ptr_array_add(clause->parts, test);
    return test || !has_test ? g_steal_pointer(&clause) : NULL;
}

static TsTest *read_clauses(Parser *parser, gboolean *may_match)
{
    g_autoptr(TsTest) clauses = new_test(TS_TEST_ANY_OF);
    do {
        parser->at += strspn(parser->at, BLANKS);
        if (!*parser->at && clauses->parts->len > 0)
            break;
        TsTest *clause = read_clause(parser, may_match);
        if (!clause)
            return NULL;
        g_ptr_array_add(clauses->parts, clause);
    } while (take(parser, ";"));
    return *parser->at ? fail_here(parser, _("The filter should end here, or go on with &&, || or ;"))
                       : g_steal_pointer(&clauses);
}

static TsTest *new_search(const TsStore *store, char *text, gboolean *may_match)
{
    TsTest *search = new_test(TS_TEST_SEARCH);
    search->text = text;
    search->classes = g_new(gboolean, store->n_classes + 1);
    for (guint i = 0; i < store->n_classes; i++) {
        search->classes[i] = strcasestr(store->classes[i].name, text) != NULL;
        may_match[i] = TRUE;
    }
    return search;
}

static TsTest *read_filter(Parser *parser, gboolean *may_match)
{
    parser->at += strspn(parser->at, BLANKS);
    if (*parser->at == '"' || *parser->at == '\'') {
        g_autofree char *quoted = read_value(parser);
        parser->at += strspn(parser->at, BLANKS);
        if (quoted && *parser->at)
            return fail_here(parser, _("Nothing may follow the quoted text of a search"));
        return quoted ? new_search(parser->store, g_steal_pointer(&quoted), may_match) : NULL;
    }
    if (strpbrk(parser->at, OPERATOR_CHARACTERS))
        return read_clauses(parser, may_match);
    const char *words = parser->at;
    parser->error = NULL;
    TsTest *events = read_clauses(parser, may_match);
    return events ? events : new_search(parser->store, g_strchomp(g_strdup(words)), may_match);
}

TsFilter *ts_filter_new(TsTrace *trace, const char *text, TsFilterSpot *spot, GError **error)
{
    Parser parser = {ts_trace_store(trace), text, text, .error = error};
    g_autoptr(TsFilter) filter = g_new(TsFilter, 1);
    filter->trace = g_object_ref(trace);
    filter->may_match = g_new0(gboolean, parser.store->n_classes + 1);
    filter->root = read_filter(&parser, filter->may_match);
    if (spot)
        *spot = parser.spot;
    return filter->root ? g_steal_pointer(&filter) : NULL;
}

void ts_filter_free(TsFilter *filter)
{
    if (!filter)
        return;
    free_test(filter->root);
    g_free(filter->may_match);
    g_object_unref(filter->trace);
    g_free(filter);
}
