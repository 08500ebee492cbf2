/* The window supervises all work: the first picture comes before the rest, a failure is told, and memory that
 * is short is given back when nothing runs. */
#include "base/shortage.h"
#include "base/work.h"
#include "ui/window-private.h"
#include "view/preparing.h"
#include "view/tidying.h"

/* A window that is minimised or covered may get no frame. */
#define LONGEST_FRAME_MS 500

/* Whoever is busy with the view is likely to want a layer again. */
#define REST_BEFORE_TIDYING_MS 1000

void ts_window_admit_work(TsWindow *self)
{
    ts_work_admit(self->awaits_picture ? TS_TURN_FIRST : self->ending_loans ? TS_TURN_USUAL : TS_TURN_LAST);
}

static void stop_awaiting_picture(TsWindow *self)
{
    self->awaits_picture = FALSE;
    g_clear_handle_id(&self->picture_timer, g_source_remove);
    ts_window_admit_work(self);
}

static void on_picture_overdue(gpointer window)
{
    TS_WINDOW(window)->picture_timer = 0;
    stop_awaiting_picture(window);
}

static void on_painted(TsWindow *self)
{
    if (self->picture_timer)
        stop_awaiting_picture(self);
}

static void on_realized(GtkWidget *window)
{
    g_signal_connect_object(gtk_widget_get_frame_clock(window), "after-paint", G_CALLBACK(on_painted), window,
                            G_CONNECT_SWAPPED);
}

void ts_window_prepare_picture(TsWindow *self)
{
    self->is_preparing = TRUE;
    self->awaits_picture = gtk_widget_get_mapped(GTK_WIDGET(self));
    g_clear_handle_id(&self->picture_timer, g_source_remove);
    ts_window_admit_work(self);
    ts_view_prepare(self->view);
}

static void tidy(gpointer window)
{
    TsWindow *self = window;
    self->tidying_timer = 0;
    if (!ts_work_is_pending())
        ts_view_tidy(self->view);
}

static void tidy_later(gpointer window)
{
    TsWindow *self = window;
    g_clear_handle_id(&self->tidying_timer, g_source_remove);
    if (ts_view_count_sides(self->view) > 0 && ts_budget_is_tight())
        self->tidying_timer = g_timeout_add_once(REST_BEFORE_TIDYING_MS, tidy, self);
}

static void tell_failure(gpointer window, const char *message)
{
    ts_warning_bar_tell(TS_WINDOW(window)->failure_bar, message);
}

/* Freeing a trace takes as long as it is large. */
static void keep_traces(TsWindow *self)
{
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        TsTrace *trace = ts_view_get_trace(self->view, side);
        if (self->traces[side])
            ts_work_discard(self->traces[side], g_object_unref);
        self->traces[side] = trace ? g_object_ref(trace) : NULL;
    }
}

static void on_view_changed(TsWindow *self, TsViewChanges changes)
{
    if (changes & TS_CHANGED_TRACES) {
        keep_traces(self);
        tell_failure(self, NULL);
        ts_window_end_loans(self);
        ts_window_admit_work(self);
    }
    if ((changes & TS_CHANGED_ROWS) && ts_view_get_failure(self->view))
        tell_failure(self, ts_view_get_failure(self->view));
    if (self->is_preparing && !ts_view_is_preparing(self->view)) {
        self->is_preparing = FALSE;
        self->picture_timer = g_timeout_add_once(LONGEST_FRAME_MS, on_picture_overdue, self);
        ts_window_update(self);
    }
    tidy_later(self);
}

static gboolean vouch(gpointer window)
{
    return ts_window_check_loans(window);
}

void ts_window_supervise(TsWindow *self)
{
    ts_work_supervise(
        (TsWorkSupervisor){.vouch = vouch, .tell_failure = tell_failure, .rest = tidy_later, .data = self});
    g_signal_connect(self, "realize", G_CALLBACK(on_realized), NULL);
    g_signal_connect_swapped(self->view, "changed", G_CALLBACK(on_view_changed), self);
}

void ts_window_stop_supervising(TsWindow *self)
{
    g_signal_handlers_disconnect_by_func(self->view, on_view_changed, self);
    ts_window_forget_loans(self);
    g_clear_handle_id(&self->picture_timer, g_source_remove);
    g_clear_handle_id(&self->tidying_timer, g_source_remove);
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        g_clear_object(&self->traces[side]);
    ts_work_dismiss_supervisor(self);
}
