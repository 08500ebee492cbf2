/* What all parts of the Cobalt module share. */
#pragma once

#include "params.h"

#include <glib.h>
#include <glib/gi18n-lib.h>
#include <timeslice-plugin.h>

#define NO_TIME TS_PLUGIN_NO_TIME
#define NO_ID TS_PLUGIN_NO_ID
#define NO_VALUE COBALT_NO_VALUE

#define SWITCH_EVENT "cobalt_switch_context"
#define RESUME_EVENT "cobalt_thread_resume"
#define SUSPEND_EVENT "cobalt_thread_suspend"

/* The bits of a thread's state that matter here. */
enum {
    STATE_SUSP = 0x1,
    STATE_PEND = 0x2,
    STATE_DELAY = 0x4,
    STATE_DORMANT = 0x10,
    STATE_ZOMBIE = 0x20,
    STATE_RELAX = 0x80,
    STATE_HELD = 0x200,
    STATE_BOOST = 0x400,
    STATE_WEAK = 0x20000,
    STATE_DBGSTOP = 0x400000,
    STATES_WAITING = STATE_PEND | STATE_DELAY,
    STATES_BLOCKING = STATE_SUSP | STATES_WAITING | STATE_DORMANT | STATE_RELAX | STATE_HELD | STATE_DBGSTOP,
};

/* A wait ends as a whole, be it by its timeout or by what it waited for. */
static inline guint blocked_after_resume(guint blocked, guint mask)
{
    return blocked & ~(mask & STATES_WAITING ? mask | STATES_WAITING : mask);
}

extern const TsPluginHost *host;

static inline gint64 integer_of(const TsPluginEvent *event, guint field, gint64 fallback)
{
    return event->fields[field].kind == TS_PLUGIN_INTEGER ? event->fields[field].integer : fallback;
}

static inline gboolean field_starts_with(const TsPluginField *field, const char *prefix)
{
    return field->length >= strlen(prefix) && memcmp(field->bytes, prefix, strlen(prefix)) == 0;
}

static inline gboolean wants(TsPluginTable *table, TsPluginPlace place)
{
    return host->wants(table, place.begin, place.tid, place.cpu);
}

static inline TsPluginCell cell_of(gint64 value)
{
    return ts_plugin_integer_if(value != NO_VALUE, value);
}

/* printing.c */
#define PARAM_FIELDS "policy", "param_ex|param", "pth", "pid"

enum {
    FIELD_POLICY,
    FIELD_PARAM,
    FIELD_HANDLE,
    FIELD_PID,
};

extern const TsPluginPrinter printers[];
CobaltParams params_of(const TsPluginEvent *event);

/* identities.c: Xenomai 3.0 names threads by their address, and tells each one's pid only now and then. */
typedef struct Identities Identities;
Identities *identities_new(TsPluginTrace *trace);
void identities_free(Identities *identities);

/* Reads three fields from `first` on: the pid, the address and the name. 0 is ROOT; NO_ID if it is not known.
 */
gint32 identify(const Identities *identities, const TsPluginEvent *event, guint first);

/* The fields of the events that both the schedule and the analysis follow. */
#define SUBJECT_FIELDS "pid", "thread", "name|thread_name"
#define SWITCH_FIELDS \
    "prev_pid", "prev", "prev_name", "next_pid", "next", "next_name", "prev_state", "prev_prio", "next_prio"

enum {
    NAME_OFFSET = 2,
    FIELD_SUBJECT = 0,
    FIELD_MASK = 3, /* or whatever follows the subject */
    FIELD_PREV = 0,
    FIELD_NEXT = 3,
    FIELD_PREV_STATE = 6,
    FIELD_PREV_PRIO,
    FIELD_NEXT_PRIO,
};

/* cobalt-schedule.c */
extern const TsPluginRule schedule_rules[];
void *begin_schedule(TsPluginTrace *trace);
void end_schedule(void *state);
