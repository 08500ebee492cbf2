#include "analyses/waits/lock-waits.h"

#include "analyses/waits/inheritance.h"
#include "base/ordering.h"
#include "model/logger.h"

/* The futex operations with which the C libraries wait for a mutex. */
#define FUTEX_OPERATION_MASK 127
#define FUTEX_WAIT 0
#define FUTEX_LOCK_PI 6
#define FUTEX_LOCK_PI2 13
#define MUTEX_HAS_WAITERS 2

struct TsLockWaits {
    TsBulkArray *waits; /* TsLockWait, by task and then by time; those of one task do not overlap */
    gint64 trace_end;
};

static GSList *sources;

void ts_lock_wait_source_register(const TsLockWaitSource *source)
{
    sources = g_slist_append(sources, (gpointer)source);
}

void ts_lock_waits_add(TsLockWaits *waits, const TsLockWait *wait)
{
    TsLockWait added = *wait;
    if (added.range.end == TS_NO_TIME)
        added.range.end = waits->trace_end;
    if (added.task != TS_NO_TASK && added.range.begin != TS_NO_TIME && added.range.begin <= added.range.end)
        ts_bulk_array_append(waits->waits, added);
}

typedef struct {
    TsLockWaits *waits;
    const TsSchedule *schedule;
    const TsCoverage *coverage;
    GHashTable *open; /* from a task to when it asked for a lock */
} Asking;

static void begin_wait(const Asking *asking, const TsEvent *event)
{
    const TsTask *task = ts_schedule_logger(asking->schedule, event);
    if (task)
        g_hash_table_insert(asking->open, (gpointer)task, g_memdup2(&event->time, sizeof event->time));
}

/* It is cut where the trace may have missed its end. */
static void add_wait(const Asking *asking, const TsTask *task, TsRange range)
{
    const gint64 unseen = ts_task_first_unseen(task, asking->coverage, range.begin, range.end);
    if (unseen != TS_NO_TIME)
        range.end = unseen;
    ts_lock_waits_add(asking->waits, &(TsLockWait){.range = range, .task = task->index, .holder = TS_NO_TASK});
}

/* `trace-cmd report` spells it out, as in "FUTEX_WAIT|FUTEX_PRIVATE_FLAG". */
static gint64 read_operation(const TsEvent *event, const TsField *field)
{
    const TsText name = ts_event_text(event, field);
    if (ts_text_equals(name, "FUTEX_WAIT") || ts_starts_with(name, "FUTEX_WAIT|"))
        return FUTEX_WAIT;
    if (ts_starts_with(name, "FUTEX_LOCK_PI"))
        return FUTEX_LOCK_PI;
    return ts_event_int(event, field, -1) & FUTEX_OPERATION_MASK;
}

static void on_futex(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const gint64 operation = read_operation(event, fields[0]);
    if (operation == FUTEX_LOCK_PI || operation == FUTEX_LOCK_PI2 ||
        (operation == FUTEX_WAIT && ts_event_int(event, fields[1], MUTEX_HAS_WAITERS) == MUTEX_HAS_WAITERS))
        begin_wait(state, event);
}

static void on_contention(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    begin_wait(state, event);
}

static void on_end(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Asking *asking = state;
    const TsTask *task =
        g_hash_table_size(asking->open) > 0 ? ts_schedule_logger(asking->schedule, event) : NULL;
    const gint64 *began = g_hash_table_lookup(asking->open, task);
    if (!began)
        return;
    add_wait(asking, task, (TsRange){*began, event->time});
    g_hash_table_remove(asking->open, task);
}

