/* CPUs, tasks and slices. A span that is wide enough is a box; each other column shows its exact shares. */
#include "draw/plot-notes.h"

#include "view/cpu-digests.h"
#include "view/throttle-tracks.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define NARROWEST_BOX 2
#define DIMMING 0.78
#define THINNEST_NOTED 0.25 /* less of a pixel cannot be seen */
#define FOOT_PARTS 6        /* the foot that marks a foreign run is one of so many */

typedef struct Track Track;
struct Track {
    TsPlot *plot;
    const TsSpans *spans;
    TsBand band;
    void (*paint_box)(const Track *track, guint span, int x0, int x1);
    /* `sums` and `ns` leave out the boxes that reach into the column. */
    void (*paint_column)(const Track *track, const TsSpanColumn *sums, double ns, int x0, int x1);
    const TsOutline *outline;
    const TsDigest *digest;
    const TsLane *lane;
    TsColour colour;    /* of a task's runs */
    double *tops;       /* by device pixel: how high the picked task's share reaches; 0 where it has none */
    gboolean is_sparse; /* single runs can be told apart, so each gets a faint mark of full height */
};

static inline gboolean is_box(const TsSpans *spans, guint span, gint64 narrowest)
{
    const TsSpanKind kind = spans->values[span].kind;
    return kind != TS_SPAN_NONE && kind != TS_SPAN_SLEEP &&
           spans->times[span + 1] - spans->times[span] >= narrowest;
}

/* Returns the box that fills at least half of the column, or TS_NO_SPAN after taking other boxes out of `sums`
 * and out of `ns`, the column's length. */
static inline guint find_box(const TsSpans *spans, TsSpanColumn *sums, const gint64 *edges, gint64 narrowest,
                             gint64 *ns)
{
    const guint ends[] = {sums->first, sums->last};
    for (guint i = 0; i <= (sums->first != sums->last); i++) {
        if (ends[i] == TS_NO_SPAN || !is_box(spans, ends[i], narrowest))
            continue;
        const gint64 overlap = ts_spans_overlap(spans, ends[i], edges[0], edges[1]);
        if (overlap >= edges[1] - edges[0] - overlap)
            return ends[i];
        const TsSpanValue value = spans->values[ends[i]];
        *ns -= overlap;
        sums->totals.ns[value.kind] -= overlap;
        sums->totals.foreign_run_ns -= value.foreign && ts_span_is_running(value) ? overlap : 0;
    }
    return TS_NO_SPAN;
}

static void paint_track(Track *track)
{
    const TsColumns *columns = track->plot->columns;
    const TsSpans *spans = track->spans;
    if (spans->n == 0)
        return;
    const gint64 *edges = columns->edges;
    const double width = ts_frame_plot_width(track->plot->frame);
    const gint64 narrowest =
        (gint64)((double)(edges[columns->n] - edges[0]) / MAX(width, 2 * NARROWEST_BOX) * NARROWEST_BOX);
    TsSpanColumn *sums = track->plot->span_sums;
    track->is_sparse = ts_spans_seek(spans, edges[columns->n]) - ts_spans_seek(spans, edges[0]) < width / 3;
    if (!ts_digest_columns(track->digest, edges, columns->n, sums))
        ts_spans_columns(spans, edges, columns->n, sums);
    guint open_box = TS_NO_SPAN;
    int box_start = 0;
    for (guint i = 0; i <= columns->n; i++) {
        gint64 ns = i < columns->n ? edges[i + 1] - edges[i] : 0;
        const guint box = i < columns->n ? find_box(spans, &sums[i], &edges[i], narrowest, &ns) : TS_NO_SPAN;
        if (box != open_box) {
            if (open_box != TS_NO_SPAN)
                track->paint_box(track, open_box, box_start, columns->xs[i]);
            open_box = box;
            box_start = columns->xs[i];
        }
        if (box == TS_NO_SPAN && i < columns->n &&
            (sums[i].longest != TS_NO_SPAN || sums[i].totals.ns[TS_SPAN_UNKNOWN] > 0))
            track->paint_column(track, &sums[i], (double)ns, columns->xs[i], columns->xs[i + 1]);
    }
    ts_boxes_flush(&track->plot->boxes);
}

