#pragma once

#include "cli/synth/synth-output.h"

gint64 ts_synth_count_events(const TsSynthCpu *cpus, guint n_cpus);

/* Writes the totals as JSON, under the names that `info` and `report tasks` use. */
gboolean ts_synth_write_totals(const TsSynthCpu *cpus, guint n_cpus, const char *path, GError **error);
