/* Decoders tell the builder facts, in time order, and it makes the TsSchedule by docs/definitions.md. */
#pragma once

#include "base/registry.h"
#include "model/scan.h"
#include "model/trace.h"

typedef struct TsBuilder TsBuilder;

/* Another scheduler may take a CPU from Linux. To it, tid 0 is Linux. Its threads keep to their CPUs. */
typedef enum {
    TS_SCHEDULER_LINUX,
    TS_SCHEDULER_FOREIGN,
    TS_N_SCHEDULERS,
} TsScheduler;

/* A thread as an event names it. */
typedef struct {
    gint32 tid;  /* 0 is idle; TS_NO_PID if the event does not say */
    gint16 prio; /* on the kernel's scale, or TS_NO_PRIO */
    TsText name; /* up to its first NUL; may be empty. It must last until the build ends, as the store's bytes
                    do */
} TsThread;

typedef enum {
    TS_LEFT_UNKNOWN,
    TS_LEFT_RUNNABLE,
    TS_LEFT_SLEEPING,
    TS_LEFT_BLOCKED,
    TS_LEFT_DEAD,
    TS_LEFT_SLEEPING_OR_DEAD, /* kernels differ on the number: dead if the task has begun to exit */
    TS_LEFT_TO_LINUX,         /* the foreign scheduler has handed it back */
} TsLeaveState;

typedef enum {
    TS_WAKE_BEGINS = 1 << 0,
    TS_WAKE_COMPLETES = 1 << 1, /* the task is on a run queue */
    TS_WAKE_IS_FIRST = 1 << 2,  /* of a new task */
} TsWakeSteps;

/* Before the scan: if the trace has one of these events ("a|b"), it has `evidence`, and a loss in a buffer that
 * holds them puts the schedule in doubt. Returns whether it has. */
gboolean ts_builder_expect(TsBuilder *builder, const char *events, TsEvidence evidence);

void ts_builder_switch(TsBuilder *builder, TsScheduler scheduler, const TsEvent *event, guint index,
                       const TsThread *prev, TsLeaveState state, const TsThread *next);

/* `queue_cpu` is the run queue of one that completes, or -1. */
void ts_builder_wake(TsBuilder *builder, TsScheduler scheduler, const TsEvent *event, guint index,
                     const TsThread *thread, TsWakeSteps steps, gint64 queue_cpu);

/* A thread that was waiting for a CPU may no longer run. */
void ts_builder_suspend(TsBuilder *builder, TsScheduler scheduler, gint64 time, const TsThread *thread);

void ts_builder_migrate(TsBuilder *builder, TsScheduler scheduler, gint64 time, const TsThread *thread,
                        gint64 from_cpu, gint64 to_cpu);

/* `parent_tid` is the thread whose process the child joins, or TS_NO_PID. */
void ts_builder_fork(TsBuilder *builder, gint64 time, const TsThread *child, gint32 tgid, gint32 parent_tid);
void ts_builder_exit(TsBuilder *builder, gint64 time, const TsThread *thread);

/* The running thread `old_tid` has called exec and goes on as the leader, `tid`. */
void ts_builder_exec(TsBuilder *builder, const TsEvent *event, guint index, gint32 old_tid, gint32 tid);

/* The thread exists, with this name and priority. `tgid` may be TS_NO_PID. */
void ts_builder_describe(TsBuilder *builder, TsScheduler scheduler, gint64 time, const TsThread *thread,
                         gint32 tgid);

/* A state dump found it asleep. What switches have told outranks this. */
void ts_builder_found_asleep(TsBuilder *builder, gint64 time, gint32 tid);

/* The CPU starts to go offline, or to come back. */
void ts_builder_hotplug(TsBuilder *builder, gint64 cpu, gboolean is_coming_up);

/* A decoder that runs as a trace opens. All of them share one scan. */
typedef struct {
    /* Adds its rules, and returns its state for this trace or NULL. */
    gpointer (*attach)(TsBuilder *builder, TsScan *scan, const TsStore *store);
    GDestroyNotify free;
} TsCoreDecoder;

/* For TS_REGISTER, and for plugins at start-up. */
void ts_core_decoder_register(const TsCoreDecoder *decoder);

/* Runs every core decoder. FALSE if cancelled; `schedule` is to be cleared either way. */
gboolean ts_schedule_build(TsSchedule *schedule, const TsStore *store, TsGauge gauge,
                           GCancellable *cancellable);
void ts_schedule_clear(TsSchedule *schedule);
