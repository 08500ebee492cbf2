/* Until a trace's records have been copied, its file may change under it (store/loan.h). */
#include "base/work.h"
#include "loader/loader.h"
#include "ui/panel/panel.h"
#include "ui/window-private.h"

#include <glib/gi18n-lib.h>

static void on_response(TsWindow *self, const char *response, GObject *dialog)
{
    const char *const *paths = g_object_get_data(dialog, "paths");
    if (g_str_equal(response, "open"))
        ts_window_open(self, paths, GPOINTER_TO_INT(g_object_get_data(dialog, "mode")));
}

/* Takes `paths`. */
static void offer_to_open(TsWindow *self, const char *message, GStrv paths, TsOpenMode mode)
{
    GtkWidget *dialog = ts_message_dialog_new(GTK_WINDOW(self), _("The Trace Had to Be Closed"), message);
    adw_message_dialog_add_responses(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"), "open", _("_Open Again"),
                                     NULL);
    adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "open");
    g_object_set_data_full(G_OBJECT(dialog), "paths", paths, (GDestroyNotify)g_strfreev);
    g_object_set_data(G_OBJECT(dialog), "mode", GINT_TO_POINTER(mode));
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_response), self, G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
}

/* Work under way may have read the changed file, and the export dialog has its own copy of the view. */
static void drop_side(TsWindow *self, TsSide side, const char *message)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (TsSide each = side; each < ts_view_count_sides(self->view); each++)
        g_strv_builder_add(paths, ts_trace_path(ts_view_get_trace(self->view, each)));
    ts_export_dialog_dismiss(GTK_WINDOW(self));
    ts_work_cancel_all();
    ts_view_set_trace(self->view, side, NULL);
    offer_to_open(self, message, g_strv_builder_end(paths),
                  side == TS_SIDE_A ? TS_OPEN_INSTEAD : TS_OPEN_BESIDE);
}

static void drop_changed(gpointer window)
{
    TsWindow *self = window;
    g_autoptr(GError) error = g_steal_pointer(&self->change.error);
    self->change.source = 0;
    drop_side(self, self->change.side, error->message);
}

/* The trace is dropped later, since this may be called while a frame is drawn. */
gboolean ts_window_check_loans(TsWindow *self)
{
    for (TsSide side = 0; self->ending_loans && !self->change.error && side < ts_view_count_sides(self->view);
         side++) {
        if (!ts_trace_check_loan(ts_view_get_trace(self->view, side), &self->change.error)) {
            self->change.side = side;
            self->change.source = g_timeout_add_once(0, drop_changed, self);
        }
    }
    return !self->change.error;
}

typedef struct {
    TsTrace *traces[TS_N_SIDES];
    TsSide side; /* that has the error */
    GError *error;
} Ending;

static void ending_run(gpointer data, GCancellable *cancellable)
{
    Ending *ending = data;
    while (ending->side < TS_N_SIDES && ending->traces[ending->side] &&
           ts_trace_end_loan(ending->traces[ending->side], cancellable, &ending->error))
        ending->side++;
}

static void ending_done(gpointer window, gpointer data)
{
    const Ending *ending = data;
    if (ending->error)
        drop_side(window, ending->side, ending->error->message);
    ts_window_admit_work(window);
}

static void ending_failed(gpointer window, gpointer data, const char *message)
{
    drop_side(window, TS_SIDE_A, message);
}

static void ending_clear(gpointer data)
{
    Ending *ending = data;
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        g_clear_object(&ending->traces[side]);
    g_clear_error(&ending->error);
}

void ts_window_forget_loans(TsWindow *self)
{
    ts_work_cancel(&self->ending_loans);
    g_clear_handle_id(&self->change.source, g_source_remove);
    g_clear_error(&self->change.error);
}

void ts_window_end_loans(TsWindow *self)
{
    static const TsWorkType work = {ending_run, ending_done, ending_clear, sizeof(Ending),
                                    .failed = ending_failed};
    ts_window_forget_loans(self);
    Ending ending = {0};
    gboolean has_loan = FALSE;
    for (TsSide side = 0; side < ts_view_count_sides(self->view); side++) {
        ending.traces[side] = g_object_ref(ts_view_get_trace(self->view, side));
        has_loan |= ts_trace_store(ending.traces[side])->loan != NULL;
    }
    if (has_loan)
        ts_work_start(&self->ending_loans, &work, &ending, self);
    else
        ending_clear(&ending);
}
