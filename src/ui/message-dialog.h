#pragma once

#include <adwaita.h>

/* An AdwMessageDialog with no responses yet, which goes away with its parent. */
GtkWidget *ts_message_dialog_new(GtkWindow *parent, const char *heading, const char *body);
