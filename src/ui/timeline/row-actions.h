/* What can be done to a row. Those that take an area act on its focused row, and do nothing without one.
 * A direction is 1 or -1. */
#pragma once

#include "ui/timeline/lane-area.h"

/* The command that records what a notice row lacks. NULL for other rows, and for NULL. */
const char *ts_row_command(const TsRow *row);

/* Likewise the option that a notice row asks for. */
const TsOptionSpec *ts_row_wanted_option(const TsRow *row);

/* Whether it is a slice in a lane of a task, which has a path. */
gboolean ts_hit_is_task_slice(TsLaneArea *area, const TsHit *hit);

void ts_row_toggle(TsView *view, const TsRow *row);

/* Moves the focus by `count` rows, as far as there are any. */
void ts_rows_move_focus(TsLaneArea *area, int count);
void ts_rows_move_focus_by_page(TsLaneArea *area, int direction);
void ts_rows_move(TsLaneArea *area, int direction);
void ts_rows_grow(TsLaneArea *area, int direction);
void ts_rows_expand(TsLaneArea *area);
void ts_rows_pin(TsLaneArea *area);
void ts_rows_hide(TsLaneArea *area);

/* Every row of its kind follows. 0 is the natural height. */
void ts_rows_resize(TsLaneArea *area, int height);

/* Whose signals are meant: the row's task or CPU, else the picked task, else the trace, which has none. */
TsSubject ts_rows_find_signals_subject(TsLaneArea *area);
void ts_rows_toggle_signals(TsLaneArea *area);

/* Copies a notice's command or asks for its option; else picks the task of the row or at the cursor; else
 * expands the row. */
void ts_rows_activate(TsLaneArea *area);

/* Moves the row towards `y` in the pane. */
void ts_rows_drag(TsLaneArea *area, double y);
