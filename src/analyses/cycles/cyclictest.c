#include "analyses/cycles/cyclictest.h"

#include "analyses/cycles/deadlines.h"
#include "analyses/markers/markers.h"
#include "analyses/paths/blame.h"
#include "analyses/paths/path-causes.h"
#include "base/ordering.h"
#include "base/units.h"
#include "model/logger.h"

#define MARKER_PREFIX "hit latency threshold ("
#define MARKER_FIGURES "\\(([0-9]{1,15}) > ([0-9]{1,15})\\)"

typedef struct {
    guint32 event; /* or TS_NO_EVENT */
    char *text;
    gint64 latency; /* these two are in µs, or with --nsecs in ns */
    gint64 limit;
} Break;

static void on_marker(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    Break *found = state;
    const TsText text = ts_event_text(event, fields[0]);
    if (found->event != TS_NO_EVENT || !ts_starts_with(text, MARKER_PREFIX))
        return;
    g_autofree char *line = g_strchomp(g_utf8_make_valid(text.bytes, (gssize)text.length));
    g_auto(GStrv) pieces = g_regex_split_simple(MARKER_FIGURES, line, 0, 0);
    if (g_strv_length(pieces) >= 3)
        *found = (Break){.event = index,
                         .text = g_steal_pointer(&line),
                         .latency = g_ascii_strtoll(pieces[1], NULL, 10),
                         .limit = g_ascii_strtoll(pieces[2], NULL, 10)};
}

/* The sleep that the measured wake-up ended; TS_NO_TIME twice if the trace does not show it. */
static TsRange find_last_sleep(const TsTask *task, gint64 time)
{
    const TsSpans *states = &task->states;
    for (guint i = ts_spans_at(states, time); i < states->n && states->values[i].kind != TS_SPAN_UNKNOWN; i--)
        if (states->values[i].kind == TS_SPAN_SLEEP)
            return (TsRange){states->times[i], states->times[i + 1]};
    return (TsRange){TS_NO_TIME, TS_NO_TIME};
}

static const TsCycle *find_cycle(const TsPeriodicThread *thread, TsRange sleep, gint64 time)
{
    const TsCycle *cycles = thread ? (const TsCycle *)thread->cycles->data : NULL;
    const guint next = thread ? TS_BISECT(i, 0, thread->cycles->len, cycles[i].woken <= time) : 0;
    return next > 0 && cycles[next - 1].woken >= sleep.begin ? &cycles[next - 1] : NULL;
}

/* The marker has no unit. A latency cannot reach back beyond the sleep, and one in ns would be a thousandth of
 * what the trace shows. */
static gint64 find_unit(const Break *found, TsRange sleep, gint64 release, gint64 time)
{
    const gint64 microsecond = 1000;
    const double in_microseconds = (double)(found->latency * microsecond);
    const double seen = (double)(time - release);
    const gboolean fits = in_microseconds <= 1.1 * (double)(time - sleep.begin);
    const gboolean is_nearer = in_microseconds * (double)found->latency <= seen * seen;
    return fits && (release == sleep.end || is_nearer) ? microsecond : 1;
}

static const TsCycle *explain(TsTrace *trace, const Break *found, const TsTask *task, TsRange sleep,
                              GArray *findings)
{
    const gint64 time = ts_store_slot(ts_trace_store(trace), found->event)->time;
    const TsPeriodicThread *thread = ts_cycles_of(ts_cycles(trace, NULL), task->index);
    const TsCycle *cycle = find_cycle(thread, sleep, time);
    const gboolean is_due_known = cycle && cycle->is_due_known;
    const gint64 unit = find_unit(found, sleep, is_due_known ? cycle->release : sleep.end, time);
    const TsRange range = {is_due_known ? cycle->release : MAX(time - found->latency * unit, sleep.begin),
                           time};
    g_autoptr(GArray) causes = ts_path_causes(ts_paths(trace, NULL), task->index, range, NULL, NULL);
    g_autofree char *latency = ts_format_duration(found->latency * unit);
    g_autofree char *limit = ts_format_duration(found->limit * unit);
    g_autofree char *broke = g_strdup_printf(
        _("%s broke the trace with a latency of %s, above its limit of %s"), task->name, latency, limit);
    const TsTarget target = is_due_known ? ts_cycle_target(thread, cycle)
                                         : (TsTarget){range, TS_NO_CPU, task->index, TS_NO_EVENT, TS_PATH_LANE};
    const TsCause *most = causes->len > 0 ? &g_array_index(causes, TsCause, 0) : NULL;
    if (!most || (!is_due_known && most->longest.range.end <= sleep.end)) {
        ts_findings_add(findings, TS_WEIGHT_OF_STOP, TS_CYCLES_REPORT, target,
                        _("%s. Most of that came before its wake-up; record timers to see why"), broke);
        return cycle;
    }
    g_autofree char *why = ts_blame_narrate(trace, task->index, &most->longest);
    g_autofree char *share = ts_format_duration((gint64)most->ns);
    ts_findings_add(findings, TS_WEIGHT_OF_STOP, TS_CYCLES_REPORT, target, _("%s. %s, for %s"), broke, why,
                    share);
    return cycle;
}

const TsCycle *ts_find_cyclictest_break(TsTrace *trace, GArray *findings, GCancellable *cancellable)
{
    static const TsEventRule rule = {TS_MARKER_TEXT_EVENTS, on_marker, {TS_MARKER_TEXT_FIELD}};
    Break found = {.event = TS_NO_EVENT};
    g_autoptr(TsScan) scan = ts_scan_new(ts_trace_store(trace));
    ts_scan_add_rules(scan, &rule, 1, &found);
    ts_scan_run(scan, cancellable);
    g_autofree char *text = found.text;
    if (!text || !ts_paths(trace, cancellable))
        return NULL;
    const TsEvent event = ts_store_event(ts_trace_store(trace), found.event);
    const TsTask *task = ts_schedule_logger(ts_trace_schedule(trace), &event);
    const TsRange sleep = task ? find_last_sleep(task, event.time) : (TsRange){TS_NO_TIME, TS_NO_TIME};
    if (sleep.begin != TS_NO_TIME)
        return explain(trace, &found, task, sleep, findings);
    ts_findings_add(findings, TS_WEIGHT_OF_STOP, TS_CYCLES_REPORT,
                    (TsTarget){{event.time, event.time}, event.cpu, TS_NO_TASK, found.event},
                    _("cyclictest broke the trace with “%s”, but the trace does not show its last sleep"),
                    text);
    return NULL;
}
