#include "traces.h"

#include "base/files.h"
#include "readers/ctf/stream.h"
#include "readers/ctf/word-names.h"
#include "readers/text/listing.h"

#include <sys/mman.h>
#include <unistd.h>

#define EVENT_LINE "^\\[(\\d+)\\.(\\d+)\\] (\\S+): (?:\\{ cpu_id = (\\d+) \\})?(.*)$"

/* Whether babeltrace2's `text` has each of the event's numbers, and each of its plain names. */
static gboolean has_same_fields(const TsEvent *event, const char *text)
{
    for (guint i = 0; i < event->klass->n_fields; i++) {
        const TsField *field = &event->klass->fields[i];
        const gboolean is_name = field->type == TS_FIELD_TEXT && g_str_has_suffix(field->name, "comm");
        if (!is_name &&
            (!ts_field_is_integer(field) || field->flags & TS_FIELD_HEX || g_str_equal(field->name, "flags")))
            continue;
        g_autoptr(GString) value = g_string_new("");
        ts_event_append_value(event, field, value);
        g_autofree char *member =
            g_strdup_printf(is_name ? " %s = \"%s\"" : " %s = %s", field->name, value->str);
        if (!strpbrk(value->str, "\"'?") && !strstr(text, member))
            return FALSE;
    }
    return TRUE;
}

/* Equal times of different streams may come in either order. */
static void assert_has_event(const TsStore *store, const GMatchInfo *line)
{
    g_autofree char *digits = g_match_info_expand_references(line, "\\1\\2", NULL);
    g_auto(GStrv) parts = g_match_info_fetch_all(line);
    const gint64 time = g_ascii_strtoll(digits, NULL, 10);

    for (guint i = ts_store_find_time(store, time);
         i < store->n_events && ts_store_slot(store, i)->time == time; i++) {
        const TsEvent event = ts_store_event(store, i);
        if (g_str_equal(event.klass->name, parts[3]) &&
            (!*parts[4] || event.cpu == g_ascii_strtoull(parts[4], NULL, 10)) &&
            has_same_fields(&event, parts[5]))
            return;
    }
    g_error("not in the store: %s", parts[0]);
}

static void compare_with_babeltrace(const TsStore *store, const char *path)
{
    const char *command[] = {"babeltrace2", "--clock-seconds", "--no-delta", "--fields=emf", path, NULL};
    g_autoptr(GRegex) pattern = g_regex_new(EVENT_LINE, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autofree char *text = NULL;
    guint n_events = 0;

    if (!g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                      NULL, &text, NULL, NULL, NULL)) {
        g_test_skip("babeltrace2 is not installed");
        return;
    }
    for (char *rest = text, *line; (line = strsep(&rest, "\n")) && *line; n_events++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_assert_true(g_regex_match(pattern, line, 0, &match));
        assert_has_event(store, match);
    }
    g_assert_cmpuint(store->n_events, ==, n_events);
}

static void test_fixture(void)
{
    const char *path = ts_test_fixture("lttng-analyses");
    const TsStore *store = ts_test_ctf_read(path);

    g_assert_cmpuint(store->n_events, ==, TS_TEST_LTTNG_EVENTS);
    g_assert_cmpuint(store->n_cpus, ==, 4);
    g_assert_null(store->warnings[0]);
    g_assert_cmpstr(store->streams[3].name, ==, "channel0_3");
    g_assert_cmpstr(ts_store_property(store, TS_PROPERTY_TRACER), ==, "lttng");
    g_assert_cmpstr(ts_store_property(store, TS_PROPERTY_KERNEL), ==, "6.1.0-59-amd64");
    compare_with_babeltrace(store, path);
}

static void test_paths(void)
{
    const char *top = ts_test_folder();
    const char *trace = ts_test_ctf_copy(top, "a/b c/kernel");
    g_assert_cmpint(symlink(top, ts_test_ctf_path(top, "a/loop")), ==, 0);

    const char *const paths[] = {top, trace, ts_test_ctf_path(trace, "metadata"),
                                 ts_test_ctf_path(trace, "channel0_2")};
    for (guint i = 0; i < G_N_ELEMENTS(paths); i++)
        g_assert_cmpuint(ts_test_ctf_read(paths[i])->n_events, ==, TS_TEST_LTTNG_EVENTS);
    ts_test_ctf_assert_refused(ts_test_folder(), "holds no trace");
}

