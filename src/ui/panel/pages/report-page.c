#include "ui/panel/pages/report-page.h"

#include "analyses/paths/path.h"
#include "analyses/waits/explain.h"
#include "base/text.h"
#include "base/units.h"
#include "ui/look.h"
#include "ui/panel/pages/option-bar.h"
#include "ui/panel/pages/result-view.h"
#include "view/inspection.h"
#include "view/shown-path.h"
#include "view/targets.h"

#include <glib/gi18n-lib.h>

struct _TsReportPage {
    TsPage parent;
    TsResultView *result; /* NULL, as are all its widgets, until they are first needed */
    GtkDropDown *chooser;
    GtkStringList *titles;
    GtkLabel *summary;
    GtkStack *option_bars; /* by the report's name */
    GtkCheckButton *only_picked;
    GtkLabel *only_picked_label;

    GPtrArray *reports;
    TsSide shown_side;   /* that the table on screen is about */
    gboolean needs_task; /* the report refused to run without one */
    gboolean follows_timeline;
};

G_DEFINE_FINAL_TYPE(TsReportPage, ts_report_page, TS_TYPE_PAGE)

/* The reports take these as parts of the query. */
static const TsOptionSpec cpu_option = {"cpu", TS_OPTION_TEXT, N_("Only these CPUs"),
                                        N_("A list such as 0,2-5"), .labels = N_("e.g. 0,2-5")};
static const TsOptionSpec pid_option = {"pid", TS_OPTION_TEXT, N_("Only these processes"),
                                        N_("A list of process IDs such as 812,950"),
                                        .labels = N_("e.g. 812,950")};
static const TsOptionSpec cgroup_option = {
    "cgroup", TS_OPTION_TEXT, N_("Only these cgroups"),
    N_("A path such as /system.slice or /docker/*, with the cgroups below it"), .labels = N_("e.g. /docker/*")};

static const TsReport *current_report(TsReportPage *self)
{
    return self->reports->pdata[gtk_drop_down_get_selected(self->chooser)];
}

/* The report that has the lane's name answers for the path that the lane shows. */
static gboolean is_about_paths(TsReportPage *self)
{
    return g_str_equal(current_report(self)->name, TS_PATH_LANE);
}

/* Whether the query was narrowed to the shown path. A slice that the user asks for by name comes first. */
static gboolean ask_for_shown_path(TsReportPage *self, TsQuery *query)
{
    const TsShownPath path = ts_view_get_path(ts_page_view(self), ts_page_side(self));
    if (!is_about_paths(self) || path.task == TS_NO_TASK || *ts_options_get(query->options, "slice", ""))
        return FALSE;
    ts_query_set_range(query, ts_page_trace(self), path.range.begin, path.range.end);
    ts_query_set_tid(query, ts_trace_schedule(ts_page_trace(self))->tasks[path.task]->tid);
    return TRUE;
}

static gboolean is_about_a_wait(TsReportPage *self)
{
    return g_str_equal(current_report(self)->name, TS_EXPLAIN_REPORT);
}

/* Likewise to the wait that was clicked or gone to, unless the user has typed a time. */
static gboolean ask_for_inspected_wait(TsReportPage *self, TsQuery *query)
{
    guint task;
    gint64 time;
    if (!is_about_a_wait(self) || *ts_options_get(query->options, "at", "") ||
        !ts_view_find_inspected_wait(ts_page_view(self), ts_page_side(self), &task, &time))
        return FALSE;
    g_autofree char *at = ts_format_time(time);
    ts_options_set(query->options, "at", at);
    ts_query_set_tid(query, ts_trace_schedule(ts_page_trace(self))->tasks[task]->tid);
    return TRUE;
}

typedef struct {
    const TsReport *report;
    TsTrace *trace;
    TsQuery *query;
    const TsTask *picked;
    gboolean needs_task;
    TsTable *table;
    GError *error;
} Run;

static gboolean run_query(Run *run, GCancellable *cancellable)
{
    g_clear_error(&run->error);
    run->table = ts_report_run(run->report, run->trace, run->query, cancellable, &run->error);
    return !g_error_matches(run->error, TS_ERROR, TS_ERROR_NEEDS_TASK);
}

static gboolean take_list(TsOptions *options, const TsOptionSpec *spec, GArray **list, GError **error)
{
    const char *text = ts_options_get(options, spec->name, NULL);
    if (!text)
        return TRUE;
    *list = ts_parse_number_list(text, error);
    ts_options_set(options, spec->name, NULL);
    return *list != NULL;
}

