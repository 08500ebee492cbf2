#include "dat-builder.h"
#include "oracle.h"
#include "readers/dat/container.h"

#define SECOND G_GINT64_CONSTANT(1000000000)

enum {
    PADDING = 29,
    TIME_EXTEND = 30,
    ABSOLUTE_TIME = 31,
};

static const TsTestForm usual = {6, FALSE, 8};

static void assert_probe(const TsStore *store, guint index, gint64 time, guint cpu, gint64 value,
                         const char *text)
{
    const TsEvent event = ts_store_event(store, index);
    g_assert_cmpint(event.time, ==, time);
    g_assert_cmpuint(event.cpu, ==, cpu);
    g_assert_cmpint(ts_event_pid(&event), ==, TS_TEST_PID);
    g_assert_cmpint(ts_event_int(&event, ts_class_find_field(event.klass, "value"), 0), ==, value);
    g_assert_true(ts_text_equals(ts_event_text(&event, ts_class_find_field(event.klass, "text")), text));
}

/* Every kind of entry, and losses with and without a count. */
static void test_form(gconstpointer data)
{
    TsTestDat *dat = ts_test_dat_new(*(const TsTestForm *)data);
    g_autofree char *long_text = g_strnfill(300, 'x');

    ts_test_dat_add_page(dat, 0, 5 * SECOND);
    ts_test_dat_add_event(dat, 10, TS_TEST_PROBE, -3, "short");
    ts_test_dat_add_entry(dat, TIME_EXTEND, 5, 2, 0);
    ts_test_dat_add_event(dat, 0, TS_TEST_PROBE, 4, long_text);
    ts_test_dat_add_entry(dat, PADDING, 1, 16, 12);
    ts_test_dat_add_entry(dat, ABSOLUTE_TIME, 7, 64, 0);
    ts_test_dat_add_event(dat, 1, TS_TEST_PROBE, 5, "absolute");
    ts_test_dat_add_page(dat, 0, 9 * SECOND);
    ts_test_dat_add_event(dat, 0, TS_TEST_PROBE, 6, "after");
    ts_test_dat_mark_loss(dat, 41);
    ts_test_dat_add_page(dat, 1, 6 * SECOND);
    ts_test_dat_add_event(dat, 0, TS_TEST_PROBE, 7, "other");
    ts_test_dat_mark_loss(dat, 0);

    const char *path = ts_test_dat_write(dat);
    const TsStore *store = ts_test_dat_read(path);
    const gint64 absolute = ((gint64)64 << 27) + 7 + 1;
    g_assert_cmpuint(store->n_events, ==, 5);
    g_assert_cmpuint(store->n_cpus, ==, 2);
    g_assert_null(store->warnings[0]);
    assert_probe(store, 0, 5 * SECOND + 10, 0, -3, "short");
    assert_probe(store, 1, 5 * SECOND + 15 + (2 << 27), 0, 4, long_text);
    assert_probe(store, 2, 6 * SECOND, 1, 7, "other");
    assert_probe(store, 3, absolute, 0, 5, "absolute");
    assert_probe(store, 4, 9 * SECOND, 0, 6, "after");
    g_assert_cmpstr(store->task_notes[0].name, ==, "worker");

    const TsLoss losses[] = {{store->first_time, 6 * SECOND, TS_UNKNOWN_COUNT, 1},
                             {absolute, 9 * SECOND, 41, 0}};
    g_assert_cmpmem(store->losses, store->n_losses * sizeof(TsLoss), losses, sizeof losses);
    /* Debian builds trace-cmd without zlib. */
    if (!dat->form.uses_zlib)
        ts_test_compare_with_report(store, path, NULL);
}

/* Adds an event at 2 s on CPU 0 and one at 3 s on CPU 1, and checks their times against these and trace-cmd's.
 */
static void assert_times(TsTestDat *dat, gint64 first, gint64 second)
{
    for (guint cpu = 0; cpu < 2; cpu++) {
        ts_test_dat_add_page(dat, cpu, (2 + cpu) * SECOND);
        ts_test_dat_add_event(dat, 0, TS_TEST_PROBE, 1, "a");
    }
    const char *path = ts_test_dat_write(dat);
    const TsStore *store = ts_test_dat_read(path);
    assert_probe(store, 0, first, 0, 1, "a");
    assert_probe(store, 1, second, 1, 1, "a");
    g_assert_null(store->warnings[0]);
    ts_test_compare_with_report(store, path, NULL);
}

static void test_offsets(void)
{
    TsTestDat *dat = ts_test_dat_new(usual);
    ts_test_dat_add_option(dat, TS_DAT_DATE, "0x10", sizeof "0x10");
    ts_test_dat_add_option(dat, TS_DAT_OFFSET, "-500", sizeof "-500");
    assert_times(dat, 2 * SECOND + 15500, 3 * SECOND + 15500);
}

