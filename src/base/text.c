#include "base/text.h"

char *ts_text_dup(TsText text)
{
    return text.length ? g_utf8_make_valid(text.bytes, text.length) : g_strdup("");
}

char *ts_text_printable(const char *string)
{
    g_autofree char *valid = g_utf8_make_valid(string, -1);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (g_unichar_iscntrl(character))
            g_string_append_printf(out, "\\x%02x", character);
        else
            g_string_append_unichar(out, character);
    }
    return g_string_free(out, FALSE);
}
