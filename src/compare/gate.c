/* Whether each change holds its limits. */
#include "compare/change.h"
#include "compare/limit-syntax.h"

typedef struct {
    TsVerdict verdict; /* TS_VERDICT_NONE if the subject has no such figure to limit */
    const char *reason;
} Ruling;

typedef struct {
    const TsComparison *comparison;
    GHashTable *log_ps; /* by change: its p-value, corrected for the rows that limits on changes cover */
    gboolean is_strict;
} Gate;

static Ruling rule_on_missing(const TsSideFigure *side)
{
    if (side->n_telling == 0)
        return (Ruling){TS_VERDICT_UNCHECKED, _("its events were not recorded")};
    if (side->doubts & TS_DOUBT_GAP)
        return (Ruling){TS_VERDICT_UNCHECKED, _("a gap may hide it")};
    return (Ruling){TS_VERDICT_NONE, _("a side has no such figure")};
}

/* For a limit that is held as far as was seen, and would not be if this side's figure were higher. */
static Ruling rule_on_unseen(const TsSideFigure *side)
{
    if (side->doubts & TS_DOUBT_GAP)
        return (Ruling){TS_VERDICT_UNCHECKED, _("gaps hide too much")};
    if (side->doubts & TS_DOUBT_UNSEEN)
        return (Ruling){TS_VERDICT_INCONCLUSIVE, _("a gap may hide a worse one")};
    return (Ruling){TS_VERDICT_HELD};
}

static Ruling rule_on_lower_bound(const TsSideFigure *side)
{
    return side->doubts & TS_DOUBT_GAP ? rule_on_unseen(side)
                                       : (Ruling){TS_VERDICT_INCONCLUSIVE, _("it rests on a lower bound")};
}

static Ruling rule_on_value(const TsLimit *limit, const TsChange *change)
{
    const TsSideFigure *b = &change->sides[TS_SIDE_B];
    if (b->n_values == 0)
        return rule_on_missing(b);
    const gboolean is_of_any_run = limit->is_upper && change->metric->flags & TS_METRIC_IS_WORST;
    if (ts_limit_is_passed(limit, is_of_any_run ? b->highest : b->centre))
        return !limit->is_upper && b->doubts & TS_DOUBTS_OF_LOWER_BOUND ? rule_on_lower_bound(b)
                                                                        : (Ruling){TS_VERDICT_FAILED};
    if (ts_limit_is_passed(limit, limit->is_upper ? b->highest : b->lowest))
        return (Ruling){TS_VERDICT_INCONCLUSIVE, _("only some runs are past the limit")};
    return limit->is_upper ? rule_on_unseen(b) : (Ruling){TS_VERDICT_HELD};
}

/* Kernel workers come and go in any trace, and each is an endless change. */
static Ruling rule_on_arrival(const TsLimit *limit, const TsChange *change, const TsSideFigure *side)
{
    if (side->n_present < side->n_telling)
        return (Ruling){TS_VERDICT_INCONCLUSIVE, _("only some runs have it")};
    if (!g_str_equal(limit->subject, change->subject->key) && ts_metric_is_slight(change->metric, side->centre))
        return (Ruling){TS_VERDICT_INCONCLUSIVE, _("it is slight")};
    return (Ruling){TS_VERDICT_FAILED};
}

