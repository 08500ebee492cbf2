#include "compare/run-digest.h"

#include "analyses/cycles/deadlines.h"
#include "base/bulk.h"
#include "compare/distributions.h"
#include "compare/measuring.h"
#include "model/gap-notes.h"
#include "query/lane.h"

#include <math.h>

#define DETAILS_PER_BLOCK 900

/* The end of "kworker/u8:2" or "pool-17", but not of "duty10". */
#define WORKER_NUMBER "(?<=[-_/:#. ])u?[0-9][-_/:.0-9]*H?$"

char *ts_pooled_name(TsOptions *options, const char *name)
{
    static GRegex *worker_number;
    if (!ts_options_get(options, TS_POOL_WORKERS_OPTION, NULL))
        return g_strdup(name);
    if (g_once_init_enter(&worker_number))
        g_once_init_leave(&worker_number, g_regex_new(WORKER_NUMBER, 0, 0, NULL));
    return g_regex_replace_literal(worker_number, name, -1, 0, "*", 0, NULL);
}

const TsSubjectName *ts_measuring_name(TsMeasuring *measuring, const TsSubjectName *name)
{
    TsRunDigest *digest = measuring->digest;
    TsSubjectFigures *kept = g_hash_table_lookup(digest->subjects_by_key, name->key);
    if (kept)
        return &kept->name;
    kept = TS_NEW(TsSubjectFigures, .name = {.key = g_string_chunk_insert_const(digest->strings, name->key),
                                             .title = g_string_chunk_insert_const(digest->strings, name->title),
                                             .owner = g_string_chunk_insert_const(digest->strings, name->owner),
                                             .is_sum = name->is_sum});
    g_ptr_array_add(digest->subjects, kept);
    g_hash_table_insert(digest->subjects_by_key, (gpointer)kept->name.key, kept);
    return &kept->name;
}

const TsSubjectName *ts_measuring_plain_name(TsMeasuring *measuring, const char *name)
{
    return ts_measuring_name(measuring, &(TsSubjectName){name, name, name});
}

static void free_subject(gpointer data)
{
    TsSubjectFigures *subject = data;
    g_free(subject->figures);
    g_free(subject);
}

static const TsFigure *find_figure(const TsSubjectFigures *subject, guint metric)
{
    for (guint i = 0; subject && i < subject->n_figures; i++)
        if (subject->figures[i].metric == metric)
            return &subject->figures[i];
    return NULL;
}

void ts_measuring_declare(TsMeasuring *measuring, guint first_metric, guint n_metrics, const char *lack)
{
    for (guint i = first_metric; i < first_metric + n_metrics; i++) {
        TsMetricFigures *metric = &measuring->digest->metrics[i];
        if (lack)
            metric->lack = g_string_chunk_insert_const(measuring->digest->strings, lack);
        else
            metric->is_told = TRUE;
    }
}

/* The windows of a figure that is a lower bound may be so too. Those of any other must be whole. */
static float window_value(const TsFigure *whole, double value, gboolean is_in_view)
{
    return is_in_view || whole->doubts & TS_DOUBT_GAP ? (float)value : NAN;
}

static TsFigureDetail *keep_detail(TsRunDigest *digest, const TsFigureDetail *detail)
{
    const guint place = digest->n_details++ % DETAILS_PER_BLOCK;
    if (place == 0)
        g_ptr_array_add(digest->detail_blocks, ts_bulk_new(TsFigureDetail, DETAILS_PER_BLOCK));
    TsFigureDetail *block = digest->detail_blocks->pdata[digest->detail_blocks->len - 1];
    block[place] = *detail;
    return &block[place];
}

void ts_measuring_put(TsMeasuring *measuring, guint metric, const TsTimeWindow *window, TsFigure figure,
                      const TsFigureDetail *detail)
{
    TsSubjectFigures *subject = (TsSubjectFigures *)figure.subject;
    if (!measuring->digest->metrics[metric].is_told || !isfinite(figure.value))
        return;
    if (window->number != TS_WHOLE_RUN) {
        const TsFigure *whole = find_figure(subject, metric);
        if (whole)
            whole->detail->windows[window->number] =
                window_value(whole, figure.value, !(figure.doubts & TS_DOUBT_GAP));
        return;
    }
    figure.detail = measuring->n_windows > 0 ? keep_detail(measuring->digest, detail) : NULL;
    const gboolean is_amount = ts_metric_is_amount(ts_metric(metric));
    for (guint i = 0; i < measuring->n_windows; i++)
        figure.detail->windows[i] =
            window_value(&figure, is_amount && measuring->windows[i].awake_ns > 0 ? 0 : NAN,
                         measuring->windows[i].is_in_view);
    figure.metric = metric;
    subject->figures = g_renew(TsFigure, subject->figures, subject->n_figures + 1);
    subject->figures[subject->n_figures++] = figure;
    measuring->digest->metrics[metric].has_figures = TRUE;
}

