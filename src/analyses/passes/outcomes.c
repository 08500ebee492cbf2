#include "analyses/passes/outcomes.h"

#include "analyses/pelt/recorded.h"
#include "base/containers.h"

#include <math.h>

static gpointer build(TsTrace *trace, GCancellable *cancellable)
{
    TsOutcomes *outcomes =
        TS_NEW(TsOutcomes, .schedule = ts_trace_schedule(trace), .balance = ts_balance(trace, cancellable));
    if (!outcomes->balance || !outcomes->balance->traced_phases)
        return outcomes;
    outcomes->queues = ts_run_queues(trace, cancellable);
    outcomes->affinities = ts_affinities(trace, cancellable);
    const TsSignalSet *recorded = ts_recorded_signals(trace, NULL, cancellable);
    if (!outcomes->queues || !recorded)
        return outcomes;
    outcomes->lengths = g_new(const TsCounter *, outcomes->queues->n_cpus);
    for (guint cpu = 0; cpu < outcomes->queues->n_cpus; cpu++) {
        const TsSignal *signal = ts_signal_set_find(recorded, ts_cpu_subject(cpu), "nr_running");
        outcomes->lengths[cpu] = signal ? signal->counter : NULL;
    }
    return outcomes;
}

static void free_outcomes(gpointer data)
{
    TsOutcomes *outcomes = data;
    g_free(outcomes->lengths);
    g_free(outcomes);
}

const TsOutcomes *ts_outcomes(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {build, free_outcomes};
    return ts_trace_layer(trace, &layer, cancellable);
}

static TsOutcome plain(TsOutcomeKind kind)
{
    return (TsOutcome){.kind = kind, .task = TS_NO_TASK, .cpu = TS_NO_CPU};
}

gboolean ts_pass_tells_moves(const TsOutcomes *outcomes, TsPassRef pass)
{
    const TsSlice *slice = ts_pass_slice(outcomes->balance, pass);
    if (ts_pass_count_moved(ts_pass_facts(outcomes->balance, pass)) > 0)
        return TRUE;
    /* sched-analyzer's passes go on where the scheduler's events are missing. */
    return outcomes->balance->tells_moves && !slice->is_unfinished &&
           ts_coverage_is_whole(outcomes->schedule->coverage, pass.cpu, slice->begin, slice->end);
}

/* TS_NO_CPU if it is not known. Only the nohz balance works for other CPUs than its own. */
static guint find_balanced_cpu(const TsBalance *balance, TsPassRef pass)
{
    if (ts_pass_facts(balance, pass)->balanced_cpu != TS_NOT_TOLD)
        return ts_pass_facts(balance, pass)->balanced_cpu;
    for (;; pass = ts_pass_caller(balance, pass)) {
        const TsSlice *slice = ts_pass_slice(balance, pass);
        if (slice->label == TS_PHASE_NEWIDLE_BALANCE || slice->label == TS_PHASE_BALANCE_FAIR ||
            slice->label == TS_PHASE_PICK_NEXT_TASK_FAIR)
            return pass.cpu;
        if (slice->label == TS_PHASE_NOHZ_IDLE_BALANCE || slice->depth == 0)
            return TS_NO_CPU;
    }
}

static gboolean is_barred(const TsOutcomes *outcomes, guint task, guint cpu, gint64 time)
{
    const guint8 *mask = ts_affinity_at(outcomes->affinities, task, time);
    return mask && cpu < outcomes->schedule->n_cpus && !mask[cpu];
}

gboolean ts_pass_is_barred_to(const TsOutcomes *outcomes, TsPassRef pass, guint task)
{
    return is_barred(outcomes, task, find_balanced_cpu(outcomes->balance, pass),
                     ts_pass_slice(outcomes->balance, pass)->begin);
}

/* A counter's highest value during the slice; NaN if it is not known throughout. */
static double highest_during(const TsCounter *counter, const TsSlice *slice)
{
    double most = ts_counter_at(counter, slice->begin);
    for (guint i = ts_counter_seek(counter, slice->begin);
         !isnan(most) && i < counter->n && counter->times[i] < slice->end; i++)
        most = isnan(counter->values[i]) ? NAN : MAX(most, counter->values[i]);
    return most;
}

void ts_pass_list_waits(const TsOutcomes *outcomes, TsPassRef pass, GArray *waits)
{
    const TsSlice *slice = ts_pass_slice(outcomes->balance, pass);
    const guint balanced = find_balanced_cpu(outcomes->balance, pass);
    for (guint cpu = 0; cpu < outcomes->queues->n_cpus; cpu++) {
        const TsRunQueue *queue = &outcomes->queues->cpus[cpu];
        if (cpu == balanced || !(highest_during(queue->surplus, slice) > 0))
            continue;
        TsWaitIter iter = ts_run_queue_waits(queue, slice->begin, slice->end);
        for (const TsQueueWait *wait; (wait = ts_wait_iter_next(&iter));)
            g_array_append_vals(waits, wait, 1);
    }
}

