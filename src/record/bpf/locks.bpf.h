/* Waits for locks that sleep, and the priorities that their holders inherit. */
#pragma once

#include "skips.bpf.h"

#include <linux/futex.h>

/* Of the flags of contention_begin. */
#define CONTENTION_SPINS (1U << 0)
#define CONTENTION_OF_MUTEX (1U << 5)

#define MAX_WAITERS 16384

typedef struct {
    __u64 task, lock;
} Waiter;

/* contention_end does not tell the kind of lock, so the waits that were written are remembered. */
struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(max_entries, MAX_WAITERS);
    __type(key, Waiter);
    __type(value, __u8);
} lock_waiters SEC(".maps");

TRACEPOINT(sched_pi_setprio, struct task_struct *task, struct task_struct *donor)
{
    const int own = FIELD(task, normal_prio);
    const int given = donor ? FIELD(donor, prio) : own;
    return EMIT(sched_pi_setprio, comm_of(task), FIELD(task, pid), FIELD(task, prio),
                given < own ? given : own);
}

/* Interrupts take only locks that spin, so nothing is lost if the kernel skips these two in one. */
TRACEPOINT(contention_begin, __u64 lock, unsigned int flags)
{
    if ((flags & CONTENTION_SPINS) && !(flags & CONTENTION_OF_MUTEX))
        return 0;
    const Waiter waiter = {bpf_get_current_task(), lock};
    const __u8 waits = 1;
    if (bpf_map_update_elem(&lock_waiters, &waiter, &waits, BPF_ANY) == 0)
        return EMIT(contention_begin, lock, flags);
    write_skips(TS_EVENT_contention_begin, bpf_ktime_get_ns(), 1);
    return 0;
}

TRACEPOINT(contention_end, __u64 lock, int result)
{
    const Waiter waiter = {bpf_get_current_task(), lock};
    if (!bpf_map_lookup_elem(&lock_waiters, &waiter))
        return 0;
    bpf_map_delete_elem(&lock_waiters, &waiter);
    return EMIT(contention_end, lock, result);
}

static __always_inline _Bool may_sleep(int operation)
{
    const int command = operation & FUTEX_CMD_MASK;
    return command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET || command == FUTEX_WAIT_REQUEUE_PI ||
           command == FUTEX_LOCK_PI || command == FUTEX_LOCK_PI2;
}

#define SYSCALL_ARGUMENT(registers, number)                                            \
    ({                                                                                 \
        unsigned long value;                                                           \
        bpf_probe_read_kernel(&value, sizeof value, &PT_REGS_PARM##number(registers)); \
        value;                                                                         \
    })

/* On the function of the system call, since the tracepoints of system calls would slow down every one of them.
 */
SEC("fentry") int BPF_PROG(on_futex_entry, struct pt_regs *registers)
{
    note_skips(TS_EVENT_sys_enter_futex);
    const int operation = SYSCALL_ARGUMENT(registers, 2);
    if (may_sleep(operation))
        EMIT(sys_enter_futex, SYSCALL_ARGUMENT(registers, 1), operation, SYSCALL_ARGUMENT(registers, 3));
    note_skips(TS_EVENT_sys_enter_futex);
    return 0;
}

SEC("fexit") int BPF_PROG(on_futex_exit, struct pt_regs *registers, long result)
{
    note_skips(TS_EVENT_sys_exit_futex);
    if (may_sleep(SYSCALL_ARGUMENT(registers, 2)))
        EMIT(sys_exit_futex, result);
    note_skips(TS_EVENT_sys_exit_futex);
    return 0;
}
