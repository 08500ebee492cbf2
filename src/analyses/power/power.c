#include "analyses/power/power.h"

#include "model/printk-events.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Fewer changes of a CPU's frequency do not show which CPUs set it. */
#define FEWEST_TELLING_CHANGES 4

/* A tracer may read a CPU's frequency itself, since the kernel's event tells only of changes. */
typedef struct {
    guint n_changes;
    guint n_readings;
    gboolean do_readings_differ;
    double reading;
    gboolean is_silent; /* it logs nothing itself */
    gboolean is_untraced;
    gboolean logs_own_change;
    gboolean logs_untraced_change; /* of a CPU that is untraced */
    gboolean has_foreign_logger;   /* see find_foreign_loggers() */
} CpuEvidence;

typedef struct {
    TsPower *power;
    const TsCoverage *coverage;
    const TsCoverage *traced_coverage; /* as if there were no untraced CPUs */
    GHashTable *loggers; /* of frequencies: each CPU that logged a change times TS_MAX_CPUS, plus the CPU that
                            changed */
    gboolean is_logged_locally; /* else any CPU's gap may hide a change */
    gboolean is_from_recorder;
    CpuEvidence *evidence; /* for TS_MAX_CPUS */
} Builder;

enum {
    FIELD_STATE,
    FIELD_CPU
};

static gint64 find_first_doubt(const Builder *builder, guint cpu, gint64 from, gint64 to)
{
    const gint64 own = ts_coverage_first_gap(builder->coverage, cpu, from, to);
    if (builder->is_logged_locally)
        return own;
    const CpuEvidence *evidence = &builder->evidence[cpu];
    const gboolean is_out_of_reach =
        evidence->n_changes >= FEWEST_TELLING_CHANGES && !evidence->has_foreign_logger;
    const gint64 any = ts_coverage_first_gap(is_out_of_reach ? builder->traced_coverage : builder->coverage,
                                             TS_NO_CPU, from, to);
    if (own == TS_NO_TIME || evidence->is_silent)
        return any;
    return any == TS_NO_TIME ? own : MIN(own, any);
}

static void pass_gaps(const Builder *builder, guint cpu, TsCounter *counter, gint64 time)
{
    if (counter->n == 0)
        return;
    const gint64 doubt = find_first_doubt(builder, cpu, counter->times[counter->n - 1], time);
    if (doubt != TS_NO_TIME)
        ts_counter_append(counter, doubt, NAN);
}

/* Returns the evidence on the CPU that the event names; NULL if there can be no such CPU. */
static CpuEvidence *add_sample(const Builder *builder, const TsEvent *event, const TsField *cpu_field,
                               double value)
{
    TsPower *power = builder->power;
    const gint64 cpu = ts_event_int(event, cpu_field, event->cpu);
    if (cpu < 0 || cpu >= TS_MAX_CPUS)
        return NULL;
    if (cpu >= power->n_cpus) {
        power->cpus = g_renew(TsCounter *, power->cpus, cpu + 1);
        while (power->n_cpus <= cpu)
            power->cpus[power->n_cpus++] = NULL;
    }
    if (!power->cpus[cpu])
        power->cpus[cpu] = ts_counter_new();
    ts_counter_append(power->cpus[cpu], event->time, value);
    return &builder->evidence[cpu];
}

static void add_frequency(const Builder *builder, const TsEvent *event, const TsField *const *fields,
                          gboolean is_reading)
{
    const gint64 khz = ts_event_int(event, fields[FIELD_STATE], 0);
    const double value = khz > 0 && khz <= G_MAXINT32 ? (double)khz : NAN;
    CpuEvidence *evidence = add_sample(builder, event, fields[FIELD_CPU], value);
    if (evidence && is_reading) {
        evidence->do_readings_differ |= evidence->n_readings++ > 0 && value != evidence->reading;
        evidence->reading = value;
    } else if (evidence) {
        const guint cpu = evidence - builder->evidence;
        evidence->n_changes++;
        if (event->cpu < TS_MAX_CPUS)
            g_hash_table_add(builder->loggers, GUINT_TO_POINTER(event->cpu * TS_MAX_CPUS + cpu));
    }
}

/* The recorder's own readings are logged by no task. */
static void on_frequency(gpointer data, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Builder *builder = data;
    add_frequency(builder, event, fields, builder->is_from_recorder && ts_event_pid(event) == TS_NO_PID);
}

