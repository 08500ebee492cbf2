/* What is being looked at: one or two traces, the range, selection, picked task, markers, options and rows. The
 * window, the panel and export all observe this one object. It belongs to one thread; hand ts_view_copy() to a
 * worker. Times are on the clock of the side that is named.
 *
 * Signal "changed" (TsViewChanges changes, gpointer origin) comes once for each call, when all of it is done.
 * It never nests: what a handler changes is told after the other handlers have run. `origin` is NULL unless the
 * call took one, by which an observer knows its own doing.
 *
 * Signal "row-revealed" (TsSide side, const char *key) asks for a row to be scrolled to. The row may appear
 * only at a later TS_CHANGED_ROWS. */
#pragma once

#include "query/query.h"
#include "view/row.h"

typedef enum {
    TS_CHANGED_TRACES = 1 << 0,
    TS_CHANGED_RANGE = 1 << 1,
    TS_CHANGED_SELECTION = 1 << 2,
    TS_CHANGED_HIGHLIGHT = 1 << 3,
    TS_CHANGED_CURSOR = 1 << 4,
    TS_CHANGED_PICK = 1 << 5,
    TS_CHANGED_MARKERS = 1 << 6,
    TS_CHANGED_FILTER = 1 << 7,       /* its text, or the picks beside it */
    TS_CHANGED_MATCHES = 1 << 8,      /* its events */
    TS_CHANGED_ROWS = 1 << 9,         /* the list, a height, or a lane that finished loading */
    TS_CHANGED_ARRANGEMENT = 1 << 10, /* also the link, the offset and overlaid curves */
    TS_CHANGED_OPTIONS = 1 << 11,
    TS_CHANGED_PATH = 1 << 12, /* its task or its range */
    TS_CHANGED_INSPECTED = 1 << 16,
    TS_CHANGED_HISTORY = 1 << 17,
    TS_CHANGED_PAGE = 1 << 18,
    /* After any other change, only the overlay needs painting again. */
    TS_CHANGES_TO_LANES =
        TS_CHANGED_TRACES | TS_CHANGED_RANGE | TS_CHANGED_PICK | TS_CHANGED_ROWS | TS_CHANGED_ARRANGEMENT,
} TsViewChanges;

typedef struct {
    gint64 time;
    char *note; /* may be empty */
} TsMarker;

typedef enum {
    TS_ARRANGE_SIDE_BY_SIDE, /* two panes, left and right */
    TS_ARRANGE_STACKED,      /* two panes, one above the other */
    TS_ARRANGE_INTERLEAVED,  /* one pane, each row of A followed by its match in B */
} TsArrangement;

typedef enum {
    TS_ALIGN_START,
    TS_ALIGN_MARKER,    /* the first marker of each side, or the first with the given note */
    TS_ALIGN_EVENT,     /* the first event of the given name, or the first trace marker that holds that text */
    TS_ALIGN_FIRST_RUN, /* of a task of the given name */
} TsAlignment;

#define TS_TYPE_VIEW (ts_view_get_type())
G_DECLARE_FINAL_TYPE(TsView, ts_view, TS, VIEW, GObject)

TsView *ts_view_new(void);

/* Quick: the copy shares the traces and whatever has been loaded. */
TsView *ts_view_copy(TsView *view);

/* All that changes between the two is told as one change. They nest, and the outermost `origin` counts. */
void ts_view_begin_change(TsView *view);
void ts_view_end_change(TsView *view, gpointer origin);

/* Setting A shows all of it; setting B aligns the starts. NULL closes that side, and B then takes A's place. */
void ts_view_set_trace(TsView *view, TsSide side, TsTrace *trace);

/* `b`, or both, may be NULL. An `a` that is A already keeps its state. */
void ts_view_set_traces(TsView *view, TsTrace *a, TsTrace *b);
TsTrace *ts_view_get_trace(TsView *view, TsSide side);
guint ts_view_count_sides(TsView *view);

/* One for both traces. */
const TsColouring *ts_view_get_colouring(TsView *view);

