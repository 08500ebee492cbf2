#include "analyses/tracers/noise-placing.h"

#include "base/ordering.h"

/* How far an event may lie from the end that it tells, on one clock. Text rounds its times. */
#define EARLIEST_EVENT_NS (-1000)
#define LATEST_EVENT_NS 100000

/* From the end that a noise tells to its event. Only the interruptions of a thread or a softirq add to it. */
static gint64 lag_of(const TsLoggedNoise *noise)
{
    return ts_time_add(noise->time, -ts_time_add(noise->start, noise->duration));
}

static gint64 find_least_lag(const TsBulkArray *logged)
{
    gint64 least = TS_TIME_LIMIT;
    TS_FOR_EACH (const TsLoggedNoise, noise, logged)
        least = MIN(least, lag_of(noise));
    return least;
}

static gboolean tells_whole_length(TsNoiseKind kind)
{
    return kind != TS_NOISE_THREAD && kind != TS_NOISE_SOFTIRQ;
}

/* Takes the noises that interrupted this one off `outermost`, and returns their length. */
static gint64 take_interruptions(TsBulkArray *outermost, const TsNoise *noise)
{
    gint64 ns = 0;
    while (outermost->len > 0) {
        const TsNoise *inner = g_array_index(outermost, const TsNoise *, outermost->len - 1);
        if (inner->range.begin < noise->range.begin || inner->source->kind <= noise->source->kind)
            break;
        ns = ts_time_add(ns, ts_range_length(inner->range));
        outermost->len--;
    }
    return ns;
}

/* The start is always on the kernel's local clock. Another trace clock drifts from it, so the latest noise of a
 * known length then tells the difference. */
static void find_ranges(TsBulkArray *noises, const TsBulkArray *logged, TsRange trace)
{
    const gint64 least_lag = find_least_lag(logged);
    const gboolean is_one_clock = least_lag >= EARLIEST_EVENT_NS && least_lag <= LATEST_EVENT_NS;
    gint64 shift = is_one_clock ? 0 : least_lag;
    gint64 timerlat_end = TS_NO_TIME;
    g_autoptr(TsBulkArray) outermost = TS_BULK_ARRAY_OF(const TsNoise *);

    ts_bulk_array_reserve(noises, logged->len);
    noises->len = logged->len;
    for (guint i = 0; i < logged->len; i++) {
        const TsLoggedNoise *entry = &g_array_index(logged, TsLoggedNoise, i);
        const TsNoiseKind kind = entry->source->kind;
        TsNoise *noise = &g_array_index(noises, TsNoise, i);
        if (!is_one_clock && tells_whole_length(kind))
            shift = lag_of(entry);
        *noise = (TsNoise){.start = ts_time_add(entry->start, shift),
                           .duration = entry->duration,
                           .source = entry->source,
                           .event = entry->event};
        /* What timerlat's interrupt found running counts from that interrupt's end. */
        noise->range.begin = tells_whole_length(kind) ? noise->start : MAX(noise->start, timerlat_end);
        const gint64 interruptions = take_interruptions(outermost, noise);
        const gint64 length = ts_noise_is_detour(noise) ? entry->duration : entry->duration + interruptions;
        noise->range.end = MIN(ts_time_add(noise->range.begin, length),
                               MIN(ts_time_add(entry->time, -EARLIEST_EVENT_NS), trace.end));
        noise->range.begin = MIN(noise->range.begin, noise->range.end);
        if (entry->ran_timerlat)
            timerlat_end = noise->range.end;
        ts_bulk_array_append_many(outermost, &noise, 1);
    }
}

TS_DEFINE_ORDER(compare_noises, TsNoise,
                a->range.begin != b->range.begin ? TS_COMPARE(a->range.begin, b->range.begin)
                                                 : TS_COMPARE(a->source->kind, b->source->kind))

static const TsNoise *innermost_open(TsCpuNoise *cpu)
{
    const guint n_open = ts_slices_open_count(cpu->slices);
    return n_open > 0 ? ts_noise_at(cpu, ts_slices_open_at(cpu->slices, n_open - 1)->argument) : NULL;
}

/* Ends the slices that cannot hold `next`; all of them for NULL. */
static void leave_slices(TsCpuNoise *cpu, const TsNoise *next)
{
    for (const TsNoise *open; (open = innermost_open(cpu));) {
        if (next && open->range.end > next->range.begin && open->source->kind < next->source->kind)
            break;
        ts_slices_leave(cpu->slices, next ? MIN(open->range.end, next->range.begin) : open->range.end, FALSE);
    }
}

void ts_place_noises(TsCpuNoise *cpu, const TsBulkArray *logged, TsRange trace)
{
    find_ranges(cpu->noises, logged, trace);
    ts_bulk_array_sort(cpu->noises, compare_noises);
    for (guint i = 0; i < cpu->noises->len; i++) {
        TsNoise *noise = &g_array_index(cpu->noises, TsNoise, i);
        leave_slices(cpu, noise);
        const TsNoise *outer = innermost_open(cpu);
        if (outer)
            noise->range.end = MIN(noise->range.end, outer->range.end);
        ts_slices_enter(cpu->slices, noise->range.begin, noise->source->label, noise->event, (gint32)i);
    }
    leave_slices(cpu, NULL);
    ts_slices_close(cpu->slices, trace.end);
}