/* devlib, which LISA records with, writes each CPU's frequency as a marker when tracing starts and stops. */
static void on_message(gpointer builder, const TsEvent *event)
{
    if (!ts_spellings_contain("cpu_frequency|cpu_frequency_devlib", event->klass->name))
        return;
    const TsField *fields[] = {ts_class_find_field(event->klass, "state"),
                               ts_class_find_field(event->klass, "cpu_id")};
    if (fields[FIELD_STATE] && fields[FIELD_CPU])
        add_frequency(builder, event, fields, TRUE);
}

/* x86 measures what it gives as the frequency, over the last moments. Others give the one that was set. */
static gboolean are_readings_settings(const TsStore *store)
{
    const char *machine = ts_store_property(store, TS_PROPERTY_MACHINE);
    return machine && *machine && !ts_spellings_contain("x86_64|i386|i486|i586|i686", machine);
}

/* Where the hardware picks the frequency (intel_pstate with HWP, amd-pstate-epp), the kernel tells of no
 * change. So readings alone stand only if the driver has told of another CPU's, and they are of a setting. */
static void drop_lone_readings(const Builder *builder, const TsStore *store)
{
    TsPower *power = builder->power;
    gboolean tells_changes = FALSE;
    for (guint cpu = 0; cpu < power->n_cpus; cpu++)
        tells_changes |= builder->evidence[cpu].n_changes > 0;
    for (guint cpu = 0; cpu < power->n_cpus; cpu++) {
        const CpuEvidence *evidence = &builder->evidence[cpu];
        const gboolean has_held = tells_changes && !evidence->do_readings_differ &&
                                  (evidence->n_readings > 1 || are_readings_settings(store));
        if (evidence->n_readings > 0 && evidence->n_changes == 0 && !has_held) {
            g_clear_pointer(&power->cpus[cpu], ts_counter_free);
            power->n_only_read++;
        }
    }
}

static void on_idle(gpointer builder, const TsEvent *event, guint index, const TsField *const *fields)
{
    /* Leaving idle is -1, in 32 bits that most tracers show without a sign. */
    const gint32 state = (gint32)ts_event_int(event, fields[FIELD_STATE], 0);
    if (ts_field_is_integer(fields[FIELD_STATE]))
        add_sample(builder, event, fields[FIELD_CPU], state < 0 ? TS_NOT_IDLE : state);
}

static void free_power(gpointer data)
{
    TsPower *power = data;
    for (guint cpu = 0; cpu < power->n_cpus; cpu++)
        g_clear_pointer(&power->cpus[cpu], ts_counter_free);
    g_free(power->cpus);
    g_free(power);
}

static void mark_quiet_cpus(const Builder *builder)
{
    TS_FOR_EACH (const TsGap, gap, ts_coverage_gaps(builder->coverage)) {
        if (gap->cpu >= TS_MAX_CPUS)
            continue;
        builder->evidence[gap->cpu].is_silent |= gap->cause == TS_GAP_SILENT;
        builder->evidence[gap->cpu].is_untraced |= gap->cause == TS_GAP_UNTRACED;
    }
}

/* The CPU that changes a clock logs the change for every CPU of that clock. So if each logger of a CPU's
 * changes logs its own too, and none of an untraced CPU, that clock is set from within a group of traced CPUs.
 * Otherwise an untraced CPU may have set it unseen. */
static void find_foreign_loggers(const Builder *builder)
{
    guint n;
    g_autofree gpointer *pairs = g_hash_table_get_keys_as_array(builder->loggers, &n);
    for (guint i = 0; i < n; i++) {
        CpuEvidence *logger = &builder->evidence[GPOINTER_TO_UINT(pairs[i]) / TS_MAX_CPUS];
        const CpuEvidence *changed = &builder->evidence[GPOINTER_TO_UINT(pairs[i]) % TS_MAX_CPUS];
        logger->logs_own_change |= logger == changed;
        logger->logs_untraced_change |= changed->is_untraced;
    }
    for (guint i = 0; i < n; i++) {
        const CpuEvidence *logger = &builder->evidence[GPOINTER_TO_UINT(pairs[i]) / TS_MAX_CPUS];
        builder->evidence[GPOINTER_TO_UINT(pairs[i]) % TS_MAX_CPUS].has_foreign_logger |=
            !logger->logs_own_change || logger->logs_untraced_change;
    }
}

