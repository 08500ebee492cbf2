/* Asking and telling the user, from any widget. */
#pragma once

#include <gtk/gtk.h>

/* For text that may quote a trace: its control characters are spelt out. NULL empties the label. */
void ts_label_set_printable(GtkLabel *label, const char *text);

/* Plain text. It goes to the "win.toast" action of the widget's window. */
void ts_toast(gpointer widget, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For work that has failed and has no place of its own to say so. It goes to "win.tell-failure". */
void ts_tell_failure(gpointer widget, const char *message);

/* Puts text on the clipboard and says so. */
void ts_copy_text(gpointer widget, const char *text);

/* The words for a file that was written. Free with g_free(). */
char *ts_describe_saved(const char *path);

/* Asks for a file to write, or to read if `new_name` is NULL. Unless the user cancels, it then activates the
 * widget's `action` (a static string) with the path as a bytestring. */
void ts_choose_file(gpointer widget, const char *new_name, const char *action);

/* The same with a chooser of one's own, which it takes. The action comes once for each chosen file. */
void ts_run_chooser(gpointer widget, GtkFileChooserNative *chooser, const char *action);

/* NULL, after a message, for a file that is only a URI. */
const char *ts_need_path(gpointer widget, GFile *file);

/* An AdwMessageDialog with no responses yet, which goes away with its parent. */
GtkWidget *ts_message_dialog_new(GtkWindow *parent, const char *heading, const char *body);
