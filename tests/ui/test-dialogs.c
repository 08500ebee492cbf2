#include "driver.h"

#include "base/settings.h"
#include "plugins/host/host.h"
#include "support/lines.h"
#include "support/programs.h"
#include "support/traces.h"
#include "ui/feedback.h"
#include "ui/panel/dialogs/export-dialog.h"
#include "ui/panel/pages/chart-view.h"
#include "view/saved-view.h"
#include "view/view-options.h"

#define ONE_WAIT                             \
    TS_SWITCH(0, 1.000000, b, 2, S, idle, 0) \
    TS_WAKE(sched_waking, 1.000100, b, 2, 0) TS_SWITCH(0, 1.000200, idle, 0, R, b, 2)

static GtkWidget *wait_for_dialog(GType type)
{
    WAIT_FOR(find_dialog(type));
    GtkWidget *dialog = find_dialog(type);
    settle(dialog);
    return dialog;
}

static GtkWidget *open_export_dialog(Driver *driver)
{
    ts_export_dialog_present(GTK_WINDOW(gtk_widget_get_root(driver->panel)), driver->view);
    return wait_for_dialog(TS_TYPE_EXPORT_DIALOG);
}

static GBytes *read_file(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    GBytes *bytes = g_file_load_bytes(file, NULL, NULL, NULL);
    g_assert_nonnull(bytes);
    return bytes;
}

static GBytes *save(Driver *driver, GtkWidget *dialog, const char *name)
{
    g_autofree char *path = g_build_filename(ts_test_folder(), name, NULL);
    gtk_widget_activate_action(dialog, "export.write", "^ay", path);
    WAIT_FOR(strstr(driver->toast, name));
    g_assert_null(find_dialog(TS_TYPE_EXPORT_DIALOG));
    return read_file(path);
}

static GBytes *export_signals(const char *input, const char *option)
{
    g_autofree char *path = g_build_filename(ts_test_folder(), "signals.png", NULL);
    g_assert_cmpint(ts_test_run("export", input, "--report", "signals", "-o", path, option, NULL)->status, ==,
                    0);
    return read_file(path);
}

static void test_exported_charts_use_the_saved_options(void)
{
    TsTrace *trace = ts_test_load_fixture("pelt/unequal-cpus.txt");
    g_autofree char *saved = g_build_filename(ts_test_folder(), "small.timeslice", NULL);
    g_autoptr(TsView) view = ts_view_new();
    ts_view_set_traces(view, trace, NULL);
    g_assert_true(ts_view_set_option(view, "capacity", "200,1024", NULL));
    g_assert_true(ts_view_save(view, saved, NULL));
    g_autoptr(GBytes) from_view = export_signals(saved, NULL);
    g_autoptr(GBytes) from_option = export_signals(ts_trace_path(trace), "--capacity=200,1024");
    g_autoptr(GBytes) overridden = export_signals(saved, "--capacity=1024,1024");
    g_assert_true(g_bytes_equal(from_view, from_option));
    g_assert_false(g_bytes_equal(from_view, overridden));
}

static void test_export_names_what_is_wrong(void)
{
    Driver *driver = driver_new_panel(ts_test_load_fixture("basic.dat"), NULL);
    GtkWidget *dialog = open_export_dialog(driver);
    g_assert_nonnull(gtk_picture_get_paintable(find_widget(dialog, GTK_TYPE_PICTURE, NULL)));

    g_autofree char *path = g_build_filename(ts_test_folder(), "absent", "<a>.svg", NULL);
    gtk_widget_activate_action(dialog, "export.write", "^ay", path);
    WAIT_FOR(find_label(dialog, "<a>.svg"));
    gtk_window_destroy(GTK_WINDOW(dialog));
}

static void test_charts_are_copied_and_exported(void)
{
    Driver *driver = driver_new_panel(ts_test_load_fixture("ab-after.dat"), NULL);
    driver_show_page(driver, "Latency");
    GtkWidget *chart = find_widget(driver->panel, TS_TYPE_CHART_VIEW, NULL);
    gtk_widget_activate_action(chart, "chart.copy", NULL);
    WAIT_FOR(*driver->toast);
    GdkContentFormats *formats = gdk_clipboard_get_formats(gtk_widget_get_clipboard(chart));
    g_assert_true(gdk_content_formats_contain_mime_type(formats, "image/png"));

    gtk_widget_activate_action(chart, "chart.export", NULL);
    g_autoptr(GBytes) pdf = save(driver, wait_for_dialog(TS_TYPE_EXPORT_DIALOG), "chart.pdf");
    g_assert_cmpmem(g_bytes_get_data(pdf, NULL), 4, "%PDF", 4);
}

