#include "base/bulk-array.h"
#include "base/containers.h"
#include "base/memory-size.h"
#include "base/ordering.h"
#include "base/room.h"
#include "support/files.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

#define MIB ((gsize)1 << 20)

static gboolean is_in_file(gconstpointer block)
{
    g_autofree char *maps = NULL;
    g_assert_true(g_file_get_contents("/proc/self/maps", &maps, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(maps, "\n", -1);
    for (char **line = lines; **line; line++) {
        char *rest;
        const guint64 from = g_ascii_strtoull(*line, &rest, 16);
        if (from <= (guintptr)block && (guintptr)block < g_ascii_strtoull(rest + 1, NULL, 16))
            return strstr(*line, "/timeslice/") != NULL;
    }
    g_assert_not_reached();
}

static void test_blocks_keep_their_bytes(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint8 *blocks[64] = {0};
    gsize sizes[G_N_ELEMENTS(blocks)] = {0};
    for (guint step = 0; step < 3000; step++) {
        const guint8 i = g_rand_int_range(random, 0, G_N_ELEMENTS(blocks));
        const gsize size = g_rand_int_range(random, 0, 2 << g_rand_int_range(random, 0, 22));
        if (step % 5 == 0) {
            ts_bulk_free(blocks[i]);
            blocks[i] = ts_bulk_new0(guint8, size);
            for (gsize at = 0; at < size; at += 509)
                g_assert_cmpuint(blocks[i][at], ==, 0);
        } else {
            blocks[i] = ts_bulk_renew(guint8, blocks[i], size);
            for (gsize at = MIN(size, sizes[i]); at > 0; at -= MIN(at, 509))
                g_assert_cmpuint(blocks[i][at - 1], ==, i + 1);
        }
        memset(blocks[i], i + 1, size);
        sizes[i] = size;
    }
    for (guint i = 0; i < G_N_ELEMENTS(blocks); i++)
        ts_bulk_free(blocks[i]);
}

static void test_past_the_budget(void)
{
    ts_autobulk char *within = ts_bulk_new(char, 3 * MIB);
    ts_autobulk char *past = ts_bulk_new(char, 15 * MIB);
    g_assert_false(is_in_file(within));
    g_assert_true(is_in_file(past));
}

static char *told;

static void tell(const char *cause)
{
    told = g_strdup(cause);
}

static void test_shortage(void)
{
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){.rlim_cur = 20 * MIB, .rlim_max = usual.rlim_max});
    ts_on_shortage(tell);
    ts_autobulk guint8 *block = ts_bulk_new0(guint8, 32 * MIB);
    setrlimit(RLIMIT_FSIZE, &usual);
    g_assert_nonnull(strstr(told, "File too large"));
    g_assert_cmpint(block[32 * MIB - 1], ==, 0);
    g_free(told);
}

static void put(const char *root, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(root, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void test_limit_of_a_container(void)
{
    const char *root = ts_test_folder();
    g_assert_cmpuint(ts_memory_size(root), >, 9000);
    put(root, "proc/self/cgroup", "4:memory:/old\n1:cpu:/other\n0::/user/app\n");
    put(root, "sys/fs/cgroup/user/app/memory.max", "max\n");
    put(root, "sys/fs/cgroup/user/memory.max", "9000\n");
    put(root, "sys/fs/cgroup/other/memory.max", "1\n");
    g_assert_cmpuint(ts_memory_size(root), ==, 9000);
    put(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "8000\n");
    g_assert_cmpuint(ts_memory_size(root), ==, 8000);
}

typedef struct {
    guint key;
    guint place;
} Item;

TS_DEFINE_ORDER(compare_items, Item, TS_COMPARE(a->key, b->key))

static void test_sort_is_stable(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(TsBulkArray) items = TS_BULK_ARRAY_OF(Item);
    g_autoptr(GArray) expected = TS_ARRAY_OF(Item);
    for (guint i = 0; i < 300001; i++) {
        const Item item = {g_rand_int_range(random, 0, 1000), i};
        ts_bulk_array_append(items, item);
        g_array_append_val(expected, item);
    }
    ts_bulk_array_sort(items, compare_items);
    g_array_sort(expected, compare_items);
    g_assert_cmpmem(items->data, items->len * sizeof(Item), expected->data, expected->len * sizeof(Item));
}

int main(int argc, char **argv)
{
    g_setenv(TS_BUDGET_VARIABLE, "16", TRUE);
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/bulk/past-the-budget", test_past_the_budget);
    g_test_add_func("/bulk/blocks-keep-their-bytes", test_blocks_keep_their_bytes);
    g_test_add_func("/bulk/shortage", test_shortage);
    g_test_add_func("/bulk/limit-of-a-container", test_limit_of_a_container);
    g_test_add_func("/bulk/sort-is-stable", test_sort_is_stable);
    return g_test_run();
}
