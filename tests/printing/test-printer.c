#include "printing/printer.h"
#include "readers/dat/dat-builder.h"
#include "readers/dat/oracle.h"

static GStrv print_all(TsPrinter *printer, const TsStore *store)
{
    g_autofree guint *indices = g_new(guint, store->n_events);
    for (guint i = 0; i < store->n_events; i++)
        indices[i] = i;
    return ts_printer_print(printer, indices, store->n_events);
}

static void test_fixture(void)
{
    const char *path = ts_test_fixture("basic.dat");
    const TsStore *store = ts_test_dat_read(path);
    g_autoptr(TsPrinter) printer = ts_printer_new(store);
    g_auto(GStrv) texts = print_all(printer, store);

    ts_test_compare_with_report(store, path, texts);
}

static void test_stack(void)
{
    const TsStore *store = ts_test_dat_read(ts_test_fixture("waits/stacks.dat"));
    g_autoptr(TsPrinter) printer = ts_printer_new(store);
    guint index = 1;

    while (!g_str_equal(ts_store_event(store, index).klass->name, "kernel_stack") ||
           !g_str_equal(ts_store_event(store, index - 1).klass->name, "sched_switch"))
        index++;
    g_auto(GStrv) texts = ts_printer_print(printer, &index, 1);
    g_assert_nonnull(strstr(texts[0], "\n=> __schedule\n=> "));
}

/* The events of one class fall back to their fields. Those of another are printed, then and later. */
static void test_bad_format(gconstpointer format)
{
    TsTestDat *dat = ts_test_dat_new((TsTestForm){6, TRUE, 4});
    dat->custom_format = format;
    ts_test_dat_add_page(dat, 0, 1000);
    ts_test_dat_add_event(dat, 1, TS_TEST_CUSTOM, 0, "bad");
    ts_test_dat_add_event(dat, 1, TS_TEST_PROBE, 5, "good");
    const TsStore *store = ts_test_dat_read(ts_test_dat_write(dat));
    g_autoptr(TsPrinter) printer = ts_printer_new(store);

    for (guint round = 0; round < 2; round++) {
        g_auto(GStrv) texts = print_all(printer, store);
        g_assert_cmpstrv(texts, ((const char *[]){"value=0 text=bad", "good is 5", NULL}));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/printer/fixture", test_fixture);
    g_test_add_func("/printer/stack", test_stack);
    g_test_add_data_func("/printer/unknown-function", "\"%d\", kernel_only(REC->value)", test_bad_format);
    g_test_add_data_func("/printer/stall", "\"%999999999d\", REC->value", test_bad_format);
#if defined(__x86_64__) || defined(__i386__) /* where dividing by zero traps */
    g_test_add_data_func("/printer/crash", "\"%d\", 100 / REC->value", test_bad_format);
#endif
    return g_test_run();
}
