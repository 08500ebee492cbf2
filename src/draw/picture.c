#include "draw/picture.h"

#include "base/error.h"
#include "draw/frame.h"
#include "draw/paint-chart.h"
#include "draw/paint-text.h"
#include "model/summary.h"
#include "view/view-private.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#define LARGEST_SIDE 32767
#define SMALLEST_SIDE 100
#define TITLE_HEIGHT 44
#define MARGIN 12

const char *const ts_picture_suffixes[] = {
    [TS_PICTURE_PNG] = ".png", [TS_PICTURE_SVG] = ".svg", [TS_PICTURE_PDF] = ".pdf"};

struct TsPicture {
    TsView *view; /* or NULL */
    GPtrArray *charts;
    TsPictureOptions options;
    char *title;
    char *lanes;
    int height; /* 0 until measured */
};

static TsPicture *new_picture(const TsPictureOptions *options, int default_width)
{
    TsPicture *picture = TS_NEW(TsPicture, .options = *options);
    picture->options.title = picture->title = g_strdup(options->title);
    picture->options.lanes = picture->lanes = g_strdup(options->lanes);
    picture->options.width = options->width ? options->width : default_width;
    picture->options.scale = options->scale ? options->scale : 1;
    return picture;
}

TsPicture *ts_picture_new_timeline(TsView *view, const TsPictureOptions *options)
{
    TsPicture *picture = new_picture(options, TS_TIMELINE_PICTURE_WIDTH);
    picture->view = ts_view_copy(view);
    return picture;
}

TsPicture *ts_picture_new_charts(GPtrArray *charts, const TsPictureOptions *options)
{
    TsPicture *picture = new_picture(options, TS_CHART_PICTURE_WIDTH);
    picture->charts = g_ptr_array_ref(charts);
    return picture;
}

void ts_picture_free(TsPicture *picture)
{
    g_clear_object(&picture->view);
    g_clear_pointer(&picture->charts, g_ptr_array_unref);
    g_free(picture->title);
    g_free(picture->lanes);
    g_free(picture);
}

static TsPainter *new_painter(const TsPicture *picture)
{
    return ts_painter_new(ts_theme_get(picture->options.is_dark), NULL);
}

static int title_height(const TsPicture *picture)
{
    return (picture->title ? *picture->title != '\0' : picture->view != NULL) ? TITLE_HEIGHT : 0;
}

static gboolean is_side_by_side(const TsPicture *picture)
{
    return ts_view_count_panes(picture->view) > 1 &&
           ts_view_get_arrangement(picture->view) == TS_ARRANGE_SIDE_BY_SIDE;
}

static TsFrame frame_of(const TsPicture *picture, guint pane, gboolean is_half)
{
    const int width = (is_half ? picture->options.width / 2 : picture->options.width) - MARGIN;
    return (TsFrame){.view = picture->view,
                     .pane = pane,
                     .width = width,
                     .label_width = MIN(TS_LABEL_WIDTH, width / 3),
                     .height = ts_view_get_height(picture->view, pane),
                     .is_still = TRUE};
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
    TsFrame frame = frame_of(picture, 0, FALSE);
    frame.label_width = frame_of(picture, 0, is_side_by_side(picture)).label_width;
    return ts_paint_legend(painter, cr, &frame);
}

static void stretch_rows(const TsPicture *picture, double factor)
{
    const TsRow *row;
    for (guint pane = 0; pane < ts_view_count_panes(picture->view); pane++)
        for (guint i = 0; (row = ts_view_get_row(picture->view, pane, i)); i++)
            ts_row_settings_edit(picture->view->settings, row->key)->height =
                (int)CLAMP(row->height * factor, TS_MIN_ROW_HEIGHT, LARGEST_SIDE);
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

static gboolean measure_timeline(TsPicture *picture, GCancellable *cancellable, GError **error)
{
    TsView *view = picture->view;
    if (picture->lanes && !ts_view_choose_rows(view, picture->lanes, error))
        return FALSE;
    if (!view->search && ts_row_settings_get(view->settings, TS_TASKS_KEY)->expanded != TS_CHOICE_YES)
        ts_view_set_hidden(view, TS_TASKS_KEY, TRUE);
    if (!view->search && ts_row_settings_get(view->settings, TS_CGROUPS_KEY)->expanded != TS_CHOICE_YES)
        ts_view_set_hidden(view, TS_CGROUPS_KEY, TRUE);
    if (!ts_view_load(view, cancellable))
        return !g_cancellable_set_error_if_cancelled(cancellable, error);
    if (!picture->options.height && !check_side(picture, rows_height(picture), error))
        return FALSE;

    g_autoptr(TsPainter) painter = new_painter(picture);
    const int n_rulers = is_side_by_side(picture) ? 1 : (int)ts_view_count_panes(view);
    const int fixed = title_height(picture) + n_rulers * (overview_height(picture) + TS_RULER_HEIGHT + 1) +
                      paint_key(picture, painter, NULL);
    const int wanted = picture->options.height;
    if (wanted)
        stretch_rows(picture, (double)(wanted - fixed) / MAX(rows_height(picture), 1));
    if (wanted && fixed + rows_height(picture) > wanted)
        return ts_fail(error, TS_ERROR_USAGE, _("These lanes do not fit in a height of %d pixels"), wanted);
    picture->height = wanted ? wanted : fixed + rows_height(picture);
    return TRUE;
}

static int charts_height(const TsPicture *picture)
{
    int height = 0;
    for (guint i = 0; i < picture->charts->len; i++)
        height += ts_chart_natural_height(picture->charts->pdata[i], picture->options.width);
    return MAX(height, 1);
}

gboolean ts_picture_measure(TsPicture *picture, int *width, int *height, GCancellable *cancellable,
                            GError **error)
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
        picture->height = options->height ? options->height : title_height(picture) + charts_height(picture);
    *width = options->width;
    *height = picture->height;
    return check_side(picture, picture->height, error);
}

