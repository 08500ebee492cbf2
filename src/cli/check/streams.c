#include "cli/check/findings.h"

#include <glib/gi18n-lib.h>

typedef struct {
    guint count;
    gint64 first_time;
} Tally;

/* One CPU's events in one stream. */
typedef struct {
    gint64 last_time;
    guint run; /* of events at `last_time` */
    guint longest_run;
    Tally backwards;
    Tally runs;
} Clock;

static void tally(Tally *tally, gint64 time)
{
    if (tally->count++ == 0)
        tally->first_time = time;
}

static void tick(Clock *clock, gint64 time)
{
    if (clock->run > 0 && time < clock->last_time)
        tally(&clock->backwards, time);
    clock->run = time == clock->last_time ? clock->run + 1 : 1;
    if (clock->run == 2)
        tally(&clock->runs, time);
    clock->longest_run = MAX(clock->longest_run, clock->run);
    clock->last_time = time;
}

/* Reports the clocks of one stream, by CPU and last the events that have none, and resets them. */
static void report_stream(const TsStore *store, const char *stream, Clock *clocks, TsFindings *findings)
{
    /* Perfetto's writers are free to flush their packets in any order. */
    const gboolean may_be_unsorted = g_strcmp0(ts_store_property(store, TS_PROPERTY_FORMAT), "perfetto") == 0;
    for (guint cpu = 0; cpu <= store->n_cpus; cpu++) {
        const Clock *clock = &clocks[cpu];
        if (clock->run == 0)
            continue;
        g_autofree char *where =
            cpu < store->n_cpus ? g_strdup_printf(_("stream %s, CPU %u"), stream, cpu) : g_strdup(stream);
        ts_findings_add(findings, may_be_unsorted ? TS_VERDICT_NOTE : TS_VERDICT_FAULT, "time-backwards",
                        clock->backwards.count, clock->backwards.first_time, g_strdup(where));
        ts_findings_add(findings, TS_VERDICT_NOTE, "equal-timestamps", clock->runs.count,
                        clock->runs.first_time,
                        g_strdup_printf(_("%s; the longest run has %u events"), where, clock->longest_run));
        clocks[cpu] = (Clock){0};
    }
}

static void check_order(const TsStore *store, guint64 *counts, TsFindings *findings)
{
    Tally misplaced = {0};
    gint64 last_time = G_MININT64;
    for (guint index = 0; index < store->n_events; index++) {
        const TsSlot *slot = ts_store_slot(store, index);
        if (slot->time < last_time)
            tally(&misplaced, slot->time);
        last_time = slot->time;
        counts[slot->class_id]--;
    }
    ts_findings_add(findings, TS_VERDICT_FAULT, "merge-order", misplaced.count, misplaced.first_time, NULL);
}

static void check_counts(const TsStore *store, const guint64 *counts, gboolean expects_none,
                         TsFindings *findings)
{
    for (guint i = 0; i < store->n_classes; i++)
        ts_findings_add(findings, TS_VERDICT_FAULT, "event-count",
                        ABS((gint64)(counts[i] - (expects_none ? 0 : store->classes[i].count))), TS_NO_TIME,
                        g_utf8_make_valid(store->classes[i].name, -1));
}

void ts_check_streams(TsTrace *trace, TsFindings *findings)
{
    const TsStore *store = ts_trace_store(trace);
    g_autofree guint64 *counts = g_new0(guint64, store->n_classes);
    g_autofree Clock *clocks = g_new0(Clock, store->n_cpus + 1);
    for (guint i = 0; i < store->n_chunks; i++) {
        const TsChunk *chunk = &store->chunks[i];
        const char *stream = store->streams[chunk->stream].name;
        for (const TsSlot *slot = chunk->slots; slot < chunk->slots + chunk->n_events; slot++) {
            counts[slot->class_id]++;
            tick(&clocks[MIN(slot->cpu, store->n_cpus)], slot->time);
        }
        if (i + 1 == store->n_chunks || !g_str_equal(stream, store->streams[chunk[1].stream].name))
            report_stream(store, stream, clocks, findings);
    }
    check_counts(store, counts, FALSE, findings);
    check_order(store, counts, findings);
    check_counts(store, counts, TRUE, findings);
}
