/* A cycle lasts from a timer's deadline to the thread's last wait before the next one. */
#include "analysis.h"

enum {
    MIN_CYCLES = 3,
    TOLERANCE_PARTS = 10, /* an interval within a tenth of the period is regular */
    STRETCH_FACTOR = 2,
};

#define OVERRUN_WEIGHT 0.96
#define STRETCH_WEIGHT 0.55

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
     N_("The out-of-band thread that had the CPU until the cycle started")},
    {0},
};

static Cycle *last_cycle(const Thread *thread)
{
    return thread->cycles->len > 0 ? &g_array_index(thread->cycles, Cycle, thread->cycles->len - 1) : NULL;
}

static Reading reading_of(const Thread *thread, gint64 time)
{
    return (Reading){time, thread->run_ns, thread->irq_ns};
}

void cycles_release(Analysis *analysis, Thread *thread, gint64 time, const Expiry *expiry, gboolean is_released)
{
    const Cycle cycle = {
        .thread = thread,
        .cpu = thread->cpu,
        .is_released = is_released,
        .date = expiry ? expiry->date : NO_TIME,
        .release = reading_of(thread, expiry && expiry->deadline != NO_TIME ? expiry->deadline : time),
        .start = NO_TIME,
        .end = {NO_TIME},
    };
    g_array_append_val(thread->cycles, cycle);
    thread->first_wait.time = NO_TIME;
}

void cycles_run(Thread *thread, const TsPluginEvent *event, const Thread *prev)
{
    Cycle *cycle = last_cycle(thread);
    if (cycle && cycle->start == NO_TIME) {
        cycle->start = event->time;
        cycle->cpu = event->cpu;
        cycle->behind = prev;
    }
}

void cycles_wait(const Analysis *analysis, Thread *thread, gint64 time)
{
    Cycle *cycle = last_cycle(thread);
    if (!cycle || host->has_loss(analysis->trace, cycle->cpu, cycle->release.time, time))
        return;
    cycle->end = reading_of(thread, time);
    if (thread->first_wait.time == NO_TIME && thread->activity != ACTIVITY_LOCKED_OUT)
        thread->first_wait = cycle->end;
}

static TsPluginPlace place_of(const Cycle *cycle)
{
    return (TsPluginPlace){cycle->release.time, cycle->end.time, cycle->thread->tid, cycle->cpu};
}

static gint64 response_of(const Cycle *cycle)
{
    return length_of(place_of(cycle));
}

gint64 cycle_overruns(const Cycle *cycle)
{
    return cycle->end.time == NO_TIME ? NO_VALUE : response_of(cycle) / cycle->thread->period_ns;
}

static int compare_integers(gconstpointer a, gconstpointer b)
{
    return COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

static gint64 median_of(GArray *values)
{
    g_array_sort(values, compare_integers);
    return values->len > 0 ? g_array_index(values, gint64, (values->len - 1) / 2) : NO_VALUE;
}

static void find_period(Thread *thread)
{
    g_autoptr(GArray) intervals = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GArray) responses = g_array_new(FALSE, FALSE, sizeof(gint64));
    const Cycle *cycles = (const Cycle *)thread->cycles->data;
    for (guint i = 0; i < thread->cycles->len; i++) {
        const gint64 response = response_of(&cycles[i]);
        g_array_append_vals(responses, &response, response != NO_VALUE);
        if (i == 0)
            continue;
        const gint64 interval = cycles[i].date != NO_TIME && cycles[i - 1].date != NO_TIME
                                    ? cycles[i].date - cycles[i - 1].date
                                    : cycles[i].release.time - cycles[i - 1].release.time;
        g_array_append_val(intervals, interval);
    }
    const gint64 period = median_of(intervals);
    guint n_regular = 0;
    for (guint i = 0; period > 0 && i < intervals->len; i++) {
        const gint64 interval = g_array_index(intervals, gint64, i);
        n_regular += interval > 0 && ABS(interval - period) <= period / TOLERANCE_PARTS;
    }
    if (n_regular >= MIN_CYCLES - 1 && 2 * n_regular > intervals->len) {
        thread->period_ns = period;
        thread->usual_response_ns = median_of(responses);
    }
}

/* By overruns, then by the time beyond the usual, as a share of the period. */
static int compare_cycles(gconstpointer a, gconstpointer b)
{
    const Cycle *x = *(const Cycle *const *)a;
    const Cycle *y = *(const Cycle *const *)b;
    if (cycle_overruns(x) != cycle_overruns(y) || cycle_overruns(x) == NO_VALUE)
        return COMPARE(cycle_overruns(y), cycle_overruns(x));
    return COMPARE((double)(response_of(y) - y->thread->usual_response_ns) / y->thread->period_ns,
                   (double)(response_of(x) - x->thread->usual_response_ns) / x->thread->period_ns);
}

