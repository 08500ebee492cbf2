#include "ui/bars/lanes-sidebar.h"

#include "base/text.h"
#include "ui/option-control.h"

#include <glib/gi18n-lib.h>

struct _TsLanesSidebar {
    AdwBin parent;
    GtkListBox *topic_list;
    AdwPreferencesGroup *options;
    GtkButton *show_hidden;
    TsView *view;
    GHashTable *topics;      /* from its title to a Check */
    GHashTable *lanes;       /* from a lane's name to its Check */
    GHashTable *option_rows; /* by the option's name */
};

G_DEFINE_FINAL_TYPE(TsLanesSidebar, ts_lanes_sidebar, ADW_TYPE_BIN)

/* It switches one kind of lane, or all those of a topic. */
typedef struct {
    TsView *view;
    GtkCheckButton *button;
    AdwExpanderRow *row; /* of a topic */
    GPtrArray *names;    /* of its lanes */
    gboolean is_shown;   /* as the view has them: any, anywhere */
    gboolean is_mixed;   /* but not all, everywhere */
} Check;

static void check_free(gpointer data)
{
    Check *check = data;
    g_ptr_array_unref(check->names);
    g_free(check);
}

static void on_toggled(const Check *check)
{
    const gboolean is_active = gtk_check_button_get_active(check->button);
    if (is_active == check->is_shown)
        return;
    ts_view_begin_change(check->view);
    for (guint i = 0; i < check->names->len; i++)
        ts_view_switch_lanes(check->view, check->names->pdata[i], is_active);
    ts_view_end_change(check->view, NULL);
}

static void show_state(Check *check, gboolean is_shown, gboolean is_mixed)
{
    check->is_shown = is_shown;
    check->is_mixed = is_mixed;
    g_object_set(check->button, "active", is_shown, "inconsistent", is_mixed, NULL);
}

static void update_topic(gpointer title, gpointer data, gpointer lanes)
{
    Check *topic = data;
    gboolean has_shown = FALSE;
    gboolean lacks_some = FALSE;
    TS_FOR_EACH_POINTER (const char, name, topic->names) {
        const Check *lane = g_hash_table_lookup(lanes, name);
        has_shown |= lane->is_shown;
        lacks_some |= !lane->is_shown || lane->is_mixed;
    }
    show_state(topic, has_shown, has_shown && lacks_some);
}

static Check *new_check(TsLanesSidebar *self, GtkCheckButton *button, const char *title)
{
    Check *check =
        TS_NEW(Check, .view = self->view, .button = button, .names = g_ptr_array_new_with_free_func(g_free));
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
    g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_toggled), check);
    return check;
}

static Check *find_topic(TsLanesSidebar *self, const char *title)
{
    Check *topic = g_hash_table_lookup(self->topics, title);
    if (topic)
        return topic;
    g_autofree char *markup = ts_text_markup(title);
    topic = new_check(self, g_object_new(GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, NULL), title);
    topic->row = g_object_new(ADW_TYPE_EXPANDER_ROW, "title", markup, NULL);
    adw_expander_row_add_prefix(topic->row, GTK_WIDGET(topic->button));
    gtk_list_box_append(self->topic_list, GTK_WIDGET(topic->row));
    g_hash_table_insert(self->topics, g_strdup(title), topic);
    return topic;
}

static Check *find_lane(TsLanesSidebar *self, const TsLaneSwitch *lane)
{
    Check *check = g_hash_table_lookup(self->lanes, lane->name);
    if (check)
        return check;
    g_autofree char *title = ts_text_printable(lane->title);
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "ellipsize",
                                    PANGO_ELLIPSIZE_END, "max-width-chars", 1, "hexpand", TRUE, NULL);
    check = new_check(self, g_object_new(GTK_TYPE_CHECK_BUTTON, "child", label, NULL), title);
    gtk_widget_add_css_class(GTK_WIDGET(check->button), "lane");
    g_ptr_array_add(check->names, g_strdup(lane->name));
    g_hash_table_insert(self->lanes, g_strdup(lane->name), check);

    const Check *topic = find_topic(self, lane->topic ? _(lane->topic) : _("Other"));
    g_ptr_array_add(topic->names, g_strdup(lane->name));
    adw_expander_row_add_row(topic->row, g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", check->button,
                                                      "focusable", FALSE, "activatable", FALSE, NULL));
    return check;
}

static void update(TsLanesSidebar *self)
{
    g_autoptr(GArray) switches = ts_view_list_switches(self->view);
    TS_FOR_EACH (const TsLaneSwitch, lane, switches)
        show_state(find_lane(self, lane), lane->is_shown, lane->is_mixed);
    g_hash_table_foreach(self->topics, update_topic, self->lanes);
    gtk_widget_set_visible(GTK_WIDGET(self->topic_list), switches->len > 0);

    const guint n_hidden = ts_view_count_hidden(self->view);
    g_autofree char *label =
        g_strdup_printf(ngettext("_Show %u Hidden Lane", "_Show %u Hidden Lanes", n_hidden), n_hidden);
    gtk_button_set_label(self->show_hidden, label);
    gtk_widget_set_visible(GTK_WIDGET(self->show_hidden), n_hidden > 0);
}

static void on_view_changed(TsLanesSidebar *self, TsViewChanges changes)
{
    if (changes & (TS_CHANGED_TRACES | TS_CHANGED_OPTIONS)) {
        GtkListBoxRow *row;
        while ((row = gtk_list_box_get_row_at_index(self->topic_list, 0)))
            gtk_list_box_remove(self->topic_list, GTK_WIDGET(row));
        g_hash_table_remove_all(self->topics);
        g_hash_table_remove_all(self->lanes);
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

static GtkWidget *new_option_row(TsLanesSidebar *self, const TsOptionSpec *spec)
{
    GtkWidget *row;
    GtkWidget *control;
    if (spec->type == TS_OPTION_FLAG) {
        control = g_object_new(GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
        row = g_object_new(ADW_TYPE_ACTION_ROW, "activatable-widget", control, NULL);
        adw_action_row_add_suffix(ADW_ACTION_ROW(row), control);
    } else if (spec->type == TS_OPTION_CHOICE) {
        row = control = adw_combo_row_new();
    } else {
        row = control = g_object_new(ADW_TYPE_ENTRY_ROW, "show-apply-button", TRUE, NULL);
        g_signal_connect(control, "apply", G_CALLBACK(ts_option_control_apply), NULL);
    }
    g_object_set(row, "title", _(spec->title), "tooltip-text", _(spec->description), NULL);
    ts_option_control_bind(control, spec, self->view, NULL);
    return row;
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
    g_hash_table_unref(TS_LANES_SIDEBAR(object)->lanes);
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
    self->topics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, check_free);
    self->lanes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, check_free);
    self->option_rows = g_hash_table_new(g_str_hash, g_str_equal);
    g_signal_connect(self, "map", G_CALLBACK(update), NULL);
}

GtkWidget *ts_lanes_sidebar_new(TsView *view)
{
    TsLanesSidebar *self = g_object_new(TS_TYPE_LANES_SIDEBAR, NULL);
    self->view = view;
    for (const TsOptionSpec *spec = ts_lane_options(); spec->name; spec++) {
        GtkWidget *row = new_option_row(self, spec);
        g_hash_table_insert(self->option_rows, (gpointer)spec->name, row);
        adw_preferences_group_add(self->options, row);
    }
    g_signal_connect_object(self->view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
