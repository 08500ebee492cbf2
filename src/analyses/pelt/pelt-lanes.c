/* A lane for each family of signals that a CPU, a task or the trace has. */
#include "analyses/pelt/decay.h"
#include "analyses/pelt/families.h"
#include "analyses/pelt/recorded.h"
#include "analyses/pelt/signals-lane.h"
#include "analyses/pelt/simulation.h"
#include "analyses/power/power.h"
#include "model/tracks/shapes.h"
#include "query/lane.h"

#include <math.h>

#define AXIS_STEP 256
#define MAX_SHOWN_STRAYS 24

static const TsOptionSpec capacity_option = TS_CAPACITY_OPTION;

/* What a lane is filled from. */
typedef struct {
    TsSignalSettings *settings;
    const TsSignalSet *recorded;
    TsSubject subject;
    TsFamily family;
    GPtrArray *counters; /* made for this lane alone */
} Source;

static void free_source(gpointer data)
{
    Source *source = data;
    ts_signal_settings_unref(source->settings);
    g_ptr_array_unref(source->counters);
    g_free(source);
}

static void free_counter(gpointer counter)
{
    ts_counter_free(counter);
}

static const TsCounter *keep(const TsLane *lane, TsCounter *counter)
{
    g_ptr_array_add(((Source *)lane->data)->counters, counter);
    return counter;
}

static gboolean is_in_family(const TsSignal *signal, const TsFamily *family)
{
    return g_str_equal(ts_signal_family(signal).lane, family->lane);
}

static gboolean can_simulate(TsTrace *trace, TsSubject subject, const TsFamily *family)
{
    g_auto(GStrv) names = g_strsplit(family->signals, "|", 2);
    return ts_can_simulate(trace, subject, names[0]);
}

/* A signal has one number, whether it is recorded or simulated. The painter gives a simulated curve the next.
 */
static guint find_colour(const TsLane *lane, const TsSignal *signal)
{
    const Source *source = lane->data;
    g_auto(GStrv) names = g_strsplit(source->family.signals, "|", -1);
    for (guint i = 0; names[i]; i++) {
        if (g_str_equal(names[i], signal->full_name))
            return 2 * i;
    }
    return lane->curves ? lane->curves->len : 0;
}

static void add_signal(TsLane *lane, const TsSignal *signal, gboolean is_only_name)
{
    const Source *source = lane->data;
    const char *name = signal->subject.cgroup ? signal->subject.cgroup : signal->name;
    g_autofree char *label = NULL;
    if (is_only_name)
        label = g_strdup(signal->is_simulated ? _("simulated") : _("recorded"));
    else
        label = signal->is_simulated ? g_strdup_printf(_("%s, simulated"), name) : g_strdup(name);
    const gboolean is_filled = is_only_name && source->subject.task == TS_NO_TASK;
    const guint colour = find_colour(lane, signal);
    TsCounter *made;
    const TsShape shape =
        ts_signal_shape(signal, ts_trace_schedule(lane->trace), source->settings->half_life, &made);
    if (made)
        keep(lane, made);
    TsCurve *curve = ts_lane_add_curve(lane, shape.counter, label,
                                       signal->is_simulated ? TS_CURVE_SIMULATED
                                       : is_filled          ? TS_CURVE_FILLED
                                                            : TS_CURVE_LINE);
    curve->is_sloped = shape.is_sloped;
    curve->colour = colour;
    lane->axis_max = fmax(lane->axis_max, signal->shared_peak);
    for (guint i = 0; i < signal->counter->n; i++)
        lane->axis_min = fmin(lane->axis_min, signal->counter->values[i]);
}

/* Shades a task's first curve while it ran. */
static void add_running_mark(TsLane *lane, guint task_index)
{
    const TsTask *task = ts_trace_schedule(lane->trace)->tasks[task_index];
    const TsCurve *first = &g_array_index(lane->curves, TsCurve, 0);
    const TsShape shape = {first->counter, first->is_sloped};
    const TsCounter *running = keep(lane, ts_shape_mask(shape, &task->states, ts_span_is_running));
    TsCurve *curve = ts_lane_add_curve(lane, running, _("running"), TS_CURVE_FILLED);
    curve->is_sloped = shape.is_sloped;
    curve->colour = 0;
}

