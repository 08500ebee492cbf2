/* The interface between Timeslice and a plugin module. A plugin needs this header alone and links to nothing of
 * Timeslice: it exports one TsPlugin named `ts_plugin`, and is handed a table of functions. plugins.md has an
 * example.
 *
 * Versions  Within one TS_PLUGIN_ABI nothing here moves or changes its meaning. A new TS_PLUGIN_REVISION only
 * adds constants, and members at the end of the structs marked "may grow". So a module works with every later
 * Timeslice of its ABI. Initialise structs by member name. Threads   Several traces may be open at once, on any
 * threads. Keep what belongs to a trace in the state that your callbacks return, never in globals. Times
 * Nanoseconds on the trace's own clock. Text      The host copies the text that you pass to its functions,
 * unless the function says otherwise, and mends it if it is not UTF-8. What `ts_plugin` points to must last.
 * Lists     End with a zeroed entry. A list or a callback that you do not need is NULL. */
#ifndef TIMESLICE_PLUGIN_H
#define TIMESLICE_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TS_PLUGIN_ABI 1
#define TS_PLUGIN_REVISION 2

#define TS_PLUGIN_NO_TIME INT64_MIN
#define TS_PLUGIN_NO_ID (-1) /* of a thread or a CPU */
#define TS_PLUGIN_MAX_FIELDS 12
#define TS_PLUGIN_TOP_WEIGHT 1.0 /* of a finding on what stopped the trace */

/* A trace, during the one callback that is given it. */
typedef struct TsPluginTrace TsPluginTrace;

/* A report's result, while it is being filled. */
typedef struct TsPluginTable TsPluginTable;

/* Events */

typedef enum {
    TS_PLUGIN_NULL, /* a field that the event lacks, or a figure that the trace cannot support */
    TS_PLUGIN_INTEGER,
    TS_PLUGIN_REAL,
    TS_PLUGIN_TEXT,
    TS_PLUGIN_BYTES, /* an array, in the event's byte order */
} TsPluginKind;

/* Check `kind`: where the kernel prints a number as a word, a text trace has the word. */
typedef struct {
    TsPluginKind kind;
    int64_t integer;
    double real;
    const char *bytes; /* of text or an array: not terminated, never NULL, and lasts as long as the trace */
    size_t length;     /* text ends at its first NUL */
    size_t size;       /* the whole field, which may go on after a NUL */
} TsPluginField;

enum {
    TS_PLUGIN_EVENT_RAW = 1 << 0, /* its fields hold the kernel's own bytes, not what was printed from them */
    TS_PLUGIN_EVENT_BIG_ENDIAN = 1 << 1,
};

/* May grow. It lasts until the callback returns. */
typedef struct {
    const char *name; /* without perf's "system:"; lasts as long as the trace */
    int64_t time;
    uint32_t index; /* among all of the trace's events, in time order */
    int32_t cpu;    /* below TsPluginFacts.n_cpus, or TS_PLUGIN_NO_ID */
    int32_t tid;    /* the thread that logged it, or TS_PLUGIN_NO_ID */
    uint32_t flags;
    const TsPluginField *fields; /* those that the rule names, in its order */
} TsPluginEvent;

/* `events` is a list of names such as "irq_entry|sys_enter_*". Each of `fields` may have several spellings too,
 * without a star. Rules that take the same event run in the order of their list. */
typedef struct {
    const char *events;
    void (*handle)(void *state, const TsPluginEvent *event);
    const char *fields[TS_PLUGIN_MAX_FIELDS];
} TsPluginRule;

/* Writes an event's text, without time, task or name, as a string of at most `size` bytes. False leaves the
 * event as the trace has it. The event's `index` is not set. */
typedef struct {
    const char *events;
    bool (*print)(const TsPluginEvent *event, char *text, size_t size);
    const char *fields[TS_PLUGIN_MAX_FIELDS];
} TsPluginPrinter;

/* How the kernel prints an event whose text is not "key=value" pairs, so that a text trace has its fields too.
 * It is written much as for printf: "{ %s{name}[%d{pid}] prio=%d }". plugins.md lists the conversions. The
 * first five forms of an event are tried in order. */
typedef struct {
    const char *event;
    const char *form;
} TsPluginTextForm;

/* May grow. */
typedef struct {
    int64_t begin;
    int64_t end;
    int32_t n_cpus;
    const char *clock; /* "local", "mono", ...; "" if the trace does not tell */
    /* Since revision 2. As `uname -m` and `uname -r` print them; "" if the trace does not tell. */
    const char *machine;
    const char *kernel;
} TsPluginFacts;

