#include "store/writer.h"

#include "base/error.h"
#include "base/files.h"
#include "base/ordering.h"
#include "store/merge.h"
#include "store/store.h"

#include <errno.h>
#include <glib/gi18n.h>

enum {
    FIRST_SLOT_ROOM = 256,
    FIRST_RECORD_ROOM = 16 << 10,
    FULL_CHUNK_BYTES = (1 << TS_OFFSET_BITS) - sizeof(guint32), /* no record may start past this */
    MAX_WARNINGS = 100,
};

typedef struct {
    gint32 tgid;
    char *name;
} Task;

struct TsStoreWriter {
    int fd;
    GMutex lock;
    GError *error;
    guint64 end;
    guint n_cpus;
    GPtrArray *classes;    /* GVariant */
    GHashTable *class_ids; /* GBytes of that variant to its id */
    GPtrArray *streams;
    GVariantBuilder stream_names;
    GHashTable *tasks; /* by tid */
    GArray *chunks;
    GArray *losses;
    GPtrArray *warnings;
    GVariantDict *blobs;
    GString *enabled;
    TsFileStamp lender;
    const guint8 *lent_bytes;
};

static void free_stream(gpointer data)
{
    TsStreamWriter *stream = data;
    g_free(stream->slots);
    g_free(stream->records);
    g_free(stream);
}

static void free_task(gpointer data)
{
    g_free(((Task *)data)->name);
    g_free(data);
}

TsStoreWriter *ts_store_writer_new(int fd)
{
    TsStoreWriter *writer = TS_NEW(TsStoreWriter, .fd = fd, .end = sizeof(TsStoreHeader));
    g_mutex_init(&writer->lock);
    writer->classes = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
    writer->class_ids = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    writer->streams = g_ptr_array_new_with_free_func(free_stream);
    g_variant_builder_init(&writer->stream_names, G_VARIANT_TYPE(TS_STREAMS_TYPE));
    writer->tasks = g_hash_table_new_full(NULL, NULL, NULL, free_task);
    writer->chunks = TS_ARRAY_OF(TsChunkEntry);
    writer->losses = TS_ARRAY_OF(TsLoss);
    writer->warnings = g_ptr_array_new_with_free_func(g_free);
    writer->blobs = g_variant_dict_new(NULL);
    writer->enabled = g_string_new(NULL);
    return writer;
}

void ts_store_writer_free(TsStoreWriter *writer)
{
    g_mutex_clear(&writer->lock);
    g_clear_error(&writer->error);
    g_ptr_array_unref(writer->classes);
    g_hash_table_unref(writer->class_ids);
    g_ptr_array_unref(writer->streams);
    g_variant_builder_clear(&writer->stream_names);
    g_hash_table_unref(writer->tasks);
    g_array_unref(writer->chunks);
    g_array_unref(writer->losses);
    g_ptr_array_unref(writer->warnings);
    g_string_free(writer->enabled, TRUE);
    g_variant_dict_unref(writer->blobs);
    g_free(writer);
}

/* Only the first failure is kept. Call with the lock held. */
static GError **first_error(TsStoreWriter *writer)
{
    return writer->error ? NULL : &writer->error;
}

static gboolean fail_to_write(GError **error, int cause)
{
    return ts_fail(error, TS_ERROR_OUTPUT, _("cannot write the decoded events: %s"), g_strerror(cause));
}

gboolean ts_store_writer_has_failed(TsStoreWriter *writer)
{
    return g_atomic_pointer_get(&writer->error) != NULL;
}

static GVariant *describe_class(const TsClass *klass)
{
    GVariantBuilder fields;
    g_variant_builder_init(&fields, G_VARIANT_TYPE("a(ayuuuuuu)"));
    for (const TsField *field = klass->fields; klass->n_fields && field < klass->fields + klass->n_fields;
         field++)
        g_variant_builder_add(&fields, TS_FIELD_VARIANT, field->name, field->type, field->place, field->flags,
                              field->offset, field->size, field->element_size);
    return g_variant_ref_sink(g_variant_new(TS_CLASS_VARIANT, klass->name, klass->system ? klass->system : "",
                                            klass->print_format ? klass->print_format : "", klass->flags,
                                            g_variant_builder_end(&fields)));
}