/* Of a load_balance that moved nothing: whether the run queues show that there was nothing to pull. */
static TsOutcome judge_by_queues(const TsOutcomes *outcomes, TsPassRef pass)
{
    const TsRunQueues *queues = outcomes->queues;
    if (!queues->has_waits && !queues->is_recorded)
        return plain(TS_OUTCOME_NOT_MOVED);
    const TsSlice *slice = ts_pass_slice(outcomes->balance, pass);
    const guint balanced = find_balanced_cpu(outcomes->balance, pass);
    TsOutcome pinned = {
        .kind = TS_OUTCOME_PINNED, .task = TS_NO_TASK, .cpu = balanced, .is_local = balanced == pass.cpu};
    for (guint cpu = 0; cpu < queues->n_cpus; cpu++) {
        const double surplus = cpu == balanced ? 0 : highest_during(queues->cpus[cpu].surplus, slice);
        if (surplus <= 0)
            continue;
        const guint n_before = pinned.n_tasks;
        TsWaitIter iter = ts_run_queue_waits(&queues->cpus[cpu], slice->begin, slice->end);
        for (const TsQueueWait *wait; (wait = ts_wait_iter_next(&iter));) {
            if (!is_barred(outcomes, wait->task, balanced, slice->begin))
                return plain(TS_OUTCOME_NOT_MOVED);
            pinned.task = wait->task;
            pinned.n_tasks++;
        }
        if (!(pinned.n_tasks - n_before >= surplus))
            return plain(TS_OUTCOME_NOT_MOVED);
    }
    return pinned.n_tasks > 0 ? pinned : plain(TS_OUTCOME_BALANCED);
}

static TsOutcomeKind kind_of_answer(TsAnswer answer)
{
    switch (answer) {
    case TS_ANSWER_RUNNING:
        return TS_OUTCOME_RUNNING;
    case TS_ANSWER_AFFINITY:
        return TS_OUTCOME_AFFINITY;
    case TS_ANSWER_CACHE_HOT:
        return TS_OUTCOME_CACHE_HOT;
    case TS_ANSWER_ALLOWED:
        return TS_OUTCOME_NO_GAIN;
    default:
        return TS_OUTCOME_REFUSED;
    }
}

/* By the task that came nearest to being moved. The kernel asks first of the one that has waited longest. */
static TsOutcome judge_by_candidates(const TsBalance *balance, TsPassRef pass)
{
    const guint n_candidates = ts_pass_facts(balance, pass)->n_candidates;
    const TsCandidate *nearest = ts_pass_candidate(balance, pass, 0);
    for (guint i = 1; i < n_candidates; i++)
        if (ts_pass_candidate(balance, pass, i)->answer > nearest->answer)
            nearest = ts_pass_candidate(balance, pass, i);
    /* It may ask of a task more than once. */
    g_autoptr(GHashTable) alike = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < n_candidates; i++) {
        const TsCandidate *candidate = ts_pass_candidate(balance, pass, i);
        if (candidate->answer == nearest->answer && candidate->to_cpu == nearest->to_cpu)
            g_hash_table_add(alike, GINT_TO_POINTER(candidate->tid));
    }
    return (TsOutcome){.kind = kind_of_answer(nearest->answer),
                       .task = nearest->task,
                       .n_tasks = g_hash_table_size(alike),
                       .cpu = nearest->to_cpu,
                       .is_local = nearest->to_cpu == pass.cpu,
                       .answer = nearest->answer};
}

static TsOutcome about_balanced_cpu(const TsBalance *balance, TsPassRef pass, TsOutcomeKind kind)
{
    const guint cpu = find_balanced_cpu(balance, pass);
    return (TsOutcome){.kind = kind, .task = TS_NO_TASK, .cpu = cpu, .is_local = cpu == pass.cpu};
}

/* Of a load_balance that moved nothing. What the kernel told outranks what the run queues suggest. */
static TsOutcome find_reason(const TsOutcomes *outcomes, TsPassRef pass)
{
    const TsBalance *balance = outcomes->balance;
    const TsPass *facts = ts_pass_facts(balance, pass);
    if (facts->n_candidates > 0)
        return judge_by_candidates(balance, pass);
    if (balance->tells_groups && !facts->has_found_group)
        return about_balanced_cpu(balance, pass,
                                  facts->has_searched ? TS_OUTCOME_BALANCED : TS_OUTCOME_NOT_ITS_TURN);
    if (balance->tells_groups && balance->tells_candidates)
        return plain(TS_OUTCOME_NO_CANDIDATE);
    TsOutcome outcome = judge_by_queues(outcomes, pass);
    if (outcome.kind == TS_OUTCOME_BALANCED && facts->has_found_group)
        outcome.kind = TS_OUTCOME_NOT_MOVED;
    outcome.is_inferred = outcome.kind != TS_OUTCOME_NOT_MOVED;
    return outcome;
}

