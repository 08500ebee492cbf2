/* What the kernel half and the user half of the recorder share. The trace's metadata is made from these
 * declarations, through BTF: a member's name is the field's name, and its type says how it is written. */
#pragma once

#include <linux/types.h>

#define TS_MAX_CPUS 1024
#define TS_STACK_DEPTH 40
#define TS_MARKER_SIZE 1024 /* at most: a record ends soon after its text */
#define TS_STATE_PREEMPTED 0x80000000U

typedef enum {
    TS_PHASE_NOHZ_IDLE_BALANCE,
    TS_PHASE_RUN_REBALANCE_DOMAINS,
    TS_PHASE_REBALANCE_DOMAINS,
    TS_PHASE_BALANCE_FAIR,
    TS_PHASE_PICK_NEXT_TASK_FAIR,
    TS_PHASE_NEWIDLE_BALANCE,
    TS_PHASE_LOAD_BALANCE,
    TS_N_PHASES,
} TsPhase;

/* What the balancer decided of one task. */
typedef enum {
    TS_VERDICT_ALLOWED,
    TS_VERDICT_AFFINITY,
    TS_VERDICT_RUNNING,
    TS_VERDICT_MIGRATION_DISABLED,
    TS_VERDICT_THROTTLED,
    TS_VERDICT_ASLEEP,
    TS_VERDICT_CACHE_HOT,
    TS_VERDICT_OTHER,
    TS_N_VERDICTS,
} TsVerdict;

/* The cookie of the probes that look for markers. */
typedef enum {
    TS_CALL_WRITE,
    TS_CALL_WRITEV,
} TsWriteCall;

typedef __u32 TsTaskState; /* the kernel's bits, or TS_STATE_PREEMPTED */
typedef __u64 TsCodeAddress;

typedef struct {
    __u64 words[TS_MAX_CPUS / 64];
} TsCpuMask;

typedef struct {
    char text[16];
} TsComm;

typedef struct {
    char letters[8];
} TsRequestKind;

typedef struct {
    __s32 pid, tgid;
    TsComm comm;
} TsTaskName;

typedef struct {
    __u32 uclamp_avg, uclamp_min, uclamp_max;
} TsClamp;

