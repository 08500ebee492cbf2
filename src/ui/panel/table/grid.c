#include "ui/panel/table/grid.h"

#include "base/work.h"
#include "ui/panel/table/table-row.h"

#include <adwaita.h>
#include <math.h>

#define ROW_PADDING 5
#define END_MARGIN 28 /* under the scrollbar and the view's menu button */

struct _TsTableGrid {
    GtkWidget parent;
    TsTable *table;
    gboolean with_details;
    GArray *columns; /* TsShownColumn */
    TsTableHeader *header;
    GPtrArray *rows; /* TsTableRow; row n is shown by number n % len */
    TsRowTexts *texts;
    GCancellable *fetching;
    guint selected;
    guint to_reveal; /* at the next allocation, when the height is known */
    gboolean reveals_at_top;
    int row_height;
    GtkAdjustment *adjustments[2]; /* by GtkOrientation */
};

enum {
    PROP_HADJUSTMENT = 1,
    PROP_VADJUSTMENT,
    PROP_HSCROLL_POLICY,
    PROP_VSCROLL_POLICY,
};

static guint row_picked_signal;

static void ts_table_grid_scrollable_init(GtkScrollableInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE(TsTableGrid, ts_table_grid, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, ts_table_grid_scrollable_init))

static guint count_rows(TsTableGrid *self)
{
    return self->table ? ts_table_n_rows(self->table) : 0;
}

/* The scrolled window is laid out too, since the grid's layout moves its scrollbars. GTK 4.8 can lose a request
 * that they make meanwhile, and all later ones with it, which leaves the grid blank. */
static void lay_out_soon(TsTableGrid *self)
{
    GtkWidget *scroller = gtk_widget_get_parent(GTK_WIDGET(self));
    gtk_widget_queue_allocate(GTK_WIDGET(self));
    if (scroller)
        gtk_widget_queue_allocate(scroller);
}

static double scrolled(TsTableGrid *self, GtkOrientation orientation)
{
    return floor(gtk_adjustment_get_value(self->adjustments[orientation]));
}

typedef struct {
    TsTable *table;
    guint first;
    guint count;
    TsRowTexts *texts;
} Fetch;

static void fetch_run(gpointer data, GCancellable *cancellable)
{
    Fetch *fetch = data;
    fetch->texts = ts_row_texts_new(fetch->table, fetch->first, fetch->count);
}

static void fetch_done(gpointer owner, gpointer data)
{
    TsTableGrid *self = owner;
    Fetch *fetch = data;
    g_clear_pointer(&self->texts, ts_row_texts_free);
    self->texts = g_steal_pointer(&fetch->texts);
    lay_out_soon(self);
}

static void fetch_clear(gpointer data)
{
    Fetch *fetch = data;
    ts_table_unref(fetch->table);
    g_clear_pointer(&fetch->texts, ts_row_texts_free);
}

static const TsWorkType fetch_work = {fetch_run, fetch_done, fetch_clear, sizeof(Fetch)};

/* One fetch at a time: when it ends, the next allocation asks for wherever the view has got to. */
static void want_texts(TsTableGrid *self, guint first, guint end)
{
    guint screenful = end - first;
    guint near_first = first - MIN(first, screenful);
    guint near_end = end + MIN(count_rows(self) - end, screenful);
    if (screenful == 0 || self->fetching ||
        (ts_row_texts_get(self->texts, near_first) && ts_row_texts_get(self->texts, near_end - 1)))
        return;

    guint from = near_first - MIN(near_first, screenful);
    guint count = near_end + MIN(count_rows(self) - near_end, screenful) - from;
    if (ts_table_is_slow(self->table)) {
        const Fetch fetch = {ts_table_ref(self->table), from, count};
        ts_work_start(&self->fetching, &fetch_work, &fetch, self);
    } else {
        g_clear_pointer(&self->texts, ts_row_texts_free);
        self->texts = ts_row_texts_new(self->table, from, count);
    }
}

static TsTableRow *widget_of_row(TsTableGrid *self, guint row)
{
    return self->rows->pdata[row % self->rows->len];
}

