#include "ui/bars/lane-search.h"

struct _TsLaneSearch {
    AdwBin parent;
    GtkSearchBar *bar;
    GtkEditable *entry;
    TsTimeline *timeline;
    TsSession *session;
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
    if (*text && ts_view_count_rows(self->view, 0) == 0)
        gtk_widget_add_css_class(GTK_WIDGET(self->entry), "error");
    else
        gtk_widget_remove_css_class(GTK_WIDGET(self->entry), "error");
}

static void on_mode_changed(TsLaneSearch *self)
{
    if (gtk_search_bar_get_search_mode(self->bar))
        return;
    gtk_editable_set_text(self->entry, "");
    on_text_changed(self);
    gtk_widget_grab_focus(GTK_WIDGET(self->timeline));
}

static gboolean is_named_exactly(TsLaneSearch *self, const TsRow *row, const char *text)
{
    const TsSchedule *schedule = ts_trace_schedule(ts_view_get_trace(self->view, row->side));
    gint64 tid;
    if (row->kind == TS_ROW_TASK && g_ascii_string_to_signed(text, 10, 0, G_MAXINT32, &tid, NULL))
        return schedule->tasks[row->owner.task]->tid == tid;
    return g_ascii_strcasecmp(row->title, text) == 0;
}

/* Rows that are only there as the parents of a match come before it, and a whole name beats a part of one. */
static guint find_best_row(TsLaneSearch *self, guint pane)
{
    const guint n_rows = ts_view_count_rows(self->view, pane);
    const char *text = gtk_editable_get_text(self->entry);
    guint first_leaf = TS_NO_ROW;
    for (guint i = 0; i < n_rows; i++) {
        const TsRow *row = ts_view_get_row(self->view, pane, i);
        if (row->kind == TS_ROW_GROUP)
            continue;
        if (is_named_exactly(self, row, text))
            return i;
        if (first_leaf == TS_NO_ROW && (g_str_match_string(text, row->title, FALSE) || i + 1 == n_rows ||
                                        ts_view_get_row(self->view, pane, i + 1)->depth <= row->depth))
            first_leaf = i;
    }
    return first_leaf;
}

static gboolean enter_lanes(GtkWidget *widget, GVariant *arguments, gpointer data)
{
    TsLaneSearch *self = TS_LANE_SEARCH(widget);
    on_text_changed(self);
    for (guint pane = 0; pane < ts_view_count_panes(self->view); pane++) {
        const guint index = find_best_row(self, pane);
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
    TsTarget target = TS_NO_TARGET;
    target.cpu = row->owner.cpu;
    target.task = row->owner.task;
    target.lane = lane;
    stop(self);
    ts_session_show_target(self->session, side, &target);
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

GtkWidget *ts_lane_search_new(TsTimeline *timeline)
{
    TsLaneSearch *self = g_object_new(TS_TYPE_LANE_SEARCH, NULL);
    self->timeline = timeline;
    self->session = ts_lane_area_session(ts_timeline_area(timeline, 0));
    self->view = ts_session_view(self->session);
    g_signal_connect_object(self->session, "traces-changed", G_CALLBACK(stop), self, G_CONNECT_SWAPPED);

    GtkEventController *shortcuts = gtk_shortcut_controller_new();
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(shortcuts),
                                         gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                                                          gtk_callback_action_new(on_escape, self, NULL)));
    gtk_widget_add_controller(GTK_WIDGET(timeline), shortcuts);
    return GTK_WIDGET(self);
}
