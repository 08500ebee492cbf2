/* Hands items from one thread to a second, which takes them in order while the first makes more. */
#pragma once

#include <glib.h>

typedef void (*TsRelayFunc)(gconstpointer items, guint n, gpointer data);

typedef struct {
    char *next; /* in the batch that is being filled */
    char *end;
    gsize item_size;
} TsRelay;

/* With few items or one processor, the caller's thread runs `take` as well. The second thread has the caller's
 * current cancellable. */
TsRelay *ts_relay_new(gsize item_size, TsRelayFunc take, gpointer data);

/* Catches up first. */
void ts_relay_free(TsRelay *relay);

void ts_relay_hand_over(TsRelay *relay);

/* The place of the next item, to fill before any other call. */
static inline gpointer ts_relay_add(TsRelay *relay)
{
    if (G_UNLIKELY(relay->next == relay->end))
        ts_relay_hand_over(relay);
    relay->next += relay->item_size;
    return relay->next - relay->item_size;
}

/* Returns once every item has been taken. Until the next one is added, the caller may use what `take` does. */
void ts_relay_catch_up(TsRelay *relay);
