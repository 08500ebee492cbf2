/* Parts summed by their cause, and put into words. */
#pragma once

#include "analyses/waits/account.h"
#include "query/table.h"

typedef struct {
    TsPart longest;
    long double ns; /* over many waits it may pass an integer */
} TsCause;

/* Sums parts by whose time they were, their kind and their culprit or name. It belongs to one thread. */
typedef struct TsCauseSums TsCauseSums;

TsCauseSums *ts_cause_sums_new(void);
void ts_cause_sums_free(TsCauseSums *sums);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsCauseSums, ts_cause_sums_free)

TsPartSink ts_cause_sums_sink(TsCauseSums *sums);

/* The TsCauses so far, the largest first. The sums start afresh. */
GArray *ts_cause_sums_take(TsCauseSums *sums);

/* "task", "interrupt", "idle" and so on: the `cause` column. */
const char *ts_cause_kind_name(TsCauseKind kind);

/* For people, where it is clear whose time it was: "fifo-hog was running (real-time 80)". Free with g_free().
 */
char *ts_part_describe(TsTrace *trace, const TsPart *part);

/* The same with its task: "janitor was preempted by indexer (real-time 50)". Free with g_free(). */
char *ts_part_narrate(TsTrace *trace, const TsPart *part);
