/* The making of a digest. Each source of figures fills it for the whole run first, and then for each window. */
#pragma once

#include "compare/run-digest.h"

typedef struct {
    TsRunDigest *digest;
    TsTrace *trace;
    const TsQuery *query;
    TsTimeWindow windows[TS_N_WINDOWS + 1];
    guint n_windows; /* 0 without detail */
    const TsSubjectName *all_tasks;
    const TsSubjectName **task_names; /* by task; NULL for one that the query leaves out */
    gint64 given_deadline;            /* of cycles, or 0 */
    GCancellable *cancellable;
} TsMeasuring;

/* Copies the strings. Equal keys give one pointer. */
const TsSubjectName *ts_measuring_name(TsMeasuring *measuring, const TsSubjectName *name);

/* The same for a name from the trace. */
const TsSubjectName *ts_measuring_plain_name(TsMeasuring *measuring, const char *name);

/* Says that the run tells these metrics or, if `lack` is not NULL, which events it would need to. */
void ts_measuring_declare(TsMeasuring *measuring, guint first_metric, guint n_metrics, const char *lack);

/* The figure's subject is from ts_measuring_name(), and has no other of this metric and window. Does nothing
 * for a metric that the run does not tell. `detail` is read only for the whole run. */
void ts_measuring_put(TsMeasuring *measuring, guint metric, const TsTimeWindow *window, TsFigure figure,
                      const TsFigureDetail *detail);

/* What gaps leave in doubt about a task's figures. */
TsDoubts ts_measuring_doubts(const TsMeasuring *measuring, const TsTimeWindow *window, const TsTask *task);

/* The totals of tasks, processes and cgroups. */
void ts_measure_tasks(TsMeasuring *measuring);

/* The quantiles of latencies and slices. */
void ts_measure_distributions(TsMeasuring *measuring);

/* Every column that a report marks as a total or a level. */
void ts_measure_reports(TsMeasuring *measuring);
