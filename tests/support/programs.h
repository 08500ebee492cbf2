/* Runs the command line, as a user does. */
#pragma once

#include "files.h"
#include "rows.h"

typedef struct {
    int status; /* minus the signal, if one ended it */
    char *out;
    char *err;
} TsTestRun;

/* Runs the built `timeslice` with these arguments. The result is freed when the test ends. */
const TsTestRun *ts_test_run(const char *first, ...) G_GNUC_NULL_TERMINATED;

/* Runs a shell script in `folder`, with the built `timeslice` on its path and the fixtures' folder in $F. */
const TsTestRun *ts_test_shell(const char *folder, const char *script);

/* Asserts that the run succeeded and parses what it printed. Freed when the test ends. */
JsonObject *ts_test_json(const TsTestRun *run);

/* Asserts that the run ended with this status, named the cause and printed no result. */
void ts_assert_fails(const TsTestRun *run, int status, const char *cause);
