#pragma once

#include "base/text.h"

/* Whether a Perfetto track event is sched-analyzer's, and so is shown under the CPU or task that it describes.
 * A counter's name is its track's. */
gboolean ts_signals_claims_track_event(TsText name, TsText category);
