#include "oracle.h"

/* Newer versions print a column of flags after the CPU. */
#define EVENT_LINE "^.*?-(\\d+) +\\[(\\d+)\\] +(?:[.a-zA-Z]\\S* +)?(\\d+)\\.?(\\d*): (\\w+): *(.*)$"

TsStore *ts_test_dat_read(const char *path)
{
    g_autoptr(GError) error = NULL;
    TsStore *store = ts_test_read(path, &error);
    g_assert_no_error(error);
    g_test_queue_destroy((GDestroyNotify)ts_store_free, store);
    return store;
}

static char *describe(guint cpu, gint64 time, gint64 pid, const char *name, const char *text)
{
    return g_strdup_printf("%u %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s %.*s", cpu, time, pid, name,
                           (int)strcspn(text, "\n"), text);
}

static gint64 number_at(const GMatchInfo *match, const char *reference)
{
    g_autofree char *digits = g_match_info_expand_references(match, reference, NULL);
    return g_ascii_strtoll(digits, NULL, 10);
}

static GPtrArray *run_report(const char *path, gboolean with_texts)
{
    const char *command[] = {"trace-cmd", "report", "-t", "-N", "-i", path, NULL};
    g_autoptr(GRegex) pattern = g_regex_new(EVENT_LINE, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autofree char *report = NULL;
    GPtrArray *events = g_ptr_array_new_with_free_func(g_free);
    int status;

    g_assert_true(g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                               NULL, NULL, &report, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    for (char *rest = report, *line; (line = strsep(&rest, "\n"));) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(pattern, g_strchomp(line), 0, &match))
            continue;
        g_autofree char *name = g_match_info_fetch(match, 5);
        g_autofree char *text = g_match_info_fetch(match, 6);
        g_ptr_array_add(events, describe(number_at(match, "\\2"), number_at(match, "\\3\\4"),
                                         number_at(match, "\\1"), name, with_texts ? text : ""));
    }
    return events;
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void ts_test_compare_with_report(const TsStore *store, const char *path, char *const *texts)
{
    g_autofree char *program = g_find_program_in_path("trace-cmd");
    if (!program) {
        g_test_skip("trace-cmd is not installed");
        return;
    }

    g_autoptr(GPtrArray) expected = run_report(path, texts != NULL);
    g_autoptr(GPtrArray) actual = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < store->n_events; i++) {
        const TsEvent event = ts_store_event(store, i);
        g_ptr_array_add(actual, describe(event.cpu, event.time, ts_event_pid(&event), event.klass->name,
                                         texts ? texts[i] : ""));
    }
    g_assert_cmpuint(actual->len, >, 0);
    g_assert_cmpuint(actual->len, ==, expected->len);
    g_ptr_array_sort(expected, compare_lines);
    g_ptr_array_sort(actual, compare_lines);
    for (guint i = 0; i < actual->len; i++)
        g_assert_cmpstr(actual->pdata[i], ==, expected->pdata[i]);
}
