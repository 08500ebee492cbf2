/* Whole files: what stands around the events, damage, losses, limits and parts. */
#include "listing.h"
#include "readers/text/text-reader.h"

#include <sys/mman.h>
#include <unistd.h>

#define LINE(cpu, time) "  bash-136  [00" #cpu "] d..2.  0.00000" #time ": tick: n=" #time
#define TWO_EVENTS LINE(0, 1) "\n" LINE(1, 2) "\n"
#define TWO_LISTED "1000 0 136 tick n=1\n2000 1 136 tick n=2\n"

static void test_saved_forms(void)
{
    static const char *const forms[] = {
        "\xef\xbb\xbf" TWO_EVENTS,
        LINE(0, 1) "\r\n" LINE(1, 2) "\r\n",
        LINE(0, 1) "\r\r\n" LINE(1, 2) "  \t\r\r\n",
        "\n\n" LINE(0, 1) "\n \n" LINE(1, 2) "\n\n",
        "root@board:~# cat /sys/kernel/tracing/trace\n# tracer: nop\n#\n" TWO_EVENTS,
        "> # tracer: nop\n> " LINE(0, 1) "\n> > " LINE(1, 2) "\n",
        "capturing trace... done\nTRACE:\n# tracer: nop\n" TWO_EVENTS,
        "version = 6\nCPU 2 is empty\ncpus=2\n" TWO_EVENTS,
        "<!DOCTYPE html>\n<script>viewer()</script>\n<script class=\"trace-data\">\n" TWO_EVENTS
        "  </script>\n</html>",
        "<html><script>\nvar linuxPerfData = \"\\\n" LINE(0, 1) "\\n\\\n" LINE(1,
                                                                               2) "\\n\";\n</script></html>\n",
    };
    for (guint i = 0; i < G_N_ELEMENTS(forms); i++) {
        const TsStore *store = read_string(forms[i]);
        g_assert_cmpstr(list_events(store), ==, TWO_LISTED);
        g_assert_null(store->warnings[0]);
    }
}

static void test_header(void)
{
    const TsStore *store = read_string("# nop latency trace v1.1.5 on 6.1.0-59-amd64\n"
                                       "# latency: 0 us, #1/1, CPU#0 | (M:desktop VP:0 #P:12)\n"
                                       "   <...>-7  (    5) [000] d..2.  1.000000: e:\n"
                                       "   named-7  (-----) [000] d..2.  1.000000: e:\n"
                                       "     <7>-7  (-----) [000] d..2.  1.000000: e:\n");
    g_assert_cmpuint(store->n_cpus, ==, 12);
    g_assert_cmpstr(ts_store_property(store, TS_PROPERTY_KERNEL), ==, "6.1.0-59-amd64");
    g_assert_cmpstr(ts_store_property(store, TS_PROPERTY_RESOLUTION_NS), ==, "1000");
    g_assert_cmpuint(store->n_task_notes, ==, 1);
    g_assert_cmpint(store->task_notes[0].tgid, ==, 5);
    g_assert_cmpstr(store->task_notes[0].name, ==, "named");
    g_assert_cmpuint(read_string("# tracer: nop\n#\n")->n_events, ==, 0);
}

static void test_strange_lines(void)
{
    const char *const lines[] = {
        "...",
        " => frame_of_nothing",
        "  bash-99999999999  [000] d..2.  0.000003: tick:",
        "  bash-136  [000] d..2.  99999999999.000003: tick:",
        "  bash-136  [000] d..2.  0,000003: tick:",
        "  bash-136  [000] d..2.  0.000003: sched_switch: prev_comm=a prev_pid=1 prev_prio=1 prev_st",
        "  bash-136  [000] d..2.  0.000003: sched_waking: comm=a pid=1x3 prio=120 target_cpu=000",
    };
    for (guint i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *text =
            g_strdup_printf("#\n" LINE(0, 1) "\n%s\n" LINE(1, 2) "\n%s\n", lines[i], lines[i]);
        const TsStore *store = read_string(text);
        g_assert_cmpstr(list_events(store), ==, TWO_LISTED);
        assert_warns(store, "2 lines were not understood and are left out; the first is line 3.");
    }
    assert_warns(read_string("0] d..2.  0.000000: tick:\n" TWO_EVENTS), "line 1.");
}

