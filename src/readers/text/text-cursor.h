/* Taking things off either end of a TsText. A function that returns FALSE has left the text as it was. */
#pragma once

#include "base/text.h"

#define TS_MAX_LINE_LENGTH (64 << 10)
#define TS_MAX_COMM_LENGTH 15
#define TS_BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline gboolean ts_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline gboolean ts_is_in_word(char c)
{
    return !ts_is_blank(c);
}

static inline gboolean ts_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline gboolean ts_is_hex_digit(char c)
{
    return g_ascii_isxdigit(c);
}

static inline gboolean ts_is_name_char(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '.';
}

static inline TsText ts_text_between(const char *begin, const char *end)
{
    return (TsText){begin, end - begin};
}

static inline const char *ts_text_end(TsText text)
{
    return text.bytes + text.length;
}

/* NUL if there is none. */
static inline char ts_first_char(TsText text)
{
    return text.length ? text.bytes[0] : '\0';
}

static inline char ts_last_char(TsText text)
{
    return text.length ? text.bytes[text.length - 1] : '\0';
}

static inline TsText ts_take(TsText *text, gsize length)
{
    const TsText taken = {text->bytes, length};
    text->bytes += length;
    text->length -= length;
    return taken;
}

static inline TsText ts_take_while(TsText *text, gboolean (*belongs)(char))
{
    gsize length = 0;
    while (length < text->length && belongs(text->bytes[length]))
        length++;
    return ts_take(text, length);
}

static inline TsText ts_take_last_while(TsText *text, gboolean (*belongs)(char))
{
    const char *end = ts_text_end(*text);
    while (text->length && belongs(text->bytes[text->length - 1]))
        text->length--;
    return ts_text_between(ts_text_end(*text), end);
}

static inline gboolean ts_skip_blanks(TsText *text)
{
    return ts_take_while(text, ts_is_blank).length > 0;
}

static inline gboolean ts_skip_last_blanks(TsText *text)
{
    return ts_take_last_while(text, ts_is_blank).length > 0;
}

static inline gboolean ts_ends_with(TsText text, const char *suffix)
{
    const gsize length = strlen(suffix);
    return text.length >= length && memcmp(ts_text_end(text) - length, suffix, length) == 0;
}

static inline gboolean ts_skip(TsText *text, const char *prefix)
{
    const gboolean found = ts_starts_with(*text, prefix);
    if (found)
        ts_take(text, strlen(prefix));
    return found;
}

static inline gboolean ts_skip_last(TsText *text, const char *suffix)
{
    const gboolean found = ts_ends_with(*text, suffix);
    if (found)
        text->length -= strlen(suffix);
    return found;
}

/* Where `needle` first stands, or NULL. */
static inline const char *ts_find(TsText text, const char *needle)
{
    return memmem(text.bytes, text.length, needle, strlen(needle));
}

/* Moves past the first `needle`. */
static inline gboolean ts_skip_past(TsText *text, const char *needle)
{
    const char *found = ts_find(*text, needle);
    if (found)
        ts_take(text, found - text->bytes + strlen(needle));
    return found != NULL;
}

/* What comes before the first `needle`, or all. */
static inline TsText ts_text_before(TsText text, const char *needle)
{
    const char *found = ts_find(text, needle);
    return found ? ts_text_between(text.bytes, found) : text;
}

/* FALSE without a digit, or past `max`. */
static inline gboolean ts_take_decimal(TsText *text, guint64 max, guint64 *number)
{
    guint64 sum = 0;
    gsize length = 0;
    for (; length < text->length && ts_is_digit(text->bytes[length]); length++)
        if (__builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, text->bytes[length] - '0', &sum))
            return FALSE;
    if (!length || sum > max)
        return FALSE;
    ts_take(text, length);
    *number = sum;
    return TRUE;
}

static inline gboolean ts_take_last_decimal(TsText *text, guint64 max, guint64 *number)
{
    TsText rest = *text;
    TsText digits = ts_take_last_while(&rest, ts_is_digit);
    const gboolean found = ts_take_decimal(&digits, max, number);
    if (found)
        *text = rest;
    return found;
}

/* The next line as it stands, without its newline. */
static inline TsText ts_take_raw_line(TsText *text)
{
    const char *newline = memchr(text->bytes, '\n', text->length);
    const TsText line = ts_take(text, newline ? (gsize)(newline - text->bytes) : text->length);
    ts_take(text, newline != NULL);
    return line;
}

static inline gboolean ts_is_line_padding(char c)
{
    return ts_is_blank(c) || c == '\r';
}

/* The next line, without what Windows, adb or the JavaScript string of a systrace page put at its end. */
static inline TsText ts_take_line(TsText *text)
{
    TsText line = ts_take_raw_line(text);
    ts_take_last_while(&line, ts_is_line_padding);
    if (!ts_skip_last(&line, "\\n\\"))
        ts_skip_last(&line, "\\n\";");
    return line;
}
