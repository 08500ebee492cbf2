#include "query/membership.h"

#include "base/units.h"
#include "model/processes.h"

#include <glib/gi18n-lib.h>

char *ts_describe_unknown_processes(TsTrace *trace)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const guint n_unknown = ts_count_tasks_without_process(schedule);
    if (n_unknown == 0)
        return NULL;
    if (n_unknown == schedule->n_tasks)
        return g_strdup(
            _("The trace does not tell which process any task belongs to. “timeslice record” records that."));
    g_autofree char *count = ts_format_count(n_unknown);
    return g_strdup_printf(
        ngettext("The trace does not tell the process of %s task, so a process may lack a thread.",
                 "The trace does not tell the process of %s tasks, so a process may lack threads.", n_unknown),
        count);
}

char *ts_describe_unknown_cgroups(TsTrace *trace, const TsCgroups *cgroups)
{
    if (!ts_cgroups_are_known(cgroups))
        return g_strdup(_("The trace does not tell the cgroup of any task. Use “timeslice record”, or record "
                          "cgroup:cgroup_attach_task from before the tasks start."));
    const TsSchedule *schedule = ts_trace_schedule(trace);
    guint n_unknown = 0;
    for (guint task = 0; task < schedule->n_tasks; task++)
        n_unknown += ts_cgroup_stays(cgroups, task).n == 1;
    g_autofree char *count = ts_format_count(n_unknown);
    GString *text = g_string_new(NULL);
    if (n_unknown > 0)
        g_string_printf(
            text,
            ngettext("The trace does not tell the cgroup of %s task, so a cgroup may lack a member.",
                     "The trace does not tell the cgroup of %s tasks, so a cgroup may lack members.",
                     n_unknown),
            count);
    guint hierarchy;
    if (ts_cgroups_chose_hierarchy(cgroups, &hierarchy)) {
        g_string_append(text, text->len > 0 ? " " : "");
        g_string_append_printf(
            text, _("Tasks move in several cgroup hierarchies, and these paths are of hierarchy %u."),
            hierarchy);
    }
    return g_string_free(text, text->len == 0);
}

char *ts_describe_unknown_members(TsTrace *trace, const TsQuery *query)
{
    g_autofree char *processes = query->pids ? ts_describe_unknown_processes(trace) : NULL;
    g_autofree char *cgroups = query->cgroup ? ts_describe_unknown_cgroups(trace, query->cgroups) : NULL;
    return processes && cgroups ? g_strconcat(processes, " ", cgroups, NULL)
                                : g_strdup(processes ? processes : cgroups);
}

static gint64 running_ns(const TsTask *task, TsRange range)
{
    const TsSpanTotals totals = ts_spans_totals(&task->states, range.begin, range.end);
    return ts_sum_running(totals.ns);
}

gboolean ts_query_has_moved_task(const TsQuery *query, const TsSchedule *schedule)
{
    for (guint i = 0; query->cgroup && i < schedule->n_tasks; i++) {
        const TsTask *task = schedule->tasks[i];
        if (!ts_query_has_task(query, task))
            continue;
        gint64 outside_ns = running_ns(task, query->range);
        TsQuery part;
        for (guint place = 0; ts_query_next_stay(query, task, &place, &part);)
            outside_ns -= running_ns(task, part.range);
        if (outside_ns > 0)
            return TRUE;
    }
    return FALSE;
}
