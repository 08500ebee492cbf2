#include "analyses/events/matches.h"

TsMatches *ts_matches_new(TsBulkArray *indexes)
{
    TsMatches *matches = g_atomic_rc_box_new(TsMatches);
    matches->len = indexes->len;
    matches->data = ts_bulk_array_unwrap(indexes);
    return matches;
}

TsMatches *ts_matches_ref(TsMatches *matches)
{
    return g_atomic_rc_box_acquire(matches);
}

static void clear_matches(gpointer matches)
{
    ts_bulk_free(((TsMatches *)matches)->data);
}

void ts_matches_unref(TsMatches *matches)
{
    g_atomic_rc_box_release_full(matches, clear_matches);
}
