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
    cairo_set_source_surface(cr, image, 0, 0);
    cairo_paint(cr);
    cairo_destroy(cr);
    return node;
}

GskRenderNode *ts_paint_node(GtkWidget *widget, TsPaintFunc paint, TsPainter *painter, const TsFrame *frame)
{
    const int scale = gtk_widget_get_scale_factor(widget);
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, MAX(gtk_widget_get_width(widget), 1) * scale,
                                   MAX(gtk_widget_get_height(widget), 1) * scale);
    cairo_surface_set_device_scale(image, scale, scale);
    cairo_t *cr = cairo_create(image);
    paint(painter, cr, frame);
    cairo_destroy(cr);
    GskRenderNode *node = new_image_node(widget, image);
    cairo_surface_destroy(image);
    return node;
}
