/* Slow work, where only the newest request matters. These are called on the main thread. */
#pragma once

#include <gio/gio.h>

typedef enum {
    TS_TURN_FIRST = -1, /* the first picture needs it */
    TS_TURN_USUAL,
    TS_TURN_LAST, /* it writes a file, which cannot be taken back */
} TsWorkTurn;

typedef struct {
    /* In a worker. It reads its request from `data` and leaves its result there. */
    void (*run)(gpointer data, GCancellable *cancellable);
    /* On the main thread, unless the work was cancelled. */
    void (*done)(gpointer owner, gpointer data);
    /* Frees what `data` holds, on either thread. */
    GDestroyNotify clear;
    gsize size; /* of `data` */
    /* In place of `done` after a shortage (base/shortage.h), with a sentence that tells of it. If it is NULL,
     * the supervisor is told. It must not start the work again. */
    void (*failed)(gpointer owner, gpointer data, const char *message);
    TsWorkTurn turn;
    /* It runs with a holder of its own (base/holder.h), which goes with `data`. So after `done`, nothing but a
     * table may point into the layers that it got. */
    gboolean has_own_holder;
} TsWorkType;

/* Cancels the work in `slot` and starts this on a copy of `data`, taking what that holds. The slot is NULL
 * again once the work is done. The owner is not kept alive: it must cancel its slots before it goes. */
void ts_work_start(GCancellable **slot, const TsWorkType *type, gconstpointer data, gpointer owner);
void ts_work_cancel(GCancellable **slot);
void ts_work_cancel_all(void);

/* Whether any work is under way, or waits for its turn, that has not been cancelled. */
gboolean ts_work_is_pending(void);

/* Work of a later turn waits until it is admitted. At first all are. */
void ts_work_admit(TsWorkTurn latest);

/* Frees something large in a worker, once the main thread is idle. */
void ts_work_discard(gpointer thing, GDestroyNotify destroy);

typedef struct {
    /* Asked before each result is handed over. After FALSE, that work stays pending until it is cancelled. */
    gboolean (*vouch)(gpointer data);
    void (*tell_failure)(gpointer data, const char *message);
    /* When work has ended, and no other is pending. */
    void (*rest)(gpointer data);
    gpointer data;
} TsWorkSupervisor;

/* A program has one at a time. Only the one with that `data` is dismissed, and then all turns are admitted. */
void ts_work_supervise(TsWorkSupervisor supervisor);
void ts_work_dismiss_supervisor(gpointer data);
