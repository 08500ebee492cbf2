#include "store/store.h"

#include "base/error.h"
#include "base/ordering.h"

#include <glib/gi18n.h>

typedef enum {
    PART_CPUS,
    PART_CLASSES,
    PART_CLASS_COUNTS,
    PART_STREAMS,
    PART_CHUNKS,
    PART_LOSSES,
    PART_TASK_NOTES,
    PART_WARNINGS,
    PART_BLOBS,
} DirectoryPart;

/* Copies an array of structures out of the directory, where it is not aligned. Free with g_free(). */
static gpointer dup_array(const TsStore *store, DirectoryPart part, gsize element_size, guint *length)
{
    g_autoptr(GVariant) bytes = g_variant_get_child_value(store->directory, part);
    *length = g_variant_get_size(bytes) / element_size;
    return g_memdup2(g_variant_get_data(bytes), *length * element_size);
}

/* A format text may declare anything. What cannot be read as declared is kept as plain bytes. */
static void make_readable(TsField *field)
{
    if (field->place == TS_PLACE_LOCATOR)
        field->size = sizeof(TsLocator);
    else if (field->place == TS_PLACE_DATA_LOC || field->place == TS_PLACE_REL_LOC)
        field->size = sizeof(guint32);
    else if (field->place == TS_PLACE_TAIL)
        field->size = 0;

    if (ts_field_is_number(field) && (field->place != TS_PLACE_INLINE || !ts_is_integer_size(field->size)))
        field->type = TS_FIELD_ARRAY;
    if (field->type == TS_FIELD_ARRAY && !ts_is_integer_size(field->element_size))
        field->element_size = 1;
}

static void read_class(GVariant *classes, TsClass *klass)
{
    g_autoptr(GVariant) described = NULL;
    g_variant_get_child(classes, klass->id, "(^&ay^&ay^&ayu@*)", &klass->name, &klass->system,
                        &klass->print_format, &klass->flags, &described);
    klass->n_fields = g_variant_n_children(described);
    TsField *fields = g_new(TsField, klass->n_fields);
    for (guint i = 0; i < klass->n_fields; i++) {
        TsField *field = &fields[i];
        g_variant_get_child(described, i, "(^&ayuuuuuu)", &field->name, &field->type, &field->place,
                            &field->flags, &field->offset, &field->size, &field->element_size);
        make_readable(field);
    }
    klass->fields = fields;
}

static void read_classes(TsStore *store)
{
    g_autoptr(GVariant) classes = g_variant_get_child_value(store->directory, PART_CLASSES);
    g_autofree guint64 *counts = dup_array(store, PART_CLASS_COUNTS, sizeof(guint64), &store->n_classes);
    store->classes = g_new0(TsClass, store->n_classes);
    for (guint i = 0; i < store->n_classes; i++) {
        store->classes[i] = (TsClass){.id = i, .count = counts[i]};
        read_class(classes, &store->classes[i]);
    }
}

static void read_streams(TsStore *store, const guint8 *file)
{
    g_autoptr(GVariant) streams = g_variant_get_child_value(store->directory, PART_STREAMS);
    store->n_streams = g_variant_n_children(streams);
    store->streams = g_new(TsStream, store->n_streams);
    for (guint i = 0; i < store->n_streams; i++)
        g_variant_get_child(streams, i, "(&su)", &store->streams[i].name, &store->streams[i].buffer);

    g_autofree TsChunkEntry *entries = dup_array(store, PART_CHUNKS, sizeof(TsChunkEntry), &store->n_chunks);
    store->chunks = g_new(TsChunk, store->n_chunks);
    for (guint i = 0; i < store->n_chunks; i++) {
        const TsSlot *slots = (const TsSlot *)(file + entries[i].offset);
        store->chunks[i] = (TsChunk){
            .slots = slots,
            .records = {(const guint8 *)(slots + entries[i].n_events),
                        store->loan ? ts_loan_bytes(store->loan) + entries[i].lent_offset : NULL},
            .n_events = entries[i].n_events,
            .stream = entries[i].stream,
        };
    }
    if (store->n_events > 0) {
        store->first_time = ts_store_slot(store, 0)->time;
        store->last_time = ts_store_slot(store, store->n_events - 1)->time;
    }
}

static void read_notes(TsStore *store)
{
    store->losses = dup_array(store, PART_LOSSES, sizeof(TsLoss), &store->n_losses);
    guint n_kept = 0;
    for (guint i = 0; i < store->n_losses; i++) {
        TsLoss loss = store->losses[i];
        loss.begin = CLAMP(loss.begin, store->first_time, store->last_time);
        loss.end = CLAMP(loss.end, loss.begin, store->last_time);
        /* A CPU that starts before the first event of all does not start late. */
        if (loss.cause == TS_GAP_LOST || loss.cause == TS_GAP_SKIPPED || loss.end > loss.begin)
            store->losses[n_kept++] = loss;
    }
    store->n_losses = n_kept;

    g_autoptr(GVariant) notes = g_variant_get_child_value(store->directory, PART_TASK_NOTES);
    store->n_task_notes = g_variant_n_children(notes);
    store->task_notes = g_new(TsTaskNote, store->n_task_notes);
    for (guint i = 0; i < store->n_task_notes; i++) {
        TsTaskNote *note = &store->task_notes[i];
        g_variant_get_child(notes, i, "(ii&s)", &note->tid, &note->tgid, &note->name);
    }
    g_variant_get_child(store->directory, PART_WARNINGS, "^a&s", &store->warnings);
}

