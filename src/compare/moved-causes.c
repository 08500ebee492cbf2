/* Which cause of a figure's waits, or which part of its slices' paths, grew or shrank. */
#include "analyses/waits/causes.h"
#include "base/ordering.h"
#include "compare/change.h"
#include "compare/distributions.h"

enum {
    MAX_INSTANCES = 2000,
    MAX_CAUSES = 8,
};

typedef struct {
    char *name;
    const char *colour_name; /* or NULL */
    double moved_ns;
} Cause;

/* A median is explained by the middle half, and any other quantile by all from it on. Returns how many. */
static guint explain_quantile(const TsDistribution *distribution, guint permille, TsPartSink sink,
                              GCancellable *cancellable)
{
    const gboolean is_median = permille == 500;
    const guint first = ts_distribution_rank(distribution, is_median ? 250 : permille);
    const guint length = ts_distribution_rank(distribution, is_median ? 750 : 1000) + 1 - first;
    const guint n = MIN(length, MAX_INSTANCES);
    guint n_explained = 0;
    for (guint i = 0; i < n; i++)
        n_explained +=
            ts_distribution_explain(distribution, first + (guint64)i * length / n, sink, cancellable);
    return n_explained;
}

static guint explain_worst_wait(TsTrace *trace, const TsTarget *target, TsPartSink sink,
                                GCancellable *cancellable)
{
    const TsAccounts *accounts = ts_accounts(trace, cancellable);
    if (accounts)
        ts_account(accounts, target->task, target->range, sink);
    return accounts != NULL;
}

static Cause name_cause(const TsRunDigest *run, const TsMetric *metric, const TsPart *part)
{
    const guint coloured = part->kind == TS_CAUSE_RUNNING ? part->task : part->culprit;
    return (Cause){
        .name = metric->flags & TS_METRIC_HAS_PATHS ? ts_part_narrate(run->trace, part)
                : part->kind == TS_CAUSE_TASK && part->culprit != TS_NO_TASK
                    ? ts_pooled_name(run->options, part->name)
                    : ts_part_describe(run->trace, part),
        .colour_name = coloured == TS_NO_TASK ? NULL : ts_trace_schedule(run->trace)->tasks[coloured]->name,
    };
}

/* Adds the mean of each cause, times `sign`. */
static gboolean add_side(GHashTable *causes, const TsRunDigest *run, const TsMetric *metric,
                         const TsFigureDetail *detail, double sign, GCancellable *cancellable)
{
    g_autoptr(TsCauseSums) sums = ts_cause_sums_new();
    const guint n =
        detail->distribution
            ? explain_quantile(detail->distribution, metric->permille, ts_cause_sums_sink(sums), cancellable)
            : explain_worst_wait(run->trace, &detail->target, ts_cause_sums_sink(sums), cancellable);
    g_autoptr(GArray) parts = ts_cause_sums_take(sums);
    TS_FOR_EACH (const TsCause, part, parts) {
        const Cause named = name_cause(run, metric, &part->longest);
        Cause *cause = g_hash_table_lookup(causes, named.name);
        if (cause)
            g_free(named.name);
        else
            g_hash_table_insert(causes, named.name, cause = g_memdup2(&named, sizeof named));
        cause->moved_ns += sign * (double)part->ns / n;
    }
    return n > 0;
}

TS_DEFINE_ORDER(compare_causes, Cause,
                a->moved_ns != b->moved_ns ? TS_COMPARE(b->moved_ns, a->moved_ns) : strcmp(a->name, b->name))

/* Among repeated runs, the shown pair may not have the change. */
static gboolean shows_change(const TsChange *change, const TsFigure *a, const TsFigure *b)
{
    const double whole = change->is_outlier && !change->is_significant
                             ? change->sides[TS_SIDE_B].highest - change->sides[TS_SIDE_A].highest
                             : change->sides[TS_SIDE_B].centre - change->sides[TS_SIDE_A].centre;
    return a && b && whole != 0 && (b->value - a->value) / whole >= 0.5 &&
           (whole > 0) == ts_change_has_grown(change);
}

static const char *title_of(const TsChange *change)
{
    if (change->metric->flags & TS_METRIC_IS_OF_SLICES)
        return ts_change_has_grown(change) ? _("Parts of the path that grew, for each such slice")
                                           : _("Parts of the path that shrank, for each such slice");
    if (change->metric->flags & TS_METRIC_IS_OF_CYCLES)
        return ts_change_has_grown(change) ? _("Parts of the path that grew, for each such cycle")
                                           : _("Parts of the path that shrank, for each such cycle");
    return ts_change_has_grown(change) ? _("Causes that grew, for each such wait")
                                       : _("Causes that shrank, for each such wait");
}

TsChart *ts_chart_causes(const TsComparison *comparison, const TsChange *change, GCancellable *cancellable)
{
    const TsFigure *figures[] = {ts_change_shown(comparison, change, TS_SIDE_A),
                                 ts_change_shown(comparison, change, TS_SIDE_B)};
    const gboolean has_causes = change->metric->permille > 0 || change->metric->flags & TS_METRIC_IS_WORST;
    if (!has_causes || !shows_change(change, figures[TS_SIDE_A], figures[TS_SIDE_B]))
        return NULL;
    g_autoptr(GHashTable) causes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        if (!add_side(causes, comparison->shown[side], change->metric, figures[side]->detail,
                      (side == TS_SIDE_B) == ts_change_has_grown(change) ? 1 : -1, cancellable))
            return NULL;

    g_autoptr(GList) ranked = g_list_sort(g_hash_table_get_values(causes), compare_causes);
    guint n_moved = 0;
    for (const GList *link = ranked; link && n_moved < MAX_CAUSES && ((Cause *)link->data)->moved_ns >= 1;
         link = link->next)
        n_moved++;
    if (n_moved == 0)
        return NULL;
    TsChart *chart = ts_chart_new(TS_CHART_BARS, title_of(change), 1, n_moved);
    chart->value_unit = TS_UNIT_NS;
    for (guint i = 0; i < n_moved; i++) {
        const Cause *cause = g_list_nth_data(ranked, i);
        chart->values[i] = cause->moved_ns;
        chart->column_labels[i] = g_strdup(cause->name);
        chart->colour_names[i] = g_strdup(cause->colour_name);
    }
    return chart;
}
