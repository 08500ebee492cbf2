/* Layers: built once for each key, and dropped when nothing holds them. */
#include "base/holder.h"
#include "loader/loader.h"
#include "query/output.h"
#include "query/report.h"
#include "support/traces.h"

#define N_THREADS 8

static gint n_built;
static gint n_alive;

static gpointer build_copy(TsTrace *trace, gconstpointer text, GCancellable *cancellable)
{
    /* Long enough for other threads to find it half built. */
    g_usleep(G_TIME_SPAN_MILLISECOND);
    if (g_cancellable_is_cancelled(cancellable))
        return NULL;
    g_atomic_int_inc(&n_built);
    g_atomic_int_inc(&n_alive);
    return g_strdup(text);
}

static gpointer build_plain(TsTrace *trace, GCancellable *cancellable)
{
    return build_copy(trace, "plain", cancellable);
}

static void free_copy(gpointer text)
{
    g_atomic_int_add(&n_alive, -1);
    g_free(text);
}

static const TsKeyedLayerType keyed = {build_copy, free_copy};
static const TsLayerType plain = {build_plain, free_copy};

static TsTrace *open_trace(void)
{
    n_built = n_alive = 0;
    return ts_test_load_fixture("text/pid-reuse.txt");
}

static const char *get(TsTrace *trace, const char *key, TsHolder *holder)
{
    ts_holder_swap(holder);
    const char *layer = ts_trace_keyed_layer(trace, &keyed, key, key, NULL);
    ts_holder_swap(NULL);
    g_assert_cmpstr(layer, ==, key);
    return layer;
}

static void use_briefly(TsTrace *trace, const char *key)
{
    TsHolder *holder = ts_holder_new();
    get(trace, key, holder);
    ts_holder_unref(holder);
}

/* Frees what the threads return, which are holders or NULL, once all have ended. */
static void run_threads(GThreadFunc func, TsTrace *trace)
{
    GThread *threads[N_THREADS];
    TsHolder *holders[N_THREADS];
    for (guint i = 0; i < N_THREADS; i++)
        threads[i] = g_thread_new("asker", func, trace);
    for (guint i = 0; i < N_THREADS; i++)
        holders[i] = g_thread_join(threads[i]);
    for (guint i = 0; i < N_THREADS; i++)
        g_clear_pointer(&holders[i], ts_holder_unref);
}

static gpointer ask_for_three(gpointer trace)
{
    TsHolder *holder = ts_holder_new();
    get(trace, "a", holder);
    get(trace, "b", holder);
    g_assert_cmpstr(ts_trace_layer(trace, &plain, NULL), ==, "plain");
    return holder;
}

static void test_built_once(void)
{
    TsTrace *trace = open_trace();
    g_assert_null(ts_trace_peek_layer(trace, &plain));
    run_threads(ask_for_three, trace);
    g_assert_cmpint(n_built, ==, 3);
    g_assert_cmpstr(ts_trace_peek_layer(trace, &plain), ==, "plain");
}

static void test_dropped_and_rebuilt(void)
{
    TsTrace *trace = open_trace();
    for (char key[] = "0"; key[0] <= '9'; key[0]++) {
        use_briefly(trace, key);
        g_assert_cmpint(n_alive, ==, 1);
    }
    use_briefly(trace, "9");
    g_assert_cmpint(n_built, ==, 10);
    use_briefly(trace, "0");
    g_assert_cmpint(n_built, ==, 11);
}

static void test_held(void)
{
    TsTrace *trace = open_trace();
    TsHolder *first = ts_holder_new();
    TsHolder *second = ts_holder_new();
    const char *held = get(trace, "held", first);
    const char *kept = get(trace, "kept", NULL);
    g_assert_true(get(trace, "held", second) == held);
    ts_holder_unref(first);
    use_briefly(trace, "latest");
    g_assert_cmpint(n_alive, ==, 3);
    g_assert_cmpstr(held, ==, "held");
    ts_holder_unref(second);
    use_briefly(trace, "latest");
    g_assert_cmpint(n_alive, ==, 2);
    g_assert_true(get(trace, "kept", NULL) == kept);
    g_assert_cmpint(n_built, ==, 3);
}