static void test_unknown_option(void)
{
    TsTestDat *dat = ts_test_dat_new(usual);
    ts_test_dat_add_option(dat, 999, "future", sizeof "future");
    assert_times(dat, 2 * SECOND, 3 * SECOND);
}

static void test_cycles(void)
{
    TsTestDat *dat = ts_test_dat_new(usual);
    g_autoptr(GByteArray) option = g_byte_array_new();

    ts_test_dat_put(dat, option, 3 << 20, 4);
    ts_test_dat_put(dat, option, 22, 4);
    ts_test_dat_put(dat, option, 0, 8);
    ts_test_dat_add_option(dat, TS_DAT_TSC_TO_NS, option->data, option->len);
    assert_times(dat, 2 * SECOND * 3 / 4, 3 * SECOND * 3 / 4);
}

static void test_guest_time(void)
{
    /* For each CPU: two times, their offsets and their scalings. */
    static const gint64 samples[2][6] = {{1 * SECOND, 5 * SECOND, 1000, 5000, 1, 1},
                                         {1 * SECOND, 5 * SECOND, -800, -800, 1, 1}};
    TsTestDat *dat = ts_test_dat_new(usual);
    g_autoptr(GByteArray) option = g_byte_array_new();

    ts_test_dat_put(dat, option, 1234, 8);
    ts_test_dat_put(dat, option, 1, 4); /* interpolate */
    ts_test_dat_put(dat, option, 2, 4);
    for (guint cpu = 0; cpu < 2; cpu++) {
        ts_test_dat_put(dat, option, 2, 4);
        for (guint i = 0; i < 6; i++)
            ts_test_dat_put(dat, option, samples[cpu][i], 8);
    }
    for (guint i = 0; i < 4; i++)
        ts_test_dat_put(dat, option, 0, 8); /* bits of fraction */
    ts_test_dat_add_option(dat, TS_DAT_TIME_SHIFT, option->data, option->len);
    assert_times(dat, 2 * SECOND + 2000, 3 * SECOND - 800);
}

static void test_undescribed_event(void)
{
    TsTestDat *dat = ts_test_dat_new(usual);
    ts_test_dat_add_page(dat, 0, SECOND);
    ts_test_dat_add_event(dat, 0, 555, 1, "a");

    const TsStore *store = ts_test_dat_read(ts_test_dat_write(dat));
    g_assert_cmpuint(ts_test_count(store, "unknown_555"), ==, 1);
    g_assert_nonnull(strstr(store->warnings[0], "no usable description"));
}

static void test_open_bracket(void)
{
    TsTestDat *dat = ts_test_dat_new((TsTestForm){6, FALSE, 8});
    ts_test_dat_add_page(dat, 0, 1000);
    ts_test_dat_add_event(dat, 0, TS_TEST_STACK, 1, "caller");
    g_autoptr(GByteArray) bytes = ts_test_dat_bytes(dat);
    char *declaration = memmem(bytes->data, bytes->len, "caller[", strlen("caller["));
    declaration[strlen("caller[")] = '\n';
    g_autoptr(TsStore) store = ts_test_read(ts_test_file("trace.dat", bytes->data, bytes->len), NULL);
    g_assert_cmpuint(ts_test_count(store, "unknown_4"), ==, 1);
}

static void test_stack_depth(void)
{
    TsTestDat *dat = ts_test_dat_new(usual);
    g_autofree char *leftovers = g_strnfill(91, 'x');
    ts_test_dat_add_page(dat, 0, SECOND);
    ts_test_dat_add_event(dat, 1, TS_TEST_STACK, 2, leftovers);
    ts_test_dat_add_event(dat, 1, TS_TEST_STACK, 1000, leftovers);

    const TsStore *store = ts_test_dat_read(ts_test_dat_write(dat));
    const TsEvent events[] = {ts_store_event(store, 0), ts_store_event(store, 1)};
    const TsField *callers = ts_class_find_field(events[0].klass, "caller");
    g_assert_cmpuint(ts_event_array_length(&events[0], callers), ==, 2);
    g_assert_cmpuint(ts_event_array_length(&events[1], callers), ==, 12);
}

