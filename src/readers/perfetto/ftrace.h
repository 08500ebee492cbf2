/* Bundles of ftrace events: a stream for each CPU, and the losses in it. */
#pragma once

#include "readers/draft.h"
#include "readers/perfetto/clocks.h"

typedef struct TsFtrace TsFtrace;

/* Borrows all three. */
TsFtrace *ts_ftrace_new(TsStoreWriter *store, TsDraftWriter *writer, const TsClocks *clocks);
void ts_ftrace_free(TsFtrace *ftrace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsFtrace, ts_ftrace_free)

/* FALSE if the bundle is damaged. */
gboolean ts_ftrace_add_bundle(TsFtrace *ftrace, const Pf__Bundle *bundle, const TsSequence *sequence,
                              TsArena *arena);

void ts_ftrace_add_stats(TsFtrace *ftrace, const Pf__FtraceStats *stats);

/* A part of the file is unreadable, so any CPU may lack events before its next bundle or the end. */
void ts_ftrace_add_gap(TsFtrace *ftrace);

/* Reports the losses. */
void ts_ftrace_finish(TsFtrace *ftrace);
