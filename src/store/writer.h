/* Fills a store. All calls on a TsStoreWriter are thread-safe; a TsStreamWriter belongs to one thread at a
 * time. A failed write or a passed limit is remembered and reported by ts_store_writer_finish(). */
#pragma once

#include "store/store-layout.h"

typedef struct TsStoreWriter TsStoreWriter;

typedef struct {
    TsStoreWriter *store;
    guint index;
    guint n_chunks;
    TsSlot *slots;
    guint n_slots;
    guint slot_room;
    guint8 *records;
    guint32 used;
    guint32 room;
    const guint8 *first_lent; /* of this chunk, or NULL */
} TsStreamWriter;

/* `fd` is an empty file open for reading and writing. It stays the caller's. */
TsStoreWriter *ts_store_writer_new(int fd);
void ts_store_writer_free(TsStoreWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsStoreWriter, ts_store_writer_free)

/* Copies `klass` and returns its id; an equal class gives the same id. Takes a lock, so keep the id. */
guint ts_store_writer_add_class(TsStoreWriter *writer, const TsClass *klass);

/* Events need not come in time order. Among equal times, a stream added earlier comes first, and then the order
 * of appending. Streams of one name are consecutive parts of one. `buffer` numbers the ftrace instance or LTTng
 * channel, so that a loss in one does not put another in doubt. The writer owns the result. */
TsStreamWriter *ts_store_writer_add_stream(TsStoreWriter *writer, const char *name, guint buffer);

void ts_stream_writer_make_room(TsStreamWriter *stream, guint32 size);

/* Adds an event and returns its record to fill, unaligned and valid until the next call. `size` includes the
 * TsRecordHeader and is at most TS_MAX_RECORD_SIZE; `cpu` is below TS_MAX_CPUS, or TS_NO_CPU. */
static inline guint8 *ts_stream_writer_append(TsStreamWriter *stream, gint64 time, guint cpu, guint class_id,
                                              guint32 size)
{
    if (G_UNLIKELY(stream->n_slots == stream->slot_room || size + sizeof size > stream->room - stream->used))
        ts_stream_writer_make_room(stream, size);
    const gboolean is_large = size >> TS_SIZE_BITS;
    if (G_UNLIKELY(is_large)) {
        memcpy(stream->records + stream->used, &size, sizeof size);
        stream->used += sizeof size;
    }
    stream->slots[stream->n_slots++] = (TsSlot){
        .time = time, .offset = stream->used, .size = is_large ? 0 : size, .class_id = class_id, .cpu = cpu};
    stream->used += size;
    return stream->records + stream->used - size;
}

/* Lets the store refer to records in the trace's own file, which is mapped at `bytes`, rather than copy them.
 * Returns whether it will: a file that was written only just now is not trusted. Call before any stream is
 * added.
 */
gboolean ts_store_writer_borrow(TsStoreWriter *writer, const char *path, TsFileStamp stamp,
                                const guint8 *bytes);

void ts_stream_writer_make_room_to_refer(TsStreamWriter *stream, const guint8 *record);

/* Adds an event whose whole record lies in the file that was borrowed. */
static inline void ts_stream_writer_refer(TsStreamWriter *stream, gint64 time, guint cpu, guint class_id,
                                          const guint8 *record, guint32 size)
{
    if (G_UNLIKELY(size >> TS_SIZE_BITS)) {
        memcpy(ts_stream_writer_append(stream, time, cpu, class_id, size), record, size);
        return;
    }
    if (G_UNLIKELY(stream->n_slots == stream->slot_room || !stream->first_lent ||
                   (gsize)(record - stream->first_lent) >> TS_OFFSET_BITS))
        ts_stream_writer_make_room_to_refer(stream, record);
    stream->slots[stream->n_slots++] = (TsSlot){.time = time,
                                                .offset = record - stream->first_lent,
                                                .is_lent = TRUE,
                                                .size = size,
                                                .class_id = class_id,
                                                .cpu = cpu};
}

/* The same for a loop that cannot spare a test for each event: it may add until `next` reaches `end`. */
typedef struct {
    TsSlot *next;
    const TsSlot *end;
    const guint8 *first_lent;
    guint cpu;
} TsReferences;

/* The records lie after those of the stream so far and before `limit`, and each size fits TS_SIZE_BITS. There
 * may be room for none; ts_stream_writer_refer() makes more. */
static inline TsReferences ts_stream_writer_begin_references(const TsStreamWriter *stream, guint cpu,
                                                             const guint8 *limit)
{
    if (!stream->first_lent || (gsize)(limit - stream->first_lent) >> TS_OFFSET_BITS)
        return (TsReferences){0};
    return (TsReferences){stream->slots + stream->n_slots, stream->slots + stream->slot_room,
                          stream->first_lent, cpu};
}

static inline void ts_references_add(TsReferences *references, gint64 time, guint class_id,
                                     const guint8 *record, guint32 size)
{
    *references->next++ = (TsSlot){.time = time,
                                   .offset = record - references->first_lent,
                                   .is_lent = TRUE,
                                   .size = size,
                                   .class_id = class_id,
                                   .cpu = references->cpu};
}

static inline void ts_stream_writer_end_references(TsStreamWriter *stream, const TsReferences *references)
{
    if (references->next)
        stream->n_slots = references->next - stream->slots;
}

/* Writes what is buffered and frees the buffers. Appending may go on. */
void ts_stream_writer_flush(TsStreamWriter *stream);

void ts_store_writer_add_loss(TsStoreWriter *writer, const TsLoss *loss);

/* The largest number wins. */
void ts_store_writer_declare_cpus(TsStoreWriter *writer, guint n_cpus);

/* What the file says of a thread outside its events. A later note replaces what an earlier one said, unless its
 * `tgid` is TS_NO_PID or its `name` empty. A `tid` that no thread can have is passed over. */
void ts_store_writer_note_task(TsStoreWriter *writer, gint64 tid, gint32 tgid, TsText name);

/* See TS_PROPERTY_* in store.h. A later value replaces an earlier one. */
void ts_store_writer_set_property(TsStoreWriter *writer, const char *key, const char *value);
void ts_store_writer_set_blob(TsStoreWriter *writer, const char *key, const void *data, gsize size);

/* Adds to TS_PROPERTY_ENABLED_EVENTS. `name` may start with its system and a colon. */
void ts_store_writer_note_enabled(TsStoreWriter *writer, TsText name);

/* One translated sentence. Repeats are dropped. */
void ts_store_writer_warn(TsStoreWriter *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Whether going on is pointless. */
gboolean ts_store_writer_has_failed(TsStoreWriter *writer);

/* Flushes every stream, merges them and completes the file. */
gboolean ts_store_writer_finish(TsStoreWriter *writer, GError **error);
