/* What the kernel does for tasks while they sleep: timers, requests to disks, and work queues. */
#pragma once

#include "skips.bpf.h"

#define MINOR_BITS 20
#define SECTOR_BITS 9
#define OPERATION_MASK 0xff

#define FUNCTION(pointer, member) ((TsCodeAddress)FIELD(pointer, member))

TRACEPOINT(hrtimer_start, struct hrtimer *timer, unsigned int mode)
{
    return EMIT(hrtimer_start, (__u64)timer, FUNCTION(timer, function), FIELD(timer, node.expires),
                FIELD(timer, _softexpires), mode);
}

TRACEPOINT(hrtimer_cancel, struct hrtimer *timer)
{
    return EMIT(hrtimer_cancel, (__u64)timer);
}

WATCHED_TRACEPOINT(hrtimer_expire_entry, struct hrtimer *timer, __s64 time_or_pointer)
{
    /* The newest kernels pass the time itself, which is no address of theirs. */
    __s64 now;
    if (bpf_probe_read_kernel(&now, sizeof now, (const void *)time_or_pointer) != 0)
        now = time_or_pointer;
    return EMIT(hrtimer_expire_entry, (__u64)timer, now, FUNCTION(timer, function));
}

WATCHED_TRACEPOINT(hrtimer_expire_exit, struct hrtimer *timer)
{
    return EMIT(hrtimer_expire_exit, (__u64)timer);
}

WATCHED_TRACEPOINT(timer_expire_entry, struct timer_list *timer)
{
    return EMIT(timer_expire_entry, (__u64)timer, FUNCTION(timer, function));
}

WATCHED_TRACEPOINT(timer_expire_exit, struct timer_list *timer)
{
    return EMIT(timer_expire_exit, (__u64)timer);
}

#define HAS_FLAG(flags, name) (((flags) >> bpf_core_enum_value(enum req_flag_bits, name)) & 1)

/* The letters that the kernel prints, such as "WS" for a synchronous write. */
static __always_inline TsRequestKind kind_of(struct request *request)
{
    enum {
        READ,
        WRITE,
        FLUSH,
        DISCARD
    };
    const __u32 flags = FIELD(request, cmd_flags);
    const __u32 operation = flags & OPERATION_MASK;
    const char letters[] = {
        HAS_FLAG(flags, __REQ_PREFLUSH) * 'F',
        operation == READ      ? 'R'
        : operation == WRITE   ? 'W'
        : operation == FLUSH   ? 'F'
        : operation == DISCARD ? 'D'
                               : 'N',
        HAS_FLAG(flags, __REQ_FUA) * 'F',
        HAS_FLAG(flags, __REQ_RAHEAD) * 'A',
        HAS_FLAG(flags, __REQ_SYNC) * 'S',
        HAS_FLAG(flags, __REQ_META) * 'M',
    };
    /* Packed as a number, since older verifiers refuse a varying place on the stack. */
    __u64 packed = 0;
    for (int i = sizeof letters - 1; i >= 0; i--)
        packed = letters[i] ? packed << 8 | letters[i] : packed;
    TsRequestKind kind;
    for (__u32 i = 0; i < sizeof kind; i++)
        kind.letters[i] = packed >> 8 * i;
    return kind;
}

static __always_inline __u32 device_of(struct request *request)
{
    const struct gendisk *disk = BPF_CORE_READ(request, q, disk);
    return FIELD(disk, major) << MINOR_BITS | FIELD(disk, first_minor);
}

/* A request that is about no place, such as a flush, has -1. */
static __always_inline __u64 sector_of(struct request *request)
{
    const __u64 sector = FIELD(request, __sector);
    return sector == (__u64)-1 ? 0 : sector;
}

WATCHED_TRACEPOINT(block_rq_issue, struct request *request)
{
    return EMIT(block_rq_issue, sector_of(request), device_of(request),
                FIELD(request, __data_len) >> SECTOR_BITS, kind_of(request));
}

WATCHED_TRACEPOINT(block_rq_complete, struct request *request, int status, unsigned int bytes)
{
    return EMIT(block_rq_complete, sector_of(request), device_of(request), bytes >> SECTOR_BITS,
                kind_of(request));
}

TRACEPOINT(workqueue_queue_work, int cpu, void *queue, struct work_struct *work)
{
    return EMIT(workqueue_queue_work, (__u64)work, FUNCTION(work, func));
}

WATCHED_TRACEPOINT(workqueue_execute_start, struct work_struct *work)
{
    return EMIT(workqueue_execute_start, (__u64)work, FUNCTION(work, func));
}

WATCHED_TRACEPOINT(workqueue_execute_end, struct work_struct *work, TsCodeAddress function)
{
    return EMIT(workqueue_execute_end, (__u64)work, function);
}
