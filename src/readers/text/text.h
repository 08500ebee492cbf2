#pragma once

#include "readers/reader.h"

/* Reads ftrace or perf text, in parts of about `part_size` bytes at once. The result does not depend on it. */
gboolean ts_read_text(TsText file, gsize part_size, TsStoreWriter *writer, GError **error);
