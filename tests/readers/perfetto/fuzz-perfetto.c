#include "fuzz/reading.h"
#include "readers/perfetto/perfetto-reader.h"

/* Starting threads takes longer than reading a small input, so only some inputs get them. */
static gboolean read_some_in_batches(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    const gsize batch_size = source->size % 8 == 0 ? source->size / 4 : 0;
    return ts_read_perfetto(ts_source_text(source), batch_size, writer, error);
}

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    const guint8 packet_tag = 0x0a;
    if (!size || data[0] != packet_tag)
        return -1;
    ts_rate_content(&(TsSource){.path = "/dev/null"}, data, size);
    ts_fuzz_read(read_some_in_batches, data, size);
    return 0;
}
