/* For --last: the most recent records of all CPUs, in bounded memory. */
#pragma once

#include "record/record-output.h"

typedef struct TsFlightRing TsFlightRing;

/* Borrows `schema`. It starts at `begin`. */
TsFlightRing *ts_flight_ring_new(const TsRecordSchema *schema, guint64 most_bytes, guint64 begin);
void ts_flight_ring_free(TsFlightRing *ring);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsFlightRing, ts_flight_ring_free)

/* Copies the record. If the memory is used up, the start moves on to make room. FALSE if that would pass the
 * pin: the record is then kept beyond the bound, and the recording has to end. */
gboolean ts_flight_ring_add(TsFlightRing *ring, guint cpu_number, const TsRecord *record, gsize size);

/* From now on, the start does not pass `time` to make room. */
void ts_flight_ring_pin(TsFlightRing *ring, guint64 time);

/* Moves the start on to `time`, for all CPUs alike. It never moves back. */
void ts_flight_ring_drop_before(TsFlightRing *ring, guint64 time);
guint64 ts_flight_ring_start(const TsFlightRing *ring);

/* Whether it has had no room for some of the values that stand at its start. */
gboolean ts_flight_ring_lacks_values(const TsFlightRing *ring);

/* The counts of what it holds. `lost` is as for ts_record_output_end(). */
TsRecordProgress ts_flight_ring_progress(const TsFlightRing *ring, const guint32 *lost);

/* Begins `output` at the start, with the values that stand there, and adds the records. */
void ts_flight_ring_write(const TsFlightRing *ring, TsRecordOutput *output);