static void bind_rows(TsTableGrid *self, guint first, guint end)
{
    while (self->rows->len < end - first) {
        GtkWidget *widget = g_object_new(TS_TYPE_TABLE_ROW, NULL);
        gtk_widget_insert_before(widget, GTK_WIDGET(self), GTK_WIDGET(self->header));
        g_ptr_array_add(self->rows, widget);
    }
    for (guint i = 0; i < self->rows->len; i++)
        gtk_widget_set_child_visible(GTK_WIDGET(widget_of_row(self, first + i)), i < end - first);
    for (guint row = first; row < end; row++) {
        TsTableRow *widget = widget_of_row(self, row);
        if (!ts_table_row_shows(widget, row, self->columns))
            ts_table_row_bind(widget, row, ts_row_texts_get(self->texts, row), self->columns);
        ts_table_row_set_selected(widget, row == self->selected);
    }
}

static int measure_row_height(GtkWidget *widget)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, "0");
    int height;
    pango_layout_get_pixel_size(layout, NULL, &height);
    return height + 2 * ROW_PADDING;
}

static void configure(TsTableGrid *self, GtkOrientation orientation, double value, double length, int page)
{
    GtkAdjustment *adjustment = self->adjustments[orientation];
    g_signal_handlers_block_by_func(adjustment, lay_out_soon, self);
    gtk_adjustment_configure(adjustment, value, 0, MAX(length, page), self->row_height, page * 0.9, page);
    g_signal_handlers_unblock_by_func(adjustment, lay_out_soon, self);
}

static double revealing_position(TsTableGrid *self, int page)
{
    double position = gtk_adjustment_get_value(self->adjustments[GTK_ORIENTATION_VERTICAL]);
    if (self->to_reveal == TS_NO_ROW)
        return position;
    double top = (double)self->to_reveal * self->row_height;
    if (self->reveals_at_top)
        return top;
    double nearest = MIN(MAX(position, top + self->row_height - page), top);
    if (fabs(nearest - position) <= page)
        return nearest;
    return top - floor(page / 2.0 / self->row_height) * self->row_height;
}

static void allocate_strip(gpointer child, int x, int y, int width, int height)
{
    gtk_widget_measure(child, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
    gtk_widget_size_allocate(child, &(GtkAllocation){x, y, width, height}, -1);
    gtk_widget_queue_draw(child);
}

static void ts_table_grid_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    TsTableGrid *self = TS_TABLE_GRID(widget);
    int row_height = self->row_height = measure_row_height(widget);
    int page = MAX(height - row_height, 1);
    configure(self, GTK_ORIENTATION_VERTICAL, revealing_position(self, page),
              (double)count_rows(self) * row_height, page);
    self->to_reveal = TS_NO_ROW;

    double top = scrolled(self, GTK_ORIENTATION_VERTICAL);
    guint end = MIN(ceil((top + page) / row_height), count_rows(self));
    guint first = MIN(top / row_height, end);
    want_texts(self, first, end);
    bind_rows(self, first, end);

    ts_table_header_update_widths(self->header);
    int used = ts_table_columns_place(self->columns, width - END_MARGIN);
    int full_width = MAX(used + END_MARGIN, width);
    configure(self, GTK_ORIENTATION_HORIZONTAL, scrolled(self, GTK_ORIENTATION_HORIZONTAL), full_width, width);
    int x = -scrolled(self, GTK_ORIENTATION_HORIZONTAL);
    gtk_widget_queue_allocate(GTK_WIDGET(self->header));
    allocate_strip(self->header, x, 0, full_width, row_height);
    for (guint row = first; row < end; row++)
        allocate_strip(widget_of_row(self, row), x, (row + 1.0) * row_height - top, full_width, row_height);
}

static gboolean ts_table_grid_get_border(GtkScrollable *scrollable, GtkBorder *border)
{
    *border = (GtkBorder){.top = TS_TABLE_GRID(scrollable)->row_height};
    return TRUE;
}

static void reset_columns(TsTableGrid *self)
{
    g_clear_pointer(&self->columns, g_array_unref);
    self->columns = ts_table_columns_new(self->table, self->with_details);
    ts_table_header_set_columns(self->header, self->columns);
    lay_out_soon(self);
}

