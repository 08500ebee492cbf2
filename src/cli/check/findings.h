/* What the passes of `timeslice check` have found. */
#pragma once

#include "query/table.h"

typedef enum {
    TS_VERDICT_NOTE, /* the trace declares it, or it does no harm */
    TS_VERDICT_FAULT,
} TsVerdict;

typedef struct {
    TsTable *table;
    guint n_faults;
} TsFindings;

TsTable *ts_findings_table_new(TsTrace *trace);

/* Adds nothing for a `count` of 0; below 0 it is not known. `first_time` may be TS_NO_TIME. Takes `detail`. */
void ts_findings_add(TsFindings *findings, TsVerdict verdict, const char *kind, gint64 count, gint64 first_time,
                     char *detail);

/* Counts the events, and looks at each stream's timestamps and at the merged order. */
void ts_check_streams(TsTrace *trace, TsFindings *findings);

/* Holds the indexed state at sampled times against a replay from the start. */
void ts_check_seeks(TsTrace *trace, TsFindings *findings);
