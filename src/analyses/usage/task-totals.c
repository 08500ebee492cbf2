#include "analyses/usage/task-totals.h"

#include "analyses/throttling/throttles.h"
#include "analyses/waits/unfinished.h"
#include "analyses/waits/wait-selection.h"
#include "base/ordering.h"
#include "base/parallel.h"

typedef struct {
    const TsSchedule *schedule;
    const TsQuery *query;
    const TsCgroups *cgroups;
    TsTrace *trace;
    GCancellable *cancellable;
    gboolean splits_cgroups;
    gboolean skips_sleepers;
    const TsThrottles *throttles; /* only for that */
    const gboolean *has_cpu;
    GArray *totals;
    guint *firsts; /* by task, and one more: where its totals start */
    guint n_jobs;
} Job;

static void clear_totals(gpointer totals)
{
    g_array_unref(((TsTaskTotals *)totals)->shares);
}

static GArray *new_list(void)
{
    GArray *list = TS_ARRAY_OF(TsTaskTotals);
    g_array_set_clear_func(list, clear_totals);
    return list;
}

static TsTaskTotals *append_totals(GArray *list, const TsTask *task, guint n_tasks)
{
    const TsTaskTotals totals = {
        .task = task,
        .n_tasks = n_tasks,
        .longest_run = TS_ROW_TARGET(TS_NO_CPU, task->index, NULL),
        .shares = TS_ARRAY_OF(TsCpuShare),
    };
    g_array_append_val(list, totals);
    return &g_array_index(list, TsTaskTotals, list->len - 1);
}

static void add_share(TsTaskTotals *totals, guint cpu, long double ns)
{
    GArray *shares = totals->shares;
    const guint place = TS_BISECT(i, 0, shares->len, g_array_index(shares, TsCpuShare, i).cpu < cpu);
    if (place == shares->len || g_array_index(shares, TsCpuShare, place).cpu != cpu)
        g_array_insert_vals(shares, place, &(TsCpuShare){.cpu = cpu}, 1);
    g_array_index(shares, TsCpuShare, place).ns += ns;
}

/* The totals that a moment of a task counts for, or NULL. */
static TsTaskTotals *find_totals(const Job *job, guint task, gint64 time)
{
    const char *cgroup = job->splits_cgroups ? ts_cgroup_of_task(job->cgroups, task, time) : NULL;
    for (guint i = job->firsts[task]; i < job->firsts[task + 1]; i++) {
        TsTaskTotals *totals = &g_array_index(job->totals, TsTaskTotals, i);
        if (!job->splits_cgroups || totals->cgroup == cgroup)
            return totals;
    }
    return NULL;
}

static gboolean sleeps_through(const Job *job, const TsTask *task)
{
    const TsSpans *states = &task->states;
    const TsRange range = job->query->range;
    const guint span = ts_spans_at(states, range.begin);
    if (span == TS_NO_SPAN || states->times[span] >= range.begin || states->times[span + 1] <= range.end)
        return FALSE;
    const TsSpanValue value = states->values[span];
    const gboolean is_yet_to_wake =
        span == 0 && value.kind == TS_SPAN_UNKNOWN && task->waited_from == TS_NO_TIME;
    return (ts_span_is_asleep(value) || is_yet_to_wake) &&
           ts_throttles_of(job->throttles, task->index, range).n == 0;
}

static void list_task(const Job *job, const TsTask *task)
{
    job->firsts[task->index + 1] = job->totals->len;
    if (task->birth > job->query->range.end || task->death < job->query->range.begin ||
        !ts_query_has_task(job->query, task) || (job->skips_sleepers && sleeps_through(job, task)))
        return;
    TsQuery part;
    for (guint place = 0; ts_query_next_stay(job->query, task, &place, &part);) {
        TsTaskTotals *totals = find_totals(job, task->index, part.range.begin);
        totals = totals ? totals : append_totals(job->totals, task, 1);
        totals->cgroup = ts_cgroup_of_task(job->cgroups, task->index,
                                           MAX(part.range.end - !part.includes_end, part.range.begin));
        job->firsts[task->index + 1] = job->totals->len;
    }
}

