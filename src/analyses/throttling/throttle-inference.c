/* The scheduler never chooses idle, or a less urgent class, over a task that it may run. A stay in which it did
 * is proof of a throttle. Weaker signs count only beside such proof, or beside the timer that ends a throttle.
 * docs/throttling.md has the rules. */
#include "analyses/throttling/throttle-inference.h"

#include "analyses/interrupts/interrupts.h"
#include "analyses/throttling/throttle-clues.h"
#include "base/ordering.h"
#include "base/parallel.h"
#include "model/cgroups.h"
#include "model/schedule/kernel-age.h"

/* A CPU may take this long to leave idle, or to leave a task that has preemption off. */
#define LONGEST_STALL_NS 5000000
/* The clocks of two CPUs may differ by this much. */
#define CLOCK_SKEW_NS 20000

#define SPANS_IN_BLOCK 64

typedef struct {
    TsTrace *trace;
    const TsSchedule *schedule;
    GCancellable *cancellable;
    guint **next_idle;     /* for each block of each CPU's spans, the first idle one from its start on */
    gint64 least_spare_ns; /* less than this cannot be told from a stall */
    const TsClues *clues;
    const TsCgroups *cgroups;
    TsBulkArray *proven_stays; /* TsStay, by task and then by time */
    TsBulkArray *proven;       /* TsThrottle, by end */
    TsBulkArray *found;
} Inference;

/* What a CPU did in a part of a stay. */
typedef struct {
    gint64 last_choice; /* the last time that it passed the task over, or TS_NO_TIME */
    gboolean chose_idle;
    gint64 spare_ns; /* in which it had nothing as urgent to do */
} Conduct;

/* The first idle span from `span` on, else the number of all. It reads `next_idle` only of later blocks. */
static guint seek_idle(const TsSpans *owners, const guint *next_idle, guint span)
{
    for (; span < owners->n && owners->values[span].kind != TS_SPAN_NONE; span++)
        if ((span + 1) % SPANS_IN_BLOCK == 0)
            return next_idle[(span + 1) / SPANS_IN_BLOCK];
    return span;
}

static guint *index_idle_spans(const TsSpans *owners)
{
    const guint n_blocks = owners->n / SPANS_IN_BLOCK + 1;
    guint *next_idle = ts_bulk_new(guint, n_blocks);
    for (guint block = n_blocks; block-- > 0;)
        next_idle[block] = seek_idle(owners, next_idle, block * SPANS_IN_BLOCK);
    return next_idle;
}

/* Whether the CPU turned idle well before the stay's end, or was idle for longer than a stall explains. */
static gboolean meets_idle(const Inference *inference, const TsStay *stay)
{
    const TsSpans *owners = &inference->schedule->cpus[stay->cpu];
    const guint *next_idle = inference->next_idle[stay->cpu];
    for (guint i = seek_idle(owners, next_idle, ts_spans_seek(owners, stay->range.begin + 1));
         i < owners->n && owners->times[i] < stay->range.end; i = seek_idle(owners, next_idle, i + 1)) {
        const gint64 since = owners->times[i];
        if ((since >= stay->range.begin && since <= stay->range.end - TS_PROMPTLY_NS) ||
            ts_spans_overlap(owners, i, stay->range.begin, stay->range.end) > inference->least_spare_ns)
            return TRUE;
    }
    return FALSE;
}

static inline gboolean is_long_stay(const Inference *inference, const TsTask *task, guint span, TsStay *stay)
{
    return task->states.times[span + 1] - task->states.times[span] > TS_PROMPTLY_NS &&
           ts_span_is_runnable(task->states.values[span]) && ts_stay_at(inference->schedule, task, span, stay);
}

/* NULL for idle, and for another scheduler's. */
static const TsTask *owner_of(const Inference *inference, const TsSpans *owners, guint span)
{
    const TsSpanValue value = owners->values[span];
    return ts_span_is_running(value) && !value.foreign ? inference->schedule->tasks[value.ref] : NULL;
}

/* It has a real-time priority, but outranks every class and obeys no limit. */
static gboolean is_stopper(const TsTask *task)
{
    return g_str_has_prefix(task->name, "migration/");
}

static gboolean is_less_urgent(const TsTask *owner, TsRange run, TsThrottleKind limit)
{
    /* A task may inherit a priority, or lose it, while it runs. */
    return owner && ts_task_linux_prio_at(owner, run.begin) != TS_NO_PRIO && !is_stopper(owner) &&
           ts_limit_at(owner, run.begin) < limit && ts_limit_at(owner, run.end) < limit;
}

