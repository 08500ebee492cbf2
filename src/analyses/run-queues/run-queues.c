#include "analyses/run-queues/run-queues.h"

#include "analyses/pelt/recorded.h"
#include "analyses/run-queues/delayed-dequeue.h"
#include "base/parallel.h"
#include "base/time-heap.h"

#include <math.h>

/* Each is as large as the CPU's own track, so only the one that is wanted is made. */
typedef enum {
    QUANTITY_LENGTH,
    QUANTITY_SURPLUS,
} Quantity;

/* What one CPU's waits, switches and nr_running add up to. */
typedef struct {
    TsCounter *counter;
    double compared_ns;
    double agreeing_ns;
} Measures;

typedef struct {
    const TsSchedule *schedule;
    const TsSignalSet *recorded;
    const TsRunQueues *queues;
    Quantity quantity;
    Measures *cpus;
    GCancellable *cancellable;
} Survey;

static guint count_scheduled(const TsSchedule *schedule)
{
    return schedule->evidence & TS_HAS_SWITCHES ? schedule->n_cpus : 0;
}

/* A repeat is left out. */
static inline void set_value(TsCounter *counter, gint64 time, double value)
{
    const double last = counter->n > 0 ? counter->values[counter->n - 1] : NAN;
    if (value != last && !(isnan(value) && isnan(last)))
        ts_counter_append(counter, time, value);
}

/* Counts a CPU's waits forwards. */
typedef struct {
    const TsBulkArray *waits;
    guint n_begun;
    TsTimeHeap *ends; /* of those that are under way after `next_change` */
    guint count;      /* before `next_change` */
    gint64 next_change;
} WaitCount;

static inline gint64 next_begin(const WaitCount *waiting)
{
    return waiting->n_begun < waiting->waits->len
               ? g_array_index(waiting->waits, TsQueueWait, waiting->n_begun).begin
               : G_MAXINT64;
}

static void pass_change(WaitCount *waiting)
{
    TsTimeHeap *ends = waiting->ends;
    waiting->count = ends->n;
    do {
        const gint64 time = waiting->next_change = MIN(next_begin(waiting), ts_time_heap_earliest(ends));
        if (time == G_MAXINT64)
            return;
        while (ts_time_heap_earliest(ends) == time)
            ts_time_heap_remove_first(ends);
        while (next_begin(waiting) == time)
            ts_time_heap_add(ends, g_array_index(waiting->waits, TsQueueWait, waiting->n_begun++).end, 0);
    } while (ends->n == waiting->count);
}

/* Reads a counter forwards. */
typedef struct {
    const TsCounter *counter; /* may be NULL */
    guint next;
    double value;
} Cursor;

/* Returns the time of the next sample after `time`. */
static gint64 move_cursor(Cursor *cursor, gint64 time)
{
    const TsCounter *counter = cursor->counter;
    for (; counter && cursor->next < counter->n; cursor->next++) {
        if (counter->times[cursor->next] > time)
            return counter->times[cursor->next];
        cursor->value = counter->values[cursor->next];
    }
    return G_MAXINT64;
}

static void compare_lengths(Measures *measures, double recorded, double derived, gint64 ns)
{
    if (isnan(recorded) || isnan(derived))
        return;
    measures->compared_ns += ns;
    measures->agreeing_ns += recorded == derived ? ns : 0;
}

/* What is known of a CPU over some time. The numbers are NaN where they are not. */
typedef struct {
    double recorded;
    double busy;
    double waiting;           /* by the switches and wake-ups */
    gboolean has_lost_record; /* its nr_running has been recorded, but a gap hides it now */
    gboolean is_in_gap;
} Moment;

static double value_of(Quantity quantity, const Moment *moment)
{
    const gboolean is_recorded = moment->recorded >= 0 && moment->recorded <= G_MAXINT32;
    if (quantity == QUANTITY_LENGTH)
        return is_recorded ? moment->recorded : moment->busy + moment->waiting;
    if (moment->is_in_gap)
        return NAN;
    if (is_recorded)
        return floor(moment->recorded) - 1;
    /* The switches do not show every throttle, so they cannot stand in for a record that does. */
    if (moment->has_lost_record && moment->waiting > 0)
        return NAN;
    return moment->busy == 0 ? TS_IDLE_SURPLUS : moment->busy * moment->waiting;
}

