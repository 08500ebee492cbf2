#include "ui/details/details-pane.h"

#include "base/work.h"
#include "details/target-details.h"
#include "ui/details/details-sheet.h"
#include "ui/feedback.h"
#include "ui/look.h"
#include "view/history.h"
#include "view/inspection.h"
#include "view/shown-page.h"
#include "view/shown-path.h"
#include "view/shown-signals.h"
#include "view/targets.h"

#include <glib/gi18n-lib.h>

/* An instant has no length to fit, so each press goes this much closer. */
#define ZOOM_TO_INSTANT 10

struct _TsDetailsPane {
    AdwBin parent;
    GtkScrolledWindow *scroller;
    GtkWidget *hint;
    GtkWidget *actions;
    GtkWidget *back;
    GtkWidget *forward;
    GtkLabel *trace_name;

    TsView *view;
    GCancellable *working;
    gboolean is_stale;
    TsSide side; /* that the sheet is about */
    char *text;  /* of the sheet, or NULL */
};

G_DEFINE_FINAL_TYPE(TsDetailsPane, ts_details_pane, ADW_TYPE_BIN)

static void follow_link(gpointer pane, const TsTarget *link)
{
    TsDetailsPane *self = pane;
    ts_view_show_target(self->view, self->side, link, NULL);
}

/* NULL shows the hint. */
static void show_details(TsDetailsPane *self, const TsDetails *details)
{
    /* The keyboard must not be left on a link that goes. */
    if (gtk_widget_get_focus_child(GTK_WIDGET(self->scroller)))
        gtk_widget_grab_focus(GTK_WIDGET(self->scroller));
    g_free(self->text);
    self->text = details ? ts_details_to_text(details) : NULL;
    gtk_scrolled_window_set_child(self->scroller,
                                  details ? ts_details_sheet_new(details, follow_link, self) : NULL);
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
    gtk_widget_set_visible(GTK_WIDGET(self->scroller), details != NULL);
    gtk_widget_set_visible(self->actions, details != NULL);
    gtk_widget_set_visible(self->hint, details == NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "details.copy", details != NULL);
    ts_look_set_outdated(self, FALSE);

    g_autofree char *name = NULL;
    if (details && ts_view_count_sides(self->view) > 1)
        name = ts_side_tag(self->side, ts_trace_title(ts_view_get_trace(self->view, self->side)));
    gtk_label_set_text(self->trace_name, name ? name : _("Details"));
}

typedef struct {
    TsView *view;
    TsInspected inspected;
    const TsTheme *theme;
    TsDetails *details;
} Job;

static void job_run(gpointer data, GCancellable *cancellable)
{
    Job *job = data;
    job->details =
        ts_details_of_target(job->view, job->inspected.side, &job->inspected.target, job->theme, cancellable);
}

static void job_done(gpointer pane, gpointer data)
{
    TsDetailsPane *self = pane;
    const Job *job = data;
    self->side = job->inspected.side;
    self->is_stale = FALSE;
    show_details(self, *job->details->title ? job->details : NULL);
}

static void job_failed(gpointer pane, gpointer data, const char *message)
{
    show_details(pane, NULL);
    ts_tell_failure(pane, message);
}

static void job_clear(gpointer data)
{
    Job *job = data;
    g_clear_pointer(&job->details, ts_details_free);
    g_object_unref(job->view);
}

static void enable_actions(TsDetailsPane *self, const TsTarget *target)
{
    GtkWidget *widget = GTK_WIDGET(self);
    const gboolean has_length = ts_range_length(target->range) > 0;
    gtk_widget_action_set_enabled(widget, "details.zoom", target->range.begin != TS_NO_TIME);
    gtk_widget_action_set_enabled(widget, "details.events", target->range.begin != TS_NO_TIME);
    gtk_widget_action_set_enabled(widget, "details.select", has_length);
    gtk_widget_action_set_enabled(widget, "details.path", has_length && target->task != TS_NO_TASK);
    gtk_widget_action_set_enabled(widget, "details.signals",
                                  target->task != TS_NO_TASK || target->cpu != TS_NO_CPU);
}

static void refresh(TsDetailsPane *self)
{
    static const TsWorkType work = {
        job_run, job_done, job_clear, sizeof(Job), .failed = job_failed, .has_own_holder = TRUE};
    const TsInspected *inspected = ts_view_get_inspected(self->view);
    ts_work_cancel(&self->working);
    self->is_stale = inspected != NULL;
    enable_actions(self, inspected ? &inspected->target : &TS_NO_TARGET);
    if (!inspected || !gtk_widget_get_mapped(GTK_WIDGET(self))) {
        show_details(self, NULL);
        gtk_widget_set_visible(self->hint, !inspected);
        return;
    }
    ts_look_set_outdated(self, TRUE);
    ts_work_start(&self->working, &work,
                  &(Job){.view = ts_view_copy(self->view), .inspected = *inspected, .theme = ts_look_theme()},
                  self);
}

