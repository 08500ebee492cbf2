#include "readers/draft.h"

#include <glib/gi18n.h>

enum {
    VALUE_SIZE = 8, /* of an integer, a real and a TsLocator alike */
};

G_STATIC_ASSERT(sizeof(TsLocator) == VALUE_SIZE);
G_STATIC_ASSERT((TS_DRAFT_MAX_VALUES + 1) * (TS_DRAFT_MAX_TEXT + VALUE_SIZE) <= TS_MAX_RECORD_SIZE);

/* What decides a class. Only the names and types of the values count. */
typedef struct TsShape {
    TsText name;
    TsClassFlags flags;
    guint n_values;
    const TsValue *values;
    guint class_id;
} Shape;

struct TsDraftWriter {
    TsStoreWriter *store;
    GHashTable *shapes;
    GStringChunk *names;
    TsRecentShapes recent;
};

guint ts_text_hash(TsText text)
{
    guint hash = 0;
    for (gsize i = 0; i < text.length; i++)
        hash = hash * 33 + (guint8)text.bytes[i];
    return hash;
}

TsValue *ts_draft_find(TsDraft *draft, TsText name)
{
    for (guint i = 0; i < draft->n_values; i++)
        if (ts_texts_equal(draft->values[i].name, name))
            return &draft->values[i];
    return NULL;
}

static guint hash_shape(gconstpointer data)
{
    const Shape *shape = data;
    guint hash = ts_text_hash(shape->name);
    for (guint i = 0; i < shape->n_values; i++)
        hash = hash * 31 + ts_text_hash(shape->values[i].name) + shape->values[i].type;
    return hash;
}

static inline gboolean shapes_equal(gconstpointer left, gconstpointer right)
{
    const Shape *a = left;
    const Shape *b = right;
    if (a->n_values != b->n_values || a->flags != b->flags || !ts_texts_equal(a->name, b->name))
        return FALSE;
    for (const TsValue *x = a->values, *y = b->values; x < a->values + a->n_values; x++, y++)
        if (x->type != y->type || x->flags != y->flags || x->element_size != y->element_size ||
            !ts_texts_equal(x->name, y->name))
            return FALSE;
    return TRUE;
}

static void free_shape(gpointer data)
{
    Shape *shape = data;
    g_free((gpointer)shape->values);
    g_free(shape);
}

TsDraftWriter *ts_draft_writer_new(TsStoreWriter *store)
{
    return TS_NEW(TsDraftWriter, .store = store,
                  .shapes = g_hash_table_new_full(hash_shape, shapes_equal, free_shape, NULL),
                  .names = g_string_chunk_new(1024));
}

void ts_draft_writer_free(TsDraftWriter *writer)
{
    g_hash_table_unref(writer->shapes);
    g_string_chunk_free(writer->names);
    g_free(writer);
}

static TsText keep_name(TsDraftWriter *writer, TsText name)
{
    return (TsText){g_string_chunk_insert_len(writer->names, name.length ? name.bytes : "", name.length),
                    name.length};
}

static gboolean has_bytes(const TsValue *value)
{
    return value->type == TS_FIELD_TEXT || value->type == TS_FIELD_ARRAY;
}

static const Shape *add_shape(TsDraftWriter *writer, const Shape *wanted)
{
    TsValue *values = g_memdup2(wanted->values, (wanted->n_values + 1) * sizeof *values);
    TsField fields[TS_DRAFT_MAX_VALUES];
    for (guint i = 0; i < wanted->n_values; i++) {
        values[i].name = keep_name(writer, values[i].name);
        fields[i] = (TsField){.name = values[i].name.bytes,
                              .type = values[i].type,
                              .place = has_bytes(&values[i]) ? TS_PLACE_LOCATOR : TS_PLACE_INLINE,
                              .flags = values[i].flags,
                              .offset = sizeof(TsRecordHeader) + i * VALUE_SIZE,
                              .size = VALUE_SIZE,
                              .element_size = values[i].element_size};
    }
    Shape *shape = TS_NEW(Shape, keep_name(writer, wanted->name), wanted->flags, wanted->n_values, values);
    const TsClass klass = {shape->name.bytes, "", "", shape->flags | TS_CLASS_NATIVE, shape->n_values, fields};
    shape->class_id = ts_store_writer_add_class(writer->store, &klass);
    g_hash_table_add(writer->shapes, shape);
    return shape;
}