static void add_capacity_line(TsLane *lane)
{
    const Source *source = lane->data;
    const TsSchedule *schedule = ts_trace_schedule(lane->trace);
    const TsSignal *recorded = ts_signal_set_find(source->recorded, source->subject, "capacity");
    const guint *capacities = source->settings->capacities;
    if (recorded) {
        ts_lane_add_curve(lane, recorded->counter, _("capacity"), TS_CURVE_LIMIT);
        return;
    }
    const gboolean is_known = capacities && source->subject.cpu < schedule->n_cpus;
    TsCounter *line = ts_counter_new();
    ts_counter_append(line, schedule->begin, is_known ? capacities[source->subject.cpu] : TS_FULL_CAPACITY);
    ts_counter_close(line, schedule->end);
    ts_lane_add_curve(lane, keep(lane, line), is_known ? _("capacity") : _("full scale"), TS_CURVE_LIMIT);
}

static void add_family(TsLane *lane, const TsSignalSet *set)
{
    const Source *source = lane->data;
    const TsSignalList list = ts_signal_set_list(set, source->subject);
    for (guint i = 0; i < list.n; i++) {
        if (is_in_family(list.items[i], &source->family))
            add_signal(lane, list.items[i], g_str_equal(source->family.signals, list.items[i]->full_name));
    }
}

static gboolean load_family(TsLane *lane, GCancellable *cancellable)
{
    const Source *source = lane->data;
    const TsSignalSet *simulated = NULL;
    if (can_simulate(lane->trace, source->subject, &source->family)) {
        simulated = ts_simulated_signals(lane->trace, source->settings, cancellable);
        if (!simulated)
            return FALSE;
    }
    /* A small task gets a scale that shows it. */
    lane->axis_max =
        source->subject.tid == TS_NO_PID ? source->family.least_top : MIN(source->family.least_top, AXIS_STEP);
    add_family(lane, source->recorded);
    if (simulated)
        add_family(lane, simulated);
    if (source->family.least_top == TS_FULL_CAPACITY)
        lane->axis_max = ceil(lane->axis_max / AXIS_STEP) * AXIS_STEP;
    if (lane->curves && lane->curves->len > 0 && source->subject.task != TS_NO_TASK)
        add_running_mark(lane, source->subject.task);
    if (source->subject.cpu != TS_NO_CPU && ts_spellings_contain("util_avg|util_est", source->family.lane)) {
        add_capacity_line(lane);
        /* A migration can lift it far past full scale for a moment. */
        lane->axis_max = TS_FULL_CAPACITY;
        lane->cuts_spikes = TRUE;
    }
    return TRUE;
}

static gboolean load_difference(TsLane *lane, GCancellable *cancellable)
{
    const Source *source = lane->data;
    const TsSignalSet *set = ts_simulated_signals(lane->trace, source->settings, cancellable);
    if (!set)
        return FALSE;
    const TsSignal *simulated = ts_signal_set_find(set, source->subject, source->family.signals);
    const TsSignal *recorded = ts_signal_set_find(source->recorded, source->subject, source->family.signals);
    if (simulated)
        ts_lane_add_curve(lane,
                          keep(lane, ts_shape_subtract((TsShape){simulated->counter, TRUE}, recorded->counter)),
                          _("simulated less recorded"), TS_CURVE_LINE);
    return TRUE;
}

typedef struct {
    TsTrace *trace;
    TsSubject owner;
    TsSignalSettings *settings;
    const TsSignalSet *recorded;
    GPtrArray *lanes;
    gboolean needs_capacities;
    /* The lanes' subject. Where the timeline has no row for it, they go under the trace with its name. */
    TsSubject subject;
    const char *name_prefix;
    const char *title_prefix;
} Listing;

static TsLane *add_lane(const Listing *listing, const TsFamily *family, const char *name, const char *title)
{
    g_autofree char *full_name = g_strconcat(listing->name_prefix, name, NULL);
    g_autofree char *full_title = g_strconcat(listing->title_prefix, title, NULL);
    TsLane *lane = ts_list_lane(listing->lanes, listing->trace, listing->owner, TS_LANE_CURVES, full_name,
                                full_title, family->topic);
    const Source source = {ts_signal_settings_ref(listing->settings), listing->recorded, listing->subject,
                           *family, g_ptr_array_new_with_free_func(free_counter)};
    lane->data = g_memdup2(&source, sizeof source);
    lane->free_data = free_source;
    lane->load = load_family;
    return lane;
}

static void ask_for_capacities(TsLane *lane)
{
    lane->kind = TS_LANE_NOTICE;
    lane->load = NULL;
    lane->request =
        _("The CPUs are unequal, and the trace does not tell their capacities (cpu_capacity in sysfs).");
    lane->wanted_option = &capacity_option;
}

