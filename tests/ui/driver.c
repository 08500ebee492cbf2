#include "driver.h"

#include "ui/application.h"

#include <gdk/x11/gdkx.h>

#define PATIENCE_US (90 * G_TIME_SPAN_SECOND)
#define POLL_MS 10
#define DOUBLE_CLICK_MS 5000

static GtkApplication *application;

static gboolean keep_polling(gpointer data)
{
    return G_SOURCE_CONTINUE;
}

void driver_iterate(gint64 start, const char *condition)
{
    if (g_get_monotonic_time() - start > PATIENCE_US)
        g_error("Waited in vain at %s", condition);
    g_main_context_iteration(NULL, TRUE);
}

void driver_init(int *argc, char ***argv)
{
    g_test_init(argc, argv, NULL);
    application = GTK_APPLICATION(ts_application_new());
    g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, "gtk-cursor-blink", FALSE,
                 "gtk-recent-files-enabled", FALSE, "gtk-double-click-time", DOUBLE_CLICK_MS, NULL);
    g_timeout_add(POLL_MS, keep_polling, NULL);
}

static void set_flag(gpointer flag)
{
    g_atomic_int_set((gint *)flag, TRUE);
}

static void wait_for_frame(GtkWidget *widget)
{
    gint is_painted = FALSE;
    GdkFrameClock *clock = gtk_widget_get_frame_clock(widget);
    const gulong handler = g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(set_flag), &is_painted);
    gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
    WAIT_FOR(g_atomic_int_get(&is_painted));
    g_signal_handler_disconnect(clock, handler);
}

void driver_settle(Driver *driver)
{
    WAIT_FOR(!ts_window_is_opening(driver->window));
    do {
        WAIT_FOR(!ts_view_is_loading(driver->view));
        wait_for_frame(GTK_WIDGET(driver->window));
    } while (ts_view_is_loading(driver->view));
}

static void keep_toast(Driver *driver, const char *text)
{
    g_free(driver->toast);
    driver->toast = g_strdup(text);
}

static void set_up(Driver *driver, gconstpointer fixtures)
{
    xdotool("mousemove 1690 1090");
    driver->window = ts_window_new(application, FALSE);
    driver->session = g_object_ref(ts_window_session(driver->window));
    driver->view = ts_session_view(driver->session);
    driver->toast = g_strdup("");
    g_signal_connect_swapped(driver->session, "toast", G_CALLBACK(keep_toast), driver);

    g_auto(GStrv) paths = g_strsplit(fixtures, " ", -1);
    for (guint i = 0; paths[i]; i++) {
        g_autofree char *name = paths[i];
        paths[i] = g_strdup(ts_test_fixture("%s", name));
    }
    if (paths[0])
        ts_window_open(driver->window, (const char *const *)paths, TS_OPEN_INSTEAD);
    gtk_window_present(GTK_WINDOW(driver->window));
    WAIT_FOR(gtk_window_is_active(GTK_WINDOW(driver->window)));
    driver_settle(driver);
    g_assert_cmpuint(ts_session_n_traces(driver->session), ==, g_strv_length(paths));
}

/* Every test also shows that a closed window lets go of its session. */
static void tear_down(Driver *driver, gconstpointer fixtures)
{
    g_signal_handlers_disconnect_by_data(driver->session, driver);
    g_object_add_weak_pointer(G_OBJECT(driver->session), (gpointer *)&driver->session);
    g_object_unref(driver->session);
    gtk_window_close(GTK_WINDOW(driver->window));
    WAIT_FOR(!driver->session);
    g_free(driver->toast);
}

void driver_add(const char *path, const char *fixtures, void (*test)(Driver *driver, gconstpointer fixtures))
{
    g_test_add(path, Driver, fixtures, set_up, test, tear_down);
}

void xdotool(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *command = g_strconcat("xdotool ", words, NULL);
    g_auto(GStrv) argv = NULL;
    g_assert_true(g_shell_parse_argv(command, NULL, &argv, NULL));
    g_autoptr(GSubprocess) process =
        g_subprocess_newv((const char *const *)argv, G_SUBPROCESS_FLAGS_NONE, NULL);
    g_assert_nonnull(process);
    /* The main loop rests meanwhile: a frame between a press and its release can make GTK 4.8 drop the click.
     */
    g_assert_true(g_subprocess_wait_check(process, NULL, NULL));
    gdk_display_sync(gdk_display_get_default());
    while (g_main_context_iteration(NULL, FALSE))
        continue;
}

