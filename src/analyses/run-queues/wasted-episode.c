#include "analyses/run-queues/wasted-episode.h"

#include "analyses/balance/phase-chart.h"
#include "base/ordering.h"

#include <glib/gi18n-lib.h>

#define MAX_BARS 8
#define MAX_NAMED_TASKS 4

gboolean ts_task_seems_pinned(const TsWasted *wasted, guint task)
{
    return !wasted->affinities && g_array_index(wasted->only_cpus, guint, task) != TS_NO_CPU;
}

TS_DEFINE_ORDER(compare_times, TsShare, TS_COMPARE(b->ns, a->ns))

void ts_shares_rank(GArray *shares)
{
    g_array_sort(shares, compare_times);
}

static char *label_task(const TsWasted *wasted, guint index)
{
    const TsTask *task = wasted->schedule->tasks[index];
    if (!ts_task_seems_pinned(wasted, index))
        return g_strdup_printf("%s (%d)", task->name, task->tid);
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
        chart->column_labels[i] = label_task(wasted, task);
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

/* "0, 2-5", from shares in the order of their CPUs. */
static char *format_cpus(const GArray *cpus)
{
    const TsShare *items = (const TsShare *)cpus->data;
    GString *text = g_string_new(NULL);
    for (guint first = 0, last; first < cpus->len; first = last + 1) {
        for (last = first; last + 1 < cpus->len && items[last + 1].index == items[last].index + 1;)
            last++;
        g_string_append_printf(text, first ? ", %u" : "%u", items[first].index);
        if (last > first)
            g_string_append_printf(text, "–%u", items[last].index);
    }
    return g_string_free(text, FALSE);
}

void ts_episode_describe(const TsWasted *wasted, gint64 begin, gint64 end, GString *out)
{
    g_autofree char *unused = ts_format_unit(ts_wasted_ns(wasted, begin, end), TS_UNIT_NS);
    g_autoptr(GArray) idle = ts_wasted_idle_cpus(wasted, begin, end);
    g_autoptr(GArray) crowded = ts_wasted_crowded_cpus(wasted, begin, end);
    g_autofree char *idle_list = format_cpus(idle);
    g_autofree char *crowded_list = format_cpus(crowded);
    g_string_append_printf(out, _("%s of CPU time went unused\nIdle CPUs: %s\nCPUs with waiting tasks: %s\n"),
                           unused, idle_list, crowded_list);
    g_autoptr(GArray) tasks = ts_wasted_waiting_tasks(wasted, begin, end);
    if (!tasks)
        return;
    ts_shares_rank(tasks);
    for (guint i = 0; i < MIN(tasks->len, MAX_NAMED_TASKS); i++) {
        g_autofree char *task = label_task(wasted, g_array_index(tasks, TsShare, i).index);
        g_string_append_printf(out, _("Waiting: %s\n"), task);
    }
}
