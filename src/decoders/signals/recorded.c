#include "decoders/signals/recorded.h"

#include "decoders/signals/variants.h"

#include <math.h>

TsSubject ts_tid_subject(const TsSchedule *schedule, gint32 tid, gint64 time)
{
    const TsTask *task = ts_schedule_find_task(schedule, tid, time);
    return task ? ts_task_subject(task) : (TsSubject){TS_NO_CPU, tid, TS_NO_TASK, NULL};
}

/* A CPU's last value does not hold across a gap. */
static void break_at_gaps(TsSignalSet *set, const TsSchedule *schedule)
{
    const GArray *gaps = ts_coverage_gaps(schedule->coverage);
    for (guint i = 0; i < set->signals->len; i++) {
        TsSignal *signal = set->signals->pdata[i];
        for (guint k = 0; signal->subject.cpu != TS_NO_CPU && k < gaps->len; k++) {
            const TsGap *gap = &g_array_index(gaps, TsGap, k);
            if (gap->end > gap->begin && (gap->cpu == signal->subject.cpu || gap->cpu == TS_NO_CPU))
                ts_counter_append(signal->counter, gap->begin, NAN);
        }
    }
}

static TsSignalSet *build(TsTrace *trace, gconstpointer own_spellings, GCancellable *cancellable)
{
    g_autoptr(TsSignalSet) set = ts_signal_set_new();
    if (!ts_read_analyzer_counters(trace, set, cancellable) ||
        !ts_read_signal_events(trace, own_spellings, set, cancellable))
        return NULL;
    break_at_gaps(set, ts_trace_schedule(trace));
    ts_signal_set_close(set, ts_trace_schedule(trace));
    return g_steal_pointer(&set);
}

const TsSignalSet *ts_recorded_signals(TsTrace *trace, const char *own_spellings, GCancellable *cancellable)
{
    g_autofree char *key = g_strconcat("recorded ", own_spellings, NULL);
    return ts_signal_variant(trace, key, build, own_spellings, cancellable);
}
