/* The events of the kernel's timerlat and osnoise tracers. A trace of these is of use without the scheduler's.
 */
#pragma once

#include "store/store.h"

/* The tracer's own event, and the tracepoint that newer kernels have besides. */
#define TS_TIMERLAT_EVENTS "timerlat|timerlat_sample"
#define TS_OSNOISE_EVENTS "osnoise|osnoise_sample"

#define TS_TIMERLAT_COMMAND "sudo rtla timerlat top -a 100"
#define TS_OSNOISE_COMMAND "sudo rtla osnoise top -s 100 -t"

/* One of those two, or a wakeup tracer. */
static inline gboolean ts_is_of_latency_tracer(const TsStore *store)
{
    return ts_store_has_event(store, TS_TIMERLAT_EVENTS "|" TS_OSNOISE_EVENTS "|sample_threshold|wakeup");
}

/* The command that records a trace like this one; NULL unless it is of timerlat or osnoise. */
static inline const char *ts_latency_tracer_command(const TsStore *store)
{
    if (ts_store_has_event(store, TS_TIMERLAT_EVENTS))
        return TS_TIMERLAT_COMMAND;
    return ts_store_has_event(store, TS_OSNOISE_EVENTS "|sample_threshold") ? TS_OSNOISE_COMMAND : NULL;
}
