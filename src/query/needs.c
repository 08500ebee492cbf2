#include "query/needs.h"

#include "analyses/interrupts/interrupts.h"
#include "analyses/power/power.h"
#include "analyses/waits/inheritance.h"
#include "analyses/waits/stacks.h"

#include <glib/gi18n-lib.h>

typedef struct {
    const char *title;
    const char *events;
    /* What each tracer takes beyond the scheduler's events; NULL where it is not the one to suggest. */
    const char *trace_cmd;
    const char *lttng;
    const char *perf;
    const char *recorder;
} Need;

static const Need needs[TS_N_NEEDS] = {
    [TS_NEED_SWITCHES] = {N_("Context switches"), "sched_switch", "", "", "", ""},
    [TS_NEED_WAKEUPS] = {N_("Wake-ups"), "sched_waking, sched_wakeup", "", "", "", ""},
    [TS_NEED_INTERRUPTS] = {N_("Interrupts"), "irq_handler_entry, softirq_entry", " -e irq", ",irq_*",
                            " -e 'irq:*'", ""},
    [TS_NEED_STACKS] = {N_("Kernel stacks"), "kernel_stack", " -T", NULL, " -g", " --stacks"},
    [TS_NEED_TIMERS] = {N_("Timers"), "hrtimer_start, hrtimer_expire_entry, hrtimer_expire_exit",
                        " -e 'hrtimer_*'", ",timer_hrtimer_*", " -e 'timer:hrtimer_*'", NULL},
    [TS_NEED_IDLE_STATES] = {N_("Idle states"), "cpu_idle", " -e cpu_idle", ",power_cpu_idle",
                             " -e power:cpu_idle", ""},
    [TS_NEED_FREQUENCIES] = {N_("CPU frequency"), "cpu_frequency", " -e cpu_frequency", ",power_cpu_frequency",
                             " -e power:cpu_frequency", ""},
    [TS_NEED_INHERITANCE] = {N_("Priority inheritance"), TS_INHERITANCE_EVENTS, "", "", "", NULL},
};

/* x86 has events of its own for the timer and the other vectors. perf may not sample all of them. */
static const Need x86_interrupts = {NULL,
                                    NULL,
                                    " -e irq -e irq_vectors",
                                    ",irq_*,x86_irq_vectors_*",
                                    " -e 'irq:*' -e 'irq_vectors:local_timer_*'",
                                    ""};

/* So has PowerPC, but LTTng has no probes for them. */
static const Need powerpc_interrupts = {
    .trace_cmd = " -e irq -e 'powerpc:timer_interrupt_*'",
    .lttng = ",irq_*",
    .perf = " -e 'irq:*' -e 'powerpc:timer_interrupt_*'",
    .recorder = "",
};

static const Need *find_ways(TsNeed need, const char *machine)
{
    if (need == TS_NEED_INTERRUPTS && g_strcmp0(machine, "x86_64") == 0)
        return &x86_interrupts;
    if (need == TS_NEED_INTERRUPTS && machine && g_str_has_prefix(machine, "ppc"))
        return &powerpc_interrupts;
    return &needs[need];
}

gboolean ts_need_is_met(TsTrace *trace, TsNeed need)
{
    const TsStore *store = ts_trace_store(trace);
    const TsEvidence evidence = ts_trace_schedule(trace)->evidence;
    switch (need) {
    case TS_NEED_SWITCHES:
        return (evidence & (TS_HAS_SWITCHES | TS_HAS_FOREIGN_SWITCHES)) != 0;
    case TS_NEED_WAKEUPS:
        return (evidence & (TS_HAS_WAKEUPS | TS_HAS_FOREIGN_WAKEUPS)) != 0;
    case TS_NEED_INTERRUPTS:
        return ts_has_interrupts(store);
    case TS_NEED_STACKS:
        return ts_has_stacks(store);
    case TS_NEED_TIMERS:
        return ts_store_has_event(store, "hrtimer_expire_entry|timer_hrtimer_expire_entry");
    case TS_NEED_IDLE_STATES:
        return ts_store_has_event(store, TS_IDLE_EVENTS);
    case TS_NEED_FREQUENCIES:
        return ts_store_has_event(store, TS_FREQUENCY_EVENTS);
    default:
        return ts_store_has_event(store, TS_INHERITANCE_EVENTS);
    }
}

const char *ts_need_title(TsNeed need)
{
    return _(needs[need].title);
}

const char *ts_need_events(TsNeed need)
{
    return needs[need].events;
}

char *ts_need_command(TsTrace *trace, TsNeed need)
{
    const char *tracer = ts_store_property(ts_trace_store(trace), TS_PROPERTY_TRACER);
    const char *machine = ts_store_property(ts_trace_store(trace), TS_PROPERTY_MACHINE);
    const Need *ways = find_ways(need, machine);
    if (g_strcmp0(tracer, "timeslice") == 0 && ways->recorder)
        return g_strdup_printf("sudo timeslice record -o trace --duration 5s%s", ways->recorder);
    if (g_strcmp0(tracer, "perf") == 0)
        return g_strdup_printf("sudo perf record -a -e 'sched:*'%s sleep 5", ways->perf);
    if (g_strcmp0(tracer, "lttng") == 0)
        return ways->lttng ? g_strdup_printf("sudo lttng enable-event -k 'sched_*%s'", ways->lttng)
                           : g_strdup("sudo lttng add-context -k -t callstack-kernel");
    return g_strdup_printf("sudo trace-cmd record -e sched%s sleep 5", ways->trace_cmd);
}

gboolean ts_table_require(TsTable *table, TsNeed need)
{
    if (ts_need_is_met(ts_table_trace(table), need))
        return TRUE;
    g_autofree char *command = ts_need_command(ts_table_trace(table), need);
    ts_table_set_missing(table, ts_need_events(need), command);
    return FALSE;
}
