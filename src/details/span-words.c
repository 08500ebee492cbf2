#include "details/span-words.h"

#include "analyses/waits/explain.h"
#include "base/units.h"
#include "model/gap-notes.h"

char *ts_span_format_length(const TsSpans *spans, guint span)
{
    const TsSpanValue value = spans->values[span];
    const gboolean lacks_start = value.kind == TS_SPAN_NONE && !value.switched_in && span > 0 &&
                                 spans->values[span - 1].kind == TS_SPAN_UNKNOWN;
    g_autofree char *length = ts_format_duration(spans->times[span + 1] - spans->times[span]);
    if (value.kind == TS_SPAN_UNKNOWN ||
        !(value.kind == TS_SPAN_OPEN_RUN || lacks_start || ts_spans_lacks_end(spans, span)))
        return g_steal_pointer(&length);
    return g_strdup_printf(_("at least %s"), length);
}

char *ts_describe_state(const TsTask *task, TsSpanValue value, guint cpu, const char *length)
{
    if (ts_span_is_running(value))
        return g_strdup_printf(value.foreign ? _("%s ran %s out of band on CPU %u") : _("%s ran %s on CPU %u"),
                               task->name, length, cpu);
    if (ts_span_is_runnable(value) && cpu != TS_NO_CPU)
        return g_strdup_printf(_("%s waited %s for CPU %u"), task->name, length, cpu);
    if (ts_span_is_runnable(value))
        return g_strdup_printf(_("%s waited %s for a CPU"), task->name, length);
    return g_strdup_printf(value.kind == TS_SPAN_BLOCKED ? _("%s slept uninterruptibly for %s")
                                                         : _("%s slept for %s"),
                           task->name, length);
}

char *ts_describe_wait(const TsTask *task, const TsWait *wait, const GArray *causes)
{
    g_autofree char *length = ts_wait_format_length(wait);
    const guint cpu = ts_wait_main_cpu(wait, causes);
    /* To the tracer, a task that its limit stops looks preempted. */
    const gboolean is_throttled = causes->len > 0 && g_array_index(causes, TsCause, 0).longest.throttle;
    if (cpu != TS_NO_CPU && wait->after == TS_AFTER_PREEMPTION && !is_throttled)
        return g_strdup_printf(_("%s waited %s for CPU %u after a preemption"), task->name, length, cpu);
    return ts_describe_state(task, (TsSpanValue){.kind = TS_SPAN_WAKING}, cpu, length);
}

static guint last_cpu_of(const TsSpans *states, guint span)
{
    const guint ref = states->values[span].ref == TS_NO_REF && span > 0 ? states->values[span - 1].ref
                                                                        : states->values[span].ref;
    return ref == TS_NO_REF ? TS_NO_CPU : ref;
}

/* A task is likeliest to have stayed on its CPU, but may have gone to any. */
static const TsGap *find_reason(const TsSchedule *schedule, guint cpu, gboolean is_task, const TsSpans *spans,
                                guint span)
{
    const TsGap *own = ts_find_gap(schedule, cpu, spans->times[span], spans->times[span + 1]);
    return own || !is_task ? own : ts_find_gap(schedule, TS_NO_CPU, spans->times[span], spans->times[span + 1]);
}

GStrv ts_explain_unknown(const TsSchedule *schedule, TsSubject owner, guint span)
{
    const TsSpans *spans = ts_subject_spans(schedule, owner);
    const TsTask *task = owner.task != TS_NO_TASK ? schedule->tasks[owner.task] : NULL;
    const TsGap *gap =
        find_reason(schedule, task ? last_cpu_of(spans, span) : owner.cpu, task != NULL, spans, span);
    GStrv lines = g_new0(char *, 3);
    if (task && span == 0 && task->waited_from != TS_NO_TIME) {
        g_autofree char *length = ts_format_duration(spans->times[1] - task->waited_from);
        lines[0] = g_strdup_printf(_("Nothing woke it, so it waited at least %s"), length);
    } else if (gap && task && gap->cpu != TS_NO_CPU && ts_gap_hides_events(gap->cause)) {
        lines[0] = g_strdup_printf(_("It may have run on CPU %u"), gap->cpu);
        lines[1] = g_strdup(ts_gap_cause_phrase(gap->cause));
    } else {
        lines[0] =
            g_strdup(gap ? ts_gap_cause_phrase(gap->cause) : _("The trace does not tell what happened here"));
    }
    return lines;
}
