/* The scan that fills the interrupts layer. */
#pragma once

#include "analyses/interrupts/interrupts.h"

void ts_interrupts_decode(TsInterrupts *interrupts, TsTrace *trace, GCancellable *cancellable);
