/* What all parts of the EVL module share. */
#pragma once

#include "analysis.h"

#define SWITCH_EVENT "evl_switch_context"
#define WAKE_EVENT "evl_wakeup_thread"
#define PRIORITY_EVENT "evl_thread_set_current_prio"
#define ATTRS_EVENTS "evl_thread_setsched|evl_thread_getsched"
#define CALL_EVENTS "evl_oob_sysentry|evl_inband_sysentry"
#define RETURN_EVENTS "evl_oob_sysexit|evl_inband_sysexit"
#define SHOT_EVENT "evl_timer_shot"
#define EXPIRY_EVENT "evl_timer_expire"
#define PEAK_EVENT "evl_latspot"

/* The engine's THREAD. Text has a name in the place of the address from 2026 on. */
#define SUBJECT "pid", "thread", "name"

enum {
    NS_PER_US = 1000,
};

enum {
    STATE_SUSP = 0x1,
    STATE_PEND = 0x2,
    STATE_DELAY = 0x4,
    STATE_WAIT = 0x8, /* for its next period */
    STATE_READY = 0x10,
    STATE_DORMANT = 0x20,
    STATE_ZOMBIE = 0x40,
    STATE_INBAND = 0x80,
    STATE_HALT = 0x100,
    STATE_BOOST = 0x200,
    STATE_PTSYNC = 0x400,
    STATE_WEAK = 0x2000,
};

enum {
    EVL_POLICY_NORMAL = 0,
    EVL_POLICY_FIFO = 1,
    EVL_POLICY_RR = 2,
    EVL_POLICY_WEAK = 43,
    EVL_POLICY_QUOTA = 44,
    EVL_POLICY_TP = 45,
};

/* What a CPU is in the middle of. */
typedef struct {
    gboolean is_picking; /* its scheduler is, for the next thread */
    gint32 setter;       /* the thread that has just asked to set a policy, or NO_ID */
    gint32 sleeper;      /* the thread that has just asked to sleep until a date, or NO_ID */
    gint64 sleep_time;
    gint64 sleep_date; /* on EVL's clock */
} EvlCpu;

/* An analysis' `own`. */
typedef struct {
    EvlCpu *cpus;
    GHashTable *timer_kinds; /* of the timers that the trace knows only by their address */
} Evl;

static inline EvlCpu *evl_cpu_of(const Analysis *analysis, const TsPluginEvent *event)
{
    return event->cpu == NO_ID ? NULL : &((const Evl *)analysis->own)->cpus[event->cpu];
}

/* evl-printing.c */
extern const TsPluginTextForm text_forms[];
extern const TsPluginPrinter printers[];

/* evl-threads.c */
/* Stands for a name where a key is wanted; 0 if the field holds none. */
gint64 key_of_name(const TsPluginField *name);
void find_identities(TsPluginTrace *trace, Identities *identities);
gint32 identify(const Identities *identities, const TsPluginEvent *event, guint first);
gboolean is_ceiling(const Analysis *analysis, const TsPluginEvent *event);
void on_schedule(void *state, const TsPluginEvent *event);
void on_picked(void *state, const TsPluginEvent *event);

/* evl-attrs.c */
#define ATTRS_FIELDS "policy", "attrs|param", "thread", "name|thread_name"

enum {
    FIELD_ATTRS_THREAD = 2,
    FIELD_ATTRS_NAME,
};

OobParams attrs_of(const TsPluginEvent *event);
void on_attrs(void *state, const TsPluginEvent *event);
void on_new_priority(void *state, const TsPluginEvent *event);
void on_new_call(void *state, const TsPluginEvent *event);

/* evl-timers.c */
#define TIMER_FIELDS "timer", "name|timer_name"
#define SHOT_FIELDS "name", "secs", "nsecs", "usecs", "delta", "delay_us"
#define SLEEP_FIELDS "timeout", "timeout_mode", "wchan", "wchan_name"

/* When the hardware is to fire, on the trace's clock; or NO_TIME. */
gint64 date_of_shot(const TsPluginEvent *event);
GHashTable *find_timer_kinds(TsPluginTrace *trace);
void on_timer_shot(void *state, const TsPluginEvent *event);
void on_timer_start(void *state, const TsPluginEvent *event);
void on_timer_expire(void *state, const TsPluginEvent *event);
void on_sleep(void *state, const TsPluginEvent *event);
void on_sleep_return(void *state, const TsPluginEvent *event);
void on_sleep_begun(void *state, const TsPluginEvent *event);

/* snapshots.c */
void declare_snapshot_gaps(TsPluginTrace *trace);

/* latmus.c */
void report_latency_peak(TsPluginTrace *trace);
