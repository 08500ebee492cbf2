#pragma once

#include "store/store-layout.h"

/* Writes at `order_offset` every event's place, sorted by time and then by place. On failure errno holds the
 * cause. */
gboolean ts_merge_chunks(int fd, const TsChunkEntry *chunks, guint n_chunks, guint64 order_offset);
