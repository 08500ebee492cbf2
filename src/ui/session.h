/* What one window shows: one or two traces, and the view of them. The timeline, the panel and the dialogs all
 * change it through these calls and follow its signals. Main thread only.
 *
 * A side is 0 for the only or first trace (A) and 1 for the second (B). Times are on that side's own clock.
 *
 * Signals, none with arguments:
 *   "traces-changed"     a trace came or went, or the two were swapped; read everything again
 *   "range-changed"      on every frame of a pan or zoom
 *   "selection-changed"  on every frame of a drag
 *   "pick-changed"       the picked task
 *   "cursor-changed"     the moment last clicked on the timeline
 *   "filter-changed"     the event filter's text
 *   "lanes-changed"      which lanes there are, their order, size or content
 *   "markers-changed"
 * and "toast", with the text. */
#pragma once

#include "lanes/lane.h"

#define TS_TYPE_SESSION (ts_session_get_type())
G_DECLARE_FINAL_TYPE(TsSession, ts_session, TS, SESSION, GObject)

TsSession *ts_session_new(void);

/* Borrowed until "traces-changed". To draw or export from it; change it only through the session. */
struct TsView *ts_session_view(TsSession *self);

/* 0, 1 or 2. */
guint ts_session_n_traces(TsSession *self);

/* NULL if the side is empty. */
TsTrace *ts_session_trace(TsSession *self, guint side);

/* Replaces the traces and starts a fresh view. `b` may be NULL. */
void ts_session_set_traces(TsSession *self, TsTrace *a, TsTrace *b);

/* The visible time. */
void ts_session_get_range(TsSession *self, guint side, gint64 *begin, gint64 *end);
void ts_session_set_range(TsSession *self, guint side, gint64 begin, gint64 end);

/* FALSE if nothing is selected. */
gboolean ts_session_get_selection(TsSession *self, guint side, gint64 *begin, gint64 *end);
void ts_session_set_selection(TsSession *self, guint side, gint64 begin, gint64 end);
void ts_session_clear_selection(TsSession *self);

/* An index into the side's tasks, or TS_NO_TASK. */
guint ts_session_picked_task(TsSession *self, guint side);
void ts_session_pick_task(TsSession *self, guint side, guint task);

/* The moment last clicked, or TS_NO_TIME. */
gint64 ts_session_cursor(TsSession *self, guint side);
void ts_session_set_cursor(TsSession *self, guint side, gint64 time);

/* Zooms to the target's time and outlines it, picks its task, and brings its lane into sight. It leaves the selection
 * alone and emits no "cursor-changed", so the table that was clicked stays as it is. */
void ts_session_show_target(TsSession *self, guint side, const TsTarget *target);

/* The event filter, which saved views keep. Never NULL. */
const char *ts_session_filter(TsSession *self);
void ts_session_set_filter(TsSession *self, const char *filter);

/* Shows a lane that no provider lists, such as a plotted field, and loads it. Takes a reference. */
void ts_session_add_lane(TsSession *self, guint side, TsLane *lane);

/* Shows a TS_LANE_INSTANTS lane as the ticks of the search's matches; NULL removes them. Takes a reference. */
void ts_session_set_matches(TsSession *self, guint side, TsLane *matches);

/* Plain text, shown briefly over the window. */
void ts_session_toast(TsSession *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
