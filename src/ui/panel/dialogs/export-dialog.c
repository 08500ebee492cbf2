#include "ui/panel/dialogs/export-dialog.h"

#include "base/text.h"
#include "base/work.h"
#include "ui/feedback.h"
#include "ui/look.h"
#include "ui/panel/pages/page.h"
#include "ui/panel/panel.h"
#include "ui/picture-work.h"

#include <glib/gi18n-lib.h>

#define PREVIEW_WIDTH 1600.0

/* In the order of the template's list. */
typedef enum {
    RANGE_VISIBLE,
    RANGE_WHOLE,
    RANGE_SELECTION,
} Range;

struct _TsExportDialog {
    AdwWindow parent;
    AdwToastOverlay *toasts;
    GtkStack *preview_stack;
    GtkPicture *preview;
    GtkLabel *problem;
    GtkLabel *size;
    GtkWidget *spinner;
    GtkEditable *title;
    GtkEditable *lanes;
    AdwComboRow *range;
    AdwComboRow *format;
    GtkSpinButton *width;
    GtkSpinButton *height;
    GtkSpinButton *scale;
    GtkSwitch *dark;

    TsView *view;      /* a copy of the window's; or NULL */
    GPtrArray *charts; /* if there is no view */
    char *name;        /* for the file, without its suffix */
    char *path;        /* being written */
    GStrv inputs;      /* which it must not replace */
    gboolean is_stale; /* the settings changed while the preview was being made */
    GCancellable *previewing;
    GCancellable *writing;
};

G_DEFINE_FINAL_TYPE(TsExportDialog, ts_export_dialog, ADW_TYPE_WINDOW)

/* The template lists them in the enum's order. */
static TsPictureFormat chosen_format(TsExportDialog *self)
{
    return adw_combo_row_get_selected(self->format);
}

static TsView *copy_view_at_range(TsExportDialog *self)
{
    TsView *view = ts_view_copy(self->view);
    Range range = adw_combo_row_get_selected(self->range);
    for (TsSide side = 0; side < ts_view_count_sides(view); side++) {
        if (range == RANGE_WHOLE)
            ts_view_show_all(view, side);
        else if (range == RANGE_SELECTION && ts_view_has_selection(view, side))
            ts_view_set_range(view, side, ts_view_get_selection(view, side));
    }
    if (range == RANGE_SELECTION)
        ts_view_clear_selection(view);
    return view;
}

static TsPicture *make_picture(TsExportDialog *self, double scale)
{
    const char *lanes = gtk_editable_get_text(self->lanes);
    TsPictureOptions options = {
        .width = gtk_spin_button_get_value_as_int(self->width),
        .height = gtk_spin_button_get_value_as_int(self->height),
        .scale = scale,
        .is_dark = gtk_switch_get_active(self->dark),
        .title = gtk_editable_get_text(self->title),
        .lanes = *lanes ? lanes : NULL,
    };
    if (!self->view)
        return ts_picture_new_charts(self->charts, &options);
    g_autoptr(TsView) view = copy_view_at_range(self);
    return ts_picture_new_timeline(view, &options);
}

static TsPicture *make_final_picture(TsExportDialog *self)
{
    return make_picture(self, gtk_spin_button_get_value(self->scale));
}

static void update_preview(TsExportDialog *self);

static void show_preview(GtkWidget *widget, const TsPictureResult *result)
{
    TsExportDialog *self = TS_EXPORT_DIALOG(widget);
    double scale = gtk_spin_button_get_value(self->scale);
    g_autofree char *size =
        g_strdup_printf(_("%.0f × %.0f pixels"), result->width * scale, result->height * scale);
    gtk_label_set_text(self->size, result->error ? "" : size);
    ts_label_set_printable(self->problem, result->error ? result->error->message : "");
    gtk_picture_set_paintable(self->preview, GDK_PAINTABLE(result->texture));
    gtk_stack_set_visible_child_name(self->preview_stack, result->error ? "problem" : "picture");
    gtk_widget_set_visible(self->spinner, FALSE);
    if (self->is_stale)
        update_preview(self);
}

/* One preview at a time, so that typing or holding a button never piles up work. */
static void update_preview(TsExportDialog *self)
{
    self->is_stale = self->previewing != NULL;
    if (self->is_stale || !(self->view || self->charts))
        return;
    gtk_widget_set_visible(self->spinner, TRUE);
    double scale = MIN(PREVIEW_WIDTH / gtk_spin_button_get_value(self->width), 1);
    ts_picture_render_in_worker(GTK_WIDGET(self), &self->previewing, make_picture(self, scale), show_preview);
}

static gboolean on_height_output(GtkSpinButton *height)
{
    if (gtk_spin_button_get_value(height) > 0)
        return FALSE;
    /* Translators: the picture is as high as its content needs. */
    gtk_editable_set_text(GTK_EDITABLE(height), _("Auto"));
    return TRUE;
}

static int on_height_input(GtkSpinButton *height, double *value)
{
    *value = g_ascii_strtod(gtk_editable_get_text(GTK_EDITABLE(height)), NULL);
    return TRUE;
}

static void toast(GtkWidget *widget, const char *action, GVariant *text)
{
    g_autofree char *markup = ts_text_markup(g_variant_get_string(text, NULL));
    adw_toast_overlay_add_toast(TS_EXPORT_DIALOG(widget)->toasts, adw_toast_new(markup));
}

