#include "model/processes.h"

const TsTask *ts_task_leader(const TsSchedule *schedule, const TsTask *task)
{
    if (task->tgid == task->tid)
        return task;
    const TsTask *leader = task->tgid > 0 ? ts_schedule_find_task(schedule, task->tgid, task->birth) : NULL;
    return leader && leader->tgid == task->tgid ? leader : NULL;
}

const char *ts_process_name(const TsSchedule *schedule, const TsTask *thread)
{
    const TsTask *leader = ts_task_leader(schedule, thread);
    return (leader ? leader : thread)->name;
}

gint ts_task_process_number(const TsSchedule *schedule, const TsTask *task)
{
    const TsTask *leader = ts_task_leader(schedule, task);
    return leader ? (gint)leader->index : task->tgid > 0 ? -task->tgid : (gint)task->index;
}

guint ts_count_tasks_without_process(const TsSchedule *schedule)
{
    guint count = 0;
    for (guint i = 0; i < schedule->n_tasks; i++)
        count += schedule->tasks[i]->tgid <= 0;
    return count;
}
