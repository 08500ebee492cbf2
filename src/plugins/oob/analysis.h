/* What one scan of a trace finds. Each question has a file with its rules, its findings and its report. */
#pragma once

#include "engine.h"

#define NO_INDEX G_MAXUINT
#define DURATION_TEXT_SIZE 32
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef enum {
    MODE_UNKNOWN,
    MODE_PRIMARY,
    MODE_SECONDARY,
} Mode;

typedef enum {
    ACTIVITY_UNKNOWN,
    ACTIVITY_RUNNING,
    ACTIVITY_IN_LINUX,
    ACTIVITY_READY,
    ACTIVITY_PREEMPTED,
    ACTIVITY_THROTTLED, /* ready, but outside its TP window or over its quota */
    ACTIVITY_HELD,
    ACTIVITY_SLEEPING,
    ACTIVITY_WAITING,
    ACTIVITY_LOCKED_OUT,
    ACTIVITY_SUSPENDED,
    N_ACTIVITIES,
} Activity;

typedef struct Thread Thread;

struct Thread {
    gint32 tid;
    const char *name;
    guint index;
    gint64 policy; /* or NO_VALUE, like the next */
    gint64 prio;   /* its own, on the core's scale */
    gint32 cpu;
    gint64 met;
    gint64 gone;             /* when it left the core, or NO_TIME */
    const TsPluginRun *runs; /* the host's */
    size_t n_runs;
    GArray *faults;     /* TsPluginPlace */
    GArray *interrupts; /* likewise: those that it was running under */
    GArray *misses;     /* likewise: its sleeps until a date that had passed */

    /* As far as the scan has come. */
    gboolean has_run;
    gint64 due; /* of its last release, on the trace's clock and on the timer's; or NO_TIME */
    gint64 date;
    gint64
        awaited; /* since when it has waited for the next one, if a signal has broken into that; or NO_TIME */
    Mode mode;
    gint64 mode_since;
    Activity activity;
    gint64 since;
    guint blocked;
    gboolean wants_lock;
    gint32 lock_holder; /* or NO_ID */
    guint boost;        /* the open one in Analysis.boosts, or NO_INDEX; likewise the next two */
    guint relax;
    guint throttle;
    guint start_up_relaxes; /* how many more may belong to its start-up */
    TsPluginField call;     /* the core's system call that it is in */
    guint32 call_event;
    gint64 fault_ip; /* of a fault just now, or NO_VALUE */
    gint64 fault_type;
};

typedef enum {
    TIMER_OTHER,
    TIMER_HOST,
    TIMER_TP,
    TIMER_QUOTA_LIMIT,
    TIMER_QUOTA_REFILL,
    TIMER_SPORADIC_DROP,
    N_TIMER_KINDS,
} TimerKind;

typedef struct {
    TimerKind kind;
    gint64 time;
    gint64 started;  /* or NO_TIME, like the next two */
    gint64 deadline; /* on the trace's clock */
    gint64 date;     /* on the timer's */
    guint32 handler_event;
} Expiry;

/* As far as the scan has come. */
typedef struct {
    Thread *acquirer;
    gint64 tick; /* the programmed one, or NO_TIME */
    gint64 tick_set;
    gboolean has_tick_fired;
    gint64 first_date; /* of the timer that the tick was for, or NO_TIME */
    gint64 interrupt;  /* the entry of the open one, or NO_TIME */
    gint64 handler;    /* likewise */
    guint32 handler_event;
    gboolean is_expiring;
    Expiry expiry;
    gint64 expired[N_TIMER_KINDS]; /* when each kind last did since the last switch, or NO_TIME */
    gint64 linux_since;            /* or NO_TIME while Linux is not known to have the CPU */
    gint32 linux_tid;
    gint64 linux_tid_seen;
} Cpu;

struct Analysis {
    GPtrArray *threads;
    GArray *relaxes;   /* Relax */
    GArray *boosts;    /* Boost */
    GArray *throttles; /* Throttle */
    GArray *requests;  /* Request */
    GStringChunk *texts;
    gint64 end;
    gboolean has_switches;
    gboolean has_resumes;
    gboolean has_interrupts;
    gboolean has_priorities;
    gboolean knows_relaxes; /* it has their events, or shows that there were none; likewise the next */
    gboolean knows_faults;
    gboolean knows_misses; /* the dialect tells each one */

    /* During the scan. */
    TsPluginTrace *trace;
    Identities *identities;
    GHashTable *by_tid;
    Cpu *cpus;
    gboolean has_outer_interrupts;
    gboolean has_expiries;
    gboolean has_linux_switches;
    gboolean has_left_for_linux;
    void *own; /* the dialect's */
    GHashTable *timers;
    GHashTable *call_names;
    GHashTable *open_requests;
};

typedef struct {
    char text[DURATION_TEXT_SIZE];
} DurationText;

/* analysis.c */
DurationText duration_text(gint64 ns);
/* NULL for an event on no CPU. */
Cpu *cpu_of(const Analysis *analysis, const TsPluginEvent *event);
/* Both give NULL for ROOT and NO_ID. The first also does for a thread not met yet. */
Thread *find_thread(const Analysis *analysis, gint32 tid);
Thread *meet_thread(Analysis *analysis, gint32 tid, gint64 time);

/* NO_VALUE unless both ends are known. */
static inline gint64 length_of(TsPluginPlace place)
{
    return place.begin == NO_TIME || place.end == NO_TIME ? NO_VALUE : place.end - place.begin;
}

static inline gboolean wants(TsPluginTable *table, TsPluginPlace place)
{
    return host->wants(table, place.begin, place.tid, place.cpu);
}

