#include "ui/panel/pages/command.h"

#include "ui/panel/feedback.h"

#include <glib/gi18n-lib.h>

static void copy_command(GtkLabel *label)
{
    ts_copy_text(label, gtk_label_get_text(label));
}

GtkWidget *ts_command_widget_new(const char *command)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", command, "tooltip-text", command, "xalign", 0.0,
                                    "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    gtk_widget_add_css_class(label, "monospace");
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "edit-copy-symbolic", "has-frame", FALSE,
                                     "tooltip-text", _("Copy the Command"), NULL);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(copy_command), label);

    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    gtk_widget_add_css_class(box, "command");
    gtk_widget_set_hexpand(box, FALSE);
    gtk_box_append(GTK_BOX(box), label);
    gtk_box_append(GTK_BOX(box), button);
    return box;
}
