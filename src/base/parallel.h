#pragma once

#include <glib.h>

typedef void (*TsJobFunc)(guint job, gpointer data);

/* How many threads ts_parallel_for() uses at most. */
guint ts_parallel_width(void);

/* Runs jobs 0 to n_jobs - 1, started in that order, and returns when all are done. The caller works too, and
 * its current cancellable and holder are those of every job. */
void ts_parallel_for(guint n_jobs, TsJobFunc func, gpointer data);
