#include "analyses/throttling/throttle-clues.h"

#include "base/ordering.h"
#include "base/parallel.h"
#include "model/function-name.h"
#include "model/logger.h"

#define IDLE_EXIT G_MAXUINT32

typedef enum {
    CLUE_ENQUEUE,    /* of a tid */
    CLUE_MIGRATION,  /* of a tid */
    CLUE_YIELD,      /* of a tid */
    CLUE_IDLE_ENTRY, /* of a CPU */
    CLUE_REFILL,     /* of a TsThrottleKind */
    N_CLUE_KINDS,
} ClueKind;

typedef struct {
    gint64 subject;
    gint64 time;
} Clue;

struct TsClues {
    TsTrace *trace;
    TsBulkArray *kinds[N_CLUE_KINDS]; /* Clue, by subject and then by time */
    TsCoverage *coverage;
    gint64 yield_call; /* the system call's number, or -1 */
    gboolean names_timers;
    /* While scanning: the suspect TsStay that ends last, by tid and by CPU. Other clues are not kept. */
    GHashTable *watched_tids;
    const TsStay **watched_cpus;
};

static void add_clue(TsClues *clues, ClueKind kind, gint64 subject, const TsEvent *event)
{
    if (kind != CLUE_REFILL) {
        const TsStay *watched = kind == CLUE_IDLE_ENTRY
                                    ? clues->watched_cpus[subject]
                                    : g_hash_table_lookup(clues->watched_tids, GINT_TO_POINTER(subject));
        if (!watched || watched->range.end < event->time)
            return;
    }
    const Clue clue = {.subject = subject, .time = event->time};
    ts_bulk_array_append(clues->kinds[kind], clue);
}

static gint64 find_last(const TsClues *clues, ClueKind kind, gint64 subject, TsRange range)
{
    const Clue *items = (const Clue *)clues->kinds[kind]->data;
    const guint after =
        TS_BISECT(i, 0, clues->kinds[kind]->len,
                  items[i].subject < subject || (items[i].subject == subject && items[i].time <= range.end));
    const Clue *last = after > 0 ? &items[after - 1] : NULL;
    return last && last->subject == subject && last->time >= range.begin ? last->time : TS_NO_TIME;
}

static void on_enqueue(gpointer clues, const TsEvent *event, guint index, const TsField *const *fields)
{
    add_clue(clues, CLUE_ENQUEUE, ts_event_int(event, fields[0], TS_NO_PID), event);
}

static void on_migration(gpointer clues, const TsEvent *event, guint index, const TsField *const *fields)
{
    add_clue(clues, CLUE_MIGRATION, ts_event_int(event, fields[0], TS_NO_PID), event);
}

static void on_yield(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    TsClues *clues = state;
    add_clue(clues, CLUE_YIELD, ts_event_tid(ts_trace_schedule(clues->trace), event), event);
}

static void on_system_call(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const TsClues *clues = state;
    if (clues->yield_call >= 0 && ts_event_int(event, fields[0], -1) == clues->yield_call)
        on_yield(state, event, index, fields);
}

static void on_idle(gpointer clues, const TsEvent *event, guint index, const TsField *const *fields)
{
    if (event->cpu < TS_MAX_CPUS && (guint32)ts_event_int(event, fields[0], IDLE_EXIT) != IDLE_EXIT)
        add_clue(clues, CLUE_IDLE_ENTRY, event->cpu, event);
}

static void on_expiry(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    static const struct {
        const char *handler;
        TsThrottleKind limit;
    } refills[] = {
        {"sched_cfs_period_timer", TS_THROTTLE_QUOTA},
        {"sched_cfs_slack_timer", TS_THROTTLE_QUOTA},
        {"sched_rt_period_timer", TS_THROTTLE_REAL_TIME},
        {"dl_task_timer", TS_THROTTLE_DEADLINE},
    };
    TsClues *clues = state;
    const TsText handler = ts_event_function_name(clues->trace, event, fields[0]);
    clues->names_timers |= handler.length > 0;
    for (guint i = 0; i < G_N_ELEMENTS(refills); i++)
        if (ts_text_equals(handler, refills[i].handler))
            add_clue(clues, CLUE_REFILL, refills[i].limit, event);
}