static gboolean take_filters(Run *run, GCancellable *cancellable)
{
    TsQuery *query = run->query;
    ts_query_set_cgroup(query, run->trace, ts_options_get(query->options, cgroup_option.name, NULL),
                        cancellable);
    ts_options_set(query->options, cgroup_option.name, NULL);
    return !g_cancellable_set_error_if_cancelled(cancellable, &run->error) &&
           take_list(query->options, &cpu_option, &query->cpus, &run->error) &&
           take_list(query->options, &pid_option, &query->pids, &run->error);
}

static void run_report(gpointer data, GCancellable *cancellable)
{
    Run *run = data;
    if (!take_filters(run, cancellable) || run_query(run, cancellable) || run->query->tids)
        return;
    run->needs_task = TRUE;
    if (run->picked) {
        ts_query_set_tid(run->query, run->picked->tid);
        run_query(run, cancellable);
    }
}

static void show_run(gpointer owner, gpointer data)
{
    TsReportPage *self = owner;
    Run *run = data;
    self->needs_task = run->needs_task;
    gtk_widget_set_sensitive(GTK_WIDGET(self->only_picked), !run->needs_task && !self->follows_timeline);
    if (run->table)
        ts_result_view_show_table(self->result, run->table, run->report->name, _("Nothing to Report Here"));
    else
        ts_result_view_show_message(self->result, _("No Result"), run->error->message);
}

static void run_clear(gpointer data)
{
    Run *run = data;
    g_clear_pointer(&run->table, ts_table_unref);
    g_clear_error(&run->error);
    ts_query_free(run->query);
    g_object_unref(run->trace);
}

static void show_picked(TsReportPage *self)
{
    const TsTask *task = ts_view_get_picked_task(ts_page_view(self), ts_page_side(self));
    gtk_widget_set_visible(GTK_WIDGET(self->only_picked),
                           task && !is_about_a_wait(self) && !current_report(self)->ignores_tasks);
    if (!task)
        return;
    g_autofree char *name = ts_text_printable(task->name);
    /* Translators: a task's name. */
    g_autofree char *label = g_strdup_printf(_("Only %s"), name);
    gtk_label_set_text(self->only_picked_label, label);
    gtk_label_set_width_chars(
        self->only_picked_label,
        MIN((int)g_utf8_strlen(label, -1), gtk_label_get_max_width_chars(self->only_picked_label)));
}

static void follow_picked(TsReportPage *self)
{
    TsTarget target = TS_NO_TARGET;
    target.task = ts_view_get_picked(ts_page_view(self), ts_page_side(self));
    ts_result_view_follow(self->result, &target);
}

static void ts_report_page_refresh(TsPage *page)
{
    static const TsWorkType work = {run_report, show_run, run_clear, sizeof(Run)};
    TsReportPage *self = TS_REPORT_PAGE(page);
    if (self->shown_side != ts_page_side(self)) {
        self->shown_side = ts_page_side(self);
        ts_result_view_show_message(self->result, NULL, NULL);
        follow_picked(self);
    }
    show_picked(self);

    Run run = {.report = current_report(self),
               .trace = g_object_ref(ts_page_trace(self)),
               .query = ts_view_new_query(ts_page_view(self), ts_page_side(self)),
               .picked = ts_view_get_picked_task(ts_page_view(self), ts_page_side(self))};
    ts_option_bar_apply(TS_OPTION_BAR(gtk_stack_get_visible_child(self->option_bars)), run.query->options);
    self->follows_timeline = ask_for_shown_path(self, run.query) || ask_for_inspected_wait(self, run.query);
    if (!self->follows_timeline && run.picked && !run.report->ignores_tasks &&
        gtk_check_button_get_active(self->only_picked))
        ts_query_set_tid(run.query, run.picked->tid);
    ts_page_start(self, &work, &run);
}

static void ts_report_page_drop_content(TsPage *page, const char *message)
{
    ts_result_view_show_message(TS_REPORT_PAGE(page)->result, message ? _("No Result") : NULL, message);
}

/* A table stays as it is when one of its own rows picks a task. */
static void ts_report_page_view_changed(TsPage *page, TsViewChanges changes, gboolean is_own)
{
    TsReportPage *self = TS_REPORT_PAGE(page);
    if (!self->result)
        return;
    const gboolean depends_on_pick = self->needs_task || gtk_check_button_get_active(self->only_picked);
    if ((changes & TS_CHANGED_PATH) && is_about_paths(self))
        ts_page_invalidate(self);
    if ((changes & TS_CHANGED_INSPECTED) && is_about_a_wait(self) && !is_own)
        ts_page_invalidate(self);
    if (!(changes & TS_CHANGED_PICK) || (is_own && depends_on_pick))
        return;
    show_picked(self);
    if (depends_on_pick)
        ts_page_invalidate(self);
    if (!is_own)
        follow_picked(self);
}

static void on_row_picked(TsReportPage *self)
{
    TsTableGrid *grid = ts_result_view_get_grid(self->result);
    TsTarget target = ts_table_target(ts_table_grid_get_table(grid), ts_table_grid_get_selected(grid));
    ts_view_show_target(ts_page_view(self), self->shown_side, &target, self);
}