void ts_table_grid_set_table(TsTableGrid *self, TsTable *table)
{
    ts_work_cancel(&self->fetching);
    g_clear_pointer(&self->texts, ts_row_texts_free);
    /* The rows' columns belong to the table that is going. */
    for (guint i = 0; i < self->rows->len; i++)
        ts_table_row_bind(self->rows->pdata[i], TS_NO_ROW, NULL, self->columns);
    TsTable *kept = table ? ts_table_ref(table) : NULL;
    g_clear_pointer(&self->table, ts_table_unref);
    self->table = kept;
    self->selected = self->to_reveal = TS_NO_ROW;
    gtk_adjustment_set_value(self->adjustments[GTK_ORIENTATION_VERTICAL], 0);
    reset_columns(self);
}

TsTable *ts_table_grid_get_table(TsTableGrid *self)
{
    return self->table;
}

void ts_table_grid_set_details(TsTableGrid *self, gboolean with_details)
{
    self->with_details = with_details;
    reset_columns(self);
}

TsTableHeader *ts_table_grid_get_header(TsTableGrid *self)
{
    return self->header;
}

int ts_table_grid_get_natural_width(TsTableGrid *self)
{
    return ts_table_columns_natural_width(self->columns) + END_MARGIN;
}

char *ts_table_grid_dup_row_text(TsTableGrid *self, guint row)
{
    const TsCellText *cells = ts_row_texts_get(self->texts, row);
    if (!cells)
        return NULL;
    GString *line = g_string_new(NULL);
    for (guint i = 0; i < self->columns->len; i++)
        g_string_append_printf(line, "%s%s", i ? "  " : "",
                               cells[g_array_index(self->columns, TsShownColumn, i).index].text);
    return g_string_free(line, FALSE);
}

void ts_table_grid_select(TsTableGrid *self, guint row)
{
    self->selected = row < count_rows(self) ? row : TS_NO_ROW;
    g_autofree char *text = ts_table_grid_dup_row_text(self, self->selected);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, text ? text : "", -1);
    lay_out_soon(self);
}

guint ts_table_grid_get_selected(TsTableGrid *self)
{
    return self->selected;
}

void ts_table_grid_reveal(TsTableGrid *self, guint row)
{
    self->to_reveal = row < count_rows(self) ? row : TS_NO_ROW;
    self->reveals_at_top = FALSE;
    lay_out_soon(self);
}

void ts_table_grid_scroll_to(TsTableGrid *self, guint row)
{
    ts_table_grid_reveal(self, row);
    self->reveals_at_top = TRUE;
}

guint ts_table_grid_row_at(TsTableGrid *self, double y)
{
    double row = floor((y + scrolled(self, GTK_ORIENTATION_VERTICAL)) / self->row_height) - 1;
    return y >= self->row_height && row < count_rows(self) ? (guint)row : TS_NO_ROW;
}

static void pick(TsTableGrid *self, guint row)
{
    ts_table_grid_select(self, row);
    ts_table_grid_reveal(self, row);
    g_signal_emit(self, row_picked_signal, 0);
}

static void on_pressed(GtkGestureClick *gesture, int n_presses, double x, double y, TsTableGrid *self)
{
    guint row = ts_table_grid_row_at(self, y);
    if (row == TS_NO_ROW)
        return;
    gtk_widget_grab_focus(GTK_WIDGET(self));
    pick(self, row);
}

static gboolean scroll_sideways(TsTableGrid *self, int steps)
{
    GtkAdjustment *adjustment = self->adjustments[GTK_ORIENTATION_HORIZONTAL];
    gtk_adjustment_set_value(adjustment, gtk_adjustment_get_value(adjustment) + steps * 3 * self->row_height);
    return TRUE;
}

static gboolean move_selection(TsTableGrid *self, gint64 steps)
{
    gint64 row = self->selected + steps;
    if (self->selected == TS_NO_ROW)
        row = ts_table_grid_row_at(self, self->row_height) + (ABS(steps) > 1 ? steps : 0);
    pick(self, CLAMP(row, 0, count_rows(self) - 1));
    return TRUE;
}

