/* What one writer has said earlier, and its later packets rely on. */
#pragma once

#include "readers/perfetto/packets.h"

typedef enum {
    TS_INTERNED_CATEGORY,
    TS_INTERNED_EVENT_NAME,
    TS_INTERNED_ANNOTATION_NAME,
    TS_INTERNED_ANNOTATION_STRING,
    TS_INTERNED_KERNEL_SYMBOL,
    TS_N_INTERNED_KINDS,
} TsInternedKind;

typedef struct {
    GHashTable *interned[TS_N_INTERNED_KINDS]; /* each made at need */
    GArray *clocks;                            /* for clocks.c; made at need */
    guint default_clock;                       /* or 0 */
    guint64 default_track;
    gboolean has_state; /* it has been cleared, and nothing dropped since */
    guint64 n_packets;
    guint64 n_drops; /* after its first packet */
} TsSequence;

void ts_sequence_free(gpointer sequence);

/* Takes in the packet's drop, clear, defaults and interned data. */
void ts_sequence_update(TsSequence *sequence, const Pf__Packet *packet);

/* Whether the packet depends on state that is lost. */
gboolean ts_sequence_lacks_state(const TsSequence *sequence, const Pf__Packet *packet);

/* Empty if there is none. */
TsText ts_sequence_look_up(const TsSequence *sequence, TsInternedKind kind, guint64 iid);
