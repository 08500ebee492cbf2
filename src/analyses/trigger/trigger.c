#include "analyses/trigger/trigger.h"

#include "base/units.h"

static gint64 read_number(const TsEvent *event, const char *field)
{
    return CLAMP(ts_event_int(event, ts_class_find_field(event->klass, field), 0), 0, TS_TIME_LIMIT);
}

static TsText read_text(const TsEvent *event, const char *field)
{
    return ts_event_text(event, ts_class_find_field(event->klass, field));
}

static TsTrigger read_wait(const TsEvent *event)
{
    const gint64 begin = read_number(event, "begin_ns");
    const gint64 end = read_number(event, "end_ns");
    const gint64 limit = read_number(event, "limit_ns");
    return (TsTrigger){
        .kind = TS_TRIGGER_WAIT,
        .time = ts_time_add(begin, limit),
        .text = read_text(event, "comm"),
        .limit = limit,
        .wait = {begin, MAX(begin, end ? end : event->time)},
        .is_open = end == 0,
    };
}

static TsTrigger read_marker(const TsEvent *event)
{
    return (TsTrigger){
        .kind = TS_TRIGGER_MARKER, .time = read_number(event, "time_ns"), .text = read_text(event, "text")};
}

gboolean ts_trigger_read(TsTrace *trace, TsTrigger *trigger)
{
    const TsStore *store = ts_trace_store(trace);
    if (!ts_store_has_event(store, TS_TRIGGER_EVENTS))
        return FALSE;
    g_autofree gboolean *is_note = g_new(gboolean, store->n_classes);
    for (guint i = 0; i < store->n_classes; i++)
        is_note[i] = ts_class_matches(&store->classes[i], TS_TRIGGER_EVENTS);
    /* The recorder writes it last. */
    for (guint index = store->n_events; index-- > 0;) {
        if (!is_note[store->class_ids[index]])
            continue;
        const TsEvent event = ts_store_event(store, index);
        *trigger = ts_class_matches(event.klass, "stop_on_wait") ? read_wait(&event) : read_marker(&event);
        trigger->tid = MIN(read_number(&event, "pid"), G_MAXINT32);
        trigger->task = ts_schedule_find_task(ts_trace_schedule(trace), trigger->tid, trigger->time);
        return TRUE;
    }
    return FALSE;
}

char *ts_trigger_caption(const TsTrigger *trigger)
{
    g_autofree char *text = ts_text_dup(trigger->text);
    g_autofree char *limit = ts_format_duration(trigger->limit);
    if (trigger->kind == TS_TRIGGER_MARKER)
        return g_strdup_printf(_("Trigger: %s"), text);
    return g_strdup_printf(_("Trigger: waited %s"), limit);
}
