/* Bundles of ftrace events: takes them in the file's order, and has each CPU's written by a thread of its own.
 */
#pragma once

#include "readers/draft.h"
#include "readers/perfetto/clocks.h"

typedef struct TsFtrace TsFtrace;

/* Borrows all three. */
TsFtrace *ts_ftrace_new(TsStoreWriter *store, TsDraftWriter *writer, const TsClocks *clocks);
void ts_ftrace_free(TsFtrace *ftrace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsFtrace, ts_ftrace_free)

/* Borrows the bundle's contents until they are written. FALSE if it is damaged. */
gboolean ts_ftrace_add_bundle(TsFtrace *ftrace, const TsBundle *bundle, const TsSequence *sequence);

/* Writes all that have been added. The store is the same however often this is called. */
void ts_ftrace_write_bundles(TsFtrace *ftrace);

void ts_ftrace_add_stats(TsFtrace *ftrace, const Pf__FtraceStats *stats);

/* A part of the file is unreadable, so any CPU may lack events before its next bundle or the end. */
void ts_ftrace_add_gap(TsFtrace *ftrace);

/* Reports the losses. No bundle may be waiting. */
void ts_ftrace_finish(TsFtrace *ftrace);
