/* For a trace that may still read its records from its own file: see ts_loader_set_may_lend(). */
#pragma once

#include "model/trace.h"

/* Both fail if the trace's file has changed under it, and then nothing may be shown of the trace. The first is
 * slow, and makes the trace independent of its file. The second is quick, and vouches for what has been worked
 * out so far. An error is as the loader's. */
gboolean ts_trace_end_loan(TsTrace *trace, GCancellable *cancellable, GError **error);
gboolean ts_trace_check_loan(TsTrace *trace, GError **error);
