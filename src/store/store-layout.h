/* The store's file: a header, chunks in the order they were finished, the merged order, its classes, the
 * directory. It is in this machine's byte order and is never exchanged. */
#pragma once

#include "store/event.h"
#include "store/loan.h"

#define TS_STORE_MAGIC "TSSTORE2"
#define TS_CHUNK_BITS 13
#define TS_CHUNK_EVENTS (1U << TS_CHUNK_BITS)
#define TS_MAX_CHUNKS (1U << (32 - TS_CHUNK_BITS))
#define TS_MAX_CLASSES G_MAXUINT16
#define TS_MAX_RECORD_SIZE (16U << 20)

typedef struct {
    char magic[8];
    guint64 n_events;
    guint64 order_offset;   /* of n_events values of chunk << TS_CHUNK_BITS | slot */
    guint64 classes_offset; /* of n_events class ids in that order */
    guint64 directory_offset;
    guint64 directory_size;
    TsFileStamp lender; /* of the file that holds the lent records; zeros if there are none */
} TsStoreHeader;

#define TS_OFFSET_BITS 21
#define TS_SIZE_BITS 10

/* The blob that holds the path of the file which lends records. */
#define TS_PROPERTY_LENDER "lender"

/* A chunk is a slot per event, and then the records that are not lent. */
typedef struct {
    gint64 time;
    guint32 offset : TS_OFFSET_BITS; /* from the chunk's first record of its kind */
    guint32 is_lent : 1;
    guint32 size : TS_SIZE_BITS; /* 0 if it is too large: then it stands in 32 bits before the record */
    guint16 class_id;
    guint16 cpu;
} TsSlot;

typedef struct {
    guint64 offset;
    guint64 lent_offset; /* in the lender */
    gint64 min_time;
    gint64 max_time;
    guint32 n_events;
    guint32 stream;
    guint32 sequence; /* within the stream */
    guint32 is_sorted;
} TsChunkEntry;

#define TS_UNKNOWN_COUNT (-1)

/* Why a trace does not show a CPU. A reader can tell the first three; the model finds the others. */
typedef enum {
    TS_GAP_LOST,         /* the tracer dropped events, or the file is damaged */
    TS_GAP_LATE_START,   /* a ring buffer or a snapshot holds only the CPU's later events */
    TS_GAP_EARLY_END,    /* its buffer filled up and took no more */
    TS_GAP_UNTRACED,     /* it has no events, though tasks ran there */
    TS_GAP_SILENT,       /* it has no events, and nothing shows that it had work */
    TS_GAP_ONE_PROCESS,  /* only some tasks were traced, and none of them is known to have had it */
    TS_GAP_CONTRADICTED, /* the switch after this names another task than the one running */
    TS_GAP_OFFLINE,
    TS_GAP_SUSPENDED,
    TS_GAP_UNMARKED, /* the file marks no loss, but a plugin knows that events are missing */
    TS_GAP_SKIPPED,  /* the kernel skipped a hook of our recorder, so one kind of event is missing */
    TS_N_GAP_CAUSES,
} TsGapCause;

/* Events are missing between two times. G_MININT64 and G_MAXINT64 stand for the trace's ends. */
typedef struct {
    gint64 begin;
    gint64 end;
    gint64 count;   /* or TS_UNKNOWN_COUNT */
    guint32 cpu;    /* TS_NO_CPU: any */
    guint32 buffer; /* as its streams have, or ts_buffer_of_class() */
    TsGapCause cause;
} TsLoss;

/* The directory is one GVariant: the number of CPUs, classes, their counts, streams, chunk entries, losses,
 * task notes, warnings, and named blobs. */
#define TS_FIELD_VARIANT "(^ayuuuuuu)"
#define TS_CLASS_VARIANT "(^ay^ay^ayu@a(ayuuuuuu))"
#define TS_CLASS_TYPE "(ayayayua(ayuuuuuu))"
#define TS_STREAMS_TYPE "a(su)"
#define TS_TASK_NOTES_TYPE "a(iis)"
#define TS_DIRECTORY_TYPE "(ua" TS_CLASS_TYPE "ay" TS_STREAMS_TYPE "ayay" TS_TASK_NOTES_TYPE "asa{sv})"
