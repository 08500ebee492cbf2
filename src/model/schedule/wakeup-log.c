#include "model/schedule/wakeup-log.h"

#include "base/bulk-array.h"

/* How long the task is known to have waited from the wake-up on, and whether it does so to the end. */
static void bound_latency(const TsSchedule *schedule, TsWakeup *wakeup)
{
    const TsSpans *states = &schedule->tasks[wakeup->task]->states;
    guint span = ts_spans_at(states, wakeup->time);
    wakeup->latency = 0;
    /* It may have been woken just before it left its CPU. */
    if (span != TS_NO_SPAN && ts_span_is_running(states->values[span]))
        span++;
    for (; span < states->n && ts_span_is_runnable(states->values[span]); span++) {
        wakeup->latency = states->times[span + 1] - wakeup->time;
        wakeup->cpu = states->values[span].ref == TS_NO_REF ? TS_NO_CPU : states->values[span].ref;
        if (states->times[span + 1] >= schedule->kernel_end)
            wakeup->flags |= TS_WAKEUP_STILL_WAITING;
    }
}

static gboolean spans_suspend(const TsSchedule *schedule, const TsWakeup *wakeup)
{
    const gint64 end = wakeup->time + wakeup->latency;
    return ts_coverage_first_gap(schedule->coverage, wakeup->cpu, wakeup->time, end) !=
           ts_coverage_first_unseen(schedule->coverage, wakeup->cpu, wakeup->time, end);
}

void ts_wakeup_log_finish(TsWakeupLog *log, TsSchedule *schedule)
{
    const gboolean has_gaps = ts_coverage_gaps(schedule->coverage)->len > 0;
    TsBulkArray *unfinished = TS_BULK_ARRAY_OF(TsWakeup);
    for (guint i = 0; i < log->n; i++) {
        TsWakeup wakeup = log->items[i];
        if (wakeup.latency == TS_WAKEUP_CANCELLED)
            continue;
        if (wakeup.waker == TS_WAKER_IS_OWNER) {
            const TsTask *owner = ts_schedule_owner(schedule, wakeup.waker_cpu, wakeup.time);
            wakeup.waker = owner ? owner->index : TS_NO_TASK;
        }
        if (G_UNLIKELY(wakeup.latency == TS_WAKEUP_UNFINISHED ||
                       (has_gaps && spans_suspend(schedule, &wakeup)))) {
            bound_latency(schedule, &wakeup);
            ts_bulk_array_append(unfinished, wakeup);
        } else {
            log->items[schedule->n_wakeups++] = wakeup;
        }
    }
    schedule->wakeups = ts_bulk_renew(TsWakeup, log->items, schedule->n_wakeups);
    schedule->n_unfinished = unfinished->len;
    schedule->unfinished = ts_bulk_array_unwrap(unfinished);
}
