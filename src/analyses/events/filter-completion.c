#include "analyses/events/filter-completion.h"

#include "analyses/events/filter-tree.h"

#include <glib/gi18n-lib.h>

typedef struct {
    TsTrace *trace;
    const char *word;
    gboolean is_inner; /* in the second round, which takes names that hold the word but do not start with it */
    gboolean is_whole;
    GArray *found;
} Search;

static void clear_completion(gpointer data)
{
    g_free(((TsCompletion *)data)->text);
    g_free(((TsCompletion *)data)->remark);
}

static gboolean fits(Search *search, const char *name)
{
    const char *place = strcasestr(name, search->word);
    return place && (place > name) == search->is_inner && search->found->len < TS_MAX_COMPLETIONS &&
           g_utf8_validate(name, -1, NULL);
}

static void offer(Search *search, const char *text, const char *remark)
{
    search->is_whole |= g_str_equal(text, search->word);
    TS_FOR_EACH (const TsCompletion, other, search->found)
        if (g_str_equal(other->text, text))
            return;
    g_array_append_vals(search->found, &(TsCompletion){g_strdup(text), g_strdup(remark)}, 1);
}

static void offer_events(Search *search)
{
    const TsStore *store = ts_trace_store(search->trace);
    for (guint i = 0; i < store->n_classes; i++)
        if (store->classes[i].count > 0 && fits(search, ts_class_short_name(&store->classes[i])))
            offer(search, ts_class_short_name(&store->classes[i]), _("event"));
}

/* Of the classes in `named`, or of all for NULL. */
static void offer_fields(Search *search, const gboolean *named)
{
    static const char *const common[] = {"CPU", "PID", "COMM"};
    const TsStore *store = ts_trace_store(search->trace);
    for (guint i = 0; i < store->n_classes; i++) {
        const TsClass *klass = &store->classes[i];
        for (guint k = 0; klass->count > 0 && (!named || named[i]) && k < klass->n_fields; k++)
            if (ts_filter_can_test(&klass->fields[k]) && fits(search, klass->fields[k].name))
                offer(search, klass->fields[k].name, _("field"));
    }
    for (guint i = 0; i < G_N_ELEMENTS(common); i++)
        if (fits(search, common[i]))
            offer(search, common[i], _("of any event"));
}

static void offer_task_names(Search *search)
{
    const TsSchedule *schedule = ts_trace_schedule(search->trace);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        if (!fits(search, schedule->tasks[i]->name))
            continue;
        g_autoptr(GString) quoted = g_string_new(schedule->tasks[i]->name);
        g_string_replace(quoted, "\"", "\\\"", 0);
        offer(search, g_string_append_c(g_string_prepend_c(quoted, '"'), '"')->str, _("task"));
    }
}

/* By their digits, or by their task's name. */
static void offer_tids(Search *search)
{
    const TsSchedule *schedule = ts_trace_schedule(search->trace);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        const TsTask *task = schedule->tasks[i];
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_snprintf(digits, sizeof digits, "%d", task->tid);
        if (fits(search, g_ascii_isdigit(search->word[0]) ? digits : task->name))
            offer(search, digits, task->name);
    }
}

/* The start of the run of `characters` that ends at `end`. */
static const char *back_over(const char *text, const char *end, const char *characters)
{
    while (end > text && strchr(characters, end[-1]))
        end--;
    return end;
}

/* The field that is compared with what starts at `value`, in lower case; NULL if that is no value. */
static char *find_compared_field(const char *text, const char *value)
{
    const char *end = back_over(text, value, TS_FILTER_BLANKS);
    const char *comparison = back_over(text, end, "=<>!~");
    if (comparison == end || end[-1] == '!')
        return NULL;
    end = back_over(text, comparison, TS_FILTER_BLANKS);
    const char *name = back_over(text, end, TS_FILTER_WORD);
    return g_ascii_strdown(name, end - name);
}

/* Whether each class is named in the clause; NULL if none is. */
static gboolean *find_named_classes(const TsStore *store, const char *clause)
{
    g_autofree gboolean *named = g_new0(gboolean, store->n_classes + 1);
    g_auto(GStrv) words = g_strsplit_set(clause, TS_FILTER_BLANKS "&|!(),:", -1);
    gboolean any = FALSE;
    for (char **word = words; *word; word++)
        any |= **word && ts_filter_mark_classes(store, *word, named);
    return any ? g_steal_pointer(&named) : NULL;
}

/* Where the word at `end` starts, which is at its quote if that is open. `clause` gets the start of its clause.
 */
static const char *find_word(const char *text, const char *end, const char **clause)
{
    const char *quote = NULL;
    const char *word = *clause = text;
    for (const char *at = text; at < end; at++) {
        if (quote && *at == '\\' && at[1] == *quote && at + 1 < end) {
            at++;
        } else if (quote) {
            quote = *at == *quote ? NULL : quote;
        } else if (*at == '"' || *at == '\'') {
            word = quote = at;
        } else if (strchr(TS_FILTER_BLANKS TS_FILTER_OPERATORS "(),:;", *at)) {
            word = at + 1;
            *clause = *at == ';' ? word : *clause;
        }
    }
    return word;
}

static void offer_all(Search *search, const char *clause, const char *word, gboolean is_quoted)
{
    g_autofree char *field = find_compared_field(clause, word);
    g_autofree char *before = g_strstrip(g_strndup(clause, word - clause));
    if (field && (g_str_has_suffix(field, "pid") || g_str_has_suffix(field, "tid")))
        offer_tids(search);
    if (field ? g_str_has_suffix(field, "comm") : !*before && is_quoted)
        offer_task_names(search);
    if (field || is_quoted)
        return;
    g_autofree gboolean *named = find_named_classes(ts_trace_store(search->trace), before);
    const gboolean is_test_due = named && (g_str_has_suffix(before, "&&") || g_str_has_suffix(before, ":"));
    if (!*search->word && !is_test_due)
        return;
    if (!is_test_due)
        offer_events(search);
    if (!g_str_has_suffix(before, ","))
        offer_fields(search, named);
    if (!*before)
        offer_task_names(search);
}

GArray *ts_filter_complete(TsTrace *trace, const char *text, guint cursor, TsFilterSpot *word)
{
    const char *clause;
    const char *start = find_word(text, text + cursor, &clause);
    const gboolean is_quoted = start < text + cursor && strchr("\"'", *start);
    g_autofree char *typed = g_strndup(start + is_quoted, text + cursor - start - is_quoted);
    const char *end = text + cursor + strspn(text + cursor, TS_FILTER_WORD);
    *word = (TsFilterSpot){start - text, end + (is_quoted && *end == *start) - start};

    Search search = {.trace = trace, .word = typed, .found = TS_ARRAY_OF(TsCompletion)};
    g_array_set_clear_func(search.found, clear_completion);
    offer_all(&search, clause, start, is_quoted);
    search.is_inner = TRUE;
    offer_all(&search, clause, start, is_quoted);
    return search.is_whole ? g_array_set_size(search.found, 0) : search.found;
}
