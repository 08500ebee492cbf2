#include "model/warnings.h"

#include "model/gap-notes.h"
#include "model/latency-tracers.h"

#include <glib/gi18n-lib.h>

GStrv ts_list_warnings(TsTrace *trace)
{
    GPtrArray *warnings = g_ptr_array_new();
    for (const char *const *warning = ts_trace_store(trace)->warnings; *warning; warning++)
        g_ptr_array_add(warnings, g_strdup(*warning));
    const GArray *notes = ts_trace_gap_notes(trace);
    for (guint i = 0; i < notes->len; i++)
        if (!g_array_index(notes, TsGapNote, i).is_slight)
            g_ptr_array_add(warnings, g_strdup(g_array_index(notes, TsGapNote, i).text));
    if (!(ts_trace_schedule(trace)->evidence & (TS_HAS_SWITCHES | TS_HAS_FOREIGN_SWITCHES)) &&
        !ts_latency_tracer_command(ts_trace_store(trace)))
        g_ptr_array_add(warnings,
                        g_strdup(_("The trace has no sched_switch events, so it does not tell who ran. "
                                   "“trace-cmd record -e sched” records them.")));
    g_ptr_array_add(warnings, NULL);
    return (GStrv)g_ptr_array_free(warnings, FALSE);
}
