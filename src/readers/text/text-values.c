#include "readers/text/text-values.h"

#include "readers/text/unsafe-string.h"

enum {
    MAX_KEY_LENGTH = 64,
    POINTER_DIGITS = 16,
    SHORT_POINTER_DIGITS = 8,
    MAX_ERROR_NUMBER = 4095,
    /* Leaves room for the context fields. */
    MAX_PAIRS = TS_DRAFT_MAX_VALUES - 4,
};

gboolean ts_take_hex(TsText *text, guint64 *number)
{
    TsText rest = *text;
    ts_skip(&rest, "0x");
    const TsText digits = ts_take_while(&rest, ts_is_hex_digit);
    if (!digits.length || digits.length > POINTER_DIGITS)
        return FALSE;
    *number = 0;
    for (gsize i = 0; i < digits.length; i++)
        *number = *number << 4 | g_ascii_xdigit_value(digits.bytes[i]);
    *text = rest;
    return TRUE;
}

void ts_add_hex(TsLineEvent *event, TsText name, guint64 number)
{
    ts_draft_add_unsigned(&event->draft, name, number)->flags = TS_FIELD_HEX;
}

/* "ARRAY[74, c3, 00]" to its bytes. */
static gboolean decode_array(TsLineEvent *event, TsText text, TsText *bytes)
{
    if (!ts_skip(&text, "ARRAY[") || !ts_skip_last(&text, "]") ||
        text.length > sizeof event->decoded - event->n_decoded)
        return FALSE;
    char *begin = event->decoded + event->n_decoded;
    char *end = begin;
    for (guint64 byte; ts_take_hex(&text, &byte); ts_skip(&text, ", "))
        *end++ = (char)byte;
    if (text.length)
        return FALSE;
    event->n_decoded += end - begin;
    *bytes = ts_text_between(begin, end);
    return TRUE;
}

void ts_add_text(TsLineEvent *event, TsText name, TsText text)
{
    if (decode_array(event, text, &text))
        text.length = strnlen(text.bytes, text.length);
    ts_draft_add_text(&event->draft, name, text);
}

/* %p prints no "0x", so only its width and its letters or zeros tell it from a decimal number. */
static gboolean starts_with_pointer(TsText text)
{
    TsText decimal = text;
    const gsize n_digits = ts_take_while(&text, ts_is_hex_digit).length;
    if (n_digits != POINTER_DIGITS && n_digits != SHORT_POINTER_DIGITS)
        return FALSE;
    const gboolean is_padded = n_digits == POINTER_DIGITS && decimal.bytes[0] == '0';
    return is_padded || ts_take_while(&decimal, ts_is_digit).length < n_digits;
}

static gboolean take_number(TsText *text, TsValue *value)
{
    guint64 number = 0;
    if (ts_starts_with(*text, "0x") || starts_with_pointer(*text) || ts_starts_with(*text, "(nil)")) {
        const gboolean found = ts_take_hex(text, &number) || ts_skip(text, "(nil)");
        *value = (TsValue){value->name, TS_FIELD_UNSIGNED, TS_FIELD_HEX, .integer = (gint64)number};
        return found;
    }

    const char *begin = text->bytes;
    const gboolean is_negative = ts_skip(text, "-");
    if (!ts_take_decimal(text, is_negative ? (guint64)G_MAXINT64 + 1 : G_MAXUINT64, &number))
        return FALSE;
    value->type = is_negative || number <= G_MAXINT64 ? TS_FIELD_SIGNED : TS_FIELD_UNSIGNED;
    value->integer = (gint64)(is_negative ? -number : number);
    if (!ts_skip(text, "."))
        return TRUE;

    char digits[G_ASCII_DTOSTR_BUF_SIZE] = "";
    if (!ts_take_while(text, ts_is_digit).length || (gsize)(text->bytes - begin) >= sizeof digits)
        return FALSE;
    memcpy(digits, begin, text->bytes - begin);
    value->type = TS_FIELD_REAL;
    value->real = g_ascii_strtod(digits, NULL);
    return TRUE;
}

/* The kernel's option "fields" prints "0x2c6 (710)", a byte as "(1)" or "'A'(65)", and a pointer to a string as
 * "(0xffffffff82000000:text)". */
