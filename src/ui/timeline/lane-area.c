#include "ui/timeline/lane-area.h"

#include "base/work.h"
#include "details/hover.h"
#include "ui/look.h"
#include "ui/timeline/hover-card.h"
#include "ui/timeline/texture.h"
#include "view/preparing.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define MIN_WIDTH (TS_LABEL_WIDTH + 60)
#define SCROLL_STEP 30

struct _TsLaneArea {
    GtkWidget parent;
    TsView *view;
    guint pane;
    TsPainter *painter;
    GskRenderNode *rows; /* NULL when they must be painted again */
    guint n_paints;
    gboolean awaits_first_paint; /* of the present traces */
    guint tick;
    int height;                    /* as last allocated */
    GtkAdjustment *adjustments[2]; /* by GtkOrientation; only the vertical one moves */

    GtkWidget *card;
    TsHit hover;
    graphene_point_t hover_point;
    double pointer_x;
    GCancellable *walking;
    GCancellable *telling;
    TsWaitStory *story; /* the last that was wanted, or NULL */
    TsSide story_side;

    char *focus_key;
    TsSide focus_side;
    guint focus_index;         /* where it was last found, to spare a search of every row */
    gboolean awaits_scrolling; /* the focused row has yet to be scrolled to */
};

G_DEFINE_FINAL_TYPE_WITH_CODE(TsLaneArea, ts_lane_area, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

enum {
    PROP_HADJUSTMENT = 1,
    PROP_VADJUSTMENT,
    PROP_HSCROLL_POLICY,
    PROP_VSCROLL_POLICY
};

TsView *ts_lane_area_view(TsLaneArea *self)
{
    return self->view;
}

TsPainter *ts_lane_area_painter(TsLaneArea *self)
{
    if (!self->painter)
        self->painter = ts_look_new_painter(GTK_WIDGET(self));
    return self->painter;
}

TsFrame ts_lane_area_frame(TsLaneArea *self)
{
    GtkAdjustment *scroll = self->adjustments[GTK_ORIENTATION_VERTICAL];
    return (TsFrame){
        .view = self->view,
        .pane = self->pane,
        .width = MAX(gtk_widget_get_width(GTK_WIDGET(self)), MIN_WIDTH),
        .label_width = TS_LABEL_WIDTH,
        .height = gtk_widget_get_height(GTK_WIDGET(self)),
        .scroll = scroll ? (int)gtk_adjustment_get_value(scroll) : 0,
    };
}

gboolean ts_lane_area_is_live(TsLaneArea *self)
{
    return ts_view_get_trace(self->view, self->pane) && self->pane < ts_view_count_panes(self->view);
}

TsSide ts_lane_area_side(TsLaneArea *self)
{
    const TsRow *row = ts_lane_area_focus_row(self);
    return row ? row->side : self->pane;
}

guint ts_lane_area_count_paints(TsLaneArea *self)
{
    return self->n_paints;
}

typedef struct {
    TsTrace *trace;
    void (*then)(TsLaneArea *area);
} Walking;

/* Never cancelled, since the work that takes its place wants the same walk. */
static void walking_run(gpointer data, GCancellable *cancellable)
{
    ts_walk(((Walking *)data)->trace, NULL);
}

static void walking_done(gpointer area, gpointer data)
{
    if (gtk_widget_get_mapped(area))
        ((Walking *)data)->then(area);
}

static void walking_clear(gpointer data)
{
    g_object_unref(((Walking *)data)->trace);
}

const TsWalk *ts_lane_area_need_walk(TsLaneArea *self, TsSide side, void (*then)(TsLaneArea *area))
{
    static const TsWorkType work = {walking_run, walking_done, walking_clear, sizeof(Walking)};
    TsTrace *trace = ts_view_get_trace(self->view, side);
    const TsWalk *walk = ts_walk_peek(trace);
    if (!walk)
        ts_work_start(&self->walking, &work, &(Walking){g_object_ref(trace), then}, self);
    return walk;
}

static void hover_again(TsLaneArea *self)
{
    if (self->hover.part != TS_HIT_NOTHING)
        ts_lane_area_hover(self, self->hover_point.x, self->hover_point.y);
}

typedef struct {
    TsTrace *trace;
    TsSide side;
    guint task;
    guint span;
    TsWaitStory *story;
} Telling;

static void telling_run(gpointer data, GCancellable *cancellable)
{
    Telling *telling = data;
    telling->story = ts_wait_story_new(telling->trace, telling->task, telling->span);
}

static void telling_done(gpointer area, gpointer data)
{
    TsLaneArea *self = area;
    Telling *telling = data;
    g_clear_pointer(&self->story, ts_wait_story_free);
    self->story = g_steal_pointer(&telling->story);
    self->story_side = telling->side;
    hover_again(self);
}

static void telling_clear(gpointer data)
{
    Telling *telling = data;
    g_clear_pointer(&telling->story, ts_wait_story_free);
    g_object_unref(telling->trace);
}

/* The hover's story, if it has one that is ready. One worker is asked at a time, however fast the pointer is.
 */
static const TsWaitStory *need_story(TsLaneArea *self, const TsFrame *frame)
{
    static const TsWorkType work = {telling_run, telling_done, telling_clear, sizeof(Telling)};
    const TsHit *hit = &self->hover;
    const guint span = ts_hit_find_story_span(frame, hit);
    if (span == TS_NO_SPAN)
        return NULL;
    if (self->story && self->story_side == hit->side && self->story->task == hit->target.task &&
        self->story->span == span)
        return self->story;
    if (!self->telling) {
        const Telling telling = {.trace = g_object_ref(ts_view_get_trace(self->view, hit->side)),
                                 .side = hit->side,
                                 .task = hit->target.task,
                                 .span = span};
        ts_work_start(&self->telling, &work, &telling, self);
    }
    return NULL;
}

TsHit ts_lane_area_hover(TsLaneArea *self, double x, double y)
{
    const TsFrame frame = ts_lane_area_frame(self);
    self->hover = ts_hit_test(&frame, x, y);
    self->hover_point = GRAPHENE_POINT_INIT(x, y);
    g_autofree char *text = ts_hit_describe(&frame, &self->hover, need_story(self, &frame));
    ts_hover_card_set_text(self->card, text);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text ? text : "",
                                   -1);
    gtk_widget_queue_allocate(GTK_WIDGET(self));
    gtk_widget_queue_draw(GTK_WIDGET(self));
    return self->hover;
}

