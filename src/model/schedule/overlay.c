#include "model/schedule/overlay.h"

typedef TsSpanValue (*Chooser)(TsSpanValue of_linux, TsSpanValue of_foreign);

static TsSpanValue as_foreign(TsSpanValue value)
{
    value.foreign = TRUE;
    return value;
}

static TsSpanValue choose_owner(TsSpanValue of_linux, TsSpanValue of_foreign)
{
    return of_foreign.kind == TS_SPAN_NONE ? of_linux : as_foreign(of_foreign);
}

/* Linux shows a thread as asleep for as long as the other scheduler has it. */
static TsSpanValue choose_state(TsSpanValue of_linux, TsSpanValue of_foreign)
{
    const gboolean linux_has_it = ts_span_is_running(of_linux) || ts_span_is_runnable(of_linux);
    if (of_foreign.kind == TS_SPAN_NONE || (linux_has_it && !ts_span_is_running(of_foreign)))
        return of_linux;
    return as_foreign(of_foreign);
}

/* Every switch of either track stays a switch of the result, even where the other hides it. */
static void merge(TsSpans *under, const TsSpans *over, Chooser choose)
{
    TsSpans merged = {0};
    const gint64 end = under->times[under->n];
    guint i = 0;
    guint j = 0;
    ts_spans_append(&merged, under->times[0], choose(under->values[0], over->values[0]));
    while (i + 1 < under->n || j + 1 < over->n) {
        const gboolean is_over =
            i + 1 == under->n || (j + 1 < over->n && over->times[j + 1] < under->times[i + 1]);
        const TsSpanValue cause = is_over ? over->values[++j] : under->values[++i];
        const TsSpanValue before = merged.values[merged.n - 1];
        TsSpanValue value = choose(under->values[i], over->values[j]);
        value.switched_in = cause.switched_in;
        value.migrated = cause.migrated;
        if (value.switched_in || value.kind != before.kind || value.ref != before.ref ||
            value.foreign != before.foreign)
            ts_spans_append(&merged, MIN(end, is_over ? over->times[j] : under->times[i]), value);
    }
    ts_spans_close(&merged, end);
    ts_spans_clear(under);
    *under = merged;
}

/* Appends one of a task's runs, less the time that the other scheduler took from it. */
static void append_interrupted(TsSpans *out, const TsSpans *states, guint run, const TsSpans *foreign)
{
    const gint64 begin = states->times[run];
    TsSpanValue value = states->values[run];
    guint i = ts_spans_at(foreign, begin);
    do {
        const TsSpanValue owner = foreign->values[i];
        value.kind = owner.kind == TS_SPAN_NONE      ? states->values[run].kind
                     : owner.kind == TS_SPAN_UNKNOWN ? TS_SPAN_UNKNOWN
                                                     : TS_SPAN_PREEMPTED;
        ts_spans_append(out, MAX(begin, foreign->times[i]), value);
        value.switched_in = value.migrated = FALSE;
    } while (++i < foreign->n && foreign->times[i] < states->times[run + 1]);
}

static void interrupt_runs(TsSpans *states, const TsReplay *foreign)
{
    TsSpans out = {0};
    for (guint i = 0; i < states->n; i++) {
        const TsSpanValue value = states->values[i];
        if (ts_span_is_running(value) && foreign->cpus[value.ref].has_switched)
            append_interrupted(&out, states, i, &foreign->cpus[value.ref].spans);
        else
            ts_spans_append(&out, states->times[i], value);
    }
    ts_spans_close(&out, states->times[states->n]);
    ts_spans_clear(states);
    *states = out;
}

void ts_overlay_foreign(TsReplay *linux_replay, const TsReplay *foreign, const GPtrArray *lives)
{
    for (guint cpu = 0; cpu < foreign->n_cpus; cpu++)
        if (foreign->cpus[cpu].has_switched)
            merge(&linux_replay->cpus[cpu].spans, &foreign->cpus[cpu].spans, choose_owner);
    for (guint i = 0; i < lives->len; i++) {
        TsProgress *under = ((TsLife *)lives->pdata[i])->under;
        interrupt_runs(&under[TS_SCHEDULER_LINUX].states, foreign);
        if (under[TS_SCHEDULER_FOREIGN].states.n > 0)
            merge(&under[TS_SCHEDULER_LINUX].states, &under[TS_SCHEDULER_FOREIGN].states, choose_state);
    }
}

static TsSpanValue choose_unless_suspended(TsSpanValue own, TsSpanValue of_machine)
{
    if (of_machine.kind == TS_SPAN_NONE || ts_span_is_asleep(own))
        return own;
    return (TsSpanValue){.kind = TS_SPAN_UNKNOWN, .ref = TS_NO_REF};
}

static void suspend_track(TsSpans *spans, const GArray *suspends)
{
    const gint64 end = spans->times[spans->n];
    TsSpans machine = {0};
    ts_spans_append(&machine, spans->times[0], (TsSpanValue){.kind = TS_SPAN_NONE});
    TS_FOR_EACH (const TsGap, gap, suspends) {
        if (gap->begin >= machine.times[machine.n - 1] && gap->begin < end) {
            ts_spans_append(&machine, gap->begin, (TsSpanValue){.kind = TS_SPAN_UNKNOWN});
            ts_spans_append(&machine, gap->end, (TsSpanValue){.kind = TS_SPAN_NONE});
        }
    }
    if (machine.n > 1)
        merge(spans, &machine, choose_unless_suspended);
    ts_spans_clear(&machine);
}

void ts_overlay_suspends(TsSchedule *schedule, const GArray *suspends)
{
    for (guint cpu = 0; suspends->len > 0 && cpu < schedule->n_cpus; cpu++)
        suspend_track(&schedule->cpus[cpu], suspends);
    for (guint i = 0; suspends->len > 0 && i < schedule->n_tasks; i++) {
        TsTask *task = schedule->tasks[i];
        suspend_track(&task->states, suspends);
        if (task->foreign && task->foreign->states.n > 0)
            suspend_track(&task->foreign->states, suspends);
    }
}
