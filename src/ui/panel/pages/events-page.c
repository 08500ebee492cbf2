#include "ui/panel/pages/events-page.h"

#include "analyses/events/events.h"
#include "base/units.h"
#include "ui/panel/feedback.h"
#include "ui/panel/look.h"
#include "ui/panel/pages/plot-menu.h"
#include "ui/panel/table/table-view.h"

#include <glib/gi18n-lib.h>

typedef struct {
    GArray *matches; /* of the last filter that was sound; NULL for every event */
    GError *error;   /* in the present filter */
    TsFilterSpot spot;
} Side;

struct _TsEventsPage {
    TsPage parent;
    GtkEditable *entry;
    GtkLabel *count;
    GtkLabel *problem;
    GtkPopover *plot_popover;
    TsTableView *table;

    Side sides[TS_N_SIDES];
    gboolean is_leading;     /* a row of this page is moving the timeline */
    GCancellable *searching; /* goes on out of sight, since the timeline shows its matches */
};

G_DEFINE_FINAL_TYPE(TsEventsPage, ts_events_page, TS_TYPE_PAGE)

static TsView *view_of(TsEventsPage *self)
{
    return ts_session_view(ts_page_session(self));
}

static TsTableGrid *grid_of(TsEventsPage *self)
{
    return ts_table_view_get_grid(self->table);
}

/* Following the timeline. */

/* NULL unless the table is the one for the present side, with rows. */
static TsTable *current_table(TsEventsPage *self)
{
    TsTable *table = ts_table_grid_get_table(grid_of(self));
    return table && ts_table_trace(table) == ts_page_trace(self) && ts_table_n_rows(table) > 0 ? table : NULL;
}

