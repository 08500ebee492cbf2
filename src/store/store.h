/* A finished store: the events of one trace, mapped from a file. It never changes, so any thread may read it.
 */
#pragma once

#include "store/store-layout.h"

/* Properties. A reader sets those that its file tells. */
#define TS_PROPERTY_FORMAT "format"               /* "ctf", "dat", "text", "perfetto" or "perf" */
#define TS_PROPERTY_FORMAT_DETAIL "format-detail" /* for people: "trace.dat version 7, zstd" */
#define TS_PROPERTY_TRACER "tracer"               /* "ftrace", "lttng", "perf", "perfetto" or "timeslice" */
#define TS_PROPERTY_KERNEL "kernel"               /* the release, as `uname -r` prints it */
#define TS_PROPERTY_MACHINE "machine"
#define TS_PROPERTY_HOST "host"
#define TS_PROPERTY_CLOCK "clock"                     /* "local", "mono", "boot", "counter", ... */
#define TS_PROPERTY_CLOCK_IS_NOT_NS "clock-is-not-ns" /* present when times are cycles or counts */
#define TS_PROPERTY_RESOLUTION_NS "resolution-ns"     /* of the timestamps, in decimal; absent means 1 */
#define TS_PROPERTY_CPU_CAPACITIES "cpu-capacities"   /* one number per CPU, with commas */
#define TS_PROPERTY_CPU_CLUSTERS "cpu-clusters"       /* likewise */
#define TS_PROPERTY_CPU_NODES "cpu-nodes"             /* likewise */
#define TS_PROPERTY_CPU_TOP_KHZ "cpu-top-khz"         /* likewise; 0 for a CPU without one */
/* "a|b": the short names of the events that the tracer was told to record, whether or not they fired. */
#define TS_PROPERTY_ENABLED_EVENTS "enabled-events"
#define TS_PROPERTY_SIGNAL_GROUPS "signal-groups" /* of our recorder, as its --signals takes them */
#define TS_BLOB_CHOSEN_FILE "chosen-file" /* the file that was read, relative to the folder that was given */
#define TS_BLOB_KALLSYMS "kallsyms"       /* in the form of /proc/kallsyms */

typedef struct {
    const TsSlot *slots;
    const guint8 *records[2]; /* by a slot's is_lent */
    guint n_events;
    guint stream;
} TsChunk;

typedef struct {
    const char *name;
    guint buffer;
} TsStream;

typedef struct {
    gint32 tid;
    gint32 tgid;      /* or TS_NO_PID */
    const char *name; /* may be empty */
} TsTaskNote;

typedef struct {
    guint n_events; /* with track events */
    guint n_cpus;
    gint64 first_time; /* both 0 without events */
    gint64 last_time;
    const guint32 *order;
    const guint16 *class_ids; /* of the events in time order: the cheapest way to pass over them */
    guint n_chunks;
    TsChunk *chunks; /* stream after stream, each in its file's order */
    guint n_streams;
    TsStream *streams;
    guint n_classes;
    TsClass *classes; /* some may have no events */
    guint n_losses;
    TsLoss *losses; /* by begin, within the trace's ends */
    guint n_task_notes;
    TsTaskNote *task_notes;
    const char **warnings; /* ends with NULL */

    TsLoan *loan; /* NULL if all records are in the store's own file */
    GMappedFile *file;
    GVariant *directory;
    GVariant *blobs;
} TsStore;

/* Maps the store in `fd`, which stays the caller's. */
TsStore *ts_store_open(int fd, GError **error);
void ts_store_free(TsStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsStore, ts_store_free)

/* NULL where the trace does not tell. */
const char *ts_store_property(const TsStore *store, const char *key);

/* Empty where the trace has none. */
TsText ts_store_blob(const TsStore *store, const char *key);

/* Whether there is an event whose short name is one of `spellings` ("a|b"). */
gboolean ts_store_has_event(const TsStore *store, const char *spellings);

/* Stands for a buffer of only that class, in a loss that leaves all other events whole. */
guint32 ts_buffer_of_class(const char *name);

/* The set of buffers that hold an event of a wanted class; `is_wanted` is indexed by class. */
GHashTable *ts_store_find_buffers(const TsStore *store, const gboolean *is_wanted);

/* The index of the first event at or after `time`; n_events if there is none. */
guint ts_store_find_time(const TsStore *store, gint64 time);

static inline TsEvent ts_chunk_event(const TsStore *store, const TsChunk *chunk, guint position)
{
    const TsSlot *slot = &chunk->slots[position];
    const guint8 *record = chunk->records[slot->is_lent] + slot->offset;
    guint32 size = slot->size;
    if (G_UNLIKELY(size == 0))
        memcpy(&size, record - sizeof size, sizeof size);
    return (TsEvent){slot->time, &store->classes[slot->class_id], record, size, slot->cpu};
}

/* `index` counts in time order, here and wherever an event is referred to. */
static inline const TsChunk *ts_store_chunk_of(const TsStore *store, guint index)
{
    return &store->chunks[store->order[index] >> TS_CHUNK_BITS];
}

/* Time, class and CPU alone, without touching the record. */
static inline const TsSlot *ts_store_slot(const TsStore *store, guint index)
{
    return &ts_store_chunk_of(store, index)->slots[store->order[index] & (TS_CHUNK_EVENTS - 1)];
}

static inline TsEvent ts_store_event(const TsStore *store, guint index)
{
    return ts_chunk_event(store, ts_store_chunk_of(store, index), store->order[index] & (TS_CHUNK_EVENTS - 1));
}
