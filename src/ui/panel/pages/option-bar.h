/* Controls for a list of TsOptionSpec: the first few in a row, and the rest in a popover. The bar's page is
 * refreshed when a value changes, be it the bar's own or one that it shares with the lanes. */
#pragma once

#include "ui/panel/pages/page.h"

#define TS_TYPE_OPTION_BAR (ts_option_bar_get_type())
G_DECLARE_FINAL_TYPE(TsOptionBar, ts_option_bar, TS, OPTION_BAR, GtkBox)

/* `specs` may be NULL. They must outlast the bar, which must lie in `page`. */
GtkWidget *ts_option_bar_new(TsPage *page, const TsOptionSpec *specs);

/* Adds one to the popover. */
void ts_option_bar_add_more(TsOptionBar *self, const TsOptionSpec *spec);

/* Sets in `options` those that differ from their defaults. */
void ts_option_bar_apply(TsOptionBar *self, TsOptions *options);
