#include "model/tracks/counter.h"

#include "base/bulk-array.h"
#include "base/ordering.h"
#include "model/tracks/peaks.h"
#include "model/tracks/search.h"

enum {
    BLOCK = 16 /* samples to an index entry */
};

typedef struct {
    double area;
    gint64 known_ns;
} Integral;

struct TsCounterIndex {
    Integral *integrals; /* a tree like the peaks': prefix sums would let one huge value drown all later ones */
    TsPeaks highest;
    TsPeaks lowest; /* of the negated values */
};

TsCounter *ts_counter_new(void)
{
    return g_new0(TsCounter, 1);
}

void ts_counter_free(TsCounter *counter)
{
    if (!counter)
        return;
    if (counter->index) {
        ts_bulk_free(counter->index->highest.nodes);
        ts_bulk_free(counter->index->lowest.nodes);
        ts_bulk_free(counter->index->integrals);
        g_free(counter->index);
    }
    ts_bulk_free(counter->times);
    ts_bulk_free(counter->values);
    g_free(counter);
}

static void set_room(TsCounter *counter, guint room)
{
    counter->room = room;
    counter->times = ts_bulk_renew(gint64, counter->times, room);
    counter->values = ts_bulk_renew(double, counter->values, room);
}

void ts_counter_append(TsCounter *counter, gint64 time, double value)
{
    if (G_UNLIKELY(counter->n == counter->room))
        set_room(counter, ts_more_room(counter->room));
    counter->times[counter->n] = time;
    counter->values[counter->n++] = value;
}

typedef struct {
    gint64 time;
    double value;
} Sample;

TS_DEFINE_ORDER(compare_samples, Sample, TS_COMPARE(a->time, b->time))

static void sort_samples(TsCounter *counter)
{
    g_autoptr(TsBulkArray) samples = TS_BULK_ARRAY_OF(Sample);
    ts_bulk_array_reserve(samples, counter->n);
    for (guint i = 0; i < counter->n; i++)
        ts_bulk_array_append_many(samples, &(Sample){counter->times[i], counter->values[i]}, 1);
    ts_bulk_array_sort(samples, compare_samples);
    for (guint i = 0; i < counter->n; i++) {
        counter->times[i] = g_array_index(samples, Sample, i).time;
        counter->values[i] = g_array_index(samples, Sample, i).value;
    }
}

void ts_counter_close(TsCounter *counter, gint64 end)
{
    guint sorted = 1;
    while (sorted < counter->n && counter->times[sorted - 1] <= counter->times[sorted])
        sorted++;
    if (sorted < counter->n)
        sort_samples(counter);
    set_room(counter, counter->n);
    counter->end = counter->n ? MAX(end, counter->times[counter->n - 1]) : end;
}

double ts_counter_at(const TsCounter *counter, gint64 time)
{
    const guint after = ts_seek_after(counter->times, 0, counter->n, time);
    return after > 0 && time <= counter->end ? counter->values[after - 1] : NAN;
}

guint ts_counter_seek(const TsCounter *counter, gint64 time)
{
    return ts_seek_time(counter->times, sizeof(gint64), 0, counter->n, time);
}

static Integral add_integrals(Integral a, Integral b)
{
    return (Integral){a.area + b.area, a.known_ns + b.known_ns};
}

static Integral integrate(const TsCounter *counter, guint low, guint high, gint64 begin, gint64 end)
{
    Integral sum = {0};
    for (guint i = low; i < high; i++) {
        const gint64 from = MAX(counter->times[i], begin);
        const gint64 to = MIN(i + 1 < counter->n ? counter->times[i + 1] : counter->end, end);
        if (to > from && !isnan(counter->values[i]))
            sum = add_integrals(sum, (Integral){counter->values[i] * (to - from), to - from});
    }
    return sum;
}

static Integral integrate_blocks(const TsCounterIndex *index, guint low, guint high)
{
    Integral sum = {0};
    for (low += index->highest.n, high += index->highest.n; low < high; low /= 2, high /= 2) {
        if (low & 1)
            sum = add_integrals(sum, index->integrals[low++]);
        if (high & 1)
            sum = add_integrals(sum, index->integrals[--high]);
    }
    return sum;
}

