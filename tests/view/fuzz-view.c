/* Reads a saved view, applies it to a pair of small traces, and paints the result. */
#include "details/hover.h"
#include "draw/paint-timeline.h"
#include "fuzz/target.h"
#include "loader/loader.h"
#include "view/saved-view.h"

#define WIDTH 400
#define HEIGHT 300

static TsTrace *load(const char *name)
{
    g_autofree char *path = g_build_filename(FIXTURES, name, NULL);
    g_autoptr(TsLoader) loader = ts_loader_new(path);
    g_autoptr(GError) error = NULL;
    TsTrace *trace = ts_loader_load(loader, NULL, &error);
    g_assert_no_error(error);
    return trace;
}

static void paint(TsView *view)
{
    static TsPainter *painter;
    painter = painter ? painter : ts_painter_new(ts_theme_get(FALSE), NULL);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(image);
    for (guint pane = 0; pane < ts_view_count_panes(view); pane++) {
        const TsFrame frame = {view, pane, WIDTH, TS_LABEL_WIDTH, HEIGHT};
        const TsHit hit = ts_hit_test(&frame, WIDTH - 50, 50);
        g_free(ts_hit_describe(&frame, &hit, NULL));
        ts_paint_overview(painter, cr, &frame);
        ts_paint_ruler(painter, cr, &frame);
        ts_paint_rows(painter, cr, &frame);
        ts_paint_overlay(painter, cr, &frame, &hit, 0);
    }
    cairo_destroy(cr);
    cairo_surface_destroy(image);
}

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    static TsView *loaded;
    if (!loaded) {
        g_autoptr(TsTrace) before = load("ab-before.dat");
        g_autoptr(TsTrace) after = load("ab-after.dat");
        loaded = ts_view_new();
        ts_view_set_trace(loaded, TS_SIDE_A, before);
        ts_view_set_trace(loaded, TS_SIDE_B, after);
    }
    g_autoptr(TsSavedView) saved = ts_saved_view_parse((const char *)data, size, "/", NULL);
    if (!saved)
        return 0;
    g_autoptr(TsView) view = ts_view_copy(loaded);
    ts_saved_view_apply(saved, view, NULL);
    ts_view_load(view, NULL);
    paint(view);
    return 0;
}
