/* `noise`: the sources of noise, the largest first. Threads of one name are one source. */
#include "analyses/tracers/noise-periods.h"
#include "analyses/tracers/timerlat.h"
#include "analyses/tracers/tracer-findings.h"
#include "base/ordering.h"
#include "base/units.h"
#include "query/durations.h"

#define MOST_BARS 8

static const TsColumn columns[] = {
    {"kind", N_("Kind"), TS_COLUMN_TEXT, TS_COLUMN_SUBJECT},
    {"name", N_("Source"), TS_COLUMN_TEXT, TS_COLUMN_SUBJECT},
    {"count", N_("Count"), TS_COLUMN_COUNT, TS_COLUMN_SAMPLES},
    {"total_ns", N_("Total"), TS_COLUMN_DURATION, TS_COLUMN_TOTAL,
     N_("Without the noises that interrupted it")},
    {"share_pct", N_("Share"), TS_COLUMN_PERCENT},
    {"mean_ns", N_("Mean"), TS_COLUMN_DURATION},
    {"max_ns", N_("Max"), TS_COLUMN_DURATION},
    {"number", N_("Number"), TS_COLUMN_ID, TS_COLUMN_DETAIL, N_("The TID or the vector of its longest noise")},
    {0},
};

typedef struct {
    TsBulkArray *durations;
    long double total;
    const TsNoise *longest;
    guint cpu; /* of that */
} Pool;

static void free_pool(gpointer data)
{
    ts_bulk_array_free(((Pool *)data)->durations);
    g_free(data);
}

static guint hash_name(gconstpointer source)
{
    return g_str_hash(((const TsNoiseSource *)source)->name);
}

static gboolean share_pool(gconstpointer first, gconstpointer second)
{
    const TsNoiseSource *a = first;
    const TsNoiseSource *b = second;
    return a->kind == b->kind && g_str_equal(a->name, b->name);
}

TS_DEFINE_POINTER_ORDER(compare_pools, Pool, TS_COMPARE(b->total, a->total))

static GPtrArray *pool_noises(const TsNoiseLog *log, const TsQuery *query)
{
    GPtrArray *pools = g_ptr_array_new_with_free_func(free_pool);
    g_autoptr(GHashTable) by_source = g_hash_table_new(hash_name, share_pool);
    for (guint cpu = 0; cpu < log->n_cpus; cpu++) {
        if (!ts_query_has_cpu(query, cpu))
            continue;
        TS_FOR_EACH (const TsNoise, noise, log->cpus[cpu].noises) {
            if (noise->source->kind == TS_NOISE_DETOUR ||
                !ts_query_has_time(query, MAX(noise->range.end, log->begin)))
                continue;
            Pool *pool = g_hash_table_lookup(by_source, noise->source);
            if (!pool) {
                pool = TS_NEW(Pool, .durations = ts_durations_new());
                g_hash_table_insert(by_source, (gpointer)noise->source, pool);
                g_ptr_array_add(pools, pool);
            }
            ts_bulk_array_append_many(pool->durations, &noise->duration, 1);
            pool->total += noise->duration;
            if (!pool->longest || noise->duration > pool->longest->duration) {
                pool->longest = noise;
                pool->cpu = cpu;
            }
        }
    }
    g_ptr_array_sort(pools, compare_pools);
    return pools;
}

