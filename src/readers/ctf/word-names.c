#include "readers/ctf/word-names.h"

#include "readers/ctf/folders.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define SUFFIX "_in_timeslice_words"

/* Two tabs put a member directly in a payload or a context. */
#define NAME_IN_BYTES                                                                       \
    "^\t\tinteger \\{ size = 8; align = 8; signed = [01]; encoding = UTF8; base = 10; \\} " \
    "(\\w*comm|_procname)\\[16\\];$"
#define NAME_IN_WORDS                                                               \
    "\t\tinteger { size = 64; align = 8; signed = 0; byte_order = le; } \\1" SUFFIX \
    "[" G_STRINGIFY(TS_CTF_NAME_WORDS) "];"

/* NULL if there is no name. */
static char *redeclare_names(const char *folder)
{
    g_autofree char *text = ts_ctf_dup_metadata_text(folder);
    g_autoptr(GRegex) pattern = g_regex_new(NAME_IN_BYTES, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return text && g_regex_match(pattern, text, 0, NULL)
               ? g_regex_replace(pattern, text, -1, 0, NAME_IN_WORDS, 0, NULL)
               : NULL;
}

gboolean ts_ctf_copy_with_word_names(const char *folder, const char *copy)
{
    g_autofree char *text = redeclare_names(folder);
    g_autofree char *metadata = g_build_filename(copy, TS_CTF_METADATA, NULL);
    g_autofree char *index = g_build_filename(folder, "index", NULL);
    g_autoptr(GPtrArray) streams = ts_ctf_list_streams(folder);

    if (!text || g_mkdir_with_parents(copy, 0700) != 0 ||
        !g_file_set_contents_full(metadata, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        return FALSE;
    for (guint i = 0; i < streams->len; i++)
        if (!ts_ctf_link_into(copy, streams->pdata[i]))
            return FALSE;
    return !g_file_test(index, G_FILE_TEST_IS_DIR) || ts_ctf_link_into(copy, index);
}

static gboolean is_array_of_words(const bt_field_class *type)
{
    return bt_field_class_get_type(type) == BT_FIELD_CLASS_TYPE_STATIC_ARRAY &&
           bt_field_class_array_static_get_length(type) == TS_CTF_NAME_WORDS &&
           bt_field_class_get_type(bt_field_class_array_borrow_element_field_class_const(type)) ==
               BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER;
}

const char *ts_ctf_original_member_name(const char *name, const bt_field_class *type)
{
    if (!g_str_has_suffix(name, SUFFIX) || !is_array_of_words(type))
        return NULL;
    g_autofree char *original = g_strndup(name, strlen(name) - strlen(SUFFIX));
    return g_intern_string(original);
}
