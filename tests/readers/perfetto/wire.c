#include "wire.h"

#include <zlib.h>
#include <zstd.h>

enum {
    LENGTH_PREFIXED = 2
};

static void append_varint(GString *out, guint64 number)
{
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(out, (char)(number | 0x80));
    g_string_append_c(out, (char)number);
}

static guint64 take_number(const char **at)
{
    const char *start = *at;
    const gint64 number = g_ascii_strtoll(start, (char **)at, 10);
    g_assert_true(*at > start);
    *at += strspn(*at, " ");
    return number;
}

static void compress_in_place(GString *bytes, char method)
{
    uLongf size = compressBound(bytes->len) + ZSTD_compressBound(bytes->len);
    g_autofree guint8 *packed = g_malloc(size);
    if (method == 'z')
        g_assert_cmpint(compress(packed, &size, (const guint8 *)bytes->str, bytes->len), ==, Z_OK);
    else
        size = ZSTD_compress(packed, size, bytes->str, bytes->len, 1);
    g_string_append_len(g_string_truncate(bytes, 0), (const char *)packed, size);
}

static void encode_fields(const char **at, GString *out);

static void encode_contents(const char **at, char kind, GString *out)
{
    if (kind == '\'') {
        g_string_append_len(out, *at, strcspn(*at, "'"));
        *at += out->len;
    } else if (kind == '[') {
        while (**at != ']')
            append_varint(out, take_number(at));
    } else {
        *at += kind != '{';
        encode_fields(at, out);
        if (kind != '{')
            compress_in_place(out, kind);
    }
    g_assert_true(**at != '\0');
    ++*at;
}

static void encode_fields(const char **at, GString *out)
{
    while (*(*at += strspn(*at, " ")) && **at != '}') {
        const guint64 field = take_number(at);
        const char kind = *(*at)++;
        append_varint(out, field << 3 | (kind == ':' ? 0 : LENGTH_PREFIXED));
        if (kind == ':') {
            append_varint(out, take_number(at));
            continue;
        }
        g_autoptr(GString) contents = g_string_new(NULL);
        encode_contents(at, kind, contents);
        append_varint(out, contents->len);
        g_string_append_len(out, contents->str, contents->len);
    }
}

static void free_string(gpointer string)
{
    g_string_free(string, TRUE);
}

const GString *ts_test_encode(const char *notation)
{
    GString *out = g_string_new(NULL);
    encode_fields(&notation, out);
    g_assert_cmpstr(notation, ==, "");
    g_test_queue_destroy(free_string, out);
    return out;
}
