/* Which tasks are one process. */
#pragma once

#include "model/trace.h"

/* The thread whose tid is the task's tgid; NULL if the trace does not show it. */
const TsTask *ts_task_leader(const TsSchedule *schedule, const TsTask *task);

/* That of its leader, or else its own. */
const char *ts_process_name(const TsSchedule *schedule, const TsTask *thread);

/* Equal for the threads of one process, even if its tgid is used again. A task whose process is not known has a
 * number of its own. */
gint ts_task_process_number(const TsSchedule *schedule, const TsTask *task);

guint ts_count_tasks_without_process(const TsSchedule *schedule);
