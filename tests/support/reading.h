#pragma once

#include "files.h"
#include "store/store.h"

/* Runs the readers in this process. NULL with `error` set if they refuse. */
TsStore *ts_test_read(const char *path, GError **error);

/* The events that the store has as enabled, sorted, with spaces between them. Freed when the test ends. */
const char *ts_test_enabled(const TsStore *store);

/* Events whose short name is `name`. */
guint64 ts_test_count(const TsStore *store, const char *name);

/* Asserts that both have the same events, byte for byte, and the same losses. */
void ts_test_assert_same_events(const TsStore *a, const TsStore *b);
