#include "base/settings.h"
#include "base/text.h"
#include "base/work.h"
#include "model/summary.h"
#include "ui/bars/compare-bar.h"
#include "ui/bars/lane-search.h"
#include "ui/bars/lanes-sidebar.h"
#include "ui/bars/legend-popover.h"
#include "ui/details/details-split.h"
#include "ui/look.h"
#include "ui/panel/panel.h"
#include "ui/picture-work.h"
#include "ui/spare-room.h"
#include "ui/start-page.h"
#include "ui/timeline/commands.h"
#include "ui/window-private.h"

#include <glib/gi18n-lib.h>

#define MIN_PICTURE_WIDTH 800

G_DEFINE_FINAL_TYPE(TsWindow, ts_window, ADW_TYPE_APPLICATION_WINDOW)

TsView *ts_window_view(TsWindow *self)
{
    return self->view;
}

TsTimeline *ts_window_timeline(TsWindow *self)
{
    return self->timeline;
}

void ts_window_show_error(TsWindow *self, const char *heading, const GError *error)
{
    GtkWidget *dialog = ts_message_dialog_new(GTK_WINDOW(self), heading, error->message);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "close");
    gtk_window_present(GTK_WINDOW(dialog));
}

/* The newest takes the place of the one before, so that repeated keys are answered at once. */
static void on_toast(GSimpleAction *action, GVariant *text, gpointer window)
{
    TsWindow *self = window;
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    g_autofree char *markup = ts_text_markup(g_variant_get_string(text, NULL));
    if (self->toast)
        adw_toast_dismiss(self->toast);
    g_set_weak_pointer(&self->toast, adw_toast_new(markup));
    adw_toast_overlay_add_toast(self->toasts, self->toast);
}

static void on_tell_failure(GSimpleAction *action, GVariant *text, gpointer window)
{
    ts_warning_bar_tell(TS_WINDOW(window)->failure_bar, g_variant_get_string(text, NULL));
}

static void update_title(TsWindow *self)
{
    TsTrace *a = ts_view_get_trace(self->view, TS_SIDE_A);
    TsTrace *b = ts_view_get_trace(self->view, TS_SIDE_B);
    g_autofree char *title = a ? ts_view_dup_title(self->view) : g_strdup("Timeslice");
    g_autofree char *about_a = b ? ts_trace_brief_summary(a) : a ? ts_trace_summary(a) : NULL;
    g_autofree char *about_b = b ? ts_trace_brief_summary(b) : NULL;
    g_autofree char *about_both = b ? g_strdup_printf("A: %s    B: %s", about_a, about_b) : NULL;
    gtk_window_set_title(GTK_WINDOW(self), title);
    adw_window_title_set_title(self->title, title);
    adw_window_title_set_subtitle(self->title, b ? about_both : about_a);
}

static void enable_action(TsWindow *self, const char *name, gboolean is_enabled)
{
    g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name)),
                                is_enabled);
}

void ts_window_update(TsWindow *self)
{
    static const char *const trace_actions[] = {
        "compare-file", "compare-folder",    "apply-view",   "save-view",    "export",
        "copy-picture", "find-events",       "find-lanes",   "switch-focus", "close-traces",
        "show-legend",  "compare-recording", "record-again",
    };
    const gboolean is_opening = ts_window_is_opening(self);
    const gboolean shows_trace = !is_opening && ts_view_count_sides(self->view) > 0;
    const char *idle_page = shows_trace ? "trace" : "start";
    gtk_stack_set_visible_child_name(self->pages, is_opening ? "loading" : idle_page);
    gtk_widget_set_visible(self->trace_tools, shows_trace);
    gtk_widget_set_visible(self->view_tools, shows_trace);
    for (guint i = 0; i < G_N_ELEMENTS(trace_actions); i++)
        enable_action(self, trace_actions[i], shows_trace);
    if (!self->is_preparing)
        update_title(self);
    if (shows_trace)
        gtk_widget_grab_focus(GTK_WIDGET(self->timeline));
}

static void offer_copy(GtkWidget *window, const TsPictureResult *result)
{
    if (result->error) {
        ts_window_show_error(TS_WINDOW(window), _("Could Not Copy the Picture"), result->error);
        return;
    }
    gdk_clipboard_set_texture(gtk_widget_get_clipboard(window), result->texture);
    ts_toast(window, _("Picture copied"));
}

static void on_copy_picture(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    TsWindow *self = window;
    const TsPictureOptions options = {
        .width = MAX(gtk_widget_get_width(GTK_WIDGET(self->timeline)), MIN_PICTURE_WIDTH),
        .scale = gtk_widget_get_scale_factor(GTK_WIDGET(self)),
        .is_dark = ts_look_theme()->is_dark,
    };
    ts_picture_render_in_worker(window, &self->copying, ts_picture_new_timeline(self->view, &options),
                                offer_copy);
}

static void on_export(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    ts_export_dialog_present(self, ts_window_view(self));
}

static void on_show_legend(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    gtk_menu_button_popup(TS_WINDOW(window)->legend);
}

