/* Without sched_switch, the time that the core leaves to Linux has no owner. This lane tells it from lost time,
 * and names the task where the events at both ends of a stretch agree on one. */
#include "analysis.h"

#define LABEL_SIZE 128

static void mark_until(const Analysis *analysis, gint32 number, gint64 time, gint32 tid)
{
    Cpu *cpu = &analysis->cpus[number];
    const TsPluginPlace place = {cpu->linux_since, time, NO_ID, number};
    cpu->linux_since = time;
    if (place.begin == time ||
        host->has_loss(analysis->trace, number, place.begin, time == NO_TIME ? analysis->end : time))
        return;
    const char *name = tid > 0 ? host->task_name(analysis->trace, tid, place.begin) : NULL;
    char label[LABEL_SIZE];
    if (name)
        g_snprintf(label, sizeof label, _("%s (inferred)"), name);
    host->add_mark(analysis->trace, &dialect.lanes.in_linux, place, name ? label : _("Linux"), 0);
}

/* Marks what is open up to `time`. */
static void flush(const Analysis *analysis, gint32 number, gint64 time)
{
    const Cpu *cpu = &analysis->cpus[number];
    if (cpu->linux_tid > 0)
        mark_until(analysis, number, cpu->linux_tid_seen, cpu->linux_tid);
    if (time != NO_TIME || cpu->linux_since < analysis->end)
        mark_until(analysis, number, time, NO_ID);
}

static void on_sighting(void *state, const TsPluginEvent *event)
{
    const Analysis *analysis = state;
    Cpu *cpu = cpu_of(analysis, event);
    if (!cpu || cpu->linux_since == NO_TIME)
        return;
    if (event->tid != cpu->linux_tid && (event->tid > 0 || cpu->linux_tid > 0))
        flush(analysis, event->cpu, event->time);
    cpu->linux_tid = event->tid;
    cpu->linux_tid_seen = event->time;
}

static void enter(const Analysis *analysis, const TsPluginEvent *event)
{
    Cpu *cpu = cpu_of(analysis, event);
    if (cpu && !analysis->has_linux_switches && cpu->linux_since == NO_TIME) {
        cpu->linux_since = event->time;
        cpu->linux_tid = NO_ID;
    }
}

static void on_in_band(void *state, const TsPluginEvent *event)
{
    enter(state, event);
    on_sighting(state, event);
}

void linux_switch(Analysis *analysis, const TsPluginEvent *event, gboolean to_root)
{
    Cpu *cpu = cpu_of(analysis, event);
    if (cpu->linux_since != NO_TIME) {
        on_sighting(analysis, event);
        flush(analysis, event->cpu, event->time);
        cpu->linux_since = NO_TIME;
    }
    if (to_root)
        enter(analysis, event);
}

void linux_finish(Analysis *analysis)
{
    for (gint32 cpu = 0; cpu < host->facts(analysis->trace)->n_cpus; cpu++)
        if (analysis->cpus[cpu].linux_since != NO_TIME)
            flush(analysis, cpu, NO_TIME);
}

const Rule linux_rules[] = {
    {ON_IN_BAND, on_in_band},
    {ON_OUTER_ENTRY, on_sighting},
    {ON_TIMER_EXPIRY, on_sighting},
    {0},
};

const TsPluginRule linux_handler_rules[] = {{"irq_handler_entry|irq_handler_exit", on_sighting}, {0}};
