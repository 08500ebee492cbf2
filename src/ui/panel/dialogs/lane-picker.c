#include "ui/panel/dialogs/lane-picker.h"

#include "base/work.h"
#include "draw/picture.h"
#include "ui/look.h"
#include "ui/panel/panel.h"
#include "view/lane-offers.h"

#include <glib/gi18n-lib.h>

struct _TsLanePicker {
    GtkBox parent;
    GtkCheckButton *as_window;
    GtkEditable *search;

    TsView *view;
    TsLaneOffers *offers; /* NULL until they are listed */
    char *earlier_list;   /* which stands in until then */
    GtkStringList *lines; /* each is the index of an offer that the search leaves */
    GPtrArray *boxes;     /* the check buttons that are bound to a line */
    GCancellable *listing;
};

G_DEFINE_FINAL_TYPE(TsLanePicker, ts_lane_picker, GTK_TYPE_BOX)

char *ts_lane_picker_dup_list(TsLanePicker *self)
{
    if (gtk_check_button_get_active(self->as_window))
        return NULL;
    return self->offers ? ts_lane_offers_dup_list(self->offers) : g_strdup(self->earlier_list);
}

static guint offer_of(GtkWidget *box)
{
    return GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(box), "offer"));
}

static void on_box_toggled(GtkCheckButton *box, TsLanePicker *self);

static void show_tick(gpointer box, gpointer picker)
{
    TsLanePicker *self = picker;
    const TsTick tick =
        ts_lane_offers_get_tick(self->offers, offer_of(box), gtk_editable_get_text(self->search));
    g_signal_handlers_block_by_func(box, on_box_toggled, self);
    gtk_check_button_set_active(box, tick == TS_TICK_ALL);
    gtk_check_button_set_inconsistent(box, tick == TS_TICK_SOME);
    g_signal_handlers_unblock_by_func(box, on_box_toggled, self);
}

static void announce(TsLanePicker *self)
{
    g_ptr_array_foreach(self->boxes, show_tick, self);
    g_signal_emit_by_name(self, "changed");
}

static void on_box_toggled(GtkCheckButton *box, TsLanePicker *self)
{
    ts_lane_offers_tick(self->offers, offer_of(GTK_WIDGET(box)), gtk_editable_get_text(self->search),
                        gtk_check_button_get_active(box));
    gtk_check_button_set_active(self->as_window, FALSE);
    announce(self);
}

static void on_as_window_toggled(TsLanePicker *self)
{
    if (self->offers && gtk_check_button_get_active(self->as_window))
        ts_lane_offers_tick_list(self->offers, NULL);
    announce(self);
}

static void set_up_line(GtkListItemFactory *factory, GtkListItem *item, TsLanePicker *self)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
    GtkWidget *box = g_object_new(GTK_TYPE_CHECK_BUTTON, "child", label, NULL);
    g_signal_connect_object(box, "toggled", G_CALLBACK(on_box_toggled), self, 0);
    gtk_list_item_set_child(item, box);
    gtk_list_item_set_activatable(item, FALSE);
}

static void bind_line(GtkListItemFactory *factory, GtkListItem *item, TsLanePicker *self)
{
    GtkWidget *box = gtk_list_item_get_child(item);
    const guint index = strtoul(gtk_string_object_get_string(gtk_list_item_get_item(item)), NULL, 10);
    const TsLaneOffer *offer = ts_lane_offers_get(self->offers, index);
    g_object_set_data(G_OBJECT(box), "offer", GUINT_TO_POINTER(index));
    gtk_label_set_text(GTK_LABEL(gtk_check_button_get_child(GTK_CHECK_BUTTON(box))), offer->title);
    gtk_accessible_update_property(GTK_ACCESSIBLE(box), GTK_ACCESSIBLE_PROPERTY_LABEL, offer->title, -1);
    gtk_widget_set_sensitive(box, !offer->is_fixed);
    gtk_widget_set_tooltip_text(box, offer->is_fixed ? _("The picked task is always drawn") : NULL);
    ts_look_set_class(box, "heading", offer->item == NULL);
    g_ptr_array_add(self->boxes, box);
    show_tick(box, self);
}

static void unbind_line(GtkListItemFactory *factory, GtkListItem *item, TsLanePicker *self)
{
    g_ptr_array_remove_fast(self->boxes, gtk_list_item_get_child(item));
}

static void splice_lines(TsLanePicker *self, const guint *offers, guint n_added, guint position,
                         guint n_removed)
{
    g_auto(GStrv) numbers = g_new0(char *, n_added + 1);
    for (guint i = 0; i < n_added; i++)
        numbers[i] = g_strdup_printf("%u", offers[i]);
    gtk_string_list_splice(self->lines, position, n_removed, (const char *const *)numbers);
}

