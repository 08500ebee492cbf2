/* The name of a trace in the cache. */
#pragma once

#include <glib.h>

/* Changes with any file of the trace, with our reader, its declared forms and the language of its warnings.
 * NULL for what has no lasting identity, such as a pipe. Free with g_free(). */
char *ts_cache_key(const char *path);
