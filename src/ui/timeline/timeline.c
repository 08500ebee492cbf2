#include "ui/timeline/timeline.h"

#include "ui/timeline/marker-editor.h"
#include "ui/timeline/pointer.h"
#include "ui/timeline/row-actions.h"
#include "ui/timeline/strip.h"
#include "view/shown-signals.h"

#include <glib/gi18n-lib.h>

struct _TsTimeline {
    GtkBox parent;
    TsView *view;
    GtkWidget *panes[TS_N_SIDES];
    TsLaneArea *areas[TS_N_SIDES];
    guint active;
    GtkWidget *menu;
    GtkWidget *marker_editor;
};

G_DEFINE_FINAL_TYPE(TsTimeline, ts_timeline, GTK_TYPE_BOX)

TsLaneArea *ts_timeline_area(TsTimeline *self, guint pane)
{
    return self->areas[pane];
}

TsLaneArea *ts_timeline_active_area(TsTimeline *self)
{
    return self->areas[self->active < ts_view_count_panes(self->view) ? self->active : 0];
}

static TsTimeline *timeline_of(TsLaneArea *area)
{
    return TS_TIMELINE(gtk_widget_get_ancestor(GTK_WIDGET(area), TS_TYPE_TIMELINE));
}

static void point_popover(TsLaneArea *area, GtkWidget *popover, double x, double y)
{
    gtk_widget_translate_coordinates(GTK_WIDGET(area), gtk_widget_get_parent(popover), x, y, &x, &y);
    gtk_popover_set_pointing_to(GTK_POPOVER(popover), &(GdkRectangle){(int)x, (int)y, 1, 1});
}

static void add_item(GMenu *section, const char *label, const char *action, const char *key)
{
    g_autoptr(GMenuItem) item = g_menu_item_new(label, action);
    g_menu_item_set_attribute(item, "accel", "s", key);
    g_menu_append_item(section, item);
}

static GMenu *add_section(GMenu *menu)
{
    g_autoptr(GMenu) section = g_menu_new();
    g_menu_append_section(menu, NULL, G_MENU_MODEL(section));
    return section;
}

static void add_row_items(GMenu *section, const TsRow *row)
{
    if (row->kind == TS_ROW_PATH) {
        add_item(section, _("C_lose Critical Path"), "timeline.hide", "h");
        return;
    }
    if (ts_row_command(row))
        add_item(section, _("_Copy Command"), "timeline.activate", "Return");
    if (ts_row_wanted_option(row))
        add_item(section, _("_Enter Values"), "timeline.activate", "Return");
    if (row->is_expandable)
        add_item(section, row->is_expanded ? _("C_ollapse") : _("_Expand"), "timeline.expand", "space");
    add_item(section, row->is_pinned ? _("Un_pin") : _("_Pin to Top"), "timeline.pin", "p");
    add_item(section, _("_Hide"), "timeline.hide", "h");
    add_item(section, _("Move _Up"), "timeline.move-up", "<Alt>Up");
    add_item(section, _("Move _Down"), "timeline.move-down", "<Alt>Down");
    add_item(section, _("Make _Taller"), "timeline.taller", "<Control>Down");
    add_item(section, _("Make _Shorter"), "timeline.shorter", "<Control>Up");
}

static void add_signals_item(GMenu *section, TsLaneArea *area)
{
    TsView *view = ts_lane_area_view(area);
    const TsSubject subject = ts_rows_find_signals_subject(area);
    if (ts_view_can_show_signals(view, ts_lane_area_side(area), subject))
        add_item(section,
                 ts_view_shows_signals(view, ts_lane_area_side(area), subject) ? _("Close Si_gnals")
                                                                               : _("Show Si_gnals"),
                 "timeline.signals", "u");
}

void ts_timeline_show_menu(TsLaneArea *area, double x, double y)
{
    TsTimeline *self = timeline_of(area);
    g_autoptr(GMenu) menu = g_menu_new();
    GMenu *task = add_section(menu);
    add_item(task, _("Show Crit_ical Path"), "timeline.path", "c");
    add_signals_item(task, area);
    if (ts_view_get_picked(self->view, ts_lane_area_side(area)) != TS_NO_TASK) {
        add_item(task, _("Go _Back to Waker"), "timeline.waker", "b");
        add_item(task, _("_Next Run"), "timeline.next-run", "n");
        add_item(task, _("Pre_vious Run"), "timeline.previous-run", "<Shift>n");
    }
    GMenu *time = add_section(menu);
    add_item(time, _("Zoom to _Fit"), "timeline.fit", "f");
    add_item(time, _("Add _Marker…"), "timeline.mark-with-note", "<Shift>m");
    if (ts_lane_area_focus_row(area))
        add_row_items(add_section(menu), ts_lane_area_focus_row(area));

    ts_lane_area_clear_hover(area);
    gtk_popover_menu_set_menu_model(GTK_POPOVER_MENU(self->menu), G_MENU_MODEL(menu));
    point_popover(area, self->menu, x, y);
    gtk_popover_popup(GTK_POPOVER(self->menu));
}

void ts_timeline_edit_marker(TsLaneArea *area, TsSide side, guint index)
{
    TsTimeline *self = timeline_of(area);
    const TsFrame frame = ts_lane_area_frame(area);
    const gint64 time = g_array_index(ts_view_get_markers(self->view, side), TsMarker, index).time;
    const double x = ts_frame_x_of(&frame, side, time);
    point_popover(area, self->marker_editor, CLAMP(x, frame.label_width, frame.width - 1), -1);
    ts_marker_editor_edit(TS_MARKER_EDITOR(self->marker_editor), self->view, side, index);
}

