#include "analyses/throttling/quota-probes.h"

#include "analyses/throttling/throttle-clues.h"
#include "base/ordering.h"
#include "model/cgroups.h"
#include "model/logger.h"

#define THROTTLE_EVENTS "throttle_cfs_rq|throttle_cfs_rq__return|throttle_cfs_rq__exit"
#define UNTHROTTLE_EVENTS "unthrottle_cfs_rq|unthrottle_cfs_rq__entry"

enum {
    FIELD_CPU,
    FIELD_CGROUP,
    FIELD_THROTTLED,
};

/* A time in which a cgroup's run queue on one CPU was throttled. */
typedef struct {
    TsRange range;
    const TsTask *evicted; /* who lost the CPU by it, or NULL */
    gboolean is_open;
} Closure;

typedef struct {
    guint64 cgroup;
    guint cpu;
    TsBulkArray *closures; /* by time */
    Closure pending;       /* its begin is TS_NO_TIME if there is none */
    gboolean is_pending_sure;
    gint64 last_seen; /* its last event */
} Queue;

typedef struct {
    const TsSchedule *schedule;
    const TsCgroups *cgroups;
    const TsCoverage *coverage;
    GPtrArray **queues;  /* for each CPU */
    GHashTable *members; /* from a task or a process to the Queue that showed its cgroup */
    TsRange probed;      /* from the first event to the last */
    gboolean is_probed_throughout;
} Probes;

static gboolean is_usable(const TsClass *klass, const char *events)
{
    return ts_class_matches(klass, events) && ts_field_is_integer(ts_class_find_field(klass, "cpu")) &&
           ts_field_is_integer(ts_class_find_field(klass, "cgroup"));
}

/* A probe that never fired is known only by its `name` among the enabled events. */
static gboolean has_probe(const TsStore *store, const char *events, const char *name)
{
    const char *enabled = ts_store_property(store, TS_PROPERTY_ENABLED_EVENTS);
    if (!ts_store_has_event(store, events))
        return enabled && ts_spellings_contain(enabled, name);
    for (guint i = 0; i < store->n_classes; i++)
        if (is_usable(&store->classes[i], events))
            return TRUE;
    return FALSE;
}

gboolean ts_has_quota_probes(const TsStore *store)
{
    return has_probe(store, THROTTLE_EVENTS, "throttle_cfs_rq") &&
           has_probe(store, UNTHROTTLE_EVENTS, "unthrottle_cfs_rq");
}

static void free_queue(gpointer queue)
{
    ts_bulk_array_free(((Queue *)queue)->closures);
    g_free(queue);
}

static Queue *find_queue(Probes *probes, const TsEvent *event, const TsField *const *fields)
{
    const guint64 cpu = ts_event_int(event, fields[FIELD_CPU], -1);
    const guint64 cgroup = ts_event_int(event, fields[FIELD_CGROUP], 0);
    if (cpu >= probes->schedule->n_cpus || cgroup == 0)
        return NULL;
    probes->probed = (TsRange){MIN(probes->probed.begin, event->time), event->time};
    TS_FOR_EACH_POINTER (Queue, queue, probes->queues[cpu])
        if (queue->cgroup == cgroup)
            return queue;
    Queue *queue = TS_NEW(Queue, .cgroup = cgroup, .cpu = cpu, .closures = TS_BULK_ARRAY_OF(Closure),
                          .pending.range.begin = TS_NO_TIME, .last_seen = TS_NO_TIME);
    g_ptr_array_add(probes->queues[cpu], queue);
    return queue;
}

/* Any CPU may unthrottle a queue, so a gap on any may hide the end. */
static void end_pending(const Probes *probes, Queue *queue, gint64 time, gboolean sees_end)
{
    Closure closure = queue->pending;
    queue->pending.range.begin = TS_NO_TIME;
    if (closure.range.begin == TS_NO_TIME)
        return;
    const gint64 gap = ts_coverage_first_unseen(probes->coverage, TS_NO_CPU, closure.range.begin, time);
    closure.range.end = gap == TS_NO_TIME ? time : gap;
    closure.is_open = gap != TS_NO_TIME || !sees_end;
    if (closure.range.end > closure.range.begin && (queue->is_pending_sure || !closure.is_open))
        ts_bulk_array_append(queue->closures, closure);
}

/* The function may return without throttling. Without its result, the last call before an unthrottle did. */
static void on_throttle(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    Probes *probes = state;
    Queue *queue = find_queue(probes, event, fields);
    if (!queue)
        return;
    /* It is not called for a queue that is throttled, so the end of the one before went unseen. */
    if (ts_coverage_first_unseen(probes->coverage, TS_NO_CPU, MAX(queue->last_seen, probes->schedule->begin),
                                 event->time) != TS_NO_TIME)
        end_pending(probes, queue, event->time, FALSE);
    const gboolean throttles = (guint8)ts_event_int(event, fields[FIELD_THROTTLED], TRUE) != 0;
    queue->pending = (Closure){
        .range.begin = throttles ? event->time : TS_NO_TIME,
        .evicted = event->cpu == queue->cpu ? ts_schedule_logger(probes->schedule, event) : NULL,
    };
    queue->is_pending_sure = ts_field_is_integer(fields[FIELD_THROTTLED]);
    queue->last_seen = event->time;
}