static gpointer keep_changing_keys(gpointer trace)
{
    for (guint i = 0; i < 50; i++)
        use_briefly(trace, (char[]){(char)('a' + i % 5), '\0'});
    return NULL;
}

static void test_dropped_among_threads(void)
{
    TsTrace *trace = open_trace();
    run_threads(keep_changing_keys, trace);
    use_briefly(trace, "a");
    g_assert_cmpint(n_alive, ==, 1);
}

static void test_cancelled(void)
{
    TsTrace *trace = open_trace();
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_cancellable_cancel(cancellable);
    g_assert_null(ts_trace_layer(trace, &plain, cancellable));
    g_assert_null(ts_trace_peek_layer(trace, &plain));
    g_assert_cmpstr(ts_trace_layer(trace, &plain, NULL), ==, "plain");
}

static gconstpointer get_for(TsHolder *holder, TsTrace *trace, const TsLayerType *type)
{
    TsHolder *before = ts_holder_swap(holder);
    gconstpointer layer = ts_trace_layer(trace, type, NULL);
    ts_holder_swap(before);
    return layer;
}

static int count_after_dropping(TsTrace *trace)
{
    ts_trace_drop_idle_layers(trace);
    g_assert_false(ts_trace_has_idle_layers(trace));
    return n_alive;
}

static void test_idle(void)
{
    TsTrace *trace = open_trace();
    TsHolder *holder = ts_holder_new();
    get_for(holder, trace, &plain);
    g_assert_cmpint(count_after_dropping(trace), ==, 1);
    ts_holder_unref(holder);
    g_assert_true(ts_trace_has_idle_layers(trace));
    g_assert_cmpint(count_after_dropping(trace), ==, 0);
    g_assert_null(ts_trace_peek_layer(trace, &plain));

    g_assert_cmpstr(get_for(NULL, trace, &plain), ==, "plain");
    g_assert_cmpint(n_built, ==, 2);
    g_assert_cmpint(count_after_dropping(trace), ==, 1);
}

static void test_permanent(void)
{
    static const TsLayerType permanent = {build_plain, free_copy, .is_permanent = TRUE};
    TsTrace *trace = open_trace();
    TsHolder *holder = ts_holder_new();
    get_for(holder, trace, &permanent);
    ts_holder_unref(holder);
    g_assert_cmpint(count_after_dropping(trace), ==, 1);
}

static void test_peek_holds(void)
{
    TsTrace *trace = open_trace();
    TsHolder *holder = ts_holder_new();
    get_for(holder, trace, &plain);
    const char *peeked = ts_trace_peek_layer(trace, &plain);
    ts_holder_unref(holder);
    g_assert_cmpint(count_after_dropping(trace), ==, 1);
    g_assert_cmpstr(peeked, ==, "plain");
}

static gpointer build_borrower(TsTrace *trace, GCancellable *cancellable)
{
    gconstpointer lent = ts_trace_layer(trace, &plain, cancellable);
    return g_memdup2((gconstpointer)&lent, sizeof lent);
}

static void free_borrower(gpointer lent)
{
    g_assert_cmpstr(*(const char **)lent, ==, "plain");
    g_free(lent);
}

static const TsLayerType borrower = {build_borrower, free_borrower};

static void test_borrowed(void)
{
    TsTrace *trace = open_trace();
    TsHolder *first = ts_holder_new();
    TsHolder *second = ts_holder_new();
    get_for(first, trace, &borrower);
    get_for(second, trace, &borrower);
    ts_holder_unref(first);
    g_assert_cmpint(count_after_dropping(trace), ==, 1);
    ts_holder_unref(second);
    g_assert_cmpint(count_after_dropping(trace), ==, 0);
}

static void test_holder_outlasts_trace(void)
{
    TsTrace *trace = open_trace();
    g_autoptr(TsLoader) loader = ts_loader_new(ts_trace_path(trace));
    TsTrace *own = ts_loader_load(loader, NULL, NULL);
    g_autoptr(TsHolder) holder = ts_holder_new();
    get_for(holder, own, &borrower);
    g_object_unref(own);
    g_assert_cmpint(n_alive, ==, 0);
}

