#include "compare/distributions.h"

#include "analyses/cycles/deadlines.h"
#include "analyses/paths/jobs.h"
#include "analyses/paths/slice-pools.h"
#include "analyses/waits/timers.h"
#include "analyses/waits/unfinished.h"
#include "analyses/waits/wait-selection.h"
#include "base/ordering.h"
#include "compare/measuring.h"

/* An open wait or slice counts only if it is already longer than this quantile of the finished ones. A shorter
 * one says nothing but that the recording ended. */
#define OPEN_PERMILLE 990

typedef struct {
    gint64 ns;
    guint32 item; /* a slice or a cycle; or a wake-up, with the unfinished ones after the others */
    guint32 pool;
} Sample;

typedef struct {
    const TsPeriodicThread *thread;
    const TsCycle *cycle;
    gboolean misses_deadline;
} Cycle;

struct TsDistribution {
    const TsPopulation *population;
    const TsSubjectName *subject;
    TsDoubts doubts;
    TsBulkArray *places; /* guint32, in the samples */
};

struct TsPopulation {
    TsTrace *trace;
    TsMetricFamily family;
    TsBulkArray *samples;
    TsBulkArray *slices; /* TsMarkerSlice, or NULL */
    TsBulkArray *cycles; /* Cycle, or NULL */
    GPtrArray *pools;    /* TsDistribution */
    GHashTable *numbers; /* from a subject to its pool's number, plus one */
};

static void free_pool(gpointer pool)
{
    ts_bulk_array_free(((TsDistribution *)pool)->places);
    g_free(pool);
}

static TsPopulation *new_population(TsTrace *trace, TsMetricFamily family)
{
    return TS_NEW(TsPopulation, .trace = trace, .family = family, .samples = TS_BULK_ARRAY_OF(Sample),
                  .pools = g_ptr_array_new_with_free_func(free_pool), .numbers = g_hash_table_new(NULL, NULL));
}

void ts_population_free(TsPopulation *population)
{
    ts_bulk_array_free(population->samples);
    ts_bulk_array_free(population->slices);
    ts_bulk_array_free(population->cycles);
    g_ptr_array_unref(population->pools);
    g_hash_table_unref(population->numbers);
    g_free(population);
}

static guint want_pool(TsPopulation *population, const TsSubjectName *subject, TsDoubts doubts)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(population->numbers, subject));
    if (number == 0) {
        g_ptr_array_add(population->pools, TS_NEW(TsDistribution, .population = population, .subject = subject,
                                                  .places = TS_BULK_ARRAY_OF(guint32)));
        number = population->pools->len;
        g_hash_table_insert(population->numbers, (gpointer)subject, GUINT_TO_POINTER(number));
    }
    ((TsDistribution *)population->pools->pdata[number - 1])->doubts |= doubts;
    return number - 1;
}

static const Sample *sample_at(const TsDistribution *distribution, guint position)
{
    return &g_array_index(distribution->population->samples, Sample,
                          g_array_index(distribution->places, guint32, position));
}

guint ts_distribution_count(const TsDistribution *distribution)
{
    return distribution->places->len;
}

gint64 ts_distribution_at(const TsDistribution *distribution, guint position)
{
    return sample_at(distribution, position)->ns;
}

guint ts_distribution_count_above(const TsDistribution *distribution, double ns)
{
    const guint n = distribution->places->len;
    return n - TS_BISECT(i, 0, n, (double)ts_distribution_at(distribution, i) <= ns);
}

static guint rank_among(guint n, guint permille)
{
    return ((guint64)n * permille + 999) / 1000 - 1;
}

guint ts_distribution_rank(const TsDistribution *distribution, guint permille)
{
    return rank_among(distribution->places->len, permille);
}

static const TsMarkerSlice *slice_of(const TsPopulation *population, const Sample *sample)
{
    return &g_array_index(population->slices, TsMarkerSlice, sample->item);
}

static const Cycle *cycle_of(const TsPopulation *population, const Sample *sample)
{
    return &g_array_index(population->cycles, Cycle, sample->item);
}

static gboolean is_open(const TsPopulation *population, const Sample *sample)
{
    if (population->cycles)
        return cycle_of(population, sample)->cycle->is_open;
    return population->slices ? slice_of(population, sample)->slice->is_unfinished
                              : sample->item >= ts_trace_schedule(population->trace)->n_wakeups;
}

