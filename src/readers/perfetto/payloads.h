/* The name and fields of an ftrace event, in each of its three encodings. */
#pragma once

#include "readers/draft.h"
#include "readers/perfetto/sequence.h"

/* Of self-describing payloads, by number. */
typedef GHashTable TsDescriptions;

TsDescriptions *ts_descriptions_new(void);

/* Whether the bundle's descriptors only repeat what is known. */
gboolean ts_descriptions_cover(TsDescriptions *descriptions, const Pf__Bundle *bundle);

void ts_descriptions_add(TsDescriptions *descriptions, const Pf__Bundle *bundle);

/* What a payload may refer to. */
typedef struct {
    TsDescriptions *descriptions;
    TsInternedTexts symbols;
    TsArena *names; /* for those that are made up. They last until the next payload is read. */
} TsPayloadContext;

/* Names the draft and adds its fields. FALSE if the event has no payload. */
gboolean ts_draft_ftrace_payload(const TsPayloadContext *context, const TsFtraceEvent *event, TsDraft *draft);
