#include "readers/ctf/recordings.h"

#include "base/containers.h"
#include "base/text.h"
#include "readers/ctf/ctf-graph.h"
#include "readers/ctf/folders.h"
#include "readers/retry.h"

static gboolean is_user_space(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, TS_CTF_METADATA, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GRegex) pattern = g_regex_new("\\bdomain\"?\\s*[=:]\\s*\"ust\"", G_REGEX_RAW, 0, NULL);
    const TsText text = ts_mapped_text(file);
    return g_regex_match_full(pattern, text.bytes, (gssize)text.length, 0, 0, NULL, NULL);
}

/* The length of the lowest folder that holds both, or is one of them. */
static gsize shared_length(const char *a, const char *b)
{
    gsize shared = 0;
    for (gsize i = 0;; i++) {
        if ((a[i] == '/' || !a[i]) && (b[i] == '/' || !b[i]))
            shared = i;
        if (a[i] != b[i] || !a[i])
            return shared;
    }
}

static TsFoundTrace *add_recording(GPtrArray *traces, const char *folder)
{
    TsFoundTrace *recording =
        TS_NEW(TsFoundTrace, .path = g_strdup(folder), .ctf_folders = g_ptr_array_new_with_free_func(g_free));
    g_ptr_array_add(traces, recording);
    return recording;
}

static void add_folder(TsFoundTrace *recording, const char *folder)
{
    recording->path[MAX(shared_length(recording->path, folder), 1)] = '\0';
    g_ptr_array_add(recording->ctf_folders, g_strdup(folder));
}

static gboolean ask_for_group(gconstpointer folder)
{
    g_free(ts_ctf_group_of(folder));
    return TRUE;
}

/* NULL for metadata that is damaged. Free with g_free(). */
static char *identify(const char *folder)
{
    if (!ts_ctf_check_metadata(folder, NULL) || (ts_is_retrying() && !ts_survives(ask_for_group, folder)))
        return NULL;
    ts_retry_arm();
    char *group = ts_ctf_group_of(folder);
    ts_retry_disarm();
    return group;
}

/* The recording that lies closest to the folder; NULL if two are equally close. */
static TsFoundTrace *find_closest(const GPtrArray *recordings, const char *folder)
{
    TsFoundTrace *closest = NULL;
    gssize longest = -1;
    TS_FOR_EACH_POINTER (TsFoundTrace, recording, recordings) {
        const gssize length = (gssize)shared_length(recording->path, folder);
        if (length >= longest)
            closest = length > longest ? recording : NULL;
        longest = MAX(longest, length);
    }
    return closest;
}

void ts_ctf_add_recordings(const GPtrArray *folders, GPtrArray *traces)
{
    g_autoptr(GHashTable) by_group = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) recordings = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    const gboolean may_differ = folders->len > 1 && ts_ctf_load_plugin(NULL);

    TS_FOR_EACH_POINTER (char, folder, folders) {
        char *group = may_differ && !is_user_space(folder) ? identify(folder) : NULL;
        TsFoundTrace *recording = group ? g_hash_table_lookup(by_group, group) : NULL;
        if (!group) {
            g_ptr_array_add(others, folder);
            continue;
        }
        recording = recording ? recording : add_recording(recordings, folder);
        g_hash_table_insert(by_group, group, recording);
        add_folder(recording, folder);
    }
    for (guint i = 0; i < others->len; i++) {
        TsFoundTrace *recording = find_closest(recordings, others->pdata[i]);
        add_folder(recording ? recording : add_recording(recordings, others->pdata[i]), others->pdata[i]);
    }
    for (guint i = 0; i < recordings->len; i++) {
        ts_ctf_sort_names(((TsFoundTrace *)recordings->pdata[i])->ctf_folders);
        g_ptr_array_add(traces, recordings->pdata[i]);
    }
}

gboolean ts_ctf_may_belong(const TsFoundTrace *recording, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    /* An index only shows where a stream was cut. */
    if (g_str_has_suffix(path, "/index") || g_str_has_suffix(parent, "/index"))
        return FALSE;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_ptr_array_find_with_equal_func(recording->ctf_folders, parent, g_str_equal, NULL);
    /* LTTng keeps the kernel's trace beside those of user space. */
    g_autofree char *user_space = g_build_filename(parent, "ust", NULL);
    return shared_length(recording->path, path) == strlen(recording->path) ||
           (g_str_has_suffix(path, "/kernel") &&
            shared_length(user_space, recording->path) == strlen(user_space));
}
