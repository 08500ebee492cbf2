#include "model/topology.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>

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

guint *ts_trace_capacities(TsTrace *trace)
{
    return parse_numbers(ts_store_property(ts_trace_store(trace), TS_PROPERTY_CPU_CAPACITIES),
                         ts_trace_schedule(trace)->n_cpus, 1, TS_FULL_CAPACITY);
}

guint *ts_trace_cpu_numbers(TsTrace *trace, const char *property)
{
    return parse_numbers(ts_store_property(ts_trace_store(trace), property), ts_trace_schedule(trace)->n_cpus,
                         0, G_MAXUINT);
}
