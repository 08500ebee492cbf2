#include "analyses/pelt/speeds.h"

#include "analyses/pelt/recorded.h"
#include "analyses/power/power.h"

#include <math.h>

/* `capacity` is what interrupts and real-time tasks leave. On a full-size CPU it is above this at some time. */
#define LEAST_FULL_CAPACITY 768

/* CPUs of one kind have one top frequency, whichever of them reached it. */
double ts_full_speed_khz(const TsTopFrequencies *tops, const guint *capacities, guint n_cpus, guint cpu)
{
    double khz = tops->cpus[cpu].khz;
    for (guint other = 0; !tops->differ && !tops->cpus[cpu].is_told && other < n_cpus; other++) {
        if (!capacities || capacities[other] == capacities[cpu])
            khz = MAX(khz, tops->cpus[other].khz);
    }
    return khz;
}

static gboolean is_ever_below(const TsCounter *frequency, double khz)
{
    for (guint i = 0; i < frequency->n; i++) {
        if (frequency->values[i] < khz)
            return TRUE;
    }
    return FALSE;
}

static TsCounter *follow_frequency(const TsSchedule *schedule, const TsCounter *frequency, double top_khz,
                                   double full_speed)
{
    TsCounter *speed = ts_counter_new();
    ts_counter_append(speed, schedule->begin, full_speed);
    const guint n = frequency && is_ever_below(frequency, top_khz) ? frequency->n : 0;
    for (guint i = 0; i < n; i++)
        ts_counter_append(speed, frequency->times[i], full_speed * frequency->values[i] / top_khz);
    ts_counter_close(speed, schedule->end);
    return speed;
}

TsSpeeds *ts_speeds_new(TsTrace *trace, const guint *capacities, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsPower *frequencies = ts_frequencies(trace, cancellable);
    const TsTopFrequencies *tops = ts_top_frequencies(trace, cancellable);
    if (!frequencies || !tops)
        return NULL;
    TsSpeeds *speeds =
        TS_NEW(TsSpeeds, .cpus = g_ptr_array_new_with_free_func((GDestroyNotify)ts_counter_free));
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++) {
        g_ptr_array_add(speeds->cpus,
                        follow_frequency(schedule, frequencies->cpus[cpu],
                                         ts_full_speed_khz(tops, capacities, schedule->n_cpus, cpu),
                                         capacities ? capacities[cpu] / TS_FULL_CAPACITY : 1));
        speeds->has_guessed_top |= frequencies->cpus[cpu] && !tops->cpus[cpu].is_told;
    }
    return speeds;
}

void ts_speeds_free(TsSpeeds *speeds)
{
    g_ptr_array_unref(speeds->cpus);
    g_free(speeds);
}

static double peak_of(const TsSignalSet *recorded, guint cpu, const char *name)
{
    const TsSignal *signal = ts_signal_set_find(recorded, ts_cpu_subject(cpu), name);
    return signal ? signal->peak : NAN;
}

gboolean ts_shows_unequal_cpus(TsTrace *trace, GCancellable *cancellable)
{
    const TsTopFrequencies *tops = ts_top_frequencies(trace, cancellable);
    const TsSignalSet *recorded = ts_recorded_signals(trace, NULL, cancellable);
    if (!tops || !recorded)
        return FALSE;
    for (guint cpu = 0; cpu < ts_trace_schedule(trace)->n_cpus; cpu++) {
        const double original = peak_of(recorded, cpu, "capacity_orig");
        /* The kernel looks for misfit tasks only where there is a bigger CPU. */
        if (peak_of(recorded, cpu, "misfit_task_load") > 0 || original < TS_FULL_CAPACITY ||
            (isnan(original) && peak_of(recorded, cpu, "capacity") < LEAST_FULL_CAPACITY))
            return TRUE;
    }
    return tops->differ;
}
