/* Real files are too large to be good samples: give it small ones, such as builder.c writes. */
#include "fuzz/reading.h"
#include "readers/dat/container.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static char *lender;

/* Only an old file lends its records, and those take a way of their own. */
static gboolean read_as_lent(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    const struct timespec long_ago[2] = {0};
    g_assert(g_file_set_contents_full(lender, (const char *)source->bytes, source->size,
                                      G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    utimensat(AT_FDCWD, lender, long_ago, 0);
    return ts_read_path(lender, source->scratch, 0, writer, error);
}

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    if (size < strlen(TS_DAT_MAGIC) || memcmp(data, TS_DAT_MAGIC, strlen(TS_DAT_MAGIC)) != 0)
        return -1;
    ts_fuzz_read(ts_read_source, data, size);
    close(g_file_open_tmp(NULL, &lender, NULL));
    ts_fuzz_read(read_as_lent, data, size);
    unlink(lender);
    g_free(lender);
    return 0;
}
