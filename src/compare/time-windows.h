/* The range of a run and its equal parts, whose figures show how much a figure varies within the run. */
#pragma once

#include "query/query.h"

#define TS_N_WINDOWS 20
#define TS_WHOLE_RUN TS_N_WINDOWS

typedef struct {
    const TsSchedule *schedule;
    guint number; /* or TS_WHOLE_RUN */
    TsRange range;
    gint64 awake_ns;     /* with the machine not suspended */
    gboolean is_in_view; /* gaps hide at most a twentieth of any chosen CPU's time */
} TsTimeWindow;

TsRange ts_time_window_range(TsRange whole, guint number);
TsTimeWindow ts_find_time_window(TsTrace *trace, const TsQuery *query, guint number);

/* Whether gaps hide at most a twentieth of the task's time in it. */
gboolean ts_time_window_shows_task(const TsTimeWindow *window, const TsTask *task);

/* A copy of `query` for the window's range. */
TsQuery *ts_time_window_query(const TsTimeWindow *window, TsTrace *trace, const TsQuery *query);
