#include "analyses/passes/outcome-wording.h"

#include <glib/gi18n-lib.h>

static const struct {
    const char *key;
    const char *title;
    const char *reason;
} words[TS_N_OUTCOMES] = {
    [TS_OUTCOME_SKIPPED] = {"skipped", N_("Did not look"),
                            N_("It did not call load_balance, so it looked for no task to pull.")},
    [TS_OUTCOME_BALANCED] = {"balanced", N_("Balanced"),
                             N_("No other CPU was seen with a task waiting behind another.")},
    [TS_OUTCOME_PINNED] = {"pinned", N_("Only pinned tasks waited"),
                           N_("Tasks waited on other CPUs, but their affinity excludes the balanced one.")},
    [TS_OUTCOME_NOT_MOVED] = {"not-moved", N_("Moved nothing"),
                              N_("Moved no task. The kernel does not trace why: the load may have been even "
                                 "enough, or a task cache-hot or pinned.")},
    [TS_OUTCOME_UNKNOWN] = {NULL, N_("Not known"), N_("The trace does not tell whether it moved a task.")},
    [TS_OUTCOME_ACTIVE] =
        {"active", N_("Asked for a push"),
         N_("It pulled no task, and woke the other CPU’s migration thread to push the running "
            "one over.")},
    [TS_OUTCOME_MOVED] = {"moved", N_("Moved a task")},
};

const char *ts_outcome_key(TsOutcomeKind kind)
{
    return words[kind].key;
}

const char *ts_outcome_title(TsOutcomeKind kind)
{
    return _(words[kind].title);
}

const char *ts_outcome_reason(TsOutcomeKind kind)
{
    return words[kind].reason ? _(words[kind].reason) : NULL;
}

/* "janitor", "janitor and 2 more" or "3 tasks". */
static char *name_tasks(const TsSchedule *schedule, TsOutcome outcome)
{
    const guint n = outcome.n_tasks;
    if (outcome.task == TS_NO_TASK)
        return g_strdup_printf(ngettext("%u task", "%u tasks", n), n);
    const char *name = schedule->tasks[outcome.task]->name;
    return n == 1 ? g_strdup(name)
                  : g_strdup_printf(ngettext("%s and %u more", "%s and %u more", n - 1), name, n - 1);
}

char *ts_outcome_label(const TsSchedule *schedule, TsOutcome outcome)
{
    g_autofree char *tasks = outcome.n_tasks > 0 ? name_tasks(schedule, outcome) : NULL;
    switch (outcome.kind) {
    case TS_OUTCOME_SKIPPED:
        return g_strdup(_("did not look"));
    case TS_OUTCOME_BALANCED:
        return g_strdup(_("balanced"));
    case TS_OUTCOME_PINNED:
        if (outcome.is_local)
            return g_strdup_printf(ngettext("%s may not run here", "%s may not run here", outcome.n_tasks),
                                   tasks);
        return g_strdup_printf(
            ngettext("%s may not run on CPU %u", "%s may not run on CPU %u", outcome.n_tasks), tasks,
            outcome.cpu);
    case TS_OUTCOME_NOT_MOVED:
        return g_strdup(_("moved nothing"));
    case TS_OUTCOME_ACTIVE:
        return g_strdup_printf(_("asked CPU %u to push"), outcome.cpu);
    case TS_OUTCOME_MOVED:
        return g_strdup_printf(_("moved %s"), tasks);
    default:
        return NULL;
    }
}
