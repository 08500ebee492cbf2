/* The geometry that painting and hit testing share. */
#pragma once

#include "draw/paint-timeline.h"

#define TS_INDENT 12
#define TS_LOWEST_CAPTION 10
#define TS_EXPANDER_WIDTH 22
#define TS_CLOSER_WIDTH 28

typedef struct {
    double top;
    double bottom;
} TsBand;

typedef struct {
    gint64 first; /* at or after the range's start */
    gint64 step;
    gint64 origin; /* that they count from */
} TsTicks;

static inline int ts_frame_plot_width(const TsFrame *frame)
{
    return MAX(frame->width - frame->label_width, 1);
}

/* The side whose clock the ruler shows. */
static inline TsSide ts_frame_side(const TsFrame *frame)
{
    return frame->pane == 0 ? TS_SIDE_A : TS_SIDE_B;
}

/* Whether rows of `side` are in this pane. */
gboolean ts_frame_shows(const TsFrame *frame, TsSide side);

/* Whether both sides are in this pane, each with a selection and a highlight of its own. */
gboolean ts_frame_has_two_emphases(const TsFrame *frame);

/* If it has, clips to the visible rows of one side. */
void ts_frame_clip_to_side(const TsFrame *frame, cairo_t *cr, TsSide side);

TsTicks ts_frame_ticks(const TsFrame *frame);

/* The visible rows, but for the paths, one after another: start with `*index` at TS_NO_ROW. NULL after the
 * last. */
const TsRow *ts_frame_next_row(const TsFrame *frame, guint *index);

/* Within a row: where its data goes, the strip of its overlay, and part `index` of `count` equal ones. */
TsBand ts_row_body(const TsRow *row);
TsBand ts_row_strip(const TsRow *row);
TsBand ts_band_part(TsBand band, guint index, guint count);

/* Of a lane of signals: the line of its title, and where it tells what ran. Both are empty in other rows. */
TsBand ts_row_header(const TsRow *row);
TsBand ts_row_footer(const TsRow *row);

/* The row of the task or the CPU that the footer stands for. */
TsRow ts_footer_as_row(const TsRow *row);

TsBand ts_path_band(const TsRow *row, TsPathTier tier);

/* What the side's path is of: its slice's name, else its task's. */
const char *ts_path_subject(TsView *view, TsSide side);

/* How many depths of its slices a row shows. Those with nothing in view give up their room if names need it. */
guint ts_row_count_depths(TsView *view, const TsRow *row);

/* The slice of a loaded lane whose flag is at `x` in the frame and `y` in the row; else TS_NO_SPAN. */
guint ts_row_flag_at(const TsFrame *frame, const TsRow *row, double x, double y);

/* The track of a CPU's or task's own row. */
const TsSpans *ts_row_spans(TsView *view, const TsRow *row);

/* The row's lane once it is loaded, else NULL. */
const TsLane *ts_row_loaded_lane(const TsRow *row);

/* The share of the known time in the visible range that the row's CPU or task ran; NaN if none is known. */
double ts_row_usage(TsView *view, const TsRow *row);
