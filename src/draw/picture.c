#include "draw/picture.h"

#include "base/error.h"
#include "draw/frame.h"
#include "draw/paint-chart.h"
#include "draw/paint-legend.h"
#include "draw/paint-text.h"
#include "model/summary.h"
#include "view/view-private.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define LARGEST_SIDE 32767
#define SMALLEST_SIDE 100
#define TIMELINE_WIDTH 1600
#define CHART_WIDTH 800
#define MARGIN 12
#define MOST_NAMES 12
#define MOST_PRINTED_NAMES 8

/* Of a label in print: the room for a title or a curve's key, and for the usage or axis beside it. */
#define SHORTEST_TITLE 56
#define FIGURES_WIDTH 50

/* In print, a row is this share of its height on a screen if there is room, and on a slide at most that. */
#define PRINTED_ROW_SHARE 0.75
#define LARGEST_ROW_SHARE 2.0

/* The smallest type is 10 of these pixels high, which makes 7 pt on paper and 12 pt on a slide. The height is a
 * page's, which a figure need not fill, or the slide's. */
static const TsSheetSize printed_sizes[] = {
    [TS_SIZE_COLUMN] = {.width = 344, .height = 920, .scale = 4, .millimetres = 85},
    [TS_SIZE_TWO_COLUMNS] = {.width = 720, .height = 920, .scale = 4, .millimetres = 178},
    [TS_SIZE_SLIDE] = {.width = 800, .height = 450, .scale = 2.4, .millimetres = 960 / TS_POINTS_PER_MM},
};

const char *const ts_picture_suffixes[] = {
    [TS_PICTURE_PNG] = ".png", [TS_PICTURE_SVG] = ".svg", [TS_PICTURE_PDF] = ".pdf"};

struct TsPicture {
    TsView *view; /* or NULL */
    GPtrArray *charts;
    TsPictureOptions options;
    char *title;
    char *lanes;
    int label_width;
    GArray *legend;
    int height; /* 0 until measured */
};

static TsPicture *new_picture(const TsPictureOptions *options, int default_width)
{
    TsPicture *picture = TS_NEW(TsPicture, .options = *options);
    picture->options.title = picture->title = g_strdup(options->title);
    picture->options.lanes = picture->lanes = g_strdup(options->lanes);
    picture->options.width = options->width ? options->width : default_width;
    picture->options.scale = options->scale ? options->scale : 1;
    if (options->size != TS_SIZE_PIXELS) {
        picture->options.width = printed_sizes[options->size].width;
        picture->options.height = 0;
        picture->options.scale = printed_sizes[options->size].scale;
    }
    return picture;
}

TsPicture *ts_picture_new_timeline(TsView *view, const TsPictureOptions *options)
{
    TsPicture *picture = new_picture(options, TIMELINE_WIDTH);
    picture->view = ts_view_copy(view);
    /* Half a column would hold little but labels. */
    if (options->size == TS_SIZE_COLUMN && ts_view_get_arrangement(view) == TS_ARRANGE_SIDE_BY_SIDE)
        ts_view_set_arrangement(picture->view, TS_ARRANGE_STACKED);
    return picture;
}

TsPicture *ts_picture_new_charts(GPtrArray *charts, const TsPictureOptions *options)
{
    TsPicture *picture = new_picture(options, CHART_WIDTH);
    picture->charts = g_ptr_array_ref(charts);
    return picture;
}

void ts_picture_free(TsPicture *picture)
{
    g_clear_object(&picture->view);
    g_clear_pointer(&picture->charts, g_ptr_array_unref);
    g_clear_pointer(&picture->legend, g_array_unref);
    g_free(picture->title);
    g_free(picture->lanes);
    g_free(picture);
}

static gboolean is_printed(const TsPicture *picture)
{
    return picture->options.size != TS_SIZE_PIXELS;
}

/* A paper has margins of its own, so a figure's labels and plot reach its edges. */
static gboolean is_for_paper(const TsPicture *picture)
{
    return is_printed(picture) && picture->options.size != TS_SIZE_SLIDE;
}

static int right_margin(const TsPicture *picture)
{
    return is_for_paper(picture) ? 2 : MARGIN;
}

/* How much of a frame's left edge, where the window has its expanders, is cut off. */
static int left_cut(const TsPicture *picture)
{
    return is_printed(picture) ? TS_EXPANDER_WIDTH - right_margin(picture) : 0;
}

static TsPainter *new_painter(const TsPicture *picture)
{
    return ts_painter_new_for_picture(ts_theme_get(picture->options.is_dark), is_printed(picture));
}

