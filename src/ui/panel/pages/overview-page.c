#include "ui/panel/pages/overview-page.h"

#include "analyses/overview/overview.h"
#include "base/text.h"
#include "ui/feedback.h"
#include "ui/look.h"
#include "ui/panel/pages/record-command.h"

#include <glib/gi18n-lib.h>

struct _TsOverviewPage {
    TsPage parent;
    GtkStack *stack;
    GtkLabel *failure;
    GtkListBox *findings;
    GtkListBox *facts;
    GtkListBox *warnings;
    GtkListBox *lacks;
    GtkWidget *gaps; /* the column of warnings and lacks */
    GtkWidget *warnings_group;
    GtkWidget *lacks_group;
    GArray *findings_shown; /* TsFinding, one per row */
};

static guint finding_activated_signal;

G_DEFINE_FINAL_TYPE(TsOverviewPage, ts_overview_page, TS_TYPE_PAGE)

static GtkWidget *make_text(const char *text)
{
    g_autofree char *printable = ts_text_printable(text);
    return g_object_new(GTK_TYPE_LABEL, "label", printable, "xalign", 0.0, "hexpand", TRUE, "wrap", TRUE,
                        "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars", 8, "max-width-chars", 40, NULL);
}

static GtkWidget *with_class(GtkWidget *widget, const char *css_class)
{
    gtk_widget_add_css_class(widget, css_class);
    return widget;
}

static GtkBox *add_row(GtkListBox *list, gboolean is_activatable)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    gtk_list_box_append(list,
                        g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", is_activatable, NULL));
    return GTK_BOX(box);
}

static void add_finding(TsOverviewPage *self, const TsFinding *finding)
{
    GtkBox *row = add_row(self->findings, TRUE);
    const TsReport *report = finding->report ? ts_report_find(finding->report) : NULL;
    gtk_box_append(row, make_text(finding->text));
    if (report && report->page)
        gtk_box_append(row, with_class(with_class(gtk_label_new(_(report->page)), "dim-label"), "caption"));
    gtk_box_append(row, gtk_image_new_from_icon_name("go-next-symbolic"));
}

static void add_fact(TsOverviewPage *self, const TsFact *fact)
{
    GtkBox *row = add_row(self->facts, FALSE);
    GtkWidget *value = make_text(fact->value);
    g_object_set(value, "xalign", 1.0, "justify", GTK_JUSTIFY_RIGHT, NULL);
    gtk_box_append(row, with_class(g_object_new(GTK_TYPE_LABEL, "label", fact->label, NULL), "dim-label"));
    gtk_box_append(row, value);
}

static void add_warning(TsOverviewPage *self, const char *warning)
{
    GtkBox *row = add_row(self->warnings, FALSE);
    gtk_box_append(row, with_class(gtk_image_new_from_icon_name("dialog-warning-symbolic"), "warning"));
    gtk_box_append(row, make_text(warning));
}

static void add_lack(TsOverviewPage *self, const TsLack *lack)
{
    GtkWidget *texts = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(texts), make_text(lack->what));
    gtk_box_append(GTK_BOX(texts), with_class(with_class(make_text(lack->events), "dim-label"), "caption"));

    GtkBox *row = add_row(self->lacks, FALSE);
    gtk_box_append(row, texts);
    gtk_box_append(row, ts_command_button_new(lack->command));
}

static void empty_list(GtkListBox *list)
{
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(list, 0));)
        gtk_list_box_remove(list, GTK_WIDGET(row));
}

static void fill(TsOverviewPage *self, const TsOverview *overview)
{
    empty_list(self->findings);
    empty_list(self->facts);
    empty_list(self->warnings);
    empty_list(self->lacks);
    for (guint i = 0; i < overview->findings->len; i++)
        add_finding(self, &g_array_index(overview->findings, TsFinding, i));
    for (guint i = 0; i < overview->facts->len; i++)
        add_fact(self, &g_array_index(overview->facts, TsFact, i));
    for (guint i = 0; overview->warnings[i]; i++)
        add_warning(self, overview->warnings[i]);
    for (guint i = 0; i < overview->lacks->len; i++)
        add_lack(self, &g_array_index(overview->lacks, TsLack, i));
    gtk_widget_set_visible(self->warnings_group, overview->warnings[0] != NULL);
    gtk_widget_set_visible(self->lacks_group, overview->lacks->len > 0);
    gtk_widget_set_visible(self->gaps, overview->warnings[0] || overview->lacks->len > 0);
    gtk_stack_set_visible_child_name(self->stack, "columns");
}

