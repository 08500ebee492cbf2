/* The half of the recorder that needs no kernel. guest_test.py covers the rest. */
#include "base/files.h"
#include "record/folder-destination.h"
#include "record/object.h"
#include "record/record-output.h"
#include "record/record-request.h"

#include <gio/gio.h>

#define SECOND G_GUINT64_CONSTANT(1000000000)

typedef struct {
    char *folder;
    char *trace;
    TsBpfObject *object;
    TsSymbols *symbols;
    TsMachine *machine;
    TsRecordSchema *schema;
    TsRecordDestination *destination;
    TsRecordOutput *output;
    char *out;
    char *err;
} Fixture;

typedef struct {
    TsRecord record;
    TsPayload payload;
    TsStack stack;
} Event;

static void put(const Fixture *fixture, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(fixture->folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    g_assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void set_up(Fixture *fixture, gconstpointer data)
{
    fixture->folder = g_dir_make_tmp("timeslice-XXXXXX", NULL);
    put(fixture, "present", "0-1,3-4\n");
    put(fixture, "cpu0/cpu_capacity", "450\n");
    put(fixture, "cpu1/cpu_capacity", "450\n");
    put(fixture, "cpu4/topology/physical_package_id", "1\n");
    put(fixture, "cpu4/cpufreq/cpuinfo_max_freq", "2000000\n");
    put(fixture, "cpu4/node1", "");
    fixture->machine = ts_machine_read(fixture->folder, NULL);
    fixture->object = ts_bpf_object_open(NULL);
    fixture->symbols = ts_symbols_new(ts_text_of("1000 t bpf_trace_run4\n2000 t __schedule\n3000 T do_exit\n"
                                                 "4000 t neighbour\n"));
    fixture->schema = ts_record_schema_new(bpf_object__btf(fixture->object), fixture->symbols,
                                           fixture->machine->n_cpus, TRUE);
    fixture->trace = g_build_filename(fixture->folder, "trace", NULL);
    fixture->destination = ts_folder_destination_new(fixture->trace, NULL);
    const TsEventSet enabled = {{[TS_EVENT_sched_switch] = TRUE, [TS_EVENT_sched_misfit] = TRUE}};
    fixture->output =
        ts_record_output_new(fixture->destination, fixture->schema, enabled, fixture->machine, NULL);
    ts_record_output_begin(fixture->output, SECOND);
}

static void tear_down(Fixture *fixture, gconstpointer data)
{
    g_clear_pointer(&fixture->output, ts_record_output_free);
    g_clear_pointer(&fixture->destination, ts_record_destination_free);
    ts_record_schema_free(fixture->schema);
    ts_symbols_free(fixture->symbols);
    bpf_object__close(fixture->object);
    ts_machine_free(fixture->machine);
    ts_remove_tree(fixture->folder);
    g_free(fixture->folder);
    g_free(fixture->trace);
    g_free(fixture->out);
    g_free(fixture->err);
}

static void add(const Fixture *fixture, Event event)
{
    g_assert_true(ts_record_output_add(fixture->output, 1, &event.record));
}

static int run(const char *const *command, char **out, char **err)
{
    int status;
    g_assert_true(
        g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, out, err, &status, NULL));
    return WEXITSTATUS(status);
}

/* Ends the trace at 9 s and has babeltrace2 print it. */
static gboolean read_back(Fixture *fixture, guint32 lost)
{
    const guint32 lost_by_cpu[TS_MAX_CPUS] = {[1] = lost};
    g_assert_true(ts_record_output_end(fixture->output, 9 * SECOND, lost_by_cpu, NULL));
    g_autofree char *reader = g_find_program_in_path("babeltrace2");
    if (!reader) {
        g_test_skip("babeltrace2 is not installed");
        return FALSE;
    }
    const char *const command[] = {reader, "--clock-seconds", "--no-delta", fixture->trace, NULL};
    g_assert_cmpint(run(command, &fixture->out, &fixture->err), ==, 0);
    return TRUE;
}

static void assert_has(const char *text, const char *part)
{
    if (!strstr(text, part))
        g_test_fail_printf("“%s” is not in: %s", part, text);
}

static void test_topology(Fixture *fixture, gconstpointer data)
{
    g_autofree char *path = g_build_filename(fixture->trace, "metadata", NULL);
    g_assert_true(g_file_get_contents(path, &fixture->out, NULL, NULL));
    assert_has(fixture->out, "cpu_capacities = \"450,450,1024,1024,1024\"");
    assert_has(fixture->out, "cpu_top_khz = \"0,0,0,0,2000000\"");
    assert_has(fixture->out, "cpu_clusters = \"0,0,1,1,2\"");
    assert_has(fixture->out, "cpu_nodes = \"0,0,0,0,1\"");
    assert_has(fixture->out, "enabled_events = \"sched_switch|sched_misfit\"");
}

static void test_fields(Fixture *fixture, gconstpointer data)
{
    add(fixture, (Event){{2 * SECOND, 0, 7, TS_EVENT_sched_switch, offsetof(Event, stack)},
                         {.sched_switch = {{"a"}, 7, 120, 0x402, {"b c"}, 8, -1}},
                         {{0xfff00000, 0x1010, 0x2010, 0x4000}}});
    add(fixture, (Event){{.id = TS_EVENT_sched_switch}, {.sched_switch = {.prev_state = TS_STATE_PREEMPTED}}});
    add(fixture, (Event){{.id = TS_EVENT_sched_switch}, {.sched_switch = {.prev_state = 0x102}}});
    add(fixture, (Event){{.id = TS_EVENT_ipi_send_cpumask}, {.ipi_send_cpumask = {{{0xfd}}, 0xfff00000, 0}}});
    add(fixture,
        (Event){{.id = TS_EVENT_uclamp_util_se}, {.uclamp_util_se = {{8, 7, {"b"}}, {300, 200, 1024}}}});
    add(fixture, (Event){{.id = TS_EVENT_throttle_cfs_rq}, {.throttle_cfs_rq = {0x100000002, 3, 1}}});
    if (!read_back(fixture, 0))
        return;
    assert_has(fixture->out, "{ cpu_id = 1 }, { tid = 7 }, { callstack_kernel = \"__schedule\\ndo_exit\" }, "
                             "{ prev_comm = \"a\", prev_pid = 7, prev_prio = 120, prev_state = \"I\", "
                             "next_comm = \"b c\", next_pid = 8, next_prio = -1 }");
    assert_has(fixture->out, "prev_state = \"R+\"");
    assert_has(fixture->out, "prev_state = \"D\"");
    assert_has(fixture->out, "{ cpumask = \"0,2-4\", callsite = \"0xfff00000\", callback = \"\" }");
    assert_has(fixture->out,
               "pid = 8, tgid = 7, comm = \"b\", uclamp_avg = 300, uclamp_min = 200, uclamp_max = 1024");
    assert_has(fixture->out, "{ cgroup = 4294967298, cpu = 3, throttled = 1 }");
    g_assert_cmpstr(fixture->err, ==, "");
}

static void test_losses(Fixture *fixture, gconstpointer data)
{
    add(fixture, (Event){{2 * SECOND, 3, 0, TS_EVENT_softirq_entry}});
    add(fixture, (Event){{3 * SECOND, 3, 0, TS_EVENT_softirq_exit}});
    add(fixture, (Event){{5 * SECOND, 10, 0, TS_EVENT_softirq_entry}});
    /* It was interrupted by the one before, so both its time and its count are older. */
    add(fixture, (Event){{4 * SECOND, 3, 0, TS_EVENT_softirq_exit}});
    if (!read_back(fixture, 12))
        return;
    assert_has(fixture->err, "3 events between [1.000000000] and [2.000000000]");
    assert_has(fixture->err, "7 events between [3.000000000] and [5.000000000]");
    assert_has(fixture->err, "2 events between [5.000000000] and [9.000000000]");
    g_assert_cmpuint(ts_record_output_progress(fixture->output).lost, ==, 12);
    g_assert_null(strstr(fixture->out, "[4."));
}

static void test_folder(Fixture *fixture, gconstpointer data)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(ts_folder_destination_new(fixture->trace, &error));
    assert_has(error->message, "already exists");
    g_clear_error(&error);
    g_assert_null(ts_folder_destination_new("/dev/null/trace", &error));
    assert_has(error->message, g_strerror(ENOTDIR));
    g_clear_pointer(&fixture->output, ts_record_output_free);
    g_clear_pointer(&fixture->destination, ts_record_destination_free);
    g_assert_false(g_file_test(fixture->trace, G_FILE_TEST_EXISTS));

    g_mkdir_with_parents(fixture->trace, 0700);
    ts_record_destination_free(ts_folder_destination_new(fixture->trace, NULL));
    g_assert_true(g_file_test(fixture->trace, G_FILE_TEST_IS_DIR));
}

