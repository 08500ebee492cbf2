#include "draw/paint-text.h"

#include "base/containers.h"
#include "base/text.h"
#include "draw/svg-text.h"

#include <math.h>
#include <pango/pangocairo.h>

#define MOST_LINES 4096
#define LONGEST_TEXT 400

/* Text is cut to a multiple of this, so that zooming does not lay it out again at every frame. */
#define ROOM_STEP 6

typedef struct {
    char *text;
    TsFont font;
    int room;
    PangoLayout *layout;
    int width;
    int height;
    PangoRectangle ink;
} Line;

struct TsPainter {
    const TsTheme *theme;
    PangoContext *context;
    PangoFontDescription *fonts[TS_N_FONTS];
    GHashTable *lines;
    gboolean is_for_picture;
    gboolean notes_labels;
    GArray *labels; /* cairo_rectangle_t, with its corner in device space */
    GMutex lock;    /* the threads that paint one frame take turns with Pango */
};

static guint hash_line(gconstpointer data)
{
    const Line *line = data;
    return g_str_hash(line->text) + line->font * 31 + line->room * 1021;
}

static gboolean equal_lines(gconstpointer a, gconstpointer b)
{
    const Line *first = a;
    const Line *second = b;
    return first->font == second->font && first->room == second->room && g_str_equal(first->text, second->text);
}

static void free_line(gpointer data)
{
    Line *line = data;
    g_object_unref(line->layout);
    g_free(line->text);
    g_free(line);
}

/* Without hinting, text measures the same at every scale and in every format. */
static PangoContext *new_context(gboolean rounds_positions)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(context, options);
    pango_context_set_round_glyph_positions(context, rounds_positions);
    cairo_font_options_destroy(options);
    return context;
}

static const double usual_sizes[TS_N_FONTS] = {10, 12, 13, 13, 16};
static const double compact_sizes[TS_N_FONTS] = {10, 10, 10.5, 10.5, 13};

static TsPainter *new_painter(const TsTheme *theme, const char *font_family, const double *sizes,
                              gboolean is_for_picture)
{
    TsPainter *painter = TS_NEW(TsPainter, .theme = theme, .is_for_picture = is_for_picture,
                                .labels = TS_ARRAY_OF(cairo_rectangle_t));
    g_mutex_init(&painter->lock);
    painter->context = new_context(!is_for_picture);
    painter->lines = g_hash_table_new_full(hash_line, equal_lines, free_line, NULL);
    for (TsFont font = 0; font < TS_N_FONTS; font++) {
        PangoFontDescription *description = painter->fonts[font] = pango_font_description_new();
        pango_font_description_set_family(description,
                                          font_family ? font_family : "Cantarell,Adwaita Sans,Sans");
        pango_font_description_set_absolute_size(description, sizes[font] * PANGO_SCALE);
        pango_font_description_set_weight(description,
                                          font >= TS_FONT_BOLD ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    }
    return painter;
}

TsPainter *ts_painter_new(const TsTheme *theme, const char *font_family)
{
    return new_painter(theme, font_family, usual_sizes, FALSE);
}

TsPainter *ts_painter_new_for_picture(const TsTheme *theme, gboolean is_compact)
{
    return new_painter(theme, NULL, is_compact ? compact_sizes : usual_sizes, TRUE);
}

void ts_painter_free(TsPainter *painter)
{
    g_array_unref(painter->labels);
    g_hash_table_unref(painter->lines);
    for (TsFont font = 0; font < TS_N_FONTS; font++)
        pango_font_description_free(painter->fonts[font]);
    g_object_unref(painter->context);
    g_mutex_clear(&painter->lock);
    g_free(painter);
}

const TsTheme *ts_painter_theme(const TsPainter *painter)
{
    return painter->theme;
}

static PangoLayout *new_layout(TsPainter *painter, const char *text, TsFont font, int room)
{
    g_autofree char *start = g_strndup(text, LONGEST_TEXT);
    g_autofree char *printable = ts_text_printable(start);
    PangoLayout *layout = pango_layout_new(painter->context);
    pango_layout_set_font_description(layout, painter->fonts[font]);
    pango_layout_set_auto_dir(layout, FALSE);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_width(layout, room > 0 ? room * PANGO_SCALE : -1);
    pango_layout_set_text(layout, printable, -1);
    return layout;
}

/* It lasts until the next call. */
static const Line *find_line(TsPainter *painter, const char *text, TsFont font, int room)
{
    const Line wanted = {(char *)text, font, room};
    Line *line = g_hash_table_lookup(painter->lines, &wanted);
    if (line)
        return line;
    if (g_hash_table_size(painter->lines) >= MOST_LINES)
        g_hash_table_remove_all(painter->lines);
    line = g_new(Line, 1);
    *line = (Line){g_strdup(text), font, room, new_layout(painter, text, font, room)};
    pango_layout_set_ellipsize(line->layout, PANGO_ELLIPSIZE_END);
    pango_layout_get_pixel_size(line->layout, &line->width, &line->height);
    pango_layout_get_pixel_extents(line->layout, &line->ink, NULL);
    g_hash_table_add(painter->lines, line);
    return line;
}

double ts_measure_text(TsPainter *painter, const char *text, TsFont font)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&painter->lock);
    return find_line(painter, text, font, 0)->width;
}

