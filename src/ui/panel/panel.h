/* The window's bottom panel, and its two dialogs. */
#pragma once

#include "view/view.h"

#include <gtk/gtk.h>

/* It follows the view's traces, and may be made before there are any. */
GtkWidget *ts_panel_new(TsView *view);

/* Shows the Events page with the keyboard in its filter. */
void ts_panel_find_events(GtkWidget *panel);

/* The view must have a trace. */
void ts_export_dialog_present(GtkWindow *parent, TsView *view);

/* Closes the dialog, if that window has one. */
void ts_export_dialog_dismiss(GtkWindow *parent);

void ts_preferences_present(GtkWindow *parent);
