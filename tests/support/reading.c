#include "reading.h"

#include "readers/reader.h"

#include <sys/mman.h>
#include <unistd.h>

TsStore *ts_test_read(const char *path, GError **error)
{
    const int fd = memfd_create("store", MFD_CLOEXEC);
    g_autoptr(TsStoreWriter) writer = ts_store_writer_new(fd);
    g_autofree char *scratch = g_build_filename(ts_test_folder(), "scratch", NULL);
    const gboolean done =
        ts_read_path(path, scratch, 0, writer, error) && ts_store_writer_finish(writer, error);
    TsStore *store = done ? ts_store_open(fd, error) : NULL;
    close(fd);
    return store;
}

guint64 ts_test_count(const TsStore *store, const char *name)
{
    guint64 count = 0;
    for (guint i = 0; i < store->n_classes; i++)
        if (g_str_equal(ts_class_short_name(&store->classes[i]), name))
            count += store->classes[i].count;
    return count;
}
