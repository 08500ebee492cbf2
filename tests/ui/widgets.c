#include "widgets.h"

#include "ui/panel/pages/page.h"

#include <gdk/x11/gdkx.h>

#define PATIENCE_US (120 * G_TIME_SPAN_SECOND)
#define POLL_MS 10

static gboolean keep_polling(gpointer data)
{
    return G_SOURCE_CONTINUE;
}

void iterate_patiently(gint64 start, const char *condition)
{
    if (g_get_monotonic_time() - start > PATIENCE_US)
        g_error("Waited in vain at %s", condition);
    g_main_context_iteration(NULL, TRUE);
}

void display_init(int *argc, char ***argv)
{
    g_test_init(argc, argv, NULL);
    adw_init();
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, "gtk-cursor-blink", FALSE,
                 "gtk-recent-files-enabled", FALSE, NULL);
    g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(style, "/org/timeslice/Timeslice/style.css");
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(style),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    g_timeout_add(POLL_MS, keep_polling, NULL);
}

static void close_window(gpointer window)
{
    gtk_window_destroy(window);
    g_assert_false(ts_work_is_pending());
}

GtkWindow *show_alone(gpointer content)
{
    GtkWindow *window = g_object_new(GTK_TYPE_WINDOW, "child", content, "default-width", 1400, "default-height",
                                     360, "decorated", FALSE, NULL);
    g_test_queue_destroy(close_window, window);
    gtk_window_present(window);
    WAIT_FOR(gtk_window_is_active(window));
    settle(window);
    return window;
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

static gboolean is_busy(GtkWidget *root)
{
    TsPage *page = find_widget(root, TS_TYPE_PAGE, NULL);
    return ts_work_is_pending() || (page && ts_page_is_busy(page));
}

/* A frame may start more work, and a layout may ask for another frame. */
void settle(gpointer widget)
{
    GtkWidget *root = GTK_WIDGET(gtk_widget_get_root(widget));
    for (int quiet_frames = 0; quiet_frames < 3; quiet_frames = is_busy(root) ? 0 : quiet_frames + 1) {
        WAIT_FOR(!is_busy(root));
        wait_for_frame(root);
    }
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

gpointer find_widget(gpointer root, GType type, const char *name)
{
    return search(root, type, has_name, name);
}

static gboolean has_text(GtkWidget *widget, const char *text)
{
    const char *own =
        GTK_IS_LABEL(widget) ? gtk_label_get_text(GTK_LABEL(widget)) : gtk_widget_get_tooltip_text(widget);
    return own && strstr(own, text);
}

gpointer find_text(gpointer root, const char *text)
{
    return search(root, GTK_TYPE_WIDGET, has_text, text);
}

gpointer find_label(gpointer root, const char *text)
{
    return search(root, GTK_TYPE_LABEL, has_text, text);
}

gpointer find_dialog(GType type)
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

void answer_chooser(const char *path)
{
    WAIT_FOR(find_dialog(GTK_TYPE_FILE_CHOOSER_DIALOG));
    GtkWindow *dialog = find_dialog(GTK_TYPE_FILE_CHOOSER_DIALOG);
    if (gtk_file_chooser_get_action(GTK_FILE_CHOOSER(dialog)) != GTK_FILE_CHOOSER_ACTION_SAVE)
        xdotool("key ctrl+l");
    WAIT_FOR(GTK_IS_EDITABLE(gtk_window_get_focus(dialog)));
    /* Typed key by key, a path would race with the chooser's completion. */
    gtk_editable_set_text(GTK_EDITABLE(gtk_window_get_focus(dialog)), path);
    WAIT_FOR(gtk_widget_is_sensitive(gtk_window_get_default_widget(dialog)));
    xdotool("key Return");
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

void click_at(gpointer widget, double x, double y)
{
    point_at(widget, x, y);
    xdotool("click 1");
}

void click_widget(gpointer widget)
{
    g_assert_nonnull(widget);
    WAIT_FOR(gtk_widget_get_width(widget) > 0);
    click_at(widget, gtk_widget_get_width(widget) / 2.0, gtk_widget_get_height(widget) / 2.0);
}

void drag_by(guint button, int dx, int dy)
{
    xdotool("mousedown %u", button);
    xdotool("mousemove_relative -- %d %d", dx / 2, dy / 2);
    xdotool("mousemove_relative -- %d %d", dx - dx / 2, dy - dy / 2);
    xdotool("mouseup %u", button);
}

char *dup_clipboard_text(void)
{
    GdkContentProvider *content =
        gdk_clipboard_get_content(gdk_display_get_clipboard(gdk_display_get_default()));
    g_auto(GValue) value = G_VALUE_INIT;
    g_value_init(&value, G_TYPE_STRING);
    return content && gdk_content_provider_get_value(content, &value, NULL) ? g_value_dup_string(&value) : NULL;
}
