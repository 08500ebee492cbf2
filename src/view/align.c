/* Finds the moment in each trace that the two are aligned on. */
#include "view/view-private.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>

#define MARKER_EVENTS "print|tracing_mark_write"

static gint64 find_marker(const TsViewSide *side, const char *note)
{
    TS_FOR_EACH (const TsMarker, marker, side->markers)
        if (!*note || g_str_equal(marker->note, note))
            return marker->time;
    return TS_NO_TIME;
}

static gboolean holds_text(const TsEvent *event, const char *text)
{
    for (guint i = 0; i < event->klass->n_fields; i++) {
        const TsText field = ts_event_text(event, &event->klass->fields[i]);
        if (field.length > 0 && memmem(field.bytes, field.length, text, strlen(text)))
            return TRUE;
    }
    return FALSE;
}

static gint64 find_event(const TsStore *store, const char *name)
{
    enum {
        OTHER,
        NAMED,
        MARKER
    };
    g_autofree guint8 *roles = g_new0(guint8, store->n_classes + 1);
    for (guint i = 0; i < store->n_classes; i++) {
        const TsClass *klass = &store->classes[i];
        if (g_str_equal(klass->name, name) || g_str_equal(ts_class_short_name(klass), name))
            roles[i] = NAMED;
        else if (ts_spellings_contain(MARKER_EVENTS, ts_class_short_name(klass)) ||
                 klass->flags & (TS_CLASS_TRACK_EVENT | TS_CLASS_USER_SPACE))
            roles[i] = MARKER;
    }
    for (guint i = 0; *name && i < store->n_events; i++) {
        const guint role = roles[ts_store_slot(store, i)->class_id];
        if (role == OTHER)
            continue;
        const TsEvent event = ts_store_event(store, i);
        if (role == NAMED || holds_text(&event, name))
            return event.time;
    }
    return TS_NO_TIME;
}

static gint64 find_first_run(const TsSchedule *schedule, const char *name)
{
    gint64 first = TS_NO_TIME;
    for (guint i = 0; i < schedule->n_tasks; i++) {
        if (!g_str_equal(schedule->tasks[i]->name, name))
            continue;
        const TsSpans *states = &schedule->tasks[i]->states;
        guint span = 0;
        while (span < states->n && !ts_span_is_running(states->values[span]))
            span++;
        if (span < states->n && (first == TS_NO_TIME || states->times[span] < first))
            first = states->times[span];
    }
    return first;
}

static gboolean find_moment(const TsViewSide *side, TsAlignment alignment, const char *name, gint64 *time,
                            GError **error)
{
    const char *lack = NULL;
    switch (alignment) {
    case TS_ALIGN_START:
        *time = ts_trace_extent(side->trace).begin;
        return TRUE;
    case TS_ALIGN_MARKER:
        *time = find_marker(side, name);
        lack = *name ? _("%s has no marker “%s”") : _("%s has no marker");
        break;
    case TS_ALIGN_EVENT:
        *time = find_event(ts_trace_store(side->trace), name);
        lack = _("%s has no event or trace marker “%s”");
        break;
    case TS_ALIGN_FIRST_RUN:
        *time = find_first_run(ts_trace_schedule(side->trace), name);
        lack = _("%s has no run of a task named “%s”");
        break;
    }
    return *time != TS_NO_TIME || ts_fail(error, TS_ERROR_INPUT, lack, ts_trace_title(side->trace), name);
}

gboolean ts_view_find_alignment(TsView *view, TsAlignment alignment, const char *name, gint64 *offset,
                                GError **error)
{
    if (ts_view_count_sides(view) < TS_N_SIDES)
        return ts_fail(error, TS_ERROR_USAGE, _("Aligning takes two traces"));
    gint64 times[TS_N_SIDES] = {0};
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        if (!find_moment(&view->sides[side], alignment, name ? name : "", &times[side], error))
            return FALSE;
    *offset = ts_time_add(times[TS_SIDE_B], -ts_time_add(times[TS_SIDE_A], 0));
    return TRUE;
}
