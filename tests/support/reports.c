#include "reports.h"

#include "base/units.h"
#include "query/output.h"

static void set_option(TsQuery *query, TsTrace *trace, const char *name, const char *value)
{
    TsRange range = query->range;
    if (g_str_equal(name, "begin") || g_str_equal(name, "end")) {
        gint64 *edge = g_str_equal(name, "begin") ? &range.begin : &range.end;
        g_assert_true(ts_parse_time(value, ts_trace_store(trace)->first_time, edge, NULL));
        ts_query_set_range(query, trace, range.begin, range.end);
    } else if (g_str_equal(name, "cpu")) {
        query->cpus = ts_parse_number_list(value, NULL);
    } else if (g_str_equal(name, "tid")) {
        query->tids = ts_parse_number_list(value, NULL);
    } else if (g_str_equal(name, "pid")) {
        query->pids = ts_parse_number_list(value, NULL);
    } else if (g_str_equal(name, "cgroup")) {
        ts_query_set_cgroup(query, trace, value, NULL);
    } else if (g_str_equal(name, "comm")) {
        query->comm = g_strdup(value);
    } else {
        ts_options_set(query->options, name, value);
    }
}

TsTable *ts_test_table(TsTrace *trace, const char *command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    g_autofree char *text = g_strdup_vprintf(command, arguments);
    va_end(arguments);

    g_auto(GStrv) words = g_strsplit(text, " --", -1);
    const TsReport *report = ts_report_find(words[0]);
    g_assert_nonnull(report);
    g_autoptr(TsQuery) query = ts_query_new(trace);
    for (char **word = words + 1; *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
        set_option(query, trace, pair[0], pair[1] ? pair[1] : "");
    }
    g_autoptr(GError) error = NULL;
    TsTable *table = ts_report_run(report, trace, query, NULL, &error);
    g_assert_no_error(error);
    g_test_queue_destroy((GDestroyNotify)ts_table_unref, table);
    return table;
}

JsonObject *ts_test_result(const TsTable *table)
{
    g_autofree char *json = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&json, &size);
    g_assert_true(ts_table_write(table, &(TsOutput){.format = TS_OUTPUT_JSON, .limit = G_MAXUINT}, file, NULL));
    fclose(file);
    JsonObject *result = ts_test_parse(json);
    g_autofree char *notes = g_strjoinv("\n", (char **)ts_table_notes(table));
    json_object_set_string_member(result, "notes", notes);
    return result;
}

const TsLane *ts_test_lane(TsTrace *trace, TsSubject owner, const char *name, TsOptions *options)
{
    GPtrArray *lanes = ts_lanes_list(trace, owner, options, NULL);
    g_test_queue_destroy((GDestroyNotify)g_ptr_array_unref, lanes);
    for (guint i = 0; i < lanes->len; i++) {
        TsLane *lane = lanes->pdata[i];
        if (g_str_equal(lane->name, name)) {
            g_assert_true(ts_lane_load(lane, NULL));
            return lane;
        }
    }
    return NULL;
}

const char *ts_test_hover(const TsLane *lane, guint item)
{
    GString *text = g_string_new(NULL);
    lane->describe(lane, item, text);
    g_test_queue_free(text->str);
    return g_string_free(text, FALSE);
}
