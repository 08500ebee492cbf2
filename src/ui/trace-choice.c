#include "ui/trace-choice.h"

#include "base/paths.h"
#include "base/text.h"
#include "readers/helper.h"
#include "ui/feedback.h"

#include <glib/gi18n-lib.h>

enum {
    MAX_LIST_HEIGHT = 340,
    MIN_LIST_WIDTH = 360,
    MAX_ROWS = 500,
};

static void on_listed(GObject *helper, GAsyncResult *result, gpointer data)
{
    g_autoptr(GTask) task = data;
    g_autoptr(GBytes) output = NULL;
    g_autoptr(GStrvBuilder) choices = g_strv_builder_new();
    if (g_subprocess_communicate_finish(G_SUBPROCESS(helper), result, &output, NULL, NULL)) {
        gsize size;
        const char *path = g_bytes_get_data(output, &size);
        for (const char *end; size && (end = memchr(path, '\0', size)); size -= end + 1 - path, path = end + 1)
            g_strv_builder_add(choices, path);
    }
    g_subprocess_force_exit(G_SUBPROCESS(helper));
    g_task_return_pointer(task, g_strv_builder_end(choices), (GDestroyNotify)g_strfreev);
}

void ts_list_choices_async(const char *folder, GCancellable *cancellable, GAsyncReadyCallback callback,
                           gpointer data)
{
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, data);
    g_autofree char *program = ts_private_path("timeslice-reader");
    g_autoptr(GSubprocess) helper =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL, program,
                         folder, TS_LIST_CHOICES_ARGUMENT, NULL);
    if (helper)
        g_subprocess_communicate_async(helper, NULL, cancellable, on_listed, g_steal_pointer(&task));
    else
        g_task_return_pointer(task, NULL, NULL);
}

GStrv ts_list_choices_finish(GAsyncResult *result)
{
    GStrv choices = g_task_propagate_pointer(G_TASK(result), NULL);
    return choices ? choices : g_new0(char *, 1);
}

static void on_row_activated(GtkListBox *list, GtkListBoxRow *row, GtkWindow *dialog)
{
    GTask *task = g_object_get_data(G_OBJECT(dialog), "task");
    g_task_set_task_data(task, g_strdup(g_object_get_data(G_OBJECT(row), "path")), g_free);
    gtk_window_destroy(dialog);
}

/* However the dialog goes away, the answer is given once. */
static void on_unrealize(GObject *dialog)
{
    g_autoptr(GTask) task = g_object_steal_data(dialog, "task");
    if (task)
        g_task_return_pointer(task, g_strdup(g_task_get_task_data(task)), g_free);
}

static GtkWidget *new_row(const char *folder, const char *choice)
{
    g_autofree char *name = ts_text_printable(choice);
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE, NULL);
    adw_preferences_row_set_title(ADW_PREFERENCES_ROW(row), name);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row),
                              g_object_new(GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic", "accessible-role",
                                           GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
    g_object_set_data_full(G_OBJECT(row), "path", g_build_filename(folder, choice, NULL), g_free);
    return row;
}

static GtkWidget *new_dialog(GtkWindow *parent, const char *folder, guint n_choices)
{
    const char *heading = _("Choose a Trace");
    g_autofree char *name = g_filename_display_basename(folder);
    g_autofree char *body =
        n_choices > MAX_ROWS
            ? g_strdup_printf(_("“%s” holds %u traces. These are the first %u."), name, n_choices, MAX_ROWS)
            : g_strdup_printf(ngettext("“%s” holds %u trace.", "“%s” holds %u traces.", n_choices), name,
                              n_choices);
    GtkWidget *dialog = ts_message_dialog_new(parent, heading, body);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Cancel"));
    return dialog;
}

void ts_choose_trace_async(GtkWindow *parent, const char *folder, const char *const *choices,
                           GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data)
{
    GtkWidget *dialog = new_dialog(parent, folder, g_strv_length((GStrv)choices));
    GtkListBox *list =
        g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "valign", GTK_ALIGN_START, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(list), "boxed-list");
    for (guint i = 0; i < MAX_ROWS && choices[i]; i++)
        gtk_list_box_append(list, new_row(folder, choices[i]));
    GtkWidget *scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy",
                                       GTK_POLICY_NEVER, "propagate-natural-height", TRUE, "max-content-height",
                                       MAX_LIST_HEIGHT, "width-request", MIN_LIST_WIDTH, NULL);
    gtk_viewport_set_scroll_to_focus(GTK_VIEWPORT(gtk_widget_get_parent(GTK_WIDGET(list))), TRUE);
    adw_message_dialog_set_extra_child(ADW_MESSAGE_DIALOG(dialog), scroller);

    g_object_set_data(G_OBJECT(dialog), "task", g_task_new(NULL, cancellable, callback, data));
    g_signal_connect(list, "row-activated", G_CALLBACK(on_row_activated), dialog);
    g_signal_connect(dialog, "unrealize", G_CALLBACK(on_unrealize), NULL);
    g_signal_connect_object(cancellable, "cancelled", G_CALLBACK(gtk_window_destroy), dialog,
                            G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
    gtk_widget_grab_focus(GTK_WIDGET(gtk_list_box_get_row_at_index(list, 0)));
}

char *ts_choose_trace_finish(GAsyncResult *result)
{
    return g_task_propagate_pointer(G_TASK(result), NULL);
}
