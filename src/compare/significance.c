#include "compare/significance.h"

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
    double value;
    guint counts[2];
} Tie;

/* Most windows of most subjects are 0, so there are few distinct values. */
static guint count_values(Tie *ties, guint n_ties, const double *values, guint n, guint side)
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

double ts_mann_whitney_log_p(const double *a, const double *b, guint n)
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
