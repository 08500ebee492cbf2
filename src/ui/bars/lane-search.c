#include "ui/bars/lane-search.h"

#include "ui/look.h"
#include "view/targets.h"

struct _TsLaneSearch {
    AdwBin parent;
    GtkSearchBar *bar;
    GtkEditable *entry;
    TsTimeline *timeline;
    TsView *view;
};

G_DEFINE_FINAL_TYPE(TsLaneSearch, ts_lane_search, ADW_TYPE_BIN)

void ts_lane_search_start(TsLaneSearch *self)
{
    gtk_search_bar_set_search_mode(self->bar, TRUE);
    gtk_widget_grab_focus(GTK_WIDGET(self->entry));
}

static void stop(TsLaneSearch *self)
{
    gtk_search_bar_set_search_mode(self->bar, FALSE);
}

static void on_text_changed(TsLaneSearch *self)
{
    const char *text = gtk_editable_get_text(self->entry);
    ts_view_search_rows(self->view, text);
    ts_look_set_class(self->entry, "error",
                      *text && ts_view_get_height(self->view, 0) == ts_view_get_fixed_height(self->view, 0));
}

static void on_mode_changed(TsLaneSearch *self)
{
    if (gtk_search_bar_get_search_mode(self->bar))
        return;
    gtk_editable_set_text(self->entry, "");
    on_text_changed(self);
    gtk_widget_grab_focus(GTK_WIDGET(self->timeline));
}

static gboolean enter_lanes(GtkWidget *widget, GVariant *arguments, gpointer data)
{
    TsLaneSearch *self = TS_LANE_SEARCH(widget);
    on_text_changed(self);
    for (guint pane = 0; pane < ts_view_count_panes(self->view); pane++) {
        const guint index = ts_view_find_best_row(self->view, pane);
        if (index != TS_NO_ROW) {
            ts_lane_area_go_to_row(ts_timeline_area(self->timeline, pane), index);
            return gtk_widget_grab_focus(GTK_WIDGET(ts_timeline_area(self->timeline, pane)));
        }
    }
    return FALSE;
}

/* Ends the search at its best match. A task is picked, which gives it a row among the CPUs. */
static void on_activate(TsLaneSearch *self)
{
    if (!enter_lanes(GTK_WIDGET(self), NULL, NULL))
        return;
    const TsRow *row =
        ts_lane_area_focus_row(TS_LANE_AREA(gtk_root_get_focus(gtk_widget_get_root(GTK_WIDGET(self)))));
    const TsSide side = row->side;
    g_autofree char *lane = row->kind == TS_ROW_LANE ? g_strdup(row->lane->name) : NULL;
    const TsTarget target = TS_ROW_TARGET(row->owner.cpu, row->owner.task, lane);
    stop(self);
    ts_view_show_target(self->view, side, &target, NULL);
}

static void ts_lane_search_class_init(TsLaneSearchClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/timeslice/Timeslice/lane-search.ui");
    gtk_widget_class_bind_template_child(widget_class, TsLaneSearch, bar);
    gtk_widget_class_bind_template_child(widget_class, TsLaneSearch, entry);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_Down, 0, enter_lanes, NULL);
}

static void ts_lane_search_init(TsLaneSearch *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_search_bar_connect_entry(self->bar, self->entry);
    g_signal_connect_swapped(self->entry, "search-changed", G_CALLBACK(on_text_changed), self);
    g_signal_connect_swapped(self->entry, "activate", G_CALLBACK(on_activate), self);
    g_signal_connect_swapped(self->bar, "notify::search-mode-enabled", G_CALLBACK(on_mode_changed), self);
}

/* Escape in the lanes ends a search before it clears anything else. */
static gboolean on_escape(GtkWidget *timeline, GVariant *arguments, gpointer search)
{
    TsLaneSearch *self = search;
    const gboolean was_searching = gtk_search_bar_get_search_mode(self->bar);
    stop(self);
    return was_searching;
}

static void on_view_changed(TsLaneSearch *self, TsViewChanges changes)
{
    if (changes & TS_CHANGED_TRACES)
        stop(self);
}

GtkWidget *ts_lane_search_new(TsTimeline *timeline)
{
    TsLaneSearch *self = g_object_new(TS_TYPE_LANE_SEARCH, NULL);
    self->timeline = timeline;
    self->view = ts_lane_area_view(ts_timeline_area(timeline, 0));
    g_signal_connect_object(self->view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);

    GtkEventController *shortcuts = gtk_shortcut_controller_new();
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(shortcuts),
                                         gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                                                          gtk_callback_action_new(on_escape, self, NULL)));
    gtk_widget_add_controller(GTK_WIDGET(timeline), shortcuts);
    return GTK_WIDGET(self);
}