static inline TsPluginCell cell_of(gint64 value)
{
    return ts_plugin_integer_if(value != NO_VALUE, value);
}

/* states.c */
extern const Rule state_rules[];
void states_finish(Analysis *analysis);

/* oob-linux.c */
extern const Rule linux_rules[];
extern const TsPluginRule linux_handler_rules[];
void linux_switch(Analysis *analysis, const TsPluginEvent *event, gboolean to_root);
void linux_finish(Analysis *analysis);

/* oob-timers.c. What follows an expiry within AFTERMATH_NS is put down to it. */
#define AFTERMATH_NS 100000

typedef enum {
    TIMER_RELATIVE,
    TIMER_MONOTONIC,
    TIMER_ON_OTHER_CLOCK,
} TimerMode;

typedef struct {
    gint64 key; /* its address, or the hash of its name; 0 if the event does not tell */
    TimerKind kind;
    TimerMode mode;
    gint64 value; /* or -1 */
    gint64 interval;
} TimerSetting;

extern const Rule timer_rules[];
extern const TsPluginRule handler_rules[];
void timers_begin(Analysis *analysis);
/* NO_TIME if `ns` is not a delay that a timer can have. */
gint64 later(gint64 time, gint64 ns);
/* These three are for the dialect's rules. `tick` is when the hardware is to fire, on the trace's clock, or
 * NO_TIME. An expiry's `kind` counts unless it is TIMER_OTHER. */
void timers_program(const Analysis *analysis, const TsPluginEvent *event, gint64 tick);
void timers_start(const Analysis *analysis, const TsPluginEvent *event, TimerSetting setting);
void timers_expire(const Analysis *analysis, const TsPluginEvent *event, gint64 key, TimerKind kind);
/* The expiry whose handler logged the event, or NULL. */
const Expiry *timers_cause(const Analysis *analysis, const TsPluginEvent *event);
gboolean timers_just_expired(const Cpu *cpu, TimerKind kind, gint64 time);
void timers_switch(Cpu *cpu);

/* oob-cycles.c */
typedef struct {
    const Thread *thread;
    TsPluginCycle own;
    gboolean is_deep_in_backlog;
} Cycle;

/* Tells the host that a timer has set the thread going. `expiry` may be NULL. */
void cycles_release(const Analysis *analysis, Thread *thread, gint64 time, const Expiry *expiry);
/* For the dialect's rules. The thread asked at `place` to sleep until `date`, on its timer's clock, which had
 * passed. */
void cycles_miss(const Analysis *analysis, Thread *thread, TsPluginPlace place, gint64 date);
/* Appends the thread's Cycles, in order. Only once the scan is over: see TsPluginHost.cycle. */
void cycles_list(TsPluginTrace *trace, const Thread *thread, GArray *cycles);
/* NO_VALUE if it has no end. */
gint64 cycle_overruns(const Cycle *cycle);

/* oob-runs.c */
void runs_attach(const Analysis *analysis, Thread *thread, gboolean has_been_before);
void runs_detach(Thread *thread);
/* The time between the two in which it ran, and the part of that which interrupts took. */
gint64 runs_time(const Thread *thread, gint64 begin, gint64 end);
gint64 runs_interrupt_time(const Thread *thread, gint64 begin, gint64 end);

/* traps.c. Translated; NULL unless the trace tells what the number means. */
const char *trap_name(const TsPluginFacts *facts, gint64 trap);

/* relaxes.c */
typedef enum {
    RELAX_UNEXPECTED,
    RELAX_REQUESTED,
    RELAX_START_UP,
    RELAX_EXIT,
} RelaxKind;

typedef struct {
    const Thread *thread;
    TsPluginPlace place; /* until the thread is back in primary mode, or gone */
    gint64 reason;       /* or NO_VALUE */
    RelaxKind kind;
    const char *cause; /* or NULL */
    gboolean is_cause_final;
} Relax;

extern const Rule relax_rules[];
extern const TsPluginRule linux_call_rules[];
void relaxes_return(Analysis *analysis, Thread *thread, gint64 time);
void relaxes_finish(Analysis *analysis);

/* boosts.c */
typedef struct {
    const Thread *owner;
    const Thread *waiter; /* NULL if a lock's ceiling raised it */
    TsPluginPlace place;
    gint64 prio;
    gint64 own_prio;
} Boost;

extern const Rule boost_rules[];
void boosts_finish(Analysis *analysis);

/* oob-throttles.c */
typedef struct {
    const Thread *thread;
    TsPluginPlace place;
    gboolean is_held;
    const char *limit; /* "window", "quota" or "budget"; "class" if the trace does not tell */
    gint64 charged_ns; /* NO_VALUE unless a sporadic thread's budget ran out */
    gint64 ran_ns;
} Throttle;

void throttles_begin(Analysis *analysis, Thread *thread, const TsPluginEvent *event, gboolean is_held);
void throttles_end(Analysis *analysis, Thread *thread, gint64 time);
void throttles_finish(Analysis *analysis);

/* requests.c */
typedef struct {
    TsPluginPlace place;
    const char *event;
    const char *name;
    gint64 handle; /* or 0 */
    gint32 target;
    gint64 result; /* or NO_VALUE */
    OobParams params;
} Request;

extern const Rule request_rules[];
/* For the dialect's rules. The request counts once its call has returned without an error. */
void requests_add(Analysis *analysis, const TsPluginEvent *event, gint32 target, gint64 handle,
                  OobParams params);
/* The one whose call has yet to return, or NULL. */
Request *open_request(const Analysis *analysis, gint32 tid);
/* The thread's last request gets no result. */
void requests_close(const Analysis *analysis, gint32 tid);
/* `thread` may be NULL. */
void requests_apply(Thread *thread, const OobParams *params);
