/* Ties a widget to the value of an option, both ways. */
#pragma once

#include "view/view.h"

#include <gtk/gtk.h>

/* `control` has the property "active" for a flag and "selected" for a choice, and is else a GtkEditable. The
 * value of an option of the lanes lives in `view`. Any other lives in `own`, and a change of it activates
 * "options.changed". Both must outlast the control. */
void ts_option_control_bind(GtkWidget *control, const TsOptionSpec *spec, TsView *view, TsOptions *own);

/* Hands on what the control shows. A flag and a choice do so by themselves. */
void ts_option_control_apply(GtkWidget *control);

/* The value in force, or NULL for the default. */
const char *ts_option_control_get(GtkWidget *control);
