/* Holds a store against what `trace-cmd report` prints. */
#pragma once

#include "support/reading.h"

/* Asserts that the file opens. Freed when the test ends. */
TsStore *ts_test_dat_read(const char *path);

/* Asserts that both have the same events, by CPU, time, pid and name; and by first line of text, if `texts` has
 * one for each event. Skips the test without trace-cmd. */
void ts_test_compare_with_report(const TsStore *store, const char *path, char *const *texts);