/* Without wake-ups, a rise in the recorded length is a task that waits, at least until the next fall or switch.
 */
static double count_arrivals(double before, double change, gboolean has_switched_in)
{
    return isnan(change) ? 0 : MAX(before + change - has_switched_in, 0);
}

/* The recorded length, less those beyond the first that are not known to wait. */
static double leave_out_sleepers(const Moment *moment, double n_arrivals)
{
    if (!(moment->recorded >= 1))
        return moment->recorded;
    if (isnan(moment->busy))
        return NAN;
    return MIN(moment->recorded, MAX(moment->busy + MAX(moment->waiting, n_arrivals), 1));
}

static void merge_sources(const Survey *survey, Measures *measures, guint cpu, WaitCount waiting,
                          Cursor recorded)
{
    static const TsSpans no_owners;
    const TsSchedule *schedule = survey->schedule;
    const TsSpans *owners = cpu < count_scheduled(schedule) ? &schedule->cpus[cpu] : &no_owners;
    guint span = 0;
    guint step = 0;
    double n_arrivals = 0;
    for (gint64 time = schedule->begin, next; time < schedule->end; time = next) {
        if (ts_is_cancelled_at(step++, survey->cancellable))
            break;
        const double length_before = recorded.value;
        const guint span_before = span;
        while (waiting.next_change <= time)
            pass_change(&waiting);
        const gint64 next_sample = move_cursor(&recorded, time);
        next = MIN(schedule->end, MIN(waiting.next_change, next_sample));
        while (span < owners->n && owners->times[span + 1] <= time)
            span++;
        Moment moment = {.recorded = recorded.value,
                         .busy = NAN,
                         .waiting = waiting.count,
                         .has_lost_record = recorded.next > 0 && isnan(recorded.value)};
        if (span < owners->n && time < schedule->kernel_end) {
            next = MIN(next, MIN(owners->times[span + 1], schedule->kernel_end));
            if (owners->values[span].kind != TS_SPAN_UNKNOWN)
                moment.busy = ts_span_is_running(owners->values[span]);
        }
        moment.is_in_gap =
            owners->n > 0 && isnan(moment.busy) && !ts_coverage_is_whole(schedule->coverage, cpu, time, next);
        if (survey->queues->counts_sleepers) {
            if (!survey->queues->has_waits)
                n_arrivals = count_arrivals(n_arrivals, recorded.value - length_before,
                                            span != span_before && moment.busy == 1);
            moment.recorded = leave_out_sleepers(&moment, n_arrivals);
        }
        compare_lengths(measures, moment.recorded, moment.busy + moment.waiting, next - time);
        set_value(measures->counter, time, value_of(survey->quantity, &moment));
    }
    ts_counter_close(measures->counter, schedule->end);
}

static void measure_cpu(guint cpu, gpointer data)
{
    const Survey *survey = data;
    const TsSignal *signal = ts_signal_set_find(survey->recorded, ts_cpu_subject(cpu), "nr_running");
    const TsBulkArray *waits = survey->queues->cpus[cpu].waits;
    /* A task has one wait at a time. */
    g_autoptr(TsTimeHeap) ends = ts_time_heap_new(MIN(waits->len, survey->schedule->n_tasks));
    Measures measures = {ts_counter_new()};
    merge_sources(survey, &measures, cpu, (WaitCount){.waits = waits, .ends = ends, .next_change = G_MININT64},
                  (Cursor){signal ? signal->counter : NULL, 0, NAN});
    survey->cpus[cpu] = measures;
}

/* The caller takes the counters, and frees the array with g_free(). */
static Measures *measure_cpus(TsTrace *trace, const TsRunQueues *queues, Quantity quantity,
                              GCancellable *cancellable)
{
    Survey survey = {ts_trace_schedule(trace),
                     ts_recorded_signals(trace, NULL, NULL),
                     queues,
                     quantity,
                     g_new(Measures, queues->n_cpus),
                     cancellable};
    ts_parallel_for(queues->n_cpus, measure_cpu, &survey);
    return survey.cpus;
}

