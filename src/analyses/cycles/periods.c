#include "analyses/cycles/periods.h"

#include "base/range.h"
#include "query/durations.h"

/* An interval within this part of the period is regular. */
#define TOLERANCE_PARTS 10

/* A timer tells what the program meant. Wake-ups may be regular by chance, so they need more proof. */
#define FEWEST_REGULAR_TIMERS 2
#define FEWEST_REGULAR_WAKEUPS 9
#define LONGEST_BURST_NS 10000000

static gint64 time_of(const TsRelease *release)
{
    return release->due != TS_NO_TIME ? release->due : release->woken;
}

static gint64 interval_of(const TsRelease *earlier, const TsRelease *later)
{
    if (earlier->date != TS_NO_TIME && later->date != TS_NO_TIME)
        return ts_time_add(later->date, 0) - ts_time_add(earlier->date, 0);
    return ts_time_add(time_of(later), 0) - ts_time_add(time_of(earlier), 0);
}

static gboolean is_regular(gint64 interval, gint64 period)
{
    return interval > 0 && ABS(interval - period) <= period / TOLERANCE_PARTS;
}

gboolean ts_releases_keep_step(const TsRelease *earlier, const TsRelease *later, gint64 period)
{
    const gint64 interval = interval_of(earlier, later);
    const gint64 beyond = interval % period;
    return interval > period / 2 && MIN(beyond, period - beyond) <= period / TOLERANCE_PARTS;
}

static void drop_extras(TsBulkArray *releases, gint64 period)
{
    TsRelease *items = (TsRelease *)releases->data;
    guint n = 1;
    for (guint i = 1, on_time = 1; i < releases->len; i++) {
        on_time = MAX(on_time, i);
        while (on_time < releases->len &&
               interval_of(&items[n - 1], &items[on_time]) < period - period / TOLERANCE_PARTS)
            on_time++;
        if (on_time < releases->len && is_regular(interval_of(&items[n - 1], &items[on_time]), period))
            i = on_time;
        items[n++] = items[i];
    }
    releases->len = n;
}

/* Whether the CPU that the task was woken for may have had releases that the trace lacks. */
static gboolean spans_gap(const TsSchedule *schedule, const TsRelease *earlier, const TsRelease *later)
{
    const TsSpans *states = &schedule->tasks[earlier->task]->states;
    const guint span = ts_spans_at(states, earlier->woken);
    const guint cpu = span == TS_NO_SPAN ? TS_NO_REF : states->values[span].ref;
    return cpu < schedule->n_cpus &&
           ts_coverage_first_unseen(schedule->coverage, cpu, earlier->woken, later->woken) != TS_NO_TIME;
}

gint64 ts_find_period(const TsSchedule *schedule, TsBulkArray *releases, TsReleaseKind kind)
{
    const guint fewest = kind == TS_RELEASED_BY_WAKEUP ? FEWEST_REGULAR_WAKEUPS : FEWEST_REGULAR_TIMERS;
    if (releases->len <= fewest)
        return 0;
    const TsRelease *items = (const TsRelease *)releases->data;
    g_autoptr(TsBulkArray) intervals = ts_durations_new();
    for (guint i = 1; i < releases->len; i++) {
        const gint64 interval = MAX(interval_of(&items[i - 1], &items[i]), 0);
        if (!spans_gap(schedule, &items[i - 1], &items[i]))
            ts_bulk_array_append(intervals, interval);
    }
    if (intervals->len < fewest)
        return 0;
    const TsSummary summary = ts_durations_summarise(intervals);
    const gint64 period = summary.p50;
    gsize n_regular = 0;
    TS_FOR_EACH (const gint64, interval, intervals)
        n_regular += is_regular(*interval, period);
    const gboolean is_usual = kind == TS_RELEASED_BY_WAKEUP ? 4 * n_regular >= 3 * (gsize)intervals->len
                                                            : 2 * n_regular > intervals->len;
    /* Tasks that hand work back and forth do so regularly too, but only in bursts. */
    const long double regular_ns = (long double)n_regular * period;
    const gboolean is_burst =
        kind == TS_RELEASED_BY_WAKEUP && regular_ns < MAX(summary.total / 4, LONGEST_BURST_NS);
    if (n_regular < fewest || !is_usual || is_burst)
        return 0;
    drop_extras(releases, period);
    return period;
}
