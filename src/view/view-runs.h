/* The repeated runs of a side, of which its trace is the one that is shown. */
#pragma once

#include "compare/runs.h"
#include "view/view.h"

/* NULL if the side is just its trace. */
GPtrArray *ts_view_get_runs(TsView *view, TsSide side);

/* Call it once the side has its trace: another trace drops them. `runs` may be NULL. */
void ts_view_set_runs(TsView *view, TsSide side, GPtrArray *runs);
