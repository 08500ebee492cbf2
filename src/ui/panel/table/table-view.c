#include "ui/panel/table/table-view.h"

#include "base/units.h"
#include "base/work.h"
#include "query/table-search.h"
#include "ui/feedback.h"
#include "ui/look.h"
#include "ui/panel/pages/page.h"
#include "ui/panel/table/table-saving.h"

#include <glib/gi18n-lib.h>

struct _TsTableView {
    AdwBin parent;
    TsTableGrid *grid;
    GtkPopover *context_menu;
    GtkMenuButton *menu_button;
    GtkLabel *search_count;
    TsView *view;   /* whose search narrows the rows, while they are in sight; else NULL */
    char *search;   /* or NULL */
    TsTable *table; /* in its own order */
    char *name;
    char *sort_key; /* or NULL */
    gboolean is_descending;
    gboolean with_details;
    GCancellable *arranging;
    GCancellable *saving;
    GCancellable *copying;
};

enum {
    PROP_DETAILS = 1,
};

static guint shown_signal;

G_DEFINE_FINAL_TYPE(TsTableView, ts_table_view, ADW_TYPE_BIN)

static void show_order(TsTableView *self)
{
    ts_table_header_set_order(ts_table_grid_get_header(self->grid), self->sort_key, self->is_descending);
}

static gboolean has_details(const TsTable *table)
{
    for (guint i = 0; table && i < ts_table_n_columns(table); i++)
        if ((ts_table_column(table, i)->flags & (TS_COLUMN_DETAIL | TS_COLUMN_JSON)) == TS_COLUMN_DETAIL)
            return TRUE;
    return FALSE;
}

static void show_search_count(TsTableView *self, const TsTable *found)
{
    gtk_widget_set_visible(GTK_WIDGET(self->search_count), found && self->search);
    if (!found || !self->search)
        return;
    const guint total = ts_table_n_rows(self->table);
    g_autofree char *part = ts_format_count(ts_table_n_rows(found));
    g_autofree char *whole = ts_format_count(total);
    g_autofree char *text = g_strdup_printf(
        ngettext("The search for “%s” keeps %s of %s row", "The search for “%s” keeps %s of %s rows", total),
        self->search, part, whole);
    ts_label_set_printable(self->search_count, text);
}

static void show(TsTableView *self, TsTable *table)
{
    show_search_count(self, table);
    ts_table_grid_set_table(self->grid, table);
    ts_look_set_outdated(self, FALSE);
    show_order(self);
    gtk_widget_set_visible(GTK_WIDGET(self->menu_button), table != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "table.details", has_details(table));
    g_signal_emit(self, shown_signal, 0);
}

typedef struct {
    TsTable *table; /* which each step replaces */
    char *search;   /* or NULL */
    gboolean with_details;
    int column; /* to sort by, or -1 */
    gboolean is_descending;
} Arrangement;

static void replace_table(Arrangement *arrangement, TsTable *table)
{
    ts_table_unref(arrangement->table);
    arrangement->table = table;
}

static void arrange_run(gpointer data, GCancellable *cancellable)
{
    Arrangement *work = data;
    g_autoptr(TsHolder) holder = ts_holder_ref(ts_table_holder(work->table));
    ts_holder_swap(holder);
    if (work->search)
        replace_table(work, ts_table_search(work->table, work->search, work->with_details, cancellable));
    if (work->column >= 0 && work->table)
        replace_table(work, ts_table_sorted(work->table, work->column, work->is_descending));
    ts_holder_swap(NULL);
}

static void arrange_done(gpointer owner, gpointer data)
{
    show(owner, ((Arrangement *)data)->table);
}

/* Rows in another order than the header's, or that the search has not kept, would mislead. */
static void arrange_failed(gpointer owner, gpointer data, const char *message)
{
    TsTableView *self = owner;
    g_clear_pointer(&self->sort_key, g_free);
    show_order(self);
    show(self, self->search ? NULL : self->table);
    ts_tell_failure(self, message);
}

static void arrange_clear(gpointer data)
{
    replace_table(data, NULL);
    g_free(((Arrangement *)data)->search);
}

static void arrange(TsTableView *self)
{
    static const TsWorkType work = {arrange_run, arrange_done, arrange_clear, sizeof(Arrangement),
                                    .failed = arrange_failed};
    ts_work_cancel(&self->arranging);
    int column = self->table && self->sort_key ? ts_table_find_column(self->table, self->sort_key) : -1;
    if (!self->table || (column < 0 && !self->search)) {
        show(self, self->table);
        return;
    }
    const Arrangement arrangement = {.table = ts_table_ref(self->table),
                                     .search = g_strdup(self->search),
                                     .with_details = self->with_details,
                                     .column = column,
                                     .is_descending = self->is_descending};
    ts_work_start(&self->arranging, &work, &arrangement, self);
    ts_look_set_outdated(self, TRUE);
}

