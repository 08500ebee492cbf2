#include "ui/panel/panel.h"

#include "base/units.h"
#include "ui/look.h"
#include "ui/panel/pages/changes-page.h"
#include "ui/panel/pages/events-page.h"
#include "ui/panel/pages/overview-page.h"
#include "ui/panel/pages/report-page.h"
#include "view/shown-page.h"
#include "view/targets.h"

#include <glib/gi18n-lib.h>

#define TS_TYPE_PANEL (ts_panel_get_type())
G_DECLARE_FINAL_TYPE(TsPanel, ts_panel, TS, PANEL, AdwBin)

struct _TsPanel {
    AdwBin parent;
    TsView *view;
    GtkStack *pages; /* TsPage, by untranslated title */
    GtkScrolledWindow *tab_scroller;
    GtkWidget *tabs;
    GtkSpinner *spinner;
    GtkWidget *whole_trace;
    GtkWidget *selection;
    GtkLabel *selection_label;
    GtkWidget *sides;
    GtkToggleButton *side_a;
    GtkToggleButton *side_b;
};

G_DEFINE_FINAL_TYPE(TsPanel, ts_panel, ADW_TYPE_BIN)

static TsSide current_side(TsPanel *self)
{
    return gtk_toggle_button_get_active(self->side_b) ? TS_SIDE_B : TS_SIDE_A;
}

/* What stands to the right of the tabs. */
static void update_status(TsPanel *self)
{
    TsPage *page = self->view ? TS_PAGE(gtk_stack_get_visible_child(self->pages)) : NULL;
    if (!page || !ts_view_get_trace(self->view, current_side(self)))
        return;
    gboolean follows = TS_PAGE_GET_CLASS(page)->follows_selection;
    TsSide side = current_side(self);
    if (!ts_view_has_selection(self->view, side) && TS_PAGE_GET_CLASS(page)->shows_both_sides)
        side = ts_other_side(side);
    gboolean has_selection = ts_view_has_selection(self->view, side);
    gtk_widget_set_visible(self->whole_trace, follows && !has_selection);
    gtk_widget_set_visible(self->selection, follows && has_selection);
    if (has_selection) {
        g_autofree char *length = ts_format_duration(ts_range_length(ts_view_get_selection(self->view, side)));
        /* Translators: a length of time. */
        g_autofree char *label = g_strdup_printf(_("Selected %s"), length);
        gtk_label_set_text(self->selection_label, label);
    }
    gtk_widget_set_visible(self->sides, ts_view_count_sides(self->view) == TS_N_SIDES &&
                                            !TS_PAGE_GET_CLASS(page)->shows_both_sides);
    gtk_spinner_set_spinning(self->spinner, ts_page_is_busy(page));
}

static void on_side_toggled(TsPanel *self)
{
    for (GtkWidget *page = gtk_widget_get_first_child(GTK_WIDGET(self->pages)); page;
         page = gtk_widget_get_next_sibling(page))
        ts_page_set_side(TS_PAGE(page), current_side(self));
    update_status(self);
}

/* The page for a name as the view has it, or NULL if the traces have none. */
static GtkWidget *find_page(TsPanel *self, const char *name)
{
    for (GtkWidget *page = gtk_widget_get_first_child(GTK_WIDGET(self->pages)); page;
         page = gtk_widget_get_next_sibling(page))
        if (TS_IS_REPORT_PAGE(page) ? ts_report_page_has(TS_REPORT_PAGE(page), name)
                                    : g_str_equal(gtk_widget_get_name(page), name))
            return page;
    return NULL;
}

static gboolean follow_view(TsPanel *self)
{
    const char *name = ts_view_get_page(self->view);
    GtkWidget *page = find_page(self, name);
    if (TS_IS_REPORT_PAGE(page))
        ts_report_page_choose(TS_REPORT_PAGE(page), name);
    if (page)
        gtk_stack_set_visible_child(self->pages, page);
    return page != NULL;
}