/* The height of `part` of the column; whatever is there at all gets a pixel. */
static inline double height_of(const Track *track, gint64 part, double ns)
{
    return part > 0 ? MAX(MIN((double)part / ns, 1) * (track->band.bottom - track->band.top), 1) : 0;
}

static inline TsColour faded(const Track *track, TsColour colour, double amount)
{
    return ts_colour_mix(colour, track->plot->background, amount);
}

static TsColour hatch_colour(const Track *track)
{
    return faded(track, track->plot->theme->neutral, 0.3);
}

/* Leaves a seam where the next span would run into this box in one colour. */
static int box_end(const Track *track, guint span, int x0, int x1)
{
    const TsSpans *spans = track->spans;
    const gboolean touches = span + 1 < spans->n && ts_span_is_running(spans->values[span + 1]);
    return touches && x1 - x0 > 8 * track->plot->boxes.scale && x1 < track->plot->boxes.width ? x1 - 1 : x1;
}

/* A CPU's row has a second track, of its interrupts, whose spans are no runs. */
static gboolean is_dimmed(const Track *track, guint span)
{
    const TsPlot *plot = track->plot;
    return plot->row->kind == TS_ROW_CPU && !track->lane &&
           ts_run_is_dimmed(plot->side, plot->row->owner.cpu, span);
}

static guint slice_label(const Track *track, guint span)
{
    return track->lane->slices->items[ts_slices_index_of(track->spans, span)].label;
}

static void note_run(const Track *track, guint span, TsColour colour, double area)
{
    const TsPlot *plot = track->plot;
    if (!plot->frame->legend)
        return;
    if (track->lane)
        ts_plot_note_label(plot, ts_labels_name(track->lane->slices->labels, slice_label(track, span)), colour,
                           area);
    else
        ts_plot_note_task(
            plot, plot->row->kind == TS_ROW_TASK ? plot->row->owner.task : track->spans->values[span].ref,
            colour, area);
}

static inline void note_column(const Track *track, const TsSpanColumn *sums, double ns, TsColour colour)
{
    if (!track->plot->frame->legend)
        return;
    const gint64 run = ts_sum_running(sums->totals.ns);
    if (run > 0 && sums->longest != TS_NO_SPAN)
        note_run(track, sums->longest, colour, (double)run / ns);
}

static void paint_unknown_box(const Track *track, int x0, int x1)
{
    ts_boxes_hatch(&track->plot->boxes, hatch_colour(track), x0, x1, track->band.top, track->band.bottom);
    ts_frame_note_mark(track->plot->frame, TS_MARK_UNKNOWN, hatch_colour(track));
}

static void paint_run_box(const Track *track, guint span, TsColour colour, const char *caption, int x0, int x1)
{
    TsPlot *plot = track->plot;
    const TsSpanValue value = track->spans->values[span];
    TsBand band = track->band;
    x1 = box_end(track, span, x0, x1);
    if (value.kind == TS_SPAN_OPEN_RUN) {
        colour = faded(track, colour, TS_OPEN_RUN_FADE);
        ts_frame_note_mark(plot->frame, TS_MARK_INFERRED, colour);
    }
    note_run(track, span, colour, x1 - x0);
    if (value.foreign) {
        ts_frame_note_mark(plot->frame, TS_MARK_FOREIGN, plot->theme->foreign);
        band.bottom -= ceil((band.bottom - band.top) / FOOT_PARTS);
        ts_boxes_add(&plot->boxes, plot->theme->foreign, x0, x1, band.bottom, track->band.bottom);
    }
    ts_boxes_add(&plot->boxes, colour, x0, x1, band.top, band.bottom);
    if (caption)
        ts_plot_caption(plot, caption,
                        ts_colour_mix(ts_colour_ink(colour), colour, is_dimmed(track, span) ? 0.45 : 0.05), x0,
                        x1, band);
}

