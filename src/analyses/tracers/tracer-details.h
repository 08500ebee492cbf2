/* What the hover and the details pane say of a sample and of a noise. `item` is a slice of their lanes. */
#pragma once

#include "query/lane.h"

void ts_sample_describe(const TsLane *lane, guint item, GString *out);
void ts_sample_detail(const TsLane *lane, guint item, TsDetails *details, GCancellable *cancellable);
void ts_noise_describe(const TsLane *lane, guint item, GString *out);
void ts_noise_detail(const TsLane *lane, guint item, TsDetails *details, GCancellable *cancellable);

/* The TsCauses of a sample or a detour, for ts_tracer_part_describe(). NULL for any other slice of any lane. */
GArray *ts_tracer_slice_causes(const TsLane *lane, guint item);
