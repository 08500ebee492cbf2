#pragma once

#include "draw/paint-timeline.h"
#include "draw/task-colours.h"
#include "support/programs.h"
#include "support/traces.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, cairo_surface_destroy)

/* One pixel of the plot is a millisecond of ts_test_known_trace(). */
#define TS_TEST_PLOT_WIDTH 1000
#define TS_TEST_START G_GINT64_CONSTANT(100000000000)
#define TS_TEST_MS 1000000

/* One second from 100 s, as ftrace text. CPU 0 runs "steady" from 200 to 600 ms, after it has waited from 100
 * ms. CPU 1 runs "flicker" for a quarter of every 200 µs until 500 ms. CPU 2 loses events from 300 to 700 ms,
 * and runs "tail" from 800 ms to the end. Free with g_free(). */
char *ts_test_known_trace(void);

/* A loaded view of `trace`, with only the rows that `lanes` names unless that is NULL. */
TsView *ts_test_view(TsTrace *trace, const char *lanes);

TsFrame ts_test_frame(TsView *view);
const TsRow *ts_test_view_row(TsView *view, const char *key);

/* What the hover says at a point of ts_test_frame() once its worker is done, or NULL. Free with g_free(). */
char *ts_test_describe_at(TsView *view, double x, double y);

/* The row alone, in the light theme. */
cairo_surface_t *ts_test_paint_row(TsView *view, const char *key, int scale);

/* Of the first task of this name on side A. */
TsColour ts_test_task_colour(TsView *view, const char *name);

TsColour ts_test_pixel(cairo_surface_t *image, int x, int y);

/* How many pixels of column x have this colour. */
int ts_test_count_in_column(cairo_surface_t *image, int x, TsColour colour);

cairo_surface_t *ts_test_read_png(const char *path);
