#include "analyses/power/idle-misses.h"

#include "model/sched-analyzer.h"

#include <glib/gi18n-lib.h>

enum {
    CPU,
    STATE,
    DIRECTION,
    CATEGORY
};

static void read_miss(gpointer misses, const TsEvent *event, guint index, const TsField *const *fields)
{
    const TsText word = ts_event_text(event, fields[DIRECTION]);
    const gboolean is_below = ts_text_equals(word, "below") || ts_event_int(event, fields[DIRECTION], 0);
    const TsInstant miss = {event->time, is_below ? TS_MISS_TOO_SHALLOW : TS_MISS_TOO_DEEP, index, TS_NO_LINK,
                            ts_event_int(event, fields[STATE], -1)};
    ts_cpu_instants_append(misses, ts_event_int(event, fields[CPU], event->cpu), &miss);
}

static void read_analyzer_slice(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    if (ts_text_equals(ts_event_text(event, fields[CATEGORY]), TS_ANALYZER_IDLE_MISS))
        read_miss(state, event, index, fields);
}

static gpointer build(TsTrace *trace, GCancellable *cancellable)
{
    static const TsEventRule event = {
        "cpu_idle_miss|power_cpu_idle_miss", read_miss, {"cpu_id", "state", "below|type"}};
    static const TsEventRule slice = {.handle = read_analyzer_slice,
                                      .fields = {"CPU", "STATE", "MISS", "category"}};
    TsCpuInstants *misses = ts_cpu_instants_new();
    ts_labels_add(misses->labels, ts_text_of(_("Idle state too deep")));
    ts_labels_add(misses->labels, ts_text_of(_("Idle state too shallow")));
    g_autoptr(TsScan) scan = ts_scan_new(ts_trace_store(trace));
    if (!ts_scan_add_rules(scan, &event, 1, misses))
        misses->is_from_analyzer =
            ts_bind_track_events(scan, ts_trace_store(trace), "track_event:begin", &slice, misses);
    ts_scan_run(scan, cancellable);
    return misses;
}

const TsCpuInstants *ts_idle_misses(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {build, ts_cpu_instants_free};
    return ts_trace_layer(trace, &layer, cancellable);
}
