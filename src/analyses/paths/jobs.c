#include "analyses/paths/jobs.h"

#include "base/bulk-array.h"
#include "base/ordering.h"
#include "model/function-name.h"
#include "model/logger.h"
#include "model/tracks/slices.h"

/* Of the kernel's own dev_t. */
#define MINOR_BITS 20

/* Each maps a CPU or a task to a TsBulkArray of TsJob, by first event. */
struct TsJobs {
    GHashTable *timers;
    GHashTable *requests;
    GHashTable *works;
    TsLabels *names;
};

typedef struct {
    TsTrace *trace;
    TsJobs *jobs;
    const TsCoverage *coverage;
    guint32 *open_timers; /* by CPU: the place of the innermost, plus one */
    GHashTable *queued;   /* from a work item's address to its event */
} Builder;

static TsBulkArray *list_of(GHashTable *lists, guint owner)
{
    return g_hash_table_lookup(lists, GUINT_TO_POINTER(owner));
}

/* Returns its place, plus one. It holds no other event until it is ended. */
static guint32 begin_job(GHashTable *lists, guint owner, TsJob job)
{
    if (!list_of(lists, owner))
        g_hash_table_insert(lists, GUINT_TO_POINTER(owner), TS_BULK_ARRAY_OF(TsJob));
    job.last_event = job.first_event;
    TsBulkArray *list = list_of(lists, owner);
    ts_bulk_array_append(list, job);
    return list->len;
}

static const char *intern(const Builder *builder, TsText name)
{
    return name.length > 0 ? ts_labels_name(builder->jobs->names, ts_labels_add(builder->jobs->names, name))
                           : NULL;
}

static gint64 time_of(const Builder *builder, guint32 event)
{
    return ts_store_slot(ts_trace_store(builder->trace), event)->time;
}

static void on_timer_entry(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    Builder *builder = state;
    if (event->cpu >= ts_trace_store(builder->trace)->n_cpus)
        return;
    const char *name = intern(builder, ts_event_function_name(builder->trace, event, fields[0]));
    guint32 *open = &builder->open_timers[event->cpu];
    /* Timers nest two deep at most, so a third shows that exits are missing. */
    const gboolean can_nest =
        *open > 0 && g_array_index(list_of(builder->jobs->timers, event->cpu), TsJob, *open - 1).outer == 0;
    *open = begin_job(builder->jobs->timers, event->cpu,
                      (TsJob){.first_event = index, .outer = can_nest ? *open : 0, .name = name});
}

static void on_timer_exit(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    Builder *builder = state;
    if (event->cpu >= ts_trace_store(builder->trace)->n_cpus || builder->open_timers[event->cpu] == 0)
        return;
    TsJob *job =
        &g_array_index(list_of(builder->jobs->timers, event->cpu), TsJob, builder->open_timers[event->cpu] - 1);
    if (ts_coverage_is_whole(builder->coverage, event->cpu, time_of(builder, job->first_event), event->time))
        job->last_event = index;
    builder->open_timers[event->cpu] = job->outer;
}

static void on_request(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    Builder *builder = state;
    const guint32 device = ts_event_int(event, fields[0], 0);
    char number[sizeof "4095:1048575"] = "";
    if (device > 0)
        g_snprintf(number, sizeof number, "%u:%u", device >> MINOR_BITS, device & ((1U << MINOR_BITS) - 1));
    begin_job(builder->jobs->requests, event->cpu,
              (TsJob){.first_event = index, .name = intern(builder, ts_text_of(number))});
}

static void on_queued(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Builder *builder = state;
    const gint64 address = ts_event_int(event, fields[0], 0);
    if (address != 0)
        g_hash_table_insert(builder->queued, g_memdup2(&address, sizeof address), GUINT_TO_POINTER(index));
}

