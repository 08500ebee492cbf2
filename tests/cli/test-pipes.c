/* The command line among closed descriptors, descriptors as inputs, and readers that leave early. */
#include "support/programs.h"

static const TsTestRun *shell(const char *script)
{
    g_autofree char *whole = g_strconcat("T=$F/ab-after.dat\n", script, NULL);
    return ts_test_shell(ts_test_folder(), whole);
}

/* The events' text comes from the second helper. */
static void test_closed_descriptors(void)
{
    const TsTestRun *run =
        shell("set -e; timeslice events \"$T\" --limit 50 >usual\n"
              "timeslice events \"$T\" --limit 50 <&- | cmp - usual\n"
              "timeslice events \"$T\" --limit 50 2>&- | cmp - usual\n"
              "timeslice events \"$T\" --limit 50 <&- 2>&- | cmp - usual\n"
              "timeslice compare \"$T\" \"$T\" <&- 2>&-\n"
              "timeslice export \"$T\" -o usual.png\n"
              "timeslice export \"$T\" -o closed.png <&- >&- 2>&-; cmp usual.png closed.png");
    g_assert_cmpstr(run->err, ==, "");
    g_assert_cmpint(run->status, ==, 0);
}

static void test_use_of_closed_descriptor(void)
{
    static const char *const cases[][2] = {
        {"timeslice info \"$T\" >&-", "Cannot write the result: Bad file descriptor"},
        {"timeslice export \"$T\" -o /dev/stdout >&-", "Cannot write “/dev/stdout”: Bad file descriptor"},
        {"timeslice info - <&-", "Cannot open “Standard input”: Bad file descriptor"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        const TsTestRun *run = shell(cases[i][0]);
        g_assert_cmpint(run->status, ==, 1);
        ts_assert_has_text(run->err, cases[i][1]);
    }
}

static void test_descriptor_as_input(void)
{
    const TsTestRun *run = shell("{ timeslice info /dev/fd/3 3<\"$T\"; timeslice info /dev/fd/4 4<\"$T\" <&-\n"
                                 "  timeslice info /dev/stdin <\"$T\"; timeslice info <(cat \"$T\")\n"
                                 "  timeslice info /dev/fd/3 3< <(cat \"$T\"); } | grep -c 17,406\n"
                                 "timeslice compare <(cat \"$T\") /dev/fd/3 3<\"$T\" >/dev/null; echo $?");
    g_assert_cmpstr(run->out, ==, "5\n0\n");
}

/* Descriptor 9 is a pipe whose reader is gone before the command starts. */
static void test_reader_leaves(void)
{
    static const char *const commands[] = {
        "events \"$T\"",
        "events \"$T\" --json",
        "info \"$T\"",
        "report tasks \"$T\" --chart",
        "check \"$T\"",
        "check \"$T\" --dump",
        "export \"$T\" -o -",
        "compare \"$T\" \"$F/ab-before.dat\"",
        "--help",
        "--version",
    };
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *script = g_strdup_printf("mkfifo pipe; exec 8<>pipe 9>pipe 8<&-\n"
                                                  "timeslice %s >&9; echo $?\n"
                                                  "trap '' PIPE; timeslice %s >&9; echo $?",
                                                  commands[i], commands[i]);
        const TsTestRun *run = shell(script);
        g_assert_cmpstr(run->err, ==, "");
        g_assert_cmpstr(run->out, ==, "141\n141\n");
    }
    g_assert_cmpstr(shell("timeslice events \"$T\" | head -1")->err, ==, "");
    ts_assert_has_text(shell("timeslice events \"$T\" >/dev/full")->err, "No space left");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/pipes/closed-descriptors", test_closed_descriptors);
    g_test_add_func("/pipes/use-of-closed-descriptor", test_use_of_closed_descriptor);
    g_test_add_func("/pipes/descriptor-as-input", test_descriptor_as_input);
    g_test_add_func("/pipes/reader-leaves", test_reader_leaves);
    return g_test_run();
}