/* One more than the highest CPU with a recorded length. */
static guint count_recorded(const TsSignalSet *recorded)
{
    guint n_cpus = 0;
    TS_FOR_EACH_POINTER (const TsSignal, signal, recorded->signals)
        if (signal->subject.cpu != TS_NO_CPU && g_str_equal(signal->full_name, "nr_running"))
            n_cpus = signal->subject.cpu + 1;
    return n_cpus;
}

static void free_queues(gpointer data)
{
    TsRunQueues *queues = data;
    for (guint cpu = 0; cpu < queues->n_cpus; cpu++) {
        ts_counter_free(queues->cpus[cpu].surplus);
        ts_bulk_array_free(queues->cpus[cpu].waits);
    }
    g_free(queues->cpus);
    g_free(queues);
}

static gpointer build_queues(TsTrace *trace, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsSignalSet *recorded = ts_recorded_signals(trace, NULL, cancellable);
    const TsThrottles *throttles = ts_throttles(trace, cancellable);
    if (!recorded || !throttles)
        return NULL;
    const guint n_recorded = count_recorded(recorded);
    const guint n_scheduled = count_scheduled(schedule);
    TsRunQueues *queues = TS_NEW(TsRunQueues, .n_cpus = MAX(n_recorded, n_scheduled));
    queues->cpus = g_new(TsRunQueue, queues->n_cpus);
    queues->is_recorded = n_recorded > 0;
    queues->counts_sleepers = queues->is_recorded && ts_has_delayed_dequeue(trace, recorded);
    queues->has_waits = n_scheduled > 0 && schedule->evidence & TS_HAS_WAKEUPS;
    g_autofree TsBulkArray **waits = g_new(TsBulkArray *, queues->n_cpus);
    for (guint cpu = 0; cpu < queues->n_cpus; cpu++) {
        waits[cpu] = TS_BULK_ARRAY_OF(TsQueueWait);
        queues->cpus[cpu] = (TsRunQueue){.waits = waits[cpu]};
    }
    if (n_scheduled > 0 && !ts_queue_waits_gather(schedule, throttles, waits, queues->n_cpus, cancellable))
        return queues;

    g_autofree Measures *measures = measure_cpus(trace, queues, QUANTITY_SURPLUS, cancellable);
    for (guint cpu = 0; cpu < queues->n_cpus; cpu++) {
        queues->cpus[cpu].surplus = measures[cpu].counter;
        queues->compared_ns += measures[cpu].compared_ns;
        queues->agreeing_ns += measures[cpu].agreeing_ns;
    }
    return queues;
}

const TsRunQueues *ts_run_queues(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {build_queues, free_queues};
    return ts_trace_layer(trace, &layer, cancellable);
}

static void free_lengths(gpointer data)
{
    TsQueueLengths *lengths = data;
    g_ptr_array_unref(lengths->cpus);
    g_free(lengths);
}

static gpointer build_lengths(TsTrace *trace, GCancellable *cancellable)
{
    const TsRunQueues *queues = ts_run_queues(trace, cancellable);
    if (!queues)
        return NULL;
    TsQueueLengths *lengths =
        TS_NEW(TsQueueLengths, .cpus = g_ptr_array_new_with_free_func((GDestroyNotify)ts_counter_free));
    g_autofree Measures *measures = measure_cpus(trace, queues, QUANTITY_LENGTH, cancellable);
    for (guint cpu = 0; cpu < queues->n_cpus; cpu++) {
        TsCounter *length = measures[cpu].counter;
        g_ptr_array_add(lengths->cpus, length);
        for (guint i = 0; i < length->n; i++)
            lengths->longest = fmax(lengths->longest, length->values[i]);
    }
    return lengths;
}

const TsQueueLengths *ts_queue_lengths(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {build_lengths, free_lengths};
    return ts_trace_layer(trace, &layer, cancellable);
}

gboolean ts_has_recorded_lengths(TsTrace *trace, GCancellable *cancellable)
{
    const TsSignalSet *recorded = ts_recorded_signals(trace, NULL, cancellable);
    return recorded && count_recorded(recorded) > 0;
}

gboolean ts_derived_lengths_are_bounds(TsTrace *trace)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    return ts_coverage_first_unseen(schedule->coverage, TS_NO_CPU, schedule->begin, schedule->end) !=
           TS_NO_TIME;
}