/* A scheduler that takes CPUs from Linux. A thread stays on one CPU until it is handed back. */

typedef struct {
    int32_t tid;      /* 0 is Linux as a whole; TS_PLUGIN_NO_ID if the event does not tell */
    const char *name; /* the `bytes` of one of the event's fields, or NULL; it is not copied */
    size_t name_length;
} TsPluginThread;

typedef enum {
    TS_PLUGIN_STATE_UNKNOWN,
    TS_PLUGIN_STATE_READY,
    TS_PLUGIN_STATE_WOKEN, /* ready, and its wait for the CPU counts as a wake-up's latency */
    TS_PLUGIN_STATE_ASLEEP,
    TS_PLUGIN_STATE_IN_LINUX, /* Linux schedules it */
} TsPluginState;

typedef struct {
    int64_t deadline;       /* or TS_PLUGIN_NO_TIME */
    int64_t interrupt;      /* when it reached the kernel, or TS_PLUGIN_NO_TIME */
    uint32_t handler_event; /* the index of the event at which the handler began */
    uint32_t wake_event;    /* and of the wake-up that it made, on the same CPU */
} TsPluginTimer;

/* A timer sets a thread going. From these Timeslice finds the thread's period and its cycles. */
typedef struct {
    int32_t tid;
    int64_t due;   /* the timer's deadline, or TS_PLUGIN_NO_TIME */
    int64_t date;  /* the same on the timer's own clock, which gives an exact period; or TS_PLUGIN_NO_TIME */
    int64_t woken; /* the wake-up; the switch-in, if the trace has no wake-ups */
    /* When the thread began to wait for it. With TS_PLUGIN_NO_TIME, that is when it last went to sleep. */
    int64_t awaited;
} TsPluginRelease;

/* A thread's stay on a CPU, under your scheduler. At least one of `begin` and `left` is known. */
typedef struct {
    int64_t begin; /* its switch-in, or TS_PLUGIN_NO_TIME if the trace does not show that */
    int64_t end; /* its switch-out; TS_PLUGIN_NO_TIME if the trace does not show it, or may have lost events */
    int64_t woken; /* the wake-up that led to it, or TS_PLUGIN_NO_TIME */
    int64_t left;  /* like `end`, but also after lost events */
    int32_t cpu;   /* or TS_PLUGIN_NO_ID */
    bool is_left_ready;
} TsPluginRun;

/* A cycle of a periodic thread, as the report `cycles` has it. */
typedef struct {
    int64_t release;
    int64_t start; /* or TS_PLUGIN_NO_TIME, like the next */
    int64_t end;
    int64_t period;
    int64_t usual_response; /* the median over the thread's cycles, or -1 */
    int32_t cpu;            /* where it started, or TS_PLUGIN_NO_ID */
} TsPluginCycle;

/* Lanes and reports */

/* A stretch of time on a thread, a CPU, both or neither. */
typedef struct {
    int64_t begin; /* or TS_PLUGIN_NO_TIME */
    int64_t end;   /* TS_PLUGIN_NO_TIME if the trace does not show it */
    int32_t tid;   /* or TS_PLUGIN_NO_ID */
    int32_t cpu;   /* likewise */
} TsPluginPlace;

typedef enum {
    TS_PLUGIN_LANE_SLICES, /* named stretches, one at a time */
    TS_PLUGIN_LANE_INSTANTS,
    TS_PLUGIN_LANE_COUNTER,
} TsPluginLaneKind;

/* May grow. The host knows a lane by its address, so make it static. */
typedef struct {
    const char *name; /* for --lanes and saved views */
    const char *title;
    TsPluginLaneKind kind;
    const char *const *usual_labels; /* of slices that are drawn pale, so that the others stand out; or NULL */
} TsPluginLane;

typedef enum {
    TS_PLUGIN_COLUMN_COUNT,
    TS_PLUGIN_COLUMN_ID,
    TS_PLUGIN_COLUMN_DURATION,
    TS_PLUGIN_COLUMN_TIME,
    TS_PLUGIN_COLUMN_BOOLEAN,
    TS_PLUGIN_COLUMN_REAL, /* this and the next take reals, those before them integers, and the rest text */
    TS_PLUGIN_COLUMN_PERCENT,
    TS_PLUGIN_COLUMN_TEXT,
    TS_PLUGIN_COLUMN_TASK_NAME,
} TsPluginColumnType;

