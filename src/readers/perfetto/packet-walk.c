/* The file is read in windows, and a window in batches of packets. While one window is handed over, the next is
 * unpacked. A window ends when its memory is spent, so the heap does not grow with the file. */
#include "readers/perfetto/packet-walk.h"

#include "base/containers.h"
#include "base/parallel.h"

enum {
    MAX_BATCHES = 64,
    WINDOW_MEMORY = 32 << 20,
    MAX_PACKET_MEMORY = 256 << 20,
    /* A batch stops at a packet that takes it past either of these. */
    MAX_BATCH_MEMORY = 32 << 20,
    MAX_BATCH_INFLATED_SIZE = 8 << 20,
};

typedef struct {
    GArray *packets; /* TsPacket */
    TsText rest;     /* what is not unpacked */
} Batch;

typedef struct {
    TsUnpacker *unpackers; /* one for each thread */
    Batch batches[MAX_BATCHES];
    guint n_batches;
    gsize memory;
} Window;

typedef struct {
    const TsPacketWalk *walk;
    TsText file;
    Window *ready;
    Window *next;

    GMutex lock;      /* for these two, and the counts of the next window */
    TsText uncut;     /* what no batch has */
    TsPacketsEnd end; /* why no more can be cut */

    TsUnpacker unpacker; /* for what batches leave */
    gboolean is_stopped;
    const char *too_large; /* the packet that inflates to too much, or NULL */
} Walker;

typedef struct {
    GArray *packets;
    TsArena *arena;
} Collector;

/* At least one packet, if there is one. */
static TsText cut_packets(Walker *self)
{
    const char *start = self->uncut.bytes;
    TsText packet;
    while (self->uncut.length && self->end == TS_PACKETS_ENDED &&
           (gsize)(self->uncut.bytes - start) <= self->walk->batch_size)
        self->end = ts_take_packet(&self->uncut, &packet);
    return ts_text_between(start, self->uncut.bytes);
}

/* NULL if the window is full, or the file at its end. `spent` is the memory of the thread's last batch. */
static Batch *claim_batch(Walker *self, gsize spent)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    Window *window = self->next;

    window->memory += spent;
    if (window->memory >= WINDOW_MEMORY || window->n_batches == MAX_BATCHES)
        return NULL;
    Batch *batch = &window->batches[window->n_batches];
    batch->rest = cut_packets(self);
    if (!batch->rest.length)
        return NULL;
    window->n_batches++;
    return batch;
}

/* Stops at a packet that looks damaged only for want of room. */
static gboolean collect(const TsPacket *packet, gpointer data)
{
    const Collector *collector = data;
    if (collector->arena->has_refused || collector->arena->allowance < sizeof *packet)
        return FALSE;
    collector->arena->allowance -= sizeof *packet;
    g_array_append_vals(collector->packets, packet, 1);
    return TRUE;
}

/* Takes the first of `packets`. It is checked again, since the file may have changed after it was cut. */
static TsUnpackingEnd unpack_first(const Walker *self, TsUnpacker *unpacker, TsText *packets, TsPacketFunc func,
                                   gpointer data)
{
    const gsize offset = packets->bytes - self->file.bytes;
    TsText bytes;
    if (ts_take_packet(packets, &bytes) != TS_PACKETS_ENDED)
        bytes = ts_take(packets, packets->length);
    return ts_unpack_packet(unpacker, bytes, offset, func, data);
}

/* Returns the memory that it took. */
static gsize unpack_batch(const Walker *self, TsUnpacker *unpacker, Batch *batch)
{
    Collector collector = {.packets = TS_ARRAY_OF(TsPacket), .arena = &unpacker->arena};

    batch->packets = collector.packets;
    unpacker->arena.allowance = MAX_BATCH_MEMORY;
    unpacker->arena.has_refused = FALSE;
    for (TsText rest = batch->rest; rest.length; batch->rest = rest) {
        const guint n_before = batch->packets->len;
        if (unpack_first(self, unpacker, &rest, collect, &collector) != TS_UNPACKING_DONE) {
            g_array_set_size(batch->packets, n_before);
            break;
        }
    }
    return MAX_BATCH_MEMORY - unpacker->arena.allowance;
}

