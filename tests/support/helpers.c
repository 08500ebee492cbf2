#include "helpers.h"

static const char *queued(char *text)
{
    g_test_queue_free(text);
    return text;
}

const char *write_trace(const char *const *lines)
{
    return ts_test_file("trace.txt", queued(g_strjoinv("", (char **)lines)), -1);
}

const char *fixture(const char *name)
{
    return queued(ts_test_fixture(name));
}

static gboolean reads_as(JsonNode *cell, const char *text)
{
    g_assert_nonnull(cell);
    if (JSON_NODE_HOLDS_VALUE(cell) && json_node_get_value_type(cell) == G_TYPE_STRING)
        return g_str_equal(json_node_get_string(cell), text);
    g_autofree char *json = json_to_string(cell, FALSE);
    return g_str_equal(json, text);
}

GPtrArray *rows_with(JsonArray *rows, const char *conditions)
{
    GPtrArray *found = g_ptr_array_new();
    g_test_queue_destroy((GDestroyNotify)g_ptr_array_unref, found);
    g_auto(GStrv) parts = g_strsplit_set(conditions, " =", -1);
    for (guint i = 0; i < json_array_get_length(rows); i++) {
        JsonObject *row = json_array_get_object_element(rows, i);
        gboolean matches = TRUE;
        for (char **part = parts; *part && matches; part += 2)
            matches = reads_as(json_object_get_member(row, part[0]), part[1]);
        if (matches)
            g_ptr_array_add(found, row);
    }
    return found;
}

JsonObject *row_with(JsonArray *rows, const char *conditions)
{
    const GPtrArray *found = rows_with(rows, conditions);
    if (found->len != 1) {
        g_autoptr(JsonNode) all = json_node_init_array(json_node_alloc(), rows);
        g_error("%u rows have %s in %.3000s", found->len, conditions, queued(json_to_string(all, FALSE)));
    }
    return found->pdata[0];
}

TsLane *find_lane(TsTrace *trace, guint cpu, guint task, const char *name, TsOptions *options)
{
    GPtrArray *lanes = ts_lanes_list(
        trace,
        task == TS_NO_TASK ? ts_cpu_subject(cpu) : ts_task_subject(ts_trace_schedule(trace)->tasks[task]),
        options, NULL);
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

const char *describe_item(const TsLane *lane, guint item)
{
    GString *text = g_string_new(NULL);
    lane->describe(lane, item, text);
    return queued(g_string_free(text, FALSE));
}
