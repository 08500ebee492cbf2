#include "ui/bars/legend-popover.h"

#include "base/work.h"
#include "draw/paint-legend.h"
#include "ui/feedback.h"
#include "ui/look.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define MOST_NAMES 17
#define NAME_WIDTH 20
#define SWATCH_WIDTH 24
#define SWATCH_HEIGHT 18
#define SWATCH_MARGIN 2

struct _TsLegendPopover {
    GtkPopover parent;
    TsTimeline *timeline;
    GtkScrolledWindow *scroller;
    GCancellable *collecting;
};

G_DEFINE_FINAL_TYPE(TsLegendPopover, ts_legend_popover, GTK_TYPE_POPOVER)

/* On the timeline's background, against which the faint colours were mixed. */
static void draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const TsSwatch *swatch = data;
    if (swatch->shape == TS_SHAPE_NONE)
        return;
    ts_set_colour(cr, ts_look_theme()->background, 1);
    cairo_paint(cr);
    ts_paint_swatch(ts_look_theme(), cr, swatch,
                    (cairo_rectangle_t){SWATCH_MARGIN, SWATCH_MARGIN, width - 2 * SWATCH_MARGIN,
                                        height - 2 * SWATCH_MARGIN});
}

/* For a screen reader. */
static const char *describe_shape(TsSwatchShape shape)
{
    static const char *const words[] = {
        [TS_SHAPE_BOX] = N_("Box"),
        [TS_SHAPE_THICK_BAR] = N_("Thick bar"),
        [TS_SHAPE_BAR] = N_("Bar"),
        [TS_SHAPE_THIN_BAR] = N_("Thin bar"),
        [TS_SHAPE_HOLLOW] = N_("Hollow box"),
        [TS_SHAPE_HATCHED] = N_("Hatching"),
        [TS_SHAPE_FOOT] = N_("Box with a foot"),
        [TS_SHAPE_CAP] = N_("Cap on a curve"),
        [TS_SHAPE_FILLED_LINE] = N_("Filled curve"),
        [TS_SHAPE_LINE] = N_("Solid line"),
        [TS_SHAPE_THIN_LINE] = N_("Thin line"),
        [TS_SHAPE_DASHED_LINE] = N_("Dashed line"),
        [TS_SHAPE_UPRIGHT_LINE] = N_("Upright line"),
        [TS_SHAPE_DASHED_UPRIGHT_LINE] = N_("Dashed upright line"),
        [TS_SHAPE_ARROW] = N_("Solid arrow"),
        [TS_SHAPE_DASHED_ARROW] = N_("Dashed arrow"),
        [TS_SHAPE_UP_ARROW] = N_("Arrow pointing up"),
        [TS_SHAPE_DOWN_ARROW] = N_("Arrow pointing down"),
        [TS_SHAPE_TRIANGLE] = N_("Triangle"),
    };
    return shape == TS_SHAPE_NONE ? "" : _(words[shape]);
}

static GtkWidget *new_entry(const TsLegendEntry *entry)
{
    GtkWidget *swatch =
        g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_WIDTH, "content-height", SWATCH_HEIGHT,
                     "valign", GTK_ALIGN_CENTER, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch,
                                   g_memdup2(&entry->swatch, sizeof entry->swatch), g_free);
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
    gtk_box_append(box, swatch);
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", entry->name, "xalign", 0.0, "wrap", TRUE,
                                     "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars", NAME_WIDTH,
                                     "max-width-chars", NAME_WIDTH, NULL));
    GtkWidget *child = g_object_new(GTK_TYPE_FLOW_BOX_CHILD, "child", box, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(child), GTK_ACCESSIBLE_PROPERTY_LABEL, entry->name,
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, describe_shape(entry->swatch.shape),
                                   -1);
    return child;
}

static void append_group(GtkBox *box, const TsLegendGroup *group)
{
    GtkWidget *heading = g_object_new(GTK_TYPE_LABEL, "label", group->title, "xalign", 0.0, "ellipsize",
                                      PANGO_ELLIPSIZE_END, NULL);
    GtkWidget *entries = g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "homogeneous",
                                      TRUE, "min-children-per-line", 3, "max-children-per-line", 3, NULL);
    gtk_widget_add_css_class(heading, "heading");
    gtk_accessible_update_property(GTK_ACCESSIBLE(entries), GTK_ACCESSIBLE_PROPERTY_LABEL, group->title, -1);
    TS_FOR_EACH (const TsLegendEntry, entry, group->entries)
        gtk_flow_box_append(GTK_FLOW_BOX(entries), new_entry(entry));
    gtk_box_append(box, heading);
    gtk_box_append(box, entries);
}

