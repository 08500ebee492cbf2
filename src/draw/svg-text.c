#include "draw/svg-text.h"

/* A stroke's number is its mitre limit, less this. Nothing that is really drawn has a limit of seven digits. */
#define FIRST_NUMBER 1000000
#define NUMBERED_STROKE "<path [^>]*stroke-miterlimit[:=\"]+([0-9]{7})[^>]*/>"

static const cairo_user_data_key_t elements_key;

void ts_svg_text_collect(cairo_surface_t *surface)
{
    cairo_surface_set_user_data(surface, &elements_key, g_ptr_array_new_with_free_func(g_free),
                                (cairo_destroy_func_t)g_ptr_array_unref);
}

gboolean ts_svg_text_is_collected(cairo_t *cr)
{
    return cairo_surface_get_user_data(cairo_get_target(cr), &elements_key) != NULL;
}

/* As far as it is shown, and escaped. */
static char *dup_content(const PangoLayoutLine *line)
{
    const char *text = pango_layout_get_text(line->layout) + line->start_index;
    g_autoptr(GString) shown = g_string_new_len(text, line->length);
    for (const GSList *run = line->runs; run; run = run->next) {
        const PangoItem *item = ((const PangoGlyphItem *)run->data)->item;
        if (item->analysis.flags & PANGO_ANALYSIS_FLAG_IS_ELLIPSIS)
            g_string_append(g_string_truncate(shown, item->offset - line->start_index), "…");
    }
    /* These two are valid UTF-8 and no controls, but XML forbids them. */
    g_string_replace(shown, "\xef\xbf\xbe", "\ufffd", 0);
    g_string_replace(shown, "\xef\xbf\xbf", "\ufffd", 0);
    return g_markup_escape_text(shown->str, -1);
}

static void append_number(GString *element, const char *name, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(element, " %s=\"%s\"", name, g_ascii_formatd(digits, sizeof digits, "%.7g", value));
}

/* y is the baseline. */
static char *new_element(cairo_t *cr, const PangoLayoutLine *line, TsColour colour, double x, double y,
                         double anchor)
{
    const PangoFontDescription *font = pango_layout_get_font_description(line->layout);
    double size = pango_units_to_double(pango_font_description_get_size(font));
    cairo_user_to_device(cr, &x, &y);
    cairo_user_to_device_distance(cr, &size, &(double){0});
    GString *element = g_string_new("<text");
    append_number(element, "x", x);
    append_number(element, "y", y);
    append_number(element, "font-size", size);
    if (pango_font_description_get_weight(font) >= PANGO_WEIGHT_BOLD)
        g_string_append(element, " font-weight=\"bold\"");
    if (anchor > 0)
        g_string_append_printf(element, " text-anchor=\"%s\"", anchor < 1 ? "middle" : "end");
    g_autofree char *family = g_markup_escape_text(pango_font_description_get_family(font), -1);
    g_autofree char *content = dup_content(line);
    g_string_append_printf(element,
                           " font-family=\"%s,sans-serif\" fill=\"#%06x\" xml:space=\"preserve\">%s</text>",
                           family, colour, content);
    return g_string_free(element, FALSE);
}

void ts_svg_text_add(cairo_t *cr, PangoLayout *layout, TsColour colour, double x, double y, double anchor)
{
    GPtrArray *elements = cairo_surface_get_user_data(cairo_get_target(cr), &elements_key);
    g_autoptr(PangoLayoutIter) lines = pango_layout_get_iter(layout);
    cairo_save(cr);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_BEVEL);
    ts_set_colour(cr, colour, 1);
    do {
        PangoRectangle box;
        pango_layout_iter_get_line_extents(lines, NULL, &box);
        const double width = pango_units_to_double(box.width);
        const double baseline = y + pango_units_to_double(pango_layout_iter_get_baseline(lines));
        /* It covers the line, since Cairo leaves out a clip that would cut nothing. */
        cairo_set_miter_limit(cr, FIRST_NUMBER + elements->len);
        cairo_set_line_width(cr, pango_units_to_double(box.height));
        cairo_move_to(cr, x, y + pango_units_to_double(box.y + box.height / 2));
        cairo_rel_line_to(cr, width, 0);
        cairo_stroke(cr);
        g_ptr_array_add(elements, new_element(cr, pango_layout_iter_get_line_readonly(lines), colour,
                                              x + anchor * width, baseline, anchor));
    } while (pango_layout_iter_next_line(lines));
    cairo_restore(cr);
}

static gboolean append_element(const GMatchInfo *match, GString *svg, gpointer elements)
{
    g_autofree char *number = g_match_info_fetch(match, 1);
    g_string_append(svg, g_ptr_array_index((GPtrArray *)elements, strtoul(number, NULL, 10) - FIRST_NUMBER));
    return FALSE;
}

char *ts_svg_text_insert(cairo_surface_t *surface, const char *svg)
{
    g_autoptr(GRegex) strokes = g_regex_new(NUMBERED_STROKE, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(strokes, svg, (gssize)strlen(svg), 0, 0, append_element,
                                cairo_surface_get_user_data(surface, &elements_key), NULL);
}