static TsChart *chart_totals(TsTrace *trace, const GPtrArray *pools)
{
    TsChart *chart = ts_chart_new(TS_CHART_BARS, _("Noise by source"), 1, MIN(pools->len, MOST_BARS));
    chart->value_unit = TS_UNIT_NS;
    for (guint i = 0; i < chart->n_columns; i++) {
        const Pool *pool = pools->pdata[i];
        const TsNoiseSource *source = pool->longest->source;
        const gboolean is_thread = source->kind == TS_NOISE_THREAD;
        const TsTask *task =
            is_thread ? ts_schedule_find_task(ts_trace_schedule(trace), source->number, pool->longest->start)
                      : NULL;
        chart->values[i] = (double)pool->total;
        chart->column_labels[i] = g_strdup(source->name);
        chart->tones[i] = is_thread ? TS_TONE_NEUTRAL : TS_TONE_INTERRUPT;
        if (task)
            ts_chart_colour_column(chart, i, trace, task->index);
    }
    return chart;
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const GPtrArray *pools = data;
    if (row != TS_NO_ROW) {
        const Pool *pool = pools->pdata[row];
        g_autofree char *title = g_strdup_printf(_("Noises of %s"), pool->longest->source->name);
        ts_durations_add_chart(pool->durations, title, charts);
    } else if (pools->len > 0) {
        g_ptr_array_add(charts, chart_totals(ts_table_trace(table), pools));
    }
}

static void note_periods(TsTable *table, const TsNoiseLog *log, const TsQuery *query)
{
    TsPeriodTotals totals = {0};
    for (guint cpu = 0; cpu < log->n_cpus; cpu++)
        ts_period_totals_add(&totals, log, cpu, query);
    if (totals.n_periods == 0)
        return;
    g_autofree char *noise = ts_format_unit((double)totals.noise, TS_UNIT_NS);
    g_autofree char *runtime = ts_format_unit((double)totals.runtime, TS_UNIT_NS);
    if (ts_period_totals_available(&totals) >= 0)
        ts_table_add_note(table,
                          ngettext("%u whole period has %s of noise in %s, which leaves %.3f %% available.",
                                   "%u whole periods have %s of noise in %s, which leaves %.3f %% available.",
                                   totals.n_periods),
                          totals.n_periods, noise, runtime, ts_period_totals_available(&totals));
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    const TsNoiseLog *log = ts_noise_log(trace, cancellable);
    if (!log)
        return FALSE;
    GPtrArray *pools = pool_noises(log, query);
    ts_table_set_charts(table, add_charts, pools, (GDestroyNotify)g_ptr_array_unref);
    long double total = 0;
    TS_FOR_EACH_POINTER (const Pool, pool, pools)
        total += pool->total;
    TS_FOR_EACH_POINTER (const Pool, pool, pools) {
        const TsNoiseSource *source = pool->longest->source;
        const TsCell cells[] = {
            ts_cell_text(ts_noise_kind_name(source->kind)),
            ts_cell_text(source->name),
            ts_cell_int(pool->durations->len),
            ts_cell_total(pool->total),
            total > 0 ? ts_cell_real((double)(100 * pool->total / total)) : ts_cell_null(),
            ts_cell_int(ts_durations_summarise(pool->durations).mean),
            ts_cell_int(pool->longest->duration),
            ts_cell_int_if(source->number != TS_NO_NOISE_NUMBER, source->number),
        };
        const TsNoise *detour =
            ts_noise_around(&log->cpus[pool->cpu], pool->longest->range.begin, TS_NOISE_DETOUR);
        const TsTarget target = ts_noise_target(pool->cpu, detour ? detour : pool->longest);
        ts_table_add_row(table, cells, &target);
    }
    note_periods(table, log, query);
    if (pools->len == 0 && ts_need_is_met(trace, &ts_need_noise))
        ts_table_require(table, &ts_need_noise_sources);
    if (pools->len > 0 && ts_need_is_met(trace, &ts_need_timerlat))
        ts_table_add_note(table, _("With timerlat, threads and softirqs count only while they delay a sample. "
                                   "Interrupts always count, timerlat’s own among them."));
    return TRUE;
}

static const TsReport noise_report = {
    .name = "noise",
    .title = N_("Noise"),
    .summary = N_("What took the CPUs from the osnoise or timerlat tracer, the largest source first"),
    .page = N_("Cycles"),
    .order = TS_REPORT_NOISE,
    .columns = columns,
    .needs = {&ts_need_noise},
    .helped_by = {&ts_need_noise_sources},
    .is_specialist = TRUE,
    .ignores_tasks = TRUE,
    .run = run,
    .find = ts_find_long_noise,
};
TS_REGISTER(ts_report_register, noise_report)
