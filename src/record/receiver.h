/* Turns a recorder's stream into calls of a destination. The stream is not trusted, and only whole frames are
 * passed on, so the trace is readable wherever the stream is cut. */
#pragma once

#include "record/destination.h"

typedef struct {
    TsRecordDestination *destination;
    GByteArray *pending;
    gboolean is_greeted;
    gboolean has_metadata;
    gboolean has_begun;
    gboolean has_packets;
    gboolean is_finished; /* the trace is whole */
} TsReceiver;

void ts_receiver_init(TsReceiver *receiver, TsRecordDestination *destination);
void ts_receiver_clear(TsReceiver *receiver);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TsReceiver, ts_receiver_clear)

/* Takes the next bytes. It fails if they make no sense, if they tell of the recorder's failure, or if the
 * destination fails, and must not be fed again then. */
gboolean ts_receiver_feed(TsReceiver *receiver, const void *bytes, gsize size, GError **error);
