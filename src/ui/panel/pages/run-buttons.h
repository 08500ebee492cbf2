/* The Changes page's way to the runs: which one each side shows, and which there are. */
#pragma once

#include "view/view.h"

#include <gtk/gtk.h>

/* They hold for as long as the view's traces stay the same. */
void ts_append_run_buttons(GtkBox *bar, TsView *view);