static void paint_title(const TsPicture *picture, TsPainter *painter, cairo_t *cr)
{
    const TsTheme *theme = ts_painter_theme(painter);
    TsTrace *first = picture->view ? ts_view_get_trace(picture->view, TS_SIDE_A) : NULL;
    TsTrace *second = picture->view ? ts_view_get_trace(picture->view, TS_SIDE_B) : NULL;
    g_autofree char *title = picture->title ? g_strdup(picture->title) : ts_view_dup_title(picture->view);
    const double left = picture->view ? TS_EXPANDER_WIDTH : MARGIN;
    const double right = picture->options.width - MARGIN;
    const double width = ts_paint_text(painter, cr, title, left, 24,
                                       (TsTextStyle){TS_FONT_TITLE, theme->text, .room = right - left});
    g_autofree char *facts = first && !second ? ts_trace_summary(first) : NULL;
    if (facts && left + width + ts_measure_text(painter, facts, TS_FONT_SMALL) + MARGIN < right)
        ts_paint_text(painter, cr, facts, right, 25, (TsTextStyle){TS_FONT_SMALL, theme->dim_text, 1});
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
    for (guint pane = 0; pane < ts_view_count_panes(picture->view); pane++) {
        if (is_split) {
            cairo_save(cr);
            cairo_translate(cr, pane * half, 0);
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

static gboolean check_status(cairo_status_t status, GError **error)
{
    return status == CAIRO_STATUS_SUCCESS ||
           ts_fail(error, TS_ERROR_OUTPUT, _("The picture cannot be drawn: %s"),
                   cairo_status_to_string(status));
}

static gboolean paint_picture(const TsPicture *picture, cairo_surface_t *surface, GError **error)
{
    g_autoptr(TsPainter) painter = new_painter(picture);
    cairo_t *cr = cairo_create(surface);
    ts_set_colour(cr, ts_painter_theme(painter)->background, 1);
    cairo_paint(cr);
    cairo_scale(cr, picture->options.scale, picture->options.scale);
    if (cairo_status(cr) == CAIRO_STATUS_SUCCESS) {
        if (title_height(picture))
            paint_title(picture, painter, cr);
        cairo_translate(cr, 0, title_height(picture));
        (picture->view ? paint_timeline : paint_charts)(picture, painter, cr);
    }
    const cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    return check_status(status, error);
}

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned int length)
{
    g_string_append_len(bytes, (const char *)data, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *new_surface(TsPictureFormat format, int width, int height, GString *bytes)
{
    if (format == TS_PICTURE_PNG)
        return cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    if (format == TS_PICTURE_PDF)
        return cairo_pdf_surface_create_for_stream(append_bytes, bytes, width, height);
    cairo_surface_t *surface = cairo_svg_surface_create_for_stream(append_bytes, bytes, width, height);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    return surface;
}

/* A vector surface writes to `bytes` once it is finished. */
static cairo_surface_t *draw(TsPicture *picture, TsPictureFormat format, GString *bytes,
                             GCancellable *cancellable, GError **error)
{
    int width = 0;
    int height = 0;
    if (!ts_picture_measure(picture, &width, &height, cancellable, error))
        return NULL;
    const double scale = picture->options.scale;
    cairo_surface_t *surface = new_surface(format, (int)ceil(width * scale), (int)ceil(height * scale), bytes);
    if (!paint_picture(picture, surface, error))
        g_clear_pointer(&surface, cairo_surface_destroy);
    return surface;
}

cairo_surface_t *ts_picture_render(TsPicture *picture, GCancellable *cancellable, GError **error)
{
    return draw(picture, TS_PICTURE_PNG, NULL, cancellable, error);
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
    g_autoptr(GString) bytes = g_string_new("");
    cairo_surface_t *surface = draw(picture, format, bytes, cancellable, error);
    if (!surface)
        return FALSE;
    cairo_status_t status = format == TS_PICTURE_PNG
                                ? cairo_surface_write_to_png_stream(surface, append_bytes, bytes)
                                : CAIRO_STATUS_SUCCESS;
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return check_status(status, error) &&
           ts_save_bytes(destination, bytes->str, bytes->len, cancellable, error);
}
