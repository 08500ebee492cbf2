#include "analyses/throttling/stays.h"

#include "base/units.h"

TsThrottleKind ts_limit_at(const TsTask *task, gint64 time)
{
    const int prio = ts_task_linux_prio_at(task, time);
    if (prio == TS_NO_PRIO || prio >= TS_FIRST_NORMAL_PRIO)
        return TS_THROTTLE_QUOTA;
    return prio < 0 ? TS_THROTTLE_DEADLINE : TS_THROTTLE_REAL_TIME;
}

static TsArrival arrival_at(const TsSpans *states, guint span)
{
    if (span > 0 && ts_span_is_runnable(states->values[span - 1]))
        return TS_ARRIVED_MIGRATED;
    return states->values[span].kind == TS_SPAN_PREEMPTED ? TS_ARRIVED_PREEMPTED : TS_ARRIVED_WOKEN;
}

gboolean ts_stay_at(const TsSchedule *schedule, const TsTask *task, guint span, TsStay *stay)
{
    const TsSpans *states = &task->states;
    const TsSpanValue state = states->values[span];
    if (!ts_span_is_runnable(state) || state.foreign || state.ref >= schedule->n_cpus)
        return FALSE;
    const TsRange whole = {states->times[span], states->times[span + 1]};
    const gint64 gap = ts_coverage_first_gap(schedule->coverage, state.ref, whole.begin, whole.end);
    *stay = (TsStay){
        .range = {whole.begin, gap == TS_NO_TIME ? whole.end : gap},
        .task = task,
        .span = span,
        .cpu = state.ref,
        .limit = ts_limit_at(task, whole.begin),
        .arrival = arrival_at(states, span),
        .is_open = gap != TS_NO_TIME || ts_spans_lacks_end(states, span),
    };
    /* The trace does not show when a waiting task was given another policy. */
    return stay->range.end > stay->range.begin && stay->limit == ts_limit_at(task, stay->range.end);
}

TsThrottle ts_stay_throttle(const TsStay *stay, TsRange range, TsThrottleEvidence evidence)
{
    static const char *const names[] = {
        [TS_THROTTLE_QUOTA] = "quota",
        [TS_THROTTLE_REAL_TIME] = "real-time",
        [TS_THROTTLE_DEADLINE] = "deadline",
    };
    return (TsThrottle){
        .range = range,
        .task = stay->task->index,
        .cpu = stay->cpu,
        .kind = stay->limit,
        .kind_name = names[stay->limit],
        .is_inferred = evidence != TS_THROTTLE_BY_PROBES,
        .is_open = stay->is_open && range.end == stay->range.end,
        .evidence = evidence,
    };
}
