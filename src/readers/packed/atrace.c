/* The output of `atrace -z`: a banner, and text deflated with zlib. */
#include "readers/packed/spool.h"

#include <gio/gio.h>

enum {
    MAX_ATRACE_BANNER = 256
};

/* Where the zlib stream starts, or 0. */
static gsize find_deflated_trace(const TsSource *source)
{
    static const char mark[] = "TRACE:\n\x78";
    const guint8 *found = source->kind == TS_SOURCE_FILE
                              ? memmem(source->bytes, MIN(source->size, MAX_ATRACE_BANNER), mark, strlen(mark))
                              : NULL;
    return found ? found - source->bytes + strlen(mark) - 1 : 0;
}

static gboolean recognises(const TsSource *source)
{
    return find_deflated_trace(source) > 0;
}

static gboolean inflate_text(TsSpool *spool, TsStoreWriter *writer, GError **error)
{
    const TsSource *source = spool->source;
    g_autoptr(GConverter) converter = G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB));
    gsize offset = find_deflated_trace(source);

    ts_progress_begin(source->size);
    for (GConverterResult result = G_CONVERTER_CONVERTED; result != G_CONVERTER_FINISHED;) {
        g_autoptr(GError) damage = NULL;
        const gsize size = MIN(source->size - offset, TS_SPOOL_BLOCK);
        gsize n_read;
        gsize n_written;
        result =
            g_converter_convert(converter, source->bytes + offset, size, spool->block, TS_SPOOL_BLOCK,
                                offset + size == source->size ? G_CONVERTER_INPUT_AT_END : G_CONVERTER_NO_FLAGS,
                                &n_read, &n_written, &damage);
        if (result == G_CONVERTER_ERROR)
            return ts_spool_keep_partial(spool, damage->message, writer, error);
        if (!ts_spool_write_block(spool, n_written, error))
            return FALSE;
        offset += n_read;
        ts_progress_add(n_read);
    }
    return TRUE;
}

static gboolean read_source(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    g_autoptr(TsSpool) spool = ts_spool_new(source);
    return ts_spool_begin_file(spool, "text", error) && inflate_text(spool, writer, error) &&
           ts_spool_read(spool, spool->path, writer, error);
}

static const TsReader atrace_reader = {40, recognises, read_source};
TS_REGISTER(ts_reader_register, atrace_reader)
