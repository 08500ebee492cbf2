/* The data of a picture that goes with a table. src/draw paints it, and the terminal shows it as bars. */
#pragma once

#include "query/colouring.h"

typedef enum {
    TS_CHART_HISTOGRAM, /* bins side by side; `values` has a row of bins per series */
    TS_CHART_BREAKDOWN, /* parts of one whole, as a stacked bar with a list; one row */
    TS_CHART_BARS,      /* a labelled bar per column; one row */
    TS_CHART_MATRIX,    /* a coloured grid */
    TS_CHART_DOTS,      /* a dot for each value along one axis, row by row; NaN where a row has none */
    TS_CHART_STACK,     /* a thin line for each row, of `segments` along one axis; `values` has their sums */
} TsChartKind;

typedef enum {
    TS_UNIT_NUMBER,
    TS_UNIT_NS,
    TS_UNIT_PERCENT,
    TS_UNIT_KHZ,
    TS_UNIT_PRIORITY,
} TsUnit;

typedef struct {
    guint row;
    guint column;
    double begin;
    double end;
} TsChartSegment;

typedef struct {
    TsChartKind kind;
    char *title;
    char *note; /* a sentence below it, or NULL */
    guint n_rows;
    guint n_columns;
    double *values; /* row after row */
    TsUnit value_unit;
    char **row_labels;     /* entries may be NULL */
    char **column_labels;  /* likewise */
    char **colour_names;   /* per column: the name of the task whose colour it takes, or NULL */
    guint *colour_shades;  /* and how many threads of that name are busier */
    TsTone *tones;         /* per column, for one that is no task's */
    TsColouring colouring; /* ts_table_charts() sets it to the table's */
    char *row_title;       /* of a matrix's axes, or NULL */
    char *column_title;
    double *centres; /* of dots: one for each row */
    double *edges;   /* of a histogram: n_columns + 1 */
    TsUnit edge_unit;
    gboolean is_logarithmic; /* the edges grow by a factor */
    GArray *segments;        /* of a stack: TsChartSegment */
    double limit;            /* likewise: a line across the rows, which `column_title` names */
    guint picked_row;        /* likewise; or G_MAXUINT */
} TsChart;

/* All values 0 and all labels NULL. It owns every string put into it. */
TsChart *ts_chart_new(TsChartKind kind, const char *title, guint n_rows, guint n_columns);
TsChart *ts_chart_copy(const TsChart *chart);
void ts_chart_free(TsChart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsChart, ts_chart_free)

/* Gives a column the colour of a task. */
void ts_chart_colour_column(TsChart *chart, guint column, TsTrace *trace, guint task);

/* A log-scale histogram of durations that spans `min_ns` to `max_ns`, to fill with ts_chart_count(). */
TsChart *ts_chart_new_durations(const char *title, guint n_series, gint64 min_ns, gint64 max_ns);

/* Adds `weight` to the histogram's bin for `value`; the outer bins take what lies beyond. */
void ts_chart_count(TsChart *chart, guint series, double value, double weight);

/* "21.0 ms", "54 %", "1.2 GHz". Free with g_free(). */
char *ts_format_unit(double value, TsUnit unit);

/* The same without the zeros that a round figure does not need: "10 ms". */
char *ts_format_round(double value, TsUnit unit);

/* 1, 2 or 5 times a power of ten, at or above `least`. */
double ts_round_step(double least);
