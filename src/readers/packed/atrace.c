/* The output of `atrace -z`: a banner, and text deflated with zlib. */
#include "readers/packed/spool.h"

enum {
    MAX_ATRACE_BANNER = 256
};

/* Where the zlib stream starts, or 0. */
static gsize find_deflated_trace(const TsSource *source)
{
    static const char mark[] = "TRACE:\n\x78";
    const guint8 *found = memmem(source->bytes, MIN(source->size, MAX_ATRACE_BANNER), mark, strlen(mark));
    return found ? found - source->bytes + strlen(mark) - 1 : 0;
}

static gboolean recognises(const TsSource *source)
{
    return find_deflated_trace(source) > 0;
}

static gboolean read_source(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    g_autoptr(GConverter) converter = G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB));
    return ts_read_converted(source, converter, find_deflated_trace(source), writer, error);
}

static const TsReader atrace_reader = {
    .order = TS_READER_ATRACE, .recognises = recognises, .read = read_source};
TS_REGISTER(ts_reader_register, atrace_reader)
