#include "draw/paint-legend.h"

#include "draw/plot.h"

#include <math.h>

#define LONGEST_NAME 260
#define SWATCH_GAP 4

typedef struct {
    int line;
    int swatch_width;
    int swatch_height;
    int gap; /* between entries */
    int margin;
} Spacing;

static const Spacing roomy = {.line = 20, .swatch_width = 18, .swatch_height = 12, .gap = 16, .margin = 8};
static const Spacing compact = {.line = 13, .swatch_width = 13, .swatch_height = 9, .gap = 8, .margin = 4};

/* Side by side, one for each colour. */
static void paint_stripes(cairo_t *cr, const TsSwatch *swatch, cairo_rectangle_t area, double height)
{
    for (guint i = 0; i < swatch->n_colours; i++) {
        const double left = round(area.width * i / swatch->n_colours);
        ts_fill_rectangle(cr, swatch->colours[i], area.x + left, area.y + floor((area.height - height) / 2),
                          area.width - left, height);
    }
}

static void paint_dashes(cairo_t *cr, TsColour colour, cairo_rectangle_t area, double height)
{
    for (int x = 0; x < area.width; x += 6)
        ts_fill_rectangle(cr, colour, area.x + x, area.y + floor((area.height - height) / 2),
                          fmin(4, area.width - x), height);
}

static void paint_arrow(cairo_t *cr, const TsSwatch *swatch, cairo_rectangle_t area)
{
    const cairo_rectangle_t shaft = {area.x, area.y, area.width - 5, area.height};
    if (swatch->shape == TS_SHAPE_DASHED_ARROW)
        paint_dashes(cr, swatch->colours[0], shaft, 1);
    else
        paint_stripes(cr, swatch, shaft, 1);
    cairo_move_to(cr, area.x + area.width, area.y + floor((area.height - 1) / 2) + 0.5);
    cairo_rel_line_to(cr, -6, -3);
    cairo_rel_line_to(cr, 0, 6);
    cairo_fill(cr);
}

static void paint_hatching(cairo_t *cr, TsColour colour, cairo_rectangle_t area)
{
    TsBoxes boxes;
    ts_boxes_begin(&boxes, cr, area.x, area.width);
    ts_boxes_hatch(&boxes, colour, 0, boxes.width, area.y, area.y + area.height);
    ts_boxes_end(&boxes);
}

void ts_paint_swatch(const TsTheme *theme, cairo_t *cr, const TsSwatch *swatch, cairo_rectangle_t area)
{
    static const double shares[] = {
        [TS_SHAPE_BOX] = 1, [TS_SHAPE_THICK_BAR] = 0.7, [TS_SHAPE_BAR] = 0.5, [TS_SHAPE_THIN_BAR] = 0.3};
    const TsColour colour = swatch->colours[0];
    switch (swatch->shape) {
    case TS_SHAPE_BOX:
    case TS_SHAPE_THICK_BAR:
    case TS_SHAPE_BAR:
    case TS_SHAPE_THIN_BAR:
        paint_stripes(cr, swatch, area, round(area.height * shares[swatch->shape]));
        break;
    case TS_SHAPE_HOLLOW:
        ts_fill_rectangle(cr, colour, area.x, area.y, area.width, area.height);
        ts_fill_rectangle(cr, ts_colour_mix(colour, theme->background, TS_THROTTLE_FADE), area.x, area.y + 2,
                          area.width, area.height - 4);
        break;
    case TS_SHAPE_HATCHED:
        paint_hatching(cr, colour, area);
        break;
    case TS_SHAPE_FOOT:
        ts_fill_rectangle(cr, theme->border, area.x, area.y, area.width, area.height);
        ts_fill_rectangle(cr, colour, area.x, area.y + area.height - 3, area.width, 3);
        break;
    case TS_SHAPE_FILLED_LINE:
        ts_fill_rectangle(cr, ts_colour_mix(colour, theme->background, TS_FILL_FADE), area.x, area.y + 2,
                          area.width, area.height - 2);
        ts_fill_rectangle(cr, colour, area.x, area.y + 2, area.width, 2);
        break;
    case TS_SHAPE_CAP:
        ts_fill_rectangle(cr, colour, area.x + 3, area.y + 1, area.width - 6, 2);
        break;
    case TS_SHAPE_LINE:
    case TS_SHAPE_THIN_LINE:
        paint_stripes(cr, swatch, area, swatch->shape == TS_SHAPE_LINE ? 2 : 1);
        break;
    case TS_SHAPE_DASHED_LINE:
        paint_dashes(cr, colour, area, 2);
        break;
    case TS_SHAPE_UPRIGHT_LINE:
        ts_fill_rectangle(cr, colour, area.x + floor(area.width / 2), area.y, 2, area.height);
        break;
    case TS_SHAPE_DASHED_UPRIGHT_LINE:
        ts_fill_rectangle(cr, colour, area.x + floor(area.width / 2), area.y, 1, area.height / 2 - 1);
        ts_fill_rectangle(cr, colour, area.x + floor(area.width / 2), area.y + area.height / 2 + 1, 1,
                          area.height / 2 - 1);
        break;
    case TS_SHAPE_ARROW:
    case TS_SHAPE_DASHED_ARROW:
        paint_arrow(cr, swatch, area);
        break;
    case TS_SHAPE_UP_ARROW:
    case TS_SHAPE_DOWN_ARROW:
        cairo_new_path(cr);
        ts_trace_upright_arrow(cr, area.x + area.width / 2,
                               area.y + (swatch->shape == TS_SHAPE_UP_ARROW ? area.height : 0),
                               area.y + (swatch->shape == TS_SHAPE_UP_ARROW ? 0 : area.height));
        cairo_set_line_width(cr, 1);
        ts_set_colour(cr, colour, 1);
        cairo_stroke(cr);
        break;
    case TS_SHAPE_TRIANGLE:
        cairo_move_to(cr, area.x + area.width / 2, area.y + area.height / 2 - 4);
        cairo_rel_line_to(cr, 4.5, 8);
        cairo_rel_line_to(cr, -9, 0);
        ts_set_colour(cr, colour, 1);
        cairo_fill(cr);
        break;
    case TS_SHAPE_NONE:
        break;
    }
}