static void test_overlapping_snapshots(void)
{
    const char *top = ts_test_folder();
    ts_test_ctf_copy(top, "snapshot-0/kernel");
    ts_test_ctf_copy(top, "snapshot-1/kernel");

    const TsStore *store = ts_test_ctf_read(top);
    g_assert_cmpuint(store->n_events, ==, TS_TEST_LTTNG_EVENTS);
    g_assert_null(store->warnings[0]);
}

/* A big-endian trace of one event at 1 µs, whose `fields` hold `payload`. */
static const char *write_event(const char *top, const char *environment, const char *fields,
                               const char *payload, gsize size)
{
    g_autofree char *metadata =
        g_strdup_printf("/* CTF 1.8 */\n"
                        "typealias integer { size = 8; align = 8; signed = false; } := u8;\n"
                        "typealias integer { size = 16; align = 8; signed = true; } := s16;\n"
                        "typealias integer { size = 64; align = 8; signed = false; base = 16; } := x64;\n"
                        "trace { major = 1; minor = 8; byte_order = be; };\n"
                        "env { %s };\n"
                        "clock { name = c; freq = 1000000; };\n"
                        "typealias integer { size = 8; map = clock.c.value; } := time;\n"
                        "stream { packet.context := struct { time timestamp_begin; time timestamp_end; };\n"
                        "  event.header := struct { time timestamp; }; };\n"
                        "event { name = \"sample\"; fields := struct { %s }; };\n",
                        environment, fields);
    g_autoptr(GString) stream = g_string_append_len(g_string_new("\1\1\1"), payload, size);

    ts_test_ctf_put(top, "sample/metadata", metadata, -1);
    ts_test_ctf_put(top, "sample/stream", stream->str, stream->len);
    return top;
}