static gboolean ts_timeline_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(ts_timeline_active_area(TS_TIMELINE(widget))));
}

static void on_popover_closed(GtkPopover *popover, GtkWidget *timeline)
{
    gtk_widget_grab_focus(timeline);
}

static void activate_pane(TsTimeline *self, GtkEventController *controller)
{
    if (!gtk_widget_get_visible(self->menu) && !gtk_widget_get_visible(self->marker_editor))
        self->active = gtk_event_controller_get_widget(controller) == self->panes[TS_SIDE_B];
}

static void on_pointer_moved(GtkEventController *motion, double x, double y, TsTimeline *self)
{
    activate_pane(self, motion);
}

static void on_focus_entered(GtkEventController *focus, TsTimeline *self)
{
    activate_pane(self, focus);
}

/* A pane that has followed as far as its rows go must not pull the longer one back. */
static void on_scrolled(GtkAdjustment *scrolled, TsTimeline *self)
{
    const double value = gtk_adjustment_get_value(scrolled);
    const double most = gtk_adjustment_get_upper(scrolled) - gtk_adjustment_get_page_size(scrolled);
    for (guint pane = 0; ts_view_get_linked(self->view) && pane < ts_view_count_panes(self->view); pane++) {
        GtkAdjustment *other = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->areas[pane]));
        if (value < most || gtk_adjustment_get_value(other) < value)
            gtk_adjustment_set_value(other, value);
    }
}

static void watch_pane(TsTimeline *self, GtkWidget *pane)
{
    GtkEventController *motion = gtk_event_controller_motion_new();
    g_signal_connect(motion, "enter", G_CALLBACK(on_pointer_moved), self);
    g_signal_connect(motion, "motion", G_CALLBACK(on_pointer_moved), self);
    gtk_widget_add_controller(pane, motion);

    GtkEventController *focus = gtk_event_controller_focus_new();
    g_signal_connect(focus, "enter", G_CALLBACK(on_focus_entered), self);
    gtk_widget_add_controller(pane, focus);
}

static GtkWidget *new_pane(TsTimeline *self, TsLaneArea *area)
{
    GtkWidget *overview = ts_strip_new(area, ts_paint_overview, TS_OVERVIEW_HEIGHT, _("Whole trace"));
    GtkWidget *ruler = ts_strip_new(area, ts_paint_ruler, TS_RULER_HEIGHT, _("Time ruler"));
    GtkWidget *scroller =
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "vscrollbar-policy",
                     GTK_POLICY_ALWAYS, "vexpand", TRUE, "child", area, NULL);
    GtkWidget *pane = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_widget_add_css_class(pane, "pane");
    gtk_box_append(GTK_BOX(pane), overview);
    gtk_box_append(GTK_BOX(pane), ruler);
    gtk_box_append(GTK_BOX(pane), scroller);

    ts_pointer_attach_overview(overview, area);
    ts_pointer_attach(ruler, area);
    ts_pointer_attach(GTK_WIDGET(area), area);
    ts_pointer_attach_wheel(pane, area);
    watch_pane(self, pane);
    g_signal_connect_object(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(area)), "value-changed",
                            G_CALLBACK(on_scrolled), self, G_CONNECT_DEFAULT);
    return pane;
}

static void on_view_changed(TsTimeline *self, TsViewChanges changes)
{
    if (!(changes & (TS_CHANGED_TRACES | TS_CHANGED_ARRANGEMENT)))
        return;
    const gboolean is_stacked = ts_view_get_arrangement(self->view) == TS_ARRANGE_STACKED;
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self),
                                   is_stacked ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
    gtk_widget_set_visible(self->panes[TS_SIDE_B], ts_view_count_panes(self->view) > 1);
    if (changes & TS_CHANGED_TRACES)
        for (guint pane = 0; pane < TS_N_SIDES; pane++)
            gtk_adjustment_set_value(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->areas[pane])), 0);
}

static void ts_timeline_class_init(TsTimelineClass *class)
{
    GTK_WIDGET_CLASS(class)->grab_focus = ts_timeline_grab_focus;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "timeline");
}

static GtkWidget *adopt_popover(TsTimeline *self, GtkWidget *popover)
{
    gtk_box_append(GTK_BOX(self), popover);
    g_signal_connect(popover, "closed", G_CALLBACK(on_popover_closed), self);
    return popover;
}

static void ts_timeline_init(TsTimeline *self)
{
    g_object_set(self, "homogeneous", TRUE, "spacing", 1, "hexpand", TRUE, "vexpand", TRUE, NULL);
    /* Time runs to the right in every language. */
    gtk_widget_set_direction(GTK_WIDGET(self), GTK_TEXT_DIR_LTR);
    self->menu = adopt_popover(
        self, g_object_new(GTK_TYPE_POPOVER_MENU, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL));
    self->marker_editor = adopt_popover(self, g_object_new(TS_TYPE_MARKER_EDITOR, NULL));
}

TsTimeline *ts_timeline_new(TsView *view)
{
    TsTimeline *self = g_object_new(TS_TYPE_TIMELINE, NULL);
    self->view = view;
    for (guint pane = 0; pane < TS_N_SIDES; pane++) {
        self->areas[pane] = ts_lane_area_new(view, pane);
        self->panes[pane] = new_pane(self, self->areas[pane]);
        gtk_box_append(GTK_BOX(self), self->panes[pane]);
    }
    g_signal_connect_object(self->view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    on_view_changed(self, TS_CHANGED_TRACES);
    return self;
}