/* Where the next thing is written. */
typedef struct {
    TsPainter *painter;
    cairo_t *cr; /* NULL to measure */
    const TsFrame *frame;
    const Spacing *spacing;
    double left; /* of the entries on a further line */
    double x;
    int top;
} Pen;

static double name_room(const Pen *pen)
{
    return CLAMP(pen->frame->width - pen->left - pen->spacing->swatch_width - SWATCH_GAP, 1, LONGEST_NAME);
}

static double swatch_room(const Pen *pen, const TsLegendEntry *entry)
{
    return entry->swatch.shape == TS_SHAPE_NONE ? 0 : pen->spacing->swatch_width + SWATCH_GAP;
}

static double measure_entry(const Pen *pen, const TsLegendEntry *entry)
{
    return swatch_room(pen, entry) +
           fmin(ts_measure_text(pen->painter, entry->name, TS_FONT_SMALL), name_room(pen));
}

static double measure_group(const Pen *pen, const TsLegendGroup *group)
{
    double width = ts_measure_text(pen->painter, group->title, TS_FONT_SMALL);
    TS_FOR_EACH (const TsLegendEntry, entry, group->entries)
        width += pen->spacing->gap + measure_entry(pen, entry);
    return width;
}

static void start_line(Pen *pen, double x)
{
    pen->x = x;
    pen->top += pen->spacing->line;
}

static void paint_entry(Pen *pen, const TsLegendEntry *entry)
{
    const TsTheme *theme = ts_painter_theme(pen->painter);
    const Spacing *spacing = pen->spacing;
    if (pen->x > pen->left && pen->x + measure_entry(pen, entry) > pen->frame->width)
        start_line(pen, pen->left);
    if (pen->cr) {
        const TsColour ink = entry->swatch.shape == TS_SHAPE_NONE ? theme->dim_text : theme->text;
        ts_paint_swatch(theme, pen->cr, &entry->swatch,
                        (cairo_rectangle_t){pen->x, pen->top + (spacing->line - spacing->swatch_height) / 2.0,
                                            spacing->swatch_width, spacing->swatch_height});
        ts_paint_text(pen->painter, pen->cr, entry->name, pen->x + swatch_room(pen, entry),
                      pen->top + spacing->line / 2.0,
                      (TsTextStyle){TS_FONT_SMALL, ink, .room = name_room(pen)});
    }
    pen->x += measure_entry(pen, entry) + spacing->gap;
}

/* In a compact frame, one that fits whole shares the line of the one before. */
static void paint_group(Pen *pen, const TsLegendGroup *group)
{
    const Spacing *spacing = pen->spacing;
    const double room = MAX(pen->frame->label_width - TS_EXPANDER_WIDTH - spacing->gap, 1);
    pen->x += 2 * spacing->gap;
    if (!pen->frame->is_compact || pen->x + measure_group(pen, group) > pen->frame->width)
        start_line(pen, TS_EXPANDER_WIDTH);
    if (pen->cr)
        ts_paint_text(pen->painter, pen->cr, group->title, pen->x, pen->top + spacing->line / 2.0,
                      (TsTextStyle){TS_FONT_SMALL, ts_painter_theme(pen->painter)->dim_text, .room = room});
    const double width = fmin(ts_measure_text(pen->painter, group->title, TS_FONT_SMALL), room);
    pen->x = fmax(pen->left, pen->x + width + spacing->gap);
    TS_FOR_EACH (const TsLegendEntry, entry, group->entries)
        paint_entry(pen, entry);
}

int ts_paint_legend(TsPainter *painter, cairo_t *cr, const TsFrame *frame, const GArray *groups)
{
    const Spacing *spacing = frame->is_compact ? &compact : &roomy;
    Pen pen = {.painter = painter,
               .cr = cr,
               .frame = frame,
               .spacing = spacing,
               .left = frame->is_compact ? TS_EXPANDER_WIDTH + TS_INDENT : frame->label_width,
               .x = frame->width,
               .top = spacing->margin - spacing->line};
    TS_FOR_EACH (const TsLegendGroup, group, groups)
        paint_group(&pen, group);
    return pen.top + spacing->line + spacing->margin;
}
