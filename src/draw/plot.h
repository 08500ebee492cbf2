/* The part of a row that is right of its label, cut into columns: one per device pixel, or per nanosecond if
 * those are wider. */
#pragma once

#include "draw/boxes.h"
#include "draw/frame.h"
#include "draw/paint-text.h"
#include "draw/task-colours.h"
#include "view/view-private.h"

typedef struct {
    guint n;
    gint64 *edges; /* n + 1 times */
    int *xs;       /* and their device pixels */
} TsColumns;

/* At most `n` across `width` pixels. */
TsColumns ts_columns_new(TsRange range, int width, guint n);
void ts_columns_clear(TsColumns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TsColumns, ts_columns_clear)

typedef struct {
    TsPainter *painter;
    const TsTheme *theme;
    cairo_t *cr;
    const TsFrame *frame;
    TsColumns sides[TS_N_SIDES];
    TsSpanColumn *span_sums; /* scratch, one per device pixel */
    TsCounterColumn *counter_sums;
    GArray *captions;
    GPtrArray *kept; /* text that captions point at */

    /* Of the row that is being painted. */
    const TsRow *row;
    const TsViewSide *side;
    const TsSchedule *schedule;
    const TsColumns *columns;
    TsColour background;
    TsBoxes boxes;
} TsPlot;

/* Writes `text` between two device pixels, if there is room, once the row's boxes are painted. */
void ts_plot_caption(TsPlot *plot, const char *text, TsColour colour, int x0, int x1, TsBand band);

/* For a caption in a box of `width` device pixels: whether any could show, and whether `text` would be whole.
 */
gboolean ts_plot_has_caption_room(const TsPlot *plot, int width);
gboolean ts_plot_caption_fits(const TsPlot *plot, const char *text, int width);

/* Takes `text`, and frees it once the captions are painted. */
const char *ts_plot_keep(TsPlot *plot, char *text);

void ts_plot_paint_captions(TsPlot *plot);
GArray *ts_plot_new_captions(void);

void ts_plot_cpu(TsPlot *plot);
void ts_plot_task(TsPlot *plot);
void ts_plot_path(TsPlot *plot);
void ts_plot_slices(TsPlot *plot);
void ts_plot_remarks(TsPlot *plot);
void ts_plot_releases(TsPlot *plot);
void ts_plot_strip(TsPlot *plot);
void ts_plot_instants(TsPlot *plot);
void ts_plot_curves(TsPlot *plot);
void ts_plot_footer(TsPlot *plot);
void ts_plot_band(TsPlot *plot);
void ts_plot_heat_map(TsPlot *plot);
void ts_plot_activity(TsPlot *plot);
void ts_plot_label(TsPlot *plot);

/* "8 threads ran 1.2 s", of the visible range. Free with g_free(). */
char *ts_activity_summarise(TsView *view, const TsRow *row);

/* How many run at a time; NULL if that is not known. Free with g_free(). */
char *ts_activity_describe(const TsRow *row, gint64 time, TsRange pixel);

/* What the legends share with the lanes. */
TsColour ts_curve_colour(const TsTheme *theme, const TsRow *row, const TsCurve *curve, gboolean is_twin);
TsColour ts_slice_colour(const TsTheme *theme, const TsLane *lane, guint label);
TsColour ts_heat_colour(const TsTheme *theme, const TsRow *row, double value);
void ts_trace_upright_arrow(cairo_t *cr, double x, double tail, double tip);

/* As it is drawn; NaN where it is not. */
double ts_curve_value_at(const TsCurve *curve, gint64 time);

#define TS_OPEN_RUN_FADE 0.5
#define TS_THROTTLE_FADE 0.8
#define TS_FILL_FADE 0.84
