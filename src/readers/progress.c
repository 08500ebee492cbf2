#include "readers/progress.h"

#include <stdatomic.h>

static _Atomic guint64 stage_total;
static _Atomic guint64 stage_done;
static _Atomic guint calls;

void ts_progress_begin(guint64 total)
{
    stage_done = 0;
    stage_total = total;
    calls++;
}

void ts_progress_add(guint64 done)
{
    stage_done += done;
    calls++;
}

void ts_progress_read(guint *permille, guint *heartbeat)
{
    const guint64 total = stage_total;
    const guint64 done = stage_done;
    *permille = total ? 1000.0 * MIN(done, total) / total : 0;
    *heartbeat = calls;
}
