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
 * and "toast" (text) and "reveal-row" (side, key), which the window acts on. */
#pragma once

#include "view/view.h"

#define TS_TYPE_SESSION (ts_session_get_type())
G_DECLARE_FINAL_TYPE(TsSession, ts_session, TS, SESSION, GObject)

TsSession *ts_session_new(void);

/* The same one for the session's life. Its own calls do whatever the session has no call for. */
TsView *ts_session_view(TsSession *self);

/* 0, 1 or 2. */
guint ts_session_n_traces(TsSession *self);

/* NULL if the side is empty. */
TsTrace *ts_session_trace(TsSession *self, guint side);

/* Replaces the traces. `b`, or both, may be NULL. */
void ts_session_set_traces(TsSession *self, TsTrace *a, TsTrace *b);

/* The visible time. */
void ts_session_get_range(TsSession *self, guint side, gint64 *begin, gint64 *end);
void ts_session_set_range(TsSession *self, guint side, gint64 begin, gint64 end);

/* The range that the user chose, which tables answer for; FALSE if there is none. */
gboolean ts_session_get_selection(TsSession *self, guint side, gint64 *begin, gint64 *end);
void ts_session_set_selection(TsSession *self, guint side, gint64 begin, gint64 end);
void ts_session_clear_selection(TsSession *self);

/* An index into the side's tasks, or TS_NO_TASK. */
guint ts_session_picked_task(TsSession *self, guint side);
void ts_session_pick_task(TsSession *self, guint side, guint task);

/* The moment last clicked, or TS_NO_TIME. */
gint64 ts_session_cursor(TsSession *self, guint side);
void ts_session_set_cursor(TsSession *self, guint side, gint64 time);

/* Zooms to the target's time and outlines it, picks its task, and brings its lane into sight. It leaves the
 * selection alone and emits no "cursor-changed", so the table that was clicked stays as it is. */
void ts_session_show_target(TsSession *self, guint side, const TsTarget *target);

/* The same, but it keeps the zoom if the target can be made out at it, and does not scroll the lanes. */
void ts_session_step_to(TsSession *self, guint side, const TsTarget *target);

/* Plain text, shown briefly over the window. */
void ts_session_toast(TsSession *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
