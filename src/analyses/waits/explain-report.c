/* `explain`: one wait, cause by cause. */
#include "analyses/interrupts/interrupts.h"
#include "analyses/waits/explain.h"
#include "analyses/waits/timers.h"
#include "analyses/waits/wait-selection.h"
#include "base/units.h"
#include "query/durations.h"

#define NOTABLE_LATENESS_NS 500000

static const TsColumn columns[] = {
    {"cause", N_("Cause"), TS_COLUMN_TEXT},
    {"tid", N_("TID"), TS_COLUMN_ID},
    {"comm", N_("Task"), TS_COLUMN_TASK_NAME},
    {"ns", N_("Time"), TS_COLUMN_DURATION},
    {"share_pct", N_("Share"), TS_COLUMN_PERCENT},
    {"description", N_("What happened"), TS_COLUMN_TEXT},
    {"interrupt", N_("Interrupt"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL},
    {"cpu", N_("CPU"), TS_COLUMN_ID, TS_COLUMN_DETAIL, N_("Where its longest stretch was")},
    {0},
};

static guint64 distance(const TsWait *wait, gint64 time)
{
    const TsRange range = wait->range;
    return time < range.begin ? (guint64)range.begin - time : time > range.end ? (guint64)time - range.end : 0;
}

typedef struct {
    gint64 at;
    TsWait best; /* its task is TS_NO_TASK while there is none */
} Choice;

/* The longest; or the nearest to `at`, and the later of two that touch there. */
static void choose(gpointer state, const TsWait *wait)
{
    Choice *choice = state;
    const TsWait *best = &choice->best;
    const gint64 at = choice->at;
    if (best->task == TS_NO_TASK ||
        (at == TS_NO_TIME
             ? ts_range_length(wait->range) > ts_range_length(best->range)
             : distance(wait, at) < distance(best, at) ||
                   (distance(wait, at) == distance(best, at) && wait->range.begin >= best->range.begin)))
        choice->best = *wait;
}

static void add_cause(TsTable *table, const TsCause *cause, gint64 total)
{
    TsTrace *trace = ts_table_trace(table);
    const TsPart *part = &cause->longest;
    g_autofree char *description = ts_part_describe(trace, part);
    const TsCell cells[] = {
        ts_part_cell(trace, part, TS_CAUSE_COLUMN_KIND),
        ts_part_cell(trace, part, TS_CAUSE_COLUMN_CULPRIT_TID),
        ts_part_cell(trace, part, TS_CAUSE_COLUMN_CULPRIT_COMM),
        ts_cell_total(cause->ns),
        ts_cell_real(100.0 * (double)cause->ns / (double)total),
        ts_cell_text(description),
        ts_cell_text(part->kind == TS_CAUSE_INTERRUPT ? part->name : NULL),
        ts_cell_int_if(part->cpu != TS_NO_CPU, part->cpu),
    };
    ts_table_add_row(table, cells, &(TsTarget){part->range, part->cpu, part->culprit, TS_NO_EVENT});
}

static void add_notes(TsTable *table, const TsWait *wait, const GArray *causes)
{
    const TsTask *task = ts_trace_schedule(ts_table_trace(table))->tasks[wait->task];
    g_autofree char *length = ts_wait_format_length(wait);
    g_autofree char *begin = ts_format_time(wait->range.begin);
    if (wait->cpu == TS_NO_CPU || (wait->is_open && wait->after != TS_AFTER_UNSEEN))
        ts_table_add_note(table, _("%s (%d) waited %s from %s. The trace does not show when it ran."),
                          task->name, task->tid, length, begin);
    else
        ts_table_add_note(table, _("%s (%d) waited %s from %s, and then ran on CPU %u."), task->name, task->tid,
                          length, begin, wait->cpu);
    g_auto(GStrv) remarks = ts_explain_remarks(ts_table_trace(table), wait, causes);
    for (guint i = 0; remarks[i]; i++)
        ts_table_add_note(table, "%s", remarks[i]);
}

static void add_charts(TsTable *table, guint row, gconstpointer wait, GPtrArray *charts)
{
    if (row == TS_NO_ROW)
        ts_explain_add_chart(ts_table_trace(table), wait, charts);
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    const char *at_text = ts_options_get(query->options, "at", "");
    gint64 at = TS_NO_TIME;
    if (*at_text && !ts_parse_time(at_text, ts_trace_schedule(trace)->begin, &at, error))
        return FALSE;
    const gboolean from_timer = ts_query_is_from_timer(query);
    const TsWaitSelector select = from_timer ? ts_select_wakeup_waits : ts_select_every_wait;
    Choice choice = {.at = at, .best.task = TS_NO_TASK};
    const TsAccounts *accounts =
        select(trace, query, (TsWaitSink){.add = choose, .state = &choice}, cancellable)
            ? ts_accounts(trace, cancellable)
            : NULL;
    if (!accounts)
        return FALSE;

    if (!ts_need_is_met(trace, &ts_need_switches) ||
        (from_timer && !(ts_table_require(table, &ts_need_wakeups) && ts_table_note_waits(table, query))))
        return TRUE;
    const TsWait *wait = &choice.best;
    if (wait->task == TS_NO_TASK) {
        if (ts_table_require(table, &ts_need_wakeups))
            ts_table_add_note(table, _("No wait of this task is in the range."));
        return TRUE;
    }
    if (at != TS_NO_TIME && distance(wait, at) > 0)
        ts_table_add_note(table, _("The task was not waiting at that time. This is its nearest wait."));
    g_autoptr(GArray) causes = ts_wait_causes(accounts, wait);
    TS_FOR_EACH (const TsCause, cause, causes)
        add_cause(table, cause, ts_range_length(wait->range));
    add_notes(table, wait, causes);
    ts_table_set_charts(table, add_charts, g_memdup2(wait, sizeof *wait), g_free);
    return TRUE;
}

static void find_late_timer(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsTimers *timers = ts_timers(trace, cancellable);
    const TsWakeup *worst = NULL;
    const TsTimer *latest = NULL;
    for (guint i = 0; timers && ts_timers_have_deadlines(timers) && i < schedule->n_wakeups; i++) {
        const TsTimer *timer = ts_timers_find(timers, &schedule->wakeups[i]);
        if (timer && timer->deadline != TS_NO_TIME &&
            (!latest || timer->handler - timer->deadline > latest->handler - latest->deadline)) {
            latest = timer;
            worst = &schedule->wakeups[i];
        }
    }
    const gint64 lateness = latest ? latest->handler - latest->deadline : 0;
    if (lateness < NOTABLE_LATENESS_NS / 10)
        return;
    g_autofree char *duration = ts_format_duration(lateness);
    TsWait wait = ts_wait_of_wakeup(worst);
    wait.range.begin = latest->deadline;
    ts_findings_add(findings, ts_duration_weight(lateness, NOTABLE_LATENESS_NS), "wakeups",
                    ts_wait_target(&wait), _("The timer that woke %s fired %s late on CPU %u"),
                    schedule->tasks[worst->task]->name, duration, worst->waker_cpu);
}

static const TsOptionSpec options[] = {
    {"at", TS_OPTION_TEXT, N_("At"), N_("Explain the wait at this time instead of the worst"), "T",
     N_("e.g. +200ms")},
    TS_FROM_OPTION,
    {0},
};

static const TsReport explain_report = {
    .name = TS_EXPLAIN_REPORT,
    .title = N_("Explain a Wait"),
    .summary = N_("Why a task waited for a CPU, in parts that add up"),
    .page = N_("Latency"),
    .order = TS_REPORT_EXPLAIN,
    .columns = columns,
    .needs = {&ts_need_switches},
    .helped_by = {&ts_need_wakeups, &ts_need_interrupts, &ts_need_timers},
    .task_request = N_("Pick the task whose wait to explain (on the command line: --tid or --comm)"),
    .options = options,
    .run = run,
    .find = find_late_timer,
};
TS_REGISTER(ts_report_register, explain_report)
