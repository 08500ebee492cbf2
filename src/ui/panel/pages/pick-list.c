#include "ui/panel/pages/pick-list.h"

#include "ui/look.h"
#include "view/event-search.h"

#include <glib/gi18n-lib.h>

#define TS_TYPE_PICK_LIST (ts_pick_list_get_type())
G_DECLARE_FINAL_TYPE(TsPickList, ts_pick_list, TS, PICK_LIST, AdwBin)

struct _TsPickList {
    AdwBin parent;
    TsPage *page;
    TsPickKind kind;
    GtkMenuButton *button;
    GtkLabel *label;
    GtkEditable *search;
    GtkButton *all;
    GtkFilterListModel *keys; /* GtkStringObject */
    GCancellable *listing;
};

G_DEFINE_FINAL_TYPE(TsPickList, ts_pick_list, ADW_TYPE_BIN)

static const struct {
    const char *name;
    const char *all;     /* N_() */
    const char *tooltip; /* N_() */
} kinds[TS_N_PICK_KINDS] = {
    [TS_PICK_EVENT] = {"pick-events", N_("All Events"), N_("List only some kinds of event")},
    [TS_PICK_TASK] = {"pick-tasks", N_("All Tasks"), N_("List only the events that some tasks logged")},
    [TS_PICK_CPU] = {"pick-cpus", N_("All CPUs"), N_("List only the events of some CPUs")},
};

static const char *const *picks_of(TsPickList *self)
{
    static const char *const none[] = {NULL};
    const char *const *picks = ts_view_get_event_picks(ts_page_view(self->page), self->kind);
    return picks ? picks : none;
}

static void toggle(TsPickList *self, guint position)
{
    g_autoptr(GtkStringObject) item = g_list_model_get_item(G_LIST_MODEL(self->keys), position);
    if (!item)
        return;
    const char *key = gtk_string_object_get_string(item);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char *const *pick = picks_of(self); *pick; pick++)
        if (!g_str_equal(*pick, key))
            g_strv_builder_add(builder, *pick);
    if (!g_strv_contains(picks_of(self), key))
        g_strv_builder_add(builder, key);
    g_auto(GStrv) picks = g_strv_builder_end(builder);
    ts_view_set_event_picks(ts_page_view(self->page), self->kind, (const char *const *)picks);
}

static void on_search_activated(TsPickList *self)
{
    /* This finishes the search, if it is still under way. */
    gtk_filter_list_model_set_incremental(self->keys, FALSE);
    gtk_filter_list_model_set_incremental(self->keys, TRUE);
    toggle(self, 0);
    gtk_menu_button_popdown(self->button);
}

static void on_all_clicked(TsPickList *self)
{
    ts_view_set_event_picks(ts_page_view(self->page), self->kind, NULL);
    gtk_menu_button_popdown(self->button);
}

static void close_list(TsPickList *self)
{
    gtk_menu_button_popdown(self->button);
}

static void show_item(GtkListItem *item)
{
    GtkCheckButton *check = GTK_CHECK_BUTTON(gtk_list_item_get_child(item));
    GtkStringObject *key = gtk_list_item_get_item(item);
    if (!check || !key)
        return;
    TsPickList *self = g_object_get_data(G_OBJECT(item), "list");
    g_autofree char *label = ts_pick_label(self->kind, gtk_string_object_get_string(key));
    gtk_check_button_set_label(check, label);
    gtk_check_button_set_active(check, g_strv_contains(picks_of(self), gtk_string_object_get_string(key)));
}

static void on_view_changed_for_item(GtkListItem *item, TsViewChanges changes)
{
    if (changes & TS_CHANGED_FILTER)
        show_item(item);
}

/* The row takes the clicks and the keys, and its box only shows the outcome. */
static void set_up_item(TsPickList *self, GtkListItem *item)
{
    gtk_list_item_set_child(item,
                            g_object_new(GTK_TYPE_CHECK_BUTTON, "can-target", FALSE, "focusable", FALSE, NULL));
    g_object_set_data(G_OBJECT(item), "list", self);
    g_signal_connect(item, "notify::item", G_CALLBACK(show_item), NULL);
    g_signal_connect_object(ts_page_view(self->page), "changed", G_CALLBACK(on_view_changed_for_item), item,
                            G_CONNECT_SWAPPED);
}

typedef struct {
    TsTrace *trace;
    TsPickKind kind;
    GStrv picks;
    GtkStringList *keys;
} Listing;

