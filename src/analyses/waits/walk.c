#include "analyses/waits/walk.h"

#include "analyses/waits/stacks.h"
#include "analyses/waits/timers.h"
#include "analyses/waits/waits.h"
#include "analyses/waits/wake-context.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>

struct TsWalk {
    const TsSchedule *schedule;
    const TsInterrupts *interrupts;
    const TsTimers *timers;
    const TsWaits *waits;
    const TsStacks *stacks;
    TsWakerKind *stack_kinds;
    gboolean sees_interrupts; /* even the timer's, which on x86 takes events of its own */
};

TsWakerKind ts_waker_kind_of_stack(const char *const *functions)
{
    static const char timers[] = "__hrtimer_run_queues|hrtimer_wakeup|call_timer_fn|process_timeout";
    static const char interrupts[] = "__do_softirq|handle_softirqs|handle_irq_event|common_interrupt|do_IRQ|"
                                     "apic_timer_interrupt|gic_handle_irq|el0_interrupt|el1_interrupt|"
                                     "timer_interrupt|doorbell_exception";
    static const char unlocks[] = "rt_spin_unlock|rt_mutex_slowunlock";
    TsWakerKind kind = TS_WAKER_UNKNOWN;
    for (; *functions; functions++) {
        if (ts_spellings_contain(timers, *functions))
            return TS_WAKER_TIMER;
        if (ts_spellings_contain(unlocks, *functions))
            return TS_WAKER_TASK;
        if (ts_spellings_contain(interrupts, *functions) || strstr(*functions, "sysvec_"))
            return TS_WAKER_INTERRUPT;
        if (!g_str_has_prefix(*functions, "0x"))
            kind = TS_WAKER_TASK;
    }
    return kind;
}

TsWaker ts_waker_refine(TsWaker waker, TsWakerKind of_stack)
{
    if (of_stack == TS_WAKER_TASK)
        waker.is_inferred = FALSE;
    else if (of_stack > waker.kind)
        waker = (TsWaker){of_stack, TS_NO_TASK, waker.kind == TS_WAKER_TASK ? NULL : waker.name};
    return waker;
}

static TsWakerKind *classify_stacks(TsTrace *trace, const TsStacks *stacks)
{
    TsWakerKind *kinds = g_new(TsWakerKind, ts_stacks_count(stacks));
    for (guint i = 0; i < ts_stacks_count(stacks); i++) {
        g_auto(GStrv) functions = ts_stacks_functions(stacks, i, ts_trace_symbols(trace));
        kinds[i] = ts_waker_kind_of_stack((const char *const *)functions);
    }
    return kinds;
}

static gboolean has_timer_interrupt(const TsInterrupts *interrupts)
{
    for (guint i = 0; i < interrupts->sources->len; i++) {
        const TsInterruptSource *source = ts_interrupts_source(interrupts, i);
        if (source->is_timer && source->kind != TS_INTERRUPT_SOFT)
            return TRUE;
    }
    return FALSE;
}

static gpointer build_walk(TsTrace *trace, GCancellable *cancellable)
{
    const TsInterrupts *interrupts = ts_interrupts(trace, cancellable);
    const TsTimers *timers = interrupts ? ts_timers(trace, cancellable) : NULL;
    const TsStacks *stacks = timers ? ts_stacks(trace, cancellable) : NULL;
    const TsWaits *waits = stacks ? ts_waits(trace, cancellable) : NULL;
    if (!waits)
        return NULL;
    return TS_NEW(TsWalk, ts_trace_schedule(trace), interrupts, timers, waits, stacks,
                  classify_stacks(trace, stacks), has_timer_interrupt(interrupts));
}

static void free_walk(gpointer data)
{
    TsWalk *walk = data;
    g_free(walk->stack_kinds);
    g_free(walk);
}

static const TsLayerType walk_type = {build_walk, free_walk};

const TsWalk *ts_walk(TsTrace *trace, GCancellable *cancellable)
{
    return ts_trace_layer(trace, &walk_type, cancellable);
}

const TsWalk *ts_walk_peek(TsTrace *trace)
{
    return ts_trace_peek_layer(trace, &walk_type);
}

const TsWakeup *ts_walk_wakeup_before(const TsWalk *walk, guint task, gint64 time)
{
    return ts_waits_wakeup_before(walk->waits, task, time, TS_NO_EVENT);
}

static gboolean was_idle(const TsSchedule *schedule, guint cpu, gint64 time)
{
    if (cpu >= schedule->n_cpus)
        return FALSE;
    const guint span = ts_spans_at(&schedule->cpus[cpu], time);
    return span != TS_NO_SPAN && schedule->cpus[cpu].values[span].kind == TS_SPAN_NONE;
}

