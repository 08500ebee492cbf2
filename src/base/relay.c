#include "base/relay.h"

#include "base/parallel.h"

#include <gio/gio.h>

enum {
    BATCH_ITEMS = 2048,
    N_BATCHES = 16,
    CACHE_LINES = 128,
};

typedef struct {
    TsRelay filling;
    /* Apart from that, which changes with every item. */
    _Alignas(CACHE_LINES) GMutex lock;
    GCond changed;
    guint64 n_handed;
    guint64 n_taken;
    gboolean is_ending;
    char *batches;
    gsize batch_size;
    TsRelayFunc take;
    gpointer data;
    GCancellable *cancellable;
    gboolean may_start_thread;
    GThread *thread; /* or NULL */
} Relay;

static char *batch_at(const Relay *self, guint64 number)
{
    return self->batches + number % N_BATCHES * self->batch_size;
}

static void start_batch(Relay *self)
{
    self->filling.next = batch_at(self, self->n_handed);
    self->filling.end = self->filling.next + self->batch_size;
}

static gpointer take_batches(gpointer data)
{
    Relay *self = data;
    if (self->cancellable)
        g_cancellable_push_current(self->cancellable);
    g_mutex_lock(&self->lock);
    while (!self->is_ending) {
        if (self->n_taken == self->n_handed) {
            g_cond_wait(&self->changed, &self->lock);
            continue;
        }
        g_mutex_unlock(&self->lock);
        self->take(batch_at(self, self->n_taken), BATCH_ITEMS, self->data);
        g_mutex_lock(&self->lock);
        /* Waking a thread costs more than a batch is worth, so each waits for several. */
        if (self->n_handed - ++self->n_taken <= N_BATCHES / 2)
            g_cond_signal(&self->changed);
    }
    g_mutex_unlock(&self->lock);
    if (self->cancellable)
        g_cancellable_pop_current(self->cancellable);
    return NULL;
}

TsRelay *ts_relay_new(gsize item_size, TsRelayFunc take, gpointer data)
{
    Relay *self = g_aligned_alloc(1, sizeof *self, CACHE_LINES);
    *self = (Relay){
        .filling.item_size = item_size,
        .batches = g_aligned_alloc(N_BATCHES, BATCH_ITEMS * item_size, CACHE_LINES),
        .batch_size = BATCH_ITEMS * item_size,
        .take = take,
        .data = data,
        .may_start_thread = ts_parallel_width() > 1,
        .cancellable = g_cancellable_get_current(),
    };
    g_mutex_init(&self->lock);
    g_cond_init(&self->changed);
    start_batch(self);
    return &self->filling;
}

void ts_relay_hand_over(TsRelay *relay)
{
    Relay *self = (Relay *)relay;
    if (self->may_start_thread)
        self->thread = g_thread_try_new("ts-relay", take_batches, self, NULL);
    self->may_start_thread = FALSE;
    if (!self->thread) {
        ts_relay_catch_up(relay);
        return;
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    if (++self->n_handed - self->n_taken >= N_BATCHES / 4)
        g_cond_signal(&self->changed);
    while (self->n_handed - self->n_taken == N_BATCHES)
        g_cond_wait(&self->changed, &self->lock);
    start_batch(self);
}

void ts_relay_catch_up(TsRelay *relay)
{
    Relay *self = (Relay *)relay;
    g_mutex_lock(&self->lock);
    if (self->n_taken < self->n_handed)
        g_cond_signal(&self->changed);
    while (self->n_taken < self->n_handed)
        g_cond_wait(&self->changed, &self->lock);
    g_mutex_unlock(&self->lock);
    const char *first = batch_at(self, self->n_handed);
    self->take(first, (relay->next - first) / relay->item_size, self->data);
    start_batch(self);
}

void ts_relay_free(TsRelay *relay)
{
    Relay *self = (Relay *)relay;
    ts_relay_catch_up(relay);
    g_mutex_lock(&self->lock);
    self->is_ending = TRUE;
    g_cond_signal(&self->changed);
    g_mutex_unlock(&self->lock);
    if (self->thread)
        g_thread_join(self->thread);
    g_mutex_clear(&self->lock);
    g_cond_clear(&self->changed);
    g_aligned_free(self->batches);
    g_aligned_free(self);
}
