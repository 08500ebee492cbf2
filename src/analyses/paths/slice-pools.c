#include "analyses/paths/slice-pools.h"

#include "base/ordering.h"

#define SLOW_FACTOR 2

/* A word that starts with a digit goes, and so does the number that ends one: "request #12", "job7", "0x1f". */
char *ts_slice_pool_name(const char *name)
{
    static GRegex *numbers;
    if (g_once_init_enter(&numbers))
        g_once_init_leave(&numbers, g_regex_new("[ #:=_-]*(?:\\b0x[[:xdigit:]]+|[0-9]+(?:\\.[0-9]+)*)\\b",
                                                G_REGEX_OPTIMIZE, 0, NULL));
    char *rest = g_strstrip(g_regex_replace_literal(numbers, name, -1, 0, "", 0, NULL));
    if (*rest)
        return rest;
    g_free(rest);
    return g_strdup("#");
}

static void free_pool(gpointer data)
{
    TsSlicePool *pool = data;
    ts_bulk_array_free(pool->slices);
    ts_bulk_array_free(pool->lengths);
    g_free(pool->name);
    g_free(pool);
}

TS_DEFINE_POINTER_ORDER(compare_pools, TsSlicePool, TS_COMPARE(b->summary.total, a->summary.total))

GPtrArray *ts_pool_slices(const TsBulkArray *slices)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_label = g_hash_table_new(NULL, NULL);
    GPtrArray *pools = g_ptr_array_new_with_free_func(free_pool);
    TS_FOR_EACH (const TsMarkerSlice, marked, slices) {
        if (marked->slice->is_unfinished)
            continue;
        TsSlicePool *pool = g_hash_table_lookup(by_label, marked->name);
        g_autofree char *name = pool ? NULL : ts_slice_pool_name(marked->name);
        pool = pool ? pool : g_hash_table_lookup(by_name, name);
        if (!pool) {
            pool = TS_NEW(TsSlicePool, .name = g_strdup(name), .slices = TS_BULK_ARRAY_OF(TsMarkerSlice),
                          .lengths = ts_durations_new());
            g_hash_table_insert(by_name, pool->name, pool);
            g_ptr_array_add(pools, pool);
        }
        g_hash_table_insert(by_label, (gpointer)marked->name, pool);
        const gint64 ns = ts_range_length(ts_marker_slice_range(marked));
        ts_bulk_array_append_many(pool->slices, marked, 1);
        ts_bulk_array_append(pool->lengths, ns);
    }
    TS_FOR_EACH_POINTER (TsSlicePool, pool, pools) {
        pool->summary = ts_durations_summarise(pool->lengths);
        TS_FOR_EACH (const gint64, ns, pool->lengths)
            pool->n_slow += *ns / SLOW_FACTOR > pool->summary.p50;
    }
    g_ptr_array_sort(pools, compare_pools);
    return pools;
}

TS_DEFINE_ORDER(compare_excesses, TsCause, TS_COMPARE(b->ns, a->ns))

/* Adds the mean over some slices, times `sign`. `places` finds a cause by its names. */
static void add_means(TsTrace *trace, const TsMarkerSlice *slices, guint n, int sign, GArray *excess,
                      GHashTable *places, TsPathGuesses *guesses, GCancellable *cancellable)
{
    const TsPaths *paths = ts_paths(trace, cancellable);
    g_autoptr(TsCauseSums) sums = ts_cause_sums_new();
    guint n_followed = 0;
    for (guint i = 0; paths && i < n; i++) {
        if (slices[i].has_path)
            *guesses |= ts_path(paths, slices[i].task, ts_marker_slice_range(&slices[i]),
                                ts_cause_sums_sink(sums), cancellable);
        n_followed += slices[i].has_path;
    }
    g_autoptr(GArray) causes = ts_cause_sums_take(sums);
    TS_FOR_EACH (const TsCause, cause, causes) {
        const TsPart *part = &cause->longest;
        char *key = g_strjoin("\n", ts_cause_kind_name(part->kind),
                              ts_trace_schedule(trace)->tasks[part->task]->name, part->name, NULL);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        if (place == 0)
            place = g_array_append_vals(excess, &(TsCause){.longest = *part}, 1)->len;
        g_hash_table_insert(places, key, GUINT_TO_POINTER(place));
        g_array_index(excess, TsCause, place - 1).ns += sign * cause->ns / n_followed;
    }
}

GArray *ts_slice_pool_excess(TsTrace *trace, const TsSlicePool *pool, TsPathGuesses *guesses,
                             GCancellable *cancellable)
{
    const TsMarkerSlice *slices = (const TsMarkerSlice *)pool->slices->data;
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GArray *excess = TS_ARRAY_OF(TsCause);
    if (pool->n_slow == 0)
        return excess;
    add_means(trace, slices, pool->n_slow, 1, excess, places, guesses, cancellable);
    add_means(trace, slices + pool->n_slow, pool->slices->len - pool->n_slow, -1, excess, places, guesses,
              cancellable);
    g_array_sort(excess, compare_excesses);
    return g_array_set_size(excess, TS_BISECT(i, 0, excess->len, g_array_index(excess, TsCause, i).ns >= 1));
}
