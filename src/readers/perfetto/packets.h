/* The container: a run of length-prefixed packets, some of which hold more of them compressed. */
#pragma once

#include "base/text.h"
#include "src/readers/perfetto/messages.pb-c.h"

#define TS_MAX_PACKET_SIZE (32 << 20)

/* Memory for one packet's messages, all given back at once. */
typedef struct TsArena TsArena;

/* NULL if the bytes are no such message, or need too much memory. */
gpointer ts_arena_unpack(TsArena *arena, const ProtobufCMessageDescriptor *descriptor, TsText bytes);

/* Empty if there is no room. */
TsText ts_arena_printf(TsArena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* `packet` is NULL in place of one that is damaged. Returns FALSE to stop. */
typedef gboolean (*TsPacketFunc)(const Pf__Packet *packet, TsArena *arena, gsize offset, gpointer data);

typedef enum {
    TS_PACKETS_ENDED, /* or were stopped */
    TS_PACKETS_CUT_SHORT,
    TS_PACKETS_BROKEN,
    TS_PACKETS_TOO_LARGE,
} TsPacketsEnd;

/* `end_offset` receives where in `file` the first packet that was not read starts. */
TsPacketsEnd ts_walk_packets(TsText file, TsPacketFunc func, gpointer data, gsize *end_offset);

gboolean ts_take_varint(TsText *bytes, guint64 *number);

static inline TsText ts_text_of_bytes(ProtobufCBinaryData bytes)
{
    return (TsText){bytes.len ? (const char *)bytes.data : "", bytes.len};
}
