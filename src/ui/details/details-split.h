/* The timeline with the details pane beside it. The pane opens when something is inspected, and folds away
 * while there is no room for it.
 *
 * Property "shows-details": whether the pane is in sight. Unset, it stays closed until it is set again. */
#pragma once

#include "view/view.h"

#include <gtk/gtk.h>

#define TS_TYPE_DETAILS_SPLIT (ts_details_split_get_type())
G_DECLARE_FINAL_TYPE(TsDetailsSplit, ts_details_split, TS, DETAILS_SPLIT, GtkWidget)

GtkWidget *ts_details_split_new(TsView *view, GtkWidget *timeline);

/* Moves the keyboard into the pane. FALSE if that is closed, or has the keyboard already. */
gboolean ts_details_split_enter(TsDetailsSplit *self);
