#include "view/picked-runs.h"

#include "analyses/waits/account.h"
#include "base/work.h"
#include "view/view-private.h"

static TsTaskRuns *new_runs(const TsSchedule *schedule)
{
    TsTaskRuns *runs = g_atomic_rc_box_new(TsTaskRuns);
    *runs = (TsTaskRuns){schedule->n_cpus, g_new0(TsSpans, schedule->n_cpus)};
    return runs;
}

static void add_run(TsSpans *track, const TsSpans *source, guint span, guint task)
{
    TsSpanValue value = source->values[span];
    value.ref = task;
    ts_spans_append(track, source->times[span], value);
    ts_spans_append(track, source->times[span + 1], (TsSpanValue){.kind = TS_SPAN_NONE, .ref = TS_NO_REF});
}

static TsTaskRuns *close_runs(TsTaskRuns *runs, const TsSchedule *schedule)
{
    for (guint cpu = 0; cpu < runs->n_cpus; cpu++) {
        if (runs->cpus[cpu].n > 0) {
            ts_spans_close(&runs->cpus[cpu], schedule->end);
            ts_spans_prepare(&runs->cpus[cpu]);
        }
    }
    return runs;
}

TsTaskRuns *ts_task_runs_new(TsTrace *trace, guint task)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsSpans *states = &schedule->tasks[task]->states;
    TsTaskRuns *runs = new_runs(schedule);
    for (guint i = 0; i < states->n; i++)
        if (ts_span_is_running(states->values[i]) && states->values[i].ref < runs->n_cpus)
            add_run(&runs->cpus[states->values[i].ref], states, i, task);
    return close_runs(runs, schedule);
}

TsTaskRuns *ts_task_runs_ref(TsTaskRuns *runs)
{
    return g_atomic_rc_box_acquire(runs);
}

static void clear_runs(gpointer data)
{
    TsTaskRuns *runs = data;
    for (guint cpu = 0; cpu < runs->n_cpus; cpu++)
        ts_spans_clear(&runs->cpus[cpu]);
    g_free(runs->cpus);
}

void ts_task_runs_unref(TsTaskRuns *runs)
{
    g_atomic_rc_box_release_full(runs, clear_runs);
}

gboolean ts_task_runs_contain(const TsTaskRuns *runs, const TsSchedule *schedule, guint cpu, guint span)
{
    const guint own = runs ? ts_spans_at(&runs->cpus[cpu], schedule->cpus[cpu].times[span]) : TS_NO_SPAN;
    return own != TS_NO_SPAN && ts_span_is_running(runs->cpus[cpu].values[own]);
}

typedef struct {
    TsSide side;
    TsTrace *trace;
    guint task;
    TsTaskRuns *runs;
} Job;

/* Interrupts cut a run into several parts, and it is added at the first. */
static void add_culprit(gpointer state, const TsPart *part)
{
    const Job *job = state;
    if (part->kind != TS_CAUSE_TASK || part->culprit == TS_NO_TASK)
        return;
    const TsSpans *owners = &ts_trace_schedule(job->trace)->cpus[part->cpu];
    TsSpans *track = &job->runs->cpus[part->cpu];
    if (track->n == 0 || track->times[track->n - 1] <= part->range.begin)
        add_run(track, owners, ts_spans_at(owners, part->range.begin), part->culprit);
}

static void run_job(gpointer data, GCancellable *cancellable)
{
    Job *job = data;
    const TsSchedule *schedule = ts_trace_schedule(job->trace);
    const TsSpans *states = &schedule->tasks[job->task]->states;
    const TsAccounts *accounts = ts_accounts(job->trace, cancellable);
    job->runs = new_runs(schedule);
    for (guint i = 0; i < states->n && !g_cancellable_is_cancelled(cancellable); i++)
        if (!ts_span_is_running(states->values[i]) && !ts_span_is_asleep(states->values[i]))
            ts_account(accounts, job->task, (TsRange){states->times[i], states->times[i + 1]},
                       (TsPartSink){add_culprit, job});
    close_runs(job->runs, schedule);
}

static void finish_job(gpointer owner, gpointer data)
{
    TsView *view = owner;
    Job *job = data;
    view->sides[job->side].culprit_runs = g_steal_pointer(&job->runs);
    ts_view_emit(view, TS_CHANGED_ROWS);
}

static void clear_job(gpointer data)
{
    Job *job = data;
    g_clear_pointer(&job->runs, ts_task_runs_unref);
    g_object_unref(job->trace);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, clear_job)

static gboolean lacks_culprits(const TsViewSide *side)
{
    return ts_side_singled_out(side) != TS_NO_TASK && !side->culprit_runs;
}

static Job new_job(TsView *view, TsSide side)
{
    return (Job){
        .side = side, .trace = g_object_ref(view->sides[side].trace), .task = view->sides[side].picked};
}

void ts_view_request_culprits(TsView *view)
{
    static const TsWorkType work = {
        run_job, finish_job, clear_job, sizeof(Job), .failed = ts_view_fail, .has_own_holder = TRUE};
    for (TsSide side = 0; side < TS_N_SIDES && !view->blaming; side++) {
        if (lacks_culprits(&view->sides[side])) {
            const Job job = new_job(view, side);
            ts_work_start(&view->blaming, &work, &job, view);
        }
    }
}

void ts_view_load_culprits(TsView *view, GCancellable *cancellable)
{
    ts_work_cancel(&view->blaming);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        if (lacks_culprits(&view->sides[side])) {
            g_auto(Job) job = new_job(view, side);
            run_job(&job, cancellable);
            if (!g_cancellable_is_cancelled(cancellable))
                finish_job(view, &job);
        }
    }
}
