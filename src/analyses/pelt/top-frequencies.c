#include "analyses/pelt/top-frequencies.h"

#include "analyses/pelt/recorded.h"
#include "analyses/power/power.h"
#include "model/topology.h"

/* The favoured cores of a processor whose cores are all of one kind are a few percent faster. */
#define SAME_KIND_RATIO 0.9

typedef struct {
    guint n_cpus;
    const TsPower *frequencies;
    GHashTable **steps; /* of each CPU: the set of frequencies at which it was seen */
    double *limits;     /* of each CPU: the highest that an event names it with, or 0 */
    TsTopFrequency *tops;
} Survey;

static void read_limit(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    enum {
        CPU,
        MAX_KHZ
    };
    const Survey *survey = state;
    const gint64 cpu = ts_event_int(event, fields[CPU], -1);
    const gint64 khz = ts_event_int(event, fields[MAX_KHZ], 0);
    if (cpu >= 0 && cpu < survey->n_cpus && khz < G_MAXINT32)
        survey->limits[cpu] = MAX(survey->limits[cpu], (double)khz);
}

static void collect_steps(const Survey *survey, guint cpu)
{
    const TsCounter *frequency = survey->frequencies->cpus[cpu];
    survey->steps[cpu] = g_hash_table_new(NULL, NULL);
    for (guint i = 0; frequency && i < frequency->n; i++) {
        if (frequency->values[i] > 0) {
            g_hash_table_add(survey->steps[cpu], GUINT_TO_POINTER((guint)frequency->values[i]));
            survey->tops[cpu].khz = MAX(survey->tops[cpu].khz, frequency->values[i]);
        }
    }
}

/* The kernel logs a change for every CPU of a cpufreq policy. */
static gboolean share_a_policy(const Survey *survey, guint a, guint b)
{
    const guint n_steps = g_hash_table_size(survey->steps[a]);
    if (n_steps == 0 || n_steps != g_hash_table_size(survey->steps[b]))
        return FALSE;
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, survey->steps[a]);
    for (gpointer step; g_hash_table_iter_next(&iter, &step, NULL);) {
        if (!g_hash_table_contains(survey->steps[b], step))
            return FALSE;
    }
    return TRUE;
}

/* A limit names only the first CPU of its policy. */
static double find_limit(const Survey *survey, guint cpu)
{
    for (guint first = cpu + 1; first-- > 0;) {
        if (survey->limits[first] > 0 && (first == cpu || share_a_policy(survey, first, cpu)))
            return survey->limits[first];
    }
    return 0;
}

/* capacity_curr is to capacity_orig as the frequency of that moment is to the top. 0 if they do not tell. */
static double top_from_capacities(const Survey *survey, const TsSignalSet *recorded, guint cpu)
{
    const TsCounter *frequency = survey->frequencies->cpus[cpu];
    const TsSignal *current = ts_signal_set_find(recorded, ts_cpu_subject(cpu), "capacity_curr");
    const TsSignal *full = ts_signal_set_find(recorded, ts_cpu_subject(cpu), "capacity_orig");
    for (guint i = current && full && frequency ? current->counter->n : 0; i-- > 0;) {
        const double khz = ts_counter_at(frequency, current->counter->times[i]);
        if (current->counter->values[i] == current->peak && current->peak >= 1 && khz > 0)
            return khz * full->peak / current->peak;
    }
    return 0;
}

static void find_top(const Survey *survey, const TsSignalSet *recorded, const guint *declared, guint cpu)
{
    TsTopFrequency *top = &survey->tops[cpu];
    const double told = declared && declared[cpu] ? declared[cpu] : top_from_capacities(survey, recorded, cpu);
    top->is_told = told > 0;
    top->khz = MAX(top->khz, top->is_told ? told : find_limit(survey, cpu));
}

static gboolean has_clusters(const Survey *survey)
{
    for (guint cpu = 1; cpu < survey->n_cpus; cpu++) {
        if (share_a_policy(survey, cpu - 1, cpu))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_x86(const TsStore *store)
{
    const char *machine = ts_store_property(store, TS_PROPERTY_MACHINE);
    return machine && (g_str_has_prefix(machine, "x86") || ts_glob_matches("i?86", machine));
}

/* A CPU with a clock of its own may just not have been busy enough to reach the others' frequency. That is the
 * rule on x86, and likely elsewhere if it stopped at one of their steps. */
static gboolean tops_differ(const Survey *survey, const TsStore *store)
{
    const TsTopFrequency *tops = survey->tops;
    guint fastest = 0;
    for (guint cpu = 1; cpu < survey->n_cpus; cpu++)
        fastest = tops[cpu].khz > tops[fastest].khz ? cpu : fastest;
    const gboolean is_clustered = has_clusters(survey);
    for (guint cpu = 0; cpu < survey->n_cpus; cpu++) {
        if (tops[cpu].khz == 0 || tops[cpu].khz == tops[fastest].khz)
            continue;
        const gboolean is_step =
            g_hash_table_contains(survey->steps[fastest], GUINT_TO_POINTER((guint)tops[cpu].khz));
        if (tops[cpu].is_told ? tops[cpu].khz < SAME_KIND_RATIO * tops[fastest].khz
                              : !is_x86(store) && (is_clustered || !is_step))
            return TRUE;
    }
    return FALSE;
}

static gpointer build(TsTrace *trace, GCancellable *cancellable)
{
    static const TsEventRule rule = {"cpu_frequency_limits", read_limit, {"cpu_id", "max_freq|max"}};
    const guint n_cpus = ts_trace_schedule(trace)->n_cpus;
    g_autofree GHashTable **steps = g_new(GHashTable *, n_cpus);
    g_autofree double *limits = g_new0(double, n_cpus);
    g_autofree TsTopFrequency *tops = g_new0(TsTopFrequency, n_cpus);
    Survey survey = {.n_cpus = n_cpus,
                     .frequencies = ts_frequencies(trace, cancellable),
                     .steps = steps,
                     .limits = limits,
                     .tops = tops};
    const TsSignalSet *recorded = ts_recorded_signals(trace, NULL, cancellable);
    g_autoptr(TsScan) scan = ts_scan_new(ts_trace_store(trace));
    ts_scan_add_rules(scan, &rule, 1, &survey);
    if (!survey.frequencies || !recorded || !ts_scan_run(scan, cancellable))
        return NULL;

    g_autofree guint *declared = ts_trace_cpu_numbers(trace, TS_PROPERTY_CPU_TOP_KHZ);
    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        collect_steps(&survey, cpu);
        find_top(&survey, recorded, declared, cpu);
    }
    TsTopFrequencies *result = TS_NEW(TsTopFrequencies, .differ = tops_differ(&survey, ts_trace_store(trace)));
    result->cpus = g_steal_pointer(&tops);
    for (guint cpu = 0; cpu < n_cpus; cpu++)
        g_hash_table_unref(steps[cpu]);
    return result;
}

static void free_tops(gpointer data)
{
    g_free(((TsTopFrequencies *)data)->cpus);
    g_free(data);
}

const TsTopFrequencies *ts_top_frequencies(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {build, free_tops};
    return ts_trace_layer(trace, &layer, cancellable);
}
