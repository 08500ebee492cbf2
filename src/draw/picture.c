#include "draw/picture.h"

#include "base/error.h"
#include "draw/frame.h"
#include "draw/paint-chart.h"
#include "draw/paint-legend.h"
#include "draw/paint-text.h"
#include "draw/picture-layout.h"
#include "model/summary.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define TIMELINE_WIDTH 1600
#define CHART_WIDTH 800

const char *const ts_picture_suffixes[] = {
    [TS_PICTURE_PNG] = ".png", [TS_PICTURE_SVG] = ".svg", [TS_PICTURE_PDF] = ".pdf"};

struct TsPicture {
    TsView *view; /* or NULL */
    GPtrArray *charts;
    TsPictureOptions options;
    char *title;
    char *lanes;
    TsPictureLayout layout; /* its size is 0 until measured */
};

static TsPicture *new_picture(const TsPictureOptions *options, int usual_width)
{
    TsPicture *picture = TS_NEW(TsPicture, .options = ts_complete_picture_options(options, usual_width));
    picture->options.title = picture->title = g_strdup(options->title);
    picture->options.lanes = picture->lanes = g_strdup(options->lanes);
    return picture;
}

TsPicture *ts_picture_new_timeline(TsView *view, const TsPictureOptions *options)
{
    TsPicture *picture = new_picture(options, TIMELINE_WIDTH);
    picture->view = ts_view_copy(view);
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
    g_clear_pointer(&picture->layout.legend, g_array_unref);
    g_free(picture->title);
    g_free(picture->lanes);
    g_free(picture);
}

static TsPainter *new_painter(const TsPicture *picture)
{
    return ts_painter_new_for_picture(ts_theme_get(picture->options.is_dark),
                                      picture->options.size != TS_SIZE_PIXELS);
}

static int charts_height(const TsPicture *picture)
{
    int height = 0;
    for (guint i = 0; i < picture->charts->len; i++)
        height += ts_chart_natural_height(picture->charts->pdata[i], picture->options.width);
    return MAX(height, 1);
}

static gboolean lay_out(TsPicture *picture, GCancellable *cancellable, GError **error)
{
    if (!picture->view)
        return ts_lay_out_charts(charts_height(picture), &picture->options, &picture->layout, error);
    g_autoptr(TsPainter) painter = new_painter(picture);
    return ts_lay_out_timeline(picture->view, painter, &picture->options, &picture->layout, cancellable, error);
}

gboolean ts_picture_measure(TsPicture *picture, TsSheetSize *size, GCancellable *cancellable, GError **error)
{
    if (!picture->layout.size.height && !lay_out(picture, cancellable, error))
        return FALSE;
    *size = picture->layout.size;
    return TRUE;
}

static void paint_title(const TsPicture *picture, TsPainter *painter, cairo_t *cr)
{
    const TsTheme *theme = ts_painter_theme(painter);
    TsTrace *first = picture->view ? ts_view_get_trace(picture->view, TS_SIDE_A) : NULL;
    TsTrace *second = picture->view ? ts_view_get_trace(picture->view, TS_SIDE_B) : NULL;
    g_autofree char *title = picture->title ? g_strdup(picture->title) : ts_view_dup_title(picture->view);
    const double left = picture->view ? TS_EXPANDER_WIDTH - picture->layout.left_cut : TS_PICTURE_MARGIN;
    const double right = picture->options.width - picture->layout.margin;
    const double y = round(picture->layout.title_height * 0.54);
    const double width = ts_paint_text(painter, cr, title, left, y,
                                       (TsTextStyle){TS_FONT_TITLE, theme->text, .room = right - left});
    g_autofree char *facts = first && !second ? ts_trace_summary(first) : NULL;
    if (facts && left + width + ts_measure_text(painter, facts, TS_FONT_SMALL) + TS_PICTURE_MARGIN < right)
        ts_paint_text(painter, cr, facts, right, y + 1, (TsTextStyle){TS_FONT_SMALL, theme->dim_text, 1});
}

/* Returns its height. */
static int paint_pane(const TsPictureLayout *layout, TsPainter *painter, cairo_t *cr, const TsFrame *frame)
{
    if (layout->overview_height)
        ts_paint_overview(painter, cr, frame);
    cairo_translate(cr, 0, layout->overview_height);
    ts_paint_ruler(painter, cr, frame);
    cairo_translate(cr, 0, TS_RULER_HEIGHT);
    ts_paint_rows(painter, cr, frame);
    ts_paint_overlay(painter, cr, frame, NULL, TS_NO_ROW);
    ts_fill_rectangle(cr, ts_painter_theme(painter)->border, 0, frame->height, frame->width, 1);
    return layout->overview_height + TS_RULER_HEIGHT + frame->height + 1;
}

static void paint_timeline(const TsPicture *picture, TsPainter *painter, cairo_t *cr)
{
    const TsPictureLayout *layout = &picture->layout;
    int bottom = 0;
    cairo_translate(cr, -layout->left_cut, 0);
    for (guint pane = 0; pane < ts_view_count_panes(picture->view); pane++) {
        const int top = layout->second_pane_left ? 0 : bottom;
        cairo_save(cr);
        cairo_translate(cr, pane * layout->second_pane_left, top);
        if (layout->second_pane_left) {
            cairo_rectangle(cr, layout->left_cut, 0, layout->second_pane_left, layout->size.height);
            cairo_clip(cr);
        }
        const int height = paint_pane(layout, painter, cr, &layout->panes[pane]);
        bottom = MAX(bottom, top + height);
        cairo_restore(cr);
    }
    cairo_translate(cr, 0, bottom);
    ts_paint_legend(painter, cr, &layout->legend_frame, layout->legend);
}

static void paint_charts(const TsPicture *picture, TsPainter *painter, cairo_t *cr)
{
    const double factor =
        (double)(picture->layout.size.height - picture->layout.title_height) / charts_height(picture);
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
    if (picture->layout.title_height)
        paint_title(picture, painter, cr);
    cairo_translate(cr, 0, picture->layout.title_height);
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
    return ts_picture_render_within(picture, TS_LARGEST_PICTURE_SIDE, cancellable, error);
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