static void assert_fields(const TsEvent *event, const char *expected)
{
    g_autoptr(GString) text = g_string_new("");
    ts_event_append_fields(event, text);
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_field_types(void)
{
    static const char fields[] = "s16 number; floating_point { exp_dig = 8; mant_dig = 24; align = 8; } real; "
                                 "string text; u8 comm[4]; u8 n; s16 list[n]; enum : u8 { a, b } tag; "
                                 "variant <tag> { u8 a; string b; } choice; struct { u8 x; enum : u8 { five = "
                                 "5 } y[2]; } nested; u8 _cpu_id;";
    static const char payload[] = "\xff\xfe"
                                  "\x3f\xc0\0\0"
                                  "hi\0"
                                  "ls\0z"
                                  "\2\0\7\xff\xff"
                                  "\1"
                                  "bee\0"
                                  "\4\5\6"
                                  "\3";
    const TsStore *store =
        ts_test_ctf_read(write_event(ts_test_folder(), "", fields, payload, sizeof payload - 1));
    const TsEvent event = ts_store_event(store, 0);

    assert_fields(&event, "number=-2 real=1.5 text=hi comm=ls n=2 list=[7, -1] tag=1 tag_label=b choice=bee "
                          "nested={x=4, y=[five, 6]} cpu_id=3");
    g_assert_cmpint(event.time, ==, 1000);
    g_assert_cmpuint(event.cpu, ==, 3);
    g_assert_cmpint(ts_event_pid(&event), ==, TS_NO_PID);
}

static void test_perf_spellings(void)
{
    static const char fields[] =
        "u8 perf_cpu; x64 perf_callchain[4]; u8 common_flags; s16 common_pid; s16 pid;";
    static const char payload[] = "\2"
                                  "\xff\xff\xff\xff\xff\xff\xff\x80"
                                  "\0\0\0\0\0\0\0\x10"
                                  "\xff\xff\xff\xff\xff\xff\xfe\0"
                                  "\0\0\0\0\0\0\0\x20"
                                  "\x08"
                                  "\0\x09"
                                  "\0\x05";
    const char *path = write_event(ts_test_folder(), "", fields, payload, sizeof payload - 1);
    const TsStore *store = ts_test_ctf_read(path);
    const TsEvent event = ts_store_event(store, 0);

    assert_fields(&event,
                  "pid=5 perf_cpu=2 perf_callchain=[0xffffffffffffff80, 0x10, 0xfffffffffffffe00, 0x20] "
                  "callstack_kernel=[0x10] common_flags=8 common_pid=9");
    g_assert_cmpuint(event.cpu, ==, 2);
    g_assert_cmpint(ts_event_pid(&event), ==, 9);
    g_assert_cmpint(ts_event_flags(&event), ==, TS_EVENT_IN_HARDIRQ);
    compare_with_babeltrace(store, path);
}

static void test_recorder_environment(void)
{
    static const char environment[] =
        "tracer_name = \"timeslice\"; cpu_count = 3; cpu_capacities = \"512,512,1024\"; "
        "cpu_clusters = \"0,0,1\"; cpu_nodes = \"0,0,0\";";
    const TsStore *store = ts_test_ctf_read(write_event(ts_test_folder(), environment, "u8 x;", "\1", 1));

    g_assert_cmpuint(store->n_cpus, ==, 3);
    g_assert_cmpstr(ts_store_property(store, TS_PROPERTY_TRACER), ==, "timeslice");
    g_assert_cmpstr(ts_store_property(store, TS_PROPERTY_CPU_CAPACITIES), ==, "512,512,1024");
    g_assert_cmpstr(ts_store_property(store, TS_PROPERTY_CPU_CLUSTERS), ==, "0,0,1");
    g_assert_cmpstr(ts_store_property(store, TS_PROPERTY_CPU_NODES), ==, "0,0,0");
}

static void test_tree(void)
{
    const char *top = ts_test_folder();
    ts_test_ctf_copy(top, "kernel");

    const TsStore *store =
        ts_test_ctf_read(write_event(top, "domain = \"ust\"; hostname = \"other\";", "u8 x;", "\1", 1));
    g_assert_cmpuint(store->n_events, ==, TS_TEST_LTTNG_EVENTS + 1);
    g_assert_true(ts_store_event(store, 0).klass->flags & TS_CLASS_USER_SPACE);
    g_assert_cmpstr(ts_store_property(store, TS_PROPERTY_HOST), ==, "guest");
    g_assert_null(store->warnings[0]);

    ts_test_ctf_assert_refused(write_event(top, "domain = \"kernel\";", "u8 x;", "\1", 1),
                               "“kernel”, “sample”");
}

static void test_recording(gconstpointer fixture)
{
    const char *path = ts_test_unpack(fixture);
    compare_with_babeltrace(ts_test_ctf_read(path), path);
}

/* As LTTng writes it on such a machine: an event's header is 5 bits of id and 27 of time, which here wraps. */
static void test_big_endian(void)
{
    static const char metadata[] =
        "/* CTF 1.8 */\n"
        "typealias integer { size = 32; align = 8; signed = true; } := s32;\n"
        "trace { major = 1; minor = 8; byte_order = be; };\n"
        "clock { name = c; freq = 1000000000; };\n"
        "stream { packet.context := struct { integer { size = 32; } cpu_id;\n"
        "    integer { size = 64; map = clock.c.value; } timestamp_begin, timestamp_end; };\n"
        "  event.header := struct { integer { size = 5; align = 1; } id;\n"
        "    integer { size = 27; align = 1; map = clock.c.value; } timestamp; } align(8); };\n"
        "event { id = 1; name = sched_switch; fields := struct { s32 _prev_state; s32 _next_prio; }; };\n";
    static const char stream[] = "\0\0\0\2"
                                 "\0\0\0\0\0\0\0\0"
                                 "\0\0\0\0\x10\0\0\0"
                                 "\x0f\xff\xff\xff"
                                 "\0\0\4\0"
                                 "\xff\xff\xff\x9c"
                                 "\x08\0\0\1"
                                 "\0\0\0\1"
                                 "\0\0\0\x14";
    const char *top = ts_test_folder();
    ts_test_ctf_put(top, "metadata", metadata, -1);
    ts_test_ctf_put(top, "stream", stream, sizeof stream - 1);

    const TsStore *store = ts_test_ctf_read(top);
    const TsEvent first = ts_store_event(store, 0);
    assert_fields(&first, "prev_state=1024 next_prio=-100");
    g_assert_cmpuint(first.cpu, ==, 2);
    g_assert_cmpint(ts_store_event(store, 1).time, ==, (1 << 27) + 1);
    compare_with_babeltrace(store, top);
}

/* With --tracefile-size, LTTng spreads a CPU's packets over files, whose numbers wrap. */
static void test_rotated_files(void)
{
    enum {
        PACKET_SIZE = 4096,
        FILE_SIZE = 4 * PACKET_SIZE,
        N_FILES = 3
    };
    const char *top = ts_test_unpack("ctf/lttng-discarded.tar.xz");
    const guint n_events = ts_test_ctf_read(top)->n_events;

    ts_remove_tree(ts_test_ctf_path(top, "kernel/index"));
    for (guint cpu = 0; cpu < 4; cpu++) {
        g_autofree char *whole = g_strdup_printf("%s/kernel/channel0_%u", top, cpu);
        g_autofree char *bytes = NULL;
        gsize size;
        g_assert_true(g_file_get_contents(whole, &bytes, &size, NULL));
        g_assert_cmpint(unlink(whole), ==, 0);
        for (gsize i = 0; i < N_FILES; i++) {
            g_autofree char *name = g_strdup_printf("kernel/channel0_%u_%zu", cpu, (cpu + i) % N_FILES);
            ts_test_ctf_put(top, name, bytes + i * FILE_SIZE, MIN(FILE_SIZE, size - i * FILE_SIZE));
        }
    }
    const TsStore *store = ts_test_ctf_read(top);
    g_assert_cmpuint(store->n_events, ==, n_events);
    compare_with_babeltrace(store, top);
}

static void test_discarded(void)
{
    const TsStore *store = ts_test_ctf_read(ts_test_unpack("ctf/lttng-discarded.tar.xz"));
    gint64 total = 0;

    g_assert_cmpuint(store->n_losses, ==, 32);
    for (const TsLoss *loss = store->losses; loss < store->losses + store->n_losses; loss++) {
        g_assert_cmpuint(loss->cpu, <, 4);
        g_assert_cmpint(loss->begin, <, loss->end);
        total += loss->count;
    }
    g_assert_cmpint(total, ==, 13341);
}

static void test_version_2(void)
{
    const char *path = ts_test_unpack("ctf/lttng-ctf2.tar.xz");
    if (TS_READS_CTF_2)
        g_assert_cmpuint(ts_test_ctf_read(path)->n_events, ==, TS_TEST_LTTNG_EVENTS);
    else
        ts_test_ctf_assert_refused(path, "CTF 2");
}

static void test_enabled_events(void)
{
    static const char *const cases[][2] = {
        {"tracer_name = \"lttng-modules\";", "sample"},
        {"tracer_name = \"perf\";", "sample"},
        {"tracer_name = \"timeslice\"; enabled_events = \"b|a\";", "a b"},
        {"tracer_name = \"timeslice\";", ""},
        {"", ""},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *path = write_event(ts_test_folder(), cases[i][0], "u8 x;", "\1", 1);
        g_assert_cmpstr(ts_test_enabled(ts_test_ctf_read(path)), ==, cases[i][1]);
    }

    const TsStore *store = ts_test_ctf_read(ts_test_fixture("lttng-analyses"));
    g_assert_cmpuint(ts_test_count(store, "sched_pi_setprio"), ==, 0);
    ts_assert_has_text(ts_test_enabled(store), "sched_pi_setprio");
    g_assert_null(strstr(ts_test_enabled(store), "power_cpu_idle"));
}

static const char *list_with_graphs(const char *folder, guint n_graphs)
{
    const int fd = memfd_create("store", MFD_CLOEXEC);
    g_autoptr(TsStoreWriter) writer = ts_store_writer_new(fd);
    g_autoptr(GHashTable) cut_ports = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) channels = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) graphs = g_ptr_array_new_with_free_func((GDestroyNotify)ts_ctf_graph_free);
    TsCtfTree tree = {.writer = writer, .cut_ports = cut_ports, .channels = channels};

    g_assert_true(ts_ctf_load_plugin(NULL));
    while (graphs->len < n_graphs)
        g_ptr_array_add(graphs, ts_ctf_graph_new((char **)&folder, 1));
    ts_ctf_read_streams(&tree, folder, graphs, 0);
    g_assert_true(ts_store_writer_finish(writer, NULL));
    g_autoptr(TsStore) store = ts_store_open(fd, NULL);
    close(fd);
    g_assert_cmpuint(store->n_events, ==, TS_TEST_LTTNG_EVENTS);
    return list_events(store);
}