static void show_layout(const TsPainter *painter, cairo_t *cr, PangoLayout *layout, TsTextStyle style, double x,
                        double y)
{
    const double baseline = pango_units_to_double(pango_layout_get_baseline(layout));
    y = round(y + baseline) - baseline;
    if (ts_svg_text_is_collected(cr)) {
        ts_svg_text_add(cr, layout, style.colour, x, y, style.anchor);
        return;
    }
    ts_set_colour(cr, style.colour, 1);
    cairo_move_to(cr, x, y);
    /* On an image, Cairo 1.16 would move each glyph to a whole pixel. */
    if (painter->is_for_picture && cairo_surface_get_type(cairo_get_target(cr)) == CAIRO_SURFACE_TYPE_IMAGE) {
        pango_cairo_layout_path(cr, layout);
        cairo_fill(cr);
    } else {
        pango_cairo_show_layout(cr, layout);
        cairo_new_path(cr);
    }
}

static void note_label(TsPainter *painter, cairo_t *cr, double x, double y, const PangoRectangle *ink)
{
    cairo_rectangle_t label = {x - 1, y - 1, ink->width + 2, ink->height + 2};
    cairo_user_to_device(cr, &label.x, &label.y);
    g_array_append_val(painter->labels, label);
}

double ts_paint_text(TsPainter *painter, cairo_t *cr, const char *text, double x, double y, TsTextStyle style)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&painter->lock);
    const Line *line = find_line(painter, text, style.font, 0);
    if (style.room != 0 && line->width > style.room) {
        if (style.room < 2 * ROOM_STEP)
            return 0;
        line = find_line(painter, text, style.font, (int)style.room / ROOM_STEP * ROOM_STEP);
    }
    const double left = round(x - style.anchor * line->width);
    const double top = y - line->height / 2.0;
    show_layout(painter, cr, line->layout, style, left, top);
    if (painter->notes_labels)
        note_label(painter, cr, left + line->ink.x, round(top) + line->ink.y, &line->ink);
    return line->width;
}

double ts_paint_paragraph(TsPainter *painter, cairo_t *cr, const char *text, double x, double y,
                          TsTextStyle style)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&painter->lock);
    g_autoptr(PangoLayout) layout = new_layout(painter, text, style.font, (int)style.room);
    int height;
    pango_layout_set_single_paragraph_mode(layout, FALSE);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_get_pixel_size(layout, NULL, &height);
    if (cr)
        show_layout(painter, cr, layout, style, round(x), y);
    return height;
}

void ts_painter_begin_labels(TsPainter *painter)
{
    g_array_set_size(painter->labels, 0);
    painter->notes_labels = TRUE;
}

void ts_painter_end_labels(TsPainter *painter)
{
    painter->notes_labels = FALSE;
}

void ts_clip_around_labels(TsPainter *painter, cairo_t *cr, cairo_rectangle_t area)
{
    const cairo_rectangle_int_t whole = {(int)floor(area.x), (int)floor(area.y), (int)ceil(area.width) + 1,
                                         (int)ceil(area.height) + 1};
    cairo_region_t *free = cairo_region_create_rectangle(&whole);
    TS_FOR_EACH (const cairo_rectangle_t, label, painter->labels) {
        cairo_rectangle_t own = *label;
        cairo_device_to_user(cr, &own.x, &own.y);
        cairo_region_subtract_rectangle(free, &(cairo_rectangle_int_t){(int)round(own.x), (int)round(own.y),
                                                                       (int)own.width, (int)own.height});
    }
    for (int i = 0; i < cairo_region_num_rectangles(free); i++) {
        cairo_rectangle_int_t part;
        cairo_region_get_rectangle(free, i, &part);
        cairo_rectangle(cr, part.x, part.y, part.width, part.height);
    }
    cairo_clip(cr);
    cairo_region_destroy(free);
}

void ts_fill_rectangle(cairo_t *cr, TsColour colour, double x, double y, double width, double height)
{
    ts_set_colour(cr, colour, 1);
    cairo_rectangle(cr, x, y, width, height);
    cairo_fill(cr);
}

void ts_fill_rounded(cairo_t *cr, TsColour colour, cairo_rectangle_t area, double radius)
{
    radius = MIN(radius, MIN(area.width, area.height) / 2);
    const double left = area.x + radius;
    const double right = area.x + area.width - radius;
    const double top = area.y + radius;
    const double bottom = area.y + area.height - radius;
    cairo_new_sub_path(cr);
    cairo_arc(cr, right, top, radius, -G_PI_2, 0);
    cairo_arc(cr, right, bottom, radius, 0, G_PI_2);
    cairo_arc(cr, left, bottom, radius, G_PI_2, G_PI);
    cairo_arc(cr, left, top, radius, G_PI, 3 * G_PI_2);
    ts_set_colour(cr, colour, 1);
    cairo_fill(cr);
}