/* Each event's name and fields. No event has padding, since samples are compared by their bytes. */
// clang-format off
#define TS_WAKE_FIELDS TsComm comm; __s32 pid, prio, target_cpu;
#define TS_REQUEST_FIELDS __u64 sector; __u32 dev, nr_sector; TsRequestKind rwbs;
#define TS_WORK_FIELDS __u64 work; TsCodeAddress function;
#define TS_EVENTS(EVENT) \
    EVENT(sched_switch, TsComm prev_comm; __s32 prev_pid, prev_prio; TsTaskState prev_state; \
                        TsComm next_comm; __s32 next_pid, next_prio;) \
    EVENT(sched_waking, TS_WAKE_FIELDS) \
    EVENT(sched_wakeup, TS_WAKE_FIELDS) \
    EVENT(sched_wakeup_new, TS_WAKE_FIELDS) \
    EVENT(sched_migrate_task, TsComm comm; __s32 pid, prio, orig_cpu, dest_cpu;) \
    EVENT(sched_process_fork, TsComm parent_comm; __s32 parent_pid; TsComm child_comm; __s32 child_pid;) \
    EVENT(sched_process_exec, char filename[256]; __s32 pid, old_pid;) \
    EVENT(sched_process_exit, TsComm comm; __s32 pid, prio;) \
    EVENT(sched_process_free, TsComm comm; __s32 pid, prio;) \
    EVENT(task_rename, __s32 pid; TsComm oldcomm, newcomm;) \
    EVENT(sched_task_affinity, TsTaskName task; TsCpuMask cpus;) \
    EVENT(sched_task_cgroup, TsTaskName task; __u64 cgroup;) \
    EVENT(sched_cpu_owner, TsTaskName task; __s32 prio;) \
    EVENT(sched_cgroup_move, __u64 cgroup; __s32 pid; __u32 threadgroup;) \
    EVENT(sched_cgroup_name, __u64 cgroup, parent; char name[256];) \
    EVENT(throttle_cfs_rq, __u64 cgroup; __u32 cpu, throttled;) \
    EVENT(unthrottle_cfs_rq, __u64 cgroup, cpu;) \
    EVENT(stop_on_wait, TsTaskName task; __u64 begin_ns, end_ns, limit_ns;) \
    EVENT(stop_on_marker, __u64 time_ns; __s32 pid, cpu; char text[256];) \
    EVENT(cpuhp_enter, __s32 cpu, target, idx;) \
    EVENT(irq_handler_entry, __s32 irq; char name[64];) \
    EVENT(irq_handler_exit, __s32 irq, ret;) \
    EVENT(softirq_raise, __u32 vec;) \
    EVENT(softirq_entry, __u32 vec;) \
    EVENT(softirq_exit, __u32 vec;) \
    EVENT(local_timer_entry, __s32 vector;) \
    EVENT(local_timer_exit, __s32 vector;) \
    EVENT(reschedule_entry, __s32 vector;) \
    EVENT(reschedule_exit, __s32 vector;) \
    EVENT(call_function_entry, __s32 vector;) \
    EVENT(call_function_exit, __s32 vector;) \
    EVENT(call_function_single_entry, __s32 vector;) \
    EVENT(call_function_single_exit, __s32 vector;) \
    EVENT(irq_work_entry, __s32 vector;) \
    EVENT(irq_work_exit, __s32 vector;) \
    EVENT(cpu_frequency, __u32 state, cpu_id;) \
    EVENT(cpu_idle, __u32 state, cpu_id;) \
    EVENT(cpu_idle_miss, __u32 cpu_id, state, below;) \
    EVENT(ipi_send_cpu, __s64 cpu; TsCodeAddress callsite, callback;) \
    EVENT(ipi_send_cpumask, TsCpuMask cpumask; TsCodeAddress callsite, callback;) \
    EVENT(sched_pelt_cfs, __u32 cpu, load, runnable, util;) \
    EVENT(sched_pelt_rt, __u32 cpu, util;) \
    EVENT(sched_pelt_dl, __u32 cpu, util;) \
    EVENT(sched_pelt_irq, __u32 cpu, util;) \
    EVENT(sched_pelt_thermal, __u32 cpu, load;) \
    EVENT(sched_util_est_cfs, __u32 cpu, util_est;) \
    EVENT(uclamp_util_cfs, __u32 cpu; TsClamp clamp;) \
    EVENT(sched_cpu_capacity, __u32 cpu, capacity;) \
    EVENT(sched_pelt_se, TsTaskName task; __u32 load, runnable, util;) \
    EVENT(sched_util_est_se, TsTaskName task; __u32 util_est;) \
    EVENT(uclamp_util_se, TsTaskName task; TsClamp clamp;) \
    EVENT(sched_update_nr_running, __s32 cpu, change, nr_running;) \
    EVENT(sched_balance_entry, TsPhase phase; __s32 cpu, level;) \
    EVENT(sched_balance_exit, TsPhase phase; __s32 moved;) \
    EVENT(sched_balance_interval, __u32 cpu, level, interval_ms;) \
    EVENT(sched_overloaded, __u32 overloaded;) \
    EVENT(sched_overutilized, __u32 overutilized;) \
    EVENT(sched_misfit, __u32 cpu, misfit_task_load;) \
    EVENT(tracing_mark_write, char buf[TS_MARKER_SIZE];) \
    EVENT(sched_balance_group, __u32 found;) \
    EVENT(sched_balance_task, TsTaskName task; __u32 src_cpu, dst_cpu; TsVerdict verdict;) \
    EVENT(hrtimer_start, __u64 hrtimer; TsCodeAddress function; __s64 expires, softexpires; __u64 mode;) \
    EVENT(hrtimer_cancel, __u64 hrtimer;) \
    EVENT(hrtimer_expire_entry, __u64 hrtimer; __s64 now; TsCodeAddress function;) \
    EVENT(hrtimer_expire_exit, __u64 hrtimer;) \
    EVENT(timer_expire_entry, __u64 timer; TsCodeAddress function;) \
    EVENT(timer_expire_exit, __u64 timer;) \
    EVENT(sched_pi_setprio, TsComm comm; __s32 pid, oldprio, newprio;) \
    EVENT(contention_begin, __u64 lock_addr, flags;) \
    EVENT(contention_end, __u64 lock_addr; __s64 ret;) \
    EVENT(sys_enter_futex, __u64 uaddr; __u32 op, val;) \
    EVENT(sys_exit_futex, __s64 ret;) \
    EVENT(block_rq_issue, TS_REQUEST_FIELDS) \
    EVENT(block_rq_complete, TS_REQUEST_FIELDS) \
    EVENT(workqueue_queue_work, TS_WORK_FIELDS) \
    EVENT(workqueue_execute_start, TS_WORK_FIELDS) \
    EVENT(workqueue_execute_end, TS_WORK_FIELDS) \
    EVENT(hook_skipped, __u64 since; TsEventId event; __u32 count;)

#define TS_EVENT_ID(name, ...) TS_EVENT_##name,
#define TS_EVENT_MEMBER(name, ...) struct { __VA_ARGS__ } name; /* NOLINT(bugprone-macro-parentheses) */
typedef enum { TS_EVENTS(TS_EVENT_ID) TS_N_EVENTS } TsEventId;
typedef union { TS_EVENTS(TS_EVENT_MEMBER) } TsPayload;
// clang-format on

#define TS_PAYLOAD(name) __typeof__(((TsPayload *)0)->name)

/* A record in a ring is this, the event's fields, and for some a TsStack. */
typedef struct {
    __u64 time;
    __u32 lost; /* on this CPU so far */
    __s32 tid;
    __u32 id;
    __u32 stack_offset; /* from the record's start; 0 for none */
} TsRecord;

typedef struct {
    TsCodeAddress frames[TS_STACK_DEPTH]; /* a zero ends them */
} TsStack;

/* A time in which a task is runnable and does not run. */
typedef struct {
    TsTaskName task;
    __u64 begin;
    __u64 end; /* 0 while it lasts */
    __u64 cpu; /* where it began */
} TsTaskWait;

/* Constant once loaded, so the verifier drops what is switched off. */
typedef struct {
    __u64 wait_limit_ns; /* 0 if waits are not watched */
    __u32 wake_bytes;    /* a ring this full wakes the reader */
    __u32 mask_bytes;    /* of the kernel's CPU masks */
    __u32 stacks;
} TsSettings;

/* Mapped by both halves. */
typedef struct {
    __u32 recording;
    __u32 has_long_waits;
    __s32 recorder_tgid; /* as the kernel counts, whatever the pid namespace */
    __u32 lost[TS_MAX_CPUS];
} TsLiveState;
