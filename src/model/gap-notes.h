/* What a trace does not show, why, and how to record it better: the words that every front end uses. */
#pragma once

#include "model/trace.h"

/* All the gaps of one cause. */
typedef struct {
    TsGapCause cause;
    guint count;
    gint64 first_time;
    gint64 longest_ns;
    GArray *cpus;       /* guint, in order */
    gboolean is_slight; /* as in any recording, whose CPUs do not start and stop at one moment */
    char *text;         /* translated sentences: what is missing, and what to do about it */
} TsGapNote;

/* A TsGapNote for each cause that the trace has. The array owns what they hold. See ts_trace_gap_notes(). */
GArray *ts_list_gap_notes(TsTrace *trace);

/* Whether more than a slight gap hides events, apart from those that were lost. */
gboolean ts_is_partly_traced(TsTrace *trace);

/* As ts_trace_has_losses(), but for skipped hooks that the schedule does not rest on. */
gboolean ts_may_have_lost_scheduling(TsTrace *trace);

/* "late-start": the same in every language. */
const char *ts_gap_cause_name(TsGapCause cause);

/* Translated: "The CPU was offline". */
const char *ts_gap_cause_phrase(TsGapCause cause);

/* Why the schedule does not know what a CPU (any, for TS_NO_CPU) did for most of a range; NULL if no gap is the
 * reason. */
const TsGap *ts_find_gap(const TsSchedule *schedule, guint cpu, gint64 begin, gint64 end);

/* The share of all CPUs' time that is in no gap that hides events, from 0 to 1. */
double ts_covered_share(const TsSchedule *schedule);

/* "Whole" or "74.9 % of CPU time". Free with g_free(). */
char *ts_describe_coverage(const TsSchedule *schedule);