static gboolean meets_less_urgent(const Inference *inference, const TsStay *stay)
{
    const TsSpans *owners = &inference->schedule->cpus[stay->cpu];
    for (guint i = ts_spans_seek(owners, stay->range.begin);
         i < owners->n && owners->times[i] < stay->range.end; i++) {
        const TsRange run = {owners->times[i], owners->times[i + 1]};
        const gboolean is_chosen =
            run.begin >= stay->range.begin && run.begin <= stay->range.end - TS_PROMPTLY_NS;
        if ((is_chosen ||
             ts_spans_overlap(owners, i, stay->range.begin, stay->range.end) > inference->least_spare_ns) &&
            is_less_urgent(owner_of(inference, owners, i), run, stay->limit))
            return TRUE;
    }
    return FALSE;
}

/* The switches alone clear most stays, which spares reading their events. */
static gboolean is_suspect(const Inference *inference, const TsStay *stay)
{
    return meets_idle(inference, stay) ||
           (stay->limit != TS_THROTTLE_QUOTA && meets_less_urgent(inference, stay));
}

typedef struct {
    const Inference *inference;
    TsBulkArray **of_task; /* TsStay, or NULL */
} SuspectSearch;

static void search_task(guint index, gpointer data)
{
    const SuspectSearch *search = data;
    const TsTask *task = search->inference->schedule->tasks[index];
    TsStay stay;
    for (guint span = 0; span < task->states.n && !ts_is_cancelled_at(span, search->inference->cancellable);
         span++) {
        if (!is_long_stay(search->inference, task, span, &stay) || !is_suspect(search->inference, &stay))
            continue;
        if (!search->of_task[index])
            search->of_task[index] = TS_BULK_ARRAY_OF(TsStay);
        ts_bulk_array_append(search->of_task[index], stay);
    }
}

/* By task and then by time. */
static TsBulkArray *list_suspects(const Inference *inference)
{
    g_autofree TsBulkArray **of_task = g_new0(TsBulkArray *, inference->schedule->n_tasks);
    ts_parallel_for(inference->schedule->n_tasks, search_task, &(SuspectSearch){inference, of_task});
    TsBulkArray *suspects = TS_BULK_ARRAY_OF(TsStay);
    for (guint i = 0; i < inference->schedule->n_tasks; i++) {
        g_autoptr(TsBulkArray) own = of_task[i];
        if (own)
            ts_bulk_array_append_many(suspects, own->data, own->len);
    }
    return suspects;
}

/* When a choice of the CPU counts as passing the task over. */
static TsRange find_telling_time(const Inference *inference, const TsStay *stay)
{
    const gint64 queued = ts_clues_queued_at(inference->clues, stay);
    const gboolean left_cpu = stay->arrival == TS_ARRIVED_PREEMPTED && queued == stay->range.begin;
    if (left_cpu && !ts_clues_is_placed(inference->clues, stay))
        return (TsRange){queued, queued};
    if (queued == TS_NO_TIME || !ts_clues_is_placed(inference->clues, stay))
        return (TsRange){G_MAXINT64, G_MININT64};
    return (TsRange){left_cpu ? queued : queued + CLOCK_SKEW_NS, stay->range.end - TS_PROMPTLY_NS};
}

static Conduct watch_cpu(const Inference *inference, const TsStay *stay, TsRange part)
{
    const TsSpans *owners = &inference->schedule->cpus[stay->cpu];
    TsRange telling = find_telling_time(inference, stay);
    telling = (TsRange){MAX(telling.begin, part.begin), MIN(telling.end, part.end - 1)};
    Conduct conduct = {.last_choice = ts_clues_last_idle_entry(inference->clues, stay->cpu, telling)};
    conduct.chose_idle = conduct.last_choice != TS_NO_TIME;
    for (guint i = ts_spans_seek(owners, part.begin); i < owners->n && owners->times[i] < part.end; i++) {
        const TsRange run = {owners->times[i], owners->times[i + 1]};
        const gboolean is_idle = owners->values[i].kind == TS_SPAN_NONE;
        if (!is_idle && !is_less_urgent(owner_of(inference, owners, i), run, stay->limit))
            continue;
        conduct.spare_ns += ts_spans_overlap(owners, i, part.begin, part.end);
        if (i > 0 && owners->values[i].switched_in && !owners->values[i - 1].foreign &&
            run.begin >= telling.begin && run.begin <= telling.end) {
            conduct.last_choice = MAX(conduct.last_choice, run.begin);
            conduct.chose_idle |= is_idle;
        }
    }
    return conduct;
}

