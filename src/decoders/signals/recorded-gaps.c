/* A sample says nothing of what came after it unseen, so a recorded value ends at a gap. */
#include "decoders/signals/recorded.h"

#include <math.h>

/* A sleep that the model vouches for changes nothing; where it does not know the task, any CPU may have. */
static gint64 first_gap_of_task(const TsCoverage *coverage, const TsSchedule *schedule, const TsSpans *states,
                                gint64 from, gint64 to)
{
    if (states->n == 0)
        return ts_coverage_first_gap(coverage, TS_NO_CPU, from, to);
    for (guint i = ts_spans_seek(states, from); i < states->n && states->times[i] < to; i++) {
        const TsSpanValue value = states->values[i];
        const gint64 begin = MAX(states->times[i], from);
        const gint64 end = MIN(states->times[i + 1], to);
        if (end <= begin || value.kind == TS_SPAN_SLEEP || value.kind == TS_SPAN_BLOCKED)
            continue;
        const gboolean is_placed = value.kind != TS_SPAN_UNKNOWN && value.ref < schedule->n_cpus;
        const gint64 gap = ts_coverage_first_gap(coverage, is_placed ? value.ref : TS_NO_CPU, begin, end);
        if (gap != TS_NO_TIME)
            return gap;
    }
    return TS_NO_TIME;
}

/* Whichever CPU queues a task here, or takes one away, logs the new length. The length moves by one at a time,
 * so the next sample shows whether another CPU's gap hid a change. */
static gint64 first_gap_of_length(const TsCoverage *coverage, const TsSignal *signal, guint sample, gint64 to)
{
    const TsCounter *counter = signal->counter;
    const gint64 from = counter->times[sample];
    const gint64 own = ts_coverage_first_gap(coverage, signal->subject.cpu, from, to);
    if (own == TS_NO_TIME && sample + 1 < counter->n &&
        fabs(counter->values[sample + 1] - counter->values[sample]) == 1)
        return TS_NO_TIME;
    const gint64 other = ts_coverage_first_unseen(coverage, TS_NO_CPU, from, own == TS_NO_TIME ? to : own);
    return other == TS_NO_TIME ? own : other;
}

static gint64 first_gap_after(const TsCoverage *coverage, const TsSchedule *schedule, const TsSignal *signal,
                              guint sample)
{
    const TsCounter *counter = signal->counter;
    const gint64 from = counter->times[sample];
    const gint64 to = sample + 1 < counter->n ? counter->times[sample + 1] : counter->end;
    if (signal->subject.tid != TS_NO_PID)
        return first_gap_of_task(coverage, schedule, ts_subject_spans(schedule, signal->subject), from, to);
    if (signal->subject.cpu != TS_NO_CPU && g_str_equal(signal->full_name, "nr_running"))
        return first_gap_of_length(coverage, signal, sample, to);
    return ts_coverage_first_gap(coverage, signal->subject.cpu, from, to);
}

void ts_signal_end_at_gaps(TsSignal *signal, const TsSchedule *schedule, const TsCoverage *coverage)
{
    /* A CPU keeps its size whatever happens. */
    if (ts_coverage_gaps(coverage)->len == 0 || g_str_equal(signal->name, "capacity_orig"))
        return;
    g_autoptr(TsCounter) whole = signal->counter;
    TsCounter *broken = ts_counter_new();
    for (guint i = 0; i < whole->n; i++) {
        const gint64 gap = first_gap_after(coverage, schedule, signal, i);
        ts_counter_append(broken, whole->times[i], whole->values[i]);
        if (gap != TS_NO_TIME)
            ts_counter_append(broken, gap, NAN);
    }
    ts_counter_close(broken, whole->end);
    signal->counter = broken;
}
