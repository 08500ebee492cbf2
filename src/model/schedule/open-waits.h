/* Waits whose start or end is not in the trace. Each is a lower bound. */
#pragma once

#include "model/trace.h"

typedef struct {
    gint64 begin;
    gint64 end; /* equal to `begin` if there is none */
    guint cpu;  /* or TS_NO_CPU */
} TsOpenWait;

/* The task's longest such wait, clipped to a range. `has_cpu` is indexed by CPU, or NULL for any. */
TsOpenWait ts_task_longest_open_wait(const TsTask *task, gint64 begin, gint64 end, const gboolean *has_cpu);
