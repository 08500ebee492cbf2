/* Switches, wake-ups and the life cycle of tasks. */
#pragma once

#include "cgroups.bpf.h"
#include "skips.bpf.h"
#include "waits.bpf.h"

#define DESCRIPTION_SLOTS (1 << 15)

extern int LINUX_KERNEL_VERSION __kconfig;

/* What the trace has last told of a task. Tasks that share a slot only cost a closer look. */
typedef struct {
    __u64 hash; /* of its pid and affinity */
    const void *cgroups;
} Description;

struct {
    __uint(type, BPF_MAP_TYPE_ARRAY);
    __uint(max_entries, DESCRIPTION_SLOTS);
    __type(key, __u32);
    __type(value, Description);
} descriptions SEC(".maps");

/* The same pointer as one that the verifier takes for a number, which can be hashed. */
static __noinline struct task_struct *untyped(struct task_struct *task)
{
    struct task_struct *copy;
    bpf_probe_read_kernel(&copy, sizeof copy, &task);
    return copy;
}

static __noinline int sample_affinity(struct task_struct *task)
{
    PAYLOAD(sched_task_affinity, name_of(task));
    read_mask(&payload.cpus, &task->cpus_mask);
    emit_changed(TS_EVENT_sched_task_affinity, task, &payload, sizeof payload);
    return 0;
}

/* Returns whether nothing was lost. */
static __always_inline _Bool describe(struct task_struct *task)
{
    const __u32 lost = live.lost[bpf_get_smp_processor_id() % TS_MAX_CPUS];
    sample_affinity(task);
    sample_cgroup(task);
    return live.lost[bpf_get_smp_processor_id() % TS_MAX_CPUS] == lost;
}

/* No tracepoint tells of a new affinity, so it is looked at whenever it is about to matter. */
static __always_inline void describe_if_changed(struct task_struct *task, _Bool is_new)
{
    const __u32 pid = TYPED(task->pid);
    const __u32 slot = pid % DESCRIPTION_SLOTS;
    Description *last = bpf_map_lookup_elem(&descriptions, &slot);
    if (!last || pid == 0 || !live.recording)
        return;
    const __u64 *words = (const __u64 *)&task->cpus_mask.bits[0];
    __u64 hash = mix(0, pid);
#pragma unroll
    for (__u32 i = 0; i < TS_MAX_CPUS / 64 && i < settings.mask_bytes / sizeof *words; i++)
        hash = mix(hash, TYPED(words[i]));
    const void *cgroups = bpf_core_field_exists(task->cgroups) ? TYPED(task->cgroups) : NULL;
    if (!is_new && last->hash == hash && last->cgroups == cgroups)
        return;
    *last = (Description){hash, cgroups};
    if (!describe(untyped(task)))
        last->hash = 0;
}

static __always_inline _Bool is_asleep(TsTaskState state)
{
    return state != 0 && state != TS_STATE_PREEMPTED;
}

/* Not inline, since the stack has no room for both this payload and a cgroup's name. */
static __noinline int emit_switch(struct task_struct *prev, TsTaskState state, struct task_struct *next,
                                  void *context)
{
    PAYLOAD(sched_switch, typed_comm_of(prev), TYPED(prev->pid), TYPED(prev->prio), state, typed_comm_of(next),
            TYPED(next->pid), TYPED(next->prio));
    __builtin_assume(context != NULL);
    if (settings.stacks && is_asleep(state))
        return emit(TS_EVENT_sched_switch, &payload, sizeof payload, context);
    return emit(TS_EVENT_sched_switch, &payload, sizeof payload, NULL);
}

TYPED_TRACEPOINT(sched_switch, _Bool preempted, struct task_struct *prev, struct task_struct *next)
{
    /* A waker may change the task's own state at any moment, so newer kernels pass the one they acted on. */
    TsTaskState state = TYPED(prev->__state);
    if (LINUX_KERNEL_VERSION >= KERNEL_VERSION(5, 18, 0))
        state = *(volatile __u64 *)&ctx[3];
    state = preempted ? TS_STATE_PREEMPTED : state | TYPED(prev->exit_state);
    describe_if_changed(prev, 0);
    describe_if_changed(next, 0);
    /* A watched wait ends before its switch is timed and begins after it, so the trace's is never shorter. */
    if (watches_waits())
        end_wait(next);
    emit_switch(prev, state, next, ctx);
    if (watches_waits() && !is_asleep(state))
        begin_wait(prev);
    return 0;
}

