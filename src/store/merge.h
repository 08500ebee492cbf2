#pragma once

#include "store/store-layout.h"

/* Writes the time order of the chunks in `fd`, and the classes in that order, where `header` has them. It adds
 * the events of each class to `class_counts`. On failure errno holds the cause. */
gboolean ts_merge_chunks(int fd, const TsStoreHeader *header, const TsChunkEntry *chunks, guint n_chunks,
                         guint64 *class_counts, guint n_classes);
