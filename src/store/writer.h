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
    if (G_UNLIKELY(stream->n_slots == stream->slot_room || size > stream->room - stream->used))
        ts_stream_writer_make_room(stream, size);
    stream->slots[stream->n_slots++] = (TsSlot){time, stream->used, class_id, cpu};
    stream->used += size;
    return stream->records + stream->used - size;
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
