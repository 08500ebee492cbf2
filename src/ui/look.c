#include "ui/look.h"

#include <adwaita.h>

const TsTheme *ts_look_theme(void)
{
    return ts_theme_get(adw_style_manager_get_dark(adw_style_manager_get_default()));
}

GdkRGBA ts_look_rgba(TsColour colour)
{
    return (GdkRGBA){(colour >> 16 & 0xff) / 255.0f, (colour >> 8 & 0xff) / 255.0f, (colour & 0xff) / 255.0f,
                     1};
}

TsPainter *ts_look_new_painter(GtkWidget *widget)
{
    const PangoFontDescription *font = pango_context_get_font_description(gtk_widget_get_pango_context(widget));
    return ts_painter_new(ts_look_theme(), pango_font_description_get_family(font));
}

void ts_look_set_class(gpointer widget, const char *css_class, gboolean is_set)
{
    if (is_set)
        gtk_widget_add_css_class(widget, css_class);
    else
        gtk_widget_remove_css_class(widget, css_class);
}

void ts_look_set_outdated(gpointer widget, gboolean is_outdated)
{
    ts_look_set_class(widget, "outdated", is_outdated);
}

void ts_look_bind_spinner(GtkWidgetClass *klass)
{
    gtk_widget_class_bind_template_callback(klass, gtk_spinner_start);
    gtk_widget_class_bind_template_callback(klass, gtk_spinner_stop);
}
