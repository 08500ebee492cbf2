/* Tells the host of releases, and lists the cycles that it finds from them. */
#include "analysis.h"

/* The cycles of a loop that falls ever further behind overlap, so all their obstacles would take quadratic
 * time. */
enum {
    DEEPEST_BACKLOG = 100,
    ALWAYS_EXPLAINED_ROWS = 100,
};

const TsPluginColumn oob_cycle_columns[] = {
    {"ts_ns", N_("Due"), TS_PLUGIN_COLUMN_TIME},
    {"tid", N_("TID"), TS_PLUGIN_COLUMN_ID},
    {"comm", N_("Thread"), TS_PLUGIN_COLUMN_TASK_NAME},
    {"cpu", N_("CPU"), TS_PLUGIN_COLUMN_ID, TS_PLUGIN_DETAIL},
    {"period_ns", N_("Period"), TS_PLUGIN_COLUMN_DURATION, 0,
     N_("The median time between the thread’s cycles")},
    {"response_ns", N_("Took"), TS_PLUGIN_COLUMN_DURATION, 0, N_("From the deadline to the cycle’s end")},
    {"usual_response_ns", N_("Usually"), TS_PLUGIN_COLUMN_DURATION, 0, N_("The median of the thread’s cycles")},
    {"overruns", N_("Overruns"), TS_PLUGIN_COLUMN_COUNT, 0,
     N_("Periods that began before the cycle had ended")},
    {"wait_ns", N_("Started after"), TS_PLUGIN_COLUMN_DURATION, 0, N_("From the deadline to running")},
    {"oob_run_ns", N_("Running"), TS_PLUGIN_COLUMN_DURATION, 0, N_("Out of band, interrupts included")},
    {"irq_ns", N_("Interrupts"), TS_PLUGIN_COLUMN_DURATION, 0, N_("A part of the time running")},
    {"behind_comm", N_("Behind"), TS_PLUGIN_COLUMN_TASK_NAME, 0,
     N_("The thread that it waited for longest: one that had its CPU, or held a lock")},
    {0},
};

void cycles_release(const Analysis *analysis, Thread *thread, gint64 time, const Expiry *expiry)
{
    const TsPluginRelease release = {
        .tid = thread->tid,
        .due = expiry ? expiry->deadline : NO_TIME,
        .date = expiry ? expiry->date : NO_TIME,
        .woken = time,
        .awaited = thread->awaited,
    };
    host->add_release(analysis->trace, release);
    thread->awaited = NO_TIME;
    if (release.due != NO_TIME && release.date != NO_TIME) {
        thread->due = release.due;
        thread->date = release.date;
    }
}

/* Its next cycle begins at once, and was due as long after the last one as their dates are apart. */
void cycles_miss(const Analysis *analysis, Thread *thread, TsPluginPlace place, gint64 date)
{
    const gboolean is_later = thread->date >= 0 && date >= thread->date;
    const TsPluginRelease release = {
        .tid = thread->tid,
        .due = is_later ? later(thread->due, date - thread->date) : NO_TIME,
        .date = date,
        .woken = place.begin,
        .awaited = place.begin,
    };
    host->add_release(analysis->trace, release);
    thread->awaited = NO_TIME;
    g_array_append_val(thread->misses, place);
}

void cycles_list(TsPluginTrace *trace, const Thread *thread, GArray *cycles)
{
    Cycle cycle = {thread};
    for (size_t i = 0; host->cycle(trace, thread->tid, thread->met, i, &cycle.own); i++) {
        TsPluginCycle earlier;
        cycle.is_deep_in_backlog =
            i >= DEEPEST_BACKLOG &&
            host->cycle(trace, thread->tid, thread->met, i - DEEPEST_BACKLOG, &earlier) &&
            earlier.start > cycle.own.release;
        const gint64 time = cycle.own.start != NO_TIME ? cycle.own.start : cycle.own.release;
        g_array_append_vals(cycles, &cycle,
                            time >= thread->met && (thread->gone == NO_TIME || time < thread->gone));
    }
}

static TsPluginPlace place_of(const Cycle *cycle)
{
    return (TsPluginPlace){cycle->own.release, cycle->own.end, cycle->thread->tid, cycle->own.cpu};
}

