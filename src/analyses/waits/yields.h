/* A SCHED_DEADLINE task starts the same timer when it yields as when its budget runs out. */
#pragma once

#include "analyses/interrupts/interrupts.h"

/* Whether the trace has the calls of sched_yield. Without them, yields are inferred. */
gboolean ts_has_yield_calls(const TsStore *store);

/* Whether the task that started that timer, in the event at `index`, had yielded. */
gboolean ts_timer_start_is_yield(const TsInterrupts *interrupts, guint32 index, gboolean has_yield_calls);
