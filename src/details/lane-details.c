/* A slice, an instant or the curves of a provider's lane. */
#include "details/inquiry.h"

#include "analyses/markers/markers.h"
#include "analyses/paths/path.h"
#include "analyses/tracers/tracer-causes.h"
#include "analyses/tracers/tracer-details.h"
#include "analyses/waits/wait-selection.h"
#include "base/ordering.h"
#include "base/units.h"
#include "draw/plot.h"
#include "view/inspection.h"

#include <math.h>

static const GPtrArray *list_lanes(const TsInquiry *inquiry, TsSubject owner)
{
    return ts_catalogue_list(inquiry->view->sides[inquiry->side].catalogue, owner, NULL);
}

/* What only the lane's provider knows of an item. */
static void tell_providers_part(TsInquiry *inquiry, const TsLane *lane, guint item)
{
    if (lane->detail) {
        lane->detail(lane, item, inquiry->details, inquiry->cancellable);
    } else if (lane->describe) {
        g_autoptr(GString) lines = g_string_new("");
        lane->describe(lane, item, lines);
        ts_tell_sentences(inquiry, g_strsplit(lines->str, "\n", -1));
    }
}

/* The task that an interrupt, say, took the CPU from. */
static void tell_host(TsInquiry *inquiry, guint cpu, gint64 time)
{
    const TsTask *task = ts_schedule_owner(inquiry->schedule, cpu, time);
    const TsTarget link = ts_stretch_target((TsRange){time, time}, cpu, task ? task->index : TS_NO_TASK);
    ts_tell_field(inquiry, _("On the CPU"), task ? ts_format_task(task) : NULL, &link);
}

/* `wakeups` are by time. Returns how many it has met so far. */
static guint list_wakeups(TsInquiry *inquiry, const TsWakeup *wakeups, guint n_wakeups, guint cpu,
                          TsRange range, guint n_met)
{
    for (guint i = TS_BISECT(k, 0, n_wakeups, wakeups[k].time < range.begin);
         i < n_wakeups && wakeups[i].time < range.end; i++) {
        const TsWait wait = ts_wait_of_wakeup(&wakeups[i]);
        const TsTarget link = ts_wait_target(&wait);
        if (wakeups[i].waker_cpu == cpu && n_met++ < TS_MOST_LISTED)
            ts_tell_item(inquiry, ts_format_task(inquiry->schedule->tasks[wait.task]), NULL, &link);
    }
    return n_met;
}

static void tell_wakeups_within(TsInquiry *inquiry, guint cpu, TsRange range)
{
    const TsSchedule *schedule = inquiry->schedule;
    ts_tell_heading(inquiry, _("It woke"));
    guint n = list_wakeups(inquiry, schedule->wakeups, schedule->n_wakeups, cpu, range, 0);
    n = list_wakeups(inquiry, schedule->unfinished, schedule->n_unfinished, cpu, range, n);
    ts_details_add_rest(inquiry->details, n, TS_MOST_LISTED);
}

/* The application's track that a lane shows, or NULL. */
static const TsMarkerTrack *find_marker_track(const TsInquiry *inquiry, const TsLane *lane)
{
    const GPtrArray *tracks =
        ts_markers_of(ts_markers(inquiry->trace, inquiry->view->options, NULL), lane->owner.task);
    for (guint i = 0; tracks && i < tracks->len; i++) {
        const TsMarkerTrack *track = tracks->pdata[i];
        if (track->slices == lane->slices && track->instants == lane->instants)
            return track;
    }
    return NULL;
}

static void tell_slice(TsInquiry *inquiry, const TsLane *lane, guint item)
{
    const TsSlice *slice = &lane->slices->items[item];
    const TsRange range = {slice->begin, slice->end};
    const TsTask *task = lane->owner.task == TS_NO_TASK ? NULL : inquiry->schedule->tasks[lane->owner.task];
    g_autofree char *length = ts_format_duration(ts_range_length(range));
    ts_tell_title(inquiry,
                  g_strdup_printf(slice->is_unfinished ? _("%s, with no end in the trace") : _("%s, %s"),
                                  ts_labels_name(lane->slices->labels, slice->label), length),
                  ts_format_place(slice->begin, lane->owner.cpu));
    g_autoptr(GArray) causes = ts_tracer_slice_causes(lane, item);
    if (causes)
        ts_tell_causes(inquiry, _("Why"), causes, ts_tracer_part_describe);
    /* What a marker's lane says of it are its event's fields, which follow anyway. */
    const TsMarkerTrack *track = find_marker_track(inquiry, lane);
    if (!track)
        tell_providers_part(inquiry, lane, item);
    if (task) {
        if (!track || track->is_of_thread)
            ts_tell_path(inquiry, task, range);
        ts_tell_identity(inquiry, task, range.begin);
    } else if (lane->kind == TS_LANE_OVERLAY) {
        tell_host(inquiry, lane->owner.cpu, range.begin);
        tell_wakeups_within(inquiry, lane->owner.cpu, range);
    }
    ts_tell_fields_of_event(inquiry, slice->event);
}

static void tell_instant(TsInquiry *inquiry, const TsLane *lane, guint item)
{
    const TsInstant *instant = &lane->instants->items[item];
    ts_tell_title(inquiry, g_strdup(ts_labels_name(lane->instants->labels, instant->label)),
                  ts_format_place(instant->time, lane->owner.cpu));
    if (!find_marker_track(inquiry, lane))
        tell_providers_part(inquiry, lane, item);
    if (lane->owner.task != TS_NO_TASK)
        ts_tell_identity(inquiry, inquiry->schedule->tasks[lane->owner.task], instant->time);
    ts_tell_fields_of_event(inquiry, instant->event);
}

