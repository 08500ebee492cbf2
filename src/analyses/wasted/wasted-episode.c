#include "analyses/wasted/wasted-episode.h"

#include "analyses/balance/phase-chart.h"
#include "base/ordering.h"
#include "query/details.h"

#include <glib/gi18n-lib.h>

#define MAX_BARS 8

gboolean ts_task_seems_pinned(const TsWasted *wasted, guint task)
{
    return !wasted->affinities && g_array_index(wasted->only_cpus, guint, task) != TS_NO_CPU;
}

TS_DEFINE_ORDER(compare_times, TsShare, TS_COMPARE(b->ns, a->ns))

void ts_shares_rank(GArray *shares)
{
    g_array_sort(shares, compare_times);
}

char *ts_waiting_task_label(const TsWasted *wasted, guint index)
{
    const TsTask *task = wasted->schedule->tasks[index];
    if (!ts_task_seems_pinned(wasted, index))
        return ts_format_task(task);
    return g_strdup_printf(_("%s (%d), only seen on CPU %u"), task->name, task->tid,
                           g_array_index(wasted->only_cpus, guint, index));
}

/* Bars for the largest shares, which come first in `shares` afterwards. */
static TsChart *chart_shares(const char *title, GArray *shares)
{
    ts_shares_rank(shares);
    TsChart *chart = ts_chart_new(TS_CHART_BARS, title, 1, MIN(shares->len, MAX_BARS));
    chart->value_unit = TS_UNIT_NS;
    for (guint i = 0; i < chart->n_columns; i++)
        chart->values[i] = g_array_index(shares, TsShare, i).ns;
    if (shares->len > MAX_BARS)
        chart->note = g_strdup_printf(_("The longest %u of %u."), MAX_BARS, shares->len);
    return chart;
}

static TsChart *chart_cpus(const char *title, GArray *cpus)
{
    TsChart *chart = chart_shares(title, cpus);
    for (guint i = 0; i < chart->n_columns; i++)
        chart->column_labels[i] = g_strdup_printf(_("CPU %u"), g_array_index(cpus, TsShare, i).index);
    return chart;
}

static TsChart *chart_tasks(TsTrace *trace, const TsWasted *wasted, GArray *tasks)
{
    TsChart *chart = chart_shares(_("Waiting tasks"), tasks);
    for (guint i = 0; i < chart->n_columns; i++) {
        const guint task = g_array_index(tasks, TsShare, i).index;
        chart->column_labels[i] = ts_waiting_task_label(wasted, task);
        ts_chart_colour_column(chart, i, trace, task);
    }
    return chart;
}

static TsChart *chart_passes(const TsBalance *balance, gint64 begin, gint64 end)
{
    double counts[TS_N_PHASES] = {0};
    guint n_moved = 0;
    for (guint number = 0; number < balance->n_cpus; number++) {
        const TsCpuBalance *cpu = &balance->cpus[number];
        for (guint i = ts_slices_seek(cpu->slices, begin);
             i < cpu->slices->n && cpu->slices->items[i].begin < end; i++) {
            counts[cpu->slices->items[i].label]++;
            n_moved += cpu->slices->items[i].depth == 0 ? ts_pass_count_moved(ts_balance_pass(cpu, i)) : 0;
        }
    }
    TsChart *chart = ts_chart_new_phases(_("Balance passes meanwhile"), balance, counts);
    if (balance->tells_moves)
        chart->note =
            g_strdup_printf(ngettext("They moved %u task.", "They moved %u tasks.", n_moved), n_moved);
    return chart;
}

void ts_episode_add_charts(TsTrace *trace, const TsWasted *wasted, gint64 begin, gint64 end, GPtrArray *charts)
{
    g_autoptr(GArray) tasks = ts_wasted_waiting_tasks(wasted, begin, end);
    g_autoptr(GArray) crowded = ts_wasted_crowded_cpus(wasted, begin, end);
    g_autoptr(GArray) idle = ts_wasted_idle_cpus(wasted, begin, end);
    g_ptr_array_add(charts, tasks && tasks->len > 0 ? chart_tasks(trace, wasted, tasks)
                                                    : chart_cpus(_("CPUs with waiting tasks"), crowded));
    g_ptr_array_add(charts, chart_cpus(_("Idle CPUs"), idle));
    const TsBalance *balance = ts_balance(trace, NULL);
    if (balance->traced_phases)
        g_ptr_array_add(charts, chart_passes(balance, begin, end));
}