static gpointer keep_borrowing_and_dropping(gpointer trace)
{
    for (guint i = 0; i < 50; i++) {
        TsHolder *holder = ts_holder_new();
        const char *const *lent = get_for(holder, trace, &borrower);
        ts_trace_drop_idle_layers(trace);
        g_assert_cmpstr(*lent, ==, "plain");
        ts_holder_unref(holder);
        ts_trace_drop_idle_layers(trace);
    }
    return NULL;
}

static void test_idle_among_threads(void)
{
    TsTrace *trace = open_trace();
    run_threads(keep_borrowing_and_dropping, trace);
    g_assert_cmpint(count_after_dropping(trace), ==, 0);
}

/* NULL if the report has no answer without a task or an option. */
static TsTable *run_with_own_holder(const TsReport *report, TsTrace *trace)
{
    g_autoptr(TsHolder) holder = ts_holder_new();
    ts_holder_swap(holder);
    g_autoptr(TsQuery) query = ts_query_new(trace);
    TsTable *table = ts_report_run(report, trace, query, NULL, NULL);
    ts_holder_swap(NULL);
    return table;
}

static char *write_table(const TsTable *table)
{
    char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    ts_holder_swap(ts_table_holder(table));
    g_assert_true(ts_table_write(table, &(TsOutput){.limit = 50, .all_columns = TRUE}, file, NULL));
    ts_holder_swap(NULL);
    fclose(file);
    return text;
}

/* Each report finds some layers built by the one before, and keeps only those that it asked for. */
static void test_reports_keep_their_layers(gconstpointer fixture)
{
    TsTrace *untouched = ts_test_load_fixture(fixture);
    g_autoptr(TsLoader) loader = ts_loader_new(ts_trace_path(untouched));
    g_autoptr(TsTrace) trace = ts_loader_load(loader, NULL, NULL);
    g_autoptr(TsTable) before = NULL;
    for (const GSList *link = ts_reports(); link; link = link->next) {
        TsTable *table = ts_report_applies(link->data, trace) ? run_with_own_holder(link->data, trace) : NULL;
        if (!table)
            continue;
        g_clear_pointer(&before, ts_table_unref);
        before = table;
        ts_trace_drop_idle_layers(trace);
        g_autoptr(TsQuery) query = ts_query_new(untouched);
        g_autoptr(TsTable) usual = ts_report_run(link->data, untouched, query, NULL, NULL);
        g_autofree char *expected = write_table(usual);
        g_autofree char *text = write_table(table);
        g_assert_cmpstr(text, ==, expected);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/layers/built-once", test_built_once);
    g_test_add_func("/layers/dropped-and-rebuilt", test_dropped_and_rebuilt);
    g_test_add_func("/layers/held", test_held);
    g_test_add_func("/layers/dropped-among-threads", test_dropped_among_threads);
    g_test_add_func("/layers/cancelled", test_cancelled);
    g_test_add_func("/layers/idle", test_idle);
    g_test_add_func("/layers/permanent", test_permanent);
    g_test_add_func("/layers/peek-holds", test_peek_holds);
    g_test_add_func("/layers/borrowed", test_borrowed);
    g_test_add_func("/layers/holder-outlasts-trace", test_holder_outlasts_trace);
    g_test_add_func("/layers/idle-among-threads", test_idle_among_threads);
    static const char *const fixtures[] = {"basic.dat",
                                           "balance/graph.dat",
                                           "paths/chain.dat",
                                           "pelt/kprobes.dat",
                                           "realtime/inversion-pi.dat",
                                           "realtime/timerlat.dat",
                                           "throttling/quota.dat",
                                           "waits/stacks.dat"};
    for (guint i = 0; i < G_N_ELEMENTS(fixtures); i++) {
        g_autofree char *path = g_strconcat("/layers/reports-keep-their-layers/", fixtures[i], NULL);
        g_test_add_data_func(path, fixtures[i], test_reports_keep_their_layers);
    }
    return g_test_run();
}