static void follow_search(TsTableView *self)
{
    if (g_strcmp0(self->search, ts_view_get_search(self->view)) == 0)
        return;
    g_free(self->search);
    self->search = g_strdup(ts_view_get_search(self->view));
    arrange(self);
}

static void ts_table_view_map(GtkWidget *widget)
{
    TsTableView *self = TS_TABLE_VIEW(widget);
    GTK_WIDGET_CLASS(ts_table_view_parent_class)->map(widget);
    GtkWidget *page = gtk_widget_get_ancestor(widget, TS_TYPE_PAGE);
    if (!page)
        return;
    self->view = g_object_ref(ts_page_view(page));
    g_signal_connect_swapped(self->view, "changed", G_CALLBACK(follow_search), self);
    follow_search(self);
}

static void ts_table_view_unmap(GtkWidget *widget)
{
    TsTableView *self = TS_TABLE_VIEW(widget);
    if (self->view)
        g_signal_handlers_disconnect_by_data(self->view, self);
    g_clear_object(&self->view);
    GTK_WIDGET_CLASS(ts_table_view_parent_class)->unmap(widget);
}

gboolean ts_table_view_is_sorted(TsTableView *self)
{
    return self->sort_key != NULL;
}

void ts_table_view_set_table(TsTableView *self, TsTable *table, const char *name)
{
    TsTable *kept = table ? ts_table_ref(table) : NULL;
    if (self->table)
        ts_work_discard(self->table, (GDestroyNotify)ts_table_unref);
    self->table = kept;
    if (name && g_strcmp0(name, self->name) != 0) {
        g_clear_pointer(&self->sort_key, g_free);
        g_free(self->name);
        self->name = g_strdup(name);
    }
    arrange(self);
}

TsTableGrid *ts_table_view_get_grid(TsTableView *self)
{
    return self->grid;
}

/* Clicks on one heading give its natural order, the reverse, and then the table's own order again. */
static void sort_by(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TsTableView *self = TS_TABLE_VIEW(widget);
    const char *key = g_variant_get_string(parameter, NULL);
    int column = self->table ? ts_table_find_column(self->table, key) : -1;
    if (column < 0)
        return;
    gboolean starts_descending = ts_column_sorts_descending(ts_table_column(self->table, column));
    if (g_strcmp0(key, self->sort_key) != 0) {
        g_free(self->sort_key);
        self->sort_key = g_strdup(key);
        self->is_descending = starts_descending;
    } else if (self->is_descending == starts_descending) {
        self->is_descending = !starts_descending;
    } else {
        g_clear_pointer(&self->sort_key, g_free);
    }
    show_order(self);
    arrange(self);
}

static void copy_row(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TsTableGrid *grid = TS_TABLE_VIEW(widget)->grid;
    g_autofree char *text = ts_table_grid_dup_row_text(grid, ts_table_grid_get_selected(grid));
    if (text)
        ts_copy_text(widget, text);
    else
        gtk_widget_error_bell(widget);
}

static void copy_table(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TsTableView *self = TS_TABLE_VIEW(widget);
    TsTable *table = ts_table_grid_get_table(self->grid);
    if (table)
        ts_table_copy(widget, &self->copying, table,
                      g_str_equal(action, "table.copy") ? TS_OUTPUT_TEXT : TS_OUTPUT_MARKDOWN,
                      self->with_details);
}

static void ask_where_to_save(GtkWidget *widget, const char *action, GVariant *parameter)
{
    if (TS_TABLE_VIEW(widget)->saving) {
        ts_toast(widget, _("The table is still being saved"));
        return;
    }
    const char *suffix = g_variant_get_string(parameter, NULL);
    g_autofree char *name = g_strconcat(TS_TABLE_VIEW(widget)->name, ".", suffix, NULL);
    ts_choose_file(widget, name,
                   g_str_equal(suffix, "json") ? "table.write-json"
                   : g_str_equal(suffix, "md") ? "table.write-markdown"
                                               : "table.write-csv");
}

