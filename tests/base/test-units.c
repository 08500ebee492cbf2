#include "base/units.h"

static void test_parse_and_format(void)
{
    gint64 ns = 0;
    g_assert_true(ts_parse_time("1798216548.197399109", 0, &ns, NULL));
    g_assert_cmpint(ns, ==, G_GINT64_CONSTANT(1798216548197399109));
    g_assert_true(ts_parse_time("+1.5ms", 7, &ns, NULL));
    g_assert_cmpint(ns, ==, 1500007);
    const char *bad[] = {"", ".", "+5", "1.2.3", "5ms", "+1e3s", "99999999999"};
    for (guint i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(ts_parse_time(bad[i], 0, &ns, NULL));

    g_autofree char *rounded = ts_format_duration(999600);
    g_autofree char *grouped = ts_format_count(-123456);
    g_assert_cmpstr(rounded, ==, "1.00 ms");
    g_assert_cmpstr(grouped, ==, "-123,456");
}

static void test_priorities(void)
{
    static const struct {
        int kernel;
        const char *words;
    } cases[] = {{-1, "deadline"},  {0, "real-time 99"}, {49, "real-time 50"}, {98, "real-time 1"},
                 {100, "nice -20"}, {120, "nice 0"},     {139, "nice 19"},     {140, "140"}};
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *words = ts_format_priority(cases[i].kernel);
        g_assert_cmpstr(words, ==, cases[i].words);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/units/parse-and-format", test_parse_and_format);
    g_test_add_func("/units/priorities", test_priorities);
    return g_test_run();
}
