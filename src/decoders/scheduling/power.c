#include "decoders/scheduling/power.h"

#include "decoders/markers/messages.h"

#include <math.h>

typedef struct {
    TsPower *power;
    TsCoverage *coverage;
    gboolean is_logged_locally; /* else any CPU's loss may hold a change */
} Builder;

enum {
    FIELD_STATE,
    FIELD_CPU
};

static void pass_losses(const Builder *builder, guint cpu, gint64 time)
{
    TsCounter *counter = builder->power->cpus[cpu];
    if (counter->n == 0)
        return;
    const gint64 loss = ts_coverage_first_gap(builder->coverage, builder->is_logged_locally ? cpu : TS_NO_CPU,
                                              counter->times[counter->n - 1], time);
    if (loss != TS_NO_TIME)
        ts_counter_append(counter, loss, NAN);
}

static void add_sample(const Builder *builder, const TsEvent *event, const TsField *cpu_field, double value)
{
    TsPower *power = builder->power;
    const gint64 cpu = ts_event_int(event, cpu_field, event->cpu);
    if (cpu < 0 || cpu >= TS_MAX_CPUS)
        return;
    if (cpu >= power->n_cpus) {
        power->cpus = g_renew(TsCounter *, power->cpus, cpu + 1);
        while (power->n_cpus <= cpu)
            power->cpus[power->n_cpus++] = NULL;
    }
    if (!power->cpus[cpu])
        power->cpus[cpu] = ts_counter_new();
    pass_losses(builder, cpu, event->time);
    ts_counter_append(power->cpus[cpu], event->time, value);
    power->highest = fmax(power->highest, value);
}

static void on_frequency(gpointer builder, const TsEvent *event, guint index, const TsField *const *fields)
{
    const gint64 khz = ts_event_int(event, fields[FIELD_STATE], 0);
    add_sample(builder, event, fields[FIELD_CPU], khz > 0 && khz <= G_MAXINT32 ? (double)khz : NAN);
}

/* devlib, which LISA records with, writes each CPU's frequency as a marker when tracing starts and stops. */
static void on_message(gpointer builder, const TsEvent *event)
{
    if (!ts_spellings_contain("cpu_frequency|cpu_frequency_devlib", event->klass->name))
        return;
    const TsField *fields[] = {ts_class_find_field(event->klass, "state"),
                               ts_class_find_field(event->klass, "cpu_id")};
    if (fields[FIELD_STATE] && fields[FIELD_CPU])
        on_frequency(builder, event, 0, fields);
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

static TsPower *build(TsTrace *trace, const TsEventRule *rule, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    TsPower *power = g_new(TsPower, 1);
    *power = (TsPower){schedule->n_cpus, g_new0(TsCounter *, schedule->n_cpus)};

    g_autoptr(TsScan) scan = ts_scan_new(ts_trace_store(trace));
    Builder builder = {.power = power, .is_logged_locally = rule->handle == on_idle};
    const gboolean sees_changes = ts_scan_add_rules(scan, rule, 1, &builder);
    g_autoptr(TsCoverage) coverage = builder.coverage = ts_trace_coverage(trace, scan);
    G_GNUC_UNUSED g_autoptr(TsMessages) messages =
        sees_changes && rule->handle == on_frequency ? ts_messages_new(scan, on_message, &builder) : NULL;
    if (!ts_scan_run(scan, cancellable)) {
        free_power(power);
        return NULL;
    }
    for (guint cpu = 0; cpu < power->n_cpus; cpu++) {
        if (!power->cpus[cpu])
            continue;
        pass_losses(&builder, cpu, schedule->end);
        ts_counter_close(power->cpus[cpu], schedule->end);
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