static void on_unthrottle(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    Probes *probes = state;
    Queue *queue = find_queue(probes, event, fields);
    if (!queue)
        return;
    Closure *last =
        queue->closures->len > 0 ? &g_array_index(queue->closures, Closure, queue->closures->len - 1) : NULL;
    if (queue->last_seen == TS_NO_TIME) {
        queue->pending.range.begin = probes->schedule->begin;
    } else if (queue->pending.range.begin == TS_NO_TIME && last && last->range.end == queue->last_seen) {
        /* The call before returned without unthrottling. */
        queue->pending = *last;
        queue->closures->len = queue->closures->len - 1;
    }
    end_pending(probes, queue, event->time, TRUE);
    queue->last_seen = event->time;
}

/* The first closure that ends after `time`. */
static guint seek_closure(const Queue *queue, gint64 time)
{
    return TS_BISECT(i, 0, queue->closures->len, g_array_index(queue->closures, Closure, i).range.end <= time);
}

/* Whether the closure can have held the task. One that gets the CPU meanwhile was not held: it is of another
 * cgroup, or its kernel lets it go on until it returns to user space. */
static gboolean holds(const Closure *closure, const TsStay *stay)
{
    return stay->limit == TS_THROTTLE_QUOTA && closure->range.begin < stay->range.end &&
           closure->range.end > stay->range.begin &&
           (closure->range.end <= stay->range.end ||
            !stay->task->states.values[MIN(stay->span + 1, stay->task->states.n - 1)].switched_in);
}

static gconstpointer key_of(const TsTask *task)
{
    return GINT_TO_POINTER(task->tgid > 0 ? task->tgid : task->tid);
}

static gboolean is_held_in(const Probes *probes, const Closure *closure, const Queue *queue, const TsTask *task,
                           gint64 time)
{
    const guint span = ts_spans_at(&task->states, time);
    TsStay stay;
    return span != TS_NO_SPAN && ts_stay_at(probes->schedule, task, span, &stay) && stay.cpu == queue->cpu &&
           holds(closure, &stay);
}

/* Few traces tell every task's cgroup, but the task that a closure takes off its CPU is in that one. */
static void learn_from_evictions(const Probes *probes, const Queue *queue)
{
    TS_FOR_EACH (const Closure, closure, queue->closures) {
        const TsTask *task = closure->evicted;
        /* The probe may share its timestamp with the switch. */
        const guint span = task ? ts_spans_at(&task->states, closure->range.begin - 1) : TS_NO_SPAN;
        const gint64 left = span != TS_NO_SPAN ? task->states.times[span + 1] : TS_NO_TIME;
        if (left != TS_NO_TIME && left - closure->range.begin <= TS_PROMPTLY_NS &&
            is_held_in(probes, closure, queue, task, left))
            g_hash_table_insert(probes->members, (gpointer)key_of(task), (gpointer)queue);
    }
}

/* So is a task that was passed over, if one cgroup alone can have held it. */
static void learn_from_inference(const Probes *probes, const TsThrottle *throttle)
{
    const TsTask *task = probes->schedule->tasks[throttle->task];
    if (throttle->kind != TS_THROTTLE_QUOTA || throttle->evidence == TS_THROTTLE_BY_COMPANY ||
        g_hash_table_contains(probes->members, key_of(task)))
        return;
    const Queue *holder = NULL;
    TS_FOR_EACH_POINTER (const Queue, queue, probes->queues[throttle->cpu]) {
        const guint next = seek_closure(queue, throttle->range.begin);
        if (next == queue->closures->len || !is_held_in(probes, &g_array_index(queue->closures, Closure, next),
                                                        queue, task, throttle->range.begin))
            continue;
        if (holder)
            return;
        holder = queue;
    }
    if (holder)
        g_hash_table_insert(probes->members, (gpointer)key_of(task), (gpointer)holder);
}

static gboolean is_member(const Probes *probes, const Queue *queue, const TsStay *stay)
{
    const char *limited = ts_cgroup_of_id(probes->cgroups, queue->cgroup);
    const char *own = ts_cgroup_of_task(probes->cgroups, stay->task->index, stay->range.begin);
    if (limited && own)
        return g_str_has_prefix(own, limited) && (own[strlen(limited)] == '\0' || own[strlen(limited)] == '/');
    const Queue *learnt = g_hash_table_lookup(probes->members, key_of(stay->task));
    return learnt && learnt->cgroup == queue->cgroup;
}

