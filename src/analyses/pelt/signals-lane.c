/* The lane that has all the signals of a task or a CPU on the axis of capacity. */
#include "analyses/pelt/signals-lane.h"

#include "analyses/pelt/decay.h"
#include "analyses/pelt/recorded.h"
#include "analyses/pelt/simulation.h"
#include "analyses/pelt/speeds.h"
#include "analyses/power/power.h"
#include "base/units.h"

#include <math.h>

#define FREQUENCY_COLOUR 4

typedef struct {
    TsSignalSettings *settings;
    const TsSignalSet *recorded;
    GPtrArray *counters; /* made for this lane alone */
} Source;

/* A curve of one CPU, and what to multiply it by. */
typedef struct {
    const TsCounter *counter; /* NULL if it is not known */
    double factor;
} CpuCurve;

static void free_source(gpointer data)
{
    Source *source = data;
    ts_signal_settings_unref(source->settings);
    g_ptr_array_unref(source->counters);
    g_free(source);
}

static TsCounter *keep(const TsLane *lane, TsCounter *counter)
{
    g_ptr_array_add(((Source *)lane->data)->counters, counter);
    return counter;
}

static void add_signal(TsLane *lane, const TsSignal *signal, TsCurveStyle style, guint colour)
{
    const Source *source = lane->data;
    if (!signal)
        return;
    TsCounter *made;
    const TsShape shape =
        ts_signal_shape(signal, ts_trace_schedule(lane->trace), source->settings->half_life, &made);
    if (made)
        keep(lane, made);
    g_autofree char *label =
        signal->is_simulated ? g_strdup_printf(_("%s, simulated"), signal->name) : g_strdup(signal->name);
    TsCurve *curve = ts_lane_add_curve(lane, shape.counter, label, style);
    curve->is_sloped = shape.is_sloped;
    curve->colour = colour;
}

static void append_change(TsCounter *counter, gint64 time, double value)
{
    const double last = counter->n ? counter->values[counter->n - 1] : NAN;
    if (value != last && !(isnan(value) && isnan(last)))
        ts_counter_append(counter, time, value);
}

static void append_stretch(TsCounter *result, CpuCurve curve, gint64 begin, gint64 end)
{
    const TsCounter *counter = curve.counter;
    append_change(result, begin, counter ? ts_counter_at(counter, begin) * curve.factor : NAN);
    if (!counter)
        return;
    for (guint i = ts_counter_seek(counter, begin + 1); i < counter->n && counter->times[i] < end; i++)
        append_change(result, counter->times[i], counter->values[i] * curve.factor);
    if (counter->end >= begin && counter->end < end)
        append_change(result, counter->end, NAN);
}

/* As for the kernel, a task that sleeps is on the CPU that it last left. */
static guint cpu_of(TsSpanValue state)
{
    return state.kind == TS_SPAN_NONE || state.kind == TS_SPAN_UNKNOWN ? TS_NO_REF : state.ref;
}

/* The curve of the lane's CPU, or of whichever its task is on. NULL if that is never known. */
static const TsCounter *follow(const TsLane *lane, const CpuCurve *curves)
{
    const TsSchedule *schedule = ts_trace_schedule(lane->trace);
    TsCounter *result = keep(lane, ts_counter_new());
    if (lane->owner.task == TS_NO_TASK) {
        append_stretch(result, curves[lane->owner.cpu], schedule->begin, schedule->end);
        ts_counter_close(result, schedule->end);
        return result->n ? result : NULL;
    }
    const TsSpans *states = &schedule->tasks[lane->owner.task]->states;
    for (guint first = 0, next = 1; first < states->n; next++) {
        const guint cpu = cpu_of(states->values[first]);
        if (next < states->n && cpu_of(states->values[next]) == cpu)
            continue;
        append_stretch(result, cpu < schedule->n_cpus ? curves[cpu] : (CpuCurve){0}, states->times[first],
                       states->times[next]);
        first = next;
    }
    ts_counter_close(result, states->n ? states->times[states->n] : schedule->end);
    return result->n ? result : NULL;
}

static void add_capacity(TsLane *lane)
{
    const Source *source = lane->data;
    const TsSchedule *schedule = ts_trace_schedule(lane->trace);
    const guint *capacities = source->settings->capacities;
    g_autoptr(TsCounter) one = ts_counter_new();
    ts_counter_append(one, schedule->begin, 1);
    ts_counter_close(one, schedule->end);
    g_autofree CpuCurve *curves = g_new0(CpuCurve, schedule->n_cpus + 1);
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++) {
        const TsSignal *recorded = ts_signal_set_find(source->recorded, ts_cpu_subject(cpu), "capacity");
        if (recorded)
            curves[cpu] = (CpuCurve){recorded->counter, 1};
        else if (capacities)
            curves[cpu] = (CpuCurve){one, capacities[cpu]};
    }
    const TsCounter *capacity = follow(lane, curves);
    if (capacity)
        ts_lane_add_curve(lane, capacity, _("capacity"), TS_CURVE_LIMIT);
}

static double full_capacity(const TsLane *lane, guint cpu)
{
    const guint *capacities = ((const Source *)lane->data)->settings->capacities;
    return capacities ? capacities[cpu] : TS_FULL_CAPACITY;
}

