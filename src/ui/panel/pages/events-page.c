#include "ui/panel/pages/events-page.h"

#include "base/ordering.h"
#include "base/units.h"
#include "ui/feedback.h"
#include "ui/look.h"
#include "ui/panel/pages/completion-popup.h"
#include "ui/panel/pages/pick-list.h"
#include "ui/panel/pages/plot-menu.h"
#include "ui/panel/table/table-view.h"
#include "view/event-search.h"
#include "view/inspection.h"
#include "view/targets.h"

#include <glib/gi18n-lib.h>

struct _TsEventsPage {
    TsPage parent;
    GtkBox *pick_lists;
    GtkWidget *entry_holder;
    GtkEditable *entry;
    GtkWidget *completions;
    GtkLabel *count;
    GtkLabel *problem;
    GtkPopover *plot_popover;
    TsTableView *table;
};

G_DEFINE_FINAL_TYPE(TsEventsPage, ts_events_page, TS_TYPE_PAGE)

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

/* The row of the first listed event from `event` on, or else of the last. A list that is both sorted and
 * narrowed by the search may not have it: TS_NO_ROW. */
static guint find_row(TsEventsPage *self, guint32 event)
{
    TsTable *table = current_table(self);
    if (!ts_table_view_is_sorted(self->table))
        return TS_BISECT(row, 0, ts_table_n_rows(table) - 1, ts_table_target(table, row).event < event);
    const TsMatches *matches = ts_view_get_matches(ts_page_view(self), ts_page_side(self));
    return ts_table_place_of(
        table, matches ? TS_BISECT(i, 0, matches->len, g_array_index(matches, guint32, i) < event) : event);
}

static guint32 event_at_time(TsEventsPage *self, gint64 time)
{
    return ts_store_find_time(ts_trace_store(ts_page_trace(self)), time);
}

/* A sorted list stays where it is, since a time has no one place in it. */
static void follow_range(TsEventsPage *self)
{
    TsTable *table = current_table(self);
    if (!table || !gtk_widget_get_mapped(GTK_WIDGET(self)) || ts_table_view_is_sorted(self->table))
        return;
    const TsRange visible = ts_view_get_range(ts_page_view(self), ts_page_side(self));
    guint selected = ts_table_grid_get_selected(grid_of(self));
    gint64 selected_time = selected == TS_NO_ROW ? TS_NO_TIME : ts_table_target(table, selected).range.begin;
    if (selected_time >= visible.begin && selected_time <= visible.end)
        ts_table_grid_reveal(grid_of(self), selected);
    else
        ts_table_grid_scroll_to(grid_of(self), find_row(self, event_at_time(self, visible.begin)));
}

/* Selects the inspected event if it lies at the start of what is emphasised, and else the first from there on.
 */
static void select_emphasised(TsEventsPage *self)
{
    TsView *view = ts_page_view(self);
    const TsInspected *inspected = ts_view_get_inspected(view);
    TsRange emphasis;
    if (!current_table(self) || !ts_view_get_emphasis(view, ts_page_side(self), &emphasis))
        return;
    const gboolean is_exact = inspected && inspected->side == ts_page_side(self) &&
                              inspected->target.event != TS_NO_EVENT &&
                              inspected->target.range.begin == emphasis.begin;
    ts_table_grid_select(grid_of(self), find_row(self, is_exact ? inspected->target.event
                                                                : event_at_time(self, emphasis.begin)));
}

static void follow_cursor(TsEventsPage *self)
{
    select_emphasised(self);
    ts_table_grid_reveal(grid_of(self), ts_table_grid_get_selected(grid_of(self)));
}

/* A new order is shown from its top. */
static void on_table_shown(TsEventsPage *self)
{
    select_emphasised(self);
    follow_range(self);
}

static void on_row_picked(TsEventsPage *self, TsTableGrid *grid)
{
    TsTable *table = current_table(self);
    if (!table)
        return;
    TsTarget target = ts_table_target(table, ts_table_grid_get_selected(grid));
    ts_view_step_to(ts_page_view(self), ts_page_side(self), &target, self);
}

/* The filter. */

