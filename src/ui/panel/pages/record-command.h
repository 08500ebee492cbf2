/* The command that records what a trace lacks, ready to copy. */
#pragma once

#include <gtk/gtk.h>

GtkWidget *ts_command_button_new(const char *command);

/* The command itself, with that button. */
GtkWidget *ts_command_widget_new(const char *command);
