#include "view/activity.h"

#include "base/bulk-array.h"
#include "base/sort.h"

#include <math.h>

typedef struct {
    const GArray *members;
    TsCounter *counter;
    guint peak;
} Activity;

static void free_activity(gpointer data)
{
    ts_counter_free(((Activity *)data)->counter);
    g_free(data);
}

static void add_runs(const TsSpans *states, TsRange range, TsBulkArray *begins, TsBulkArray *ends)
{
    for (guint i = ts_spans_seek(states, range.begin); i < states->n && states->times[i] < range.end; i++) {
        const TsRange run = {MAX(states->times[i], range.begin), MIN(states->times[i + 1], range.end)};
        if (ts_span_is_running(states->values[i]) && run.begin < run.end) {
            ts_bulk_array_append(begins, run.begin);
            ts_bulk_array_append(ends, run.end);
        }
    }
}

static void count_running(Activity *activity, const TsSchedule *schedule, gint64 *begins, gint64 *ends,
                          guint n_runs)
{
    ts_sort_integers(begins, n_runs);
    ts_sort_integers(ends, n_runs);
    activity->counter = ts_counter_new();
    if (n_runs == 0 || begins[0] > schedule->begin)
        ts_counter_append(activity->counter, schedule->begin, 0);
    for (guint n_begun = 0, n_ended = 0; n_ended < n_runs;) {
        const gint64 time = n_begun < n_runs ? MIN(begins[n_begun], ends[n_ended]) : ends[n_ended];
        while (n_begun < n_runs && begins[n_begun] == time)
            n_begun++;
        while (n_ended < n_runs && ends[n_ended] == time)
            n_ended++;
        ts_counter_append(activity->counter, time, n_begun - n_ended);
        activity->peak = MAX(activity->peak, n_begun - n_ended);
    }
    ts_counter_close(activity->counter, schedule->end);
}

static gboolean load(TsLane *lane, GCancellable *cancellable)
{
    Activity *activity = lane->data;
    const TsSchedule *schedule = ts_trace_schedule(lane->trace);
    const TsCgroups *cgroups = ts_cgroups(lane->trace, cancellable);
    g_autoptr(TsBulkArray) begins = TS_BULK_ARRAY_OF(gint64);
    g_autoptr(TsBulkArray) ends = TS_BULK_ARRAY_OF(gint64);
    TS_FOR_EACH (const guint, task, activity->members) {
        if (g_cancellable_is_cancelled(cancellable))
            return FALSE;
        const TsCgroupStays stays = ts_cgroup_stays(cgroups, *task);
        for (guint i = 0; i < stays.n; i++)
            if (!lane->owner.cgroup || stays.items[i].path == lane->owner.cgroup)
                add_runs(&schedule->tasks[*task]->states, ts_cgroup_stay_range(stays, i), begins, ends);
    }
    count_running(activity, schedule, (gint64 *)begins->data, (gint64 *)ends->data, begins->len);
    ts_lane_add_curve(lane, activity->counter, NULL, TS_CURVE_FILLED);
    return TRUE;
}

TsLane *ts_list_activity(GPtrArray *lanes, TsTrace *trace, TsSubject group, const char *title,
                         const GArray *members)
{
    TsLane *lane = ts_list_lane(lanes, trace, group, TS_LANE_CURVES, "activity", title, NULL);
    lane->load = load;
    lane->data = TS_NEW(Activity, .members = members);
    lane->free_data = free_activity;
    return lane;
}

guint ts_activity_count_members(const TsLane *lane)
{
    return ((const Activity *)lane->data)->members->len;
}

const TsCounter *ts_activity_counter(const TsLane *lane)
{
    return ((const Activity *)lane->data)->counter;
}

guint ts_activity_peak(const TsLane *lane)
{
    return ((const Activity *)lane->data)->peak;
}

gint64 ts_activity_running_ns(const TsLane *lane, TsRange range)
{
    const TsSchedule *schedule = ts_trace_schedule(lane->trace);
    const TsRange part = {MAX(range.begin, schedule->begin), MIN(range.end, schedule->end)};
    if (part.end <= part.begin)
        return 0;
    const double mean = ts_counter_mean(ts_activity_counter(lane), part.begin, part.end);
    return llround(fmin(mean * (double)ts_range_length(part), 2.0 * TS_TIME_LIMIT));
}
