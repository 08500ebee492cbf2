/* Finding, skipping and switching off modules; and the manual's example. */
#include "support/programs.h"

#include "base/paths.h"

#include <glib/gstdio.h>

static void unset_variable(gpointer name)
{
    g_unsetenv(name);
}

static void set_variable(const char *name, const char *value)
{
    g_setenv(name, value, TRUE);
    g_test_queue_destroy(unset_variable, (gpointer)name);
}

static JsonObject *list_plugins(void)
{
    return ts_test_json(ts_test_run("plugins", "--json", NULL));
}

static void write_into(const char *folder, const char *name, const char *bytes, gssize size)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_assert_true(g_file_set_contents(path, bytes, size, NULL));
}

/* Copies the first `percent` of the Cobalt module. */
static void copy_cobalt(const char *folder, const char *name, gsize percent)
{
    g_autofree char *source = ts_private_path("plugins/cobalt.so");
    g_autofree char *bytes = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(source, &bytes, &size, NULL));
    write_into(folder, name, bytes, size * percent / 100);
}

static void test_skipped(void)
{
    static const char *const problems[][2] = {
        {"other-abi", "ABI 2"}, {"newer", "newer"},   {"no-symbol", "ts_plugin"}, {"taken-report", "tasks"},
        {"cut", "cut short"},   {"empty", "library"}, {"prose", "library"},       {"bad-form", "odd_event"},
    };
    const char *folder = ts_test_folder();
    copy_cobalt(folder, "cut.so", 2);
    write_into(folder, "empty.so", "", 0);
    write_into(folder, "prose.so", "This is no module, though it is long enough to hold the header of one.",
               -1);
    g_autofree char *built = g_test_build_filename(G_TEST_BUILT, "plugins", NULL);
    g_autofree char *both = g_strjoin(":", built, folder, NULL);
    set_variable("TIMESLICE_PLUGIN_PATH", both);

    JsonObject *plugins = list_plugins();
    for (guint i = 0; i < G_N_ELEMENTS(problems); i++) {
        JsonObject *row = ts_test_row(plugins, "name=%s", problems[i][0]);
        g_assert_cmpstr(ts_test_string(row, "status"), ==, "skipped");
        ts_assert_has_text(ts_test_string(row, "problem"), problems[i][1]);
    }
    const TsTestRun *run =
        ts_test_run("report", "cobalt-threads", ts_test_fixture("cobalt/xenomai-3.0.txt"), NULL);
    g_assert_cmpint(run->status, ==, 0);
    ts_assert_has_text(run->out, "valve");
    ts_assert_has_text(run->err, "other-abi.so is skipped");
}

static void test_folders(void)
{
    const char *folder = ts_test_folder();
    g_autofree char *before = g_get_current_dir();
    g_autofree char *data_home = g_strdup(g_get_user_data_dir());
    g_autofree char *own = g_build_filename(folder, "timeslice", "plugins", NULL);
    g_assert_cmpint(g_mkdir_with_parents(own, 0700), ==, 0);
    copy_cobalt(own, "cobalt.so", 100);
    write_into(folder, "here.so", "", 0);

    g_assert_cmpint(g_chdir(folder), ==, 0);
    set_variable("TIMESLICE_PLUGIN_PATH", ":.:timeslice/..:");
    g_setenv("XDG_DATA_HOME", folder, TRUE);
    JsonObject *plugins = list_plugins();
    g_setenv("XDG_DATA_HOME", data_home, TRUE);
    g_assert_cmpint(g_chdir(before), ==, 0);

    g_assert_cmpuint(ts_test_n_rows(plugins), ==, 2);
    ts_assert_row(plugins, "name=evl status=loaded");
    g_assert_cmpstr(ts_test_string(ts_test_row(plugins, "name=cobalt"), "status"), ==, "loaded");
    g_assert_true(g_str_has_prefix(ts_test_string(ts_test_row(plugins, "name=cobalt"), "path"), own));
}