static gboolean has_refill(const Inference *inference, const TsStay *stay, TsRange range)
{
    return ts_clues_last_refill(inference->clues, stay->limit, range) != TS_NO_TIME;
}

/* A throttle ends with a refill, so where none came the task was passed over for another reason. */
static gboolean lacks_refill(const Inference *inference, const TsStay *stay)
{
    return !stay->is_open && ts_clues_see_refills(inference->clues, stay->range) &&
           !has_refill(inference, stay, stay->range);
}

static gboolean proves_throttle(const Inference *inference, const TsStay *stay, TsRange part, Conduct conduct)
{
    if (conduct.last_choice == TS_NO_TIME || lacks_refill(inference, stay))
        return FALSE;
    if (conduct.chose_idle || stay->limit != TS_THROTTLE_REAL_TIME)
        return TRUE;
    /* Since 6.12, the fair server too puts fair tasks before real-time ones. */
    return ts_kernel_age(ts_trace_store(inference->trace), "6.12") == TS_KERNEL_BEFORE ||
           has_refill(inference, stay,
                      (TsRange){MAX(conduct.last_choice, part.end - TS_PROMPTLY_NS), part.end});
}

/* NULL for the root, which has no quota. */
static const char *cgroup_of(const Inference *inference, const TsTask *task, gint64 time)
{
    const char *cgroup = ts_cgroup_of_task(inference->cgroups, task->index, time);
    return g_strcmp0(cgroup, "/") == 0 ? NULL : cgroup;
}

/* Whether the task has a proven stay under the same kind of limit as `like`, which reaches into a range. */
static gboolean has_proven_stay(const Inference *inference, const TsTask *task, const TsStay *like,
                                TsRange range)
{
    const TsStay *stays = (const TsStay *)inference->proven_stays->data;
    const guint n = inference->proven_stays->len;
    const guint next = TS_BISECT(i, 0, n,
                                 stays[i].task->index < task->index ||
                                     (stays[i].task == task && stays[i].range.end <= range.begin));
    return next < n && stays[next].task == task && stays[next].range.begin < range.end &&
           stays[next].limit == like->limit;
}

static gboolean has_history(const Inference *inference, const TsStay *stay)
{
    return has_proven_stay(inference, stay->task, stay, (TsRange){G_MININT64, G_MAXINT64});
}

typedef enum {
    KIN_UNTOLD,
    KIN_YES,
    KIN_NO,
} Kinship;

/* Whether two tasks are under one quota. */
static Kinship find_kinship(const Inference *inference, const TsTask *a, const TsTask *b, gint64 time)
{
    const char *first = ts_cgroup_of_task(inference->cgroups, a->index, time);
    const char *second = ts_cgroup_of_task(inference->cgroups, b->index, time);
    if (first && second)
        return g_str_equal(first, second) ? KIN_YES : KIN_NO;
    return ts_are_of_one_process(a, b) ? KIN_YES : KIN_UNTOLD;
}

/* Whether this run on the stay's CPU shows that the limit was not in force. */
static gboolean shows_release(const Inference *inference, const TsStay *stay, const TsTask *owner, TsRange run)
{
    if (!owner || stay->limit == TS_THROTTLE_DEADLINE || is_stopper(owner) ||
        ts_limit_at(owner, run.begin) != stay->limit)
        return FALSE;
    if (stay->limit == TS_THROTTLE_REAL_TIME)
        return TRUE;
    const Kinship kinship = find_kinship(inference, stay->task, owner, run.begin);
    if (kinship != KIN_UNTOLD)
        return kinship == KIN_YES;
    /* It took turns with the task, and was held back with it. */
    return has_proven_stay(inference, owner, stay, (TsRange){run.begin - 1, MIN(run.end + 1, stay->range.end)});
}

/* The next part of the stay from `time` on in which the limit may have been in force throughout. */
static gboolean next_part(const Inference *inference, const TsStay *stay, gint64 time, TsRange *part)
{
    const TsSpans *owners = &inference->schedule->cpus[stay->cpu];
    *part = (TsRange){time, stay->range.end};
    for (guint i = ts_spans_seek(owners, time); i < owners->n && owners->times[i] < part->end; i++) {
        const TsRange run = {owners->times[i], owners->times[i + 1]};
        if (run.end <= time || !shows_release(inference, stay, owner_of(inference, owners, i), run))
            continue;
        if (run.begin > part->begin)
            part->end = run.begin;
        else
            part->begin = run.end;
    }
    return part->begin < part->end;
}

