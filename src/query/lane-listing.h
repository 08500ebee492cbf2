#pragma once

#include "query/lane.h"

/* With more CPUs than this, a lane under each would crowd them out of view, and the heat map shows instead. */
#define TS_FEW_CPUS 12

/* Appends a new lane to `lanes`, which owns it. */
TsLane *ts_list_lane(GPtrArray *lanes, TsTrace *trace, TsSubject owner, TsLaneKind kind, const char *name,
                     const char *title, const char *topic);

/* Appends a lane of the trace that tells how to record the events that it lacks. */
void ts_list_notice(GPtrArray *lanes, TsTrace *trace, const char *name, const char *title, const char *topic,
                    const char *events);
