/* The colours of tasks, which are the same in both themes and never near that of a state in either. */
#pragma once

#include "draw/theme.h"
#include "view/view.h"

TsColour ts_tint_colour(TsTint tint);
TsColour ts_tone_colour(const TsTheme *theme, TsTone tone);

/* `task` is an index in the schedule of that side. Quick. */
TsColour ts_task_colour(TsView *view, TsSide side, guint task);

/* For a slice or an instant, from its name alone. It is muted, so that none is taken for a busy task. */
TsColour ts_label_colour(const char *name);
