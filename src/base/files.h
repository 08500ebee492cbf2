#pragma once

#include <glib.h>

/* For the start of a program. A closed standard descriptor would be given to the next file that is opened, and
 * messages would then go into that. Its place is held, and using it still fails. */
void ts_hold_standard_descriptors(void);

/* Removes a file or a whole folder without following links. A missing path is no fault. */
void ts_remove_tree(const char *path);

/* A new file that goes when it is closed and unmapped, or -1 with the cause in errno. */
int ts_open_nameless(const char *folder);

/* Writes all of `data` at `offset`. On failure errno holds the cause. */
gboolean ts_write_at(int fd, const void *data, gsize size, guint64 offset);
