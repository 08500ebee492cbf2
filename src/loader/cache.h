/* Stores that were slow to make, kept in the user's cache folder. Nothing here fails: at worst the trace is
 * decoded again. */
#pragma once

#include <glib.h>

#define TS_CACHE_LIMIT (G_GUINT64_CONSTANT(8) << 30)

/* Changes with any file of the trace, with our reader, its declared forms and the language of its warnings.
 * NULL for what has no lasting identity, such as a pipe. Free with g_free(). */
char *ts_cache_key(const char *path);

/* A descriptor of the store kept under `key`, if it is there and undamaged; else -1. */
int ts_cache_find(const char *key);

/* Keeps the finished store in `fd`, an O_TMPFILE of the cache folder, and drops the least recently used until
 * at most `limit` bytes remain. `key` is that of `trace` before it was read. Nothing is kept if the trace
 * has changed since, or if the reader warned. */
void ts_cache_keep(const char *trace, const char *key, int fd, guint64 limit);