TsDoubts ts_measuring_doubts(const TsMeasuring *measuring, const TsTimeWindow *window, const TsTask *task)
{
    if (!ts_time_window_shows_task(window, task))
        return TS_DOUBT_GAP;
    const gboolean has_gaps = measuring->digest->has_losses || measuring->digest->is_partly_traced;
    return has_gaps && window->number == TS_WHOLE_RUN &&
                   ts_task_first_unseen(task, window->schedule->coverage, window->range.begin,
                                        window->range.end) != TS_NO_TIME
               ? TS_DOUBT_UNSEEN
               : 0;
}

/* Applications may log before and after the kernel's tracer, and that time must not thin the rates. */
static TsQuery *clip_to_known_time(TsTrace *trace, const TsQuery *query)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    TsQuery *clipped = ts_query_copy(query);
    gint64 begin = G_MAXINT64;
    gint64 end = G_MININT64;
    for (const TsSpans *spans = schedule->cpus; spans < schedule->cpus + schedule->n_cpus; spans++) {
        guint first = 0;
        guint last = spans->n;
        while (first < last && spans->values[first].kind == TS_SPAN_UNKNOWN)
            first++;
        while (last > first && spans->values[last - 1].kind == TS_SPAN_UNKNOWN)
            last--;
        begin = first < last ? MIN(begin, spans->times[first]) : begin;
        end = first < last ? MAX(end, spans->times[last]) : end;
    }
    if (begin < end && (schedule->evidence & TS_HAS_SWITCHES))
        ts_query_set_range(clipped, trace, MAX(begin, query->range.begin), MIN(end, query->range.end));
    return clipped;
}

/* The options of lanes, such as PELT's half-life, mean the same to a report as to the comparison. */
static gboolean changes_no_figure(gpointer name, gpointer value, gpointer data)
{
    return !ts_is_lane_option(name) && !g_str_equal(name, TS_POOL_WORKERS_OPTION);
}

static gboolean differs_in(gpointer name, gpointer value, gpointer others)
{
    return !changes_no_figure(name, NULL, NULL) && g_strcmp0(value, ts_options_get(others, name, NULL)) != 0;
}

gboolean ts_run_digest_fits(const TsRunDigest *digest, TsOptions *options)
{
    return !g_hash_table_find(digest->options, differs_in, options) &&
           !g_hash_table_find(options, differs_in, digest->options);
}

static TsRunDigest *new_empty(TsTrace *trace, const TsQuery *query, const TsTimeWindow *whole)
{
    const TsStore *store = ts_trace_store(trace);
    const char *resolution = ts_store_property(store, TS_PROPERTY_RESOLUTION_NS);
    TsRunDigest *digest = g_atomic_rc_box_new(TsRunDigest);
    *digest = (TsRunDigest){
        .path = g_strdup(ts_trace_path(trace)),
        .title = g_strdup(ts_trace_title(trace)),
        .options = ts_options_copy(query->options),
        .range = whole->range,
        .seconds = (double)whole->awake_ns / 1e9,
        .resolution_ns = MAX(resolution ? g_ascii_strtoll(resolution, NULL, 10) : 1, 1),
        .is_in_view = whole->is_in_view,
        .is_partly_traced = ts_is_partly_traced(trace),
        .has_losses = ts_may_have_lost_scheduling(trace),
        .has_foreign_clock = ts_store_property(store, TS_PROPERTY_CLOCK_IS_NOT_NS) != NULL,
        .has_wakeups = whole->schedule->n_wakeups > 0,
        .has_waking = ts_store_has_event(store, "sched_waking"),
        .metrics = g_new0(TsMetricFigures, ts_count_metrics()),
        .subjects = g_ptr_array_new_with_free_func(free_subject),
        .subjects_by_key = g_hash_table_new(g_str_hash, g_str_equal),
        .strings = g_string_chunk_new(4096),
        .detail_blocks = g_ptr_array_new_with_free_func(ts_bulk_free),
        .populations = g_ptr_array_new_with_free_func((GDestroyNotify)ts_population_free),
    };
    return digest;
}