/* `first` and `high` are what ts_counter_seek() gives for `begin` and `end`. */
static double mean_between(const TsCounter *counter, guint first, guint high, gint64 begin, gint64 end)
{
    const guint low = MIN(MAX(first, 1) - 1, high);
    Integral sum;
    if (high - low <= 2 * BLOCK) {
        sum = integrate(counter, low, high, begin, end);
    } else {
        /* The first sample and the last are cut by the range, so they stay out of the whole blocks. */
        const guint first_block = low / BLOCK + 1;
        const guint end_block = (high - 1) / BLOCK;
        ts_counter_prepare(counter);
        sum = add_integrals(integrate(counter, low, first_block * BLOCK, begin, end),
                            integrate(counter, end_block * BLOCK, high, begin, end));
        sum = add_integrals(sum, integrate_blocks(counter->index, first_block, end_block));
    }
    return sum.known_ns ? sum.area / sum.known_ns : NAN;
}

double ts_counter_mean(const TsCounter *counter, gint64 begin, gint64 end)
{
    return mean_between(counter, ts_counter_seek(counter, begin), ts_counter_seek(counter, end), begin, end);
}

void ts_counter_means(const TsCounter *counter, const gint64 *edges, guint n_columns, double *means)
{
    guint low = n_columns ? ts_counter_seek(counter, edges[0]) : 0;
    guint stride = 0;
    for (guint i = 0; i < n_columns; i++) {
        const guint high = ts_seek_near(counter->times, low, counter->n, stride, edges[i + 1]);
        means[i] = edges[i] < edges[i + 1] ? mean_between(counter, low, high, edges[i], edges[i + 1])
                                           : ts_counter_at(counter, edges[i]);
        stride = high - low;
        low = high;
    }
}

/* NaN compares false, so it is passed over. */
static inline void widen(const TsCounter *counter, guint low, guint high, double *min, double *max)
{
    for (guint i = low; i < high; i++) {
        *min = counter->values[i] < *min ? counter->values[i] : *min;
        *max = counter->values[i] > *max ? counter->values[i] : *max;
    }
}

static TsCounterIndex *build_index(const TsCounter *counter)
{
    const guint n_blocks = counter->n / BLOCK;
    TsCounterIndex *index = g_new(TsCounterIndex, 1);
    TsPeak *highest = ts_peaks_init(&index->highest, n_blocks);
    TsPeak *lowest = ts_peaks_init(&index->lowest, n_blocks);
    Integral *integrals = index->integrals = ts_bulk_new(Integral, 2 * (gsize)n_blocks + 1);
    for (guint block = 0; block < n_blocks; block++) {
        integrals[n_blocks + block] =
            integrate(counter, block * BLOCK, (block + 1) * BLOCK, G_MININT64, G_MAXINT64);
        double min = INFINITY;
        double max = -INFINITY;
        widen(counter, block * BLOCK, (block + 1) * BLOCK, &min, &max);
        highest[block] = (TsPeak){max, block};
        lowest[block] = (TsPeak){-min, block};
    }
    for (gsize i = n_blocks; i-- > 1;)
        integrals[i] = add_integrals(integrals[2 * i], integrals[2 * i + 1]);
    ts_peaks_build(&index->highest);
    ts_peaks_build(&index->lowest);
    return index;
}

void ts_counter_prepare(const TsCounter *counter)
{
    TsCounterIndex **index = (TsCounterIndex **)&counter->index;
    if (g_once_init_enter(index))
        g_once_init_leave(index, build_index(counter));
}

static void find_extremes(const TsCounter *counter, guint low, guint high, TsCounterColumn *column)
{
    double min = INFINITY;
    double max = -INFINITY;
    if (high - low < 2 * BLOCK) {
        widen(counter, low, high, &min, &max);
    } else {
        const guint first_block = (low + BLOCK - 1) / BLOCK;
        const guint end_block = high / BLOCK;
        ts_counter_prepare(counter);
        min = -ts_peaks_find(&counter->index->lowest, first_block, end_block).key;
        max = ts_peaks_find(&counter->index->highest, first_block, end_block).key;
        widen(counter, low, first_block * BLOCK, &min, &max);
        widen(counter, end_block * BLOCK, high, &min, &max);
    }
    column->min = min <= max ? min : NAN;
    column->max = min <= max ? max : NAN;
}

void ts_counter_columns(const TsCounter *counter, const gint64 *edges, guint n_columns,
                        TsCounterColumn *columns)
{
    guint low = n_columns ? ts_counter_seek(counter, edges[0]) : 0;
    guint stride = 0;
    for (guint i = 0; i < n_columns; i++) {
        const guint high = ts_seek_near(counter->times, low, counter->n, stride, edges[i + 1]);
        const gboolean enters_with_value = low > 0 && edges[i] <= counter->end;
        stride = high - low;
        find_extremes(counter, low - enters_with_value, high, &columns[i]);
        columns[i].n_samples = stride;
        columns[i].last = stride || enters_with_value ? counter->values[high - 1] : NAN;
        low = high;
    }
}
