/* Hands over a file's packets in order, while other threads unpack those that come next. */
#pragma once

#include "readers/perfetto/packets.h"

/* With a batch size of this, packets are unpacked one at a time, by the thread that walks. */
#define TS_NO_BATCHES 0

/* The functions are called one at a time, but not always on the same thread. */
typedef struct {
    gsize
        batch_size; /* about how much of the file a thread unpacks at once. The packets do not depend on it. */
    TsPacketFunc take;
    void (*let_go)(gpointer data); /* The packets so far are about to be freed. May be NULL. */
    gpointer data;
} TsPacketWalk;

/* `end_offset` receives where in `file` the first packet that was not read starts. */
TsPacketsEnd ts_walk_packets(TsText file, const TsPacketWalk *walk, gsize *end_offset);
