/* Signal sets that depend on options, which a plain layer cannot. Each is built once and kept with its trace.
 */
#pragma once

#include "analyses/pelt/signal-set.h"

/* NULL only if cancelled. It may want other variants. */
typedef TsSignalSet *(*TsVariantBuilder)(TsTrace *trace, gconstpointer settings, GCancellable *cancellable);

/* `key` stands for the builder and all its settings. Slow: call it in a worker. NULL only if cancelled. */
const TsSignalSet *ts_signal_variant(TsTrace *trace, const char *key, TsVariantBuilder build,
                                     gconstpointer settings, GCancellable *cancellable);
