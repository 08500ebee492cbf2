/* Keeps alive whatever a thread borrows while it is that thread's current holder, so that code which passes
 * plain pointers around needs to know nothing of lifetimes. Threads may share one. */
#pragma once

#include <glib.h>

typedef struct TsHolder TsHolder;

TsHolder *ts_holder_new(void);

/* Both take NULL too. */
TsHolder *ts_holder_ref(TsHolder *holder);
void ts_holder_unref(TsHolder *holder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsHolder, ts_holder_unref)

/* `release` is called when the holder goes. FALSE, and it is not called again, if it has `thing` already. */
gboolean ts_holder_add(TsHolder *holder, gpointer thing, GDestroyNotify release);

/* NULL if this thread has none. What it borrows then has to last as long as its lender. */
TsHolder *ts_holder_current(void);

/* Makes `holder`, or none for NULL, this thread's current one. Returns the one before, to be put back. */
TsHolder *ts_holder_swap(TsHolder *holder);
