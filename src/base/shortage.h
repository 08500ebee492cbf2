/* How a program that has to go on, as the window does, meets a lack of memory or disk: the work that is short
 * is cancelled, and its cancellable tells why. */
#pragma once

#include <gio/gio.h>

/* From now on a shortage (base/room.h) cancels the thread's current cancellable. A thread with none goes on. */
void ts_cancel_on_shortage(void);

/* `cause` is a clause for people. The first one stays. */
void ts_cancel_with_cause(GCancellable *cancellable, const char *cause);

/* NULL unless it was cancelled that way. It lasts as long as `cancellable`. */
const char *ts_cancel_cause(GCancellable *cancellable);

/* Whether the heap can still grow by this much, and a thread can start. The heap has no other way to fail than
 * to end the program, so ask before it is needed. */
gboolean ts_has_headroom(gsize size);

/* Lowers the budget of bulk memory for good, if spending all of it would leave the heap less than `size`. */
void ts_keep_headroom(gsize size);

/* Whether the budget is all but spent, so that more bulk memory would lie in files. */
gboolean ts_budget_is_tight(void);
