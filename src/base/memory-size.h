#pragma once

#include <glib.h>

/* The bytes of memory that this process may fill: the machine's, or less if one of its cgroups has a limit, as
 * in a container. `root` is the folder that holds proc and sys. */
guint64 ts_memory_size(const char *root);
