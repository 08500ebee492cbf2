#include "details/hover.h"

#include "analyses/paths/path-causes.h"
#include "analyses/waits/explain.h"
#include "base/units.h"
#include "details/span-words.h"
#include "draw/plot.h"
#include "view/activity.h"
#include "view/throttle-tracks.h"

#include <glib/gi18n-lib.h>
#include <math.h>

G_GNUC_PRINTF(2, 3) static void add_line(GString *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *line = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *printable = ts_text_printable(line);
    g_string_append_printf(out, "%s%s", out->len > 0 ? "\n" : "", printable);
}

/* Takes `lines`. */
static void add_lines(GString *out, GStrv lines)
{
    for (char **line = lines; *line; line++)
        if (**line)
            add_line(out, "%s", *line);
    g_strfreev(lines);
}

static void add_start(GString *out, gint64 time)
{
    g_autofree char *text = ts_format_time(time);
    add_line(out, _("At %s s"), text);
}

static void add_identity(GString *out, const TsTask *task, gint64 time)
{
    const int prio = ts_task_prio_at(task, time);
    g_autofree char *priority = ts_format_priority(prio);
    if (prio == TS_NO_PRIO)
        add_line(out, _("Thread %d"), task->tid);
    else
        add_line(out, _("Thread %d, %s"), task->tid, priority);
}

static TsRange pixel_at(const TsFrame *frame, const TsHit *hit)
{
    const double x = ts_frame_x_of(frame, hit->side, hit->time);
    return (TsRange){ts_frame_time_at(frame, hit->side, x - 0.5),
                     ts_frame_time_at(frame, hit->side, x + 0.5) + 1};
}

/* Zoomed out, a pixel holds more than the one span. */
static void add_pixel(GString *out, const TsFrame *frame, const TsHit *hit, const TsSpans *spans)
{
    const TsRange pixel = pixel_at(frame, hit);
    const gint64 edges[] = {pixel.begin, pixel.end};
    TsSpanColumn sums;
    ts_spans_columns(spans, edges, 1, &sums);
    if (sums.first == TS_NO_SPAN || sums.last - sums.first < 3)
        return;
    const gint64 run = ts_sum_running(sums.totals.ns);
    g_autofree char *length = ts_format_duration(edges[1] - edges[0]);
    add_line(out, _("This pixel holds several runs: %s, %.0f %% of it running"), length,
             100.0 * (double)run / (double)(edges[1] - edges[0]));
}

static void add_throttle(GString *out, const TsThrottle *throttle)
{
    g_autofree char *evidence = ts_throttle_describe_evidence(throttle);
    add_line(out, "%s", evidence);
}

static void describe_throttle(GString *out, const TsTask *task, const TsThrottle *throttle)
{
    g_autofree char *length = ts_format_duration(ts_range_length(throttle->range));
    add_line(out, throttle->is_open ? _("%s was throttled for at least %s") : _("%s was throttled for %s"),
             task->name, length);
    add_throttle(out, throttle);
}

static void describe_wait(GString *out, const TsWaitStory *story)
{
    add_line(out, "%s", story->heading);
    for (char **cause = story->causes; *cause; cause++)
        add_line(out, "%s", *cause);
    if (story->waker)
        add_line(out, "%s", story->waker);
}

static void add_state(GString *out, const TsTask *task, TsSpanValue value, guint cpu, const char *length)
{
    g_autofree char *heading = ts_describe_state(task, value, cpu, length);
    add_line(out, "%s", heading);
    if (value.kind == TS_SPAN_OPEN_RUN)
        add_line(out, "%s", _(TS_OPEN_RUN_NOTE));
}

static void add_wakeup(GString *out, const TsWaitStory *story)
{
    g_autofree char *latency = ts_wait_format_length(&story->wait);
    add_line(out, "%s", story->waker);
    add_line(out, _("Wake-up latency %s"), latency);
}

