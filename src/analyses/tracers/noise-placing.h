/* Noises are logged as they end, with a start on a clock of their own and a net duration. This finds where they
 * lie. */
#pragma once

#include "analyses/tracers/noise.h"

typedef struct {
    gint64 time; /* of its event */
    gint64 start;
    gint64 duration;
    const TsNoiseSource *source;
    guint32 event;
    gboolean ran_timerlat; /* it is the interrupt in which timerlat took a sample */
} TsLoggedNoise;

/* Fills `noises` and `slices` from one CPU's TsLoggedNoises, which are in the order of their events. */
void ts_place_noises(TsCpuNoise *cpu, const TsBulkArray *logged, TsRange trace);
