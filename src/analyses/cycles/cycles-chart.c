#include "analyses/cycles/cycles-chart.h"

#include "analyses/paths/path-causes.h"
#include "base/ordering.h"
#include "base/units.h"

#define MOST_ROWS 200
#define MOST_NAMED_CAUSES 3
/* A cycle of very many parts is drawn in about this many. */
#define FINEST_DIVISION 1000

static guint count_cycles(const TsPeriodicThread *thread, const TsQuery *query)
{
    guint n_cycles = 0;
    TS_FOR_EACH (const TsCycle, cycle, thread->cycles)
        n_cycles += ts_query_has_cycle(query, cycle);
    return n_cycles;
}

/* Of each run of neighbours among the `n_cycles` that the query keeps, the longest. */
static GPtrArray *choose_rows(const TsPeriodicThread *thread, const TsQuery *query, guint n_cycles,
                              const TsCycle *picked)
{
    const guint n_rows = MIN(n_cycles, MOST_ROWS);
    GPtrArray *rows = g_ptr_array_new();
    g_ptr_array_set_size(rows, (int)n_rows);
    guint64 n_passed = 0;
    TS_FOR_EACH (const TsCycle, cycle, thread->cycles) {
        if (!ts_query_has_cycle(query, cycle))
            continue;
        gpointer *row = &rows->pdata[n_passed++ * n_rows / n_cycles];
        if (!*row || cycle == picked || (*row != picked && ts_cycle_length(cycle) > ts_cycle_length(*row)))
            *row = (gpointer)cycle;
    }
    return rows;
}

/* The thread's own running, and what stands out most in any one cycle. */
static GArray *choose_causes(const TsPaths *paths, const GPtrArray *rows)
{
    GArray *named = TS_ARRAY_OF(TsCause);
    TS_FOR_EACH_POINTER (const TsCycle, cycle, rows) {
        g_autoptr(GArray) causes = ts_path_causes(paths, cycle->task, ts_cycle_range(cycle), NULL, NULL);
        TS_FOR_EACH (const TsCause, cause, causes) {
            guint i = 0;
            while (i < named->len &&
                   !ts_parts_share_cause(&g_array_index(named, TsCause, i).longest, &cause->longest))
                i++;
            if (i == named->len && cause - (const TsCause *)causes->data <= MOST_NAMED_CAUSES)
                g_array_append_vals(named, cause, 1);
            else if (i < named->len && cause->ns > g_array_index(named, TsCause, i).ns)
                g_array_index(named, TsCause, i) = *cause;
        }
    }
    return named;
}

static gboolean is_own_running(const TsPart *part, guint task)
{
    return part->kind == TS_CAUSE_RUNNING && part->task == task;
}

static int compare_causes(gconstpointer first, gconstpointer second, gpointer task)
{
    const TsCause *a = first;
    const TsCause *b = second;
    const int by_running = TS_COMPARE(is_own_running(&b->longest, GPOINTER_TO_UINT(task)),
                                      is_own_running(&a->longest, GPOINTER_TO_UINT(task)));
    return by_running ? by_running : TS_COMPARE(b->ns, a->ns);
}

typedef struct {
    TsChart *chart;
    const GArray *named;
    guint row;
    const TsCycle *cycle;
} Stacking;

static void add_part(gpointer state, const TsPart *part)
{
    const Stacking *stacking = state;
    TsChart *chart = stacking->chart;
    guint column = 0;
    while (column < stacking->named->len &&
           !ts_parts_share_cause(&g_array_index(stacking->named, TsCause, column).longest, part))
        column++;
    chart->values[stacking->row * chart->n_columns + column] += (double)ts_range_length(part->range);
    const TsChartSegment segment = {.row = stacking->row,
                                    .column = column,
                                    .begin = (double)(part->range.begin - stacking->cycle->release),
                                    .end = (double)(part->range.end - stacking->cycle->release)};
    TsChartSegment *last = chart->segments->len > 0
                               ? &g_array_index(chart->segments, TsChartSegment, chart->segments->len - 1)
                               : NULL;
    if (last && last->row == segment.row &&
        (last->column == column ||
         ts_range_length(part->range) < ts_cycle_length(stacking->cycle) / FINEST_DIVISION))
        last->end = segment.end;
    else
        g_array_append_val(chart->segments, segment);
}

static TsChart *new_stack(TsTrace *trace, const TsPeriodicThread *thread, guint n_rows, const GArray *named)
{
    g_autofree char *title = g_strdup_printf(_("Cycles of %s, from their release"),
                                             ts_trace_schedule(trace)->tasks[thread->task]->name);
    TsChart *chart = ts_chart_new(TS_CHART_STACK, title, n_rows, named->len + 1);
    chart->value_unit = TS_UNIT_NS;
    for (guint i = 0; i < named->len; i++)
        ts_chart_name_cause(chart, i, trace, &g_array_index(named, TsCause, i).longest, ts_part_narrate);
    ts_chart_name_other_causes(chart, named->len);
    return chart;
}

void ts_cycles_add_stack(TsTrace *trace, const TsPeriodicThread *thread, const TsQuery *query, gint64 deadline,
                         const TsCycle *picked, GPtrArray *charts)
{
    const guint n_cycles = count_cycles(thread, query);
    if (n_cycles == 0)
        return;
    const TsPaths *paths = ts_paths(trace, NULL);
    g_autoptr(GPtrArray) rows = choose_rows(thread, query, n_cycles, picked);
    g_autoptr(GArray) named = choose_causes(paths, rows);
    g_array_sort_with_data(named, compare_causes, GUINT_TO_POINTER(thread->task));
    g_array_set_size(named, MIN(named->len, MOST_NAMED_CAUSES));

    TsChart *chart = new_stack(trace, thread, rows->len, named);
    chart->limit = (double)deadline;
    chart->column_title = g_strdup(_("deadline"));
    if (rows->len < n_cycles) {
        g_autofree char *count = ts_format_count(n_cycles);
        chart->note = g_strdup_printf(_("Of %s cycles, each line is the longest among its neighbours."), count);
    }
    for (guint row = 0; row < rows->len; row++) {
        const TsCycle *cycle = rows->pdata[row];
        g_autofree char *time = ts_format_time(cycle->release);
        chart->row_labels[row] = g_strdup_printf(_("At %s s"), time);
        chart->picked_row = cycle == picked ? row : chart->picked_row;
        ts_path(paths, thread->task, ts_cycle_range(cycle),
                (TsPartSink){add_part, &(Stacking){chart, named, row, cycle}}, NULL);
    }
    g_ptr_array_add(charts, chart);
}