static void test_lines_past_limits(void)
{
    g_autofree char *filler = g_strnfill(64 << 10, 'x');
    g_autofree char *text =
        g_strconcat(TWO_EVENTS LINE(0, 3), filler, "\n  bash-136  [8192] d..2.  0.000003: tick:\n", NULL);
    const TsStore *store = read_string(text);
    g_assert_cmpstr(list_events(store), ==, TWO_LISTED);
    g_assert_nonnull(strstr(store->warnings[0], "2 lines were not understood"));
    g_assert_nonnull(strstr(store->warnings[1], "more than 64 KiB"));
    g_assert_nonnull(strstr(store->warnings[2], "limit of 8192 CPUs"));
}

static void test_cut_anywhere(void)
{
    static const char text[] =
        TWO_EVENTS "  bash-136  [000] d..2.  0.000003: sched_switch: prev_comm=a prev_pid=136 "
                   "prev_prio=120 prev_state=S ==> next_comm=b next_pid=137 next_prio=120";
    const gsize last_number = strlen(text) - strlen("120");
    for (gsize size = strlen(TWO_EVENTS "  b"); size < strlen(text); size++) {
        const TsStore *store = read_path(ts_test_file("trace", text, size));
        g_assert_cmpuint(ts_test_count(store, "tick"), ==, 2);
        g_assert_cmpuint(store->n_events, ==, size > last_number ? 3 : 2);
        assert_warns(store, "line 3");
    }
    g_assert_null(read_string(text)->warnings[0]);
}

static void test_refusals(void)
{
    assert_refused(ts_test_file("a", "Dear diary\n", -1), "it is not a");
    assert_refused(ts_test_file("a", "# tracer: function_graph\n 0)   1.5 us    |  f();\n", -1),
                   "funcgraph-abstime");
    assert_refused(ts_test_file("a", "# tracer: nop\n136 0 149422790 307\n", -1), "none of its lines");
    assert_refused(ts_test_file("a", "# tracer: nop\r" LINE(0, 1) "\r", -1), "carriage return");
    assert_refused(ts_test_file("a", "cpus=8193\n" TWO_EVENTS, -1), "8192 CPUs");
}

