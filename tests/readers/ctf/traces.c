#include "traces.h"

TsStore *ts_test_ctf_read(const char *path)
{
    g_autoptr(GError) error = NULL;
    TsStore *store = ts_test_read(path, &error);
    g_assert_no_error(error);
    g_test_queue_destroy((GDestroyNotify)ts_store_free, store);
    return store;
}

void ts_test_ctf_assert_refused(const char *path, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(ts_test_read(path, &error));
    g_assert_nonnull(strstr(error->message, cause));
}

const char *ts_test_ctf_path(const char *folder, const char *name)
{
    char *path = g_build_filename(folder, name, NULL);
    g_test_queue_free(path);
    return path;
}

void ts_test_ctf_put(const char *folder, const char *name, const void *bytes, gssize size)
{
    const char *path = ts_test_ctf_path(folder, name);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    g_assert_true(g_file_set_contents(path, bytes, size, NULL));
}

const char *ts_test_ctf_copy(const char *top, const char *name)
{
    static const char *const files[] = {"metadata", "channel0_0", "channel0_1", "channel0_2", "channel0_3"};
    const char *fixture = ts_test_fixture("lttng-analyses/kernel");
    const char *copy = ts_test_ctf_path(top, name);

    for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *bytes = NULL;
        gsize size;
        g_assert_true(g_file_get_contents(ts_test_ctf_path(fixture, files[i]), &bytes, &size, NULL));
        ts_test_ctf_put(copy, files[i], bytes, size);
    }
    return copy;
}
