/* Turns records into a CTF trace, with a stream for each CPU. */
#pragma once

#include "record/destination.h"
#include "record/fields.h"
#include "record/machine.h"

typedef struct TsRecordOutput TsRecordOutput;

/* Writes the metadata. Borrows `destination` and `schema`. */
TsRecordOutput *ts_record_output_new(TsRecordDestination *destination, const TsRecordSchema *schema,
                                     TsEventSet enabled, const TsMachine *machine, GError **error);
void ts_record_output_free(TsRecordOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsRecordOutput, ts_record_output_free)

/* Sets the time at which every stream begins. */
void ts_record_output_begin(TsRecordOutput *output, guint64 time);

/* Says that this many of the CPU's losses, as its records count them, came before the trace begins. */
void ts_record_output_skip_losses(TsRecordOutput *output, guint cpu, guint32 count);

/* FALSE once a write has failed; ts_record_output_end() tells why. */
gboolean ts_record_output_add(TsRecordOutput *output, guint cpu, const TsRecord *record);

/* Ends every stream's packet, no earlier than at `time`. The result is as for adding. */
gboolean ts_record_output_flush(TsRecordOutput *output, guint64 time);

/* `lost` holds each CPU's last count, as in TsRecord. */
gboolean ts_record_output_end(TsRecordOutput *output, guint64 time, const guint32 *lost, GError **error);

/* Only the counts are set. */
TsRecordProgress ts_record_output_progress(const TsRecordOutput *output);

/* The runs of hooks that the trace marks as skipped. */
guint64 ts_record_output_skipped_runs(const TsRecordOutput *output);
