/* The Record dialog, against a scripted recorder. */
#include "record-driver.h"

#include "base/paths.h"
#include "record/streaming/stand-ins.h"
#include "ui/recent.h"

static guint count_entries(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    guint count = 0;
    while (g_dir_read_name(folder))
        count++;
    return count;
}

/* Returns the folder of the recordings. */
static const char *choose_board(Driver *driver, const char *script)
{
    const char *folder = reset_recording_choices();
    stand_ins_play(script);
    open_record_dialog(driver);
    choose("Another, through ssh");
    fill_in("record-host", "me@board");
    return folder;
}

static void test_record_and_compare(Driver *driver, gconstpointer fixtures)
{
    const char *folder = choose_board(driver, "");
    choose("Requests to disks");
    choose("Kernel stacks");
    fill_in("record-duration", "250ms");
    xdotool("key alt+r");
    TsTrace *first = await_recording(driver, 1);
    const char *request = stand_ins_read("request");
    ts_assert_has_text(request, "--duration=250000000ns\n");
    ts_assert_has_text(request, "locks,workqueue");
    ts_assert_has_text(request, "--stacks\n");
    ts_assert_has_text(ts_trace_title(first), "board-2");

    /* What is changed and then cancelled is not what is repeated. */
    gpointer dialog = open_record_dialog(driver);
    g_assert_cmpstr(gtk_editable_get_text(find_widget(dialog, GTK_TYPE_ENTRY, "record-host")), ==, "me@board");
    g_assert_false(gtk_check_button_get_active(
        GTK_CHECK_BUTTON(gtk_widget_get_parent(find_label(dialog, "Requests to disks")))));
    fill_in("record-duration", "1s");
    xdotool("key Escape");
    await_recording(driver, 1);
    press(driver, "Record Again and Compare");
    TsTrace *second = await_recording(driver, 2);
    g_assert_true(ts_view_get_trace(driver->view, TS_SIDE_A) == first);
    g_assert_cmpstr(ts_trace_path(second), !=, ts_trace_path(first));
    g_assert_cmpstr(stand_ins_read("request"), ==, request);
    g_assert_cmpuint(count_entries(folder), ==, 2);
}

static void test_trigger_shows_losses_and_stops(Driver *driver, gconstpointer fixtures)
{
    choose_board(driver, "lossy");
    choose("A trigger fires");
    fill_in("record-comm", "audio*");
    fill_in("record-marker", "*missed*");
    xdotool("key alt+r");
    await_text("Waiting for the Trigger on me@board");
    await_text("1,234");
    await_text("A <b>warning</b>\\x1b[2J");
    g_assert_cmpstr(stand_ins_read("request"), ==,
                    "--last=2000000000ns\n--stop-if-wait=10000000ns\n--stop-on-marker=*missed*\n--comm=audio*\n"
                    "in any folder\nwith no environment\n");
    xdotool("key Escape");
    g_assert_true(gtk_widget_is_sensitive(find_label(find_dialog(TS_TYPE_RECORD_DIALOG), "Stop")));
    choose("Stop");
    g_assert_cmpuint(ts_trace_store(await_recording(driver, 1))->n_events, ==, 40);
    g_assert_nonnull(find_label(driver->window, "1 Warning"));
}

static void test_mistakes_are_named(Driver *driver, gconstpointer fixtures)
{
    const char *folder = choose_board(driver, "exit-255");
    const char *cases[][4] = {
        {"record-host", "", "Fill in “Host”.", "board"},
        {"record-host", "-oProxyCommand=x", "is no host", "board"},
        {"record-wait", "3s", "“Keep the last” must be longer than “Stop at a wait of”", "1ms"},
        {"record-command", "echo 'a", "quote", ""},
    };
    choose("A trigger fires");
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        fill_in(cases[i][0], cases[i][1]);
        xdotool("key alt+r");
        await_text(cases[i][2]);
        fill_in(cases[i][0], cases[i][3]);
    }
    xdotool("key alt+r");
    await_text("ssh could not log in to board");
    await_text("The stand-in refuses");
    g_assert_cmpuint(count_entries(folder), ==, 0);
}

