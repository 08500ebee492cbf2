/* The events that the scheduling views need, and the commands that record them. */
#pragma once

#include "query/table.h"

/* The gravest lack comes first. */
typedef enum {
    TS_NEED_SWITCHES,
    TS_NEED_WAKEUPS,
    TS_NEED_INTERRUPTS,
    TS_NEED_STACKS,
    TS_NEED_TIMERS,
    TS_NEED_IDLE_STATES,
    TS_NEED_FREQUENCIES,
    TS_NEED_INHERITANCE,
    TS_N_NEEDS,
} TsNeed;

/* Quick. */
gboolean ts_need_is_met(TsTrace *trace, TsNeed need);

/* Translated: "Interrupts". */
const char *ts_need_title(TsNeed need);
const char *ts_need_events(TsNeed need);

/* For the tracer that made this trace, if it can record them. Free with g_free(). */
char *ts_need_command(TsTrace *trace, TsNeed need);

/* Returns whether the need is met. If not, the table says what is missing. */
gboolean ts_table_require(TsTable *table, TsNeed need);