static void on_report_chosen(TsReportPage *self)
{
    const TsReport *report = current_report(self);
    gtk_widget_set_name(GTK_WIDGET(self), report->name);
    gtk_stack_set_visible_child_name(self->option_bars, report->name);
    gtk_label_set_text(self->summary, _(report->summary));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->chooser), _(report->summary));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->summary), _(report->summary));
    gtk_widget_set_visible(GTK_WIDGET(self->summary), report->options == NULL);
    ts_result_view_show_message(self->result, NULL, NULL);
    ts_page_invalidate(self);
}

static void add_controls(TsReportPage *self, const TsReport *report)
{
    GtkWidget *bar = ts_option_bar_new(TS_PAGE(self), report->options);
    ts_option_bar_add_more(TS_OPTION_BAR(bar), &cpu_option);
    if (!report->ignores_tasks) {
        ts_option_bar_add_more(TS_OPTION_BAR(bar), &pid_option);
        ts_option_bar_add_more(TS_OPTION_BAR(bar), &cgroup_option);
    }
    gtk_stack_add_named(self->option_bars, bar, report->name);
    gtk_string_list_append(self->titles, _(report->title));
}

/* Making those of every page would double the time from a trace to its first picture. */
static void need_widgets(TsReportPage *self)
{
    if (self->result)
        return;
    gtk_widget_init_template(GTK_WIDGET(self));
    TS_FOR_EACH_POINTER (const TsReport, report, self->reports)
        add_controls(self, report);
    gtk_widget_set_visible(GTK_WIDGET(self->chooser), self->reports->len > 1);
    follow_picked(self);
}

void ts_report_page_add(TsReportPage *self, const TsReport *report)
{
    g_ptr_array_add(self->reports, (gpointer)report);
}

gboolean ts_report_page_has(TsReportPage *self, const char *report)
{
    return g_ptr_array_find(self->reports, ts_report_find(report), NULL);
}

void ts_report_page_choose(TsReportPage *self, const char *report)
{
    guint index;
    need_widgets(self);
    if (g_ptr_array_find(self->reports, ts_report_find(report), &index))
        gtk_drop_down_set_selected(self->chooser, index);
}

void ts_report_page_go_to(TsReportPage *self, const TsTarget *target)
{
    need_widgets(self);
    ts_result_view_follow(self->result, target);
    gtk_widget_grab_focus(GTK_WIDGET(self->result));
}

static void ts_report_page_map(GtkWidget *widget)
{
    need_widgets(TS_REPORT_PAGE(widget));
    GTK_WIDGET_CLASS(ts_report_page_parent_class)->map(widget);
}

static void ts_report_page_dispose(GObject *object)
{
    TsReportPage *self = TS_REPORT_PAGE(object);
    if (self->chooser)
        g_signal_handlers_disconnect_by_data(self->chooser, self);
    adw_bin_set_child(ADW_BIN(self), NULL);
    if (self->result)
        gtk_widget_dispose_template(GTK_WIDGET(self), TS_TYPE_REPORT_PAGE);
    g_clear_pointer(&self->reports, g_ptr_array_unref);
    G_OBJECT_CLASS(ts_report_page_parent_class)->dispose(object);
}

static void ts_report_page_class_init(TsReportPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = ts_report_page_dispose;
    widget_class->map = ts_report_page_map;
    TS_PAGE_CLASS(klass)->refresh = ts_report_page_refresh;
    TS_PAGE_CLASS(klass)->view_changed = ts_report_page_view_changed;
    TS_PAGE_CLASS(klass)->drop_content = ts_report_page_drop_content;
    TS_PAGE_CLASS(klass)->holds_layers = TRUE;
    TS_PAGE_CLASS(klass)->follows_selection = TRUE;

    g_type_ensure(TS_TYPE_RESULT_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TS_PANEL_RESOURCE("report-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, TsReportPage, result);
    gtk_widget_class_bind_template_child(widget_class, TsReportPage, chooser);
    gtk_widget_class_bind_template_child(widget_class, TsReportPage, titles);
    gtk_widget_class_bind_template_child(widget_class, TsReportPage, summary);
    gtk_widget_class_bind_template_child(widget_class, TsReportPage, option_bars);
    gtk_widget_class_bind_template_child(widget_class, TsReportPage, only_picked);
    gtk_widget_class_bind_template_child(widget_class, TsReportPage, only_picked_label);
    gtk_widget_class_bind_template_callback(widget_class, on_report_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_row_picked);
    gtk_widget_class_bind_template_callback(widget_class, ts_page_invalidate);
}

static void ts_report_page_init(TsReportPage *self)
{
    self->reports = g_ptr_array_new();
}