/* trace_printk() logs its format's address and the bare arguments. */
static void test_messages(void)
{
    static const TsTestEventFormat bprint = {
        "bprint",
        TS_TEST_FIELD("unsigned long ip", 8, 8) TS_TEST_FIELD("const char * fmt", 16, 8)
            TS_TEST_FIELD("u32 buf", 24, 0),
        "\"%ps: %s\", (void *)REC->ip, REC->fmt",
    };
    static const char fields[] = "\0\x10\0\0\0\0\0\0"
                                 "\0\x20\0\0\0\0\0\0"
                                 "\x2c\1\0\0"
                                 "worker\0\0"
                                 "\1\0\0\0";
    TsTestDat *dat = ts_test_dat_new(usual);
    dat->own_event = &bprint;
    dat->printk_formats = "0x2000 : \"evt=util_est_rq pid=%d comm=%s cpu=%d\\n\"\n";
    ts_test_dat_add_page(dat, 0, SECOND);
    ts_test_dat_add_own_event(dat, 0, fields, sizeof fields - 1);

    const TsEvent event = ts_store_event(ts_test_dat_read(ts_test_dat_write(dat)), 0);
    g_autofree char *message = ts_text_dup(ts_event_text(&event, ts_class_find_field(event.klass, "buf")));
    g_assert_cmpstr(message, ==, "evt=util_est_rq pid=300 comm=worker cpu=1");
}

static void test_fixture(void)
{
    const char *path = ts_test_fixture("basic.dat");
    const TsStore *store = ts_test_dat_read(path);

    g_assert_cmpuint(ts_test_count(store, "sched_switch"), ==, 2499);
    g_assert_cmpstr(ts_store_property(store, TS_PROPERTY_FORMAT_DETAIL), ==, "trace.dat version 7, zstd");
    g_assert_null(ts_store_property(store, TS_PROPERTY_CLOCK_IS_NOT_NS));
    ts_test_compare_with_report(store, path, NULL);
}

static void test_recording(gconstpointer fixture)
{
    const char *path = ts_test_fixture("%s", (const char *)fixture);
    ts_test_compare_with_report(ts_test_dat_read(path), path, NULL);
}

static void test_counter_clock(void)
{
    const TsStore *store = ts_test_dat_read(ts_test_fixture("dat/clock-counter.dat"));
    g_assert_nonnull(ts_store_property(store, TS_PROPERTY_CLOCK_IS_NOT_NS));
    g_assert_nonnull(strstr(store->warnings[0], "“counter”"));
}

static void test_enabled_events(void)
{
    /* trace-cmd record -e sched_switch -e cpu_frequency -e irq -v -e softirq_entry */
    const TsStore *store = ts_test_dat_read(ts_test_fixture("negated-event.dat"));
    g_assert_cmpstr(ts_test_enabled(store), ==,
                    "cpu_frequency irq_handler_entry irq_handler_exit sched_switch softirq_exit "
                    "softirq_raise tasklet_entry tasklet_exit");
    g_assert_cmpuint(ts_test_count(store, "cpu_frequency"), ==, 0);

    /* trace-cmd extract */
    g_assert_cmpstr(ts_test_enabled(ts_test_dat_read(ts_test_fixture("basic.dat"))), ==, "");
}

int main(int argc, char **argv)
{
    static const TsTestForm forms[] = {
        {6, FALSE, 8}, {6, FALSE, 4}, {6, TRUE, 8},        {6, TRUE, 4},
        {7, FALSE, 8}, {7, TRUE, 4},  {7, FALSE, 8, TRUE}, {7, TRUE, 4, TRUE},
    };
    static const char *const recordings[] = {
        "dat/instance.dat", "dat/instance-only.dat",       "dat/clock-tsc.dat", "coverage/lost-midstream.dat",
        "waits/stacks.dat", "cobalt/workload-wrapped.dat",
    };

    g_test_init(&argc, &argv, NULL);
    for (const TsTestForm *form = forms; form < forms + G_N_ELEMENTS(forms); form++) {
        g_autofree char *name =
            g_strdup_printf("/dat/form/v%u-%s%u%s", form->version, form->is_big_endian ? "be" : "le",
                            form->long_size * 8, form->uses_zlib ? "-zlib" : "");
        g_test_add_data_func(name, form, test_form);
    }
    for (guint i = 0; i < G_N_ELEMENTS(recordings); i++) {
        g_autofree char *name = g_strconcat("/dat/recording/", recordings[i], NULL);
        g_test_add_data_func(name, recordings[i], test_recording);
    }
    g_test_add_func("/dat/fixture", test_fixture);
    g_test_add_func("/dat/time/offsets", test_offsets);
    g_test_add_func("/dat/time/cycles", test_cycles);
    g_test_add_func("/dat/time/guest", test_guest_time);
    g_test_add_func("/dat/time/counter", test_counter_clock);
    g_test_add_func("/dat/unknown-option", test_unknown_option);
    g_test_add_func("/dat/undescribed-event", test_undescribed_event);
    g_test_add_func("/dat/open-bracket", test_open_bracket);
    g_test_add_func("/dat/stack-depth", test_stack_depth);
    g_test_add_func("/dat/messages", test_messages);
    g_test_add_func("/dat/enabled-events", test_enabled_events);
    return g_test_run();
}