static TsWaker find_waker(const TsWalk *walk, const TsWakeup *wakeup)
{
    const TsInterrupts *interrupts = walk->interrupts;
    TsContext context = ts_context_of_wakeup(interrupts, walk->schedule, wakeup);
    const TsSlice *slice = context.interrupt;
    const char *name = slice ? ts_labels_name(interrupts->labels, slice->label) : NULL;

    if (ts_timers_find(walk->timers, wakeup))
        return (TsWaker){TS_WAKER_TIMER, TS_NO_TASK, name};
    /* After a softirq's exit, what wakes ksoftirqd is the work that is left over. */
    const gboolean is_left_over = context.kind == TS_CONTEXT_SOFTIRQ && context.is_after_exit;
    if (slice && ts_interrupts_source(interrupts, slice->label)->is_timer && !is_left_over) {
        if (context.kind != TS_CONTEXT_SOFTIRQ ||
            !ts_wakeup_ends_block_since(walk->schedule, wakeup, ts_interrupts_run(interrupts, slice).begin))
            return (TsWaker){TS_WAKER_TIMER, TS_NO_TASK, name};
        context.kind = TS_CONTEXT_TASK;
    }
    if (context.kind == TS_CONTEXT_SOFTIRQ || context.kind == TS_CONTEXT_HARDIRQ)
        return (TsWaker){TS_WAKER_INTERRUPT, TS_NO_TASK, name};
    const gboolean is_untold = context.kind == TS_CONTEXT_UNTOLD;
    if (wakeup->waker != TS_NO_TASK)
        return (TsWaker){TS_WAKER_TASK, wakeup->waker, walk->schedule->tasks[wakeup->waker]->name,
                         is_untold && !walk->sees_interrupts && !(wakeup->flags & TS_WAKEUP_NEW_TASK)};
    /* With nothing against it, what wakes a task on an idle CPU is an interrupt. */
    if (is_untold && was_idle(walk->schedule, wakeup->waker_cpu, wakeup->time))
        return (TsWaker){TS_WAKER_INTERRUPT, TS_NO_TASK};
    return (TsWaker){TS_WAKER_UNKNOWN, TS_NO_TASK};
}

TsWaker ts_walk_waker(const TsWalk *walk, const TsWakeup *wakeup)
{
    if (wakeup->flags & TS_WAKEUP_UNSEEN_WAKER)
        return (TsWaker){.kind = TS_WAKER_UNKNOWN, .task = TS_NO_TASK};
    const guint32 stack = ts_stacks_of_event(walk->stacks, wakeup->event);
    return ts_waker_refine(find_waker(walk, wakeup),
                           stack == TS_NO_STACK ? TS_WAKER_UNKNOWN : walk->stack_kinds[stack]);
}

const char *ts_waker_kind_name(TsWakerKind kind)
{
    static const char *const names[] = {NULL, "task", "interrupt", "timer"};
    return names[kind];
}

const TsWakeup *ts_walk_back(const TsWalk *walk, const TsWakeup *wakeup)
{
    const TsWaker waker = ts_walk_waker(walk, wakeup);
    if (waker.kind != TS_WAKER_TASK)
        return NULL;
    const TsWakeup *earlier = ts_waits_wakeup_before(walk->waits, waker.task, wakeup->time, wakeup->event);
    if (!earlier)
        return NULL;
    /* If the waker slept since, or went unseen, the wake-up that counts is not in the trace. */
    const TsSpanTotals since = ts_spans_totals(&walk->schedule->tasks[waker.task]->states,
                                               earlier->time + earlier->latency, wakeup->time);
    return since.ns[TS_SPAN_SLEEP] + since.ns[TS_SPAN_BLOCKED] + since.ns[TS_SPAN_UNKNOWN] == 0 ? earlier
                                                                                                : NULL;
}

static char *describe_timer(const TsWalk *walk, const TsWakeup *wakeup, const char *interrupt)
{
    const TsTimer *timer = ts_timers_find(walk->timers, wakeup);
    if (!timer && interrupt)
        return g_strdup_printf(_("Woken by a timer (%s) on CPU %u"), interrupt, wakeup->waker_cpu);
    if (!timer || timer->deadline == TS_NO_TIME || timer->deadline == timer->handler)
        return g_strdup_printf(_("Woken by a timer on CPU %u"), wakeup->waker_cpu);
    g_autofree char *lateness = ts_format_duration(timer->handler - timer->deadline);
    return g_strdup_printf(_("Woken by a timer on CPU %u, which fired %s late"), wakeup->waker_cpu, lateness);
}

char *ts_walk_describe(const TsWalk *walk, const TsWakeup *wakeup)
{
    const TsWaker waker = ts_walk_waker(walk, wakeup);
    const guint cpu = wakeup->waker_cpu;
    switch (waker.kind) {
    case TS_WAKER_TASK:
        return g_strdup_printf(wakeup->flags & TS_WAKEUP_NEW_TASK ? _("Started by %s (%d) on CPU %u")
                               : waker.is_inferred ? _("Woken by %s (%d), or an interrupt of it, on CPU %u")
                                                   : _("Woken by %s (%d) on CPU %u"),
                               waker.name, walk->schedule->tasks[waker.task]->tid, cpu);
    case TS_WAKER_TIMER:
        return describe_timer(walk, wakeup, waker.name);
    case TS_WAKER_INTERRUPT:
        return waker.name ? g_strdup_printf(_("Woken by an interrupt (%s) on CPU %u"), waker.name, cpu)
                          : g_strdup_printf(_("Woken by an interrupt on CPU %u"), cpu);
    default:
        return g_strdup(_("The trace does not tell what woke it"));
    }
}

guint ts_task_next_run(const TsTask *task, gint64 time)
{
    const TsSpans *states = &task->states;
    for (guint i = ts_spans_seek(states, time); i < states->n; i++) {
        if (states->times[i] > time && ts_span_is_running(states->values[i]))
            return i;
    }
    return TS_NO_SPAN;
}

guint ts_task_previous_run(const TsTask *task, gint64 time)
{
    const TsSpans *states = &task->states;
    const guint reached = ts_spans_seek(states, time);
    for (guint i = MIN(reached + 1, states->n); i-- > 0;) {
        if (states->times[i] < time && ts_span_is_running(states->values[i]))
            return i;
    }
    return TS_NO_SPAN;
}
