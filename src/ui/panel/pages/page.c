#include "ui/panel/pages/page.h"

#include "base/shortage.h"
#include "ui/look.h"

/* A drag changes the selection on every frame. */
#define SELECTION_REST_MS 120

typedef struct {
    TsView *view;
    TsSide side;
    gboolean is_stale;
    guint refresh_timer;
    GCancellable *working;
    void (*done)(gpointer page, gpointer data); /* of that work */
} TsPagePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TsPage, ts_page, ADW_TYPE_BIN)

static TsPagePrivate *private_of(gpointer page)
{
    return ts_page_get_instance_private(TS_PAGE(page));
}

TsView *ts_page_view(gpointer page)
{
    return private_of(page)->view;
}

TsSide ts_page_side(gpointer page)
{
    return private_of(page)->side;
}

TsTrace *ts_page_trace(gpointer page)
{
    return ts_view_get_trace(ts_page_view(page), ts_page_side(page));
}

GStrv ts_page_list_inputs(GtkWidget *widget)
{
    GtkWidget *page = gtk_widget_get_ancestor(widget, TS_TYPE_PAGE);
    return page ? ts_view_list_inputs(ts_page_view(page)) : NULL;
}

gboolean ts_page_is_busy(TsPage *self)
{
    return private_of(self)->working || private_of(self)->refresh_timer;
}

static void tell_busy(TsPage *self)
{
    ts_look_set_outdated(self, ts_page_is_busy(self));
    gtk_widget_activate_action(GTK_WIDGET(self), "panel.update-status", NULL);
}

static void stop(TsPage *self)
{
    TsPagePrivate *private = private_of(self);
    private->is_stale |= private->working != NULL;
    ts_work_cancel(&private->working);
    g_clear_handle_id(&private->refresh_timer, g_source_remove);
}

static void on_refresh_due(gpointer page)
{
    private_of(page)->refresh_timer = 0;
    private_of(page)->is_stale = FALSE;
    TS_PAGE_GET_CLASS(page)->refresh(page);
    tell_busy(page);
}

static void invalidate_after(TsPage *self, guint delay_ms)
{
    stop(self);
    private_of(self)->is_stale = TRUE;
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        private_of(self)->refresh_timer = g_timeout_add_once(delay_ms, on_refresh_due, self);
    tell_busy(self);
}

void ts_page_invalidate(gpointer page)
{
    invalidate_after(page, 0);
}

void ts_page_set_side(TsPage *self, TsSide side)
{
    if (private_of(self)->side == side || TS_PAGE_GET_CLASS(self)->shows_both_sides)
        return;
    private_of(self)->side = side;
    ts_page_invalidate(self);
}

static void on_work_done(gpointer page, gpointer data)
{
    private_of(page)->done(page, data);
    tell_busy(page);
}

static void on_work_failed(gpointer page, gpointer data, const char *message)
{
    TS_PAGE_GET_CLASS(page)->drop_content(page, message);
    private_of(page)->is_stale = TRUE;
    tell_busy(page);
}

void ts_page_start(gpointer page, const TsWorkType *type, gconstpointer data)
{
    const TsWorkType own = {
        type->run, on_work_done, type->clear, type->size, .failed = on_work_failed, .has_own_holder = TRUE};
    private_of(page)->done = type->done;
    ts_work_start(&private_of(page)->working, &own, data, page);
}

static void on_view_changed(TsPage *self, TsViewChanges changes, gpointer origin)
{
    const TsPageClass *klass = TS_PAGE_GET_CLASS(self);
    if (klass->follows_selection && (changes & TS_CHANGED_SELECTION))
        invalidate_after(self, SELECTION_REST_MS);
    if (klass->view_changed)
        klass->view_changed(self, changes, origin == self);
}

gpointer ts_page_new(GType type, TsView *view)
{
    TsPage *self = g_object_new(type, NULL);
    private_of(self)->view = g_object_ref(view);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    if (TS_PAGE_GET_CLASS(self)->set_up)
        TS_PAGE_GET_CLASS(self)->set_up(self);
    return self;
}

static void ts_page_map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(ts_page_parent_class)->map(widget);
    if (private_of(widget)->is_stale)
        ts_page_invalidate(widget);
}

static void ts_page_unmap(GtkWidget *widget)
{
    stop(TS_PAGE(widget));
    GTK_WIDGET_CLASS(ts_page_parent_class)->unmap(widget);
    const TsPageClass *klass = TS_PAGE_GET_CLASS(widget);
    if (klass->holds_layers && private_of(widget)->view && ts_budget_is_tight()) {
        klass->drop_content(TS_PAGE(widget), NULL);
        private_of(widget)->is_stale = TRUE;
    }
}

static void ts_page_dispose(GObject *object)
{
    stop(TS_PAGE(object));
    g_clear_object(&private_of(object)->view);
    G_OBJECT_CLASS(ts_page_parent_class)->dispose(object);
}

static void ts_page_class_init(TsPageClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = ts_page_dispose;
    GTK_WIDGET_CLASS(klass)->map = ts_page_map;
    GTK_WIDGET_CLASS(klass)->unmap = ts_page_unmap;
}

static void ts_page_init(TsPage *self)
{
    private_of(self)->is_stale = TRUE;
}
