#pragma once

#include "view/catalogue.h"
#include "view/outline.h"
#include "view/row-settings.h"
#include "view/view.h"

typedef struct {
    TsTrace *trace; /* the catalogue's; NULL on a side that is not open */
    TsCatalogue *catalogue;
    TsRange range;
    TsRange selection;
    gboolean has_selection;
    guint picked;
    guint promoted;          /* the task that is taken out of the open list of tasks, to stand below the CPUs */
    TsTaskRuns *picked_runs; /* NULL until loaded */
    GArray *markers;
    GArray *matches;
} TsViewSide;

typedef struct {
    GArray *panes[TS_N_SIDES];             /* TsRow */
    GArray *unlisted[TS_N_SIDES];          /* the TsSubjects of each side whose lanes the rows wait for */
    const TsOutline *outlines[TS_N_SIDES]; /* NULL until built */
    GStringChunk *strings;
} TsLayout;

struct _TsView {
    GObject parent;
    TsViewSide sides[TS_N_SIDES];
    char *filter;
    TsOptions *options;
    TsArrangement arrangement;
    gboolean is_linked;
    gboolean is_overlaid;
    gint64 offset;
    TsRowSettings *settings;
    char *search;     /* or NULL */
    TsLayout *layout; /* NULL until the rows are next asked for */
    struct {
        double top;
        double bottom;
    } requested[TS_N_SIDES]; /* the part of each pane that is on screen */
    GCancellable *loading;   /* of the worker, while there is one */
};

static inline TsSide ts_other_side(TsSide side)
{
    return side == TS_SIDE_A ? TS_SIDE_B : TS_SIDE_A;
}

void ts_view_emit(TsView *view, TsViewChanges changes);

/* What to add to a time on `side` for the time shown with it on the other. */
gint64 ts_view_shift_from(TsView *view, TsSide side);

const TsLayout *ts_view_layout(TsView *view);
TsLayout *ts_layout_new(TsView *view);
void ts_layout_free(TsLayout *layout);

/* Appends one side's rows, not yet placed. */
void ts_layout_add_side(TsLayout *layout, TsView *view, TsSide side, GArray *rows);

/* Whether the switches let a lane show. */
gboolean ts_view_lane_is_on(TsView *view, const TsLane *lane);
