#include "readers/dat/clock.h"

#include "base/ordering.h"

#include <math.h>

enum {
    SYNC_INTERPOLATES = 1 << 0,
    HALF_BITS = 32,
    MAX_FRACTION_BITS = 63,
};

typedef struct {
    gint64 time;
    gint64 offset;
    guint64 scaling;
    guint fraction_bits;
} Sample;

TS_DEFINE_ORDER(compare_samples, Sample, TS_COMPARE(a->time, b->time))

static GArray *read_samples(TsCursor *option)
{
    const guint64 count = ts_cursor_number(option, 4);
    TsCursor times = ts_cursor_over(option, ts_cursor_bytes(option, count * 8));
    TsCursor offsets = ts_cursor_over(option, ts_cursor_bytes(option, count * 8));
    TsCursor scalings = ts_cursor_over(option, ts_cursor_bytes(option, count * 8));
    GArray *samples = TS_ARRAY_OF(Sample);

    while (scalings.rest.length) {
        const Sample sample = {ts_cursor_number(&times, 8), ts_cursor_number(&offsets, 8),
                               ts_cursor_number(&scalings, 8)};
        g_array_append_val(samples, sample);
    }
    return samples;
}

gboolean ts_dat_clock_read_time_shift(TsDatClock *clock, TsCursor *option)
{
    g_autoptr(GPtrArray) cpus = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    ts_cursor_bytes(option, sizeof(guint64)); /* the host's trace id */
    const guint32 flags = ts_cursor_number(option, 4);
    const guint32 n_cpus = ts_cursor_number(option, 4);
    while (cpus->len < MIN(n_cpus, TS_MAX_CPUS) && !option->overran)
        g_ptr_array_add(cpus, read_samples(option));
    if (option->overran)
        return FALSE;

    /* Older files end here, which reads as no fraction bits. */
    TS_FOR_EACH_POINTER (GArray, samples, cpus) {
        for (guint i = 0; i < samples->len; i++) {
            const guint64 bits = ts_cursor_number(option, 8);
            g_array_index(samples, Sample, i).fraction_bits = MIN(bits, MAX_FRACTION_BITS);
        }
        g_array_sort(samples, compare_samples);
    }
    ts_dat_clock_clear(clock);
    clock->guest_samples = g_steal_pointer(&cpus);
    clock->interpolates = (flags & SYNC_INTERPOLATES) != 0;
    return TRUE;
}

/* The option ends with an offset, which trace-cmd does not apply. */
gboolean ts_dat_clock_read_tsc_to_ns(TsDatClock *clock, TsCursor *option)
{
    const guint32 multiplier = ts_cursor_number(option, 4);
    const guint32 shift = ts_cursor_number(option, 4);
    if (option->overran || shift > HALF_BITS)
        return FALSE;
    clock->multiplier = multiplier;
    clock->shift = shift;
    return TRUE;
}

void ts_dat_clock_clear(TsDatClock *clock)
{
    g_clear_pointer(&clock->guest_samples, g_ptr_array_unref);
}

static gint64 truncated(long double value)
{
    return fabsl(value) < (long double)G_MAXINT64 ? (gint64)value : 0;
}

static guint64 to_host_time(const GArray *samples, gboolean interpolates, guint64 time)
{
    if (samples->len == 0)
        return time;
    /* The last sample at or before `time` that has another after it; failing that, the first. */
    const Sample *all = (const Sample *)samples->data;
    const Sample *sample = &all[TS_BISECT(i, 1, samples->len - 1, all[i].time <= (gint64)time) - 1];
    guint64 offset = sample->offset;
    if (samples->len == 1)
        return time + offset;

    const long double span = (long double)sample[1].time - sample->time;
    if (interpolates && span > 0) {
        const long double drift = (long double)sample[1].offset - sample->offset;
        offset += truncated((((long double)time - sample->time) * drift + floorl(span / 2)) / span);
    }
    if (sample->scaling != (guint64)1 << sample->fraction_bits)
        time = truncated(ldexpl((long double)time * sample->scaling, -(int)sample->fraction_bits));
    return time + offset;
}

gint64 ts_dat_clock_convert(const TsDatClock *clock, guint cpu, guint64 raw)
{
    guint64 time = raw;
    if (clock->guest_samples && cpu < clock->guest_samples->len)
        time = to_host_time(clock->guest_samples->pdata[cpu], clock->interpolates, time);
    /* In halves, as the whole product needs 96 bits. */
    if (clock->multiplier)
        time = ((time >> HALF_BITS) * clock->multiplier << (HALF_BITS - clock->shift)) +
               ((time & G_MAXUINT32) * clock->multiplier >> clock->shift);
    return (gint64)(time + clock->offset);
}
