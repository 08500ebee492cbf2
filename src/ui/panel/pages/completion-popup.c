#include "ui/panel/pages/completion-popup.h"

#include "analyses/events/filter-completion.h"
#include "ui/feedback.h"

#define TS_TYPE_COMPLETION_POPUP (ts_completion_popup_get_type())
G_DECLARE_FINAL_TYPE(TsCompletionPopup, ts_completion_popup, TS, COMPLETION_POPUP, GtkPopover)

struct _TsCompletionPopup {
    GtkPopover parent;
    TsPage *page;
    GtkEditable *entry;
    GtkListBox *list;
    GArray *completions; /* TsCompletion; NULL while it is closed */
    TsFilterSpot word;
    guint update_source;
};

G_DEFINE_FINAL_TYPE(TsCompletionPopup, ts_completion_popup, GTK_TYPE_POPOVER)

static void close_popup(TsCompletionPopup *self)
{
    g_clear_handle_id(&self->update_source, g_source_remove);
    g_clear_pointer(&self->completions, g_array_unref);
    gtk_widget_hide(GTK_WIDGET(self));
}

static GtkWidget *new_row(const TsCompletion *completion)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 24);
    GtkLabel *text = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "css-classes",
                                  (const char *[]){"monospace", NULL}, NULL);
    GtkLabel *remark = g_object_new(GTK_TYPE_LABEL, "css-classes", (const char *[]){"dim-label", NULL}, NULL);
    ts_label_set_printable(text, completion->text);
    ts_label_set_printable(remark, completion->remark);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(text));
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(remark));
    return g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
}

static void point_at_word(TsCompletionPopup *self)
{
    GtkWidget *text = GTK_WIDGET(gtk_editable_get_delegate(self->entry));
    GtkWidget *holder = gtk_widget_get_parent(GTK_WIDGET(self));
    const char *typed = gtk_editable_get_text(self->entry);
    graphene_rect_t place;
    double x;
    gtk_text_compute_cursor_extents(GTK_TEXT(text), g_utf8_strlen(typed, self->word.offset), &place, NULL);
    gtk_widget_translate_coordinates(text, holder, MAX(place.origin.x, 0), 0, &x, NULL);
    gtk_popover_set_pointing_to(GTK_POPOVER(self),
                                &(GdkRectangle){(int)x, 0, 1, gtk_widget_get_height(holder)});
}

static gboolean update(gpointer data)
{
    TsCompletionPopup *self = data;
    const char *text = gtk_editable_get_text(self->entry);
    const guint cursor = g_utf8_offset_to_pointer(text, gtk_editable_get_position(self->entry)) - text;
    self->update_source = 0;
    g_clear_pointer(&self->completions, g_array_unref);
    self->completions = ts_filter_complete(ts_page_trace(self->page), text, cursor, &self->word);
    if (self->completions->len == 0) {
        close_popup(self);
        return G_SOURCE_REMOVE;
    }
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    TS_FOR_EACH (const TsCompletion, completion, self->completions)
        gtk_list_box_append(self->list, new_row(completion));
    point_at_word(self);
    gtk_widget_show(GTK_WIDGET(self));
    return G_SOURCE_REMOVE;
}

/* The cursor moves only after the text has changed. The update comes before the next key. */
static void on_text_changed(TsCompletionPopup *self)
{
    if (!self->update_source && gtk_widget_is_focus(GTK_WIDGET(gtk_editable_get_delegate(self->entry))))
        self->update_source = g_idle_add_full(G_PRIORITY_HIGH, update, self, NULL);
}

static void on_cursor_moved(TsCompletionPopup *self)
{
    if (!self->update_source)
        close_popup(self);
}

static void take(TsCompletionPopup *self, GtkListBoxRow *row)
{
    const char *text = gtk_editable_get_text(self->entry);
    int position = (int)g_utf8_strlen(text, self->word.offset);
    const int end = (int)g_utf8_strlen(text, self->word.offset + self->word.length);
    g_autofree char *word =
        g_strdup(g_array_index(self->completions, TsCompletion, gtk_list_box_row_get_index(row)).text);
    gtk_editable_delete_text(self->entry, position, end);
    gtk_editable_insert_text(self->entry, word, -1, &position);
    gtk_editable_set_position(self->entry, position);
    close_popup(self);
}

static gboolean step(TsCompletionPopup *self, int steps)
{
    GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);
    const int n = (int)self->completions->len;
    const int index = row ? gtk_list_box_row_get_index(row) + steps : MIN(steps, 0);
    gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, (index + n) % n));
    return TRUE;
}

static gboolean on_key(TsCompletionPopup *self, guint key)
{
    if (!self->completions)
        return FALSE;
    GtkListBoxRow *chosen = gtk_list_box_get_selected_row(self->list);
    const gboolean is_enter = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter;
    if (key == GDK_KEY_Up || key == GDK_KEY_Down)
        return step(self, key == GDK_KEY_Up ? -1 : 1);
    if (key == GDK_KEY_Tab || (is_enter && chosen)) {
        take(self, chosen ? chosen : gtk_list_box_get_row_at_index(self->list, 0));
        return TRUE;
    }
    if (is_enter || key == GDK_KEY_Escape)
        close_popup(self);
    return key == GDK_KEY_Escape;
}

GtkWidget *ts_completion_popup_new(TsPage *page, GtkWidget *holder, GtkEditable *entry)
{
    TsCompletionPopup *self =
        g_object_new(TS_TYPE_COMPLETION_POPUP, "name", "completions", "autohide", FALSE, "has-arrow", FALSE,
                     "can-focus", FALSE, "halign", GTK_ALIGN_START, "position", GTK_POS_TOP, NULL);
    self->page = page;
    self->entry = entry;
    gtk_widget_set_parent(GTK_WIDGET(self), holder);
    GtkEventController *keys = gtk_event_controller_key_new();
    GtkEventController *focus = gtk_event_controller_focus_new();
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    g_signal_connect_object(keys, "key-pressed", G_CALLBACK(on_key), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(focus, "leave", G_CALLBACK(close_popup), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(entry, "changed", G_CALLBACK(on_text_changed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(entry, "notify::cursor-position", G_CALLBACK(on_cursor_moved), self,
                            G_CONNECT_SWAPPED);
    gtk_widget_add_controller(GTK_WIDGET(entry), keys);
    gtk_widget_add_controller(GTK_WIDGET(entry), focus);
    return GTK_WIDGET(self);
}

static void ts_completion_popup_dispose(GObject *object)
{
    TsCompletionPopup *self = TS_COMPLETION_POPUP(object);
    g_clear_handle_id(&self->update_source, g_source_remove);
    g_clear_pointer(&self->completions, g_array_unref);
    G_OBJECT_CLASS(ts_completion_popup_parent_class)->dispose(object);
}

static void ts_completion_popup_class_init(TsCompletionPopupClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = ts_completion_popup_dispose;
}

static void ts_completion_popup_init(TsCompletionPopup *self)
{
    self->list = GTK_LIST_BOX(gtk_list_box_new());
    gtk_popover_set_child(GTK_POPOVER(self), GTK_WIDGET(self->list));
    gtk_widget_add_css_class(GTK_WIDGET(self), "pick-list");
    g_signal_connect_swapped(self->list, "row-activated", G_CALLBACK(take), self);
}