/* Run time rises from the bottom, on a foot in proportion to the foreign time. Returns where it ends. */
static double paint_run_share(const Track *track, const TsSpanTotals *totals, double ns, TsColour colour,
                              int x0, int x1)
{
    TsBoxes *boxes = &track->plot->boxes;
    const gint64 run = ts_sum_running(totals->ns);
    const double top = track->band.bottom - height_of(track, run, ns);
    double bottom = track->band.bottom;
    if (totals->ns[TS_SPAN_OPEN_RUN] > totals->ns[TS_SPAN_RUN])
        colour = faded(track, colour, TS_OPEN_RUN_FADE);
    if (totals->foreign_run_ns > 0) {
        ts_frame_note_mark(track->plot->frame, TS_MARK_FOREIGN, track->plot->theme->foreign);
        bottom -= height_of(track, totals->foreign_run_ns, ns * FOOT_PARTS);
        ts_boxes_add(boxes, track->plot->theme->foreign, x0, x1, bottom, track->band.bottom);
    }
    ts_boxes_add(boxes, colour, x0, x1, top, bottom);
    return top;
}

/* Other kinds of time hang from `top`. Returns where this one ends. */
static double paint_hanging(const Track *track, TsColour colour, double height, TsBand free, int x0, int x1)
{
    const double bottom = MIN(free.top + height, free.bottom);
    ts_boxes_add(&track->plot->boxes, colour, x0, x1, free.top, bottom);
    return bottom;
}

static void paint_rest(const Track *track, const TsSpanTotals *totals, double ns, TsColour mark, TsBand free,
                       int x0, int x1)
{
    const gint64 unknown = totals->ns[TS_SPAN_UNKNOWN];
    if (unknown > 0) {
        const TsColour colour = faded(track, hatch_colour(track), 0.5);
        free.top = paint_hanging(track, colour, height_of(track, unknown, ns), free, x0, x1);
        if (track->plot->frame->legend)
            ts_plot_note_shape(track->plot, _("Briefly unknown"), TS_SHAPE_UPRIGHT_LINE, colour);
    }
    if (track->is_sparse && free.bottom < track->band.bottom)
        ts_boxes_add(&track->plot->boxes, faded(track, mark, 0.45), x0, x1, free.top, free.bottom);
}

static TsColour cpu_colour(const Track *track, guint span, gboolean dims)
{
    const TsPlot *plot = track->plot;
    const guint task = track->spans->values[span].ref;
    const TsColour colour = task < plot->schedule->n_tasks
                                ? ts_task_colour(plot->frame->view, plot->row->side, task)
                                : plot->theme->neutral;
    return dims ? faded(track, colour, DIMMING) : colour;
}

static void paint_cpu_box(const Track *track, guint span, int x0, int x1)
{
    const TsSpanValue value = track->spans->values[span];
    if (!ts_span_is_running(value)) {
        paint_unknown_box(track, x0, x1);
        return;
    }
    const char *name =
        value.ref < track->plot->schedule->n_tasks ? track->outline->tasks[value.ref].title : NULL;
    paint_run_box(track, span, cpu_colour(track, span, is_dimmed(track, span)), name, x0, x1);
}

static void paint_cpu_column(const Track *track, const TsSpanColumn *sums, double ns, int x0, int x1)
{
    TsBand free = track->band;
    TsColour colour = 0;
    if (sums->longest != TS_NO_SPAN) {
        const TsViewSide *side = track->plot->side;
        /* What stays in full colour goes on top, with its own share. */
        const guint picked = ts_side_singled_out(side);
        colour = cpu_colour(track, sums->longest,
                            picked != TS_NO_TASK &&
                                (side->picked_runs || track->spans->values[sums->longest].ref != picked));
        if (!side->picked_runs || track->spans->values[sums->longest].ref != picked)
            note_column(track, sums, ns, colour);
        free.bottom = paint_run_share(track, &sums->totals, ns, colour, x0, x1);
    }
    paint_rest(track, &sums->totals, ns, colour, free, x0, x1);
}

