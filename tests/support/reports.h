/* Runs reports and finds lanes, in this process. All is freed when the test ends. */
#pragma once

#include "query/lane.h"
#include "query/report.h"
#include "rows.h"
#include "traces.h"

/* Runs a report as in "latency --comm=servo --by=cpu", and asserts that it succeeds. The result is the JSON
 * that the command line prints, with the "notes" as one string. */
#define ts_test_report(trace, ...) ts_test_result(ts_test_table(trace, __VA_ARGS__))

#define ts_assert_note(result, part) ts_assert_has_text(ts_test_string(result, "notes"), part)
#define ts_assert_no_note(result, part) g_assert_null(strstr(ts_test_string(result, "notes"), part))

/* The two steps of ts_test_report(), for what JSON lacks: charts, targets and missing events. */
TsTable *ts_test_table(TsTrace *trace, const char *command, ...) G_GNUC_PRINTF(2, 3);
JsonObject *ts_test_result(const TsTable *table);

/* The lane of this name, loaded; NULL if `owner` has none. `options` may be NULL. */
const TsLane *ts_test_lane(TsTrace *trace, TsSubject owner, const char *name, TsOptions *options);

/* What hovering over one of a lane's items says. */
const char *ts_test_hover(const TsLane *lane, guint item);
