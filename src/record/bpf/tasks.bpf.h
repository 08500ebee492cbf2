/* Switches, wake-ups and the life cycle of tasks. */
#pragma once

#include "cgroups.bpf.h"
#include "emit.h"

extern int LINUX_KERNEL_VERSION __kconfig;

static __always_inline int cpu_of(struct task_struct *task)
{
    if (bpf_core_field_exists(task->thread_info.cpu))
        return FIELD(task, thread_info.cpu);
    return FIELD((struct task_struct___before_5_16 *)task, cpu);
}

/* No tracepoint tells of a new affinity, so it is looked at whenever it is about to matter. */
static __noinline int sample_affinity(struct task_struct *task)
{
    PAYLOAD(sched_task_affinity, name_of(task));
    if (payload.task.pid != 0) {
        read_mask(&payload.cpus, &task->cpus_mask);
        emit_changed(TS_EVENT_sched_task_affinity, task, &payload, sizeof payload);
    }
    return 0;
}

TRACEPOINT(sched_switch, _Bool preempted, struct task_struct *prev, struct task_struct *next)
{
    /* A waker may change the task's own state at any moment, so newer kernels pass the one they acted on. */
    TsTaskState state = FIELD(prev, __state);
    if (LINUX_KERNEL_VERSION >= KERNEL_VERSION(5, 18, 0))
        state = ctx[3];
    state = preempted ? TS_STATE_PREEMPTED : state | FIELD(prev, exit_state);
    const _Bool sleeps = !preempted && state != 0;
    if (!sleeps)
        sample_affinity(prev);
    sample_affinity(next);
    sample_cgroup(prev);
    sample_cgroup(next);
    PAYLOAD(sched_switch, comm_of(prev), FIELD(prev, pid), FIELD(prev, prio), state, comm_of(next),
            FIELD(next, pid), FIELD(next, prio));
    if (settings.stacks && sleeps)
        return emit(TS_EVENT_sched_switch, &payload, sizeof payload, ctx);
    return emit(TS_EVENT_sched_switch, &payload, sizeof payload, NULL);
}

#define TASK_FIELDS(task) comm_of(task), FIELD(task, pid), FIELD(task, prio)

TRACEPOINT(sched_waking, struct task_struct *task)
{
    sample_affinity(task);
    sample_cgroup(task);
    PAYLOAD(sched_waking, TASK_FIELDS(task), cpu_of(task));
    if (settings.stacks)
        return emit(TS_EVENT_sched_waking, &payload, sizeof payload, ctx);
    return emit(TS_EVENT_sched_waking, &payload, sizeof payload, NULL);
}

TRACEPOINT(sched_wakeup, struct task_struct *task)
{
    return EMIT(sched_wakeup, TASK_FIELDS(task), cpu_of(task));
}

TRACEPOINT(sched_wakeup_new, struct task_struct *task)
{
    sample_affinity(task);
    sample_cgroup(task);
    return EMIT(sched_wakeup_new, TASK_FIELDS(task), cpu_of(task));
}

TRACEPOINT(sched_migrate_task, struct task_struct *task, int destination)
{
    return EMIT(sched_migrate_task, TASK_FIELDS(task), cpu_of(task), destination);
}

TRACEPOINT(sched_process_fork, struct task_struct *parent, struct task_struct *child)
{
    return EMIT(sched_process_fork, comm_of(parent), FIELD(parent, pid), comm_of(child), FIELD(child, pid));
}

TRACEPOINT(sched_process_exec, struct task_struct *task, int old_pid, struct linux_binprm *program)
{
    PAYLOAD(sched_process_exec, .pid = FIELD(task, pid), .old_pid = old_pid);
    bpf_probe_read_kernel_str(payload.filename, sizeof payload.filename, FIELD(program, filename));
    return emit(TS_EVENT_sched_process_exec, &payload, sizeof payload, NULL);
}

TRACEPOINT(sched_process_exit, struct task_struct *task)
{
    return EMIT(sched_process_exit, TASK_FIELDS(task));
}

TRACEPOINT(sched_process_free, struct task_struct *task)
{
    return EMIT(sched_process_free, TASK_FIELDS(task));
}

TRACEPOINT(task_rename, struct task_struct *task, const char *comm)
{
    PAYLOAD(task_rename, FIELD(task, pid), comm_of(task));
    bpf_probe_read_kernel_str(&payload.newcomm, sizeof payload.newcomm, comm);
    return emit(TS_EVENT_task_rename, &payload, sizeof payload, NULL);
}