static void skip_box(const Track *track, guint span, int x0, int x1)
{
}

static void paint_picked_column(const Track *track, const TsSpanColumn *sums, double ns, int x0, int x1)
{
    if (sums->longest == TS_NO_SPAN)
        return;
    const TsColour colour = cpu_colour(track, sums->longest, FALSE);
    note_column(track, sums, ns, colour);
    track->tops[x0] = paint_run_share(track, &sums->totals, ns, colour, x0, x1);
    paint_rest(track, &sums->totals, ns, colour, (TsBand){track->band.top, track->tops[x0]}, x0, x1);
}

/* It stands on the picked task's share. */
static void paint_culprit_column(const Track *track, const TsSpanColumn *sums, double ns, int x0, int x1)
{
    if (sums->longest == TS_NO_SPAN)
        return;
    const double bottom = track->tops[x0] > 0 ? track->tops[x0] : track->band.bottom;
    const double height = height_of(track, ts_sum_running(sums->totals.ns), ns);
    const TsColour colour = cpu_colour(track, sums->longest, FALSE);
    ts_boxes_add(&track->plot->boxes, colour, x0, x1, MAX(bottom - height, track->band.top), bottom);
    note_column(track, sums, ns, colour);
}

/* The runs that are not dimmed and too short for a box. */
static void paint_undimmed(Track track, guint cpu)
{
    const TsViewSide *side = track.plot->side;
    g_autofree double *tops = g_new0(double, track.plot->boxes.width + 1);
    track.tops = tops;
    track.digest = NULL;
    track.paint_box = skip_box;
    track.spans = &side->picked_runs->cpus[cpu];
    track.paint_column = paint_picked_column;
    paint_track(&track);
    if (side->culprit_runs) {
        track.spans = &side->culprit_runs->cpus[cpu];
        track.paint_column = paint_culprit_column;
        paint_track(&track);
    }
}

void ts_plot_cpu(TsPlot *plot)
{
    const guint cpu = plot->row->owner.cpu;
    Track track = {plot,
                   &plot->schedule->cpus[cpu],
                   ts_row_body(plot->row),
                   paint_cpu_box,
                   paint_cpu_column,
                   ts_view_layout(plot->frame->view)->outlines[plot->row->side]};
    track.digest = ts_cpu_digest_peek(plot->side->trace, track.outline, cpu);
    paint_track(&track);
    if (plot->side->picked_runs && ts_side_singled_out(plot->side) != TS_NO_TASK)
        paint_undimmed(track, cpu);
}

static TsColour state_colour(const TsTheme *theme, TsSpanKind kind)
{
    return kind == TS_SPAN_WAKING      ? theme->waking
           : kind == TS_SPAN_PREEMPTED ? theme->preempted
                                       : theme->blocked;
}

/* Each state has its own thickness, so that colour is not needed to tell them apart. */
static void paint_task_box(const Track *track, guint span, int x0, int x1)
{
    TsPlot *plot = track->plot;
    const TsSpanValue value = track->spans->values[span];
    const TsBand band = track->band;
    if (ts_span_is_running(value)) {
        const char *cpu = value.ref < plot->schedule->n_cpus ? track->outline->cpus[value.ref].title : NULL;
        paint_run_box(track, span, track->colour, cpu, x0, x1);
    } else if (value.kind == TS_SPAN_UNKNOWN) {
        paint_unknown_box(track, x0, x1);
    } else {
        const double thickness = value.kind == TS_SPAN_WAKING      ? 0.6
                                 : value.kind == TS_SPAN_PREEMPTED ? 0.4
                                                                   : 0.2;
        const double margin = floor((band.bottom - band.top) * (1 - thickness) / 2);
        ts_boxes_add(&plot->boxes, state_colour(plot->theme, value.kind), x0, x1, band.top + margin,
                     band.bottom - margin);
        const TsRange shown = {MAX(track->spans->times[span], plot->side->range.begin),
                               MIN(track->spans->times[span + 1], plot->side->range.end)};
        ts_plot_note_wait(plot, value.kind, state_colour(plot->theme, value.kind), shown,
                          ts_range_length(shown));
    }
}

