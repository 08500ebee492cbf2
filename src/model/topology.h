/* What the trace, or the user, says about its CPUs. Each array has a number for every CPU; free it with
 * g_free(). */
#pragma once

#include "model/trace.h"

/* The scale of utilisation and capacity. */
#define TS_FULL_CAPACITY 1024.0

/* Reads "450,450,1024,1024". */
guint *ts_parse_capacities(const char *text, guint n_cpus, GError **error);

/* From the trace's header. NULL if that does not tell. */
guint *ts_trace_capacities(TsTrace *trace);

/* `property` is one of TS_PROPERTY_CPU_*. NULL if the trace does not tell. */
guint *ts_trace_cpu_numbers(TsTrace *trace, const char *property);
