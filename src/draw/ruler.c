/* The overview strip and the ruler. */
#include "draw/plot.h"

#include "base/units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define FLAG_REACH 6
#define LONGEST_NOTE 180

/* The ruler has two lines, so that no badge or flag hides a time. */
#define TICK_Y 8
#define BADGE_TOP 16
#define BADGE_HEIGHT 16
#define BADGE_Y (BADGE_TOP + BADGE_HEIGHT / 2.0)
#define BADGE_GAP 3
#define MOST_DODGES 8
#define FINEST_ORIGIN 10000 /* parts of the round time that the ticks count from */

typedef struct {
    char *text; /* NULL if there is none */
    TsColour fill;
    double x;
    double width;
} Badge;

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
    const TsMatches *matches = ts_view_get_matches(frame->view, side);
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
        TsBand band = ts_band_part((TsBand){1, TS_OVERVIEW_HEIGHT - 1}, has_both ? side : 0, has_both ? 2 : 1);
        g_autofree char *title = ts_side_tag(side, ts_trace_title(ts_view_get_trace(frame->view, side)));
        const gboolean is_alone = ts_view_count_sides(frame->view) == 1;
        write_label(painter, cr, frame, is_alone ? _("Whole trace") : title,
                    is_alone || has_both ? TS_FONT_SMALL : TS_FONT_BOLD, (band.top + band.bottom) / 2);
        band = (TsBand){band.top + 1, band.bottom - 2};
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

/* Under one ruler, B gets a line of its own if the ticks count from another time in it. */
static void write_origins(TsPainter *painter, cairo_t *cr, const TsFrame *frame, gint64 base, gint64 grain)
{
    TsView *view = frame->view;
    gint64 bases[TS_N_SIDES] = {base, base};
    if (ts_view_shares_ruler(view)) {
        gint64 starts_apart = 0;
        ts_view_find_alignment(view, TS_ALIGN_START, NULL, &starts_apart, NULL);
        bases[TS_SIDE_B] = ts_time_add(base, ts_time_add(ts_view_shift_from(view, TS_SIDE_A), -starts_apart));
    }
    const gboolean differ = bases[TS_SIDE_B] != base;
    /* Digits far below a pixel would only push the unit out of the column. */
    if (differ && grain > FINEST_ORIGIN)
        bases[TS_SIDE_B] -= bases[TS_SIDE_B] % (grain / FINEST_ORIGIN);
    for (TsSide side = 0; side < (differ ? TS_N_SIDES : 1); side++) {
        while (bases[side] % grain)
            grain /= 10;
        g_autofree char *origin = describe_origin(frame, bases[side], grain);
        g_autofree char *tagged = ts_side_tag(side, origin);
        write_label(painter, cr, frame, differ ? tagged : origin, differ ? TS_FONT_TINY : TS_FONT_SMALL,
                    side == TS_SIDE_A ? TICK_Y : BADGE_Y);
    }
}

/* Ticks count from a round time, which stands in the label column. */
static void paint_ticks(TsPainter *painter, cairo_t *cr, const TsFrame *frame)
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

    write_origins(painter, cr, frame, base, grain);
    for (gint64 time = ticks.first; time < range.end; time += ticks.step) {
        g_autofree char *text = format_exact(time - ticks.origin - base, unit, ticks.step, units[unit_index]);
        const double x = round(ts_frame_x_of(frame, side, time));
        const double right = x + 5 + ts_measure_text(painter, text, TS_FONT_SMALL);
        ts_fill_rectangle(cr, theme->border, x, 2, 1, TS_RULER_HEIGHT - 2);
        if (right <= frame->width)
            ts_paint_text(painter, cr, text, x + 5, TICK_Y, (TsTextStyle){TS_FONT_SMALL, theme->dim_text});
    }
}

static double flag_width(TsPainter *painter, const TsMarker *marker)
{
    return *marker->note ? fmin(ts_measure_text(painter, marker->note, TS_FONT_SMALL), LONGEST_NOTE) + 10 : 9;
}

