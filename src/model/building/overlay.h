#pragma once

#include "model/building/replay.h"

/* Lays the foreign scheduler's finished tracks over Linux's, which then tell the true owner of each CPU. */
void ts_overlay_foreign(TsReplay *linux_replay, const TsReplay *foreign, const GPtrArray *lives);
