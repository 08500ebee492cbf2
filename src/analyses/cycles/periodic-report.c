/* `periodic`: the cycles of each periodic thread, summed up. */
#include "analyses/cycles/cycles-chart.h"
#include "analyses/waits/timers.h"
#include "base/ordering.h"
#include "query/durations.h"

#define MOST_NAMED 2

/* The comparison takes the responses from their distribution instead. */
static const TsColumn columns[] = {
    {"tid", N_("TID"), TS_COLUMN_ID},
    {"comm", N_("Thread"), TS_COLUMN_TASK_NAME, TS_COLUMN_SUBJECT},
    {"period_ns", N_("Period"), TS_COLUMN_DURATION, 0, N_("The median time between the thread’s cycles")},
    {"cycles", N_("Cycles"), TS_COLUMN_COUNT, TS_COLUMN_SAMPLES},
    {"misses", N_("Misses"), TS_COLUMN_COUNT, TS_COLUMN_TOTAL, N_("Cycles that ended after their deadline")},
    {"left_out", N_("Left out"), TS_COLUMN_COUNT, TS_COLUMN_DETAIL,
     N_("Cycles whose end the trace does not show")},
    {"start_latency_p50_ns", N_("Median start"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    {"start_latency_max_ns", N_("Latest start"), TS_COLUMN_DURATION, 0,
     N_("From the release until the thread ran")},
    {"response_p50_ns", N_("Median response"), TS_COLUMN_DURATION},
    {"response_p99_ns", N_("p99 response"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    {"response_max_ns", N_("Worst response"), TS_COLUMN_DURATION, 0,
     N_("From the release until the thread waited for the next one")},
    {0},
};

typedef struct {
    const TsPeriodicThread *thread;
    const TsCycle *worst;
    guint n_cycles;
    guint n_misses;
    TsSummary starts;
    TsSummary responses;
    double harm; /* the worst cycle as a share of the deadline */
} Totals;

typedef struct {
    TsQuery *query;
    gint64 given_deadline;
    GArray *totals;
} Threads;

static void free_threads(gpointer data)
{
    Threads *threads = data;
    ts_query_free(threads->query);
    g_array_unref(threads->totals);
    g_free(threads);
}

static Totals sum_up(const TsPeriodicThread *thread, const TsQuery *query, gint64 deadline)
{
    g_autoptr(TsBulkArray) starts = ts_durations_new();
    g_autoptr(TsBulkArray) responses = ts_durations_new();
    Totals totals = {.thread = thread};
    TS_FOR_EACH (const TsCycle, cycle, thread->cycles) {
        if (!ts_query_has_cycle(query, cycle))
            continue;
        const gint64 start = ts_cycle_start_latency(cycle);
        const gint64 response = ts_cycle_response(cycle);
        const double harm = (double)ts_cycle_length(cycle) / (double)deadline;
        ts_bulk_array_append_many(starts, &start, start >= 0);
        ts_bulk_array_append_many(responses, &response, response >= 0 && !cycle->is_open);
        totals.n_cycles++;
        totals.n_misses += ts_cycle_punctuality(cycle, deadline) == TS_CYCLE_LATE;
        if (!totals.worst || harm > totals.harm) {
            totals.worst = cycle;
            totals.harm = harm;
        }
    }
    totals.starts = ts_durations_summarise(starts);
    totals.responses = ts_durations_summarise(responses);
    return totals;
}

static void add_row(TsTable *table, const Totals *totals)
{
    const TsTask *task = ts_trace_schedule(ts_table_trace(table))->tasks[totals->thread->task];
    const gboolean has_starts = totals->starts.count > 0;
    const gboolean has_responses = totals->responses.count > 0;
    const TsCell cells[] = {
        ts_cell_int(task->tid),
        ts_cell_text(task->name),
        ts_cell_int(totals->thread->period),
        ts_cell_int(totals->n_cycles),
        ts_cell_int(totals->n_misses),
        ts_cell_int(totals->n_cycles - (gint64)totals->responses.count),
        ts_cell_int_if(has_starts, totals->starts.p50),
        ts_cell_int_if(has_starts, totals->starts.max),
        ts_cell_int_if(has_responses, totals->responses.p50),
        ts_cell_int_if(has_responses, totals->responses.p99),
        ts_cell_int_if(has_responses, totals->responses.max),
    };
    const TsTarget target = ts_cycle_target(totals->thread, totals->worst);
    ts_table_add_row(table, cells, &target);
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const Threads *threads = data;
    if (threads->totals->len == 0)
        return;
    const TsPeriodicThread *thread = g_array_index(threads->totals, Totals, row == TS_NO_ROW ? 0 : row).thread;
    ts_cycles_add_stack(ts_table_trace(table), thread, threads->query,
                        ts_deadline_of(thread, threads->given_deadline), NULL, charts);
}

TS_DEFINE_ORDER(compare_totals, Totals, TS_COMPARE(b->harm, a->harm))

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    gint64 deadline;
    if (!ts_parse_deadline(query->options, &deadline, error))
        return FALSE;
    g_autoptr(GPtrArray) periodic = ts_select_periodic_threads(ts_table_trace(table), query, cancellable);
    if (!periodic)
        return FALSE;
    Threads *threads = TS_NEW(Threads, .query = ts_query_copy(query), .given_deadline = deadline,
                              .totals = TS_ARRAY_OF(Totals));
    TS_FOR_EACH_POINTER (const TsPeriodicThread, thread, periodic) {
        const Totals totals = sum_up(thread, query, ts_deadline_of(thread, deadline));
        g_array_append_vals(threads->totals, &totals, totals.n_cycles > 0);
    }
    g_array_sort(threads->totals, compare_totals);
    TS_FOR_EACH (const Totals, totals, threads->totals)
        add_row(table, totals);
    ts_table_set_charts(table, add_charts, threads, free_threads);
    if (ts_need_is_met(ts_table_trace(table), &ts_need_switches))
        ts_table_note_cycles(table, periodic, deadline);
    return TRUE;
}

/* Many threads are periodic only now and then, and a note for each would hide the others. */
static char *word_unrecorded(const char *thread, const char *lacking_side, guint n_threads)
{
    return n_threads > MOST_NAMED ? NULL
                                  : g_strdup_printf(_("Not compared: the cycles of %s, which has none in %s."),
                                                    thread, lacking_side);
}

static const TsOptionSpec options[] = {TS_DEADLINE_OPTION, {0}};

static const TsReport periodic_report = {
    .name = "periodic",
    .title = N_("Periodic threads"),
    .summary = N_("Each periodic thread with its period, its misses and its worst response"),
    .page = N_("Cycles"),
    .order = TS_REPORT_PERIODIC,
    .columns = columns,
    .options = options,
    .needs = {&ts_need_switches},
    .helped_by = {&ts_need_wakeups, &ts_need_timers},
    .comparing = {.word_unrecorded = word_unrecorded},
    .run = run,
};
TS_REGISTER(ts_report_register, periodic_report)
