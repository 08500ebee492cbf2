/* The scan that fills the interrupts layer. */
#pragma once

#include "analyses/interrupts/interrupts.h"

/* A softirq that was switched out. Each stretch that it had on the CPU is a slice. */
typedef struct {
    TsInterruptRun run;
    guint label;
} TsSplitRun;

/* A slice's argument is negative if it is a stretch of a split run. Else it is the distance in events to its
 * raise, or 0. */
static inline TsSplitRun *ts_interrupts_split_run(const TsInterrupts *interrupts, gint32 argument)
{
    return &g_array_index(interrupts->split_runs, TsSplitRun, -argument - 1);
}

void ts_interrupts_decode(TsInterrupts *interrupts, TsTrace *trace, GCancellable *cancellable);