static void list_family(const Listing *listing, const TsFamily *family, gboolean is_recorded)
{
    const TsSchedule *schedule = ts_trace_schedule(listing->trace);
    const gboolean is_simulated = can_simulate(listing->trace, listing->subject, family);
    if (!is_recorded && !is_simulated)
        return;
    TsLane *lane = add_lane(listing, family, family->lane, family->title ? _(family->title) : family->lane);
    if (!is_recorded && listing->needs_capacities)
        ask_for_capacities(lane);
    lane->is_default = is_recorded && g_str_equal(family->lane, "util_avg") &&
                       (listing->owner.task != TS_NO_TASK || schedule->n_cpus <= TS_FEW_CPUS);

    if (is_simulated && ts_signal_set_find(listing->recorded, listing->subject, family->signals)) {
        g_autofree char *name = g_strconcat(family->lane, "_error", NULL);
        g_autofree char *error_title = g_strdup_printf(_("%s error"), family->lane);
        TsLane *error = add_lane(listing, family, name, error_title);
        error->load = load_difference;
        if (listing->needs_capacities)
            ask_for_capacities(error);
    }
}

static void list_subject(const Listing *listing)
{
    const TsSignalList list = ts_signal_set_list(listing->recorded, listing->subject);
    g_autoptr(GHashTable) unlisted = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < list.n; i++)
        g_hash_table_add(unlisted, (gpointer)ts_signal_family(list.items[i]).lane);
    /* sched-analyzer's counter repeats cpu_idle, which has a lane already. */
    if (ts_store_has_event(ts_trace_store(listing->trace), TS_IDLE_EVENTS))
        g_hash_table_remove(unlisted, "idle_state");
    for (const TsFamily *family = ts_families; family->lane; family++)
        list_family(listing, family, g_hash_table_remove(unlisted, family->lane));
    for (guint i = 0; i < list.n; i++) {
        const TsFamily family = ts_signal_family(list.items[i]);
        if (g_hash_table_remove(unlisted, family.lane))
            list_family(listing, &family, TRUE);
    }
}

static void list_strays(Listing listing)
{
    const GPtrArray *signals = listing.recorded->signals;
    guint n_listed = 0;
    for (guint i = 0; i < signals->len; i += ts_signal_set_list(listing.recorded, listing.subject).n) {
        const TsSignal *signal = signals->pdata[i];
        const TsSubject subject = signal->subject;
        listing.subject = subject;
        listing.subject.cgroup = NULL;
        g_autofree char *name = ts_stray_lane_prefix(listing.trace, subject);
        if (!name)
            continue;
        g_autofree char *title =
            subject.tid != TS_NO_PID
                ? g_strdup_printf("%s (%d) ", signal->comm ? signal->comm : "", subject.tid)
                : g_strdup_printf(_("CPU %u "), subject.cpu);
        listing.name_prefix = name;
        listing.title_prefix = title;
        const guint first = listing.lanes->len;
        list_subject(&listing);
        const gboolean may_show =
            !(ts_trace_schedule(listing.trace)->evidence & TS_HAS_SWITCHES) && n_listed++ < MAX_SHOWN_STRAYS;
        for (guint k = first; k < listing.lanes->len; k++)
            ((TsLane *)listing.lanes->pdata[k])->is_default &= may_show;
    }
}

static void list(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                 GCancellable *cancellable)
{
    g_autoptr(TsSignalSettings) settings = ts_signal_settings_new(trace, options, cancellable, NULL);
    if (!settings) /* they suit the other of two traces, or the file has gone */
        settings = ts_signal_settings_new(trace, NULL, cancellable, NULL);
    Listing listing = {
        .trace = trace,
        .owner = owner,
        .settings = settings,
        .recorded = ts_recorded_signals(trace, settings, cancellable),
        .lanes = lanes,
        .needs_capacities = ts_simulation_needs_capacities(trace, settings, cancellable),
        .subject = owner,
        .name_prefix = "",
        .title_prefix = "",
    };
    if (!listing.recorded)
        return;
    list_subject(&listing);
    if (ts_subject_kind(owner) != TS_SUBJECT_TRACE) {
        ts_list_signals_lane(lanes, trace, owner, settings, listing.recorded);
        return;
    }
    list_strays(listing);
    if (listing.needs_capacities)
        ask_for_capacities(ts_list_lane(lanes, trace, owner, TS_LANE_NOTICE, "simulated_pelt",
                                        _("Simulated PELT"), TS_TOPIC_PELT));
    if (!ts_signals_have_pelt(listing.recorded))
        ts_list_notice(lanes, trace, "recorded_pelt", _("Recorded PELT"), TS_TOPIC_PELT, &ts_need_pelt);
}

static const TsOptionSpec options[] = {TS_SIGNAL_OPTIONS, {NULL}};
static const TsLaneProvider pelt_lanes = {
    .order = TS_LANES_PELT, .options = options, .check = ts_signal_settings_check, .list = list};
TS_REGISTER(ts_lane_provider_register, pelt_lanes)
