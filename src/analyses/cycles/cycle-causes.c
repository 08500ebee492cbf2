#include "analyses/cycles/cycle-causes.h"

#define MOST_SAMPLES 64

struct TsUsualCycle {
    const TsPaths *paths;
    TsCauseSums *sums;
    guint n_cycles;
};

/* The usual cycles are the quicker half, taken evenly from the whole trace. */
TsUsualCycle *ts_usual_cycle_new(TsTrace *trace, const TsPeriodicThread *thread, GCancellable *cancellable)
{
    const TsPaths *paths = ts_paths(trace, cancellable);
    if (!paths)
        return NULL;
    TsUsualCycle *usual = TS_NEW(TsUsualCycle, .paths = paths, .sums = ts_cause_sums_new());
    const guint stride = thread->cycles->len / MOST_SAMPLES + 1;
    for (guint i = 0; i < thread->cycles->len; i++) {
        const TsCycle *cycle = &g_array_index(thread->cycles, TsCycle, i);
        if (cycle->end == TS_NO_TIME || cycle->is_open || ts_cycle_response(cycle) > thread->usual_response)
            continue;
        ts_path(paths, thread->task, ts_cycle_range(cycle), ts_cause_sums_sink(usual->sums), cancellable);
        usual->n_cycles++;
        i += stride - 1;
    }
    return usual;
}

void ts_usual_cycle_free(TsUsualCycle *usual)
{
    if (usual)
        ts_cause_sums_free(usual->sums);
    g_free(usual);
}

TsCycleCause ts_cycle_cause(const TsUsualCycle *usual, const TsCycle *cycle, TsPathGuesses *guesses)
{
    g_autoptr(GArray) causes = ts_path_causes(usual->paths, cycle->task, ts_cycle_range(cycle), guesses, NULL);
    TsCycleCause found = {0};
    TS_FOR_EACH (const TsCause, cause, causes) {
        const gint64 excess =
            (gint64)(cause->ns - ts_cause_sums_get(usual->sums, &cause->longest) / MAX(usual->n_cycles, 1));
        if (found.ns == 0 || excess > found.excess)
            found = (TsCycleCause){.part = cause->longest, .ns = (gint64)cause->ns, .excess = excess};
    }
    return found;
}
