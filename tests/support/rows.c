#include "rows.h"

JsonObject *ts_test_parse(const char *json)
{
    g_autoptr(GError) error = NULL;
    JsonNode *root = json_from_string(json, &error);
    g_assert_no_error(error);
    g_test_queue_destroy((GDestroyNotify)json_node_unref, root);
    return json_node_get_object(root);
}

guint ts_test_n_rows(JsonObject *result)
{
    return json_array_get_length(json_object_get_array_member(result, "rows"));
}

JsonObject *ts_test_row_at(JsonObject *result, guint index)
{
    g_assert_cmpuint(index, <, ts_test_n_rows(result));
    return json_array_get_object_element(json_object_get_array_member(result, "rows"), index);
}

static JsonNode *cell_of(JsonObject *row, const char *key)
{
    JsonNode *cell = json_object_get_member(row, key);
    if (!cell)
        g_error("there is no column “%s”", key);
    return cell;
}

static gboolean reads_as(JsonNode *cell, const char *text)
{
    if (json_node_get_value_type(cell) == G_TYPE_STRING)
        return g_str_equal(json_node_get_string(cell), text);
    g_autofree char *json = json_to_string(cell, FALSE);
    return g_str_equal(json, text);
}

static JsonObject *select_rows(JsonObject *result, const char *conditions)
{
    /* An empty string, and then each key and its value. */
    g_auto(GStrv) parts = g_regex_split_simple("(?:^| )([a-z_0-9]+)=", conditions, 0, 0);
    g_assert_cmpstr(parts[0], ==, "");
    JsonArray *rows = json_array_new();
    for (guint i = 0; i < ts_test_n_rows(result); i++) {
        JsonObject *row = ts_test_row_at(result, i);
        char **part = parts + 1;
        while (*part && reads_as(cell_of(row, part[0]), part[1]))
            part += 2;
        if (!*part)
            json_array_add_object_element(rows, json_object_ref(row));
    }
    JsonObject *selection = json_object_new();
    json_object_set_array_member(selection, "rows", rows);
    g_test_queue_destroy((GDestroyNotify)json_object_unref, selection);
    return selection;
}

JsonObject *ts_test_where(JsonObject *result, const char *conditions, ...)
{
    va_list arguments;
    va_start(arguments, conditions);
    g_autofree char *text = g_strdup_vprintf(conditions, arguments);
    va_end(arguments);
    return select_rows(result, text);
}

JsonObject *ts_test_row(JsonObject *result, const char *conditions, ...)
{
    va_list arguments;
    va_start(arguments, conditions);
    g_autofree char *text = g_strdup_vprintf(conditions, arguments);
    va_end(arguments);
    JsonObject *found = select_rows(result, text);
    if (ts_test_n_rows(found) != 1)
        g_error("%u rows have %s in %.3000s", ts_test_n_rows(found), text,
                json_to_string(json_object_get_member(result, "rows"), FALSE));
    return ts_test_row_at(found, 0);
}

gint64 ts_test_int(JsonObject *row, const char *key)
{
    if (json_node_get_value_type(cell_of(row, key)) != G_TYPE_INT64)
        g_error("“%s” is %s, not an integer", key, json_to_string(cell_of(row, key), FALSE));
    return json_object_get_int_member(row, key);
}

double ts_test_real(JsonObject *row, const char *key)
{
    const gboolean is_whole = json_node_get_value_type(cell_of(row, key)) != G_TYPE_DOUBLE;
    return is_whole ? (double)ts_test_int(row, key) : json_object_get_double_member(row, key);
}

const char *ts_test_string(JsonObject *row, const char *key)
{
    g_assert_true(ts_test_is_null(row, key) || json_node_get_value_type(cell_of(row, key)) == G_TYPE_STRING);
    return json_object_get_string_member(row, key);
}

gboolean ts_test_is_null(JsonObject *row, const char *key)
{
    return JSON_NODE_HOLDS_NULL(cell_of(row, key));
}

gint64 ts_test_sum(JsonObject *result, const char *key)
{
    gint64 sum = 0;
    for (guint i = 0; i < ts_test_n_rows(result); i++) {
        JsonObject *row = ts_test_row_at(result, i);
        sum += ts_test_is_null(row, key) ? 0 : ts_test_int(row, key);
    }
    return sum;
}
