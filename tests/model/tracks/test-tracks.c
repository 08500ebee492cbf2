/* Indexed answers against a plain scan, on seeded random tracks. */
#include "model/tracks/counter.h"
#include "model/tracks/slices.h"

#include <math.h>

enum {
    ROUNDS = 60,
    N_COLUMNS = 40,
};

static void random_edges(GRand *random, gint64 end, gint64 *edges)
{
    const int widest = 1 + (end >> g_rand_int_range(random, 3, 14));
    edges[0] = g_rand_int_range(random, -50, end + 1);
    for (guint i = 1; i <= N_COLUMNS; i++)
        edges[i] = edges[i - 1] + g_rand_int_range(random, 0, widest + 1);
}

static void check_span_column(const TsSpans *spans, gint64 begin, gint64 end, const TsSpanColumn *column)
{
    TsSpanTotals totals = {0};
    gint64 longest = 0;
    for (guint i = 0; i < spans->n; i++) {
        const gint64 ns = ts_spans_overlap(spans, i, begin, end);
        totals.ns[spans->values[i].kind] += ns;
        totals.foreign_run_ns += spans->values[i].foreign && ts_span_is_running(spans->values[i]) ? ns : 0;
        longest = spans->values[i].kind > TS_SPAN_UNKNOWN ? MAX(longest, ns) : longest;
        g_assert_true(ns == 0 || (i >= column->first && i <= column->last));
    }
    g_assert_cmpmem(&totals, sizeof totals, &column->totals, sizeof totals);
    g_assert_cmpint(column->longest == TS_NO_SPAN ? 0 : ts_spans_overlap(spans, column->longest, begin, end),
                    ==, longest);
}

static void test_spans(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < ROUNDS; round++) {
        TsSpans spans = {0};
        gint64 time = 0;
        for (guint i = round * round; i > 0; i--, time += g_rand_int_range(random, 0, 30))
            ts_spans_append(
                &spans, time,
                (TsSpanValue){g_rand_int_range(random, 0, TS_N_SPAN_KINDS), g_rand_boolean(random)});
        ts_spans_close(&spans, time);
        gint64 edges[N_COLUMNS + 1];
        TsSpanColumn columns[N_COLUMNS];
        random_edges(random, time, edges);
        ts_spans_columns(&spans, edges, N_COLUMNS, columns);
        for (guint i = 0; i < N_COLUMNS; i++)
            check_span_column(&spans, edges[i], edges[i + 1], &columns[i]);
        ts_spans_clear(&spans);
    }
}

static void assert_same(double a, double b)
{
    g_assert_true(a == b || (isnan(a) && isnan(b)));
}

static void check_mean(const TsCounter *counter, gint64 begin, gint64 end)
{
    double sum = 0;
    guint known = 0;
    for (gint64 time = begin; time < MIN(end, counter->end); time++)
        if (!isnan(ts_counter_at(counter, time))) {
            sum += ts_counter_at(counter, time);
            known++;
        }
    if (known > 0)
        g_assert_cmpfloat_with_epsilon(ts_counter_mean(counter, begin, end), sum / known, 1e-9);
    else
        g_assert_true(isnan(ts_counter_mean(counter, begin, end)));
}

static void test_counter(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (guint round = 0; round < ROUNDS; round++) {
        g_autoptr(TsCounter) counter = ts_counter_new();
        const gint64 end = 10 * round * round + 1;
        for (guint i = round * round; i > 0; i--)
            ts_counter_append(counter, g_rand_int_range(random, 0, end),
                              i % 50 ? g_rand_double(random) - 0.5 : NAN);
        ts_counter_close(counter, end);
        gint64 edges[N_COLUMNS + 1];
        TsCounterColumn columns[N_COLUMNS];
        random_edges(random, end, edges);
        ts_counter_columns(counter, edges, N_COLUMNS, columns);
        double means[N_COLUMNS];
        ts_counter_means(counter, edges, N_COLUMNS, means);
        for (guint i = 0; i < N_COLUMNS && edges[i] <= end; i++) {
            double min = ts_counter_at(counter, edges[i] - 1);
            double max = min;
            for (guint sample = 0; sample < counter->n; sample++)
                if (counter->times[sample] >= edges[i] && counter->times[sample] < edges[i + 1]) {
                    min = fmin(min, counter->values[sample]);
                    max = fmax(max, counter->values[sample]);
                }
            assert_same(columns[i].min, min);
            assert_same(columns[i].max, max);
            check_mean(counter, edges[i], edges[i + 1]);
            assert_same(means[i], edges[i] < edges[i + 1] ? ts_counter_mean(counter, edges[i], edges[i + 1])
                                                          : ts_counter_at(counter, edges[i]));
        }
    }
}

static void test_slices(void)
{
    g_autoptr(TsLabels) labels = ts_labels_new();
    g_autoptr(TsSlices) slices = ts_slices_new(labels);
    ts_slices_enter(slices, 10, ts_labels_add(labels, ts_text_of("outer")), 0, 0);
    ts_slices_enter(slices, 12, ts_labels_add(labels, ts_text_of("in\xffner")), 1, 0);
    ts_slices_leave(slices, 15, FALSE);
    ts_slices_close(slices, 30);
    g_assert_cmpstr(ts_labels_name(labels, slices->items[1].label), ==, "in\uFFFDner");
    g_assert_cmpint(ts_spans_totals(ts_slices_row(slices, 0), 0, 99).ns[TS_SPAN_OPEN_RUN], ==, 20);
    g_assert_cmpint(ts_spans_totals(ts_slices_row(slices, 1), 0, 99).ns[TS_SPAN_RUN], ==, 3);
}

static void test_every_slice_is_in_its_row(void)
{
    g_autoptr(TsLabels) labels = ts_labels_new();
    g_autoptr(TsSlices) slices = ts_slices_new(labels);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (gint64 time = 0; time < 5000; time++) {
        if (g_rand_boolean(random))
            ts_slices_enter(slices, time, 0, TS_NO_EVENT, 0);
        else
            ts_slices_leave(slices, time, FALSE);
    }
    ts_slices_close(slices, 5000);
    for (guint i = 0; i < slices->n; i++) {
        const TsSpans *row = ts_slices_row(slices, slices->items[i].depth);
        g_assert_cmpuint(ts_slices_index_of(row, ts_spans_at(row, slices->items[i].begin)), ==, i);
    }
}

static void test_many_labels(void)
{
    g_autoptr(TsLabels) labels = ts_labels_new();
    const char *empty = ts_labels_name(labels, ts_labels_add(labels, ts_text_of("")));
    for (guint i = 0; i < 6000; i++) {
        g_autofree char *name = g_strdup_printf("frame %u", i % 3000);
        g_assert_cmpuint(ts_labels_add(labels, ts_text_of(name)), ==, i % 3000 + 1);
        g_assert_cmpstr(ts_labels_name(labels, i % 3000 + 1), ==, name);
    }
    g_assert_true(ts_labels_name(labels, 0) == empty);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tracks/spans", test_spans);
    g_test_add_func("/tracks/counter", test_counter);
    g_test_add_func("/tracks/slices", test_slices);
    g_test_add_func("/tracks/every-slice-is-in-its-row", test_every_slice_is_in_its_row);
    g_test_add_func("/tracks/many-labels", test_many_labels);
    return g_test_run();
}
