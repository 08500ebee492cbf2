/* `timerlat`: every sample with its largest cause, the worst first. */
#include "analyses/tracers/tracer-causes.h"
#include "analyses/tracers/tracer-findings.h"
#include "analyses/waits/row-causes.h"
#include "base/ordering.h"
#include "query/durations.h"

enum {
    TIME,
    CPU,
    LATENCIES,
    DESCRIPTION = LATENCIES + TS_N_STAGES,
    CAUSE_LENGTH,
    CAUSE,
    NUMBER = CAUSE + TS_N_CAUSE_COLUMNS,
    INTERRUPTED_TID,
    INTERRUPTED_COMM,
};

static const TsColumn columns[] = {
    [TIME] = {"ts_ns", N_("Time"), TS_COLUMN_TIME, 0, N_("When the timer was due")},
    [CPU] = {"cpu", N_("CPU"), TS_COLUMN_ID},
    [LATENCIES] = {"irq_ns", N_("Interrupt"), TS_COLUMN_DURATION, 0, N_("Until the timer’s handler ran")},
    {"thread_ns", N_("Thread"), TS_COLUMN_DURATION, 0, N_("Until the thread that it woke ran")},
    {"user_ns", N_("User space"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL,
     N_("Until that thread came back from user space")},
    [DESCRIPTION] = {"description", N_("Mostly because"), TS_COLUMN_TEXT},
    [CAUSE_LENGTH] = {"cause_ns", N_("Of which"), TS_COLUMN_DURATION},
    [CAUSE] = TS_CAUSE_COLUMNS,
    [NUMBER] = {"seqnum", N_("Number"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    [INTERRUPTED_TID] = {"interrupted_tid", N_("Interrupted TID"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    [INTERRUPTED_COMM] = {"interrupted_comm", N_("Interrupted task"), TS_COLUMN_TASK_NAME, TS_COLUMN_DETAIL,
                          N_("The task that had the CPU when the timer fired")},
    {0},
};

typedef struct {
    TsTrace *trace;
    TsBulkArray *samples;
    TsRowCauses *causes;
} Rows;

static GArray *list_causes(gconstpointer data, guint row)
{
    const Rows *rows = data;
    return ts_sample_causes(rows->trace, ts_samples_at(rows->samples, row));
}

static TsCell cause_cell(const Rows *rows, guint row, guint column, GString *scratch)
{
    TsCause most;
    if (!ts_row_causes_largest(rows->causes, row, &most))
        return ts_cell_null();
    if (column == CAUSE_LENGTH)
        return ts_cell_total(most.ns);
    if (column == DESCRIPTION)
        return ts_part_words_cell(rows->trace, &most.longest, ts_tracer_part_describe, scratch);
    return ts_sample_part_cell(rows->trace, ts_samples_at(rows->samples, row), &most.longest, column - CAUSE);
}

static TsCell get_cell(gconstpointer data, guint row, guint column, GString *scratch)
{
    const Rows *rows = data;
    const TsTimerSample *sample = ts_samples_at(rows->samples, row);
    if (column >= LATENCIES && column < LATENCIES + TS_N_STAGES)
        return ts_cell_int_if(sample->latencies[column - LATENCIES] >= 0,
                              sample->latencies[column - LATENCIES]);
    switch (column) {
    case TIME:
        return ts_cell_int(sample->due);
    case CPU:
        return ts_cell_int(sample->cpu);
    case NUMBER:
        return ts_cell_int(sample->number);
    case INTERRUPTED_TID: {
        const gint32 tid = ts_sample_interrupted(rows->trace, sample).tid;
        return ts_cell_int_if(tid != TS_NO_PID, tid);
    }
    case INTERRUPTED_COMM:
        return ts_cell_text(ts_sample_interrupted(rows->trace, sample).name);
    default:
        return cause_cell(rows, row, column, scratch);
    }
}

static TsTarget get_target(gconstpointer data, guint row)
{
    return ts_sample_target(ts_samples_at(((const Rows *)data)->samples, row));
}

static void free_rows(gpointer data)
{
    Rows *rows = data;
    ts_bulk_array_free(rows->samples);
    ts_row_causes_free(rows->causes);
    g_free(rows);
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const Rows *rows = data;
    if (row == TS_NO_ROW) {
        ts_samples_add_charts(rows->samples, charts);
        return;
    }
    g_autoptr(GArray) causes = list_causes(rows, row);
    if (causes->len > 0)
        g_ptr_array_add(charts, ts_causes_chart(rows->trace, causes, TS_CHART_BREAKDOWN,
                                                _("Why the sample was late"), ts_tracer_part_describe));
}

TS_DEFINE_POINTER_ORDER(compare_samples, TsTimerSample,
                        ts_sample_latency(a) != ts_sample_latency(b)
                            ? TS_COMPARE(ts_sample_latency(b), ts_sample_latency(a))
                            : TS_COMPARE(a->due, b->due))

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    static const TsRowSource source = {get_cell, get_target, free_rows};
    TsTrace *trace = ts_table_trace(table);
    gint64 min;
    gint64 max;
    if (!ts_select_durations(query, &min, &max, error))
        return FALSE;
    if (!ts_need_is_met(trace, &ts_need_timerlat))
        return TRUE;
    if (!ts_tracer_causes_prepare(trace, cancellable))
        return FALSE;
    const TsTimerSamples *all = ts_timer_samples(trace, NULL);
    Rows *rows = TS_NEW(Rows, .trace = trace, .samples = ts_samples_new());
    for (guint cpu = 0; cpu < all->n_cpus; cpu++)
        TS_FOR_EACH (TsTimerSample, sample, all->cpus[cpu]) {
            if (!ts_query_has_sample(query, sample) || ts_sample_latency(sample) < min ||
                ts_sample_latency(sample) > max)
                continue;
            ts_bulk_array_append_many(rows->samples, &sample, 1);
            if (sample->latencies[TS_STAGE_USER] >= 0)
                ts_table_show_column(table, LATENCIES + TS_STAGE_USER);
        }
    ts_bulk_array_sort(rows->samples, compare_samples);
    rows->causes = ts_row_causes_new(list_causes, rows);
    ts_table_set_rows(table, rows->samples->len, &source, rows);
    ts_table_set_charts(table, add_charts, rows, NULL);

    if (!ts_store_has_event(ts_trace_store(trace), "thread_noise") &&
        !(ts_need_is_met(trace, &ts_need_switches) && ts_need_is_met(trace, &ts_need_wakeups))) {
        ts_table_show_column(table, INTERRUPTED_COMM);
        ts_table_add_note(table, _("Without thread_noise or the scheduler’s events, the trace tells only which "
                                   "task the timer interrupted, and not who ran afterwards."));
    }
    return TRUE;
}

static const TsOptionSpec options[] = {TS_DURATION_OPTIONS, {0}};

static const TsReport timerlat_report = {
    .name = "timerlat",
    .title = N_("Timer Samples"),
    .summary = N_("Every sample of the timerlat tracer with its largest cause, the worst first"),
    .page = N_("Cycles"),
    .order = TS_REPORT_TIMERLAT,
    .columns = columns,
    .options = options,
    .needs = {&ts_need_timerlat},
    .helped_by = {&ts_need_noise_sources},
    .is_specialist = TRUE,
    .ignores_tasks = TRUE,
    .run = run,
    .find = ts_find_late_sample,
};
TS_REGISTER(ts_report_register, timerlat_report)
