/* Wake-up latency, compared by its distribution. */
#include "base/ordering.h"
#include "compare/change.h"
#include "compare/significance.h"
#include "query/needs.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct {
    GArray *waits[TS_N_SIDES];
} Pool;

static const struct {
    const char *metric;
    const char *title;
    guint permille;
} quantiles[] = {
    {"wake_latency_p50_ns", N_("Median wake-up latency"), 500},
    {"wake_latency_p99_ns", N_("p99 wake-up latency"), 990},
    {"wake_latency_max_ns", N_("Worst wake-up latency"), 1000},
};

static Pool *new_pool(void)
{
    Pool *pool = g_new(Pool, 1);
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        pool->waits[side] = TS_ARRAY_OF(guint32);
    return pool;
}

static void free_pool(gpointer data)
{
    Pool *pool = data;
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        g_array_unref(pool->waits[side]);
    g_free(pool);
}

static Pool *want_pool(GHashTable *pools, char *name)
{
    Pool *pool = g_hash_table_lookup(pools, name);
    if (pool)
        g_free(name);
    else
        g_hash_table_insert(pools, name, pool = new_pool());
    return pool;
}

static int compare_latencies(gconstpointer a, gconstpointer b, gpointer wakeups)
{
    return TS_COMPARE(((const TsWakeup *)wakeups)[*(const guint32 *)a].latency,
                      ((const TsWakeup *)wakeups)[*(const guint32 *)b].latency);
}

/* Sorting all waits once leaves every pool sorted. */
static void gather(const TsComparison *comparison, TsSide side, Pool *everyone, GHashTable *pools)
{
    const TsSchedule *schedule = ts_trace_schedule(comparison->traces[side]);
    const TsQuery *query = comparison->queries[side];
    g_autofree Pool **by_task = g_new0(Pool *, schedule->n_tasks + 1);
    for (guint i = 0; i < schedule->n_tasks; i++)
        if (ts_query_has_task(query, schedule->tasks[i]))
            by_task[i] = want_pool(pools, ts_pooled_name(comparison->worker_number, schedule->tasks[i]->name));

    GArray *all = everyone->waits[side];
    for (guint32 i = ts_schedule_seek_wakeup(schedule, query->range.begin);
         i < schedule->n_wakeups && ts_query_has_time(query, schedule->wakeups[i].time); i++)
        if (by_task[schedule->wakeups[i].task] && ts_query_has_cpu(query, schedule->wakeups[i].cpu))
            g_array_append_val(all, i);
    g_array_sort_with_data(all, compare_latencies, schedule->wakeups);
    TS_FOR_EACH (const guint32, wait, all)
        g_array_append_vals(by_task[schedule->wakeups[*wait].task]->waits[side], wait, 1);
}

static const TsWakeup *wait_at(TsTrace *trace, const GArray *waits, guint position)
{
    return &ts_trace_schedule(trace)->wakeups[g_array_index(waits, guint32, position)];
}

static guint count_above(TsTrace *trace, const GArray *waits, double threshold)
{
    return waits->len - TS_BISECT(i, 0, waits->len, !(wait_at(trace, waits, i)->latency > threshold));
}

static void measure(const TsComparison *comparison, const Pool *pool, TsChange *change)
{
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        GArray *waits = pool->waits[side];
        const guint rank = ((guint64)waits->len * change->permille + 999) / 1000;
        const TsWakeup *wait = wait_at(comparison->traces[side], waits, rank - 1);
        change->waits[side] = g_array_ref(waits);
        change->values[side] = wait->latency;
        change->samples[side] = waits->len;
        change->targets[side] =
            (TsTarget){{wait->time, wait->time + wait->latency}, wait->cpu, wait->task, wait->event};
    }
    const double threshold = fmin(change->values[0], change->values[1]) + change->resolution;
    change->log_p =
        ts_fisher_log_p(count_above(comparison->traces[0], pool->waits[0], threshold), pool->waits[0]->len,
                        count_above(comparison->traces[1], pool->waits[1], threshold), pool->waits[1]->len);
}

static void add_changes(TsComparison *comparison, const char *name, const Pool *pool)
{
    for (guint i = 0; pool->waits[0]->len > 0 && pool->waits[1]->len > 0 && i < G_N_ELEMENTS(quantiles); i++) {
        TsChange *change = ts_comparison_add(comparison, g_strdup(name), g_strdup(name),
                                             g_strdup(quantiles[i].metric), g_strdup(_(quantiles[i].title)));
        change->measure = TS_MEASURE_LATENCY;
        change->resolution = comparison->resolution_ns;
        change->permille = quantiles[i].permille;
        measure(comparison, pool, change);
    }
}

void ts_compare_latencies(TsComparison *comparison)
{
    g_autoptr(GHashTable) pools = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_pool);
    Pool *everyone = new_pool();
    for (TsSide side = 0; side < TS_N_SIDES && !g_cancellable_is_cancelled(comparison->cancellable); side++)
        gather(comparison, side, everyone, pools);
    add_changes(comparison, _("All tasks"), everyone);
    free_pool(everyone);

    GHashTableIter iter;
    gpointer name;
    gpointer pool;
    g_hash_table_iter_init(&iter, pools);
    while (g_hash_table_iter_next(&iter, &name, &pool))
        add_changes(comparison, name, pool);

    TsTrace *const *traces = comparison->traces;
    const gboolean a_has_wakeups = ts_need_is_met(traces[0], &ts_need_wakeups);
    if (a_has_wakeups != ts_need_is_met(traces[1], &ts_need_wakeups))
        g_ptr_array_add(comparison->notes,
                        g_strdup_printf(_("Not compared: latency and runnable time, since %s has no wake-ups."),
                                        a_has_wakeups ? "B" : "A"));
    if (ts_trace_schedule(traces[0])->n_wakeups > 0 && ts_trace_schedule(traces[1])->n_wakeups > 0 &&
        ts_store_has_event(ts_trace_store(traces[0]), "sched_waking") !=
            ts_store_has_event(ts_trace_store(traces[1]), "sched_waking"))
        g_ptr_array_add(comparison->notes,
                        g_strdup(_("Only one trace has sched_waking, so its waits start earlier.")));
}
