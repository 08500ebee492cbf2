/* Slow work, where only the newest request matters. */
#pragma once

#include <gio/gio.h>

typedef struct {
    /* In a worker. It reads its request from `data` and leaves its result there. */
    void (*run)(gpointer data, GCancellable *cancellable);
    /* On the main thread, unless the work was cancelled. */
    void (*done)(gpointer owner, gpointer data);
    /* Frees what `data` holds, on either thread. */
    GDestroyNotify clear;
    gsize size; /* of `data` */
} TsWorkType;

/* Cancels the work in `slot` and starts this on a copy of `data`, taking what that holds. The slot is NULL
 * again once the work is done. The owner is not kept alive: it must cancel its slots before it goes. */
void ts_work_start(GCancellable **slot, const TsWorkType *type, gconstpointer data, gpointer owner);
void ts_work_cancel(GCancellable **slot);

/* Whether any work is under way that has not been cancelled. */
gboolean ts_work_is_pending(void);