guint ts_store_writer_add_class(TsStoreWriter *writer, const TsClass *klass)
{
    g_autoptr(GVariant) description = describe_class(klass);
    g_autoptr(GBytes) key = g_variant_get_data_as_bytes(description);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer->lock);
    gpointer known;

    if (g_hash_table_lookup_extended(writer->class_ids, key, NULL, &known))
        return GPOINTER_TO_UINT(known);
    if (writer->classes->len == TS_MAX_CLASSES) {
        ts_fail(first_error(writer), TS_ERROR_INPUT, _("it has more than %u kinds of event"), TS_MAX_CLASSES);
        return 0;
    }
    g_hash_table_insert(writer->class_ids, g_steal_pointer(&key), GUINT_TO_POINTER(writer->classes->len));
    g_ptr_array_add(writer->classes, g_steal_pointer(&description));
    return writer->classes->len - 1;
}

TsStreamWriter *ts_store_writer_add_stream(TsStoreWriter *writer, const char *name, guint buffer)
{
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer->lock);
    TsStreamWriter *stream = TS_NEW(TsStreamWriter, .store = writer, .index = writer->streams->len);
    g_ptr_array_add(writer->streams, stream);
    g_variant_builder_add(&writer->stream_names, "(su)", valid_name, buffer);
    return stream;
}

static guint64 reserve(TsStoreWriter *writer, guint64 size)
{
    const guint64 offset = writer->end;
    writer->end += (size + 15) & ~(guint64)15;
    return offset;
}

/* Gives the chunk its place in the file. FALSE if the store has already failed. */
static gboolean enter_chunk(TsStreamWriter *stream, TsChunkEntry *chunk, gsize size)
{
    TsStoreWriter *writer = stream->store;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer->lock);

    if (writer->chunks->len == TS_MAX_CHUNKS - 1)
        ts_fail(first_error(writer), TS_ERROR_INPUT,
                _("it has more events than Timeslice can number, which is about 4 billion"));
    if (writer->error)
        return FALSE;
    chunk->offset = reserve(writer, size);
    g_array_append_val(writer->chunks, *chunk);
    return TRUE;
}

static TsChunkEntry describe_chunk(TsStreamWriter *stream)
{
    const TsSlot *slot = stream->slots;
    const TsSlot *end = slot + stream->n_slots;
    gint64 min_time = slot->time;
    /* Most chunks are one CPU's, in order. */
    while (slot + 1 < end && slot[1].time >= slot->time && slot[1].cpu == slot->cpu)
        slot++;
    gint64 max_time = slot->time;
    gboolean is_sorted = TRUE;
    guint16 n_cpus = 0; /* TS_NO_CPU wraps to 0 */
    for (; slot < end; slot++) {
        is_sorted &= slot->time >= max_time;
        min_time = MIN(min_time, slot->time);
        max_time = MAX(max_time, slot->time);
        n_cpus = MAX(n_cpus, (guint16)(slot->cpu + 1));
    }
    ts_store_writer_declare_cpus(stream->store, n_cpus);
    return (TsChunkEntry){
        .lent_offset = stream->first_lent ? stream->first_lent - stream->store->lent_bytes : 0,
        .min_time = min_time,
        .max_time = max_time,
        .n_events = stream->n_slots,
        .stream = stream->index,
        .sequence = stream->n_chunks++,
        .is_sorted = is_sorted,
    };
}

static void write_chunk(TsStreamWriter *stream)
{
    if (stream->n_slots == 0)
        return;
    TsStoreWriter *writer = stream->store;
    const gsize slot_bytes = stream->n_slots * sizeof(TsSlot);
    TsChunkEntry chunk = describe_chunk(stream);
    if (enter_chunk(stream, &chunk, slot_bytes + stream->used) &&
        !(ts_write_at(writer->fd, stream->slots, slot_bytes, chunk.offset) &&
          ts_write_at(writer->fd, stream->records, stream->used, chunk.offset + slot_bytes))) {
        const int cause = errno;
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer->lock);
        fail_to_write(first_error(writer), cause);
    }
    stream->n_slots = 0;
    stream->used = 0;
    stream->first_lent = NULL;
    stream->room = MIN(stream->room, FULL_CHUNK_BYTES);
}

