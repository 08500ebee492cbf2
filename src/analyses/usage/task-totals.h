/* What each task did in the range of a query, summed up. */
#pragma once

#include "analyses/waits/waits.h"
#include "query/query.h"
#include "query/table.h"

typedef struct {
    guint cpu;
    long double ns;
} TsCpuShare;

/* Of a task, or of several. The times of many tasks may pass what an integer holds. */
typedef struct {
    const TsTask *task; /* of several, the first */
    const char *cgroup; /* its last, or NULL */
    long double ns[TS_N_SPAN_KINDS];
    long double elsewhere_ns;
    long double throttled_ns;
    gint64 worst_latency;
    TsWait worst_wait; /* if it has any */
    gint64 worst_open_wait;
    guint n_tasks;
    guint n_switch_ins;
    guint n_migrations;
    guint n_wakeups;
    guint n_wakeups_left_out;
    guint n_waits;
    TsTarget longest_run;
    GArray *shares; /* TsCpuShare, by CPU */
} TsTaskTotals;

static inline long double ts_totals_running(const TsTaskTotals *totals)
{
    return totals->ns[TS_SPAN_RUN] + totals->ns[TS_SPAN_OPEN_RUN];
}

typedef enum {
    TS_TOTALS_PLAIN = 0,
    TS_TOTALS_SPLIT_CGROUPS = 1 << 0, /* a task has one for each of its cgroups */
    TS_TOTALS_SKIP_SLEEPERS = 1 << 1, /* one that sleeps through the range, or first wakes after it, has none */
} TsTotalsFlags;

/* The TsTaskTotals of each task that the query keeps, the busiest first. Slow: call it in a worker. NULL only
 * if cancelled. */
GArray *ts_total_tasks(TsTrace *trace, const TsQuery *query, TsTotalsFlags flags, GCancellable *cancellable);

/* Sums those that have equal keys, and again puts the busiest first. */
typedef gconstpointer (*TsTotalsKeyFunc)(gconstpointer context, const TsTaskTotals *totals);
GArray *ts_pool_totals(const GArray *totals, gconstpointer context, TsTotalsKeyFunc key_of, GHashFunc hash,
                       GEqualFunc equal);