static void report_overruns(const Analysis *analysis, const Cycle *worst, gint64 overruns)
{
    const Thread *thread = worst->thread;
    const guint count = MIN(overruns, G_MAXINT);
    g_autofree char *text = g_strdup_printf(
        ngettext("%1$s overran its period of %2$s: a cycle took %3$s",
                 "%1$s overran its period of %2$s %4$u times: the worst cycle took %3$s", count),
        thread->name, duration_text(thread->period_ns).text, duration_text(response_of(worst)).text, count);
    host->add_finding(analysis->trace, &dialect.reports.cycles, place_of(worst), OVERRUN_WEIGHT, text);
}

static void report_stretch(const Analysis *analysis, const Cycle *cycle)
{
    if (cycle_overruns(cycle) != 0 || response_of(cycle) / STRETCH_FACTOR <= cycle->thread->usual_response_ns)
        return;
    g_autofree char *text = g_strdup_printf(_("A cycle of %s took %s, against the usual %s"),
                                            cycle->thread->name, duration_text(response_of(cycle)).text,
                                            duration_text(cycle->thread->usual_response_ns).text);
    host->add_finding(analysis->trace, &dialect.reports.cycles, place_of(cycle), STRETCH_WEIGHT, text);
}

static void rank(Analysis *analysis, const Thread *thread)
{
    const Cycle *worst = NULL;
    gint64 overruns = 0;
    for (guint i = 0; i < thread->cycles->len; i++) {
        const Cycle *cycle = &g_array_index(thread->cycles, Cycle, i);
        g_array_append_val(analysis->ranked_cycles, cycle);
        if (cycle_overruns(cycle) <= 0)
            continue;
        overruns += cycle_overruns(cycle);
        worst = worst && response_of(worst) >= response_of(cycle) ? worst : cycle;
        const gint64 missed = cycle->release.time + thread->period_ns;
        host->add_mark(analysis->trace, &dialect.lanes.overruns,
                       (TsPluginPlace){missed, missed, thread->tid, NO_ID}, _("Overrun"), 0);
    }
    if (worst)
        report_overruns(analysis, worst, overruns);
}

void cycles_finish(Analysis *analysis)
{
    for (guint i = 0; i < analysis->threads->len; i++) {
        Thread *thread = analysis->threads->pdata[i];
        if (thread->cycles->len == 0)
            continue;
        /* No next cycle bounds the last, and what follows its first wait may be the thread's shutdown. */
        last_cycle(thread)->end = thread->first_wait;
        find_period(thread);
        if (thread->period_ns != NO_VALUE)
            rank(analysis, thread);
    }
    g_array_sort(analysis->ranked_cycles, compare_cycles);
    if (analysis->ranked_cycles->len > 0)
        report_stretch(analysis, g_array_index(analysis->ranked_cycles, const Cycle *, 0));
}

void oob_list_cycles(const void *state, TsPluginTable *table, int64_t begin, int64_t end)
{
    const Analysis *analysis = state;
    for (guint i = 0; i < analysis->ranked_cycles->len; i++) {
        const Cycle *cycle = g_array_index(analysis->ranked_cycles, const Cycle *, i);
        const Thread *thread = cycle->thread;
        const gboolean has_ended = cycle->end.time != NO_TIME;
        if (!host->wants(table, cycle->release.time, thread->tid, cycle->cpu))
            continue;
        const TsPluginCell cells[] = {
            ts_plugin_integer(cycle->release.time),
            ts_plugin_integer(thread->tid),
            ts_plugin_text(thread->name),
            ts_plugin_integer_if(cycle->cpu != NO_ID, cycle->cpu),
            ts_plugin_integer(thread->period_ns),
            cell_of(response_of(cycle)),
            cell_of(thread->usual_response_ns),
            cell_of(cycle_overruns(cycle)),
            cell_of(has_ended && cycle->is_released
                        ? length_of((TsPluginPlace){cycle->release.time, cycle->start})
                        : NO_VALUE),
            ts_plugin_integer_if(has_ended, cycle->end.run_ns - cycle->release.run_ns),
            ts_plugin_integer_if(has_ended && analysis->has_interrupts,
                                 cycle->end.irq_ns - cycle->release.irq_ns),
            ts_plugin_text(cycle->behind ? cycle->behind->name : NULL),
        };
        host->add_row(table, cells, place_of(cycle));
    }
    if (analysis->ranked_cycles->len == 0)
        host->add_note(table, _("No thread is woken by a timer at regular intervals, three times or more."));
    else if (!analysis->has_resumes)
        host->add_note(table, _("Without the core’s wake-up events, a cycle is counted from its switch-in."));
}
