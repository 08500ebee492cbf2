#include "store/store.h"
#include "store/symbols.h"
#include "store/writer.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static const TsField numbered_fields[] = {
    {"serial", TS_FIELD_UNSIGNED, .offset = 8, .size = 4},
    {"beyond", TS_FIELD_SIGNED, .offset = 12, .size = 8},
};
static const TsClass numbered = {"sys:numbered", .flags = TS_CLASS_NATIVE, .n_fields = 2,
                                 .fields = numbered_fields};

static TsStore *finish(TsStoreWriter *writer, int fd)
{
    g_assert_true(ts_store_writer_finish(writer, NULL));
    TsStore *store = ts_store_open(fd, NULL);
    close(fd);
    return store;
}

static void test_order_is_by_time_then_stream_then_appending(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const int fd = memfd_create("store", 0);
    g_autoptr(TsStoreWriter) writer = ts_store_writer_new(fd);
    const guint class_id = ts_store_writer_add_class(writer, &numbered);
    guint32 serial = 0;

    for (guint cpu = 0; cpu < 6; cpu++) {
        TsStreamWriter *stream = ts_store_writer_add_stream(writer, "stream", 0);
        gint64 time = -1000;
        for (guint i = 0; i < 200000; i++, serial++) {
            time += g_rand_int_range(random, cpu % 2 ? -2 : 0, 5);
            guint8 *record = ts_stream_writer_append(stream, time, cpu, class_id, 12);
            memset(record, 0, 8);
            memcpy(record + 8, &serial, sizeof serial);
        }
    }
    g_autoptr(TsStore) store = finish(writer, fd);
    g_assert_cmpuint(store->n_events, ==, serial);
    g_assert_cmpuint(store->n_cpus, ==, 6);
    g_assert_cmpuint(store->classes[0].count, ==, serial);

    const TsField *field = ts_class_find_field(&store->classes[0], "number|serial");
    for (guint i = 1; i < store->n_events; i++) {
        const TsEvent before = ts_store_event(store, i - 1);
        const TsEvent event = ts_store_event(store, i);
        g_assert_cmpint(before.time, <=, event.time);
        if (before.time == event.time)
            g_assert_cmpint(ts_event_int(&before, field, 0), <, ts_event_int(&event, field, 0));
    }
    const TsEvent first = ts_store_event(store, 0);
    g_assert_cmpint(ts_event_int(&first, &store->classes[0].fields[1], -7), ==, -7);
}

/* The merge packs a time into fewer than 64 bits, and a slot an offset and a size. */
static void test_far_times_and_large_records(void)
{
    static const guint32 sizes[] = {12, 1023, 1024, 70000, (1 << TS_OFFSET_BITS) - 9, 3 << 20};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    const int fd = memfd_create("store", 0);
    g_autoptr(TsStoreWriter) writer = ts_store_writer_new(fd);
    const guint class_id = ts_store_writer_add_class(writer, &numbered);
    for (guint cpu = 0; cpu < 70; cpu++) {
        TsStreamWriter *stream = ts_store_writer_add_stream(writer, "stream", 0);
        for (guint i = 0; i < 50; i++) {
            const guint32 size = sizes[g_rand_int_range(random, 0, cpu == 0 ? G_N_ELEMENTS(sizes) : 3)];
            const gint64 far = (gint64)((guint64)g_rand_int(random) << 32);
            const gint64 time = i == 7   ? G_MININT64
                                : i == 9 ? G_MAXINT64
                                         : far >> g_rand_int_range(random, 0, 64);
            guint8 *record = memset(ts_stream_writer_append(stream, time, cpu, class_id, size), (int)cpu, size);
            memcpy(record + 8, &size, sizeof size);
        }
    }
    g_autoptr(TsStore) store = finish(writer, fd);
    g_assert_cmpuint(store->n_events, ==, 70 * 50);
    guint per_cpu[70] = {0};
    for (guint i = 0; i < store->n_events; i++) {
        const TsEvent event = ts_store_event(store, i);
        const TsSlot *before = ts_store_slot(store, i ? i - 1 : 0);
        g_assert_true(before->time < event.time || (before->time == event.time && before->cpu <= event.cpu));
        g_assert_cmpint(ts_event_int(&event, &event.klass->fields[0], 0), ==, event.size);
        g_assert_cmpuint(event.record[event.size == 12 ? 0 : event.size - 1], ==, event.cpu);
        g_assert_cmpuint(++per_cpu[event.cpu], <=, 50);
    }
}

static void test_notes_survive(void)
{
    const int fd = memfd_create("store", 0);
    g_autoptr(TsStoreWriter) writer = ts_store_writer_new(fd);
    g_assert_cmpuint(ts_store_writer_add_class(writer, &numbered), ==,
                     ts_store_writer_add_class(writer, &numbered));
    ts_store_writer_set_property(writer, TS_PROPERTY_KERNEL, "6.1");
    ts_store_writer_note_task(writer, 7, 5, ts_text_of("worker"));
    ts_store_writer_warn(writer, "twice\033");
    ts_store_writer_warn(writer, "twice\033");

    g_autoptr(TsStore) store = finish(writer, fd);
    g_assert_cmpstr(ts_store_property(store, TS_PROPERTY_KERNEL), ==, "6.1");
    g_assert_null(ts_store_property(store, TS_PROPERTY_HOST));
    g_assert_cmpstr(store->task_notes[0].name, ==, "worker");
    g_assert_cmpstrv(store->warnings, ((const char *[]){"twice\\x1b", NULL}));
    g_assert_false(ts_store_has_event(store, "numbered"));
}

static void test_full_disk_is_named(void)
{
    const int fd = open("/dev/full", O_RDWR);
    g_autoptr(GError) error = NULL;
    g_autoptr(TsStoreWriter) writer = ts_store_writer_new(fd);
    g_assert_false(ts_store_writer_finish(writer, &error));
    g_assert_nonnull(strstr(error->message, "No space left"));
    close(fd);
}

static void test_symbols(void)
{
    g_autoptr(TsSymbols) symbols =
        ts_symbols_new(ts_text_of("2000 t second\t[module]\r\n1000 T first\n1800 t $x\nnoise\n"));
    g_assert_null(ts_symbols_find(symbols, 0xfff));
    g_assert_cmpstr(ts_symbols_find(symbols, 0x1fff), ==, "first");
    g_assert_cmpstr(ts_symbols_find(symbols, 0x2000), ==, "second");
    g_assert_null(ts_symbols_find(symbols, 0x80000000));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/store/order", test_order_is_by_time_then_stream_then_appending);
    g_test_add_func("/store/far-times-and-large-records", test_far_times_and_large_records);
    g_test_add_func("/store/notes", test_notes_survive);
    g_test_add_func("/store/full-disk", test_full_disk_is_named);
    g_test_add_func("/store/symbols", test_symbols);
    return g_test_run();
}
