#include "ui/details/details-split.h"

#include "ui/details/details-pane.h"
#include "view/inspection.h"

#define PANE_WIDTH 330

/* What one timeline, or two side by side, must keep beside the pane. */
#define NARROWEST_TIMELINE 600
#define NARROWEST_PAIR 1000

typedef enum {
    PANE_CLOSED, /* until the next thing is inspected */
    PANE_OPEN,   /* while there is room */
    PANE_KEPT_CLOSED,
    PANE_KEPT_OPEN, /* although there is no room */
} PaneState;

struct _TsDetailsSplit {
    GtkWidget parent;
    TsView *view;
    GtkWidget *paned;
    GtkWidget *pane;
    PaneState state;
    guint refit; /* an idle source */
};

G_DEFINE_FINAL_TYPE(TsDetailsSplit, ts_details_split, GTK_TYPE_WIDGET)

static GParamSpec *shows_details;

static gboolean has_room(TsDetailsSplit *self)
{
    const gboolean is_pair =
        ts_view_get_arrangement(self->view) == TS_ARRANGE_SIDE_BY_SIDE && ts_view_count_panes(self->view) > 1;
    return gtk_widget_get_width(GTK_WIDGET(self)) >=
           (is_pair ? NARROWEST_PAIR : NARROWEST_TIMELINE) + PANE_WIDTH;
}

static gboolean should_show(TsDetailsSplit *self)
{
    return self->state == PANE_KEPT_OPEN || (self->state == PANE_OPEN && has_room(self));
}

static void set_state(TsDetailsSplit *self, PaneState state)
{
    self->state = state == PANE_KEPT_OPEN && has_room(self) ? PANE_OPEN : state;
    if (should_show(self) == gtk_widget_get_visible(self->pane))
        return;
    if (gtk_widget_get_focus_child(self->paned) == self->pane)
        gtk_widget_grab_focus(gtk_paned_get_start_child(GTK_PANED(self->paned)));
    gtk_widget_set_visible(self->pane, should_show(self));
    g_object_notify_by_pspec(G_OBJECT(self), shows_details);
}

static void on_view_changed(TsDetailsSplit *self, TsViewChanges changes)
{
    const gboolean has_news = (changes & TS_CHANGED_INSPECTED) && ts_view_get_inspected(self->view);
    if ((changes & TS_CHANGED_TRACES) && self->state != PANE_KEPT_CLOSED)
        set_state(self, PANE_CLOSED);
    else if (has_news || (changes & TS_CHANGED_ARRANGEMENT))
        set_state(self, has_news && self->state == PANE_CLOSED ? PANE_OPEN : self->state);
}

static void on_close(GtkWidget *widget, const char *name, GVariant *parameter)
{
    set_state(TS_DETAILS_SPLIT(widget), PANE_CLOSED);
}

gboolean ts_details_split_enter(TsDetailsSplit *self)
{
    return gtk_widget_get_visible(self->pane) && gtk_widget_get_focus_child(self->paned) != self->pane &&
           gtk_widget_child_focus(self->pane, GTK_DIR_TAB_FORWARD);
}

static void on_refit(gpointer split)
{
    TsDetailsSplit *self = split;
    self->refit = 0;
    set_state(self, self->state);
}

static void ts_details_split_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    TsDetailsSplit *self = TS_DETAILS_SPLIT(widget);
    gtk_widget_allocate(self->paned, width, height, baseline, NULL);
    /* Nothing may be shown or hidden during a layout. */
    if (!self->refit)
        self->refit = g_idle_add_once(on_refit, self);
}

static void ts_details_split_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                                     int *natural, int *minimum_baseline, int *natural_baseline)
{
    gtk_widget_measure(TS_DETAILS_SPLIT(widget)->paned, orientation, -1, minimum, natural, NULL, NULL);
}

static void ts_details_split_set_property(GObject *object, guint id, const GValue *value, GParamSpec *property)
{
    set_state(TS_DETAILS_SPLIT(object), g_value_get_boolean(value) ? PANE_KEPT_OPEN : PANE_KEPT_CLOSED);
}

static void ts_details_split_get_property(GObject *object, guint id, GValue *value, GParamSpec *property)
{
    g_value_set_boolean(value, gtk_widget_get_visible(TS_DETAILS_SPLIT(object)->pane));
}

static void ts_details_split_dispose(GObject *object)
{
    TsDetailsSplit *self = TS_DETAILS_SPLIT(object);
    g_clear_handle_id(&self->refit, g_source_remove);
    if (self->view)
        g_signal_handlers_disconnect_by_data(self->view, self);
    g_clear_pointer(&self->paned, gtk_widget_unparent);
    g_clear_object(&self->view);
    G_OBJECT_CLASS(ts_details_split_parent_class)->dispose(object);
}

static void ts_details_split_class_init(TsDetailsSplitClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    object_class->set_property = ts_details_split_set_property;
    object_class->get_property = ts_details_split_get_property;
    object_class->dispose = ts_details_split_dispose;
    shows_details = g_param_spec_boolean("shows-details", NULL, NULL, FALSE,
                                         G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS);
    g_object_class_install_property(object_class, 1, shows_details);

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    widget_class->measure = ts_details_split_measure;
    widget_class->size_allocate = ts_details_split_size_allocate;
    gtk_widget_class_install_action(widget_class, "split.close-details", NULL, on_close);
}

static void ts_details_split_init(TsDetailsSplit *self)
{
    g_object_set(self, "hexpand", TRUE, "vexpand", TRUE, NULL);
}

GtkWidget *ts_details_split_new(TsView *view, GtkWidget *timeline)
{
    TsDetailsSplit *self = g_object_new(TS_TYPE_DETAILS_SPLIT, NULL);
    self->view = g_object_ref(view);
    self->pane = ts_details_pane_new(view);
    g_object_set(self->pane, "visible", FALSE, "width-request", PANE_WIDTH, NULL);
    self->paned =
        g_object_new(GTK_TYPE_PANED, "start-child", timeline, "end-child", self->pane, "resize-end-child",
                     FALSE, "shrink-start-child", FALSE, "shrink-end-child", FALSE, NULL);
    gtk_widget_set_parent(self->paned, GTK_WIDGET(self));
    g_signal_connect_swapped(view, "changed", G_CALLBACK(on_view_changed), self);
    return GTK_WIDGET(self);
}
