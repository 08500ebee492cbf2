/* Where the tick is traced, a CPU cannot run a task in silence. */
#pragma once

#include "model/schedule/replay.h"

/* After the last event: notes the work of each CPU that fell silent in the middle of a run, though it had
 * logged steadily through all its earlier ones. */
void ts_note_missed_ticks(const TsReplay *replay);
