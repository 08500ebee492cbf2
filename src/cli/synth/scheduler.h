#pragma once

#include "cli/synth/synth-output.h"

/* Plays the scenario on one CPU and writes its stream in `folder`. CPUs are independent, so several may run at
 * once. */
void ts_synth_run_cpu(const TsScenario *scenario, const char *folder, guint cpu, TsSynthCpu *totals);
