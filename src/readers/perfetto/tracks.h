/* Track descriptors, and the slices, instants and counter samples on them. */
#pragma once

#include "readers/draft.h"
#include "readers/perfetto/sequence.h"

typedef struct TsTracks TsTracks;

/* Borrows all three. `file` is searched if an event comes before its track's descriptor. */
TsTracks *ts_tracks_new(TsStoreWriter *store, TsDraftWriter *writer, TsText file);
void ts_tracks_free(TsTracks *tracks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsTracks, ts_tracks_free)

void ts_tracks_describe(TsTracks *tracks, const Pf__TrackDescriptor *descriptor);

/* FALSE if the event is of a kind that is not read. */
gboolean ts_tracks_add_event(TsTracks *tracks, const Pf__TrackEvent *event, gint64 time,
                             const TsSequence *sequence, TsArena *arena);