static void paint_task_column(const Track *track, const TsSpanColumn *sums, double ns, int x0, int x1)
{
    static const TsSpanKind waits[] = {TS_SPAN_WAKING, TS_SPAN_PREEMPTED, TS_SPAN_BLOCKED};
    TsBand free = {track->band.top, paint_run_share(track, &sums->totals, ns, track->colour, x0, x1)};
    for (guint i = 0; i < G_N_ELEMENTS(waits); i++) {
        const double height = (double)sums->totals.ns[waits[i]] / ns * (track->band.bottom - track->band.top);
        if (height > 0)
            free.top = paint_hanging(track, state_colour(track->plot->theme, waits[i]), height, free, x0, x1);
        if (track->plot->frame->legend && height >= THINNEST_NOTED) {
            const gint64 *edges = &track->plot->columns->edges[sums - track->plot->span_sums];
            ts_plot_note_wait(track->plot, waits[i], state_colour(track->plot->theme, waits[i]),
                              (TsRange){edges[0], edges[1]}, sums->totals.ns[waits[i]]);
        }
    }
    note_column(track, sums, ns, track->colour);
    paint_rest(track, &sums->totals, ns, track->colour, free, x0, x1);
}

/* No other state is hollow, so this one too is told apart without colour. */
static void paint_throttle_box(const Track *track, guint span, int x0, int x1)
{
    TsPlot *plot = track->plot;
    const TsColour colour = plot->theme->throttled;
    const TsBand band = track->band;
    const double rail = band.bottom - band.top >= 12 ? 2 : 1;
    ts_boxes_add(&plot->boxes, colour, x0, x1, band.top, band.top + rail);
    ts_boxes_add(&plot->boxes, faded(track, colour, TS_THROTTLE_FADE), x0, x1, band.top + rail,
                 band.bottom - rail);
    ts_boxes_add(&plot->boxes, colour, x0, x1, band.bottom - rail, band.bottom);
    ts_frame_note_mark(plot->frame, TS_MARK_THROTTLED, colour);
    if (!ts_plot_has_caption_room(plot, x1 - x0))
        return;
    const TsThrottle *throttle =
        ts_throttle_peek_at(plot->side->trace, plot->row->owner.task, track->spans->times[span]);
    const char *full = ts_plot_keep(plot, ts_throttle_describe(throttle));
    const char *brief = throttle->is_inferred ? _("Throttled, probably") : _("Throttled");
    ts_plot_caption(plot, ts_plot_caption_fits(plot, full, x1 - x0) ? full : brief, plot->theme->text, x0, x1,
                    band);
}

/* It covers its share of the waiting that hangs from the top. */
static void paint_throttle_column(const Track *track, const TsSpanColumn *sums, double ns, int x0, int x1)
{
    paint_hanging(track, track->plot->theme->throttled, height_of(track, sums->totals.ns[TS_SPAN_RUN], ns),
                  track->band, x0, x1);
    ts_frame_note_mark(track->plot->frame, TS_MARK_THROTTLED, track->plot->theme->throttled);
}

static int device_x(const TsPlot *plot, gint64 time)
{
    const double share = ts_range_share_of(plot->side->range, time);
    return (int)round(CLAMP(share, 0, 1) * plot->boxes.width);
}

