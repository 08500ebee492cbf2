/* What changed between two traces, most important first. docs/compare.md has the method. */
#pragma once

#include "reports/query.h"
#include "reports/table.h"

/* "pool-workers" and "all", both flags. They are read from the options of A's query. */
extern const TsOptionSpec ts_compare_options[];

/* Slow: call it in a worker. The table keeps both traces alive. A latency row's charts are the two histograms
 * overlaid and the causes that grew. NULL with `error` set if cancelled. */
TsTable *ts_compare(TsTrace *a, const TsQuery *query_a, TsTrace *b, const TsQuery *query_b,
                    GCancellable *cancellable, GError **error);

/* A telling instance of a row in trace A (`side` 0) or B (1), which is `trace`; TS_NO_TARGET where it has none.
 * The table may be a sorted one. */
TsTarget ts_compare_target(const TsTable *table, guint row, guint side, TsTrace *trace);
