#include "analyses/pelt/signal-set.h"

#include "base/ordering.h"

#include <math.h>

static guint hash_signal(gconstpointer key)
{
    const TsSignal *signal = key;
    const TsSubject *subject = &signal->subject;
    return (g_direct_hash(signal->name) * 31 + g_direct_hash(subject->cgroup)) * 8191 + subject->cpu +
           (guint)subject->tid * 131071 + subject->task * 524287;
}

static int compare_subjects(const TsSubject *a, const TsSubject *b)
{
    if (a->tid != b->tid)
        return TS_COMPARE(a->tid, b->tid);
    if (a->task != b->task)
        return TS_COMPARE(a->task, b->task);
    return TS_COMPARE(a->cpu == TS_NO_CPU ? -1 : (int)a->cpu, b->cpu == TS_NO_CPU ? -1 : (int)b->cpu);
}

static gboolean is_same_signal(gconstpointer first, gconstpointer second)
{
    const TsSignal *a = first;
    const TsSignal *b = second;
    return a->name == b->name && a->subject.cgroup == b->subject.cgroup &&
           compare_subjects(&a->subject, &b->subject) == 0;
}

static int compare_signals(gconstpointer first, gconstpointer second)
{
    const TsSignal *a = *(const TsSignal *const *)first;
    const TsSignal *b = *(const TsSignal *const *)second;
    int order = compare_subjects(&a->subject, &b->subject);
    if (order == 0)
        order = g_strcmp0(a->subject.cgroup, b->subject.cgroup);
    return order ? order : strcmp(a->name, b->name);
}

static void free_signal(gpointer data)
{
    TsSignal *signal = data;
    ts_counter_free(signal->counter);
    g_free(signal);
}

TsSignalSet *ts_signal_set_new(void)
{
    TsSignalSet *set = g_new0(TsSignalSet, 1);
    set->signals = g_ptr_array_new_with_free_func(free_signal);
    set->notes = g_ptr_array_new_with_free_func(g_free);
    set->warnings = g_ptr_array_new_with_free_func(g_free);
    set->unclosed = g_hash_table_new(hash_signal, is_same_signal);
    set->strings = ts_labels_new();
    return set;
}

void ts_signal_set_free(TsSignalSet *set)
{
    g_clear_pointer(&set->unclosed, g_hash_table_unref);
    g_ptr_array_unref(set->signals);
    g_ptr_array_unref(set->notes);
    g_ptr_array_unref(set->warnings);
    ts_labels_free(set->strings);
    g_free(set);
}

const char *ts_signal_set_intern(TsSignalSet *set, TsText text)
{
    return ts_labels_name(set->strings, ts_labels_add(set->strings, text));
}

TsSignal *ts_signal_set_open(TsSignalSet *set, TsSubject subject, const char *name)
{
    const TsSignal key = {subject, name, name};
    TsSignal *signal = g_hash_table_lookup(set->unclosed, &key);
    if (signal)
        return signal;
    signal = g_memdup2(&key, sizeof key);
    signal->counter = ts_counter_new();
    if (subject.cgroup) {
        g_autofree char *full_name = g_strconcat(name, "@", subject.cgroup, NULL);
        signal->full_name = ts_signal_set_intern(set, ts_text_of(full_name));
    }
    g_hash_table_add(set->unclosed, signal);
    g_ptr_array_add(set->signals, signal);
    return signal;
}

static void close_signal(TsSignal *signal, const TsSchedule *schedule)
{
    const TsTask *task = signal->subject.task == TS_NO_TASK ? NULL : schedule->tasks[signal->subject.task];
    gint64 end = task ? task->death : schedule->end;
    signal->peak = NAN;
    for (guint i = 0; i < signal->counter->n; i++) {
        signal->peak = fmax(signal->peak, signal->counter->values[i]);
        end = MAX(end, signal->counter->times[i]);
    }
    signal->shared_peak = signal->peak;
    if (task)
        signal->comm = task->name;
    ts_counter_close(signal->counter, end);
}

static void share_peaks(TsSignalSet *set)
{
    g_autoptr(GHashTable) highest = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH_POINTER (TsSignal, signal, set->signals) {
        const TsSignal *rival = g_hash_table_lookup(highest, signal->full_name);
        if (signal->subject.cpu != TS_NO_CPU && (!rival || rival->peak < signal->peak))
            g_hash_table_insert(highest, (gpointer)signal->full_name, signal);
    }
    TS_FOR_EACH_POINTER (TsSignal, signal, set->signals)
        if (signal->subject.cpu != TS_NO_CPU)
            signal->shared_peak = ((const TsSignal *)g_hash_table_lookup(highest, signal->full_name))->peak;
}

void ts_signal_set_close(TsSignalSet *set, const TsSchedule *schedule)
{
    g_clear_pointer(&set->unclosed, g_hash_table_unref);
    for (guint i = set->signals->len; i-- > 0;) {
        TsSignal *signal = set->signals->pdata[i];
        close_signal(signal, schedule);
        if (isnan(signal->peak))
            g_ptr_array_remove_index_fast(set->signals, i);
    }
    g_ptr_array_sort(set->signals, compare_signals);
    share_peaks(set);
}

TsSignalList ts_signal_set_list(const TsSignalSet *set, TsSubject subject)
{
    const TsSignal *const *all = (const TsSignal *const *)set->signals->pdata;
    const guint low = TS_BISECT(i, 0, set->signals->len, compare_subjects(&all[i]->subject, &subject) < 0);
    guint n = 0;
    while (low + n < set->signals->len && compare_subjects(&all[low + n]->subject, &subject) == 0)
        n++;
    return (TsSignalList){n ? all + low : NULL, n};
}

const TsSignal *ts_signal_set_find(const TsSignalSet *set, TsSubject subject, const char *full_name)
{
    const TsSignalList list = ts_signal_set_list(set, subject);
    for (guint i = 0; i < list.n; i++) {
        if (g_str_equal(list.items[i]->full_name, full_name))
            return list.items[i];
    }
    return NULL;
}
