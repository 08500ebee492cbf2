#include "ui/record/record-dialog.h"

#include "base/units.h"
#include "ui/feedback.h"
#include "ui/look.h"
#include "ui/record/record-form.h"

#include <glib/gi18n-lib.h>

#define UPDATE_MS 200

/* A second click on Stop must not land on the button that gives up. */
#define PATIENCE_US (3 * G_USEC_PER_SEC)

struct _TsRecordDialog {
    AdwWindow parent;
    TsRecordJob *job; /* while it runs */
    guint timer;
    gint64 stopped_at; /* monotonic, or 0 */

    GtkStack *pages;
    TsRecordForm *form;
    GtkWidget *cancel;
    GtkWidget *start;
    GtkWidget *problem_bar;
    GtkLabel *problem;
    GtkLabel *problem_output;
    GtkLabel *state;
    GtkLabel *aim;
    GtkProgressBar *bar;
    GtkWidget *figures;
    GtkLabel *elapsed;
    GtkLabel *events;
    GtkLabel *size;
    GtkLabel *lost;
    GtkWidget *stop;
    GtkWidget *abandon;
    GtkLabel *warnings;
    GtkLabel *output;
};

G_DEFINE_FINAL_TYPE(TsRecordDialog, ts_record_dialog, ADW_TYPE_WINDOW)

static guint recorded_signal;

/* Takes `text`. An unchanged text keeps the user's selection. */
static void show_text(GtkLabel *label, char *text)
{
    if (!g_str_equal(gtk_label_get_text(label), text))
        gtk_label_set_text(label, text);
    gtk_widget_set_visible(GTK_WIDGET(label), *text != '\0');
    g_free(text);
}

static char *keep_last_lines(char *text, guint n_lines)
{
    for (gsize at = strlen(text); at > 0; at--)
        if (text[at - 1] == '\n' && --n_lines == 0)
            return memmove(text, text + at, strlen(text + at) + 1);
    return text;
}

static char *describe_state(TsRecordDialog *self, gboolean has_begun, TsRecordingState state)
{
    const char *machine = ts_record_job_machine(self->job);
    if (self->stopped_at || state == TS_RECORDING_FINISHED)
        return g_strdup(_("Finishing the Trace…"));
    if (!has_begun)
        return ts_record_job_request(self->job)->host
                   ? g_strdup_printf(_("Starting the Recorder on %s…"), machine)
                   : g_strdup(_("Starting the Recorder…"));
    if (state == TS_RECORDING_TRIGGERED)
        return g_strdup(_("The Trigger Has Fired"));
    return g_strdup_printf(
        state == TS_RECORDING_AWAITS_TRIGGER ? _("Waiting for the Trigger on %s") : _("Recording %s"), machine);
}

static char *describe_aim(const TsRecordRequest *request)
{
    g_autofree char *length = ts_format_duration(request->last_ns ? request->last_ns : request->duration_ns);
    g_autofree char *program = request->command ? ts_text_printable(request->command[0]) : NULL;
    if (request->last_ns)
        return g_strdup_printf(_("It keeps the last %s, even if you stop it yourself."), length);
    if (request->duration_ns)
        return g_strdup_printf(_("It ends after %s."), length);
    return program ? g_strdup_printf(_("It ends with “%s”."), program)
                   : g_strdup(_("It goes on until you stop it."));
}