/* A flag at each change of priority, while they are few enough to read. */
static void paint_priorities(TsPlot *plot, const TsCounter *prios)
{
    const guint first = MAX(ts_counter_seek(prios, plot->side->range.begin), 1);
    const guint last = ts_counter_seek(prios, plot->side->range.end);
    if (last <= first || last - first > (guint)ts_frame_plot_width(plot->frame) / 12)
        return;
    ts_plot_paint_captions(plot);
    for (guint i = first; i < last; i++) {
        const double x = ts_frame_x_of(plot->frame, plot->row->side, prios->times[i]);
        const gboolean rises = prios->values[i] < prios->values[i - 1];
        cairo_move_to(plot->cr, x - 4, rises ? 7 : 1);
        cairo_rel_line_to(plot->cr, 8, 0);
        cairo_line_to(plot->cr, x, rises ? 1 : 7);
    }
    ts_frame_note_mark(plot->frame, TS_MARK_PRIORITY, plot->theme->text);
    ts_set_colour(plot->cr, plot->theme->text, 1);
    cairo_fill(plot->cr);
}

void ts_plot_task(TsPlot *plot)
{
    const TsTask *task = plot->schedule->tasks[plot->row->owner.task];
    Track track = {plot,
                   &task->states,
                   ts_row_body(plot->row),
                   paint_task_box,
                   paint_task_column,
                   ts_view_layout(plot->frame->view)->outlines[plot->row->side],
                   .colour = ts_task_colour(plot->frame->view, plot->row->side, task->index)};
    const double middle = floor((track.band.top + track.band.bottom) / 2);
    ts_boxes_add(&plot->boxes, hatch_colour(&track), device_x(plot, task->birth), device_x(plot, task->death),
                 middle, middle + 1);
    if (plot->frame->legend &&
        ts_spans_totals(&task->states, plot->side->range.begin, plot->side->range.end).ns[TS_SPAN_SLEEP] > 0)
        ts_frame_note_mark(plot->frame, TS_MARK_ASLEEP, hatch_colour(&track));
    ts_boxes_flush(&plot->boxes);
    paint_track(&track);
    track.spans = ts_throttle_track_peek(plot->side->trace, task->index);
    track.paint_box = paint_throttle_box;
    track.paint_column = paint_throttle_column;
    if (track.spans)
        paint_track(&track);
    if (task->prios)
        paint_priorities(plot, task->prios);
}

TsColour ts_slice_colour(const TsTheme *theme, const TsLane *lane, guint label)
{
    if (lane->kind == TS_LANE_BAND ||
        (lane->alarm_label && g_str_equal(lane->alarm_label, ts_labels_name(lane->slices->labels, label))))
        return ts_colour_mix(theme->warning, theme->background, 0.15);
    if (lane->kind == TS_LANE_OVERLAY)
        return theme->interrupt;
    if (lane->quiet_labels && g_strv_contains(lane->quiet_labels, ts_labels_name(lane->slices->labels, label)))
        return ts_colour_mix(theme->neutral, theme->background, 0.72);
    return lane->shades ? ts_colour_mix(theme->shades[0], theme->shades[1], lane->shades[label])
                        : ts_label_colour(ts_labels_name(lane->slices->labels, label));
}

static void paint_slice_box(const Track *track, guint span, int x0, int x1)
{
    const TsLane *lane = track->lane;
    const guint label = slice_label(track, span);
    paint_run_box(track, span, ts_slice_colour(track->plot->theme, lane, label),
                  lane->kind == TS_LANE_BAND ? NULL : ts_labels_name(lane->slices->labels, label), x0, x1);
}

