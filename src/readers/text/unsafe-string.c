#include "readers/text/unsafe-string.h"

#define OPENING "(0x"

enum {
    POINTER_DIGITS = 16,
    SHORT_POINTER_DIGITS = 8,
    MAX_LENGTH = 512, /* the kernel copies the string into a buffer of 128 or 256 bytes */
};

static gboolean take_address(TsText *text, TsText *address)
{
    TsText rest = *text;
    if (!ts_skip(&rest, OPENING))
        return FALSE;
    const gsize n_digits = ts_take_while(&rest, ts_is_hex_digit).length;
    if ((n_digits != POINTER_DIGITS && n_digits != SHORT_POINTER_DIGITS) ||
        (ts_first_char(rest) != ':' && !ts_starts_with(rest, TS_UNSAFE_MARK)))
        return FALSE;
    *address = ts_text_between(text->bytes + strlen("("), rest.bytes);
    *text = rest;
    return TRUE;
}

/* An older line within the string may have an unsafe string of its own, whole or cut off. */
gsize ts_unsafe_string_length(TsText text)
{
    TsText rest = {text.bytes, MIN(text.length, MAX_LENGTH)};
    TsText address;
    gsize to_first_mark = 0;
    if (!take_address(&rest, &address))
        return 0;
    for (guint depth = 1; rest.length;) {
        if (ts_skip(&rest, TS_UNSAFE_MARK)) {
            if (--depth == 0)
                return rest.bytes - text.bytes;
            to_first_mark = to_first_mark ? to_first_mark : (gsize)(rest.bytes - text.bytes);
        } else if (take_address(&rest, &address)) {
            depth++;
        } else {
            ts_take(&rest, 1);
        }
    }
    return to_first_mark;
}

gboolean ts_split_unsafe_string(TsText text, TsText *address, TsText *string)
{
    if (!take_address(&text, address) || !ts_skip_last(&text, TS_UNSAFE_MARK))
        return FALSE;
    ts_skip(&text, ":");
    *string = text;
    return TRUE;
}

/* The end of an unsafe string that begins in `before` and runs past it, but not past `limit`; or NULL. */
static const char *find_overhang(TsText before, const char *limit)
{
    for (const char *opening; (opening = ts_find(before, OPENING));) {
        const char *end = opening + MAX(ts_unsafe_string_length(ts_text_between(opening, limit)), 1);
        if (end > ts_text_end(before))
            return end;
        before = ts_text_between(end, ts_text_end(before));
    }
    return NULL;
}

TsText ts_take_unbroken_line(TsText *text, guint64 *n_breaks)
{
    const char *begin = text->bytes;
    const char *limit = ts_text_end(*text);
    TsText piece = ts_take_line(text);
    for (const char *end; (end = find_overhang(piece, limit));) {
        for (const char *byte = ts_text_end(piece); byte < end; byte++)
            *n_breaks += *byte == '\n';
        *text = ts_text_between(end, limit);
        piece = ts_take_line(text);
    }
    return ts_text_between(begin, ts_text_end(piece));
}

gboolean ts_is_within_unsafe_string(TsText before, gsize n_after)
{
    ts_take(&before, before.length - MIN(before.length, MAX_LENGTH));
    return find_overhang(before, ts_text_end(before) + n_after) != NULL;
}
