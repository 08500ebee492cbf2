#include "ui/panel/pages/option-bar.h"

#include "ui/panel/feedback.h"

#include <glib/gi18n-lib.h>

#define SPEC_KEY "ts-option-spec"
#define MOST_CONTROLS_IN_ROW 2

struct _TsOptionBar {
    GtkBox parent;
    TsOptions *options;
    GtkWidget *more; /* the popover's button, or NULL */
    GtkWidget *more_list;
    guint n_set_in_more;
    GtkEditable *asking; /* the entry that a file is being chosen for */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(TsOptionBar, ts_option_bar, GTK_TYPE_BOX)

void ts_option_bar_apply(TsOptionBar *self, TsOptions *options)
{
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, self->options);
    for (gpointer name, value; g_hash_table_iter_next(&iter, &name, &value);)
        ts_options_set(options, name, value);
}

/* A value that is out of sight still changes the figures, so its button stands out. */
static void count_in_more(TsOptionBar *self, int change)
{
    self->n_set_in_more += change;
    g_autofree char *label = g_strdup_printf(_("More (%u)"), self->n_set_in_more);
    gtk_menu_button_set_label(GTK_MENU_BUTTON(self->more), self->n_set_in_more > 0 ? label : _("More"));
    gtk_widget_set_css_classes(self->more, (const char *[]){self->n_set_in_more > 0 ? "accent" : NULL, NULL});
}

static void set_option(TsOptionBar *self, gpointer control, const char *value)
{
    const TsOptionSpec *spec = g_object_get_data(control, SPEC_KEY);
    const char *previous = ts_options_get(self->options, spec->name, NULL);
    if (g_strcmp0(previous, value) == 0)
        return;
    if (self->more && gtk_widget_is_ancestor(control, self->more))
        count_in_more(self, (value != NULL) - (previous != NULL));
    ts_options_set(self->options, spec->name, value);
    g_signal_emit(self, changed_signal, 0);
}

static void on_chosen(GtkDropDown *list, GParamSpec *property, TsOptionBar *self)
{
    g_auto(GStrv) values = ts_option_values(g_object_get_data(G_OBJECT(list), SPEC_KEY));
    const guint index = gtk_drop_down_get_selected(list);
    set_option(self, list, index > 0 ? values[index] : NULL);
}

static void on_toggled(GtkCheckButton *check, TsOptionBar *self)
{
    set_option(self, check, gtk_check_button_get_active(check) ? "" : NULL);
}

static void on_entered(GtkEditable *entry, TsOptionBar *self)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    set_option(self, entry, *text ? text : NULL);
}

static void on_entry_left(GtkEventController *focus, TsOptionBar *self)
{
    on_entered(GTK_EDITABLE(gtk_event_controller_get_widget(focus)), self);
}

static void on_browse(GtkEditable *entry, GtkEntryIconPosition position, TsOptionBar *self)
{
    self->asking = entry;
    if (self->more)
        gtk_menu_button_popdown(GTK_MENU_BUTTON(self->more));
    ts_choose_file(self, NULL, "options.use-file");
}

static void use_file(GtkWidget *widget, const char *action, GVariant *path)
{
    TsOptionBar *self = TS_OPTION_BAR(widget);
    g_autofree char *shown = g_filename_display_name(g_variant_get_bytestring(path));
    gtk_editable_set_text(self->asking, shown);
    on_entered(self->asking, self);
}

static GtkWidget *make_entry(TsOptionBar *self, const TsOptionSpec *spec)
{
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", spec->values, "width-chars", 8,
                                    "max-width-chars", spec->type == TS_OPTION_FILE ? 18 : 10, NULL);
    g_signal_connect_object(entry, "activate", G_CALLBACK(on_entered), self, G_CONNECT_DEFAULT);
    GtkEventController *focus = gtk_event_controller_focus_new();
    g_signal_connect_object(focus, "leave", G_CALLBACK(on_entry_left), self, G_CONNECT_DEFAULT);
    gtk_widget_add_controller(entry, focus);
    if (spec->type == TS_OPTION_FILE) {
        g_object_set(entry, "secondary-icon-name", "document-open-symbolic", "secondary-icon-tooltip-text",
                     _("Choose a File"), NULL);
        g_signal_connect(entry, "icon-release", G_CALLBACK(on_browse), self);
    }
    return entry;
}

static GtkWidget *make_control(TsOptionBar *self, const TsOptionSpec *spec)
{
    GtkWidget *control;
    if (spec->type == TS_OPTION_FLAG) {
        control = gtk_check_button_new_with_label(_(spec->title));
        g_signal_connect(control, "toggled", G_CALLBACK(on_toggled), self);
    } else if (spec->type == TS_OPTION_CHOICE) {
        g_auto(GStrv) labels = ts_option_labels(spec);
        control = gtk_drop_down_new_from_strings((const char *const *)labels);
        g_signal_connect(control, "notify::selected", G_CALLBACK(on_chosen), self);
    } else {
        control = make_entry(self, spec);
    }
    g_object_set_data(G_OBJECT(control), SPEC_KEY, (gpointer)spec);
    gtk_widget_set_name(control, spec->name);
    gtk_accessible_update_property(GTK_ACCESSIBLE(control), GTK_ACCESSIBLE_PROPERTY_LABEL, _(spec->title), -1);
    return control;
}

static GtkWidget *make_labelled_control(TsOptionBar *self, const TsOptionSpec *spec, gboolean fills)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    if (spec->description)
        gtk_widget_set_tooltip_text(box, _(spec->description));
    if (spec->type != TS_OPTION_FLAG)
        gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "label", _(spec->title), "xalign", 0.0,
                                                  "hexpand", fills, NULL));
    gtk_box_append(GTK_BOX(box), make_control(self, spec));
    return box;
}

static void add_popover(TsOptionBar *self)
{
    self->more_list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 8);
    GtkWidget *popover = g_object_new(GTK_TYPE_POPOVER, "child", self->more_list, NULL);
    self->more = g_object_new(GTK_TYPE_MENU_BUTTON, "name", "more-options", "label", _("More"), "popover",
                              popover, "has-frame", FALSE, "direction", GTK_ARROW_UP, NULL);
    gtk_box_append(GTK_BOX(self), self->more);
}

void ts_option_bar_add_more(TsOptionBar *self, const TsOptionSpec *spec)
{
    if (!self->more)
        add_popover(self);
    gtk_box_append(GTK_BOX(self->more_list), make_labelled_control(self, spec, TRUE));
}

GtkWidget *ts_option_bar_new(const TsOptionSpec *specs)
{
    TsOptionBar *self = g_object_new(TS_TYPE_OPTION_BAR, "spacing", 12, "hexpand", FALSE, NULL);
    for (guint i = 0; specs && specs[i].name; i++) {
        if (i < MOST_CONTROLS_IN_ROW)
            gtk_box_append(GTK_BOX(self), make_labelled_control(self, &specs[i], FALSE));
        else
            ts_option_bar_add_more(self, &specs[i]);
    }
    return GTK_WIDGET(self);
}

static void ts_option_bar_finalize(GObject *object)
{
    g_hash_table_unref(TS_OPTION_BAR(object)->options);
    G_OBJECT_CLASS(ts_option_bar_parent_class)->finalize(object);
}

static void ts_option_bar_class_init(TsOptionBarClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = ts_option_bar_finalize;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "options.use-file", "ay", use_file);
    changed_signal =
        g_signal_new("changed", TS_TYPE_OPTION_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void ts_option_bar_init(TsOptionBar *self)
{
    self->options = ts_options_new();
}
