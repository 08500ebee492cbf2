/* One row of the timeline, as the view lays it out. */
#pragma once

#include "compare/side.h"
#include "query/lane.h"

/* The height of one curve's entry under a lane's title. */
#define TS_KEY_LINE 12

#define TS_PATH_KEY "path:"

typedef enum {
    TS_ROW_GROUP, /* a heading: a cluster, a process, all tasks */
    TS_ROW_CPU,
    TS_ROW_TASK,
    TS_ROW_LANE, /* a provider's */
    TS_ROW_PATH, /* the side's critical path, which comes first and does not scroll */
} TsRowKind;

/* It lasts until the view next reports TS_CHANGED_ROWS. To remember one, copy its key and keep its side. */
typedef struct {
    TsRowKind kind;
    TsSide side;
    const char *key;        /* the same in every trace: "cpu:1", "cpu:1/util_avg", "task:duty10", "wasted" */
    const char *parent_key; /* "" at the top */
    const char *title;
    TsSubject owner; /* what it is about */
    TsLane *lane;    /* of TS_ROW_LANE; else the overlay or the group's activity drawn on it, or NULL */
    TsLane *twin;    /* the other side's match, while curves are overlaid; or NULL */
    double axis_min; /* of curves: one scale for every lane of this name */
    double axis_max;
    double rank;           /* among the rows of its parent */
    const GArray *members; /* of a cluster, a process or a cgroup; else NULL */
    guint depth;
    int y; /* within its pane */
    int height;
    gboolean is_expandable;
    gboolean is_expanded;
    gboolean is_pinned;
} TsRow;

/* Whether it is the row of a process or a cgroup, as against a heading. */
static inline gboolean ts_row_has_activity(const TsRow *row)
{
    return row->kind == TS_ROW_GROUP && row->lane;
}

static inline gboolean ts_row_is_heading(const TsRow *row)
{
    return row->kind == TS_ROW_GROUP && !row->lane;
}

static inline gboolean ts_row_has_axis(const TsRow *row)
{
    return row->kind == TS_ROW_LANE && (row->lane->kind == TS_LANE_CURVES ||
                                        row->lane->kind == TS_LANE_HEAT_MAP || row->lane->kind == TS_LANE_BAND);
}

static inline gboolean ts_row_is_signals(const TsRow *row)
{
    return row->kind == TS_ROW_LANE && ts_lane_is_signals(row->lane);
}

/* A kind of provider lane that can be switched on or off under every owner at once. */
typedef struct {
    const char *name;
    const char *title;
    const char *topic; /* N_(), or NULL */
    gboolean is_shown; /* under any owner */
    gboolean is_mixed; /* but not under all that have it */
} TsLaneSwitch;
