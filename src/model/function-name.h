/* The kernel function that a field of an event names. */
#pragma once

#include "model/trace.h"

/* From an address or from text, without an offset or a compiler's suffix. Empty if the trace has no name. */
TsText ts_event_function_name(TsTrace *trace, const TsEvent *event, const TsField *field);
