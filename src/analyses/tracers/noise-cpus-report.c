/* `noise-cpus`: the figures of `rtla osnoise top`. */
#include "analyses/tracers/noise-periods.h"
#include "query/report.h"

static const TsColumn columns[] = {
    {"cpu", N_("CPU"), TS_COLUMN_ID, TS_COLUMN_SUBJECT | TS_COLUMN_OF_CPU},
    {"periods", N_("Periods"), TS_COLUMN_COUNT, TS_COLUMN_SAMPLES},
    {"runtime_ns", N_("Measured"), TS_COLUMN_DURATION},
    {"noise_ns", N_("Noise"), TS_COLUMN_DURATION, TS_COLUMN_TOTAL},
    {"available_pct", N_("Available"), TS_COLUMN_PERCENT, 0,
     N_("The share of the measured time without noise")},
    {"max_noise_ns", N_("Worst period"), TS_COLUMN_DURATION, TS_COLUMN_LEVEL,
     N_("The most noise in one period")},
    {"max_single_ns", N_("Longest noise"), TS_COLUMN_DURATION, TS_COLUMN_LEVEL},
    {"hw", N_("Hardware"), TS_COLUMN_COUNT, 0, N_("Noises in which the kernel saw nothing happen")},
    {"nmi", N_("NMIs"), TS_COLUMN_COUNT},
    {"irq", N_("IRQs"), TS_COLUMN_COUNT},
    {"softirq", N_("Softirqs"), TS_COLUMN_COUNT},
    {"thread", N_("Threads"), TS_COLUMN_COUNT},
    {0},
};

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    const TsNoiseLog *log = ts_noise_log(ts_table_trace(table), cancellable);
    for (guint cpu = 0; log && cpu < log->n_cpus; cpu++) {
        TsPeriodTotals totals = {0};
        ts_period_totals_add(&totals, log, cpu, query);
        if (totals.n_periods == 0)
            continue;
        const TsCell cells[] = {
            ts_cell_int(cpu),
            ts_cell_int(totals.n_periods),
            totals.runtime >= 0 ? ts_cell_total(totals.runtime) : ts_cell_null(),
            ts_cell_total(totals.noise),
            ts_cell_real(ts_period_totals_available(&totals)),
            ts_cell_int(totals.noisiest->noise),
            ts_cell_int(totals.longest),
            ts_cell_total(totals.counts[TS_NOISE_HARDWARE]),
            ts_cell_total(totals.counts[TS_NOISE_NMI]),
            ts_cell_total(totals.counts[TS_NOISE_IRQ]),
            ts_cell_total(totals.counts[TS_NOISE_SOFTIRQ]),
            ts_cell_total(totals.counts[TS_NOISE_THREAD]),
        };
        const TsTarget target = ts_period_target(cpu, totals.noisiest);
        ts_table_add_row(table, cells, &target);
    }
    return log != NULL;
}

static const TsReport noise_cpus_report = {
    .name = "noise-cpus",
    .title = N_("Noise by CPU"),
    .summary = N_("The periods of the osnoise tracer, added up for each CPU"),
    .page = N_("Cycles"),
    .order = TS_REPORT_NOISE_CPUS,
    .columns = columns,
    .needs = {&ts_need_periods},
    .is_specialist = TRUE,
    .ignores_tasks = TRUE,
    .run = run,
};
TS_REGISTER(ts_report_register, noise_cpus_report)
