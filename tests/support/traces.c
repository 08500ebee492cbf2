#include "traces.h"

#include "loader/loader.h"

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

const char *ts_test_join(const char *const *pieces)
{
    g_autofree char *text = g_strjoinv("", (char **)pieces);
    return ts_test_file("trace.txt", text, -1);
}

const char *ts_test_text_without(const char *fixture, const char *pattern)
{
    g_autoptr(GRegex) unwanted = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    char *rest =
        g_regex_replace_literal(unwanted, ts_test_contents(ts_test_fixture("%s", fixture)), -1, 0, "", 0, NULL);
    g_test_queue_free(rest);
    return rest;
}

const TsTask *ts_test_task(TsTrace *trace, const char *name)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    for (guint i = 0; i < schedule->n_tasks; i++)
        if (g_str_equal(schedule->tasks[i]->name, name))
            return schedule->tasks[i];
    g_error("no task is named %s", name);
}
