/* The choice of the runs of A and B. */
#pragma once

#include "ui/window.h"

#define TS_TYPE_RUNS_DIALOG (ts_runs_dialog_get_type())
G_DECLARE_FINAL_TYPE(TsRunsDialog, ts_runs_dialog, TS, RUNS_DIALOG, AdwWindow)

/* It lists the window's runs or traces. If what it last asked for did not open, it lists that, to be mended. */
void ts_runs_dialog_present(TsWindow *window);
