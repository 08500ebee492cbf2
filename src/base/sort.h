#pragma once

#include <glib.h>

void ts_sort_integers(gint64 *values, gsize count);
