#include "analyses/wasted/episode-details.h"

#include "analyses/passes/outcome-wording.h"
#include "analyses/wasted/wasted-episode.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>

#define MAX_NAMED_TASKS 4
#define MAX_LISTED_TASKS 20
#define MAX_LISTED_PASSES 50

/* "0, 2-5", from shares in the order of their CPUs. */
static char *format_cpus(const GArray *cpus)
{
    const TsShare *items = (const TsShare *)cpus->data;
    GString *text = g_string_new(NULL);
    for (guint first = 0, last; first < cpus->len; first = last + 1) {
        for (last = first; last + 1 < cpus->len && items[last + 1].index == items[last].index + 1;)
            last++;
        g_string_append_printf(text, first ? ", %u" : "%u", items[first].index);
        if (last > first)
            g_string_append_printf(text, "–%u", items[last].index);
    }
    return g_string_free(text, FALSE);
}

void ts_episode_describe(const TsWasted *wasted, gint64 begin, gint64 end, GString *out)
{
    g_autofree char *unused = ts_format_unit(ts_wasted_ns(wasted, begin, end), TS_UNIT_NS);
    g_autoptr(GArray) idle = ts_wasted_idle_cpus(wasted, begin, end);
    g_autoptr(GArray) crowded = ts_wasted_crowded_cpus(wasted, begin, end);
    g_autofree char *idle_list = format_cpus(idle);
    g_autofree char *crowded_list = format_cpus(crowded);
    g_string_append_printf(out, _("%s of CPU time went unused\nIdle CPUs: %s\nCPUs with waiting tasks: %s\n"),
                           unused, idle_list, crowded_list);
    g_autoptr(GArray) tasks = ts_wasted_waiting_tasks(wasted, begin, end);
    if (!tasks)
        return;
    ts_shares_rank(tasks);
    for (guint i = 0; i < MIN(tasks->len, MAX_NAMED_TASKS); i++) {
        g_autofree char *task = ts_waiting_task_label(wasted, g_array_index(tasks, TsShare, i).index);
        g_string_append_printf(out, _("Waiting: %s\n"), task);
    }
}

/* Takes `taken`. */
static void add_cpus(TsDetails *details, const char *name, GArray *taken)
{
    g_autoptr(GArray) cpus = taken;
    g_autofree char *list = format_cpus(cpus);
    ts_details_add(details, TS_DETAIL_FIELD, name, list, NULL);
}

/* The task's wait that has most of its time in the episode. */
static TsTarget find_wait(const TsTask *task, TsRange episode)
{
    const TsSpans *states = &task->states;
    TsTarget target = TS_ROW_TARGET(TS_NO_CPU, task->index, NULL);
    gint64 most = 0;
    for (guint i = ts_spans_seek(states, episode.begin); i < states->n && states->times[i] < episode.end; i++) {
        const gint64 overlap = ts_spans_overlap(states, i, episode.begin, episode.end);
        if (ts_span_is_runnable(states->values[i]) && overlap > most) {
            most = overlap;
            target.range = (TsRange){states->times[i], states->times[i + 1]};
        }
    }
    return target;
}

static void add_tasks(const TsWasted *wasted, TsRange episode, TsDetails *details)
{
    g_autoptr(GArray) tasks = ts_wasted_waiting_tasks(wasted, episode.begin, episode.end);
    ts_details_add(details, TS_DETAIL_HEADING, _("Waiting tasks"), NULL, NULL);
    if (!tasks || tasks->len == 0) {
        ts_details_add(details, TS_DETAIL_SENTENCE, _("The trace lacks the wake-ups that would name them."),
                       NULL, NULL);
        return;
    }
    ts_shares_rank(tasks);
    for (guint i = 0; i < MIN(tasks->len, MAX_LISTED_TASKS); i++) {
        const TsShare *share = &g_array_index(tasks, TsShare, i);
        g_autofree char *label = ts_waiting_task_label(wasted, share->index);
        g_autofree char *length = ts_format_unit(share->ns, TS_UNIT_NS);
        const TsTarget link = find_wait(wasted->schedule->tasks[share->index], episode);
        ts_details_add(details, TS_DETAIL_ITEM, label, length, &link);
    }
    ts_details_add_rest(details, tasks->len, MAX_LISTED_TASKS);
    if (!wasted->affinities)
        ts_details_add(details, TS_DETAIL_SENTENCE,
                       _("Affinity is not in the trace: a waiting task may not be allowed on the idle CPUs."),
                       NULL, NULL);
}

static void add_pass(const TsOutcomes *outcomes, TsPassRef pass, gint64 start, TsDetails *details)
{
    const TsTarget link = ts_pass_target(outcomes->balance, pass);
    g_autofree char *label = ts_outcome_label(outcomes->schedule, ts_pass_outcome(outcomes, pass));
    g_autofree char *text =
        g_strdup_printf(_("CPU %u: %s"), pass.cpu,
                        label ? label : ts_phase_name(ts_pass_slice(outcomes->balance, pass)->label));
    g_autofree char *offset = ts_format_duration(MAX(link.range.begin - start, 0));
    g_autofree char *when = g_strconcat("+", offset, NULL);
    ts_details_add(details, TS_DETAIL_ITEM, text, when, &link);
}

/* Of too many, those that moved a task and the earliest are listed. */
static void add_passes(const TsOutcomes *outcomes, TsRange episode, TsDetails *details)
{
    const TsBalance *balance = outcomes->balance;
    g_autoptr(GArray) passes = ts_balance_list_searches(balance, episode);
    ts_details_add(details, TS_DETAIL_HEADING, _("Balance passes meanwhile"), NULL, NULL);
    if (passes->len == 0)
        ts_details_add(details, TS_DETAIL_SENTENCE,
                       balance->traced_phases ? _("No pass was seen to look for a task to pull.")
                                              : _("The trace did not record the load balancer."),
                       NULL, NULL);
    guint n_listed = 0;
    for (guint i = 0; i < passes->len && n_listed < 2 * MAX_LISTED_PASSES; i++) {
        const TsPassRef pass = g_array_index(passes, TsPassRef, i);
        if (i < MAX_LISTED_PASSES || ts_pass_count_moved(ts_pass_facts(balance, pass)) > 0) {
            add_pass(outcomes, pass, episode.begin, details);
            n_listed++;
        }
    }
    ts_details_add_rest(details, passes->len, n_listed);
}

void ts_episode_detail(TsTrace *trace, const TsWasted *wasted, TsRange episode, TsDetails *details,
                       GCancellable *cancellable)
{
    g_autofree char *length = ts_format_duration(ts_range_length(episode));
    g_autofree char *time = ts_format_time(episode.begin);
    g_autofree char *title = g_strdup_printf(_("Cores were wasted for %s"), length);
    g_autofree char *subtitle = g_strdup_printf(_("From %s s"), time);
    g_autofree char *unused = ts_format_unit(ts_wasted_ns(wasted, episode.begin, episode.end), TS_UNIT_NS);
    ts_details_set_title(details, title, subtitle);
    ts_details_add(details, TS_DETAIL_FIELD, _("Unused CPU time"), unused, NULL);
    add_cpus(details, _("Idle CPUs"), ts_wasted_idle_cpus(wasted, episode.begin, episode.end));
    add_cpus(details, _("Crowded CPUs"), ts_wasted_crowded_cpus(wasted, episode.begin, episode.end));
    add_tasks(wasted, episode, details);
    const TsOutcomes *outcomes = ts_outcomes(trace, cancellable);
    if (outcomes)
        add_passes(outcomes, episode, details);
}
