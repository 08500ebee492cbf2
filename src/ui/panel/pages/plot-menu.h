#pragma once

#include "ui/session.h"

#include <gtk/gtk.h>

/* A check button for each field that is plotted as a lane, and for each of `offered` ("EVENT.FIELD"; may be
 * NULL).
 */
GtkWidget *ts_plot_menu_new(TsSession *session, const char *const *offered);
