/* The load balancer's phases and state. One pair of probes serves all phases; its cookie says which. */
#pragma once

#include "skips.bpf.h"

#define MAX_DOMAIN_LEVELS 8
#define SCHED_SOFTIRQ 7

/* When the balancer's softirq began on this CPU, until its probe has fired; else 0. */
struct {
    __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
    __uint(max_entries, 1);
    __type(key, __u32);
    __type(value, __u64);
} unprobed_softirqs SEC(".maps");

static __always_inline __u64 swap_unprobed_softirq(__u64 time)
{
    __u64 *began = bpf_map_lookup_elem(&unprobed_softirqs, &(__u32){0});
    if (!began)
        return 0;
    const __u64 old = *began;
    *began = time;
    return old;
}

static __always_inline void sample_state(struct rq *rq)
{
    /* An isolated CPU is balanced by nobody, and its root domain would only disturb the real one's curve. */
    if (!FIELD(rq, sd))
        return;
    const struct root_domain *domain = FIELD(rq, rd);
    const struct root_domain___before_6_10 *old = (const void *)domain;
    const __u32 overloaded =
        bpf_core_field_exists(domain->overloaded) ? FLAG(domain, overloaded) : FLAG(old, overload);
    EMIT_CHANGED(sched_overloaded, domain, overloaded);
    EMIT_CHANGED(sched_overutilized, domain, FLAG(domain, overutilized));
    EMIT_CHANGED(sched_misfit, rq, FIELD(rq, cpu), FIELD(rq, misfit_task_load));
}

static __always_inline void sample_intervals(struct rq *rq, int idle)
{
    const _Bool busy = idle != bpf_core_enum_value(enum cpu_idle_type, CPU_IDLE);
    const struct sched_domain *domain = FIELD(rq, sd);
    for (int depth = 0; depth < MAX_DOMAIN_LEVELS && domain; depth++, domain = FIELD(domain, parent))
        EMIT_CHANGED(sched_balance_interval, domain, FIELD(rq, cpu), FIELD(domain, level),
                     FIELD(domain, balance_interval) * (busy ? FIELD(domain, busy_factor) : 1));
}

SEC("kprobe") int on_phase_entry(struct pt_regs *registers)
{
    const TsPhase phase = bpf_get_attach_cookie(registers);
    const unsigned long first = PT_REGS_PARM1(registers);
    const unsigned long second = PT_REGS_PARM2(registers);
    const unsigned long third = PT_REGS_PARM3(registers);
    if (phase == TS_PHASE_RUN_REBALANCE_DOMAINS) {
        swap_unprobed_softirq(0);
        note_skips(TS_EVENT_sched_balance_entry);
        note_skips(TS_EVENT_sched_balance_exit);
        note_skips(TS_EVENT_sched_balance_group);
        note_skips(TS_EVENT_sched_balance_task);
    }
    if (phase == TS_PHASE_LOAD_BALANCE) {
        EMIT(sched_balance_entry, phase, first, FIELD((struct sched_domain *)third, level));
        sample_state((struct rq *)second);
    } else if (phase == TS_PHASE_REBALANCE_DOMAINS) {
        struct rq *rq = (struct rq *)first;
        EMIT(sched_balance_entry, phase, FIELD(rq, cpu), -1);
        sample_state(rq);
        sample_intervals(rq, second);
    } else {
        EMIT(sched_balance_entry, phase, bpf_get_smp_processor_id(), -1);
    }
    return 0;
}

SEC("kretprobe") int on_phase_exit(struct pt_regs *registers)
{
    const TsPhase phase = bpf_get_attach_cookie(registers);
    EMIT(sched_balance_exit, phase, phase == TS_PHASE_LOAD_BALANCE ? PT_REGS_RC(registers) : -1);
    return 0;
}

/* No kprobe fires in a softirq that has interrupted another kprobe, and the kernel keeps no count of that by
 * CPU. */
TRACEPOINT(balance_softirq_entry, unsigned int vector)
{
    if (vector == SCHED_SOFTIRQ)
        swap_unprobed_softirq(bpf_ktime_get_ns());
    return 0;
}

TRACEPOINT(balance_softirq_exit, unsigned int vector)
{
    const __u64 began = vector == SCHED_SOFTIRQ ? swap_unprobed_softirq(0) : 0;
    if (began)
        write_skips(TS_EVENT_sched_balance_entry, began, 1);
    return 0;
}

TRACEPOINT(sched_overutilized_tp, struct root_domain *domain, _Bool overutilized)
{
    EMIT_CHANGED(sched_overutilized, domain, overutilized);
    return 0;
}