static void on_work_start(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Builder *builder = state;
    const TsTask *worker = ts_schedule_logger(ts_trace_schedule(builder->trace), event);
    const gint64 address = ts_event_int(event, fields[0], 0);
    gpointer queued;
    if (!g_hash_table_lookup_extended(builder->queued, &address, NULL, &queued))
        return;
    g_hash_table_remove(builder->queued, &address);
    /* In a gap it may have run, and have been queued again. */
    if (worker && ts_coverage_is_whole(builder->coverage, TS_NO_CPU, time_of(builder, GPOINTER_TO_UINT(queued)),
                                       event->time))
        begin_job(builder->jobs->works, worker->index,
                  (TsJob){.first_event = index, .queued_by = GPOINTER_TO_UINT(queued)});
}

static void on_work_end(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Builder *builder = state;
    const TsTask *worker = ts_schedule_logger(ts_trace_schedule(builder->trace), event);
    TsBulkArray *works = worker ? list_of(builder->jobs->works, worker->index) : NULL;
    TsJob *job = works ? &g_array_index(works, TsJob, works->len - 1) : NULL;
    if (job && job->last_event == job->first_event &&
        ts_task_first_unseen(worker, builder->coverage, time_of(builder, job->first_event), event->time) ==
            TS_NO_TIME)
        job->last_event = index;
}

static GHashTable *new_lists(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)ts_bulk_array_free);
}

static gpointer build_jobs(TsTrace *trace, GCancellable *cancellable)
{
    static const TsEventRule rules[] = {
        {"hrtimer_expire_entry|timer_hrtimer_expire_entry|timer_expire_entry", on_timer_entry, {"function"}},
        {"hrtimer_expire_exit|timer_hrtimer_expire_exit|timer_expire_exit", on_timer_exit},
        {"block_rq_complete|block_bio_complete", on_request, {"dev"}},
        {"workqueue_queue_work", on_queued, {"work"}},
        {"workqueue_execute_start", on_work_start, {"work"}},
        {"workqueue_execute_end", on_work_end},
    };
    TsJobs *jobs = TS_NEW(TsJobs, .timers = new_lists(), .requests = new_lists(), .works = new_lists(),
                          .names = ts_labels_new());
    g_autofree guint32 *open_timers = g_new0(guint32, ts_trace_store(trace)->n_cpus);
    g_autoptr(GHashTable) queued = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Builder builder = {.trace = trace, .jobs = jobs, .open_timers = open_timers, .queued = queued};
    g_autoptr(TsScan) scan = ts_scan_new(ts_trace_store(trace));
    ts_scan_add_rules(scan, rules, G_N_ELEMENTS(rules), &builder);
    g_autoptr(TsCoverage) coverage = ts_trace_coverage(trace, scan);
    builder.coverage = coverage;
    ts_scan_run(scan, cancellable);
    return jobs;
}

static void free_jobs(gpointer data)
{
    TsJobs *jobs = data;
    g_hash_table_unref(jobs->timers);
    g_hash_table_unref(jobs->requests);
    g_hash_table_unref(jobs->works);
    ts_labels_free(jobs->names);
    g_free(jobs);
}

const TsJobs *ts_jobs(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {build_jobs, free_jobs};
    return ts_trace_layer(trace, &layer, cancellable);
}

static const TsJob *last_begun(const TsBulkArray *list, guint32 event)
{
    const guint next = list ? TS_BISECT(i, 0, list->len, g_array_index(list, TsJob, i).first_event < event) : 0;
    return next > 0 ? &g_array_index(list, TsJob, next - 1) : NULL;
}

const TsJob *ts_jobs_timer_at(const TsJobs *jobs, guint cpu, guint32 event)
{
    const TsBulkArray *timers = list_of(jobs->timers, cpu);
    const TsJob *job = last_begun(timers, event);
    if (job && job->last_event < event && job->outer > 0)
        job = &g_array_index(timers, TsJob, job->outer - 1);
    return job && job->last_event >= event ? job : NULL;
}

const TsJob *ts_jobs_request_before(const TsJobs *jobs, guint cpu, guint32 event)
{
    return last_begun(list_of(jobs->requests, cpu), event);
}

const TsJob *ts_jobs_work_at(const TsJobs *jobs, guint task, guint32 event)
{
    const TsJob *job = last_begun(list_of(jobs->works, task), event);
    return job && job->last_event >= event ? job : NULL;
}
