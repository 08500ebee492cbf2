/* Stores and models that were slow to make, kept in the user's cache folder. Nothing here fails: at worst the
 * work is done again. */
#pragma once

#include "model/trace.h"

#define TS_CACHE_LIMIT (G_GUINT64_CONSTANT(8) << 30)

/* A trace's place in the cache, which may hold its store and the model that was built from that store. */
typedef struct {
    char *trace;
    char *key;
    guint64 limit;     /* of the whole cache, in bytes */
    guint64 store_sum; /* once the store has been found or kept */
} TsCacheEntry;

/* To be made before the trace is read. NULL if the trace has no key. */
TsCacheEntry *ts_cache_entry_new(const char *trace);
void ts_cache_entry_free(TsCacheEntry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsCacheEntry, ts_cache_entry_free)

/* NULL unless it is there and undamaged, and the file that lends it records is as it was. */
TsStore *ts_cache_find_store(TsCacheEntry *entry, GCancellable *cancellable);

/* The image of the found store's model. NULL unless it is there and undamaged, and the same code built it. */
GMappedFile *ts_cache_find_model(const TsCacheEntry *entry, GCancellable *cancellable);

/* Keeps the finished store in `fd`, an O_TMPFILE of the cache folder, in place of what was least recently used.
 * FALSE if the trace has changed since the entry was made, if the reader warned, or if there is no room. */
gboolean ts_cache_keep_store(TsCacheEntry *entry, int fd);

/* `trace` was built from the store that has been found or kept. */
void ts_cache_keep_model(const TsCacheEntry *entry, TsTrace *trace);