static char *describe_count(TsEventsPage *self)
{
    const TsMatches *matches = ts_view_get_matches(ts_page_view(self), ts_page_side(self));
    if (ts_view_is_searching(ts_page_view(self)))
        return g_strdup(_("Searching…"));
    guint count = matches ? matches->len : ts_trace_store(ts_page_trace(self))->n_events;
    g_autofree char *number = ts_format_count(count);
    return g_strdup_printf(
        matches ? ngettext("%s match", "%s matches", count) : ngettext("%s event", "%s events", count), number);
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
    const TsFilterProblem *problem = ts_view_get_filter_problem(ts_page_view(self), ts_page_side(self));
    g_autofree char *count = describe_count(self);
    gtk_label_set_text(self->count, count);
    ts_label_set_printable(self->problem, problem->error ? problem->error->message : "");
    /* A name that is still being completed is no mistake yet. */
    const gboolean is_wrong = problem->error && !gtk_widget_get_visible(self->completions);
    gtk_widget_set_visible(GTK_WIDGET(self->problem), is_wrong);
    gtk_accessible_update_state(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_STATE_INVALID,
                                is_wrong ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
    mark_spot(self, is_wrong ? &problem->spot : NULL);
}

/* It goes on out of sight, since the timeline shows its matches. */
static void start_search(TsPage *page)
{
    TsEventsPage *self = TS_EVENTS_PAGE(page);
    const char *text = ts_view_get_filter(ts_page_view(self));
    if (!g_str_equal(text, gtk_editable_get_text(self->entry)))
        gtk_editable_set_text(self->entry, text);
    ts_view_search_events(ts_page_view(self));
    show_status(self);
}

/* The popup also closes when the page goes, which may be after its trace. */
static void on_completions_toggled(TsEventsPage *self)
{
    if (self->completions && ts_page_trace(self))
        show_status(self);
}

static void ts_events_page_set_up(TsPage *page)
{
    TsEventsPage *self = TS_EVENTS_PAGE(page);
    for (TsPickKind kind = 0; kind < TS_N_PICK_KINDS; kind++)
        gtk_box_append(self->pick_lists, ts_pick_list_new(page, kind));
    self->completions = ts_completion_popup_new(page, self->entry_holder, self->entry);
    g_signal_connect_object(self->completions, "notify::visible", G_CALLBACK(on_completions_toggled), self,
                            G_CONNECT_SWAPPED);
    start_search(page);
}

static void apply_entry(TsEventsPage *self)
{
    ts_view_set_filter(ts_page_view(self), gtk_editable_get_text(self->entry));
}

static void on_entry_activated(TsEventsPage *self)
{
    apply_entry(self);
    if (!ts_view_get_filter_problem(ts_page_view(self), ts_page_side(self))->error)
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
                          ts_plot_menu_new(ts_page_view(self), (const char *const *)fields));
}

static void ts_events_page_refresh(TsPage *page)
{
    TsEventsPage *self = TS_EVENTS_PAGE(page);
    g_autoptr(TsTable) table =
        ts_events_table(ts_page_trace(self), ts_view_get_matches(ts_page_view(self), ts_page_side(self)));
    ts_table_set_colouring(table, ts_view_get_colouring(ts_page_view(self)));
    ts_table_view_set_table(self->table, table, "events");
    show_status(self);
}

static void ts_events_page_view_changed(TsPage *page, TsViewChanges changes, gboolean is_own)
{
    TsEventsPage *self = TS_EVENTS_PAGE(page);
    if ((changes & TS_CHANGED_RANGE) && !is_own)
        follow_range(self);
    if ((changes & (TS_CHANGED_SELECTION | TS_CHANGED_HIGHLIGHT | TS_CHANGED_CURSOR | TS_CHANGED_PAGE)) &&
        !is_own)
        follow_cursor(self);
    if (changes & TS_CHANGED_FILTER)
        start_search(page);
    if (changes & TS_CHANGED_MATCHES)
        ts_page_invalidate(self);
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

static void ts_events_page_dispose(GObject *object)
{
    g_clear_pointer(&TS_EVENTS_PAGE(object)->completions, gtk_widget_unparent);
    gtk_widget_dispose_template(GTK_WIDGET(object), TS_TYPE_EVENTS_PAGE);
    G_OBJECT_CLASS(ts_events_page_parent_class)->dispose(object);
}

static void ts_events_page_class_init(TsEventsPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = ts_events_page_dispose;
    widget_class->map = ts_events_page_map;
    widget_class->grab_focus = ts_events_page_grab_focus;
    TS_PAGE_CLASS(klass)->set_up = ts_events_page_set_up;
    TS_PAGE_CLASS(klass)->refresh = ts_events_page_refresh;
    TS_PAGE_CLASS(klass)->view_changed = ts_events_page_view_changed;

    g_type_ensure(TS_TYPE_TABLE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TS_PANEL_RESOURCE("events-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, TsEventsPage, pick_lists);
    gtk_widget_class_bind_template_child(widget_class, TsEventsPage, entry_holder);
    gtk_widget_class_bind_template_child(widget_class, TsEventsPage, entry);
    gtk_widget_class_bind_template_child(widget_class, TsEventsPage, count);
    gtk_widget_class_bind_template_child(widget_class, TsEventsPage, problem);
    gtk_widget_class_bind_template_child(widget_class, TsEventsPage, plot_popover);
    gtk_widget_class_bind_template_child(widget_class, TsEventsPage, table);
    gtk_widget_class_bind_template_callback(widget_class, on_table_shown);
    gtk_widget_class_bind_template_callback(widget_class, apply_entry);
    gtk_widget_class_bind_template_callback(widget_class, on_entry_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_stop_search);
    gtk_widget_class_bind_template_callback(widget_class, on_plot_popover_shown);
}

static void ts_events_page_init(TsEventsPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_object(grid_of(self), "row-picked", G_CALLBACK(on_row_picked), self, G_CONNECT_SWAPPED);
}
