/* The totals and levels of the reports. Rows with one subject are pooled: totals add up, and levels are
 * averaged. */
#include "compare/measuring.h"

typedef struct {
    double sum;
    guint count;
} Sum;

typedef struct {
    guint64 samples;
    TsTarget target;
    gboolean is_in_view;
    Sum sums[]; /* by metric */
} Pool;

typedef struct {
    TsMeasuring *measuring;
    const TsReport *report;
    const TsMetric *metrics;
    guint n_metrics;
    int count_column;
    int cpu_column; /* if it names the rows */
} Study;

static char *name_part(const Study *study, const TsColumn *column, TsCell cell, gboolean is_for_people)
{
    static const char *const cpu_format = N_("CPU %u");
    if (column->type == TS_COLUMN_TASK_NAME && cell.kind == TS_CELL_TEXT)
        return ts_pooled_name(study->measuring->query->options, cell.text);
    if (cell.kind == TS_CELL_INTEGER && column->flags & TS_COLUMN_OF_CPU)
        return g_strdup_printf(is_for_people ? _(cpu_format) : cpu_format, (guint)cell.integer);
    /* Every digit stays, or two close frequencies would be pooled. */
    if (cell.kind == TS_CELL_INTEGER && column->flags & TS_COLUMN_OF_KHZ)
        return cell.integer < 1000000 ? g_strdup_printf("%.10g MHz", (double)cell.integer / 1e3)
                                      : g_strdup_printf("%.10g GHz", (double)cell.integer / 1e6);
    g_autofree char *text = ts_cell_format(cell, is_for_people ? column->type : TS_COLUMN_ID);
    return cell.kind == TS_CELL_TEXT
               ? g_strdup(text)
               : g_strdup_printf("%s %s", is_for_people ? _(column->title) : column->title, text);
}

static const TsSubjectName *name_row(const Study *study, const TsTable *table, guint row, GString *scratch)
{
    static const char *const all_cpus = N_("All CPUs");
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GString) title = g_string_new(NULL);
    g_autofree char *owner = NULL;
    for (guint i = 0; i < ts_table_n_columns(table); i++) {
        const TsColumn *column = ts_table_column(table, i);
        const TsCell cell =
            column->flags & TS_COLUMN_SUBJECT ? ts_table_cell(table, row, i, scratch) : ts_cell_null();
        if (cell.kind == TS_CELL_NULL)
            continue;
        g_autofree char *part = name_part(study, column, cell, FALSE);
        g_autofree char *words = name_part(study, column, cell, TRUE);
        g_string_append_printf(key, "%s%s", owner ? " · " : "", part);
        g_string_append_printf(title, "%s%s", owner ? " · " : "", words);
        if (!owner)
            owner = g_steal_pointer(&part);
    }
    return ts_measuring_name(study->measuring, owner ? &(TsSubjectName){key->str, title->str, owner}
                                                     : &(TsSubjectName){all_cpus, _(all_cpus), all_cpus});
}

static TsCell cell_if_any(const TsTable *table, guint row, int column, GString *scratch)
{
    return column < 0 ? ts_cell_null() : ts_table_cell(table, row, column, scratch);
}

static void add_row(const Study *study, Pool *pool, const TsTable *table, guint row, const TsTimeWindow *window,
                    GString *scratch)
{
    const TsCell cpu = cell_if_any(table, row, study->cpu_column, scratch);
    const guint task = ts_table_target(table, row).task;
    gint64 ns = window->awake_ns;
    if (cpu.kind == TS_CELL_INTEGER)
        ns = ts_coverage_covered_ns(window->schedule->coverage, cpu.integer, window->range.begin,
                                    window->range.end);
    else
        pool->is_in_view &= task == TS_NO_TASK
                                ? window->is_in_view
                                : ts_time_window_shows_task(window, window->schedule->tasks[task]);
    for (guint i = 0; i < study->n_metrics; i++) {
        const TsCell cell = ts_table_cell(table, row, study->metrics[i].column, scratch);
        if (cell.kind != TS_CELL_INTEGER && cell.kind != TS_CELL_REAL)
            continue;
        const double value = cell.kind == TS_CELL_REAL ? cell.real : (double)cell.integer;
        pool->sums[i].sum += ts_metric_is_rate(&study->metrics[i]) ? value / ((double)ns / 1e9) : value;
        pool->sums[i].count++;
    }
    const TsCell count = cell_if_any(table, row, study->count_column, scratch);
    pool->samples += count.kind == TS_CELL_INTEGER ? count.integer : study->count_column < 0;
}

