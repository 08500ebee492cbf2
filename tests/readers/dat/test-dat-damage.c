#include "dat-builder.h"
#include "oracle.h"

enum {
    N_PAGES = 3, /* of each CPU */
    EVENTS_PER_PAGE = 20,
    PAGE_NS = 1000000,
    N_ROUNDS = 150,
};

static const TsTestForm version_6 = {6, FALSE, 8};
static const TsTestForm version_7 = {7, FALSE, 8};
static const TsTestForm packed = {7, TRUE, 4, TRUE};

static TsTestDat *new_filled(TsTestForm form)
{
    TsTestDat *dat = ts_test_dat_new(form);
    for (guint cpu = 0; cpu < 2; cpu++)
        for (guint page = 1; page <= N_PAGES; page++) {
            ts_test_dat_add_page(dat, cpu, (guint64)page * PAGE_NS);
            for (guint i = 0; i < EVENTS_PER_PAGE; i++)
                ts_test_dat_add_event(dat, 10, TS_TEST_PROBE, i, "text");
        }
    return dat;
}

static void assert_refused(const GByteArray *bytes, gsize size, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(ts_test_read(ts_test_file("trace.dat", bytes->data, size), &error));
    g_assert_nonnull(strstr(error->message, cause));
}

static void test_cut_short(void)
{
    g_autoptr(GByteArray) bytes = ts_test_dat_bytes(new_filled(version_6));
    const TsStore *store =
        ts_test_dat_read(ts_test_file("trace.dat", bytes->data, bytes->len - TS_TEST_PAGE_SIZE - 100));

    g_assert_cmpuint(store->n_events, ==, (N_PAGES + 1) * EVENTS_PER_PAGE);
    g_assert_cmpstr(store->warnings[0], ==,
                    "The file is cut short at byte 24476: the events of CPU 1 end at 0.001000 s.");
    const TsLoss loss = {PAGE_NS + 10 * EVENTS_PER_PAGE, store->last_time, TS_UNKNOWN_COUNT, 1};
    g_assert_cmpmem(store->losses, store->n_losses * sizeof loss, &loss, sizeof loss);
    assert_refused(bytes, 200, "header is cut short");
}

static void test_table_gone(void)
{
    g_autoptr(GByteArray) bytes = ts_test_dat_bytes(new_filled(version_7));
    assert_refused(bytes, bytes->len - TS_TEST_PAGE_SIZE, "keeps its table of CPUs at the end");
}

/* `data` is the byte that the middle page of CPU 0 is filled with. */
static void test_bad_page(gconstpointer data)
{
    TsTestDat *dat = new_filled(version_7);
    memset(dat->pages[0]->data + TS_TEST_PAGE_SIZE, GPOINTER_TO_INT(data), TS_TEST_PAGE_SIZE);
    const TsStore *store = ts_test_dat_read(ts_test_dat_write(dat));

    g_assert_cmpuint(store->n_events, ==, (2 * N_PAGES - 1) * EVENTS_PER_PAGE);
    g_assert_nonnull(strstr(store->warnings[0], "CPU 0 is damaged, first at byte 8192"));
    const TsLoss loss = {PAGE_NS + 10 * EVENTS_PER_PAGE, 3 * PAGE_NS + 10, TS_UNKNOWN_COUNT, 0};
    g_assert_cmpmem(store->losses, store->n_losses * sizeof loss, &loss, sizeof loss);
}

static void test_bad_chunk(void)
{
    g_autoptr(GByteArray) bytes = ts_test_dat_bytes(new_filled(packed));
    bytes->data[TS_TEST_PAGE_SIZE + 30] ^= 0xff;
    const TsStore *store = ts_test_dat_read(ts_test_file("trace.dat", bytes->data, bytes->len));

    g_assert_cmpuint(store->n_events, ==, (2 * N_PAGES - 1) * EVENTS_PER_PAGE);
    g_assert_nonnull(strstr(store->warnings[0], "CPU 0 is damaged"));
}

