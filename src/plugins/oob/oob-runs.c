/* A thread's runs, which the host knows from the schedule. */
#include "analysis.h"

static gint64 time_of(const TsPluginRun *run)
{
    return run->begin != NO_TIME ? run->begin : run->left;
}

static size_t count_runs_before(const Thread *thread, gint64 time)
{
    size_t low = 0;
    for (size_t high = thread->n_runs; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (time_of(&thread->runs[middle]) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A task that leaves the core and joins it again is two threads, which share its runs. */
void runs_attach(const Analysis *analysis, Thread *thread, gboolean has_been_before)
{
    thread->runs = host->runs(analysis->trace, thread->tid, thread->met, &thread->n_runs);
    const size_t n_earlier = has_been_before ? count_runs_before(thread, thread->met) : 0;
    if (n_earlier > 0) {
        thread->runs += n_earlier;
        thread->n_runs -= n_earlier;
    }
}

void runs_detach(Thread *thread)
{
    thread->n_runs = count_runs_before(thread, thread->gone);
}

static gint64 overlap(gint64 from, gint64 to, gint64 begin, gint64 end)
{
    return from == NO_TIME || to == NO_TIME ? 0 : MAX(MIN(to, end) - MAX(from, begin), 0);
}

gint64 runs_time(const Thread *thread, gint64 begin, gint64 end)
{
    gint64 ns = 0;
    for (size_t i = MAX(count_runs_before(thread, begin), 1) - 1;
         i < thread->n_runs && time_of(&thread->runs[i]) < end; i++)
        ns += overlap(thread->runs[i].begin, thread->runs[i].end, begin, end);
    return ns;
}

gint64 runs_interrupt_time(const Thread *thread, gint64 begin, gint64 end)
{
    const TsPluginPlace *interrupts = (const TsPluginPlace *)thread->interrupts->data;
    guint low = 0;
    for (guint high = thread->interrupts->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (interrupts[middle].end <= begin)
            low = middle + 1;
        else
            high = middle;
    }
    gint64 ns = 0;
    for (guint i = low; i < thread->interrupts->len && interrupts[i].begin < end; i++)
        ns += runs_time(thread, MAX(interrupts[i].begin, begin), MIN(interrupts[i].end, end));
    return ns;
}
