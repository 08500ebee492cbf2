#pragma once

#include <glib.h>
#include <string.h>

/* Borrowed bytes from a trace: not terminated, and not known to be UTF-8. */
typedef struct {
    const char *bytes;
    gsize length;
} TsText;

static inline TsText ts_text_of(const char *string)
{
    return (TsText){string, strlen(string)};
}

static inline gboolean ts_text_equals(TsText text, const char *string)
{
    return text.length == strlen(string) && (text.length == 0 || memcmp(text.bytes, string, text.length) == 0);
}

static inline gboolean ts_starts_with(TsText text, const char *prefix)
{
    return text.length >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

/* What follows the last `separator`, or all. */
static inline TsText ts_text_after_last(TsText text, char separator)
{
    const char *found = memrchr(text.bytes, separator, text.length);
    return found ? (TsText){found + 1, text.bytes + text.length - found - 1} : text;
}

/* Empty for NULL. */
TsText ts_mapped_text(GMappedFile *file);

/* The one glob dialect: the shell's *, ? and [01]. A name such as "irq[3]" also matches itself. */
gboolean ts_glob_matches(const char *glob, const char *name);

/* A valid UTF-8 copy. Free with g_free(). */
char *ts_text_dup(TsText text);

/* Whether it acts on the text around it: a terminal's controls, Unicode's line and paragraph separators, and
 * the characters that change the direction of writing. */
gboolean ts_is_control(gunichar character);

/* Valid UTF-8 with control characters spelt out (\x1b, \u202e), safe on a terminal or one line. Free with
 * g_free(). */
char *ts_text_printable(const char *string);

/* The same, escaped for Pango markup. Free with g_free(). */
char *ts_text_markup(const char *string);

/* The terminal cells that valid UTF-8 takes. */
guint ts_text_width(const char *string);

/* Appends `string` with spaces before it (`to_right`) or after it, to fill `width` cells. */
void ts_append_padded(GString *out, const char *string, guint width, gboolean to_right);
