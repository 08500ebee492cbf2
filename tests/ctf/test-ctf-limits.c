/* These end the helper process, so they go through the command line. */
#include "support/running.h"

#include <sys/resource.h>

static void test_huge_sequence(void)
{
    static const char metadata[] = "/* CTF 1.8 */\n"
                                   "trace { major = 1; minor = 8; byte_order = be; };\n"
                                   "stream { };\n"
                                   "event { name = \"list\"; fields := struct { integer { size = 32; } n; "
                                   "integer { size = 8; } items[n]; }; };\n";
    const char *path = ts_test_file("metadata", metadata, -1);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *stream = g_build_filename(folder, "stream", NULL);
    g_assert_true(g_file_set_contents(stream, "\x10\x01\x01\x01 items", -1, NULL));

    const TsTestRun *run = ts_test_run("info", folder, NULL);
    struct rusage usage;
    g_assert_cmpint(run->status, ==, 1);
    g_assert_nonnull(strstr(run->err, "Cannot open"));
    getrusage(RUSAGE_CHILDREN, &usage);
    g_assert_cmpint(usage.ru_maxrss, <, 1536 << 10);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ctf/limits/huge-sequence", test_huge_sequence);
    return g_test_run();
}