static char *format_clock(guint64 ns)
{
    const guint seconds = MIN(ns / TS_NS_PER_SECOND, G_MAXUINT);
    return seconds < 3600 ? g_strdup_printf("%u:%02u", seconds / 60, seconds % 60)
                          : g_strdup_printf("%u:%02u:%02u", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

static gboolean update(gpointer dialog)
{
    TsRecordDialog *self = dialog;
    const gint64 duration_ns = ts_record_job_request(self->job)->duration_ns;
    TsRecordProgress progress;
    const gboolean has_begun = ts_record_job_progress(self->job, &progress);
    show_text(self->state, describe_state(self, has_begun, progress.state));
    /* A bar that moved for hours would show up in the trace of this machine. */
    gtk_widget_set_opacity(GTK_WIDGET(self->bar), !has_begun || duration_ns || self->stopped_at);
    if (!has_begun || self->stopped_at)
        gtk_progress_bar_pulse(self->bar);
    else if (duration_ns)
        gtk_progress_bar_set_fraction(self->bar, MIN((double)progress.elapsed_ns / duration_ns, 1));
    gtk_widget_set_opacity(self->figures, has_begun);
    show_text(self->elapsed, format_clock(progress.elapsed_ns));
    show_text(self->events, ts_format_count(progress.events));
    show_text(self->size, g_format_size_full(progress.bytes, G_FORMAT_SIZE_IEC_UNITS));
    show_text(self->lost, ts_format_count(progress.lost));
    ts_look_set_class(self->lost, "error", progress.lost > 0);
    show_text(self->warnings, ts_record_form_reword(ts_record_job_dup_warnings(self->job)));
    show_text(self->output, keep_last_lines(ts_record_job_dup_output(self->job), 8));
    gtk_widget_set_sensitive(self->stop, !self->stopped_at);
    gtk_widget_set_visible(self->abandon,
                           self->stopped_at && g_get_monotonic_time() - self->stopped_at > PATIENCE_US);
    return G_SOURCE_CONTINUE;
}

static void show_page(TsRecordDialog *self)
{
    gtk_stack_set_visible_child_name(self->pages, self->job ? "progress" : "form");
    gtk_widget_set_visible(self->cancel, !self->job);
    gtk_widget_set_visible(self->start, !self->job);
}

/* Takes `output`. */
static void show_problem(TsRecordDialog *self, const GError *error, char *output)
{
    ts_label_set_printable(self->problem, error->message);
    show_text(self->problem_output, keep_last_lines(output, 4));
    gtk_widget_show(self->problem_bar);
}

static void on_ended(TsRecordDialog *self)
{
    g_autoptr(TsRecordJob) job = g_steal_pointer(&self->job);
    g_clear_handle_id(&self->timer, g_source_remove);
    if (ts_record_job_trace(job)) {
        g_signal_emit(self, recorded_signal, 0, job);
        gtk_window_destroy(GTK_WINDOW(self));
        return;
    }
    show_page(self);
    gtk_widget_grab_focus(self->start);
    if (!g_error_matches(ts_record_job_failure(job), G_IO_ERROR, G_IO_ERROR_CANCELLED))
        show_problem(self, ts_record_job_failure(job), ts_record_job_dup_output(job));
}

/* Takes `job`. */
static void follow(TsRecordDialog *self, TsRecordJob *job)
{
    self->job = job;
    self->stopped_at = 0;
    self->timer = g_timeout_add(UPDATE_MS, update, self);
    g_signal_connect_swapped(job, "ended", G_CALLBACK(on_ended), self);
    show_text(self->aim, describe_aim(ts_record_job_request(job)));
    gtk_widget_hide(self->problem_bar);
    update(self);
    show_page(self);
    gtk_window_set_focus(GTK_WINDOW(self), self->stop);
}

static void on_start(TsRecordDialog *self)
{
    if (self->job)
        return;
    g_autoptr(GError) error = NULL;
    TsRecordRequest *request = ts_record_form_read(self->form, &error);
    if (request)
        follow(self, ts_record_job_start(request));
    else
        show_problem(self, error, g_strdup(""));
}

static void on_stop(TsRecordDialog *self)
{
    if (!self->job || self->stopped_at)
        return;
    self->stopped_at = g_get_monotonic_time();
    ts_record_job_stop(self->job);
    update(self);
}

static void on_abandon(TsRecordDialog *self)
{
    if (self->job)
        ts_record_job_abandon(self->job);
}

/* A stray key must not end a wait of hours. */
static gboolean on_escape(GtkWidget *self, GVariant *arguments, gpointer data)
{
    if (!TS_RECORD_DIALOG(self)->job)
        gtk_window_close(GTK_WINDOW(self));
    return TRUE;
}

static gboolean ts_record_dialog_close_request(GtkWindow *window)
{
    TsRecordDialog *self = TS_RECORD_DIALOG(window);
    on_stop(self);
    return self->job || GTK_WINDOW_CLASS(ts_record_dialog_parent_class)->close_request(window);
}

/* If the window goes, the job ends by itself and keeps its trace. */
static void ts_record_dialog_dispose(GObject *object)
{
    TsRecordDialog *self = TS_RECORD_DIALOG(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    if (self->job) {
        g_signal_handlers_disconnect_by_data(self->job, self);
        ts_record_job_stop(self->job);
        g_clear_object(&self->job);
    }
    G_OBJECT_CLASS(ts_record_dialog_parent_class)->dispose(object);
}

static void ts_record_dialog_class_init(TsRecordDialogClass *class)
{
    G_OBJECT_CLASS(class)->dispose = ts_record_dialog_dispose;
    GTK_WINDOW_CLASS(class)->close_request = ts_record_dialog_close_request;
    recorded_signal = g_signal_new("recorded", TS_TYPE_RECORD_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, TS_TYPE_RECORD_JOB);

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    g_type_ensure(TS_TYPE_RECORD_FORM);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_Escape, 0, on_escape, NULL);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/timeslice/Timeslice/record/record-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, pages);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, form);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, cancel);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, start);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, problem_bar);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, problem);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, problem_output);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, state);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, aim);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, bar);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, figures);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, elapsed);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, events);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, size);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, lost);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, stop);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, abandon);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, warnings);
    gtk_widget_class_bind_template_child(widget_class, TsRecordDialog, output);
    gtk_widget_class_bind_template_callback(widget_class, on_start);
    gtk_widget_class_bind_template_callback(widget_class, on_stop);
    gtk_widget_class_bind_template_callback(widget_class, on_abandon);
}

static void ts_record_dialog_init(TsRecordDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

TsRecordDialog *ts_record_dialog_present(TsWindow *window, TsRecordJob *repeat)
{
    TsRecordDialog *self = g_object_new(TS_TYPE_RECORD_DIALOG, "transient-for", window, NULL);
    gtk_window_set_focus(GTK_WINDOW(self), self->start);
    if (repeat)
        follow(self, ts_record_job_repeat(repeat));
    gtk_window_present(GTK_WINDOW(self));
    return self;
}
