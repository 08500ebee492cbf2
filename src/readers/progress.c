#include "readers/progress.h"

#include <stdatomic.h>
#include <sys/mman.h>

static _Atomic guint64 stage_total;
static _Atomic guint64 stage_done;
static _Atomic guint own_calls;
static _Atomic guint *_Atomic calls = &own_calls;

void ts_progress_begin(guint64 total)
{
    stage_done = 0;
    stage_total = total;
    ++*calls;
}

void ts_progress_add(guint64 done)
{
    stage_done += done;
    ++*calls;
}

void ts_progress_share(void)
{
    if (calls != &own_calls)
        return;
    void *shared = mmap(NULL, sizeof own_calls, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared != MAP_FAILED)
        calls = shared;
}

void ts_progress_read(guint *permille, guint *heartbeat)
{
    const guint64 total = stage_total;
    const guint64 done = stage_done;
    *permille = total ? 1000.0 * MIN(done, total) / total : 0;
    *heartbeat = *calls;
}
