/* Runs a parsed filter over the events. */
#include "analyses/events/filter-tree.h"
#include "base/ordering.h"
#include "model/logger.h"
#include "query/row-picking.h"

#include <math.h>

typedef struct {
    TsTrace *trace;
    TsEvent event;
    GString *scratch;
} Candidate;

static gboolean order_holds(TsTestKind kind, int order)
{
    switch (kind) {
    case TS_TEST_EQUAL:
        return order == 0;
    case TS_TEST_UNEQUAL:
        return order != 0;
    case TS_TEST_LESS:
        return order < 0;
    case TS_TEST_LESS_OR_EQUAL:
        return order <= 0;
    case TS_TEST_GREATER:
        return order > 0;
    default:
        return order >= 0;
    }
}

/* `real` is the same value: it alone tells a large unsigned number from a negative one. */
static gboolean number_holds(const TsTest *test, gboolean is_integer, gint64 integer, double real)
{
    if (isnan(real))
        return FALSE;
    if (test->kind == TS_TEST_BITS)
        return (integer & test->integer) != 0;
    if (is_integer && test->is_integer && (real < 0) == (test->real < 0))
        return order_holds(test->kind, TS_COMPARE((guint64)integer, (guint64)test->integer));
    return order_holds(test->kind, TS_COMPARE(real, test->real));
}

static const char *terminated(const Candidate *candidate, TsText text)
{
    return g_string_append_len(g_string_truncate(candidate->scratch, 0), text.bytes, text.length)->str;
}

static gboolean text_holds(const TsTest *test, const Candidate *candidate, TsText text)
{
    switch (test->kind) {
    case TS_TEST_GLOB:
        return text.length >= test->literal_length &&
               (test->literal_length == 0 || memcmp(text.bytes, test->text, test->literal_length) == 0) &&
               (g_str_equal(test->text + test->literal_length, "*") ||
                ts_glob_matches(test->text, terminated(candidate, text)));
    case TS_TEST_REGEX:
    case TS_TEST_NOT_REGEX:
        return g_regex_match(test->regex, terminated(candidate, text), 0, NULL) ==
               (test->kind == TS_TEST_REGEX);
    default:
        return ts_text_equals(text, test->text) == (test->kind == TS_TEST_EQUAL);
    }
}

static gboolean comparison_holds(const TsTest *test, const Candidate *candidate)
{
    const TsEvent *event = &candidate->event;
    if (test->operand == TS_OPERAND_CPU)
        return event->cpu != TS_NO_CPU && number_holds(test, TRUE, event->cpu, event->cpu);
    if (test->operand == TS_OPERAND_TID) {
        const gint32 tid = ts_event_tid(ts_trace_schedule(candidate->trace), event);
        return tid != TS_NO_PID && number_holds(test, TRUE, tid, tid);
    }
    if (test->operand == TS_OPERAND_TASK_NAME) {
        const char *name = ts_event_task_name(candidate->trace, event);
        return name && text_holds(test, candidate, ts_text_of(name));
    }
    const TsField *field = test->fields[event->klass->id];
    if (!field)
        return FALSE;
    if (field->type == TS_FIELD_TEXT)
        return text_holds(test, candidate, ts_event_text(event, field));
    return number_holds(test, ts_field_is_integer(field), ts_event_int(event, field, 0),
                        ts_event_real(event, field));
}

static gboolean search_holds(const TsTest *test, const Candidate *candidate)
{
    const TsClass *klass = candidate->event.klass;
    if (test->classes[klass->id])
        return TRUE;
    for (guint i = 0; i < klass->n_fields; i++)
        if (klass->fields[i].type == TS_FIELD_TEXT &&
            strcasestr(terminated(candidate, ts_event_text(&candidate->event, &klass->fields[i])), test->text))
            return TRUE;
    const char *name = ts_event_task_name(candidate->trace, &candidate->event);
    return name && strcasestr(name, test->text);
}

static gboolean holds(const TsTest *test, const Candidate *candidate)
{
    switch (test->kind) {
    case TS_TEST_ANY_OF:
    case TS_TEST_ALL_OF:
        for (guint i = 0; i < test->parts->len; i++)
            if (holds(test->parts->pdata[i], candidate) == (test->kind == TS_TEST_ANY_OF))
                return test->kind == TS_TEST_ANY_OF;
        return test->kind == TS_TEST_ALL_OF;
    case TS_TEST_NOT:
        return !holds(test->parts->pdata[0], candidate);
    case TS_TEST_CLASS:
        return test->classes[candidate->event.klass->id];
    case TS_TEST_SEARCH:
        return search_holds(test, candidate);
    default:
        return comparison_holds(test, candidate);
    }
}

static gboolean is_in_query(const TsQuery *query, const Candidate *candidate)
{
    const TsEvent *event = &candidate->event;
    if (!ts_query_has_cpu(query, event->cpu))
        return FALSE;
    if (!ts_query_filters_tasks(query))
        return TRUE;
    const TsSchedule *schedule = ts_trace_schedule(candidate->trace);
    TsTask logger = ts_bare_task(ts_event_tid(schedule, event), ts_event_task_name(candidate->trace, event));
    const TsTask *task =
        query->pids || query->cgroup ? ts_schedule_find_task(schedule, logger.tid, event->time) : NULL;
    if (task) {
        logger.index = task->index;
        logger.tgid = task->tgid;
    }
    return ts_query_has_task_at(query, &logger, event->time);
}

typedef struct {
    const TsFilter *filter;
    const TsQuery *query;
} Run;

static guint pick_matching(gconstpointer data, guint first, guint end, guint *picked)
{
    const Run *run = data;
    const TsStore *store = ts_trace_store(run->filter->trace);
    g_autoptr(GString) scratch = g_string_new(NULL);
    Candidate candidate = {run->filter->trace, .scratch = scratch};
    guint n_picked = 0;
    for (guint index = first; index < end; index++) {
        if (!run->filter->may_match[store->class_ids[index]])
            continue;
        candidate.event = ts_store_event(store, index);
        if (holds(run->filter->root, &candidate) && (!run->query || is_in_query(run->query, &candidate)))
            picked[n_picked++] = index;
    }
    return n_picked;
}

TsMatches *ts_filter_run(const TsFilter *filter, const TsQuery *query, GCancellable *cancellable)
{
    const TsStore *store = ts_trace_store(filter->trace);
    const guint first = query ? ts_store_find_time(store, query->range.begin) : 0;
    const guint end =
        query ? ts_store_find_time(store, query->range.end + (query->includes_end != FALSE)) : store->n_events;
    TsBulkArray *indexes = ts_pick_rows(first, end, pick_matching, &(Run){filter, query}, cancellable);
    return indexes ? ts_matches_new(indexes) : NULL;
}
