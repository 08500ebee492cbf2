/* The kernel's own threads, whose work no program waits for until they starve. */
#pragma once

#include "model/trace.h"

gboolean ts_task_keeps_house(const TsTask *task);

/* Whether it runs the softirqs or the timers that interrupts leave to it. FALSE for NULL. */
gboolean ts_task_runs_softirqs(const TsTask *task);
