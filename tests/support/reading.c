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

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

const char *ts_test_enabled(const TsStore *store)
{
    const char *property = ts_store_property(store, TS_PROPERTY_ENABLED_EVENTS);
    g_auto(GStrv) names = g_strsplit(property ? property : "", "|", -1);
    qsort((void *)names, g_strv_length(names), sizeof *names, compare_names);
    char *list = g_strstrip(g_strjoinv(" ", names));
    g_test_queue_free(list);
    return list;
}

void ts_test_assert_same_events(const TsStore *a, const TsStore *b)
{
    g_assert_cmpuint(a->n_events, ==, b->n_events);
    for (guint i = 0; i < a->n_events; i++) {
        const TsEvent first = ts_store_event(a, i);
        const TsEvent second = ts_store_event(b, i);
        g_assert_cmpint(first.time, ==, second.time);
        g_assert_cmpuint(first.cpu, ==, second.cpu);
        g_assert_cmpstr(first.klass->name, ==, second.klass->name);
        g_assert_cmpmem(first.record, first.size, second.record, second.size);
    }
    g_assert_cmpuint(a->n_losses, ==, b->n_losses);
    for (guint i = 0; i < a->n_losses; i++)
        g_assert_cmpmem(&a->losses[i], offsetof(TsLoss, cause), &b->losses[i], offsetof(TsLoss, cause));
}