/* `cpu_ns` comes zeroed and is left so. */
static void add_states(const Job *job, const TsQuery *query, TsTaskTotals *totals, gint64 *cpu_ns)
{
    const TsSpans *states = &totals->task->states;
    gint64 kind_ns[TS_N_SPAN_KINDS] = {0};
    gint64 longest = ts_range_length(totals->longest_run.range);
    for (guint i = ts_spans_seek(states, query->range.begin);
         i < states->n && states->times[i] <= query->range.end; i++) {
        const TsSpanValue value = states->values[i];
        const gint64 ns = ts_spans_overlap(states, i, query->range.begin, query->range.end);
        if (query->cpus && (value.ref == TS_NO_REF || !job->has_cpu[value.ref])) {
            totals->elsewhere_ns += ns;
            continue;
        }
        kind_ns[value.kind] += ns;
        if (value.switched_in && ts_query_has_time(query, states->times[i])) {
            totals->n_switch_ins++;
            totals->n_migrations += value.migrated;
        }
        if (!ts_span_is_running(value))
            continue;
        cpu_ns[value.ref] += ns;
        if (ns > longest) {
            longest = ns;
            totals->longest_run.range = (TsRange){states->times[i], states->times[i + 1]};
            totals->longest_run.cpu = value.ref;
        }
    }
    for (guint kind = 0; kind < TS_N_SPAN_KINDS; kind++)
        totals->ns[kind] += kind_ns[kind];
    for (guint cpu = 0; longest > 0 && cpu < job->schedule->n_cpus; cpu++) {
        if (cpu_ns[cpu] > 0)
            add_share(totals, cpu, cpu_ns[cpu]);
        cpu_ns[cpu] = 0;
    }
}

static void count_waits(TsTaskTotals *totals, guint n, const TsWait *worst)
{
    if (totals->n_waits == 0 || ts_range_length(worst->range) > ts_range_length(totals->worst_wait.range))
        totals->worst_wait = *worst;
    totals->n_waits += n;
}

typedef struct {
    const TsQuery *query;
    TsTaskTotals *totals;
} Tally;

static void add_wait(gpointer state, const TsWait *wait)
{
    const Tally *tally = state;
    TsTaskTotals *totals = tally->totals;
    if (!ts_query_has_wait(tally->query, wait))
        return;
    count_waits(totals, 1, wait);
    if (wait->is_open)
        totals->worst_open_wait =
            MAX(totals->worst_open_wait, ts_range_overlap(wait->range, tally->query->range));
}

static gboolean next_stay(const Job *job, guint task, guint *place, TsQuery *stay)
{
    return job->firsts[task] < job->firsts[task + 1] &&
           ts_query_next_stay(job->query, job->schedule->tasks[task], place, stay);
}

static void add_throttles(const Job *job)
{
    const TsThrottles *all = ts_throttles(job->trace, job->cancellable);
    TsQuery part;
    for (guint task = 0; all && task < job->schedule->n_tasks; task++)
        for (guint place = 0; next_stay(job, task, &place, &part);) {
            const TsThrottleList throttles = ts_throttles_of(all, task, part.range);
            for (guint i = 0; i < throttles.n; i++)
                if (ts_query_has_cpu(&part, throttles.items[i].cpu))
                    find_totals(job, task, part.range.begin)->throttled_ns +=
                        ts_range_overlap(throttles.items[i].range, part.range);
        }
}

static void total_some_tasks(const Job *job, guint first)
{
    const TsWaits *waits = ts_waits(job->trace, job->cancellable);
    g_autofree gint64 *cpu_ns = g_new0(gint64, job->schedule->n_cpus);
    TsQuery part;
    for (guint task = first; waits && task < job->schedule->n_tasks; task += job->n_jobs)
        for (guint place = 0; next_stay(job, task, &place, &part);) {
            TsTaskTotals *totals = find_totals(job, task, part.range.begin);
            add_states(job, &part, totals, cpu_ns);
            ts_waits_visit(waits, task, part.range, (TsWaitSink){add_wait, &(Tally){&part, totals}});
        }
}

static TsTaskTotals *totals_of_wakeup(const Job *job, const TsWakeup *wakeup)
{
    if (job->query->cgroup &&
        !ts_query_has_task_at(job->query, job->schedule->tasks[wakeup->task], wakeup->time))
        return NULL;
    return find_totals(job, wakeup->task, wakeup->time);
}

static void add_wakeups(const Job *job)
{
    const TsSchedule *schedule = job->schedule;
    for (guint i = ts_schedule_seek_wakeup(schedule, job->query->range.begin);
         i < schedule->n_wakeups && ts_query_has_time(job->query, schedule->wakeups[i].time); i++) {
        const TsWakeup *wakeup = &schedule->wakeups[i];
        TsTaskTotals *totals = job->has_cpu[wakeup->cpu] ? totals_of_wakeup(job, wakeup) : NULL;
        if (totals) {
            totals->n_wakeups++;
            totals->worst_latency = MAX(totals->worst_latency, wakeup->latency);
        }
    }
    g_autoptr(GPtrArray) unfinished = ts_select_unfinished(schedule, job->query);
    TS_FOR_EACH_POINTER (const TsWakeup, wakeup, unfinished) {
        TsTaskTotals *totals = totals_of_wakeup(job, wakeup);
        if (totals)
            totals->n_wakeups_left_out++;
    }
}