static void close_counter(const Builder *builder, guint cpu, gint64 end)
{
    TsPower *power = builder->power;
    g_autoptr(TsCounter) samples = power->cpus[cpu];
    TsCounter *counter = power->cpus[cpu] = ts_counter_new();
    for (guint i = 0; i < samples->n; i++) {
        pass_gaps(builder, cpu, counter, samples->times[i]);
        ts_counter_append(counter, samples->times[i], samples->values[i]);
    }
    pass_gaps(builder, cpu, counter, end);
    ts_counter_close(counter, end);
    for (guint i = 0; i < counter->n; i++)
        power->highest = fmax(power->highest, counter->values[i]);
}

static TsPower *build(TsTrace *trace, const TsEventRule *rule, GCancellable *cancellable)
{
    const TsStore *store = ts_trace_store(trace);
    const TsSchedule *schedule = ts_trace_schedule(trace);
    TsPower *power = TS_NEW(TsPower, .n_cpus = schedule->n_cpus, .cpus = g_new0(TsCounter *, schedule->n_cpus));

    g_autofree CpuEvidence *evidence = g_new0(CpuEvidence, TS_MAX_CPUS);
    g_autoptr(TsScan) scan = ts_scan_new(store);
    g_autoptr(GHashTable) loggers = g_hash_table_new(NULL, NULL);
    Builder builder = {
        .loggers = loggers,
        .power = power,
        .is_logged_locally = rule->handle == on_idle,
        .is_from_recorder = g_strcmp0(ts_store_property(store, TS_PROPERTY_TRACER), "timeslice") == 0,
        .evidence = evidence,
    };
    const gboolean sees_changes = ts_scan_add_rules(scan, rule, 1, &builder);
    g_autoptr(TsCoverage) coverage = ts_trace_coverage(trace, scan);
    g_autoptr(TsCoverage) traced_coverage = ts_coverage_without(coverage, TS_GAP_UNTRACED);
    builder.coverage = coverage;
    builder.traced_coverage = traced_coverage;
    mark_quiet_cpus(&builder);
    G_GNUC_UNUSED g_autoptr(TsMessages) messages =
        sees_changes && rule->handle == on_frequency ? ts_messages_new(scan, on_message, &builder) : NULL;
    ts_scan_run(scan, cancellable);
    drop_lone_readings(&builder, store);
    find_foreign_loggers(&builder);
    for (guint cpu = 0; cpu < power->n_cpus; cpu++) {
        if (power->cpus[cpu])
            close_counter(&builder, cpu, schedule->kernel_end);
    }
    return power;
}

static gpointer build_frequencies(TsTrace *trace, GCancellable *cancellable)
{
    static const TsEventRule rule = {TS_FREQUENCY_EVENTS, on_frequency, {"state", "cpu_id"}};
    return build(trace, &rule, cancellable);
}

static gpointer build_idle_states(TsTrace *trace, GCancellable *cancellable)
{
    static const TsEventRule rule = {TS_IDLE_EVENTS, on_idle, {"state", "cpu_id"}};
    return build(trace, &rule, cancellable);
}

const TsPower *ts_frequencies(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType type = {build_frequencies, free_power};
    return ts_trace_layer(trace, &type, cancellable);
}

const TsPower *ts_idle_states(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType type = {build_idle_states, free_power};
    return ts_trace_layer(trace, &type, cancellable);
}

const TsNeed ts_need_idle_states = {
    .title = N_("Idle states"),
    .events = "cpu_idle",
    .spellings = TS_IDLE_EVENTS,
    .recipes = &(
        const TsRecipe){.trace_cmd = " -e cpu_idle", .lttng = ",power_cpu_idle", .perf = " -e power:cpu_idle"},
    .signals = "power",
};

const TsNeed ts_need_frequencies = {
    .title = N_("CPU frequency"),
    .events = "cpu_frequency",
    .spellings = TS_FREQUENCY_EVENTS,
    .recipes = &(const TsRecipe){.trace_cmd = " -e cpu_frequency",
                                 .lttng = ",power_cpu_frequency",
                                 .perf = " -e power:cpu_frequency"},
    .signals = "power",
};
