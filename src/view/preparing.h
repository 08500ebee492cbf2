/* What comes before a view's first picture: the outlines, with which the CPUs can be drawn, and the lists of
 * their lanes, so that those have their places. The lists are waited for only briefly. */
#pragma once

#include "view/view.h"

/* Starts work of TS_TURN_FIRST. TS_CHANGED_ROWS tells when the view is no longer preparing. */
void ts_view_prepare(TsView *view);
gboolean ts_view_is_preparing(TsView *view);

/* As ts_view_set_room(), for before the first picture, when nobody has rows that need to be told. */
void ts_view_foresee_room(TsView *view, int height);

/* The sentence that tells why rows could not be loaded, or NULL. None are tried until the rows next change. */
const char *ts_view_get_failure(TsView *view);
