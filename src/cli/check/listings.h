#pragma once

#include "query/table.h"

/* Every event in its stream's own order, with its position there. */
TsTable *ts_list_streams(TsTrace *trace);

/* What each CPU, and each task then alive, was doing at a time within the trace. */
TsTable *ts_list_state(TsTrace *trace, gint64 time);
