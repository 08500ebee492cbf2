/* The export dialog's check boxes, sizes and memory, with real input. */
#include "driver.h"

#include "base/settings.h"
#include "ui/panel/dialogs/export-dialog.h"
#include "ui/panel/dialogs/lane-picker.h"

static GtkWidget *open_dialog(Driver *driver)
{
    ts_export_dialog_present(GTK_WINDOW(gtk_widget_get_root(driver->panel)), driver->view);
    WAIT_FOR(find_dialog(TS_TYPE_EXPORT_DIALOG));
    GtkWidget *dialog = find_dialog(TS_TYPE_EXPORT_DIALOG);
    settle(dialog);
    return dialog;
}

static void close_dialog(void)
{
    xdotool("key alt+c");
    WAIT_FOR(!find_dialog(TS_TYPE_EXPORT_DIALOG));
}

static Driver *start_afresh(const char *fixture)
{
    g_autoptr(GSettingsSchema) schema = NULL;
    g_object_get(ts_settings(), "settings-schema", &schema, NULL);
    g_auto(GStrv) keys = g_settings_schema_list_keys(schema);
    for (char **key = keys; *key; key++)
        g_settings_reset(ts_settings(), *key);
    return driver_new_panel(ts_test_load_fixture(fixture), NULL);
}

static GtkCheckButton *find_box(GtkWidget *dialog, const char *title)
{
    GtkWidget *label = find_label(find_widget(dialog, TS_TYPE_LANE_PICKER, NULL), title);
    return label ? GTK_CHECK_BUTTON(gtk_widget_get_ancestor(label, GTK_TYPE_CHECK_BUTTON)) : NULL;
}

static void click_box(GtkWidget *dialog, const char *title)
{
    click_widget(find_box(dialog, title));
    settle(dialog);
}

/* `absent` is a title that the search leaves out. */
static void search(GtkWidget *dialog, const char *text, const char *absent)
{
    click_widget(find_widget(dialog, GTK_TYPE_SEARCH_ENTRY, NULL));
    xdotool("key ctrl+a");
    xdotool("type '%s'", text);
    WAIT_FOR(find_box(dialog, text) && !find_box(dialog, absent));
    settle(dialog);
}

/* A heading that is partly ticked takes two clicks. */
static void untick_all(GtkWidget *dialog, const char *heading)
{
    if (gtk_check_button_get_inconsistent(find_box(dialog, heading)))
        click_box(dialog, heading);
    click_box(dialog, heading);
    g_assert_false(gtk_check_button_get_active(find_box(dialog, heading)));
}

static void untick_everything(GtkWidget *dialog)
{
    untick_all(dialog, "Kinds of Lane");
    search(dialog, "CPU ", "Wasted");
    untick_all(dialog, "CPUs");
}

static void choose(GtkWidget *dialog, const char *id, guint position)
{
    adw_combo_row_set_selected(find_widget(dialog, ADW_TYPE_COMBO_ROW, id), position);
    settle(dialog);
}

static void type_into(GtkWidget *dialog, const char *id, const char *text)
{
    gtk_widget_grab_focus(find_widget(dialog, GTK_TYPE_EDITABLE, id));
    xdotool("key ctrl+a");
    xdotool("type '%s'", text);
    xdotool("key Tab");
    settle(dialog);
}

static void assert_saves_as(Driver *driver, GtkWidget *dialog, const char *other_path)
{
    g_autofree char *path = g_strconcat(other_path, strrchr(other_path, '.'), NULL);
    *driver->toast = '\0';
    gtk_widget_activate_action(dialog, "export.write", "^ay", path);
    WAIT_FOR(*driver->toast);
    g_autoptr(GMappedFile) own = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GMappedFile) other = g_mapped_file_new(other_path, FALSE, NULL);
    g_assert_cmpmem(g_mapped_file_get_contents(own), g_mapped_file_get_length(own),
                    g_mapped_file_get_contents(other), g_mapped_file_get_length(other));
}