static void add_throttle(const Inference *inference, const TsStay *stay, TsRange range,
                         TsThrottleEvidence evidence, TsBulkArray *throttles)
{
    TsThrottle throttle = ts_stay_throttle(stay, range, evidence);
    if (stay->limit == TS_THROTTLE_QUOTA)
        throttle.cgroup = cgroup_of(inference, stay->task, range.begin);
    if (range.end > range.begin)
        ts_bulk_array_append(throttles, throttle);
}

/* Up to the refill that let the task go, if the trace has it. */
static TsRange end_at_refill(const Inference *inference, const TsStay *stay, TsRange part, gint64 held_at)
{
    /* A refill that does not pay off the overrun ends nothing. */
    if (stay->is_open && part.end == stay->range.end)
        return part;
    const gint64 refill = ts_clues_last_refill(inference->clues, stay->limit, (TsRange){held_at + 1, part.end});
    return (TsRange){part.begin, refill == TS_NO_TIME ? part.end : refill};
}

static void add_proven_parts(const Inference *inference, const TsStay *stay)
{
    for (TsRange part = {.end = stay->range.begin}; next_part(inference, stay, part.end, &part);) {
        const Conduct conduct = watch_cpu(inference, stay, part);
        if (proves_throttle(inference, stay, part, conduct))
            add_throttle(inference, stay, end_at_refill(inference, stay, part, conduct.last_choice),
                         TS_THROTTLE_BY_PASSING_OVER, inference->proven);
    }
}

static gboolean shares_limit(const Inference *inference, const TsStay *stay, TsRange part,
                             const TsThrottle *other)
{
    if (other->kind != stay->limit || other->task == stay->task->index || other->kind == TS_THROTTLE_DEADLINE)
        return FALSE;
    if (other->kind == TS_THROTTLE_REAL_TIME)
        return other->cpu == stay->cpu;
    const Kinship kinship =
        find_kinship(inference, stay->task, inference->schedule->tasks[other->task], part.begin);
    if (kinship != KIN_UNTOLD)
        return kinship == KIN_YES;
    return has_history(inference, stay) && ABS(part.end - other->range.end) <= TS_PROMPTLY_NS;
}

/* The time that a part shares with the proven throttles, under its limit, that were let go during it. */
static TsRange find_company(const Inference *inference, const TsStay *stay, TsRange part)
{
    const TsThrottle *proven = (const TsThrottle *)inference->proven->data;
    const guint n = inference->proven->len;
    TsRange shared = {part.end, part.begin};
    for (guint i = TS_BISECT(k, 0, n, proven[k].range.end <= part.begin + TS_PROMPTLY_NS);
         i < n && proven[i].range.end <= part.end + TS_PROMPTLY_NS; i++)
        if (shares_limit(inference, stay, part, &proven[i]))
            shared = (TsRange){MIN(shared.begin, proven[i].range.begin), MAX(shared.end, proven[i].range.end)};
    return (TsRange){MAX(shared.begin, part.begin), MIN(shared.end, part.end)};
}

static gint64 count_interrupted(const Inference *inference, guint cpu, TsRange range)
{
    const TsInterrupts *interrupts = ts_interrupts(inference->trace, inference->cancellable);
    const TsSlices *slices = interrupts && cpu < interrupts->n_cpus ? interrupts->cpus[cpu] : NULL;
    if (!slices || slices->n_rows == 0)
        return 0;
    const TsSpanTotals totals = ts_spans_totals(ts_slices_row(slices, 0), range.begin, range.end);
    return ts_sum_running(totals.ns);
}

/* For a task that was woken while throttled: its CPU makes no choice, but goes on as it was. */
static void judge_spare_time(const Inference *inference, const TsStay *stay, TsRange part, Conduct conduct)
{
    const gboolean is_known = has_history(inference, stay);
    const gboolean ends_with_refill =
        has_refill(inference, stay, (TsRange){MAX(part.begin, part.end - TS_PROMPTLY_NS), part.end});
    const gint64 least_ns = is_known && ends_with_refill ? TS_PROMPTLY_NS : LONGEST_STALL_NS;
    if (!(is_known || ends_with_refill) || conduct.spare_ns <= least_ns || lacks_refill(inference, stay) ||
        !ts_clues_is_placed(inference->clues, stay) ||
        conduct.spare_ns - count_interrupted(inference, stay->cpu, part) <= least_ns)
        return;
    add_throttle(inference, stay, end_at_refill(inference, stay, part, part.begin),
                 ends_with_refill ? TS_THROTTLE_BY_REFILL : TS_THROTTLE_BY_HISTORY, inference->found);
}

