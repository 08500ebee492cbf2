/* A task's or a CPU's signals, large: its lane TS_SIGNALS_LANE, pinned to the top. */
#pragma once

#include "view/view.h"

/* Whether the subject is a task or a CPU that has a row. */
gboolean ts_view_can_show_signals(TsView *view, TsSide side, TsSubject subject);

/* Brings them into sight. Does nothing for a subject that cannot show them. */
void ts_view_show_signals(TsView *view, TsSide side, TsSubject subject);
void ts_view_close_signals(TsView *view, TsSide side, TsSubject subject);
gboolean ts_view_shows_signals(TsView *view, TsSide side, TsSubject subject);