static Ruling rule_on_change(const Gate *gate, const TsLimit *limit, const TsChange *change)
{
    const TsSideFigure *a = &change->sides[TS_SIDE_A];
    const TsSideFigure *b = &change->sides[TS_SIDE_B];
    if (a->n_values == 0 || b->n_values == 0)
        return rule_on_missing(a->n_values == 0 ? a : b);
    if (change->is_outlier && ts_limit_is_passed(limit, ts_percent_change(a->highest, b->highest)))
        return (Ruling){TS_VERDICT_FAILED};
    if (!ts_limit_is_passed(limit, ts_percent_change(a->centre, b->centre)))
        return rule_on_unseen(limit->is_upper ? b : a);
    const TsSideFigure *lower = ts_change_has_grown(change) ? a : b;
    if (lower->doubts & TS_DOUBTS_OF_LOWER_BOUND)
        return rule_on_lower_bound(lower);
    if (ts_change_only_in(change) != TS_N_SIDES)
        return rule_on_arrival(limit, change, &change->sides[ts_change_only_in(change)]);
    const double *log_p = g_hash_table_lookup(gate->log_ps, change);
    if (log_p && *log_p < log(ts_comparison_level(gate->comparison)) && ts_change_is_measurable(change))
        return (Ruling){TS_VERDICT_FAILED};
    return (Ruling){TS_VERDICT_INCONCLUSIVE, _("it may be noise")};
}

/* Of any kind, in any run of the side; 0 if there is none. */
static double find_worst_wait(const Gate *gate, const TsChange *change, TsSide side, gboolean only_open)
{
    double worst = 0;
    TS_FOR_EACH_POINTER (const TsRunDigest, run, gate->comparison->runs[side]) {
        const TsFigure *wait =
            ts_run_digest_find(run, ts_metric(TS_METRICS_OF_TASKS + TS_TASK_WORST_WAIT), change->subject);
        if (wait && (!only_open || wait->doubts & TS_DOUBT_OPEN))
            worst = fmax(worst, wait->value);
    }
    return worst;
}

/* A task that is preempted and starves is never woken again, so its latencies look well. */
static Ruling rule_on_starving(const Gate *gate, const TsLimit *limit, const TsChange *change)
{
    const TsMetric *metric = change->metric;
    const TsSideFigure *a = &change->sides[TS_SIDE_A];
    if (!limit->is_upper || !(metric->flags & TS_METRIC_IS_WORST) || metric->permille == 0 ||
        metric->flags & TS_METRIC_HAS_PATHS)
        return (Ruling){TS_VERDICT_NONE};
    const double open = find_worst_wait(gate, change, TS_SIDE_B, TRUE);
    if (open == 0 || !ts_limit_is_passed(
                         limit, limit->kind == TS_BOUND_PERCENT ? ts_percent_change(a->highest, open) : open))
        return (Ruling){TS_VERDICT_NONE};
    if (ts_is_outlier(open, a, find_worst_wait(gate, change, TS_SIDE_A, FALSE)))
        return (Ruling){TS_VERDICT_FAILED, _("it starves, as wait_max_ns shows")};
    return (Ruling){TS_VERDICT_INCONCLUSIVE, _("an open wait is longer, as wait_max_ns shows")};
}

static Ruling rule(const Gate *gate, const TsLimit *limit, const TsChange *change)
{
    const Ruling ruling =
        limit->kind == TS_BOUND_PERCENT ? rule_on_change(gate, limit, change) : rule_on_value(limit, change);
    const Ruling starving = ruling.verdict == TS_VERDICT_NONE ? ruling : rule_on_starving(gate, limit, change);
    if (starving.verdict > ruling.verdict)
        return starving;
    if (ruling.verdict == TS_VERDICT_HELD &&
        change->sides[TS_SIDE_B].n_telling < gate->comparison->runs[TS_SIDE_B]->len)
        return (Ruling){TS_VERDICT_INCONCLUSIVE, _("some runs did not record it")};
    return ruling;
}

/* Whoever names a few figures beforehand takes only a few chances of a false alarm. */
static GHashTable *correct_for_limited_rows(const GPtrArray *changes, const GPtrArray *limits)
{
    GHashTable *by_change = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) log_ps = g_ptr_array_new();
    TS_FOR_EACH_POINTER (const TsLimit, limit, limits) {
        TS_FOR_EACH_POINTER (TsChange, change, changes) {
            if (limit->kind != TS_BOUND_PERCENT || isnan(change->log_p) ||
                g_hash_table_contains(by_change, change) ||
                !ts_limit_covers(limit, change->metric, change->subject))
                continue;
            double *log_p = g_memdup2(&change->log_p, sizeof(double));
            g_hash_table_insert(by_change, change, log_p);
            g_ptr_array_add(log_ps, log_p);
        }
    }
    ts_holm_correct(log_ps);
    return by_change;
}

