#include "ui/help.h"

#include "base/error.h"
#include "base/paths.h"
#include "ui/window-private.h"

#include <glib/gi18n-lib.h>

static void on_launched(GObject *window, GAsyncResult *result, gpointer data)
{
    g_autofree char *path = data;
    g_autoptr(GError) cause = NULL;
    if (gtk_show_uri_full_finish(GTK_WINDOW(window), result, &cause) ||
        !gtk_widget_get_mapped(GTK_WIDGET(window)))
        return;
    g_autofree char *shown = g_filename_display_name(path);
    g_autoptr(GError) error =
        g_error_new(TS_ERROR, TS_ERROR_INPUT, _("%s.\n\nThe manual is the web page %s"), cause->message, shown);
    ts_window_show_error(TS_WINDOW(window), _("Could Not Open the Manual"), error);
}

void ts_show_manual(TsWindow *window)
{
    char *path = ts_manual_path();
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autofree char *uri = g_file_get_uri(file);
    gtk_show_uri_full(GTK_WINDOW(window), uri, GDK_CURRENT_TIME, NULL, on_launched, path);
}
