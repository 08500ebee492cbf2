#include "base/relay.h"

static void take(gconstpointer items, guint n, gpointer next)
{
    for (guint i = 0; i < n; i++)
        g_assert_cmpuint(((const guint *)items)[i], ==, (*(guint *)next)++);
}

static void test_each_item_once_and_in_order(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint n_taken = 0;
    guint n_added = 0;
    TsRelay *relay = ts_relay_new(sizeof(guint), take, &n_taken);
    for (guint round = 0; round < 300; round++) {
        for (guint n = g_rand_int_range(random, 0, 2 << round % 18); n > 0; n--)
            *(guint *)ts_relay_add(relay) = n_added++;
        ts_relay_catch_up(relay);
        g_assert_cmpuint(n_taken, ==, n_added);
    }
    *(guint *)ts_relay_add(relay) = n_added++;
    ts_relay_free(relay);
    g_assert_cmpuint(n_taken, ==, n_added);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/relay/each-item-once-and-in-order", test_each_item_once_and_in_order);
    return g_test_run();
}