static void test_graphs_change_nothing(void)
{
    const char *folder = ts_test_fixture("lttng-analyses/kernel");
    const char *expected = list_with_graphs(folder, 1);
    g_assert_cmpstr(list_with_graphs(folder, 3), ==, expected);
    g_assert_cmpstr(list_with_graphs(folder, 5), ==, expected);
}

static void assert_word_names_change_nothing(const char *folder)
{
    const char *copy = ts_test_ctf_path(ts_test_folder(), "copy");
    g_assert_true(ts_ctf_copy_with_word_names(folder, copy));
    const TsStore *original = ts_test_ctf_read(folder);
    const TsStore *quicker = ts_test_ctf_read(copy);
    g_assert_cmpstr(list_events(quicker), ==, list_events(original));
    g_assert_cmpstr(list_losses(quicker), ==, list_losses(original));
}

static void test_word_names(void)
{
    static const char metadata[] =
        "/* CTF 1.8 */\n"
        "trace { major = 1; minor = 8; byte_order = be; };\n"
        "event { name = named; fields := struct {\n"
        "\t\tinteger { size = 8; align = 8; signed = 1; encoding = UTF8; base = 10; } _comm[16];\n"
        "}; };\n";
    static const char stream[] = "sixteen-letters!"
                                 "short\0left-overs"
                                 "\0all-left-overs!";
    const char *top = ts_test_folder();
    ts_test_ctf_put(top, "metadata", metadata, -1);
    ts_test_ctf_put(top, "stream", stream, sizeof stream - 1);

    assert_word_names_change_nothing(top);
    assert_word_names_change_nothing(ts_test_fixture("lttng-analyses/kernel"));
}