/* Run once on each CPU at the end, since no switch names a task that never left it. At a ring's start, its name
 * and priority could only be copied from a switch of long ago. */
SEC("raw_tp") int on_stop(void *context)
{
    struct task_struct *task = (struct task_struct *)bpf_get_current_task();
    if (FIELD(task, pid) != 0)
        EMIT(sched_cpu_owner, name_of(task), FIELD(task, prio));
    return 0;
}

#define TASK_FIELDS(task) comm_of(task), FIELD(task, pid), FIELD(task, prio)
#define PLACED_TASK_FIELDS(task) typed_comm_of(task), TYPED(task->pid), TYPED(task->prio), cpu_of(task)

/* Interrupts are off in a wake-up, unless the task wakes itself. */
static __always_inline void note_skips_if_on_cpu(TsEventId id, struct task_struct *task)
{
    if (is_on_cpu(task))
        note_skips(id);
}

TYPED_TRACEPOINT(sched_waking, struct task_struct *task)
{
    note_skips_if_on_cpu(TS_EVENT_sched_waking, task);
    describe_if_changed(task, 0);
    PAYLOAD(sched_waking, PLACED_TASK_FIELDS(task));
    if (settings.stacks)
        emit(TS_EVENT_sched_waking, &payload, sizeof payload, ctx);
    else
        emit(TS_EVENT_sched_waking, &payload, sizeof payload, NULL);
    watch_waking(task);
    note_skips_if_on_cpu(TS_EVENT_sched_waking, task);
    return 0;
}

TYPED_TRACEPOINT(sched_wakeup, struct task_struct *task)
{
    note_skips_if_on_cpu(TS_EVENT_sched_wakeup, task);
    EMIT(sched_wakeup, PLACED_TASK_FIELDS(task));
    watch_wakeup(task);
    note_skips_if_on_cpu(TS_EVENT_sched_wakeup, task);
    return 0;
}

TYPED_TRACEPOINT(sched_wakeup_new, struct task_struct *task)
{
    describe_if_changed(task, 1);
    EMIT(sched_wakeup_new, PLACED_TASK_FIELDS(task));
    watch_wakeup(task);
    return 0;
}

TYPED_TRACEPOINT(sched_migrate_task, struct task_struct *task, int destination)
{
    EMIT(sched_migrate_task, PLACED_TASK_FIELDS(task), destination);
    return 0;
}

WATCHED_TRACEPOINT(sched_process_fork, struct task_struct *parent, struct task_struct *child)
{
    return EMIT(sched_process_fork, comm_of(parent), FIELD(parent, pid), comm_of(child), FIELD(child, pid));
}

WATCHED_TRACEPOINT(sched_process_exec, struct task_struct *task, int old_pid, struct linux_binprm *program)
{
    PAYLOAD(sched_process_exec, .pid = FIELD(task, pid), .old_pid = old_pid);
    bpf_probe_read_kernel_str(payload.filename, sizeof payload.filename, FIELD(program, filename));
    return emit(TS_EVENT_sched_process_exec, &payload, sizeof payload, NULL);
}

WATCHED_TRACEPOINT(sched_process_exit, struct task_struct *task)
{
    return EMIT(sched_process_exit, TASK_FIELDS(task));
}

WATCHED_TRACEPOINT(sched_process_free, struct task_struct *task)
{
    return EMIT(sched_process_free, TASK_FIELDS(task));
}

WATCHED_TRACEPOINT(task_rename, struct task_struct *task, const char *comm)
{
    PAYLOAD(task_rename, FIELD(task, pid), comm_of(task));
    /* The task is described again, under its new name. */
    const __u32 slot = (__u32)payload.pid % DESCRIPTION_SLOTS;
    Description *last = bpf_map_lookup_elem(&descriptions, &slot);
    if (last)
        last->hash = 0;
    bpf_probe_read_kernel_str(&payload.newcomm, sizeof payload.newcomm, comm);
    return emit(TS_EVENT_task_rename, &payload, sizeof payload, NULL);
}
