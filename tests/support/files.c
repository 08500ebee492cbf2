#include "files.h"

#include "base/files.h"

#include <utime.h>

const char *ts_test_fixture(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "fixtures", name, NULL);
    return g_intern_string(path);
}

const char *ts_test_contents(const char *path)
{
    char *text = NULL;
    int status = -1;
    g_assert_true(g_spawn_sync(NULL, (char *[]){"xz", "-dcf", (char *)path, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                               NULL, NULL, &text, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    g_test_queue_free(text);
    return text;
}

static void remove_folder(gpointer path)
{
    ts_remove_tree(path);
    g_free(path);
}

const char *ts_test_folder(void)
{
    char *path = g_dir_make_tmp("timeslice-test-XXXXXX", NULL);
    g_assert_nonnull(path);
    g_test_queue_destroy(remove_folder, path);
    return path;
}

const char *ts_test_unpack(const char *fixture)
{
    const char *folder = ts_test_folder();
    const char *command[] = {"tar", "-xf", ts_test_fixture("%s", fixture), "-C", folder, NULL};
    int status = -1;
    g_assert_true(
        g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    return folder;
}

const char *ts_test_file(const char *name, const void *bytes, gssize size)
{
    char *path = g_build_filename(ts_test_folder(), name, NULL);
    g_test_queue_free(path);
    g_assert_true(g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

/* G_TEST_OPTION_ISOLATE_DIRS would do, but it leaks. */
int ts_test_run_with_own_cache(void)
{
    g_autofree char *folder = g_dir_make_tmp("timeslice-cache-XXXXXX", NULL);
    g_setenv("XDG_CACHE_HOME", folder, TRUE);
    g_assert_cmpstr(g_get_user_cache_dir(), ==, folder);
    const int status = g_test_run();
    ts_remove_tree(folder);
    return status;
}

const char *ts_test_backdate(const char *path)
{
    const time_t then = time(NULL) - 3600;
    g_assert_no_errno(utime(path, &(struct utimbuf){then, then}));
    return path;
}
