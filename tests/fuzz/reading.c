#include "reading.h"

#include <sys/mman.h>
#include <unistd.h>

static void print_events(const TsStore *store)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < store->n_events; i++) {
        const TsEvent event = ts_store_event(store, i);
        g_assert(event.cpu == TS_NO_CPU || event.cpu < store->n_cpus);
        ts_event_append_fields(&event, g_string_truncate(text, 0));
    }
}

void ts_fuzz_read(TsFuzzReadFunc read, const guint8 *data, gsize size)
{
    /* No folder can be made there, so a container is refused before it writes or starts anything. */
    const TsSource source = {TS_SOURCE_FILE, "/dev/null", data, size, "/dev/null/scratch"};
    const int fd = memfd_create("store", MFD_CLOEXEC);
    g_autoptr(TsStoreWriter) writer = ts_store_writer_new(fd);
    g_autoptr(GError) error = NULL;

    if (size && read(&source, writer, &error) && ts_store_writer_finish(writer, &error)) {
        g_autoptr(TsStore) store = ts_store_open(fd, &error);
        g_assert_no_error(error);
        print_events(store);
    }
    close(fd);
}
