/* Unpacks a bundle of ftrace events. Their payloads are checked, but stay packed: protobuf-c would take most of
 * a reading's time over them. */
#pragma once

#include "readers/perfetto/arena.h"
#include "src/readers/perfetto/messages.pb-c.h"

#define TS_PAYLOAD_NONE 0
#define TS_PAYLOAD_NAMED 327

typedef struct {
    guint64 timestamp;
    union {
        const char *payload;
        const Pf__NamedEvent *named; /* for TS_PAYLOAD_NAMED */
    };
    guint32 payload_length;
    guint32 payload_number;
    gint32 pid; /* or TS_NO_PID */
    guint8 flags;
    guint8 has_flags;
} TsFtraceEvent;

typedef struct {
    const Pf__Bundle *message; /* all but the events */
    const TsFtraceEvent *events;
    gsize n_events;
} TsBundle;

/* The result points into `bytes` and the arena. FALSE if it is damaged, or there is no room. */
gboolean ts_unpack_bundle(TsText bytes, TsArena *arena, TsBundle *bundle);
