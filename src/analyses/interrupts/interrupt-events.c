#include "analyses/interrupts/interrupt-events.h"

#define LTTNG_VECTOR_PREFIX "x86_irq_vectors_"

static const struct {
    TsInterruptEventKind kind;
    const char *stems;
    const char *field; /* that it must have, where the name alone could be another event's */
} kinds[] = {
    {TS_INTERRUPT_EVENT_HARD, "irq_handler"},
    {TS_INTERRUPT_EVENT_SOFT, "softirq|irq_softirq"},
    {TS_INTERRUPT_EVENT_IPI, "ipi"},
    {TS_INTERRUPT_EVENT_VECTOR,
     "local_timer|reschedule|call_function|call_function_single|irq_work|spurious_apic|"
     "error_apic|x86_platform_ipi|threshold_apic|deferred_error_apic|thermal_apic"},
    /* PowerPC. Its "irq" is the external interrupt, around the handlers of the line. */
    {TS_INTERRUPT_EVENT_VECTOR, "timer_interrupt"},
    {TS_INTERRUPT_EVENT_VECTOR, "doorbell|irq", "regs|pt_regs"},
};

TsInterruptEvent ts_interrupt_event_of(const TsClass *klass)
{
    const char *name = ts_class_short_name(klass);
    if (g_str_has_prefix(name, LTTNG_VECTOR_PREFIX))
        name += strlen(LTTNG_VECTOR_PREFIX);
    const char *suffix = strrchr(name, '_');
    if (!suffix || !ts_spellings_contain("_entry|_exit", suffix) || klass->count == 0 ||
        !ts_class_is_from_kernel(klass))
        return (TsInterruptEvent){TS_INTERRUPT_EVENT_NONE};

    g_autofree char *stem = g_strndup(name, suffix - name);
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (ts_spellings_contain(kinds[i].stems, stem) &&
            (!kinds[i].field || ts_class_find_field(klass, kinds[i].field)))
            return (TsInterruptEvent){kinds[i].kind, g_str_equal(suffix, "_exit"), {name, suffix - name}};
    }
    return (TsInterruptEvent){TS_INTERRUPT_EVENT_NONE};
}

const char *ts_softirq_name(gint64 vector)
{
    static const char *const names[] = {"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                        "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};
    return vector >= 0 && vector < (gint64)G_N_ELEMENTS(names) ? names[vector] : NULL;
}

gboolean ts_interrupt_name_is_timer(const char *name)
{
    return ts_spellings_contain("local_timer|TIMER|HRTIMER|timer|arch_timer|arch_mem_timer|twd|riscv-timer|"
                                "timer_interrupt|Timer broadcast interrupts",
                                name);
}