static void on_view_changed(TsDetailsPane *self, TsViewChanges changes)
{
    /* The links on the sheet name the tasks of the trace that has gone. */
    if (changes & TS_CHANGED_TRACES)
        show_details(self, NULL);
    if (changes & (TS_CHANGED_INSPECTED | TS_CHANGED_OPTIONS))
        refresh(self);
    gtk_widget_set_sensitive(self->back, ts_view_can_retrace(self->view, -1));
    gtk_widget_set_sensitive(self->forward, ts_view_can_retrace(self->view, 1));
}

static void zoom(TsView *view, TsSide side, const TsTarget *target)
{
    const gint64 time = target->range.begin;
    ts_view_begin_jump(view);
    if (time == target->range.end)
        ts_view_zoom(view, side, ZOOM_TO_INSTANT, time);
    ts_view_frame(view, side, target->range);
    ts_view_end_change(view, NULL);
}

static void show_events(TsView *view, TsSide side, const TsTarget *target)
{
    ts_view_set_highlight(view, side, target->range);
    ts_view_set_page(view, TS_EVENTS_PAGE_NAME);
}

static void on_action(GtkWidget *widget, const char *name, GVariant *parameter)
{
    TsView *view = TS_DETAILS_PANE(widget)->view;
    const TsInspected inspected = *ts_view_get_inspected(view);
    const TsTarget *target = &inspected.target;
    if (g_str_equal(name, "details.zoom"))
        zoom(view, inspected.side, target);
    else if (g_str_equal(name, "details.events"))
        show_events(view, inspected.side, target);
    else if (g_str_equal(name, "details.select"))
        ts_view_set_selection(view, inspected.side, target->range);
    else if (g_str_equal(name, "details.path"))
        ts_view_show_path(view, inspected.side, target->task, target->range);
    else
        ts_view_show_signals(view, inspected.side,
                             ts_target_owner(ts_view_get_trace(view, inspected.side), target));
}

static void on_copy(GtkWidget *widget, const char *name, GVariant *parameter)
{
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), TS_DETAILS_PANE(widget)->text);
    ts_toast(widget, _("Details copied"));
}

static void on_retrace(TsDetailsPane *self, GtkWidget *button)
{
    gtk_widget_activate_action(button, button == self->back ? "timeline.back" : "timeline.forward", NULL);
}

static void ts_details_pane_map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(ts_details_pane_parent_class)->map(widget);
    if (TS_DETAILS_PANE(widget)->is_stale)
        refresh(TS_DETAILS_PANE(widget));
}

static void ts_details_pane_dispose(GObject *object)
{
    TsDetailsPane *self = TS_DETAILS_PANE(object);
    ts_work_cancel(&self->working);
    g_signal_handlers_disconnect_by_data(adw_style_manager_get_default(), self);
    if (self->view)
        g_signal_handlers_disconnect_by_data(self->view, self);
    adw_bin_set_child(ADW_BIN(self), NULL);
    gtk_widget_dispose_template(GTK_WIDGET(self), TS_TYPE_DETAILS_PANE);
    g_clear_object(&self->view);
    g_clear_pointer(&self->text, g_free);
    G_OBJECT_CLASS(ts_details_pane_parent_class)->dispose(object);
}

static void ts_details_pane_class_init(TsDetailsPaneClass *klass)
{
    static const char *const target_actions[] = {"details.zoom", "details.events", "details.select",
                                                 "details.path", "details.signals"};
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = ts_details_pane_dispose;
    widget_class->map = ts_details_pane_map;
    gtk_widget_class_set_css_name(widget_class, "details");
    for (guint i = 0; i < G_N_ELEMENTS(target_actions); i++)
        gtk_widget_class_install_action(widget_class, target_actions[i], NULL, on_action);
    gtk_widget_class_install_action(widget_class, "details.copy", NULL, on_copy);

    gtk_widget_class_set_template_from_resource(widget_class, "/org/timeslice/Timeslice/details-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, TsDetailsPane, scroller);
    gtk_widget_class_bind_template_child(widget_class, TsDetailsPane, hint);
    gtk_widget_class_bind_template_child(widget_class, TsDetailsPane, actions);
    gtk_widget_class_bind_template_child(widget_class, TsDetailsPane, back);
    gtk_widget_class_bind_template_child(widget_class, TsDetailsPane, forward);
    gtk_widget_class_bind_template_child(widget_class, TsDetailsPane, trace_name);
    gtk_widget_class_bind_template_callback(widget_class, on_retrace);
}

static void ts_details_pane_init(TsDetailsPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *ts_details_pane_new(TsView *view)
{
    TsDetailsPane *self = g_object_new(TS_TYPE_DETAILS_PANE, NULL);
    self->view = g_object_ref(view);
    g_signal_connect_swapped(view, "changed", G_CALLBACK(on_view_changed), self);
    g_signal_connect_swapped(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(refresh), self);
    on_view_changed(self, TS_CHANGED_INSPECTED);
    return GTK_WIDGET(self);
}
