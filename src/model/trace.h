/* An open trace: its events and the scheduling model built from them. Any thread may read it. */
#pragma once

#include "base/gauge.h"
#include "model/coverage.h"
#include "model/layers.h"
#include "model/scan.h"
#include "model/tracks/counter.h"
#include "model/tracks/spans.h"
#include "store/store.h"
#include "store/symbols.h"

#include <gio/gio.h>

#define TS_NO_TASK TS_NO_REF
#define TS_NO_PRIO G_MININT16

typedef struct {
    gint16 last;        /* or TS_NO_PRIO */
    TsCounter *changes; /* NULL if there were none */
} TsPriorities;

/* What a task has besides, if another scheduler has had it. */
typedef struct {
    TsSpans states; /* under that scheduler alone, with TS_SPAN_NONE while it is Linux's; may be empty */
    TsPriorities linux_prios; /* set if the task's `prio` and `prios` are the other scheduler's */
} TsForeignLife;

/* One life of a tid. */
typedef struct {
    guint index;
    gint32 tid;
    gint32 tgid;        /* or TS_NO_PID */
    const char *name;   /* its last; valid UTF-8; "<...>" if the trace has none */
    gint64 birth;       /* its fork, or the trace's start */
    gint64 death;       /* its last switch-out, or the trace's end */
    guint earlier_life; /* of the same tid, or TS_NO_TASK */
    guint far_life;     /* an earlier one to skip to in a search, or TS_NO_TASK */
    /* Its last, on the kernel's scale; or TS_NO_PRIO. It is another scheduler's if that ever gave it one above
     * 0. */
    gint16 prio;
    TsCounter *prios;       /* a sample per change of `prio`; NULL if it never changed */
    TsForeignLife *foreign; /* NULL unless another scheduler has had it */
    TsSpans states;         /* from birth to death */
    /* If nothing woke it before its first switch-in, it was runnable at least from then on; else TS_NO_TIME. */
    gint64 waited_from;
} TsTask;

typedef enum {
    TS_WAKEUP_NEW_TASK = 1 << 0,
    TS_WAKEUP_FOREIGN = 1 << 1,       /* under another scheduler */
    TS_WAKEUP_UNSEEN_WAKER = 1 << 2,  /* only its completion is in the trace, so it counts from that */
    TS_WAKEUP_STILL_WAITING = 1 << 3, /* at the trace's end */
} TsWakeupFlags;

/* A wake-up, and the wait from it to the switch-in. */
typedef struct {
    gint64 time;
    gint64 latency;
    guint32 task;
    guint32 waker; /* the task that had `waker_cpu`, even if an interrupt did the waking; or TS_NO_TASK */
    guint32 event; /* the index of the event that began it; its flags tell interrupt context */
    guint16 cpu;   /* where the task then ran */
    guint16 waker_cpu;
    gint16 prio;
    guint16 flags; /* TsWakeupFlags */
} TsWakeup;

/* A switch that named another task than the one running. */
typedef struct {
    guint32 event;
    gint64 since; /* the CPU's switch before it */
    gint32 running_tid;
    gint32 named_tid;
    gint32 next_tid;
    gboolean is_explained; /* by a gap of another cause */
} TsContradiction;

/* What the trace's events can support. */
typedef enum {
    TS_HAS_SWITCHES = 1 << 0,
    TS_HAS_WAKEUPS = 1 << 1,
    TS_HAS_WAKEUP_TARGETS = 1 << 2, /* sched_wakeup, which names the run queue */
    TS_HAS_MIGRATIONS = 1 << 3,     /* sched_migrate_task */
    TS_HAS_FOREIGN_SWITCHES = 1 << 4,
    TS_HAS_FOREIGN_WAKEUPS = 1 << 5,
    TS_HAS_FORKS = 1 << 6,
} TsEvidence;