static void add_likely_parts(const Inference *inference, const TsStay *stay)
{
    for (TsRange part = {.end = stay->range.begin}; next_part(inference, stay, part.end, &part);) {
        if (ts_range_length(part) <= TS_PROMPTLY_NS)
            continue;
        const Conduct conduct = watch_cpu(inference, stay, part);
        if (proves_throttle(inference, stay, part, conduct))
            continue;
        const guint n_before = inference->found->len;
        judge_spare_time(inference, stay, part, conduct);
        if (inference->found->len == n_before)
            add_throttle(inference, stay, find_company(inference, stay, part), TS_THROTTLE_BY_COMPANY,
                         inference->found);
    }
}

static gboolean is_proven(const Inference *inference, const TsStay *stay)
{
    if (stay->limit == TS_THROTTLE_QUOTA)
        return proves_throttle(inference, stay, stay->range, watch_cpu(inference, stay, stay->range));
    for (TsRange part = {.end = stay->range.begin}; next_part(inference, stay, part.end, &part);)
        if (proves_throttle(inference, stay, part, watch_cpu(inference, stay, part)))
            return TRUE;
    return FALSE;
}

/* Of a stay that is no suspect, such as one behind a busy neighbour, only its company can tell. */
static void add_companions(const Inference *inference)
{
    for (guint i = 0; i < inference->schedule->n_tasks && !g_cancellable_is_cancelled(inference->cancellable);
         i++) {
        const TsTask *task = inference->schedule->tasks[i];
        TsStay stay;
        for (guint span = 0; span < task->states.n; span++)
            if (is_long_stay(inference, task, span, &stay) && !is_suspect(inference, &stay) &&
                ts_range_length(find_company(inference, &stay, stay.range)) > 0)
                add_likely_parts(inference, &stay);
    }
}

TS_DEFINE_ORDER(by_end, TsThrottle, TS_COMPARE(a->range.end, b->range.end))

static void judge_suspects(const Inference *inference, TsBulkArray *suspects)
{
    guint n_kept = 0;
    TS_FOR_EACH (const TsStay, stay, suspects) {
        if (g_cancellable_is_cancelled(inference->cancellable))
            return;
        /* A deadline task that yields gives up the rest of its budget of its own accord. */
        if (stay->limit == TS_THROTTLE_DEADLINE && ts_clues_has_yielded(inference->clues, stay))
            continue;
        if (is_proven(inference, stay))
            ts_bulk_array_append(inference->proven_stays, *stay);
        g_array_index(suspects, TsStay, n_kept++) = *stay;
    }
    suspects->len = n_kept;
    if (inference->proven_stays->len == 0 && !ts_clues_have_refills(inference->clues))
        return;
    TS_FOR_EACH (const TsStay, stay, inference->proven_stays)
        add_proven_parts(inference, stay);
    ts_bulk_array_sort(inference->proven, by_end);
    TS_FOR_EACH (const TsStay, stay, suspects)
        add_likely_parts(inference, stay);
    if (inference->proven->len > 0)
        add_companions(inference);
    ts_bulk_array_append_many(inference->found, inference->proven->data, inference->proven->len);
}

void ts_infer_throttles(TsTrace *trace, TsBulkArray *found, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_autofree guint **next_idle = g_new(guint *, schedule->n_cpus);
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        next_idle[cpu] = index_idle_spans(&schedule->cpus[cpu]);
    g_autoptr(TsBulkArray) proven_stays = TS_BULK_ARRAY_OF(TsStay);
    g_autoptr(TsBulkArray) proven = TS_BULK_ARRAY_OF(TsThrottle);
    Inference inference = {
        .trace = trace,
        .schedule = schedule,
        .cancellable = cancellable,
        .next_idle = next_idle,
        .least_spare_ns =
            ts_store_has_event(ts_trace_store(trace), TS_EXPIRY_EVENTS) ? TS_PROMPTLY_NS : LONGEST_STALL_NS,
        .proven_stays = proven_stays,
        .proven = proven,
        .found = found,
    };
    g_autoptr(TsBulkArray) suspects = list_suspects(&inference);
    inference.cgroups = suspects->len > 0 ? ts_cgroups(trace, cancellable) : NULL;
    if (inference.cgroups) {
        g_autoptr(TsClues) clues = ts_clues_new(trace, suspects, cancellable);
        inference.clues = clues;
        judge_suspects(&inference, suspects);
    }
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        ts_bulk_free(next_idle[cpu]);
}
