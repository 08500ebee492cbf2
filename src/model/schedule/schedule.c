#include "base/bulk.h"
#include "base/units.h"
#include "model/schedule/builder.h"
#include "model/tracks/search.h"

void ts_schedule_clear(TsSchedule *schedule)
{
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        ts_spans_clear(&schedule->cpus[cpu]);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        TsTask *task = schedule->tasks[i];
        ts_spans_clear(&task->states);
        ts_counter_free(task->prios);
        if (task->foreign) {
            ts_spans_clear(&task->foreign->states);
            ts_counter_free(task->foreign->linux_prios.changes);
            g_free(task->foreign);
        }
        g_free((char *)task->name);
        g_free(task);
    }
    g_free(schedule->cpus);
    g_free(schedule->tasks);
    ts_bulk_free(schedule->wakeups);
    ts_bulk_free(schedule->unfinished);
    g_clear_pointer(&schedule->local_pids, g_hash_table_unref);
    g_free(schedule->contradictions);
    g_clear_pointer(&schedule->gaps, g_array_unref);
    g_clear_pointer(&schedule->coverage, ts_coverage_free);
    g_clear_pointer(&schedule->newest_lives, g_hash_table_unref);
}

const TsTask *ts_schedule_find_task(const TsSchedule *schedule, gint32 tid, gint64 time)
{
    const TsTask *task = g_hash_table_lookup(schedule->newest_lives, GINT_TO_POINTER(tid));
    while (task && time < task->birth && task->earlier_life != TS_NO_TASK) {
        const TsTask *far = schedule->tasks[task->far_life];
        const TsTask *earlier = time < far->birth ? far : schedule->tasks[task->earlier_life];
        if (time > earlier->death && time - earlier->death > task->birth - time)
            break;
        task = earlier;
    }
    return task;
}

gint64 ts_task_first_unseen(const TsTask *task, const TsCoverage *coverage, gint64 from, gint64 to)
{
    const gint64 first = ts_coverage_first_unseen(coverage, TS_NO_CPU, from, to);
    if (!task || first == TS_NO_TIME)
        return first;
    const TsSpans *states = &task->states;
    for (guint i = ts_spans_seek(states, first); i < states->n && states->times[i] < to; i++) {
        const TsSpanValue value = states->values[i];
        const gint64 gap =
            ts_span_is_off_cpu(value)
                ? TS_NO_TIME
                : ts_coverage_first_unseen(coverage, ts_span_is_running(value) ? value.ref : TS_NO_CPU,
                                           MAX(states->times[i], from), MIN(states->times[i + 1], to));
        if (gap != TS_NO_TIME)
            return gap;
    }
    return TS_NO_TIME;
}

const TsTask *ts_schedule_owner(const TsSchedule *schedule, guint cpu, gint64 time)
{
    const guint span = cpu < schedule->n_cpus ? ts_spans_at(&schedule->cpus[cpu], time) : TS_NO_SPAN;
    if (span == TS_NO_SPAN || !ts_span_is_running(schedule->cpus[cpu].values[span]))
        return NULL;
    return schedule->tasks[schedule->cpus[cpu].values[span].ref];
}

guint ts_schedule_seek_wakeup(const TsSchedule *schedule, gint64 time)
{
    return ts_seek_time(schedule->wakeups, sizeof(TsWakeup), 0, schedule->n_wakeups, time);
}

static int prio_at(const TsCounter *changes, gint16 last, gint64 time)
{
    const double prio = changes ? ts_counter_at(changes, time) : last;
    return __builtin_isnan(prio) ? TS_NO_PRIO : (int)prio;
}

TsPriorities ts_task_linux_prios(const TsTask *task)
{
    return task->foreign && ts_is_foreign_prio(task->prio) ? task->foreign->linux_prios
                                                           : (TsPriorities){task->prio, task->prios};
}

int ts_task_linux_prio_at(const TsTask *task, gint64 time)
{
    const TsPriorities prios = ts_task_linux_prios(task);
    return prio_at(prios.changes, prios.last, MAX(time, task->birth));
}

int ts_task_prio_at(const TsTask *task, gint64 time)
{
    const guint span = G_UNLIKELY(task->foreign) ? ts_spans_at(&task->states, time) : TS_NO_SPAN;
    if (span != TS_NO_SPAN && !task->states.values[span].foreign)
        return ts_task_linux_prio_at(task, time);
    return prio_at(task->prios, task->prio, time);
}
