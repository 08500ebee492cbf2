/* Paints one pane of a view, in parts that can be cached apart. Each part starts at (0, 0), is as wide as the
 * frame, and has its labels to the left. From the top: overview, ruler, rows. */
#pragma once

#include "draw/painter.h"
#include "view/view.h"

#define TS_LABEL_WIDTH 190
#define TS_OVERVIEW_HEIGHT 28
#define TS_RULER_HEIGHT 33

typedef struct TsLegend TsLegend;

typedef struct {
    TsView *view;
    guint pane;
    int width; /* labels included */
    int label_width;
    int height;          /* of the rows' visible part */
    int scroll;          /* the pane's y at its top */
    gboolean is_still;   /* a picture, with nothing to click */
    gboolean is_compact; /* a picture for print, with small type and little room */
    TsLegend *legend;    /* where painters note what they draw; or NULL */
} TsFrame;

/* Between x in the frame and time in the visible range. x is kept near enough to the frame for Cairo. */
gint64 ts_frame_time_at(const TsFrame *frame, TsSide side, double x);
double ts_frame_x_of(const TsFrame *frame, TsSide side, gint64 time);

/* The same in the overview, which spans the view's bounds. */
gint64 ts_frame_overview_time_at(const TsFrame *frame, double x);
double ts_frame_overview_x_of(const TsFrame *frame, gint64 time);

/* Between y in the rows' visible part and the rows. The index may be TS_NO_ROW. */
int ts_frame_top_of(const TsFrame *frame, const TsRow *row);
guint ts_frame_row_at(const TsFrame *frame, double y);

/* Both are opaque and cheap: paint them after any change. The ruler has the selection's length, the markers'
 * flags and the filter's ticks. */
void ts_paint_overview(TsPainter *painter, cairo_t *cr, const TsFrame *frame);
void ts_paint_ruler(TsPainter *painter, cairo_t *cr, const TsFrame *frame);

/* The visible rows with their labels; opaque. Keep the result until the frame changes or TS_CHANGES_TO_LANES.
 */
void ts_paint_rows(TsPainter *painter, cairo_t *cr, const TsFrame *frame);

/* The same in several threads, for a `cr` that is fresh on an image surface of a whole-number scale. */
void ts_paint_rows_in_parallel(TsPainter *painter, cairo_t *cr, const TsFrame *frame);

/* One of them, with its top at y = 0. */
void ts_paint_row(TsPainter *painter, cairo_t *cr, const TsFrame *frame, const TsRow *row);

typedef enum {
    TS_HIT_NOTHING,
    TS_HIT_EXPANDER,
    TS_HIT_CLOSER, /* the cross on the label of a path or of signals */
    TS_HIT_LABEL,
    TS_HIT_ROW_EDGE, /* the bottom of a label: drag it to resize */
    TS_HIT_LANE,
} TsHitPart;

typedef enum {
    TS_PATH_OWNERS,
    TS_PATH_CAUSES,
    TS_N_PATH_TIERS,
} TsPathTier;

typedef struct {
    TsHitPart part;
    guint row; /* its index, or TS_NO_ROW */
    TsSide side;
    gint64 time; /* under the pointer, or TS_NO_TIME on a label */
    TsTarget
        target; /* the run, wait, slice or instant there, with its task and CPU; else only the row's owner */
    guint item; /* that span, slice or instant in its track, or a heat map's curve; else TS_NO_SPAN */
    gboolean is_on_overlay; /* `item` is a slice of the strip on a CPU's or task's row */
    gboolean is_on_footer;  /* `item` is a span of the task or the CPU, below its signals */
    TsPathTier tier;        /* on a path, the track that `item` is a span of */
} TsHit;

TsHit ts_hit_nothing(const TsFrame *frame);

/* x and y count from the top left of the rows' visible part. */
TsHit ts_hit_test(const TsFrame *frame, double x, double y);

/* What a click there inspects; TS_NO_TARGET where there is nothing. Its `lane` lasts as long as the row. */
TsTarget ts_hit_find_thing(const TsFrame *frame, const TsHit *hit);

/* The index of the marker whose flag is at x in the ruler, or TS_NO_ROW. */
guint ts_hit_marker(const TsFrame *frame, double x);

/* Goes over the rows, and is transparent: selection, markers, arrows, and the outline of `hover`,
 * which may be NULL. `focus_row` gets a focus ring, unless it is TS_NO_ROW. */
void ts_paint_overlay(TsPainter *painter, cairo_t *cr, const TsFrame *frame, const TsHit *hover,
                      guint focus_row);
