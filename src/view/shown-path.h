/* The critical path that each side shows, as a row that stays at the top of its pane. */
#pragma once

#include "view/view.h"

typedef struct {
    guint task; /* TS_NO_TASK if none is shown */
    TsRange range;
} TsShownPath;

TsShownPath ts_view_get_path(TsView *view, TsSide side);

/* The range is cut to the task's life. FALSE if nothing is left of it, and the view then stays as it is. */
gboolean ts_view_show_path(TsView *view, TsSide side, guint task, TsRange range);
void ts_view_close_path(TsView *view, TsSide side);

/* What a path is wanted for: the highlight if that is no instant, else the selection, else all that is visible.
 */
TsRange ts_view_choose_path_range(TsView *view, TsSide side);
