/* For --stop-if-wait: which tasks wait for a CPU, and whose wait was too long. The reader looks at both maps,
 * so it also finds a wait that never ends, and one whose events found their ring full. */
#pragma once

#include "emit.h"

/* By pid. */
struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(max_entries, 1); /* the reader sets it */
    __type(key, __s32);
    __type(value, TsTaskWait);
} open_waits SEC(".maps");

/* The first of each task since the reader last emptied it. */
struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(max_entries, 1);
    __type(key, __s32);
    __type(value, TsTaskWait);
} long_waits SEC(".maps");

static __always_inline _Bool watches_waits(void)
{
    return settings.wait_limit_ns && live.recording;
}

static __always_inline _Bool is_on_cpu(struct task_struct *task)
{
    if (bpf_core_field_exists(task->on_cpu))
        return FLAG(task, on_cpu);
    return TYPED(task->pid) == (__s32)bpf_get_current_pid_tgid();
}

/* A task that already waits goes on with that wait. */
static __noinline void begin_wait(struct task_struct *task)
{
    const TsTaskWait wait = {{TYPED(task->pid), TYPED(task->tgid), typed_comm_of(task)}, bpf_ktime_get_ns()};
    if (wait.task.pid != 0)
        bpf_map_update_elem(&open_waits, &wait.task.pid, &wait, BPF_NOEXIST);
}

static __always_inline void drop_wait(struct task_struct *task)
{
    const __s32 pid = TYPED(task->pid);
    bpf_map_delete_elem(&open_waits, &pid);
}

static __noinline void end_wait(struct task_struct *task)
{
    const __s32 pid = TYPED(task->pid);
    const TsTaskWait *open = bpf_map_lookup_elem(&open_waits, &pid);
    if (!open)
        return;
    TsTaskWait wait = *open;
    wait.end = bpf_ktime_get_ns();
    if ((__s64)(wait.end - wait.begin) >= (__s64)settings.wait_limit_ns)
        bpf_map_update_elem(&long_waits, &pid, &wait, BPF_NOEXIST);
    bpf_map_delete_elem(&open_waits, &pid);
}

static __always_inline void watch_waking(struct task_struct *task)
{
    if (watches_waits() && !is_on_cpu(task))
        begin_wait(task);
}

/* Only here is the run queue locked, so this corrects what the start of the wake-up saw. */
static __always_inline void watch_wakeup(struct task_struct *task)
{
    if (!watches_waits())
        return;
    if (is_on_cpu(task))
        drop_wait(task);
    else
        begin_wait(task);
}
