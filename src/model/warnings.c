#include "model/warnings.h"

#include "base/units.h"

#include <glib/gi18n-lib.h>

static void warn_of_losses(TsTrace *trace, GPtrArray *warnings)
{
    const guint n_uncounted = ts_trace_count_uncounted_losses(trace);
    g_autofree char *lost = ts_format_count(ts_trace_count_lost(trace));
    if (ts_trace_count_lost(trace) > 0)
        g_ptr_array_add(warnings,
                        g_strdup_printf(_("Lost events: %s. The time around them is unknown."), lost));
    if (n_uncounted > 0)
        g_ptr_array_add(
            warnings, g_strdup_printf(ngettext("Events were lost in %u place where the trace gives no count.",
                                               "Events were lost in %u places where the trace gives no count.",
                                               n_uncounted),
                                      n_uncounted));
}

static void warn_of_contradictions(TsTrace *trace, GPtrArray *warnings)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsContradiction *first = NULL;
    guint count = 0;
    for (guint i = schedule->n_contradictions; i-- > 0;)
        if (!schedule->contradictions[i].is_explained) {
            first = &schedule->contradictions[i];
            count++;
        }
    if (!first)
        return;
    const TsSlot *slot = ts_store_slot(ts_trace_store(trace), first->event);
    g_autofree char *time = ts_format_time(slot->time);
    g_ptr_array_add(
        warnings,
        g_strdup_printf(ngettext("%u switch names another task than the one running (CPU %u at %s). "
                                 "The time before it is unknown.",
                                 "%u switches name another task than the one running (first on CPU %u "
                                 "at %s). The time before each is unknown.",
                                 count),
                        count, slot->cpu, time));
}

GStrv ts_list_warnings(TsTrace *trace)
{
    GPtrArray *warnings = g_ptr_array_new();
    for (const char *const *warning = ts_trace_store(trace)->warnings; *warning; warning++)
        g_ptr_array_add(warnings, g_strdup(*warning));
    warn_of_losses(trace, warnings);
    warn_of_contradictions(trace, warnings);
    if (!(ts_trace_schedule(trace)->evidence & (TS_HAS_SWITCHES | TS_HAS_FOREIGN_SWITCHES)))
        g_ptr_array_add(warnings,
                        g_strdup(_("The trace has no sched_switch events, so it does not tell who ran. "
                                   "“trace-cmd record -e sched” records them.")));
    g_ptr_array_add(warnings, NULL);
    return (GStrv)g_ptr_array_free(warnings, FALSE);
}
