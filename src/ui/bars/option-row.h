#pragma once

#include "ui/session.h"

#include <gtk/gtk.h>

/* A list row that sets one option of the lane providers and follows it. `session` must outlast the row. */
GtkWidget *ts_option_row_new(TsSession *session, const TsOptionSpec *spec);
