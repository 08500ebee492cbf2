#include "model/housekeeping.h"

gboolean ts_task_runs_softirqs(const TsTask *task)
{
    return task && ts_spellings_contain("ksoftirqd/*|ktimers/*|ktimersoftd/*", task->name);
}

gboolean ts_task_keeps_house(const TsTask *task)
{
    return ts_task_runs_softirqs(task) ||
           ts_spellings_contain(
               "kworker/*|migration/*|cpuhp/*|watchdog/*|irq_work/*|rcu_*|kcompactd*|khugepaged|"
               "kthreadd|sugov:*",
               task->name) ||
           ts_glob_matches("rcu[bco]*/*", task->name);
}