static void on_cancel(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    ts_window_cancel_opening(self);
    if (TS_WINDOW(self)->is_preparing)
        ts_view_set_trace(ts_window_view(self), ts_view_count_sides(ts_window_view(self)) - 1, NULL);
    ts_window_update(self);
}

static void on_close_traces(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    ts_view_set_traces(ts_window_view(self), NULL, NULL);
}

static void on_find_events(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    ts_panel_find_events(TS_WINDOW(window)->panel);
}

static void on_find_lanes(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    ts_lane_search_start(TS_LANE_SEARCH(TS_WINDOW(window)->search));
}

static void on_switch_focus(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    TsWindow *self = window;
    if (gtk_widget_get_focus_child(self->split) && ts_details_split_enter(TS_DETAILS_SPLIT(self->split)))
        return;
    if (!gtk_widget_get_focus_child(self->split) || !gtk_widget_child_focus(self->panel, GTK_DIR_TAB_FORWARD))
        gtk_widget_grab_focus(GTK_WIDGET(self->timeline));
}

static void add_toggle(TsWindow *self, const char *name, gpointer object, const char *property)
{
    g_autoptr(GPropertyAction) action = g_property_action_new(name, object, property);
    g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(action));
}

static void on_enter_option(GSimpleAction *action, GVariant *name, gpointer data)
{
    TsWindow *self = data;
    gtk_revealer_set_reveal_child(self->sidebar, TRUE);
    ts_lanes_sidebar_focus_option(TS_LANES_SIDEBAR(gtk_revealer_get_child(self->sidebar)),
                                  g_variant_get_string(name, NULL));
}

static void add_actions(TsWindow *self)
{
    static const GActionEntry entries[] = {
        {"export", on_export},
        {"copy-picture", on_copy_picture},
        {"show-legend", on_show_legend},
        {"cancel", on_cancel},
        {"toast", on_toast, "s"},
        {"tell-failure", on_tell_failure, "s"},
        {"close-traces", on_close_traces},
        {"find-events", on_find_events},
        {"find-lanes", on_find_lanes},
        {"switch-focus", on_switch_focus},
        {"enter-option", on_enter_option, "s"},
    };
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    add_toggle(self, "show-lanes", self->sidebar, "reveal-child");
    add_toggle(self, "show-details", self->split, "shows-details");
    add_toggle(self, "show-panel", self->panel, "visible");
    ts_window_add_file_actions(self);
    ts_window_add_run_actions(self);
    ts_window_add_record_actions(self);
    ts_commands_install(GTK_WIDGET(self), self->timeline);
}

static void on_sidebar_toggled(TsWindow *self)
{
    if (!gtk_revealer_get_reveal_child(self->sidebar) && gtk_widget_get_focus_child(GTK_WIDGET(self->sidebar)))
        gtk_widget_grab_focus(GTK_WIDGET(self->timeline));
}

static void add_parts(TsWindow *self)
{
    self->timeline = ts_timeline_new(self->view);
    self->search = ts_lane_search_new(self->timeline);
    self->split = ts_details_split_new(self->view, GTK_WIDGET(self->timeline));
    self->panel = ts_panel_new(self->view);
    self->recording_bar = ts_recording_bar_new(self->view);
    gtk_box_append(self->lanes, GTK_WIDGET(self->recording_bar));
    gtk_box_append(self->lanes, ts_warning_bar_new(self->view));
    self->failure_bar = g_object_new(TS_TYPE_WARNING_BAR, NULL);
    gtk_box_append(self->lanes, GTK_WIDGET(self->failure_bar));
    gtk_box_append(self->lanes, ts_compare_bar_new(self->view));
    gtk_box_append(self->lanes, self->search);
    gtk_box_append(self->lanes, self->split);
    gtk_menu_button_set_popover(self->legend, ts_legend_popover_new(self->timeline));
    gtk_revealer_set_child(self->sidebar, ts_lanes_sidebar_new(self->view));
    gtk_paned_set_end_child(self->paned, self->panel);
    g_signal_connect_swapped(self->sidebar, "notify::reveal-child", G_CALLBACK(on_sidebar_toggled), self);
}

/* It fills its parent's page, whose height is known before the first trace unless the window is new. */
static gboolean share_height(GtkWidget *paned, GdkFrameClock *clock, gpointer data)
{
    const int height = gtk_widget_get_height(gtk_widget_get_ancestor(paned, GTK_TYPE_STACK));
    if (height > 0)
        gtk_paned_set_position(GTK_PANED(paned),
                               (int)(height * g_settings_get_double(ts_settings(), "timeline-share")));
    return height == 0 && gtk_widget_get_mapped(paned);
}

static void on_paned_mapped(GtkWidget *paned)
{
    g_signal_handlers_disconnect_by_func(paned, on_paned_mapped, NULL);
    gtk_widget_add_tick_callback(paned, share_height, NULL, NULL);
}

static void keep_share(TsWindow *self)
{
    const int height = gtk_widget_get_height(GTK_WIDGET(self->paned));
    if (height > 0 && gtk_widget_get_mapped(self->panel))
        g_settings_set_double(ts_settings(), "timeline-share",
                              MIN((double)gtk_paned_get_position(self->paned) / height, 1));
}