static void test_disabled_for_a_run(void)
{
    set_variable("TIMESLICE_DISABLED_PLUGINS", "other,cobalt");
    g_assert_cmpstr(ts_test_string(ts_test_row(list_plugins(), "name=cobalt"), "status"), ==, "disabled");
    g_assert_cmpint(
        ts_test_run("report", "cobalt-threads", ts_test_fixture("cobalt/workload.dat"), NULL)->status, ==, 2);
    g_assert_cmpint(ts_test_int(ts_test_row_at(ts_test_json(ts_test_run("report", "tasks",
                                                                        ts_test_fixture("cobalt/workload.dat"),
                                                                        "--json", "--tid=85", NULL)),
                                               0),
                                "switch_ins"),
                    ==, 4);
}

static gboolean is_on_in_window(void)
{
    return json_object_get_boolean_member(ts_test_row(list_plugins(), "name=cobalt"), "in_window");
}

static void test_disabled_for_the_window(void)
{
    g_autofree char *config_home = g_strdup(g_get_user_config_dir());
    g_setenv("XDG_CONFIG_HOME", ts_test_folder(), TRUE);
    g_setenv("GSETTINGS_BACKEND", "keyfile", TRUE);
    g_assert_cmpint(ts_test_run("plugins", "--disable=cobalt", NULL)->status, ==, 0);
    g_assert_false(is_on_in_window());
    g_assert_cmpint(ts_test_int(ts_test_row_at(ts_test_json(ts_test_run("report", "tasks",
                                                                        ts_test_fixture("cobalt/workload.dat"),
                                                                        "--json", "--tid=85", NULL)),
                                               0),
                                "switch_ins"),
                    ==, 209);
    g_assert_cmpint(ts_test_run("plugins", "--enable=cobalt", NULL)->status, ==, 0);
    g_assert_true(is_on_in_window());
    g_assert_cmpint(ts_test_run("plugins", "--disable=absent", NULL)->status, ==, 2);
    g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
    g_setenv("XDG_CONFIG_HOME", config_home, TRUE);
}

static void test_other_trace(void)
{
    const char *path = ts_test_fixture("basic.dat");
    const TsTestRun *run = ts_test_run("report", "cobalt-threads", path, "--json", NULL);
    g_assert_cmpuint(ts_test_n_rows(ts_test_json(run)), ==, 0);
    ts_assert_has_text(run->err, "-e 'cobalt_*'");
}

/* Returns the trace. */
static const char *check_toy(const char *folder)
{
    const char *trace = ts_test_file("trace",
                                     "  <idle>-0  [000] d..2.  1.000000: toy_tick:\n"
                                     "  <idle>-0  [000] d..2.  1.001000: toy_wake: pid=7 name=spinner\n"
                                     "  <idle>-0  [000] d..2.  1.002000: toy_switch: prev=0 next=7\n"
                                     "   <...>-7  [000] d..2.  1.005000: toy_switch: prev=7 next=0\n"
                                     "  <idle>-0  [000] d..2.  1.006000: toy_tick:\n",
                                     -1);
    const char *sentence = "CPU 0 goes to 7 in a trace of 6.00 ms";
    set_variable("TIMESLICE_PLUGIN_PATH", folder);
    ts_assert_row(list_plugins(), "status=loaded description=A toy scheduler");

    const TsTestRun *run = ts_test_run("report", "toy-runs", trace, "--json", NULL);
    ts_assert_near(ts_test_row(ts_test_json(run), "comm=spinner run_ns=3000000 lossy=false"), "share", 50, 0);
    ts_assert_has_text(run->err, sentence);
    ts_assert_no_row(ts_test_json(ts_test_run("report", "toy-runs", trace, "--tid=8", "--json", NULL)),
                     "comm=spinner");
    ts_assert_has_text(ts_test_run("report", "toy-runs", ts_test_fixture("basic.dat"), NULL)->err,
                       "record-the-toy");

    ts_assert_has_text(ts_test_run("report", "overview", trace, NULL)->out, sentence);
    ts_assert_row(ts_test_json(ts_test_run("report", "tasks", trace, "--json", NULL)),
                  "comm=spinner run_ns=3000000 wake_latency_max_ns=1000000");
    ts_assert_row(ts_test_json(ts_test_run("report", "latency", trace, "--from=timer", "--json", NULL)),
                  "comm=spinner max_ns=1500000");
    g_autofree char *picture = g_build_filename(ts_test_folder(), "toy.png", NULL);
    g_assert_cmpint(ts_test_run("export", trace, "--lanes=tid:7,toy-runs", "-o", picture, NULL)->status, ==, 0);
    return trace;
}

