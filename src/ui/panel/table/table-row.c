#include "ui/panel/table/table-row.h"

#include "ui/look.h"

#include <glib/gi18n-lib.h>

#define SWATCH_SIZE 10
#define SWATCH_SPACE 18
#define MOST_CHARACTERS 1000

typedef struct {
    PangoLayout *layout;
    gboolean has_swatch;
    TsTint tint;
    gboolean is_null;
} Cell;

struct _TsTableRow {
    GtkWidget parent;
    guint row;
    GArray *columns; /* TsShownColumn, shared with the view */
    GArray *cells;   /* Cell, one per shown column; none while they are being fetched */
};

G_DEFINE_FINAL_TYPE(TsTableRow, ts_table_row, GTK_TYPE_WIDGET)

static void cell_clear(gpointer data)
{
    Cell *cell = data;
    g_object_unref(cell->layout);
}

static int text_indent(const TsColumn *column)
{
    return TS_CELL_PADDING + (column->type == TS_COLUMN_TASK_NAME ? SWATCH_SPACE : 0);
}

static PangoLayout *make_layout(TsTableRow *self, const char *text, const TsColumn *column)
{
    g_autofree char *start = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MOST_CHARACTERS));
    PangoLayout *layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), start);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_auto_dir(layout, FALSE);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    if (ts_column_is_numeric(column)) {
        g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
        pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
        pango_layout_set_attributes(layout, attributes);
        pango_layout_set_alignment(layout, PANGO_ALIGN_RIGHT);
    }
    return layout;
}

void ts_table_row_bind(TsTableRow *self, guint row, const TsCellText *cells, GArray *columns)
{
    self->row = row;
    g_clear_pointer(&self->columns, g_array_unref);
    self->columns = g_array_ref(columns);
    g_array_set_size(self->cells, 0);

    g_autoptr(GString) spoken = g_string_new(NULL);
    for (guint i = 0; cells && i < columns->len; i++) {
        TsShownColumn *shown = &g_array_index(columns, TsShownColumn, i);
        const TsCellText *text = &cells[shown->index];
        Cell cell = {make_layout(self, text->text, shown->column), text->has_swatch, text->tint, text->is_null};
        g_array_append_val(self->cells, cell);

        int width;
        pango_layout_get_pixel_size(cell.layout, &width, NULL);
        shown->wanted = MAX(shown->wanted, text_indent(shown->column) + width + TS_CELL_PADDING);
        g_string_append_printf(spoken, "%s%s %s", i ? ", " : "", _(shown->column->title), text->text);
    }
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, spoken->str, -1);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

gboolean ts_table_row_shows(TsTableRow *self, guint row, const GArray *columns)
{
    return self->row == row && self->columns == columns && self->cells->len > 0;
}

void ts_table_row_set_selected(TsTableRow *self, gboolean is_selected)
{
    GtkWidget *widget = GTK_WIDGET(self);
    if (is_selected == !!(gtk_widget_get_state_flags(widget) & GTK_STATE_FLAG_SELECTED))
        return;
    if (is_selected)
        gtk_widget_set_state_flags(widget, GTK_STATE_FLAG_SELECTED, FALSE);
    else
        gtk_widget_unset_state_flags(widget, GTK_STATE_FLAG_SELECTED);
    gtk_accessible_update_state(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_STATE_SELECTED, is_selected, -1);
}

static void snapshot_swatch(GtkSnapshot *snapshot, TsTint tint, int x, int row_height)
{
    GdkRGBA colour = ts_look_rgba(ts_tint_colour(tint));
    int y = (row_height - SWATCH_SIZE) / 2;
    GskRoundedRect shape;
    gsk_rounded_rect_init_from_rect(&shape, &GRAPHENE_RECT_INIT(x, y, SWATCH_SIZE, SWATCH_SIZE), 3);
    gtk_snapshot_push_rounded_clip(snapshot, &shape);
    gtk_snapshot_append_color(snapshot, &colour, &shape.bounds);
    gtk_snapshot_pop(snapshot);
}

static void ts_table_row_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    TsTableRow *self = TS_TABLE_ROW(widget);
    int height = gtk_widget_get_height(widget);
    GdkRGBA ink;
    gtk_style_context_get_color(gtk_widget_get_style_context(widget), &ink);
    GdkRGBA faint_ink = {ink.red, ink.green, ink.blue, ink.alpha / 2};

    for (guint i = 0; i < self->cells->len; i++) {
        const TsShownColumn *shown = &g_array_index(self->columns, TsShownColumn, i);
        const Cell *cell = &g_array_index(self->cells, Cell, i);
        if (cell->has_swatch)
            snapshot_swatch(snapshot, cell->tint, shown->x + TS_CELL_PADDING, height);

        int indent = text_indent(shown->column);
        pango_layout_set_width(cell->layout, MAX(shown->width - indent - TS_CELL_PADDING, 1) * PANGO_SCALE);
        int text_height;
        pango_layout_get_pixel_size(cell->layout, NULL, &text_height);
        int y = (height - text_height) / 2;
        gtk_snapshot_save(snapshot);
        gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(shown->x + indent, y));
        gtk_snapshot_append_layout(snapshot, cell->layout, cell->is_null ? &faint_ink : &ink);
        gtk_snapshot_restore(snapshot);
    }
}

/* A cell that is cut short shows all of its text. */
static gboolean ts_table_row_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                           GtkTooltip *tooltip)
{
    TsTableRow *self = TS_TABLE_ROW(widget);
    for (guint i = 0; i < self->cells->len; i++) {
        const TsShownColumn *shown = &g_array_index(self->columns, TsShownColumn, i);
        PangoLayout *layout = g_array_index(self->cells, Cell, i).layout;
        if (x >= shown->x && x < shown->x + shown->width && pango_layout_is_ellipsized(layout)) {
            gtk_tooltip_set_text(tooltip, pango_layout_get_text(layout));
            gtk_tooltip_set_tip_area(tooltip,
                                     &(GdkRectangle){shown->x, 0, shown->width, gtk_widget_get_height(widget)});
            return TRUE;
        }
    }
    return FALSE;
}

static void ts_table_row_finalize(GObject *object)
{
    TsTableRow *self = TS_TABLE_ROW(object);
    g_clear_pointer(&self->columns, g_array_unref);
    g_array_unref(self->cells);
    G_OBJECT_CLASS(ts_table_row_parent_class)->finalize(object);
}

static void ts_table_row_class_init(TsTableRowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = ts_table_row_finalize;
    widget_class->snapshot = ts_table_row_snapshot;
    widget_class->query_tooltip = ts_table_row_query_tooltip;
    gtk_widget_class_set_css_name(widget_class, "tablerow");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_ROW);
}

static void ts_table_row_init(TsTableRow *self)
{
    self->cells = TS_ARRAY_OF(Cell);
    g_array_set_clear_func(self->cells, cell_clear);
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}
