#include "analyses/throttling/throttle-inference.h"

#include "base/units.h"

#define LEAST_IDLE_NS 1000000

/* A CPU that turns idle has found nothing that it may run. */
static gboolean is_passed_over(const TsSpans *owners, TsRange wait)
{
    for (guint i = ts_spans_seek(owners, wait.begin); i < owners->n && owners->times[i] < wait.end; i++)
        if (owners->values[i].kind == TS_SPAN_NONE && owners->times[i] >= wait.begin &&
            ts_spans_overlap(owners, i, wait.begin, wait.end) > LEAST_IDLE_NS)
            return TRUE;
    return FALSE;
}

void ts_infer_throttles(TsTrace *trace, GArray *found, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    for (guint index = 0; index < schedule->n_tasks && !ts_is_cancelled_at(index, cancellable); index++) {
        const TsSpans *states = &schedule->tasks[index]->states;
        for (guint i = 0; i < states->n; i++) {
            const TsSpanValue state = states->values[i];
            const TsRange wait = {states->times[i], states->times[i + 1]};
            if (!ts_span_is_runnable(state) || state.foreign || state.ref >= schedule->n_cpus ||
                ts_range_length(wait) <= LEAST_IDLE_NS || !is_passed_over(&schedule->cpus[state.ref], wait))
                continue;
            const int prio = ts_task_prio_at(schedule->tasks[index], wait.begin);
            const gboolean is_fair = prio == TS_NO_PRIO || prio >= TS_FIRST_NORMAL_PRIO;
            const TsThrottle throttle = {
                .range = wait,
                .task = index,
                .cpu = state.ref,
                .kind = is_fair    ? TS_THROTTLE_QUOTA
                        : prio < 0 ? TS_THROTTLE_DEADLINE
                                   : TS_THROTTLE_REAL_TIME,
                .kind_name = is_fair    ? "quota"
                             : prio < 0 ? "deadline"
                                        : "real-time",
                .is_inferred = TRUE,
                .is_open = ts_spans_lacks_end(states, i),
            };
            g_array_append_val(found, throttle);
        }
    }
}