TsStore *ts_store_open(int fd, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, error);
    if (!file)
        return NULL;
    const guint8 *bytes = (const guint8 *)g_mapped_file_get_contents(file);
    const gsize size = g_mapped_file_get_length(file);
    const TsStoreHeader *header = (const TsStoreHeader *)bytes;
    if (size < sizeof *header || memcmp(header->magic, TS_STORE_MAGIC, sizeof header->magic) != 0 ||
        header->directory_offset > size || header->directory_size > size - header->directory_offset) {
        ts_fail(error, TS_ERROR_INPUT, _("the decoded events are incomplete"));
        return NULL;
    }

    g_autoptr(TsStore) store = g_new0(TsStore, 1);
    store->file = g_steal_pointer(&file);
    store->n_events = header->n_events;
    store->order = (const guint32 *)(bytes + header->order_offset);
    store->class_ids = (const guint16 *)(bytes + header->classes_offset);
    store->directory = g_variant_ref_sink(g_variant_new_from_data(G_VARIANT_TYPE(TS_DIRECTORY_TYPE),
                                                                  bytes + header->directory_offset,
                                                                  header->directory_size, TRUE, NULL, NULL));
    g_variant_get_child(store->directory, PART_CPUS, "u", &store->n_cpus);
    store->blobs = g_variant_get_child_value(store->directory, PART_BLOBS);
    const char *lender = ts_store_property(store, TS_PROPERTY_LENDER);
    if (lender && !(store->loan = ts_loan_new(lender, header->lender, error)))
        return NULL;
    read_classes(store);
    read_streams(store, bytes);
    read_notes(store);
    return g_steal_pointer(&store);
}

void ts_store_free(TsStore *store)
{
    for (guint i = 0; i < store->n_classes; i++)
        g_free((gpointer)store->classes[i].fields);
    g_free(store->classes);
    g_free(store->chunks);
    g_free(store->streams);
    g_free(store->losses);
    g_free(store->task_notes);
    g_free(store->warnings);
    g_variant_unref(store->blobs);
    g_variant_unref(store->directory);
    g_mapped_file_unref(store->file);
    g_clear_pointer(&store->loan, ts_loan_free);
    g_free(store);
}

TsText ts_store_blob(const TsStore *store, const char *key)
{
    g_autoptr(GVariant) blob = g_variant_lookup_value(store->blobs, key, G_VARIANT_TYPE_BYTESTRING);
    if (!blob || g_variant_get_size(blob) == 0)
        return ts_text_of("");
    return (TsText){g_variant_get_data(blob), g_variant_get_size(blob)};
}

const char *ts_store_property(const TsStore *store, const char *key)
{
    const TsText value = ts_store_blob(store, key);
    return value.length > 0 && value.bytes[value.length - 1] == '\0' ? value.bytes : NULL;
}

gboolean ts_store_has_event(const TsStore *store, const char *spellings)
{
    for (guint i = 0; i < store->n_classes; i++)
        if (ts_class_matches(&store->classes[i], spellings))
            return TRUE;
    return FALSE;
}

guint32 ts_buffer_of_class(const char *name)
{
    /* Above the real ones. If two names collide, that only widens the doubt. */
    return 1U << 30 | g_str_hash(name) % (1U << 30);
}

GHashTable *ts_store_find_buffers(const TsStore *store, const gboolean *is_wanted)
{
    GHashTable *buffers = g_hash_table_new(NULL, NULL);
    for (guint id = 0; id < store->n_classes; id++)
        if (is_wanted[id])
            g_hash_table_add(buffers, GUINT_TO_POINTER(ts_buffer_of_class(store->classes[id].name)));
    for (guint i = 0; i < store->n_chunks; i++) {
        const TsChunk *chunk = &store->chunks[i];
        gpointer buffer = GUINT_TO_POINTER(store->streams[chunk->stream].buffer);
        gboolean is_found = g_hash_table_contains(buffers, buffer);
        for (guint position = 0; !is_found && position < chunk->n_events; position++)
            is_found = is_wanted[chunk->slots[position].class_id];
        if (is_found)
            g_hash_table_add(buffers, buffer);
    }
    return buffers;
}

guint ts_store_find_time(const TsStore *store, gint64 time)
{
    return TS_BISECT(i, 0, store->n_events, ts_store_slot(store, i)->time < time);
}