static void put_pool(const Study *study, const TsSubjectName *name, const Pool *pool,
                     const TsTimeWindow *window)
{
    for (guint i = 0; i < study->n_metrics; i++) {
        const TsMetric *metric = &study->metrics[i];
        const gboolean is_rate = ts_metric_is_rate(metric);
        GHashTable *owners = study->measuring->digest->metrics[metric->index].owners;
        if (owners && window->number == TS_WHOLE_RUN)
            g_hash_table_add(owners, (gpointer)name->owner);
        if (pool->sums[i].count == 0)
            continue;
        const TsFigure figure = {
            .subject = name,
            .value = pool->sums[i].sum / (is_rate ? 1 : pool->sums[i].count),
            .samples = pool->samples,
            .doubts = is_rate && !pool->is_in_view ? TS_DOUBT_GAP : 0,
        };
        ts_measuring_put(study->measuring, metric->index, window, figure,
                         &(TsFigureDetail){.target = pool->target});
    }
}

static void put_table(const Study *study, const TsTable *table, const TsTimeWindow *window)
{
    g_autoptr(GHashTable) pools = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (guint row = 0; table && row < ts_table_n_rows(table); row++) {
        const TsSubjectName *name = name_row(study, table, row, scratch);
        Pool *pool = g_hash_table_lookup(pools, name);
        if (!pool) {
            pool = g_malloc0(sizeof(Pool) + sizeof(Sum) * study->n_metrics);
            *pool = (Pool){.target = ts_table_target(table, row), .is_in_view = TRUE};
            g_hash_table_insert(pools, (gpointer)name, pool);
        }
        add_row(study, pool, table, row, window, scratch);
    }
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, pools);
    for (gpointer name, pool; g_hash_table_iter_next(&iter, &name, &pool);)
        put_pool(study, name, pool, window);
}

static TsTable *run_report(const Study *study, const TsTimeWindow *window)
{
    const TsMeasuring *measuring = study->measuring;
    g_autoptr(TsQuery) query = ts_time_window_query(window, measuring->trace, measuring->query);
    ts_options_set(query->options, TS_POOL_WORKERS_OPTION, NULL);
    if (study->report->comparing.option)
        ts_options_set(query->options, study->report->comparing.option, study->report->comparing.value);
    return ts_report_run(study->report, measuring->trace, query, measuring->cancellable, NULL);
}

static void study_report(Study *study)
{
    TsMeasuring *measuring = study->measuring;
    if (study->report->ignores_tasks && ts_query_filters_tasks(measuring->query))
        return;
    g_autoptr(TsTable) whole = run_report(study, &measuring->windows[TS_WHOLE_RUN]);
    if (!whole)
        return;
    ts_measuring_declare(measuring, study->metrics->index, study->n_metrics, ts_table_lacked_events(whole));
    if (ts_table_lacked_events(whole))
        return;
    for (guint i = 0; study->report->comparing.word_unrecorded && i < study->n_metrics; i++)
        measuring->digest->metrics[study->metrics[i].index].owners = g_hash_table_new(g_str_hash, g_str_equal);
    put_table(study, whole, &measuring->windows[TS_WHOLE_RUN]);
    for (guint i = 0; i < measuring->n_windows; i++) {
        g_autoptr(TsTable) part = run_report(study, &measuring->windows[i]);
        put_table(study, part, &measuring->windows[i]);
    }
}

static int find_column(const TsReport *report, TsColumnFlags flag)
{
    for (int i = 0; report->columns[i].key; i++)
        if (report->columns[i].flags & flag)
            return i;
    return -1;
}

void ts_measure_reports(TsMeasuring *measuring)
{
    for (guint first = TS_METRICS_OF_REPORTS;
         first < ts_count_metrics() && !g_cancellable_is_cancelled(measuring->cancellable);) {
        const TsReport *report = ts_metric(first)->report;
        Study study = {
            .measuring = measuring,
            .report = report,
            .metrics = ts_metric(first),
            .count_column = find_column(report, TS_COLUMN_SAMPLES),
            .cpu_column = find_column(report, TS_COLUMN_OF_CPU),
        };
        for (; first < ts_count_metrics() && ts_metric(first)->report == report; first++)
            study.n_metrics++;
        study_report(&study);
    }
}
