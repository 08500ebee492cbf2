/* The values that stand at a moment although their events are older, because they are written only on change.
 * A ring hands over the records that it drops, and so begins with all of them. */
#pragma once

#include "record/record-output.h"

/* The most memory that they take. */
#define TS_STANDING_VALUES_MIB 32

typedef struct TsStandingValues TsStandingValues;

/* Borrows `schema`. */
TsStandingValues *ts_standing_values_new(const TsRecordSchema *schema);
void ts_standing_values_free(TsStandingValues *values);

/* Takes any record. Each CPU's come in order, but one CPU may be ahead of another until they are settled. */
void ts_standing_values_take(TsStandingValues *values, guint cpu, const TsRecord *record, gsize size);

/* Events were lost before `time`, so a signal may have changed unseen. */
void ts_standing_values_note_loss(TsStandingValues *values, guint64 time);

/* For when all CPUs have reached the same moment. */
void ts_standing_values_settle(TsStandingValues *values);

gboolean ts_standing_values_have_overflowed(const TsStandingValues *values);

/* Adds the pids that the record names to a set. */
void ts_standing_values_list_tasks(const TsStandingValues *values, const TsRecord *record, GHashTable *tasks);

/* Adds their events at the time at which `output` begins. Of the tasks, it tells only of those in the set and
 * those that are running, since an idle system has thousands that would only fill the trace. */
void ts_standing_values_write(const TsStandingValues *values, GHashTable *tasks, TsRecordOutput *output);
