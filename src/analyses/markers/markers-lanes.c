#include "analyses/markers/markers.h"
#include "query/lane.h"

#include <glib/gi18n-lib.h>

static void describe(const TsLane *lane, guint item, GString *out)
{
    const guint32 index = lane->slices ? lane->slices->items[item].event : lane->instants->items[item].event;
    const TsEvent event = ts_store_event(ts_trace_store(lane->trace), index);
    if (!(event.klass->flags & (TS_CLASS_USER_SPACE | TS_CLASS_TRACK_EVENT)))
        return;
    for (guint i = 0; i < event.klass->n_fields; i++) {
        const TsField *field = &event.klass->fields[i];
        if ((field->flags & TS_FIELD_CONTEXT) ||
            ((event.klass->flags & TS_CLASS_TRACK_EVENT) &&
             ts_spellings_contain("track|track_name|name|tid|pid", field->name)))
            continue;
        g_autoptr(GString) line = g_string_new(field->name);
        ts_event_append_value(&event, field, g_string_append(line, ": "));
        g_autofree char *printable = ts_text_printable(line->str);
        g_string_append_printf(out, "%s\n", printable);
    }
}

static void list_track(GPtrArray *lanes, TsTrace *trace, TsSubject owner, const TsMarkerTrack *track,
                       const char *own_name)
{
    static const struct {
        TsLaneKind kind;
        const char *name;
        const char *title;
    } kinds[] = {
        [TS_MARKER_SLICES] = {TS_LANE_SLICES, "slices", N_("Slices")},
        [TS_MARKER_INSTANTS] = {TS_LANE_INSTANTS, "markers", N_("Markers")},
        [TS_MARKER_COUNTER] = {TS_LANE_CURVES, "counter", N_("Counter")},
    };
    g_autofree char *name = ts_text_printable(own_name);
    TsLane *lane =
        ts_list_lane(lanes, trace, owner, kinds[track->kind].kind, *name ? name : kinds[track->kind].name,
                     *name ? name : _(kinds[track->kind].title), N_("Application markers"));
    lane->is_default = TRUE;
    lane->slices = track->slices;
    lane->instants = track->instants;
    if (track->counter)
        ts_lane_add_curve(lane, track->counter, lane->title, TS_CURVE_FILLED);
    else
        lane->describe = describe;
}

static void list(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                 GCancellable *cancellable)
{
    const gboolean is_cpu = ts_subject_kind(owner) == TS_SUBJECT_CPU;
    const TsMarkers *markers = is_cpu ? NULL : ts_markers(trace, options, cancellable);
    const GPtrArray *tracks = markers ? ts_markers_of(markers, owner.task) : NULL;
    for (guint i = 0; tracks && i < tracks->len; i++) {
        const TsMarkerTrack *track = tracks->pdata[i];
        list_track(lanes, trace, owner, track, ts_labels_name(markers->labels, track->label));
    }
}

static const TsOptionSpec options[] = {TS_MARKER_OPTIONS, {0}};
static const TsLaneProvider markers_provider = {.order = TS_LANES_MARKERS, .options = options, .list = list};
TS_REGISTER(ts_lane_provider_register, markers_provider)
