/* The engine for a core that schedules threads out of band, above Linux. A module links it, and defines
 * `dialect` to tell it how that core's events are named and what they mean. */
#pragma once

#include "sched-params.h"

#include <glib.h>
#include <glib/gi18n-lib.h>
#include <timeslice-plugin.h>

#define NO_TIME TS_PLUGIN_NO_TIME
#define NO_ID TS_PLUGIN_NO_ID
#define NO_VALUE OOB_NO_VALUE

typedef struct Analysis Analysis;
typedef struct Identities Identities;

/* What an event can mean, with the fields that the engine reads. THREAD stands for three: the pid, the address
 * and the name. Without them, an event is about the thread that logged it. */
typedef enum {
    ON_SWITCH,   /* THREAD that leaves, THREAD that comes, the first one's state and priority, the second's */
    ON_SUSPEND,  /* THREAD, mask */
    ON_RESUME,   /* THREAD, mask */
    ON_PRIORITY, /* THREAD, priority */
    ON_MIGRATE,  /* THREAD, CPU */
    ON_MAP,      /* THREAD, priority: it joins the core */
    ON_UNMAP,
    ON_OWN_EVENT, /* it shows that the thread which logs it exists */
    ON_RELAX,     /* reason: it sets out for Linux */
    ON_RELAXED,
    ON_HARDENED,
    ON_IN_BAND,     /* only logged while Linux has the CPU */
    ON_FAULT,       /* address, trap */
    ON_CALL,        /* number or name: of a system call that is made out of band */
    ON_RETURN,      /* result: of any of the core's system calls */
    ON_LOCK,        /* it finds a lock taken */
    ON_OUTER_ENTRY, /* of an interrupt, around its handlers */
    ON_OUTER_EXIT,
    ON_TIMER_EXPIRY, /* the dialect's own rules read it */
    N_MEANINGS,
} Meaning;

enum {
    ADDRESS_OFFSET = 1,
    NAME_OFFSET = 2,
    FIELD_SUBJECT = 0,
    FIELD_VALUE = 3, /* what follows the subject */
    FIELD_PREV = 0,
    FIELD_NEXT = 3,
    FIELD_PREV_STATE = 6,
    FIELD_PREV_PRIO,
    FIELD_NEXT_PRIO,
};

/* As in a TsPluginRule. `names` is NULL if the core has no such event. */
typedef struct {
    const char *names;
    const char *fields[TS_PLUGIN_MAX_FIELDS];
} Events;

/* Masks of a thread's state. */
typedef struct {
    guint pending; /* on a wait queue or a lock */
    guint delayed; /* until a timer */
    guint held;    /* by its class, though it wants to run */
    guint stopped; /* for any other reason */
    guint in_band;
    guint zombie;
    guint boosted;
    guint weak;
} StateBits;

typedef enum {
    REASON_UNDEFINED,
    REASON_SIGNAL,
    REASON_SYSCALL,
    REASON_FAULT,
    N_REASONS,
} Reason;

typedef struct {
    const char *core; /* its name */
    Events events[N_MEANINGS];
    StateBits states;
    const char *reason_words[N_REASONS]; /* how each begins in a text trace */
    guint start_up_relaxes;              /* how many system calls of a new thread are routine */
    gboolean logs_idle_resumes;          /* an ON_RESUME event may find nothing in its mask to end */
    gint64 tp_policy;
    gint64 quota_policy;
    gint64 weak_policy;

    /* Ties addresses or names to threads, with identities_add(). It may be NULL. */
    void (*find_identities)(TsPluginTrace *trace, Identities *identities);
    /* The THREAD whose fields begin at `first`. 0 is ROOT; NO_ID if it is not known. */
    gint32 (*identify)(const Identities *identities, const TsPluginEvent *event, guint first);
    /* Whether an ON_PRIORITY event can be that of a lock's ceiling. It may be NULL. */
    gboolean (*is_ceiling)(const Analysis *analysis, const TsPluginEvent *event);

    /* The dialect's own part of the analysis. Its rules get the Analysis, whose `own` is what `begin` returned,
     * and tell the engine of timers and requests. They run after the engine's. `end` also frees `own`. */
    void *(*begin)(Analysis *analysis);
    const TsPluginRule *rules;
    void (*end)(Analysis *analysis);

    /* Marked with N_(), like the lanes' titles. */
    struct {
        const char *out_of_band; /* "Primary mode" */
        const char *in_band;
    } words;
    /* The translated format of a finding, which takes a thread's name and then `count`. */
    const char *(*relax_finding)(gint64 reason, guint count);

    struct {
        TsPluginLane mode, waits, in_linux, relaxes, boosts, overruns;
    } lanes;
    struct {
        TsPluginReport threads, relaxes, cycles, boosts, throttles, params;
    } reports;
} Dialect;

extern const Dialect dialect;
extern const TsPluginHost *host;

/* For a module's TsPlugin. */
void oob_start(const TsPluginHost *functions);
void *oob_begin_schedule(TsPluginTrace *trace);
extern TsPluginRule oob_schedule_rules[]; /* filled by oob_start() */
void oob_end_schedule(void *state);
void *oob_analyse(TsPluginTrace *trace);
void oob_free_analysis(void *state);
void oob_conclude(const void *state, TsPluginTrace *trace);

/* For its reports. */
extern const TsPluginColumn oob_thread_columns[], oob_relax_columns[], oob_cycle_columns[], oob_boost_columns[],
    oob_throttle_columns[], oob_param_columns[];
void oob_list_threads(const void *state, TsPluginTable *table, int64_t begin, int64_t end);
void oob_list_relaxes(const void *state, TsPluginTable *table, int64_t begin, int64_t end);
void oob_list_cycles(const void *state, TsPluginTable *table, int64_t begin, int64_t end);
void oob_list_boosts(const void *state, TsPluginTable *table, int64_t begin, int64_t end);
void oob_list_throttles(const void *state, TsPluginTable *table, int64_t begin, int64_t end);
void oob_list_params(const void *state, TsPluginTable *table, int64_t begin, int64_t end);

/* The labels that its lanes of modes, waits and Linux draw pale, besides `words.out_of_band`. */
#define OOB_USUAL_LABELS N_("Sleeping"), N_("Waiting"), N_("Linux")

/* identities.c. A key is an address, or the hash of a name. A dead thread's key may be used again. */
void identities_add(Identities *identities, gint64 key, gint64 time, gint32 tid);
gint32 identities_find(const Identities *identities, gint64 key, gint64 time);

/* oob-fields.c */
/* From the event's first two fields: the policy, and the structure or its printed form. */
OobParams params_of(const TsPluginEvent *event);
/* Appends "state=0x48040(MAPPED|FPU|USER)". `names` go by bit, and end with NULL. */
void append_bits(char *text, size_t size, const char *label, guint32 bits, const char *const *names);

static inline gint64 integer_of(const TsPluginEvent *event, guint field, gint64 fallback)
{
    return event->fields[field].kind == TS_PLUGIN_INTEGER ? event->fields[field].integer : fallback;
}

static inline gboolean field_starts_with(const TsPluginField *field, const char *prefix)
{
    return field->length >= strlen(prefix) && memcmp(field->bytes, prefix, strlen(prefix)) == 0;
}
