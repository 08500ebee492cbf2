#include "support/programs.h"
#include "support/reports.h"

#define HEAD "[scenario]\ncpus = 2\nduration = 100ms\n"

static const char *path_in(const char *folder, const char *name)
{
    char *path = g_build_filename(folder, name, NULL);
    g_test_queue_free(path);
    return path;
}

static const char *synthesize(const char *scenario, const char *option)
{
    const char *folder = ts_test_folder();
    const TsTestRun *run = ts_test_run("synth", scenario, "-o", folder, option, NULL);
    g_assert_cmpstr(run->err, ==, "");
    g_assert_cmpint(run->status, ==, 0);
    return folder;
}

static void assert_same_members(JsonObject *expected, JsonObject *actual, const char *const *names)
{
    for (; *names; names++) {
        g_autofree char *want = json_to_string(json_object_get_member(expected, *names), FALSE);
        g_autofree char *have = json_to_string(json_object_get_member(actual, *names), FALSE);
        if (!json_node_equal(json_object_get_member(expected, *names), json_object_get_member(actual, *names)))
            g_error("%s is %s, not %s", *names, have, want);
    }
}

static void assert_babeltrace_counts(const char *folder, gint64 n_events)
{
    const char *command[] = {"babeltrace2", folder, "-c", "sink.utils.counter", "-p", "step=+0", NULL};
    g_autofree char *counts = NULL;
    g_autofree char *expected = g_strdup_printf(" %" G_GINT64_FORMAT " Event messages", n_events);

    if (g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &counts, NULL, NULL, NULL))
        ts_assert_has_text(counts, expected);
    else
        g_test_skip("babeltrace2 is not installed");
}

static JsonObject *assert_reads_back(const char *folder)
{
    static const char *const of_trace[] = {"events", "cpus", "first_ts_ns", "last_ts_ns", "event_counts", NULL};
    static const char *const of_task[] = {"comm", "run_ns", "switch_ins", "wakeups", "wake_latency_max_ns",
                                          NULL};
    JsonObject *totals = ts_test_parse(ts_test_contents(path_in(folder, "totals.json")));
    JsonArray *tasks = json_object_get_array_member(totals, "tasks");
    JsonObject *report = ts_test_report(ts_test_load(folder), "tasks");

    assert_same_members(totals, ts_test_json(ts_test_run("info", folder, "--json", NULL)), of_trace);
    g_assert_cmpuint(ts_test_n_rows(report), ==, json_array_get_length(tasks));
    for (guint i = 0; i < json_array_get_length(tasks); i++) {
        JsonObject *task = json_array_get_object_element(tasks, i);
        assert_same_members(task, ts_test_row(report, "tid=%" G_GINT64_FORMAT, ts_test_int(task, "tid")),
                            of_task);
    }
    assert_babeltrace_counts(folder, ts_test_int(totals, "events"));
    return report;
}

static void test_shipped(void)
{
    assert_reads_back(synthesize("occupancy", NULL));
    assert_reads_back(synthesize("latency", NULL));
    assert_reads_back(synthesize("busy", "--duration=80ms"));
    assert_reads_back(synthesize("many-tasks", "--duration=5ms"));
}

/* "fast" is due at 0, 10, 20 ms and so on. "hog" runs from 9 to 25 ms, so the period of 10 ms is served at 25
 * and that of 20 ms is skipped. */
static void test_worked_example(void)
{
    static const char scenario[] =
        "\xef\xbb\xbf[scenario]\r\ncpus = 2\r\nduration = 99ms\r\n"
        "[periodic fast]\r\ncpus = 0\r\ntid = 1\r\nperiod = 10ms\r\nduty = 20%\r\nwake-delay = 50us\r\n"
        "[hold hog]\r\ncpus = 0\r\ntid = 2\r\nactive = 9ms-25ms\r\n"
        "[round-robin pair]\r\ncpus = 1\r\ntid = 3\r\nslice = 4ms\r\nactive = 0-10ms\r\n";
    JsonObject *report = assert_reads_back(synthesize(ts_test_file("s", scenario, -1), NULL));

    g_assert_cmpint(ts_test_int(ts_test_row(report, "tid=1"), "wakeups"), ==, 9);
    g_assert_cmpint(ts_test_int(ts_test_row(report, "tid=1"), "run_ns"), ==, 9 * 2000000);
    g_assert_cmpint(ts_test_int(ts_test_row(report, "tid=1"), "wake_latency_max_ns"), ==, 15000000);
    g_assert_cmpint(ts_test_int(ts_test_row(report, "tid=2"), "run_ns"), ==, 16000000);
    g_assert_cmpint(ts_test_int(ts_test_row(report, "tid=3"), "run_ns"), ==, 6000000);
    g_assert_cmpint(ts_test_int(ts_test_row(report, "tid=4"), "run_ns"), ==, 4000000 + 1000);
}

