/* What a recording keeps, and when its trigger ends it. Records go straight to the output, or with --last
 * through a ring. */
#pragma once

#include "record/record-output.h"
#include "record/record-request.h"

typedef struct TsKeeping TsKeeping;

/* Borrows its arguments. The recording begins at `begin`. */
TsKeeping *ts_keeping_new(const TsRecordRequest *request, const TsRecordSchema *schema, TsRecordOutput *output,
                          guint64 begin);
void ts_keeping_free(TsKeeping *keeping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsKeeping, ts_keeping_free)

/* FALSE once a write has failed. */
gboolean ts_keeping_add(TsKeeping *keeping, guint cpu, const TsRecord *record, gsize size);

/* Says that the records up to `time` have been added. */
void ts_keeping_catch_up(TsKeeping *keeping, guint64 time);

/* Takes the TsTaskWaits that had reached the limit at `time`. */
void ts_keeping_judge_waits(TsKeeping *keeping, const GArray *waits, guint64 time);

/* Whether the trigger has fired, and what follows it has been kept. */
gboolean ts_keeping_is_done(const TsKeeping *keeping, guint64 time);

/* All but the elapsed time. `lost` is as for ts_record_output_end(). */
TsRecordProgress ts_keeping_progress(const TsKeeping *keeping, const guint32 *lost);

/* Gives the output the ring and the trigger, and warns of whatever falls short of the request. */
void ts_keeping_end(TsKeeping *keeping, guint64 time, TsRecordDestination *destination);
