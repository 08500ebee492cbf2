/* Between the facts that decoders tell (builder.c) and the passes that gather them (passes.c). */
#pragma once

#include "base/relay.h"
#include "model/schedule/replay.h"

/* What a first pass finds out, and a second has to know from its start. */
typedef struct {
    GArray *gaps;           /* TsGap: those that the file does not declare */
    GHashTable *followed;   /* tids, in a recording of only some tasks; else NULL */
    GHashTable *local_pids; /* or NULL */
} TsHindsight;

struct TsBuilder {
    TsRelay *facts; /* while it is open */
    const TsStore *store;
    TsEvidence evidence;
    gboolean *is_scheduling; /* by class */
    TsEdges *edges;
    const TsHindsight *hindsight;
    GArray *gaps;     /* TsGap */
    GArray *suspends; /* likewise; kept apart until the end */
    TsCoverage *coverage;
    GHashTable *logger_votes; /* from an id to how often it was the running task's, less how often not */
    /* Only these change during the scan, and then on the builder's own thread. */
    gint64 first_wake_event;
    TsWakeupLog wakeups;
    GArray *contradictions;
    TsReplay replays[TS_N_SCHEDULERS];
    TsRoster roster;
};

/* Facts may be told between these two. Once it is closed, they have all been applied. */
void ts_builder_open(TsBuilder *builder);
void ts_builder_close(TsBuilder *builder);
