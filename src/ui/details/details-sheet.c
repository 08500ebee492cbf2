#include "ui/details/details-sheet.h"

#include "base/containers.h"
#include "draw/theme.h"

#include <math.h>

#define BAR_HEIGHT 14
#define SWATCH_SIZE 10
#define NARROWEST_SHARE 3
#define LONGEST_FIGURE 20

typedef struct {
    TsTarget target;
    TsFollowFunc follow;
    gpointer owner;
} Link;

typedef struct {
    double weight;
    TsColour colour;
} Share;

typedef struct {
    GtkBox *box;
    TsFollowFunc follow;
    gpointer owner;
} Sheet;

static GtkLabel *new_label(const char *text, const char *css_class)
{
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    GtkLabel *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "yalign", 0.0, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, "selectable", TRUE, "hexpand", TRUE,
                                   "max-width-chars", 1, "attributes", attributes, NULL);
    if (css_class)
        gtk_widget_add_css_class(GTK_WIDGET(label), css_class);
    return label;
}

static gboolean on_link(GtkLabel *label, const char *uri, const Link *link)
{
    link->follow(link->owner, &link->target);
    return GDK_EVENT_STOP;
}

static void free_link(gpointer link, GClosure *closure)
{
    g_free(link);
}

static GtkWidget *new_text(const Sheet *sheet, const TsDetail *line, const char *text)
{
    GtkLabel *label = new_label(text, NULL);
    if (line->is_link) {
        g_autofree char *markup = g_markup_printf_escaped("<a href=\"link\">%s</a>", text);
        Link *link = TS_NEW(Link, .target = line->link, .follow = sheet->follow, .owner = sheet->owner);
        link->target.lane = g_intern_string(line->link.lane);
        gtk_label_set_markup(label, markup);
        g_signal_connect_data(label, "activate-link", G_CALLBACK(on_link), link, free_link, G_CONNECT_DEFAULT);
    }
    return GTK_WIDGET(label);
}

static void draw_shares(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const GArray *shares = data;
    double total = 0;
    TS_FOR_EACH (const Share, share, shares)
        total += share->weight;
    /* The smallest still shows. */
    const double room = width - (double)(NARROWEST_SHARE * shares->len);
    double x = 0;
    TS_FOR_EACH (const Share, share, shares) {
        const double next = x + NARROWEST_SHARE + (total > 0 ? room * share->weight / total : 0);
        ts_set_colour(cr, share->colour, 1);
        cairo_rectangle(cr, round(x), 0, round(next) - round(x) - (shares->len > 1), height);
        cairo_fill(cr);
        x = next;
    }
}

static GtkWidget *new_bar(const TsDetail *lines, guint n, const char *css_class)
{
    GArray *shares = TS_ARRAY_OF(Share);
    for (guint i = 0; i < n; i++)
        g_array_append_vals(shares, &(Share){.weight = lines[i].weight, .colour = lines[i].colour}, 1);
    GtkWidget *bar = g_object_new(GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION,
                                  "content-height", BAR_HEIGHT, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
    gtk_widget_add_css_class(bar, css_class);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(bar), draw_shares, shares, (GDestroyNotify)g_array_unref);
    return bar;
}

static void add_item(const Sheet *sheet, const TsDetail *line)
{
    GtkBox *row = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8));
    if (line->kind == TS_DETAIL_SHARE) {
        GtkWidget *swatch = new_bar(line, 1, "swatch");
        g_object_set(swatch, "content-width", SWATCH_SIZE, "content-height", SWATCH_SIZE, "valign",
                     GTK_ALIGN_START, NULL);
        gtk_box_append(row, swatch);
    }
    gtk_box_append(row, new_text(sheet, line, line->text));
    if (line->value) {
        GtkLabel *figure = new_label(line->value, "numeric");
        /* A figure stays whole, and longer text shares the width. */
        if (g_utf8_strlen(line->value, -1) <= LONGEST_FIGURE)
            g_object_set(figure, "wrap", FALSE, "hexpand", FALSE, "max-width-chars", -1, NULL);
        gtk_box_append(row, GTK_WIDGET(figure));
    }
    gtk_box_append(sheet->box, GTK_WIDGET(row));
}

static void add_fields(const Sheet *sheet, const TsDetail *lines, guint n)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 3, NULL);
    glong longest = 0;
    for (guint i = 0; i < n; i++)
        longest = MAX(longest, g_utf8_strlen(lines[i].text, -1));
    for (guint i = 0; i < n; i++) {
        GtkLabel *name = new_label(lines[i].text, "dim-label");
        const int width = (int)CLAMP(longest, 9, 17);
        g_object_set(name, "hexpand", FALSE, "width-chars", width, "max-width-chars", width, NULL);
        gtk_grid_attach(grid, GTK_WIDGET(name), 0, (int)i, 1, 1);
        gtk_grid_attach(grid, new_text(sheet, &lines[i], lines[i].value ? lines[i].value : ""), 1, (int)i, 1,
                        1);
    }
    gtk_box_append(sheet->box, GTK_WIDGET(grid));
}

/* One label, so that they can be selected together. */
static void add_frames(const Sheet *sheet, const TsDetail *lines, guint n)
{
    g_autoptr(GString) text = g_string_new(lines[0].text);
    for (guint i = 1; i < n; i++)
        g_string_append_printf(text, "\n%s", lines[i].text);
    gtk_box_append(sheet->box, GTK_WIDGET(new_label(text->str, "monospace")));
}

/* Neighbours of one kind. */
static void add_lines(const Sheet *sheet, const TsDetail *lines, guint n)
{
    const TsDetailKind kind = lines[0].kind;
    if (kind == TS_DETAIL_FIELD || kind == TS_DETAIL_FRAME) {
        (kind == TS_DETAIL_FIELD ? add_fields : add_frames)(sheet, lines, n);
        return;
    }
    if (kind == TS_DETAIL_SHARE)
        gtk_box_append(sheet->box, new_bar(lines, n, "shares"));
    for (guint i = 0; i < n; i++) {
        if (kind == TS_DETAIL_SHARE || kind == TS_DETAIL_ITEM || lines[i].is_link)
            add_item(sheet, &lines[i]);
        else
            gtk_box_append(sheet->box, GTK_WIDGET(new_label(lines[i].text,
                                                            kind == TS_DETAIL_HEADING ? "section" : "remark")));
    }
}

GtkWidget *ts_details_sheet_new(const TsDetails *details, TsFollowFunc follow, gpointer owner)
{
    const Sheet sheet = {
        .box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 4)), .follow = follow, .owner = owner};
    gtk_widget_add_css_class(GTK_WIDGET(sheet.box), "sheet");
    gtk_box_append(sheet.box, GTK_WIDGET(new_label(details->title, "subject")));
    if (details->subtitle)
        gtk_box_append(sheet.box, GTK_WIDGET(new_label(details->subtitle, "dim-label")));
    const TsDetail *lines = (const TsDetail *)details->lines->data;
    for (guint first = 0, end = 0; first < details->lines->len; first = end) {
        while (end < details->lines->len && lines[end].kind == lines[first].kind)
            end++;
        add_lines(&sheet, lines + first, end - first);
    }
    return GTK_WIDGET(sheet.box);
}