/* `rules` are those of a wait's start and of its end. */
static void collect_pairs(TsTrace *trace, TsLockWaits *waits, const TsEventRule rules[2],
                          GCancellable *cancellable)
{
    if (!ts_store_has_event(ts_trace_store(trace), rules[1].events))
        return;
    g_autoptr(GHashTable) open = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Asking asking = {.waits = waits, .schedule = ts_trace_schedule(trace), .open = open};
    g_autoptr(TsScan) scan = ts_scan_new(ts_trace_store(trace));
    ts_scan_add_rules(scan, rules, 2, &asking);
    g_autoptr(TsCoverage) coverage = ts_trace_coverage(trace, scan);
    asking.coverage = coverage;
    ts_scan_run(scan, cancellable);
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, open);
    for (gpointer task, began; g_hash_table_iter_next(&iter, &task, &began);)
        add_wait(&asking, task, (TsRange){*(const gint64 *)began, waits->trace_end});
}

/* A task that boosts another waits for that one's lock. */
static void collect_boosts(TsTrace *trace, TsLockWaits *waits, GCancellable *cancellable)
{
    const TsInheritance *inheritance = ts_inheritance(trace, cancellable);
    for (guint holder = 0; inheritance && holder < ts_trace_schedule(trace)->n_tasks; holder++) {
        const TsBulkArray *boosts = ts_inheritance_boosts(inheritance, holder);
        if (!boosts)
            continue;
        TS_FOR_EACH (const TsBoost, boost, boosts)
            ts_lock_waits_add(
                waits,
                &(TsLockWait){.range = {boost->begin, boost->end}, .task = boost->waiter, .holder = holder});
    }
}

TS_DEFINE_ORDER(compare_waits, TsLockWait,
                a->task != b->task ? TS_COMPARE(a->task, b->task) : TS_COMPARE(a->range.begin, b->range.begin))

/* Several events may tell of one wait. */
static void merge_overlapping(TsBulkArray *waits)
{
    ts_bulk_array_sort(waits, compare_waits);
    TsLockWait *items = (TsLockWait *)waits->data;
    guint n = 0;
    for (guint i = 0; i < waits->len; i++) {
        TsLockWait *last = n > 0 ? &items[n - 1] : NULL;
        if (!last || last->task != items[i].task || last->range.end <= items[i].range.begin) {
            items[n++] = items[i];
            continue;
        }
        last->range.end = MAX(last->range.end, items[i].range.end);
        if (last->holder == TS_NO_TASK)
            last->holder = items[i].holder;
    }
    waits->len = n;
}

static gpointer build_lock_waits(TsTrace *trace, GCancellable *cancellable)
{
    static const TsEventRule futexes[] = {
        {"sys_enter_futex|syscall_entry_futex", on_futex, {"op", "val"}},
        {"sys_exit_futex|syscall_exit_futex", on_end},
    };
    static const TsEventRule kernel_locks[] = {{"contention_begin", on_contention}, {"contention_end", on_end}};
    TsLockWaits *waits =
        TS_NEW(TsLockWaits, .waits = TS_BULK_ARRAY_OF(TsLockWait), .trace_end = ts_trace_schedule(trace)->end);
    collect_pairs(trace, waits, futexes, cancellable);
    collect_pairs(trace, waits, kernel_locks, cancellable);
    collect_boosts(trace, waits, cancellable);
    for (const GSList *link = sources; link; link = link->next) {
        const TsLockWaitSource *source = link->data;
        source->collect(source, trace, waits, cancellable);
    }
    merge_overlapping(waits->waits);
    return waits;
}

static void free_lock_waits(gpointer data)
{
    TsLockWaits *waits = data;
    ts_bulk_array_free(waits->waits);
    g_free(waits);
}

const TsLockWaits *ts_lock_waits(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType type = {build_lock_waits, free_lock_waits};
    return ts_trace_layer(trace, &type, cancellable);
}

const TsLockWait *ts_lock_waits_at(const TsLockWaits *waits, guint task, gint64 time)
{
    const TsLockWait *items = (const TsLockWait *)waits->waits->data;
    const guint next =
        TS_BISECT(i, 0, waits->waits->len,
                  items[i].task < task || (items[i].task == task && items[i].range.begin <= time));
    return next > 0 && items[next - 1].task == task && time <= items[next - 1].range.end ? &items[next - 1]
                                                                                         : NULL;
}
