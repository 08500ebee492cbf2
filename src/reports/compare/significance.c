#include "reports/compare/significance.h"

#include <math.h>

static double log_factorial(double n)
{
    int sign;
    return lgamma_r(n + 1, &sign);
}

static double log_choose(double n, double k)
{
    return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

double ts_fisher_log_p(guint above_a, guint n_a, guint above_b, guint n_b)
{
    if ((guint64)above_a * n_b > (guint64)above_b * n_a)
        return ts_fisher_log_p(above_b, n_b, above_a, n_a);
    const double above = (double)above_a + above_b;
    const double log_first =
        log_choose(n_b, above_b) + log_choose(n_a, above_a) - log_choose((double)n_a + n_b, above);
    /* The tail, relative to its first term. */
    double term = 1;
    double tail = 1;
    for (guint a = above_a, b = above_b; a > 0 && b < n_b && term > 1e-12 * tail; a--, b++) {
        term *= (double)a * (n_b - b) / ((b + 1.0) * (n_a - a + 1.0));
        tail += term;
    }
    return MIN(log_first + log(2 * tail), 0);
}

static guint count_equal(const double *values, guint n, double value)
{
    guint count = 0;
    for (guint i = 0; i < n; i++)
        count += values[i] == value;
    return count;
}

double ts_mann_whitney_log_p(const double *a, const double *b, guint n)
{
    double n_a = 0;
    double n_b = 0;
    double lead = 0;
    double ties = 0;
    for (guint i = 0; i < n; i++) {
        n_a += !isnan(a[i]);
        n_b += !isnan(b[i]);
        for (guint j = 0; j < n; j++)
            lead += ((b[j] > a[i]) - (b[j] < a[i])) / 2.0;
    }
    for (guint i = 0; i < 2 * n; i++) {
        const double value = i < n ? a[i] : b[i - n];
        const double equal = count_equal(a, n, value) + count_equal(b, n, value);
        ties += isnan(value) ? 0 : equal * equal - 1;
    }
    if (fabs(lead) <= 0.5)
        return 0;
    const double total = n_a + n_b;
    const double variance = n_a * n_b / 12 * (total + 1 - ties / (total * (total - 1)));
    return log(erfc((fabs(lead) - 0.5) / sqrt(2 * variance)));
}
