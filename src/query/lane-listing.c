#include "query/lane-listing.h"

#include "analyses/pelt/signal-settings.h"

TsLane *ts_list_lane(GPtrArray *lanes, TsTrace *trace, TsSubject owner, TsLaneKind kind, const char *name,
                     const char *title, const char *topic)
{
    TsLane *lane = ts_lane_new(trace, owner, kind, name, title);
    lane->topic = topic;
    g_ptr_array_add(lanes, lane);
    return lane;
}

void ts_list_notice(GPtrArray *lanes, TsTrace *trace, const char *name, const char *title, const char *topic,
                    const char *events)
{
    TsLane *lane = ts_list_lane(lanes, trace, TS_TRACE_SUBJECT, TS_LANE_NOTICE, name, title, topic);
    lane->missing_events = g_strdup(events);
    lane->missing_command = g_strdup(TS_RECORD_COMMAND);
}