static Shape shape_of(const TsDraft *draft)
{
    return (Shape){
        .name = draft->name, .flags = draft->flags, .n_values = draft->n_values, .values = draft->values};
}

static guint recent_slot_of(const TsDraft *draft)
{
    const guint64 golden_ratio = 0x9e3779b97f4a7c15;
    const gsize length = draft->name.length;
    const guint8 *name = (const guint8 *)draft->name.bytes;
    guint64 sample = draft->shape_key;
    if (!sample && length)
        sample = (name[0] << 8 | name[length / 2] << 16 | (guint32)name[length - 1] << 24) + length * 8 +
                 draft->n_values;
    return sample * golden_ratio >> (64 - TS_RECENT_SHAPE_BITS);
}

/* NULL if it is new. */
static inline const Shape *find_shape(const TsDraftWriter *writer, TsRecentShapes *recent, const TsDraft *draft)
{
    struct TsRecentShape *slot = &recent->slots[recent_slot_of(draft)];
    if (slot->shape && draft->shape_key && slot->key == draft->shape_key)
        return slot->shape;
    const Shape wanted = shape_of(draft);
    if (!slot->shape || !shapes_equal(slot->shape, &wanted))
        slot->shape = g_hash_table_lookup(writer->shapes, &wanted);
    slot->key = draft->shape_key;
    return slot->shape;
}

static void warn_of_limits(const TsDraftWriter *writer, const TsDraft *draft)
{
    if (draft->n_values == TS_DRAFT_MAX_VALUES)
        ts_store_writer_warn(writer->store, _("No more than %d fields of an event are kept."),
                             TS_DRAFT_MAX_VALUES);
    for (const TsValue *value = draft->values; value < draft->values + draft->n_values; value++)
        if (has_bytes(value) && value->bytes.length > TS_DRAFT_MAX_TEXT)
            ts_store_writer_warn(writer->store, _("Fields of more than %d KiB are cut to that size."),
                                 TS_DRAFT_MAX_TEXT >> 10);
}

static inline guint32 record_size_of(const TsDraft *draft)
{
    guint32 size = sizeof(TsRecordHeader) + draft->n_values * VALUE_SIZE;
    for (const TsValue *value = draft->values; value < draft->values + draft->n_values; value++)
        size += has_bytes(value) ? MIN(value->bytes.length, TS_DRAFT_MAX_TEXT) : 0;
    return size;
}

static gboolean may_pass_limits(const TsDraft *draft, guint32 size)
{
    return G_UNLIKELY(size > TS_DRAFT_MAX_TEXT || draft->n_values == TS_DRAFT_MAX_VALUES);
}

static inline void write_record(TsStreamWriter *stream, const TsDraft *draft, const Shape *shape, guint32 size)
{
    const TsValue *end = draft->values + draft->n_values;
    TsLocator tail = {sizeof(TsRecordHeader) + draft->n_values * VALUE_SIZE, 0};
    guint8 *record = ts_stream_writer_append(stream, draft->time, draft->cpu, shape->class_id, size);
    guint8 *at = mempcpy(record, &draft->header, sizeof draft->header);
    for (const TsValue *value = draft->values; value < end; value++) {
        if (!has_bytes(value)) {
            at = mempcpy(at, &value->integer, VALUE_SIZE);
            continue;
        }
        tail = (TsLocator){tail.offset + tail.length, MIN(value->bytes.length, TS_DRAFT_MAX_TEXT)};
        at = mempcpy(at, &tail, VALUE_SIZE);
        if (tail.length)
            memcpy(record + tail.offset, value->bytes.bytes, tail.length);
    }
}

void ts_draft_writer_append(TsDraftWriter *writer, TsStreamWriter *stream, const TsDraft *draft)
{
    const guint32 size = record_size_of(draft);
    if (may_pass_limits(draft, size))
        warn_of_limits(writer, draft);
    const Shape *shape = find_shape(writer, &writer->recent, draft);
    if (!shape) {
        const Shape wanted = shape_of(draft);
        shape = add_shape(writer, &wanted);
    }
    write_record(stream, draft, shape, size);
}

gboolean ts_draft_writer_append_known(const TsDraftWriter *writer, TsRecentShapes *recent,
                                      TsStreamWriter *stream, const TsDraft *draft)
{
    const guint32 size = record_size_of(draft);
    const Shape *shape = may_pass_limits(draft, size) ? NULL : find_shape(writer, recent, draft);
    if (shape)
        write_record(stream, draft, shape, size);
    return shape != NULL;
}
