/* The Record dialog, against the real recorder in the guest of with-guest. */
#include "record-driver.h"

#include "base/settings.h"
#include "record/signal-groups.h"

static gboolean has_task(TsTrace *trace, const char *name)
{
    return strstr(ts_test_run("report", "tasks", ts_trace_path(trace), "--csv", "--limit", "1000", NULL)->out,
                  name) != NULL;
}

/* Fewer hooks load sooner under emulation. */
static void open_for_few_events(Driver *driver)
{
    g_assert_nonnull(g_getenv("WITH_GUEST"));
    reset_recording_choices();
    g_autofree char *names = ts_signal_groups_format(TS_GROUP_ALL & ~TS_GROUP_MARKERS, ",");
    g_auto(GStrv) left_out = g_strsplit(names, ",", -1);
    g_settings_set_strv(ts_settings(), "record-left-out", (const char *const *)left_out);
    open_record_dialog(driver);
}

static void test_host_until_stopped(Driver *driver, gconstpointer fixtures)
{
    open_for_few_events(driver);
    choose("Another, through ssh");
    fill_in("record-host", "guest");
    choose("I stop it");
    xdotool("key alt+r");
    await_text("Recording guest");
    await_text("KiB");
    choose("Stop");
    TsTrace *trace = await_recording(driver, 1);
    g_assert_nonnull(find_label(driver->window, "The recording is kept in"));
    g_assert_true(has_task(trace, "sshd"));
}

static void test_pkexec_command_twice(Driver *driver, gconstpointer fixtures)
{
    open_for_few_events(driver);
    choose("A command ends");
    fill_in("record-command", "/bin/sh -c 'echo $(/usr/bin/id -u) $PWD $WITH_GUEST; /usr/bin/sleep 0.2'");
    fill_in("record-working-folder", "/run");
    xdotool("key alt+r");
    g_assert_true(has_task(await_recording(driver, 1), "sleep"));
    press(driver, "Output");
    WAIT_FOR(find_label(driver->window, "1503 /run yes"));
    xdotool("key Escape");
    press(driver, "Record Again and Compare");
    g_assert_true(has_task(await_recording(driver, 2), "sleep"));
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/recording-guest/host", "", test_host_until_stopped);
    driver_add("/recording-guest/pkexec", "", test_pkexec_command_twice);
    return g_test_run();
}