static void restore_size(TsWindow *self)
{
    gtk_window_set_default_size(GTK_WINDOW(self), g_settings_get_int(ts_settings(), "window-width"),
                                g_settings_get_int(ts_settings(), "window-height"));
    g_signal_connect(self->paned, "map", G_CALLBACK(on_paned_mapped), NULL);
}

static gboolean ts_window_close_request(GtkWindow *window)
{
    TsWindow *self = TS_WINDOW(window);
    int width;
    int height;
    gtk_window_get_default_size(window, &width, &height);
    g_settings_set_int(ts_settings(), "window-width", width);
    g_settings_set_int(ts_settings(), "window-height", height);
    g_settings_set_boolean(ts_settings(), "window-maximized", gtk_window_is_maximized(window));
    keep_share(self);
    ts_window_cancel_opening(self);
    /* The panel's helper programs and the workers stop with their traces. */
    ts_view_set_traces(self->view, NULL, NULL);
    return GTK_WINDOW_CLASS(ts_window_parent_class)->close_request(window);
}

/* Widgets read records too, so a frame counts only if the traces' files are the same after it. */
static void ts_window_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    GtkSnapshot *own = gtk_snapshot_new();
    GTK_WIDGET_CLASS(ts_window_parent_class)->snapshot(widget, own);
    g_autoptr(GskRenderNode) node = gtk_snapshot_free_to_node(own);
    if (node && ts_window_check_loans(TS_WINDOW(widget)))
        gtk_snapshot_append_node(snapshot, node);
}

static void ts_window_dispose(GObject *object)
{
    TsWindow *self = TS_WINDOW(object);
    /* An entry applies its text as it loses the keyboard, which must be while its page still exists. */
    gtk_window_set_focus(GTK_WINDOW(self), NULL);
    /* These hold widgets that in turn hold the window's actions. */
    g_action_map_remove_action(G_ACTION_MAP(self), "show-lanes");
    g_action_map_remove_action(G_ACTION_MAP(self), "show-details");
    g_action_map_remove_action(G_ACTION_MAP(self), "show-panel");
    ts_work_cancel(&self->copying);
    ts_window_stop_supervising(self);
    g_clear_weak_pointer(&self->toast);
    G_OBJECT_CLASS(ts_window_parent_class)->dispose(object);
}

static void ts_window_finalize(GObject *object)
{
    g_object_unref(TS_WINDOW(object)->view);
    G_OBJECT_CLASS(ts_window_parent_class)->finalize(object);
}

static void ts_window_class_init(TsWindowClass *class)
{
    G_OBJECT_CLASS(class)->dispose = ts_window_dispose;
    G_OBJECT_CLASS(class)->finalize = ts_window_finalize;
    GTK_WINDOW_CLASS(class)->close_request = ts_window_close_request;

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->snapshot = ts_window_snapshot;
    g_type_ensure(TS_TYPE_START_PAGE);
    g_type_ensure(TS_TYPE_LOADING_PAGE);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/timeslice/Timeslice/window.ui");
    gtk_widget_class_bind_template_child(widget_class, TsWindow, title);
    gtk_widget_class_bind_template_child(widget_class, TsWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, TsWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, TsWindow, loading_page);
    gtk_widget_class_bind_template_child(widget_class, TsWindow, record_place);
    gtk_widget_class_bind_template_child(widget_class, TsWindow, trace_tools);
    gtk_widget_class_bind_template_child(widget_class, TsWindow, view_tools);
    gtk_widget_class_bind_template_child(widget_class, TsWindow, legend);
    gtk_widget_class_bind_template_child(widget_class, TsWindow, paned);
    gtk_widget_class_bind_template_child(widget_class, TsWindow, sidebar);
    gtk_widget_class_bind_template_child(widget_class, TsWindow, lanes);
    gtk_widget_class_bind_template_child(widget_class, TsWindow, drop_zones);
    gtk_widget_class_bind_template_child(widget_class, TsWindow, open_zone);
    gtk_widget_class_bind_template_child(widget_class, TsWindow, compare_zone);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_slash, 0, "win.find-lanes", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_l, 0, "win.show-legend", NULL);
}

static void on_view_changed(TsWindow *self, TsViewChanges changes)
{
    if (changes & TS_CHANGED_TRACES)
        ts_window_update(self);
}

static void ts_window_init(TsWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    ts_show_in_spare_room(self->record_place);
    self->view = ts_view_new();
    add_parts(self);
    add_actions(self);
    ts_window_accept_drops(self);
    restore_size(self);
    ts_window_supervise(self);
    g_signal_connect_object(self->view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    ts_window_update(self);
}

TsWindow *ts_window_new(GtkApplication *application, gboolean use_cache)
{
    /* GTK sets "maximized" after ts_window_init(), which would undo it there. */
    TsWindow *self = g_object_new(TS_TYPE_WINDOW, "application", application, "maximized",
                                  g_settings_get_boolean(ts_settings(), "window-maximized"), NULL);
    self->use_cache = use_cache;
    return self;
}
