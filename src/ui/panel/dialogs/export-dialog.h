#pragma once

#include <adwaita.h>

#define TS_TYPE_EXPORT_DIALOG (ts_export_dialog_get_type())
G_DECLARE_FINAL_TYPE(TsExportDialog, ts_export_dialog, TS, EXPORT_DIALOG, AdwWindow)

/* For an array of TsChart, to which it takes a reference. `origin` is the widget that shows them. */
void ts_export_dialog_present_charts(GtkWidget *origin, GPtrArray *charts);
