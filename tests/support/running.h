#pragma once

#include "files.h"
#include "query/report.h"

#include <json-glib/json-glib.h>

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

/* The first of the "rows" whose member `key` is `value`; asserts that there is one. */
JsonObject *ts_test_row(JsonObject *result, const char *key, gint64 value);

/* Loads a trace through the helper and asserts that it opens. Freed when the test ends. */
TsTrace *ts_test_load(const char *path);
TsTrace *ts_test_load_fixture(const char *name);

/* The same for ftrace text given in place. */
TsTrace *ts_test_load_text(const char *text);

/* The one task of this name; asserts that there is one. */
const TsTask *ts_test_task(TsTrace *trace, const char *name);

/* The whole time of one kind in a track. */
static inline gint64 ts_test_time_in(const TsSpans *spans, TsSpanKind kind)
{
    return ts_spans_totals(spans, G_MININT64, G_MAXINT64).ns[kind];
}

/* Runs a report over `query`, or the whole trace for NULL, and asserts that it succeeds. Freed when the test
 * ends. */
TsTable *ts_test_report(TsTrace *trace, const char *name, const TsQuery *query);

/* A cell by its column's key. Text that the table builds on demand does not last. */
TsCell ts_test_figure(const TsTable *table, guint row, const char *key);
