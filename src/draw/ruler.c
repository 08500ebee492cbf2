/* The overview strip and the ruler. */
#include "draw/plot.h"

#include "base/units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define FLAG_REACH 6
#define LONGEST_NOTE 180

static void paint_ground(TsPainter *painter, cairo_t *cr, const TsFrame *frame, int height)
{
    const TsTheme *theme = ts_painter_theme(painter);
    ts_fill_rectangle(cr, theme->background, 0, 0, frame->width, height);
    ts_fill_rectangle(cr, theme->border, 0, height - 1, frame->width, 1);
}

static void write_label(TsPainter *painter, cairo_t *cr, const TsFrame *frame, const char *text, TsFont font,
                        double y)
{
    const TsTheme *theme = ts_painter_theme(painter);
    ts_paint_text(painter, cr, text, TS_EXPANDER_WIDTH, y,
                  (TsTextStyle){font, font == TS_FONT_BOLD ? theme->text : theme->dim_text,
                                .room = MAX(frame->label_width - TS_EXPANDER_WIDTH - 6, 1)});
}

static void paint_matches(const TsTheme *theme, cairo_t *cr, const TsFrame *frame, TsSide side, TsRange range,
                          TsBand band)
{
    const GArray *matches = ts_view_get_matches(frame->view, side);
    if (!matches)
        return;
    const TsStore *store = ts_trace_store(ts_view_get_trace(frame->view, side));
    TsBoxes boxes;
    ts_boxes_begin(&boxes, cr, frame->label_width, ts_frame_plot_width(frame));
    g_auto(TsColumns) columns = ts_columns_new(range, boxes.width, ts_frame_plot_width(frame) / 2);
    guint next = ts_view_seek_match(frame->view, side, range.begin);
    for (guint i = 0; i < columns.n && next < matches->len; i++) {
        const gint64 end = columns.edges[i + 1] + (i + 1 == columns.n);
        if (ts_store_slot(store, g_array_index(matches, guint32, next))->time >= end)
            continue;
        next = ts_view_seek_match(frame->view, side, end);
        ts_boxes_add(&boxes, theme->series[1], columns.xs[i],
                     MIN(columns.xs[i + 1], columns.xs[i] + (int)(3 * boxes.scale)), band.top, band.bottom);
    }
    ts_boxes_end(&boxes);
}

/* The mean of the buckets between two times. */
static double busy_between(const TsOutline *outline, TsRange extent, gint64 begin, gint64 end)
{
    if (end <= extent.begin || begin >= extent.end)
        return 0;
    const int first =
        (int)CLAMP(ts_range_share_of(extent, begin) * TS_OVERVIEW_BUCKETS, 0, TS_OVERVIEW_BUCKETS - 1);
    const int last =
        (int)CLAMP(ts_range_share_of(extent, end) * TS_OVERVIEW_BUCKETS, first + 1, TS_OVERVIEW_BUCKETS);
    double sum = 0;
    for (int i = first; i < last; i++)
        sum += outline->busy[i];
    return sum / (last - first);
}

static void paint_activity(const TsTheme *theme, cairo_t *cr, const TsFrame *frame, TsSide side, TsBand band)
{
    TsView *view = frame->view;
    const TsOutline *outline = ts_view_layout(view)->outlines[side];
    if (!outline)
        return;
    const TsRange extent = ts_trace_extent(ts_view_get_trace(view, side));
    const TsRange bounds = ts_view_get_bounds(view, side);
    TsBoxes boxes;
    ts_boxes_begin(&boxes, cr, frame->label_width, ts_frame_plot_width(frame));
    g_auto(TsColumns) columns = ts_columns_new(bounds, boxes.width, ts_frame_plot_width(frame) / 2);
    for (guint i = 0; i < columns.n; i++) {
        const double busy = busy_between(outline, extent, columns.edges[i], columns.edges[i + 1]);
        if (busy > 0)
            ts_boxes_add(&boxes, theme->neutral, columns.xs[i], columns.xs[i + 1],
                         band.bottom - MAX(round(busy * (band.bottom - band.top)), 1), band.bottom);
    }
    ts_boxes_end(&boxes);
    paint_matches(theme, cr, frame, side, bounds, (TsBand){band.bottom, band.bottom + 3});
}

