/* The window's bottom panel, and its two dialogs. */
#pragma once

#include "ui/session.h"

#include <gtk/gtk.h>

/* It follows the session's traces, and may be made before there are any. */
GtkWidget *ts_panel_new(TsSession *session);

/* By its untranslated title, such as "Latency". FALSE if the traces have no such page. */
gboolean ts_panel_show_page(GtkWidget *panel, const char *page);

/* Shows the Events page with the keyboard in its filter. */
void ts_panel_find_events(GtkWidget *panel);

/* The session must have a trace. */
void ts_export_dialog_present(GtkWindow *parent, TsSession *session);
void ts_preferences_present(GtkWindow *parent);
