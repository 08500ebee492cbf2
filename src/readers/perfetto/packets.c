#include "readers/perfetto/packets.h"

#include "readers/text/text-cursor.h"

#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    BLOCK_SIZE = 1 << 20,
    MAX_ARENA_SIZE = 256 << 20,
    ALIGNMENT = 8,
    MAX_VARINT_LENGTH = 10,
    MAX_PRINTED_LENGTH = 256,
    PACKET_TAG = 0x0a,
};

struct TsArena {
    guint8 *block;
    gsize used;
    gsize total;
    GPtrArray *spent; /* earlier blocks, and single large allocations */
};

typedef struct {
    TsPacketFunc func;
    gpointer data;
    gboolean is_stopped;
    gboolean is_too_large; /* the packet that was last inflated */
    TsArena arena;
    guint8 *inflated;
} Walk;

static void *allocate(void *data, size_t size)
{
    TsArena *arena = data;
    if (size > MAX_ARENA_SIZE - arena->total)
        return NULL;
    size = (size + ALIGNMENT - 1) & ~(gsize)(ALIGNMENT - 1);
    arena->total += size;
    if (size > BLOCK_SIZE / 2) {
        g_ptr_array_add(arena->spent, g_try_malloc(size));
        return arena->spent->pdata[arena->spent->len - 1];
    }
    if (size > BLOCK_SIZE - arena->used) {
        g_ptr_array_add(arena->spent, arena->block);
        arena->block = g_malloc(BLOCK_SIZE);
        arena->used = 0;
    }
    arena->used += size;
    return arena->block + arena->used - size;
}

static void free_later(void *data, void *pointer)
{
}

static void reset(TsArena *arena)
{
    g_ptr_array_set_size(arena->spent, 0);
    arena->used = 0;
    arena->total = 0;
}

gpointer ts_arena_unpack(TsArena *arena, const ProtobufCMessageDescriptor *descriptor, TsText bytes)
{
    ProtobufCAllocator allocator = {allocate, free_later, arena};
    return protobuf_c_message_unpack(descriptor, &allocator, bytes.length, (const guint8 *)bytes.bytes);
}

TsText ts_arena_printf(TsArena *arena, const char *format, ...)
{
    char text[MAX_PRINTED_LENGTH];
    va_list args;
    va_start(args, format);
    g_vsnprintf(text, sizeof text, format, args);
    va_end(args);
    char *copy = allocate(arena, strlen(text) + 1);
    return ts_text_of(copy ? memcpy(copy, text, strlen(text) + 1) : "");
}

gboolean ts_take_varint(TsText *bytes, guint64 *number)
{
    *number = 0;
    for (gsize i = 0; i < MIN(bytes->length, MAX_VARINT_LENGTH); i++) {
        const guint8 byte = bytes->bytes[i];
        *number |= (guint64)(byte & 0x7f) << (7 * i);
        if (byte < 0x80) {
            ts_take(bytes, i + 1);
            return TRUE;
        }
    }
    return FALSE;
}

/* Returns TS_PACKETS_ENDED if it took one. */
static TsPacketsEnd take_packet(TsText *bytes, TsText *packet)
{
    TsText rest = *bytes;
    guint64 length;
    if (*ts_take(&rest, 1).bytes != PACKET_TAG)
        return TS_PACKETS_BROKEN;
    if (!ts_take_varint(&rest, &length))
        return rest.length < MAX_VARINT_LENGTH ? TS_PACKETS_CUT_SHORT : TS_PACKETS_BROKEN;
    if (length > rest.length)
        return TS_PACKETS_CUT_SHORT;
    if (length > TS_MAX_PACKET_SIZE)
        return TS_PACKETS_TOO_LARGE;
    *packet = ts_take(&rest, length);
    *bytes = rest;
    return TS_PACKETS_ENDED;
}

static const Pf__Packet *unpack_packet(Walk *walk, TsText bytes)
{
    reset(&walk->arena);
    return ts_arena_unpack(&walk->arena, &pf__packet__descriptor, bytes);
}

static gboolean is_compressed(const Pf__Packet *packet)
{
    return packet && (packet->has_deflated_packets || packet->has_zstd_packets);
}

static gboolean decompress(Walk *walk, const Pf__Packet *packet, TsText *packets)
{
    if (!walk->inflated)
        walk->inflated = g_malloc(TS_MAX_PACKET_SIZE);
    packets->bytes = (const char *)walk->inflated;
    if (packet->has_zstd_packets) {
        packets->length = ZSTD_decompress(walk->inflated, TS_MAX_PACKET_SIZE, packet->zstd_packets.data,
                                          packet->zstd_packets.len);
        walk->is_too_large = ZSTD_getErrorCode(packets->length) == ZSTD_error_dstSize_tooSmall;
        return !ZSTD_isError(packets->length);
    }
    uLongf length = TS_MAX_PACKET_SIZE;
    const int status =
        uncompress(walk->inflated, &length, packet->deflated_packets.data, packet->deflated_packets.len);
    packets->length = length;
    walk->is_too_large = status == Z_BUF_ERROR && length == TS_MAX_PACKET_SIZE;
    return status == Z_OK;
}

static void deliver(Walk *walk, const Pf__Packet *packet, gsize offset)
{
    walk->is_stopped = !walk->func(packet, &walk->arena, offset, walk->data);
}

static void walk_compressed(Walk *walk, const Pf__Packet *outer, gsize offset)
{
    TsText packets;
    TsText bytes;
    gboolean is_sound = decompress(walk, outer, &packets);
    while (is_sound && packets.length && !walk->is_stopped) {
        is_sound = take_packet(&packets, &bytes) == TS_PACKETS_ENDED;
        if (is_sound) {
            const Pf__Packet *packet = unpack_packet(walk, bytes);
            deliver(walk, is_compressed(packet) ? NULL : packet, offset);
        }
    }
    if (!is_sound)
        deliver(walk, NULL, offset);
}

TsPacketsEnd ts_walk_packets(TsText file, TsPacketFunc func, gpointer data, gsize *end_offset)
{
    g_autoptr(GPtrArray) spent = g_ptr_array_new_with_free_func(g_free);
    Walk walk = {func, data, .arena = {g_malloc(BLOCK_SIZE), .spent = spent}};
    TsPacketsEnd end = TS_PACKETS_ENDED;
    TsText rest = file;
    TsText bytes;

    for (*end_offset = 0; rest.length && !walk.is_stopped; *end_offset = file.length - rest.length) {
        end = take_packet(&rest, &bytes);
        if (end != TS_PACKETS_ENDED)
            break;
        const Pf__Packet *packet = unpack_packet(&walk, bytes);
        if (is_compressed(packet))
            walk_compressed(&walk, packet, *end_offset);
        else
            deliver(&walk, packet, *end_offset);
        if (walk.is_too_large) {
            end = TS_PACKETS_TOO_LARGE;
            break;
        }
    }
    g_free(walk.arena.block);
    g_free(walk.inflated);
    return end;
}
