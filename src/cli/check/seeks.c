#include "base/sort.h"
#include "cli/check/findings.h"
#include "model/scan.h"

#include <glib/gi18n-lib.h>

enum {
    N_SAMPLES = 512,
    SEED = 1,
};

typedef struct {
    guint n_cpus;
    gint64 times[N_SAMPLES]; /* ascending */
    guint order[N_SAMPLES];  /* in which they are sought */
    guint n_taken;
    gint32 *running; /* by CPU */
    gint32 *taken;   /* by sample, then CPU */
    guint n_wrong;
    gint64 first_wrong;
} Samples;

static void choose_times(Samples *samples, const TsStore *store)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (guint i = 0; i < N_SAMPLES; i++) {
        /* Half of them fall on an event, where an index is most easily off by one. */
        const double share = g_rand_double(random);
        samples->times[i] = i % 2
                                ? ts_store_slot(store, share * store->n_events)->time
                                : store->first_time + (gint64)(share * (store->last_time - store->first_time));
        const guint other = g_rand_int_range(random, 0, i + 1);
        samples->order[i] = samples->order[other];
        samples->order[other] = i;
    }
    ts_sort_integers(samples->times, N_SAMPLES);
}

static void take_samples_before(Samples *samples, gint64 time)
{
    for (; samples->n_taken < N_SAMPLES && samples->times[samples->n_taken] < time; samples->n_taken++)
        memcpy(samples->taken + (gsize)samples->n_taken * samples->n_cpus, samples->running,
               samples->n_cpus * sizeof(gint32));
}

static void on_switch(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    Samples *samples = state;
    take_samples_before(samples, event->time);
    if (event->cpu < samples->n_cpus)
        samples->running[event->cpu] = ts_event_int(event, fields[0], TS_NO_PID);
}

static void on_exec(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Samples *samples = state;
    if (event->cpu < samples->n_cpus &&
        samples->running[event->cpu] == ts_event_int(event, fields[1], TS_NO_PID))
        on_switch(state, event, index, fields);
}

/* This shares no code with the builder, so that the two can disagree. */
static void replay_switches(Samples *samples, const TsStore *store)
{
    static const TsEventRule rules[] = {
        {"sched_switch", on_switch, {"next_tid|next_pid"}},
        {"sched_process_exec", on_exec, {"tid|pid", "old_tid|old_pid"}},
    };
    for (guint cpu = 0; cpu < samples->n_cpus; cpu++)
        samples->running[cpu] = TS_NO_PID;
    g_autoptr(TsScan) scan = ts_scan_new(store);
    ts_scan_add_rules(scan, rules, G_N_ELEMENTS(rules), samples);
    ts_scan_run(scan, NULL);
    take_samples_before(samples, G_MAXINT64);
}

static void expect(Samples *samples, guint sample, gboolean holds)
{
    if (holds)
        return;
    if (samples->n_wrong++ == 0 || samples->times[sample] < samples->first_wrong)
        samples->first_wrong = samples->times[sample];
}

static void check_owners(Samples *samples, const TsSchedule *schedule)
{
    for (guint i = 0; i < N_SAMPLES; i++) {
        const guint sample = samples->order[i];
        for (guint cpu = 0; cpu < schedule->n_cpus; cpu++) {
            const gint32 replayed = samples->taken[(gsize)sample * schedule->n_cpus + cpu];
            const TsSpans *spans = &schedule->cpus[cpu];
            const TsSpanValue value = spans->values[ts_spans_at(spans, samples->times[sample])];
            if (replayed != TS_NO_PID && value.kind != TS_SPAN_UNKNOWN && !value.foreign)
                expect(samples, sample,
                       replayed == (value.kind == TS_SPAN_NONE ? 0 : schedule->tasks[value.ref]->tid));
        }
    }
}

/* Walks a track from its start, then asks its index for the same spans and totals in random order. */
static void check_track(Samples *samples, const TsSpans *spans)
{
    TsSpanTotals walked[N_SAMPLES];
    guint walked_span[N_SAMPLES];
    TsSpanTotals totals = {0};
    for (guint sample = 0, i = 0; sample < N_SAMPLES; sample++) {
        const gint64 time = samples->times[sample];
        for (; i + 1 < spans->n && spans->times[i + 1] <= time; i++)
            totals.ns[spans->values[i].kind] += spans->times[i + 1] - spans->times[i];
        walked[sample] = totals;
        walked[sample].ns[spans->values[i].kind] += ts_spans_overlap(spans, i, G_MININT64, time);
        walked_span[sample] = time < spans->times[0] || time > spans->times[spans->n] ? TS_NO_SPAN : i;
    }
    for (guint i = 0; i < N_SAMPLES; i++) {
        const guint sample = samples->order[i];
        const TsSpanTotals indexed = ts_spans_totals(spans, G_MININT64, samples->times[sample]);
        expect(samples, sample,
               ts_spans_at(spans, samples->times[sample]) == walked_span[sample] &&
                   memcmp(indexed.ns, walked[sample].ns, sizeof indexed.ns) == 0);
    }
}

void ts_check_seeks(TsTrace *trace, TsFindings *findings)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    if (ts_trace_store(trace)->n_events == 0)
        return;
    g_autofree gint32 *running = g_new(gint32, schedule->n_cpus + 1);
    g_autofree gint32 *taken = g_new(gint32, (gsize)N_SAMPLES * schedule->n_cpus + 1);
    Samples samples = {schedule->n_cpus, .running = running, .taken = taken};
    choose_times(&samples, ts_trace_store(trace));
    replay_switches(&samples, ts_trace_store(trace));
    check_owners(&samples, schedule);
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        check_track(&samples, &schedule->cpus[cpu]);
    for (guint i = 0; i < schedule->n_tasks; i++)
        check_track(&samples, &schedule->tasks[i]->states);
    ts_findings_add(findings, TS_VERDICT_FAULT, "index-differs", samples.n_wrong, samples.first_wrong,
                    g_strdup(_("Timeslice disagrees with itself; please report this")));
}
