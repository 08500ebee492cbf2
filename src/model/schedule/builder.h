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
    TS_LEFT_LIKELY_RUNNABLE,  /* the kernel logs the two alike: whether a wake-up follows decides */
    TS_LEFT_LIKELY_SLEEPING,
    TS_LEFT_TO_LINUX, /* the foreign scheduler has handed it back */
} TsLeaveState;

typedef enum {
    TS_WAKE_BEGINS = 1 << 0,
    TS_WAKE_COMPLETES = 1 << 1, /* the task is on a run queue */
    TS_WAKE_IS_FIRST = 1 << 2,  /* of a new task */
    TS_WAKE_MAY_BEGIN = 1 << 3, /* it stands for the beginning if that is not in the trace */
} TsWakeSteps;

/* Before the scan: if the trace has one of these events ("a|b"), it has `evidence`, and a gap in a buffer that
 * holds them puts the schedule in doubt. Returns whether it has. */
gboolean ts_builder_expect(TsBuilder *builder, const char *events, TsEvidence evidence);

/* Before the scan: `cpu` (every one, for TS_NO_CPU) was offline, suspended or out of view. */
void ts_builder_add_downtime(TsBuilder *builder, guint cpu, gint64 begin, gint64 end, TsGapCause cause);

/* The event is stamped with an id that may be of a pid namespace. Switches need not be told. */
void ts_builder_check_logger(TsBuilder *builder, const TsEvent *event);

/* The global tid of the thread that logged the event, or TS_NO_PID. If the event does not tell, this waits
 * until all facts so far have been applied. */
gint32 ts_builder_logger(TsBuilder *builder, const TsEvent *event);

void ts_builder_switch(TsBuilder *builder, TsScheduler scheduler, const TsEvent *event, guint index,
                       const TsThread *prev, TsLeaveState state, const TsThread *next);

/* The thread has the event's CPU. That counts only if the CPU has been out of view since its last switch. */
void ts_builder_resume(TsBuilder *builder, const TsEvent *event, guint index, const TsThread *thread);

/* `cpu` is the run queue of one that completes, and else where the thread last was; or -1. */
void ts_builder_wake(TsBuilder *builder, TsScheduler scheduler, const TsEvent *event, guint index,
                     const TsThread *thread, TsWakeSteps steps, gint64 cpu);

/* A thread that was waiting for a CPU may no longer run. */
void ts_builder_suspend(TsBuilder *builder, TsScheduler scheduler, gint64 time, const TsThread *thread);

void ts_builder_migrate(TsBuilder *builder, TsScheduler scheduler, const TsEvent *event, const TsThread *thread,
                        gint64 from_cpu, gint64 to_cpu);

/* `parent_tid` is the thread whose process the child joins, or TS_NO_PID. */
void ts_builder_fork(TsBuilder *builder, gint64 time, const TsThread *child, gint32 tgid, gint32 parent_tid);
void ts_builder_exit(TsBuilder *builder, gint64 time, const TsThread *thread);

/* The running thread `old_tid` has called exec and goes on as the leader, `tid`. */
void ts_builder_exec(TsBuilder *builder, const TsEvent *event, guint index, gint32 old_tid, gint32 tid);

/* Both are about the newest life of a tid that has been met. `tgid` may be TS_NO_PID. */
void ts_builder_set_process(TsBuilder *builder, gint32 tid, gint64 tgid);
void ts_builder_found_zombie(TsBuilder *builder, gint32 tid);

/* The thread exists, with this name and priority. `tgid` may be TS_NO_PID. */
void ts_builder_describe(TsBuilder *builder, TsScheduler scheduler, gint64 time, const TsThread *thread,
                         gint32 tgid);

/* A tracer that records all of Linux's switches found it on the event's CPU as it stopped. */
void ts_builder_found_running(TsBuilder *builder, const TsEvent *event, const TsThread *thread);

/* A state dump found it asleep. What switches have told outranks this. */
void ts_builder_found_asleep(TsBuilder *builder, gint64 time, gint32 tid);

/* The thread that logged the event has renamed one of its process's threads, and the event does not say which.
 */
void ts_builder_rename_some_thread(TsBuilder *builder, const TsEvent *event, TsText old_name, TsText new_name);

/* The thread that logged the event has called exec, so its last rename was of itself. */
void ts_builder_confirm_rename(TsBuilder *builder, const TsEvent *event);

/* A decoder that runs as a trace opens. All of them share one scan. */
typedef struct {
    /* Adds its rules, and returns its state for this trace or NULL. */
    gpointer (*attach)(TsBuilder *builder, TsScan *scan, const TsStore *store);
    GDestroyNotify free;
} TsCoreDecoder;

/* For TS_REGISTER, and for plugins at start-up. */
void ts_core_decoder_register(const TsCoreDecoder *decoder);

/* Runs every core decoder; twice if the events show gaps that the file does not declare. FALSE if cancelled;
 * `schedule` is to be cleared either way. */
gboolean ts_schedule_build(TsSchedule *schedule, const TsStore *store, TsGauge gauge,
                           GCancellable *cancellable);
void ts_schedule_clear(TsSchedule *schedule);
