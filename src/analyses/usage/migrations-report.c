/* `migrations`: how often tasks moved from each CPU to each other. */
#include "analyses/waits/wait-selection.h"
#include "base/ordering.h"
#include "query/needs.h"

#define MAX_MATRIX_CPUS 512

static const TsColumn columns[] = {
    {"from_cpu", N_("From CPU"), TS_COLUMN_ID},
    {"to_cpu", N_("To CPU"), TS_COLUMN_ID},
    {"count", N_("Migrations"), TS_COLUMN_COUNT},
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
            route = g_memdup2(&(Route){from, to}, sizeof(Route));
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
    const GPtrArray *routes = data;
    const guint n_cpus = ts_trace_schedule(ts_table_trace(table))->n_cpus;
    if (row != TS_NO_ROW || routes->len == 0 || n_cpus > MAX_MATRIX_CPUS)
        return;
    TsChart *chart = ts_chart_new(TS_CHART_MATRIX, _("Migrations"), n_cpus, n_cpus);
    chart->row_title = g_strdup(_("From CPU"));
    chart->column_title = g_strdup(_("To CPU"));
    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        chart->row_labels[cpu] = g_strdup_printf("%u", cpu);
        chart->column_labels[cpu] = g_strdup_printf("%u", cpu);
    }
    for (guint i = 0; i < routes->len; i++) {
        const Route *route = routes->pdata[i];
        if (route->from < n_cpus && route->to < n_cpus)
            chart->values[route->from * n_cpus + route->to] = route->count;
    }
    g_ptr_array_add(charts, chart);
}

static TsTable *run(const TsReport *report, TsTrace *trace, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_autoptr(TsTable) table = ts_table_new(trace, columns, G_N_ELEMENTS(columns));
    g_autoptr(GHashTable) by_cpus = g_hash_table_new(NULL, NULL);
    GPtrArray *routes = g_ptr_array_new_with_free_func(g_free);
    ts_table_set_charts(table, add_charts, routes, (GDestroyNotify)g_ptr_array_unref);
    ts_table_require(table, TS_NEED_SWITCHES);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        if (g_cancellable_is_cancelled(cancellable))
            return NULL;
        if (ts_query_has_task(query, schedule->tasks[i]))
            count_task(schedule->tasks[i], query, by_cpus, routes);
    }
    g_ptr_array_sort(routes, compare_routes);
    for (guint i = 0; i < routes->len; i++) {
        const Route *route = routes->pdata[i];
        const TsCell cells[] = {ts_cell_int_if(route->from != TS_NO_CPU, route->from), ts_cell_int(route->to),
                                ts_cell_int(route->count)};
        ts_table_add_row(table, cells, &route->first);
    }
    return g_steal_pointer(&table);
}

static const TsReport migrations_report = {
    .name = "migrations",
    .title = N_("Migrations"),
    .summary = N_("How often tasks moved from each CPU to each other"),
    .page = N_("CPUs"),
    .order = 22,
    .run = run,
};
TS_REGISTER(ts_report_register, migrations_report)
