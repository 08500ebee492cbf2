/* The shape keys of this reader's drafts (readers/draft.h). They have one writer, so no two may be the same. */
#pragma once

#include <glib.h>

enum {
    TS_KEY_OF_SWITCH = 1,
    TS_KEY_OF_DETAILED_SWITCH,
    TS_KEY_OF_WAKING,
    TS_KEY_OF_FLAGGED_WAKING,
    TS_KEY_OF_TRACK_EVENT, /* plus its type, if it has no annotations */
};

/* `fields` has a bit for the number of each that is present. */
static inline guint64 ts_key_of_typed_event(guint32 payload_number, guint16 fields, gboolean has_flags)
{
    return (guint64)payload_number << 32 | fields << 1 | has_flags;
}
