/* Which cause of a latency's waits grew, or shrank. */
#include "analyses/waits/causes.h"
#include "base/ordering.h"
#include "compare/change.h"

#include <glib/gi18n-lib.h>

enum {
    MAX_WAITS = 2000,
    MAX_CAUSES = 8,
};

typedef struct {
    char *name;
    gboolean is_task;
    double moved_ns;
} Cause;

/* Adds the mean of each cause, times `sign`, over the waits at and above the change's quantile. */
static gboolean add_side(GHashTable *causes, TsTrace *trace, GRegex *worker_number, const GArray *waits,
                         guint permille, double sign, GCancellable *cancellable)
{
    const TsAccounts *accounts = ts_accounts(trace, cancellable);
    if (!accounts)
        return FALSE;
    g_autoptr(TsCauseSums) sums = ts_cause_sums_new();
    const guint first = ((guint64)waits->len * permille + 999) / 1000 - 1;
    const guint n_waits = MIN(waits->len - first, MAX_WAITS);
    for (guint i = 0; i < n_waits; i++) {
        const guint position = first + (guint64)i * (waits->len - first) / n_waits;
        const TsWait wait =
            ts_wait_of_wakeup(&ts_trace_schedule(trace)->wakeups[g_array_index(waits, guint32, position)]);
        ts_account_wait(accounts, &wait, ts_cause_sums_sink(sums));
    }
    g_autoptr(GArray) parts = ts_cause_sums_take(sums);
    TS_FOR_EACH (const TsCause, part, parts) {
        const gboolean is_task = part->longest.culprit != TS_NO_TASK;
        g_autofree char *name = is_task ? ts_pooled_name(worker_number, part->longest.name)
                                        : ts_part_describe(trace, &part->longest);
        Cause *cause = g_hash_table_lookup(causes, name);
        if (!cause) {
            cause = TS_NEW(Cause, g_steal_pointer(&name), is_task);
            g_hash_table_insert(causes, cause->name, cause);
        }
        cause->moved_ns += sign * (double)part->ns / n_waits;
    }
    return TRUE;
}

TS_DEFINE_ORDER(compare_causes, Cause,
                a->moved_ns != b->moved_ns ? TS_COMPARE(b->moved_ns, a->moved_ns) : strcmp(a->name, b->name))

TsChart *ts_chart_causes(TsTrace *const *traces, GRegex *worker_number, const TsChange *change,
                         GCancellable *cancellable)
{
    const gboolean has_grown = change->values[1] >= change->values[0];
    g_autoptr(GHashTable) causes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        if (!add_side(causes, traces[side], worker_number, change->waits[side], change->permille,
                      (gboolean)side == has_grown ? 1 : -1, cancellable))
            return NULL;

    g_autoptr(GList) ranked = g_list_sort(g_hash_table_get_values(causes), compare_causes);
    guint n_moved = 0;
    for (const GList *link = ranked; link && n_moved < MAX_CAUSES && ((Cause *)link->data)->moved_ns >= 1;
         link = link->next)
        n_moved++;
    TsChart *chart = ts_chart_new(TS_CHART_BARS,
                                  has_grown ? _("Causes that grew, for each such wait")
                                            : _("Causes that shrank, for each such wait"),
                                  1, n_moved);
    chart->value_unit = TS_UNIT_NS;
    for (guint i = 0; i < n_moved; i++) {
        const Cause *cause = g_list_nth_data(ranked, i);
        chart->values[i] = cause->moved_ns;
        chart->column_labels[i] = g_strdup(cause->name);
        chart->colour_names[i] = cause->is_task ? g_strdup(cause->name) : NULL;
    }
    return chart;
}