static void make_slot(TsStreamWriter *stream)
{
    if (stream->n_slots == TS_CHUNK_EVENTS)
        write_chunk(stream);
    if (stream->n_slots == stream->slot_room) {
        stream->slot_room = MAX(stream->slot_room * 2, FIRST_SLOT_ROOM);
        stream->slots = g_renew(TsSlot, stream->slots, stream->slot_room);
    }
}

void ts_stream_writer_make_room(TsStreamWriter *stream, guint32 size)
{
    g_assert(size >= sizeof(TsRecordHeader) && size <= TS_MAX_RECORD_SIZE);
    const guint32 wanted = size + sizeof size;
    if (stream->used + wanted > FULL_CHUNK_BYTES)
        write_chunk(stream);
    make_slot(stream);
    /* The room ends where the chunk is full, so that the next record comes here. */
    if (wanted > stream->room - stream->used) {
        stream->room = MAX(CLAMP((stream->used + wanted) * 2, FIRST_RECORD_ROOM, FULL_CHUNK_BYTES), wanted);
        stream->records = g_realloc(stream->records, stream->room);
    }
}

gboolean ts_store_writer_borrow(TsStoreWriter *writer, const char *path, TsFileStamp stamp, const guint8 *bytes)
{
    g_autofree char *real_path = ts_file_stamp_has_settled(stamp) ? realpath(path, NULL) : NULL;
    if (!real_path)
        return FALSE;
    writer->lender = stamp;
    writer->lent_bytes = bytes;
    ts_store_writer_set_blob(writer, TS_PROPERTY_LENDER, real_path, strlen(real_path) + 1);
    return TRUE;
}

void ts_stream_writer_make_room_to_refer(TsStreamWriter *stream, const guint8 *record)
{
    if (stream->first_lent && (gsize)(record - stream->first_lent) >> TS_OFFSET_BITS)
        write_chunk(stream);
    make_slot(stream);
    if (!stream->first_lent)
        stream->first_lent = record;
}

void ts_stream_writer_flush(TsStreamWriter *stream)
{
    write_chunk(stream);
    g_clear_pointer(&stream->slots, g_free);
    g_clear_pointer(&stream->records, g_free);
    stream->slot_room = 0;
    stream->room = 0;
}

void ts_store_writer_add_loss(TsStoreWriter *writer, const TsLoss *loss)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer->lock);
    g_array_append_val(writer->losses, *loss);
}

void ts_store_writer_declare_cpus(TsStoreWriter *writer, guint n_cpus)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer->lock);
    writer->n_cpus = MAX(writer->n_cpus, n_cpus);
}

void ts_store_writer_note_task(TsStoreWriter *writer, gint64 tid, gint32 tgid, TsText name)
{
    if (tid <= 0 || tid > G_MAXINT32)
        return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer->lock);
    Task *task = g_hash_table_lookup(writer->tasks, GINT_TO_POINTER(tid));
    if (!task) {
        task = TS_NEW(Task, .tgid = TS_NO_PID);
        g_hash_table_insert(writer->tasks, GINT_TO_POINTER(tid), task);
    }
    if (tgid != TS_NO_PID)
        task->tgid = tgid;
    if (name.length) {
        g_free(task->name);
        task->name = ts_text_dup(name);
    }
}

static GVariant *new_bytes(const void *data, gsize size)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, data, size, 1);
}

void ts_store_writer_set_blob(TsStoreWriter *writer, const char *key, const void *data, gsize size)
{
    g_autofree char *valid_key = g_utf8_make_valid(key, -1);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer->lock);
    g_variant_dict_insert_value(writer->blobs, valid_key, new_bytes(data, size));
}

void ts_store_writer_set_property(TsStoreWriter *writer, const char *key, const char *value)
{
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    ts_store_writer_set_blob(writer, key, valid, strlen(valid) + 1);
}

void ts_store_writer_note_enabled(TsStoreWriter *writer, TsText name)
{
    name = ts_text_after_last(name, ':');
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer->lock);
    if (name.length)
        g_string_append_c(g_string_append_len(writer->enabled, name.bytes, name.length), '|');
}

