#include "ui/runs-dialog.h"

#include "ui/run-list.h"
#include "view/view-runs.h"

struct _TsRunsDialog {
    AdwWindow parent;
    TsRunList *list_a;
    TsRunList *list_b;
    GtkWidget *compare;
};

G_DEFINE_FINAL_TYPE(TsRunsDialog, ts_runs_dialog, ADW_TYPE_WINDOW)

static TsWindow *window_of(TsRunsDialog *self)
{
    return TS_WINDOW(gtk_window_get_transient_for(GTK_WINDOW(self)));
}

static void on_update(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TsRunsDialog *self = TS_RUNS_DIALOG(widget);
    gtk_widget_set_sensitive(self->compare,
                             ts_run_list_get_paths(self->list_a)[0] && ts_run_list_get_paths(self->list_b)[0]);
}

static void fill_list(TsRunList *list, TsView *view, TsSide side)
{
    const GPtrArray *runs = ts_view_get_runs(view, side);
    TsTrace *trace = ts_view_get_trace(view, side);
    g_auto(GStrv) paths = runs ? ts_list_run_paths(runs) : NULL;
    ts_run_list_reset(list, side == TS_SIDE_A ? _("A, before") : _("B, after"),
                      paths ? (const char *const *)paths
                            : (const char *[]){trace ? ts_trace_path(trace) : NULL, NULL});
}

/* It only hides, and goes once the traces change. */
static void on_compare(TsRunsDialog *self)
{
    gtk_widget_hide(GTK_WIDGET(self));
    ts_window_open_runs(window_of(self), ts_run_list_get_paths(self->list_a),
                        ts_run_list_get_paths(self->list_b));
}

static void on_view_changed(TsRunsDialog *self, TsViewChanges changes)
{
    if (changes & TS_CHANGED_TRACES && !gtk_widget_get_visible(GTK_WIDGET(self)))
        gtk_window_destroy(GTK_WINDOW(self));
}

static void ts_runs_dialog_class_init(TsRunsDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(TS_TYPE_RUN_LIST);
    gtk_widget_class_install_action(widget_class, "runs.update", NULL, on_update);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/timeslice/Timeslice/runs-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, TsRunsDialog, list_a);
    gtk_widget_class_bind_template_child(widget_class, TsRunsDialog, list_b);
    gtk_widget_class_bind_template_child(widget_class, TsRunsDialog, compare);
    gtk_widget_class_bind_template_callback(widget_class, on_compare);
}

static void ts_runs_dialog_init(TsRunsDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static TsRunsDialog *find_hidden(TsWindow *window)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *link = windows; link; link = link->next)
        if (TS_IS_RUNS_DIALOG(link->data) && window_of(link->data) == window)
            return link->data;
    return NULL;
}

void ts_runs_dialog_present(TsWindow *window)
{
    TsRunsDialog *self = find_hidden(window);
    if (!self) {
        self = g_object_new(TS_TYPE_RUNS_DIALOG, "transient-for", window, NULL);
        fill_list(self->list_a, ts_window_view(window), TS_SIDE_A);
        fill_list(self->list_b, ts_window_view(window), TS_SIDE_B);
        g_signal_connect_object(ts_window_view(window), "changed", G_CALLBACK(on_view_changed), self,
                                G_CONNECT_SWAPPED);
    }
    gtk_window_present(GTK_WINDOW(self));
}
