/* Brings every packet's time onto the boot clock, which ftrace uses. Sums wrap, as nonsense in a file may ask.
 */
#pragma once

#include "readers/perfetto/sequence.h"

#define TS_CLOCK_MONOTONIC_RAW 5
#define TS_N_COMMON_CLOCKS 64 /* higher ids are a sequence's own */

typedef struct {
    GArray *readings[TS_N_COMMON_CLOCKS]; /* each made at need */
} TsClocks;

void ts_clocks_clear(TsClocks *clocks);

void ts_clocks_add_snapshot(TsClocks *clocks, TsSequence *sequence, const Pf__ClockSnapshot *snapshot);

/* FALSE if no snapshot has tied the common clock `id` to the boot clock. */
gboolean ts_clocks_convert(const TsClocks *clocks, guint id, guint64 time, guint64 *boot_time);

/* Call once for every packet, since its time may be a step from the one before. FALSE if it has no usable time.
 */
gboolean ts_clocks_time_packet(const TsClocks *clocks, TsSequence *sequence, const Pf__Packet *packet,
                               guint64 *boot_time);