const TsHit *ts_lane_area_get_hover(TsLaneArea *self)
{
    return self->hover.part == TS_HIT_NOTHING ? NULL : &self->hover;
}

void ts_lane_area_clear_hover(TsLaneArea *self)
{
    self->hover.part = TS_HIT_NOTHING;
    ts_hover_card_set_text(self->card, NULL);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

double ts_lane_area_pointer_x(TsLaneArea *self)
{
    return self->pointer_x;
}

void ts_lane_area_set_pointer_x(TsLaneArea *self, double x)
{
    self->pointer_x = x >= TS_LABEL_WIDTH ? x : -1;
}

guint ts_lane_area_focus_index(TsLaneArea *self)
{
    if (!self->focus_key || !ts_lane_area_is_live(self))
        return TS_NO_ROW;
    const TsRow *row = ts_view_get_row(self->view, self->pane, self->focus_index);
    if (!row || row->side != self->focus_side || !g_str_equal(row->key, self->focus_key))
        self->focus_index = ts_view_find_row(self->view, self->pane, self->focus_side, self->focus_key);
    return self->focus_index;
}

const TsRow *ts_lane_area_focus_row(TsLaneArea *self)
{
    const guint index = ts_lane_area_focus_index(self);
    return index == TS_NO_ROW ? NULL : ts_view_get_row(self->view, self->pane, index);
}

static void update_accessible_name(TsLaneArea *self)
{
    const TsRow *row = ts_lane_area_focus_row(self);
    g_autofree char *name = row ? ts_row_describe(self->view, row) : g_strdup(_("Lanes"));
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static void update_scrolling(TsLaneArea *self, int height)
{
    GtkAdjustment *scroll = self->adjustments[GTK_ORIENTATION_VERTICAL];
    const int rows_height = ts_lane_area_is_live(self) ? ts_view_get_height(self->view, self->pane) : 0;
    gtk_adjustment_configure(scroll, gtk_adjustment_get_value(scroll), 0, MAX(rows_height, height), SCROLL_STEP,
                             MAX(height - SCROLL_STEP, SCROLL_STEP), height);

    const TsRow *row = self->awaits_scrolling ? ts_lane_area_focus_row(self) : NULL;
    if (row) {
        self->awaits_scrolling = FALSE;
        if (row->kind != TS_ROW_PATH)
            gtk_adjustment_clamp_page(scroll, row->y - ts_view_get_fixed_height(self->view, self->pane),
                                      row->y + row->height);
    }
}

static gboolean on_tick(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    TsLaneArea *self = TS_LANE_AREA(widget);
    if (self->pane == 0) /* the other is as tall */
        ts_view_set_room(self->view, gtk_widget_get_height(widget));
    self->tick = 0;
    update_scrolling(self, gtk_widget_get_height(widget));
    return G_SOURCE_REMOVE;
}

/* Once for however many changes, and before the layout, which a scrollbar that comes or goes would upset. */
static void update_scrolling_soon(TsLaneArea *self)
{
    if (!self->tick)
        self->tick = gtk_widget_add_tick_callback(GTK_WIDGET(self), on_tick, NULL, NULL);
}

static void set_focus(TsLaneArea *self, TsSide side, const char *key)
{
    g_free(self->focus_key);
    self->focus_key = g_strdup(key);
    self->focus_side = side;
    self->awaits_scrolling = FALSE;
    update_accessible_name(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* Now, or as soon as the view has the row. */
static void reveal_focus(TsLaneArea *self)
{
    self->awaits_scrolling = TRUE;
    update_scrolling_soon(self);
}

void ts_lane_area_set_focus_index(TsLaneArea *self, guint index)
{
    const TsRow *row = ts_view_get_row(self->view, self->pane, index);
    self->focus_index = index;
    set_focus(self, row->side, row->key);
}

void ts_lane_area_go_to_row(TsLaneArea *self, guint index)
{
    ts_lane_area_set_focus_index(self, index);
    reveal_focus(self);
}

void ts_lane_area_scroll_by(TsLaneArea *self, int distance)
{
    GtkAdjustment *scroll = self->adjustments[GTK_ORIENTATION_VERTICAL];
    const double wanted = gtk_adjustment_get_value(scroll) + distance;
    update_scrolling(self, gtk_widget_get_height(GTK_WIDGET(self)));
    gtk_adjustment_set_value(scroll, wanted);
}

static void repaint_rows(TsLaneArea *self)
{
    g_clear_pointer(&self->rows, gsk_render_node_unref);
    ts_lane_area_clear_hover(self);
}

static void restyle(TsLaneArea *self)
{
    g_clear_pointer(&self->painter, ts_painter_free);
    repaint_rows(self);
}

static void on_view_changed(TsLaneArea *self, TsViewChanges changes)
{
    if (changes & TS_CHANGED_TRACES) {
        self->awaits_first_paint = TRUE;
        g_clear_pointer(&self->focus_key, g_free);
        ts_work_cancel(&self->walking);
        ts_work_cancel(&self->telling);
        g_clear_pointer(&self->story, ts_wait_story_free);
    }
    if (changes & TS_CHANGES_TO_LANES)
        repaint_rows(self);
    if (changes & (TS_CHANGED_TRACES | TS_CHANGED_ROWS | TS_CHANGED_ARRANGEMENT))
        update_scrolling_soon(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_row_revealed(TsLaneArea *self, TsSide side, const char *key)
{
    if (side != self->pane && ts_view_count_panes(self->view) > 1)
        return;
    set_focus(self, side, key);
    reveal_focus(self);
}

static void on_focus_changed(TsLaneArea *self)
{
    if (gtk_widget_has_focus(GTK_WIDGET(self)))
        update_accessible_name(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* Only the part that has ink becomes a node, since GTK rasterises and uploads all of a Cairo node. */
static void snapshot_overlay(TsLaneArea *self, GtkSnapshot *snapshot, const TsFrame *frame)
{
    const guint focus_row =
        gtk_widget_has_visible_focus(GTK_WIDGET(self)) ? ts_lane_area_focus_index(self) : TS_NO_ROW;
    const cairo_rectangle_t whole = {0, 0, frame->width, frame->height};
    cairo_surface_t *recording = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, &whole);
    cairo_t *cr = cairo_create(recording);
    ts_paint_overlay(ts_lane_area_painter(self), cr, frame, ts_lane_area_get_hover(self), focus_row);
    cairo_destroy(cr);

    cairo_rectangle_t ink;
    cairo_recording_surface_ink_extents(recording, &ink.x, &ink.y, &ink.width, &ink.height);
    if (ink.width > 0 && ink.height > 0) {
        cr = gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(ink.x, ink.y, ink.width, ink.height));
        cairo_set_source_surface(cr, recording, 0, 0);
        cairo_paint(cr);
        cairo_destroy(cr);
    }
    cairo_surface_destroy(recording);
}

static void ts_lane_area_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    TsLaneArea *self = TS_LANE_AREA(widget);
    if (!ts_lane_area_is_live(self))
        return;
    const TsFrame frame = ts_lane_area_frame(self);
    if (!self->rows) {
        ts_view_request_rows(self->view, self->pane,
                             frame.scroll + ts_view_get_fixed_height(self->view, self->pane),
                             frame.scroll + frame.height);
        self->rows = ts_paint_node(widget, ts_paint_rows_in_parallel, ts_lane_area_painter(self), &frame);
        self->n_paints++;
        self->awaits_first_paint = FALSE;
    }
    gtk_snapshot_append_node(snapshot, self->rows);
    snapshot_overlay(self, snapshot, &frame);
    gtk_widget_snapshot_child(widget, self->card, snapshot);
}

static void ts_lane_area_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    TsLaneArea *self = TS_LANE_AREA(widget);
    graphene_rect_t painted = {0};
    if (self->rows)
        gsk_render_node_get_bounds(self->rows, &painted);
    if (self->rows && ((int)painted.size.width != width || (int)painted.size.height != height))
        repaint_rows(self);
    if (self->pane == 0 && self->awaits_first_paint)
        ts_view_foresee_room(self->view, height);
    if (height != self->height)
        update_scrolling_soon(self);
    self->height = height;
    update_scrolling(self, height);
    ts_hover_card_place(self->card, (int)self->hover_point.x, (int)self->hover_point.y, width, height);
}

static void ts_lane_area_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                                 int *natural, int *minimum_baseline, int *natural_baseline)
{
    *minimum = *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? MIN_WIDTH : SCROLL_STEP;
}

static void ts_lane_area_set_property(GObject *object, guint id, const GValue *value, GParamSpec *property)
{
    TsLaneArea *self = TS_LANE_AREA(object);
    if (id != PROP_HADJUSTMENT && id != PROP_VADJUSTMENT)
        return;
    GtkAdjustment **adjustment = &self->adjustments[id - PROP_HADJUSTMENT];
    if (g_set_object(adjustment, g_value_get_object(value)) && *adjustment)
        g_signal_connect_object(*adjustment, "value-changed", G_CALLBACK(repaint_rows), self,
                                G_CONNECT_SWAPPED);
}

static void ts_lane_area_get_property(GObject *object, guint id, GValue *value, GParamSpec *property)
{
    if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
        g_value_set_object(value, TS_LANE_AREA(object)->adjustments[id - PROP_HADJUSTMENT]);
    else
        g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void ts_lane_area_dispose(GObject *object)
{
    TsLaneArea *self = TS_LANE_AREA(object);
    ts_work_cancel(&self->walking);
    ts_work_cancel(&self->telling);
    g_clear_pointer(&self->card, gtk_widget_unparent);
    G_OBJECT_CLASS(ts_lane_area_parent_class)->dispose(object);
}

static void ts_lane_area_finalize(GObject *object)
{
    TsLaneArea *self = TS_LANE_AREA(object);
    g_clear_object(&self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
    g_clear_object(&self->adjustments[GTK_ORIENTATION_VERTICAL]);
    g_clear_pointer(&self->rows, gsk_render_node_unref);
    g_clear_pointer(&self->painter, ts_painter_free);
    g_clear_pointer(&self->story, ts_wait_story_free);
    g_free(self->focus_key);
    g_object_unref(self->view);
    G_OBJECT_CLASS(ts_lane_area_parent_class)->finalize(object);
}

static void ts_lane_area_class_init(TsLaneAreaClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->set_property = ts_lane_area_set_property;
    object_class->get_property = ts_lane_area_get_property;
    object_class->dispose = ts_lane_area_dispose;
    object_class->finalize = ts_lane_area_finalize;
    g_object_class_override_property(object_class, PROP_HADJUSTMENT, "hadjustment");
    g_object_class_override_property(object_class, PROP_VADJUSTMENT, "vadjustment");
    g_object_class_override_property(object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
    g_object_class_override_property(object_class, PROP_VSCROLL_POLICY, "vscroll-policy");

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->snapshot = ts_lane_area_snapshot;
    widget_class->size_allocate = ts_lane_area_size_allocate;
    widget_class->measure = ts_lane_area_measure;
    gtk_widget_class_set_css_name(widget_class, "lanes");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_ROW);
}

static void ts_lane_area_init(TsLaneArea *self)
{
    self->pointer_x = -1;
    self->card = ts_hover_card_new();
    gtk_widget_set_parent(self->card, GTK_WIDGET(self));
    ts_hover_card_set_text(self->card, NULL);
    gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
    gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(restyle), NULL);
    g_signal_connect(self, "state-flags-changed", G_CALLBACK(on_focus_changed), NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(restyle), self,
                            G_CONNECT_SWAPPED);
}

TsLaneArea *ts_lane_area_new(TsView *view, guint pane)
{
    TsLaneArea *self = g_object_new(TS_TYPE_LANE_AREA, NULL);
    self->view = g_object_ref(view);
    self->pane = pane;
    update_accessible_name(self);
    g_signal_connect_object(self->view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(view, "row-revealed", G_CALLBACK(on_row_revealed), self, G_CONNECT_SWAPPED);
    return self;
}