static void write_file(GtkWidget *widget, const char *action, GVariant *path)
{
    TsTableView *self = TS_TABLE_VIEW(widget);
    TsTable *table = ts_table_grid_get_table(self->grid);
    TsOutputFormat format = g_str_equal(action, "table.write-json")       ? TS_OUTPUT_JSON
                            : g_str_equal(action, "table.write-markdown") ? TS_OUTPUT_MARKDOWN
                                                                          : TS_OUTPUT_CSV;
    if (table)
        ts_table_save(widget, &self->saving, table, format, self->with_details, g_variant_get_bytestring(path));
}

static void open_menu(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gtk_menu_button_popup(TS_TABLE_VIEW(widget)->menu_button);
}

static void on_secondary_click(TsTableView *self, int n_presses, double x, double y)
{
    if (!self->table)
        return;
    gtk_popover_set_pointing_to(self->context_menu, &(GdkRectangle){x, y, 1, 1});
    gtk_popover_popup(self->context_menu);
}

static void ts_table_view_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    TsTableView *self = TS_TABLE_VIEW(object);
    self->with_details = g_value_get_boolean(value);
    ts_table_grid_set_details(self->grid, self->with_details);
    show_order(self);
    if (self->search)
        arrange(self);
}

static void ts_table_view_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    g_value_set_boolean(value, TS_TABLE_VIEW(object)->with_details);
}

static void ts_table_view_dispose(GObject *object)
{
    TsTableView *self = TS_TABLE_VIEW(object);
    ts_work_cancel(&self->arranging);
    ts_work_cancel(&self->saving);
    ts_work_cancel(&self->copying);
    if (self->context_menu)
        gtk_widget_unparent(GTK_WIDGET(self->context_menu));
    gtk_widget_dispose_template(GTK_WIDGET(self), TS_TYPE_TABLE_VIEW);
    g_clear_pointer(&self->table, ts_table_unref);
    g_clear_pointer(&self->name, g_free);
    g_clear_pointer(&self->search, g_free);
    g_clear_pointer(&self->sort_key, g_free);
    G_OBJECT_CLASS(ts_table_view_parent_class)->dispose(object);
}

static void install_actions(GtkWidgetClass *klass)
{
    gtk_widget_class_install_property_action(klass, "table.details", "details");
    gtk_widget_class_install_action(klass, "table.sort", "s", sort_by);
    gtk_widget_class_install_action(klass, "table.copy-row", NULL, copy_row);
    gtk_widget_class_install_action(klass, "table.copy", NULL, copy_table);
    gtk_widget_class_install_action(klass, "table.copy-markdown", NULL, copy_table);
    gtk_widget_class_install_action(klass, "table.save", "s", ask_where_to_save);
    gtk_widget_class_install_action(klass, "table.write-csv", "ay", write_file);
    gtk_widget_class_install_action(klass, "table.write-json", "ay", write_file);
    gtk_widget_class_install_action(klass, "table.write-markdown", "ay", write_file);
    gtk_widget_class_install_action(klass, "table.menu", NULL, open_menu);
    gtk_widget_class_add_binding_action(klass, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy-row", NULL);
    gtk_widget_class_add_binding_action(klass, GDK_KEY_t, GDK_CONTROL_MASK | GDK_SHIFT_MASK, "table.copy",
                                        NULL);
    gtk_widget_class_add_binding_action(klass, GDK_KEY_Menu, 0, "table.menu", NULL);
    gtk_widget_class_add_binding_action(klass, GDK_KEY_F10, GDK_SHIFT_MASK, "table.menu", NULL);
}

static void ts_table_view_class_init(TsTableViewClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->set_property = ts_table_view_set_property;
    object_class->get_property = ts_table_view_get_property;
    object_class->dispose = ts_table_view_dispose;
    widget_class->map = ts_table_view_map;
    widget_class->unmap = ts_table_view_unmap;
    g_object_class_install_property(
        object_class, PROP_DETAILS,
        g_param_spec_boolean("details", NULL, NULL, FALSE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
    shown_signal =
        g_signal_new("shown", TS_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    install_actions(widget_class);

    g_type_ensure(TS_TYPE_TABLE_GRID);
    gtk_widget_class_set_template_from_resource(widget_class, TS_PANEL_RESOURCE("table-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, TsTableView, grid);
    gtk_widget_class_bind_template_child(widget_class, TsTableView, context_menu);
    gtk_widget_class_bind_template_child(widget_class, TsTableView, menu_button);
    gtk_widget_class_bind_template_child(widget_class, TsTableView, search_count);
    gtk_widget_class_bind_template_callback(widget_class, on_secondary_click);
}

static void ts_table_view_init(TsTableView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_parent(GTK_WIDGET(self->context_menu), GTK_WIDGET(self));
}
