#include "model/topology.h"

#include "analyses/pelt/recorded.h"
#include "base/error.h"

#include <glib/gi18n-lib.h>

#define CAPACITY_EVENTS "sched_cpu_capacity|lisa__sched_cpu_capacity|sched_cpu_util_cfs|sched_contrib_scale_f"

static guint *parse_numbers(const char *text, guint count, guint min, guint max)
{
    if (!text)
        return NULL;
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    if (g_strv_length(parts) != count)
        return NULL;
    g_autofree guint *numbers = g_new(guint, count);
    for (guint i = 0; i < count; i++) {
        guint64 number;
        if (!g_ascii_string_to_unsigned(g_strstrip(parts[i]), 10, min, max, &number, NULL))
            return NULL;
        numbers[i] = number;
    }
    return g_steal_pointer(&numbers);
}

guint *ts_parse_capacities(const char *text, guint n_cpus, GError **error)
{
    guint *capacities = parse_numbers(text, n_cpus, 1, TS_FULL_CAPACITY);
    if (!capacities)
        ts_fail(
            error, TS_ERROR_USAGE,
            _("The capacity “%s” must be a number from 1 to 1024 for each CPU, with commas; the trace has %u."),
            text, n_cpus);
    return capacities;
}

static guint *recorded_capacities(TsTrace *trace, guint n_cpus, GCancellable *cancellable)
{
    const TsSignalSet *recorded = ts_recorded_signals(trace, NULL, cancellable);
    g_autofree guint *capacities = g_new(guint, n_cpus);
    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        const TsSignal *signal =
            recorded ? ts_signal_set_find(recorded, ts_cpu_subject(cpu), "capacity_orig") : NULL;
        if (!signal || signal->peak < 1 || signal->peak > TS_FULL_CAPACITY)
            return NULL;
        capacities[cpu] = signal->peak;
    }
    return g_steal_pointer(&capacities);
}

guint *ts_trace_capacities(TsTrace *trace, GCancellable *cancellable)
{
    const TsStore *store = ts_trace_store(trace);
    const guint n_cpus = ts_trace_schedule(trace)->n_cpus;
    guint *declared =
        parse_numbers(ts_store_property(store, TS_PROPERTY_CPU_CAPACITIES), n_cpus, 1, TS_FULL_CAPACITY);
    if (declared || !ts_store_has_event(store, CAPACITY_EVENTS))
        return declared;
    return recorded_capacities(trace, n_cpus, cancellable);
}

guint *ts_trace_cpu_numbers(TsTrace *trace, const char *property)
{
    return parse_numbers(ts_store_property(ts_trace_store(trace), property), ts_trace_schedule(trace)->n_cpus,
                         0, G_MAXUINT);
}
