/* Any numeric field of an event, plotted as a lane. */
#include "analyses/events/events.h"
#include "base/error.h"
#include "model/scan.h"
#include "query/lane.h"

#include <glib/gi18n-lib.h>

static const TsOptionSpec options[] = {
    {TS_PLOT_OPTION, TS_OPTION_TEXT, N_("Plotted fields"),
     N_("Plot these numeric fields of events as lanes, such as cpu_idle.state"), "EVENT.FIELD,…",
     N_("e.g. cpu_idle.state")},
    {0},
};

/* The numeric field that "EVENT.FIELD" names in this class, or NULL. Either part may hold dots. */
static const TsField *find_plotted(const TsClass *klass, const char *name)
{
    const char *event = g_str_has_prefix(name, klass->name) ? klass->name : ts_class_short_name(klass);
    if (klass->count == 0 || !g_str_has_prefix(name, event) || name[strlen(event)] != '.')
        return NULL;
    const TsField *field = ts_class_find_field(klass, name + strlen(event) + 1);
    return ts_field_is_number(field) ? field : NULL;
}

static gboolean is_plottable(const TsStore *store, const char *name)
{
    for (guint i = 0; i < store->n_classes; i++)
        if (find_plotted(&store->classes[i], name))
            return TRUE;
    return FALSE;
}

static void add_sample(gpointer counter, const TsEvent *event, guint index, const TsField *const *fields)
{
    ts_counter_append(counter, event->time, ts_event_real(event, fields[0]));
}

static gboolean load(TsLane *lane, GCancellable *cancellable)
{
    const TsStore *store = ts_trace_store(lane->trace);
    g_autoptr(TsCounter) counter = ts_counter_new();
    g_autoptr(TsScan) scan = ts_scan_new(store);
    for (guint i = 0; i < store->n_classes; i++) {
        const TsField *field = find_plotted(&store->classes[i], lane->name);
        if (field)
            ts_scan_bind(scan, &store->classes[i], &(TsEventRule){NULL, add_sample, {field->name}}, counter);
    }
    if (!ts_scan_run(scan, cancellable))
        return FALSE;
    ts_counter_close(counter, store->last_time);
    ts_lane_add_curve(lane, counter, lane->title, TS_CURVE_LINE);
    lane->data = g_steal_pointer(&counter);
    lane->free_data = (GDestroyNotify)ts_counter_free;
    return TRUE;
}

static gboolean check(TsTrace *trace, TsOptions *values, GError **error)
{
    g_auto(GStrv) names = g_strsplit(ts_options_get(values, TS_PLOT_OPTION, ""), ",", -1);
    for (guint i = 0; names[i]; i++)
        if (!is_plottable(ts_trace_store(trace), g_strstrip(names[i])))
            return ts_fail(error, TS_ERROR_USAGE, _("The trace has no numeric field “%s”; write EVENT.FIELD"),
                           names[i]);
    return TRUE;
}

static void list(TsTrace *trace, TsSubject owner, TsOptions *values, GPtrArray *lanes,
                 GCancellable *cancellable)
{
    if (ts_subject_kind(owner) != TS_SUBJECT_TRACE)
        return;
    g_auto(GStrv) names = g_strsplit(ts_options_get(values, TS_PLOT_OPTION, ""), ",", -1);
    for (guint i = 0; names[i]; i++) {
        if (!is_plottable(ts_trace_store(trace), g_strstrip(names[i])))
            continue;
        TsLane *lane =
            ts_list_lane(lanes, trace, owner, TS_LANE_CURVES, names[i], names[i], N_("Plotted fields"));
        lane->is_default = TRUE;
        lane->load = load;
    }
}

static const TsLaneProvider plots = {.order = TS_LANES_PLOTS, .options = options, .check = check, .list = list};
TS_REGISTER(ts_lane_provider_register, plots)