/* A flag ends where the next one starts. */
static void paint_flags(TsPainter *painter, cairo_t *cr, const TsFrame *frame, TsSide side)
{
    const TsTheme *theme = ts_painter_theme(painter);
    const GArray *markers = ts_view_get_markers(frame->view, side);
    double limit = INFINITY;
    for (guint i = markers->len; i-- > 0;) {
        const TsMarker *marker = &g_array_index(markers, TsMarker, i);
        const double x = round(ts_frame_x_of(frame, side, marker->time));
        if (x < frame->label_width || x > frame->width)
            continue;
        const double left = MIN(x, frame->width - flag_width(painter, marker));
        const double width = fmax(fmin(limit - left - 1, flag_width(painter, marker)), 1);
        ts_fill_rectangle(cr, theme->marker, x, BADGE_TOP + 2, 1, TS_RULER_HEIGHT - BADGE_TOP - 2);
        ts_fill_rounded(cr, theme->marker,
                        (cairo_rectangle_t){left, BADGE_TOP, width, *marker->note ? BADGE_HEIGHT : 11}, 2);
        ts_paint_text(painter, cr, marker->note, left + 5, BADGE_Y,
                      (TsTextStyle){TS_FONT_SMALL, ts_colour_ink(theme->marker), .room = MAX(width - 10, 1)});
        limit = left;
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

static gboolean covers(const Badge *badge, double x, double width)
{
    return x < badge->x + badge->width && x + width > badge->x;
}

/* If it would cover a flag or the badge before it, moves it just past that. */
static gboolean dodge(TsPainter *painter, const TsFrame *frame, const Badge *before, Badge *badge,
                      int direction)
{
    cairo_rectangle_t obstacle = {.x = before->x, .width = before->width};
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        const GArray *markers = ts_view_get_markers(frame->view, side);
        for (guint i = 0; ts_frame_shows(frame, side) && i < markers->len; i++) {
            const TsMarker *marker = &g_array_index(markers, TsMarker, i);
            const double x = round(ts_frame_x_of(frame, side, marker->time));
            const double width = flag_width(painter, marker);
            if (x >= frame->label_width && x <= frame->width &&
                covers(badge, MIN(x, frame->width - width), width))
                obstacle = (cairo_rectangle_t){.x = MIN(x, frame->width - width), .width = width};
        }
    }
    if (!covers(badge, obstacle.x, obstacle.width))
        return FALSE;
    badge->x = direction < 0 ? obstacle.x - badge->width - BADGE_GAP : obstacle.x + obstacle.width + BADGE_GAP;
    return TRUE;
}

/* It goes to the nearest free place, and stays where it is if there is none. */
static void find_free_place(TsPainter *painter, const TsFrame *frame, const Badge *before, Badge *badge)
{
    const double wanted = badge->x;
    double nearest = INFINITY;
    for (int direction = -1; direction <= 1; direction += 2) {
        Badge moved = {.x = wanted, .width = badge->width};
        for (guint tries = 0; tries < MOST_DODGES; tries++) {
            if (dodge(painter, frame, before, &moved, direction))
                continue;
            if (moved.x >= frame->label_width && moved.x + moved.width <= frame->width &&
                fabs(moved.x - wanted) < nearest) {
                nearest = fabs(moved.x - wanted);
                badge->x = moved.x;
            }
            break;
        }
    }
}

/* The length of a side's emphasis, or its time if it has none. It has no text if that is not in view. */
static Badge make_badge(TsPainter *painter, const TsFrame *frame, TsSide side)
{
    const gboolean is_tagged = ts_frame_has_two_emphases(frame);
    TsRange emphasis;
    if ((!is_tagged && side != ts_frame_side(frame)) || !ts_view_get_emphasis(frame->view, side, &emphasis))
        return (Badge){0};
    const double left = fmax(ts_frame_x_of(frame, side, emphasis.begin), frame->label_width);
    const double right = fmin(ts_frame_x_of(frame, side, emphasis.end), frame->width);
    if (left > right)
        return (Badge){0};
    g_autofree char *figure = emphasis.end > emphasis.begin ? ts_format_duration(ts_range_length(emphasis))
                                                            : ts_format_time(emphasis.begin);
    const gboolean is_highlight = ts_view_get_highlight(frame->view, side).begin != TS_NO_TIME;
    Badge badge = {.text = is_tagged ? ts_side_tag(side, figure) : g_strdup(figure),
                   .fill = is_highlight ? ts_painter_theme(painter)->border : ts_theme_get(FALSE)->accent};
    badge.width = ts_measure_text(painter, badge.text, TS_FONT_BOLD) + 14;
    badge.x =
        round(fmax(fmin((left + right - badge.width) / 2, frame->width - badge.width), frame->label_width));
    return badge;
}

static void paint_badges(TsPainter *painter, cairo_t *cr, const TsFrame *frame)
{
    Badge before = {0};
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        Badge badge = make_badge(painter, frame, side);
        if (!badge.text)
            continue;
        find_free_place(painter, frame, &before, &badge);
        ts_fill_rounded(cr, badge.fill, (cairo_rectangle_t){badge.x, BADGE_TOP, badge.width, BADGE_HEIGHT}, 5);
        ts_paint_text(painter, cr, badge.text, badge.x + badge.width / 2, BADGE_Y,
                      (TsTextStyle){TS_FONT_BOLD, ts_colour_ink(badge.fill), 0.5});
        g_clear_pointer(&badge.text, g_free);
        before = badge;
    }
}

void ts_paint_ruler(TsPainter *painter, cairo_t *cr, const TsFrame *frame)
{
    const TsTheme *theme = ts_painter_theme(painter);
    paint_ground(painter, cr, frame, TS_RULER_HEIGHT);
    if (ts_view_count_sides(frame->view) == 0)
        return;
    paint_ticks(painter, cr, frame);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        if (!ts_frame_shows(frame, side))
            continue;
        paint_matches(theme, cr, frame, side, ts_view_get_range(frame->view, side),
                      (TsBand){TS_RULER_HEIGHT - 7, TS_RULER_HEIGHT - 1});
        paint_flags(painter, cr, frame, side);
    }
    paint_badges(painter, cr, frame);
}
