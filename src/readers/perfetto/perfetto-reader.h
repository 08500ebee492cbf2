#pragma once

#include "readers/reader.h"

#define TS_PERFETTO_BATCH_SIZE (128 << 10)

/* Reads a Perfetto trace, of which each thread unpacks about `batch_size` bytes at once. The result does not
 * depend on it. 0 reads on one thread. */
gboolean ts_read_perfetto(TsText file, gsize batch_size, TsStoreWriter *writer, GError **error);
