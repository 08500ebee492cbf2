/* Turns the events of one CTF stream into records. Each class of event gets a plan when it is first met. */
#pragma once

#include "store/writer.h"

#include <babeltrace2/babeltrace.h>

typedef struct TsCtfEvents TsCtfEvents;

/* `flags` are added to every class. */
TsCtfEvents *ts_ctf_events_new(TsStreamWriter *out, TsClassFlags flags);
void ts_ctf_events_free(TsCtfEvents *events);

/* A CPU that a field names, or TS_NO_CPU with a warning if it is past the limit. */
guint ts_ctf_check_cpu(TsStoreWriter *writer, guint64 cpu);

/* If `packet_cpu` is TS_NO_CPU, a field of the event may name it. */
void ts_ctf_events_append(TsCtfEvents *events, const bt_event *event, gint64 time, guint packet_cpu);