/* It gives the scale in figures if the lane has only one. */
static char *name_frequency(const TsLane *lane, const CpuCurve *curves)
{
    guint model = lane->owner.cpu;
    for (guint cpu = 0; lane->owner.task != TS_NO_TASK && cpu < ts_trace_schedule(lane->trace)->n_cpus; cpu++) {
        if (!curves[cpu].counter)
            continue;
        if (model != TS_NO_CPU && curves[cpu].factor != curves[model].factor)
            return g_strdup(((const Source *)lane->data)->settings->capacities
                                ? _("frequency, scaled to capacity")
                                : _("frequency, scaled (1024 is the CPU’s top)"));
        model = cpu;
    }
    g_autofree char *top =
        ts_format_unit(round(full_capacity(lane, model) / curves[model].factor), TS_UNIT_KHZ);
    return g_strdup_printf(_("frequency, scaled (%.0f is %s)"), full_capacity(lane, model), top);
}

static gboolean add_frequency(TsLane *lane, GCancellable *cancellable)
{
    const Source *source = lane->data;
    const guint n_cpus = ts_trace_schedule(lane->trace)->n_cpus;
    const TsPower *power = ts_frequencies(lane->trace, cancellable);
    const TsTopFrequencies *tops = ts_top_frequencies(lane->trace, cancellable);
    if (!power || !tops)
        return FALSE;
    g_autofree CpuCurve *curves = g_new0(CpuCurve, n_cpus + 1);
    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        const double top = ts_full_speed_khz(tops, source->settings->capacities, n_cpus, cpu);
        if (top > 0)
            curves[cpu] = (CpuCurve){power->cpus[cpu], full_capacity(lane, cpu) / top};
    }
    const TsCounter *frequency = follow(lane, curves);
    g_autofree char *label = frequency ? name_frequency(lane, curves) : NULL;
    if (frequency)
        ts_lane_add_curve(lane, frequency, label, TS_CURVE_LINE)->colour = FREQUENCY_COLOUR;
    return TRUE;
}

static const TsCounter *find_placement(const TsLane *lane)
{
    const TsSchedule *schedule = ts_trace_schedule(lane->trace);
    const TsSpans *states = &schedule->tasks[lane->owner.task]->states;
    TsCounter *placement = keep(lane, ts_counter_new());
    for (guint i = 0; i < states->n; i++) {
        const TsSpanValue state = states->values[i];
        append_change(placement, states->times[i],
                      ts_span_is_running(state) && state.ref < schedule->n_cpus ? (double)state.ref : NAN);
    }
    ts_counter_close(placement, states->n ? states->times[states->n] : schedule->end);
    ts_counter_prepare(placement);
    return placement;
}

static gboolean load(TsLane *lane, GCancellable *cancellable)
{
    static const struct {
        const char *name;
        guint colour;
    } others[] = {
        {"util_est", 2}, {"util_est_ewma", 7}, {"uclamped_avg", 3}, {"uclamp_min", 5}, {"uclamp_max", 6}};
    const Source *source = lane->data;
    g_array_set_size(lane->curves, 0); /* of a load that was cancelled */
    add_signal(lane, ts_signal_set_find(source->recorded, lane->owner, "util_avg"), TS_CURVE_FILLED, 0);
    if (ts_can_simulate(lane->trace, lane->owner, "util_avg")) {
        const TsSignalSet *simulated = ts_simulated_signals(lane->trace, source->settings, cancellable);
        if (!simulated)
            return FALSE;
        add_signal(lane, ts_signal_set_find(simulated, lane->owner, "util_avg"), TS_CURVE_SIMULATED, 0);
    }
    for (guint i = 0; i < G_N_ELEMENTS(others); i++)
        add_signal(lane, ts_signal_set_find(source->recorded, lane->owner, others[i].name), TS_CURVE_LINE,
                   others[i].colour);
    const guint n_own = lane->curves->len;
    add_capacity(lane);
    if (!add_frequency(lane, cancellable))
        return FALSE;
    if (lane->owner.task != TS_NO_TASK)
        lane->placement = find_placement(lane);
    if (ts_simulation_needs_capacities(lane->trace, source->settings, cancellable))
        lane->subtitle = _("The CPUs are unequal. Give their capacities for a simulated curve.");
    else if (lane->placement && lane->curves->len > n_own)
        lane->subtitle = _("Capacity and frequency are those of the CPU that the task is on.");
    return !g_cancellable_is_cancelled(cancellable);
}

void ts_list_signals_lane(GPtrArray *lanes, TsTrace *trace, TsSubject owner, TsSignalSettings *settings,
                          const TsSignalSet *recorded)
{
    TsLane *lane =
        ts_list_lane(lanes, trace, owner, TS_LANE_CURVES, TS_SIGNALS_LANE, _("Signals"), N_("All signals"));
    lane->data = TS_NEW(Source, .settings = ts_signal_settings_ref(settings), .recorded = recorded,
                        .counters = g_ptr_array_new_with_free_func((GDestroyNotify)ts_counter_free));
    lane->free_data = free_source;
    lane->load = load;
    lane->axis_max = TS_FULL_CAPACITY;
    lane->cuts_spikes = TRUE;
}
