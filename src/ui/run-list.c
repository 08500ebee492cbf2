#include "ui/run-list.h"

#include "base/containers.h"
#include "base/inputs.h"
#include "base/text.h"
#include "ui/feedback.h"
#include "ui/trace-choice.h"

#include <glib/gi18n-lib.h>

struct _TsRunList {
    GtkBox parent;
    GtkLabel *heading;
    GtkListBox *rows;
    GtkWidget *clear;
    const char *title;
    GPtrArray *paths;
    GCancellable *searching;
};

G_DEFINE_FINAL_TYPE(TsRunList, ts_run_list, GTK_TYPE_BOX)

static void tell_count(TsRunList *self)
{
    g_autofree char *text =
        g_strdup_printf(ngettext("%s: %u run", "%s: %u runs", self->paths->len), self->title, self->paths->len);
    gtk_label_set_text(self->heading, text);
    gtk_widget_set_sensitive(self->clear, self->paths->len > 0);
    gtk_widget_activate_action(GTK_WIDGET(self), "runs.update", NULL);
}

static void remove_row(TsRunList *self, GtkListBoxRow *row)
{
    g_ptr_array_remove_index(self->paths, gtk_list_box_row_get_index(row));
    gtk_list_box_remove(self->rows, GTK_WIDGET(row));
}

static void on_remove(GtkWidget *button, TsRunList *self)
{
    remove_row(self, GTK_LIST_BOX_ROW(gtk_widget_get_ancestor(button, GTK_TYPE_LIST_BOX_ROW)));
    tell_count(self);
}

static void clear_runs(TsRunList *self)
{
    while (self->paths->len > 0)
        remove_row(self, gtk_list_box_get_row_at_index(self->rows, (int)self->paths->len - 1));
    tell_count(self);
}

static void add_run(TsRunList *self, const char *path)
{
    char *absolute = g_canonicalize_filename(path, NULL);
    if (g_ptr_array_find_with_equal_func(self->paths, absolute, g_str_equal, NULL)) {
        g_free(absolute);
        return;
    }
    g_ptr_array_add(self->paths, absolute);
    g_autofree char *name = ts_text_printable(absolute);
    GtkWidget *box = g_object_new(GTK_TYPE_BOX, "spacing", 6, "margin-start", 12, "margin-end", 2, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "list-remove-symbolic", "has-frame", FALSE,
                                     "tooltip-text", _("Remove This Run"), NULL);
    gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "label", name, "tooltip-text", name, "ellipsize",
                                              PANGO_ELLIPSIZE_START, "xalign", 0.0, "hexpand", TRUE, NULL));
    gtk_box_append(GTK_BOX(box), button);
    g_signal_connect(button, "clicked", G_CALLBACK(on_remove), self);
    gtk_list_box_append(self->rows, g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", FALSE,
                                                 "focusable", FALSE, NULL));
    tell_count(self);
}

void ts_run_list_reset(TsRunList *self, const char *title, const char *const *paths)
{
    self->title = title;
    clear_runs(self);
    for (; *paths; paths++)
        add_run(self, *paths);
}

const char *const *ts_run_list_get_paths(TsRunList *self)
{
    return (const char *const *)self->paths->pdata;
}

typedef struct {
    TsRunList *list; /* only until `searching` is cancelled */
    GCancellable *searching;
    char *folder;
} Search;

static void on_folder_searched(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autofree Search *search = data;
    g_autoptr(GCancellable) searching = search->searching;
    g_autofree char *folder = search->folder;
    g_auto(GStrv) traces = ts_list_choices_finish(result);
    if (g_cancellable_is_cancelled(searching))
        return;
    if (!traces[0])
        add_run(search->list, folder);
    for (char **trace = traces; *trace; trace++) {
        g_autofree char *path = g_build_filename(folder, *trace, NULL);
        add_run(search->list, path);
    }
}

/* A folder that holds several traces stands for all of them. */
static void add_path(TsRunList *self, const char *path)
{
    g_autofree char *root = ts_input_root(path);
    if (g_file_test(root, G_FILE_TEST_IS_DIR))
        ts_list_choices_async(root, self->searching, on_folder_searched,
                              TS_NEW(Search, self, g_object_ref(self->searching), g_strdup(root)));
    else
        add_run(self, root);
}

static void on_path_chosen(GtkWidget *widget, const char *action, GVariant *path)
{
    add_path(TS_RUN_LIST(widget), g_variant_get_bytestring(path));
}

static void on_choose(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TsRunList *self = TS_RUN_LIST(widget);
    const gboolean wants_folders = g_str_equal(action, "list.add-folders");
    GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
        _("Add Runs"), GTK_WINDOW(gtk_widget_get_root(widget)),
        wants_folders ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER : GTK_FILE_CHOOSER_ACTION_OPEN, _("_Add"), NULL);
    gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(chooser), TRUE);
    if (self->paths->len > 0) {
        g_autofree char *path = g_path_get_dirname(self->paths->pdata[self->paths->len - 1]);
        g_autoptr(GFile) folder = g_file_new_for_path(path);
        gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(chooser), folder, NULL);
    }
    ts_run_chooser(self, chooser, "list.add-path");
}

static gboolean on_drop(TsRunList *self, const GValue *value)
{
    g_autoptr(GSList) files = gdk_file_list_get_files(g_value_get_boxed(value));
    for (const GSList *link = files; link; link = link->next)
        if (ts_need_path(self, link->data))
            add_path(self, g_file_peek_path(link->data));
    return files != NULL;
}

static void ts_run_list_dispose(GObject *object)
{
    g_cancellable_cancel(TS_RUN_LIST(object)->searching);
    G_OBJECT_CLASS(ts_run_list_parent_class)->dispose(object);
}

static void ts_run_list_finalize(GObject *object)
{
    g_ptr_array_unref(TS_RUN_LIST(object)->paths);
    g_object_unref(TS_RUN_LIST(object)->searching);
    G_OBJECT_CLASS(ts_run_list_parent_class)->finalize(object);
}

static void ts_run_list_class_init(TsRunListClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = ts_run_list_dispose;
    G_OBJECT_CLASS(klass)->finalize = ts_run_list_finalize;
    gtk_widget_class_install_action(widget_class, "list.add-files", NULL, on_choose);
    gtk_widget_class_install_action(widget_class, "list.add-folders", NULL, on_choose);
    gtk_widget_class_install_action(widget_class, "list.add-path", "ay", on_path_chosen);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/timeslice/Timeslice/run-list.ui");
    gtk_widget_class_bind_template_child(widget_class, TsRunList, heading);
    gtk_widget_class_bind_template_child(widget_class, TsRunList, rows);
    gtk_widget_class_bind_template_child(widget_class, TsRunList, clear);
    gtk_widget_class_bind_template_callback(widget_class, clear_runs);
}

static void ts_run_list_init(TsRunList *self)
{
    self->paths = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    self->searching = g_cancellable_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}
