#pragma once

#include "readers/reader.h"

#define TS_TEXT_PART_SIZE (8 << 20)

/* Reads ftrace or perf text, in parts of about `part_size` bytes at once. The result does not depend on it. */
gboolean ts_read_text(TsText file, gsize part_size, TsStoreWriter *writer, GError **error);

/* Tells a trace from a note or a log that quotes some lines of one. */
TsLikeness ts_rate_text(const TsSource *source);
