/* What `timeslice synth` is asked to make: see docs/synth.md. Times count from the scenario's start. */
#pragma once

#include "base/range.h"

#include "base/text.h"

#define TS_SCENARIO_SECTION "scenario"
#define TS_FOREVER G_MAXINT64

typedef enum {
    TS_LOAD_PERIODIC,
    TS_LOAD_ROUND_ROBIN,
    TS_LOAD_HOLD,
} TsLoadKind;

/* A group of tasks that behave alike. */
typedef struct {
    TsLoadKind kind;
    char *name;
    GArray *cpus; /* guint, rising */
    guint tasks_per_cpu;
    gint32 first_tid;
    int priority;
    GArray *active; /* TsRange, rising */
    TsRange wake_delay;
    gint64 period;
    TsRange work; /* in each period */
    gint64 slice; /* or TS_FOREVER */
} TsLoad;

typedef struct {
    guint n_cpus;
    gint64 start; /* on the trace's clock */
    gint64 duration;
    guint32 seed;
    gboolean has_wakeups;
    TsRange *recorded; /* for each CPU; both ends count */
    GArray *loads;     /* TsLoad */
} TsScenario;

/* `overrides` is NULL, or keys and values in turn for the [scenario] section, ending with a NULL key. A NULL
 * value changes nothing. An error gives its cause as a clause. */
TsScenario *ts_scenario_parse(TsText text, const char *const *overrides, GError **error);
void ts_scenario_free(TsScenario *scenario);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsScenario, ts_scenario_free)
