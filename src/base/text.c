#include "base/text.h"

#include <fnmatch.h>

TsText ts_mapped_text(GMappedFile *file)
{
    const gsize length = file ? g_mapped_file_get_length(file) : 0;
    return (TsText){length ? g_mapped_file_get_contents(file) : "", length};
}

gboolean ts_glob_matches(const char *glob, const char *name)
{
    return g_str_equal(glob, name) || fnmatch(glob, name, 0) == 0;
}

char *ts_text_dup(TsText text)
{
    /* GLib reads the bytes twice, and those of a lent record may change between. */
    g_autofree char *steady = g_memdup2(text.bytes, text.length);
    return text.length ? g_utf8_make_valid(steady, text.length) : g_strdup("");
}

gboolean ts_is_control(gunichar character)
{
    const gboolean is_mark = character == 0x061c || character == 0x200e || character == 0x200f;
    const gboolean is_separator_or_embedding = character >= 0x2028 && character <= 0x202e;
    const gboolean is_isolate = character >= 0x2066 && character <= 0x2069;
    return g_unichar_iscntrl(character) || is_mark || is_separator_or_embedding || is_isolate;
}

char *ts_text_printable(const char *string)
{
    g_autofree char *valid = g_utf8_make_valid(string, -1);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (ts_is_control(character))
            g_string_append_printf(out, character <= G_MAXUINT8 ? "\\x%02x" : "\\u%04x", character);
        else
            g_string_append_unichar(out, character);
    }
    return g_string_free(out, FALSE);
}

char *ts_text_markup(const char *string)
{
    g_autofree char *printable = ts_text_printable(string);
    return g_markup_escape_text(printable, -1);
}

guint ts_text_width(const char *string)
{
    guint width = 0;
    for (const char *at = string; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        width += character < 0x80 ? 1 : g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
    }
    return width;
}

void ts_append_padded(GString *out, const char *string, guint width, gboolean to_right)
{
    if (!to_right)
        g_string_append(out, string);
    for (guint used = ts_text_width(string); used < width; used++)
        g_string_append_c(out, ' ');
    if (to_right)
        g_string_append(out, string);
}