static void test_losses(void)
{
    static const char *const cases[][2] = {
        {TWO_EVENTS "CPU:0 [LOST 37 EVENTS]\n" LINE(1, 3) "\n" LINE(0, 4) "\n", "0 1000-4000 37;"},
        {TWO_EVENTS "sched: CPU:1 [8 EVENTS DROPPED]\n" LINE(1, 3) "\n", "1 2000-3000 8;"},
        {"CPU:1 [EVENTS DROPPED]\n" TWO_EVENTS, "1 1000-2000 -1;"},
        {TWO_EVENTS "CPU:0 [LOST EVENTS]\n", "0 1000-2000 -1;"},
        {LINE(0, 1) "\n##### CPU 1 buffer started ####\n" LINE(1, 2) "\n", "1 1000-2000 -1;"},
        {"# entries-in-buffer/entries-written: 2/9   #P:2\n" LINE(
             0, 1) "\n##### CPU 1 buffer started ####\n" LINE(1, 2) "\n",
         "1 1000-2000 0;-1 1000-1000 7;"},
        {"  perf 201 [000] 0.000001: a:b:\n  perf 201 [000] 0.000002: PERF_RECORD_LOST lost 5\n"
         "  perf 201 [000] 0.000003: a:b:\n",
         "0 1000-3000 5;"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        const TsStore *store = read_string(cases[i][0]);
        g_assert_cmpstr(list_losses(store), ==, cases[i][1]);
        g_assert_null(store->warnings[0]);
    }
}

static TsStore *read_in_parts(const char *text, gsize part_size)
{
    const int fd = memfd_create("store", MFD_CLOEXEC);
    g_autoptr(TsStoreWriter) writer = ts_store_writer_new(fd);
    g_assert_true(ts_read_text(ts_text_of(text), part_size, writer, NULL) &&
                  ts_store_writer_finish(writer, NULL));
    TsStore *store = ts_store_open(fd, NULL);
    close(fd);
    return store;
}

static void test_parts_change_nothing(void)
{
    g_autoptr(GString) text = g_string_new("cpus=4\n");
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (guint i = 0; i < 400; i++) {
        const gint cpu = g_rand_int_range(random, 0, 4);
        const gint kind = g_rand_int_range(random, 0, 12);
        if (kind == 0)
            g_string_append_printf(text, "CPU:%d [LOST %u EVENTS]\n", cpu, i);
        g_string_append_printf(text, "  name%u-7  [00%d] d..2.  1.%06u: ", i, cpu, i / 5);
        g_string_append_printf(text,
                               kind < 3   ? "<stack trace>\n => f%u\n => g\n"
                               : kind < 4 ? "%u?\n"
                                          : "e: n=%u\n",
                               i);
    }

    g_autoptr(TsStore) whole = read_in_parts(text->str, text->len);
    g_assert_cmpuint(whole->n_losses, >, 10);
    for (gsize part_size = 1; part_size < text->len; part_size *= 7) {
        g_autoptr(TsStore) store = read_in_parts(text->str, part_size);
        g_assert_cmpstr(list_events(store), ==, list_events(whole));
        g_assert_cmpstr(list_losses(store), ==, list_losses(whole));
        g_assert_cmpstrv(store->warnings, whole->warnings);
        g_assert_cmpstr(store->task_notes[0].name, ==, whole->task_notes[0].name);
    }
}

static void test_unsafe_strings(void)
{
#define EVENT(time, payload) "  a-7 [000] d..2. 1.00000" #time ": e: " payload "\n"
#define UNSAFE(string) "(0xffff888000000010" string ")[UNSAFE-MEMORY]"
#define OLDER "\n  b-8 [001] d..2. 0.500000: old: p="
    static const char *const strings[] = {
        "tick",
        "a=1 b=\xf0\n\x1c",
        OLDER "1\n",
        OLDER UNSAFE(":inner") " q=2\n",
        OLDER "(0xffff888000000020:cut",
    };
    for (guint i = 0; i < G_N_ELEMENTS(strings); i++) {
        g_autofree char *text = g_strdup_printf(EVENT(1, "t=" UNSAFE(":%s") " value=5")
                                                    EVENT(2, "t=" UNSAFE("")) "?\n" EVENT(3, "t={ }"),
                                                strings[i]);
        g_auto(GStrv) pieces = g_strsplit(strings[i], "\n", -1);
        g_autofree char *place = g_strdup_printf("line %u.", g_strv_length(pieces) + 2);
        for (gsize part_size = 1; part_size < 1000; part_size *= 3) {
            g_autoptr(TsStore) store = read_in_parts(text, part_size);
            g_assert_cmpuint(store->n_events, ==, 3);
            assert_warns(store, place);
            const TsEvent event = ts_store_event(store, 0);
            g_assert_cmphex(ts_event_int(&event, ts_class_find_field(event.klass, "t"), 0), ==,
                            0xffff888000000010);
            g_assert_true(
                ts_text_equals(ts_event_text(&event, ts_class_find_field(event.klass, "t_name")), strings[i]));
            g_assert_cmpint(ts_event_int(&event, ts_class_find_field(event.klass, "value"), 0), ==, 5);
            g_assert_nonnull(strstr(list_events(store), "1000002000 0 7 e t=0xffff888000000010 t_name=''"));
        }
    }
}

static void test_enabled_events(void)
{
    const TsStore *store = read_string("# ========\n"
                                       "# event : name = sched:sched_stat_wait, , id = { 35, 36 }, type = 2\n"
                                       "# event : name = irq:softirq_entry/period=1/, , id = { 37 }, type = 2\n"
                                       "# event : name = a:b, type = 2\n"
                                       "# ========\n"
                                       "            perf   201 [001]     1.000002: a:b: n=1\n");
    g_assert_cmpstr(ts_test_enabled(store), ==, "b sched_stat_wait softirq_entry");
    g_assert_cmpstr(ts_test_enabled(read_string("# tracer: nop\n" TWO_EVENTS)), ==, "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/text/saved-forms", test_saved_forms);
    g_test_add_func("/text/header", test_header);
    g_test_add_func("/text/strange-lines", test_strange_lines);
    g_test_add_func("/text/lines-past-limits", test_lines_past_limits);
    g_test_add_func("/text/cut-anywhere", test_cut_anywhere);
    g_test_add_func("/text/refusals", test_refusals);
    g_test_add_func("/text/losses", test_losses);
    g_test_add_func("/text/parts-change-nothing", test_parts_change_nothing);
    g_test_add_func("/files/enabled-events", test_enabled_events);
    g_test_add_func("/text/unsafe-strings", test_unsafe_strings);
    return g_test_run();
}
