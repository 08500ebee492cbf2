#pragma once

#include "analyses/paths/path-lane.h"
#include "view/catalogue.h"
#include "view/event-search.h"
#include "view/inspection.h"
#include "view/outline.h"
#include "view/picked-runs.h"
#include "view/row-settings.h"
#include "view/shown-path.h"
#include "view/view.h"

#define TS_SLOW_EVENTS 200000
#define TS_NO_RANGE ((TsRange){TS_NO_TIME, TS_NO_TIME})
#define TS_NO_PATH ((TsShownPath){TS_NO_TASK, TS_NO_RANGE})

typedef struct {
    TsRange selection;
    TsRange highlight;
    gint64 cursor;
} TsAttention;

#define TS_NO_ATTENTION ((TsAttention){TS_NO_RANGE, TS_NO_RANGE, TS_NO_TIME})

typedef struct {
    TsTrace *trace; /* the catalogue's; NULL on a side that is not open */
    TsCatalogue *catalogue;
    GPtrArray *runs; /* see view-runs.h */
    GArray *tints;   /* the TsTint of each task, since a frame asks once for each pixel */
    TsRange range;
    TsAttention attention;
    guint picked;
    guint promoted;          /* the task that is taken out of the open list of tasks, to stand below the CPUs */
    TsTaskRuns *picked_runs; /* NULL until loaded */
    TsTaskRuns *culprit_runs; /* those that kept it waiting; likewise */
    TsShownPath path;
    TsPathLane *path_lane; /* NULL until loaded */
    GArray *markers;
    TsMatches *matches;
    TsFilterProblem problem;
} TsViewSide;

typedef struct {
    GArray *panes[TS_N_SIDES];             /* TsRow */
    GArray *unlisted[TS_N_SIDES];          /* the TsSubjects of each side whose lanes the rows wait for */
    const TsOutline *outlines[TS_N_SIDES]; /* NULL until built */
    GHashTable *lane_uses;                 /* see lane-switches.c */
    guint n_open_cpus;
    GStringChunk *strings;
} TsLayout;

struct _TsView {
    GObject parent;
    TsViewSide sides[TS_N_SIDES];
    TsColouring colouring;
    char *filter;
    GStrv picks[TS_N_PICK_KINDS]; /* each NULL for all */
    const char *page;             /* interned; NULL for the first */
    TsOptions *options;
    TsArrangement arrangement;
    gboolean is_linked;
    gboolean is_overlaid;
    gint64 offset;
    gint64 drift; /* how far from the offset B is shown; 0 unless unlinked sides share a ruler */
    TsRowSettings *settings;
    int room;
    char *search;     /* or NULL */
    TsLayout *layout; /* NULL until the rows are next asked for */
    struct {
        double top;
        double bottom;
    } requested[TS_N_SIDES]; /* the part of each pane that is on screen */
    GCancellable *loading;   /* the rows, while a worker does */
    GCancellable *outlining; /* see preparing.c */
    guint patience;
    GCancellable *dropping;  /* see tidying.c */
    char *failure;           /* see ts_view_get_failure() */
    GCancellable *searching; /* the events, while a worker does */
    GCancellable *finding_trigger;
    GCancellable *following; /* likewise a path */
    gboolean has_inspected;
    TsInspected inspected;
    GQueue places_behind; /* see history.c */
    GQueue places_ahead;
    GCancellable *blaming; /* likewise the culprits' runs */
    guint n_open_changes;
    TsViewChanges untold;
};

static inline gboolean ts_is_same_range(TsRange a, TsRange b)
{
    return a.begin == b.begin && a.end == b.end;
}

gboolean ts_is_same_target(const TsTarget *a, const TsTarget *b);

/* The picked task, beside which the others are dimmed. A path is about those others too, so its task is not. */
static inline guint ts_side_singled_out(const TsViewSide *side)
{
    return side->picked == side->path.task ? TS_NO_TASK : side->picked;
}

/* Of a span of a CPU's track. */
static inline gboolean ts_run_is_dimmed(const TsViewSide *side, guint cpu, guint span)
{
    const TsSchedule *schedule = ts_trace_schedule(side->trace);
    const guint picked = ts_side_singled_out(side);
    return picked != TS_NO_TASK && schedule->cpus[cpu].values[span].ref != picked &&
           !ts_task_runs_contain(side->culprit_runs, schedule, cpu, span);
}

void ts_view_emit(TsView *view, TsViewChanges changes);

/* Whether the sides are two, and linked. */
gboolean ts_view_is_coupled(TsView *view);

/* Sets the range of each side. Linked, B follows A; under one ruler, both get the greater length. */
void ts_view_set_ranges(TsView *view, const TsRange ranges[TS_N_SIDES]);

/* Carries over to a coupled side, and tells of what differs. */
void ts_view_set_attention(TsView *view, TsSide side, TsAttention attention);

/* Sets one side's pick and the place of its row as they once were. */
void ts_view_restore_pick(TsView *view, TsSide side, guint picked, guint promoted);

/* Drops the history and the inspected thing, which name the tasks of particular traces. */
void ts_view_forget_places(TsView *view);

/* Neither tells of the change. The first keeps both ranges within bounds that may have moved; the second also
 * sets how far apart two unlinked sides under one ruler are. */
void ts_view_refit_ranges(TsView *view);
void ts_view_place_ranges(TsView *view, TsRange a, TsRange b);

/* What to add to a time on `side` for the time shown with it on the other. */
gint64 ts_view_shift_from(TsView *view, TsSide side);

/* What ts_view_request_rows() and ts_view_load() do for the paths. A path has a worker of its own, since it may
 * take long and is often replaced. */
void ts_view_request_paths(TsView *view);
void ts_view_load_paths(TsView *view, GCancellable *cancellable);

/* The `failed` of all work for the rows. */
void ts_view_fail(gpointer view, gpointer data, const char *message);
void ts_view_stop_preparing(TsView *view);

/* Whether its lanes take long enough to be seen loading. */
static inline gboolean ts_trace_is_slow(TsTrace *trace)
{
    return ts_trace_store(trace)->n_events >= TS_SLOW_EVENTS;
}

const TsLayout *ts_view_layout(TsView *view);
TsLayout *ts_layout_new(TsView *view);
void ts_layout_free(TsLayout *layout);

/* The key of a task's or a CPU's row. NULL for any other subject, and while there are no rows yet. */
const char *ts_view_owner_key(TsView *view, TsSide side, TsSubject subject);

/* Appends one side's rows, not yet placed. */
void ts_layout_add_side(TsLayout *layout, TsView *view, TsSide side, GArray *rows);

/* Tells the switches of a lane whose owner has a row. */
void ts_layout_note_lane(TsLayout *layout, const TsLane *lane, gboolean is_on);

/* Whether it is loaded, and has nothing to draw. */
gboolean ts_lane_is_known_empty(const TsLane *lane);

/* Puts a marker where the side's recording was triggered, if it was. */
void ts_view_mark_trigger(TsView *view, TsSide side);

/* Whether the switches let a lane show. */
gboolean ts_view_lane_is_on(TsView *view, const TsLane *lane);
