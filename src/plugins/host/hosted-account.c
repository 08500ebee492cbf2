/* What plugins tell the account of a thread's time, and the cycles and obstacles that they get back. */
#include "analyses/cycles/cycles.h"
#include "analyses/waits/account.h"
#include "analyses/waits/lock-waits.h"
#include "analyses/waits/timers.h"
#include "plugins/host/hosting.h"

G_STATIC_ASSERT(TS_PLUGIN_NO_TIME == TS_NO_TIME);

static void collect_timers(const TsTimerSource *source, TsTrace *trace, TsTimers *timers,
                           GCancellable *cancellable)
{
    for (const GSList *link = ts_hosted(); link; link = link->next) {
        const TsAnalysis *analysis = ts_analysis(link->data, trace, cancellable);
        for (guint i = 0; analysis && i < analysis->timers->len; i++) {
            const TsPluginTimer *timer = &g_array_index(analysis->timers, TsPluginTimer, i);
            ts_timers_add(timers, &(TsTimerExpiry){timer->deadline, timer->interrupt, timer->handler_event,
                                                   timer->wake_event});
        }
    }
}

static void collect_throttles(TsTrace *trace, GArray *found, GCancellable *cancellable)
{
    for (const GSList *link = ts_hosted(); link; link = link->next) {
        const TsAnalysis *analysis = ts_analysis(link->data, trace, cancellable);
        if (analysis)
            g_array_append_vals(found, analysis->throttles->data, analysis->throttles->len);
    }
}

static void collect_lock_waits(const TsLockWaitSource *source, TsTrace *trace, TsLockWaits *waits,
                               GCancellable *cancellable)
{
    for (const GSList *link = ts_hosted(); link; link = link->next) {
        const TsAnalysis *analysis = ts_analysis(link->data, trace, cancellable);
        for (guint i = 0; analysis && i < analysis->lock_waits->len; i++)
            ts_lock_waits_add(waits, &g_array_index(analysis->lock_waits, TsLockWait, i));
    }
}

static void collect_releases(const TsReleaseSource *source, TsTrace *trace, TsReleases *releases,
                             GCancellable *cancellable)
{
    for (const GSList *link = ts_hosted(); link; link = link->next) {
        const TsAnalysis *analysis = ts_analysis(link->data, trace, cancellable);
        for (guint i = 0; analysis && i < analysis->releases->len; i++)
            ts_releases_add(releases, &g_array_index(analysis->releases, TsRelease, i));
    }
}

void ts_register_plugin_sources(void)
{
    static const TsTimerSource timers = {collect_timers};
    static const TsThrottleSource throttles = {collect_throttles};
    static const TsLockWaitSource lock_waits = {collect_lock_waits};
    static const TsReleaseSource releases = {collect_releases};
    ts_timer_source_register(&timers);
    ts_throttle_source_register(&throttles);
    ts_lock_wait_source_register(&lock_waits);
    ts_release_source_register(&releases);
}

static void add_timer(TsPluginTrace *trace, TsPluginTimer timer)
{
    if (trace->analysis)
        ts_bulk_array_append(trace->analysis->timers, timer);
}

static void add_throttle(TsPluginTrace *trace, TsPluginPlace place, const char *kind, bool is_inferred)
{
    const TsTarget target = trace->analysis ? ts_target_of_place(trace->trace, place) : TS_NO_TARGET;
    if (!kind || target.task == TS_NO_TASK || target.range.begin == TS_NO_TIME)
        return;
    g_autofree char *name = g_utf8_make_valid(kind, -1);
    const TsThrottle throttle = {
        .range = target.range,
        .task = target.task,
        .cpu = target.cpu,
        .kind = TS_THROTTLE_PLUGIN,
        .kind_name = g_intern_string(name),
        .is_inferred = is_inferred,
        .is_open = place.end == TS_PLUGIN_NO_TIME,
        .evidence = TS_THROTTLE_BY_PLUGIN,
    };
    ts_bulk_array_append(trace->analysis->throttles, throttle);
}

static void add_lock_wait(TsPluginTrace *trace, TsPluginPlace place, int32_t holder)
{
    const TsTarget target = trace->analysis ? ts_target_of_place(trace->trace, place) : TS_NO_TARGET;
    if (target.task == TS_NO_TASK || target.range.begin == TS_NO_TIME)
        return;
    const TsTask *task = holder == place.tid ? NULL : ts_plugin_find_task(trace, holder, place.begin);
    const TsLockWait wait = {
        .range = target.range, .task = target.task, .holder = task ? task->index : TS_NO_TASK};
    ts_bulk_array_append(trace->analysis->lock_waits, wait);
}

