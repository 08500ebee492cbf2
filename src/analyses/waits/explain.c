#include "analyses/waits/explain.h"

#include "analyses/waits/walk.h"
#include "base/units.h"

/* A real-time task usually waits some microseconds for a switch. */
#define NOTABLE_INVERSION_NS 1000000

char *ts_wait_format_length(const TsWait *wait)
{
    g_autofree char *length = ts_format_duration(ts_range_length(wait->range));
    return wait->is_open ? g_strdup_printf(_("at least %s"), length) : g_steal_pointer(&length);
}

guint ts_wait_main_cpu(const TsWait *wait, const GArray *causes)
{
    const TsCause *most = causes->len > 0 ? &g_array_index(causes, TsCause, 0) : NULL;
    return most && most->longest.name && most->longest.cpu != TS_NO_CPU &&
                   2 * most->ns > ts_range_length(wait->range)
               ? most->longest.cpu
               : wait->cpu;
}

static char *remark_on_start(TsTrace *trace, const TsWait *wait)
{
    if (wait->after == TS_AFTER_PREEMPTION)
        return g_strdup(_("It left its CPU while it was still runnable."));
    if (wait->after == TS_AFTER_UNSEEN)
        return g_strdup(_("Nothing woke it, so it was waiting already when the trace began to show its CPU."));
    g_autofree char *waker = wait->wakeup ? ts_walk_describe(ts_walk(trace, NULL), wait->wakeup) : NULL;
    /* Translators: this makes a sentence of "Woken by a timer on CPU 1". */
    return waker ? g_strdup_printf(_("%s."), waker) : NULL;
}

static char *remark_on_shared_queue(const GArray *causes)
{
    TS_FOR_EACH (const TsCause, cause, causes)
        if (cause->longest.kind == TS_CAUSE_TASK && cause->longest.culprit == TS_NO_TASK)
            return g_strdup(_(TS_SHARED_QUEUE_NOTE));
    return NULL;
}

static char *remark_on_inversion(TsTrace *trace, const TsWait *wait, const GArray *causes)
{
    const TsTask *task = ts_trace_schedule(trace)->tasks[wait->task];
    const guint span = ts_spans_at(&task->states, wait->range.end - 1);
    if (span == TS_NO_SPAN || task->states.values[span].foreign ||
        !ts_is_real_time(ts_task_prio_at(task, wait->range.begin)))
        return NULL;
    TS_FOR_EACH (const TsCause, cause, causes) {
        g_autofree char *length = ts_format_duration((gint64)cause->ns);
        if (cause->ns < NOTABLE_INVERSION_NS)
            break;
        if (cause->longest.kind == TS_CAUSE_IDLE)
            return g_strdup_printf(_("It is a real-time task, yet its CPU stayed idle for %s."), length);
        if (ts_part_inverts_priority(trace, &cause->longest) &&
            !ts_part_holds_off_switch(trace, &cause->longest))
            return g_strdup_printf(
                _("It is a real-time task, yet the less urgent %s kept it out for %s. The fair "
                  "server does that, and so does code that turns preemption off."),
                cause->longest.name, length);
    }
    return NULL;
}

/* Worth saying only if the main cause is that its own CPU was busy, and the task was free to move. */
static char *remark_on_idle_cpu(TsTrace *trace, const TsWait *wait, const GArray *all_causes)
{
    if (wait->wakeup && wait->wakeup->flags & TS_WAKEUP_FOREIGN)
        return NULL;
    /* What came before the wake-up is no matter of where the task was queued. */
    const gboolean is_from_timer = wait->wakeup && wait->range.begin < wait->wakeup->time;
    const TsWait runnable = is_from_timer ? ts_wait_of_wakeup(wait->wakeup) : *wait;
    g_autoptr(GArray) own_causes = is_from_timer ? ts_wait_causes(ts_accounts(trace, NULL), &runnable) : NULL;
    const GArray *causes = is_from_timer ? own_causes : all_causes;
    const TsPart *most = causes->len > 0 ? &g_array_index(causes, TsCause, 0).longest : NULL;
    if (!most || (most->kind != TS_CAUSE_TASK && most->kind != TS_CAUSE_INTERRUPT))
        return NULL;
    const TsSchedule *schedule = ts_trace_schedule(trace);
    guint idlest = 0;
    gint64 longest = 0;
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++) {
        const gint64 idle =
            ts_spans_totals(&schedule->cpus[cpu], runnable.range.begin, runnable.range.end).ns[TS_SPAN_NONE];
        if (cpu != most->cpu && idle > longest) {
            idlest = cpu;
            longest = idle;
        }
    }
    if (longest == 0)
        return NULL;
    if (longest == ts_range_length(runnable.range))
        return g_strdup_printf(_("CPU %u was idle throughout the wait."), idlest);
    g_autofree char *duration = ts_format_duration(longest);
    return g_strdup_printf(_("CPU %u was idle for %s of the wait."), idlest, duration);
}

GStrv ts_explain_remarks(TsTrace *trace, const TsWait *wait, const GArray *causes)
{
    char *const found[] = {remark_on_start(trace, wait), ts_causes_describe_throttling(causes),
                           remark_on_inversion(trace, wait, causes), remark_on_shared_queue(causes),
                           remark_on_idle_cpu(trace, wait, causes)};
    GStrv remarks = g_new0(char *, G_N_ELEMENTS(found) + 1);
    for (guint i = 0, n = 0; i < G_N_ELEMENTS(found); i++)
        if (found[i])
            remarks[n++] = found[i];
    return remarks;
}

void ts_explain_add_chart(TsTrace *trace, const TsWait *wait, GPtrArray *charts)
{
    g_autoptr(GArray) causes = ts_wait_causes(ts_accounts(trace, NULL), wait);
    if (causes->len == 0)
        return;
    g_autofree char *length = ts_wait_format_length(wait);
    g_autofree char *title =
        g_strdup_printf(_("Why %s waited %s"), ts_trace_schedule(trace)->tasks[wait->task]->name, length);
    TsChart *chart = ts_causes_chart(trace, causes, TS_CHART_BREAKDOWN, title, ts_part_describe);
    g_auto(GStrv) remarks = ts_explain_remarks(trace, wait, causes);
    chart->note = g_strjoinv(" ", remarks);
    g_ptr_array_add(charts, chart);
}