static void update_lines(TsLanePicker *self)
{
    if (!self->offers)
        return;
    g_autoptr(GArray) found = ts_lane_offers_search(self->offers, gtk_editable_get_text(self->search));
    splice_lines(self, (const guint *)found->data, found->len, 0,
                 g_list_model_get_n_items(G_LIST_MODEL(self->lines)));
}

/* The other lines stay, and with them the place in the list and the keyboard's focus. */
void ts_lane_picker_find_new_kinds(TsLanePicker *self)
{
    if (!self->offers || !ts_lane_offers_add_kinds(self->offers, self->view))
        return;
    g_autoptr(GArray) found = ts_lane_offers_search(self->offers, gtk_editable_get_text(self->search));
    const guint *offers = (const guint *)found->data;
    for (guint i = 0; i < found->len; i++) {
        const char *line = gtk_string_list_get_string(self->lines, i);
        if (!line || strtoul(line, NULL, 10) != offers[i])
            splice_lines(self, &offers[i], 1, i, 0);
    }
    g_ptr_array_foreach(self->boxes, show_tick, self);
}

typedef struct {
    TsView *view;
    char *list;
    TsLaneOffers *offers;
} Listing;

static void listing_run(gpointer data, GCancellable *cancellable)
{
    Listing *listing = data;
    g_autoptr(TsView) chosen = ts_view_copy(listing->view);
    if (*listing->list)
        ts_view_choose_rows(chosen, listing->list, NULL); /* which lists the kinds that its tasks have */
    if (ts_picture_load_rows(listing->view, cancellable))
        listing->offers = ts_lane_offers_new(listing->view);
}

static void listing_done(gpointer picker, gpointer data)
{
    TsLanePicker *self = picker;
    self->offers = g_steal_pointer(&((Listing *)data)->offers);
    if (!gtk_check_button_get_active(self->as_window) && *self->earlier_list)
        ts_lane_offers_tick_list(self->offers, self->earlier_list);
    update_lines(self);
    announce(self);
}

static void listing_clear(gpointer data)
{
    Listing *listing = data;
    g_object_unref(listing->view);
    g_free(listing->list);
    g_clear_pointer(&listing->offers, ts_lane_offers_free);
}

void ts_lane_picker_set_view(TsLanePicker *self, TsView *view, const char *list)
{
    static const TsWorkType work = {listing_run, listing_done, listing_clear, sizeof(Listing)};
    self->view = g_object_ref(view);
    self->earlier_list = g_strdup(list);
    gtk_check_button_set_active(self->as_window, *list == '\0');
    ts_work_start(&self->listing, &work, &(Listing){.view = ts_view_copy(view), .list = g_strdup(list)}, self);
}

static void ts_lane_picker_dispose(GObject *object)
{
    ts_work_cancel(&TS_LANE_PICKER(object)->listing);
    gtk_widget_dispose_template(GTK_WIDGET(object), TS_TYPE_LANE_PICKER);
    G_OBJECT_CLASS(ts_lane_picker_parent_class)->dispose(object);
}

static void ts_lane_picker_finalize(GObject *object)
{
    TsLanePicker *self = TS_LANE_PICKER(object);
    g_clear_object(&self->view);
    g_clear_pointer(&self->offers, ts_lane_offers_free);
    g_free(self->earlier_list);
    g_ptr_array_unref(self->boxes);
    G_OBJECT_CLASS(ts_lane_picker_parent_class)->finalize(object);
}

static void ts_lane_picker_class_init(TsLanePickerClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = ts_lane_picker_dispose;
    G_OBJECT_CLASS(klass)->finalize = ts_lane_picker_finalize;
    g_signal_new("changed", TS_TYPE_LANE_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    gtk_widget_class_set_template_from_resource(widget_class, TS_PANEL_RESOURCE("lane-picker.ui"));
    gtk_widget_class_bind_template_child(widget_class, TsLanePicker, as_window);
    gtk_widget_class_bind_template_child(widget_class, TsLanePicker, search);
    gtk_widget_class_bind_template_child(widget_class, TsLanePicker, lines);
    gtk_widget_class_bind_template_callback(widget_class, on_as_window_toggled);
    gtk_widget_class_bind_template_callback(widget_class, update_lines);
    gtk_widget_class_bind_template_callback(widget_class, set_up_line);
    gtk_widget_class_bind_template_callback(widget_class, bind_line);
    gtk_widget_class_bind_template_callback(widget_class, unbind_line);
}

static void ts_lane_picker_init(TsLanePicker *self)
{
    self->boxes = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
}