typedef struct {
    TsView *view;
    const TsTheme *theme;
    TsFrame frames[TS_N_SIDES];
    int scale;
    GArray *groups;
} Collecting;

static void collecting_run(gpointer data, GCancellable *cancellable)
{
    Collecting *collecting = data;
    g_autoptr(TsPainter) painter = ts_painter_new(collecting->theme, NULL);
    collecting->groups = ts_legend_collect(painter, collecting->frames, ts_view_count_panes(collecting->view),
                                           collecting->scale, MOST_NAMES);
}

static void collecting_done(gpointer popover, gpointer data)
{
    TsLegendPopover *self = popover;
    const GArray *groups = ((Collecting *)data)->groups;
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    TS_FOR_EACH (const TsLegendGroup, group, groups)
        append_group(GTK_BOX(box), group);
    if (groups->len == 0)
        gtk_box_append(GTK_BOX(box), gtk_label_new(_("Nothing is drawn in these lanes and this range.")));
    gtk_scrolled_window_set_child(self->scroller, box);
    gtk_widget_child_focus(box, GTK_DIR_TAB_FORWARD);
}

static void collecting_failed(gpointer popover, gpointer data, const char *message)
{
    gtk_popover_popdown(popover);
    ts_tell_failure(popover, message);
}

static void collecting_clear(gpointer data)
{
    Collecting *collecting = data;
    g_object_unref(collecting->view);
    g_clear_pointer(&collecting->groups, g_array_unref);
}

static void update(TsLegendPopover *self)
{
    static const TsWorkType work = {collecting_run, collecting_done, collecting_clear, sizeof(Collecting),
                                    .failed = collecting_failed};
    TsLaneArea *first = gtk_widget_get_mapped(GTK_WIDGET(self)) ? ts_timeline_area(self->timeline, 0) : NULL;
    if (!first || !ts_lane_area_is_live(first))
        return;
    Collecting collecting = {.view = ts_view_copy(ts_lane_area_view(first)),
                             .theme = ts_look_theme(),
                             .scale = gtk_widget_get_scale_factor(GTK_WIDGET(first))};
    for (guint pane = 0; pane < TS_N_SIDES; pane++) {
        collecting.frames[pane] = ts_lane_area_frame(ts_timeline_area(self->timeline, pane));
        collecting.frames[pane].view = collecting.view;
    }
    ts_view_set_room(collecting.view, collecting.frames[0].height);
    ts_work_start(&self->collecting, &work, &collecting, self);
}

static void ts_legend_popover_map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(ts_legend_popover_parent_class)->map(widget);
    update(TS_LEGEND_POPOVER(widget));
}

static void ts_legend_popover_unmap(GtkWidget *widget)
{
    TsLegendPopover *self = TS_LEGEND_POPOVER(widget);
    ts_work_cancel(&self->collecting);
    GTK_WIDGET_CLASS(ts_legend_popover_parent_class)->unmap(widget);
    gtk_scrolled_window_set_child(self->scroller, gtk_label_new(_("Loading…")));
}

static gboolean on_key(GtkWidget *popover, GVariant *arguments, gpointer data)
{
    gtk_popover_popdown(GTK_POPOVER(popover));
    return TRUE;
}

static void ts_legend_popover_class_init(TsLegendPopoverClass *class)
{
    GTK_WIDGET_CLASS(class)->map = ts_legend_popover_map;
    GTK_WIDGET_CLASS(class)->unmap = ts_legend_popover_unmap;
    gtk_widget_class_add_binding(GTK_WIDGET_CLASS(class), GDK_KEY_l, 0, on_key, NULL);
}

static void ts_legend_popover_init(TsLegendPopover *self)
{
    self->scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                  "propagate-natural-height", TRUE, "propagate-natural-width", TRUE,
                                  "max-content-height", 640, "child", gtk_label_new(_("Loading…")), NULL);
    gtk_popover_set_child(GTK_POPOVER(self), GTK_WIDGET(self->scroller));
    gtk_widget_add_css_class(GTK_WIDGET(self), "legend");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Legend"), -1);
}

GtkWidget *ts_legend_popover_new(TsTimeline *timeline)
{
    TsLegendPopover *self = g_object_new(TS_TYPE_LEGEND_POPOVER, NULL);
    self->timeline = timeline;
    g_signal_connect_object(ts_lane_area_view(ts_timeline_area(timeline, 0)), "changed", G_CALLBACK(update),
                            self, G_CONNECT_SWAPPED);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(update), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
