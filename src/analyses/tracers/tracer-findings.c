/* A tracer stops at the first value over its limit, which is thus both its last and its worst. rtla's files do
 * not say so themselves. */
#include "analyses/tracers/tracer-findings.h"

#include "analyses/tracers/tracer-causes.h"
#include "base/units.h"
#include "query/durations.h"

/* Without a limit, the worst is still what the tracer was run for. */
#define WORST_WEIGHT 0.96
#define NOTABLE_NS 100000
#define LONGEST_STOPPING_NS 1000000

static gboolean ends_trace(TsTrace *trace, guint32 event)
{
    return ts_trace_schedule(trace)->end - ts_store_slot(ts_trace_store(trace), event)->time <=
           LONGEST_STOPPING_NS;
}

typedef enum {
    RANK_STOP,
    RANK_FIRST,
    RANK_BESIDE_STOP,
} Rank;

static double weigh(Rank rank, gint64 ns)
{
    return rank == RANK_STOP    ? TS_WEIGHT_OF_STOP
           : rank == RANK_FIRST ? WORST_WEIGHT
                                : ts_duration_weight(ns, NOTABLE_NS);
}

/* "bad-driver had preemption off (1.91 ms)", or NULL if the trace does not tell. */
static char *word_largest_cause(TsTrace *trace, const GArray *causes)
{
    const TsCause *most = causes->len > 0 ? &g_array_index(causes, TsCause, 0) : NULL;
    if (!most || (most->longest.kind == TS_CAUSE_UNKNOWN && !most->longest.name))
        return NULL;
    g_autofree char *words = ts_tracer_part_describe(trace, &most->longest);
    g_autofree char *length = ts_format_duration((gint64)most->ns);
    /* Translators: a cause such as “bad-driver had preemption off”, and its time. */
    return g_strdup_printf(_("%s, for %s"), words, length);
}

/* Takes `what` and `why`, which may be NULL. */
static void add_finding(GArray *findings, const TsReport *report, double weight, TsTarget target, char *what,
                        char *why)
{
    ts_findings_add(findings, weight, report->name, target, "%s%s%s", what, why ? ". " : "", why ? why : "");
    g_free(what);
    g_free(why);
}

static gboolean is_last_of_its_cpu(const TsTimerSamples *samples, const TsTimerSample *sample)
{
    const TsBulkArray *list = samples->cpus[sample->cpu];
    return sample == &g_array_index(list, TsTimerSample, list->len - 1);
}

/* Each stage has a limit of its own, and no later stage follows the one that met it. */
static const TsTimerSample *find_stop(TsTrace *trace, const TsTimerSamples *samples)
{
    for (TsSampleStage stage = TS_N_STAGES; stage-- > 0;) {
        const TsTimerSample *worst = NULL;
        for (guint cpu = 0; cpu < samples->n_cpus; cpu++)
            TS_FOR_EACH (const TsTimerSample, sample, samples->cpus[cpu])
                if (sample->latencies[stage] > (worst ? worst->latencies[stage] : -1))
                    worst = sample;
        if (worst && is_last_of_its_cpu(samples, worst) && ts_sample_last_stage(worst) == stage &&
            ends_trace(trace, worst->events[stage]))
            return worst;
    }
    return NULL;
}

static const TsTimerSample *find_worst(const TsTimerSamples *samples)
{
    const TsTimerSample *worst = NULL;
    for (guint cpu = 0; cpu < samples->n_cpus; cpu++)
        TS_FOR_EACH (const TsTimerSample, sample, samples->cpus[cpu])
            if (!worst || ts_sample_latency(sample) > ts_sample_latency(worst))
                worst = sample;
    return worst;
}

static void add_sample(GArray *findings, const TsReport *report, TsTrace *trace, const TsTimerSample *sample,
                       Rank rank)
{
    static const char *const stops[TS_N_STAGES] = {
        N_("The trace stops as timerlat’s interrupt comes %s late on CPU %u"),
        N_("The trace stops as timerlat’s thread starts %s late on CPU %u"),
        N_("The trace stops as timerlat’s thread returns from user space %s after its timer on CPU %u")};
    g_autofree char *length = ts_format_duration(ts_sample_latency(sample));
    g_autoptr(GArray) causes = ts_sample_causes(trace, sample);
    add_finding(findings, report, weigh(rank, ts_sample_latency(sample)), ts_sample_target(sample),
                g_strdup_printf(rank == RANK_STOP ? _(stops[ts_sample_last_stage(sample)])
                                                  : _("The worst sample of timerlat is %s, on CPU %u"),
                                length, sample->cpu),
                word_largest_cause(trace, causes));
}