static gint64 time_within(gint64 time, gint64 least, gint64 most)
{
    return time >= least && time <= most ? time : TS_NO_TIME;
}

static void add_release(TsPluginTrace *trace, TsPluginRelease told)
{
    const TsTask *task = ts_plugin_find_task(trace, told.tid, told.woken);
    if (!trace->analysis || !task || told.woken < trace->facts.begin || told.woken > trace->facts.end)
        return;
    const TsRelease release = {
        .task = task->index,
        .due = time_within(told.due, 0, told.woken),
        .date = time_within(told.date, 0, G_MAXINT64),
        .woken = told.woken,
        .awaited = time_within(told.awaited, trace->facts.begin, told.woken),
    };
    ts_bulk_array_append(trace->analysis->releases, release);
}

static bool cycle(TsPluginTrace *trace, int32_t tid, int64_t time, size_t index, TsPluginCycle *out)
{
    const TsTask *task = trace->is_analysed ? ts_plugin_find_task(trace, tid, time) : NULL;
    const TsCycles *cycles = task ? ts_cycles(trace->trace, trace->cancellable) : NULL;
    const TsPeriodicThread *thread = cycles ? ts_cycles_of(cycles, task->index) : NULL;
    if (!thread || index >= thread->cycles->len)
        return false;
    const TsCycle *found = &g_array_index(thread->cycles, TsCycle, index);
    *out = (TsPluginCycle){
        .release = found->release,
        .start = found->start,
        .end = found->is_open ? TS_PLUGIN_NO_TIME : found->end,
        .period = thread->period,
        .usual_response = thread->usual_response,
        .cpu = found->cpu == TS_NO_CPU ? TS_PLUGIN_NO_ID : found->cpu,
    };
    return true;
}

typedef struct {
    const TsLockWaits *locks;
    const TsWaits *waits;
    GHashTable *ns_by_task; /* to a gint64 */
    guint longest;
    gint64 longest_ns;
} Obstacles;

static guint find_obstacle(const Obstacles *obstacles, const TsPart *part)
{
    if (part->kind != TS_CAUSE_ASLEEP)
        return part->culprit;
    const TsLockWait *wait = ts_lock_waits_at(obstacles->locks, part->task, part->range.begin);
    if (!wait || wait->holder != TS_NO_TASK)
        return wait ? wait->holder : TS_NO_TASK;
    const TsWakeup *wakeup = ts_waits_wakeup_at(obstacles->waits, part->task, part->range.end);
    return wakeup ? wakeup->waker : TS_NO_TASK;
}

static void weigh_obstacle(gpointer state, const TsPart *part)
{
    Obstacles *obstacles = state;
    const guint task = find_obstacle(obstacles, part);
    if (task == TS_NO_TASK)
        return;
    gint64 *ns = g_hash_table_lookup(obstacles->ns_by_task, GUINT_TO_POINTER(task));
    if (!ns) {
        ns = g_new0(gint64, 1);
        g_hash_table_insert(obstacles->ns_by_task, GUINT_TO_POINTER(task), ns);
    }
    *ns += part->range.end - part->range.begin;
    if (*ns > obstacles->longest_ns) {
        obstacles->longest = task;
        obstacles->longest_ns = *ns;
    }
}

static int32_t longest_obstacle(TsPluginTrace *trace, TsPluginPlace place)
{
    const TsTarget target = trace->is_analysed ? ts_target_of_place(trace->trace, place) : TS_NO_TARGET;
    if (target.task == TS_NO_TASK || target.range.begin == TS_NO_TIME)
        return TS_PLUGIN_NO_ID;
    const TsAccounts *accounts = ts_accounts(trace->trace, trace->cancellable);
    g_autoptr(GHashTable) ns_by_task = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Obstacles obstacles = {.locks = ts_lock_waits(trace->trace, trace->cancellable),
                           .waits = ts_waits(trace->trace, trace->cancellable),
                           .ns_by_task = ns_by_task,
                           .longest = TS_NO_TASK};
    if (accounts && obstacles.locks && obstacles.waits)
        ts_account(accounts, target.task, target.range,
                   (TsPartSink){.add = weigh_obstacle, .state = &obstacles});
    return obstacles.longest == TS_NO_TASK ? TS_PLUGIN_NO_ID
                                           : ts_trace_schedule(trace->trace)->tasks[obstacles.longest]->tid;
}

void ts_host_fill_account(TsPluginHost *host)
{
    host->add_timer = add_timer;
    host->add_throttle = add_throttle;
    host->add_lock_wait = add_lock_wait;
    host->add_release = add_release;
    host->cycle = cycle;
    host->longest_obstacle = longest_obstacle;
}