/* The folder cannot be made, so not even a broken parser would get as far as this machine's kernel. */
static void test_usage(void)
{
    static const char *const cases[][3] = {
        {"--output=", "--stacks", "-o"},
        {"--duration", "5", "5"},
        {"--duration", "0s", "more than zero"},
        {"--signals", "pelt,nonsense", "nonsense"},
        {"--buffer-size", "0", "KiB"},
        {"--pid", "one", "one"},
        {"--signals=irq", "--comm=a", "task-pelt"},
        {"--last=1s", "--stop-if-wait=1s", "longer than"},
        {"--memory", "5", "--last"},
        {"--stop-on-marker", "", "pattern"},
        {"--stacks", "--nonsense", "--nonsense"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *recorder = g_test_get_filename(G_TEST_BUILT, "..", "src", "timeslice-record", NULL);
        const char *const command[] = {recorder, "-o", "/dev/null/trace", cases[i][0], cases[i][1], NULL};
        g_autofree char *err = NULL;
        g_assert_cmpint(run(command, NULL, &err), ==, 2);
        assert_has(err, cases[i][2]);
    }
}

static void test_arguments(void)
{
    const char *const arguments[] = {"--output=-t",
                                     "--duration=1000000000ns",
                                     "--last=2000000ns",
                                     "--memory=3",
                                     "--stop-if-wait=5ns",
                                     "--stop-on-marker=--a *",
                                     "--signals=sched,irq,markers",
                                     "--pid=1,4-6",
                                     "--comm=-b",
                                     "--buffer-size=64",
                                     "--stacks",
                                     "--verbose",
                                     "--",
                                     "--last",
                                     "--",
                                     "x",
                                     NULL};
    g_autoptr(TsRecordRequest) request = ts_record_request_parse(arguments, NULL);
    g_auto(GStrv) again = ts_record_request_arguments(request);
    g_assert_cmpstrv(again, arguments);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/record/topology", Fixture, NULL, set_up, test_topology, tear_down);
    g_test_add("/record/fields", Fixture, NULL, set_up, test_fields, tear_down);
    g_test_add("/record/losses", Fixture, NULL, set_up, test_losses, tear_down);
    g_test_add("/record/folder", Fixture, NULL, set_up, test_folder, tear_down);
    g_test_add_func("/record/usage", test_usage);
    g_test_add_func("/record/arguments", test_arguments);
    return g_test_run();
}
