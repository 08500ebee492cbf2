/* Hotplug, interrupts, power states and IPIs. */
#pragma once

#include "skips.bpf.h"

WATCHED_TRACEPOINT(cpuhp_enter, unsigned int cpu, int target, int step)
{
    return EMIT(cpuhp_enter, cpu, target, step);
}

TRACEPOINT(irq_handler_entry, int irq, struct irqaction *action)
{
    PAYLOAD(irq_handler_entry, irq);
    bpf_probe_read_kernel_str(payload.name, sizeof payload.name, FIELD(action, name));
    return emit(TS_EVENT_irq_handler_entry, &payload, sizeof payload, NULL);
}

TRACEPOINT(irq_handler_exit, int irq, struct irqaction *action, int result)
{
    return EMIT(irq_handler_exit, irq, result);
}

TRACEPOINT(softirq_raise, unsigned int vector)
{
    return EMIT(softirq_raise, vector);
}

#define NUMBERED_INTERRUPT(name)           \
    TRACEPOINT(name##_entry, int number)   \
    {                                      \
        return EMIT(name##_entry, number); \
    }                                      \
    TRACEPOINT(name##_exit, int number)    \
    {                                      \
        return EMIT(name##_exit, number);  \
    }

NUMBERED_INTERRUPT(softirq)
NUMBERED_INTERRUPT(local_timer)
NUMBERED_INTERRUPT(reschedule)
NUMBERED_INTERRUPT(call_function)
NUMBERED_INTERRUPT(call_function_single)
NUMBERED_INTERRUPT(irq_work)

WATCHED_TRACEPOINT(cpu_frequency, unsigned int khz, unsigned int cpu)
{
    return EMIT(cpu_frequency, khz, cpu);
}

TRACEPOINT(cpu_idle, unsigned int state, unsigned int cpu)
{
    return EMIT(cpu_idle, state, cpu);
}

TRACEPOINT(cpu_idle_miss, unsigned int cpu, unsigned int state, _Bool below)
{
    return EMIT(cpu_idle_miss, cpu, state, below);
}

WATCHED_TRACEPOINT(ipi_send_cpu, unsigned int cpu, TsCodeAddress callsite, TsCodeAddress callback)
{
    return EMIT(ipi_send_cpu, cpu, callsite, callback);
}

WATCHED_TRACEPOINT(ipi_send_cpumask, const struct cpumask *targets, TsCodeAddress callsite,
                   TsCodeAddress callback)
{
    PAYLOAD(ipi_send_cpumask, .callsite = callsite, .callback = callback);
    read_mask(&payload.cpumask, targets);
    return emit(TS_EVENT_ipi_send_cpumask, &payload, sizeof payload, NULL);
}