static int title_height(const TsPicture *picture)
{
    const gboolean has_title = picture->title ? *picture->title != '\0' : picture->view != NULL;
    return !has_title ? 0 : is_for_paper(picture) ? 20 : is_printed(picture) ? 28 : 44;
}

static gboolean is_side_by_side(const TsPicture *picture)
{
    return ts_view_count_panes(picture->view) > 1 &&
           ts_view_get_arrangement(picture->view) == TS_ARRANGE_SIDE_BY_SIDE;
}

static TsFrame frame_of(const TsPicture *picture, guint pane, gboolean is_half)
{
    const int width = picture->options.width;
    return (TsFrame){.view = picture->view,
                     .pane = pane,
                     .width = left_cut(picture) + (is_half ? width / 2 : width) - right_margin(picture),
                     .label_width = picture->label_width,
                     .height = ts_view_get_height(picture->view, pane),
                     .is_still = TRUE};
}

/* In print, no wider than the titles need beside their figures. */
static int choose_label_width(const TsPicture *picture, TsPainter *painter)
{
    const int width = frame_of(picture, 0, is_side_by_side(picture)).width;
    if (!is_printed(picture))
        return MIN(TS_LABEL_WIDTH, width / 3);
    const int side_tag = ts_view_count_sides(picture->view) > ts_view_count_panes(picture->view) ? 19 : 0;
    double widest = 0;
    const TsRow *row;
    for (guint pane = 0; pane < ts_view_count_panes(picture->view); pane++) {
        for (guint i = 0; (row = ts_view_get_row(picture->view, pane, i)); i++) {
            const double title =
                ts_measure_text(painter, row->title, row->kind == TS_ROW_LANE ? TS_FONT_SMALL : TS_FONT_BOLD);
            widest = fmax(widest, ts_row_is_heading(row) ? 0 : row->depth * TS_INDENT + title);
        }
    }
    const int wanted = TS_EXPANDER_WIDTH + side_tag + (int)MAX(widest, SHORTEST_TITLE) + FIGURES_WIDTH;
    return MIN(wanted, MIN(TS_LABEL_WIDTH, width * 2 / 5));
}

/* It says where a part lies in the whole, and which of two traces a pane holds. */
static int overview_height(const TsPicture *picture)
{
    TsView *view = picture->view;
    const gboolean is_part = ts_range_length(ts_view_get_range(view, TS_SIDE_A)) <
                             ts_range_length(ts_view_get_bounds(view, TS_SIDE_A));
    return is_part || ts_view_count_sides(view) > 1 ? TS_OVERVIEW_HEIGHT : 0;
}

static int rows_height(const TsPicture *picture)
{
    const int first = ts_view_get_height(picture->view, 0);
    const int second = ts_view_get_height(picture->view, 1);
    return is_side_by_side(picture) ? MAX(first, second) : first + second;
}

/* With a NULL `cr` it only measures. */
static int paint_key(const TsPicture *picture, TsPainter *painter, cairo_t *cr)
{
    const TsFrame frame = frame_of(picture, 0, FALSE);
    return ts_paint_legend(painter, cr, &frame, picture->legend, is_printed(picture));
}

/* Renews the legend, and returns the height of all but the rows. */
static int measure_surroundings(TsPicture *picture, TsPainter *painter)
{
    const guint n_panes = ts_view_count_panes(picture->view);
    const gboolean is_split = is_side_by_side(picture);
    const TsFrame frames[] = {frame_of(picture, 0, is_split), frame_of(picture, 1, is_split)};
    g_clear_pointer(&picture->legend, g_array_unref);
    picture->legend = ts_legend_collect(painter, frames, n_panes, picture->options.scale,
                                        is_printed(picture) ? MOST_PRINTED_NAMES : MOST_NAMES);
    return title_height(picture) +
           (is_split ? 1 : (int)n_panes) * (overview_height(picture) + TS_RULER_HEIGHT + 1) +
           paint_key(picture, painter, NULL);
}

/* In print, a row keeps the room that its label's lines need. */
static int stretched_height(const TsPicture *picture, const TsRow *row, double factor)
{
    const gboolean has_two_lines = row->kind == TS_ROW_PATH || (row->kind == TS_ROW_LANE && row->lane->curves);
    const gboolean has_depths = row->kind == TS_ROW_LANE && row->lane->slices;
    const int readable = has_two_lines ? 32 : has_depths ? 24 : 12;
    const int least = is_printed(picture) ? MIN(readable, row->height) : TS_MIN_ROW_HEIGHT;
    return (int)CLAMP(row->height * factor, least, LARGEST_SIDE);
}

