#pragma once

#include "readers/dat/container.h"

/* Takes in options up to and with the id of the last one. Unknown ones are passed over. */
void ts_dat_read_options(TsDatFile *file, TsCursor *cursor);

/* Whether the stream's buffer filled up and, not being one that overwrites, dropped new events. */
gboolean ts_dat_is_full(const TsDatFile *file, const TsDatStream *stream);
