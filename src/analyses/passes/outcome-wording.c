#include "analyses/passes/outcome-wording.h"

#include <glib/gi18n-lib.h>

static const struct {
    const char *key;
    const char *title;
    const char *reason;
} words[TS_N_OUTCOMES] = {
    [TS_OUTCOME_SKIPPED] = {"skipped", N_("Did not look"),
                            N_("It did not call load_balance, so it looked for no task to pull.")},
    [TS_OUTCOME_NOT_ITS_TURN] =
        {"not-its-turn", N_("Not its turn"),
         N_("One CPU balances this domain for its whole group, and the kernel left it to another.")},
    [TS_OUTCOME_BALANCED] =
        {"balanced", N_("Balanced"),
         N_("Within this domain, the kernel found no group of CPUs busy enough to pull from.")},
    [TS_OUTCOME_NO_CANDIDATE] =
        {"no-candidate", N_("No task to take"),
         N_("The kernel found a busier group of CPUs, but no run queue there with a fair task to spare.")},
    [TS_OUTCOME_RUNNING] = {"running", N_("Refused: running"),
                            N_("The kernel found a busier CPU, but cannot pull a task while it runs.")},
    [TS_OUTCOME_REFUSED] = {"refused", N_("Refused: other reasons"),
                            N_("The kernel found a busier CPU, but refused each task that it considered.")},
    [TS_OUTCOME_AFFINITY] =
        {"affinity", N_("Refused: affinity"),
         N_("The kernel found a busier CPU, but refused tasks whose affinity excludes the balanced one.")},
    [TS_OUTCOME_CACHE_HOT] = {"cache-hot", N_("Refused: cache-hot"),
                              N_("The kernel found a busier CPU, but left tasks whose data is likely still in "
                                 "its cache. It takes them once several passes have failed.")},
    [TS_OUTCOME_NO_GAIN] =
        {"no-gain", N_("Would not help"),
         N_("A task was free to move, but the kernel left it, since that would not have evened out the load.")},
    [TS_OUTCOME_PINNED] = {"pinned", N_("Only pinned tasks waited"),
                           N_("Tasks waited on other CPUs, but their affinity excludes the balanced one.")},
    [TS_OUTCOME_NOT_MOVED] = {"not-moved", N_("Moved nothing"),
                              N_("Moved no task. The trace does not tell why: the load may have been even "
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

const char *ts_outcome_reason(TsOutcome outcome)
{
    if (outcome.kind == TS_OUTCOME_BALANCED && outcome.is_inferred)
        return _("No other CPU was seen with a task waiting behind another.");
    return words[outcome.kind].reason ? _(words[outcome.kind].reason) : NULL;
}

const char *ts_answer_label(TsAnswer answer)
{
    static const char *const labels[TS_N_ANSWERS] = {
        [TS_ANSWER_RUNNING] = N_("running"),     [TS_ANSWER_OTHER] = N_("refused"),
        [TS_ANSWER_ASLEEP] = N_("asleep"),       [TS_ANSWER_AFFINITY] = N_("affinity"),
        [TS_ANSWER_THROTTLED] = N_("throttled"), [TS_ANSWER_MIGRATION_DISABLED] = N_("migration disabled"),
        [TS_ANSWER_CACHE_HOT] = N_("cache-hot"), [TS_ANSWER_ALLOWED] = N_("free to move"),
    };
    return _(labels[answer]);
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
    const gboolean is_for_another = outcome.cpu != TS_NO_CPU && !outcome.is_local;
    switch (outcome.kind) {
    case TS_OUTCOME_SKIPPED:
        return g_strdup(_("did not look"));
    case TS_OUTCOME_BALANCED:
        return is_for_another ? g_strdup_printf(_("balanced for CPU %u"), outcome.cpu)
                              : g_strdup(_("balanced"));
    case TS_OUTCOME_NOT_ITS_TURN:
        return is_for_another ? g_strdup_printf(_("not CPU %u’s turn"), outcome.cpu)
                              : g_strdup(_("not its turn"));
    case TS_OUTCOME_NO_CANDIDATE:
        return g_strdup(_("no task to take"));
    case TS_OUTCOME_RUNNING:
        return g_strdup_printf(ngettext("%s is running", "%s are running", outcome.n_tasks), tasks);
    case TS_OUTCOME_REFUSED:
        return g_strdup_printf(_("left %s: %s"), tasks, ts_answer_label(outcome.answer));
    case TS_OUTCOME_CACHE_HOT:
        return g_strdup_printf(ngettext("%s is cache-hot", "%s are cache-hot", outcome.n_tasks), tasks);
    case TS_OUTCOME_NO_GAIN:
        return g_strdup_printf(_("moving %s would not help"), tasks);
    case TS_OUTCOME_PINNED:
    case TS_OUTCOME_AFFINITY:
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
