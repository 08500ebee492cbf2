/* Each chunk is a sorted run. Time is cut into slices, and each slice is merged by one thread. */
#include "store/merge.h"

#include "base/files.h"
#include "base/ordering.h"
#include "base/parallel.h"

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
    guint32 first_place;
} Run;

typedef struct {
    gint64 time;
    guint32 place;
    guint32 position;
    guint32 end;
    const Run *run;
} Cursor;

typedef struct {
    int fd;
    guint64 order_offset;
    Run *runs; /* by first time */
    guint n_runs;
    guint n_slices;
    gint failure; /* an errno */
} Merge;

static inline guint slot_at(const Run *run, guint position)
{
    return run->sorted_slots ? run->sorted_slots[position] : position;
}

static inline void load(Cursor *cursor)
{
    const guint slot = slot_at(cursor->run, cursor->position);
    cursor->time = cursor->run->slots[slot].time;
    cursor->place = cursor->run->first_place | slot;
}

static inline gboolean precedes(const Cursor *a, const Cursor *b)
{
    return a->time < b->time || (a->time == b->time && a->place < b->place);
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
    guint low = 0;
    guint high = run->entry->n_events;
    if (slice == merge->n_slices)
        return high;
    const gint64 time = merge->runs[(guint64)slice * merge->n_runs / merge->n_slices].entry->min_time;
    if (time <= run->entry->min_time)
        return 0;
    if (time > run->entry->max_time)
        return high;
    while (low < high) {
        const guint middle = (low + high) / 2;
        if (run->slots[slot_at(run, middle)].time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void heap_push(Cursor *heap, guint size, Cursor cursor)
{
    guint at = size;
    for (; at > 0 && precedes(&cursor, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = cursor;
}

static inline void heap_replace_top(Cursor *heap, guint size, Cursor cursor)
{
    guint at = 0;
    for (guint child = 1; child < size; child = 2 * at + 1) {
        child += child + 1 < size && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &cursor))
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = cursor;
}

static void merge_slice(guint slice, gpointer data)
{
    Merge *merge = data;
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Cursor));
    guint64 offset = merge->order_offset;

    for (const Run *run = merge->runs; run < merge->runs + merge->n_runs; run++) {
        Cursor part = {.run = run,
                       .position = count_before(merge, run, slice),
                       .end = count_before(merge, run, slice + 1)};
        offset += part.position * sizeof(guint32);
        if (part.position < part.end) {
            load(&part);
            g_array_append_val(parts, part);
        }
    }

    /* A run joins the heap only when its time has come, which keeps the heap about as small as the CPU count.
     */
    g_autofree Cursor *heap = g_new(Cursor, parts->len);
    g_autofree guint32 *output = g_new(guint32, OUTPUT_EVENTS);
    guint size = 0;
    guint joined = 0;
    guint filled = 0;
    while (size > 0 || joined < parts->len) {
        if (joined < parts->len &&
            (size == 0 || g_array_index(parts, Cursor, joined).run->entry->min_time <= heap[0].time)) {
            heap_push(heap, size++, g_array_index(parts, Cursor, joined++));
            continue;
        }
        Cursor top = heap[0];
        output[filled++] = top.place;
        if (++top.position < top.end)
            load(&top);
        else
            top = heap[--size];
        heap_replace_top(heap, size, top);

        if (filled == OUTPUT_EVENTS || (size == 0 && joined == parts->len)) {
            if (!ts_write_at(merge->fd, output, filled * sizeof(guint32), offset))
                g_atomic_int_set(&merge->failure, errno);
            offset += filled * sizeof(guint32);
            filled = 0;
        }
    }
}

static int compare_runs(const void *a, const void *b)
{
    return TS_COMPARE(((const Run *)a)->entry->min_time, ((const Run *)b)->entry->min_time);
}

gboolean ts_merge_chunks(int fd, const TsChunkEntry *chunks, guint n_chunks, guint64 order_offset)
{
    if (n_chunks == 0)
        return TRUE;
    guint8 *file = mmap(NULL, order_offset, PROT_READ, MAP_SHARED, fd, 0);
    if (file == MAP_FAILED)
        return FALSE;

    g_autofree Run *runs = g_new(Run, n_chunks);
    for (guint i = 0; i < n_chunks; i++)
        runs[i] = (Run){&chunks[i], (const TsSlot *)(file + chunks[i].offset), NULL, i << TS_CHUNK_BITS};
    qsort(runs, n_chunks, sizeof *runs, compare_runs);

    Merge merge = {fd, order_offset, runs, n_chunks, CLAMP(n_chunks / CHUNKS_PER_SLICE, 1, MAX_SLICES), 0};
    ts_parallel_for(n_chunks, sort_run, &merge);
    ts_parallel_for(merge.n_slices, merge_slice, &merge);

    for (guint i = 0; i < n_chunks; i++)
        g_free(runs[i].sorted_slots);
    munmap(file, order_offset);
    errno = merge.failure;
    return merge.failure == 0;
}
