#include "compare/time-windows.h"

#define MAX_UNSEEN_SHARE 0.05

static gint64 edge_of(TsRange range, guint edge)
{
    const gint64 length = ts_range_length(range);
    return range.begin + length / TS_N_WINDOWS * edge + length % TS_N_WINDOWS * edge / TS_N_WINDOWS;
}

TsRange ts_time_window_range(TsRange whole, guint number)
{
    return number == TS_WHOLE_RUN ? whole : (TsRange){edge_of(whole, number), edge_of(whole, number + 1)};
}

static gboolean is_slight(const TsTimeWindow *window, gint64 unseen_ns)
{
    return (double)unseen_ns <= MAX_UNSEEN_SHARE * (double)ts_range_length(window->range);
}

TsTimeWindow ts_find_time_window(TsTrace *trace, const TsQuery *query, guint number)
{
    const TsRange range = ts_time_window_range(query->range, number);
    TsTimeWindow window = {.schedule = ts_trace_schedule(trace), .number = number, .range = range};
    const TsCoverage *coverage = window.schedule->coverage;
    window.is_in_view = query->cpus || ts_coverage_count_unlisted(coverage) == 0;
    for (guint cpu = 0; cpu < window.schedule->n_cpus; cpu++) {
        const gint64 unseen = ts_coverage_unseen_ns(coverage, cpu, range.begin, range.end);
        window.awake_ns =
            MAX(window.awake_ns, ts_coverage_covered_ns(coverage, cpu, range.begin, range.end) + unseen);
        window.is_in_view &= !ts_query_has_cpu(query, cpu) || is_slight(&window, unseen);
    }
    if (window.schedule->n_cpus == 0)
        window.awake_ns = ts_range_length(range);
    return window;
}

gboolean ts_time_window_shows_task(const TsTimeWindow *window, const TsTask *task)
{
    if (window->is_in_view)
        return TRUE;
    const TsSpans *states = &task->states;
    gint64 unseen = 0;
    for (guint i = ts_spans_seek(states, window->range.begin);
         i < states->n && states->times[i] < window->range.end; i++)
        if (states->values[i].kind == TS_SPAN_UNKNOWN)
            unseen += ts_coverage_unseen_ns(window->schedule->coverage, TS_NO_CPU,
                                            MAX(states->times[i], window->range.begin),
                                            MIN(states->times[i + 1], window->range.end));
    return is_slight(window, unseen);
}

TsQuery *ts_time_window_query(const TsTimeWindow *window, TsTrace *trace, const TsQuery *query)
{
    TsQuery *part = ts_query_copy(query);
    if (window->number != TS_WHOLE_RUN)
        ts_query_set_range(part, trace, window->range.begin, window->range.end);
    return part;
}
