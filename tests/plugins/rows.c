#include "rows.h"

#define MAX_OPTIONS 6

JsonObject *ask(const char *report, const char *path, const char *options)
{
    g_auto(GStrv) given = g_strsplit(options, " ", -1);
    const char *words[MAX_OPTIONS] = {0};
    g_assert_cmpuint(g_strv_length(given), <=, MAX_OPTIONS);
    for (guint i = 0; given[i]; i++)
        words[i] = given[i];
    return ts_test_json(ts_test_run("report", report, path, "--json", words[0], words[1], words[2], words[3],
                                    words[4], words[5], NULL));
}

const char *fixture(const char *name)
{
    g_autofree char *relative = g_build_filename("cobalt", name, NULL);
    char *path = ts_test_fixture(relative);
    g_test_queue_free(path);
    return path;
}

JsonObject *read_json(const char *path)
{
    JsonParser *parser = json_parser_new();
    g_test_queue_unref(parser);
    g_assert_true(json_parser_load_from_file(parser, path, NULL));
    return json_node_get_object(json_parser_get_root(parser));
}

guint count_rows(JsonObject *result)
{
    return json_array_get_length(json_object_get_array_member(result, "rows"));
}

JsonObject *row_at(JsonObject *result, guint index)
{
    g_assert_cmpuint(index, <, count_rows(result));
    return json_array_get_object_element(json_object_get_array_member(result, "rows"), index);
}

JsonObject *row_with(JsonObject *result, const char *key, const char *wanted)
{
    for (guint i = 0; i < count_rows(result); i++)
        if (g_strcmp0(text(row_at(result, i), key), wanted) == 0)
            return row_at(result, i);
    return NULL;
}

gint64 integer(JsonObject *row, const char *key)
{
    return json_object_get_int_member_with_default(row, key, NO_VALUE);
}

const char *text(JsonObject *row, const char *key)
{
    return json_object_get_string_member_with_default(row, key, NULL);
}