int main(int argc, char **argv)
{
    static const char *const recordings[] = {
        "ctf/lttng-rotated.tar.xz",
        "coverage/lttng-snapshot.tar.xz",
        "ctf/perf.tar.xz",
        "ctf/cpu-id-in-payload.tar.xz",
    };

    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ctf/fixture", test_fixture);
    g_test_add_func("/ctf/graphs-change-nothing", test_graphs_change_nothing);
    g_test_add_func("/ctf/word-names", test_word_names);
    g_test_add_func("/ctf/paths", test_paths);
    g_test_add_func("/ctf/overlapping-snapshots", test_overlapping_snapshots);
    g_test_add_func("/ctf/field-types", test_field_types);
    g_test_add_func("/ctf/perf-spellings", test_perf_spellings);
    g_test_add_func("/ctf/recorder-environment", test_recorder_environment);
    g_test_add_func("/ctf/tree", test_tree);
    g_test_add_func("/ctf/big-endian", test_big_endian);
    g_test_add_func("/ctf/rotated-files", test_rotated_files);
    g_test_add_func("/ctf/discarded", test_discarded);
    g_test_add_func("/ctf/version-2", test_version_2);
    for (guint i = 0; i < G_N_ELEMENTS(recordings); i++) {
        g_autofree char *name = g_strconcat("/ctf/recording/", recordings[i], NULL);
        g_test_add_data_func(name, recordings[i], test_recording);
    }
    g_test_add_func("/ctf/enabled-events", test_enabled_events);
    return g_test_run();
}
