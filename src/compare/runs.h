/* The repeated runs of one side, as a GPtrArray of TsRunDigest that does not change. */
#pragma once

#include "compare/run-digest.h"

/* The functions are called on several threads at once. */
typedef struct {
    gboolean use_cache;
    TsOptions *options; /* for the whole of each run, unless there is `new_query`; may be NULL */
    TsQuery *(*new_query)(TsTrace *trace, gpointer data, GError **error);
    void (*count_run)(gpointer data); /* after each run; may be NULL */
    gpointer data;
} TsRunSource;

/* Opens a few of `paths` at a time, measures each and closes it. Slow: call it in a worker. An error names the
 * run. */
GPtrArray *ts_measure_runs(const char *const *paths, const TsRunSource *source, GCancellable *cancellable,
                           GError **error);

/* The same runs with other options, which are measured again if those change their figures. */
GPtrArray *ts_refit_runs(GPtrArray *runs, TsOptions *options, GCancellable *cancellable, GError **error);

/* The run whose figures lie nearest to those of all, among those that can be read again. NULL if they all came
 * through pipes. */
const TsRunDigest *ts_typical_run(const GPtrArray *runs);

/* Free with g_strfreev(). */
GStrv ts_list_run_paths(const GPtrArray *runs);
