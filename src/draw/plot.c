#include "draw/plot.h"

#define CAPTION_MARGIN 4
#define NARROWEST_CAPTION 26
#define NARROWEST_CUT_CAPTION 56 /* less leaves too little of a name to tell it by */

typedef struct {
    const char *text;
    TsTextStyle style;
    double x;
    double y;
} Caption;

TsColumns ts_columns_new(TsRange range, int width, guint n)
{
    const gint64 length = MAX(ts_range_length(range), 1);
    n = CLAMP(n, 1, length);
    const TsColumns columns = {n, g_new(gint64, n + 1), g_new(int, n + 1)};
    const guint rest = length % n;
    for (guint i = 0; i <= n; i++) {
        columns.edges[i] = range.begin + length / n * i + rest * i / n;
        columns.xs[i] = (int)((guint)width * i / n);
    }
    return columns;
}

void ts_columns_clear(TsColumns *columns)
{
    g_clear_pointer(&columns->edges, g_free);
    g_clear_pointer(&columns->xs, g_free);
}

GArray *ts_plot_new_captions(void)
{
    return TS_ARRAY_OF(Caption);
}

static double caption_room(const TsPlot *plot, int width)
{
    return width / plot->boxes.scale - CAPTION_MARGIN - 2;
}

gboolean ts_plot_has_caption_room(const TsPlot *plot, int width)
{
    return caption_room(plot, width) >= NARROWEST_CAPTION;
}

gboolean ts_plot_caption_fits(const TsPlot *plot, const char *text, int width)
{
    return ts_measure_text(plot->painter, text, TS_FONT_SMALL) <= caption_room(plot, width);
}

const char *ts_plot_keep(TsPlot *plot, char *text)
{
    g_ptr_array_add(plot->kept, text);
    return text;
}

void ts_plot_caption(TsPlot *plot, const char *text, TsColour colour, int x0, int x1, TsBand band)
{
    const double room = caption_room(plot, x1 - x0);
    const double height = band.bottom - band.top;
    if (room < NARROWEST_CAPTION || height < TS_LOWEST_CAPTION)
        return;
    TsFont font = height < 17 ? TS_FONT_TINY : TS_FONT_SMALL;
    if (room < NARROWEST_CUT_CAPTION && ts_measure_text(plot->painter, text, font) > room) {
        font = TS_FONT_TINY;
        if (ts_measure_text(plot->painter, text, font) > room)
            return;
    }
    const Caption caption = {text,
                             {font, colour, .room = room},
                             plot->boxes.left + x0 / plot->boxes.scale + CAPTION_MARGIN,
                             band.top + height / 2};
    g_array_append_val(plot->captions, caption);
}

void ts_plot_paint_captions(TsPlot *plot)
{
    ts_boxes_flush(&plot->boxes);
    TS_FOR_EACH (const Caption, caption, plot->captions)
        ts_paint_text(plot->painter, plot->cr, caption->text, caption->x, caption->y, caption->style);
    g_array_set_size(plot->captions, 0);
    g_ptr_array_set_size(plot->kept, 0);
}