static TsWait wait_of(const TsPopulation *population, const Sample *sample)
{
    const TsSchedule *schedule = ts_trace_schedule(population->trace);
    const gboolean is_unfinished = is_open(population, sample);
    TsWait wait = ts_wait_of_wakeup(is_unfinished ? &schedule->unfinished[sample->item - schedule->n_wakeups]
                                                  : &schedule->wakeups[sample->item]);
    wait.range.begin = wait.range.end - sample->ns;
    wait.is_open = is_unfinished;
    return wait;
}

static TsTarget target_of(const TsPopulation *population, const Sample *sample)
{
    if (population->cycles)
        return ts_cycle_target(cycle_of(population, sample)->thread, cycle_of(population, sample)->cycle);
    if (population->slices)
        return ts_marker_slice_target(slice_of(population, sample));
    const TsWait wait = wait_of(population, sample);
    return ts_wait_target(&wait);
}

gboolean ts_distribution_explain(const TsDistribution *distribution, guint position, TsPartSink sink,
                                 GCancellable *cancellable)
{
    const TsPopulation *population = distribution->population;
    const Sample *sample = sample_at(distribution, position);
    if (population->cycles) {
        const TsCycle *cycle = cycle_of(population, sample)->cycle;
        const TsPaths *paths = ts_paths(population->trace, cancellable);
        if (paths)
            ts_path(paths, cycle->task, ts_cycle_range(cycle), sink, cancellable);
        return paths != NULL;
    }
    if (population->slices) {
        const TsMarkerSlice *marked = slice_of(population, sample);
        const TsPaths *paths = marked->has_path && ts_has_paths(population->trace)
                                   ? ts_paths(population->trace, cancellable)
                                   : NULL;
        if (paths)
            ts_path(paths, marked->task, ts_marker_slice_range(marked), sink, cancellable);
        return paths != NULL;
    }
    const TsAccounts *accounts = ts_accounts(population->trace, cancellable);
    const TsWait wait = wait_of(population, sample);
    if (accounts)
        ts_account_wait(accounts, &wait, sink);
    return accounts != NULL;
}

static void drop_short_open(TsDistribution *pool)
{
    guint n_finished = 0;
    for (guint i = 0; i < pool->places->len; i++)
        n_finished += !is_open(pool->population, sample_at(pool, i));
    if (n_finished == 0 || n_finished == pool->places->len)
        return;
    guint n_kept = 0;
    for (guint i = 0; i < pool->places->len; i++)
        if (n_kept > rank_among(n_finished, OPEN_PERMILLE) || !is_open(pool->population, sample_at(pool, i)))
            g_array_index(pool->places, guint32, n_kept++) = g_array_index(pool->places, guint32, i);
    pool->places->len = n_kept;
}

static void put_quantiles(TsMeasuring *measuring, const TsDistribution *pool)
{
    const TsPopulation *population = pool->population;
    for (guint metric = population->family; metric < population->family + TS_N_QUANTILES; metric++) {
        const Sample *sample = sample_at(pool, ts_distribution_rank(pool, ts_metric(metric)->permille));
        const TsFigure figure = {
            .subject = pool->subject,
            .value = (double)sample->ns,
            .samples = pool->places->len,
            .misses_deadline = population->cycles && cycle_of(population, sample)->misses_deadline,
            .doubts = (is_open(population, sample) ? TS_DOUBT_OPEN : 0) |
                      (ts_metric(metric)->flags & TS_METRIC_IS_WORST ? pool->doubts : 0),
        };
        ts_measuring_put(measuring, metric, &measuring->windows[TS_WHOLE_RUN], figure,
                         &(TsFigureDetail){.target = target_of(population, sample), .distribution = pool});
    }
}

TS_DEFINE_ORDER(compare_samples, Sample, TS_COMPARE(a->ns, b->ns))

/* Takes `population`. Sorting all samples once leaves every pool sorted. `everyone` may be NULL. */
static void put_population(TsMeasuring *measuring, TsPopulation *population, TsDistribution *everyone)
{
    ts_bulk_array_sort(population->samples, compare_samples);
    for (guint32 i = 0; i < population->samples->len; i++) {
        TsDistribution *pool = population->pools->pdata[g_array_index(population->samples, Sample, i).pool];
        ts_bulk_array_append(pool->places, i);
        if (everyone && everyone != pool)
            ts_bulk_array_append(everyone->places, i);
    }
    TS_FOR_EACH_POINTER (TsDistribution, pool, population->pools) {
        drop_short_open(pool);
        if (pool->places->len > 0)
            put_quantiles(measuring, pool);
    }
    if (measuring->digest->trace)
        g_ptr_array_add(measuring->digest->populations, population);
    else
        ts_population_free(population);
}