/* The throttles, the wake-ups and the tracks fill different fields, so none waits for another's layer. */
static void total_part(guint part, gpointer job)
{
    if (part == 0)
        add_throttles(job);
    else if (part == 1)
        add_wakeups(job);
    else
        total_some_tasks(job, part - 2);
}

TS_DEFINE_ORDER(compare_busiest, TsTaskTotals, TS_COMPARE(ts_totals_running(b), ts_totals_running(a)))

static gboolean took_part(const TsTaskTotals *totals)
{
    return ts_totals_running(totals) > 0 || totals->ns[TS_SPAN_WAKING] > 0 ||
           totals->ns[TS_SPAN_PREEMPTED] > 0 || totals->n_switch_ins > 0;
}

/* Moves the absent to the end, where they are cut off. */
static void drop_absent(GArray *list)
{
    TsTaskTotals *items = (TsTaskTotals *)list->data;
    guint n_kept = 0;
    for (guint i = 0; i < list->len; i++) {
        const TsTaskTotals totals = items[i];
        if (took_part(&totals)) {
            items[i] = items[n_kept];
            items[n_kept++] = totals;
        }
    }
    g_array_set_size(list, n_kept);
}

GArray *ts_total_tasks(TsTrace *trace, const TsQuery *query, TsTotalsFlags flags, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_autoptr(GArray) totals = new_list();
    g_autofree guint *firsts = g_new0(guint, schedule->n_tasks + 1);
    g_autofree gboolean *has_cpu = g_new(gboolean, schedule->n_cpus);
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        has_cpu[cpu] = ts_query_has_cpu(query, cpu);
    TsQuery own_query = *query;
    Job job = {
        .schedule = schedule,
        .query = &own_query,
        .cgroups = ts_cgroups(trace, cancellable),
        .trace = trace,
        .cancellable = cancellable,
        .splits_cgroups = (flags & TS_TOTALS_SPLIT_CGROUPS) != 0,
        .skips_sleepers = (flags & TS_TOTALS_SKIP_SLEEPERS) != 0,
        .has_cpu = has_cpu,
        .totals = totals,
        .firsts = firsts,
        .n_jobs = 8 * ts_parallel_width(),
    };
    job.throttles = job.skips_sleepers ? ts_throttles(trace, cancellable) : NULL;
    if (g_cancellable_is_cancelled(cancellable))
        return NULL;
    if (job.splits_cgroups)
        own_query.cgroups = job.cgroups;
    for (guint task = 0; task < schedule->n_tasks; task++)
        list_task(&job, schedule->tasks[task]);
    ts_parallel_for(job.n_jobs + 2, total_part, &job);
    if (g_cancellable_is_cancelled(cancellable))
        return NULL;
    if (query->cpus)
        drop_absent(totals);
    g_array_sort(totals, compare_busiest);
    return g_steal_pointer(&totals);
}

static void add_totals(TsTaskTotals *sum, const TsTaskTotals *totals)
{
    for (guint kind = 0; kind < TS_N_SPAN_KINDS; kind++)
        sum->ns[kind] += totals->ns[kind];
    sum->elsewhere_ns += totals->elsewhere_ns;
    sum->throttled_ns += totals->throttled_ns;
    sum->worst_latency = MAX(sum->worst_latency, totals->worst_latency);
    sum->worst_open_wait = MAX(sum->worst_open_wait, totals->worst_open_wait);
    sum->n_tasks += totals->n_tasks;
    sum->n_switch_ins += totals->n_switch_ins;
    sum->n_migrations += totals->n_migrations;
    sum->n_wakeups += totals->n_wakeups;
    sum->n_wakeups_left_out += totals->n_wakeups_left_out;
    count_waits(sum, totals->n_waits, &totals->worst_wait);
    if (ts_range_length(totals->longest_run.range) > ts_range_length(sum->longest_run.range))
        sum->longest_run = totals->longest_run;
    TS_FOR_EACH (const TsCpuShare, share, totals->shares)
        add_share(sum, share->cpu, share->ns);
}

GArray *ts_pool_totals(const GArray *totals, gconstpointer context, TsTotalsKeyFunc key_of, GHashFunc hash,
                       GEqualFunc equal)
{
    GArray *pools = new_list();
    g_autoptr(GHashTable) places = g_hash_table_new(hash, equal); /* each pool's index, plus one */
    TS_FOR_EACH (const TsTaskTotals, member, totals) {
        gconstpointer key = key_of(context, member);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        if (place == 0) {
            append_totals(pools, member->task, 0)->cgroup = member->cgroup;
            place = pools->len;
            g_hash_table_insert(places, (gpointer)key, GUINT_TO_POINTER(place));
        }
        add_totals(&g_array_index(pools, TsTaskTotals, place - 1), member);
    }
    g_array_sort(pools, compare_busiest);
    return pools;
}
