#include "analyses/waits/explain.h"

#include "analyses/interrupts/interrupts.h"
#include "analyses/waits/timers.h"
#include "base/ordering.h"

struct TsExplainer {
    const TsSchedule *schedule;
    const TsInterrupts *interrupts;
    const TsTimers *timers;
    GArray *causes;
    GHashTable *places; /* in `causes`, plus one, by kind and subject */
};

/* A stretch of one CPU, and what it is put down to unless something more particular is found in it. */
typedef struct {
    guint cpu;
    gint64 begin;
    gint64 end;
    TsCauseKind kind;
    guint subject;
} Part;

TsExplainer *ts_explainer_new(TsTrace *trace, GCancellable *cancellable)
{
    const TsInterrupts *interrupts = ts_interrupts(trace, cancellable);
    const TsTimers *timers = interrupts ? ts_timers(trace, cancellable) : NULL;
    if (!timers)
        return NULL;
    return TS_NEW(TsExplainer, ts_trace_schedule(trace), interrupts, timers, TS_ARRAY_OF(TsCause),
                  g_hash_table_new(NULL, NULL));
}

void ts_explainer_free(TsExplainer *explainer)
{
    g_array_unref(explainer->causes);
    g_hash_table_unref(explainer->places);
    g_free(explainer);
}

static void book(TsExplainer *explainer, Part part)
{
    if (part.end <= part.begin)
        return;
    gpointer key = GUINT_TO_POINTER(part.subject << 4 | part.kind);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(explainer->places, key));
    if (place == 0) {
        TsCause cause = {part.kind, part.subject};
        if (part.kind == TS_CAUSE_TASK)
            cause.name = explainer->schedule->tasks[part.subject]->name;
        else if (part.kind == TS_CAUSE_INTERRUPT)
            cause.name = ts_labels_name(explainer->interrupts->labels, part.subject);
        place = g_array_append_val(explainer->causes, cause)->len;
        g_hash_table_insert(explainer->places, key, GUINT_TO_POINTER(place));
    }
    TsCause *cause = &g_array_index(explainer->causes, TsCause, place - 1);
    cause->ns += part.end - part.begin;
    if (part.end - part.begin > cause->end - cause->begin) {
        cause->begin = part.begin;
        cause->end = part.end;
        cause->cpu = part.cpu;
    }
}

static Part narrow(Part part, const TsSpans *spans, guint i)
{
    part.begin = MAX(part.begin, spans->times[i]);
    part.end = MIN(part.end, spans->times[i + 1]);
    return part;
}

/* Gives each moment to its innermost interrupt. One that began before the CPU's owner came (`since`) has itself
 * lost the CPU, to another scheduler. */
static void split_by_interrupts(TsExplainer *explainer, Part part, guint depth, gint64 since)
{
    const TsSlices *slices = explainer->interrupts->cpus[part.cpu];
    const TsSpans *row = depth < slices->n_rows ? ts_slices_row(slices, depth) : NULL;
    for (guint i = row ? ts_spans_seek(row, part.begin) : 0; row && i < row->n && row->times[i] < part.end;
         i++) {
        Part inner = narrow(part, row, i);
        if (row->values[i].kind == TS_SPAN_NONE || inner.end <= inner.begin)
            continue;
        const TsSlice *slice = &slices->items[row->values[i].ref];
        if (slice->begin >= since && !slice->is_unfinished) {
            inner.kind = TS_CAUSE_INTERRUPT;
            inner.subject = slice->label;
        }
        book(explainer, (Part){part.cpu, part.begin, inner.begin, part.kind, part.subject});
        split_by_interrupts(explainer, inner, depth + 1, since);
        part.begin = inner.end;
    }
    book(explainer, part);
}

static void split_by_owners(TsExplainer *explainer, const TsWakeup *wakeup, Part whole)
{
    const TsSpans *owners = &explainer->schedule->cpus[whole.cpu];
    for (guint i = ts_spans_seek(owners, whole.begin); i < owners->n && owners->times[i] < whole.end; i++) {
        const TsSpanValue owner = owners->values[i];
        Part part = narrow(whole, owners, i);
        if (owner.kind == TS_SPAN_NONE) {
            part.kind = part.cpu == wakeup->cpu ? TS_CAUSE_IDLE : TS_CAUSE_MIGRATION;
        } else if (ts_span_is_running(owner) && owner.ref == wakeup->task) {
            part.kind = TS_CAUSE_SWITCH_OUT;
        } else if (ts_span_is_running(owner)) {
            part.kind = TS_CAUSE_TASK;
            part.subject = owner.ref;
        }
        split_by_interrupts(explainer, part, 0, owners->times[i]);
    }
}

void ts_explainer_add(TsExplainer *explainer, const TsWakeup *wakeup)
{
    const TsSchedule *schedule = explainer->schedule;
    const TsSpans *states = &schedule->tasks[wakeup->task]->states;
    Part rest = {wakeup->cpu, wakeup->time, wakeup->time + wakeup->latency, TS_CAUSE_UNKNOWN};
    for (guint i = ts_spans_seek(states, rest.begin); i < states->n && states->times[i] < rest.end; i++) {
        const TsSpanValue state = states->values[i];
        Part part = narrow(rest, states, i);
        if (part.end <= part.begin)
            continue;
        if ((ts_span_is_running(state) || ts_span_is_runnable(state)) && state.ref < schedule->n_cpus)
            part.cpu = state.ref;
        book(explainer, (Part){rest.cpu, rest.begin, part.begin, TS_CAUSE_UNKNOWN});
        split_by_owners(explainer, wakeup, part);
        rest.begin = part.end;
    }
    book(explainer, rest);
}

/* On a real-time kernel, other tasks may run between the start of a handler and its wake-up. */
static void split_handler(TsExplainer *explainer, const TsWakeup *wakeup, Part whole)
{
    const TsSpans *owners = &explainer->schedule->cpus[whole.cpu];
    for (guint i = ts_spans_seek(owners, whole.begin); i < owners->n && owners->times[i] < whole.end; i++) {
        const TsSpanValue owner = owners->values[i];
        Part part = narrow(whole, owners, i);
        if (!ts_span_is_running(owner) || owner.ref == wakeup->waker || owners->times[i] < whole.begin) {
            book(explainer, part);
            continue;
        }
        part.kind = TS_CAUSE_TASK;
        part.subject = owner.ref;
        split_by_interrupts(explainer, part, 0, owners->times[i]);
    }
}

void ts_explainer_add_timer(TsExplainer *explainer, const TsWakeup *wakeup)
{
    const TsTimer *timer = ts_timers_find(explainer->timers, wakeup);
    if (!timer || timer->deadline == TS_NO_TIME)
        return;
    const guint cpu = wakeup->waker_cpu;
    const gint64 interrupt = timer->interrupt == TS_NO_TIME ? timer->handler : timer->interrupt;
    book(explainer, (Part){cpu, timer->deadline, interrupt, TS_CAUSE_TIMER_LATE});
    book(explainer, (Part){cpu, interrupt, timer->handler, TS_CAUSE_TIMER_INTERRUPT});
    split_handler(explainer, wakeup, (Part){cpu, timer->handler, wakeup->time, TS_CAUSE_TIMER_HANDLER});
}

TS_DEFINE_ORDER(compare_causes, TsCause, TS_COMPARE(b->ns, a->ns))

GArray *ts_explainer_take(TsExplainer *explainer)
{
    GArray *causes = explainer->causes;
    explainer->causes = TS_ARRAY_OF(TsCause);
    g_hash_table_remove_all(explainer->places);
    g_array_sort(causes, compare_causes);
    return causes;
}
