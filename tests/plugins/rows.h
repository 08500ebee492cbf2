/* Asking the command line for a report, and reading its rows. */
#pragma once

#include "support/running.h"

#define NO_VALUE G_MININT64

/* `options` are separated by spaces. Freed when the test ends. */
JsonObject *ask(const char *report, const char *path, const char *options);

/* A file of tests/fixtures/cobalt, and a JSON file's top object. Freed when the test ends. */
const char *fixture(const char *name);
JsonObject *read_json(const char *path);

guint count_rows(JsonObject *result);
JsonObject *row_at(JsonObject *result, guint index);

/* The first row with this text, or NULL. */
JsonObject *row_with(JsonObject *result, const char *key, const char *wanted);

/* NO_VALUE and NULL for what is null or absent. */
gint64 integer(JsonObject *row, const char *key);
const char *text(JsonObject *row, const char *key);