/* Slices are mostly far shorter than a pixel, so their share sets the strength of the colour, not a height. */
static void paint_slice_column(const Track *track, const TsSpanColumn *sums, double ns, int x0, int x1)
{
    static const double strengths = 4;
    const gint64 inside = ts_sum_running(sums->totals.ns);
    if (sums->longest == TS_NO_SPAN || inside <= 0)
        return;
    const gboolean is_named = track->lane->kind == TS_LANE_SLICES;
    const TsColour colour =
        ts_slice_colour(track->plot->theme, track->lane, is_named ? slice_label(track, sums->longest) : 0);
    const double faintest = is_named ? 0.25 : track->is_sparse ? 0.6 : 0.9;
    const double share = (double)inside / ns;
    const double strength = round((is_named ? sqrt(share) : share) * strengths) / strengths;
    const double margin = is_named && !track->is_sparse ? floor((track->band.bottom - track->band.top) / 4) : 0;
    const TsColour drawn = faded(track, colour, faintest * (1 - strength));
    ts_boxes_add(&track->plot->boxes, drawn, x0, x1, track->band.top + margin, track->band.bottom - margin);
    note_column(track, sums, ns, drawn);
}

static void paint_depth(TsPlot *plot, guint depth, TsBand band)
{
    const TsLane *lane = plot->row->lane;
    Track track = {plot,        ts_slices_row(lane->slices, depth), band, paint_slice_box, paint_slice_column,
                   .lane = lane};
    paint_track(&track);
}

void ts_plot_slices(TsPlot *plot)
{
    const guint n_depths = ts_row_count_depths(plot->frame->view, plot->row);
    for (guint depth = 0; depth < n_depths; depth++) {
        TsBand band = ts_band_part(ts_row_body(plot->row), depth, n_depths);
        band.bottom -= band.bottom - band.top != TS_LOWEST_CAPTION;
        paint_depth(plot, depth, band);
    }
    if (plot->row->lane->releases)
        ts_plot_releases(plot);
    if (plot->row->lane->remark)
        ts_plot_remarks(plot);
}

/* A strip is too thin to need every pixel, least of all where each holds many slices. */
void ts_plot_strip(TsPlot *plot)
{
    if (!plot->row->lane->slices || plot->row->lane->slices->n_rows == 0)
        return;
    const TsColumns *own = plot->columns;
    const TsSlices *slices = plot->row->lane->slices;
    const TsRange range = plot->side->range;
    const gboolean is_crowded =
        ts_slices_seek(slices, range.end) - ts_slices_seek(slices, range.begin) > 4 * own->n;
    g_auto(TsColumns) coarse = ts_columns_new(range, plot->boxes.width, own->n / (is_crowded ? 5 : 2));
    plot->columns = &coarse;
    paint_depth(plot, 0, ts_row_strip(plot->row));
    plot->columns = own;
}

void ts_plot_instants(TsPlot *plot)
{
    const TsInstants *instants = plot->row->lane->instants;
    const TsColumns *columns = plot->columns;
    const TsBand band = ts_row_body(plot->row);
    const int thickness = (int)ceil(plot->boxes.scale);
    guint next = instants ? ts_instants_seek(instants, columns->edges[0]) : 0;
    for (guint i = 0; instants && next < instants->n && i < columns->n; i++) {
        const TsInstant *instant = &instants->items[next];
        const gint64 end = columns->edges[i + 1] + (i + 1 == columns->n);
        if (instant->time >= end)
            continue;
        next = next + 1 < instants->n && instant[1].time < end ? ts_instants_seek(instants, end) : next + 1;
        const char *label = ts_labels_name(instants->labels, instant->label);
        const int x = MIN(columns->xs[i], plot->boxes.width - thickness);
        const int limit = next < instants->n ? device_x(plot, instants->items[next].time) : plot->boxes.width;
        ts_boxes_add(&plot->boxes, ts_label_colour(label), x,
                     x + (limit - x > 4 * thickness ? 2 * thickness : 1), band.top + 1, band.bottom - 1);
        if (plot->frame->legend)
            ts_plot_note_label(plot, label, ts_label_colour(label), 1);
        if (limit - x > 70 * thickness)
            ts_plot_caption(plot, label, plot->theme->dim_text, x + thickness, limit,
                            (TsBand){band.top + 1, band.bottom - 1});
    }
}