static void copy(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TsExportDialog *self = TS_EXPORT_DIALOG(widget);
    if (!self->writing)
        ts_picture_copy_in_worker(widget, &self->writing, make_final_picture(self));
}

static void ask_where_to_save(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TsExportDialog *self = TS_EXPORT_DIALOG(widget);
    g_autofree char *name = g_strconcat(self->name, ts_picture_suffixes[chosen_format(self)], NULL);
    ts_choose_file(widget, name, "export.write");
}

static void on_written(GtkWidget *widget, const TsPictureResult *result)
{
    TsExportDialog *self = TS_EXPORT_DIALOG(widget);
    gtk_widget_set_visible(self->spinner, FALSE);
    if (result->error) {
        ts_toast(widget, "%s", result->error->message);
        return;
    }
    g_autofree char *saved = ts_describe_saved(self->path);
    GtkWindow *parent = gtk_window_get_transient_for(GTK_WINDOW(self));
    if (parent)
        ts_toast(parent, "%s", saved);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void write_file(GtkWidget *widget, const char *action, GVariant *path)
{
    TsExportDialog *self = TS_EXPORT_DIALOG(widget);
    g_free(self->path);
    self->path = g_variant_dup_bytestring(path, NULL);
    gtk_widget_set_visible(self->spinner, TRUE);
    const TsDestination destination = {self->path, (const char *const *)self->inputs};
    ts_picture_save_in_worker(widget, &self->writing, make_final_picture(self), &destination, on_written);
}

static TsExportDialog *new_dialog(GtkWindow *parent, const char *name, int width)
{
    TsExportDialog *self = g_object_new(TS_TYPE_EXPORT_DIALOG, "transient-for", parent, NULL);
    self->name = g_strdelimit(g_strdup(name), "/", '-');
    gtk_spin_button_set_value(self->width, width);
    gtk_switch_set_active(self->dark, ts_look_theme()->is_dark);
    return self;
}

void ts_export_dialog_present(GtkWindow *parent, TsView *view)
{
    TsTrace *first = ts_view_get_trace(view, TS_SIDE_A);
    g_return_if_fail(first);
    TsExportDialog *self = new_dialog(parent, ts_trace_title(first), TS_TIMELINE_PICTURE_WIDTH);
    g_autofree char *title = ts_view_dup_title(view);
    gtk_editable_set_text(self->title, title);
    if (!ts_view_has_selection(view, TS_SIDE_A))
        gtk_string_list_remove(GTK_STRING_LIST(adw_combo_row_get_model(self->range)), RANGE_SELECTION);
    self->view = ts_view_copy(view);
    self->inputs = ts_view_list_inputs(self->view);
    update_preview(self);
    gtk_window_present(GTK_WINDOW(self));
}

void ts_export_dialog_present_charts(GtkWidget *origin, GPtrArray *charts)
{
    const TsChart *first = charts->pdata[0];
    TsExportDialog *self =
        new_dialog(GTK_WINDOW(gtk_widget_get_root(origin)), first->title, TS_CHART_PICTURE_WIDTH);
    gtk_widget_set_visible(GTK_WIDGET(self->range), FALSE);
    gtk_widget_set_visible(GTK_WIDGET(self->lanes), FALSE);
    self->charts = g_ptr_array_ref(charts);
    self->inputs = ts_page_list_inputs(origin);
    update_preview(self);
    gtk_window_present(GTK_WINDOW(self));
}

static void ts_export_dialog_dispose(GObject *object)
{
    TsExportDialog *self = TS_EXPORT_DIALOG(object);
    ts_work_cancel(&self->previewing);
    ts_work_cancel(&self->writing);
    g_clear_pointer(&self->inputs, g_strfreev);
    g_clear_object(&self->view);
    g_clear_pointer(&self->charts, g_ptr_array_unref);
    g_clear_pointer(&self->name, g_free);
    g_clear_pointer(&self->path, g_free);
    G_OBJECT_CLASS(ts_export_dialog_parent_class)->dispose(object);
}

static void bind_template(GtkWidgetClass *klass)
{
    gtk_widget_class_set_template_from_resource(klass, TS_PANEL_RESOURCE("export-dialog.ui"));
    gtk_widget_class_bind_template_child(klass, TsExportDialog, toasts);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, preview_stack);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, preview);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, problem);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, size);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, spinner);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, title);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, lanes);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, range);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, format);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, width);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, height);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, scale);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, dark);
    gtk_widget_class_bind_template_callback(klass, update_preview);
    gtk_widget_class_bind_template_callback(klass, on_height_input);
    gtk_widget_class_bind_template_callback(klass, on_height_output);
}

static void ts_export_dialog_class_init(TsExportDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = ts_export_dialog_dispose;
    gtk_widget_class_install_action(widget_class, "win.toast", "s", toast);
    gtk_widget_class_install_action(widget_class, "export.copy", NULL, copy);
    gtk_widget_class_install_action(widget_class, "export.save", NULL, ask_where_to_save);
    gtk_widget_class_install_action(widget_class, "export.write", "ay", write_file);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_s, GDK_CONTROL_MASK, "export.save", NULL);
    bind_template(widget_class);
}

static void ts_export_dialog_init(TsExportDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
