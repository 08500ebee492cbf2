/* Fills the cache on a thread of its own, so that no result waits for that. The program's end does. */
#pragma once

#include "loader/cache.h"

/* Keeps the store in `store_fd`, or -1 if that is in the cache already, and then the model of `trace`. It takes
 * `entry` and `store_fd`, and begins after `delay_us`. */
void ts_keeper_start(TsCacheEntry *entry, int store_fd, TsTrace *trace, gint64 delay_us);

/* Cuts the delays short, and returns when all is kept. exit() calls it. */
void ts_keeper_finish(void);
