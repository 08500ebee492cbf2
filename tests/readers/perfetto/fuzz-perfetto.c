#include "fuzz/reading.h"

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    const guint8 packet_tag = 0x0a;
    if (!size || data[0] != packet_tag)
        return -1;
    ts_fuzz_read(ts_read_source, data, size);
    return 0;
}
