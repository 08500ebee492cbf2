#include "readers/perfetto/clocks.h"

#include "base/containers.h"
#include "base/ordering.h"

enum {
    CLOCK_BOOT = 6,
    N_OWN_CLOCKS = 64,
};

/* Two clocks drift apart and jump at a suspend, so each reading holds until the next. */
typedef struct {
    guint64 time;
    guint64 offset;
} Reading;

typedef struct {
    guint64 unit; /* 0 if it is not tied to the boot clock */
    guint64 offset;
    guint64 value;
    gboolean is_incremental;
} OwnClock;

void ts_clocks_clear(TsClocks *clocks)
{
    for (guint id = 0; id < TS_N_COMMON_CLOCKS; id++)
        g_clear_pointer(&clocks->readings[id], g_array_unref);
}

gboolean ts_clocks_convert(const TsClocks *clocks, guint id, guint64 time, guint64 *boot_time)
{
    const GArray *array = id < TS_N_COMMON_CLOCKS ? clocks->readings[id] : NULL;
    *boot_time = time;
    if (id == CLOCK_BOOT || !array)
        return id == CLOCK_BOOT;

    const Reading *readings = (const Reading *)array->data;
    *boot_time += readings[TS_BISECT(i, 1, array->len, readings[i].time <= time) - 1].offset;
    return TRUE;
}

static guint64 unit_of(const Pf__Clock *clock)
{
    return MAX(clock->unit_multiplier_ns, 1);
}

static gboolean find_boot_time(const TsClocks *clocks, const Pf__ClockSnapshot *snapshot, guint64 *boot_time)
{
    gboolean found = FALSE;
    for (gsize i = 0; i < snapshot->n_clocks; i++) {
        const Pf__Clock *clock = snapshot->clocks[i];
        if (!found || clock->id == CLOCK_BOOT)
            found = ts_clocks_convert(clocks, clock->id, clock->timestamp * unit_of(clock), boot_time);
    }
    return found;
}

static void add_reading(TsClocks *clocks, guint id, Reading reading)
{
    if (!clocks->readings[id])
        clocks->readings[id] = TS_ARRAY_OF(Reading);
    GArray *readings = clocks->readings[id];
    if (!readings->len || g_array_index(readings, Reading, readings->len - 1).time < reading.time)
        g_array_append_val(readings, reading);
}

static void set_own_clock(TsSequence *sequence, guint index, OwnClock clock)
{
    if (!sequence->clocks)
        sequence->clocks = g_array_new(FALSE, TRUE, sizeof(OwnClock));
    g_array_set_size(sequence->clocks, MAX(sequence->clocks->len, index + 1));
    g_array_index(sequence->clocks, OwnClock, index) = clock;
}

void ts_clocks_add_snapshot(TsClocks *clocks, TsSequence *sequence, const Pf__ClockSnapshot *snapshot)
{
    guint64 boot_time = 0;
    if (!find_boot_time(clocks, snapshot, &boot_time))
        return;
    for (gsize i = 0; i < snapshot->n_clocks; i++) {
        const Pf__Clock *clock = snapshot->clocks[i];
        const guint64 time = clock->timestamp * unit_of(clock);
        if (clock->id < TS_N_COMMON_CLOCKS)
            add_reading(clocks, clock->id, (Reading){time, boot_time - time});
        else if (clock->id < TS_N_COMMON_CLOCKS + N_OWN_CLOCKS)
            set_own_clock(
                sequence, clock->id - TS_N_COMMON_CLOCKS,
                (OwnClock){unit_of(clock), boot_time - time, clock->timestamp, clock->is_incremental});
    }
}

gboolean ts_clocks_time_packet(const TsClocks *clocks, TsSequence *sequence, const Pf__Packet *packet,
                               guint64 *boot_time)
{
    const guint id = packet->clock_id ? packet->clock_id : sequence->default_clock;
    if (!packet->has_timestamp)
        return FALSE;
    if (id < TS_N_COMMON_CLOCKS)
        return ts_clocks_convert(clocks, id ? id : CLOCK_BOOT, packet->timestamp, boot_time);
    if (!sequence->clocks || id - TS_N_COMMON_CLOCKS >= sequence->clocks->len)
        return FALSE;

    OwnClock *clock = &g_array_index(sequence->clocks, OwnClock, id - TS_N_COMMON_CLOCKS);
    clock->value = packet->timestamp + (clock->is_incremental ? clock->value : 0);
    *boot_time = clock->value * clock->unit + clock->offset;
    return clock->unit != 0;
}
