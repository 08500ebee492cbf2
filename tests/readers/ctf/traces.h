/* What these return is freed or removed when the test ends. */
#pragma once

#include "support/reading.h"

#define TS_TEST_LTTNG_EVENTS 10538

/* Asserts that the trace opens. */
TsStore *ts_test_ctf_read(const char *path);
void ts_test_ctf_assert_refused(const char *path, const char *cause);

const char *ts_test_ctf_path(const char *folder, const char *name);

/* Writes a file, and the folders that lead to it. */
void ts_test_ctf_put(const char *folder, const char *name, const void *bytes, gssize size);

/* Copies the LTTng fixture, without its index, to a new folder below `top` and returns that. */
const char *ts_test_ctf_copy(const char *top, const char *name);