static void test_first_release(void)
{
    g_autofree char *built = g_test_build_filename(G_TEST_BUILT, "plugins", NULL);
    check_toy(built);
}

static void test_revision_1(void)
{
    const char *folder = ts_test_folder();
    g_autofree char *source = g_test_build_filename(G_TEST_BUILT, "plugins", "revision-1.module", NULL);
    g_autofree char *bytes = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(source, &bytes, &size, NULL));
    write_into(folder, "toy.so", bytes, size);
    ts_assert_row(ts_test_json(ts_test_run("report", "throttles", check_toy(folder), "--json", NULL)),
                  "comm=spinner kind=turn duration_ns=500000");
}

static char *block_of(const char *manual, const char *opening)
{
    const char *start = strstr(manual, opening) + strlen(opening);
    return g_strndup(start, strstr(start, "```") - start);
}

/* Installs the header and its pkg-config file under `folder`, and runs the manual's command there. */
static void build_example(const char *folder)
{
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "..", "docs", "plugins.md", NULL);
    const char *manual = ts_test_contents(path);
    g_autofree char *source = block_of(manual, "```c\n");
    g_autofree char *command = block_of(manual, "```sh\n");
    write_into(folder, "arrivals.c", source, -1);

    g_autofree char *build = g_test_build_filename(G_TEST_BUILT, "..", NULL);
    g_autofree char *script = g_strconcat(
        "meson install -C \"$0\" --no-rebuild --quiet --tags devel --destdir \"$PWD/root\" >/dev/null\n"
        "export PKG_CONFIG_SYSROOT_DIR=\"$PWD/root\" PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1\n"
        "export PKG_CONFIG_PATH=\"$(find \"$PWD/root\" -name pkgconfig)\"\n",
        command, NULL);
    const char *argv[] = {"sh", "-ec", script, build, NULL};
    g_autofree char *complaints = NULL;
    int status;
    g_assert_true(g_spawn_sync(folder, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &complaints,
                               &status, NULL));
    g_assert_cmpstr(complaints, ==, "");
    g_assert_cmpint(status, ==, 0);
}

static void test_example(void)
{
    const char *folder = ts_test_folder();
    const char *trace = ts_test_fixture("cobalt/workload.dat");
    build_example(folder);
    set_variable("TIMESLICE_PLUGIN_PATH", folder);

    JsonObject *arrivals = ts_test_json(ts_test_run("report", "arrivals", trace, "--json", NULL));
    g_assert_cmpint(ts_test_int(ts_test_row_at(arrivals, 0), "count") +
                        ts_test_int(ts_test_row_at(arrivals, 1), "count"),
                    ==, 7);
    g_assert_cmpuint(
        ts_test_n_rows(ts_test_json(ts_test_run("report", "arrivals", trace, "--json", "--cpu=1", NULL))), ==,
        1);

    JsonObject *changes = ts_test_json(ts_test_run("compare", trace, trace, "--all", "--json", NULL));
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(changes, "metric=arrivals.count_per_s")), >, 0);
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(changes, "metric=cobalt-threads.oob_run_ns_per_s")), >, 0);

    g_autofree char *picture = g_build_filename(folder, "arrivals.png", NULL);
    const TsTestRun *run = ts_test_run("export", trace, "--lanes=cpu:0-1,arrivals", "-o", picture, NULL);
    g_assert_cmpstr(run->err, ==, "");
    g_assert_cmpint(run->status, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/host/skipped", test_skipped);
    g_test_add_func("/host/folders", test_folders);
    g_test_add_func("/host/disabled-for-a-run", test_disabled_for_a_run);
    g_test_add_func("/host/disabled-for-the-window", test_disabled_for_the_window);
    g_test_add_func("/host/other-trace", test_other_trace);
    g_test_add_func("/host/first-release", test_first_release);
    g_test_add_func("/host/revision-1", test_revision_1);
    g_test_add_func("/host/example", test_example);
    return g_test_run();
}
