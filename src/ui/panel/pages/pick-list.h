/* A button that tells which events, tasks or CPUs the event list is narrowed to, and opens a list to tick them
 * in. */
#pragma once

#include "analyses/events/event-picks.h"
#include "ui/panel/pages/page.h"

/* It must lie in `page`. */
GtkWidget *ts_pick_list_new(TsPage *page, TsPickKind kind);