void ts_store_writer_warn(TsStoreWriter *writer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *raw = g_strdup_vprintf(format, args);
    va_end(args);

    g_autofree char *text = ts_text_printable(raw);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer->lock);
    if (writer->warnings->len < MAX_WARNINGS &&
        !g_ptr_array_find_with_equal_func(writer->warnings, text, g_str_equal, NULL))
        g_ptr_array_add(writer->warnings, g_steal_pointer(&text));
}

TS_DEFINE_ORDER(compare_chunks, TsChunkEntry,
                a->stream != b->stream ? TS_COMPARE(a->stream, b->stream)
                                       : TS_COMPARE(a->sequence, b->sequence))

TS_DEFINE_ORDER(compare_losses, TsLoss,
                a->begin != b->begin ? TS_COMPARE(a->begin, b->begin) : TS_COMPARE(a->cpu, b->cpu))

static void describe_task(gpointer tid, gpointer data, gpointer notes)
{
    const Task *task = data;
    g_variant_builder_add(notes, "(iis)", GPOINTER_TO_INT(tid), task->tgid, task->name ? task->name : "");
}

static GVariant *describe_store(TsStoreWriter *writer, const guint64 *class_counts)
{
    GVariantBuilder task_notes = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(TS_TASK_NOTES_TYPE));
    g_hash_table_foreach(writer->tasks, describe_task, &task_notes);
    GVariant *classes = g_variant_new_array(G_VARIANT_TYPE(TS_CLASS_TYPE), (GVariant **)writer->classes->pdata,
                                            writer->classes->len);
    return g_variant_ref_sink(
        g_variant_new("(u@*@*@*@*@*@*@*@*)", writer->n_cpus, classes,
                      new_bytes(class_counts, writer->classes->len * sizeof(guint64)),
                      g_variant_builder_end(&writer->stream_names),
                      new_bytes(writer->chunks->data, writer->chunks->len * sizeof(TsChunkEntry)),
                      new_bytes(writer->losses->data, writer->losses->len * sizeof(TsLoss)),
                      g_variant_builder_end(&task_notes),
                      g_variant_new_strv((const char *const *)writer->warnings->pdata, writer->warnings->len),
                      g_variant_dict_end(writer->blobs)));
}

gboolean ts_store_writer_finish(TsStoreWriter *writer, GError **error)
{
    for (guint i = 0; i < writer->streams->len; i++)
        ts_stream_writer_flush(writer->streams->pdata[i]);
    if (writer->n_cpus > TS_MAX_CPUS)
        ts_fail(first_error(writer), TS_ERROR_INPUT, _("it has more than %u CPUs"), TS_MAX_CPUS);
    if (writer->error) {
        g_propagate_error(error, g_error_copy(writer->error));
        return FALSE;
    }

    if (writer->enabled->len > 0)
        ts_store_writer_set_property(writer, TS_PROPERTY_ENABLED_EVENTS, writer->enabled->str);
    g_array_sort(writer->chunks, compare_chunks);
    g_array_sort(writer->losses, compare_losses);
    const TsChunkEntry *chunks = (const TsChunkEntry *)writer->chunks->data;
    TsStoreHeader header = {.lender = writer->lender};
    memcpy(header.magic, TS_STORE_MAGIC, sizeof header.magic);
    for (guint i = 0; i < writer->chunks->len; i++)
        header.n_events += chunks[i].n_events;
    header.order_offset = reserve(writer, header.n_events * sizeof(guint32));
    header.classes_offset = reserve(writer, header.n_events * sizeof(guint16));
    g_autofree guint64 *class_counts = g_new0(guint64, writer->classes->len + 1);
    if (!ts_merge_chunks(writer->fd, &header, chunks, writer->chunks->len, class_counts, writer->classes->len))
        return fail_to_write(error, errno);

    g_autoptr(GVariant) directory = describe_store(writer, class_counts);
    header.directory_size = g_variant_get_size(directory);
    header.directory_offset = reserve(writer, header.directory_size);
    if (!ts_write_at(writer->fd, g_variant_get_data(directory), header.directory_size,
                     header.directory_offset) ||
        !ts_write_at(writer->fd, &header, sizeof header, 0))
        return fail_to_write(error, errno);
    return TRUE;
}