static gboolean read_field_option_value(TsText text, TsValue *value)
{
    guint64 bits = 0;
    guint64 number;
    if (!ts_skip_last(&text, ")"))
        return FALSE;
    if (ts_starts_with(text, "(0x")) {
        ts_take(&text, 1);
        *value = (TsValue){value->name, TS_FIELD_TEXT};
        if (!ts_take_hex(&text, &bits) || !ts_skip(&text, ":"))
            return FALSE;
        value->bytes = text;
        return TRUE;
    }
    const gboolean has_bits = ts_starts_with(text, "0x") && ts_take_hex(&text, &bits);
    if (!has_bits && text.length > strlen("'A'") && text.bytes[0] == '\'' && text.bytes[2] == '\'')
        ts_take(&text, strlen("'A'"));
    if (!ts_skip(&text, has_bits ? " (" : "("))
        return FALSE;
    const gboolean is_negative = ts_skip(&text, "-");
    if (!ts_take_decimal(&text, G_MAXUINT64, &number) || text.length)
        return FALSE;
    const gint64 integer = (gint64)(is_negative ? -number : number);
    if (has_bits && bits != (guint64)integer && bits != (guint32)integer)
        return FALSE;
    /* A kernel address is printed as a negative number too. */
    const gboolean is_address = integer < -MAX_ERROR_NUMBER && bits > G_MAXUINT32;
    *value = (TsValue){value->name, is_address ? TS_FIELD_UNSIGNED : TS_FIELD_SIGNED,
                       is_address ? TS_FIELD_HEX : 0, .integer = integer};
    return TRUE;
}

void ts_add_value(TsLineEvent *event, TsText name, TsText text)
{
    TsValue *value = ts_draft_add(&event->draft, name, TS_FIELD_TEXT);
    TsText rest = text;
    if (read_field_option_value(text, value))
        return;
    /* A number may have a remark after it: "201528 [ns]", "0x1 (remark)". */
    if (take_number(&rest, value) && (!rest.length || ts_starts_with(rest, " [") || ts_starts_with(rest, "(") ||
                                      ts_starts_with(rest, " ("))) {
        event->has_leftover |= rest.length > 0;
    } else if (decode_array(event, text, &rest)) {
        *value = (TsValue){name, TS_FIELD_ARRAY, TS_FIELD_HEX, 1, .bytes = rest};
    } else {
        *value = (TsValue){name, TS_FIELD_TEXT, .bytes = text};
    }
}

/* The length of the key that `text` starts with, if "=" follows it; else 0. */
static gsize key_length(TsText text)
{
    text.length = MIN(text.length, MAX_KEY_LENGTH + 1);
    if (!g_ascii_isalpha(ts_first_char(text)) && ts_first_char(text) != '_')
        return 0;
    const gsize length = ts_take_while(&text, ts_is_name_char).length;
    return ts_first_char(text) == '=' ? length : 0;
}

/* Takes all before the next key, looking from `start` on. */
static TsText take_until_key(TsText *text, gsize start)
{
    for (gsize i = start; i < text->length; i++)
        if ((text->bytes[i] == ' ' || text->bytes[i] == ',') &&
            key_length(ts_text_between(text->bytes + i + 1, ts_text_end(*text)))) {
            const TsText taken = ts_take(text, i);
            ts_take(text, 1);
            return taken;
        }
    return ts_take(text, text->length);
}

/* A task's name may itself hold " pid=": the real one is the last that a name is short enough to come before.
 */
static gssize find_comm_length(TsText text, TsText key)
{
    if (!ts_skip_last(&key, "comm"))
        return -1;
    for (gssize i = MIN((gssize)text.length - 1, TS_MAX_COMM_LENGTH); i >= 0; i--) {
        TsText rest = ts_text_between(text.bytes + i + 1, ts_text_end(text));
        if (text.bytes[i] == ' ' && rest.length > key.length &&
            ts_texts_equal(ts_take(&rest, key.length), key) && ts_starts_with(rest, "pid="))
            return i;
    }
    return -1;
}

/* The length of the quoted string that `text` starts with, or 0. */
static gsize find_quoted_length(TsText text)
{
    for (gsize i = 1; ts_first_char(text) == '"' && i < text.length; i++) {
        TsText rest = ts_text_between(text.bytes + i + 1, ts_text_end(text));
        if (text.bytes[i] == '"' && (!rest.length || (ts_skip(&rest, " ") && key_length(rest))))
            return i + 1;
    }
    return 0;
}

