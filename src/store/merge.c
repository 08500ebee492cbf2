/* Each chunk is a sorted run. Time is cut into slices, and each slice is merged by one thread. */
#include "store/merge.h"

#include "base/files.h"
#include "base/ordering.h"
#include "base/parallel.h"
#include "base/time-heap.h"

#include <errno.h>
#include <sys/mman.h>

enum {
    CHUNKS_PER_SLICE = 64,
    MAX_SLICES = 256,
    OUTPUT_EVENTS = 1 << 16,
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
    GMutex counting;
    guint64 *class_counts;
    guint n_classes;
    Run *runs; /* by first time */
    guint n_runs;
    guint n_slices;
    gint failure; /* an errno */
} Merge;

static inline guint slot_at(const Run *run, guint position)
{
    return run->sorted_slots ? run->sorted_slots[position] : position;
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
    run->sorted_slots = g_new(guint16, run->entry->n_events);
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

static void write_out(Merge *merge, guint64 first, const guint32 *order, const guint16 *classes, guint n)
{
    if (!ts_write_at(merge->fd, order, n * sizeof *order,
                     merge->header->order_offset + first * sizeof *order) ||
        !ts_write_at(merge->fd, classes, n * sizeof *classes,
                     merge->header->classes_offset + first * sizeof *classes))
        g_atomic_int_set(&merge->failure, errno);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&merge->counting);
    for (guint i = 0; i < n; i++)
        merge->class_counts[classes[i]]++;
}

static void merge_slice(guint slice, gpointer data)
{
    Merge *merge = data;
    g_autofree TsTimeEntry *starts = g_new(TsTimeEntry, merge->n_runs);
    g_autofree guint *ends = g_new(guint, merge->n_runs);
    guint n_starts = 0;
    guint64 n_before = 0;

    for (guint i = 0; i < merge->n_runs; i++) {
        const Run *run = &merge->runs[i];
        const guint first = count_before(merge, run, slice);
        ends[i] = count_before(merge, run, slice + 1);
        n_before += first;
        if (first < ends[i])
            starts[n_starts++] =
                (TsTimeEntry){.time = time_at(run, first), .turn = run->chunk, .track = i, .position = first};
    }

    /* A run joins the heap only when its time has come, which keeps the heap about as small as the CPU count.
     */
    g_autoptr(TsTimeHeap) heap = ts_time_heap_new(n_starts);
    g_autofree guint32 *output = g_new(guint32, OUTPUT_EVENTS);
    g_autofree guint16 *classes = g_new(guint16, OUTPUT_EVENTS);
    guint joined = 0;
    guint filled = 0;
    while (heap->n > 0 || joined < n_starts) {
        if (joined < n_starts &&
            merge->runs[starts[joined].track].entry->min_time <= ts_time_heap_earliest(heap)) {
            ts_time_heap_push(heap, starts[joined++]);
            continue;
        }
        const TsTimeEntry first = heap->entries[0];
        const Run *run = &merge->runs[first.track];
        classes[filled] = run->slots[slot_at(run, first.position)].class_id;
        output[filled++] = run->chunk << TS_CHUNK_BITS | slot_at(run, first.position);
        if (first.position + 1 < ends[first.track])
            ts_time_heap_advance(heap, time_at(run, first.position + 1));
        else
            ts_time_heap_remove_first(heap);

        if (filled == OUTPUT_EVENTS || (heap->n == 0 && joined == n_starts)) {
            write_out(merge, n_before, output, classes, filled);
            n_before += filled;
            filled = 0;
        }
    }
}

TS_DEFINE_ORDER(compare_runs, Run, TS_COMPARE(a->entry->min_time, b->entry->min_time))

gboolean ts_merge_chunks(int fd, const TsStoreHeader *header, const TsChunkEntry *chunks, guint n_chunks,
                         guint64 *class_counts, guint n_classes)
{
    const guint64 order_offset = header->order_offset;
    if (n_chunks == 0)
        return TRUE;
    guint8 *file = mmap(NULL, order_offset, PROT_READ, MAP_SHARED, fd, 0);
    if (file == MAP_FAILED)
        return FALSE;

    g_autofree Run *runs = g_new(Run, n_chunks);
    for (guint i = 0; i < n_chunks; i++)
        runs[i] = (Run){&chunks[i], (const TsSlot *)(file + chunks[i].offset), NULL, i};
    qsort(runs, n_chunks, sizeof *runs, compare_runs);

    Merge merge = {.fd = fd,
                   .header = header,
                   .n_classes = n_classes,
                   .runs = runs,
                   .n_runs = n_chunks,
                   .n_slices = CLAMP(n_chunks / CHUNKS_PER_SLICE, 1, MAX_SLICES)};
    merge.class_counts = class_counts;
    ts_parallel_for(n_chunks, sort_run, &merge);
    ts_parallel_for(merge.n_slices, merge_slice, &merge);

    for (guint i = 0; i < n_chunks; i++)
        g_free(runs[i].sorted_slots);
    munmap(file, order_offset);
    errno = merge.failure;
    return merge.failure == 0;
}
