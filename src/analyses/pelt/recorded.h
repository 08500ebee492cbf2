/* The signals that the trace itself holds, whatever carried them. */
#pragma once

#include "analyses/pelt/signal-settings.h"

/* For NULL `settings`, they are those of the built-in spellings. Slow at first: call it in a worker. NULL only
 * if cancelled. */
const TsSignalSet *ts_recorded_signals(TsTrace *trace, const TsSignalSettings *settings,
                                       GCancellable *cancellable);

/* The carriers. Each appends to an unclosed set, and returns the coverage of the events that it read for the
 * caller to free; NULL if cancelled. */
TsCoverage *ts_read_signal_events(TsTrace *trace, const char *own_spellings, TsSignalSet *set,
                                  GCancellable *cancellable);
TsCoverage *ts_read_analyzer_counters(TsTrace *trace, TsSignalSet *set, GCancellable *cancellable);

/* Makes a closed signal unknown from each gap that may hide a change of it to its next sample. */
void ts_signal_end_at_gaps(TsSignal *signal, const TsSchedule *schedule, const TsCoverage *coverage,
                           const GArray *suspends);

/* For the carriers: the life of `tid` at `time`, or the bare tid. */
TsSubject ts_find_subject(const TsSchedule *schedule, gint32 tid, gint64 time);
