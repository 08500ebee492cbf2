#pragma once

#include "readers/dat/dat-cursor.h"

#include <zstd.h>

#define TS_DAT_MAX_BLOCK_SIZE (256U << 20)

typedef enum {
    TS_DAT_PLAIN,
    TS_DAT_ZSTD,
    TS_DAT_ZLIB,
} TsDatCompression;

typedef struct {
    ZSTD_DCtx *zstd; /* NULL for zlib */
    char *bytes;
    gsize room;
    gboolean has_met_limit; /* a block was larger than TS_DAT_MAX_BLOCK_SIZE */
} TsDatUnpacker;

TsDatUnpacker *ts_dat_unpacker_new(TsDatCompression compression);
void ts_dat_unpacker_free(TsDatUnpacker *unpacker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsDatUnpacker, ts_dat_unpacker_free)

/* Takes one block (packed size, unpacked size, data) from `cursor`. `block` is valid until the next call.
 * FALSE if the block is cut short, damaged or too large. */
gboolean ts_dat_unpack(TsDatUnpacker *unpacker, TsCursor *cursor, TsText *block);
