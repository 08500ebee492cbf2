#pragma once

#include "view/view.h"

#include <gtk/gtk.h>

/* A check button for each field that is plotted as a lane, and for each of `offered` ("EVENT.FIELD"; may be
 * NULL).
 */
GtkWidget *ts_plot_menu_new(TsView *view, const char *const *offered);
