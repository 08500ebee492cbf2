/* Which ftrace events were enabled. The configuration only asks for them: the statistics show that ftrace ran,
 * and name those that the kernel lacked or refused. */
#pragma once

#include "readers/perfetto/packets.h"
#include "store/writer.h"

typedef struct {
    GHashTable *names; /* without their systems */
    gboolean has_stats;
    gboolean tells_failures;
} TsEnabledEvents;

void ts_enabled_events_read(TsEnabledEvents *events, const Pf__Packet *packet);

/* Gives the store those that are certain. */
void ts_enabled_events_note(const TsEnabledEvents *events, TsStoreWriter *store);