static char *format_value(const TsLane *lane, double value)
{
    return isnan(value) ? g_strdup(_("unknown")) : ts_format_unit(value, lane->unit);
}

static void tell_extremes(TsInquiry *inquiry, const TsLane *lane)
{
    const TsRange range = ts_trace_extent(inquiry->trace);
    ts_tell_heading(inquiry, _("In the whole trace"));
    TS_FOR_EACH (const TsCurve, curve, lane->curves) {
        TsCounterColumn sums;
        ts_counter_columns(curve->counter, (const gint64[]){range.begin, range.end}, 1, &sums);
        g_autofree char *min = format_value(lane, sums.min);
        g_autofree char *max = format_value(lane, sums.max);
        if (!isnan(sums.min))
            ts_tell_field(inquiry, curve->label ? curve->label : lane->title,
                          sums.min < sums.max ? g_strdup_printf(_("%s to %s"), min, max) : g_strdup(min), NULL);
    }
}

static void tell_curves(TsInquiry *inquiry, const TsLane *lane, TsRange range)
{
    const TsTask *task = lane->owner.task == TS_NO_TASK ? NULL : inquiry->schedule->tasks[lane->owner.task];
    const gboolean has_time = range.begin != TS_NO_TIME;
    /* Translators: a lane such as util_avg, and its task. */
    char *title = task ? g_strdup_printf(_("%s of %s"), lane->title, task->name)
                  : lane->owner.cpu != TS_NO_CPU
                      ? g_strdup_printf(_("%s of CPU %u"), lane->title, lane->owner.cpu)
                      : g_strdup(lane->title);
    ts_tell_title(inquiry, title, has_time ? ts_format_place(range.begin, TS_NO_CPU) : NULL);
    if (has_time) {
        TS_FOR_EACH (const TsCurve, curve, lane->curves)
            ts_tell_field(inquiry, curve->label ? curve->label : lane->title,
                          format_value(lane, ts_curve_value_at(curve, range.begin)), NULL);
        if (lane->owner.cpu != TS_NO_CPU)
            tell_host(inquiry, lane->owner.cpu, range.begin);
    }
    if (lane->kind == TS_LANE_CURVES || !has_time)
        tell_extremes(inquiry, lane);
    if (task)
        ts_tell_identity(inquiry, task, has_time ? range.begin : task->death);
}

static gboolean tell_item(TsInquiry *inquiry, const TsLane *lane, guint item)
{
    if (item != TS_NO_SPAN)
        (lane->slices ? tell_slice : tell_instant)(inquiry, lane, item);
    return item != TS_NO_SPAN;
}

static gboolean tell_lane_of(TsInquiry *inquiry, TsSubject owner, const TsTarget *target)
{
    const gboolean is_path = g_str_equal(target->lane, TS_PATH_LANE);
    const GPtrArray *lanes = list_lanes(inquiry, owner);
    TS_FOR_EACH_POINTER (TsLane, lane, lanes) {
        if (!(is_path ? lane->kind == TS_LANE_SLICES : g_str_equal(lane->name, target->lane)) ||
            !ts_catalogue_load(inquiry->view->sides[inquiry->side].catalogue, lane, inquiry->cancellable))
            continue;
        if (tell_item(inquiry, lane, ts_lane_find_item(lane, target)))
            return TRUE;
        if (lane->curves && lane->curves->len > 0) {
            tell_curves(inquiry, lane, target->range);
            return TRUE;
        }
    }
    return FALSE;
}

/* A target may name a task or a CPU that a lane of its CPU, or of the trace, is about. */
gboolean ts_tell_lane_target(TsInquiry *inquiry, const TsTarget *target)
{
    return tell_lane_of(inquiry, ts_target_owner(inquiry->trace, target), target) ||
           (target->cpu < inquiry->schedule->n_cpus &&
            tell_lane_of(inquiry, ts_cpu_subject(target->cpu), target)) ||
           tell_lane_of(inquiry, TS_TRACE_SUBJECT, target);
}

/* The innermost that holds all of the range. */
static guint find_slice_around(const TsSlices *slices, TsRange range)
{
    guint found = TS_NO_SPAN;
    for (guint depth = 0; depth < slices->n_rows; depth++) {
        const TsSpans *row = ts_slices_row(slices, depth);
        const guint span = ts_spans_at(row, range.begin);
        if (span != TS_NO_SPAN && ts_span_is_running(row->values[span]) && row->times[span + 1] >= range.end)
            found = ts_slices_index_of(row, span);
    }
    return found;
}

gboolean ts_tell_overlay_target(TsInquiry *inquiry, const TsTarget *target)
{
    const GPtrArray *lanes = list_lanes(inquiry, ts_target_owner(inquiry->trace, target));
    TS_FOR_EACH_POINTER (TsLane, lane, lanes) {
        if (lane->kind != TS_LANE_OVERLAY ||
            !ts_catalogue_load(inquiry->view->sides[inquiry->side].catalogue, lane, inquiry->cancellable))
            continue;
        const guint item = ts_lane_find_item(lane, target);
        if (tell_item(inquiry, lane,
                      item != TS_NO_SPAN ? item : find_slice_around(lane->slices, target->range)))
            return TRUE;
    }
    return FALSE;
}
