#include "ui/feedback.h"

#include "base/text.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define CHOOSER_KEY "ts-file-chooser"
#define ACTION_KEY "ts-action"

void ts_label_set_printable(GtkLabel *label, const char *text)
{
    g_autofree char *printable = ts_text_printable(text ? text : "");
    gtk_label_set_text(label, printable);
}

void ts_toast(gpointer widget, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = ts_text_printable(text);
    gtk_widget_activate_action(widget, "win.toast", "s", printable);
}

void ts_tell_failure(gpointer widget, const char *message)
{
    g_autofree char *printable = ts_text_printable(message);
    gtk_widget_activate_action(widget, "win.tell-failure", "s", printable);
}

void ts_copy_text(gpointer widget, const char *text)
{
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
    ts_toast(widget, _("Copied to the clipboard"));
}

char *ts_describe_saved(const char *path)
{
    g_autofree char *base_name = g_filename_display_basename(path);
    g_autofree char *name = ts_text_printable(base_name);
    return g_strdup_printf(_("Saved “%s”"), name);
}

const char *ts_need_path(gpointer widget, GFile *file)
{
    if (!g_file_peek_path(file))
        ts_toast(widget, _("Only files on this computer can be used"));
    return g_file_peek_path(file);
}

static void on_response(GtkFileChooser *chooser, int response, GtkWidget *widget)
{
    g_autoptr(GListModel) files = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files(chooser) : NULL;
    const char *action = g_object_get_data(G_OBJECT(chooser), ACTION_KEY);
    g_object_set_data(G_OBJECT(widget), CHOOSER_KEY, NULL);
    for (guint i = 0; files && i < g_list_model_get_n_items(files); i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);
        if (ts_need_path(widget, file))
            gtk_widget_activate_action(widget, action, "^ay", g_file_peek_path(file));
    }
}

static void drop_chooser(gpointer chooser)
{
    gtk_native_dialog_destroy(chooser);
    g_object_unref(chooser);
}

void ts_run_chooser(gpointer widget, GtkFileChooserNative *chooser, const char *action)
{
    g_object_set_data(G_OBJECT(chooser), ACTION_KEY, (gpointer)action);
    g_object_set_data_full(widget, CHOOSER_KEY, chooser, drop_chooser);
    g_signal_connect_object(chooser, "response", G_CALLBACK(on_response), widget, G_CONNECT_DEFAULT);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void ts_choose_file(gpointer widget, const char *new_name, const char *action)
{
    GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
        new_name ? _("Save As") : _("Choose a File"), GTK_WINDOW(gtk_widget_get_root(widget)),
        new_name ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);
    if (new_name)
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), new_name);
    ts_run_chooser(widget, chooser, action);
}

GtkWidget *ts_message_dialog_new(GtkWindow *parent, const char *heading, const char *body)
{
    g_autofree char *printable = ts_text_printable(body);
    GtkWidget *dialog = adw_message_dialog_new(parent, NULL, NULL);
    /* In libadwaita 1.7 the dialog's own heading raises a GTK warning. */
    adw_message_dialog_format_body_markup(
        ADW_MESSAGE_DIALOG(dialog), "<span size='x-large' weight='bold'>%s</span>\n\n%s", heading, printable);
    gtk_window_set_title(GTK_WINDOW(dialog), heading);
    gtk_window_set_destroy_with_parent(GTK_WINDOW(dialog), TRUE);
    return dialog;
}
