/* Controls for a list of TsOptionSpec: the first few in a row, and the rest in a popover.
 *
 * Signal "changed": a value is another, be it the bar's own or one that it shares with the lanes. */
#pragma once

#include "view/view.h"

#include <gtk/gtk.h>

#define TS_TYPE_OPTION_BAR (ts_option_bar_get_type())
G_DECLARE_FINAL_TYPE(TsOptionBar, ts_option_bar, TS, OPTION_BAR, GtkBox)

/* `specs` may be NULL. They and `view` must outlast the bar. */
GtkWidget *ts_option_bar_new(TsView *view, const TsOptionSpec *specs);

/* Adds one to the popover. */
void ts_option_bar_add_more(TsOptionBar *self, const TsOptionSpec *spec);

/* Sets in `options` those that differ from their defaults. */
void ts_option_bar_apply(TsOptionBar *self, TsOptions *options);
