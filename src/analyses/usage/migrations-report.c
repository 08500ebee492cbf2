/* `migrations`: how often tasks moved from each CPU to each other. */
#include "base/ordering.h"
#include "query/cpu-grid.h"
#include "query/report.h"

enum {
    FROM,
    TO,
    COUNT,
};

static const TsColumn columns[] = {
    {"from_cpu", N_("From CPU"), TS_COLUMN_ID},
    {"to_cpu", N_("To CPU"), TS_COLUMN_ID},
    {"count", N_("Migrations"), TS_COLUMN_COUNT},
    {0},
};

typedef struct {
    guint from; /* TS_NO_CPU if a loss or the trace's start hides it */
    guint to;
    guint count;
    TsTarget first;
} Route;

static int compare_routes(gconstpointer first, gconstpointer second)
{
    const Route *a = *(Route *const *)first;
    const Route *b = *(Route *const *)second;
    if (a->count != b->count)
        return TS_COMPARE(b->count, a->count);
    return a->from != b->from ? TS_COMPARE(a->from, b->from) : TS_COMPARE(a->to, b->to);
}

/* The span that tells on which CPU a task last was before span `i`, or TS_NO_SPAN. */
static guint find_departure(const TsSpans *states, guint i)
{
    while (i-- > 0) {
        const TsSpanValue state = states->values[i];
        /* Unseen, it may have been on any CPU. */
        if (state.kind == TS_SPAN_UNKNOWN && states->times[i + 1] > states->times[i])
            break;
        const gboolean has_left =
            state.kind == TS_SPAN_SLEEP || state.kind == TS_SPAN_BLOCKED ||
            (state.kind == TS_SPAN_PREEMPTED && i > 0 && states->values[i - 1].kind == TS_SPAN_UNKNOWN);
        if (state.ref != TS_NO_REF && (state.switched_in || ts_span_is_running(state) || has_left))
            return i;
    }
    return TS_NO_SPAN;
}

static void count_task(const TsTask *task, const TsQuery *query, GHashTable *by_cpus, GPtrArray *routes)
{
    const TsSpans *states = &task->states;
    for (guint i = ts_spans_seek(states, query->range.begin);
         i < states->n && states->times[i] <= query->range.end; i++) {
        if (!states->values[i].migrated || !ts_query_has_time(query, states->times[i]))
            continue;
        const guint departure = find_departure(states, i);
        const guint to = states->values[i].ref;
        const guint from = departure == TS_NO_SPAN || states->values[departure].ref == to
                               ? TS_NO_CPU
                               : states->values[departure].ref;
        if (!ts_query_has_cpu(query, to) && !ts_query_has_cpu(query, from))
            continue;
        gpointer key = GUINT_TO_POINTER(from << 16 | to);
        Route *route = g_hash_table_lookup(by_cpus, key);
        if (!route) {
            route = TS_NEW(Route, from, to);
            g_hash_table_insert(by_cpus, key, route);
            g_ptr_array_add(routes, route);
        }
        if (route->count++ == 0 || states->times[i + 1] < route->first.range.end)
            route->first = (TsTarget){
                {states->times[MIN(departure, i)], states->times[i + 1]}, to, task->index, TS_NO_EVENT};
    }
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    if (row == TS_NO_ROW)
        ts_table_chart_cpu_pairs(table, _("Migrations"), FROM, TO, COUNT, charts);
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    const TsSchedule *schedule = ts_trace_schedule(ts_table_trace(table));
    g_autoptr(GHashTable) by_cpus = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) routes = g_ptr_array_new_with_free_func(g_free);
    ts_table_set_charts(table, add_charts, NULL, NULL);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        if (g_cancellable_is_cancelled(cancellable))
            return FALSE;
        if (ts_query_has_task(query, schedule->tasks[i]))
            count_task(schedule->tasks[i], query, by_cpus, routes);
    }
    g_ptr_array_sort(routes, compare_routes);
    TS_FOR_EACH_POINTER (const Route, route, routes) {
        const TsCell cells[] = {ts_cell_int_if(route->from != TS_NO_CPU, route->from), ts_cell_int(route->to),
                                ts_cell_int(route->count)};
        ts_table_add_row(table, cells, &route->first);
    }
    return TRUE;
}

static const TsReport migrations_report = {
    .name = "migrations",
    .title = N_("Migrations"),
    .summary = N_("How often tasks moved from each CPU to each other"),
    .page = N_("CPUs"),
    .order = TS_REPORT_MIGRATIONS,
    .columns = columns,
    .needs = {&ts_need_switches},
    .run = run,
};
TS_REGISTER(ts_report_register, migrations_report)
