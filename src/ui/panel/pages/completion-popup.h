/* Offers the names that the word being typed into the filter may become. Up and Down choose, Tab or a click
 * takes one, and so does Enter once one is chosen. */
#pragma once

#include "ui/panel/pages/page.h"

/* `entry` must lie in `page`. The popup becomes a child of `holder`, an AdwBin around the entry, and the caller
 * must unparent it. */
GtkWidget *ts_completion_popup_new(TsPage *page, GtkWidget *holder, GtkEditable *entry);
