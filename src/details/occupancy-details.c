/* A CPU, a process or a cgroup: which tasks ran in it. */
#include "details/inquiry.h"

#include "base/ordering.h"
#include "base/units.h"
#include "details/span-words.h"
#include "model/cgroups.h"
#include "model/processes.h"
#include "view/outline.h"

typedef struct {
    guint task;
    gint64 ns;
} Runner;

TS_DEFINE_ORDER(compare_runners, Runner, TS_COMPARE(b->ns, a->ns))

static void tell_runners(TsInquiry *inquiry, const char *heading, GArray *runners)
{
    g_array_sort(runners, compare_runners);
    ts_tell_heading(inquiry, heading);
    for (guint i = 0; i < MIN(runners->len, TS_MOST_LISTED); i++) {
        const Runner *runner = &g_array_index(runners, Runner, i);
        /* One that was never seen to run may have run unseen. */
        ts_tell_item(inquiry, ts_format_task(inquiry->schedule->tasks[runner->task]),
                     runner->ns > 0 ? ts_format_duration(runner->ns) : NULL,
                     &TS_ROW_TARGET(TS_NO_CPU, runner->task, NULL));
    }
    ts_details_add_rest(inquiry->details, runners->len, TS_MOST_LISTED);
}

static gint64 running_ns(const TsSpans *spans, TsRange range)
{
    const TsSpanTotals totals = ts_spans_totals(spans, range.begin, range.end);
    return ts_sum_running(totals.ns);
}

static void tell_occupancy(TsInquiry *inquiry, const TsSpans *owners, TsRange range)
{
    const TsSpanTotals totals = ts_spans_totals(owners, range.begin, range.end);
    g_autofree gint64 *sums = g_new0(gint64, inquiry->schedule->n_tasks);
    for (guint i = ts_spans_seek(owners, range.begin); i < owners->n && owners->times[i] < range.end; i++)
        if (ts_span_is_running(owners->values[i]) && owners->values[i].ref != TS_NO_REF)
            sums[owners->values[i].ref] += ts_spans_overlap(owners, i, range.begin, range.end);
    g_autoptr(GArray) runners = TS_ARRAY_OF(Runner);
    for (guint task = 0; task < inquiry->schedule->n_tasks; task++)
        g_array_append_vals(runners, &(Runner){task, sums[task]}, sums[task] > 0);
    const gint64 busy = running_ns(owners, range);
    if (busy + totals.ns[TS_SPAN_NONE] > 0) {
        ts_tell_field(inquiry, _("Busy"), ts_format_duration(busy), NULL);
        ts_tell_field(inquiry, _("Idle"), ts_format_duration(totals.ns[TS_SPAN_NONE]), NULL);
    }
    if (totals.ns[TS_SPAN_UNKNOWN] > 0)
        ts_tell_field(inquiry, _("Unknown"), ts_format_duration(totals.ns[TS_SPAN_UNKNOWN]), NULL);
    tell_runners(inquiry, _("Tasks by running time"), runners);
}

void ts_tell_cpu_target(TsInquiry *inquiry, const TsTarget *target)
{
    const TsSpans *owners = &inquiry->schedule->cpus[target->cpu];
    const TsRange range = target->range;
    const guint span = ts_spans_at(owners, range.begin);
    g_autofree char *name = g_strdup_printf(_("CPU %u"), target->cpu);
    if (range.begin == TS_NO_TIME) {
        ts_tell_title(inquiry, g_steal_pointer(&name), g_strdup(_("In the whole trace")));
        tell_occupancy(inquiry, owners, ts_trace_extent(inquiry->trace));
    } else if (span != TS_NO_SPAN && owners->values[span].kind == TS_SPAN_UNKNOWN &&
               owners->times[span + 1] >= range.end) {
        g_autofree char *length = ts_span_format_length(owners, span);
        ts_tell_title(inquiry, g_strdup_printf(_("Unknown for %s"), length),
                      ts_format_place(owners->times[span], target->cpu));
        ts_tell_sentences(inquiry, ts_explain_unknown(inquiry->schedule, ts_cpu_subject(target->cpu), span));
    } else {
        g_autofree char *length = ts_format_duration(ts_range_length(range));
        ts_tell_title(inquiry, g_strdup_printf(_("%s of %s"), length, name),
                      ts_format_place(range.begin, TS_NO_CPU));
        tell_occupancy(inquiry, owners, range);
        ts_tell_fields_of_event(inquiry, target->event);
    }
}

/* A task counts for a cgroup while it is in it. */
static gint64 running_ns_in(TsInquiry *inquiry, const TsTask *task, const char *cgroup)
{
    const TsRange whole = ts_trace_extent(inquiry->trace);
    if (!cgroup)
        return running_ns(&task->states, whole);
    const TsCgroupStays stays = ts_cgroup_stays(ts_cgroups(inquiry->trace, NULL), task->index);
    gint64 sum = 0;
    for (guint i = 0; i < stays.n; i++) {
        const TsRange stay = ts_cgroup_stay_range(stays, i);
        const TsRange seen = {MAX(stay.begin, whole.begin), MIN(stay.end, whole.end)};
        if (g_strcmp0(stays.items[i].path, cgroup) == 0 && seen.end > seen.begin)
            sum += running_ns(&task->states, seen);
    }
    return sum;
}

static void tell_running_members(TsInquiry *inquiry, const TsGroup *group, gint64 time)
{
    g_autofree char *text = ts_format_time(time);
    g_autofree char *heading = g_strdup_printf(_("Running at %s s"), text);
    const TsCgroups *cgroups = ts_cgroups(inquiry->trace, NULL);
    ts_tell_heading(inquiry, heading);
    TS_FOR_EACH (const guint, member, group->members) {
        const TsTask *task = inquiry->schedule->tasks[*member];
        const guint span = ts_spans_at(&task->states, time);
        const char *cgroup = group->subject.cgroup;
        if (span == TS_NO_SPAN || !ts_span_is_running(task->states.values[span]) ||
            (cgroup && g_strcmp0(ts_cgroup_of_task(cgroups, *member, time), cgroup) != 0))
            continue;
        const guint cpu = task->states.values[span].ref;
        const TsTarget link =
            ts_stretch_target((TsRange){task->states.times[span], task->states.times[span + 1]}, cpu, *member);
        ts_tell_item(inquiry, ts_format_task(task), g_strdup_printf(_("CPU %u"), cpu), &link);
    }
}

void ts_tell_group_target(TsInquiry *inquiry, const TsTarget *target)
{
    const TsGroup *group = ts_outline_group_of(ts_trace_layer(inquiry->trace, &ts_outline_layer, NULL), target);
    if (!group && target->process) {
        ts_tell_task_target(inquiry, &TS_ROW_TARGET(TS_NO_CPU, target->process->index, NULL));
        return;
    }
    ts_tell_title(inquiry, g_strdup(group ? group->caption.title : target->cgroup),
                  target->cgroup ? g_strdup(_("Cgroup")) : NULL);
    if (!group)
        return;
    if (target->range.begin != TS_NO_TIME)
        tell_running_members(inquiry, group, target->range.begin);
    g_autoptr(GArray) runners = TS_ARRAY_OF(Runner);
    TS_FOR_EACH (const guint, member, group->members) {
        const Runner runner = {*member,
                               running_ns_in(inquiry, inquiry->schedule->tasks[*member], target->cgroup)};
        g_array_append_val(runners, runner);
    }
    tell_runners(inquiry, _("Tasks by running time"), runners);
}
