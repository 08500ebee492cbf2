/* Protobuf's encoding, for the messages that are too many to unpack with protobuf-c. */
#pragma once

#include "readers/text/text-cursor.h"

#include <protobuf-c/protobuf-c.h>

#define TS_MAX_VARINT_LENGTH 10

typedef struct {
    guint32 number;
    ProtobufCWireType type;
    guint64 value; /* of a varint */
    TsText bytes;  /* of any other type */
} TsWireField;

static inline TsText ts_text_of_bytes(ProtobufCBinaryData bytes)
{
    return (TsText){bytes.len ? (const char *)bytes.data : "", bytes.len};
}

static inline gboolean ts_take_varint(TsText *bytes, guint64 *number)
{
    guint64 sum = 0;
    for (gsize i = 0; i < MIN(bytes->length, TS_MAX_VARINT_LENGTH); i++) {
        const guint8 byte = bytes->bytes[i];
        sum |= (guint64)(byte & 0x7f) << (7 * i);
        if (byte < 0x80) {
            ts_take(bytes, i + 1);
            *number = sum;
            return TRUE;
        }
    }
    return FALSE;
}

/* FALSE at the message's end, and at damage, where it leaves `message` as it was. */
G_ALWAYS_INLINE static inline gboolean ts_take_wire_field(TsText *message, TsWireField *field)
{
    TsText rest = *message;
    guint64 tag = 0;
    guint64 length = 0;
    if (!ts_take_varint(&rest, &tag) || tag >> 3 == 0 || tag >> 3 > G_MAXUINT32)
        return FALSE;

    *field = (TsWireField){.number = tag >> 3, .type = tag & 7};
    if (field->type == PROTOBUF_C_WIRE_TYPE_VARINT) {
        if (!ts_take_varint(&rest, &field->value))
            return FALSE;
    } else if (field->type == PROTOBUF_C_WIRE_TYPE_64BIT) {
        length = sizeof(guint64);
    } else if (field->type == PROTOBUF_C_WIRE_TYPE_32BIT) {
        length = sizeof(guint32);
    } else if (field->type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED || !ts_take_varint(&rest, &length)) {
        return FALSE;
    }
    if (length > rest.length)
        return FALSE;
    field->bytes = ts_take(&rest, length);
    *message = rest;
    return TRUE;
}
