#include "analyses/events/filter-tree.h"
#include "base/error.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#define BLANKS TS_FILTER_BLANKS
#define EVENT_LIST TS_FILTER_WORD BLANKS "*?/:,-"
#define EXAMPLE "sched_switch && next_pid == 42"

enum {
    MAX_NESTING = 64
};

typedef struct {
    const TsStore *store;
    const char *text;
    const char *at;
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
    return fail_at(parser, parser->at, strcspn(parser->at, BLANKS), _("%s. A filter looks like this: %s"),
                   message, EXAMPLE);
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
        parser->at += strcspn(start, BLANKS TS_FILTER_OPERATORS "();");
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
    const gsize length = strspn(name, TS_FILTER_WORD);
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
    test->spot = (TsFilterSpot){name - parser->text, parser->at - name};
    return g_steal_pointer(&test);
}

/* The events of "a, b", which is the next `length` bytes. `unknown` is the message for a name that has none. */
static TsTest *read_events(Parser *parser, gsize length, const char *unknown)
{
    g_autoptr(TsTest) test = new_test(TS_TEST_CLASS);
    test->classes = g_new0(gboolean, parser->store->n_classes + 1);
    const char *end = parser->at + length;
    for (const char *at = parser->at; at < end;) {
        at += strspn(at, BLANKS);
        const gsize name_length = MIN(strcspn(at, ","), (gsize)(end - at));
        g_autofree char *pattern = g_strchomp(g_strndup(at, name_length));
        if (!ts_filter_mark_classes(parser->store, pattern, test->classes))
            return fail_at(parser, at, strlen(pattern), unknown, pattern);
        at += name_length + 1;
    }
    parser->at = end;
    return g_steal_pointer(&test);
}

static gboolean starts_with_field(const Parser *parser)
{
    g_autofree char *name = g_strndup(parser->at, strspn(parser->at, TS_FILTER_WORD));
    g_autofree gboolean *classes = g_new0(gboolean, parser->store->n_classes + 1);
    for (guint i = 0; i < parser->store->n_classes; i++)
        if (ts_class_find_field(&parser->store->classes[i], name))
            return !ts_filter_mark_classes(parser->store, name, classes);
    return ts_spellings_contain("CPU|PID|TID|COMM", name);
}

/* Names that are compared with nothing are those of events. */
static TsTest *read_events_or_comparison(Parser *parser)
{
    const gsize length = strspn(parser->at, EVENT_LIST);
    const char *next = parser->at + length;
    const gboolean stands_alone =
        !*next || strchr(";)", *next) || g_str_has_prefix(next, "&&") || g_str_has_prefix(next, "||");
    return length > 0 && stands_alone && !starts_with_field(parser)
               ? read_events(parser, length, _("The trace has no event or field “%s”"))
               : read_comparison(parser);
}

static TsTest *read_group(Parser *parser, TsTestKind kind);

static TsTest *read_term(Parser *parser)
{
    const gboolean is_negated = take(parser, "!");
    if (!is_negated && !take(parser, "("))
        return read_events_or_comparison(parser);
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
    group->spot.offset = parser->at + strspn(parser->at, BLANKS) - parser->text;
    do {
        TsTest *part = kind == TS_TEST_ANY_OF ? read_group(parser, TS_TEST_ALL_OF) : read_term(parser);
        if (!part)
            return NULL;
        g_ptr_array_add(group->parts, part);
    } while (take(parser, kind == TS_TEST_ANY_OF ? "||" : "&&"));
    group->spot.length = parser->at - parser->text - group->spot.offset;
    return group->parts->len == 1 ? g_ptr_array_steal_index(group->parts, 0) : g_steal_pointer(&group);
}

/* EVENTS, EVENTS: TEST, or TEST. */
static TsTest *read_clause(Parser *parser)
{
    const char *start = parser->at;
    const gsize length = strspn(start, EVENT_LIST);
    const char *unknown = _("The trace has no event “%s”");
    const char *colon = memrchr(start, ':', length);
    if (!start[length] || start[length] == ';')
        return length > 0 ? read_events(parser, length, unknown) : new_test(TS_TEST_ALL_OF);
    if (!colon)
        return read_group(parser, TS_TEST_ANY_OF);
    g_autoptr(TsTest) events =
        colon > start ? read_events(parser, colon - start, unknown) : new_test(TS_TEST_ALL_OF);
    parser->at = colon + 1;
    TsTest *test = events ? read_group(parser, TS_TEST_ANY_OF) : NULL;
    if (!test)
        return NULL;
    TsTest *clause = new_test(TS_TEST_ALL_OF);
    clause->spot = (TsFilterSpot){start - parser->text, parser->at - start};
    g_ptr_array_add(clause->parts, g_steal_pointer(&events));
    g_ptr_array_add(clause->parts, test);
    return clause;
}

static TsTest *read_clauses(Parser *parser)
{
    g_autoptr(TsTest) clauses = new_test(TS_TEST_ANY_OF);
    do {
        parser->at += strspn(parser->at, BLANKS);
        if (!*parser->at && clauses->parts->len > 0)
            break;
        TsTest *clause = read_clause(parser);
        if (!clause)
            return NULL;
        g_ptr_array_add(clauses->parts, clause);
        if (!ts_test_bind(clause, parser->store, parser->text, &parser->spot, parser->error))
            return NULL;
    } while (take(parser, ";"));
    return *parser->at ? fail_here(parser, _("The filter should end here, or go on with &&, || or ;"))
                       : g_steal_pointer(&clauses);
}

static TsTest *new_search(const TsStore *store, char *text)
{
    TsTest *search = new_test(TS_TEST_SEARCH);
    search->text = text;
    search->classes = g_new(gboolean, store->n_classes + 1);
    for (guint i = 0; i < store->n_classes; i++)
        search->classes[i] = strcasestr(store->classes[i].name, text) != NULL;
    return search;
}

static TsTest *read_filter(Parser *parser)
{
    parser->at += strspn(parser->at, BLANKS);
    if (*parser->at == '"' || *parser->at == '\'') {
        g_autofree char *quoted = read_value(parser);
        parser->at += strspn(parser->at, BLANKS);
        if (quoted && *parser->at)
            return fail_here(parser, _("Nothing may follow the quoted text of a search"));
        return quoted ? new_search(parser->store, g_steal_pointer(&quoted)) : NULL;
    }
    if (strpbrk(parser->at, TS_FILTER_OPERATORS))
        return read_clauses(parser);
    const char *words = parser->at;
    parser->error = NULL;
    TsTest *events = read_clauses(parser);
    return events ? events : new_search(parser->store, g_strchomp(g_strdup(words)));
}

TsFilter *ts_filter_new(TsTrace *trace, const char *text, TsFilterSpot *spot, GError **error)
{
    Parser parser = {ts_trace_store(trace), text, text, .error = error};
    g_autoptr(TsFilter) filter = g_new(TsFilter, 1);
    filter->trace = g_object_ref(trace);
    filter->may_match = g_new0(gboolean, parser.store->n_classes + 1);
    filter->root = read_filter(&parser);
    for (guint i = 0; filter->root && i < parser.store->n_classes; i++)
        filter->may_match[i] = ts_test_may_hold(filter->root, i);
    if (spot)
        *spot = parser.spot;
    return filter->root ? g_steal_pointer(&filter) : NULL;
}

void ts_filter_keep_events(TsFilter *filter, const char *const *names)
{
    const TsStore *store = ts_trace_store(filter->trace);
    for (guint i = 0; i < store->n_classes; i++)
        filter->may_match[i] &= g_strv_contains(names, ts_class_short_name(&store->classes[i]));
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