static gint64 number_yield_call(const TsStore *store)
{
    static const struct {
        const char *machines;
        gint64 number;
    } calls[] = {
        {"x86_64", 24},
        {"aarch64|riscv*|loongarch*", 124},
        {"armv*|i386|i586|i686|ppc*|s390*", 158},
    };
    const char *machine = ts_store_property(store, TS_PROPERTY_MACHINE);
    for (guint i = 0; machine && i < G_N_ELEMENTS(calls); i++)
        if (ts_spellings_contain(calls[i].machines, machine))
            return calls[i].number;
    return -1;
}

/* A deadline task may have yielded just before its stay. */
static gint64 first_moment(const TsStay *stay)
{
    return stay->range.begin - (stay->limit == TS_THROTTLE_DEADLINE ? TS_PROMPTLY_NS : 0);
}

TS_DEFINE_POINTER_ORDER(by_first_moment, TsStay, TS_COMPARE(first_moment(a), first_moment(b)))
TS_DEFINE_ORDER(by_subject_and_time, Clue,
                a->subject != b->subject ? TS_COMPARE(a->subject, b->subject) : TS_COMPARE(a->time, b->time))

static const TsStay *pick_later(const TsStay *watched, const TsStay *stay)
{
    return !watched || watched->range.end < stay->range.end ? stay : watched;
}

static void watch(TsClues *clues, const TsStay *stay)
{
    gpointer tid = GINT_TO_POINTER(stay->task->tid);
    g_hash_table_insert(clues->watched_tids, tid,
                        (gpointer)pick_later(g_hash_table_lookup(clues->watched_tids, tid), stay));
    clues->watched_cpus[stay->cpu] = pick_later(clues->watched_cpus[stay->cpu], stay);
}

static void scan_around(TsClues *clues, TsScan *scan, const TsStay *const *stays, guint n,
                        GCancellable *cancellable)
{
    G_GNUC_UNUSED g_autoptr(GHashTable) tids = clues->watched_tids = g_hash_table_new(NULL, NULL);
    G_GNUC_UNUSED g_autofree const TsStay **cpus = clues->watched_cpus = g_new0(const TsStay *, TS_MAX_CPUS);
    gint64 scanned = TS_NO_TIME;
    for (guint i = 0, n_watched = 0; i < n; i++) {
        const gint64 end = stays[i]->range.end;
        for (; n_watched < n && first_moment(stays[n_watched]) <= end; n_watched++)
            watch(clues, stays[n_watched]);
        if (end > scanned &&
            !ts_scan_run_between(scan, MAX(first_moment(stays[i]), scanned + 1), end, cancellable))
            return;
        scanned = MAX(scanned, end);
    }
}

/* The stays are shared out by time. A clue that two shares find does no harm. */
typedef struct {
    TsTrace *trace;
    const TsBulkArray *stays; /* pointers, by their first moment */
    TsClues **shares;
    guint n_shares;
    GCancellable *cancellable;
} Gathering;

static void gather_share(guint share, gpointer data)
{
    static const TsEventRule rules[] = {
        {"sched_wakeup|sched_wakeup_new", on_enqueue, {"tid|pid"}},
        {"sched_migrate_task", on_migration, {"tid|pid"}},
        {TS_YIELD_EVENTS, on_yield},
        {"sys_enter", on_system_call, {"id"}},
        {"cpu_idle|power_cpu_idle", on_idle, {"state"}},
        {TS_EXPIRY_EVENTS, on_expiry, {"function"}},
    };
    const Gathering *all = data;
    const TsStore *store = ts_trace_store(all->trace);
    TsClues *clues = all->shares[share] =
        TS_NEW(TsClues, .trace = all->trace, .yield_call = number_yield_call(store));
    for (ClueKind kind = 0; kind < N_CLUE_KINDS; kind++)
        clues->kinds[kind] = TS_BULK_ARRAY_OF(Clue);
    g_autoptr(TsScan) scan = ts_scan_new(store);
    ts_scan_add_rules(scan, rules, G_N_ELEMENTS(rules), clues);
    clues->coverage = ts_trace_coverage(all->trace, scan);
    const guint first = (guint64)all->stays->len * share / all->n_shares;
    const guint end = (guint64)all->stays->len * (share + 1) / all->n_shares;
    scan_around(clues, scan, (const TsStay *const *)all->stays->data + first, end - first, all->cancellable);
}

static void sort_kind(guint kind, gpointer clues)
{
    ts_bulk_array_sort(((TsClues *)clues)->kinds[kind], by_subject_and_time);
}

