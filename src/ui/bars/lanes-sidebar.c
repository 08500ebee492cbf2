#include "ui/bars/lanes-sidebar.h"

#include "ui/bars/option-row.h"

#include <glib/gi18n-lib.h>

struct _TsLanesSidebar {
    AdwBin parent;
    GtkBox *topics;
    AdwPreferencesGroup *options;
    GtkButton *show_hidden;
    TsView *view;
    GHashTable *checks; /* from a lane's name to its GtkCheckButton */
    gboolean is_updating;
};

G_DEFINE_FINAL_TYPE(TsLanesSidebar, ts_lanes_sidebar, ADW_TYPE_BIN)

static void on_lane_toggled(GtkCheckButton *check, TsLanesSidebar *self)
{
    if (!self->is_updating)
        ts_view_switch_lanes(self->view, g_object_get_data(G_OBJECT(check), "lane"),
                             gtk_check_button_get_active(check));
}

/* A topic's box holds its own check button, then one for each of its lanes. */
static void on_topic_toggled(GtkCheckButton *topic, TsLanesSidebar *self)
{
    if (self->is_updating)
        return;
    const gboolean is_shown = gtk_check_button_get_active(topic);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (GtkWidget *check = GTK_WIDGET(topic); (check = gtk_widget_get_next_sibling(check));)
        g_ptr_array_add(names, g_strdup(g_object_get_data(G_OBJECT(check), "lane")));
    for (guint i = 0; i < names->len; i++)
        ts_view_switch_lanes(self->view, names->pdata[i], is_shown);
}

static void update_topic(GtkWidget *box)
{
    GtkWidget *topic = gtk_widget_get_first_child(box);
    gboolean has_state[2] = {FALSE, FALSE};
    for (GtkWidget *check = topic; (check = gtk_widget_get_next_sibling(check));)
        has_state[gtk_check_button_get_active(GTK_CHECK_BUTTON(check))] = TRUE;
    g_object_set(topic, "active", has_state[TRUE], "inconsistent", has_state[TRUE] && has_state[FALSE], NULL);
}

static GtkWidget *new_check(const char *title, const char *style)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "ellipsize",
                                    PANGO_ELLIPSIZE_END, "max-width-chars", 1, "hexpand", TRUE, NULL);
    GtkWidget *check = g_object_new(GTK_TYPE_CHECK_BUTTON, "child", label, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(check), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
    gtk_widget_add_css_class(check, style);
    return check;
}

static GtkBox *find_topic(TsLanesSidebar *self, const char *title)
{
    GtkWidget *box = gtk_widget_get_first_child(GTK_WIDGET(self->topics));
    for (; box; box = gtk_widget_get_next_sibling(box))
        if (g_str_equal(gtk_widget_get_name(box), title))
            return GTK_BOX(box);
    box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "name", title, NULL);
    GtkWidget *check = new_check(title, "heading");
    g_signal_connect(check, "toggled", G_CALLBACK(on_topic_toggled), self);
    gtk_box_append(GTK_BOX(box), check);
    gtk_box_append(self->topics, box);
    return GTK_BOX(box);
}

static GtkCheckButton *find_check(TsLanesSidebar *self, const TsLaneSwitch *lane)
{
    GtkWidget *check = g_hash_table_lookup(self->checks, lane->name);
    if (!check) {
        check = new_check(lane->title, "lane");
        g_object_set_data_full(G_OBJECT(check), "lane", g_strdup(lane->name), g_free);
        g_signal_connect(check, "toggled", G_CALLBACK(on_lane_toggled), self);
        gtk_box_append(find_topic(self, lane->topic ? _(lane->topic) : _("Other")), check);
        g_hash_table_insert(self->checks, g_strdup(lane->name), check);
    }
    return GTK_CHECK_BUTTON(check);
}

static void update(TsLanesSidebar *self)
{
    self->is_updating = TRUE;
    g_autoptr(GArray) switches = ts_view_list_switches(self->view);
    for (guint i = 0; i < switches->len; i++) {
        const TsLaneSwitch *lane = &g_array_index(switches, TsLaneSwitch, i);
        gtk_check_button_set_active(find_check(self, lane), lane->is_shown);
    }
    GtkWidget *box = gtk_widget_get_first_child(GTK_WIDGET(self->topics));
    for (; box; box = gtk_widget_get_next_sibling(box))
        update_topic(box);
    self->is_updating = FALSE;

    const guint n_hidden = ts_view_count_hidden(self->view);
    g_autofree char *label =
        g_strdup_printf(ngettext("_Show %u Hidden Lane", "_Show %u Hidden Lanes", n_hidden), n_hidden);
    gtk_button_set_label(self->show_hidden, label);
    gtk_widget_set_visible(GTK_WIDGET(self->show_hidden), n_hidden > 0);
}

static void on_view_changed(TsLanesSidebar *self, guint changes)
{
    if (changes & (TS_CHANGED_TRACES | TS_CHANGED_OPTIONS)) {
        GtkWidget *box;
        while ((box = gtk_widget_get_first_child(GTK_WIDGET(self->topics))))
            gtk_box_remove(self->topics, box);
        g_hash_table_remove_all(self->checks);
    }
    if ((changes & (TS_CHANGED_TRACES | TS_CHANGED_OPTIONS | TS_CHANGED_ROWS)) &&
        gtk_widget_get_mapped(GTK_WIDGET(self)))
        update(self);
}

static void on_show_hidden(TsLanesSidebar *self)
{
    ts_view_show_hidden(self->view);
}

static void on_reset(TsLanesSidebar *self)
{
    ts_view_reset_rows(self->view);
}

/* Providers may share an option. */
static void add_options(TsLanesSidebar *self, TsSession *session)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (const GSList *link = ts_lane_providers(); link; link = link->next) {
        const TsLaneProvider *provider = link->data;
        for (const TsOptionSpec *spec = provider->options; spec && spec->name; spec++)
            if (g_hash_table_add(names, (gpointer)spec->name))
                adw_preferences_group_add(self->options, ts_option_row_new(session, spec));
    }
}

static void ts_lanes_sidebar_finalize(GObject *object)
{
    g_hash_table_unref(TS_LANES_SIDEBAR(object)->checks);
    G_OBJECT_CLASS(ts_lanes_sidebar_parent_class)->finalize(object);
}

static void ts_lanes_sidebar_class_init(TsLanesSidebarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = ts_lanes_sidebar_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/timeslice/Timeslice/lanes-sidebar.ui");
    gtk_widget_class_bind_template_child(widget_class, TsLanesSidebar, topics);
    gtk_widget_class_bind_template_child(widget_class, TsLanesSidebar, options);
    gtk_widget_class_bind_template_child(widget_class, TsLanesSidebar, show_hidden);
    gtk_widget_class_bind_template_callback(widget_class, on_show_hidden);
    gtk_widget_class_bind_template_callback(widget_class, on_reset);
}

static void ts_lanes_sidebar_init(TsLanesSidebar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->checks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_signal_connect(self, "map", G_CALLBACK(update), NULL);
}

GtkWidget *ts_lanes_sidebar_new(TsSession *session)
{
    TsLanesSidebar *self = g_object_new(TS_TYPE_LANES_SIDEBAR, NULL);
    self->view = ts_session_view(session);
    add_options(self, session);
    g_signal_connect_object(self->view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