typedef struct {
    TsTrace *trace;
    TsOverview *overview;
} Survey;

static void survey_run(gpointer data, GCancellable *cancellable)
{
    Survey *survey = data;
    survey->overview = ts_overview_new(survey->trace, cancellable);
}

static void survey_clear(gpointer data)
{
    Survey *survey = data;
    g_clear_pointer(&survey->overview, ts_overview_free);
    g_object_unref(survey->trace);
}

static void survey_done(gpointer owner, gpointer data)
{
    TsOverviewPage *self = owner;
    Survey *survey = data;
    fill(self, survey->overview);
    g_clear_pointer(&self->findings_shown, g_array_unref);
    self->findings_shown = g_array_ref(survey->overview->findings);
    /* A lane's name may lie in a layer. */
    TS_FOR_EACH (TsFinding, finding, self->findings_shown)
        finding->target.lane = g_intern_string(finding->target.lane);
}

static void ts_overview_page_refresh(TsPage *page)
{
    static const TsWorkType work = {survey_run, survey_done, survey_clear, sizeof(Survey)};
    gtk_stack_set_visible_child_name(TS_OVERVIEW_PAGE(page)->stack, "waiting");
    const Survey survey = {g_object_ref(ts_page_trace(page))};
    ts_page_start(page, &work, &survey);
}

static void ts_overview_page_drop_content(TsPage *page, const char *message)
{
    ts_label_set_printable(TS_OVERVIEW_PAGE(page)->failure, message);
    gtk_stack_set_visible_child_name(TS_OVERVIEW_PAGE(page)->stack, "failure");
}

static void on_finding_activated(TsOverviewPage *self, GtkListBoxRow *row)
{
    g_signal_emit(self, finding_activated_signal, 0,
                  &g_array_index(self->findings_shown, TsFinding, gtk_list_box_row_get_index(row)));
}

static void ts_overview_page_dispose(GObject *object)
{
    adw_bin_set_child(ADW_BIN(object), NULL);
    gtk_widget_dispose_template(GTK_WIDGET(object), TS_TYPE_OVERVIEW_PAGE);
    g_clear_pointer(&TS_OVERVIEW_PAGE(object)->findings_shown, g_array_unref);
    G_OBJECT_CLASS(ts_overview_page_parent_class)->dispose(object);
}

static void ts_overview_page_class_init(TsOverviewPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = ts_overview_page_dispose;
    TS_PAGE_CLASS(klass)->refresh = ts_overview_page_refresh;
    TS_PAGE_CLASS(klass)->drop_content = ts_overview_page_drop_content;
    finding_activated_signal = g_signal_new("finding-activated", TS_TYPE_OVERVIEW_PAGE, G_SIGNAL_RUN_LAST, 0,
                                            NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
    gtk_widget_class_set_template_from_resource(widget_class, TS_PANEL_RESOURCE("overview-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, TsOverviewPage, stack);
    gtk_widget_class_bind_template_child(widget_class, TsOverviewPage, failure);
    gtk_widget_class_bind_template_child(widget_class, TsOverviewPage, findings);
    gtk_widget_class_bind_template_child(widget_class, TsOverviewPage, facts);
    gtk_widget_class_bind_template_child(widget_class, TsOverviewPage, warnings);
    gtk_widget_class_bind_template_child(widget_class, TsOverviewPage, lacks);
    gtk_widget_class_bind_template_child(widget_class, TsOverviewPage, gaps);
    gtk_widget_class_bind_template_child(widget_class, TsOverviewPage, warnings_group);
    gtk_widget_class_bind_template_child(widget_class, TsOverviewPage, lacks_group);
    ts_look_bind_spinner(widget_class);
    gtk_widget_class_bind_template_callback(widget_class, on_finding_activated);
}

static void ts_overview_page_init(TsOverviewPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
