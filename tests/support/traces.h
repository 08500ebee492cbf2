/* Loads traces, which are freed when the test ends. */
#pragma once

#include "files.h"
#include "model/subject.h"
#include "model/trace.h"

/* Loads a trace as the program does, and asserts that it opens. */
TsTrace *ts_test_load(const char *path);

/* The same for a fixture, and for ftrace text in one piece or several: see lines.h. */
#define ts_test_load_fixture(name) ts_test_load(ts_test_fixture("%s", (const char *)(name)))
#define ts_test_load_text(...) ts_test_load(ts_test_join((const char *const[]){__VA_ARGS__, NULL}))

/* Writes the pieces, which end with NULL, to one file. */
const char *ts_test_join(const char *const *pieces);

/* The text of a fixture without what the regular expression matches, in which ^ starts a line. */
const char *ts_test_text_without(const char *fixture, const char *pattern);

/* The first task of this name; asserts that there is one. */
const TsTask *ts_test_task(TsTrace *trace, const char *name);

/* The whole time of one kind in a track. */
static inline gint64 ts_test_time_in(const TsSpans *spans, TsSpanKind kind)
{
    return ts_spans_totals(spans, G_MININT64, G_MAXINT64).ns[kind];
}
