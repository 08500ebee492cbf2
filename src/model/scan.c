#include "model/scan.h"

#include "base/ordering.h"

enum {
    EVENTS_PER_BATCH = 1 << 16, /* between looks at the cancellable */
    EVENTS_PER_SIFTING = 1 << 12,
    PREFETCH_DISTANCE = 16,
};

typedef struct Binding Binding;
struct Binding {
    TsEventHandler handle;
    gpointer state;
    Binding *next;
    const TsField *fields[TS_MAX_BOUND_FIELDS];
};

struct TsScan {
    const TsStore *store;
    Binding **by_class;
    guint64 n_wanted;
    TsGauge gauge;
    guint last_end; /* of a run between two times */
};

TsScan *ts_scan_new(const TsStore *store)
{
    return TS_NEW(TsScan, store, g_new0(Binding *, store->n_classes), 0);
}

void ts_scan_free(TsScan *scan)
{
    for (guint i = 0; i < scan->store->n_classes; i++)
        for (Binding *binding = scan->by_class[i], *next; binding; binding = next) {
            next = binding->next;
            g_free(binding);
        }
    g_free(scan->by_class);
    g_free(scan);
}

void ts_scan_bind(TsScan *scan, const TsClass *klass, const TsEventRule *rule, gpointer state)
{
    Binding *binding = TS_NEW(Binding, .handle = rule->handle, .state = state);
    for (guint i = 0; i < TS_MAX_BOUND_FIELDS; i++)
        binding->fields[i] = rule->fields[i] ? ts_class_find_field(klass, rule->fields[i]) : NULL;

    Binding **last = &scan->by_class[klass->id];
    if (!*last)
        scan->n_wanted += klass->count;
    while (*last)
        last = &(*last)->next;
    *last = binding;
}

gboolean ts_scan_add_rules(TsScan *scan, const TsEventRule *rules, guint n_rules, gpointer state)
{
    gboolean any = FALSE;
    for (guint i = 0; i < scan->store->n_classes; i++) {
        const TsClass *klass = &scan->store->classes[i];
        for (guint rule = 0; klass->count > 0 && rule < n_rules; rule++)
            if (ts_spellings_contain(rules[rule].events, ts_class_short_name(klass))) {
                ts_scan_bind(scan, klass, &rules[rule], state);
                any = TRUE;
            }
    }
    return any;
}

gboolean ts_scan_has_bound(const TsScan *scan, const TsClass *klass)
{
    return scan->by_class[klass->id] != NULL;
}

void ts_scan_set_gauge(TsScan *scan, TsGauge gauge)
{
    scan->gauge = gauge;
}

/* Each event's slot, and then its record, is fetched from memory while earlier events are handled. */
static void handle_events(const TsScan *scan, const guint *indexes, guint n)
{
    const TsStore *store = scan->store;
    TsEvent events[PREFETCH_DISTANCE];
    for (guint i = 0; i < n + PREFETCH_DISTANCE; i++) {
        TsEvent *event = &events[i % PREFETCH_DISTANCE];
        if (i >= PREFETCH_DISTANCE)
            for (const Binding *binding = scan->by_class[event->klass->id]; binding; binding = binding->next)
                binding->handle(binding->state, event, indexes[i - PREFETCH_DISTANCE], binding->fields);
        if (i + PREFETCH_DISTANCE < n)
            __builtin_prefetch(ts_store_slot(store, indexes[i + PREFETCH_DISTANCE]));
        if (i < n) {
            *event = ts_store_event(store, indexes[i]);
            __builtin_prefetch(event->record);
            __builtin_prefetch(event->record + event->size - 1);
        }
    }
}

/* Returns how many of the events were wanted. */
static guint run_batch(const TsScan *scan, guint first, guint end)
{
    const TsStore *store = scan->store;
    guint n_handled = 0;
    while (first < end) {
        /* Without a branch, which could not be foretold. */
        guint wanted[EVENTS_PER_SIFTING];
        guint n = 0;
        for (const guint sifted = first + MIN(end - first, EVENTS_PER_SIFTING); first < sifted; first++) {
            wanted[n] = first;
            n += scan->by_class[store->class_ids[first]] != NULL;
        }
        handle_events(scan, wanted, n);
        n_handled += n;
    }
    return n_handled;
}

gboolean ts_scan_run(TsScan *scan, GCancellable *cancellable)
{
    const guint n_events = scan->store->n_events;
    guint64 n_handled = 0;
    for (guint64 first = 0; first < n_events && n_handled < scan->n_wanted; first += EVENTS_PER_BATCH) {
        if (g_cancellable_is_cancelled(cancellable))
            return FALSE;
        n_handled += run_batch(scan, first, MIN(first + EVENTS_PER_BATCH, n_events));
        ts_gauge_report(scan->gauge, (double)n_handled / (double)scan->n_wanted);
    }
    return TRUE;
}

/* As ts_store_find_time(), and quicker if the answer is soon after `near`. */
static guint find_time_from(const TsStore *store, guint near, gint64 time)
{
    if (near > 0 && ts_store_slot(store, near - 1)->time >= time)
        return ts_store_find_time(store, time);
    guint64 step = 1;
    for (; step <= store->n_events - near && ts_store_slot(store, near + step - 1)->time < time; step *= 2)
        near += step;
    return TS_BISECT(i, near, MIN(near + step - 1, store->n_events), ts_store_slot(store, i)->time < time);
}

gboolean ts_scan_run_between(TsScan *scan, gint64 begin, gint64 end, GCancellable *cancellable)
{
    if (scan->n_wanted == 0)
        return TRUE;
    const guint begin_index = find_time_from(scan->store, scan->last_end, begin);
    const guint end_index = scan->last_end = find_time_from(scan->store, begin_index, end + 1);
    for (guint64 first = begin_index; first < end_index; first += EVENTS_PER_BATCH) {
        if (g_cancellable_is_cancelled(cancellable))
            return FALSE;
        run_batch(scan, first, MIN(first + EVENTS_PER_BATCH, end_index));
    }
    return TRUE;
}
