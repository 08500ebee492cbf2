#include "ui/panel/pages/option-bar.h"

#include "ui/feedback.h"
#include "ui/option-control.h"

#include <glib/gi18n-lib.h>

#define MOST_CONTROLS_IN_ROW 2

struct _TsOptionBar {
    GtkBox parent;
    TsPage *page;
    TsOptions *own; /* the values that the lanes do not share */
    GPtrArray *controls;
    gboolean shares_options;
    GtkWidget *more; /* the popover's button, or NULL */
    GtkWidget *more_list;
    GtkEditable *asking; /* the entry that a file is being chosen for */
};

G_DEFINE_FINAL_TYPE(TsOptionBar, ts_option_bar, GTK_TYPE_BOX)

void ts_option_bar_apply(TsOptionBar *self, TsOptions *options)
{
    for (guint i = 0; i < self->controls->len; i++)
        ts_options_set(options, gtk_widget_get_name(self->controls->pdata[i]),
                       ts_option_control_get(self->controls->pdata[i]));
}

/* A value that is out of sight still changes the figures, so its button stands out. */
static void count_in_more(TsOptionBar *self)
{
    guint n_set = 0;
    for (guint i = 0; i < self->controls->len; i++)
        n_set += gtk_widget_is_ancestor(self->controls->pdata[i], self->more) &&
                 ts_option_control_get(self->controls->pdata[i]);
    g_autofree char *label = g_strdup_printf(_("More (%u)"), n_set);
    gtk_menu_button_set_label(GTK_MENU_BUTTON(self->more), n_set > 0 ? label : _("More"));
    gtk_widget_set_css_classes(self->more, (const char *[]){n_set > 0 ? "accent" : NULL, NULL});
}

static void tell_of_change(GtkWidget *widget, const char *action, GVariant *parameter)
{
    if (TS_OPTION_BAR(widget)->more)
        count_in_more(TS_OPTION_BAR(widget));
    ts_page_invalidate(TS_OPTION_BAR(widget)->page);
}

static void on_view_changed(TsOptionBar *self, TsViewChanges changes)
{
    if ((changes & TS_CHANGED_OPTIONS) && self->shares_options)
        tell_of_change(GTK_WIDGET(self), NULL, NULL);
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
    ts_option_control_apply(GTK_WIDGET(self->asking));
}

static GtkWidget *make_entry(TsOptionBar *self, const TsOptionSpec *spec)
{
    const char *example = spec->labels ? _(spec->labels) : "";
    const int width = MAX((int)g_utf8_strlen(example, -1), spec->type == TS_OPTION_FILE ? 14 : 8);
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", example, "width-chars", width,
                                    "max-width-chars", width, NULL);
    g_signal_connect(entry, "activate", G_CALLBACK(ts_option_control_apply), NULL);
    GtkEventController *focus = gtk_event_controller_focus_new();
    g_signal_connect_object(focus, "leave", G_CALLBACK(ts_option_control_apply), entry, G_CONNECT_SWAPPED);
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
    if (spec->type == TS_OPTION_FLAG)
        control = gtk_check_button_new_with_label(_(spec->title));
    else if (spec->type == TS_OPTION_CHOICE)
        control = gtk_drop_down_new(NULL, NULL);
    else
        control = make_entry(self, spec);
    ts_option_control_bind(control, spec, ts_page_view(self->page), self->own);
    g_ptr_array_add(self->controls, control);
    self->shares_options |= ts_is_lane_option(spec->name);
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
    count_in_more(self);
}

GtkWidget *ts_option_bar_new(TsPage *page, const TsOptionSpec *specs)
{
    TsOptionBar *self = g_object_new(TS_TYPE_OPTION_BAR, "spacing", 12, "hexpand", FALSE, NULL);
    self->page = page;
    g_signal_connect_object(ts_page_view(page), "changed", G_CALLBACK(on_view_changed), self,
                            G_CONNECT_SWAPPED);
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
    g_hash_table_unref(TS_OPTION_BAR(object)->own);
    g_ptr_array_unref(TS_OPTION_BAR(object)->controls);
    G_OBJECT_CLASS(ts_option_bar_parent_class)->finalize(object);
}

static void ts_option_bar_class_init(TsOptionBarClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = ts_option_bar_finalize;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "options.use-file", "ay", use_file);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "options.changed", NULL, tell_of_change);
}

static void ts_option_bar_init(TsOptionBar *self)
{
    self->own = ts_options_new();
    self->controls = g_ptr_array_new();
}