/* What is picked comes first, even if this trace lacks it, so that it is easy to untick. */
static void listing_run(gpointer data, GCancellable *cancellable)
{
    Listing *listing = data;
    g_auto(GStrv) keys = ts_pick_keys(listing->trace, listing->kind);
    listing->keys = gtk_string_list_new((const char *const *)listing->picks);
    for (char **key = keys; *key; key++)
        if (!g_strv_contains((const char *const *)listing->picks, *key))
            gtk_string_list_append(listing->keys, *key);
}

static void listing_done(gpointer owner, gpointer data)
{
    gtk_filter_list_model_set_model(TS_PICK_LIST(owner)->keys, G_LIST_MODEL(((Listing *)data)->keys));
}

static void listing_clear(gpointer data)
{
    Listing *listing = data;
    g_object_unref(listing->trace);
    g_strfreev(listing->picks);
    g_clear_object(&listing->keys);
}

static void on_opened(TsPickList *self)
{
    static const TsWorkType work = {listing_run, listing_done, listing_clear, sizeof(Listing)};
    const Listing listing = {g_object_ref(ts_page_trace(self->page)), self->kind,
                             g_strdupv((GStrv)picks_of(self))};
    gtk_filter_list_model_set_model(self->keys, NULL);
    gtk_editable_set_text(self->search, "");
    ts_work_start(&self->listing, &work, &listing, self);
}

static char *dup_label(GtkStringObject *key, TsPickList *self)
{
    return ts_pick_label(self->kind, gtk_string_object_get_string(key));
}

static void show_picks(TsPickList *self)
{
    const guint n_picks = g_strv_length((GStrv)picks_of(self));
    g_autoptr(GString) labels = g_string_new(NULL);
    for (guint i = 0; i < n_picks; i++) {
        g_autofree char *label = ts_pick_label(self->kind, picks_of(self)[i]);
        g_string_append_printf(labels, "%s%s", i ? ", " : "", label);
    }
    gtk_label_set_text(self->label, n_picks ? labels->str : _(kinds[self->kind].all));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->button), n_picks ? labels->str : _(kinds[self->kind].tooltip));
    ts_look_set_class(self->button, "accent", n_picks > 0);
    gtk_widget_set_sensitive(GTK_WIDGET(self->all), n_picks > 0);
}

static void on_view_changed(TsPickList *self, TsViewChanges changes)
{
    if (changes & TS_CHANGED_FILTER)
        show_picks(self);
}

GtkWidget *ts_pick_list_new(TsPage *page, TsPickKind kind)
{
    TsPickList *self = g_object_new(TS_TYPE_PICK_LIST, "name", kinds[kind].name, NULL);
    self->page = page;
    self->kind = kind;
    gtk_button_set_label(self->all, _(kinds[kind].all));
    g_autoptr(GtkStringFilter) filter = gtk_string_filter_new(
        gtk_cclosure_expression_new(G_TYPE_STRING, NULL, 0, NULL, G_CALLBACK(dup_label), self, NULL));
    g_object_bind_property(self->search, "text", filter, "search", G_BINDING_DEFAULT);
    gtk_filter_list_model_set_filter(self->keys, GTK_FILTER(filter));
    g_signal_connect_object(ts_page_view(page), "changed", G_CALLBACK(on_view_changed), self,
                            G_CONNECT_SWAPPED);
    show_picks(self);
    return GTK_WIDGET(self);
}

static void ts_pick_list_dispose(GObject *object)
{
    ts_work_cancel(&TS_PICK_LIST(object)->listing);
    adw_bin_set_child(ADW_BIN(object), NULL);
    gtk_widget_dispose_template(GTK_WIDGET(object), TS_TYPE_PICK_LIST);
    G_OBJECT_CLASS(ts_pick_list_parent_class)->dispose(object);
}

static void ts_pick_list_class_init(TsPickListClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = ts_pick_list_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TS_PANEL_RESOURCE("pick-list.ui"));
    gtk_widget_class_bind_template_child(widget_class, TsPickList, button);
    gtk_widget_class_bind_template_child(widget_class, TsPickList, label);
    gtk_widget_class_bind_template_child(widget_class, TsPickList, search);
    gtk_widget_class_bind_template_child(widget_class, TsPickList, all);
    gtk_widget_class_bind_template_child(widget_class, TsPickList, keys);
    gtk_widget_class_bind_template_callback(widget_class, toggle);
    gtk_widget_class_bind_template_callback(widget_class, set_up_item);
    gtk_widget_class_bind_template_callback(widget_class, on_opened);
    gtk_widget_class_bind_template_callback(widget_class, on_search_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_all_clicked);
    gtk_widget_class_bind_template_callback(widget_class, close_list);
}

static void ts_pick_list_init(TsPickList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
