/* The name and fields of an ftrace event, in each of its three encodings. */
#pragma once

#include "readers/draft.h"
#include "readers/perfetto/sequence.h"

typedef struct {
    GHashTable *descriptions; /* of self-describing payloads, by number */
    const TsSequence *sequence;
    TsArena *arena;
} TsPayloads;

void ts_payloads_init(TsPayloads *payloads);
void ts_payloads_clear(TsPayloads *payloads);

/* Call before the bundle's events are read. */
void ts_payloads_begin_bundle(TsPayloads *payloads, const Pf__Bundle *bundle, const TsSequence *sequence,
                              TsArena *arena);

/* Names the draft and adds its fields. FALSE if the event has no payload. */
gboolean ts_payloads_read(const TsPayloads *payloads, const Pf__FtraceEvent *event, TsDraft *draft);
