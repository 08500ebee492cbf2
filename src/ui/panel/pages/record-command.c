#include "ui/panel/pages/record-command.h"

#include "ui/feedback.h"

#include <glib/gi18n-lib.h>

#define COMMAND_KEY "ts-command"

static void copy_command(GObject *button)
{
    ts_copy_text(button, g_object_get_data(button, COMMAND_KEY));
}

GtkWidget *ts_command_button_new(const char *command)
{
    g_autofree char *tooltip = g_strdup_printf(_("Copy the command that records these events:\n%s"), command);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "edit-copy-symbolic", "has-frame", FALSE,
                                     "valign", GTK_ALIGN_CENTER, "tooltip-text", tooltip, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, tooltip, -1);
    g_object_set_data_full(G_OBJECT(button), COMMAND_KEY, g_strdup(command), g_free);
    g_signal_connect(button, "clicked", G_CALLBACK(copy_command), NULL);
    return button;
}

GtkWidget *ts_command_widget_new(const char *command)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", command, "xalign", 0.0, "hexpand", TRUE,
                                    "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    gtk_widget_add_css_class(label, "monospace");

    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    gtk_widget_add_css_class(box, "command");
    gtk_widget_set_hexpand(box, FALSE);
    gtk_box_append(GTK_BOX(box), label);
    gtk_box_append(GTK_BOX(box), ts_command_button_new(command));
    return box;
}