/* In a narrow window the tabs scroll, and a page that the view asks for may have one out of sight. */
static void reveal_tab(TsPanel *self)
{
    graphene_rect_t bounds;
    for (GtkWidget *tab = gtk_widget_get_first_child(self->tabs); tab; tab = gtk_widget_get_next_sibling(tab))
        if (gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(tab)) &&
            gtk_widget_compute_bounds(tab, self->tabs, &bounds))
            gtk_adjustment_clamp_page(gtk_scrolled_window_get_hadjustment(self->tab_scroller), bounds.origin.x,
                                      bounds.origin.x + bounds.size.width);
}

/* A page's widget has the name that the view knows it by, which for reports is that of the chosen one. */
static void on_page_turned(TsPanel *self)
{
    GtkWidget *page = self->view ? gtk_stack_get_visible_child(self->pages) : NULL;
    if (page && !g_str_equal(gtk_widget_get_name(page), ts_view_get_page(self->view)))
        ts_view_set_page(self->view, gtk_widget_get_name(page));
    update_status(self);
}

static void on_page_renamed(TsPanel *self, GParamSpec *name, GtkWidget *page)
{
    if (page == gtk_stack_get_visible_child(self->pages))
        on_page_turned(self);
}

static gpointer add_page(TsPanel *self, GType type, const char *name, const char *title)
{
    GtkWidget *page = ts_page_new(type, self->view);
    gtk_widget_set_name(page, name);
    gtk_stack_add_titled(self->pages, page, title, _(title));
    g_signal_connect_object(page, "notify::name", G_CALLBACK(on_page_renamed), self, G_CONNECT_SWAPPED);
    return page;
}

static gboolean is_offered(TsPanel *self, const TsReport *report)
{
    for (TsSide side = 0; report->page && side < ts_view_count_sides(self->view); side++)
        if (ts_report_applies(report, ts_view_get_trace(self->view, side)))
            return TRUE;
    return FALSE;
}

static void add_report_pages(TsPanel *self)
{
    for (const GSList *link = ts_reports(); link; link = link->next) {
        const TsReport *report = link->data;
        if (!is_offered(self, report))
            continue;
        gpointer page = gtk_stack_get_child_by_name(self->pages, report->page);
        if (!page)
            page = add_page(self, TS_TYPE_REPORT_PAGE, report->name, report->page);
        if (TS_IS_REPORT_PAGE(page))
            ts_report_page_add(page, report);
    }
}

static void show_finding(TsPanel *self, const TsFinding *finding)
{
    ts_view_clear_selection(self->view);
    ts_view_show_target(self->view, current_side(self), &finding->target, NULL);
    GtkWidget *page = finding->report ? find_page(self, finding->report) : NULL;
    if (!TS_IS_REPORT_PAGE(page))
        return;
    ts_view_set_page(self->view, finding->report);
    ts_report_page_go_to(TS_REPORT_PAGE(page), &finding->target);
}

static void name_side(TsPanel *self, GtkToggleButton *button, TsSide side)
{
    TsTrace *trace = ts_view_get_trace(self->view, side);
    gtk_widget_set_tooltip_text(GTK_WIDGET(button), trace ? ts_trace_title(trace) : NULL);
}

static void replace_pages(TsPanel *self)
{
    for (GtkWidget *page; (page = gtk_widget_get_last_child(GTK_WIDGET(self->pages)));) {
        /* Whoever still holds the page, it must stop following a view whose traces it no longer knows. */
        g_signal_handlers_disconnect_by_data(self->view, page);
        gtk_stack_remove(self->pages, page);
    }
    gtk_toggle_button_set_active(self->side_a, TRUE);
    name_side(self, self->side_a, TS_SIDE_A);
    name_side(self, self->side_b, TS_SIDE_B);
    if (ts_view_count_sides(self->view) == 0)
        return;

    TsOverviewPage *overview = add_page(self, TS_TYPE_OVERVIEW_PAGE, TS_OVERVIEW_PAGE_NAME, N_("Overview"));
    g_signal_connect_object(overview, "finding-activated", G_CALLBACK(show_finding), self, G_CONNECT_SWAPPED);
    if (ts_view_count_sides(self->view) == TS_N_SIDES)
        add_page(self, TS_TYPE_CHANGES_PAGE, TS_CHANGES_PAGE_NAME, N_("Changes"));
    add_report_pages(self);
    add_page(self, TS_TYPE_EVENTS_PAGE, TS_EVENTS_PAGE_NAME, N_("Events"));
}