static void paint_window(const TsTheme *theme, cairo_t *cr, const TsFrame *frame)
{
    const TsSide side = ts_frame_side(frame);
    const TsRange range = ts_view_get_range(frame->view, side);
    const GArray *markers = ts_view_get_markers(frame->view, side);
    for (guint i = 0; i < markers->len; i++)
        ts_fill_rectangle(cr, theme->marker,
                          MAX(round(ts_frame_overview_x_of(frame, g_array_index(markers, TsMarker, i).time)),
                              frame->label_width),
                          3, 1, TS_OVERVIEW_HEIGHT - 7);
    if (ts_range_length(range) >= ts_range_length(ts_view_get_bounds(frame->view, side)))
        return;
    const double left = MIN(floor(ts_frame_overview_x_of(frame, range.begin)), frame->width - 3);
    const double right = MAX(ceil(ts_frame_overview_x_of(frame, range.end)), left + 3);
    ts_set_colour(cr, theme->accent, 0.22);
    cairo_rectangle(cr, left, 3, right - left, TS_OVERVIEW_HEIGHT - 7);
    cairo_fill(cr);
    ts_fill_rectangle(cr, theme->accent, left, 3, 1, TS_OVERVIEW_HEIGHT - 7);
    ts_fill_rectangle(cr, theme->accent, right - 1, 3, 1, TS_OVERVIEW_HEIGHT - 7);
}

void ts_paint_overview(TsPainter *painter, cairo_t *cr, const TsFrame *frame)
{
    const TsTheme *theme = ts_painter_theme(painter);
    const gboolean has_both = ts_frame_shows(frame, TS_SIDE_A) && ts_frame_shows(frame, TS_SIDE_B);
    paint_ground(painter, cr, frame, TS_OVERVIEW_HEIGHT);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        if (!ts_frame_shows(frame, side))
            continue;
        TsBand band = ts_band_part((TsBand){3, TS_OVERVIEW_HEIGHT - 3}, has_both ? side : 0, has_both ? 2 : 1);
        g_autofree char *title =
            g_strdup_printf("%c · %s", 'A' + side, ts_trace_title(ts_view_get_trace(frame->view, side)));
        const gboolean is_alone = ts_view_count_sides(frame->view) == 1;
        write_label(painter, cr, frame, is_alone ? _("Whole trace") : title,
                    is_alone ? TS_FONT_SMALL : TS_FONT_BOLD, (band.top + band.bottom) / 2);
        band.bottom -= 2;
        paint_activity(theme, cr, frame, side, band);
    }
    if (ts_view_count_sides(frame->view) > 0)
        paint_window(theme, cr, frame);
}

/* `ns` in `unit`, with the decimals that multiples of `step` need. */
static char *format_exact(gint64 ns, gint64 unit, gint64 step, const char *suffix)
{
    GString *text = g_string_new(ns < 0 ? "−" : "");
    g_string_append_printf(text, "%" G_GINT64_FORMAT "%s", ABS(ns) / unit, step % unit ? "." : "");
    for (gint64 digit = unit; step % digit; digit /= 10)
        g_string_append_c(text, '0' + ABS(ns) % digit / (digit / 10));
    g_string_append_printf(text, " %s", suffix);
    return g_string_free(text, FALSE);
}

static char *describe_origin(const TsFrame *frame, gint64 base, gint64 grain)
{
    g_autofree char *time = format_exact(base, TS_NS_PER_SECOND, grain, "s +");
    if (ts_view_count_sides(frame->view) == 1)
        return g_strdup(base ? time : _("Trace time"));
    return base ? g_strdup_printf(_("Start + %s"), time) : g_strdup(_("From the start"));
}

/* Ticks count from a round time, which stands in the label column. None is written where `taken` is. */
static void paint_ticks(TsPainter *painter, cairo_t *cr, const TsFrame *frame, const cairo_rectangle_t *taken)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    const TsTheme *theme = ts_painter_theme(painter);
    const TsSide side = ts_frame_side(frame);
    const TsRange range = ts_view_get_range(frame->view, side);
    const TsTicks ticks = ts_frame_ticks(frame);
    gint64 grain = 1;
    while (grain <= ts_range_length(range) / 10 || grain < ticks.step)
        grain *= 10;
    const gint64 first = ticks.first - ticks.origin;
    const gint64 base = first < 0 && first / 10 > -grain ? 0 : (first / grain - (first % grain < 0)) * grain;
    guint unit_index = 0;
    gint64 unit = 1;
    for (; unit_index + 1 < G_N_ELEMENTS(units) && unit * 1000 <= grain; unit_index++)
        unit *= 1000;

    g_autofree char *origin = describe_origin(frame, base, grain);
    write_label(painter, cr, frame, origin, TS_FONT_SMALL, 13);
    for (gint64 time = ticks.first; time < range.end; time += ticks.step) {
        g_autofree char *text = format_exact(time - ticks.origin - base, unit, ticks.step, units[unit_index]);
        const double x = round(ts_frame_x_of(frame, side, time));
        const double right = x + 5 + ts_measure_text(painter, text, TS_FONT_SMALL);
        ts_fill_rectangle(cr, theme->border, x, 5, 1, TS_RULER_HEIGHT - 5);
        if (right <= frame->width && (right < taken->x || x > taken->x + taken->width))
            ts_paint_text(painter, cr, text, x + 5, 13, (TsTextStyle){TS_FONT_SMALL, theme->dim_text});
    }
}

