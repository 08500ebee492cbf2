#include "ui/timeline/texture.h"

GdkTexture *ts_texture_new_for_surface(cairo_surface_t *surface)
{
    const int height = cairo_image_surface_get_height(surface);
    const gsize stride = cairo_image_surface_get_stride(surface);
    cairo_surface_flush(surface);
    g_autoptr(GBytes) pixels =
        g_bytes_new_with_free_func(cairo_image_surface_get_data(surface), stride * height,
                                   (GDestroyNotify)cairo_surface_destroy, cairo_surface_reference(surface));
    return gdk_memory_texture_new(cairo_image_surface_get_width(surface), height, GDK_MEMORY_DEFAULT, pixels,
                                  stride);
}

static cairo_surface_t *lend_image(cairo_pattern_t *pattern, void *image, cairo_surface_t *target,
                                   const cairo_rectangle_int_t *extents)
{
    return image;
}

static cairo_status_t share_image(cairo_pattern_t *pattern, void *image, const cairo_pattern_t *original)
{
    cairo_surface_reference(image);
    return CAIRO_STATUS_SUCCESS;
}

static void drop_image(cairo_pattern_t *pattern, void *image)
{
    cairo_surface_destroy(image);
}

/* Cairo copies the pixels of a recorded surface pattern, but only refers to those of a raster source. */
static cairo_pattern_t *new_shared_pattern(cairo_surface_t *image, int scale)
{
    cairo_pattern_t *pattern = cairo_pattern_create_raster_source(
        cairo_surface_reference(image), CAIRO_CONTENT_COLOR_ALPHA, cairo_image_surface_get_width(image),
        cairo_image_surface_get_height(image));
    cairo_raster_source_pattern_set_acquire(pattern, lend_image, NULL);
    cairo_raster_source_pattern_set_copy(pattern, share_image);
    cairo_raster_source_pattern_set_finish(pattern, drop_image);
    cairo_matrix_t matrix;
    cairo_matrix_init_scale(&matrix, scale, scale);
    cairo_pattern_set_matrix(pattern, &matrix);
    return pattern;
}

/* A GPU takes a texture as it is, but GTK 4.8's software renderer converts one through floats on every frame.
 */
static GskRenderNode *new_image_node(GtkWidget *widget, cairo_surface_t *image)
{
    const graphene_rect_t bounds =
        GRAPHENE_RECT_INIT(0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget));
    if (!GSK_IS_CAIRO_RENDERER(gtk_native_get_renderer(gtk_widget_get_native(widget)))) {
        g_autoptr(GdkTexture) texture = ts_texture_new_for_surface(image);
        return gsk_texture_node_new(texture, &bounds);
    }
    GskRenderNode *node = gsk_cairo_node_new(&bounds);
    cairo_t *cr = gsk_cairo_node_get_draw_context(node);
    cairo_set_operator(cr, CAIRO_OPERATOR_SOURCE);
    cairo_pattern_t *pattern = new_shared_pattern(image, gtk_widget_get_scale_factor(widget));
    cairo_set_source(cr, pattern);
    cairo_pattern_destroy(pattern);
    cairo_paint(cr);
    cairo_destroy(cr);
    return node;
}

/* A widget paints into two images in turn, since GTK holds the last frame's. Fresh memory for each frame would
 * have to be cleared, and often faulted in. The result is borrowed. */
static cairo_surface_t *find_spare_image(GtkWidget *widget, int width, int height)
{
    static const char *const keys[] = {"ts-first-image", "ts-second-image"};
    cairo_surface_t *first = g_object_get_data(G_OBJECT(widget), keys[0]);
    const char *key = keys[first && cairo_surface_get_reference_count(first) > 1];
    cairo_surface_t *image = g_object_get_data(G_OBJECT(widget), key);
    if (image && cairo_surface_get_reference_count(image) == 1 &&
        cairo_image_surface_get_width(image) == width && cairo_image_surface_get_height(image) == height)
        return image;
    image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    g_object_set_data_full(G_OBJECT(widget), key, image, (GDestroyNotify)cairo_surface_destroy);
    return image;
}

GskRenderNode *ts_paint_node(GtkWidget *widget, TsPaintFunc paint, TsPainter *painter, const TsFrame *frame)
{
    const int scale = gtk_widget_get_scale_factor(widget);
    cairo_surface_t *image = find_spare_image(widget, MAX(gtk_widget_get_width(widget), 1) * scale,
                                              MAX(gtk_widget_get_height(widget), 1) * scale);
    cairo_surface_set_device_scale(image, scale, scale);
    cairo_t *cr = cairo_create(image);
    paint(painter, cr, frame);
    cairo_destroy(cr);
    return new_image_node(widget, image);
}
