#include "ui/panel/harness.h"

#include "ui/panel/pages/page.h"

#include <gdk/x11/gdkx.h>

void ts_test_init_display(int *argc, char ***argv)
{
    /* Probing for GL loads and unloads a driver, which leaks. */
    g_setenv("GDK_DEBUG", "gl-disable", FALSE);
    g_test_init(argc, argv, NULL);
    adw_init();
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
}

static void close_window(gpointer window)
{
    gtk_window_destroy(window);
    g_assert_false(ts_work_is_pending());
}

GtkWindow *ts_test_show(gpointer content)
{
    GtkWindow *window = g_object_new(GTK_TYPE_WINDOW, "child", content, "default-width", 1400, "default-height",
                                     360, "decorated", FALSE, NULL);
    g_test_queue_destroy(close_window, window);
    gtk_window_present(window);
    WAIT_UNTIL(gtk_window_is_active(window));
    ts_test_settle(window);
    return window;
}

typedef gboolean (*Match)(GtkWidget *widget, const char *text);

static gpointer search(GtkWidget *widget, GType type, Match matches, const char *text)
{
    if (!gtk_widget_get_mapped(widget))
        return NULL;
    if (G_TYPE_CHECK_INSTANCE_TYPE(widget, type) && (!text || matches(widget, text)))
        return widget;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child)) {
        gpointer found = search(child, type, matches, text);
        if (found)
            return found;
    }
    return NULL;
}

static gboolean has_name(GtkWidget *widget, const char *name)
{
    return g_strcmp0(gtk_buildable_get_buildable_id(GTK_BUILDABLE(widget)), name) == 0 ||
           g_str_equal(gtk_widget_get_name(widget), name);
}

gpointer ts_test_find(gpointer root, GType type, const char *name)
{
    return search(root, type, has_name, name);
}

static gboolean has_text(GtkWidget *label, const char *text)
{
    return strstr(gtk_label_get_text(GTK_LABEL(label)), text) != NULL;
}

GtkLabel *ts_test_find_label(gpointer root, const char *text)
{
    return search(root, GTK_TYPE_LABEL, has_text, text);
}

gpointer ts_test_find_window(GType type)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (GList *link = windows; link; link = link->next)
        if (G_TYPE_CHECK_INSTANCE_TYPE(link->data, type))
            return link->data;
    return NULL;
}

static gboolean count_down(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    int *frames = data;
    return --*frames > 0;
}

static gboolean is_busy(GtkWidget *root)
{
    TsPage *page = ts_test_find(root, TS_TYPE_PAGE, NULL);
    return ts_work_is_pending() || (page && ts_page_is_busy(page));
}

void ts_test_settle(gpointer widget)
{
    GtkWidget *root = GTK_WIDGET(gtk_widget_get_root(widget));
    for (int quiet_rounds = 0; quiet_rounds < 2; quiet_rounds = is_busy(root) ? 0 : quiet_rounds + 1) {
        WAIT_UNTIL(!is_busy(root));
        int frames = 2;
        gtk_widget_add_tick_callback(root, count_down, &frames, NULL);
        WAIT_UNTIL(g_atomic_int_get(&frames) == 0);
    }
}

static void run_xdotool(const char *arguments)
{
    g_autofree char *command = g_strconcat("xdotool ", arguments, NULL);
    g_autoptr(GError) error = NULL;
    int status;
    g_spawn_command_line_sync(command, NULL, NULL, &status, &error);
    g_assert_no_error(error);
    g_assert_cmpint(status, ==, 0);
}

void ts_test_click(gpointer widget, double x, double y)
{
    GtkNative *native = gtk_widget_get_native(widget);
    double left, top;
    gtk_native_get_surface_transform(native, &left, &top);
    g_assert_true(gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), x, y, &x, &y));
    g_autofree char *arguments =
        g_strdup_printf("mousemove --window %lu %.0f %.0f click 1",
                        gdk_x11_surface_get_xid(gtk_native_get_surface(native)), left + x, top + y);
    run_xdotool(arguments);
}

void ts_test_press(const char *keys)
{
    g_autofree char *arguments = g_strconcat("key ", keys, NULL);
    run_xdotool(arguments);
}

char *ts_test_clipboard(void)
{
    GdkContentProvider *content =
        gdk_clipboard_get_content(gdk_display_get_clipboard(gdk_display_get_default()));
    g_auto(GValue) value = G_VALUE_INIT;
    g_value_init(&value, G_TYPE_STRING);
    return content && gdk_content_provider_get_value(content, &value, NULL) ? g_value_dup_string(&value) : NULL;
}

static void keep_toast(TsTestPanel *test, const char *text)
{
    g_free(test->toast);
    test->toast = g_strdup(text);
}

static void free_panel(gpointer data)
{
    TsTestPanel *test = data;
    g_signal_handlers_disconnect_by_data(test->session, test);
    g_object_unref(test->session);
    g_free(test->toast);
    g_free(test);
}

TsTestPanel *ts_test_panel(TsTrace *a, TsTrace *b)
{
    TsTestPanel *test = g_new0(TsTestPanel, 1);
    g_test_queue_destroy(free_panel, test);
    test->session = ts_session_new();
    g_signal_connect_swapped(test->session, "toast", G_CALLBACK(keep_toast), test);
    test->panel = ts_panel_new(test->session);
    test->window = ts_test_show(test->panel);
    ts_session_set_traces(test->session, a, b);
    ts_test_settle(test->panel);
    return test;
}

TsTableGrid *ts_test_page(TsTestPanel *test, const char *page)
{
    g_assert_true(ts_panel_show_page(test->panel, page));
    ts_test_settle(test->panel);
    return ts_test_find(test->panel, TS_TYPE_TABLE_GRID, NULL);
}

const char *ts_test_cell(TsTestPanel *test, guint row, const char *key)
{
    ts_test_settle(test->panel);
    TsTable *table = ts_table_grid_get_table(ts_test_find(test->panel, TS_TYPE_TABLE_GRID, NULL));
    int column = ts_table_find_column(table, key);
    g_assert_cmpint(column, >=, 0);
    g_assert_cmpuint(row, <, ts_table_n_rows(table));
    g_autoptr(GString) scratch = g_string_new(NULL);
    char *text =
        ts_cell_format(ts_table_cell(table, row, column, scratch), ts_table_column(table, column)->type);
    g_test_queue_free(text);
    return text;
}

static void set_flag(gboolean *flag)
{
    *flag = TRUE;
}

void ts_test_click_row(TsTableGrid *grid, guint row)
{
    ts_table_grid_reveal(grid, row);
    ts_test_settle(grid);
    int y = 0;
    while (ts_table_grid_row_at(grid, y) != row)
        g_assert_cmpint(++y, <, gtk_widget_get_height(GTK_WIDGET(grid)));
    gboolean is_picked = FALSE;
    gulong handler = g_signal_connect_swapped(grid, "row-picked", G_CALLBACK(set_flag), &is_picked);
    ts_test_click(grid, 40, y + 4);
    WAIT_UNTIL(g_atomic_int_get(&is_picked));
    g_signal_handler_disconnect(grid, handler);
    ts_test_settle(grid);
}
