#include "ui/start-page.h"

#include "base/settings.h"
#include "base/text.h"
#include "ui/recent.h"
#include "view/saved-view.h"

#include <glib/gi18n-lib.h>

struct _TsStartPage {
    AdwBin parent;
    GtkWidget *recent_group;
    GtkListBox *recent;
};

G_DEFINE_FINAL_TYPE(TsStartPage, ts_start_page, ADW_TYPE_BIN)

static void forget(GtkButton *button, GtkActionable *row)
{
    g_autofree char *path = g_variant_dup_bytestring(gtk_actionable_get_action_target_value(row), NULL);
    ts_recent_remove(path);
}

static GtkWidget *new_recent_row(const char *path, const char *const *paths)
{
    g_autofree char *name = g_filename_display_name(ts_recent_name(path, paths));
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *shown_folder = g_filename_display_name(folder);
    g_autofree char *title = ts_text_markup(name);
    g_autofree char *subtitle = ts_text_markup(shown_folder);
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "title-lines", 1,
                                  "subtitle-lines", 1, "activatable", TRUE, NULL);
    gtk_actionable_set_action_target_value(GTK_ACTIONABLE(row), g_variant_new_bytestring(path));
    gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-path");
    if (g_str_has_suffix(path, TS_VIEW_SUFFIX)) {
        GtkWidget *kind = gtk_label_new(_("Saved view"));
        gtk_widget_add_css_class(kind, "dim-label");
        adw_action_row_add_suffix(ADW_ACTION_ROW(row), kind);
    }

    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "tooltip-text",
                                     _("Remove From the List"), "valign", GTK_ALIGN_CENTER, NULL);
    gtk_widget_add_css_class(button, "flat");
    gtk_widget_add_css_class(button, "circular");
    g_signal_connect(button, "clicked", G_CALLBACK(forget), row);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), button);
    return row;
}

static void list_recent(TsStartPage *self)
{
    GtkListBoxRow *row;
    while ((row = gtk_list_box_get_row_at_index(self->recent, 0)))
        gtk_list_box_remove(self->recent, GTK_WIDGET(row));

    g_auto(GStrv) paths = ts_recent_list();
    for (guint i = 0; paths[i]; i++)
        gtk_list_box_append(self->recent, new_recent_row(paths[i], (const char *const *)paths));
    gtk_widget_set_visible(self->recent_group, paths[0] != NULL);
}

static void ts_start_page_class_init(TsStartPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/timeslice/Timeslice/start-page.ui");
    gtk_widget_class_bind_template_child(widget_class, TsStartPage, recent_group);
    gtk_widget_class_bind_template_child(widget_class, TsStartPage, recent);
}

static void ts_start_page_init(TsStartPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_object(ts_settings(), "changed::" TS_RECENT_KEY, G_CALLBACK(list_recent), self,
                            G_CONNECT_SWAPPED);
    list_recent(self);
}
