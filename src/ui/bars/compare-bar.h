/* Shown with two traces: which is which, how they are arranged, linked and aligned. */
#pragma once

#include "view/view.h"

#include <adwaita.h>

#define TS_TYPE_COMPARE_BAR (ts_compare_bar_get_type())
G_DECLARE_FINAL_TYPE(TsCompareBar, ts_compare_bar, TS, COMPARE_BAR, AdwBin)

GtkWidget *ts_compare_bar_new(TsView *view);
