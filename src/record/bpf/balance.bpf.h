/* The load balancer's phases and state. One pair of probes serves all phases; its cookie says which. */
#pragma once

#include "emit.h"

#define MAX_DOMAIN_LEVELS 8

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

TRACEPOINT(sched_overutilized_tp, struct root_domain *domain, _Bool overutilized)
{
    EMIT_CHANGED(sched_overutilized, domain, overutilized);
    return 0;
}
