/* Reads results as JSON: an object with "rows", from a report or from a command. All is freed when the test
 * ends. */
#pragma once

#include <json-glib/json-glib.h>
#include <math.h>

JsonObject *ts_test_parse(const char *json);

guint ts_test_n_rows(JsonObject *result);
JsonObject *ts_test_row_at(JsonObject *result, guint index);

/* The result with only those rows whose cells read as in "cpu=1 name=IRQ 25 tid=null cpus=[1,2]". */
JsonObject *ts_test_where(JsonObject *result, const char *conditions, ...) G_GNUC_PRINTF(2, 3);

/* Asserts that exactly one row reads so, and returns it. */
JsonObject *ts_test_row(JsonObject *result, const char *conditions, ...) G_GNUC_PRINTF(2, 3);

#define ts_assert_row(result, ...) g_assert_nonnull(ts_test_row(result, __VA_ARGS__))
#define ts_assert_no_row(result, ...) \
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(result, __VA_ARGS__)), ==, 0)

/* These assert that the cell exists and has their type. Only a string may be null. */
gint64 ts_test_int(JsonObject *row, const char *key);
double ts_test_real(JsonObject *row, const char *key);
const char *ts_test_string(JsonObject *row, const char *key);
gboolean ts_test_is_null(JsonObject *row, const char *key);

#define ts_assert_near(row, key, value, margin) \
    g_assert_cmpfloat(fabs(ts_test_real(row, key) - (value)), <=, margin)

/* Of the cells that are not null. */
gint64 ts_test_sum(JsonObject *result, const char *key);