static void name_tasks(TsMeasuring *measuring)
{
    static const char *const all_tasks = N_("All tasks");
    const TsSchedule *schedule = ts_trace_schedule(measuring->trace);
    measuring->all_tasks =
        ts_measuring_name(measuring, &(TsSubjectName){all_tasks, _(all_tasks), all_tasks, .is_sum = TRUE});
    for (guint i = 0; i < schedule->n_tasks; i++) {
        if (!ts_query_has_task(measuring->query, schedule->tasks[i]))
            continue;
        g_autofree char *name = ts_pooled_name(measuring->query->options, schedule->tasks[i]->name);
        measuring->task_names[i] = ts_measuring_plain_name(measuring, name);
    }
}

TsRunDigest *ts_run_digest_new(TsTrace *trace, const TsQuery *query, gboolean has_detail,
                               GCancellable *cancellable, GError **error)
{
    g_autoptr(TsQuery) known = clip_to_known_time(trace, query);
    if (known->range.end <= known->range.begin) {
        ts_fail(error, TS_ERROR_INPUT, _("There is no time to compare in %s"), ts_trace_title(trace));
        return NULL;
    }
    gint64 deadline;
    if (!ts_parse_deadline(known->options, &deadline, error))
        return NULL;
    g_hash_table_foreach_remove(known->options, changes_no_figure, NULL);
    g_autofree const TsSubjectName **task_names =
        g_new0(const TsSubjectName *, ts_trace_schedule(trace)->n_tasks);
    TsMeasuring measuring = {
        .trace = trace,
        .query = known,
        .windows[TS_WHOLE_RUN] = ts_find_time_window(trace, known, TS_WHOLE_RUN),
        .n_windows = has_detail ? TS_N_WINDOWS : 0,
        .task_names = task_names,
        .given_deadline = deadline,
        .cancellable = cancellable,
    };
    for (guint i = 0; i < measuring.n_windows; i++)
        measuring.windows[i] = ts_find_time_window(trace, known, i);
    g_autoptr(TsRunDigest) digest = measuring.digest =
        new_empty(trace, known, &measuring.windows[TS_WHOLE_RUN]);
    digest->trace = has_detail ? g_object_ref(trace) : NULL;
    name_tasks(&measuring);
    ts_measure_tasks(&measuring);
    ts_measure_distributions(&measuring);
    ts_measure_reports(&measuring);
    return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL : g_steal_pointer(&digest);
}

TsRunDigest *ts_run_digest_ref(TsRunDigest *digest)
{
    return g_atomic_rc_box_acquire(digest);
}

static void clear_digest(gpointer data)
{
    TsRunDigest *digest = data;
    for (guint i = 0; i < ts_count_metrics(); i++)
        g_clear_pointer(&digest->metrics[i].owners, g_hash_table_unref);
    g_free(digest->metrics);
    g_ptr_array_unref(digest->populations);
    g_ptr_array_unref(digest->detail_blocks);
    g_hash_table_unref(digest->subjects_by_key);
    g_ptr_array_unref(digest->subjects);
    g_string_chunk_free(digest->strings);
    g_hash_table_unref(digest->options);
    g_clear_object(&digest->trace);
    g_free(digest->path);
    g_free(digest->title);
}

void ts_run_digest_unref(TsRunDigest *digest)
{
    if (digest)
        g_atomic_rc_box_release_full(digest, clear_digest);
}

const TsFigure *ts_run_digest_find(const TsRunDigest *digest, const TsMetric *metric,
                                   const TsSubjectName *subject)
{
    return find_figure(g_hash_table_lookup(digest->subjects_by_key, subject->key), metric->index);
}

gboolean ts_run_digest_tells(const TsRunDigest *digest, const TsMetric *metric, const TsSubjectName *subject)
{
    const TsMetricFigures *own = &digest->metrics[metric->index];
    return own->is_told && (!own->owners || g_hash_table_contains(own->owners, subject->owner));
}

TsFigure ts_run_digest_figure(const TsRunDigest *digest, const TsMetric *metric, const TsSubjectName *subject)
{
    const TsFigure *figure = ts_run_digest_find(digest, metric, subject);
    if (figure)
        return *figure;
    return (TsFigure){
        .subject = subject,
        .value = ts_metric_is_amount(metric) && ts_run_digest_tells(digest, metric, subject) ? 0 : NAN,
        .doubts = digest->is_in_view ? 0 : TS_DOUBT_GAP,
    };
}
