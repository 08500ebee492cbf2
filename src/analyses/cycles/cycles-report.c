/* `cycles`: each cycle of the periodic threads, with what it had more of than usual. */
#include "analyses/cycles/cycle-causes.h"
#include "analyses/cycles/cycle-findings.h"
#include "analyses/cycles/cycles-chart.h"
#include "analyses/interrupts/interrupts.h"
#include "analyses/paths/blame.h"
#include "analyses/waits/timers.h"
#include "base/ordering.h"
#include "base/parallel.h"

/* The cycles of a loop that falls ever further behind overlap, so all their paths would take quadratic time. */
#define DEEPEST_BACKLOG 100
#define ALWAYS_EXPLAINED_ROWS 100

enum {
    TIME,
    TID,
    COMM,
    CPU,
    PERIOD,
    DEADLINE,
    START_LATENCY,
    RESPONSE,
    USUAL,
    MISSED,
    OPEN,
    FROM_TIMER,
    CAUSE,
    DESCRIPTION = CAUSE + TS_N_CAUSE_COLUMNS,
    CAUSE_LENGTH,
    EXCESS,
    HOLDER_TID,
    HOLDER_COMM,
    INVERSION,
};

static const TsColumn columns[] = {
    [TIME] = {"ts_ns", N_("Released at"), TS_COLUMN_TIME, TS_COLUMN_DETAIL},
    [TID] = {"tid", N_("TID"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    [COMM] = {"comm", N_("Thread"), TS_COLUMN_TASK_NAME},
    [CPU] = {"cpu", N_("CPU"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    [PERIOD] = {"period_ns", N_("Period"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL,
                N_("The median time between the thread’s cycles")},
    [DEADLINE] = {"deadline_ns", N_("Deadline"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    [START_LATENCY] = {"start_latency_ns", N_("Started after"), TS_COLUMN_DURATION, 0,
                       N_("From the release until the thread ran")},
    [RESPONSE] = {"response_ns", N_("Response"), TS_COLUMN_DURATION, 0,
                  N_("From the release until the thread waited for the next one")},
    [USUAL] = {"usual_response_ns", N_("Usually"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL,
               N_("The median of the thread’s cycles")},
    [MISSED] = {"missed", N_("Missed"), TS_COLUMN_BOOLEAN, 0, N_("It ended after its deadline")},
    [OPEN] = {"open", N_("Lower bound"), TS_COLUMN_BOOLEAN, TS_COLUMN_DETAIL,
              N_("Its end is not in the trace")},
    [FROM_TIMER] = {"from_timer", N_("From its timer"), TS_COLUMN_BOOLEAN, TS_COLUMN_DETAIL,
                    N_("Its release is a timer’s deadline, and not only a wake-up")},
    [CAUSE] = TS_CAUSE_COLUMNS,
    [DESCRIPTION] = {"description", N_("Most above the usual"), TS_COLUMN_TEXT, 0,
                     N_("The part of its critical path that is furthest above the thread’s usual")},
    [CAUSE_LENGTH] = {"cause_ns", N_("For"), TS_COLUMN_DURATION, 0, N_("How long that part took")},
    [EXCESS] = {"excess_ns", N_("Above the usual"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    [HOLDER_TID] = {"holder_tid", N_("Holder’s TID"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    [HOLDER_COMM] = {"holder_comm", N_("Holder"), TS_COLUMN_TASK_NAME, TS_COLUMN_DETAIL,
                     N_("Who had the lock that the thread waited for meanwhile")},
    [INVERSION] = {"inversion", N_("Priority inversion"), TS_COLUMN_BOOLEAN, TS_COLUMN_DETAIL},
    {0},
};

typedef struct {
    const TsPeriodicThread *thread;
    TsUsualCycle **usual; /* its thread's, which is NULL until it is first wanted */
    const TsCycle *cycle;
    int gravity; /* a real-time thread's miss, another's, or none */
    gboolean is_cause_pending;
    double excess; /* over the usual response, as a share of the deadline */
    TsCycleCause cause;
} Row;

typedef struct {
    TsTrace *trace;
    TsQuery *query;
    gint64 given_deadline;
    TsBulkArray *rows;
    GPtrArray *usuals;
    const TsPaths *paths;
    gboolean defers_causes;
    GMutex *lock; /* of the causes that are pending */
    /* While the causes are found. */
    TsPathGuesses guesses;
    guint n_jobs;
    GCancellable *cancellable;
} Rows;

static void free_rows(gpointer data)
{
    Rows *rows = data;
    ts_query_free(rows->query);
    ts_bulk_array_free(rows->rows);
    g_ptr_array_unref(rows->usuals);
    g_mutex_clear(rows->lock);
    g_free(rows->lock);
    g_free(rows);
}

static void find_cause(TsTrace *trace, Row *row, TsPathGuesses *guesses)
{
    if (g_once_init_enter(row->usual))
        g_once_init_leave(row->usual, ts_usual_cycle_new(trace, row->thread, NULL));
    row->cause = ts_cycle_cause(*row->usual, row->cycle, guesses);
}

static const Row *row_with_cause(const Rows *rows, guint index)
{
    Row *row = &g_array_index(rows->rows, Row, index);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(rows->lock);
    if (row->is_cause_pending)
        find_cause(rows->trace, row, NULL);
    row->is_cause_pending = FALSE;
    return row;
}

static TsCell blame_cell(TsTrace *trace, const Row *row, guint column)
{
    const TsBlame blame = ts_blame(trace, row->cycle->task, &row->cause.part);
    if (column == INVERSION)
        return ts_cell_int(blame.is_inversion);
    if (blame.holder == TS_NO_TASK)
        return ts_cell_null();
    const TsTask *holder = ts_trace_schedule(trace)->tasks[blame.holder];
    return column == HOLDER_TID ? ts_cell_int(holder->tid) : ts_cell_text(holder->name);
}

static TsCell cause_cell(TsTrace *trace, const Row *row, guint column, GString *scratch)
{
    if (row->cause.ns == 0)
        return ts_cell_null();
    if (column < DESCRIPTION)
        return ts_part_cell(trace, &row->cause.part, column - CAUSE);
    if (column == CAUSE_LENGTH || column == EXCESS)
        return ts_cell_int(column == EXCESS ? MAX(row->cause.excess, 0) : row->cause.ns);
    if (column > EXCESS)
        return blame_cell(trace, row, column);
    g_autofree char *words = ts_blame_narrate(trace, row->cycle->task, &row->cause.part);
    return ts_cell_text(g_string_append(scratch, words)->str);
}

static TsCell duration_cell(gint64 ns)
{
    return ts_cell_int_if(ns >= 0, ns);
}

static TsCell get_cell(gconstpointer data, guint index, guint column, GString *scratch)
{
    const Rows *rows = data;
    const Row *row = &g_array_index(rows->rows, Row, index);
    const TsCycle *cycle = row->cycle;
    const TsTask *task = ts_trace_schedule(rows->trace)->tasks[cycle->task];
    const gint64 deadline = ts_deadline_of(row->thread, rows->given_deadline);
    switch (column) {
    case TIME:
        return ts_cell_int(cycle->release);
    case TID:
        return ts_cell_int(task->tid);
    case COMM:
        return ts_cell_text(task->name);
    case CPU:
        return ts_cell_int_if(cycle->cpu != TS_NO_CPU, cycle->cpu);
    case PERIOD:
        return ts_cell_int(row->thread->period);
    case DEADLINE:
        return ts_cell_int(deadline);
    case START_LATENCY:
        return duration_cell(ts_cycle_start_latency(cycle));
    case RESPONSE:
        return duration_cell(ts_cycle_response(cycle));
    case USUAL:
        return duration_cell(row->thread->usual_response);
    case MISSED:
        return ts_cell_int_if(ts_cycle_punctuality(cycle, deadline) != TS_CYCLE_UNJUDGED,
                              ts_cycle_punctuality(cycle, deadline) == TS_CYCLE_LATE);
    case OPEN:
        return ts_cell_int(cycle->is_open);
    case FROM_TIMER:
        return ts_cell_int(cycle->is_due_known);
    default:
        return cause_cell(rows->trace, row_with_cause(rows, index), column, scratch);
    }
}

static TsTarget get_target(gconstpointer data, guint index)
{
    const Row *row = &g_array_index(((const Rows *)data)->rows, Row, index);
    return ts_cycle_target(row->thread, row->cycle);
}

static void add_charts(TsTable *table, guint index, gconstpointer data, GPtrArray *charts)
{
    const Rows *rows = data;
    if (rows->rows->len == 0)
        return;
    const Row *row = &g_array_index(rows->rows, Row, index == TS_NO_ROW ? 0 : index);
    ts_cycles_add_stack(rows->trace, row->thread, rows->query,
                        ts_deadline_of(row->thread, rows->given_deadline),
                        index == TS_NO_ROW ? NULL : row->cycle, charts);
}

static void add_rows(Rows *rows, const TsPeriodicThread *thread, TsUsualCycle **usual)
{
    const gint64 deadline = ts_deadline_of(thread, rows->given_deadline);
    TS_FOR_EACH (const TsCycle, cycle, thread->cycles) {
        if (!ts_query_has_cycle(rows->query, cycle))
            continue;
        const Row row = {
            .thread = thread,
            .usual = usual,
            .cycle = cycle,
            .gravity = ts_cycle_punctuality(cycle, deadline) == TS_CYCLE_LATE
                           ? 1 + ts_cycle_is_real_time(rows->trace, thread, cycle)
                           : 0,
            .excess = (double)(ts_cycle_length(cycle) - MAX(thread->usual_response, 0)) / (double)deadline,
        };
        ts_bulk_array_append(rows->rows, row);
    }
}

static gboolean is_deep_in_backlog(const Row *row)
{
    return row->cycle - (const TsCycle *)row->thread->cycles->data >= DEEPEST_BACKLOG &&
           row->cycle[-DEEPEST_BACKLOG].woken > row->cycle->release;
}

static gboolean are_causes_costly(const Rows *rows)
{
    TsPathCost cost = {.trace = rows->trace};
    TS_FOR_EACH (const Row, row, rows->rows)
        if (!is_deep_in_backlog(row))
            ts_path_cost_add(&cost, row->cycle->cpu, ts_cycle_range(row->cycle));
    return ts_path_cost_outgrows_trace(&cost);
}

static void find_causes(guint job, gpointer data)
{
    Rows *rows = data;
    TsPathGuesses guesses = 0;
    const guint end = (guint64)rows->rows->len * (job + 1) / rows->n_jobs;
    for (guint i = (guint64)rows->rows->len * job / rows->n_jobs;
         i < end && !g_cancellable_is_cancelled(rows->cancellable); i++) {
        Row *row = &g_array_index(rows->rows, Row, i);
        if (is_deep_in_backlog(row))
            continue;
        row->is_cause_pending = rows->defers_causes;
        if (rows->defers_causes)
            guesses |=
                ts_path_guesses(rows->paths, row->cycle->task, ts_cycle_range(row->cycle), rows->cancellable);
        else
            find_cause(rows->trace, row, &guesses);
    }
    g_atomic_int_or(&rows->guesses, guesses);
}

/* The rows are sorted by now. */
static void explain_worst_of_backlog(Rows *rows, TsTable *table)
{
    for (guint i = 0; i < rows->rows->len && !g_cancellable_is_cancelled(rows->cancellable); i++) {
        Row *row = &g_array_index(rows->rows, Row, i);
        if (!is_deep_in_backlog(row))
            continue;
        if (i >= ALWAYS_EXPLAINED_ROWS) {
            ts_table_add_note(table,
                              _("A cycle that was released behind more than %d earlier ones has its cause only "
                                "in the first %d rows. Narrow the range to see the others."),
                              DEEPEST_BACKLOG, ALWAYS_EXPLAINED_ROWS);
            return;
        }
        find_cause(rows->trace, row, &rows->guesses);
    }
}

TS_DEFINE_ORDER(compare_rows, Row,
                a->gravity != b->gravity ? TS_COMPARE(b->gravity, a->gravity)
                                         : TS_COMPARE(b->excess, a->excess))

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    static const TsRowSource source = {get_cell, get_target, free_rows};
    TsTrace *trace = ts_table_trace(table);
    gint64 deadline;
    if (!ts_parse_deadline(query->options, &deadline, error))
        return FALSE;
    g_autoptr(GPtrArray) threads = ts_select_periodic_threads(trace, query, cancellable);
    const TsPaths *paths = threads ? ts_paths(trace, cancellable) : NULL;
    if (!paths)
        return FALSE;
    Rows *rows =
        TS_NEW(Rows, .trace = trace, .query = ts_query_copy(query), .given_deadline = deadline,
               .rows = TS_BULK_ARRAY_OF(Row),
               .usuals = g_ptr_array_new_with_free_func((GDestroyNotify)ts_usual_cycle_free), .paths = paths,
               .lock = g_new(GMutex, 1), .n_jobs = ts_parallel_width(), .cancellable = cancellable);
    g_mutex_init(rows->lock);
    g_ptr_array_set_size(rows->usuals, (int)threads->len);
    for (guint i = 0; i < threads->len; i++)
        add_rows(rows, threads->pdata[i], (TsUsualCycle **)&rows->usuals->pdata[i]);
    rows->defers_causes = are_causes_costly(rows);
    ts_parallel_for(rows->n_jobs, find_causes, rows);
    ts_bulk_array_sort(rows->rows, compare_rows);
    explain_worst_of_backlog(rows, table);
    ts_table_set_rows(table, rows->rows->len, &source, rows);
    ts_table_set_charts(table, add_charts, rows, NULL);
    TS_FOR_EACH (const Row, row, rows->rows)
        if (row->cycle->is_open && row->gravity > 0)
            ts_table_show_column(table, OPEN);
    if (ts_need_is_met(trace, &ts_need_switches))
        ts_table_note_cycles(table, threads, deadline);
    ts_table_note_path_guesses(table, rows->guesses);
    return !g_cancellable_is_cancelled(cancellable);
}

static const TsOptionSpec options[] = {TS_DEADLINE_OPTION, {0}};

static const TsReport cycles_report = {
    .name = TS_CYCLES_REPORT,
    .title = N_("Cycles"),
    .summary = N_("Each cycle of the periodic threads with its cause, the worst first"),
    .page = N_("Cycles"),
    .order = TS_REPORT_CYCLES,
    .columns = columns,
    .options = options,
    .needs = {&ts_need_switches},
    .helped_by = {&ts_need_wakeups, &ts_need_interrupts, &ts_need_timers},
    .finds_delays = TRUE,
    .run = run,
    .find = ts_find_late_cycles,
};
TS_REGISTER(ts_report_register, cycles_report)
