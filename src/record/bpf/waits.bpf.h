/* For --stop-if-wait: which tasks wait for a CPU, and whose wait was too long. The reader takes those from a
 * map, so that it gets them even while the rings are full. */
#pragma once

#include "emit.h"

/* By pid. */
struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(max_entries, 1); /* the reader sets it */
    __type(key, __s32);
    __type(value, TsTaskWait);
} open_waits SEC(".maps");

/* Since the reader last emptied it: each task's first that ended, by its pid, and the one that lasts, by the
 * negative of that. */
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
    const TsTaskWait wait = {
        {TYPED(task->pid), TYPED(task->tgid), typed_comm_of(task)}, bpf_ktime_get_ns(), .cpu = cpu_of(task)};
    if (wait.task.pid != 0 && wait.task.tgid != live.recorder_tgid)
        bpf_map_update_elem(&open_waits, &wait.task.pid, &wait, BPF_NOEXIST);
}

static __always_inline void drop_wait(struct task_struct *task)
{
    const __s32 pid = TYPED(task->pid);
    bpf_map_delete_elem(&open_waits, &pid);
}

static __always_inline void note_if_long(const TsTaskWait *wait, __u64 time)
{
    const __s32 key = wait->end ? wait->task.pid : -wait->task.pid;
    if ((__s64)(time - wait->begin) >= (__s64)settings.wait_limit_ns &&
        bpf_map_update_elem(&long_waits, &key, wait, BPF_NOEXIST) == 0)
        live.has_long_waits = 1;
}

static __noinline void end_wait(struct task_struct *task)
{
    const __s32 pid = TYPED(task->pid);
    const TsTaskWait *open = bpf_map_lookup_elem(&open_waits, &pid);
    if (!open)
        return;
    TsTaskWait wait = *open;
    wait.end = bpf_ktime_get_ns();
    note_if_long(&wait, wait.end);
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

static long look_at_wait(void *map, const __s32 *pid, const volatile TsTaskWait *open, const __u64 *time)
{
    const TsTaskWait wait = *open;
    /* Another task may have been given the entry meanwhile. */
    if (open->begin == wait.begin)
        note_if_long(&wait, *time);
    return 0;
}

/* The reader runs this to find a wait that may never end. Unlike a tracepoint's program, it can be preempted.
 */
SEC("syscall") int look_at_waits(void *context)
{
    __u64 time = bpf_ktime_get_ns();
    live.recorder_tgid = bpf_get_current_pid_tgid() >> 32;
    bpf_for_each_map_elem(&open_waits, look_at_wait, &time, 0);
    return 0;
}
