/* Writes one CPU's events as a CTF stream, and counts what it writes. */
#pragma once

#include "cli/synth/scenario.h"

#define TS_SYNTH_NEVER (-1)

typedef enum {
    TS_SYNTH_SWITCH,
    TS_SYNTH_WAKING,
    TS_SYNTH_WAKEUP,
    TS_SYNTH_N_EVENTS,
} TsSynthEvent;

extern const char *const ts_synth_event_names[TS_SYNTH_N_EVENTS];

/* A task as the events name it, with its totals. */
typedef struct {
    char *name;
    gint32 tid;
    gint32 priority;
    gboolean is_named;  /* by any event written */
    gint64 waking_time; /* or TS_SYNTH_NEVER */
    gint64 run_ns;
    gint64 switch_ins;
    gint64 wakeups;
    gint64 wake_latency_max_ns;
} TsSynthTask;

typedef struct {
    GPtrArray *tasks; /* TsSynthTask, by tid */
    gint64 event_counts[TS_SYNTH_N_EVENTS];
    gint64 first_time; /* on the trace's clock; both TS_SYNTH_NEVER without events */
    gint64 last_time;
    int failure; /* an errno, or 0 */
} TsSynthCpu;

typedef struct TsSynthOutput TsSynthOutput;

/* Fills `totals`, whose failure tells whether the stream could be written. */
TsSynthOutput *ts_synth_output_open(const TsScenario *scenario, const char *folder, guint cpu,
                                    TsSynthCpu *totals);
void ts_synth_output_close(TsSynthOutput *output);

/* The new task belongs to the totals. Takes `name`. */
TsSynthTask *ts_synth_output_add_task(TsSynthOutput *output, char *name, gint32 tid, int priority);

/* Times count from the scenario's start. NULL is the idle task. */
void ts_synth_output_switch(TsSynthOutput *output, gint64 time, TsSynthTask *prev, gboolean prev_sleeps,
                            TsSynthTask *next);
void ts_synth_output_wake(TsSynthOutput *output, gint64 time, TsSynthEvent event, TsSynthTask *task);

gboolean ts_synth_write_metadata(const TsScenario *scenario, const char *folder, GError **error);