/* The first row at or after `time`, or else the last. */
static guint row_at_time(const TsTable *table, gint64 time)
{
    guint low = 0;
    guint high = ts_table_n_rows(table) - 1;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (ts_table_target(table, middle).range.begin < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void follow_range(TsEventsPage *self)
{
    TsTable *table = current_table(self);
    if (!table || self->is_leading || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    gint64 begin, end;
    ts_session_get_range(ts_page_session(self), ts_page_side(self), &begin, &end);
    guint selected = ts_table_grid_get_selected(grid_of(self));
    gint64 selected_time = selected == TS_NO_ROW ? TS_NO_TIME : ts_table_target(table, selected).range.begin;
    if (selected_time >= begin && selected_time <= end)
        ts_table_grid_reveal(grid_of(self), selected);
    else
        ts_table_grid_scroll_to(grid_of(self), row_at_time(table, begin));
}

/* The selection's start, or else the moment last clicked. */
static void follow_cursor(TsEventsPage *self)
{
    TsTable *table = current_table(self);
    gint64 time, end;
    if (!ts_session_get_selection(ts_page_session(self), ts_page_side(self), &time, &end))
        time = ts_session_cursor(ts_page_session(self), ts_page_side(self));
    if (!table || self->is_leading || time == TS_NO_TIME)
        return;
    guint row = row_at_time(table, time);
    ts_table_grid_select(grid_of(self), row);
    ts_table_grid_reveal(grid_of(self), row);
}

static void on_row_picked(TsEventsPage *self, TsTableGrid *grid)
{
    TsTable *table = current_table(self);
    if (!table)
        return;
    TsTarget target = ts_table_target(table, ts_table_grid_get_selected(grid));
    self->is_leading = TRUE;
    ts_session_step_to(ts_page_session(self), ts_page_side(self), &target);
    self->is_leading = FALSE;
}

/* The filter. */

static char *describe_count(TsEventsPage *self, const Side *side)
{
    if (self->searching)
        return g_strdup(_("Searching…"));
    guint count = side->matches ? side->matches->len : ts_trace_store(ts_page_trace(self))->n_events;
    g_autofree char *number = ts_format_count(count);
    return g_strdup_printf(side->matches ? g_dngettext(GETTEXT_PACKAGE, "%s match", "%s matches", count)
                                         : g_dngettext(GETTEXT_PACKAGE, "%s event", "%s events", count),
                           number);
}

static void add_attribute(PangoAttrList *attributes, PangoAttribute *attribute, guint start, guint end)
{
    attribute->start_index = start;
    attribute->end_index = end;
    pango_attr_list_insert(attributes, attribute);
}

/* `spot` may be NULL. One at the very end, where something is lacking, marks the last character. */
static void mark_spot(TsEventsPage *self, const TsFilterSpot *spot)
{
    const char *text = gtk_editable_get_text(self->entry);
    gsize length = strlen(text);
    g_autoptr(PangoAttrList) marks = pango_attr_list_new();
    if (spot && length > 0) {
        guint start = MIN(spot->offset, g_utf8_prev_char(text + length) - text);
        guint end = MAX(spot->offset + spot->length, start + 1);
        add_attribute(marks, pango_attr_underline_new(PANGO_UNDERLINE_ERROR), start, end);
        add_attribute(marks, pango_attr_underline_color_new(0xe0e0, 0x1b1b, 0x2424), start, end);
        add_attribute(marks, pango_attr_background_new(0xe0e0, 0x1b1b, 0x2424), start, end);
        add_attribute(marks, pango_attr_background_alpha_new(0x3000), start, end);
    }
    gtk_text_set_attributes(GTK_TEXT(gtk_editable_get_delegate(self->entry)), marks);
}

static void show_status(TsEventsPage *self)
{
    const Side *side = &self->sides[ts_page_side(self)];
    g_autofree char *count = describe_count(self, side);
    gtk_label_set_text(self->count, count);
    ts_label_set_printable(self->problem, side->error ? side->error->message : "");
    gtk_widget_set_visible(GTK_WIDGET(self->problem), side->error != NULL);
    gtk_accessible_update_state(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_STATE_INVALID,
                                side->error ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
    mark_spot(self, side->error ? &side->spot : NULL);
}

static void set_matches(TsEventsPage *self, guint side, GArray *matches)
{
    if (self->sides[side].matches == matches)
        return;
    g_clear_pointer(&self->sides[side].matches, g_array_unref);
    self->sides[side].matches = matches ? g_array_ref(matches) : NULL;
    ts_view_set_matches(view_of(self), side, matches);
    ts_page_invalidate(self);
}

typedef struct {
    TsTrace *traces[TS_N_SIDES];
    TsFilter *filters[TS_N_SIDES];
    GArray *matches[TS_N_SIDES];
} Search;

static void search_run(gpointer data, GCancellable *cancellable)
{
    Search *search = data;
    for (guint side = 0; side < TS_N_SIDES; side++)
        if (search->filters[side])
            search->matches[side] = ts_filter_run(search->filters[side], NULL, cancellable);
}

static void search_done(gpointer owner, gpointer data)
{
    Search *search = data;
    for (guint side = 0; side < TS_N_SIDES; side++)
        if (search->matches[side])
            set_matches(owner, side, search->matches[side]);
    show_status(owner);
}

static void search_free(gpointer data)
{
    Search *search = data;
    for (guint side = 0; side < TS_N_SIDES; side++) {
        g_clear_pointer(&search->matches[side], g_array_unref);
        g_clear_pointer(&search->filters[side], ts_filter_free);
        g_clear_object(&search->traces[side]);
    }
    g_free(search);
}

static void start_search(TsEventsPage *self)
{
    static const TsWorkType work = {search_run, search_done, search_free};
    const char *text = ts_view_get_filter(view_of(self));
    if (!g_str_equal(text, gtk_editable_get_text(self->entry)))
        gtk_editable_set_text(self->entry, text);

    gboolean is_blank = text[strspn(text, " \t")] == '\0';
    Search *search = g_new0(Search, 1);
    for (guint i = 0; i < ts_session_n_traces(ts_page_session(self)); i++) {
        Side *side = &self->sides[i];
        g_clear_error(&side->error);
        search->traces[i] = g_object_ref(ts_session_trace(ts_page_session(self), i));
        if (is_blank)
            set_matches(self, i, NULL);
        else
            search->filters[i] = ts_filter_new(search->traces[i], text, &side->spot, &side->error);
    }
    if (search->filters[0] || search->filters[1]) {
        ts_work_start(&self->searching, &work, search, self);
    } else {
        ts_work_cancel(&self->searching);
        search_free(search);
    }
    show_status(self);
}

static void apply_entry(TsEventsPage *self)
{
    if (!g_str_equal(gtk_editable_get_text(self->entry), ts_view_get_filter(view_of(self))))
        ts_view_set_filter(view_of(self), gtk_editable_get_text(self->entry));
}

static void on_entry_activated(TsEventsPage *self)
{
    apply_entry(self);
    if (!self->sides[ts_page_side(self)].error)
        gtk_widget_grab_focus(GTK_WIDGET(grid_of(self)));
}

static void on_stop_search(TsEventsPage *self)
{
    gtk_editable_set_text(self->entry, "");
}

static void on_plot_popover_shown(TsEventsPage *self)
{
    TsTable *table = current_table(self);
    guint row = ts_table_grid_get_selected(grid_of(self));
    g_auto(GStrv) fields =
        table && row != TS_NO_ROW
            ? ts_events_plottable_fields(ts_page_trace(self), ts_table_target(table, row).event)
            : NULL;
    gtk_popover_set_child(self->plot_popover,
                          ts_plot_menu_new(ts_page_session(self), (const char *const *)fields));
}

static void ts_events_page_refresh(TsPage *page)
{
    TsEventsPage *self = TS_EVENTS_PAGE(page);
    g_autoptr(TsTable) table = ts_events_table(ts_page_trace(self), self->sides[ts_page_side(self)].matches);
    ts_table_view_set_table(self->table, table, "events");
    show_status(self);
    follow_cursor(self);
    follow_range(self);
}

static void ts_events_page_map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(ts_events_page_parent_class)->map(widget);
    follow_range(TS_EVENTS_PAGE(widget));
}

static gboolean ts_events_page_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(TS_EVENTS_PAGE(widget)->entry));
}

static void ts_events_page_constructed(GObject *object)
{
    TsEventsPage *self = TS_EVENTS_PAGE(object);
    G_OBJECT_CLASS(ts_events_page_parent_class)->constructed(object);
    ts_page_watch(self, "range-changed", G_CALLBACK(follow_range));
    ts_page_watch(self, "cursor-changed", G_CALLBACK(follow_cursor));
    ts_page_watch(self, "selection-changed", G_CALLBACK(follow_cursor));
    ts_page_watch(self, "filter-changed", G_CALLBACK(start_search));
    g_signal_connect_object(grid_of(self), "row-picked", G_CALLBACK(on_row_picked), self, G_CONNECT_SWAPPED);
    start_search(self);
}

static void ts_events_page_dispose(GObject *object)
{
    TsEventsPage *self = TS_EVENTS_PAGE(object);
    ts_work_cancel(&self->searching);
    for (guint side = 0; side < TS_N_SIDES; side++) {
        g_clear_pointer(&self->sides[side].matches, g_array_unref);
        g_clear_error(&self->sides[side].error);
    }
    gtk_widget_dispose_template(GTK_WIDGET(self), TS_TYPE_EVENTS_PAGE);
    G_OBJECT_CLASS(ts_events_page_parent_class)->dispose(object);
}

static void ts_events_page_class_init(TsEventsPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->constructed = ts_events_page_constructed;
    G_OBJECT_CLASS(klass)->dispose = ts_events_page_dispose;
    widget_class->map = ts_events_page_map;
    widget_class->grab_focus = ts_events_page_grab_focus;
    TS_PAGE_CLASS(klass)->refresh = ts_events_page_refresh;

    g_type_ensure(TS_TYPE_TABLE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TS_PANEL_RESOURCE("events-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, TsEventsPage, entry);
    gtk_widget_class_bind_template_child(widget_class, TsEventsPage, count);
    gtk_widget_class_bind_template_child(widget_class, TsEventsPage, problem);
    gtk_widget_class_bind_template_child(widget_class, TsEventsPage, plot_popover);
    gtk_widget_class_bind_template_child(widget_class, TsEventsPage, table);
    gtk_widget_class_bind_template_callback(widget_class, apply_entry);
    gtk_widget_class_bind_template_callback(widget_class, on_entry_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_stop_search);
    gtk_widget_class_bind_template_callback(widget_class, on_plot_popover_shown);
}

static void ts_events_page_init(TsEventsPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
