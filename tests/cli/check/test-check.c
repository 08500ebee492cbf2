#include "support/lines.h"
#include "support/programs.h"

#define ENTRY(time) TS_LINE(a, 1, 0, time, "irq_handler_entry: irq=5 name=disk")
#define EXIT(time) TS_LINE(a, 1, 0, time, "irq_handler_exit: irq=5 ret=handled")
#define START TS_SWITCH(0, 1.000000, idle, 0, R, a, 1) ENTRY(1.000010) EXIT(1.000020)
#define END TS_SWITCH(0, 1.000080, a, 1, S, idle, 0) TS_SWITCH(0, 1.000090, idle, 0, R, a, 1)

typedef struct {
    const char *kind;
    int status;
    const char *text;
} Case;

static const Case cases[] = {
    {"time-backwards", 3, START TS_LINE(a, 1, 0, 1.000005, "tick: n=1") END},
    {"contradicting-switch", 3, START TS_SWITCH(0, 1.000030, b, 2, S, a, 1) END},
    {"entry-without-exit", 3, START ENTRY(1.000030) END},
    {"exit-without-entry", 3, START EXIT(1.000030) END},
    {"task-on-two-cpus", 3,
     START TS_SWITCH(1, 1.000030, idle, 0, R, a, 1) TS_SWITCH(1, 1.000040, a, 1, S, idle, 0) END},
    {"equal-timestamps", 0, START TS_LINE(a, 1, 0, 1.000020, "tick: n=1") END},
    {"lost-events", 0, START "CPU:0 [LOST 4 EVENTS]\n" END},
};

static void test_planted(gconstpointer data)
{
    const Case *planted = data;
    const TsTestRun *run = ts_test_run("check", ts_test_file("trace.txt", planted->text, -1), "--csv", NULL);
    g_auto(GStrv) lines = g_strsplit(run->out, "\n", -1);
    g_assert_cmpint(run->status, ==, planted->status);
    g_assert_cmpuint(g_strv_length(lines), ==, 3);
    ts_assert_has_text(lines[1], planted->kind);
}

static void test_clean(void)
{
    const char *path = ts_test_fixture("basic.dat");
    const TsTestRun *run = ts_test_run("check", path, NULL);
    g_assert_cmpint(run->status, ==, 0);
    ts_assert_has_text(run->out, "events/s");
    g_assert_true(g_str_has_suffix(run->out, "No fault found.\n"));
}

static void test_dump(void)
{
    const char *path = ts_test_file("trace.txt", cases[0].text, -1);
    JsonObject *row =
        ts_test_row(ts_test_json(ts_test_run("check", path, "--dump", "--json", NULL)), "position=3");
    g_assert_cmpint(ts_test_int(row, "ts_ns"), ==, 1000005000);
}

static void test_state_at(void)
{
    const TsTestRun *run =
        ts_test_run("check", ts_test_file("trace.txt", START END, -1), "--state-at", "+85us", "--csv", NULL);
    g_assert_cmpstr(run->out, ==,
                    "subject,cpu,tid,comm,state,since_ns,until_ns\n"
                    "cpu,0,,,idle,1000080000,1000090000\n"
                    "task,0,1,a,sleeping,1000080000,1000090000\n");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strconcat("/check/planted/", cases[i].kind, NULL);
        g_test_add_data_func(name, &cases[i], test_planted);
    }
    g_test_add_func("/check/clean", test_clean);
    g_test_add_func("/check/dump", test_dump);
    g_test_add_func("/check/state-at", test_state_at);
    return g_test_run();
}