/* The length of the "{ a=1, b=2 }" that `text` starts with, or 0. */
static gsize find_braced_length(TsText text)
{
    const char *end = ts_first_char(text) == '{' ? memchr(text.bytes, '}', text.length) : NULL;
    return end ? end + 1 - text.bytes : 0;
}

/* Adds `key` and "key_name". FALSE if there is no room for the second key. */
static gboolean add_number_and_name(TsLineEvent *event, TsText key, TsText number, TsText name)
{
    static const char suffix[] = "_name";
    if (key.length + strlen(suffix) > sizeof event->decoded - event->n_decoded)
        return FALSE;
    char *name_key = event->decoded + event->n_decoded;
    const char *end = mempcpy(mempcpy(name_key, key.bytes, key.length), suffix, strlen(suffix));
    event->n_decoded += end - name_key;
    ts_add_value(event, key, number);
    ts_draft_add_text(&event->draft, ts_text_between(name_key, end), name);
    return TRUE;
}

/* A number or pointer with its name after it: "1(fifo)", "(____ptrval____)(timer/0)". */
static gboolean add_named_number(TsLineEvent *event, TsText key, TsText text)
{
    TsText name = text;
    guint64 number;
    return ts_skip_last(&name, ")") &&
           (ts_skip(&name, "(") ? ts_skip_past(&name, ")") : ts_take_hex(&name, &number)) &&
           ts_skip(&name, "(") &&
           add_number_and_name(event, key, ts_text_between(text.bytes, name.bytes - strlen("(")), name);
}

/* Only the address is sure to be true. The event keeps its text, whose mark warns of that. */
static gboolean add_unsafe_string(TsLineEvent *event, TsText key, TsText text)
{
    TsText address;
    TsText string;
    if (!ts_split_unsafe_string(text, &address, &string))
        return FALSE;
    event->has_leftover = TRUE;
    return add_number_and_name(event, key, address, string);
}

static gboolean names_text(TsText key)
{
    return ts_ends_with(key, "comm") || ts_ends_with(key, "name") || ts_ends_with(key, "path") ||
           ts_ends_with(key, "cpumask") || ts_text_equals(key, "span");
}

static void add_pair(TsLineEvent *event, TsText key, TsText *text)
{
    const gssize comm_length = find_comm_length(*text, key);
    const gsize quoted_length = comm_length < 0 ? find_quoted_length(*text) : 0;
    const gsize enclosed_length = quoted_length + find_braced_length(*text) + ts_unsafe_string_length(*text);
    TsText value = take_until_key(text, comm_length < 0 ? enclosed_length : (gsize)comm_length);

    if (quoted_length) {
        ts_draft_add_text(&event->draft, key, (TsText){value.bytes + 1, quoted_length - 2});
        return;
    }
    if (comm_length < 0) {
        ts_skip_last(&value, " ==>");
        ts_skip_blanks(&value);
        ts_skip_last_blanks(&value);
    }
    /* A comma that is part of the name stands alone; as a separator it follows every value. */
    const char *next_comma = comm_length < 0 ? NULL : memchr(text->bytes, ',', text->length);
    if (comm_length < 0 || (next_comma && !memchr(text->bytes, ' ', next_comma - text->bytes)))
        ts_skip_last(&value, ",");
    if (add_unsafe_string(event, key, value))
        return;
    if (names_text(key) && (comm_length >= 0 || !ts_starts_with(value, "(0x")))
        ts_add_text(event, key, value);
    else if (!add_named_number(event, key, value))
        ts_add_value(event, key, value);
}

void ts_add_pairs(TsLineEvent *event, TsText text)
{
    ts_skip_blanks(&text);
    if (!key_length(text))
        event->has_leftover |= take_until_key(&text, 0).length > 0;
    while (text.length) {
        const TsText key = ts_take(&text, key_length(text));
        ts_take(&text, 1);
        if (event->draft.n_values >= MAX_PAIRS || ts_draft_find(&event->draft, key)) {
            event->has_leftover = TRUE;
            return;
        }
        add_pair(event, key, &text);
    }
}
