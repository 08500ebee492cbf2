#pragma once

#include <glib.h>

/* Told how much of some work is done, from 0 to 1, in the thread that does it. */
typedef struct {
    void (*report)(double fraction, gpointer data); /* may be NULL */
    gpointer data;
} TsGauge;

static inline void ts_gauge_report(TsGauge gauge, double fraction)
{
    if (gauge.report)
        gauge.report(fraction, gauge.data);
}