static void test_pixels_equal_the_command_line(void)
{
    Driver *driver = start_afresh("ab-after.dat");
    TsTrace *trace = ts_view_get_trace(driver->view, TS_SIDE_A);
    const gint64 begin = ts_trace_schedule(trace)->begin;
    ts_view_set_selection(driver->view, TS_SIDE_A, (TsRange){begin + 1000000000, begin + 1200000000});
    GtkWidget *dialog = open_dialog(driver);
    type_into(dialog, "width", "900");
    type_into(dialog, "scale", "2");
    type_into(dialog, "title", "<Before> & after");
    click_widget(find_widget(dialog, GTK_TYPE_SWITCH, "dark"));
    choose(dialog, "range", 2);
    g_assert_nonnull(find_label(dialog, "1800 × "));

    g_autofree char *path = g_build_filename(ts_test_folder(), "<command>.png", NULL);
    const TsTestRun *run =
        ts_test_run("export", ts_trace_path(trace), "-o", path, "--width", "900", "--scale", "2", "--theme",
                    "dark", "--begin", "+1s", "--end", "+1200ms", "--title", "<Before> & after", NULL);
    g_assert_cmpint(run->status, ==, 0);
    assert_saves_as(driver, dialog, path);
    assert_saves_as(driver, open_dialog(driver), path);
}

/* Only the first file is set up by hand: the others come from what the dialog remembers. */
static void test_ticks_equal_the_command_line(void)
{
    static const char *const names[] = {"ticked.svg", "ticked.pdf", "ticked.png"};
    Driver *driver = start_afresh("ab-after.dat");
    GtkWidget *dialog = open_dialog(driver);
    untick_everything(dialog);
    g_assert_false(gtk_check_button_get_active(find_box(dialog, "as in the Window")));
    click_box(dialog, "CPU 1");
    search(dialog, "duty10", "CPU 1");
    click_box(dialog, "duty10");
    search(dialog, "Slices", "duty10");
    click_box(dialog, "Slices");
    choose(dialog, "size", 1);
    g_assert_nonnull(find_label(dialog, "85 × "));
    g_assert_null(find_widget(dialog, GTK_TYPE_SPIN_BUTTON, NULL));
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(ts_test_folder(), names[i], NULL);
        const TsTestRun *run = ts_test_run("export", ts_test_fixture("ab-after.dat"), "-o", path, "--size",
                                           "column", "--lanes", "cpu:1,task:duty10,slices", NULL);
        g_assert_cmpstr(run->err, ==, "");
        assert_saves_as(driver, i == 0 ? dialog : open_dialog(driver), path);
    }
}

static gboolean can_press(GtkWidget *dialog, const char *label)
{
    return gtk_widget_is_sensitive(find_label(adw_window_get_content(ADW_WINDOW(dialog)), label));
}

static void test_saving_is_disabled_with_a_reason(void)
{
    GtkWidget *dialog = open_dialog(start_afresh("ab-after.dat"));
    untick_everything(dialog);
    g_assert_nonnull(find_label(dialog, "nothing to draw"));
    g_assert_false(can_press(dialog, "Save") || can_press(dialog, "Copy"));
    click_box(dialog, "as in the Window");
    g_assert_true(gtk_check_button_get_active(find_box(dialog, "CPU 1")));
    g_assert_true(can_press(dialog, "Save") && can_press(dialog, "Copy"));

    /* The preview itself would be small enough. */
    type_into(dialog, "width", "20000");
    type_into(dialog, "scale", "2");
    g_assert_nonnull(find_label(dialog, "40000 pixels"));
    g_assert_false(can_press(dialog, "Save") || can_press(dialog, "Copy"));
    close_dialog();
}

static void test_lanes_are_remembered_for_their_trace(void)
{
    Driver *driver = start_afresh("ab-after.dat");
    GtkWidget *dialog = open_dialog(driver);
    untick_everything(dialog);
    choose(dialog, "format", 2);
    close_dialog();

    dialog = open_dialog(driver);
    g_assert_nonnull(find_label(dialog, "nothing to draw"));
    close_dialog();

    ts_view_set_traces(driver->view, ts_test_load_fixture("ab-before.dat"), NULL);
    dialog = open_dialog(driver);
    g_assert_true(gtk_check_button_get_active(find_box(dialog, "as in the Window")));
    g_assert_cmpuint(adw_combo_row_get_selected(find_widget(dialog, ADW_TYPE_COMBO_ROW, "format")), ==, 2);
    close_dialog();
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    g_test_add_func("/export-dialog/pixels-as-command-line", test_pixels_equal_the_command_line);
    g_test_add_func("/export-dialog/ticks-as-command-line", test_ticks_equal_the_command_line);
    g_test_add_func("/export-dialog/disabled", test_saving_is_disabled_with_a_reason);
    g_test_add_func("/export-dialog/remembered", test_lanes_are_remembered_for_their_trace);
    return g_test_run();
}
