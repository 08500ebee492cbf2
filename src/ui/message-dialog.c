#include "ui/message-dialog.h"

#include "base/text.h"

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
