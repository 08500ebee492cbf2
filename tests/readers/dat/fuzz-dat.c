/* Real files are too large to be good samples: give it small ones, such as builder.c writes. */
#include "fuzz/reading.h"
#include "readers/dat/container.h"

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    if (size < strlen(TS_DAT_MAGIC) || memcmp(data, TS_DAT_MAGIC, strlen(TS_DAT_MAGIC)) != 0)
        return -1;
    ts_fuzz_read(ts_read_source, data, size);
    return 0;
}
