#include "fuzz/reading.h"
#include "readers/perfetto/perfetto-reader.h"

static gboolean read_in_four_batches(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    return ts_read_perfetto(ts_source_text(source), source->size / 4 + 1, writer, error);
}

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    const guint8 packet_tag = 0x0a;
    if (!size || data[0] != packet_tag)
        return -1;
    ts_rate_content(&(TsSource){.path = "/dev/null"}, data, size);
    ts_fuzz_read(read_in_four_batches, data, size);
    return 0;
}