/* The names of its traces, or NULL if it has none. Free with g_free(). */
char *ts_view_dup_title(TsView *view);

/* The paths that its traces were read from, for a TsDestination. Free with g_strfreev(). */
GStrv ts_view_list_inputs(TsView *view);
void ts_view_swap(TsView *view);

/* Range. While the sides are linked, this, the selection, highlight, cursor and pick carry over to the other
 * side. */

/* How far the range may go: the trace, and the other one too while they move together. */
TsRange ts_view_get_bounds(TsView *view, TsSide side);
TsRange ts_view_get_range(TsView *view, TsSide side);

/* Moves or shrinks it to fit the bounds. */
void ts_view_set_range(TsView *view, TsSide side, TsRange range);
void ts_view_show_all(TsView *view, TsSide side);

/* A factor above 1 zooms in. `anchor` stays where it is. */
void ts_view_zoom(TsView *view, TsSide side, double factor, gint64 anchor);

/* By a share of the visible range; positive is later. */
void ts_view_pan(TsView *view, TsSide side, double share);

/* Shows `range` with a margin. An empty one is centred at the present zoom. */
void ts_view_frame(TsView *view, TsSide side, TsRange range);

/* Selection, highlight and cursor. One that is absent is at TS_NO_TIME. */

/* The range that the user chose, which tables answer for. */
TsRange ts_view_get_selection(TsView *view, TsSide side);
gboolean ts_view_has_selection(TsView *view, TsSide side);

/* Takes its ends in either order, and drops the highlight. An empty range sets the cursor instead. */
void ts_view_set_selection(TsView *view, TsSide side, TsRange selection);

/* What a table's row or a step points at, which may be an instant. It leaves the selection alone. */
TsRange ts_view_get_highlight(TsView *view, TsSide side);
void ts_view_set_highlight(TsView *view, TsSide side, TsRange highlight);

/* The moment last clicked. Setting it drops the selection and the highlight. */
gint64 ts_view_get_cursor(TsView *view, TsSide side);
void ts_view_set_cursor(TsView *view, TsSide side, gint64 time);

/* Drops all three, on both sides. */
void ts_view_clear_selection(TsView *view);

/* The one that the timeline draws and keys act on: the highlight, else the selection, else the cursor. */
gboolean ts_view_get_emphasis(TsView *view, TsSide side, TsRange *emphasis);

/* For the selection, or else the whole trace, with the view's options. */
TsQuery *ts_view_new_query(TsView *view, TsSide side);

/* Pick, markers and filter. */

/* A task's index or TS_NO_TASK. The other side's is matched by name. Unless the task's row is on screen, it
 * moves to just below the CPUs. */
guint ts_view_get_picked(TsView *view, TsSide side);
void ts_view_pick(TsView *view, TsSide side, guint task);

/* Or NULL. */
const TsTask *ts_view_get_picked_task(TsView *view, TsSide side);

/* TsMarker, by time. */
const GArray *ts_view_get_markers(TsView *view, TsSide side);

/* Returns its index. `note` may be NULL. */
guint ts_view_add_marker(TsView *view, TsSide side, gint64 time, const char *note);
void ts_view_set_marker_note(TsView *view, TsSide side, guint index, const char *note);
void ts_view_remove_marker(TsView *view, TsSide side, guint index);

/* The text, never NULL. ts_view_search_events() finds its matches. */
const char *ts_view_get_filter(TsView *view);
void ts_view_set_filter(TsView *view, const char *text);

/* Two traces. */

TsArrangement ts_view_get_arrangement(TsView *view);
void ts_view_set_arrangement(TsView *view, TsArrangement arrangement);

/* Whether two traces lie under one ruler. Linked or not, their ranges then have one length and move together.
 */
gboolean ts_view_shares_ruler(TsView *view);
gboolean ts_view_get_linked(TsView *view);
void ts_view_set_linked(TsView *view, gboolean is_linked);

