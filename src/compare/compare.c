#include "analyses/cycles/deadlines.h"
#include "base/parallel.h"
#include "compare/change.h"

enum {
    MAX_EXPLAINED_ROWS = 100
};

const TsOptionSpec ts_compare_options[] = {
    {TS_POOL_WORKERS_OPTION, TS_OPTION_FLAG, N_("Pool numbered workers"),
     N_("Take kworker/u8:2 and kworker/1:0 as one task")},
    {"all", TS_OPTION_FLAG, N_("Show unchanged"), N_("List what did not change significantly too")},
    TS_DEADLINE_OPTION,
    {0},
};

void ts_compared_sides_clear(TsComparedSide sides[TS_N_SIDES])
{
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        g_clear_pointer(&sides[side].runs, g_ptr_array_unref);
        g_clear_pointer(&sides[side].query, ts_query_free);
        g_clear_object(&sides[side].trace);
    }
}

void ts_comparison_free(TsComparison *comparison)
{
    g_ptr_array_unref(comparison->changes);
    g_ptr_array_unref(comparison->notes);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        g_clear_pointer(&comparison->runs[side], g_ptr_array_unref);
        ts_run_digest_unref(comparison->shown[side]);
    }
    g_free(comparison);
}

typedef struct {
    TsComparison *comparison;
    const TsComparedSide *sides;
    GCancellable *cancellable;
    GError *errors[TS_N_SIDES];
} Taking;

static void take_side(guint side, gpointer data)
{
    Taking *taking = data;
    TsComparison *comparison = taking->comparison;
    const TsComparedSide *given = &taking->sides[side];
    if (given->trace)
        comparison->shown[side] =
            ts_run_digest_new(given->trace, given->query, TRUE, taking->cancellable, &taking->errors[side]);
    if (given->runs && given->runs->len > 1) {
        comparison->runs[side] = g_ptr_array_ref(given->runs);
    } else if (comparison->shown[side]) {
        comparison->runs[side] = g_ptr_array_new_with_free_func((GDestroyNotify)ts_run_digest_unref);
        g_ptr_array_add(comparison->runs[side], ts_run_digest_ref(comparison->shown[side]));
    }
}

static TsComparison *new_comparison(const TsComparedSide *sides, GCancellable *cancellable, GError **error)
{
    g_autoptr(TsComparison) comparison =
        TS_NEW(TsComparison, .changes = g_ptr_array_new_with_free_func((GDestroyNotify)ts_change_free),
               .notes = g_ptr_array_new_with_free_func(g_free));
    Taking taking = {comparison, sides, cancellable};
    ts_parallel_for(TS_N_SIDES, take_side, &taking);
    g_autoptr(GError) of_a = taking.errors[TS_SIDE_A];
    g_autoptr(GError) of_b = taking.errors[TS_SIDE_B];
    if (!of_a && !of_b)
        return g_steal_pointer(&comparison);
    g_propagate_error(error, g_error_copy(of_a ? of_a : of_b));
    return NULL;
}

static gboolean is_listed(const TsChange *change, gboolean lists_all)
{
    const gboolean is_comparable = ts_change_is_in_both(change) || (change->metric->flags & TS_METRIC_LEADS &&
                                                                    ts_change_only_in(change) != TS_N_SIDES);
    return ts_change_is_notable(change) || change->verdict > TS_VERDICT_HELD ||
           (lists_all && is_comparable && !change->repeats_task);
}

static void keep_listed(GPtrArray *changes, gboolean lists_all)
{
    guint n_kept = 0;
    for (guint i = 0; i < changes->len; i++) {
        TsChange *change = g_steal_pointer(&changes->pdata[i]);
        if (is_listed(change, lists_all))
            changes->pdata[n_kept++] = change;
        else
            ts_change_free(change);
    }
    g_ptr_array_set_size(changes, (int)n_kept);
}

static void name_causes(const TsComparison *comparison, GCancellable *cancellable)
{
    for (guint i = 0; i < MIN(comparison->changes->len, MAX_EXPLAINED_ROWS); i++) {
        TsChange *change = comparison->changes->pdata[i];
        g_autoptr(TsChart) causes = ts_change_is_notable(change) || change->verdict == TS_VERDICT_FAILED
                                        ? ts_chart_causes(comparison, change, cancellable)
                                        : NULL;
        change->cause = causes ? g_strdup(causes->column_labels[0]) : NULL;
    }
}

TsTable *ts_compare_sides(const TsComparedSide sides[TS_N_SIDES], TsOptions *options, GCancellable *cancellable,
                          GError **error)
{
    g_autoptr(TsComparison) comparison = new_comparison(sides, cancellable, error);
    if (!comparison)
        return NULL;
    ts_list_changes(comparison);
    ts_weigh_evidence(comparison);
    ts_rank_changes(comparison->changes);
    ts_note_comparison(comparison);
    if (!ts_apply_limits(comparison, ts_options_get(options, TS_COMPARE_LIMITS_OPTION, ""),
                         ts_options_get(options, TS_COMPARE_STRICT_OPTION, NULL) != NULL, error))
        return NULL;
    keep_listed(comparison->changes, ts_options_get(options, "all", NULL) != NULL);
    name_causes(comparison, cancellable);
    return g_cancellable_set_error_if_cancelled(cancellable, error)
               ? NULL
               : ts_changes_table(g_steal_pointer(&comparison));
}
