#include "ui/timeline/marker-editor.h"

struct _TsMarkerEditor {
    GtkPopover parent;
    GtkEditable *note;
    TsView *view;
    TsSide side;
    guint index;
};

G_DEFINE_FINAL_TYPE(TsMarkerEditor, ts_marker_editor, GTK_TYPE_POPOVER)

/* A trace that finishes loading takes the markers away under an open editor. */
static gboolean has_marker(TsMarkerEditor *self)
{
    return self->view && self->index < ts_view_get_markers(self->view, self->side)->len;
}

static void on_note_changed(TsMarkerEditor *self)
{
    if (has_marker(self))
        ts_view_set_marker_note(self->view, self->side, self->index, gtk_editable_get_text(self->note));
}

static void on_remove(TsMarkerEditor *self)
{
    if (has_marker(self))
        ts_view_remove_marker(self->view, self->side, self->index);
    gtk_popover_popdown(GTK_POPOVER(self));
}

void ts_marker_editor_edit(TsMarkerEditor *self, TsView *view, TsSide side, guint index)
{
    g_autofree char *note = g_strdup(g_array_index(ts_view_get_markers(view, side), TsMarker, index).note);
    self->view = view;
    self->side = side;
    self->index = index;
    gtk_editable_set_text(self->note, note);
    gtk_popover_popup(GTK_POPOVER(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->note));
}

static void ts_marker_editor_class_init(TsMarkerEditorClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/timeslice/Timeslice/marker-editor.ui");
    gtk_widget_class_bind_template_child(widget_class, TsMarkerEditor, note);
    gtk_widget_class_bind_template_callback(widget_class, on_note_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_remove);
    gtk_widget_class_bind_template_callback(widget_class, gtk_popover_popdown);
}

static void ts_marker_editor_init(TsMarkerEditor *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
