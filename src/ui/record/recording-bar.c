#include "ui/record/recording-bar.h"

#include "ui/feedback.h"
#include "ui/look.h"
#include "ui/record/record-form.h"

#include <glib/gi18n-lib.h>

struct _TsRecordingBar {
    AdwBin parent;
    TsRecordJob *job;
    GtkWidget *box;
    GtkLabel *summary;
    GtkMenuButton *details;
    GtkLabel *warnings;
    GtkLabel *output;
};

G_DEFINE_FINAL_TYPE(TsRecordingBar, ts_recording_bar, ADW_TYPE_BIN)

static void on_view_changed(TsRecordingBar *self, TsViewChanges changes, gpointer origin, TsView *view)
{
    if (!(changes & TS_CHANGED_TRACES) || !self->job)
        return;
    gboolean is_open = FALSE;
    for (TsSide side = 0; side < ts_view_count_sides(view); side++)
        is_open |= g_str_equal(ts_trace_path(ts_view_get_trace(view, side)), ts_record_job_trace(self->job));
    gtk_widget_set_visible(GTK_WIDGET(self), is_open);
}

static void show_lines(GtkLabel *label, const char *lines)
{
    gtk_label_set_text(label, lines);
    gtk_widget_set_visible(GTK_WIDGET(label), *lines != '\0');
}

void ts_recording_bar_set_job(TsRecordingBar *self, TsRecordJob *job)
{
    g_set_object(&self->job, job);
    const GError *failure = ts_record_job_failure(job);
    g_autofree char *kept = g_strdup_printf(_("The recording is kept in “%s”."), ts_record_job_trace(job));
    g_autofree char *warnings = ts_record_form_reword(ts_record_job_dup_warnings(job));
    g_autofree char *output = ts_record_job_dup_output(job);
    g_auto(GStrv) lines = g_strsplit(warnings, "\n", -1);
    const guint count = g_strv_length(lines);
    g_autofree char *label = g_strdup_printf(ngettext("%u Warning", "%u Warnings", count), count);
    ts_label_set_printable(self->summary, failure ? failure->message : kept);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->summary), gtk_label_get_text(self->summary));
    ts_look_set_class(self->box, "warning-bar", failure != NULL);
    show_lines(self->warnings, warnings);
    show_lines(self->output, output);
    gtk_menu_button_set_label(self->details, count > 0 ? label : _("Output"));
    gtk_widget_set_visible(GTK_WIDGET(self->details), *warnings || *output);
    gtk_widget_hide(GTK_WIDGET(self));
}

TsRecordJob *ts_recording_bar_get_job(TsRecordingBar *self)
{
    return self->job;
}

static void ts_recording_bar_dispose(GObject *object)
{
    g_clear_object(&TS_RECORDING_BAR(object)->job);
    G_OBJECT_CLASS(ts_recording_bar_parent_class)->dispose(object);
}

static void ts_recording_bar_class_init(TsRecordingBarClass *class)
{
    G_OBJECT_CLASS(class)->dispose = ts_recording_bar_dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/timeslice/Timeslice/record/recording-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, TsRecordingBar, box);
    gtk_widget_class_bind_template_child(widget_class, TsRecordingBar, summary);
    gtk_widget_class_bind_template_child(widget_class, TsRecordingBar, details);
    gtk_widget_class_bind_template_child(widget_class, TsRecordingBar, warnings);
    gtk_widget_class_bind_template_child(widget_class, TsRecordingBar, output);
    gtk_widget_class_bind_template_callback(widget_class, gtk_widget_hide);
}

static void ts_recording_bar_init(TsRecordingBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

TsRecordingBar *ts_recording_bar_new(TsView *view)
{
    TsRecordingBar *self = g_object_new(TS_TYPE_RECORDING_BAR, NULL);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    return self;
}
