/* A sample says nothing of what came after it unseen, so a recorded value ends at a gap. */
#include "analyses/pelt/recorded.h"

#include "analyses/pelt/pelt.h"
#include "analyses/pelt/suspends.h"

/* Of 1024: the kernel updates an average in whole periods, which this allows for. */
#define UPDATE_SLACK 24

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
        if (end <= begin || ts_span_is_asleep(value))
            continue;
        const gboolean is_placed = value.kind != TS_SPAN_UNKNOWN && value.ref < schedule->n_cpus;
        const gint64 gap = ts_coverage_first_gap(coverage, is_placed ? value.ref : TS_NO_CPU, begin, end);
        if (gap != TS_NO_TIME)
            return gap;
    }
    return TS_NO_TIME;
}

/* Other CPUs change some of a CPU's signals too, as they queue a task on it or take one away. This tells
 * whether the next sample leaves room for such a change: a length moves by one at a time, and an average left
 * to itself is slow. */
static gboolean may_hide_remote_change(const TsSignal *signal, guint sample)
{
    const TsCounter *counter = signal->counter;
    const gboolean is_length = g_str_equal(signal->name, "nr_running");
    const gboolean is_util = g_str_equal(signal->name, "util_avg");
    if (!is_length && !is_util && !ts_spellings_contain("runnable_avg|load_avg", signal->name))
        return FALSE;
    if (sample + 1 == counter->n)
        return is_length;
    const double value = counter->values[sample];
    const double next = counter->values[sample + 1];
    if (is_length)
        return fabs(next - value) != 1;
    const double kept = exp((double)(counter->times[sample] - counter->times[sample + 1]) /
                            ts_pelt_time_constant(TS_KERNEL_HALF_LIFE));
    const double slack = UPDATE_SLACK * MAX(value / TS_FULL_CAPACITY, 1);
    return next < value * kept - slack ||
           (is_util && next > value * kept + TS_FULL_CAPACITY * (1 - kept) + slack);
}

static gint64 first_gap_of_cpu(const TsCoverage *coverage, const TsSignal *signal, guint sample, gint64 to)
{
    const gint64 from = signal->counter->times[sample];
    const gint64 own = ts_coverage_first_gap(coverage, signal->subject.cpu, from, to);
    const gint64 other = ts_coverage_first_unseen(coverage, TS_NO_CPU, from, own == TS_NO_TIME ? to : own);
    return other != TS_NO_TIME && may_hide_remote_change(signal, sample) ? other : own;
}

static gint64 first_gap_after(const TsCoverage *coverage, const TsSchedule *schedule, const TsSignal *signal,
                              guint sample)
{
    const TsCounter *counter = signal->counter;
    const gint64 from = counter->times[sample];
    const gint64 to = sample + 1 < counter->n ? counter->times[sample + 1] : counter->end;
    if (signal->subject.tid != TS_NO_PID)
        return first_gap_of_task(coverage, schedule, ts_subject_spans(schedule, signal->subject), from, to);
    if (signal->subject.cpu != TS_NO_CPU)
        return first_gap_of_cpu(coverage, signal, sample, to);
    return ts_coverage_first_gap(coverage, TS_NO_CPU, from, to);
}

/* A suspend ends even the value of a task that sleeps through it, whose average would otherwise seem to decay
 * meanwhile. */
static gint64 end_at_suspend(const GArray *suspends, const TsCounter *counter, guint sample, gint64 gap)
{
    const TsGap *suspend = ts_next_suspend(suspends, counter->times[sample]);
    const gint64 next = sample + 1 < counter->n ? counter->times[sample + 1] : counter->end;
    if (!suspend || suspend->begin >= (gap == TS_NO_TIME ? next : gap))
        return gap;
    return MAX(suspend->begin, counter->times[sample]);
}

void ts_signal_end_at_gaps(TsSignal *signal, const TsSchedule *schedule, const TsCoverage *coverage,
                           const GArray *suspends)
{
    /* A CPU keeps its size whatever happens. */
    if (ts_coverage_gaps(coverage)->len == 0 || g_str_equal(signal->name, "capacity_orig"))
        return;
    g_autoptr(TsCounter) whole = signal->counter;
    TsCounter *broken = ts_counter_new();
    for (guint i = 0; i < whole->n; i++) {
        const gint64 gap = end_at_suspend(suspends, whole, i, first_gap_after(coverage, schedule, signal, i));
        ts_counter_append(broken, whole->times[i], whole->values[i]);
        if (gap != TS_NO_TIME)
            ts_counter_append(broken, gap, NAN);
    }
    ts_counter_close(broken, whole->end);
    signal->counter = broken;
}