static gint64 response_of(const Cycle *cycle)
{
    return length_of(place_of(cycle));
}

gint64 cycle_overruns(const Cycle *cycle)
{
    return cycle->own.end == NO_TIME ? NO_VALUE : MAX(response_of(cycle) - 1, 0) / cycle->own.period;
}

static GArray *list_all(const Analysis *analysis, TsPluginTrace *trace)
{
    GArray *cycles = g_array_new(FALSE, FALSE, sizeof(Cycle));
    for (guint i = 0; i < analysis->threads->len; i++)
        cycles_list(trace, analysis->threads->pdata[i], cycles);
    return cycles;
}

void oob_conclude(const void *state, TsPluginTrace *trace)
{
    g_autoptr(GArray) cycles = list_all(state, trace);
    for (guint i = 0; i < cycles->len; i++) {
        const Cycle *cycle = &g_array_index(cycles, Cycle, i);
        if (cycle_overruns(cycle) <= 0)
            continue;
        const gint64 missed = cycle->own.release + cycle->own.period;
        host->add_mark(trace, &dialect.lanes.overruns,
                       (TsPluginPlace){missed, missed, cycle->thread->tid, NO_ID}, _("Overrun"), 0);
    }
}

static double excess_of(const Cycle *cycle)
{
    return (double)(response_of(cycle) - cycle->own.usual_response) / (double)cycle->own.period;
}

/* By overruns, then by the time beyond the usual, as a share of the period. */
static int compare_cycles(gconstpointer a, gconstpointer b)
{
    if (cycle_overruns(a) != cycle_overruns(b) || cycle_overruns(a) == NO_VALUE)
        return COMPARE(cycle_overruns(b), cycle_overruns(a));
    return COMPARE(excess_of(b), excess_of(a));
}

static void add_row(const Analysis *analysis, TsPluginTable *table, const Cycle *cycle, guint row)
{
    TsPluginTrace *trace = host->trace_of(table);
    const Thread *thread = cycle->thread;
    const TsPluginCycle *own = &cycle->own;
    const gboolean has_ended = own->end != NO_TIME;
    TsPluginPlace known = place_of(cycle);
    known.end = MAX(MAX(own->release, own->start), own->end);
    const gint32 behind = cycle->is_deep_in_backlog && row >= ALWAYS_EXPLAINED_ROWS
                              ? NO_ID
                              : host->longest_obstacle(trace, known);
    const TsPluginCell cells[] = {
        ts_plugin_integer(own->release),
        ts_plugin_integer(thread->tid),
        ts_plugin_text(thread->name),
        ts_plugin_integer_if(own->cpu != NO_ID, own->cpu),
        ts_plugin_integer(own->period),
        cell_of(response_of(cycle)),
        ts_plugin_integer_if(own->usual_response >= 0, own->usual_response),
        cell_of(cycle_overruns(cycle)),
        cell_of(has_ended && analysis->has_resumes ? length_of((TsPluginPlace){own->release, own->start})
                                                   : NO_VALUE),
        cell_of(has_ended ? runs_time(thread, own->start, own->end) : NO_VALUE),
        cell_of(has_ended && analysis->has_interrupts ? runs_interrupt_time(thread, own->start, own->end)
                                                      : NO_VALUE),
        ts_plugin_text(behind == NO_ID ? NULL : host->task_name(trace, behind, own->release)),
    };
    host->add_row(table, cells, place_of(cycle));
}

void oob_list_cycles(const void *state, TsPluginTable *table, int64_t begin, int64_t end)
{
    const Analysis *analysis = state;
    g_autoptr(GArray) cycles = list_all(analysis, host->trace_of(table));
    g_array_sort(cycles, compare_cycles);
    for (guint i = 0, n_rows = 0; i < cycles->len; i++) {
        const Cycle *cycle = &g_array_index(cycles, Cycle, i);
        if (wants(table, place_of(cycle)))
            add_row(analysis, table, cycle, n_rows++);
    }
    if (cycles->len == 0)
        host->add_note(table, _("No thread is woken by a timer at regular intervals, three times or more."));
    else if (!analysis->has_resumes)
        host->add_note(table, _("Without the core’s wake-up events, a cycle is counted from its switch-in."));
}
