#include "compare/significance.h"

#include <math.h>

static void test_fisher(void)
{
    /* Fisher's tea tasting: 17 of the 70 arrangements are as good as 3 cups of 4. */
    g_assert_cmpfloat_with_epsilon(exp(ts_fisher_log_p(1, 4, 3, 4)), 2 * 17.0 / 70, 1e-12);
    g_assert_cmpfloat_with_epsilon(exp(ts_fisher_log_p(4, 4, 0, 4)), 2 * 1.0 / 70, 1e-12);
    g_assert_cmpfloat(ts_fisher_log_p(0, 3, 3, 3), >, log(0.01));
}

static void test_mann_whitney(void)
{
    /* U is 25 with a mean of 12.5 and a variance of 275 / 12. */
    const float low[] = {1, 2, 3, 4, 5, NAN};
    const float high[] = {NAN, 6, 7, 8, 9, 10};
    g_assert_cmpfloat_with_epsilon(exp(ts_mann_whitney_log_p(low, high, 6)), 0.012186, 1e-6);
    g_assert_cmpfloat(ts_mann_whitney_log_p(low, low, 6), ==, 0);
}

/* The two-sided critical values of any printed table of Student's distribution. */
static void test_student_table(void)
{
    static const double levels[] = {0.5, 0.1, 0.05, 0.01, 0.001};
    static const struct {
        double freedom;
        double critical[G_N_ELEMENTS(levels)];
    } table[] = {
        {1, {1.000, 6.314, 12.706, 63.657, 636.619}}, {2, {0.816, 2.920, 4.303, 9.925, 31.599}},
        {5, {0.727, 2.015, 2.571, 4.032, 6.869}},     {10, {0.700, 1.812, 2.228, 3.169, 4.587}},
        {30, {0.683, 1.697, 2.042, 2.750, 3.646}},    {120, {0.677, 1.658, 1.980, 2.617, 3.373}},
    };
    for (guint row = 0; row < G_N_ELEMENTS(table); row++) {
        for (guint i = 0; i < G_N_ELEMENTS(levels); i++) {
            g_assert_cmpfloat_with_epsilon(ts_student_critical(levels[i], table[row].freedom),
                                           table[row].critical[i], 0.0006);
            g_assert_cmpfloat_with_epsilon(ts_student_log_p(-table[row].critical[i], table[row].freedom),
                                           log(levels[i]), 0.002);
        }
    }
    g_assert_cmpfloat(ts_student_log_p(0, 4), ==, 0);
    /* With one degree of freedom, the far tail is 2 / (pi t). */
    g_assert_cmpfloat_with_epsilon(ts_student_log_p(1e12, 1), log(2 / G_PI / 1e12), 1e-6);
}

static TsMoments moments_of(const double *values, guint n)
{
    TsMoments moments = {.n = n};
    for (guint i = 0; i < n; i++)
        moments.mean += values[i] / n;
    for (guint i = 0; n > 1 && i < n; i++)
        moments.variance += pow(values[i] - moments.mean, 2) / (n - 1);
    return moments;
}

static double log_p_of(TsEstimate estimate)
{
    return ts_student_log_p(estimate.difference / estimate.error, estimate.freedom);
}

/* Student's sleep data, as R's t.test(extra ~ group, sleep) prints it. */
static void test_welch(void)
{
    static const double a[] = {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0};
    static const double b[] = {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};
    const TsEstimate estimate = ts_estimate_difference(moments_of(a, 10), moments_of(b, 10));
    g_assert_cmpfloat_with_epsilon(estimate.difference / estimate.error, 1.8608, 1e-4);
    g_assert_cmpfloat_with_epsilon(estimate.freedom, 17.776, 1e-3);
    g_assert_cmpfloat_with_epsilon(exp(log_p_of(estimate)), 0.07939, 1e-5);
    g_assert_cmpfloat_with_epsilon(
        estimate.difference + ts_student_critical(0.05, estimate.freedom) * estimate.error, 3.3654832, 1e-6);
}

static void test_holm(void)
{
    double log_ps[] = {log(0.01), log(0.04), log(0.03), log(0.005), log(0.9), log(0.6)};
    static const double corrected[] = {0.05, 0.12, 0.12, 0.03, 1, 1};
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    for (guint i = 0; i < G_N_ELEMENTS(log_ps); i++)
        g_ptr_array_add(places, &log_ps[i]);
    ts_holm_correct(places);
    for (guint i = 0; i < G_N_ELEMENTS(log_ps); i++)
        g_assert_cmpfloat_with_epsilon(exp(log_ps[i]), corrected[i], 1e-12);
}

static TsMoments draw(GRand *noise, guint n)
{
    double values[10];
    for (guint i = 0; i < n; i++)
        values[i] = sqrt(-2 * log(1 - g_rand_double(noise))) * cos(2 * G_PI * g_rand_double(noise));
    return moments_of(values, n);
}

/* Of 2,000 comparisons at 5 %, 100 are expected to alarm, give or take 10. */
static void test_false_alarms(void)
{
    static const guint sizes[][2] = {{2, 2}, {3, 3}, {6, 6}, {10, 10}, {6, 1}, {2, 10}, {6, 3}};
    g_autoptr(GRand) noise = g_rand_new_with_seed(16);
    for (guint size = 0; size < G_N_ELEMENTS(sizes); size++) {
        guint n_alarms = 0;
        for (guint trial = 0; trial < 2000; trial++) {
            double log_ps[30];
            g_autoptr(GPtrArray) places = g_ptr_array_new();
            for (guint row = 0; row < G_N_ELEMENTS(log_ps); row++) {
                const TsMoments a = draw(noise, sizes[size][0]);
                log_ps[row] = log_p_of(ts_estimate_difference(a, draw(noise, sizes[size][1])));
                g_ptr_array_add(places, &log_ps[row]);
            }
            ts_holm_correct(places);
            n_alarms += *(double *)places->pdata[0] < log(0.05);
        }
        g_test_message("%u against %u: %u alarms", sizes[size][0], sizes[size][1], n_alarms);
        g_assert_cmpuint(n_alarms, >, 0);
        g_assert_cmpuint(n_alarms, <=, 125);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/significance/fisher", test_fisher);
    g_test_add_func("/significance/mann-whitney", test_mann_whitney);
    g_test_add_func("/significance/student-table", test_student_table);
    g_test_add_func("/significance/welch", test_welch);
    g_test_add_func("/significance/holm", test_holm);
    g_test_add_func("/significance/false-alarms", test_false_alarms);
    return g_test_run();
}
