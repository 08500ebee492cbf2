#include "analyses/waits/wait-findings.h"

#include "analyses/waits/explain.h"
#include "analyses/waits/wait-selection.h"
#include "base/ordering.h"
#include "base/units.h"
#include "model/housekeeping.h"
#include "query/durations.h"

#define N_FINDINGS 3
#define SHORTEST_MENTIONED_NS 100000

/* The length at which a wait is worth a look. Normal tasks take turns, so a preemption may last much longer. */
#define NOTABLE_AFTER_WAKEUP_NS 1000000
#define NOTABLE_AFTER_PREEMPTION_NS 20000000
#define REAL_TIME_STRICTNESS 10

/* Nobody waits for the kernel's housekeeping until it starves, and what starved it then matters more. */
#define NOTABLE_FOR_HOUSEKEEPING_NS 100000000
#define HEAVIEST_HOUSEKEEPING 0.55

typedef struct {
    TsWait wait;
    double harm; /* its length over the notable one */
    gboolean is_housekeeping;
    gboolean is_real_time;
} Candidate;

static Candidate judge(const TsTask *task, const TsWait *wait, gboolean keeps_house)
{
    const int prio = wait->wakeup && wait->wakeup->prio != TS_NO_PRIO
                         ? wait->wakeup->prio
                         : ts_task_prio_at(task, wait->range.begin);
    Candidate candidate = {
        .wait = *wait, .is_housekeeping = keeps_house, .is_real_time = !keeps_house && ts_is_real_time(prio)};
    const gint64 notable = keeps_house                      ? NOTABLE_FOR_HOUSEKEEPING_NS
                           : wait->after == TS_AFTER_WAKEUP ? NOTABLE_AFTER_WAKEUP_NS
                                                            : NOTABLE_AFTER_PREEMPTION_NS;
    /* Every thread of another scheduler is real-time, and its plugin knows better which of them came to harm.
     */
    const gboolean is_strict =
        candidate.is_real_time && !(wait->wakeup && wait->wakeup->flags & TS_WAKEUP_FOREIGN);
    candidate.harm =
        (double)ts_range_length(wait->range) / (double)notable * (is_strict ? REAL_TIME_STRICTNESS : 1);
    return candidate;
}

static double weight_of(const Candidate *candidate)
{
    const double weight = ts_harm_weight(candidate->harm);
    return candidate->is_housekeeping ? MIN(weight, HEAVIEST_HOUSEKEEPING) : weight;
}

/* Throttling has a finding of its own. */
static gboolean is_mostly_throttled(const TsThrottles *throttles, const TsWait *wait)
{
    const TsThrottleList list = ts_throttles_of(throttles, wait->task, wait->range);
    gint64 ns = 0;
    for (guint i = 0; i < list.n; i++)
        ns += ts_range_length(list.items[i].range);
    return ns > ts_range_length(wait->range) / 2;
}

static void add_finding(TsTrace *trace, const Candidate *candidate, GArray *findings)
{
    const TsWait *wait = &candidate->wait;
    const char *name = ts_trace_schedule(trace)->tasks[wait->task]->name;
    g_autofree char *length = ts_wait_format_length(wait);
    g_autoptr(GArray) causes = ts_wait_causes(ts_accounts(trace, NULL), wait);
    const TsCause *most = &g_array_index(causes, TsCause, 0);
    const char *report = wait->wakeup && !wait->is_open ? "latency" : "waits";
    const double weight = weight_of(candidate);
    const TsTarget target = ts_wait_target(wait);
    if (most->longest.name && 2 * most->ns > ts_range_length(wait->range))
        ts_findings_add(findings, weight, report, target,
                        ts_part_holds_off_switch(trace, &most->longest)
                            ? _("%s waited %s for CPU %u, mostly behind %s, which had preemption off")
                        : ts_part_inverts_priority(trace, &most->longest)
                            ? _("%s waited %s for CPU %u, mostly behind the less urgent %s")
                            : _("%s waited %s for CPU %u, mostly behind %s"),
                        name, length, ts_wait_main_cpu(wait, causes), most->longest.name);
    else if (wait->cpu == TS_NO_CPU)
        ts_findings_add(findings, weight, report, target, _("%s waited %s for a CPU"), name, length);
    else
        ts_findings_add(findings, weight, report, target, _("%s waited %s for CPU %u"), name, length,
                        wait->cpu);
}

TS_DEFINE_ORDER(compare_candidates, Candidate,
                weight_of(a) != weight_of(b) ? TS_COMPARE(weight_of(b), weight_of(a))
                                             : TS_COMPARE(b->harm, a->harm))

typedef struct {
    const TsThrottles *throttles;
    const TsTask *task;
    gboolean keeps_house;
    Candidate *worst; /* of the task's name */
} Search;

static void keep_worst(gpointer state, const TsWait *wait)
{
    const Search *search = state;
    /* Most waits would be too short by even the strictest measure. */
    if ((double)ts_range_length(wait->range) * (REAL_TIME_STRICTNESS + 1) <
        search->worst->harm * NOTABLE_AFTER_WAKEUP_NS)
        return;
    const Candidate candidate = judge(search->task, wait, search->keeps_house);
    if (candidate.harm > search->worst->harm && !is_mostly_throttled(search->throttles, wait))
        *search->worst = candidate;
}

/* The worst wait of each name, the most harmful first. NULL only if cancelled. */
static GArray *list_candidates(TsTrace *trace, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsWaits *all = ts_waits(trace, cancellable);
    const TsThrottles *throttles = ts_throttles(trace, cancellable);
    if (!all || !throttles)
        return NULL;
    g_autoptr(TsQuery) query = ts_query_new(trace);
    g_autoptr(TsTaskSet) names = ts_query_tasks(query, schedule, TRUE);
    GArray *worst = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Candidate)), schedule->n_tasks);
    for (guint i = 0; i < schedule->n_tasks && !g_cancellable_is_cancelled(cancellable); i++) {
        Search search = {.throttles = throttles,
                         .task = schedule->tasks[i],
                         .keeps_house = ts_task_keeps_house(schedule->tasks[i]),
                         .worst = &g_array_index(worst, Candidate, names->stand_ins[i])};
        ts_waits_visit(all, i, query->range, (TsWaitSink){.add = keep_worst, .state = &search});
    }
    g_array_sort(worst, compare_candidates);
    return worst;
}

void ts_find_harmful_waits(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable)
{
    g_autoptr(GArray) candidates = list_candidates(trace, cancellable);
    if (!candidates || !ts_accounts(trace, cancellable))
        return;
    guint n_found = 0;
    gboolean has_class[] = {FALSE, FALSE}; /* by whether it is real-time */
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (ts_range_length(candidate->wait.range) < (i == 0 ? 1 : SHORTEST_MENTIONED_NS) ||
            (n_found >= N_FINDINGS && (candidate->is_housekeeping || has_class[candidate->is_real_time])))
            continue;
        add_finding(trace, candidate, findings);
        n_found++;
        has_class[candidate->is_real_time] |= !candidate->is_housekeeping;
    }
}