/* Whether a lane of curves also shows its match from the other side. */
gboolean ts_view_get_overlaid(TsView *view);
void ts_view_set_overlaid(TsView *view, gboolean is_overlaid);

/* A time in B, less the time in A that it is shown with. */
gint64 ts_view_get_offset(TsView *view);
void ts_view_set_offset(TsView *view, gint64 offset);

/* The offset that would align the sides. An error says which trace lacks `name`. TS_ALIGN_EVENT may scan the
 * events: ask a copy, in a worker. */
gboolean ts_view_find_alignment(TsView *view, TsAlignment alignment, const char *name, gint64 *offset,
                                GError **error);

/* Rows. A pane is a list of rows under one ruler; pane n's ruler is side n's. Paths come first, and then
 * pinned rows. */

guint ts_view_count_panes(TsView *view);
guint ts_view_count_rows(TsView *view, guint pane);
const TsRow *ts_view_get_row(TsView *view, guint pane, guint index);
int ts_view_get_height(TsView *view, guint pane);

/* Of the paths, which stay in sight while the other rows scroll. */
int ts_view_get_fixed_height(TsView *view, guint pane);

/* An index, or TS_NO_ROW. */
guint ts_view_row_at(TsView *view, guint pane, double y);
guint ts_view_find_row(TsView *view, guint pane, TsSide side, const char *key);

/* These go by key, so they hold for both sides. `key` may be a row's own. */
void ts_view_set_expanded(TsView *view, const char *key, gboolean is_expanded);
void ts_view_set_pinned(TsView *view, const char *key, gboolean is_pinned);
void ts_view_set_hidden(TsView *view, const char *key, gboolean is_hidden);
void ts_view_set_row_height(TsView *view, const char *key, int height); /* 0: its natural height */

/* The same for every row of its kind: all CPUs, or one lane under every CPU or every task. */
void ts_view_resize_kind(TsView *view, const TsRow *row, int height);

/* The height of a pane on screen, which decides how many CPUs start open, and which curves grow to fill. It is
 * 0 at first and in a copy, where every CPU starts open and nothing grows. */
void ts_view_set_room(TsView *view, int height);

/* Puts a row where another of the same parent is, or a pinned one where another pinned one is. Else FALSE. */
gboolean ts_view_move_row(TsView *view, guint pane, guint from, guint to);

guint ts_view_count_hidden(TsView *view);
void ts_view_show_hidden(TsView *view);

/* Forgets what was expanded, pinned, hidden, moved, resized and switched. */
void ts_view_reset_rows(TsView *view);

/* TsLaneSwitch for each name of lane listed so far. Free with g_array_unref(); its strings last as rows do. */
GArray *ts_view_list_switches(TsView *view);

/* Under every owner, whatever was shown or hidden under a single one. */
void ts_view_switch_lanes(TsView *view, const char *name, gboolean is_shown);

/* Keeps only the rows whose title, or task's tid, holds `text`, whatever its case. NULL or "" keeps all. */
void ts_view_search_rows(TsView *view, const char *text);

/* That text, by which the tables are narrowed too; or NULL. It changes with TS_CHANGED_ROWS. */
const char *ts_view_get_search(TsView *view);

/* The row that the search most likely means, or TS_NO_ROW. */
guint ts_view_find_best_row(TsView *view, guint pane);

/* Keeps only the rows that a list such as "cpu:0-3,task:duty*,util_avg" names: see docs/export.md. NULL keeps
 * all. It needs the lanes listed, so it blocks as ts_view_load() does. */
gboolean ts_view_choose_rows(TsView *view, const char *list, GError **error);

/* Loading. */

/* Has a worker list and load what the rows from `top` to `bottom` lack; TS_CHANGED_ROWS follows on this
 * thread's context. Cheap when nothing is lacking: call it before each paint, even while there are no rows. */
void ts_view_request_rows(TsView *view, guint pane, double top, double bottom);
gboolean ts_view_is_loading(TsView *view);

/* The blocking twin, for every row. FALSE if cancelled. */
gboolean ts_view_load(TsView *view, GCancellable *cancellable);
