#include "analyses/pelt/recorded.h"

#include "analyses/pelt/suspends.h"

TsSubject ts_find_subject(const TsSchedule *schedule, gint32 tid, gint64 time)
{
    const TsTask *task = ts_schedule_find_task(schedule, tid, time);
    return task ? ts_task_subject(task) : ts_tid_subject(tid, TS_NO_TASK);
}

static gpointer build(TsTrace *trace, gconstpointer own_spellings, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_autoptr(TsSignalSet) set = ts_signal_set_new();
    g_autoptr(TsCoverage) of_counters = ts_read_analyzer_counters(trace, set, cancellable);
    /* sched-analyzer's counters have a buffer of their own, and go on where the kernel's events are lost. */
    g_autoptr(GHashTable) counters = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < set->signals->len; i++)
        g_hash_table_add(counters, set->signals->pdata[i]);
    g_autoptr(TsCoverage) of_events = ts_read_signal_events(trace, own_spellings, set, cancellable);
    if (!of_counters || !of_events)
        return NULL;
    ts_signal_set_close(set, schedule);
    g_autoptr(GArray) suspends = ts_list_suspends(schedule);
    TS_FOR_EACH_POINTER (TsSignal, signal, set->signals)
        ts_signal_end_at_gaps(signal, schedule,
                              g_hash_table_contains(counters, signal) ? of_counters : of_events, suspends);
    return g_steal_pointer(&set);
}

const TsSignalSet *ts_recorded_signals(TsTrace *trace, const TsSignalSettings *settings,
                                       GCancellable *cancellable)
{
    static const TsKeyedLayerType layer = {build, (GDestroyNotify)ts_signal_set_free};
    const char *own = settings ? settings->spellings : NULL;
    return ts_trace_keyed_layer(trace, &layer, own, own, cancellable);
}
