#include "ui/loading-page.h"

#include "base/shortage.h"
#include "loader/loader.h"

/* Each frame takes time from the reader. */
#define PROGRESS_INTERVAL_US (100 * G_TIME_SPAN_MILLISECOND)

struct _TsLoadingPage {
    AdwBin parent;
    GtkBox *bars;
    GtkWidget *cancel;
};

G_DEFINE_FINAL_TYPE(TsLoadingPage, ts_loading_page, ADW_TYPE_BIN)

typedef struct {
    GPtrArray *loaders;
    GPtrArray *traces;
    guint n_running;
    GCancellable *cancellable; /* of the loaders: one failure ends the others too */
    GError *error;
} Load;

static void free_load(gpointer data)
{
    Load *load = data;
    g_ptr_array_unref(load->loaders);
    g_ptr_array_unref(load->traces);
    g_object_unref(load->cancellable);
    g_clear_error(&load->error);
    g_free(load);
}

static void unref_if_set(gpointer trace)
{
    g_clear_object(&trace);
}

static void show_progress(TsLoader *loader, GParamSpec *property, GtkProgressBar *bar)
{
    const guint period = g_get_monotonic_time() / PROGRESS_INTERVAL_US;
    if (period == GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(bar), "period")))
        return;
    g_object_set_data(G_OBJECT(bar), "period", GUINT_TO_POINTER(period));
    gtk_progress_bar_set_fraction(bar, ts_loader_get_fraction(loader));
}

static void add_bar(TsLoadingPage *self, TsLoader *loader, const char *path)
{
    g_autofree char *name = ts_text_printable(path);
    GtkWidget *bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "text", name, "show-text", TRUE, "ellipsize",
                                  PANGO_ELLIPSIZE_START, NULL);
    g_signal_connect_object(loader, "notify::fraction", G_CALLBACK(show_progress), bar, G_CONNECT_DEFAULT);
    gtk_box_append(self->bars, bar);
}

static void remove_bars(TsLoadingPage *self)
{
    GtkWidget *bar;
    while ((bar = gtk_widget_get_first_child(GTK_WIDGET(self->bars))))
        gtk_box_remove(self->bars, bar);
}

GtkProgressBar *ts_loading_page_show_one_bar(TsLoadingPage *self)
{
    GtkWidget *bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "show-text", TRUE, NULL);
    remove_bars(self);
    gtk_box_append(self->bars, bar);
    gtk_widget_grab_focus(self->cancel);
    return GTK_PROGRESS_BAR(bar);
}

static void on_loaded(GObject *loader, GAsyncResult *result, gpointer data)
{
    g_autoptr(GTask) task = data;
    Load *load = g_task_get_task_data(task);
    guint index;
    g_ptr_array_find(load->loaders, loader, &index);
    load->traces->pdata[index] =
        ts_loader_load_finish(TS_LOADER(loader), result, load->error ? NULL : &load->error);
    if (load->error)
        g_cancellable_cancel(load->cancellable);
    if (--load->n_running > 0)
        return;
    if (ts_cancel_cause(load->cancellable))
        ts_cancel_with_cause(g_task_get_cancellable(task), ts_cancel_cause(load->cancellable));
    if (load->error)
        g_task_return_error(task, g_steal_pointer(&load->error));
    else
        g_task_return_pointer(task, g_ptr_array_ref(load->traces), (GDestroyNotify)g_ptr_array_unref);
}

void ts_loading_page_load_async(TsLoadingPage *self, const char *const *paths, gboolean use_cache,
                                GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data)
{
    g_autoptr(GTask) task = g_task_new(self, cancellable, callback, data);
    Load *load =
        TS_NEW(Load, .loaders = g_ptr_array_new_with_free_func(g_object_unref),
               .traces = g_ptr_array_new_with_free_func(unref_if_set), .cancellable = g_cancellable_new());
    g_task_set_task_data(task, load, free_load);
    g_signal_connect_object(cancellable, "cancelled", G_CALLBACK(g_cancellable_cancel), load->cancellable,
                            G_CONNECT_SWAPPED);

    remove_bars(self);
    for (; paths[load->n_running]; load->n_running++) {
        TsLoader *loader = ts_loader_new(paths[load->n_running]);
        g_ptr_array_add(load->loaders, loader);
        g_ptr_array_add(load->traces, NULL);
        add_bar(self, loader, paths[load->n_running]);
        ts_loader_set_use_cache(loader, use_cache);
        ts_loader_set_may_lend(loader, TRUE);
        ts_loader_load_async(loader, load->cancellable, on_loaded, g_object_ref(task));
    }
    gtk_widget_grab_focus(self->cancel);
}

GPtrArray *ts_loading_page_load_finish(TsLoadingPage *self, GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}

static void ts_loading_page_class_init(TsLoadingPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/timeslice/Timeslice/loading-page.ui");
    gtk_widget_class_bind_template_child(widget_class, TsLoadingPage, bars);
    gtk_widget_class_bind_template_child(widget_class, TsLoadingPage, cancel);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "win.cancel", NULL);
}

static void ts_loading_page_init(TsLoadingPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
