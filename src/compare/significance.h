/* Two-sided tests. Each gives the natural logarithm of its p-value. */
#pragma once

#include <glib.h>

/* Fisher's exact test: `above_a` of `n_a` samples lie above a threshold, and `above_b` of `n_b`. */
double ts_fisher_log_p(guint above_a, guint n_a, guint above_b, guint n_b);

/* The Mann-Whitney test, by its normal approximation with ties. It is for a few dozen values; NaNs are left
 * out. */
double ts_mann_whitney_log_p(const float *a, const float *b, guint n);

typedef struct {
    guint n;
    double mean;
    double variance; /* of the sample; not read if `n` is 1 */
} TsMoments;

/* A difference of means, which follows Student's distribution. */
typedef struct {
    double difference;
    double error;
    double freedom;
} TsEstimate;

/* B less A, by Welch's test. A few values that happen to agree would make that too sure, so the side with fewer
 * is taken to vary at least as the other does. That also serves a side with one value; the other needs two. */
TsEstimate ts_estimate_difference(TsMoments a, TsMoments b);

double ts_student_log_p(double t, double freedom);

/* The t with this p-value. */
double ts_student_critical(double p, double freedom);

/* Holm's correction, in place, of the logarithms that an array of `double *` points at. It sorts the array. */
void ts_holm_correct(GPtrArray *log_ps);
