/* `wakeups`: every wake-up, the longest wait first. */
#include "analyses/interrupts/interrupts.h"
#include "analyses/waits/explain.h"
#include "analyses/waits/stacks.h"
#include "analyses/waits/timers.h"
#include "analyses/waits/wait-selection.h"
#include "analyses/waits/walk.h"
#include "query/durations.h"

enum {
    TIME,
    TID,
    COMM,
    LATENCY,
    CPU,
    PRIO,
    WAKER_TID,
    WAKER_COMM,
    WOKEN_BY,
    WAKER_KIND,
    WAKER_CPU,
    TIMER_LATE,
    FOREIGN
};

static const TsColumn columns[] = {
    [TIME] = {"ts_ns", N_("Time"), TS_COLUMN_TIME},
    [TID] = {"tid", N_("TID"), TS_COLUMN_ID},
    [COMM] = {"comm", N_("Task"), TS_COLUMN_TASK_NAME},
    [LATENCY] = {"latency_ns", N_("Latency"), TS_COLUMN_DURATION},
    [CPU] = {"cpu", N_("CPU"), TS_COLUMN_ID, 0, N_("Where it then ran")},
    [PRIO] = {"prio", N_("Priority"), TS_COLUMN_PRIORITY, TS_COLUMN_DETAIL},
    [WAKER_TID] = {"waker_tid", N_("Waker’s TID"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    [WAKER_COMM] = {"waker_comm", N_("Waking task"), TS_COLUMN_TASK_NAME, TS_COLUMN_DETAIL},
    [WOKEN_BY] = {"woken_by", N_("Woken by"), TS_COLUMN_TEXT, 0, N_("The task or the interrupt")},
    [WAKER_KIND] = {"waker_kind", N_("Kind of waker"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL},
    [WAKER_CPU] = {"waker_cpu", N_("Waker’s CPU"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    [TIMER_LATE] = {"timer_late_ns", N_("Timer late"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL,
                    N_("From the timer’s deadline to its handler")},
    [FOREIGN] = {"foreign", N_("Other scheduler"), TS_COLUMN_BOOLEAN, TS_COLUMN_DETAIL},
    {0},
};

typedef struct {
    const TsSchedule *schedule;
    const TsWalk *walk;
    const TsTimers *timers;
    TsBulkArray *waits;
} Log;

static TsCell waker_cell(const Log *log, const TsWakeup *wakeup, guint column)
{
    const TsWaker waker = ts_walk_waker(log->walk, wakeup);
    if (column == WAKER_KIND || (column == WOKEN_BY && !waker.name))
        return ts_cell_text(ts_waker_kind_name(waker.kind));
    if (column != WOKEN_BY && waker.kind != TS_WAKER_TASK)
        return ts_cell_null();
    return column == WAKER_TID ? ts_cell_int(log->schedule->tasks[waker.task]->tid) : ts_cell_text(waker.name);
}

static TsCell get_cell(gconstpointer data, guint row, guint column, GString *scratch)
{
    const Log *log = data;
    const TsWait *wait = &g_array_index(log->waits, TsWait, row);
    const TsWakeup *wakeup = wait->wakeup;
    switch (column) {
    case TIME:
        return ts_cell_int(wakeup->time);
    case TID:
        return ts_cell_int(log->schedule->tasks[wakeup->task]->tid);
    case COMM:
        return ts_cell_text(log->schedule->tasks[wakeup->task]->name);
    case LATENCY:
        return ts_cell_int(ts_range_length(wait->range));
    case CPU:
        return ts_cell_int(wakeup->cpu);
    case PRIO:
        return ts_cell_int_if(wakeup->prio != TS_NO_PRIO, wakeup->prio);
    case WAKER_CPU:
        return ts_cell_int_if(wakeup->waker_cpu != TS_NO_CPU, wakeup->waker_cpu);
    case TIMER_LATE: {
        const TsTimer *timer = ts_timers_find(log->timers, wakeup);
        return timer && timer->deadline != TS_NO_TIME ? ts_cell_int(timer->handler - timer->deadline)
                                                      : ts_cell_null();
    }
    case FOREIGN:
        return ts_cell_int((wakeup->flags & TS_WAKEUP_FOREIGN) != 0);
    default:
        return waker_cell(log, wakeup, column);
    }
}

static TsTarget get_target(gconstpointer data, guint row)
{
    return ts_wait_target(&g_array_index(((const Log *)data)->waits, TsWait, row));
}

static void free_log(gpointer data)
{
    Log *log = data;
    ts_bulk_array_free(log->waits);
    g_free(log);
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const Log *log = data;
    if (row != TS_NO_ROW)
        ts_explain_add_chart(ts_table_trace(table), &g_array_index(log->waits, TsWait, row), charts);
}

/* What the trace can show is the same throughout, so the first task to wake another tells. */
static gboolean has_inferred_waker(const Log *log)
{
    for (guint i = 0; i < log->waits->len; i++) {
        const TsWakeup *wakeup = g_array_index(log->waits, TsWait, i).wakeup;
        const TsWaker waker = ts_walk_waker(log->walk, wakeup);
        if (waker.kind == TS_WAKER_TASK && !(wakeup->flags & TS_WAKEUP_NEW_TASK))
            return waker.is_inferred;
    }
    return FALSE;
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    static const TsRowSource source = {get_cell, get_target, free_log};
    gint64 min;
    gint64 max;
    if (!ts_select_durations(query, &min, &max, error))
        return FALSE;
    const TsWalk *walk = ts_walk(trace, cancellable);
    TsBulkArray *waits =
        walk ? ts_longest_waits(ts_select_wakeup_waits, trace, query, min, max, cancellable) : NULL;
    if (!waits)
        return FALSE;

    Log *log = TS_NEW(Log, ts_trace_schedule(trace), walk, ts_timers(trace, NULL), waits);
    ts_table_set_rows(table, waits->len, &source, log);
    ts_table_set_charts(table, add_charts, log, NULL);
    ts_table_note_waits(table, query);
    if (has_inferred_waker(log))
        ts_table_note_inferred_wakers(table);
    return TRUE;
}

static const TsOptionSpec options[] = {TS_DURATION_OPTIONS, TS_FROM_OPTION, {0}};

static const TsReport wakeups_report = {
    .name = "wakeups",
    .title = N_("Wake-ups"),
    .summary = N_("Every wake-up, the longest wait first"),
    .page = N_("Latency"),
    .order = TS_REPORT_WAKEUPS,
    .columns = columns,
    .needs = {&ts_need_switches, &ts_need_wakeups},
    .helped_by = {&ts_need_interrupts, &ts_need_stacks, &ts_need_timers},
    .options = options,
    .finds_delays = TRUE,
    .run = run,
};
TS_REGISTER(ts_report_register, wakeups_report)
