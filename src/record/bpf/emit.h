/* The way from a hook to its CPU's ring. */
#pragma once

#include "event-types.h"
#include "kernel.h"

#include <linux/bpf.h>
#include <linux/ptrace.h>

#include <bpf/bpf_helpers.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_tracing.h>

#define SAMPLE_SLOT_BITS 16

#define FIELD(pointer, member) BPF_CORE_READ(pointer, member)
#define CONTAINER_OF(pointer, type, member) \
    ((type *)((char *)(pointer)-__builtin_preserve_field_info(((type *)0)->member, BPF_FIELD_BYTE_OFFSET)))

/* For members that were ints and are now bytes, such as on_cpu; the bit-field reader takes either. */
#define FLAG(pointer, member) (BPF_CORE_READ_BITFIELD_PROBED(pointer, member) != 0)

/* hooks.c says where each program is attached. */
#define TRACEPOINT(name, ...) SEC("raw_tp") int BPF_PROG(on_##name, __VA_ARGS__)

/* For the hooks that run most often. The verifier knows the types of their arguments, so TYPED() reads a member
 * with one instruction where FIELD() takes a call. It allows no arithmetic on such a pointer. */
#define TYPED_TRACEPOINT(name, ...) SEC("tp_btf/" #name) int BPF_PROG(on_##name, __VA_ARGS__)
#ifdef __TARGET_ARCH_arm /* whose compiler in the kernel lacks that instruction */
#define TYPED(member)                                                   \
    ({                                                                  \
        __typeof__(member) value;                                       \
        bpf_probe_read_kernel((void *)&value, sizeof value, &(member)); \
        value;                                                          \
    })
#else
#define TYPED(member) (member)
#endif

const volatile TsSettings settings SEC(".rodata.settings");
volatile TsLiveState live SEC(".data.live");

/* Unused, but it brings the events' types into BTF. */
const TsPayload payload_types SEC(".rodata.types");

struct {
    __uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
    __uint(max_entries, TS_MAX_CPUS);
    __type(key, __u32);
    __type(value, __u32);
} rings SEC(".maps");

/* A hash of the last sample of each signal. Signals that share a slot only cost repeated samples. */
struct {
    __uint(type, BPF_MAP_TYPE_ARRAY);
    __uint(max_entries, 1 << SAMPLE_SLOT_BITS);
    __type(key, __u32);
    __type(value, __u64);
} last_samples SEC(".maps");

/* With `stack_context`, the hook's context, the record gets the current stack. Returns whether it was written.
 */
static __always_inline int emit(TsEventId id, const void *payload, __u32 payload_size, void *stack_context)
{
    __u32 cpu = bpf_get_smp_processor_id();
    __u64 index = cpu;
    /* The verifier must see the bound on the very register that is used. */
    barrier_var(index);
    if (!live.recording || index >= TS_MAX_CPUS)
        return 0;
    volatile __u32 *lost = &live.lost[index];
    const __u32 stack_offset = sizeof(TsRecord) + (payload_size + 7) / 8 * 8;
    const __u32 size = stack_offset + (stack_context ? sizeof(TsStack) : 0);
    void *ring = bpf_map_lookup_elem(&rings, &cpu);
    /* Timed first: if an interrupt comes between, only this record is out of order, and not all of the
     * interrupt's. */
    const __u64 time = bpf_ktime_get_ns();
    TsRecord *record = ring ? bpf_ringbuf_reserve(ring, size, 0) : NULL;
    if (!record) {
        __sync_fetch_and_add(lost, 1);
        return 0;
    }
    *record = (TsRecord){time, *lost, (__s32)bpf_get_current_pid_tgid(), id};
    __builtin_memcpy(record + 1, __builtin_assume_aligned(payload, 8), payload_size);
    if (stack_context) {
        record->stack_offset = stack_offset;
        bpf_get_stack(stack_context, (char *)record + stack_offset, sizeof(TsStack), 0);
    }
    /* Only the record that crosses the mark wakes the reader, so a quiet machine stays quiet. */
    const __u64 past_mark = bpf_ringbuf_query(ring, BPF_RB_AVAIL_DATA) - settings.wake_bytes;
    bpf_ringbuf_submit(record, past_mark < size + BPF_RINGBUF_HDR_SZ ? BPF_RB_FORCE_WAKEUP : BPF_RB_NO_WAKEUP);
    return 1;
}

static __always_inline __u64 mix(__u64 hash, __u64 value)
{
    const __u64 golden_ratio = 0x9e3779b97f4a7c15;
    return (hash ^ (hash >> 32) ^ value) * golden_ratio;
}

static __always_inline __u64 sample_key(TsEventId id, __u64 subject)
{
    return mix(mix(0, subject), id);
}

static __always_inline __u64 *last_sample(__u64 key)
{
    const __u32 slot = key >> (64 - SAMPLE_SLOT_BITS);
    return bpf_map_lookup_elem(&last_samples, &slot);
}

static __always_inline void emit_changed(TsEventId id, const void *subject, const void *payload, __u32 size)
{
    if (!live.recording)
        return;
    __u64 hash = sample_key(id, (__u64)subject);
    __u64 *last = last_sample(hash);
    for (__u32 word = 0; word < size / sizeof(__u32); word++)
        hash = mix(hash, ((const __u32 *)payload)[word]);
    if (last && *last != hash && emit(id, payload, size, NULL))
        *last = hash;
}

#define PAYLOAD(name, ...) TS_PAYLOAD(name) payload __attribute__((aligned(8))) = {__VA_ARGS__}

#define EMIT(name, ...)                                        \
    ({                                                         \
        PAYLOAD(name, __VA_ARGS__);                            \
        emit(TS_EVENT_##name, &payload, sizeof payload, NULL); \
    })

/* Skips a sample that equals the last one about `subject`, a kernel object. */
#define EMIT_CHANGED(name, subject, ...)                                  \
    ({                                                                    \
        PAYLOAD(name, __VA_ARGS__);                                       \
        emit_changed(TS_EVENT_##name, subject, &payload, sizeof payload); \
    })

static __always_inline TsComm comm_of(struct task_struct *task)
{
    TsComm comm;
    bpf_core_read(&comm, sizeof comm, &task->comm);
    return comm;
}

static __always_inline TsComm typed_comm_of(struct task_struct *task)
{
    const __u64 *words = (const __u64 *)&task->comm;
    const union {
        __u64 words[2];
        TsComm comm;
    } copy = {{TYPED(words[0]), TYPED(words[1])}};
    return copy.comm;
}

static __always_inline int cpu_of(struct task_struct *task)
{
    if (bpf_core_field_exists(task->thread_info.cpu))
        return TYPED(task->thread_info.cpu);
    return TYPED(((struct task_struct___before_5_16 *)task)->cpu);
}

static __always_inline TsTaskName name_of(struct task_struct *task)
{
    return (TsTaskName){FIELD(task, pid), FIELD(task, tgid), comm_of(task)};
}

static __always_inline void read_mask(TsCpuMask *mask, const struct cpumask *source)
{
    const __u32 size = settings.mask_bytes;
    if (size <= sizeof *mask)
        bpf_probe_read_kernel(mask, size, source);
}
