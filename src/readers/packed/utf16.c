/* UTF-16 with a byte-order mark, as Windows PowerShell saves a program's output. */
#include "readers/packed/spool.h"

static gboolean recognises(const TsSource *source)
{
    return ts_source_has_magic(source, 0, "\xff\xfe") || ts_source_has_magic(source, 0, "\xfe\xff");
}

static GConverter *new_converter(GError **error)
{
    return (GConverter *)g_charset_converter_new("UTF-8", "UTF-16", error);
}

static gboolean read_source(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    g_autoptr(GConverter) converter = new_converter(error);
    return converter && ts_read_converted(source, converter, 0, writer, error);
}

static TsLikeness rate(const TsSource *source)
{
    g_autoptr(GConverter) converter = new_converter(NULL);
    g_autofree guint8 *start = g_malloc(TS_RATED_SIZE);
    gsize n_read = 0;
    gsize n_written = 0;
    if (converter)
        g_converter_convert(converter, source->bytes, source->size, start, TS_RATED_SIZE, G_CONVERTER_NO_FLAGS,
                            &n_read, &n_written, NULL);
    return ts_rate_content(source, start, n_written);
}

static const TsReader utf16_reader = {
    .order = TS_READER_UTF16, .recognises = recognises, .read = read_source, .rate = rate};
TS_REGISTER(ts_reader_register, utf16_reader)
