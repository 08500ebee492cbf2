/* One pass over the events in time order. Fields are bound once per class: nothing is looked up per event. */
#pragma once

#include "base/gauge.h"
#include "store/store.h"

#include <gio/gio.h>

#define TS_MAX_BOUND_FIELDS 12

/* `fields` are the rule's, in its order; one that the class lacks is NULL, which ts_event_int() accepts. */
typedef void (*TsEventHandler)(gpointer state, const TsEvent *event, guint index, const TsField *const *fields);

typedef struct {
    const char *events; /* spellings of the short name: "softirq_entry|irq_softirq_entry" */
    TsEventHandler handle;
    const char *fields[TS_MAX_BOUND_FIELDS]; /* spellings of each: "prev_pid|prev_tid" */
} TsEventRule;

/* For a long loop: looks at the cancellable once in many steps. */
static inline gboolean ts_is_cancelled_at(guint step, GCancellable *cancellable)
{
    return step % 16384 == 0 && g_cancellable_is_cancelled(cancellable);
}

typedef struct TsScan TsScan;

TsScan *ts_scan_new(const TsStore *store);
void ts_scan_free(TsScan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsScan, ts_scan_free)

/* Binds each rule to the classes that it names and that have events; FALSE if there were none. Several rules
 * may take one class: they run in the order of binding. */
gboolean ts_scan_add_rules(TsScan *scan, const TsEventRule *rules, guint n_rules, gpointer state);

/* Binds one class that the decoder has chosen itself; `rule->events` is not used. */
void ts_scan_bind(TsScan *scan, const TsClass *klass, const TsEventRule *rule, gpointer state);

gboolean ts_scan_has_bound(const TsScan *scan, const TsClass *klass);

void ts_scan_set_gauge(TsScan *scan, TsGauge gauge);

/* Costs nothing if no class was bound. FALSE if cancelled. */
gboolean ts_scan_run(TsScan *scan, GCancellable *cancellable);

/* Passes over only the events from one time to another, both included. FALSE if cancelled. */
gboolean ts_scan_run_between(TsScan *scan, gint64 begin, gint64 end, GCancellable *cancellable);
