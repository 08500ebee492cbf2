/* What changed between two traces, most important first. docs/compare.md has the method. */
#pragma once

#include "compare/side.h"
#include "query/query.h"
#include "query/table.h"

/* "pool-workers" and "all", both flags. They are read from the options of A's query. */
extern const TsOptionSpec ts_compare_options[];

/* Slow: call it in a worker. The table keeps both traces alive. A latency row's charts are the two histograms
 * overlaid and the causes that grew. NULL with `error` set if cancelled. */
TsTable *ts_compare(TsTrace *a, const TsQuery *query_a, TsTrace *b, const TsQuery *query_b,
                    GCancellable *cancellable, GError **error);

/* A telling instance of a row in `trace`, which is that of `side`; TS_NO_TARGET where it has none. The table
 * may be a sorted one. */
TsTarget ts_compare_target(const TsTable *table, guint row, TsSide side, TsTrace *trace);

/* The option that holds limits such as "wake_latency_p99_ns>5ms", one on each line. A row that passes one is
 * always listed, with "failed" set. */
#define TS_COMPARE_LIMITS_OPTION "fail-if"

/* Refuses a limit that is not well formed. Quick. */
gboolean ts_compare_check_limit(const char *text, GError **error);
