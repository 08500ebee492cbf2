/* Loads the kernel half and reads its rings, one for each CPU. */
#pragma once

#include "record/bpf/event-types.h"
#include "record/object.h"

typedef struct TsCapture TsCapture;

/* Returns FALSE to stop reading. */
typedef gboolean (*TsRecordFunc)(guint cpu, const TsRecord *record, gsize size, gpointer data);

typedef struct {
    guint n_cpus;
    guint32 ring_bytes; /* a power of two, and whole pages */
    gboolean stacks;
    guint64 wait_limit_ns; /* 0 not to watch waits */
    TsRecordFunc func;
    gpointer data;
} TsCaptureSetup;

/* Loads `object`, which must outlive the result. Its programs write nothing until recording is switched on. */
TsCapture *ts_capture_new(TsBpfObject *object, const TsCaptureSetup *setup, GError **error);
void ts_capture_free(TsCapture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsCapture, ts_capture_free)

/* For all hooks at once. */
void ts_capture_set_recording(TsCapture *capture, gboolean recording);

/* Becomes readable when a ring needs reading. */
int ts_capture_fd(const TsCapture *capture);

/* Gives every ring a turn. Returns whether one of them has more. */
gboolean ts_capture_read(TsCapture *capture);

/* Appends the TsTaskWaits that have reached the limit: those that last, and the first that each task has ended
 * since the last call. The recorder's own are left out. */
void ts_capture_take_long_waits(TsCapture *capture, GArray *waits);

/* For each CPU, as in TsRecord. */
const guint32 *ts_capture_lost(const TsCapture *capture);
