#include "decoders/signals/run-queues.h"

#include "decoders/signals/analyzer.h"
#include "decoders/signals/recorded.h"
#include "decoders/signals/time-heap.h"

#include <math.h>

#define NO_WAIT G_MAXUINT32

typedef struct {
    TsRunQueues *queues;
    guint n_scheduled; /* the CPUs that the schedule knows */
    TsCounter **waiting;
    gint64 end; /* of what the switches tell */
} Builder;

/* A later value at the same time replaces the earlier, and a repeat is left out. */
static void set_value(TsCounter *counter, gint64 time, double value)
{
    if (counter->n > 0 && counter->times[counter->n - 1] == time)
        counter->n--;
    const double last = counter->n > 0 ? counter->values[counter->n - 1] : NAN;
    if (value != last && !(isnan(value) && isnan(last)))
        ts_counter_append(counter, time, value);
}

static void add_waiting(TsCounter *waiting, gint64 time, int change)
{
    set_value(waiting, time, (waiting->n > 0 ? waiting->values[waiting->n - 1] : 0) + change);
}

static void add_wait(GArray *waits, gint64 begin, gint64 end, guint task)
{
    TsWait wait = {begin, end, task, waits->len - 1};
    while (wait.outlasted_by != NO_WAIT && g_array_index(waits, TsWait, wait.outlasted_by).end <= end)
        wait.outlasted_by = g_array_index(waits, TsWait, wait.outlasted_by).outlasted_by;
    g_array_append_val(waits, wait);
}

static gboolean is_waiting(const Builder *builder, TsSpanValue value)
{
    return ts_span_is_runnable(value) && !value.foreign && value.ref < builder->n_scheduled;
}

