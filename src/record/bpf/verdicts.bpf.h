/* Why load_balance moved nothing: whether it found a busier group, and what it decided of each task. */
#pragma once

#include "emit.h"

/* The flag that can_migrate_task() clears once a task has passed the tests that come before "is it running?".
 */
#define ALL_PINNED 0x01

extern int LINUX_KERNEL_VERSION __kconfig;

typedef struct {
    struct task_struct *task;
    struct lb_env *balance;
    __u64 flags; /* the balance's, before the call */
} Question;

/* The arguments of can_migrate_task(), which runs with interrupts off. */
struct {
    __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
    __uint(max_entries, 1);
    __type(key, __u32);
    __type(value, Question);
} questions SEC(".maps");

static __always_inline _Bool has_cpu(const struct cpumask *mask, __u32 cpu)
{
    __u64 word;
    bpf_probe_read_kernel(&word, sizeof word, (const __u64 *)mask + cpu / 64);
    return (word >> (cpu % 64)) & 1;
}

static __always_inline _Bool is_throttled_on(struct task_struct *task, __u32 cpu)
{
    if (!bpf_core_field_exists(((struct cfs_rq *)0)->throttle_count))
        return 0;
    struct task_group *group = FIELD(task, sched_task_group);
    struct cfs_rq *queue;
    bpf_probe_read_kernel(&queue, sizeof queue, FIELD(group, cfs_rq) + cpu);
    return FIELD(queue, tg) == group && FIELD(queue, throttle_count) > 0;
}

/* The kernel returns only a no. The run queue is still locked, so its tests can be made again. */
static __always_inline TsVerdict explain_refusal(const Question *question)
{
    struct task_struct *task = question->task;
    struct lb_env *balance = question->balance;
    const __u32 target = FIELD(balance, dst_cpu);
    if (!has_cpu(&task->cpus_mask, target))
        return TS_VERDICT_AFFINITY;
    if (FLAG(task, on_cpu))
        return TS_VERDICT_RUNNING;
    if (!has_cpu(FIELD(task, cpus_ptr), target))
        return TS_VERDICT_MIGRATION_DISABLED;

    const _Bool failed_early = FIELD(balance, flags) & ALL_PINNED;
    if (!failed_early && (question->flags & ALL_PINNED))
        return TS_VERDICT_CACHE_HOT;
    if (is_throttled_on(task, FIELD(balance, src_cpu)) || is_throttled_on(task, target))
        return TS_VERDICT_THROTTLED;
    if (!failed_early && LINUX_KERNEL_VERSION < KERNEL_VERSION(6, 14, 0))
        return TS_VERDICT_CACHE_HOT;

    /* Newer kernels have two more tests. One at first keeps a task from a busy CPU where it would not be
     * eligible. */
    if (bpf_core_field_exists(task->se.sched_delayed) && FIELD(task, se.sched_delayed) &&
        FIELD(balance, migration_type) != bpf_core_enum_value(enum migration_type, migrate_load))
        return TS_VERDICT_ASLEEP;
    const _Bool may_be_ineligible =
        BPF_CORE_READ(balance, sd, nr_balance_failed) == 0 && BPF_CORE_READ(balance, dst_rq, nr_running) > 0;
    return failed_early || may_be_ineligible ? TS_VERDICT_OTHER : TS_VERDICT_CACHE_HOT;
}

SEC("kprobe") int BPF_KPROBE(on_question, struct task_struct *task, struct lb_env *balance)
{
    Question *question = bpf_map_lookup_elem(&questions, &(__u32){0});
    if (question)
        *question = (Question){task, balance, FIELD(balance, flags)};
    return 0;
}

SEC("kretprobe") int BPF_KRETPROBE(on_verdict, int allowed)
{
    Question *question = bpf_map_lookup_elem(&questions, &(__u32){0});
    if (!question || !question->task)
        return 0;
    struct lb_env *balance = question->balance;
    EMIT(sched_balance_task, name_of(question->task), FIELD(balance, src_cpu), FIELD(balance, dst_cpu),
         allowed ? TS_VERDICT_ALLOWED : explain_refusal(question));
    question->task = NULL;
    return 0;
}

SEC("kretprobe") int BPF_KRETPROBE(on_busiest_group, void *group)
{
    EMIT(sched_balance_group, group != NULL);
    return 0;
}
