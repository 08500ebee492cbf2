/* `slices`: each marker slice with the largest part of its path, or those of one name together. */
#include "analyses/interrupts/interrupts.h"
#include "analyses/paths/slice-findings.h"
#include "analyses/paths/slice-pools.h"
#include "analyses/waits/timers.h"
#include "base/bulk.h"
#include "base/parallel.h"

#include <math.h>

enum {
    TIME,
    NAME,
    TID,
    COMM,
    LENGTH,
    CAUSE,
    DESCRIPTION = CAUSE + TS_N_CAUSE_COLUMNS,
    CAUSE_LENGTH,
    RUN,
    RUNNABLE,
    SLEEP,
    UNKNOWN,
    OPEN,
};

static const TsColumn slice_columns[] = {
    [TIME] = {"ts_ns", N_("Time"), TS_COLUMN_TIME, TS_COLUMN_DETAIL},
    [NAME] = {"name", N_("Slice"), TS_COLUMN_TEXT},
    [TID] = {"tid", N_("TID"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    [COMM] = {"comm", N_("Task"), TS_COLUMN_TASK_NAME},
    [LENGTH] = {"duration_ns", N_("Duration"), TS_COLUMN_DURATION},
    [CAUSE] = TS_CAUSE_COLUMNS,
    [DESCRIPTION] = {"description", N_("Mostly because"), TS_COLUMN_TEXT, 0,
                     N_("The largest part of its critical path")},
    [CAUSE_LENGTH] = {"cause_ns", N_("Of which"), TS_COLUMN_DURATION},
    [RUN] = {"run_ns", N_("Running"), TS_COLUMN_DURATION},
    [RUNNABLE] = {"runnable_ns", N_("Runnable"), TS_COLUMN_DURATION},
    [SLEEP] = {"sleep_ns", N_("Asleep"), TS_COLUMN_DURATION},
    [UNKNOWN] = {"unknown_ns", N_("Unknown"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    [OPEN] = {"open", N_("Lower bound"), TS_COLUMN_BOOLEAN, TS_COLUMN_DETAIL,
              N_("Its end is not in the trace")},
    {0},
};

static const TsColumn pool_columns[] = {
    {"name", N_("Slice"), TS_COLUMN_TEXT},
    {"count", N_("Count"), TS_COLUMN_COUNT},
    {"total_ns", N_("Total"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    {"p50_ns", N_("Median"), TS_COLUMN_DURATION},
    {"p99_ns", N_("p99"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL, N_("The 99th percentile")},
    {"max_ns", N_("Longest"), TS_COLUMN_DURATION},
    {"slow_count", N_("Slow"), TS_COLUMN_COUNT, 0, N_("Those that took over twice the median")},
    TS_CAUSE_COLUMNS,
    {"description", N_("What the slow ones have more of"), TS_COLUMN_TEXT},
    {"cause_ns", N_("More, on average"), TS_COLUMN_DURATION},
    {0},
};

typedef struct {
    TsTrace *trace;
    TsBulkArray *slices;
    TsCause *largest; /* of each one's path; zeroed if it has none, or if it is deferred and not yet wanted */
    gboolean defers_causes;
    GMutex *lock; /* of `largest`, if they are deferred */
    TsPathGuesses guesses;
    const TsPaths *paths;
    guint n_jobs;
    GCancellable *cancellable;
} Slices;

static void find_largest(const Slices *rows, guint row, TsPathGuesses *guesses, GCancellable *cancellable)
{
    const TsMarkerSlice *marked = &g_array_index(rows->slices, TsMarkerSlice, row);
    g_autoptr(GArray) causes =
        ts_path_causes(rows->paths, marked->task, ts_marker_slice_range(marked), guesses, cancellable);
    if (causes->len > 0)
        rows->largest[row] = g_array_index(causes, TsCause, 0);
}

/* NULL if it has none. */
static const TsCause *largest_of(const Slices *rows, guint row)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(rows->lock);
    if (rows->defers_causes && rows->largest[row].ns == 0 &&
        g_array_index(rows->slices, TsMarkerSlice, row).has_path)
        find_largest(rows, row, NULL, NULL);
    return rows->largest[row].ns > 0 ? &rows->largest[row] : NULL;
}

static gboolean are_causes_costly(const Slices *rows)
{
    TsPathCost cost = {.trace = rows->trace};
    TS_FOR_EACH (const TsMarkerSlice, marked, rows->slices)
        if (marked->has_path)
            ts_path_cost_add(&cost, ts_store_slot(ts_trace_store(rows->trace), marked->slice->event)->cpu,
                             ts_marker_slice_range(marked));
    return ts_path_cost_outgrows_trace(&cost);
}

static void follow_paths(guint job, gpointer data)
{
    Slices *rows = data;
    TsPathGuesses guesses = 0;
    for (guint i = job; i < rows->slices->len && !g_cancellable_is_cancelled(rows->cancellable);
         i += rows->n_jobs) {
        const TsMarkerSlice *marked = &g_array_index(rows->slices, TsMarkerSlice, i);
        if (!marked->has_path)
            continue;
        if (rows->defers_causes)
            guesses |=
                ts_path_guesses(rows->paths, marked->task, ts_marker_slice_range(marked), rows->cancellable);
        else
            find_largest(rows, i, &guesses, rows->cancellable);
    }
    g_atomic_int_or(&rows->guesses, guesses);
}

static TsCell state_cell(TsTrace *trace, const TsMarkerSlice *marked, guint column)
{
    if (!marked->has_path || !ts_need_is_met(trace, &ts_need_switches))
        return ts_cell_null();
    const TsRange range = ts_marker_slice_range(marked);
    const TsSpanTotals totals =
        ts_spans_totals(&ts_trace_schedule(trace)->tasks[marked->task]->states, range.begin, range.end);
    const gint64 run = ts_sum_running(totals.ns);
    const gint64 runnable = totals.ns[TS_SPAN_WAKING] + totals.ns[TS_SPAN_PREEMPTED];
    const gint64 sleep = totals.ns[TS_SPAN_SLEEP] + totals.ns[TS_SPAN_BLOCKED];
    if (column == RUN || column == UNKNOWN)
        return ts_cell_int(column == RUN ? run : ts_range_length(range) - run - runnable - sleep);
    return ts_cell_int_if(ts_has_paths(trace), column == RUNNABLE ? runnable : sleep);
}

static TsCell cause_cell(TsTrace *trace, const TsCause *cause, guint column, GString *scratch)
{
    if (!cause)
        return ts_cell_null();
    if (column == DESCRIPTION)
        return ts_part_words_cell(trace, &cause->longest, ts_part_narrate, scratch);
    return column == CAUSE_LENGTH ? ts_cell_int((gint64)cause->ns)
                                  : ts_part_cell(trace, &cause->longest, column - CAUSE);
}

static TsCell get_cell(gconstpointer data, guint row, guint column, GString *scratch)
{
    const Slices *rows = data;
    const TsMarkerSlice *marked = &g_array_index(rows->slices, TsMarkerSlice, row);
    const TsTask *task =
        marked->task == TS_NO_TASK ? NULL : ts_trace_schedule(rows->trace)->tasks[marked->task];
    switch (column) {
    case TIME:
        return ts_cell_int(marked->slice->begin);
    case NAME:
        return ts_cell_text(marked->name);
    case TID:
        return task ? ts_cell_int(task->tid) : ts_cell_null();
    case COMM:
        return ts_cell_text(task ? task->name : NULL);
    case LENGTH:
        return ts_cell_int(ts_range_length(ts_marker_slice_range(marked)));
    case RUN:
    case RUNNABLE:
    case SLEEP:
    case UNKNOWN:
        return state_cell(rows->trace, marked, column);
    case OPEN:
        return ts_cell_int(marked->slice->is_unfinished);
    default:
        return cause_cell(rows->trace, largest_of(rows, row), column, scratch);
    }
}

static TsTarget get_target(gconstpointer data, guint row)
{
    return ts_marker_slice_target(&g_array_index(((const Slices *)data)->slices, TsMarkerSlice, row));
}

static void free_slices(gpointer data)
{
    Slices *rows = data;
    ts_bulk_array_free(rows->slices);
    ts_bulk_free(rows->largest);
    g_mutex_clear(rows->lock);
    g_free(rows->lock);
    g_free(rows);
}

static void add_histogram(const TsSlicePool *pool, GPtrArray *charts)
{
    g_autofree char *title = g_strdup_printf(_("Duration of “%s”"), pool->name);
    ts_durations_add_chart(pool->lengths, title, charts);
}

static void chart_slice(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const Slices *rows = data;
    if (row == TS_NO_ROW) {
        g_autoptr(GPtrArray) pools = ts_pool_slices(rows->slices);
        if (pools->len > 0)
            add_histogram(pools->pdata[0], charts);
    } else if (largest_of(rows, row)) {
        const TsMarkerSlice *marked = &g_array_index(rows->slices, TsMarkerSlice, row);
        ts_path_add_chart(rows->trace, marked->task, ts_marker_slice_range(marked), marked->name, charts);
    }
}

/* Takes `slices`. */
static TsPathGuesses list_slices(TsTable *table, TsBulkArray *slices, GCancellable *cancellable)
{
    static const TsRowSource source = {get_cell, get_target, free_slices};
    TsTrace *trace = ts_table_trace(table);
    Slices *rows =
        TS_NEW(Slices, .trace = trace, .slices = slices, .largest = ts_bulk_new0(TsCause, slices->len),
               .paths = slices->len > 0 && ts_has_paths(trace) ? ts_paths(trace, cancellable) : NULL,
               .lock = g_new(GMutex, 1), .n_jobs = ts_parallel_width(), .cancellable = cancellable);
    g_mutex_init(rows->lock);
    rows->defers_causes = rows->paths && are_causes_costly(rows);
    if (rows->paths)
        ts_parallel_for(rows->n_jobs, follow_paths, rows);
    ts_table_set_rows(table, slices->len, &source, rows);
    ts_table_set_charts(table, chart_slice, rows, NULL);
    TS_FOR_EACH (const TsMarkerSlice, marked, slices)
        if (marked->slice->is_unfinished)
            ts_table_show_column(table, OPEN);
    return rows->guesses;
}

static void chart_pool(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const GPtrArray *pools = data;
    TsTrace *trace = ts_table_trace(table);
    if (pools->len == 0)
        return;
    const TsSlicePool *pool = pools->pdata[row == TS_NO_ROW ? 0 : row];
    TsPathGuesses guesses = 0;
    g_autoptr(GArray) excess = ts_has_paths(trace) ? ts_slice_pool_excess(trace, pool, &guesses, NULL) : NULL;
    g_autofree char *title = g_strdup_printf(_("What a slow “%s” has more of, on average"), pool->name);
    if (excess && excess->len > 0)
        g_ptr_array_add(charts, ts_causes_chart(trace, excess, TS_CHART_BREAKDOWN, title, ts_part_narrate));
    add_histogram(pool, charts);
}

static TsPathGuesses list_pools(TsTable *table, const TsBulkArray *slices, GCancellable *cancellable)
{
    TsTrace *trace = ts_table_trace(table);
    GPtrArray *pools = ts_pool_slices(slices);
    ts_table_set_charts(table, chart_pool, pools, (GDestroyNotify)g_ptr_array_unref);
    TsPathGuesses guesses = 0;
    guint n_open = slices->len;
    TS_FOR_EACH_POINTER (const TsSlicePool, pool, pools) {
        g_autoptr(GArray) excess =
            ts_has_paths(trace) ? ts_slice_pool_excess(trace, pool, &guesses, cancellable) : NULL;
        const TsCause *most = excess && excess->len > 0 ? &g_array_index(excess, TsCause, 0) : NULL;
        const TsPart *part = most ? &most->longest : NULL;
        g_autofree char *description = part ? ts_part_narrate(trace, part) : NULL;
        const TsCell cells[] = {
            ts_cell_text(pool->name),
            ts_cell_int(pool->slices->len),
            ts_cell_total(pool->summary.total),
            ts_cell_int(pool->summary.p50),
            ts_cell_int(pool->summary.p99),
            ts_cell_int(pool->summary.max),
            ts_cell_int(pool->n_slow),
            ts_part_cell(trace, part, TS_CAUSE_COLUMN_PATH_TID),
            ts_part_cell(trace, part, TS_CAUSE_COLUMN_PATH_COMM),
            ts_part_cell(trace, part, TS_CAUSE_COLUMN_KIND),
            ts_part_cell(trace, part, TS_CAUSE_COLUMN_CULPRIT_TID),
            ts_part_cell(trace, part, TS_CAUSE_COLUMN_CULPRIT_COMM),
            ts_cell_text(description),
            most ? ts_cell_int(llroundl(most->ns)) : ts_cell_null(),
        };
        const TsTarget target = ts_marker_slice_target(&g_array_index(pool->slices, TsMarkerSlice, 0));
        ts_table_add_row(table, cells, &target);
        n_open -= pool->slices->len;
    }
    if (n_open > 0)
        ts_table_add_note(table,
                          ngettext("%u slice is left out, since its end is not in the trace.",
                                   "%u slices are left out, since their ends are not in the trace.", n_open),
                          n_open);
    return guesses;
}

static const TsColumn *choose_columns(TsOptions *options)
{
    return g_str_equal(ts_options_get(options, "by", "slice"), "name") ? pool_columns : slice_columns;
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    const char *glob = ts_options_get(query->options, "slice", "");
    g_autoptr(TsBulkArray) slices = ts_select_slices(trace, query, *glob ? glob : NULL, cancellable);
    if (!slices)
        return FALSE;
    const gboolean has_slices = slices->len > 0;
    ts_table_note_path_guesses(table, choose_columns(query->options) == pool_columns
                                          ? list_pools(table, slices, cancellable)
                                          : list_slices(table, g_steal_pointer(&slices), cancellable));
    g_autofree char *lack = ts_describe_lack_of_slices(trace, query->options);
    if (!has_slices && lack)
        ts_table_add_note(table, "%s", lack);
    if (has_slices && !ts_has_paths(trace))
        ts_table_add_note(
            table, _("Without sched_switch and wake-ups, the trace does not tell why a slice took its time."));
    return TRUE;
}

static const TsOptionSpec options[] = {
    {"by", TS_OPTION_CHOICE, N_("By"), N_("A row for each slice, or for each name without its numbers"),
     "slice|name", N_("Slice|Name")},
    {"slice", TS_OPTION_TEXT, N_("Slice"), N_("Only the slices whose name matches"), "GLOB",
     N_("e.g. request*")},
    TS_MARKER_OPTIONS,
    {0},
};

static const TsReport slices_report = {
    .name = "slices",
    .title = N_("Slices"),
    .summary = N_("Marker slices with the largest part of their critical path, the longest first"),
    .page = N_("Slices"),
    .order = TS_REPORT_SLICES,
    .columns = slice_columns,
    .choose_columns = choose_columns,
    .needs = {&ts_need_markers},
    .helped_by = {&ts_need_wakeups, &ts_need_interrupts, &ts_need_timers},
    .is_specialist = TRUE,
    .options = options,
    .run = run,
    .find = ts_find_slow_slices,
};
TS_REGISTER(ts_report_register, slices_report)