static void change_state(gpointer state, const TsTask *task, guint span, gint64 time)
{
    const Builder *builder = state;
    const TsSpans *states = &task->states;
    if (span > 0 && is_waiting(builder, states->values[span - 1]))
        add_waiting(builder->waiting[states->values[span - 1].ref], time, -1);
    if (span < states->n && is_waiting(builder, states->values[span])) {
        const guint cpu = states->values[span].ref;
        add_waiting(builder->waiting[cpu], time, 1);
        if (states->times[span + 1] > time)
            add_wait(builder->queues->cpus[cpu].waits, time, states->times[span + 1], task->index);
    }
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

static void compare_lengths(TsRunQueues *queues, double recorded, double derived, gint64 ns)
{
    if (isnan(recorded) || isnan(derived))
        return;
    queues->compared_ns += ns;
    queues->agreeing_ns += recorded == derived ? ns : 0;
}

static void merge_sources(const Builder *builder, TsRunQueue *queue, const TsSchedule *schedule,
                          const TsSpans *owners, Cursor waiting, Cursor recorded)
{
    TsRunQueues *queues = builder->queues;
    guint span = 0;
    for (gint64 time = schedule->begin, next; time < schedule->end; time = next) {
        const gint64 next_wait = move_cursor(&waiting, time);
        const gint64 next_sample = move_cursor(&recorded, time);
        next = MIN(schedule->end, MIN(next_wait, next_sample));
        while (span < owners->n && owners->times[span + 1] <= time)
            span++;
        double busy = NAN;
        if (span < owners->n && time < builder->end) {
            next = MIN(next, MIN(owners->times[span + 1], builder->end));
            if (owners->values[span].kind != TS_SPAN_UNKNOWN)
                busy = ts_span_is_running(owners->values[span]);
        }
        compare_lengths(queues, recorded.value, busy + waiting.value, next - time);
        if (recorded.value >= 0 && recorded.value <= G_MAXINT32) {
            set_value(queue->length, time, recorded.value);
            set_value(queue->surplus, time, floor(recorded.value) - 1);
        } else {
            set_value(queue->length, time, busy + waiting.value);
            set_value(queue->surplus, time, busy == 0 ? TS_IDLE_SURPLUS : busy * waiting.value);
        }
    }
    for (guint i = 0; i < queue->length->n; i++)
        queues->longest = fmax(queues->longest, queue->length->values[i]);
    ts_counter_close(queue->length, schedule->end);
    ts_counter_close(queue->surplus, schedule->end);
}

/* One more than the highest CPU with a recorded length. */
static guint count_recorded(const TsSignalSet *recorded)
{
    guint n_cpus = 0;
    for (guint i = 0; i < recorded->signals->len; i++) {
        const TsSignal *signal = recorded->signals->pdata[i];
        if (signal->subject.cpu != TS_NO_CPU && g_str_equal(signal->full_name, "nr_running"))
            n_cpus = signal->subject.cpu + 1;
    }
    return n_cpus;
}

static void free_queues(gpointer data)
{
    TsRunQueues *queues = data;
    for (guint cpu = 0; cpu < queues->n_cpus; cpu++) {
        ts_counter_free(queues->cpus[cpu].length);
        ts_counter_free(queues->cpus[cpu].surplus);
        g_array_unref(queues->cpus[cpu].waits);
    }
    g_free(queues->cpus);
    g_free(queues);
}

static gpointer build(TsTrace *trace, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsSignalSet *recorded = ts_recorded_signals(trace, NULL, cancellable);
    if (!recorded)
        return NULL;
    const guint n_recorded = count_recorded(recorded);
    const guint n_scheduled = schedule->evidence & TS_HAS_SWITCHES ? schedule->n_cpus : 0;
    TsRunQueues *queues = g_new0(TsRunQueues, 1);
    queues->n_cpus = MAX(n_recorded, n_scheduled);
    queues->cpus = g_new(TsRunQueue, queues->n_cpus);
    queues->is_recorded = n_recorded > 0;
    queues->has_waits = n_scheduled > 0 && schedule->evidence & TS_HAS_WAKEUPS;
    g_autofree TsCounter **waiting = g_new(TsCounter *, queues->n_cpus);
    for (guint cpu = 0; cpu < queues->n_cpus; cpu++) {
        queues->cpus[cpu] =
            (TsRunQueue){ts_counter_new(), ts_counter_new(), g_array_new(FALSE, FALSE, sizeof(TsWait))};
        waiting[cpu] = ts_counter_new();
    }

    Builder builder = {queues, n_scheduled, waiting, ts_kernel_events_end(ts_trace_store(trace))};
    const gboolean is_done = ts_walk_task_states(schedule, change_state, &builder, cancellable);
    for (guint cpu = 0; cpu < queues->n_cpus; cpu++) {
        static const TsSpans no_owners;
        const TsSignal *signal = ts_signal_set_find(recorded, ts_cpu_subject(cpu), "nr_running");
        if (is_done)
            merge_sources(&builder, &queues->cpus[cpu], schedule,
                          cpu < n_scheduled ? &schedule->cpus[cpu] : &no_owners, (Cursor){waiting[cpu], 0, 0},
                          (Cursor){signal ? signal->counter : NULL, 0, NAN});
        ts_counter_free(waiting[cpu]);
    }
    if (!is_done)
        g_clear_pointer(&queues, free_queues);
    return queues;
}

const TsRunQueues *ts_run_queues(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {build, free_queues};
    return ts_trace_layer(trace, &layer, cancellable);
}

gboolean ts_has_recorded_lengths(TsTrace *trace, GCancellable *cancellable)
{
    const TsSignalSet *recorded = ts_recorded_signals(trace, NULL, cancellable);
    return recorded && count_recorded(recorded) > 0;
}

TsWaitIter ts_run_queue_waits(const TsRunQueue *queue, gint64 begin, gint64 end)
{
    guint low = 0;
    for (guint high = queue->waits->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(queue->waits, TsWait, middle).begin < end)
            low = middle + 1;
        else
            high = middle;
    }
    return (TsWaitIter){queue->waits, begin, low - 1};
}

const TsWait *ts_wait_iter_next(TsWaitIter *iter)
{
    while (iter->next != NO_WAIT) {
        const TsWait *wait = &g_array_index(iter->waits, TsWait, iter->next);
        if (wait->end > iter->begin) {
            iter->next--;
            return wait;
        }
        iter->next = wait->outlasted_by;
    }
    return NULL;
}
