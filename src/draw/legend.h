/* What a picture's colours and shapes mean. The painters note in a frame's legend whatever they draw, so it
 * holds nothing else. */
#pragma once

#include "draw/paint-timeline.h"

#define TS_SWATCH_COLOURS 3

typedef enum {
    TS_SHAPE_BOX,
    TS_SHAPE_THICK_BAR,
    TS_SHAPE_BAR,
    TS_SHAPE_THIN_BAR,
    TS_SHAPE_HOLLOW,
    TS_SHAPE_HATCHED,
    TS_SHAPE_FOOT,
    TS_SHAPE_CAP,
    TS_SHAPE_FILLED_LINE,
    TS_SHAPE_LINE,
    TS_SHAPE_THIN_LINE,
    TS_SHAPE_DASHED_LINE,
    TS_SHAPE_UPRIGHT_LINE,
    TS_SHAPE_DASHED_UPRIGHT_LINE,
    TS_SHAPE_ARROW,
    TS_SHAPE_DASHED_ARROW,
    TS_SHAPE_UP_ARROW,
    TS_SHAPE_DOWN_ARROW,
    TS_SHAPE_TRIANGLE,
    TS_SHAPE_NONE,
} TsSwatchShape;

/* In the legend's order. */
typedef enum {
    TS_MARK_WAKING,
    TS_MARK_PREEMPTED,
    TS_MARK_THROTTLED,
    TS_MARK_BLOCKED,
    TS_MARK_ASLEEP,
    TS_MARK_UNKNOWN,
    TS_MARK_FOREIGN,
    TS_MARK_INFERRED,
    TS_MARK_MEMBERS,
    TS_MARK_PRIORITY,
    TS_MARK_OFF_SCALE,
    TS_MARK_WAKEUP,
    TS_MARK_MIGRATION,
    TS_MARK_LINK,
    TS_MARK_SELECTION,
    TS_MARK_HIGHLIGHT,
    TS_MARK_MARKER,
} TsMark;

/* Likewise. */
typedef enum {
    TS_LEGEND_TASKS,
    TS_LEGEND_STATES,
    TS_LEGEND_PATH,
    TS_LEGEND_LANE, /* a group for each title of lane */
    TS_LEGEND_CURVES,
    TS_LEGEND_MARKS,
} TsLegendPart;

typedef struct {
    TsLegendPart part;
    const char *lane_title; /* for TS_LEGEND_LANE */
    const char *name;
    TsSwatchShape shape;
    TsColour colour;
    double area; /* the entries and the colours that cover most come first */
    guint rank;  /* comes before the area; the highest first */
} TsLegendNote;

typedef struct {
    TsSwatchShape shape;
    TsColour colours[TS_SWATCH_COLOURS]; /* the commonest of those that it was drawn in */
    guint n_colours;
} TsSwatch;

typedef struct {
    char *name;
    TsSwatch swatch;
} TsLegendEntry;

typedef struct {
    char *title;
    GArray *entries; /* TsLegendEntry */
} TsLegendGroup;

/* Copies the strings. These two do nothing if the frame has no legend. */
void ts_frame_note(const TsFrame *frame, const TsLegendNote *note);
void ts_frame_note_mark(const TsFrame *frame, TsMark mark, TsColour colour);

/* Paints the frames out of sight, at `scale` device pixels to one, and returns the TsLegendGroups of what was
 * drawn. A group of more than `most` tasks or slices ends in an entry that counts the rest. Free with
 * g_array_unref(). */
GArray *ts_legend_collect(TsPainter *painter, const TsFrame *frames, guint n_frames, double scale, guint most);
