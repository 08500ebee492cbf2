#include "analyses/pelt/signal-settings.h"

#include "analyses/pelt/recorded.h"
#include "analyses/pelt/spellings.h"
#include "base/error.h"

#define CAPACITY_EVENTS "sched_cpu_capacity|lisa__sched_cpu_capacity|sched_cpu_util_cfs|sched_contrib_scale_f"

static void clear_settings(gpointer data)
{
    TsSignalSettings *settings = data;
    g_free(settings->capacities);
    g_free(settings->spellings);
}

TsSignalSettings *ts_signal_settings_ref(TsSignalSettings *settings)
{
    return g_atomic_rc_box_acquire(settings);
}

void ts_signal_settings_unref(TsSignalSettings *settings)
{
    g_atomic_rc_box_release_full(settings, clear_settings);
}

static char *read_spellings(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *text = NULL;
    g_autoptr(GPtrArray) spellings =
        g_file_get_contents(path, &text, NULL, &cause) ? ts_spellings_parse(text, &cause) : NULL;
    if (spellings)
        return g_steal_pointer(&text);
    g_autofree char *name = g_filename_display_name(path);
    ts_fail(error, TS_ERROR_INPUT, _("The spellings in “%s” cannot be used: %s"), name, cause->message);
    return NULL;
}

guint ts_signal_half_life(TsOptions *options)
{
    const char *text = ts_options_get(options, "half-life", NULL);
    return text ? g_ascii_strtoull(text, NULL, 10) : TS_KERNEL_HALF_LIFE;
}

static TsSignalSettings *parse_options(TsTrace *trace, TsOptions *options, GError **error)
{
    static const TsOptionSpec specs[] = {TS_SIGNAL_OPTIONS, {NULL}};
    if (!ts_options_check(options, specs, error))
        return NULL;
    g_autoptr(TsSignalSettings) settings = g_atomic_rc_box_new0(TsSignalSettings);
    settings->half_life = ts_signal_half_life(options);

    const char *capacities = ts_options_get(options, "capacity", "");
    if (*capacities) {
        settings->capacities = ts_parse_capacities(capacities, ts_trace_schedule(trace)->n_cpus, error);
        if (!settings->capacities)
            return NULL;
    }
    const char *path = ts_options_get(options, "spellings", "");
    if (*path) {
        settings->spellings = read_spellings(path, error);
        if (!settings->spellings)
            return NULL;
    }
    return g_steal_pointer(&settings);
}

gboolean ts_signal_settings_check(TsTrace *trace, TsOptions *options, GError **error)
{
    g_autoptr(TsSignalSettings) settings = parse_options(trace, options, error);
    return settings != NULL;
}

static guint *recorded_capacities(TsTrace *trace, GCancellable *cancellable)
{
    const guint n_cpus = ts_trace_schedule(trace)->n_cpus;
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

TsSignalSettings *ts_signal_settings_new(TsTrace *trace, TsOptions *options, GCancellable *cancellable,
                                         GError **error)
{
    TsSignalSettings *settings = parse_options(trace, options, error);
    if (settings && !settings->capacities)
        settings->capacities = ts_trace_capacities(trace);
    if (settings && !settings->capacities && ts_store_has_event(ts_trace_store(trace), CAPACITY_EVENTS))
        settings->capacities = recorded_capacities(trace, cancellable);
    return settings;
}
