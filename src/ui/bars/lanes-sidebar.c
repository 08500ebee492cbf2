#include "ui/bars/lanes-sidebar.h"

#include "base/text.h"
#include "ui/bars/option-row.h"

#include <glib/gi18n-lib.h>

struct _TsLanesSidebar {
    AdwBin parent;
    GtkListBox *topic_list;
    AdwPreferencesGroup *options;
    GtkButton *show_hidden;
    TsView *view;
    GHashTable *topics;      /* from its title to a Topic */
    GHashTable *checks;      /* from a lane's name to its GtkCheckButton */
    GHashTable *option_rows; /* by the option's name */
    gboolean is_updating;
};

G_DEFINE_FINAL_TYPE(TsLanesSidebar, ts_lanes_sidebar, ADW_TYPE_BIN)

typedef struct {
    TsLanesSidebar *sidebar;
    AdwExpanderRow *row;
    GtkCheckButton *check;
    GPtrArray *names; /* of its lanes */
} Topic;

static void topic_free(gpointer data)
{
    Topic *topic = data;
    g_ptr_array_unref(topic->names);
    g_free(topic);
}

static void on_lane_toggled(GtkCheckButton *check, TsLanesSidebar *self)
{
    if (!self->is_updating)
        ts_view_switch_lanes(self->view, gtk_widget_get_name(GTK_WIDGET(check)),
                             gtk_check_button_get_active(check));
}

static void update(TsLanesSidebar *self);

static void on_topic_toggled(const Topic *topic)
{
    TsLanesSidebar *self = topic->sidebar;
    if (self->is_updating)
        return;
    self->is_updating = TRUE;
    for (guint i = 0; i < topic->names->len; i++)
        ts_view_switch_lanes(self->view, topic->names->pdata[i], gtk_check_button_get_active(topic->check));
    update(self);
}

static void update_topic(gpointer title, gpointer data, gpointer checks)
{
    const Topic *topic = data;
    guint n_shown = 0;
    for (guint i = 0; i < topic->names->len; i++)
        n_shown += gtk_check_button_get_active(g_hash_table_lookup(checks, topic->names->pdata[i]));
    g_object_set(topic->check, "active", n_shown > 0, "inconsistent",
                 n_shown > 0 && n_shown < topic->names->len, NULL);
}

static Topic *find_topic(TsLanesSidebar *self, const char *title)
{
    Topic *topic = g_hash_table_lookup(self->topics, title);
    if (topic)
        return topic;
    g_autofree char *markup = ts_text_markup(title);
    topic = g_new(Topic, 1);
    *topic = (Topic){self, g_object_new(ADW_TYPE_EXPANDER_ROW, "title", markup, NULL),
                     g_object_new(GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, NULL),
                     g_ptr_array_new_with_free_func(g_free)};
    gtk_accessible_update_property(GTK_ACCESSIBLE(topic->check), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
    g_signal_connect_swapped(topic->check, "toggled", G_CALLBACK(on_topic_toggled), topic);
    adw_expander_row_add_prefix(topic->row, GTK_WIDGET(topic->check));
    gtk_list_box_append(self->topic_list, GTK_WIDGET(topic->row));
    g_hash_table_insert(self->topics, g_strdup(title), topic);
    return topic;
}

static GtkCheckButton *find_check(TsLanesSidebar *self, const TsLaneSwitch *lane)
{
    GtkCheckButton *check = g_hash_table_lookup(self->checks, lane->name);
    if (check)
        return check;
    g_autofree char *title = ts_text_printable(lane->title);
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "ellipsize",
                                    PANGO_ELLIPSIZE_END, "max-width-chars", 1, "hexpand", TRUE, NULL);
    check = g_object_new(GTK_TYPE_CHECK_BUTTON, "child", label, "name", lane->name, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(check), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
    gtk_widget_add_css_class(GTK_WIDGET(check), "lane");
    g_signal_connect(check, "toggled", G_CALLBACK(on_lane_toggled), self);
    g_hash_table_insert(self->checks, g_strdup(lane->name), check);

    const Topic *topic = find_topic(self, lane->topic ? _(lane->topic) : _("Other"));
    g_ptr_array_add(topic->names, g_strdup(lane->name));
    adw_expander_row_add_row(topic->row, g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", check, "focusable", FALSE,
                                                      "activatable", FALSE, NULL));
    return check;
}

static void update(TsLanesSidebar *self)
{
    self->is_updating = TRUE;
    g_autoptr(GArray) switches = ts_view_list_switches(self->view);
    for (guint i = 0; i < switches->len; i++) {
        const TsLaneSwitch *lane = &g_array_index(switches, TsLaneSwitch, i);
        gtk_check_button_set_active(find_check(self, lane), lane->is_shown);
    }
    g_hash_table_foreach(self->topics, update_topic, self->checks);
    gtk_widget_set_visible(GTK_WIDGET(self->topic_list), switches->len > 0);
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
        GtkListBoxRow *row;
        while ((row = gtk_list_box_get_row_at_index(self->topic_list, 0)))
            gtk_list_box_remove(self->topic_list, GTK_WIDGET(row));
        g_hash_table_remove_all(self->topics);
        g_hash_table_remove_all(self->checks);
    }
    if ((changes & (TS_CHANGED_TRACES | TS_CHANGED_OPTIONS | TS_CHANGED_ROWS)) && !self->is_updating &&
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
    for (const GSList *link = ts_lane_providers(); link; link = link->next) {
        const TsLaneProvider *provider = link->data;
        for (const TsOptionSpec *spec = provider->options; spec && spec->name; spec++) {
            if (g_hash_table_contains(self->option_rows, spec->name))
                continue;
            GtkWidget *row = ts_option_row_new(session, spec);
            g_hash_table_insert(self->option_rows, (gpointer)spec->name, row);
            adw_preferences_group_add(self->options, row);
        }
    }
}

void ts_lanes_sidebar_focus_option(TsLanesSidebar *self, const char *name)
{
    GtkWidget *row = g_hash_table_lookup(self->option_rows, name);
    if (row)
        gtk_widget_grab_focus(row);
}

static void ts_lanes_sidebar_finalize(GObject *object)
{
    g_hash_table_unref(TS_LANES_SIDEBAR(object)->topics);
    g_hash_table_unref(TS_LANES_SIDEBAR(object)->checks);
    g_hash_table_unref(TS_LANES_SIDEBAR(object)->option_rows);
    G_OBJECT_CLASS(ts_lanes_sidebar_parent_class)->finalize(object);
}

static void ts_lanes_sidebar_class_init(TsLanesSidebarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = ts_lanes_sidebar_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/timeslice/Timeslice/lanes-sidebar.ui");
    gtk_widget_class_bind_template_child(widget_class, TsLanesSidebar, topic_list);
    gtk_widget_class_bind_template_child(widget_class, TsLanesSidebar, options);
    gtk_widget_class_bind_template_child(widget_class, TsLanesSidebar, show_hidden);
    gtk_widget_class_bind_template_callback(widget_class, on_show_hidden);
    gtk_widget_class_bind_template_callback(widget_class, on_reset);
}

static void ts_lanes_sidebar_init(TsLanesSidebar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->topics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, topic_free);
    self->checks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->option_rows = g_hash_table_new(g_str_hash, g_str_equal);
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
