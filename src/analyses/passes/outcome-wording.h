/* The outcome of a balance pass, for programs and for people. */
#pragma once

#include "analyses/passes/outcomes.h"

/* "not-moved"; NULL for TS_OUTCOME_UNKNOWN. */
const char *ts_outcome_key(TsOutcomeKind kind);

/* A heading for all that had it: "Moved nothing". */
const char *ts_outcome_title(TsOutcomeKind kind);

/* A few words, such as "moved bystander"; NULL for TS_OUTCOME_UNKNOWN. Free with g_free(). */
char *ts_outcome_label(const TsSchedule *schedule, TsOutcome outcome);

/* A sentence that says what it rests on; NULL for TS_OUTCOME_MOVED, which speaks for itself. */
const char *ts_outcome_reason(TsOutcome outcome);

/* A word or two beside a task: "cache-hot". */
const char *ts_answer_label(TsAnswer answer);
