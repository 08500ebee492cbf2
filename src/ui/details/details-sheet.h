/* A TsDetails as widgets, whose text can be selected. */
#pragma once

#include "query/details.h"

#include <gtk/gtk.h>

typedef void (*TsFollowFunc)(gpointer owner, const TsTarget *link);

/* It keeps nothing of `details`. `follow` is called when a link is activated. */
GtkWidget *ts_details_sheet_new(const TsDetails *details, TsFollowFunc follow, gpointer owner);
