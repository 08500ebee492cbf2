/* For formats in which every event names its own fields: an event is drafted as a list of values, and its class
 * follows from their names and types. */
#pragma once

#include "store/writer.h"

#define TS_DRAFT_MAX_VALUES 96
#define TS_DRAFT_MAX_TEXT (128 << 10) /* a longer value is cut */

typedef struct {
    TsText name;
    guint8 type;         /* TsFieldType */
    guint8 flags;        /* TsFieldFlags */
    guint8 element_size; /* of an array */
    union {
        gint64 integer;
        double real;
        TsText bytes; /* of a text or an array */
    };
} TsValue;

/* Borrows all its text until it is written. */
typedef struct {
    TsText name;
    TsClassFlags flags;
    TsRecordHeader header;
    gint64 time;
    guint cpu;
    guint64 shape_key; /* Drafts of one key have one class, which spares comparing their names. 0 is no key. */
    guint n_values;
    TsValue values[TS_DRAFT_MAX_VALUES + 1]; /* the last takes what does not fit */
} TsDraft;

static inline TsValue *ts_draft_add(TsDraft *draft, TsText name, TsFieldType type)
{
    TsValue *value = &draft->values[draft->n_values];
    draft->n_values += draft->n_values < TS_DRAFT_MAX_VALUES;
    *value = (TsValue){name, type};
    return value;
}

static inline TsValue *ts_draft_add_integer(TsDraft *draft, TsText name, gint64 integer)
{
    TsValue *value = ts_draft_add(draft, name, TS_FIELD_SIGNED);
    value->integer = integer;
    return value;
}

static inline TsValue *ts_draft_add_unsigned(TsDraft *draft, TsText name, guint64 integer)
{
    TsValue *value = ts_draft_add(draft, name, TS_FIELD_UNSIGNED);
    value->integer = (gint64)integer;
    return value;
}

static inline TsValue *ts_draft_add_text(TsDraft *draft, TsText name, TsText text)
{
    TsValue *value = ts_draft_add(draft, name, TS_FIELD_TEXT);
    value->bytes = text;
    return value;
}

static inline gboolean ts_texts_equal(TsText a, TsText b)
{
    return a.length == b.length && (a.bytes == b.bytes || !a.length || memcmp(a.bytes, b.bytes, a.length) == 0);
}

guint ts_text_hash(TsText text);

/* The first value of this name, or NULL. */
TsValue *ts_draft_find(TsDraft *draft, TsText name);

/* Remembers the classes of the drafts it has written. */
typedef struct TsDraftWriter TsDraftWriter;

TsDraftWriter *ts_draft_writer_new(TsStoreWriter *store);
void ts_draft_writer_free(TsDraftWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsDraftWriter, ts_draft_writer_free)

/* No other thread may use the writer meanwhile. */
void ts_draft_writer_append(TsDraftWriter *writer, TsStreamWriter *stream, const TsDraft *draft);

#define TS_RECENT_SHAPE_BITS 8

/* Spares most events the hashing of their names. It starts as zeros, and serves one writer. */
typedef struct {
    struct TsRecentShape {
        guint64 key;
        const struct TsShape *shape;
    } slots[1 << TS_RECENT_SHAPE_BITS];
} TsRecentShapes;

/* Several threads may call this at once, each with its own `recent`. It refuses a draft that would add a class
 * or a warning to the store, so that the order of those is not left to chance. */
gboolean ts_draft_writer_append_known(const TsDraftWriter *writer, TsRecentShapes *recent,
                                      TsStreamWriter *stream, const TsDraft *draft);