/* The stack turns pages by itself as they come and go, which is not the user's choice. */
static void rebuild(TsPanel *self)
{
    g_signal_handlers_block_by_func(self->pages, on_page_turned, self);
    replace_pages(self);
    follow_view(self);
    g_signal_handlers_unblock_by_func(self->pages, on_page_turned, self);
    update_status(self);
}

void ts_panel_find_events(GtkWidget *panel)
{
    ts_view_set_page(TS_PANEL(panel)->view, TS_EVENTS_PAGE_NAME);
    gtk_widget_grab_focus(gtk_stack_get_visible_child(TS_PANEL(panel)->pages));
}

static void on_view_changed(TsPanel *self, TsViewChanges changes)
{
    if (changes & TS_CHANGED_TRACES)
        rebuild(self);
    if ((changes & TS_CHANGED_PAGE) && follow_view(self)) {
        gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
        reveal_tab(self);
    }
    if (changes & TS_CHANGED_SELECTION)
        update_status(self);
}

GtkWidget *ts_panel_new(TsView *view)
{
    TsPanel *self = g_object_new(TS_TYPE_PANEL, NULL);
    self->view = g_object_ref(view);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    rebuild(self);
    return GTK_WIDGET(self);
}

static void clear_selection(GtkWidget *widget, const char *action, GVariant *parameter)
{
    ts_view_clear_selection(TS_PANEL(widget)->view);
}

static void on_update_status(GtkWidget *widget, const char *action, GVariant *parameter)
{
    update_status(TS_PANEL(widget));
}

static void ts_panel_dispose(GObject *object)
{
    g_clear_object(&TS_PANEL(object)->view);
    gtk_widget_dispose_template(GTK_WIDGET(object), TS_TYPE_PANEL);
    G_OBJECT_CLASS(ts_panel_parent_class)->dispose(object);
}

static void ts_panel_class_init(TsPanelClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = ts_panel_dispose;
    gtk_widget_class_install_action(widget_class, "panel.clear-selection", NULL, clear_selection);
    gtk_widget_class_install_action(widget_class, "panel.update-status", NULL, on_update_status);
    gtk_widget_class_set_css_name(widget_class, "reportpanel");
    gtk_widget_class_set_template_from_resource(widget_class, TS_PANEL_RESOURCE("panel.ui"));
    gtk_widget_class_bind_template_child(widget_class, TsPanel, pages);
    gtk_widget_class_bind_template_child(widget_class, TsPanel, tab_scroller);
    gtk_widget_class_bind_template_child(widget_class, TsPanel, tabs);
    gtk_widget_class_bind_template_child(widget_class, TsPanel, spinner);
    gtk_widget_class_bind_template_child(widget_class, TsPanel, whole_trace);
    gtk_widget_class_bind_template_child(widget_class, TsPanel, selection);
    gtk_widget_class_bind_template_child(widget_class, TsPanel, selection_label);
    gtk_widget_class_bind_template_child(widget_class, TsPanel, sides);
    gtk_widget_class_bind_template_child(widget_class, TsPanel, side_a);
    gtk_widget_class_bind_template_child(widget_class, TsPanel, side_b);
    gtk_widget_class_bind_template_callback(widget_class, on_page_turned);
    gtk_widget_class_bind_template_callback(widget_class, on_side_toggled);
}

static void ts_panel_init(TsPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