static void describe_span(GString *out, const TsFrame *frame, const TsRow *row, const TsHit *hit,
                          const TsWaitStory *story)
{
    TsTrace *trace = ts_view_get_trace(frame->view, row->side);
    const TsSpans *spans = ts_row_spans(frame->view, row);
    const guint span = hit->item < spans->n      ? hit->item
                       : row->kind == TS_ROW_CPU ? ts_spans_at(spans, hit->time)
                                                 : TS_NO_SPAN;
    if (span == TS_NO_SPAN)
        return;
    const TsSpanValue value = spans->values[span];
    g_autofree char *length = ts_span_format_length(spans, span);
    const gboolean tells_wait = story && story->causes;
    if (value.kind == TS_SPAN_UNKNOWN) {
        add_line(out, _("Unknown for %s"), length);
        add_lines(out, ts_explain_unknown(ts_trace_schedule(trace), row->owner, span));
    } else if (hit->target.task >= ts_trace_schedule(trace)->n_tasks) {
        add_line(out, value.kind == TS_SPAN_NONE ? _("%s was idle for %s") : _("%s was busy for %s"),
                 row->title, length);
    } else {
        const TsTask *task = ts_trace_schedule(trace)->tasks[hit->target.task];
        const gint64 time = CLAMP(hit->time, spans->times[span], spans->times[span + 1] - 1);
        const TsThrottle *throttle =
            ts_span_is_runnable(value) ? ts_throttle_peek_at(trace, task->index, time) : NULL;
        if (throttle)
            describe_throttle(out, task, throttle);
        if (tells_wait)
            describe_wait(out, story);
        else if (!throttle)
            add_state(out, task, value, hit->target.cpu, length);
        if (!tells_wait && story && story->waker)
            add_wakeup(out, story);
        add_identity(out, task, spans->times[span]);
    }
    add_start(out, tells_wait ? story->wait.range.begin : spans->times[span]);
    add_pixel(out, frame, hit, spans);
}

static void add_details(GString *out, const TsLane *lane, guint item)
{
    g_autoptr(GString) details = g_string_new("");
    if (lane->describe)
        lane->describe(lane, item, details);
    add_lines(out, g_strsplit(details->str, "\n", -1));
}

static void describe_slice(GString *out, const TsLane *lane, guint item)
{
    const TsSlice *slice = &lane->slices->items[item];
    g_autofree char *length = ts_format_duration(slice->end - slice->begin);
    add_line(out, slice->is_unfinished ? _("%s, with no end in the trace") : _("%s, %s"),
             ts_labels_name(lane->slices->labels, slice->label), length);
    add_details(out, lane, item);
    add_start(out, slice->begin);
}

/* Where a pixel holds several samples, their extremes are told too: the spike is what was pointed at. */
static void add_value(GString *out, const TsLane *lane, guint index, gint64 time, TsRange pixel)
{
    const TsCurve *curve = &g_array_index(lane->curves, TsCurve, index);
    const char *label = curve->label ? curve->label : lane->title;
    const double value = ts_curve_value_at(curve, time);
    g_autofree char *text = isnan(value) ? g_strdup(_("unknown")) : ts_format_unit(value, lane->unit);
    TsCounterColumn sums;
    ts_counter_columns(curve->counter, (const gint64[]){pixel.begin, pixel.end}, 1, &sums);
    if (sums.n_samples > 1 && sums.min < sums.max) {
        g_autofree char *min = ts_format_unit(sums.min, lane->unit);
        g_autofree char *max = ts_format_unit(sums.max, lane->unit);
        add_line(out, _("%s: %s (%s to %s in this pixel)"), label, text, min, max);
    } else {
        add_line(out, "%s: %s", label, text);
    }
}

