#include "ui/panel/dialogs/export-dialog.h"

#include "base/settings.h"
#include "base/text.h"
#include "base/work.h"
#include "ui/feedback.h"
#include "ui/look.h"
#include "ui/panel/dialogs/lane-picker.h"
#include "ui/panel/pages/page.h"
#include "ui/panel/panel.h"
#include "ui/picture-work.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* In the order of the template's list. */
typedef enum {
    RANGE_VISIBLE,
    RANGE_WHOLE,
    RANGE_SELECTION,
} Range;

/* The settings' words for the items of the template's lists. */
static const char *const format_names[] = {"png", "svg", "pdf", NULL};
static const char *const size_names[] = {"pixels", "column", "two-columns", "slide", NULL};
static const char *const range_names[] = {"window", "whole", "selection", NULL};

struct _TsExportDialog {
    AdwWindow parent;
    AdwToastOverlay *toasts;
    GtkStack *preview_stack;
    GtkPicture *preview;
    GtkLabel *problem;
    GtkLabel *dimensions;
    GtkWidget *spinner;
    GtkEditable *title;
    TsLanePicker *lanes;
    AdwComboRow *range;
    AdwComboRow *format;
    AdwComboRow *size;
    GtkWidget *width_row;
    GtkWidget *height_row;
    GtkWidget *scale_row;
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
    gboolean was_dark; /* when it opened */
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

static TsPicture *make_picture(TsExportDialog *self)
{
    g_autofree char *lanes = ts_lane_picker_dup_list(self->lanes);
    TsPictureOptions options = {
        .size = adw_combo_row_get_selected(self->size),
        .width = gtk_spin_button_get_value_as_int(self->width),
        .height = gtk_spin_button_get_value_as_int(self->height),
        .scale = gtk_spin_button_get_value(self->scale),
        .is_dark = gtk_switch_get_active(self->dark),
        .title = gtk_editable_get_text(self->title),
        .lanes = lanes,
    };
    if (!self->view)
        return ts_picture_new_charts(self->charts, &options);
    g_autoptr(TsView) view = copy_view_at_range(self);
    return ts_picture_new_timeline(view, &options);
}

static void update_preview(TsExportDialog *self);

static char *describe_size(TsSheetSize size, TsPictureFormat format)
{
    g_autofree char *pixels =
        g_strdup_printf(_("%.0f × %.0f pixels"), ceil(size.width * size.scale), ceil(size.height * size.scale));
    if (!size.millimetres)
        return g_steal_pointer(&pixels);
    g_autofree char *printed =
        g_strdup_printf(_("%.0f × %.0f mm"), size.millimetres, size.millimetres * size.height / size.width);
    return format == TS_PICTURE_PNG ? g_strdup_printf("%s · %s", printed, pixels) : g_steal_pointer(&printed);
}

static void show_preview(GtkWidget *widget, const TsPictureResult *result)
{
    TsExportDialog *self = TS_EXPORT_DIALOG(widget);
    g_autofree char *size = result->error ? g_strdup(_("It cannot be saved or copied like this."))
                                          : describe_size(result->size, chosen_format(self));
    gtk_label_set_text(self->dimensions, size);
    ts_label_set_printable(self->problem, result->error ? result->error->message : "");
    gtk_picture_set_paintable(self->preview, GDK_PAINTABLE(result->texture));
    gtk_stack_set_visible_child_name(self->preview_stack, result->error ? "problem" : "picture");
    gtk_widget_set_visible(self->spinner, FALSE);
    gtk_widget_action_set_enabled(widget, "export.save", !result->error);
    gtk_widget_action_set_enabled(widget, "export.copy", !result->error);
    ts_lane_picker_find_new_kinds(self->lanes);
    if (self->is_stale)
        update_preview(self);
}

/* One preview at a time, so that typing or holding a button never piles up work. */
static void update_preview(TsExportDialog *self)
{
    if (!self->view && !self->charts)
        return;
    const gboolean is_in_pixels = adw_combo_row_get_selected(self->size) == TS_SIZE_PIXELS;
    gtk_widget_set_visible(self->width_row, is_in_pixels);
    gtk_widget_set_visible(self->height_row, is_in_pixels);
    gtk_widget_set_visible(self->scale_row, is_in_pixels);
    self->is_stale = self->previewing != NULL;
    if (self->is_stale)
        return;
    gtk_widget_set_visible(self->spinner, TRUE);
    ts_picture_preview_in_worker(GTK_WIDGET(self), &self->previewing, make_picture(self), show_preview);
}

/* A title and lanes are remembered only for the traces that they were chosen for. */
static char *name_inputs(TsExportDialog *self)
{
    g_autofree char *paths = g_strjoinv("\n", self->inputs);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, paths, -1);
}

static void remember_choice(AdwComboRow *row, const char *key, const char *const *names)
{
    g_settings_set_string(ts_settings(), key, names[adw_combo_row_get_selected(row)]);
}

/* One that is not on offer leaves the first. */
static void recall_choice(AdwComboRow *row, const char *key, const char *const *names)
{
    g_autofree char *name = g_settings_get_string(ts_settings(), key);
    for (guint i = 0; i < g_list_model_get_n_items(adw_combo_row_get_model(row)); i++)
        if (g_str_equal(name, names[i]))
            adw_combo_row_set_selected(row, i);
}

