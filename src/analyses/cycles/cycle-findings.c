#include "analyses/cycles/cycle-findings.h"

#include "analyses/cycles/cycle-causes.h"
#include "analyses/cycles/cyclictest.h"
#include "analyses/cycles/deadlines.h"
#include "analyses/paths/blame.h"
#include "base/ordering.h"
#include "base/units.h"
#include "query/durations.h"

#define N_FINDINGS 3

/* The surer it is that a thread was meant to keep its period, the more a miss weighs. */
#define WEIGHT_OF_MISS 0.96
#define WEIGHT_OF_MISS_WITHOUT_TIMER 0.7
#define WEIGHT_OF_NORMAL_MISS 0.45
#define FEWEST_NORMAL_CYCLES 20

/* A real-time thread's cycle that kept its period, but took far longer than the others. */
#define HEAVIEST_STRETCH 0.9
#define NOTABLE_STRETCH_NS 100000
#define STRETCH_FACTOR 2
#define SHORTEST_STRETCH_NS 50000

typedef struct {
    const TsPeriodicThread *thread;
    const TsCycle *worst;
    guint n_misses;
    double weight;
    double harm; /* the worst cycle's time beyond the usual, as a share of the period */
} Candidate;

static double weigh(TsTrace *trace, const Candidate *candidate)
{
    const TsPeriodicThread *thread = candidate->thread;
    const gboolean is_meant = thread->released_by != TS_RELEASED_BY_WAKEUP;
    const gint64 length = ts_cycle_length(candidate->worst);
    if (!ts_cycle_is_real_time(trace, thread, candidate->worst))
        return candidate->n_misses > 0 && is_meant && thread->cycles->len >= FEWEST_NORMAL_CYCLES
                   ? WEIGHT_OF_NORMAL_MISS
                   : 0;
    if (candidate->n_misses > 0)
        return is_meant ? WEIGHT_OF_MISS : WEIGHT_OF_MISS_WITHOUT_TIMER;
    return is_meant && thread->usual_response >= 0 && length / STRETCH_FACTOR > thread->usual_response &&
                   length - thread->usual_response >= SHORTEST_STRETCH_NS
               ? MIN(ts_duration_weight(length - thread->usual_response, NOTABLE_STRETCH_NS), HEAVIEST_STRETCH)
               : 0;
}

static Candidate judge(TsTrace *trace, const TsPeriodicThread *thread)
{
    Candidate candidate = {.thread = thread, .worst = (const TsCycle *)thread->cycles->data};
    TS_FOR_EACH (const TsCycle, cycle, thread->cycles) {
        candidate.n_misses += ts_cycle_punctuality(cycle, thread->period) == TS_CYCLE_LATE;
        if (ts_cycle_length(cycle) > ts_cycle_length(candidate.worst))
            candidate.worst = cycle;
    }
    candidate.harm =
        (double)(ts_cycle_length(candidate.worst) - thread->usual_response) / (double)thread->period;
    candidate.weight = weigh(trace, &candidate);
    return candidate;
}

static char *word_lateness(TsTrace *trace, const Candidate *candidate)
{
    const TsPeriodicThread *thread = candidate->thread;
    const TsCycle *worst = candidate->worst;
    const char *name = ts_trace_schedule(trace)->tasks[thread->task]->name;
    g_autofree char *exact = ts_format_duration(ts_cycle_length(worst));
    g_autofree char *length =
        g_strdup_printf(worst->is_open || worst->end == TS_NO_TIME ? _("at least %s") : "%s", exact);
    g_autofree char *period = ts_format_duration(thread->period);
    g_autofree char *usual = ts_format_duration(thread->usual_response);
    if (candidate->n_misses == 0)
        return g_strdup_printf(_("A cycle of %s took %s, against the usual %s"), name, length, usual);
    return g_strdup_printf(ngettext("%1$s overran its period of %2$s: a cycle took %3$s",
                                    "%1$s overran its period of %2$s %4$u times: the worst cycle took %3$s",
                                    candidate->n_misses),
                           name, period, length, candidate->n_misses);
}

static void add_finding(TsTrace *trace, const Candidate *candidate, GArray *findings, GCancellable *cancellable)
{
    g_autoptr(TsUsualCycle) usual = ts_usual_cycle_new(trace, candidate->thread, cancellable);
    if (!usual)
        return;
    const TsCycleCause cause = ts_cycle_cause(usual, candidate->worst, NULL);
    g_autofree char *lateness = word_lateness(trace, candidate);
    g_autofree char *why = ts_blame_narrate(trace, candidate->thread->task, &cause.part);
    g_autofree char *share = ts_format_duration(cause.ns);
    /* Translators: what was late, why, and how long that cause took. */
    ts_findings_add(findings, candidate->weight, TS_CYCLES_REPORT,
                    ts_cycle_target(candidate->thread, candidate->worst), _("%s. %s, for %s"), lateness, why,
                    share);
}

TS_DEFINE_ORDER(compare_candidates, Candidate,
                a->weight != b->weight ? TS_COMPARE(b->weight, a->weight) : TS_COMPARE(b->harm, a->harm))

void ts_find_late_cycles(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable)
{
    const TsCycles *cycles = ts_cycles(trace, cancellable);
    if (!cycles)
        return;
    const TsCycle *broken = ts_find_cyclictest_break(trace, findings, cancellable);
    g_autoptr(GArray) candidates = TS_ARRAY_OF(Candidate);
    const GArray *threads = ts_cycles_threads(cycles);
    TS_FOR_EACH (const TsPeriodicThread, thread, threads) {
        const Candidate candidate = judge(trace, thread);
        g_array_append_vals(candidates, &candidate, candidate.weight > 0 && candidate.worst != broken);
    }
    g_array_sort(candidates, compare_candidates);
    for (guint i = 0; i < MIN(candidates->len, N_FINDINGS); i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        /* One is enough of those that only took long. */
        if (i == 0 || candidate->n_misses > 0 || candidate[-1].n_misses > 0)
            add_finding(trace, candidate, findings, cancellable);
    }
}
