#include "programs.h"

#include <sys/wait.h>

static const TsTestRun *run_program(const char *folder, char **argv, char **environment)
{
    g_autoptr(GError) error = NULL;
    TsTestRun *run = g_new0(TsTestRun, 1);
    int status = 0;
    g_spawn_sync(folder, argv, environment, G_SPAWN_DEFAULT, NULL, NULL, &run->out, &run->err, &status, &error);
    g_assert_no_error(error);
    run->status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    g_test_queue_free(run);
    g_test_queue_free(run->out);
    g_test_queue_free(run->err);
    return run;
}

const TsTestRun *ts_test_run(const char *first, ...)
{
    g_autoptr(GPtrArray) argv = g_ptr_array_new();
    g_autofree char *program = g_test_build_filename(G_TEST_BUILT, "../src/timeslice", NULL);
    g_ptr_array_add(argv, program);
    va_list arguments;
    va_start(arguments, first);
    for (const char *argument = first; argument; argument = va_arg(arguments, const char *))
        g_ptr_array_add(argv, (gpointer)argument);
    va_end(arguments);
    g_ptr_array_add(argv, NULL);
    return run_program(NULL, (char **)argv->pdata, NULL);
}

const TsTestRun *ts_test_shell(const char *folder, const char *script)
{
    g_autofree char *fixtures = g_canonicalize_filename("fixtures", g_test_get_dir(G_TEST_DIST));
    g_autofree char *programs = g_canonicalize_filename("../src", g_test_get_dir(G_TEST_BUILT));
    g_autofree char *path = g_strconcat(programs, ":", g_getenv("PATH"), NULL);
    g_auto(GStrv) environment =
        g_environ_setenv(g_environ_setenv(g_get_environ(), "F", fixtures, TRUE), "PATH", path, TRUE);
    return run_program(folder, (char *[]){"/bin/bash", "-c", (char *)script, NULL}, environment);
}

JsonObject *ts_test_json(const TsTestRun *run)
{
    if (run->status != 0)
        g_error("timeslice ended with %d: %s", run->status, run->err);
    return ts_test_parse(run->out);
}

void ts_assert_fails(const TsTestRun *run, int status, const char *cause)
{
    ts_assert_has_text(run->err, cause);
    g_assert_cmpint(run->status, ==, status);
    g_assert_cmpstr(run->out, ==, "");
}
