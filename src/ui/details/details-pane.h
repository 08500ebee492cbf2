/* Tells of the view's inspected thing, and offers what can be done with it. */
#pragma once

#include "view/view.h"

#include <adwaita.h>

#define TS_TYPE_DETAILS_PANE (ts_details_pane_get_type())
G_DECLARE_FINAL_TYPE(TsDetailsPane, ts_details_pane, TS, DETAILS_PANE, AdwBin)

GtkWidget *ts_details_pane_new(TsView *view);
