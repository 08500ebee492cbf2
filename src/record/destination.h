/* Where a recording goes: the files of its trace, its progress and its warnings. */
#pragma once

#include <glib.h>

/* The trace's first file. The others are "cpu0", "cpu1" and so on. */
#define TS_METADATA_FILE "metadata"

typedef enum {
    TS_RECORDING_RUNS,
    TS_RECORDING_AWAITS_TRIGGER,
    TS_RECORDING_TRIGGERED, /* it records the little that follows */
    TS_RECORDING_FINISHED,  /* the trace is whole; told once, and last */
} TsRecordingState;

typedef struct {
    TsRecordingState state;
    guint64 elapsed_ns;
    /* Until a ring is written out, these two are what it holds. */
    guint64 events;
    guint64 bytes;
    guint64 lost;
} TsRecordProgress;

/* The first member of each kind of destination. */
typedef struct TsRecordDestination TsRecordDestination;
struct TsRecordDestination {
    /* The metadata comes first, in one call. Every later call brings whole packets, so the trace is readable
     * after each. */
    gboolean (*append)(TsRecordDestination *destination, const char *file, const void *bytes, gsize size,
                       GError **error);
    /* Called when the state changes, and at each interval. */
    void (*progress)(TsRecordDestination *destination, const TsRecordProgress *progress);
    void (*warn)(TsRecordDestination *destination, const char *message);
    void (*free)(TsRecordDestination *destination);
    /* How often it wants the progress and the packets that are not yet full. With 0, a quiet machine is left
     * quiet. */
    guint interval_ms;
};

static inline void ts_record_destination_free(TsRecordDestination *destination)
{
    destination->free(destination);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsRecordDestination, ts_record_destination_free)

void ts_record_destination_warn(TsRecordDestination *destination, const char *format, ...) G_GNUC_PRINTF(2, 3);