typedef struct {
    gint64 begin;
    gint64 end;
    gint64 kernel_end; /* applications may log on after the kernel's tracer has stopped */
    TsEvidence evidence;
    guint n_cpus;
    TsSpans *cpus; /* the owner of each, from begin to end; idle is TS_SPAN_NONE */
    guint n_tasks;
    TsTask **tasks; /* in order of appearance */
    guint n_wakeups;
    TsWakeup *wakeups; /* by time: those that reached a switch-in */
    guint n_unfinished;
    TsWakeup *unfinished; /* by time: the others. The latency is a lower bound, and the CPU may be TS_NO_CPU */
    guint n_contradictions;
    TsContradiction *contradictions;
    GArray *gaps;         /* TsGap, by begin: those of every buffer */
    TsCoverage *coverage; /* of the scheduler's events */
    GHashTable *newest_lives;
    GHashTable
        *local_pids; /* the ids of a pid namespace that events are stamped with; NULL if there are none */
} TsSchedule;

/* Whether the id that an event is stamped with is one that the scheduler's events know. */
static inline gboolean ts_is_global_pid(GHashTable *local_pids, gint32 pid)
{
    return pid >= 0 && !(local_pids && g_hash_table_contains(local_pids, GINT_TO_POINTER(pid)));
}

#define TS_TYPE_TRACE (ts_trace_get_type())
G_DECLARE_FINAL_TYPE(TsTrace, ts_trace, TS, TRACE, GObject)

/* Takes `store` and runs the scheduling core over it. Slow: see TsLoader. */
TsTrace *ts_trace_new(const char *path, TsStore *store, TsGauge gauge, GCancellable *cancellable,
                      GError **error);

/* Takes `store` and the image of its model (model/image.h), and builds nothing. */
TsTrace *ts_trace_new_from_image(const char *path, TsStore *store, GMappedFile *image);

/* As it was opened, and a short UTF-8 name for titles ("ab-after" for ab-after/trace.dat). */
const char *ts_trace_path(TsTrace *trace);
const char *ts_trace_title(TsTrace *trace);

const TsStore *ts_trace_store(TsTrace *trace);
const TsSchedule *ts_trace_schedule(TsTrace *trace);

/* What the trace can tell of the classes that `scan` has bound; of all, for NULL. The caller frees it. */
TsCoverage *ts_trace_coverage(TsTrace *trace, const TsScan *scan);

/* The TsGapNotes of model/gap-notes.h. */
const GArray *ts_trace_gap_notes(TsTrace *trace);

/* The reader's and the model's warnings, as sentences. Ends with NULL. */
const char *const *ts_trace_warnings(TsTrace *trace);

/* `events`, `track_events` and `lost_events` as docs/definitions.md has them. */
guint64 ts_trace_count_events(TsTrace *trace);
guint64 ts_trace_count_track_events(TsTrace *trace);
guint64 ts_trace_count_lost(TsTrace *trace);

/* The losses that have no count, and so are missing from `lost_events`. */
guint ts_trace_count_uncounted_losses(TsTrace *trace);

/* With a count or without. */
gboolean ts_trace_has_losses(TsTrace *trace);

/* The trace's own kernel symbols, parsed at the first call; there may be none. */
const TsSymbols *ts_trace_symbols(TsTrace *trace);

/* The life of `tid` at `time` (else its nearest), or NULL. */
const TsTask *ts_schedule_find_task(const TsSchedule *schedule, gint32 tid, gint64 time);

/* The first moment from `from` to `to` at which the task (any, for NULL) may have logged an event that
 * `coverage` does not see; else TS_NO_TIME. */
gint64 ts_task_first_unseen(const TsTask *task, const TsCoverage *coverage, gint64 from, gint64 to);

/* Under the scheduler that has it then, on the kernel's scale; TS_NO_PRIO if it is not known. */
int ts_task_prio_at(const TsTask *task, gint64 time);

/* The same for Linux alone. A time before the task's birth counts as its birth. */
int ts_task_linux_prio_at(const TsTask *task, gint64 time);
TsPriorities ts_task_linux_prios(const TsTask *task);

/* Who owns `cpu` at `time`. NULL if it is idle or that is not known. */
const TsTask *ts_schedule_owner(const TsSchedule *schedule, guint cpu, gint64 time);

/* The first wake-up that starts at or after `time`; n_wakeups if there is none. */
guint ts_schedule_seek_wakeup(const TsSchedule *schedule, gint64 time);
