/* Layers: built once for each key, and dropped when nothing holds them. */
#include "base/holder.h"
#include "loader/loader.h"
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

static const char *get(TsTrace *trace, const char *key, TsLayerHolder *holder)
{
    const char *layer = ts_trace_keyed_layer(trace, &keyed, key, key, holder, NULL);
    g_assert_cmpstr(layer, ==, key);
    return layer;
}

static void use_briefly(TsTrace *trace, const char *key)
{
    TsLayerHolder *holder = ts_layer_holder_new(trace);
    get(trace, key, holder);
    ts_layer_holder_free(holder);
}

/* Frees what the threads return, which are holders or NULL, once all have ended. */
static void run_threads(GThreadFunc func, TsTrace *trace)
{
    GThread *threads[N_THREADS];
    TsLayerHolder *holders[N_THREADS];
    for (guint i = 0; i < N_THREADS; i++)
        threads[i] = g_thread_new("asker", func, trace);
    for (guint i = 0; i < N_THREADS; i++)
        holders[i] = g_thread_join(threads[i]);
    for (guint i = 0; i < N_THREADS; i++)
        g_clear_pointer(&holders[i], ts_layer_holder_free);
}

static gpointer ask_for_three(gpointer trace)
{
    TsLayerHolder *holder = ts_layer_holder_new(trace);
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
    TsLayerHolder *first = ts_layer_holder_new(trace);
    TsLayerHolder *second = ts_layer_holder_new(trace);
    const char *held = get(trace, "held", first);
    const char *kept = get(trace, "kept", NULL);
    g_assert_true(get(trace, "held", second) == held);
    use_briefly(trace, "latest");
    ts_layer_holder_free(first);
    g_assert_cmpint(n_alive, ==, 3);
    g_assert_cmpstr(held, ==, "held");
    ts_layer_holder_free(second);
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
    run_threads(keep_changing_keys, open_trace());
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

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/layers/built-once", test_built_once);
    g_test_add_func("/layers/dropped-and-rebuilt", test_dropped_and_rebuilt);
    g_test_add_func("/layers/held", test_held);
    g_test_add_func("/layers/dropped-among-threads", test_dropped_among_threads);
    g_test_add_func("/layers/cancelled", test_cancelled);
    g_test_add_func("/layers/idle", test_idle);
    g_test_add_func("/layers/peek-holds", test_peek_holds);
    g_test_add_func("/layers/borrowed", test_borrowed);
    g_test_add_func("/layers/holder-outlasts-trace", test_holder_outlasts_trace);
    g_test_add_func("/layers/idle-among-threads", test_idle_among_threads);
    return g_test_run();
}
