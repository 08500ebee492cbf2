#pragma once

#include <gtk/gtk.h>

/* A command line with a button that copies it. */
GtkWidget *ts_command_widget_new(const char *command);
