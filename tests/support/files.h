#pragma once

#include <glib.h>

/* A path under tests/fixtures. Free with g_free(). */
char *ts_test_fixture(const char *name);

/* A path under the reference traces, which are not part of the project: $TIMESLICE_REFERENCE_TRACES, or
 * ../shared/traces. If it is missing, marks the test as skipped and returns NULL. Free with g_free(). */
char *ts_test_reference(const char *name);

/* A new empty folder, removed when the test ends. */
const char *ts_test_folder(void);

/* Writes `size` bytes (-1: a string) to a new file, removed when the test ends. */
const char *ts_test_file(const char *name, const void *bytes, gssize size);

/* g_test_run() with an empty cache folder that no other test program shares. */
int ts_test_run_with_own_cache(void);