void ts_find_late_sample(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable)
{
    if (!ts_tracer_causes_prepare(trace, cancellable))
        return;
    const TsTimerSamples *samples = ts_timer_samples(trace, NULL);
    const TsTimerSample *stop = find_stop(trace, samples);
    const TsTimerSample *worst = find_worst(samples);
    if (stop)
        add_sample(findings, report, trace, stop, RANK_STOP);
    if (worst && worst != stop)
        add_sample(findings, report, trace, worst, stop ? RANK_BESIDE_STOP : RANK_FIRST);
}

/* A detour or a period. */
typedef struct {
    gint64 ns; /* negative for none */
    TsTarget target;
    gboolean is_last; /* of its CPU */
    gboolean is_period;
} Worst;

static Worst find_longest_detour(const TsNoiseLog *log)
{
    Worst worst = {.ns = -1};
    for (guint cpu = 0; cpu < log->n_cpus; cpu++) {
        TS_FOR_EACH (const TsNoise, noise, log->cpus[cpu].noises) {
            if (ts_noise_is_detour(noise) && noise->duration > worst.ns)
                worst = (Worst){noise->duration, ts_noise_target(cpu, noise), .is_last = TRUE};
            else if (ts_noise_is_detour(noise) && worst.target.cpu == cpu)
                worst.is_last = FALSE;
        }
        /* Had it stopped the trace, its period would have no end. */
        TS_FOR_EACH (const TsNoisePeriod, period, log->cpus[cpu].periods)
            if (worst.ns >= 0 && worst.target.cpu == cpu && period->event > worst.target.event)
                worst.is_last = FALSE;
    }
    return worst;
}

static Worst find_noisiest_period(const TsNoiseLog *log)
{
    Worst worst = {.ns = -1};
    for (guint cpu = 0; cpu < log->n_cpus; cpu++) {
        const TsCpuNoise *own = &log->cpus[cpu];
        const guint32 last_noise = own->noises->len > 0 ? ts_noise_at(own, own->noises->len - 1)->event : 0;
        for (guint i = 0; i < own->periods->len; i++) {
            const TsNoisePeriod *period = &g_array_index(own->periods, TsNoisePeriod, i);
            if (period->noise > worst.ns)
                worst = (Worst){period->noise, ts_period_target(cpu, period),
                                i + 1 == own->periods->len && last_noise <= period->event, .is_period = TRUE};
        }
    }
    return worst;
}

/* Most of a period is the loop itself, which is no noise. */
static char *word_noise(TsTrace *trace, const Worst *worst)
{
    g_autoptr(GArray) causes = ts_noise_causes(trace, worst->target.cpu, worst->target.range);
    for (guint i = causes->len; worst->is_period && i-- > 0;) {
        const TsPart *part = &g_array_index(causes, TsCause, i).longest;
        if (part->kind == TS_CAUSE_UNKNOWN && !part->name)
            g_array_remove_index(causes, i);
    }
    return word_largest_cause(trace, causes);
}

static void add_noise(GArray *findings, const TsReport *report, TsTrace *trace, const Worst *worst, Rank rank)
{
    const gboolean is_stop = rank == RANK_STOP;
    const char *format = worst->is_period
                             ? (is_stop ? _("The trace stops after a period with %s of noise on CPU %u")
                                        : _("The noisiest period has %s of noise, on CPU %u"))
                             : (is_stop ? _("The trace stops after a noise of %s on CPU %u")
                                        : _("The longest noise is %s, on CPU %u"));
    g_autofree char *length = ts_format_duration(worst->ns);
    add_finding(findings, report, weigh(rank, worst->ns), worst->target,
                g_strdup_printf(format, length, worst->target.cpu), word_noise(trace, worst));
}

void ts_find_long_noise(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable)
{
    if (!ts_tracer_causes_prepare(trace, cancellable))
        return;
    const TsNoiseLog *log = ts_noise_log(trace, NULL);
    const Worst detour = find_longest_detour(log);
    const Worst period = find_noisiest_period(log);
    const gboolean has_period_stopped = period.is_last && ends_trace(trace, period.target.event);
    if (detour.is_last && ends_trace(trace, detour.target.event))
        add_noise(findings, report, trace, &detour, RANK_STOP);
    else if (detour.ns > 0)
        add_noise(findings, report, trace, &detour, has_period_stopped ? RANK_BESIDE_STOP : RANK_FIRST);
    if (period.ns > 0 && (has_period_stopped || detour.ns <= 0))
        add_noise(findings, report, trace, &period, has_period_stopped ? RANK_STOP : RANK_FIRST);
}
