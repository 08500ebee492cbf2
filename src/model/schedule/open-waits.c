#include "model/schedule/open-waits.h"

static void keep_longer(TsOpenWait *longest, gint64 begin, gint64 end, guint ref, const gboolean *has_cpu)
{
    if (end - begin > longest->end - longest->begin && (!has_cpu || (ref != TS_NO_REF && has_cpu[ref])))
        *longest = (TsOpenWait){.begin = begin, .end = end, .cpu = ref == TS_NO_REF ? TS_NO_CPU : ref};
}

TsOpenWait ts_task_longest_open_wait(const TsTask *task, gint64 begin, gint64 end, const gboolean *has_cpu)
{
    const TsSpans *states = &task->states;
    TsOpenWait longest = {.cpu = TS_NO_CPU};
    if (task->waited_from != TS_NO_TIME)
        keep_longer(&longest, MAX(task->waited_from, begin), MIN(states->times[1], end), states->values[1].ref,
                    has_cpu);
    for (guint last = ts_spans_seek(states, begin); last < states->n && states->times[last] < end; last++) {
        if (!ts_span_is_runnable(states->values[last]))
            continue;
        const gint64 since = MAX(states->times[last], begin);
        while (last + 1 < states->n && ts_span_is_runnable(states->values[last + 1]))
            last++;
        if (ts_spans_lacks_end(states, last))
            keep_longer(&longest, since, MIN(states->times[last + 1], end), states->values[last].ref, has_cpu);
    }
    return longest;
}
