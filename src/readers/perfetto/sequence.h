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

/* A sequence's texts of one kind, as they were at one of its packets. */
typedef struct {
    GHashTable *entries; /* or NULL */
    guint64 n_packets;
} TsInternedTexts;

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

/* Later packets do not change the result. Other threads may look into it between two updates of the sequence.
 */
TsInternedTexts ts_sequence_keep_symbols(const TsSequence *sequence);
void ts_interned_texts_clear(TsInternedTexts *texts);

/* Empty if there is none. */
TsText ts_interned_texts_look_up(const TsInternedTexts *texts, guint64 iid);
