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

GdkTexture *ts_texture_paint(GtkWidget *widget, TsPaintFunc paint, TsPainter *painter, const TsFrame *frame)
{
    const int scale = gtk_widget_get_scale_factor(widget);
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, MAX(gtk_widget_get_width(widget), 1) * scale,
                                   MAX(gtk_widget_get_height(widget), 1) * scale);
    cairo_surface_set_device_scale(surface, scale, scale);
    cairo_t *cr = cairo_create(surface);
    paint(painter, cr, frame);
    cairo_destroy(cr);
    GdkTexture *texture = ts_texture_new_for_surface(surface);
    cairo_surface_destroy(surface);
    return texture;
}

void ts_texture_snapshot(GdkTexture *texture, GtkWidget *widget, GtkSnapshot *snapshot)
{
    gtk_snapshot_append_texture(
        snapshot, texture,
        &GRAPHENE_RECT_INIT(0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)));
}
