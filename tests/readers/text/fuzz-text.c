#include "fuzz/reading.h"
#include "readers/text/text-reader.h"

static gboolean read_in_two_parts(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    return ts_read_text((TsText){(const char *)source->bytes, source->size}, source->size / 2, writer, error);
}

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    ts_fuzz_read(read_in_two_parts, data, size);
    return 0;
}
