/* What all parts of the Cobalt module share. */
#pragma once

#include "analysis.h"
#include "params.h"

/* An analysis' `own`. */
typedef struct {
    gint64 tick_delay_unit;
    GHashTable *handles; /* from a pthread_t to its tid, or to NO_ID */
} Cobalt;

/* printing.c */
#define PARAM_FIELDS "policy", "param_ex|param", "pth", "pid"

enum {
    FIELD_POLICY,
    FIELD_PARAM,
    FIELD_HANDLE,
    FIELD_PID,
};

extern const TsPluginPrinter printers[];

/* cobalt-threads.c */
#define SWITCH_EVENT "cobalt_switch_context"
void find_identities(TsPluginTrace *trace, Identities *identities);
gint32 identify(const Identities *identities, const TsPluginEvent *event, guint first);
void on_request(void *state, const TsPluginEvent *event);

/* cobalt-timers.c */
#define TICK_EVENT "cobalt_tick_shot"
#define TICK_FIELDS "secs", "nsecs", "delta", "_text"
#define TIMER_START_FIELDS "timer", "name|timer_name", "value", "interval", "mode"
/* 0 if tick_shot is on the trace's clock; else the unit of its delay, or NO_VALUE if the ticks leave that open.
 */
gint64 find_delay_unit(TsPluginTrace *trace);
void on_tick_shot(void *state, const TsPluginEvent *event);
void on_timer_start(void *state, const TsPluginEvent *event);
void on_timer_expire(void *state, const TsPluginEvent *event);