static int stretched_rows_height(const TsPicture *picture, double factor)
{
    int heights[TS_N_SIDES] = {0};
    const TsRow *row;
    for (guint pane = 0; pane < ts_view_count_panes(picture->view); pane++)
        for (guint i = 0; (row = ts_view_get_row(picture->view, pane, i)); i++)
            heights[pane] += stretched_height(picture, row, factor);
    return is_side_by_side(picture) ? MAX(heights[0], heights[1]) : heights[0] + heights[1];
}

/* By `factor`, or by as much less as brings them within `room`, which their least heights must fit. */
static void stretch_rows(const TsPicture *picture, double factor, int room)
{
    while (stretched_rows_height(picture, factor) > room)
        factor *= 0.99;
    const TsRow *row;
    for (guint pane = 0; pane < ts_view_count_panes(picture->view); pane++)
        for (guint i = 0; (row = ts_view_get_row(picture->view, pane, i)); i++)
            ts_row_settings_edit(picture->view->settings, row->key)->height =
                stretched_height(picture, row, factor);
    ts_view_emit(picture->view, TS_CHANGED_ROWS);
}

static gboolean check_side(const TsPicture *picture, int side, GError **error)
{
    const double pixels = ceil(side * picture->options.scale);
    if (pixels <= LARGEST_SIDE && side <= LARGEST_SIDE)
        return TRUE;
    return ts_fail(error, TS_ERROR_OUTPUT,
                   _("The picture would be %.0f pixels on one side, and Cairo's limit is %d. Choose a smaller "
                     "size or scale, or fewer lanes"),
                   MAX(pixels, side), LARGEST_SIDE);
}

gboolean ts_picture_load_rows(TsView *view, GCancellable *cancellable)
{
    if (!view->search && ts_row_settings_get(view->settings, TS_TASKS_KEY)->expanded != TS_CHOICE_YES)
        ts_view_set_hidden(view, TS_TASKS_KEY, TRUE);
    if (!view->search && ts_row_settings_get(view->settings, TS_CGROUPS_KEY)->expanded != TS_CHOICE_YES)
        ts_view_set_hidden(view, TS_CGROUPS_KEY, TRUE);
    return ts_view_load(view, cancellable);
}

/* The height that the picture must have, or 0. */
static int wanted_height(const TsPicture *picture)
{
    return picture->options.size == TS_SIZE_SLIDE ? printed_sizes[TS_SIZE_SLIDE].height
                                                  : picture->options.height;
}

/* Or 0. */
static int greatest_height(const TsPicture *picture)
{
    return is_printed(picture) ? printed_sizes[picture->options.size].height : picture->options.height;
}

static gboolean refuse_height(const TsPicture *picture, GError **error)
{
    if (is_for_paper(picture))
        return ts_fail(error, TS_ERROR_USAGE, _("These lanes do not fit on a page. Choose fewer"));
    if (is_printed(picture))
        return ts_fail(error, TS_ERROR_USAGE, _("These lanes do not fit on a slide. Choose fewer"));
    return ts_fail(error, TS_ERROR_USAGE, _("These lanes do not fit in a height of %d pixels"),
                   picture->options.height);
}

/* Settles the heights of the rows and of the whole. FALSE if they cannot fit. */
static gboolean fit_rows(TsPicture *picture)
{
    const int greatest = greatest_height(picture);
    if (greatest && stretched_rows_height(picture, 0) > greatest)
        return FALSE;
    g_autoptr(TsPainter) painter = new_painter(picture);
    picture->label_width = choose_label_width(picture, painter);
    int fixed = measure_surroundings(picture, painter);
    double factor = is_for_paper(picture) ? PRINTED_ROW_SHARE
                    : is_printed(picture) ? LARGEST_ROW_SHARE
                                          : (double)(greatest - fixed) / MAX(rows_height(picture), 1);
    /* A row of another height may show other things, which changes the legend's height in turn. */
    for (gboolean is_settled = !greatest; !is_settled; factor = 1) {
        if (stretched_rows_height(picture, 0) > greatest - fixed)
            return FALSE;
        stretch_rows(picture, factor, greatest - fixed);
        fixed = measure_surroundings(picture, painter);
        is_settled = fixed + rows_height(picture) <= greatest;
    }
    picture->height = MAX(wanted_height(picture), fixed + rows_height(picture));
    return TRUE;
}

