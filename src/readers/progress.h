/* How far the helper process has come. The loader ends a helper whose progress stands still, so long work must
 * call one of these at least every second or so. All are thread-safe and cheap. */
#pragma once

#include <glib.h>

/* Starts a stage of `total` units, usually bytes; 0 if the total is not known. */
void ts_progress_begin(guint64 total);

/* Adding 0 is a sign of life, as while waiting on a pipe. */
void ts_progress_add(guint64 done);

/* From now on, signs of life from forked processes count too. */
void ts_progress_share(void);

/* Thousandths of the stage, and a number that grows with every call above. */
void ts_progress_read(guint *permille, guint *heartbeat);
