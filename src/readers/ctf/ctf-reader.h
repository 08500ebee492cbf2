#pragma once

#include "readers/reader.h"

/* Reads the trace folders of one recording, which lie in `source`. */
gboolean ts_read_ctf(const TsSource *source, const GPtrArray *folders, TsStoreWriter *writer, GError **error);