enum {
    TS_PLUGIN_DETAIL = 1 << 0, /* always in CSV and JSON; on screen only if asked for */
    /* A report with a subject and a total or a level is part of the comparison of two traces. */
    TS_PLUGIN_SUBJECT = 1 << 1, /* names the row in any trace */
    TS_PLUGIN_TOTAL = 1 << 2,   /* grows with the trace's length, so is compared per second */
    TS_PLUGIN_LEVEL = 1 << 3,   /* is compared as it is */
};

typedef struct {
    const char *key; /* in JSON and CSV */
    const char *title;
    TsPluginColumnType type;
    uint32_t flags;
    const char *description; /* or NULL */
} TsPluginColumn;

/* A cell whose kind does not suit its column is null. So is a zeroed one. */
typedef struct {
    TsPluginKind kind;
    int64_t integer;
    double real;
    const char *text;
} TsPluginCell;

/* May grow. */
typedef struct {
    const char *name; /* for `timeslice report`: start it with the plugin's own */
    const char *title;
    const char *summary;
    const TsPluginColumn *columns;
    /* `analysis` is shared between threads: only read it. `begin` and `end` are the range asked for. */
    void (*run)(const void *analysis, TsPluginTable *table, int64_t begin, int64_t end);
} TsPluginReport;

/* May grow. A function that is called outside its stage does nothing. */
typedef struct {
    uint32_t revision;

    /* At any time. As Timeslice shows a duration: "21.0 ms". */
    void (*format_duration)(int64_t ns, char *text, size_t size);

    /* In `begin_schedule`, the schedule's rules and `analyse`. */
    const TsPluginFacts *(*facts)(TsPluginTrace *trace);
    /* Whether the trace has one of these events; with that field, unless it is NULL. Not for use per event. */
    bool (*has_event)(TsPluginTrace *trace, const char *events, const char *field);
    /* One pass over the events, in time order. It ends early if the user cancels. */
    void (*scan)(TsPluginTrace *trace, const TsPluginRule *rules, void *state);

    /* In the schedule's rules, about the event in hand. `state` is what `prev` is left in. */
    void (*switch_threads)(TsPluginTrace *trace, TsPluginThread prev, TsPluginState state, TsPluginThread next);
    /* Of a thread that is not running. With UNKNOWN or IN_LINUX, it only says that the thread exists. */
    void (*set_state)(TsPluginTrace *trace, TsPluginThread thread, TsPluginState state);

    /* In `analyse`. The name lasts as long as the trace; NULL if no task has this tid. */
    const char *(*task_name)(TsPluginTrace *trace, int32_t tid, int64_t time);
    /* Whether the CPU (any, for TS_PLUGIN_NO_ID) may have lost events between two times. */
    bool (*has_loss)(TsPluginTrace *trace, int32_t cpu, int64_t begin, int64_t end);
    /* An event as it is printed, until the next call. Slow: it may ask another process. */
    const char *(*event_text)(TsPluginTrace *trace, uint32_t index);
    /* Lets `latency` and `explain` follow a wake-up from its timer's deadline. */
    void (*add_timer)(TsPluginTrace *trace, TsPluginTimer timer);
    /* Adds a slice or an instant named `label`, or a counter's `value`, to the lane of the place's thread, or
     * else of its CPU, or else of the trace. Keep to time order within each of these. */
    void (*add_mark)(TsPluginTrace *trace, const TsPluginLane *lane, TsPluginPlace place, const char *label,
                     double value);
    /* A sentence for the overview. A `weight` of 0.5 is worth a look, and 0.9 is what the user came for. */
    void (*add_finding)(TsPluginTrace *trace, const TsPluginReport *report, TsPluginPlace place, double weight,
                        const char *text);

    /* In a report's `run`. Whether the range and the filter take in what happened at `time`, on that thread
     * and CPU. TS_PLUGIN_NO_TIME is in every range. */
    bool (*wants)(TsPluginTable *table, int64_t time, int32_t tid, int32_t cpu);
    /* One cell for each column. A click on the row leads to `place`. */
    void (*add_row)(TsPluginTable *table, const TsPluginCell *cells, TsPluginPlace place);
    void (*add_note)(TsPluginTable *table, const char *text);

    /* Since revision 1, in `analyse`. Says that a limit of your scheduler, such as "window", held the place's
     * thread back. Only the time in which the thread is READY or WOKEN counts. `is_inferred` is false if an
     * event says so outright. */
    void (*add_throttle)(TsPluginTrace *trace, TsPluginPlace place, const char *kind, bool is_inferred);

    /* All that follows is since revision 2. */

    /* In `begin_schedule`. Says that events of a CPU (every one, for TS_PLUGIN_NO_ID) are missing between two
     * times, though the file marks no loss there. No figure then spans that time. */
    void (*add_gap)(TsPluginTrace *trace, int32_t cpu, int64_t begin, int64_t end);

    /* In the schedule's rules. The thread's priority from now on, boosts included. It is on your scale, from 0
     * to 9999, where larger is more urgent and 0 is not real time. */
    void (*set_priority)(TsPluginTrace *trace, TsPluginThread thread, int32_t priority);
    /* In the schedule's rules. A thread that is not running now belongs to this CPU. */
    void (*migrate)(TsPluginTrace *trace, TsPluginThread thread, int32_t cpu);

    /* In `analyse`. The place's thread waited for a lock. With a `holder` of TS_PLUGIN_NO_ID, the thread that
     * woke it is taken to have held the lock. */
    void (*add_lock_wait)(TsPluginTrace *trace, TsPluginPlace place, int32_t holder);
    /* In `analyse`. If you tell any release of a thread, tell them all. */
    void (*add_release)(TsPluginTrace *trace, TsPluginRelease release);

    /* In `analyse` and `conclude`. What Timeslice made of your switches and wake-ups: the runs of the thread
     * that had this tid at `time`, in order. They last as long as the analysis. */
    const TsPluginRun *(*runs)(TsPluginTrace *trace, int32_t tid, int64_t time, size_t *n_runs);

    /* In a report's `run`: the trace for `facts`, `task_name` and the two functions below. */
    TsPluginTrace *(*trace_of)(TsPluginTable *table);
    /* In `conclude` and a report's `run`. Gives the cycles of the thread that had this tid at `time`, in order
     * from an `index` of 0. False if there are no more. */
    bool (*cycle)(TsPluginTrace *trace, int32_t tid, int64_t time, size_t index, TsPluginCycle *cycle);
    /* Likewise. The thread that the place's thread waited for longest in that time, because it had the CPU or
     * held a lock; or TS_PLUGIN_NO_ID. */
    int32_t (*longest_obstacle)(TsPluginTrace *trace, TsPluginPlace place);
} TsPluginHost;