static void add_recorded(const Probes *probes, const TsStay *stay, TsBulkArray *recorded)
{
    TS_FOR_EACH_POINTER (const Queue, queue, probes->queues[stay->cpu]) {
        for (guint i = seek_closure(queue, stay->range.begin); i < queue->closures->len; i++) {
            const Closure *closure = &g_array_index(queue->closures, Closure, i);
            if (!holds(closure, stay) || !is_member(probes, queue, stay))
                break;
            const TsRange range = {MAX(closure->range.begin, stay->range.begin),
                                   MIN(closure->range.end, stay->range.end)};
            TsThrottle throttle = ts_stay_throttle(stay, range, TS_THROTTLE_BY_PROBES);
            throttle.is_open |= closure->is_open && range.end == closure->range.end;
            throttle.cgroup = ts_cgroup_of_id(probes->cgroups, queue->cgroup);
            throttle.cgroup_id = queue->cgroup;
            ts_bulk_array_append(recorded, throttle);
        }
    }
}

/* By task. */
static TsBulkArray *list_recorded(const Probes *probes, GCancellable *cancellable)
{
    TsBulkArray *recorded = TS_BULK_ARRAY_OF(TsThrottle);
    for (guint i = 0; i < probes->schedule->n_tasks && !g_cancellable_is_cancelled(cancellable); i++) {
        const TsTask *task = probes->schedule->tasks[i];
        TsStay stay;
        for (guint span = 0; span < task->states.n; span++)
            if (ts_stay_at(probes->schedule, task, span, &stay))
                add_recorded(probes, &stay, recorded);
    }
    return recorded;
}

/* Whether the probes tell what happened to the task in an inferred throttle. */
static gboolean is_superseded(const Probes *probes, const TsThrottle *throttle, const TsBulkArray *recorded)
{
    const TsRange range = throttle->range;
    if (throttle->kind != TS_THROTTLE_QUOTA ||
        ts_coverage_first_unseen(probes->coverage, TS_NO_CPU, range.begin, range.end) != TS_NO_TIME)
        return FALSE;
    const TsThrottle *items = (const TsThrottle *)recorded->data;
    const guint next = TS_BISECT(i, 0, recorded->len,
                                 items[i].task < throttle->task ||
                                     (items[i].task == throttle->task && items[i].range.end <= range.begin));
    if (next < recorded->len && items[next].task == throttle->task && items[next].range.begin < range.end)
        return TRUE;
    TS_FOR_EACH_POINTER (const Queue, queue, probes->queues[throttle->cpu]) {
        const guint place = seek_closure(queue, range.begin);
        /* It may have been this one, but the trace does not tell the task's cgroup. */
        if (place < queue->closures->len &&
            g_array_index(queue->closures, Closure, place).range.begin < range.end)
            return FALSE;
    }
    /* The end of a throttle would have fired one. */
    if (probes->is_probed_throughout && !throttle->is_open)
        return TRUE;
    return range.begin >= probes->probed.begin && range.end <= probes->probed.end;
}

static void replace_inferred(const Probes *probes, TsBulkArray *found, GCancellable *cancellable)
{
    for (guint cpu = 0; cpu < probes->schedule->n_cpus; cpu++)
        TS_FOR_EACH_POINTER (Queue, queue, probes->queues[cpu]) {
            end_pending(probes, queue, probes->schedule->end, FALSE);
            learn_from_evictions(probes, queue);
        }
    TS_FOR_EACH (const TsThrottle, throttle, found)
        learn_from_inference(probes, throttle);
    g_autoptr(TsBulkArray) recorded = list_recorded(probes, cancellable);
    guint n_kept = 0;
    TS_FOR_EACH (const TsThrottle, throttle, found)
        if (!is_superseded(probes, throttle, recorded))
            g_array_index(found, TsThrottle, n_kept++) = *throttle;
    found->len = n_kept;
    ts_bulk_array_append_many(found, recorded->data, recorded->len);
}

void ts_apply_quota_probes(TsTrace *trace, TsBulkArray *found, GCancellable *cancellable)
{
    static const TsEventRule rules[] = {
        {THROTTLE_EVENTS, on_throttle, {"cpu", "cgroup", "throttled|ret"}},
        {UNTHROTTLE_EVENTS, on_unthrottle, {"cpu", "cgroup"}},
    };
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsCgroups *cgroups =
        ts_has_quota_probes(ts_trace_store(trace)) ? ts_cgroups(trace, cancellable) : NULL;
    if (!cgroups)
        return;
    g_autofree GPtrArray **queues = g_new(GPtrArray *, schedule->n_cpus);
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        queues[cpu] = g_ptr_array_new_with_free_func(free_queue);
    g_autoptr(GHashTable) members = g_hash_table_new(NULL, NULL);
    const char *tracer = ts_store_property(ts_trace_store(trace), TS_PROPERTY_TRACER);
    Probes probes = {.schedule = schedule,
                     .cgroups = cgroups,
                     .queues = queues,
                     .members = members,
                     .probed = {G_MAXINT64, G_MININT64},
                     .is_probed_throughout = g_strcmp0(tracer, "timeslice") == 0};
    g_autoptr(TsScan) scan = ts_scan_new(ts_trace_store(trace));
    ts_scan_add_rules(scan, rules, G_N_ELEMENTS(rules), &probes);
    g_autoptr(TsCoverage) coverage = ts_trace_coverage(trace, scan);
    probes.coverage = coverage;
    if (ts_scan_run(scan, cancellable))
        replace_inferred(&probes, found, cancellable);
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        g_ptr_array_unref(queues[cpu]);
}
