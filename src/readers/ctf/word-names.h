/* libbabeltrace2 decodes a text of fixed length one byte at a time, and the names of tasks are most of a kernel
 * trace's bytes. So it is given metadata that declares each of LTTng's names as two 64-bit words. */
#pragma once

#include <babeltrace2/babeltrace.h>
#include <glib.h>

#define TS_CTF_NAME_WORDS 2
#define TS_CTF_NAME_SIZE (TS_CTF_NAME_WORDS * sizeof(guint64))

/* Makes `copy` a trace with such metadata, and with links to the streams of `folder`. FALSE if there is no such
 * name, or the copy cannot be made. */
gboolean ts_ctf_copy_with_word_names(const char *folder, const char *copy);

/* The member's name in the original metadata, which is never freed. NULL if it is no name in words. */
const char *ts_ctf_original_member_name(const char *name, const bt_field_class *type);

/* Fills `name` from such a member, and returns the length of its text. */
static inline gsize ts_ctf_read_word_name(const bt_field *member, char name[TS_CTF_NAME_SIZE])
{
    for (guint i = 0; i < TS_CTF_NAME_WORDS; i++) {
        const guint64 value =
            bt_field_integer_unsigned_get_value(bt_field_array_borrow_element_field_by_index_const(member, i));
        const guint64 word = GUINT64_TO_LE(value);
        memcpy(name + i * sizeof word, &word, sizeof word);
    }
    return strnlen(name, TS_CTF_NAME_SIZE);
}
