#include "ui/panel/table/header.h"

#include <glib/gi18n-lib.h>

struct _TsTableHeader {
    GtkWidget parent;
    GArray *columns;   /* TsShownColumn, shared with the view */
    GPtrArray *arrows; /* a GtkImage per column */
};

G_DEFINE_FINAL_TYPE(TsTableHeader, ts_table_header, GTK_TYPE_WIDGET)

static GtkWidget *make_heading(const TsColumn *column, GtkWidget *arrow)
{
    const gboolean is_sortable = !(column->flags & TS_COLUMN_SLOW);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2);
    gtk_widget_set_direction(box, GTK_TEXT_DIR_LTR);
    gtk_widget_set_halign(box, ts_column_is_numeric(column) ? GTK_ALIGN_END : GTK_ALIGN_START);
    gtk_box_append(GTK_BOX(box), gtk_label_new(_(column->title)));
    if (ts_column_is_numeric(column))
        gtk_box_prepend(GTK_BOX(box), arrow);
    else
        gtk_box_append(GTK_BOX(box), arrow);

    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "accessible-role", GTK_ACCESSIBLE_ROLE_COLUMN_HEADER, "child", box,
                     "has-frame", FALSE, "focus-on-click", FALSE, "focusable", is_sortable, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, _(column->title), -1);
    if (column->description)
        gtk_widget_set_tooltip_text(button, _(column->description));
    if (is_sortable) {
        gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", column->key);
        gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "table.sort");
    } else {
        gtk_widget_add_css_class(button, "fixed");
    }
    return button;
}

static void remove_headings(TsTableHeader *self)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self)));)
        gtk_widget_unparent(child);
    g_clear_pointer(&self->arrows, g_ptr_array_unref);
    g_clear_pointer(&self->columns, g_array_unref);
}

void ts_table_header_set_columns(TsTableHeader *self, GArray *columns)
{
    remove_headings(self);
    self->columns = g_array_ref(columns);
    self->arrows = g_ptr_array_new();
    for (guint i = 0; i < columns->len; i++) {
        GtkWidget *arrow = g_object_new(GTK_TYPE_IMAGE, "pixel-size", 12, "visible", FALSE, NULL);
        g_ptr_array_add(self->arrows, arrow);
        gtk_widget_set_parent(make_heading(g_array_index(columns, TsShownColumn, i).column, arrow),
                              GTK_WIDGET(self));
    }
}

void ts_table_header_set_order(TsTableHeader *self, const char *key, gboolean is_descending)
{
    for (guint i = 0; i < self->columns->len; i++) {
        GtkImage *arrow = self->arrows->pdata[i];
        gtk_image_set_from_icon_name(arrow, is_descending ? "pan-down-symbolic" : "pan-up-symbolic");
        gtk_widget_set_visible(GTK_WIDGET(arrow),
                               g_strcmp0(g_array_index(self->columns, TsShownColumn, i).column->key, key) == 0);
    }
}

void ts_table_header_update_widths(TsTableHeader *self)
{
    guint i = 0;
    for (GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(self)); child;
         child = gtk_widget_get_next_sibling(child))
        gtk_widget_measure(child, GTK_ORIENTATION_HORIZONTAL, -1,
                           &g_array_index(self->columns, TsShownColumn, i++).least, NULL, NULL, NULL);
}

static void ts_table_header_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    TsTableHeader *self = TS_TABLE_HEADER(widget);
    guint i = 0;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child)) {
        const TsShownColumn *shown = &g_array_index(self->columns, TsShownColumn, i++);
        gtk_widget_size_allocate(child, &(GtkAllocation){shown->x, 0, shown->width, height}, -1);
    }
}

static void ts_table_header_dispose(GObject *object)
{
    remove_headings(TS_TABLE_HEADER(object));
    G_OBJECT_CLASS(ts_table_header_parent_class)->dispose(object);
}

static void ts_table_header_class_init(TsTableHeaderClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = ts_table_header_dispose;
    widget_class->size_allocate = ts_table_header_size_allocate;
    gtk_widget_class_set_css_name(widget_class, "tableheader");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_ROW);
}

static void ts_table_header_init(TsTableHeader *self)
{
}