static void describe_curves(GString *out, const TsFrame *frame, const TsRow *row, const TsHit *hit)
{
    const TsLane *lane = row->lane;
    const TsRange pixel = pixel_at(frame, hit);
    const char *first_label = g_array_index(lane->curves, TsCurve, 0).label;
    if (lane->curves->len > 1 || (first_label && !g_str_equal(first_label, lane->title)))
        add_line(out, "%s", lane->title);
    for (guint i = 0; i < lane->curves->len; i++)
        if (hit->item == TS_NO_SPAN || hit->item == i)
            add_value(out, lane, i, hit->time, pixel);
    if (row->twin && ts_lane_is_loaded(row->twin) && row->twin->curves) {
        const gint64 shift = ts_view_shift_from(frame->view, row->side);
        add_line(out, _("In %s:"), ts_trace_title(row->twin->trace));
        for (guint i = 0; i < row->twin->curves->len; i++)
            add_value(out, row->twin, i, ts_time_add(hit->time, shift), ts_range_shift(pixel, shift));
    }
    add_start(out, hit->time);
}

static void describe_lane(GString *out, const TsFrame *frame, const TsRow *row, const TsHit *hit)
{
    const TsLane *lane = ts_row_loaded_lane(row);
    if (!lane)
        return;
    if (lane->kind == TS_LANE_NOTICE && lane->missing_command) {
        add_line(out, _("Record with: %s"), lane->missing_command);
    } else if (lane->wanted_option) {
        add_line(out, "%s", lane->request);
        add_line(out, "%s", _(lane->wanted_option->description));
    } else if (lane->curves && lane->curves->len > 0 && lane->kind != TS_LANE_BAND) {
        describe_curves(out, frame, row, hit);
    } else if (lane->slices && hit->item < lane->slices->n) {
        describe_slice(out, lane, hit->item);
    } else if (lane->instants && hit->item < lane->instants->n) {
        add_line(out, "%s", ts_labels_name(lane->instants->labels, lane->instants->items[hit->item].label));
        add_details(out, lane, hit->item);
        add_start(out, lane->instants->items[hit->item].time);
    }
}

static void describe_group(GString *out, const TsFrame *frame, const TsRow *row, const TsHit *hit)
{
    g_autofree char *running = ts_activity_describe(row, hit->time, pixel_at(frame, hit));
    g_autofree char *summary = ts_activity_summarise(frame->view, row);
    if (!running)
        return;
    add_line(out, "%s", row->title);
    add_line(out, "%s", running);
    add_line(out, _("The row’s full height stands for %u"), MAX(ts_activity_peak(row->lane), 1));
    add_line(out, _("%s in the visible range"), summary);
    add_start(out, hit->time);
}

static void describe_stretch(GString *out, TsTrace *trace, const TsPathStretch *stretch)
{
    g_autofree char *cause = ts_part_narrate(trace, &stretch->part);
    g_autofree char *length = ts_format_duration(ts_range_length(stretch->part.range));
    g_autofree char *interrupted = ts_format_duration(stretch->interrupted_ns);
    add_line(out, _("%s, %s"), cause, length);
    if (stretch->interrupted_ns > 0)
        add_line(out, _("Interrupts took %s of that"), interrupted);
    if (stretch->part.kind == TS_CAUSE_THROTTLED)
        add_throttle(out, stretch->part.throttle);
}

static void describe_owner(GString *out, const TsTask *task, const TsPathLane *lane, TsRange range)
{
    const TsSpanTotals totals = ts_spans_totals(&lane->causes, range.begin, range.end);
    g_autofree char *length = ts_format_duration(ts_range_length(range));
    g_autofree char *running = ts_format_duration(totals.ns[TS_SPAN_NONE]);
    add_line(out, _("%s was on the path for %s"), task->name, length);
    add_line(out, _("It ran for %s of that"), running);
}

static void describe_path(GString *out, const TsViewSide *side, const TsHit *hit)
{
    if (hit->item == TS_NO_SPAN)
        return;
    const TsTask *task = ts_trace_schedule(side->trace)->tasks[hit->target.task];
    if (hit->tier == TS_PATH_CAUSES)
        describe_stretch(out, side->trace, ts_path_lane_stretch(side->path_lane, hit->item));
    else
        describe_owner(out, task, side->path_lane, hit->target.range);
    add_lines(out, ts_path_describe_guesses(side->path_lane->guesses));
    add_identity(out, task, hit->target.range.begin);
    add_start(out, hit->target.range.begin);
}

