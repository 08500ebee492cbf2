#include "running.h"

#include "loader/loader.h"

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
    g_autoptr(GError) error = NULL;
    JsonNode *root = json_from_string(run->out, &error);
    g_assert_no_error(error);
    g_test_queue_destroy((GDestroyNotify)json_node_unref, root);
    return json_node_get_object(root);
}

JsonObject *ts_test_row(JsonObject *result, const char *key, gint64 value)
{
    JsonArray *rows = json_object_get_array_member(result, "rows");
    for (guint i = 0; i < json_array_get_length(rows); i++) {
        JsonObject *row = json_array_get_object_element(rows, i);
        if (!json_object_get_null_member(row, key) && json_object_get_int_member(row, key) == value)
            return row;
    }
    g_error("no row has %s = %" G_GINT64_FORMAT, key, value);
}

TsTrace *ts_test_load(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TsLoader) loader = ts_loader_new(path);
    ts_loader_set_use_cache(loader, FALSE);
    TsTrace *trace = ts_loader_load(loader, NULL, &error);
    g_assert_no_error(error);
    g_test_queue_unref(trace);
    return trace;
}

TsTrace *ts_test_load_fixture(const char *name)
{
    g_autofree char *path = ts_test_fixture(name);
    return ts_test_load(path);
}

TsTrace *ts_test_load_text(const char *text)
{
    return ts_test_load(ts_test_file("trace.txt", text, -1));
}

const TsTask *ts_test_task(TsTrace *trace, const char *name)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    for (guint i = 0; i < schedule->n_tasks; i++)
        if (g_str_equal(schedule->tasks[i]->name, name))
            return schedule->tasks[i];
    g_error("no task is named %s", name);
}

TsTable *ts_test_report(TsTrace *trace, const char *name, const TsQuery *query)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TsQuery) whole = ts_query_new(trace);
    TsTable *table = ts_report_run(ts_report_find(name), trace, query ? query : whole, NULL, &error);
    g_assert_no_error(error);
    g_test_queue_destroy((GDestroyNotify)ts_table_unref, table);
    return table;
}

TsCell ts_test_figure(const TsTable *table, guint row, const char *key)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_assert_cmpint(ts_table_find_column(table, key), >=, 0);
    g_assert_cmpuint(row, <, ts_table_n_rows(table));
    return ts_table_cell(table, row, ts_table_find_column(table, key), scratch);
}