static void test_chunk_past_limit(void)
{
    g_autoptr(GByteArray) bytes = ts_test_dat_bytes(new_filled(packed));
    /* The unpacked size follows the count of chunks and the packed size. */
    memset(bytes->data + TS_TEST_PAGE_SIZE + 2 * sizeof(guint32), 0x7f, sizeof(guint32));
    const TsStore *store = ts_test_dat_read(ts_test_file("trace.dat", bytes->data, bytes->len));
    g_assert_nonnull(strstr(store->warnings[1], "more than 256 MiB"));
}

static void test_bad_lengths(void)
{
    static const guint32 lengths[] = {0, 4, 5000, 0xfffffff8};

    for (guint i = 0; i < G_N_ELEMENTS(lengths); i++) {
        TsTestDat *dat = new_filled(version_6);
        ts_test_dat_add_entry(dat, 0, 1, lengths[i], 32);
        const TsStore *store = ts_test_dat_read(ts_test_dat_write(dat));
        g_assert_cmpuint(store->n_events, ==, 2 * N_PAGES * EVENTS_PER_PAGE);
        g_assert_nonnull(strstr(store->warnings[0], "CPU 1 is damaged"));
    }
}

static void test_too_many_cpus(void)
{
    TsTestDat *dat = new_filled(version_7);
    dat->declared_cpus = G_MAXUINT32;
    g_autoptr(GByteArray) bytes = ts_test_dat_bytes(dat);
    assert_refused(bytes, bytes->len, "more than 8192 CPUs");
}

static void test_random_damage(gconstpointer form)
{
    g_autoptr(GByteArray) whole = ts_test_dat_bytes(new_filled(*(const TsTestForm *)form));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint n_opened = 0;

    for (guint round = 0; round < N_ROUNDS; round++) {
        g_autofree guint8 *bytes = g_memdup2(whole->data, whole->len);
        for (guint i = 0; i < 20; i++)
            bytes[g_rand_int_range(random, 0, whole->len)] = g_rand_int(random);
        const gsize size = round % 4 ? whole->len : (gsize)g_rand_int_range(random, 1, whole->len);

        g_autoptr(GError) error = NULL;
        const char *path = ts_test_file("trace.dat", bytes, size);
        g_autoptr(TsStore) store = ts_test_read(path, &error);
        g_autoptr(TsStore) lent = ts_test_read(ts_test_backdate(path), NULL);
        g_assert_true(!store == !lent);
        if (store)
            ts_test_assert_same_events(store, lent);
        g_autoptr(GString) text = g_string_new("");
        g_assert_true(!store != !error);
        n_opened += store != NULL;
        for (guint i = 0; store && i < store->n_events; i++) {
            const TsEvent event = ts_store_event(store, i);
            ts_event_append_fields(&event, text);
            g_assert_cmpint(event.time, >=, ts_store_slot(store, i ? i - 1 : 0)->time);
        }
    }
    g_assert_cmpuint(n_opened, >, N_ROUNDS / 20);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/dat/damage/cut-short", test_cut_short);
    g_test_add_func("/dat/damage/table-gone", test_table_gone);
    g_test_add_data_func("/dat/damage/page-of-zeros", GINT_TO_POINTER(0), test_bad_page);
    g_test_add_data_func("/dat/damage/page-of-ones", GINT_TO_POINTER(0xff), test_bad_page);
    g_test_add_func("/dat/damage/chunk", test_bad_chunk);
    g_test_add_func("/dat/damage/chunk-past-limit", test_chunk_past_limit);
    g_test_add_func("/dat/damage/lengths", test_bad_lengths);
    g_test_add_func("/dat/damage/too-many-cpus", test_too_many_cpus);
    g_test_add_data_func("/dat/damage/random/v6", &version_6, test_random_damage);
    g_test_add_data_func("/dat/damage/random/v7", &version_7, test_random_damage);
    g_test_add_data_func("/dat/damage/random/v7-zlib", &packed, test_random_damage);
    return g_test_run();
}
