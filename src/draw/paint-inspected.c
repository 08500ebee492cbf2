#include "draw/paint-inspected.h"

#include "analyses/paths/path.h"
#include "view/inspection.h"

#include <math.h>

#define DIAMOND_RADIUS 6
#define NARROWEST_OUTLINE 3

static gboolean is_owner(const TsRow *row, const TsTarget *target)
{
    return row->owner.task == target->task && (row->owner.cpu == target->cpu || target->task != TS_NO_TASK);
}

static gboolean find_in_lane(TsView *view, const TsRow *row, const TsTarget *target, TsBand *band)
{
    const TsLane *lane = ts_row_loaded_lane(row);
    if (!lane || !target->lane || !is_owner(row, target))
        return FALSE;
    const guint item = ts_lane_find_item(lane, target);
    const gboolean is_path = g_str_equal(target->lane, TS_PATH_LANE);
    /* A curve has no item, and a mark on it would be read as a value. */
    if (item == TS_NO_SPAN || !(is_path || g_str_equal(target->lane, lane->name)))
        return FALSE;
    if (row->kind != TS_ROW_LANE)
        *band = ts_row_strip(row);
    else if (lane->slices)
        *band = ts_band_part(*band, lane->slices->items[item].depth, MAX(ts_row_count_depths(view, row), 1));
    return TRUE;
}

/* A task's wait is for a CPU, but only its run is on that CPU's row. */
static gboolean is_on_cpu(TsView *view, const TsRow *row, const TsTarget *target)
{
    const TsTask *owner = ts_schedule_owner(ts_trace_schedule(ts_view_get_trace(view, row->side)),
                                            row->owner.cpu, target->range.begin);
    return target->cpu == row->owner.cpu &&
           (target->task == TS_NO_TASK || (owner && owner->index == target->task));
}

static gboolean find_in_row(TsView *view, const TsRow *row, const TsTarget *target, TsBand *band)
{
    *band = ts_row_body(row);
    if (target->lane)
        return find_in_lane(view, row, target, band);
    return row->kind == TS_ROW_TASK ? row->owner.task == target->task
                                    : row->kind == TS_ROW_CPU && is_on_cpu(view, row, target);
}

static void trace_diamond(cairo_t *cr, double x, double y)
{
    cairo_move_to(cr, x, y - DIAMOND_RADIUS);
    cairo_line_to(cr, x + DIAMOND_RADIUS, y);
    cairo_line_to(cr, x, y + DIAMOND_RADIUS);
    cairo_line_to(cr, x - DIAMOND_RADIUS, y);
    cairo_close_path(cr);
}

static void paint_mark(const TsTheme *theme, cairo_t *cr, double left, double right, TsBand band,
                       gboolean is_instant)
{
    const double margin = fmax(NARROWEST_OUTLINE - (right - left), 0);
    if (is_instant) {
        trace_diamond(cr, left + 0.5, round((band.top + band.bottom) / 2));
        ts_set_colour(cr, theme->background, 1);
        cairo_fill_preserve(cr);
    } else {
        cairo_rectangle(cr, left - margin, band.top, right - left + 2 * margin, band.bottom - band.top);
    }
    ts_set_colour(cr, theme->text, 1);
    cairo_set_line_width(cr, 2);
    cairo_stroke(cr);
}

void ts_paint_inspected(const TsTheme *theme, cairo_t *cr, const TsFrame *frame, TsSide side)
{
    const TsInspected *inspected = ts_view_get_inspected(frame->view);
    if (!inspected || inspected->side != side || inspected->target.range.begin == TS_NO_TIME)
        return;
    const TsRange range = inspected->target.range;
    guint index = TS_NO_ROW;
    for (const TsRow *row; (row = ts_frame_next_row(frame, &index));) {
        TsBand band;
        if (row->side != side || !find_in_row(frame->view, row, &inspected->target, &band))
            continue;
        const int top = ts_frame_top_of(frame, row);
        paint_mark(theme, cr, round(ts_frame_x_of(frame, side, range.begin)),
                   round(ts_frame_x_of(frame, side, range.end)),
                   (TsBand){round(top + band.top), round(top + band.bottom)}, range.begin == range.end);
    }
}