static void test_cut_opens_what_arrived(Driver *driver, gconstpointer fixtures)
{
    choose_board(driver, "cut");
    xdotool("key alt+r");
    g_assert_cmpuint(ts_trace_store(await_recording(driver, 1))->n_events, ==, 20);
    g_assert_nonnull(find_label(driver->window, "The connection to the recorder on me@board was lost."));
}

static void test_stuck_recorder_can_be_left(Driver *driver, gconstpointer fixtures)
{
    choose_board(driver, "stuck");
    xdotool("key alt+r");
    await_text("Recording me@board");
    choose("Stop");
    choose("Do Without the Rest");
    g_assert_cmpuint(ts_trace_store(await_recording(driver, 1))->n_events, ==, 20);
}

static gboolean is_newest_trace_in(const char *folder)
{
    g_auto(GStrv) paths = ts_recent_list();
    return paths[0] && g_str_has_prefix(paths[0], folder);
}

static void test_closed_window_keeps_the_trace(Driver *driver, gconstpointer fixtures)
{
    Driver other = {.window = ts_window_new(gtk_window_get_application(GTK_WINDOW(driver->window)), FALSE)};
    gtk_window_present(GTK_WINDOW(other.window));
    const char *folder = choose_board(&other, "");
    choose("I stop it");
    xdotool("key alt+r");
    await_text("Recording me@board");
    gtk_window_close(GTK_WINDOW(other.window));
    WAIT_FOR(is_newest_trace_in(folder));
    g_auto(GStrv) paths = ts_recent_list();
    g_assert_cmpint(
        json_object_get_int_member(ts_test_json(ts_test_run("info", paths[0], "--json", NULL)), "events"), ==,
        40);
}

static void test_this_machine(Driver *driver, gconstpointer fixtures)
{
    const char *folder = reset_recording_choices();
    g_autofree char *recorder = ts_private_path("timeslice-record");
    stand_ins_play("exit-127");
    open_record_dialog(driver);
    xdotool("key Return");
    if (!g_file_test(recorder, G_FILE_TEST_EXISTS)) {
        await_text("This build has no recorder");
        return;
    }
    await_text("an administrator’s permission");
    g_autofree char *arguments = g_strdup_printf("--disable-internal-agent\n%s\n--stream\n", recorder);
    g_assert_cmpstr(stand_ins_read("arguments"), ==, arguments);

    stand_ins_play("asking");
    xdotool("key alt+r");
    await_text("Starting the Recorder…");
    choose("Stop");
    choose("A command ends");
    g_assert_null(find_label(find_dialog(TS_TYPE_RECORD_DIALOG), "Stopped before"));
    g_assert_cmpuint(count_entries(folder), ==, 0);

    stand_ins_play("");
    fill_in("record-command", "make 'a b' $c");
    fill_in("record-working-folder", "/src");
    xdotool("key alt+r");
    await_recording(driver, 1);
    g_assert_cmpstr(stand_ins_read("request"), ==, "--\nmake\na b\n$c\nin /src\nwith an environment\n");
    g_assert_nonnull(find_label(driver->window, "Output"));
}

static int minimum_width(Driver *driver)
{
    int width;
    gtk_widget_measure(GTK_WIDGET(driver->window), GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
    return width;
}

static void test_button_needs_no_room(Driver *driver, gconstpointer fixtures)
{
    g_assert_nonnull(find_text(driver->window, "Record This Machine or Another"));
    const int width = minimum_width(driver);
    gtk_widget_hide(find_widget(driver->window, ADW_TYPE_BIN, "record_place"));
    g_assert_cmpint(minimum_width(driver), ==, width);
}

int main(int argc, char **argv)
{
    stand_ins_install();
    display_init(&argc, &argv);
    driver_add("/recording/compare", "", test_record_and_compare);
    driver_add("/recording/trigger", "", test_trigger_shows_losses_and_stops);
    driver_add("/recording/mistakes", "", test_mistakes_are_named);
    driver_add("/recording/cut", "", test_cut_opens_what_arrived);
    driver_add("/recording/stuck", "", test_stuck_recorder_can_be_left);
    driver_add("/recording/closed", "", test_closed_window_keeps_the_trace);
    driver_add("/recording/this-machine", "", test_this_machine);
    driver_add("/recording/button", "ab-after.dat", test_button_needs_no_room);
    return g_test_run();
}
