/* One CPU's bundles, as a stream of the store with the losses in it. */
#pragma once

#include "readers/perfetto/payloads.h"

/* A bundle, with all that the packets before it have told. */
typedef struct {
    TsBundle bundle;
    guint64 clock_offset;
    TsInternedTexts symbols;
    gboolean follows_gap; /* bundles may be missing before it */
} TsPlacedBundle;

/* It belongs to one thread at a time. */
typedef struct TsCpuStream TsCpuStream;

/* `first` is the CPU's first bundle. Borrows `drafts` and `descriptions`. */
TsCpuStream *ts_cpu_stream_new(TsStoreWriter *store, TsDraftWriter *drafts, TsDescriptions *descriptions,
                               const TsPlacedBundle *first);
void ts_cpu_stream_free(TsCpuStream *stream);

/* G_MAXUINT64 if it has no events. */
guint64 ts_bundle_first_time(const TsBundle *bundle);

/* Writes the bundle's events. */
void ts_cpu_stream_write(TsCpuStream *stream, const TsPlacedBundle *bundle);

/* The same, while other threads write other CPUs. It stops with FALSE before an event that
 * ts_draft_writer_append_known() refuses. The next call of either function takes the same bundle, and goes on
 * from there. */
gboolean ts_cpu_stream_write_known(TsCpuStream *stream, const TsPlacedBundle *bundle);

/* Ends the last loss. Returns where the kernel's buffer overran (TsLoss), which the caller has yet to report.
 */
const GArray *ts_cpu_stream_finish(TsCpuStream *stream, gboolean ends_in_gap);