static double flag_width(TsPainter *painter, const TsMarker *marker)
{
    return *marker->note ? fmin(ts_measure_text(painter, marker->note, TS_FONT_SMALL), LONGEST_NOTE) + 10 : 9;
}

static void paint_flags(TsPainter *painter, cairo_t *cr, const TsFrame *frame, TsSide side)
{
    const TsTheme *theme = ts_painter_theme(painter);
    const GArray *markers = ts_view_get_markers(frame->view, side);
    TS_FOR_EACH (const TsMarker, marker, markers) {
        const double x = round(ts_frame_x_of(frame, side, marker->time));
        if (x < frame->label_width || x > frame->width)
            continue;
        const double width = flag_width(painter, marker);
        const double left = MIN(x, frame->width - width);
        ts_fill_rectangle(cr, theme->marker, x, 6, 1, TS_RULER_HEIGHT - 6);
        ts_fill_rounded(cr, theme->marker, (cairo_rectangle_t){left, 4, width, *marker->note ? 18 : 11}, 2);
        ts_paint_text(painter, cr, marker->note, left + 5, 13,
                      (TsTextStyle){TS_FONT_SMALL, ts_colour_ink(theme->marker), .room = LONGEST_NOTE});
    }
}

guint ts_hit_marker(const TsFrame *frame, double x)
{
    const GArray *markers = ts_view_get_markers(frame->view, ts_frame_side(frame));
    for (guint i = markers->len; i-- > 0;) {
        const double distance =
            x - ts_frame_x_of(frame, ts_frame_side(frame), g_array_index(markers, TsMarker, i).time);
        if (distance >= -FLAG_REACH && distance <= 2 * FLAG_REACH)
            return i;
    }
    return TS_NO_ROW;
}

/* Moves `area` to the left of any flag that it would cover. */
static void avoid_flags(TsPainter *painter, const TsFrame *frame, cairo_rectangle_t *area)
{
    const GArray *markers = ts_view_get_markers(frame->view, ts_frame_side(frame));
    for (guint i = markers->len; i-- > 0;) {
        const TsMarker *marker = &g_array_index(markers, TsMarker, i);
        const double x = round(ts_frame_x_of(frame, ts_frame_side(frame), marker->time));
        if (x < area->x + area->width && x - area->width - 3 >= frame->label_width &&
            x + flag_width(painter, marker) > area->x)
            area->x = x - area->width - 3;
    }
}

/* The length of the view's emphasis, or its time if it has none, and where it goes. NULL if it is not in view.
 */
static char *describe_emphasis(TsPainter *painter, const TsFrame *frame, cairo_rectangle_t *area)
{
    const TsSide side = ts_frame_side(frame);
    TsRange emphasis;
    if (!ts_view_get_emphasis(frame->view, side, &emphasis))
        return NULL;
    const double left = fmax(ts_frame_x_of(frame, side, emphasis.begin), frame->label_width);
    const double right = fmin(ts_frame_x_of(frame, side, emphasis.end), frame->width);
    if (left > right)
        return NULL;
    char *text = emphasis.end > emphasis.begin ? ts_format_duration(ts_range_length(emphasis))
                                               : ts_format_time(emphasis.begin);
    const double width = ts_measure_text(painter, text, TS_FONT_BOLD) + 18;
    *area = (cairo_rectangle_t){
        round(fmax(fmin((left + right - width) / 2, frame->width - width), frame->label_width)), 3, width, 20};
    avoid_flags(painter, frame, area);
    return text;
}

void ts_paint_ruler(TsPainter *painter, cairo_t *cr, const TsFrame *frame)
{
    const TsTheme *theme = ts_painter_theme(painter);
    paint_ground(painter, cr, frame, TS_RULER_HEIGHT);
    if (ts_view_count_sides(frame->view) == 0)
        return;
    cairo_rectangle_t area = {0};
    g_autofree char *length = describe_emphasis(painter, frame, &area);
    paint_ticks(painter, cr, frame, &area);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        if (!ts_frame_shows(frame, side))
            continue;
        paint_matches(theme, cr, frame, side, ts_view_get_range(frame->view, side),
                      (TsBand){TS_RULER_HEIGHT - 7, TS_RULER_HEIGHT - 1});
        paint_flags(painter, cr, frame, side);
    }
    if (length) {
        const TsColour fill = ts_theme_get(FALSE)->accent;
        ts_fill_rounded(cr, fill, area, 6);
        ts_paint_text(painter, cr, length, area.x + area.width / 2, 13,
                      (TsTextStyle){TS_FONT_BOLD, ts_colour_ink(fill), 0.5});
    }
}