/* From the deadline of its timer, if `timers` is not NULL. Negative if there is none. */
static gint64 latency_of(const TsWakeup *wakeup, const TsTimers *timers)
{
    if (!timers)
        return wakeup->latency;
    const TsTimer *timer = ts_timers_find(timers, wakeup);
    return timer && timer->deadline != TS_NO_TIME ? wakeup->time + wakeup->latency - timer->deadline : -1;
}

/* An unfinished wake-up has no TsTimer. Under another scheduler, whose handlers are not known, it is taken for
 * a timer's if the task's last one was. */
static gboolean is_from_timer(const TsMeasuring *measuring, const TsWakeup *wakeup, const TsTimers *timers)
{
    if (wakeup->flags & TS_WAKEUP_FOREIGN) {
        const TsWakeup *last =
            ts_waits_wakeup_before(ts_waits(measuring->trace, NULL), wakeup->task, wakeup->time, wakeup->event);
        return last && latency_of(last, timers) >= 0;
    }
    const TsJobs *jobs = ts_jobs(measuring->trace, measuring->cancellable);
    return jobs && wakeup->waker_cpu != TS_NO_CPU && ts_jobs_timer_at(jobs, wakeup->waker_cpu, wakeup->event);
}

static void add_unfinished(const TsMeasuring *measuring, TsPopulation *population, const guint *pools,
                           const TsTimers *timers)
{
    const TsSchedule *schedule = ts_trace_schedule(measuring->trace);
    g_autoptr(GPtrArray) unfinished = ts_select_unfinished(schedule, measuring->query);
    TS_FOR_EACH_POINTER (const TsWakeup, wakeup, unfinished) {
        const Sample sample = {wakeup->latency, schedule->n_wakeups + (wakeup - schedule->unfinished),
                               pools[wakeup->task]};
        if (wakeup->latency > 0 && (!timers || is_from_timer(measuring, wakeup, timers)))
            ts_bulk_array_append(population->samples, sample);
    }
}

static void measure_latencies(TsMeasuring *measuring, TsMetricFamily family, const TsTimers *timers)
{
    const TsSchedule *schedule = ts_trace_schedule(measuring->trace);
    const TsQuery *query = measuring->query;
    const TsTimeWindow *whole = &measuring->windows[TS_WHOLE_RUN];
    TsPopulation *population = new_population(measuring->trace, family);
    const guint everyone = want_pool(population, measuring->all_tasks, whole->is_in_view ? 0 : TS_DOUBT_GAP);
    g_autofree guint *pools = g_new0(guint, schedule->n_tasks);
    for (guint task = 0; task < schedule->n_tasks; task++) {
        if (!measuring->task_names[task])
            continue;
        const TsDoubts doubts = ts_measuring_doubts(measuring, whole, schedule->tasks[task]);
        pools[task] = want_pool(population, measuring->task_names[task], doubts);
        want_pool(population, measuring->all_tasks, doubts);
    }
    for (guint32 i = ts_schedule_seek_wakeup(schedule, query->range.begin);
         i < schedule->n_wakeups && ts_query_has_time(query, schedule->wakeups[i].time); i++) {
        const TsWakeup *wakeup = &schedule->wakeups[i];
        if (!measuring->task_names[wakeup->task] || !ts_query_has_cpu(query, wakeup->cpu))
            continue;
        const Sample sample = {latency_of(wakeup, timers), i, pools[wakeup->task]};
        if (sample.ns >= 0)
            ts_bulk_array_append(population->samples, sample);
    }
    add_unfinished(measuring, population, pools, timers);
    put_population(measuring, population, population->pools->pdata[everyone]);
}