/* Those that are open only because they start so. */
static void close_cpus(TsView *view)
{
    const TsRow *row;
    for (guint pane = 0; pane < ts_view_count_panes(view); pane++)
        for (guint i = 0; (row = ts_view_get_row(view, pane, i)); i++)
            if (row->kind == TS_ROW_CPU &&
                ts_row_settings_get(view->settings, row->key)->expanded == TS_CHOICE_UNSET)
                ts_row_settings_edit(view->settings, row->key)->expanded = TS_CHOICE_NO;
    ts_view_emit(view, TS_CHANGED_ROWS);
}

static gboolean measure_timeline(TsPicture *picture, GCancellable *cancellable, GError **error)
{
    TsView *view = picture->view;
    if (picture->lanes && !ts_view_choose_rows(view, picture->lanes, error))
        return FALSE;
    if (!ts_picture_load_rows(view, cancellable))
        return !g_cancellable_set_error_if_cancelled(cancellable, error);
    if (picture->lanes && rows_height(picture) == 0)
        return ts_fail(error, TS_ERROR_USAGE, _("There is nothing to draw. Choose a CPU or a task"));
    if (!greatest_height(picture) && !check_side(picture, rows_height(picture), error))
        return FALSE;
    if (fit_rows(picture))
        return TRUE;
    if (!is_printed(picture) || picture->lanes)
        return refuse_height(picture, error);
    close_cpus(view);
    return fit_rows(picture) || refuse_height(picture, error);
}

static int charts_height(const TsPicture *picture)
{
    int height = 0;
    for (guint i = 0; i < picture->charts->len; i++)
        height += ts_chart_natural_height(picture->charts->pdata[i], picture->options.width);
    return MAX(height, 1);
}

static int choose_charts_height(const TsPicture *picture)
{
    const int natural = title_height(picture) + charts_height(picture);
    if (is_for_paper(picture))
        return MIN(natural, greatest_height(picture));
    return wanted_height(picture) ? wanted_height(picture) : natural;
}

gboolean ts_picture_measure(TsPicture *picture, TsSheetSize *size, GCancellable *cancellable, GError **error)
{
    const TsPictureOptions *options = &picture->options;
    if (options->width < SMALLEST_SIDE || (options->height && options->height < SMALLEST_SIDE))
        return ts_fail(error, TS_ERROR_USAGE, _("A picture needs at least %d pixels on each side"),
                       SMALLEST_SIDE);
    if (!(options->scale >= 0.05))
        return ts_fail(error, TS_ERROR_USAGE, _("The scale must be at least 0.05"));
    if (!check_side(picture, MAX(options->width, options->height), error))
        return FALSE;
    if (!picture->height && picture->view && !measure_timeline(picture, cancellable, error))
        return FALSE;
    if (!picture->height)
        picture->height = choose_charts_height(picture);
    *size = (TsSheetSize){options->width, picture->height, options->scale,
                          printed_sizes[options->size].millimetres};
    return check_side(picture, picture->height, error);
}

static void paint_title(const TsPicture *picture, TsPainter *painter, cairo_t *cr)
{
    const TsTheme *theme = ts_painter_theme(painter);
    TsTrace *first = picture->view ? ts_view_get_trace(picture->view, TS_SIDE_A) : NULL;
    TsTrace *second = picture->view ? ts_view_get_trace(picture->view, TS_SIDE_B) : NULL;
    g_autofree char *title = picture->title ? g_strdup(picture->title) : ts_view_dup_title(picture->view);
    const double left = picture->view ? TS_EXPANDER_WIDTH - left_cut(picture) : MARGIN;
    const double right = picture->options.width - right_margin(picture);
    const double y = round(title_height(picture) * 0.54);
    const double width = ts_paint_text(painter, cr, title, left, y,
                                       (TsTextStyle){TS_FONT_TITLE, theme->text, .room = right - left});
    g_autofree char *facts = first && !second ? ts_trace_summary(first) : NULL;
    if (facts && left + width + ts_measure_text(painter, facts, TS_FONT_SMALL) + MARGIN < right)
        ts_paint_text(painter, cr, facts, right, y + 1, (TsTextStyle){TS_FONT_SMALL, theme->dim_text, 1});
}

