#include "analyses/run-queues/delayed-dequeue.h"

#include "model/schedule/kernel-age.h"

#include <math.h>

/* Fewer than this are put down to samples that were lost without a word. */
#define LEAST_DELAYED_SHARE 0.01

typedef struct {
    guint n_sleeps;
    guint n_delayed;
} Tally;

static gboolean goes_to_sleep(const TsTask *task, gint64 time)
{
    const guint span = ts_spans_at(&task->states, time);
    return span != TS_NO_SPAN && ts_span_is_asleep(task->states.values[span]);
}

/* A sleep is delayed if the count did not fall at any time in the run before it. A task that is alone on its
 * CPU never is. */
static void tally_sleeps(const TsSchedule *schedule, const TsSpans *owners, const TsCounter *length,
                         Tally *tally)
{
    for (guint span = 0; span < owners->n; span++) {
        const TsSpanValue owner = owners->values[span];
        const gint64 end = owners->times[span + 1];
        if (owner.kind != TS_SPAN_RUN || owner.foreign || !goes_to_sleep(schedule->tasks[owner.ref], end) ||
            isnan(ts_counter_at(length, owners->times[span])))
            continue;
        guint i = MAX(ts_counter_seek(length, owners->times[span] + 1), 1);
        while (i < length->n && length->times[i] <= end && length->values[i] >= length->values[i - 1])
            i++;
        tally->n_sleeps++;
        tally->n_delayed += (i == length->n || length->times[i] > end) && length->values[i - 1] >= 2;
    }
}

gboolean ts_has_delayed_dequeue(TsTrace *trace, const TsSignalSet *recorded)
{
    if (ts_kernel_age(ts_trace_store(trace), "6.12") == TS_KERNEL_SINCE)
        return TRUE;
    const TsSchedule *schedule = ts_trace_schedule(trace);
    Tally tally = {0};
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++) {
        const TsSignal *length = ts_signal_set_find(recorded, ts_cpu_subject(cpu), "nr_running");
        if (length)
            tally_sleeps(schedule, &schedule->cpus[cpu], length->counter, &tally);
    }
    return tally.n_delayed > LEAST_DELAYED_SHARE * tally.n_sleeps;
}
