/* The values of libbabeltrace2's fields. */
#pragma once

#include <babeltrace2/babeltrace.h>
#include <glib.h>

typedef enum {
    TS_CTF_SIGNED,
    TS_CTF_UNSIGNED,
    TS_CTF_BOOLEAN,
    TS_CTF_BITS,
    TS_CTF_FLOAT,
    TS_CTF_DOUBLE,
    TS_CTF_STRING,
    TS_CTF_ARRAY,
    TS_CTF_BLOB,
    TS_CTF_STRUCTURE,
    TS_CTF_OPTION,
    TS_CTF_VARIANT,
} TsCtfKind;

TsCtfKind ts_ctf_kind_of(const bt_field_class *type);

static inline gboolean ts_ctf_is_integer(TsCtfKind kind)
{
    return kind <= TS_CTF_BITS;
}

static inline guint64 ts_ctf_integer(const bt_field *field, TsCtfKind kind)
{
    switch (kind) {
    case TS_CTF_SIGNED:
        return bt_field_integer_signed_get_value(field);
    case TS_CTF_UNSIGNED:
        return bt_field_integer_unsigned_get_value(field);
    case TS_CTF_BOOLEAN:
        return bt_field_bool_get_value(field);
    default:
        return bt_field_bit_array_get_value_as_integer(field);
    }
}

double ts_ctf_real(const bt_field *field, TsCtfKind kind);

/* For an integer type: the bytes that hold it (1, 2, 4 or 8), and whether it is shown in base 16. */
guint ts_ctf_integer_size(const bt_field_class *type);
gboolean ts_ctf_is_hex(const bt_field_class *type);

gboolean ts_ctf_is_enumeration(const bt_field_class *type);

/* Appends the labels of an enumeration's value, as "a|b" if it has several. It may have none. */
void ts_ctf_append_labels(const bt_field *field, TsCtfKind kind, GString *out);

/* Appends a blob's bytes. */
void ts_ctf_append_blob(const bt_field *field, GString *out);

/* Appends any value as text, such as "[{fd=3, events=0x1}]". */
void ts_ctf_append_text(const bt_field *field, GString *out);
