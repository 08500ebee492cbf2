/* `waits`: every runnable stretch with its largest cause, the longest first. */
#include "analyses/interrupts/interrupts.h"
#include "analyses/waits/explain.h"
#include "analyses/waits/row-causes.h"
#include "analyses/waits/wait-findings.h"
#include "analyses/waits/wait-selection.h"
#include "query/durations.h"

enum {
    TIME,
    TID,
    COMM,
    LENGTH,
    AFTER,
    OPEN,
    CAUSE,
    CULPRIT_TID,
    CULPRIT_COMM,
    DESCRIPTION,
    CAUSE_LENGTH,
    CPU,
};

static const TsColumn columns[] = {
    [TIME] = {"ts_ns", N_("Time"), TS_COLUMN_TIME},
    [TID] = {"tid", N_("TID"), TS_COLUMN_ID},
    [COMM] = {"comm", N_("Task"), TS_COLUMN_TASK_NAME},
    [LENGTH] = {"wait_ns", N_("Wait"), TS_COLUMN_DURATION},
    [AFTER] = {"after", N_("After"), TS_COLUMN_TEXT, 0, N_("Whether a wake-up or a preemption began it")},
    [OPEN] = {"open", N_("Lower bound"), TS_COLUMN_BOOLEAN, TS_COLUMN_DETAIL,
              N_("Its start or its end is not in the trace")},
    [CAUSE] = TS_CULPRIT_COLUMNS,
    [DESCRIPTION] = {"description", N_("Mostly because"), TS_COLUMN_TEXT},
    [CAUSE_LENGTH] = {"cause_ns", N_("Of which"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    [CPU] = {"cpu", N_("CPU"), TS_COLUMN_ID, TS_COLUMN_DETAIL, N_("Where it then ran")},
    {0},
};

typedef struct {
    TsTrace *trace;
    const TsAccounts *accounts;
    TsBulkArray *waits;
    TsRowCauses *causes;
} Rows;

static GArray *list_causes(gconstpointer data, guint row)
{
    const Rows *rows = data;
    return ts_wait_causes(rows->accounts, &g_array_index(rows->waits, TsWait, row));
}

static TsCell cause_cell(const Rows *rows, guint row, guint column, GString *scratch)
{
    TsCause most;
    if (!ts_row_causes_largest(rows->causes, row, &most))
        return ts_cell_null();
    if (column == CAUSE_LENGTH)
        return ts_cell_total(most.ns);
    if (column == DESCRIPTION)
        return ts_part_words_cell(rows->trace, &most.longest, ts_part_describe, scratch);
    return ts_part_cell(rows->trace, &most.longest, TS_CAUSE_COLUMN_KIND + column - CAUSE);
}

static TsCell get_cell(gconstpointer data, guint row, guint column, GString *scratch)
{
    static const char *const starts[] = {
        [TS_AFTER_WAKEUP] = "wakeup", [TS_AFTER_PREEMPTION] = "preemption", [TS_AFTER_UNSEEN] = NULL};
    const Rows *rows = data;
    const TsWait *wait = &g_array_index(rows->waits, TsWait, row);
    const TsTask *task = ts_trace_schedule(rows->trace)->tasks[wait->task];
    switch (column) {
    case TIME:
        return ts_cell_int(wait->range.begin);
    case TID:
        return ts_cell_int(task->tid);
    case COMM:
        return ts_cell_text(task->name);
    case LENGTH:
        return ts_cell_int(ts_range_length(wait->range));
    case AFTER:
        return ts_cell_text(starts[wait->after]);
    case OPEN:
        return ts_cell_int(wait->is_open);
    case CPU:
        return ts_cell_int_if(wait->cpu != TS_NO_CPU, wait->cpu);
    default:
        return cause_cell(rows, row, column, scratch);
    }
}

static TsTarget get_target(gconstpointer data, guint row)
{
    return ts_wait_target(&g_array_index(((const Rows *)data)->waits, TsWait, row));
}

static void free_rows(gpointer data)
{
    Rows *rows = data;
    ts_bulk_array_free(rows->waits);
    ts_row_causes_free(rows->causes);
    g_free(rows);
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const Rows *rows = data;
    if (row != TS_NO_ROW)
        ts_explain_add_chart(rows->trace, &g_array_index(rows->waits, TsWait, row), charts);
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    static const TsRowSource source = {get_cell, get_target, free_rows};
    TsTrace *trace = ts_table_trace(table);
    gint64 min;
    gint64 max;
    const TsAccounts *accounts =
        ts_select_durations(query, &min, &max, error) ? ts_accounts(trace, cancellable) : NULL;
    TsBulkArray *waits =
        accounts ? ts_longest_waits(ts_select_every_wait, trace, query, min, max, cancellable) : NULL;
    if (!waits)
        return FALSE;
    Rows *rows = TS_NEW(Rows, .trace = trace, .accounts = accounts, .waits = waits);
    rows->causes = ts_row_causes_new(list_causes, rows);
    ts_table_set_rows(table, waits->len, &source, rows);
    ts_table_set_charts(table, add_charts, rows, NULL);

    TS_FOR_EACH (const TsWait, wait, waits)
        if (wait->is_open)
            ts_table_show_column(table, OPEN);
    if (ts_need_is_met(trace, &ts_need_switches) && !ts_need_is_met(trace, &ts_need_wakeups))
        ts_table_add_note(table,
                          _("The trace has no wake-ups, so only the waits after a preemption are listed."));
    if (ts_accounts_may_share_queues(accounts))
        ts_table_add_note(table, "%s", _(TS_SHARED_QUEUE_NOTE));
    return TRUE;
}

static const TsOptionSpec options[] = {TS_DURATION_OPTIONS, {0}};

static const TsReport waits_report = {
    .name = "waits",
    .title = N_("Waits"),
    .summary = N_("Every wait for a CPU with its largest cause, the longest first"),
    .page = N_("Latency"),
    .order = TS_REPORT_WAITS,
    .columns = columns,
    .needs = {&ts_need_switches},
    .helped_by = {&ts_need_wakeups, &ts_need_interrupts},
    .options = options,
    .finds_delays = TRUE,
    .run = run,
    .find = ts_find_harmful_waits,
};
TS_REGISTER(ts_report_register, waits_report)
