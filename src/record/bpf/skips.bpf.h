/* The kernel skips a program that is already under way on the CPU, as when an interrupt fires the same hook. It
 * only counts that, so a program that can be interrupted reads its own count to tell when it happened. */
#pragma once

#include "emit.h"

/* The start of the kernel's struct bpf_prog_stats, whose members have changed type but not place. */
typedef struct {
    __u64 runs, nanoseconds, misses;
} ProgramCounts;

typedef struct {
    __u64 address; /* its own */
    __u64 misses;  /* at the last look */
    __u64 time;    /* of that look */
    __u64 written; /* how many skips the trace was told of */
} SkipWatch;

/* For the program of each event. */
struct {
    __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
    __uint(max_entries, TS_N_EVENTS);
    __type(key, __u32);
    __type(value, SkipWatch);
} skip_watches SEC(".maps");

/* From a SkipWatch to its program's counts; 0 if it has none. Both are per-CPU, so it is the same on every CPU.
 */
__u64 distances_to_counts[TS_N_EVENTS] SEC(".data.skips");

/* The verifier allows sums with a pointer only once it has gone through a map. */
static __always_inline __u64 as_number(SkipWatch *watch, const void *pointer)
{
    *(const void *volatile *)&watch->address = pointer;
    return *(volatile __u64 *)&watch->address;
}

static __always_inline SkipWatch *watch_of(__u32 id)
{
    return bpf_map_lookup_elem(&skip_watches, &id);
}

static __always_inline void write_skips(TsEventId id, __u64 since, __u32 count)
{
    SkipWatch *watch = watch_of(id);
    if (watch && EMIT(hook_skipped, since, id, count))
        watch->written += count;
}

/* Writes the skips of the event's program since the last call on this CPU. Not static, so that it is verified
 * once. */
__noinline int note_skips(__u32 id)
{
    if (id >= TS_N_EVENTS)
        return 0;
    const __u64 distance = distances_to_counts[id];
    SkipWatch *watch = watch_of(id);
    if (!watch || !distance)
        return 0;
    const __u64 since = watch->time;
    watch->time = bpf_ktime_get_ns();
    ProgramCounts counts;
    if (bpf_probe_read_kernel(&counts, sizeof counts, (void *)(as_number(watch, watch) + distance)) != 0)
        return 0;
    const __u32 count = counts.misses - watch->misses;
    watch->misses = counts.misses;
    if (count > 0)
        write_skips(id, since, count);
    return 0;
}

/* For a hook that runs with interrupts or preemption on. The first look narrows the range of the second. */
#define WATCHED_TRACEPOINT(name, ...)                    \
    static __always_inline int write_##name(__u64 *ctx); \
    SEC("raw_tp") int on_##name(__u64 *context)          \
    {                                                    \
        note_skips(TS_EVENT_##name);                     \
        write_##name(context);                           \
        note_skips(TS_EVENT_##name);                     \
        return 0;                                        \
    }                                                    \
    static __always_inline int BPF_PROG(write_##name, __VA_ARGS__)

/* The recorder runs this itself, with an event and its own descriptor of the program that writes it. */
SEC("raw_tp") int BPF_PROG(on_watch, __u32 id, __u32 descriptor)
{
    SkipWatch *watch = watch_of(id);
    if (!watch)
        return 0;
    struct task_struct *recorder = (struct task_struct *)bpf_get_current_task();
    struct file *file;
    bpf_probe_read_kernel(&file, sizeof file, BPF_CORE_READ(recorder, files, fdt, fd) + descriptor);
    const struct bpf_prog *program = FIELD(file, private_data);
    const struct bpf_array *watches = (const struct bpf_array *)as_number(watch, &skip_watches);
    unsigned long first_watch;
    __u64 index = id;
    barrier_var(index);
    if (index < TS_N_EVENTS && bpf_probe_read_kernel(&first_watch, sizeof first_watch,
                                                     (const unsigned long *)&watches->pptrs + index) == 0)
        distances_to_counts[index] = (unsigned long)FIELD(program, stats) - first_watch;
    return 0;
}

/* The recorder runs this on each CPU at both ends, for the programs that do not look. Returns all that were
 * written. */
SEC("raw_tp") int on_sweep(void *context)
{
    __u64 written = 0;
    for (__u32 id = 0; id < TS_N_EVENTS; id++) {
        note_skips(id);
        const SkipWatch *watch = watch_of(id);
        if (watch)
            written += watch->written;
    }
    return written;
}
