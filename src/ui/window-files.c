/* The actions that ask for a file, and dropped files. */
#include "base/paths.h"
#include "ui/recent.h"
#include "ui/window-private.h"
#include "view/saved-view.h"

#include <glib/gi18n-lib.h>

typedef struct {
    const char *action;
    const char *title;  /* N_() */
    const char *accept; /* N_() */
    GtkFileChooserAction kind;
    const char *answer; /* the action that gets the path */
    gboolean wants_view;
} Request;

static const Request requests[] = {
    {"open-file", N_("Open Trace"), N_("_Open"), GTK_FILE_CHOOSER_ACTION_OPEN, "win.open-path"},
    {"open-folder", N_("Open Trace Folder"), N_("_Open"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
     "win.open-path"},
    {"compare-file", N_("Compare With Trace"), N_("C_ompare"), GTK_FILE_CHOOSER_ACTION_OPEN, "win.add-path"},
    {"compare-folder", N_("Compare With Trace Folder"), N_("C_ompare"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
     "win.add-path"},
    {"open-view", N_("Open View"), N_("_Open"), GTK_FILE_CHOOSER_ACTION_OPEN, "win.open-path", TRUE},
    {"apply-view", N_("Apply View"), N_("_Apply"), GTK_FILE_CHOOSER_ACTION_OPEN, "win.add-path", TRUE},
    {"save-view", N_("Save View"), N_("_Save"), GTK_FILE_CHOOSER_ACTION_SAVE, "win.write-view", TRUE},
};

static void open_one(TsWindow *self, const char *path, TsOpenMode mode)
{
    ts_window_open(self, (const char *const[]){path, NULL}, mode);
}

static void write_view(GTask *task, gpointer view, gpointer path, GCancellable *cancellable)
{
    GError *error = NULL;
    if (ts_view_save(view, path, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void on_view_written(GObject *view, GAsyncResult *result, gpointer window)
{
    g_autoptr(TsWindow) self = window;
    g_autoptr(GError) error = NULL;
    if (g_task_propagate_boolean(G_TASK(result), &error)) {
        ts_recent_add(g_task_get_task_data(G_TASK(result)));
        ts_toast(self, _("View saved"));
    } else {
        ts_window_show_error(self, _("Could Not Save the View"), error);
    }
    g_application_release(g_application_get_default());
}

static void on_write_view(GSimpleAction *action, GVariant *path, gpointer window)
{
    TsWindow *self = window;
    g_application_hold(g_application_get_default());
    g_autoptr(TsView) copy = ts_view_copy(self->view);
    g_autoptr(GTask) task = g_task_new(copy, NULL, on_view_written, g_object_ref(self));
    g_task_set_task_data(task, g_variant_dup_bytestring(path, NULL), g_free);
    g_task_run_in_thread(task, write_view);
}

static void add_filter(GtkFileChooser *chooser, const char *name, const char *pattern)
{
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    gtk_file_filter_set_name(filter, name);
    gtk_file_filter_add_pattern(filter, pattern);
    gtk_file_chooser_add_filter(chooser, filter);
}

static void start_beside_trace(GtkFileChooser *chooser, TsTrace *trace)
{
    g_autoptr(GFile) file = g_file_new_for_path(ts_trace_path(trace));
    g_autoptr(GFile) folder = g_file_get_parent(file);
    if (folder)
        gtk_file_chooser_set_current_folder(chooser, folder, NULL);
    if (gtk_file_chooser_get_action(chooser) == GTK_FILE_CHOOSER_ACTION_SAVE) {
        g_autofree char *name = g_strconcat(ts_trace_title(trace), TS_VIEW_SUFFIX, NULL);
        gtk_file_chooser_set_current_name(chooser, name);
    }
}

static void on_choose(GSimpleAction *action, GVariant *parameter, TsWindow *self)
{
    const Request *request = g_object_get_data(G_OBJECT(action), "request");
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(gtk_file_chooser_native_new(
        _(request->title), GTK_WINDOW(self), request->kind, _(request->accept), NULL));
    if (request->wants_view) {
        add_filter(chooser, _("Saved Views"), "*" TS_VIEW_SUFFIX);
        add_filter(chooser, _("All Files"), "*");
    }
    if (ts_view_count_sides(self->view) > 0)
        start_beside_trace(chooser, ts_view_get_trace(self->view, TS_SIDE_A));
    ts_run_chooser(self, GTK_FILE_CHOOSER_NATIVE(chooser), request->answer);
}

static void on_open_path(GSimpleAction *action, GVariant *path, gpointer self)
{
    const gboolean adds = g_str_equal(g_action_get_name(G_ACTION(action)), "add-path");
    open_one(self, g_variant_get_bytestring(path), adds ? TS_OPEN_BESIDE : TS_OPEN_INSTEAD);
}

static void on_open_example(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    g_autofree char *path = ts_data_path(TS_EXAMPLE_NAME);
    open_one(self, path, TS_OPEN_INSTEAD);
}

void ts_window_add_file_actions(TsWindow *self)
{
    static const GActionEntry entries[] = {{"open-path", on_open_path, "ay"},
                                           {"add-path", on_open_path, "ay"},
                                           {"write-view", on_write_view, "ay"},
                                           {"open-example", on_open_example}};
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    for (guint i = 0; i < G_N_ELEMENTS(requests); i++) {
        g_autoptr(GSimpleAction) action = g_simple_action_new(requests[i].action, NULL);
        g_object_set_data(G_OBJECT(action), "request", (gpointer)&requests[i]);
        g_signal_connect(action, "activate", G_CALLBACK(on_choose), self);
        g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(action));
    }
}

static TsOpenMode drop_mode(TsWindow *self, double x)
{
    const gboolean is_second_half = (x > gtk_widget_get_width(GTK_WIDGET(self)) / 2.0) ==
                                    (gtk_widget_get_direction(GTK_WIDGET(self)) == GTK_TEXT_DIR_LTR);
    return ts_view_count_sides(self->view) > 0 && is_second_half ? TS_OPEN_BESIDE : TS_OPEN_INSTEAD;
}

static GdkDragAction on_drag_over(TsWindow *self, double x)
{
    const gboolean compares = drop_mode(self, x) == TS_OPEN_BESIDE;
    gtk_widget_set_visible(self->compare_zone, ts_view_count_sides(self->view) > 0);
    gtk_widget_add_css_class(compares ? self->compare_zone : self->open_zone, "chosen");
    gtk_widget_remove_css_class(compares ? self->open_zone : self->compare_zone, "chosen");
    gtk_widget_set_visible(self->drop_zones, TRUE);
    return GDK_ACTION_COPY;
}

static void on_drag_leave(TsWindow *self)
{
    gtk_widget_set_visible(self->drop_zones, FALSE);
}

static gboolean on_drop(TsWindow *self, const GValue *value, double x)
{
    on_drag_leave(self);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(TS_N_SIDES, NULL, TRUE);
    g_autoptr(GSList) files = gdk_file_list_get_files(g_value_get_boxed(value));
    for (const GSList *link = files; link; link = link->next) {
        const char *path = ts_need_path(self, link->data);
        if (!path)
            return FALSE;
        g_ptr_array_add(paths, (gpointer)path);
    }
    if (files)
        ts_window_open(self, (const char *const *)paths->pdata, drop_mode(self, x));
    return files != NULL;
}

void ts_window_accept_drops(TsWindow *self)
{
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "enter", G_CALLBACK(on_drag_over), self);
    g_signal_connect_swapped(target, "motion", G_CALLBACK(on_drag_over), self);
    g_signal_connect_swapped(target, "leave", G_CALLBACK(on_drag_leave), self);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}
