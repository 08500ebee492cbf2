/* Each chunk is a sorted run. Time is cut into slices, and each slice is merged by one thread. */
#include "store/merge.h"

#include "base/bulk.h"
#include "base/files.h"
#include "base/ordering.h"
#include "base/parallel.h"

#include <errno.h>
#include <sys/mman.h>

#define NO_KEY G_MAXUINT64

enum {
    CHUNKS_PER_SLICE = 32,
    MAX_SLICES = 256,
    OUTPUT_EVENTS = 1 << 16,
    PREFETCH_DISTANCE = 16,
};

typedef struct {
    const TsChunkEntry *entry;
    const TsSlot *slots;
    guint16 *sorted_slots; /* NULL where the slots are in order */
    guint chunk;
} Run;

typedef struct {
    int fd;
    const TsStoreHeader *header;
    Run *runs; /* by first time */
    guint n_runs;
    guint n_slices;
    GMutex counting;
    guint64 *class_counts;
    guint n_classes;
    gint failure; /* an errno */
} Merge;

/* What is left of a run in one slice. */
typedef struct {
    Run run;
    guint position;
    guint end;
} Rest;

typedef struct {
    Merge *merge;
    guint64 n_before; /* events of the whole order */
    guint n;
    guint32 order[OUTPUT_EVENTS];
    guint16 classes[OUTPUT_EVENTS];
    guint32 class_counts[];
} Output;

static inline guint slot_at(const Run *run, guint position)
{
    return G_UNLIKELY(run->sorted_slots) ? run->sorted_slots[position] : position;
}

static inline gint64 time_at(const Run *run, guint position)
{
    return run->slots[slot_at(run, position)].time;
}

static int compare_slots(gconstpointer a, gconstpointer b, gpointer slots)
{
    return TS_COMPARE(((const TsSlot *)slots)[*(const guint16 *)a].time,
                      ((const TsSlot *)slots)[*(const guint16 *)b].time);
}

static void sort_run(guint job, gpointer data)
{
    Run *run = &((Merge *)data)->runs[job];
    if (run->entry->is_sorted)
        return;
    run->sorted_slots = ts_bulk_new(guint16, run->entry->n_events);
    for (guint i = 0; i < run->entry->n_events; i++)
        run->sorted_slots[i] = i;
    g_qsort_with_data(run->sorted_slots, run->entry->n_events, sizeof(guint16), compare_slots,
                      (gpointer)run->slots);
}

/* How many of the run's events come before the slice. */
static guint count_before(const Merge *merge, const Run *run, guint slice)
{
    if (slice == merge->n_slices)
        return run->entry->n_events;
    const gint64 time = merge->runs[(guint64)slice * merge->n_runs / merge->n_slices].entry->min_time;
    if (time <= run->entry->min_time)
        return 0;
    if (time > run->entry->max_time)
        return run->entry->n_events;
    return TS_BISECT(i, 0, run->entry->n_events, time_at(run, i) < time);
}

static void flush(Output *output)
{
    const TsStoreHeader *header = output->merge->header;
    const int fd = output->merge->fd;
    if (!ts_write_at(fd, output->order, output->n * sizeof(guint32),
                     header->order_offset + output->n_before * sizeof(guint32)) ||
        !ts_write_at(fd, output->classes, output->n * sizeof(guint16),
                     header->classes_offset + output->n_before * sizeof(guint16)))
        g_atomic_int_set(&output->merge->failure, errno);
    for (guint i = 0; i < output->n; i++)
        output->class_counts[output->classes[i]]++;
    output->n_before += output->n;
    output->n = 0;
}

/* A key is an event as one number: its time since `begin`, and then the rank of its run. */
typedef struct {
    gint64 begin;
    guint64 length;
    guint rank_bits;
} Keying;

static inline guint64 key_at(const Keying *keying, const Rest *rest, guint position, guint rank)
{
    if (G_UNLIKELY(position >= rest->end))
        return NO_KEY;
    const guint64 since = (guint64)time_at(&rest->run, position) - (guint64)keying->begin;
    return G_LIKELY(since <= keying->length) ? since << keying->rank_bits | rank : NO_KEY;
}

/* Puts out the events of `rests` up to the time `last`, or as far as a key reaches. The keys are the leaves of
 * a tree in which each node is the least of its two. Unlike a heap, that has no branch to guess. */