/* Takes `slices`. */
static void measure_slices(TsMeasuring *measuring, TsBulkArray *slices)
{
    const TsTimeWindow *whole = &measuring->windows[TS_WHOLE_RUN];
    TsPopulation *population = new_population(measuring->trace, TS_METRICS_OF_SLICES);
    population->slices = slices;
    g_autoptr(GHashTable) subjects = g_hash_table_new(NULL, NULL); /* by label */
    g_autoptr(GHashTable) doubts = g_hash_table_new(NULL, NULL);   /* by task */
    for (guint32 i = 0; i < slices->len; i++) {
        const TsMarkerSlice *marked = &g_array_index(slices, TsMarkerSlice, i);
        if (!g_hash_table_contains(subjects, marked->name)) {
            g_autofree char *name = ts_slice_pool_name(marked->name);
            g_hash_table_insert(subjects, (gpointer)marked->name,
                                (gpointer)ts_measuring_plain_name(measuring, name));
        }
        gpointer task = GUINT_TO_POINTER(marked->task);
        if (marked->task != TS_NO_TASK && !g_hash_table_contains(doubts, task))
            g_hash_table_insert(
                doubts, task,
                GUINT_TO_POINTER(ts_measuring_doubts(measuring, whole, whole->schedule->tasks[marked->task])));
        const Sample sample = {
            .ns = ts_range_length(ts_marker_slice_range(marked)),
            .item = i,
            .pool = want_pool(population, g_hash_table_lookup(subjects, marked->name),
                              GPOINTER_TO_UINT(g_hash_table_lookup(doubts, task))),
        };
        ts_bulk_array_append(population->samples, sample);
    }
    put_population(measuring, population, NULL);
}

static void measure_cycles(TsMeasuring *measuring, const GPtrArray *threads)
{
    const TsTimeWindow *whole = &measuring->windows[TS_WHOLE_RUN];
    TsPopulation *population = new_population(measuring->trace, TS_METRICS_OF_CYCLES);
    population->cycles = TS_BULK_ARRAY_OF(Cycle);
    TS_FOR_EACH_POINTER (const TsPeriodicThread, thread, threads) {
        const guint pool =
            want_pool(population, measuring->task_names[thread->task],
                      ts_measuring_doubts(measuring, whole, whole->schedule->tasks[thread->task]));
        const gint64 deadline = ts_deadline_of(thread, measuring->given_deadline);
        TS_FOR_EACH (const TsCycle, cycle, thread->cycles) {
            if (cycle->end == TS_NO_TIME || !ts_query_has_cycle(measuring->query, cycle))
                continue;
            const Sample sample = {
                .ns = ts_cycle_response(cycle), .item = population->cycles->len, .pool = pool};
            const Cycle own = {thread, cycle,
                               ts_cycle_punctuality(cycle, deadline) == TS_CYCLE_LATE &&
                                   ts_cycle_is_real_time(measuring->trace, thread, cycle)};
            ts_bulk_array_append(population->samples, sample);
            ts_bulk_array_append(population->cycles, own);
        }
    }
    put_population(measuring, population, NULL);
}

void ts_measure_distributions(TsMeasuring *measuring)
{
    TsTrace *trace = measuring->trace;
    const TsTimers *timers = ts_timers(trace, measuring->cancellable);
    g_autoptr(TsBulkArray) slices = ts_select_slices(trace, measuring->query, NULL, measuring->cancellable);
    if (!timers || !slices)
        return;
    const char *lack = !ts_need_is_met(trace, &ts_need_switches)  ? ts_need_switches.events
                       : !ts_need_is_met(trace, &ts_need_wakeups) ? ts_need_wakeups.events
                                                                  : NULL;
    ts_measuring_declare(measuring, TS_METRICS_OF_WAKEUPS, TS_N_QUANTILES, lack);
    if (!lack)
        measure_latencies(measuring, TS_METRICS_OF_WAKEUPS, NULL);

    const gboolean has_deadlines = ts_timers_have_deadlines(timers);
    ts_measuring_declare(measuring, TS_METRICS_OF_TIMERS, TS_N_QUANTILES,
                         lack || has_deadlines ? lack : ts_need_timers.events);
    if (!lack && has_deadlines)
        measure_latencies(measuring, TS_METRICS_OF_TIMERS, timers);

    const gboolean has_markers = slices->len > 0 || ts_need_is_met(trace, &ts_need_markers);
    ts_measuring_declare(measuring, TS_METRICS_OF_SLICES, TS_N_QUANTILES,
                         has_markers ? NULL : ts_need_markers.events);
    measure_slices(measuring, g_steal_pointer(&slices));

    g_autoptr(GPtrArray) threads = ts_select_periodic_threads(trace, measuring->query, measuring->cancellable);
    ts_measuring_declare(measuring, TS_METRICS_OF_CYCLES, TS_N_QUANTILES, lack);
    if (!lack && threads)
        measure_cycles(measuring, threads);
}
