/* The open traces' warnings, above the timeline until they are dismissed. */
#pragma once

#include "view/view.h"

#include <adwaita.h>

#define TS_TYPE_WARNING_BAR (ts_warning_bar_get_type())
G_DECLARE_FINAL_TYPE(TsWarningBar, ts_warning_bar, TS, WARNING_BAR, AdwBin)

GtkWidget *ts_warning_bar_new(TsView *view);

/* For a bar that follows no view. NULL hides it. */
void ts_warning_bar_tell(TsWarningBar *self, const char *warning);
