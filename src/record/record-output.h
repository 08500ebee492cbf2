/* A recording's CTF folder, with a stream for each CPU. */
#pragma once

#include "record/fields.h"
#include "record/machine.h"

typedef struct TsRecordOutput TsRecordOutput;

/* Makes the folder, or takes an empty one. */
TsRecordOutput *ts_record_output_new(const char *path, GError **error);

/* Takes away what it made if no packet was written. */
void ts_record_output_free(TsRecordOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsRecordOutput, ts_record_output_free)

/* Writes the metadata and makes the streams. Borrows `schema`. */
gboolean ts_record_output_describe(TsRecordOutput *output, const TsRecordSchema *schema, TsEventSet enabled,
                                   const TsMachine *machine, GError **error);

/* Sets the time at which every stream begins. */
void ts_record_output_begin(TsRecordOutput *output, guint64 time);

/* FALSE once a write has failed; ts_record_output_end() tells why. */
gboolean ts_record_output_add(TsRecordOutput *output, guint cpu, const TsRecord *record);

/* `lost` holds each CPU's last count, as in TsRecord. */
gboolean ts_record_output_end(TsRecordOutput *output, guint64 time, const guint32 *lost, GError **error);

guint64 ts_record_output_events(const TsRecordOutput *output);
guint64 ts_record_output_lost(const TsRecordOutput *output);
