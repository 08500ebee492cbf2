#include "model/summary.h"

#include "base/units.h"
#include "model/gap-notes.h"

#include <glib/gi18n-lib.h>

static char *describe_losses(TsTrace *trace)
{
    if (!ts_trace_has_losses(trace))
        return g_strdup(ts_is_partly_traced(trace) ? _("partly traced") : _("nothing lost"));
    if (ts_trace_count_lost(trace) == 0)
        return g_strdup(_("some lost"));
    g_autofree char *lost = ts_format_count((gint64)ts_trace_count_lost(trace));
    return g_strdup_printf(ts_trace_count_uncounted_losses(trace) > 0 ? _("more than %s lost") : _("%s lost"),
                           lost);
}

static void append_count(GString *text, const char *format, guint64 count)
{
    g_autofree char *digits = ts_format_count((gint64)count);
    g_string_append_printf(text, format, digits);
    g_string_append(text, " · ");
}

static void append_length(GString *text, TsTrace *trace)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_autofree char *length = ts_format_duration(schedule->end - schedule->begin);
    if (!ts_store_property(ts_trace_store(trace), TS_PROPERTY_CLOCK_IS_NOT_NS))
        g_string_append_printf(text, "%s · ", length);
}

char *ts_trace_brief_summary(TsTrace *trace)
{
    g_autofree char *losses = describe_losses(trace);
    GString *text = g_string_new(NULL);
    append_length(text, trace);
    return g_string_free(g_string_append(text, losses), FALSE);
}

char *ts_trace_summary(TsTrace *trace)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const guint64 n_events = ts_trace_count_events(trace);
    const guint64 n_track_events = ts_trace_count_track_events(trace);
    g_autofree char *losses = describe_losses(trace);
    GString *text = g_string_new(NULL);
    if (schedule->n_cpus > 0)
        append_count(text, ngettext("%s CPU", "%s CPUs", schedule->n_cpus), schedule->n_cpus);
    append_length(text, trace);
    if (n_events == 0 && n_track_events > 0)
        append_count(text, ngettext("%s track event", "%s track events", n_track_events), n_track_events);
    else
        append_count(text, ngettext("%s event", "%s events", n_events), n_events);
    g_string_append(text, losses);
    return g_string_free(text, FALSE);
}
