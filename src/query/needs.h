/* The events that a report needs, and the commands that record them. Each analysis defines its own needs. */
#pragma once

#include "query/table.h"

#define TS_RECORD_COMMAND "sudo timeslice record -o trace --duration 5s"

typedef enum {
    TS_NEEDED_FOR_A_TOPIC,
    TS_NEEDED_FOR_CAUSES,
    TS_NEEDED_FOR_MOST,
} TsGravity;

/* What each tracer takes beyond the scheduler's events. */
typedef struct {
    const char *machine; /* a glob. In a list, the last has none and serves the other machines */
    const char *trace_cmd;
    const char *lttng; /* NULL for stacks, which are a context there */
    const char *perf;
    const char *recorder; /* NULL if it cannot record them */
} TsRecipe;

typedef struct TsNeed TsNeed;
struct TsNeed {
    const char *title;     /* N_("Interrupts") */
    const char *events;    /* for people: "irq_handler_entry, softirq_entry" */
    const char *spellings; /* "a|b": any of these events meets it */
    /* Decides instead of `spellings`, if it is not NULL. It may build a layer. */
    gboolean (*is_met)(const TsNeed *need, TsTrace *trace);
    TsGravity gravity;
    const TsRecipe *recipes;
    const char *command; /* instead of recipes, if only one tracer will do */
    const char *signals; /* the groups of our recorder that it takes, with commas */
};

extern const TsRecipe ts_scheduler_recipe;
extern const TsNeed ts_need_switches;
extern const TsNeed ts_need_wakeups;

gboolean ts_need_is_met(TsTrace *trace, const TsNeed *need);

/* Whether it is not met, and recording again would help: an event that was enabled and never fired is not
 * missing. */
gboolean ts_need_is_missing(TsTrace *trace, const TsNeed *need);

/* For the tracer that made this trace, if it can record them. Free with g_free(). */
char *ts_need_command(TsTrace *trace, const TsNeed *need);

/* Returns whether the need is met. If not, the table says so. It is for a need that depends on an option; a
 * report declares the others. */
gboolean ts_table_require(TsTable *table, const TsNeed *need);