static gboolean on_key(GtkEventControllerKey *keys, guint key, guint code, GdkModifierType held,
                       TsTableGrid *self)
{
    if (count_rows(self) == 0 || !gtk_widget_is_focus(GTK_WIDGET(self)) || held & GDK_ALT_MASK)
        return FALSE;
    gint64 page = MAX(gtk_widget_get_height(GTK_WIDGET(self)) / self->row_height - 2, 1);
    switch (key) {
    case GDK_KEY_Up:
        return move_selection(self, -1);
    case GDK_KEY_Down:
        return move_selection(self, 1);
    case GDK_KEY_Page_Up:
        return move_selection(self, -page);
    case GDK_KEY_Page_Down:
        return move_selection(self, page);
    case GDK_KEY_Home:
        return move_selection(self, -(gint64)G_MAXUINT);
    case GDK_KEY_End:
        return move_selection(self, G_MAXUINT);
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
    case GDK_KEY_space:
        return move_selection(self, 0);
    case GDK_KEY_Left:
        return scroll_sideways(self, -1);
    case GDK_KEY_Right:
        return scroll_sideways(self, 1);
    default:
        return FALSE;
    }
}

static void drop_adjustment(TsTableGrid *self, GtkOrientation orientation)
{
    if (self->adjustments[orientation])
        g_signal_handlers_disconnect_by_data(self->adjustments[orientation], self);
    g_clear_object(&self->adjustments[orientation]);
}

static void set_adjustment(TsTableGrid *self, GtkOrientation orientation, GtkAdjustment *given)
{
    GtkAdjustment *adjustment = g_object_ref_sink(given ? given : gtk_adjustment_new(0, 0, 0, 0, 0, 0));
    drop_adjustment(self, orientation);
    self->adjustments[orientation] = adjustment;
    g_signal_connect_swapped(adjustment, "value-changed", G_CALLBACK(lay_out_soon), self);
}

static void ts_table_grid_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
        set_adjustment(TS_TABLE_GRID(object), id - PROP_HADJUSTMENT, g_value_get_object(value));
}

static void ts_table_grid_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
        g_value_set_object(value, TS_TABLE_GRID(object)->adjustments[id - PROP_HADJUSTMENT]);
    else
        g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void ts_table_grid_dispose(GObject *object)
{
    TsTableGrid *self = TS_TABLE_GRID(object);
    ts_work_cancel(&self->fetching);
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self)));)
        gtk_widget_unparent(child);
    g_clear_pointer(&self->rows, g_ptr_array_unref);
    g_clear_pointer(&self->texts, ts_row_texts_free);
    g_clear_pointer(&self->columns, g_array_unref);
    g_clear_pointer(&self->table, ts_table_unref);
    drop_adjustment(self, GTK_ORIENTATION_HORIZONTAL);
    drop_adjustment(self, GTK_ORIENTATION_VERTICAL);
    G_OBJECT_CLASS(ts_table_grid_parent_class)->dispose(object);
}

static void ts_table_grid_scrollable_init(GtkScrollableInterface *interface)
{
    interface->get_border = ts_table_grid_get_border;
}

static void ts_table_grid_class_init(TsTableGridClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->set_property = ts_table_grid_set_property;
    object_class->get_property = ts_table_grid_get_property;
    object_class->dispose = ts_table_grid_dispose;
    widget_class->size_allocate = ts_table_grid_size_allocate;
    g_object_class_override_property(object_class, PROP_HADJUSTMENT, "hadjustment");
    g_object_class_override_property(object_class, PROP_VADJUSTMENT, "vadjustment");
    g_object_class_override_property(object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
    g_object_class_override_property(object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
    row_picked_signal =
        g_signal_new("row-picked", TS_TYPE_TABLE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    gtk_widget_class_set_css_name(widget_class, "tablegrid");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GRID);
}

static void ts_table_grid_init(TsTableGrid *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    self->rows = g_ptr_array_new();
    self->selected = self->to_reveal = TS_NO_ROW;
    self->row_height = measure_row_height(widget);
    self->header = g_object_new(TS_TYPE_TABLE_HEADER, NULL);
    gtk_widget_set_parent(GTK_WIDGET(self->header), widget);
    gtk_widget_set_focusable(widget, TRUE);
    gtk_widget_set_overflow(widget, GTK_OVERFLOW_HIDDEN);
    reset_columns(self);

    GtkGesture *click = gtk_gesture_click_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), 0);
    g_signal_connect(click, "pressed", G_CALLBACK(on_pressed), self);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(click));
    GtkEventController *keys = gtk_event_controller_key_new();
    g_signal_connect(keys, "key-pressed", G_CALLBACK(on_key), self);
    gtk_widget_add_controller(widget, keys);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(lay_out_soon), self,
                            G_CONNECT_SWAPPED);
}