static void test_random_scenarios(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);

    for (guint round = 0; round < 8; round++) {
        g_autoptr(GString) text = g_string_new(HEAD "[cpu 1]\nrecorded = 7ms-90ms\n");
        for (guint i = 0; i < 4; i++) {
            const int length = g_rand_int_range(random, 1, 9);
            if (i % 2)
                g_string_append_printf(
                    text, "[round-robin r%u-]\nslice = %dms\nactive = %d0ms-50ms, 50ms-80ms\n", i, length, i);
            else
                g_string_append_printf(text, "[periodic p%u-]\nperiod = %dms\nduty = %s\n", i, length,
                                       round % 3 ? "5-60" : "100");
            g_string_append_printf(text, "count = %d\n", g_rand_int_range(random, 1, 4));
            g_string_append_printf(text, "priority = %d\n", g_rand_int_range(random, 119, 122));
            g_string_append(text, g_rand_boolean(random) ? "wake-delay = 0-2ms\n" : "");
        }
        assert_reads_back(synthesize(ts_test_file("s", text->str, -1), NULL));
    }
}

static void test_known_schedule(void)
{
    TsTrace *traces[] = {ts_test_load_fixture("ctf/cpu-id-in-payload.tar.xz"),
                         ts_test_load(synthesize("occupancy", NULL))};
    g_autoptr(GString) first = g_string_new("");
    g_autoptr(GString) second = g_string_new("");

    for (guint side = 0; side < 2; side++) {
        const TsStore *store = ts_trace_store(traces[side]);
        for (guint i = 0; i < store->n_events; i++) {
            const TsEvent event = ts_store_event(store, i);
            const TsText name = ts_event_text(&event, ts_class_find_field(event.klass, "next_comm"));
            g_string_append_printf(
                side ? second : first, "%" G_GINT64_FORMAT " %u %d %d %.*s\n", event.time, event.cpu,
                (int)ts_event_int(&event, ts_class_find_field(event.klass, "prev_pid|prev_tid"), -1),
                (int)ts_event_int(&event, ts_class_find_field(event.klass, "next_pid|next_tid"), -1),
                (int)name.length, name.bytes);
        }
    }
    g_assert_cmpstr(first->str, ==, second->str);
}

static char *checksum_for(const char *seed)
{
    g_autofree char *bytes = NULL;
    gsize size;
    g_assert_true(
        g_file_get_contents(path_in(synthesize("latency", seed), "kernel/cpu1"), &bytes, &size, NULL));
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size);
}

static void test_seed(void)
{
    g_autofree char *first = checksum_for("--seed=5");
    g_autofree char *again = checksum_for("--seed=5");
    g_autofree char *other = checksum_for("--seed=6");
    g_assert_cmpstr(first, ==, again);
    g_assert_cmpstr(first, !=, other);
}

static void test_bad_scenarios(void)
{
    static const char *const cases[][2] = {
        {"", "duration: this key is required"},
        {HEAD, "no tasks"},
        {HEAD "[hold]\n", "need a name"},
        {HEAD "[spin a]\n", "[spin a] unknown section"},
        {HEAD "[hold a]\nslice = 1ms\n", "[hold a] slice: unknown key"},
        {HEAD "[hold a]\ncpus = 2\n", "no such CPU"},
        {HEAD "[hold a]\nactive = 2s-3s, 1s-2s\n", "in order"},
        {HEAD "[hold a]\ncount = 600000\n", "a million tasks"},
        {HEAD "[hold a]\ntid = 5\n[hold b]\ntid = 6\n", "share tid 6"},
        {HEAD "[periodic a]\nperiod = 5\nduty = 1\n", "period: “5”"},
        {HEAD "[periodic a]\nperiod = 0\nduty = 1\n", "more than 0"},
        {HEAD "[periodic a]\nperiod = 5ms\nduty = 101%\n", "duty: give a percentage"},
    };
    const char *output = path_in(ts_test_folder(), "out");

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        ts_assert_fails(ts_test_run("synth", ts_test_file("s", cases[i][0], -1), "-o", output, NULL), 1,
                        cases[i][1]);
    ts_assert_fails(ts_test_run("synth", "no-such-scenario", "-o", output, NULL), 1, "no-such-scenario");
    ts_assert_fails(ts_test_run("synth", "latency", NULL), 2, "-o");
    ts_assert_fails(ts_test_run("synth", "latency", "-o", output, "--duration=5", NULL), 2, "--duration");
    g_assert_false(g_file_test(output, G_FILE_TEST_EXISTS));
    ts_assert_fails(ts_test_run("synth", "latency", "-o", synthesize("occupancy", NULL), NULL), 1, "not empty");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/synth/shipped", test_shipped);
    g_test_add_func("/synth/worked-example", test_worked_example);
    g_test_add_func("/synth/random-scenarios", test_random_scenarios);
    g_test_add_func("/synth/known-schedule", test_known_schedule);
    g_test_add_func("/synth/seed", test_seed);
    g_test_add_func("/synth/bad-scenarios", test_bad_scenarios);
    return g_test_run();
}
