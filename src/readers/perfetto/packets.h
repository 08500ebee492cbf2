/* The container: a run of length-prefixed packets, some of which hold more of them compressed. */
#pragma once

#include "readers/perfetto/bundles.h"

#define TS_MAX_PACKET_SIZE (32 << 20)

typedef struct {
    const Pf__Packet *message; /* NULL if the packet is damaged */
    TsBundle bundle;           /* if the message has ftrace events */
    gsize offset;              /* in the file, of this packet or the one that holds it */
} TsPacket;

typedef enum {
    TS_PACKETS_ENDED, /* or were stopped */
    TS_PACKETS_CUT_SHORT,
    TS_PACKETS_BROKEN,
    TS_PACKETS_TOO_LARGE,
} TsPacketsEnd;

/* Returns TS_PACKETS_ENDED if it took one. `bytes` is not empty. */
TsPacketsEnd ts_take_packet(TsText *bytes, TsText *packet);

/* Returns FALSE to stop. */
typedef gboolean (*TsPacketFunc)(const TsPacket *packet, gpointer data);

/* It belongs to one thread at a time. */
typedef struct {
    TsArena arena; /* which its user resets */
    gsize max_inflated_size;
    guint8 *inflated; /* made at need */
} TsUnpacker;

void ts_unpacker_clear(TsUnpacker *unpacker);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TsUnpacker, ts_unpacker_clear)

typedef enum {
    TS_UNPACKING_DONE,
    TS_UNPACKING_STOPPED,
    TS_UNPACKING_TOO_LARGE, /* it inflates to more than the unpacker allows */
} TsUnpackingEnd;

/* Hands over the packet, or each of those that it holds. They last until the arena is reset. */
TsUnpackingEnd ts_unpack_packet(TsUnpacker *unpacker, TsText bytes, gsize offset, TsPacketFunc func,
                                gpointer data);
