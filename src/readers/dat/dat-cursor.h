/* Reads numbers and strings from bytes. Past the end it gives zeros and empty text, and remembers that. */
#pragma once

#include "readers/text/text-cursor.h"
#include "store/event.h"

typedef struct {
    TsText rest;
    gboolean swapped;
    gboolean overran;
} TsCursor;

static inline TsText ts_cursor_bytes(TsCursor *cursor, guint64 length)
{
    cursor->overran |= length > cursor->rest.length;
    if (cursor->overran)
        return (TsText){"", 0};
    const TsText taken = {cursor->rest.bytes, length};
    cursor->rest = (TsText){taken.bytes + length, cursor->rest.length - length};
    return taken;
}

static inline guint64 ts_cursor_number(TsCursor *cursor, guint size)
{
    const TsText taken = ts_cursor_bytes(cursor, size);
    return taken.length ? ts_load_integer((const guint8 *)taken.bytes, size, FALSE, cursor->swapped) : 0;
}

/* Bytes that follow their own length, which takes `size` bytes. */
static inline TsText ts_cursor_counted(TsCursor *cursor, guint size)
{
    return ts_cursor_bytes(cursor, ts_cursor_number(cursor, size));
}

static inline const char *ts_cursor_string(TsCursor *cursor)
{
    return ts_cursor_bytes(cursor, strnlen(cursor->rest.bytes, cursor->rest.length) + 1).bytes;
}

/* A cursor over other bytes of the same byte order. */
static inline TsCursor ts_cursor_over(const TsCursor *cursor, TsText bytes)
{
    return (TsCursor){bytes, cursor->swapped, FALSE};
}

/* A cursor `offset` bytes further on. */
static inline TsCursor ts_cursor_at(const TsCursor *cursor, guint64 offset)
{
    TsCursor moved = *cursor;
    ts_cursor_bytes(&moved, offset);
    return moved;
}
