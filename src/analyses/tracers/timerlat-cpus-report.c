/* `timerlat-cpus`: the figures of `rtla timerlat top`, which are also those that are compared. */
#include "analyses/tracers/timerlat.h"
#include "query/durations.h"

enum {
    CPU,
    COUNT,
    STAGES,
    N_FIGURES = 3, /* of each stage */
    N_COLUMNS = STAGES + TS_N_STAGES * N_FIGURES,
};

static const TsColumn columns[] = {
    [CPU] = {"cpu", N_("CPU"), TS_COLUMN_ID, TS_COLUMN_SUBJECT | TS_COLUMN_OF_CPU},
    [COUNT] = {"samples", N_("Samples"), TS_COLUMN_COUNT, TS_COLUMN_SAMPLES},
    [STAGES] = {"irq_min_ns", N_("Best interrupt"), TS_COLUMN_DURATION},
    {"irq_mean_ns", N_("Mean interrupt"), TS_COLUMN_DURATION, TS_COLUMN_LEVEL},
    {"irq_max_ns", N_("Worst interrupt"), TS_COLUMN_DURATION, TS_COLUMN_LEVEL},
    {"thread_min_ns", N_("Best thread"), TS_COLUMN_DURATION},
    {"thread_mean_ns", N_("Mean thread"), TS_COLUMN_DURATION, TS_COLUMN_LEVEL},
    {"thread_max_ns", N_("Worst thread"), TS_COLUMN_DURATION, TS_COLUMN_LEVEL},
    {"user_min_ns", N_("Best in user space"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    {"user_mean_ns", N_("Mean in user space"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL | TS_COLUMN_LEVEL},
    {"user_max_ns", N_("Worst in user space"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL | TS_COLUMN_LEVEL},
    {0},
};

static void add_row(TsTable *table, const TsBulkArray *samples)
{
    const TsTimerSample *worst = ts_samples_at(samples, 0);
    for (guint i = 1; i < samples->len; i++)
        if (ts_sample_latency(ts_samples_at(samples, i)) > ts_sample_latency(worst))
            worst = ts_samples_at(samples, i);
    TsCell cells[N_COLUMNS] = {[CPU] = ts_cell_int(worst->cpu), [COUNT] = ts_cell_int(samples->len)};
    for (TsSampleStage stage = 0; stage < TS_N_STAGES; stage++) {
        g_autoptr(TsBulkArray) latencies = ts_samples_list_latencies(samples, stage);
        const TsSummary summary = ts_durations_summarise(latencies);
        const gint64 figures[N_FIGURES] = {summary.min, summary.mean, summary.max};
        for (guint i = 0; summary.count > 0 && i < N_FIGURES; i++) {
            cells[STAGES + stage * N_FIGURES + i] = ts_cell_int(figures[i]);
            ts_table_show_column(table, STAGES + stage * N_FIGURES + i);
        }
    }
    const TsTarget target = ts_sample_target(worst);
    ts_table_add_row(table, cells, &target);
}

/* `data` has the samples of each row. */
static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const GPtrArray *rows = data;
    if (row == TS_NO_ROW && rows->len < 2)
        return;
    g_autoptr(TsBulkArray) samples = ts_samples_new();
    for (guint i = 0; i < rows->len; i++) {
        const TsBulkArray *own = rows->pdata[i];
        if (row == TS_NO_ROW || row == i)
            ts_bulk_array_append_many(samples, own->data, own->len);
    }
    ts_samples_add_charts(samples, charts);
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    const TsTimerSamples *all = ts_timer_samples(ts_table_trace(table), cancellable);
    if (!all)
        return FALSE;
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)ts_bulk_array_free);
    ts_table_set_charts(table, add_charts, rows, (GDestroyNotify)g_ptr_array_unref);
    for (guint cpu = 0; cpu < all->n_cpus; cpu++) {
        g_autoptr(TsBulkArray) samples = ts_samples_new();
        TS_FOR_EACH (TsTimerSample, sample, all->cpus[cpu])
            if (ts_query_has_sample(query, sample))
                ts_bulk_array_append_many(samples, &sample, 1);
        if (samples->len == 0)
            continue;
        add_row(table, samples);
        g_ptr_array_add(rows, g_steal_pointer(&samples));
    }
    return TRUE;
}

static const TsReport timerlat_cpus_report = {
    .name = "timerlat-cpus",
    .title = N_("Timer Latency"),
    .summary = N_("The best, mean and worst samples of the timerlat tracer on each CPU"),
    .page = N_("Cycles"),
    .order = TS_REPORT_TIMERLAT_CPUS,
    .columns = columns,
    .needs = {&ts_need_timerlat},
    .is_specialist = TRUE,
    .ignores_tasks = TRUE,
    .run = run,
};
TS_REGISTER(ts_report_register, timerlat_cpus_report)
