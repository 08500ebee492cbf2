/* Track descriptors, and the slices, instants and counter samples on them. */
#pragma once

#include "readers/draft.h"
#include "readers/perfetto/sequence.h"

typedef struct TsTracks TsTracks;

/* Borrows `file`, which is searched in batches of that size if an event comes before its track's descriptor. */
TsTracks *ts_tracks_new(TsText file, gsize batch_size);
void ts_tracks_free(TsTracks *tracks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsTracks, ts_tracks_free)

void ts_tracks_describe(TsTracks *tracks, const Pf__TrackDescriptor *descriptor);

/* Valid until the next call. NULL if the event is of a kind that is not read. */
const TsDraft *ts_tracks_draft_event(TsTracks *tracks, const Pf__TrackEvent *event, gint64 time,
                                     const TsSequence *sequence);