typedef struct {
    guint count;
    const TsChange *first;
    const char *reason; /* of the first */
} Tally;

static void note_tally(const Gate *gate, const TsLimit *limit, TsVerdict verdict, const Tally *tally)
{
    if (tally->count == 0)
        return;
    const char *word = verdict == TS_VERDICT_FAILED      ? _("Failed")
                       : verdict == TS_VERDICT_UNCHECKED ? _("Not checked")
                                                         : _("Inconclusive");
    GString *note = g_string_new(NULL);
    /* Translators: a verdict, a limit, and the subject of a figure. */
    g_string_printf(note, _("%s: “%s” for %s"), word, limit->text, tally->first->subject->title);
    if (tally->reason)
        g_string_append_printf(note, " (%s)", tally->reason);
    if (tally->count > 1)
        g_string_append_printf(note, ngettext(" and %u more figure", " and %u more figures", tally->count - 1),
                               tally->count - 1);
    g_ptr_array_add(gate->comparison->notes, g_string_free(g_string_append_c(note, '.'), FALSE));
}

static gboolean apply_limit(const Gate *gate, const TsLimit *limit, GError **error)
{
    g_autoptr(GPtrArray) covered = g_ptr_array_new();
    gboolean is_any_checked = FALSE;
    TS_FOR_EACH_POINTER (TsChange, change, gate->comparison->changes) {
        if (!ts_limit_covers(limit, change->metric, change->subject))
            continue;
        const TsVerdict verdict = rule(gate, limit, change).verdict;
        is_any_checked |= verdict != TS_VERDICT_NONE && verdict != TS_VERDICT_UNCHECKED;
        g_ptr_array_add(covered, change);
    }
    /* A misspelt limit must not pass for ever, nor one that nothing could have failed. */
    if (covered->len == 0)
        return ts_fail(error, TS_ERROR_USAGE, _("No compared figure matches “%s”; --all lists them"),
                       limit->text);
    Tally tallies[TS_VERDICT_FAILED + 1] = {0};
    TS_FOR_EACH_POINTER (TsChange, change, covered) {
        Ruling ruling = rule(gate, limit, change);
        ruling.verdict = is_any_checked ? ruling.verdict : TS_VERDICT_UNCHECKED;
        change->has_failed |= !is_any_checked || ruling.verdict == TS_VERDICT_FAILED ||
                              (gate->is_strict && ruling.verdict > TS_VERDICT_HELD);
        if (ruling.verdict > change->verdict) {
            change->verdict = ruling.verdict;
            change->verdict_reason = ruling.reason;
        }
        if (tallies[ruling.verdict].count++ == 0)
            tallies[ruling.verdict] = (Tally){1, change, ruling.reason};
    }
    for (TsVerdict verdict = TS_VERDICT_FAILED; verdict > TS_VERDICT_HELD; verdict--)
        note_tally(gate, limit, verdict, &tallies[verdict]);
    return TRUE;
}

gboolean ts_apply_limits(TsComparison *comparison, const char *limits, gboolean is_strict, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(limits, "\n", -1);
    g_autoptr(GPtrArray) parsed = g_ptr_array_new_with_free_func((GDestroyNotify)ts_limit_free);
    for (char **line = lines; *line; line++) {
        TsLimit *limit = ts_limit_parse(*line, error);
        if (!limit)
            return FALSE;
        g_ptr_array_add(parsed, limit);
    }
    g_autoptr(GHashTable) log_ps = correct_for_limited_rows(comparison->changes, parsed);
    const Gate gate = {comparison, log_ps, is_strict};
    TS_FOR_EACH_POINTER (const TsLimit, limit, parsed)
        if (!apply_limit(&gate, limit, error))
            return FALSE;
    return TRUE;
}