gboolean ts_pass_list_candidates(const TsOutcomes *outcomes, TsPassRef pass, GArray *candidates)
{
    const TsBalance *balance = outcomes->balance;
    for (const guint end = ts_pass_end_of_calls(balance, pass); pass.slice < end; pass.slice++)
        if (ts_pass_facts(balance, pass)->n_candidates > 0)
            g_array_append_vals(candidates, ts_pass_candidate(balance, pass, 0),
                                ts_pass_facts(balance, pass)->n_candidates);
    return balance->tells_candidates;
}

/* The kernel pulls only from a queue of two or more. It may count, and pull, a task that is not seen to wait.
 */
static gboolean cannot_have_pulled(const TsOutcomes *outcomes, TsPassRef pass)
{
    const TsSlice *slice = ts_pass_slice(outcomes->balance, pass);
    const guint balanced = find_balanced_cpu(outcomes->balance, pass);
    for (guint cpu = 0; cpu < outcomes->queues->n_cpus; cpu++)
        if (cpu != balanced && !(outcomes->lengths[cpu] && highest_during(outcomes->lengths[cpu], slice) <= 1))
            return FALSE;
    return outcomes->queues->n_cpus > 0;
}

/* The other CPU whose stopper it woke, or TS_NO_CPU. */
static guint find_pusher(const TsSchedule *schedule, guint cpu, const TsSlice *slice)
{
    for (guint i = ts_schedule_seek_wakeup(schedule, slice->begin);
         i < schedule->n_wakeups && schedule->wakeups[i].time <= slice->end; i++) {
        const TsWakeup *wakeup = &schedule->wakeups[i];
        if (wakeup->waker_cpu == cpu && wakeup->cpu != cpu && !(wakeup->flags & TS_WAKEUP_UNSEEN_WAKER) &&
            g_str_has_prefix(schedule->tasks[wakeup->task]->name, "migration/"))
            return wakeup->cpu;
    }
    return TS_NO_CPU;
}

/* Of a pass that is not known to have moved a task, and has no load_balance within it to go by. */
static TsOutcome judge_alone(const TsOutcomes *outcomes, TsPassRef pass)
{
    const guint pusher = find_pusher(outcomes->schedule, pass.cpu, ts_pass_slice(outcomes->balance, pass));
    if (pusher != TS_NO_CPU)
        return (TsOutcome){.kind = TS_OUTCOME_ACTIVE, .task = TS_NO_TASK, .cpu = pusher};
    const gboolean has_looked = ts_pass_slice(outcomes->balance, pass)->label == TS_PHASE_LOAD_BALANCE;
    if (ts_pass_tells_moves(outcomes, pass))
        return has_looked ? find_reason(outcomes, pass) : plain(TS_OUTCOME_NOT_MOVED);
    if (has_looked && cannot_have_pulled(outcomes, pass))
        return (TsOutcome){
            .kind = TS_OUTCOME_BALANCED, .task = TS_NO_TASK, .cpu = TS_NO_CPU, .is_inferred = TRUE};
    return plain(TS_OUTCOME_UNKNOWN);
}

TsOutcome ts_pass_outcome(const TsOutcomes *outcomes, TsPassRef pass)
{
    const TsBalance *balance = outcomes->balance;
    const TsPass *facts = ts_pass_facts(balance, pass);
    if (ts_pass_count_moved(facts) > 0)
        return (TsOutcome){.kind = TS_OUTCOME_MOVED,
                           .task = facts->n_moves > 0 ? ts_pass_move(balance, pass, 0)->task : TS_NO_TASK,
                           .n_tasks = ts_pass_count_moved(facts),
                           .cpu = TS_NO_CPU};
    if (ts_pass_slice(balance, pass)->is_unfinished)
        return plain(TS_OUTCOME_UNKNOWN);
    if (!ts_balance_has_phase(balance, TS_PHASE_LOAD_BALANCE))
        return judge_alone(outcomes, pass);
    TsOutcome highest = plain(TS_OUTCOME_SKIPPED);
    for (const guint end = ts_pass_end_of_calls(balance, pass); pass.slice < end; pass.slice++) {
        const TsSlice *slice = ts_pass_slice(balance, pass);
        if (slice->label != TS_PHASE_LOAD_BALANCE)
            continue;
        const TsOutcome outcome =
            slice->is_unfinished ? plain(TS_OUTCOME_UNKNOWN) : judge_alone(outcomes, pass);
        if (outcome.kind > highest.kind)
            highest = outcome;
    }
    return highest;
}
