/* How fast each CPU worked, as a share of the fastest CPU at its top frequency. */
#pragma once

#include "analyses/pelt/top-frequencies.h"

typedef struct {
    GPtrArray *cpus; /* TsCounter, from the trace's start; NaN where a gap hides a frequency that varies */
    gboolean has_guessed_top; /* some top frequency is only the highest that was seen */
} TsSpeeds;

/* `capacities` is NULL if all are 1024. Slow: call it in a worker. NULL only if cancelled. */
TsSpeeds *ts_speeds_new(TsTrace *trace, const guint *capacities, GCancellable *cancellable);
void ts_speeds_free(TsSpeeds *speeds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsSpeeds, ts_speeds_free)

/* The frequency at which a CPU has its full capacity; 0 if it is not known. */
double ts_full_speed_khz(const TsTopFrequencies *tops, const guint *capacities, guint n_cpus, guint cpu);

/* Whether the trace shows that its CPUs are not all of one capacity. Slow at first: call it in a worker. */
gboolean ts_shows_unequal_cpus(TsTrace *trace, GCancellable *cancellable);
