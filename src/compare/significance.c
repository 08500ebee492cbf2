#include "compare/significance.h"

#include "base/ordering.h"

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

typedef struct {
    float value;
    guint counts[2];
} Tie;

/* Most windows of most subjects are 0, so there are few distinct values. */
static guint count_values(Tie *ties, guint n_ties, const float *values, guint n, guint side)
{
    for (guint i = 0; i < n; i++) {
        if (isnan(values[i]))
            continue;
        guint place = 0;
        while (place < n_ties && ties[place].value != values[i])
            place++;
        if (place == n_ties)
            ties[n_ties++] = (Tie){values[i]};
        ties[place].counts[side]++;
    }
    return n_ties;
}

double ts_mann_whitney_log_p(const float *a, const float *b, guint n)
{
    g_autofree Tie *groups = g_new(Tie, 2 * (gsize)n);
    const guint n_groups = count_values(groups, count_values(groups, 0, a, n, 0), b, n, 1);
    double n_a = 0;
    double n_b = 0;
    double lead = 0;
    double ties = 0;
    for (const Tie *x = groups; x < groups + n_groups; x++) {
        const double equal = x->counts[0] + x->counts[1];
        n_a += x->counts[0];
        n_b += x->counts[1];
        ties += equal * (equal * equal - 1);
        for (const Tie *y = groups; y < groups + n_groups; y++)
            lead += ((y->value > x->value) - (y->value < x->value)) / 2.0 * x->counts[0] * y->counts[1];
    }
    if (fabs(lead) <= 0.5)
        return 0;
    const double total = n_a + n_b;
    const double variance = n_a * n_b / 12 * (total + 1 - ties / (total * (total - 1)));
    return log(erfc((fabs(lead) - 0.5) / sqrt(2 * variance)));
}

TsEstimate ts_estimate_difference(TsMoments a, TsMoments b)
{
    const TsMoments *fewer = a.n < b.n ? &a : &b;
    const TsMoments *more = a.n < b.n ? &b : &a;
    if (fewer->n == 1 || (fewer->n < more->n && fewer->variance < more->variance))
        return (TsEstimate){b.mean - a.mean, sqrt(more->variance * (1.0 / a.n + 1.0 / b.n)), a.n + b.n - 2};
    const double of_a = a.variance / a.n;
    const double of_b = b.variance / b.n;
    return (TsEstimate){b.mean - a.mean, sqrt(of_a + of_b),
                        (of_a + of_b) * (of_a + of_b) / (of_a * of_a / (a.n - 1) + of_b * of_b / (b.n - 1))};
}

/* The continued fraction of the incomplete beta function, by Lentz's method. */
static double beta_fraction(double x, double a, double b)
{
    double c = 1;
    double d = 0;
    double whole = 1;
    for (guint step = 1; step < 1000; step++) {
        const double m = floor(step / 2.0);
        const double term = step % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                                     : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        d = 1 / (1 + term * d);
        c = 1 + term / c;
        whole *= c * d;
        if (fabs(c * d - 1) < 1e-13)
            break;
    }
    return 1 / whole;
}

/* The p-value is the regularised incomplete beta function of x, a and b. */
double ts_student_log_p(double t, double freedom)
{
    const double x = freedom / (freedom + t * t);
    const double rest = t * t / (freedom + t * t);
    const double a = freedom / 2;
    const double b = 0.5;
    const double log_front =
        log_factorial(a + b - 1) - log_factorial(a - 1) - log_factorial(b - 1) + a * log(x) + b * log(rest);
    return x < (a + 1) / (a + b + 2) ? log_front + log(beta_fraction(x, a, b) / a)
                                     : log1p(-exp(log_front) * beta_fraction(rest, b, a) / b);
}

double ts_student_critical(double p, double freedom)
{
    double low = 1e-6;
    double high = 1e15;
    while (high / low > 1 + 1e-9) {
        const double middle = sqrt(low * high);
        *(ts_student_log_p(middle, freedom) > log(p) ? &low : &high) = middle;
    }
    return high;
}

TS_DEFINE_POINTER_ORDER(compare_numbers, double, TS_COMPARE(*a, *b))

void ts_holm_correct(GPtrArray *log_ps)
{
    g_ptr_array_sort(log_ps, compare_numbers);
    double highest = -INFINITY;
    for (guint i = 0; i < log_ps->len; i++) {
        double *log_p = log_ps->pdata[i];
        highest = fmax(highest, *log_p + log(log_ps->len - i));
        *log_p = fmin(highest, 0);
    }
}