static void merge_until(Rest *rests, guint n, gint64 last, Output *output)
{
    gint64 begin = G_MAXINT64;
    for (guint rank = 0; rank < n; rank++)
        begin = MIN(begin, time_at(&rests[rank].run, rests[rank].position));
    if (last < begin)
        return;
    const guint rank_bits = g_bit_storage(n - 1);
    const gsize width = (gsize)1 << rank_bits;
    const Keying keying = {begin, MIN((guint64)last - (guint64)begin, NO_KEY >> (rank_bits + 1)), rank_bits};
    g_autofree guint64 *tree = g_new(guint64, 3 * width);
    /* Each run's key after that in the tree is ready, so that the next step need not wait for its slot. */
    guint64 *upcoming = tree + 2 * width;
    for (guint rank = 0; rank < width; rank++) {
        tree[width + rank] = rank < n ? key_at(&keying, &rests[rank], rests[rank].position, rank) : NO_KEY;
        upcoming[rank] = rank < n ? key_at(&keying, &rests[rank], rests[rank].position + 1, rank) : NO_KEY;
    }
    for (gsize node = width - 1; node > 0; node--)
        tree[node] = MIN(tree[2 * node], tree[2 * node + 1]);

    guint n_out = output->n;
    for (guint64 key = tree[1]; key != NO_KEY;) {
        const guint rank = key & (width - 1);
        Rest *rest = &rests[rank];
        const guint position = rest->position;
        const guint slot = slot_at(&rest->run, position);
        const guint16 class_id = rest->run.slots[slot].class_id;
        const guint32 place = rest->run.chunk << TS_CHUNK_BITS | slot;
        const guint64 later = key_at(&keying, rest, position + 2, rank);
        __builtin_prefetch(&rest->run.slots[slot] + PREFETCH_DISTANCE);
        key = upcoming[rank];
        for (gsize node = width + rank; node > 1; node /= 2) {
            tree[node] = key;
            key = MIN(key, tree[node ^ 1]);
        }
        upcoming[rank] = later;
        rest->position = position + 1;
        output->classes[n_out] = class_id;
        output->order[n_out++] = place;
        if (G_UNLIKELY(n_out == OUTPUT_EVENTS)) {
            output->n = n_out;
            flush(output);
            n_out = 0;
        }
    }
    output->n = n_out;
}

TS_DEFINE_ORDER(compare_chunks, Rest, TS_COMPARE(a->run.chunk, b->run.chunk))

/* A run joins only when its time is near, which keeps the tree about as small as the CPU count. */
static void merge_rests(Rest *rests, guint n_rests, Output *output)
{
    guint n_active = 0;
    for (guint next = 0; n_active > 0 || next < n_rests;) {
        for (const guint end = MIN(n_rests, next + 1 + n_active / 16); next < end; next++)
            rests[n_active++] = rests[next];
        /* Among equal times, the earlier chunk comes first. */
        qsort(rests, n_active, sizeof *rests, compare_chunks);
        if (next == n_rests)
            merge_until(rests, n_active, G_MAXINT64, output);
        else if (rests[next].run.entry->min_time > G_MININT64)
            merge_until(rests, n_active, rests[next].run.entry->min_time - 1, output);
        const guint n_before = n_active;
        n_active = 0;
        for (guint i = 0; i < n_before; i++)
            if (rests[i].position < rests[i].end)
                rests[n_active++] = rests[i];
    }
}

static void merge_slice(guint slice, gpointer data)
{
    Merge *merge = data;
    g_autofree Output *output = g_malloc0(sizeof(Output) + merge->n_classes * sizeof(guint32));
    g_autoptr(GArray) rests = TS_ARRAY_OF(Rest);
    output->merge = merge;
    for (const Run *run = merge->runs; run < merge->runs + merge->n_runs; run++) {
        const Rest rest = {*run, count_before(merge, run, slice), count_before(merge, run, slice + 1)};
        output->n_before += rest.position;
        if (rest.position < rest.end)
            g_array_append_val(rests, rest);
    }
    merge_rests((Rest *)rests->data, rests->len, output);
    flush(output);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&merge->counting);
    for (guint id = 0; id < merge->n_classes; id++)
        merge->class_counts[id] += output->class_counts[id];
}

TS_DEFINE_ORDER(compare_runs, Run, TS_COMPARE(a->entry->min_time, b->entry->min_time))

gboolean ts_merge_chunks(int fd, const TsStoreHeader *header, const TsChunkEntry *chunks, guint n_chunks,
                         guint64 *class_counts, guint n_classes)
{
    if (n_chunks == 0)
        return TRUE;
    guint8 *file = mmap(NULL, header->order_offset, PROT_READ, MAP_SHARED, fd, 0);
    if (file == MAP_FAILED)
        return FALSE;

    g_autofree Run *runs = g_new(Run, n_chunks);
    for (guint i = 0; i < n_chunks; i++)
        runs[i] = (Run){&chunks[i], (const TsSlot *)(file + chunks[i].offset), NULL, i};
    qsort(runs, n_chunks, sizeof *runs, compare_runs);

    Merge merge = {
        .fd = fd,
        .header = header,
        .runs = runs,
        .n_runs = n_chunks,
        .n_slices = CLAMP(n_chunks / CHUNKS_PER_SLICE, 1, MAX_SLICES),
        .n_classes = n_classes,
    };
    merge.class_counts = class_counts;
    g_mutex_init(&merge.counting);
    ts_parallel_for(n_chunks, sort_run, &merge);
    ts_parallel_for(merge.n_slices, merge_slice, &merge);
    g_mutex_clear(&merge.counting);

    for (guint i = 0; i < n_chunks; i++)
        ts_bulk_free(runs[i].sorted_slots);
    munmap(file, header->order_offset);
    errno = merge.failure;
    return merge.failure == 0;
}
