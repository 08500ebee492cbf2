/* The causes of a wait in words, and as a chart. */
#include "analyses/waits/explain.h"

#include "analyses/waits/walk.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>

#define MAX_CHART_PARTS 6

static const struct {
    const char *name;
    const char *words;
} kinds[] = {
    [TS_CAUSE_TASK] = {"task", N_("%s was running")},
    [TS_CAUSE_INTERRUPT] = {"interrupt", N_("Interrupt: %s")},
    [TS_CAUSE_IDLE] = {"idle", N_("Idle, or leaving idle")},
    [TS_CAUSE_MIGRATION] = {"migration", N_("Moving to another CPU")},
    [TS_CAUSE_SWITCH_OUT] = {"switch-out", N_("Still going to sleep")},
    [TS_CAUSE_UNKNOWN] = {"unknown", N_("Not in the trace")},
    [TS_CAUSE_TIMER_LATE] = {"timer-late", N_("The timer was late")},
    [TS_CAUSE_TIMER_INTERRUPT] = {"timer-interrupt", N_("From the interrupt to the timer’s handler")},
    [TS_CAUSE_TIMER_HANDLER] = {"timer-handler", N_("In the timer’s handler")},
};

const char *ts_cause_kind_name(TsCauseKind kind)
{
    return kinds[kind].name;
}

char *ts_cause_describe(TsTrace *trace, const TsCause *cause)
{
    if (cause->kind == TS_CAUSE_TASK) {
        const TsTask *task = ts_trace_schedule(trace)->tasks[cause->subject];
        const int prio = ts_task_prio_at(task, cause->begin);
        g_autofree char *priority = ts_format_priority(prio);
        if (prio >= -1 && prio < TS_FIRST_NORMAL_PRIO - 1)
            return g_strdup_printf(_("%s was running (%s)"), cause->name, priority);
    }
    return cause->name ? g_strdup_printf(_(kinds[cause->kind].words), cause->name)
                       : g_strdup(_(kinds[cause->kind].words));
}

static GArray *find_causes(TsTrace *trace, const TsWakeup *wakeup, gboolean from_timer)
{
    g_autoptr(TsExplainer) explainer = ts_explainer_new(trace, NULL);
    ts_explainer_add(explainer, wakeup);
    if (from_timer)
        ts_explainer_add_timer(explainer, wakeup);
    return ts_explainer_take(explainer);
}

/* Worth saying only if the main cause is that its own CPU was busy, and the task was free to move. */
static char *remark_on_idle_cpu(TsTrace *trace, const TsWakeup *wakeup)
{
    if (wakeup->flags & TS_WAKEUP_FOREIGN)
        return NULL;
    g_autoptr(GArray) causes = find_causes(trace, wakeup, FALSE);
    const TsCause *main_cause = causes->len > 0 ? &g_array_index(causes, TsCause, 0) : NULL;
    if (!main_cause || (main_cause->kind != TS_CAUSE_TASK && main_cause->kind != TS_CAUSE_INTERRUPT))
        return NULL;
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const gint64 end = wakeup->time + wakeup->latency;
    guint idlest = 0;
    gint64 longest = 0;
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++) {
        const gint64 idle = ts_spans_totals(&schedule->cpus[cpu], wakeup->time, end).ns[TS_SPAN_NONE];
        if (cpu != main_cause->cpu && idle > longest) {
            idlest = cpu;
            longest = idle;
        }
    }
    if (longest == 0)
        return NULL;
    if (longest == wakeup->latency)
        return g_strdup_printf(_("CPU %u was idle throughout the wait."), idlest);
    g_autofree char *duration = ts_format_duration(longest);
    return g_strdup_printf(_("CPU %u was idle for %s of the wait."), idlest, duration);
}

char **ts_explain_remarks(TsTrace *trace, const TsWakeup *wakeup)
{
    g_autofree char *waker = ts_walk_describe(ts_walk(trace, NULL), wakeup);
    char **remarks = g_new0(char *, 3);
    /* Translators: this makes a sentence of "Woken by a timer on CPU 1". */
    remarks[0] = g_strdup_printf(_("%s."), waker);
    remarks[1] = remark_on_idle_cpu(trace, wakeup);
    return remarks;
}

TsChart *ts_explain_chart(TsTrace *trace, const TsWakeup *wakeup, gboolean from_timer)
{
    g_autoptr(GArray) causes = find_causes(trace, wakeup, from_timer);
    gint64 total = 0;
    for (guint i = 0; i < causes->len; i++)
        total += (gint64)g_array_index(causes, TsCause, i).ns;

    g_autofree char *duration = ts_format_duration(total);
    g_autofree char *title =
        g_strdup_printf(_("Why %s waited %s"), ts_trace_schedule(trace)->tasks[wakeup->task]->name, duration);
    TsChart *chart = ts_chart_new(TS_CHART_BREAKDOWN, title, 1, MIN(causes->len, MAX_CHART_PARTS));
    chart->value_unit = TS_UNIT_NS;
    const guint n_named = causes->len > MAX_CHART_PARTS ? MAX_CHART_PARTS - 1 : causes->len;
    for (guint i = 0; i < causes->len; i++) {
        const TsCause *cause = &g_array_index(causes, TsCause, i);
        chart->values[MIN(i, n_named)] += (double)cause->ns;
        if (i < n_named) {
            chart->column_labels[i] = ts_cause_describe(trace, cause);
            chart->colour_names[i] = cause->kind == TS_CAUSE_TASK ? g_strdup(cause->name) : NULL;
        }
    }
    if (n_named < causes->len)
        chart->column_labels[n_named] = g_strdup(_("Other causes"));
    g_auto(GStrv) remarks = ts_explain_remarks(trace, wakeup);
    chart->note = g_strjoinv(" ", remarks);
    return chart;
}
