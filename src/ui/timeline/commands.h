/* The "timeline" actions and their keys. */
#pragma once

#include "ui/timeline/timeline.h"

/* Gives `window` the actions. Letters work wherever the window's focus has no use for them; arrows and the keys
 * for a row work in the lanes. */
void ts_commands_install(GtkWidget *window, TsTimeline *timeline);
