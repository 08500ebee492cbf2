/* What goes over the rows without repainting them. */
#include "draw/arrows.h"
#include "draw/frame.h"
#include "draw/paint-inspected.h"
#include "draw/paint-text.h"

#include <math.h>

static void paint_selection(TsPainter *painter, cairo_t *cr, const TsFrame *frame, TsSide side, TsRange range)
{
    const TsTheme *theme = ts_painter_theme(painter);
    const double left = round(ts_frame_x_of(frame, side, range.begin));
    const double right = round(ts_frame_x_of(frame, side, range.end));
    ts_set_colour(cr, theme->accent, 0.11);
    cairo_rectangle(cr, left, 0, right - left, frame->height);
    cairo_fill(cr);
    ts_paint_time_line(painter, cr, frame, TS_MARK_SELECTION, left);
    ts_paint_time_line(painter, cr, frame, TS_MARK_SELECTION, right);
}

/* Only its ends, dashed, since the tables do not answer for it as they do for a selection. */
static void paint_highlight(TsPainter *painter, cairo_t *cr, const TsFrame *frame, TsSide side, TsRange range)
{
    ts_paint_time_line(painter, cr, frame, TS_MARK_HIGHLIGHT, round(ts_frame_x_of(frame, side, range.begin)));
    ts_paint_time_line(painter, cr, frame, TS_MARK_HIGHLIGHT, round(ts_frame_x_of(frame, side, range.end)));
}

static void paint_attention(TsPainter *painter, cairo_t *cr, const TsFrame *frame, TsSide side)
{
    const TsRange highlight = ts_view_get_highlight(frame->view, side);
    const gint64 cursor = ts_view_get_cursor(frame->view, side);
    if (ts_view_has_selection(frame->view, side))
        paint_selection(painter, cr, frame, side, ts_view_get_selection(frame->view, side));
    else if (highlight.begin == TS_NO_TIME && cursor != TS_NO_TIME)
        paint_selection(painter, cr, frame, side, (TsRange){cursor, cursor});
    if (highlight.begin != TS_NO_TIME)
        paint_highlight(painter, cr, frame, side, highlight);
}

static void paint_markers(TsPainter *painter, cairo_t *cr, const TsFrame *frame, TsSide side)
{
    const GArray *markers = ts_view_get_markers(frame->view, side);
    for (guint i = 0; i < markers->len; i++)
        ts_paint_time_line(painter, cr, frame, TS_MARK_MARKER,
                           round(ts_frame_x_of(frame, side, g_array_index(markers, TsMarker, i).time)));
}

static void clip_below_paths(cairo_t *cr, const TsFrame *frame)
{
    cairo_rectangle(cr, 0, ts_view_get_fixed_height(frame->view, frame->pane), frame->width, frame->height);
    cairo_clip(cr);
}

static TsBand band_of(TsView *view, const TsRow *row, const TsHit *hover)
{
    if (hover->is_on_footer)
        return ts_row_footer(row);
    if (hover->is_on_overlay)
        return ts_row_strip(row);
    if (row->kind == TS_ROW_PATH)
        return ts_path_band(row, hover->tier);
    const TsBand body = ts_row_body(row);
    const TsLane *lane = row->kind == TS_ROW_LANE ? ts_row_loaded_lane(row) : NULL;
    if (lane && lane->slices && hover->item < lane->slices->n)
        return ts_band_part(body, lane->slices->items[hover->item].depth,
                            MAX(ts_row_count_depths(view, row), 1));
    return body;
}

static void paint_hover(const TsTheme *theme, cairo_t *cr, const TsFrame *frame, const TsHit *hover)
{
    const TsRow *row = ts_view_get_row(frame->view, frame->pane, hover->row);
    if (!row || hover->part != TS_HIT_LANE)
        return;
    ts_set_colour(cr, theme->text, 0.25);
    cairo_rectangle(cr, round(ts_frame_x_of(frame, hover->side, hover->time)), 0, 1, frame->height);
    cairo_fill(cr);
    if (hover->target.range.begin == TS_NO_TIME)
        return;
    const TsBand band = band_of(frame->view, row, hover);
    const double left = round(ts_frame_x_of(frame, hover->side, hover->target.range.begin));
    const double right = fmax(round(ts_frame_x_of(frame, hover->side, hover->target.range.end)), left + 1);
    cairo_save(cr);
    if (row->kind != TS_ROW_PATH)
        clip_below_paths(cr, frame);
    cairo_rectangle(cr, left - 0.5, ts_frame_top_of(frame, row) + band.top - 0.5, right - left + 1,
                    band.bottom - band.top + 1);
    ts_set_colour(cr, theme->text, 0.9);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
    cairo_restore(cr);
}

static void paint_focus(const TsTheme *theme, cairo_t *cr, const TsFrame *frame, guint index)
{
    const TsRow *row = ts_view_get_row(frame->view, frame->pane, index);
    const int top = row ? ts_frame_top_of(frame, row) : 0;
    if (!row || top >= frame->height || top + row->height <= 0)
        return;
    cairo_save(cr);
    if (row->kind != TS_ROW_PATH)
        clip_below_paths(cr, frame);
    cairo_rectangle(cr, 1, top + 1, frame->width - 2, row->height - 2);
    ts_set_colour(cr, theme->accent, 0.6);
    cairo_set_line_width(cr, 2);
    cairo_stroke(cr);
    cairo_restore(cr);
}

void ts_paint_overlay(TsPainter *painter, cairo_t *cr, const TsFrame *frame, const TsHit *hover,
                      guint focus_row)
{
    const TsTheme *theme = ts_painter_theme(painter);
    cairo_save(cr);
    cairo_rectangle(cr, frame->label_width, 0, ts_frame_plot_width(frame), frame->height);
    cairo_clip(cr);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        if (!ts_frame_shows(frame, side))
            continue;
        cairo_save(cr);
        ts_frame_clip_to_side(frame, cr, side);
        if (side == ts_frame_side(frame) || !ts_view_get_linked(frame->view))
            paint_attention(painter, cr, frame, side);
        cairo_restore(cr);
        paint_markers(painter, cr, frame, side);
        cairo_save(cr);
        clip_below_paths(cr, frame);
        ts_paint_arrows(painter, cr, frame, side);
        ts_paint_inspected(ts_painter_theme(painter), cr, frame, side);
        cairo_restore(cr);
    }
    if (hover)
        paint_hover(theme, cr, frame, hover);
    cairo_restore(cr);
    paint_focus(theme, cr, frame, focus_row);
}