static void test_the_trace_is_not_overwritten(void)
{
    const char *path = ts_test_file("trace.png", ONE_WAIT, -1);
    Driver *driver = driver_new_panel(ts_test_load(path), NULL);
    TsTableGrid *grid = driver_show_page(driver, "Latency");
    gtk_widget_activate_action(GTK_WIDGET(grid), "table.write-csv", "^ay", path);
    WAIT_FOR(*driver->toast);
    g_assert_nonnull(strstr(driver->toast, "would overwrite the input"));

    gtk_widget_activate_action(find_widget(driver->panel, TS_TYPE_CHART_VIEW, NULL), "chart.export", NULL);
    GtkWidget *dialog = wait_for_dialog(TS_TYPE_EXPORT_DIALOG);
    gtk_widget_activate_action(dialog, "export.write", "^ay", path);
    WAIT_FOR(find_label(dialog, "would overwrite the input"));
    gtk_window_destroy(GTK_WINDOW(dialog));

    g_assert_false(ts_view_save(driver->view, path, NULL));
    g_autoptr(GBytes) bytes = read_file(path);
    g_assert_cmpmem(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), ONE_WAIT, strlen(ONE_WAIT));
}

static void test_messages_spell_out_controls(void)
{
    Driver *driver = driver_new_panel(ts_test_load_text(ONE_WAIT), NULL);
    GtkWidget *dialog = open_export_dialog(driver);
    ts_toast(dialog, "%s", "<c\u200fd>");
    WAIT_FOR(find_label(dialog, "<c\\u200fd>"));
    gtk_window_destroy(GTK_WINDOW(dialog));
}

static GtkWidget *open_preferences(void)
{
    ts_preferences_present(show_alone(NULL));
    return wait_for_dialog(ADW_TYPE_PREFERENCES_WINDOW);
}

static void test_the_style_is_a_setting(void)
{
    g_settings_set_string(ts_settings(), "color-scheme", "light");
    AdwComboRow *scheme = find_widget(open_preferences(), ADW_TYPE_COMBO_ROW, "scheme");
    g_assert_cmpuint(adw_combo_row_get_selected(scheme), ==, 1);
    adw_combo_row_set_selected(scheme, 2);
    g_autofree char *stored = g_settings_get_string(ts_settings(), "color-scheme");
    g_assert_cmpstr(stored, ==, "dark");
}

static void test_plugins_are_switched(void)
{
    g_autofree char *folder = g_path_get_dirname(ts_test_file("<b>&broken.so", "not a module", -1));
    g_setenv("TIMESLICE_PLUGIN_PATH", folder, TRUE);
    ts_plugins_load(NULL);
    GtkWidget *preferences = open_preferences();
    g_assert_nonnull(find_label(preferences, "<b>&broken"));

    GtkSwitch *control = find_widget(preferences, GTK_TYPE_SWITCH, "<b>&broken");
    g_assert_true(gtk_switch_get_active(control));
    gtk_switch_set_active(control, FALSE);
    g_auto(GStrv) disabled = g_settings_get_strv(ts_settings(), TS_DISABLED_PLUGINS_KEY);
    g_assert_cmpstrv(disabled, ((const char *[]){"<b>&broken", NULL}));

    gtk_window_destroy(GTK_WINDOW(preferences));
    g_assert_false(gtk_switch_get_active(find_widget(open_preferences(), GTK_TYPE_SWITCH, "<b>&broken")));
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    g_test_add_func("/export/saved-options", test_exported_charts_use_the_saved_options);
    g_test_add_func("/export/problems", test_export_names_what_is_wrong);
    g_test_add_func("/export/charts", test_charts_are_copied_and_exported);
    g_test_add_func("/export/spares-the-trace", test_the_trace_is_not_overwritten);
    g_test_add_func("/export/controls", test_messages_spell_out_controls);
    g_test_add_func("/preferences/style", test_the_style_is_a_setting);
    g_test_add_func("/preferences/plugins", test_plugins_are_switched);
    return g_test_run();
}
