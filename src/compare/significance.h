/* Two-sided tests. Each gives the natural logarithm of its p-value. */
#pragma once

#include <glib.h>

/* Fisher's exact test: `above_a` of `n_a` samples lie above a threshold, and `above_b` of `n_b`. */
double ts_fisher_log_p(guint above_a, guint n_a, guint above_b, guint n_b);

/* The Mann-Whitney test, by its normal approximation with ties. It is for a few dozen values; NaNs are left
 * out. */
double ts_mann_whitney_log_p(const double *a, const double *b, guint n);
