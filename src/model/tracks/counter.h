/* A value that holds until the next sample. NaN means not known. */
#pragma once

#include <glib.h>

typedef struct TsCounterIndex TsCounterIndex;

typedef struct {
    guint n;
    guint room;
    gint64 *times;
    double *values;
    gint64 end; /* the last value holds until here */
    TsCounterIndex *index;
} TsCounter;

typedef struct {
    double min; /* over the value that held on entry and every sample inside; NaN if there is none */
    double max;
    double last;
    guint n_samples;
} TsCounterColumn;

TsCounter *ts_counter_new(void);
void ts_counter_free(TsCounter *counter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsCounter, ts_counter_free)

void ts_counter_append(TsCounter *counter, gint64 time, double value);

/* Sorts the samples if need be, keeping the order of equal times. The track does not change after this. */
void ts_counter_close(TsCounter *counter, gint64 end);

double ts_counter_at(const TsCounter *counter, gint64 time);

/* The first sample at or after `time`; n if there is none. */
guint ts_counter_seek(const TsCounter *counter, gint64 time);

/* Weighted by time, over the part of the range where the value is known; else NaN. */
double ts_counter_mean(const TsCounter *counter, gint64 begin, gint64 end);

/* The same for column i, from edges[i] to edges[i + 1]. A column of no length has the value at its time. */
void ts_counter_means(const TsCounter *counter, const gint64 *edges, guint n_columns, double *means);

/* As for spans. */
void ts_counter_prepare(const TsCounter *counter);
void ts_counter_columns(const TsCounter *counter, const gint64 *edges, guint n_columns,
                        TsCounterColumn *columns);