void point_at(gpointer widget, double x, double y)
{
    GtkNative *native = gtk_widget_get_native(widget);
    wait_for_frame(widget);
    double left;
    double top;
    gtk_native_get_surface_transform(native, &left, &top);
    g_assert_true(gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), x, y, &x, &y));
    xdotool("mousemove --window %lu %.0f %.0f", gdk_x11_surface_get_xid(gtk_native_get_surface(native)),
            left + x, top + y);
    wait_for_frame(widget);
}

void click_widget(gpointer widget)
{
    g_assert_nonnull(widget);
    WAIT_FOR(gtk_widget_get_width(widget) > 0);
    point_at(widget, gtk_widget_get_width(widget) / 2.0, gtk_widget_get_height(widget) / 2.0);
    xdotool("click 1");
}

void drag_by(guint button, int dx, int dy)
{
    xdotool("mousedown %u", button);
    xdotool("mousemove_relative -- %d %d", dx / 2, dy / 2);
    xdotool("mousemove_relative -- %d %d", dx - dx / 2, dy - dy / 2);
    xdotool("mouseup %u", button);
}

TsLaneArea *driver_area(Driver *driver, guint pane)
{
    return ts_timeline_area(ts_window_timeline(driver->window), pane);
}

const TsRow *driver_row(Driver *driver, guint pane, const char *key)
{
    WAIT_FOR(ts_view_find_row(driver->view, pane, pane, key) != TS_NO_ROW);
    return ts_view_get_row(driver->view, pane, ts_view_find_row(driver->view, pane, pane, key));
}

gboolean driver_has_row(Driver *driver, const char *key)
{
    return ts_view_find_row(driver->view, 0, TS_SIDE_A, key) != TS_NO_ROW;
}

void point_at_row(Driver *driver, guint pane, const char *key, double x)
{
    driver_settle(driver);
    const TsRow *row = driver_row(driver, pane, key);
    point_at(driver_area(driver, pane), x,
             row->y + row->height / 2.0 - ts_lane_area_frame(driver_area(driver, pane)).scroll);
}

void point_at_time(Driver *driver, guint pane, const char *key, gint64 time)
{
    driver_settle(driver);
    const TsFrame frame = ts_lane_area_frame(driver_area(driver, pane));
    point_at_row(driver, pane, key, ts_frame_x_of(&frame, pane, time));
}

gint64 visible_length(Driver *driver, TsSide side)
{
    const TsRange range = ts_view_get_range(driver->view, side);
    return range.end - range.begin;
}

const char *picked_name(Driver *driver, TsSide side)
{
    const guint task = ts_view_get_picked(driver->view, side);
    return task == TS_NO_TASK ? ""
                              : ts_trace_schedule(ts_view_get_trace(driver->view, side))->tasks[task]->name;
}

GtkWidget *find_text(gpointer root, const char *text)
{
    if (!gtk_widget_get_mapped(root))
        return NULL;
    const char *own = GTK_IS_LABEL(root) ? gtk_label_get_text(root) : gtk_widget_get_tooltip_text(root);
    if (own && strstr(own, text))
        return root;
    for (GtkWidget *child = gtk_widget_get_first_child(root); child;
         child = gtk_widget_get_next_sibling(child)) {
        GtkWidget *found = find_text(child, text);
        if (found)
            return found;
    }
    return NULL;
}

GtkWindow *find_dialog(GType type)
{
    GListModel *windows = gtk_window_get_toplevels();
    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
        if (G_TYPE_CHECK_INSTANCE_TYPE(window, type) && gtk_widget_get_mapped(GTK_WIDGET(window)) &&
            gtk_window_is_active(window))
            return window;
    }
    return NULL;
}

const char *title_of(Driver *driver)
{
    return gtk_window_get_title(GTK_WINDOW(driver->window));
}

void press(Driver *driver, const char *text)
{
    WAIT_FOR(find_text(driver->window, text));
    click_widget(find_text(driver->window, text));
}