TsClues *ts_clues_new(TsTrace *trace, const TsBulkArray *stays, GCancellable *cancellable)
{
    g_autoptr(TsBulkArray) sorted = TS_BULK_ARRAY_OF(const TsStay *);
    ts_bulk_array_reserve(sorted, stays->len + 1);
    TS_FOR_EACH (TsStay, stay, stays)
        ts_bulk_array_append_many(sorted, &stay, 1);
    ts_bulk_array_sort(sorted, by_first_moment);
    const guint n_shares = ts_parallel_width();
    g_autofree TsClues **shares = g_new(TsClues *, n_shares);
    ts_parallel_for(n_shares, gather_share, &(Gathering){trace, sorted, shares, n_shares, cancellable});

    TsClues *clues = shares[0];
    for (guint i = 1; i < n_shares; i++) {
        for (ClueKind kind = 0; kind < N_CLUE_KINDS; kind++)
            ts_bulk_array_append_many(clues->kinds[kind], shares[i]->kinds[kind]->data,
                                      shares[i]->kinds[kind]->len);
        clues->names_timers |= shares[i]->names_timers;
        ts_clues_free(shares[i]);
    }
    ts_parallel_for(N_CLUE_KINDS, sort_kind, clues);
    return clues;
}

void ts_clues_free(TsClues *clues)
{
    for (ClueKind kind = 0; kind < N_CLUE_KINDS; kind++)
        ts_bulk_array_free(clues->kinds[kind]);
    ts_coverage_free(clues->coverage);
    g_free(clues);
}

gint64 ts_clues_queued_at(const TsClues *clues, const TsStay *stay)
{
    const TsEvidence evidence = ts_trace_schedule(clues->trace)->evidence;
    /* A switch may call a task runnable whose wake-up is still on its way. */
    const gint64 enqueue = find_last(clues, CLUE_ENQUEUE, stay->task->tid, stay->range);
    if (enqueue != TS_NO_TIME)
        return enqueue;
    if (stay->arrival == TS_ARRIVED_PREEMPTED)
        return stay->range.begin;
    const gboolean is_on_its_way = stay->arrival == TS_ARRIVED_WOKEN && evidence & TS_HAS_WAKEUP_TARGETS;
    return evidence & TS_HAS_MIGRATIONS && !is_on_its_way ? stay->range.begin + TS_PROMPTLY_NS : TS_NO_TIME;
}

gboolean ts_clues_is_placed(const TsClues *clues, const TsStay *stay)
{
    const TsSpans *states = &stay->task->states;
    if (!(ts_trace_schedule(clues->trace)->evidence & TS_HAS_MIGRATIONS))
        return !stay->is_open && states->values[stay->span + 1].ref == stay->cpu;
    if (!stay->is_open && states->values[stay->span + 1].switched_in &&
        states->values[stay->span + 1].ref != stay->cpu)
        return FALSE;
    /* The schedule does not move a task that it only guesses to be runnable. */
    const gint64 queued = MAX(stay->range.begin, find_last(clues, CLUE_ENQUEUE, stay->task->tid, stay->range));
    return find_last(clues, CLUE_MIGRATION, stay->task->tid, (TsRange){queued + 1, stay->range.end - 1}) ==
           TS_NO_TIME;
}

gboolean ts_clues_has_yielded(const TsClues *clues, const TsStay *stay)
{
    if (stay->arrival != TS_ARRIVED_PREEMPTED || stay->span == 0)
        return FALSE;
    const gint64 ran_from = stay->task->states.times[stay->span - 1];
    const TsRange before = {MAX(ran_from, stay->range.begin - TS_PROMPTLY_NS), stay->range.begin};
    return find_last(clues, CLUE_YIELD, stay->task->tid, before) != TS_NO_TIME;
}

gint64 ts_clues_last_idle_entry(const TsClues *clues, guint cpu, TsRange range)
{
    return find_last(clues, CLUE_IDLE_ENTRY, cpu, range);
}

gint64 ts_clues_last_refill(const TsClues *clues, TsThrottleKind limit, TsRange range)
{
    return find_last(clues, CLUE_REFILL, limit, range);
}

gboolean ts_clues_have_refills(const TsClues *clues)
{
    return clues->kinds[CLUE_REFILL]->len > 0;
}

gboolean ts_clues_see_refills(const TsClues *clues, TsRange range)
{
    return clues->names_timers &&
           ts_coverage_first_unseen(clues->coverage, TS_NO_CPU, range.begin, range.end) == TS_NO_TIME;
}
