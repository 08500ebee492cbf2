/* The thread that logged an event. */
#pragma once

#include "model/trace.h"

#define TS_IDLE_LOGGER "<idle>"

/* Where the event carries no pid, or one of a pid namespace, it is the CPU's owner. TS_NO_PID if that is not
 * known; 0 for idle. */
gint32 ts_event_tid(const TsSchedule *schedule, const TsEvent *event);

/* The same as a task; NULL for idle too. */
const TsTask *ts_schedule_logger(const TsSchedule *schedule, const TsEvent *event);

/* Its name: TS_IDLE_LOGGER for idle, and NULL if it is not known. */
const char *ts_event_task_name(TsTrace *trace, const TsEvent *event);
