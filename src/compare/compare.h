/* What changed between two traces or two sets of runs, most important first. docs/compare.md has the method. */
#pragma once

#include "compare/side.h"
#include "query/query.h"
#include "query/table.h"

/* "pool-workers" and "all", both flags. */
extern const TsOptionSpec ts_compare_options[];

/* The option that holds limits such as "wake_latency_p99_ns>5ms", one on each line. A row that does not hold
 * one is always listed, and has "failed" set if that should fail a script. */
#define TS_COMPARE_LIMITS_OPTION "fail-if"

/* The flag with which a row fails unless it is known to hold its limits. */
#define TS_COMPARE_STRICT_OPTION "strict"

typedef struct {
    GPtrArray *runs; /* from ts_measure_runs(); NULL if `trace` is the only run */
    TsTrace *trace;  /* the run that rows take their instances and causes from; with `runs` it may be NULL */
    TsQuery *query;  /* for `trace` */
} TsComparedSide;

void ts_compared_sides_clear(TsComparedSide sides[TS_N_SIDES]);

/* Slow: call it in a worker. The table keeps the traces alive. NULL with `error` set if cancelled. */
TsTable *ts_compare_sides(const TsComparedSide sides[TS_N_SIDES], TsOptions *options, GCancellable *cancellable,
                          GError **error);

/* A telling instance of a row in `trace`, which is that of `side`; TS_NO_TARGET where it has none. The table
 * may be a sorted one. */
TsTarget ts_compare_target(const TsTable *table, guint row, TsSide side, TsTrace *trace);

/* Refuses a limit that is not well formed, names no metric, or has a unit that does not fit. Quick. */
gboolean ts_compare_check_limit(const char *text, GError **error);
