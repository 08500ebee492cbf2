#include "readers/dat/compression.h"

#include <zlib.h>

TsDatUnpacker *ts_dat_unpacker_new(TsDatCompression compression)
{
    return TS_NEW(TsDatUnpacker, .zstd = compression == TS_DAT_ZSTD ? ZSTD_createDCtx() : NULL);
}

void ts_dat_unpacker_free(TsDatUnpacker *unpacker)
{
    ZSTD_freeDCtx(unpacker->zstd);
    g_free(unpacker->bytes);
    g_free(unpacker);
}

static gboolean make_room(TsDatUnpacker *unpacker, gsize size)
{
    if (size >= unpacker->room) {
        g_free(unpacker->bytes);
        unpacker->bytes = g_try_malloc(size + 1);
        unpacker->room = unpacker->bytes ? size + 1 : 0;
    }
    return unpacker->bytes != NULL;
}

gboolean ts_dat_unpack(TsDatUnpacker *unpacker, TsCursor *cursor, TsText *block)
{
    const guint32 packed_size = ts_cursor_number(cursor, sizeof packed_size);
    const guint32 size = ts_cursor_number(cursor, sizeof size);
    const TsText packed = ts_cursor_bytes(cursor, packed_size);

    unpacker->has_met_limit |= !cursor->overran && size > TS_DAT_MAX_BLOCK_SIZE;
    if (cursor->overran || size > TS_DAT_MAX_BLOCK_SIZE || !make_room(unpacker, size))
        return FALSE;
    *block = (TsText){unpacker->bytes, size};
    if (unpacker->zstd)
        return ZSTD_decompressDCtx(unpacker->zstd, unpacker->bytes, size, packed.bytes, packed.length) == size;
    uLongf length = size;
    return uncompress((Bytef *)unpacker->bytes, &length, (const Bytef *)packed.bytes, packed.length) == Z_OK &&
           length == size;
}