/* Leaves the origin below the pane. */
static void paint_pane(const TsPicture *picture, TsPainter *painter, cairo_t *cr, guint pane)
{
    const TsFrame frame = frame_of(picture, pane, is_side_by_side(picture));
    if (overview_height(picture))
        ts_paint_overview(painter, cr, &frame);
    cairo_translate(cr, 0, overview_height(picture));
    ts_paint_ruler(painter, cr, &frame);
    cairo_translate(cr, 0, TS_RULER_HEIGHT);
    ts_paint_rows(painter, cr, &frame);
    ts_paint_overlay(painter, cr, &frame, NULL, TS_NO_ROW);
    ts_fill_rectangle(cr, ts_painter_theme(painter)->border, 0, frame.height, frame.width, 1);
    cairo_translate(cr, 0, frame.height + 1);
}

static void paint_timeline(const TsPicture *picture, TsPainter *painter, cairo_t *cr)
{
    const gboolean is_split = is_side_by_side(picture);
    const int half = picture->options.width / 2;
    cairo_translate(cr, -left_cut(picture), 0);
    for (guint pane = 0; pane < ts_view_count_panes(picture->view); pane++) {
        if (is_split) {
            cairo_save(cr);
            cairo_translate(cr, pane * half, 0);
            cairo_rectangle(cr, left_cut(picture), 0, half, picture->height);
            cairo_clip(cr);
        }
        paint_pane(picture, painter, cr, pane);
        if (is_split)
            cairo_restore(cr);
    }
    if (is_split)
        cairo_translate(cr, 0, overview_height(picture) + TS_RULER_HEIGHT + rows_height(picture) + 1);
    paint_key(picture, painter, cr);
}

static void paint_charts(const TsPicture *picture, TsPainter *painter, cairo_t *cr)
{
    const double factor = (double)(picture->height - title_height(picture)) / charts_height(picture);
    TS_FOR_EACH_POINTER (const TsChart, chart, picture->charts) {
        const int height = (int)(ts_chart_natural_height(chart, picture->options.width) * factor);
        ts_paint_chart(painter, cr, chart, picture->options.width, height);
        cairo_translate(cr, 0, height);
    }
}

static void paint_picture(const TsPicture *picture, cairo_t *cr)
{
    g_autoptr(TsPainter) painter = new_painter(picture);
    ts_set_colour(cr, ts_painter_theme(painter)->background, 1);
    cairo_paint(cr);
    if (cairo_status(cr) != CAIRO_STATUS_SUCCESS)
        return;
    if (title_height(picture))
        paint_title(picture, painter, cr);
    cairo_translate(cr, 0, title_height(picture));
    (picture->view ? paint_timeline : paint_charts)(picture, painter, cr);
}

cairo_surface_t *ts_picture_render_within(TsPicture *picture, int side, GCancellable *cancellable,
                                          GError **error)
{
    TsSheetSize size = {0};
    if (!ts_picture_measure(picture, &size, cancellable, error))
        return NULL;
    size.scale = fmin(size.scale, (double)side / MAX(size.width, size.height));
    g_auto(TsSheet) sheet = ts_sheet_new(TS_PICTURE_PNG, size);
    paint_picture(picture, sheet.cr);
    return ts_sheet_check(&sheet, error) ? cairo_surface_reference(cairo_get_target(sheet.cr)) : NULL;
}

cairo_surface_t *ts_picture_render(TsPicture *picture, GCancellable *cancellable, GError **error)
{
    return ts_picture_render_within(picture, LARGEST_SIDE, cancellable, error);
}

gboolean ts_picture_format_of(const char *path, TsPictureFormat *format, GError **error)
{
    const char *suffix = strrchr(path, '.');
    for (*format = 0; suffix && *format < G_N_ELEMENTS(ts_picture_suffixes); ++*format)
        if (g_ascii_strcasecmp(suffix, ts_picture_suffixes[*format]) == 0)
            return TRUE;
    *format = TS_PICTURE_PNG;
    if (ts_path_is_stream(path))
        return TRUE;
    g_autofree char *name = ts_text_printable(path);
    return ts_fail(error, TS_ERROR_USAGE, _("The name “%s” must end in .png, .svg or .pdf"), name);
}

gboolean ts_picture_save(TsPicture *picture, TsPictureFormat format, const TsDestination *destination,
                         GCancellable *cancellable, GError **error)
{
    TsSheetSize size = {0};
    if (!ts_picture_measure(picture, &size, cancellable, error))
        return FALSE;
    g_auto(TsSheet) sheet = ts_sheet_new(format, size);
    paint_picture(picture, sheet.cr);
    return ts_sheet_finish(&sheet, error) &&
           ts_save_bytes(destination, sheet.bytes->str, sheet.bytes->len, cancellable, error);
}
