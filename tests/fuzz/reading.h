#pragma once

#include "readers/reader.h"
#include "target.h"

typedef gboolean (*TsFuzzReadFunc)(const TsSource *source, TsStoreWriter *writer, GError **error);

/* Reads the bytes with `read`, such as ts_read_source(), and then prints every field of every event. */
void ts_fuzz_read(TsFuzzReadFunc read, const guint8 *data, gsize size);
