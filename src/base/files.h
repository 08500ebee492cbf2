#pragma once

#include <glib.h>

/* Removes a file or a whole folder without following links. A missing path is no fault. */
void ts_remove_tree(const char *path);

/* Writes all of `data` at `offset`. On failure errno holds the cause. */
gboolean ts_write_at(int fd, const void *data, gsize size, guint64 offset);