guint ts_hit_find_story_span(const TsFrame *frame, const TsHit *hit)
{
    const TsRow *row = ts_view_get_row(frame->view, frame->pane, hit->row);
    if (!row || (row->kind != TS_ROW_CPU && row->kind != TS_ROW_TASK) || hit->is_on_overlay ||
        hit->item == TS_NO_SPAN)
        return TS_NO_SPAN;
    const TsSchedule *schedule = ts_trace_schedule(ts_view_get_trace(frame->view, row->side));
    if (hit->target.task >= schedule->n_tasks)
        return TS_NO_SPAN;
    const TsSpans *states = &schedule->tasks[hit->target.task]->states;
    const guint span = row->kind == TS_ROW_TASK ? hit->item : ts_spans_at(states, hit->target.range.begin);
    if (span == TS_NO_SPAN)
        return TS_NO_SPAN;
    const TsSpanValue value = states->values[span];
    return ts_span_is_running(value) || (row->kind == TS_ROW_TASK && ts_span_is_runnable(value)) ? span
                                                                                                 : TS_NO_SPAN;
}

char *ts_hit_describe(const TsFrame *frame, const TsHit *hit, const TsWaitStory *story)
{
    const TsRow *row = ts_view_get_row(frame->view, frame->pane, hit->row);
    if (!row || ts_row_is_heading(row))
        return NULL;
    if (hit->part == TS_HIT_CLOSER)
        return g_strdup(row->kind == TS_ROW_PATH ? _("Close the critical path") : _("Close the signals"));
    if (hit->part != TS_HIT_LANE)
        return hit->part == TS_HIT_LABEL ? ts_row_describe(frame->view, row) : NULL;
    const TsRow footer = ts_footer_as_row(row);
    if (hit->is_on_footer)
        row = &footer;
    GString *out = g_string_new("");
    if (ts_row_has_activity(row))
        describe_group(out, frame, row, hit);
    else if (row->kind == TS_ROW_PATH)
        describe_path(out, &frame->view->sides[row->side], hit);
    else if (row->kind == TS_ROW_LANE || hit->is_on_overlay)
        describe_lane(out, frame, row, hit);
    else
        describe_span(out, frame, row, hit, story);
    return g_string_free(out, out->len == 0);
}

char *ts_row_describe(TsView *view, const TsRow *row)
{
    TsTrace *trace = ts_view_get_trace(view, row->side);
    const TsOutline *outline = ts_view_layout(view)->outlines[row->side];
    const double usage = row->kind == TS_ROW_CPU || row->kind == TS_ROW_TASK ? ts_row_usage(view, row) : NAN;
    GString *out = g_string_new("");
    if (ts_view_count_sides(view) > 1)
        g_string_append_printf(out, "%s: ", ts_trace_title(trace));
    if (row->kind == TS_ROW_LANE && row->depth > 0)
        g_string_append_printf(out, "%s, ",
                               row->owner.task != TS_NO_TASK ? outline->tasks[row->owner.task].title
                                                             : outline->cpus[row->owner.cpu].title);
    if (row->kind == TS_ROW_TASK)
        g_string_append_printf(out, _("%s, thread %d"), row->title,
                               ts_trace_schedule(trace)->tasks[row->owner.task]->tid);
    else if (row->kind == TS_ROW_PATH)
        g_string_append_printf(out, _("Critical path of %s"), ts_path_subject(view, row->side));
    else
        g_string_append(out, row->title);
    if (ts_row_has_activity(row)) {
        g_autofree char *summary = ts_activity_summarise(view, row);
        g_string_append_printf(out, ", %s", summary);
    }
    if (!isnan(usage))
        g_string_append_printf(out, _(", %.0f %% busy"), usage * 100);
    return g_string_free(out, FALSE);
}
