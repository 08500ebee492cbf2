/* Where tasks were allowed to run. Only our recorder tells. */
#pragma once

#include "model/trace.h"

#define TS_AFFINITY_EVENTS "sched_task_affinity"

typedef struct TsAffinities TsAffinities;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsAffinities *ts_affinities(TsTrace *trace, GCancellable *cancellable);

/* A byte for each of the trace's CPUs, set where the task may run at `time`; NULL if that is not known. */
const guint8 *ts_affinity_at(const TsAffinities *affinities, guint task, gint64 time);
