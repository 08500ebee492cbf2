#include "model/logger.h"

gint32 ts_event_tid(const TsSchedule *schedule, const TsEvent *event)
{
    const gint32 pid = ts_event_pid(event);
    if (ts_is_global_pid(schedule->local_pids, pid))
        return pid;
    if (event->cpu >= schedule->n_cpus)
        return TS_NO_PID;
    /* A switch is logged by the task that leaves, so take the span that ends with it. */
    const TsSpans *spans = &schedule->cpus[event->cpu];
    guint span = ts_spans_seek(spans, event->time);
    if (spans->values[span].kind == TS_SPAN_UNKNOWN && span + 1 < spans->n &&
        !spans->values[span + 1].switched_in && spans->times[span + 1] == event->time)
        span++;
    const TsSpanValue value = spans->values[span];
    return ts_span_is_running(value)    ? schedule->tasks[value.ref]->tid
           : value.kind == TS_SPAN_NONE ? 0
                                        : TS_NO_PID;
}

const TsTask *ts_schedule_logger(const TsSchedule *schedule, const TsEvent *event)
{
    return ts_schedule_find_task(schedule, ts_event_tid(schedule, event), event->time);
}

const char *ts_event_task_name(TsTrace *trace, const TsEvent *event)
{
    const gint32 tid = ts_event_tid(ts_trace_schedule(trace), event);
    const TsTask *task = ts_schedule_find_task(ts_trace_schedule(trace), tid, event->time);
    return task ? task->name : tid == 0 ? TS_IDLE_LOGGER : NULL;
}