/* May grow. */
typedef struct {
    uint32_t abi;      /* TS_PLUGIN_ABI */
    uint32_t revision; /* TS_PLUGIN_REVISION */
    const char *title; /* heads its reports and lanes in the window */
    const char *description;
    const char *text_domain;    /* gettext's, for the text in these structs; or NULL */
    const char *events;         /* a trace with none of these is never shown to the plugin */
    const char *record_command; /* offered when a report is asked of such a trace; or NULL */

    /* Once, before anything else. `host` lasts. */
    void (*start)(const TsPluginHost *host);

    const TsPluginPrinter *printers;

    /* Scheduling state, told as a trace opens: keep it quick. The rules get what `begin_schedule` returns, and
     * its `trace` lasts until `end_schedule`. */
    const char *switch_events; /* the events of the rules that tell switches */
    const char *wake_events;   /* and wake-ups */
    void *(*begin_schedule)(TsPluginTrace *trace);
    const TsPluginRule *schedule_rules;
    void (*end_schedule)(void *state);

    /* Runs when a trace's lanes, timers or reports are first wanted. The reports get what it returns. */
    void *(*analyse)(TsPluginTrace *trace);
    void (*free_analysis)(void *analysis);
    const TsPluginReport *const *reports;

    /* All that follows is since revision 2. */
    const TsPluginTextForm *text_forms;
    /* Runs when lanes or findings are first wanted, once Timeslice has found the cycles from
     * what `analyse` told. It may call `add_mark`, on lanes that `analyse` does not use, and `add_finding`. */
    void (*conclude)(const void *analysis, TsPluginTrace *trace);
} TsPlugin;

__attribute__((visibility("default"))) extern const TsPlugin ts_plugin;

static inline TsPluginCell ts_plugin_integer_if(bool is_known, int64_t integer)
{
    const TsPluginCell cell = {is_known ? TS_PLUGIN_INTEGER : TS_PLUGIN_NULL, integer, 0, NULL};
    return cell;
}

static inline TsPluginCell ts_plugin_integer(int64_t integer)
{
    return ts_plugin_integer_if(true, integer);
}

/* Null for NaN. */
static inline TsPluginCell ts_plugin_real(double real)
{
    const TsPluginCell cell = {TS_PLUGIN_REAL, 0, real, NULL};
    return cell;
}

/* Null for NULL. */
static inline TsPluginCell ts_plugin_text(const char *text)
{
    const TsPluginCell cell = {TS_PLUGIN_TEXT, 0, 0, text};
    return cell;
}

#ifdef __cplusplus
}
#endif

#endif
