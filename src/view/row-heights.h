/* How tall rows are: by nature, by the user's choice, and by the room that a pane has. */
#pragma once

#include "view/view.h"

/* With more, each CPU starts as one thin row, so that the whole machine fits on a screen. */
#define TS_MOST_OPEN_CPUS 16

#define TS_HEADING_HEIGHT 20
#define TS_ACTIVITY_HEIGHT 34
#define TS_TASK_HEIGHT 26

int ts_natural_cpu_height(guint n_cpus);
int ts_natural_lane_height(const TsLane *lane);

/* What the user gave the row, or else its kind; 0 if neither. */
int ts_view_chosen_height(TsView *view, const TsRow *row);

/* The CPUs below this number start open: as many as leave every CPU and the first tasks in sight. */
guint ts_view_count_open_cpus(TsView *view);

/* Shares out the room that the rows of the panes leave free. */
void ts_view_grow_rows(TsView *view, GArray *const panes[TS_N_SIDES]);
