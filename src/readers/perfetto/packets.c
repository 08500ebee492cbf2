#include "readers/perfetto/packets.h"

#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    PACKET_TAG = 0x0a
};

TsPacketsEnd ts_take_packet(TsText *bytes, TsText *packet)
{
    TsText rest = *bytes;
    guint64 length = 0;
    if (*ts_take(&rest, 1).bytes != PACKET_TAG)
        return TS_PACKETS_BROKEN;
    if (!ts_take_varint(&rest, &length))
        return rest.length < TS_MAX_VARINT_LENGTH ? TS_PACKETS_CUT_SHORT : TS_PACKETS_BROKEN;
    if (length > rest.length)
        return TS_PACKETS_CUT_SHORT;
    if (length > TS_MAX_PACKET_SIZE)
        return TS_PACKETS_TOO_LARGE;
    *packet = ts_take(&rest, length);
    *bytes = rest;
    return TS_PACKETS_ENDED;
}

void ts_unpacker_clear(TsUnpacker *unpacker)
{
    ts_arena_clear(&unpacker->arena);
    g_clear_pointer(&unpacker->inflated, g_free);
}

static TsPacket unpack(TsArena *arena, TsText bytes, gsize offset)
{
    TsPacket packet = {.message = ts_arena_unpack(arena, &pf__packet__descriptor, bytes), .offset = offset};
    if (packet.message && packet.message->has_ftrace_events &&
        !ts_unpack_bundle(ts_text_of_bytes(packet.message->ftrace_events), arena, &packet.bundle))
        packet.message = NULL;
    return packet;
}

static gboolean is_compressed(const Pf__Packet *packet)
{
    return packet && (packet->has_deflated_packets || packet->has_zstd_packets);
}

static gboolean decompress(TsUnpacker *unpacker, const Pf__Packet *packet, TsText *packets,
                           gboolean *is_too_large)
{
    const gsize limit = unpacker->max_inflated_size;
    if (!unpacker->inflated)
        unpacker->inflated = g_malloc(limit);
    packets->bytes = (const char *)unpacker->inflated;
    if (packet->has_zstd_packets) {
        packets->length =
            ZSTD_decompress(unpacker->inflated, limit, packet->zstd_packets.data, packet->zstd_packets.len);
        *is_too_large = ZSTD_getErrorCode(packets->length) == ZSTD_error_dstSize_tooSmall;
        return !ZSTD_isError(packets->length);
    }
    uLongf length = limit;
    const int status =
        uncompress(unpacker->inflated, &length, packet->deflated_packets.data, packet->deflated_packets.len);
    packets->length = length;
    *is_too_large = status == Z_BUF_ERROR && length == limit;
    return status == Z_OK;
}

static TsUnpackingEnd hand_over(const TsPacket *packet, TsPacketFunc func, gpointer data)
{
    return func(packet, data) ? TS_UNPACKING_DONE : TS_UNPACKING_STOPPED;
}

TsUnpackingEnd ts_unpack_packet(TsUnpacker *unpacker, TsText bytes, gsize offset, TsPacketFunc func,
                                gpointer data)
{
    const TsPacket outer = unpack(&unpacker->arena, bytes, offset);
    const TsPacket damaged = {.offset = offset};
    gboolean is_too_large = FALSE;
    TsText packets;

    if (!is_compressed(outer.message))
        return hand_over(&outer, func, data);
    if (!decompress(unpacker, outer.message, &packets, &is_too_large))
        return is_too_large ? TS_UNPACKING_TOO_LARGE : hand_over(&damaged, func, data);
    while (packets.length) {
        if (ts_take_packet(&packets, &bytes) != TS_PACKETS_ENDED)
            return hand_over(&damaged, func, data);
        const TsPacket inner = unpack(&unpacker->arena, bytes, offset);
        if (!func(is_compressed(inner.message) ? &damaged : &inner, data))
            return TS_UNPACKING_STOPPED;
    }
    return TS_UNPACKING_DONE;
}