static void unpack_batches(Walker *self, TsUnpacker *shared)
{
    /* Neighbours in the array share cache lines. */
    TsUnpacker unpacker = *shared;
    ts_arena_reset(&unpacker.arena, 0);
    for (Batch *batch = claim_batch(self, 0); batch;)
        batch = claim_batch(self, unpack_batch(self, &unpacker, batch));
    *shared = unpacker;
}

static void let_go(const Walker *self)
{
    if (self->walk->let_go)
        self->walk->let_go(self->walk->data);
}

static gboolean hand_over_alone(const TsPacket *packet, gpointer data)
{
    Walker *self = data;
    const gboolean goes_on = self->walk->take(packet, self->walk->data);
    let_go(self);
    ts_arena_reset(&self->unpacker.arena, MAX_PACKET_MEMORY);
    return goes_on;
}

static void walk_alone(Walker *self, TsText packets)
{
    while (packets.length && !self->is_stopped) {
        const char *start = packets.bytes;
        ts_arena_reset(&self->unpacker.arena, MAX_PACKET_MEMORY);
        const TsUnpackingEnd end = unpack_first(self, &self->unpacker, &packets, hand_over_alone, self);
        self->is_stopped = end != TS_UNPACKING_DONE;
        if (end == TS_UNPACKING_TOO_LARGE)
            self->too_large = start;
    }
}

static void hand_over_window(Walker *self)
{
    const Window *window = self->ready;
    for (const Batch *batch = window->batches; batch < window->batches + window->n_batches; batch++) {
        for (guint i = 0; i < batch->packets->len && !self->is_stopped; i++)
            self->is_stopped = !self->walk->take(&g_array_index(batch->packets, TsPacket, i), self->walk->data);
        walk_alone(self, batch->rest);
    }
    let_go(self);
}

static void run_job(guint job, gpointer data)
{
    Walker *self = data;
    if (job == 0)
        hand_over_window(self);
    else
        unpack_batches(self, &self->next->unpackers[job - 1]);
}

static void empty_window(Window *window)
{
    for (guint i = 0; i < window->n_batches; i++)
        g_array_unref(window->batches[i].packets);
    window->n_batches = 0;
    window->memory = 0;
}

static void init_window(Window *window, guint n_threads)
{
    window->unpackers = g_new(TsUnpacker, n_threads);
    for (guint i = 0; i < n_threads; i++)
        window->unpackers[i] = (TsUnpacker){.max_inflated_size = MAX_BATCH_INFLATED_SIZE};
}

static void clear_window(Window *window, guint n_threads)
{
    empty_window(window);
    for (guint i = 0; i < n_threads; i++)
        ts_unpacker_clear(&window->unpackers[i]);
    g_free(window->unpackers);
}

static void walk_in_windows(Walker *self)
{
    const guint n_threads = ts_parallel_width();
    Window windows[2] = {0};

    g_mutex_init(&self->lock);
    init_window(self->ready = &windows[0], n_threads);
    init_window(self->next = &windows[1], n_threads);
    do {
        ts_parallel_for(1 + n_threads, run_job, self);
        Window *done = self->ready;
        empty_window(done);
        self->ready = self->next;
        self->next = done;
    } while (self->ready->n_batches > 0 && !self->is_stopped);
    clear_window(g_steal_pointer(&self->ready), n_threads);
    clear_window(g_steal_pointer(&self->next), n_threads);
    g_mutex_clear(&self->lock);
}

TsPacketsEnd ts_walk_packets(TsText file, const TsPacketWalk *walk, gsize *end_offset)
{
    Walker self = {.walk = walk, .file = file, .uncut = file, .unpacker.max_inflated_size = TS_MAX_PACKET_SIZE};

    if (walk->batch_size == TS_NO_BATCHES) {
        while (self.uncut.length && self.end == TS_PACKETS_ENDED && !self.is_stopped)
            walk_alone(&self, cut_packets(&self));
    } else {
        walk_in_windows(&self);
    }
    ts_unpacker_clear(&self.unpacker);
    *end_offset = (self.too_large ? self.too_large : self.uncut.bytes) - file.bytes;
    return self.too_large ? TS_PACKETS_TOO_LARGE : self.is_stopped ? TS_PACKETS_ENDED : self.end;
}