static void remember_settings(TsExportDialog *self)
{
    GSettings *settings = ts_settings();
    remember_choice(self->format, "export-format", format_names);
    remember_choice(self->size, "export-size", size_names);
    g_settings_set(settings, self->view ? "export-timeline-size" : "export-chart-size", "(ii)",
                   gtk_spin_button_get_value_as_int(self->width),
                   gtk_spin_button_get_value_as_int(self->height));
    g_settings_set_double(settings, "export-scale", gtk_spin_button_get_value(self->scale));
    if (gtk_switch_get_active(self->dark) != self->was_dark)
        g_settings_set(settings, "export-dark", "mb", TRUE, !self->was_dark);
    if (!self->view)
        return;
    g_autofree char *inputs = name_inputs(self);
    g_autofree char *lanes = ts_lane_picker_dup_list(self->lanes);
    remember_choice(self->range, "export-range", range_names);
    g_settings_set(settings, "export-content", "(sss)", inputs, gtk_editable_get_text(self->title),
                   lanes ? lanes : "");
}

static void recall_settings(TsExportDialog *self, const char *size_key)
{
    GSettings *settings = ts_settings();
    int width;
    int height;
    gboolean has_style;
    recall_choice(self->format, "export-format", format_names);
    recall_choice(self->size, "export-size", size_names);
    g_settings_get(settings, size_key, "(ii)", &width, &height);
    gtk_spin_button_set_value(self->width, width);
    gtk_spin_button_set_value(self->height, height);
    gtk_spin_button_set_value(self->scale, g_settings_get_double(settings, "export-scale"));
    g_settings_get(settings, "export-dark", "mb", &has_style, &self->was_dark);
    self->was_dark = has_style ? self->was_dark : ts_look_theme()->is_dark;
    gtk_switch_set_active(self->dark, self->was_dark);
}

static void recall_content(TsExportDialog *self, TsView *view)
{
    g_autofree char *inputs = name_inputs(self);
    g_autofree char *own_title = ts_view_dup_title(view);
    g_autofree char *earlier_inputs = NULL;
    g_autofree char *title = NULL;
    g_autofree char *lanes = NULL;
    g_settings_get(ts_settings(), "export-content", "(sss)", &earlier_inputs, &title, &lanes);
    const gboolean is_same = g_str_equal(inputs, earlier_inputs);
    gtk_editable_set_text(self->title, is_same ? title : own_title);
    ts_lane_picker_set_view(self->lanes, view, is_same ? lanes : "");
    recall_choice(self->range, "export-range", range_names);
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
        ts_picture_copy_in_worker(widget, &self->writing, make_picture(self));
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
    remember_settings(self);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void write_file(GtkWidget *widget, const char *action, GVariant *path)
{
    TsExportDialog *self = TS_EXPORT_DIALOG(widget);
    g_free(self->path);
    self->path = g_variant_dup_bytestring(path, NULL);
    gtk_widget_set_visible(self->spinner, TRUE);
    const TsDestination destination = {self->path, (const char *const *)self->inputs};
    ts_picture_save_in_worker(widget, &self->writing, make_picture(self), &destination, on_written);
}

static TsExportDialog *new_dialog(GtkWindow *parent, const char *name, const char *size_key)
{
    TsExportDialog *self = g_object_new(TS_TYPE_EXPORT_DIALOG, "transient-for", parent, NULL);
    self->name = g_strdelimit(g_strdup(name), "/", '-');
    recall_settings(self, size_key);
    return self;
}

void ts_export_dialog_present(GtkWindow *parent, TsView *view)
{
    TsTrace *first = ts_view_get_trace(view, TS_SIDE_A);
    g_return_if_fail(first);
    TsExportDialog *self = new_dialog(parent, ts_trace_title(first), "export-timeline-size");
    if (!ts_view_has_selection(view, TS_SIDE_A))
        gtk_string_list_remove(GTK_STRING_LIST(adw_combo_row_get_model(self->range)), RANGE_SELECTION);
    self->inputs = ts_view_list_inputs(view);
    recall_content(self, view);
    self->view = ts_view_copy(view);
    update_preview(self);
    gtk_window_present(GTK_WINDOW(self));
}

void ts_export_dialog_present_charts(GtkWidget *origin, GPtrArray *charts)
{
    const TsChart *first = charts->pdata[0];
    TsExportDialog *self =
        new_dialog(GTK_WINDOW(gtk_widget_get_root(origin)), first->title, "export-chart-size");
    gtk_widget_set_visible(GTK_WIDGET(self->range), FALSE);
    gtk_widget_set_visible(GTK_WIDGET(self->lanes), FALSE);
    self->charts = g_ptr_array_ref(charts);
    self->inputs = ts_page_list_inputs(origin);
    update_preview(self);
    gtk_window_present(GTK_WINDOW(self));
}

void ts_export_dialog_dismiss(GtkWindow *parent)
{
    GListModel *windows = gtk_window_get_toplevels();
    for (guint i = g_list_model_get_n_items(windows); i-- > 0;) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
        if (TS_IS_EXPORT_DIALOG(window) && gtk_window_get_transient_for(window) == parent)
            gtk_window_destroy(window);
    }
}

static gboolean ts_export_dialog_close_request(GtkWindow *window)
{
    remember_settings(TS_EXPORT_DIALOG(window));
    return GTK_WINDOW_CLASS(ts_export_dialog_parent_class)->close_request(window);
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
    g_type_ensure(TS_TYPE_LANE_PICKER);
    gtk_widget_class_set_template_from_resource(klass, TS_PANEL_RESOURCE("export-dialog.ui"));
    gtk_widget_class_bind_template_child(klass, TsExportDialog, toasts);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, preview_stack);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, preview);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, problem);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, dimensions);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, size);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, width_row);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, height_row);
    gtk_widget_class_bind_template_child(klass, TsExportDialog, scale_row);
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
    GTK_WINDOW_CLASS(klass)->close_request = ts_export_dialog_close_request;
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
