/* What the trace, or the user, says about its CPUs. Each array has a number for every CPU; free it with
 * g_free(). */
#pragma once

#include "model/trace.h"

/* Reads "450,450,1024,1024". */
guint *ts_parse_capacities(const char *text, guint n_cpus, GError **error);

/* From the trace's header, else from its capacity events. NULL if it has neither. Slow: call it in a worker. */
guint *ts_trace_capacities(TsTrace *trace, GCancellable *cancellable);

/* `property` is one of TS_PROPERTY_CPU_*. NULL if the trace does not tell. */
guint *ts_trace_cpu_numbers(TsTrace *trace, const char *property);
