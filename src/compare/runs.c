#include "compare/runs.h"

#include "base/parallel.h"
#include "loader/loader.h"

#include <math.h>

/* Each one that is open takes a trace's memory. */
#define MAX_OPEN_RUNS 4

typedef struct {
    const char *const *paths;
    const TsRunSource *source;
    GCancellable *cancellable;
    GPtrArray *digests;
    GError **errors; /* by run */
    gint next;
    gint has_failed;
} Batch;

static TsQuery *new_query(const TsRunSource *source, TsTrace *trace, GError **error)
{
    if (source->new_query)
        return source->new_query(trace, source->data, error);
    TsQuery *query = ts_query_new(trace);
    if (source->options) {
        g_hash_table_unref(query->options);
        query->options = ts_options_copy(source->options);
    }
    return query;
}

static TsRunDigest *measure_run(const Batch *batch, const char *path, GError **error)
{
    g_autoptr(TsLoader) loader = ts_loader_new(path);
    ts_loader_set_use_cache(loader, batch->source->use_cache);
    g_autoptr(TsTrace) trace = ts_loader_load(loader, batch->cancellable, error);
    if (!trace)
        return NULL;
    g_autoptr(TsQuery) query = new_query(batch->source, trace, error);
    if (!query) {
        g_prefix_error(error, "%s: ", ts_trace_title(trace));
        return NULL;
    }
    TsRunDigest *digest = ts_run_digest_new(trace, query, FALSE, batch->cancellable, error);
    if (digest)
        digest->was_cached = batch->source->use_cache;
    return digest;
}

static void take_runs(guint job, gpointer data)
{
    Batch *batch = data;
    for (guint run; !g_atomic_int_get(&batch->has_failed) &&
                    (run = g_atomic_int_add(&batch->next, 1)) < batch->digests->len;) {
        batch->digests->pdata[run] = measure_run(batch, batch->paths[run], &batch->errors[run]);
        if (!batch->digests->pdata[run])
            g_atomic_int_set(&batch->has_failed, TRUE);
        else if (batch->source->count_run)
            batch->source->count_run(batch->source->data);
    }
}

GPtrArray *ts_measure_runs(const char *const *paths, const TsRunSource *source, GCancellable *cancellable,
                           GError **error)
{
    const guint n = g_strv_length((GStrv)paths);
    g_autoptr(GPtrArray) digests = g_ptr_array_new_with_free_func((GDestroyNotify)ts_run_digest_unref);
    g_autofree GError **errors = g_new0(GError *, n);
    g_ptr_array_set_size(digests, (int)n);
    Batch batch = {
        .paths = paths, .source = source, .cancellable = cancellable, .digests = digests, .errors = errors};
    ts_parallel_for(MIN(n, MAX_OPEN_RUNS), take_runs, &batch);
    for (guint run = 0; run < n; run++) {
        if (errors[run] && error && !*error)
            g_propagate_error(error, g_steal_pointer(&errors[run]));
        g_clear_error(&errors[run]);
    }
    return batch.has_failed ? NULL : g_steal_pointer(&digests);
}

GPtrArray *ts_refit_runs(GPtrArray *runs, TsOptions *options, GCancellable *cancellable, GError **error)
{
    const TsRunDigest *first = runs->pdata[0];
    if (ts_run_digest_fits(first, options))
        return g_ptr_array_ref(runs);
    g_auto(GStrv) paths = ts_list_run_paths(runs);
    const TsRunSource source = {.use_cache = first->was_cached, .options = options};
    return ts_measure_runs((const char *const *)paths, &source, cancellable, error);
}

/* Two runs always lie equally far from their mean, and rounding must not choose between them. */
#define ROUNDING 1e-9

/* Adds how far each run lies from the mean, as a share of how far they all do. */
static void add_distances(const GPtrArray *runs, const TsMetric *metric, const TsSubjectName *subject,
                          double *values, double *distances)
{
    double mean = 0;
    for (guint run = 0; run < runs->len; run++) {
        values[run] = ts_run_digest_figure(runs->pdata[run], metric, subject).value;
        mean += values[run] / runs->len;
    }
    double total = 0;
    for (guint run = 0; run < runs->len; run++)
        total += fabs(values[run] - mean);
    /* A figure that is too small to matter does not choose the run. */
    const double weight = ts_metric_weigh(metric, mean);
    for (guint run = 0; total > 0 && run < runs->len; run++)
        distances[run] += weight * fabs(values[run] - mean) / total;
}

static gboolean can_be_read_again(const char *path)
{
    return !g_str_equal(path, "-") && g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);
}

const TsRunDigest *ts_typical_run(const GPtrArray *runs)
{
    g_autofree double *values = g_new(double, runs->len);
    g_autofree double *distances = g_new0(double, runs->len);
    const TsRunDigest *first = runs->pdata[0];
    TS_FOR_EACH_POINTER (const TsSubjectFigures, subject, first->subjects)
        for (guint i = 0; i < subject->n_figures; i++)
            add_distances(runs, ts_metric(subject->figures[i].metric), &subject->name, values, distances);
    const TsRunDigest *typical = NULL;
    double least = INFINITY;
    for (guint run = 0; run < runs->len; run++) {
        const TsRunDigest *digest = runs->pdata[run];
        if (distances[run] < least * (1 - ROUNDING) && can_be_read_again(digest->path)) {
            least = distances[run];
            typical = digest;
        }
    }
    return typical;
}

GStrv ts_list_run_paths(const GPtrArray *runs)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    TS_FOR_EACH_POINTER (const TsRunDigest, run, runs)
        g_strv_builder_add(paths, run->path);
    return g_strv_builder_end(paths);
}
