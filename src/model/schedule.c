#include "model/builder.h"
#include "model/tracks/search.h"

void ts_schedule_clear(TsSchedule *schedule)
{
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        ts_spans_clear(&schedule->cpus[cpu]);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        TsTask *task = schedule->tasks[i];
        ts_spans_clear(&task->states);
        ts_counter_free(task->prios);
        g_free((char *)task->name);
        g_free(task);
    }
    g_free(schedule->cpus);
    g_free(schedule->tasks);
    g_free(schedule->wakeups);
    g_free(schedule->contradictions);
    g_clear_pointer(&schedule->gaps, g_array_unref);
    g_clear_pointer(&schedule->coverage, ts_coverage_free);
    g_clear_pointer(&schedule->newest_lives, g_hash_table_unref);
}

const TsTask *ts_schedule_find_task(const TsSchedule *schedule, gint32 tid, gint64 time)
{
    const TsTask *task = g_hash_table_lookup(schedule->newest_lives, GINT_TO_POINTER(tid));
    while (task && time < task->birth && task->earlier_life != TS_NO_TASK) {
        const TsTask *earlier = schedule->tasks[task->earlier_life];
        if (time > earlier->death && time - earlier->death > task->birth - time)
            break;
        task = earlier;
    }
    return task;
}

const TsTask *ts_schedule_owner(const TsSchedule *schedule, guint cpu, gint64 time)
{
    const guint span = cpu < schedule->n_cpus ? ts_spans_at(&schedule->cpus[cpu], time) : TS_NO_SPAN;
    if (span == TS_NO_SPAN || !ts_span_is_running(schedule->cpus[cpu].values[span]))
        return NULL;
    return schedule->tasks[schedule->cpus[cpu].values[span].ref];
}

const TsTask *ts_schedule_logger(const TsSchedule *schedule, const TsEvent *event)
{
    const gint32 pid = ts_event_pid(event);
    return pid == TS_NO_PID ? ts_schedule_owner(schedule, event->cpu, event->time)
                            : ts_schedule_find_task(schedule, pid, event->time);
}

guint ts_schedule_seek_wakeup(const TsSchedule *schedule, gint64 time)
{
    return ts_seek_time(schedule->wakeups, sizeof(TsWakeup), 0, schedule->n_wakeups, time);
}
