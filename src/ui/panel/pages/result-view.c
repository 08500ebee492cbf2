#include "ui/panel/pages/result-view.h"

#include "base/text.h"
#include "base/work.h"
#include "ui/feedback.h"
#include "ui/look.h"
#include "ui/panel/pages/chart-strip.h"
#include "ui/panel/pages/record-command.h"

#include <glib/gi18n-lib.h>

#define MOST_SEARCHED_ROWS 100000
#define SHARE_OF_ONE_CHART 0.34
#define SHARE_OF_CHARTS 0.54
#define ROOM_FOR_ONE_CHART 360
#define ROOM_FOR_SMALL_CHART 260

struct _TsResultView {
    GtkWidget parent;
    GtkPaned *paned;
    AdwBin *toolbar;
    GtkStack *stack;
    TsTableView *table;
    GtkWidget *waiting;
    GtkLabel *message_title;
    GtkLabel *message_detail;
    AdwBin *message_command;
    GtkLabel *notes;
    GtkWidget *read_all;
    GtkLabel *all_notes;
    AdwBin *notes_command;
    TsChartStrip *charts;

    TsTarget followed;
    gboolean is_new_table;   /* as against the same one sorted anew */
    GPtrArray *table_charts; /* kept while only the selected row changes; or NULL */
    guint most_charts;       /* that any row has had, so that the divider stays put */
    double dragged_share;    /* of the width that the user gave the charts, or 0 */
    int position;            /* of the divider, as it was last laid out */
    gboolean holds_focus_for_table;
    GCancellable *charting;
};

enum {
    PROP_TOOLBAR = 1,
};

static guint row_picked_signal;

G_DEFINE_FINAL_TYPE(TsResultView, ts_result_view, GTK_TYPE_WIDGET)

TsTableGrid *ts_result_view_get_grid(TsResultView *self)
{
    return ts_table_view_get_grid(self->table);
}

static void show_charts(TsResultView *self, GPtrArray *row_charts)
{
    guint n_charts = ts_chart_strip_set_charts(self->charts, row_charts, self->table_charts);
    self->most_charts = MAX(self->most_charts, n_charts);
    gtk_widget_set_visible(GTK_WIDGET(self->charts), n_charts > 0);
    ts_look_set_outdated(self->charts, FALSE);
    gtk_widget_queue_allocate(GTK_WIDGET(self));
}

typedef struct {
    TsTable *table;
    guint row;
    GPtrArray *table_charts;
    GPtrArray *row_charts;
} Charting;

static void charting_run(gpointer data, GCancellable *cancellable)
{
    Charting *charting = data;
    ts_holder_swap(ts_table_holder(charting->table));
    if (charting->row != TS_NO_ROW)
        charting->row_charts = ts_table_charts(charting->table, charting->row);
    if (!charting->table_charts && !g_cancellable_is_cancelled(cancellable))
        charting->table_charts = ts_table_charts(charting->table, TS_NO_ROW);
}

static void charting_done(gpointer owner, gpointer data)
{
    TsResultView *self = owner;
    Charting *charting = data;
    if (!self->table_charts)
        self->table_charts = g_ptr_array_ref(charting->table_charts);
    show_charts(self, charting->row_charts);
}

static void charting_failed(gpointer owner, gpointer data, const char *message)
{
    show_charts(owner, NULL);
    ts_tell_failure(owner, message);
}

static void charting_clear(gpointer data)
{
    Charting *charting = data;
    ts_table_unref(charting->table);
    g_clear_pointer(&charting->table_charts, g_ptr_array_unref);
    g_clear_pointer(&charting->row_charts, g_ptr_array_unref);
}

static void update_charts(TsResultView *self)
{
    static const TsWorkType work = {charting_run, charting_done, charting_clear, sizeof(Charting),
                                    .failed = charting_failed};
    TsTableGrid *grid = ts_result_view_get_grid(self);
    TsTable *table = ts_table_grid_get_table(grid);
    if (!table || ts_table_n_rows(table) == 0) {
        ts_work_cancel(&self->charting);
        self->most_charts = 0;
        show_charts(self, NULL);
        return;
    }
    const Charting charting = {ts_table_ref(table), ts_table_grid_get_selected(grid),
                               self->table_charts ? g_ptr_array_ref(self->table_charts) : NULL};
    ts_work_start(&self->charting, &work, &charting, self);
    ts_look_set_outdated(self->charts, TRUE);
}

/* 0 if the row has nothing to do with what is wanted. */
static int closeness(const TsTarget *wanted, TsTarget row)
{
    gboolean same_task = wanted->task != TS_NO_TASK && row.task == wanted->task;
    gboolean same_cpu = wanted->task == TS_NO_TASK && wanted->cpu != TS_NO_CPU && row.cpu == wanted->cpu;
    gboolean same_time = wanted->range.begin != TS_NO_TIME && row.range.begin == wanted->range.begin;
    gboolean same_lane = wanted->lane && g_strcmp0(row.lane, wanted->lane) == 0;
    gboolean same_group =
        (wanted->process && row.process == wanted->process) || (wanted->cgroup && row.cgroup == wanted->cgroup);
    return 2 * (same_task || same_cpu || same_group) + 2 * same_time + same_lane;
}

/* The nearest row, and `preferred` unless another is nearer. */
static guint find_followed(TsResultView *self, TsTable *table, guint preferred)
{
    guint n_rows = table ? MIN(ts_table_n_rows(table), MOST_SEARCHED_ROWS) : 0;
    if (n_rows == 0)
        return TS_NO_ROW;
    guint best = preferred == TS_NO_ROW ? 0 : preferred;
    int best_closeness = closeness(&self->followed, ts_table_target(table, best));
    for (guint row = 0; row < n_rows; row++) {
        int row_closeness = closeness(&self->followed, ts_table_target(table, row));
        if (row_closeness > best_closeness) {
            best = row;
            best_closeness = row_closeness;
        }
    }
    return best;
}

static void select_followed(TsResultView *self)
{
    TsTableGrid *grid = ts_result_view_get_grid(self);
    guint row = find_followed(self, ts_table_grid_get_table(grid), ts_table_grid_get_selected(grid));
    if (row == ts_table_grid_get_selected(grid))
        return;
    ts_table_grid_select(grid, row);
    ts_table_grid_reveal(grid, row);
    update_charts(self);
}

/* A lane's name may go with its table. */
static void set_followed(TsResultView *self, TsTarget target)
{
    self->followed = target;
    self->followed.lane = g_intern_string(target.lane);
}

void ts_result_view_follow(TsResultView *self, const TsTarget *target)
{
    set_followed(self, *target);
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        select_followed(self);
}

static void ts_result_view_map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(ts_result_view_parent_class)->map(widget);
    select_followed(TS_RESULT_VIEW(widget));
}

static void on_table_shown(TsResultView *self)
{
    TsTableGrid *grid = ts_result_view_get_grid(self);
    guint row = find_followed(self, ts_table_grid_get_table(grid), TS_NO_ROW);
    ts_table_grid_select(grid, row);
    if (self->is_new_table) {
        ts_table_grid_reveal(grid, row);
        g_clear_pointer(&self->table_charts, g_ptr_array_unref);
    }
    self->is_new_table = FALSE;
    update_charts(self);
}

static void on_row_picked(TsResultView *self, TsTableGrid *grid)
{
    set_followed(self, ts_table_target(ts_table_grid_get_table(grid), ts_table_grid_get_selected(grid)));
    update_charts(self);
    g_signal_emit(self, row_picked_signal, 0);
}

static void set_label(GtkLabel *label, const char *text)
{
    ts_label_set_printable(label, text);
    gtk_widget_set_visible(GTK_WIDGET(label), text && *text);
}

static void set_command(AdwBin *place, const char *command)
{
    adw_bin_set_child(place, command ? ts_command_widget_new(command) : NULL);
    gtk_widget_set_visible(GTK_WIDGET(place), command != NULL);
}

static void set_table(TsResultView *self, TsTable *table, const char *name)
{
    self->is_new_table = TRUE;
    ts_table_view_set_table(self->table, table, name);
    gtk_stack_set_visible_child_name(self->stack, table ? "table" : "message");
    if (table && self->holds_focus_for_table && gtk_widget_get_focus_child(GTK_WIDGET(self)))
        gtk_widget_grab_focus(GTK_WIDGET(ts_result_view_get_grid(self)));
    self->holds_focus_for_table = FALSE;
}

/* Until there is a table, the first control holds the focus for it. */
static gboolean ts_result_view_grab_focus(GtkWidget *widget)
{
    TsResultView *self = TS_RESULT_VIEW(widget);
    GtkWidget *grid = GTK_WIDGET(ts_result_view_get_grid(self));
    self->holds_focus_for_table = !gtk_widget_get_mapped(grid);
    return self->holds_focus_for_table ? gtk_widget_child_focus(GTK_WIDGET(self->toolbar), GTK_DIR_TAB_FORWARD)
                                       : gtk_widget_grab_focus(grid);
}

void ts_result_view_show_message(TsResultView *self, const char *title, const char *detail)
{
    gtk_widget_set_visible(self->waiting, title == NULL);
    set_label(self->message_title, title);
    set_label(self->message_detail, detail);
    set_command(self->message_command, NULL);
    set_table(self, NULL, NULL);
}

static char *join_notes(const TsTable *table, const char *separator)
{
    GString *joined = g_string_new(NULL);
    for (const char *const *note = ts_table_notes(table); *note; note++) {
        g_autofree char *printable = ts_text_printable(*note);
        g_string_append_printf(joined, "%s%s", joined->len ? separator : "", printable);
    }
    if (ts_table_missing_events(table)) {
        g_string_append(joined, joined->len ? separator : "");
        /* Translators: a list of event names. A command follows. */
        g_string_append_printf(joined, _("The trace lacks %s. To record them:"),
                               ts_table_missing_events(table));
    }
    return g_string_free(joined, FALSE);
}

void ts_result_view_show_table(TsResultView *self, TsTable *table, const char *name, const char *if_empty)
{
    g_autofree char *notes = join_notes(table, " ");
    if (ts_table_n_rows(table) == 0) {
        ts_result_view_show_message(self, ts_table_missing_events(table) ? _("Not Recorded") : if_empty, notes);
        set_command(self->message_command, ts_table_missing_command(table));
        return;
    }
    set_label(self->notes, notes);
    g_autofree char *paragraphs = join_notes(table, "\n\n");
    gtk_label_set_text(self->all_notes, paragraphs);
    set_command(self->notes_command, ts_table_missing_command(table));
    set_table(self, table, name);
}

static void ts_result_view_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                                   int *natural, int *minimum_baseline, int *natural_baseline)
{
    gtk_widget_measure(GTK_WIDGET(TS_RESULT_VIEW(widget)->paned), orientation, -1, minimum, natural, NULL,
                       NULL);
}

/* A wide table or toolbar takes room from the charts, but leaves enough for one: less, if it then fits whole.
 */
static int divider_position(TsResultView *self, int width)
{
    if (self->dragged_share > 0)
        return width * (1 - self->dragged_share);
    int usual = width * (1 - (self->most_charts > 1 ? SHARE_OF_CHARTS : SHARE_OF_ONE_CHART));
    int natural = ts_table_grid_get_natural_width(ts_result_view_get_grid(self));
    int toolbar;
    gtk_widget_measure(GTK_WIDGET(self->toolbar), GTK_ORIENTATION_HORIZONTAL, -1, &toolbar, NULL, NULL, NULL);
    natural = MAX(natural, toolbar);
    return MAX(usual, natural <= width - ROOM_FOR_SMALL_CHART ? natural : width - ROOM_FOR_ONE_CHART);
}

static void allocate_paned(TsResultView *self, int width, int height)
{
    GtkWidget *paned = GTK_WIDGET(self->paned);
    if (self->dragged_share <= 0 || gtk_widget_get_width(paned) != width)
        gtk_paned_set_position(self->paned, divider_position(self, width));
    gtk_widget_measure(paned, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
    gtk_widget_allocate(paned, width, height, -1, NULL);
}

static void ts_result_view_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    TsResultView *self = TS_RESULT_VIEW(widget);
    const int last_width = gtk_widget_get_width(GTK_WIDGET(self->paned));
    if (last_width > 0 && gtk_paned_get_position(self->paned) != self->position)
        self->dragged_share = 1 - (double)gtk_paned_get_position(self->paned) / last_width;
    int guess = divider_position(self, width);
    allocate_paned(self, width, height);
    /* Only now has a new table measured its cells. */
    if (divider_position(self, width) != guess)
        allocate_paned(self, width, height);
    self->position = gtk_paned_get_position(self->paned);
    gtk_widget_set_child_visible(self->read_all, pango_layout_is_ellipsized(gtk_label_get_layout(self->notes)));
}

static void ts_result_view_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    adw_bin_set_child(TS_RESULT_VIEW(object)->toolbar, g_value_get_object(value));
}

static void ts_result_view_dispose(GObject *object)
{
    TsResultView *self = TS_RESULT_VIEW(object);
    ts_work_cancel(&self->charting);
    gtk_widget_dispose_template(GTK_WIDGET(self), TS_TYPE_RESULT_VIEW);
    g_clear_pointer(&self->table_charts, g_ptr_array_unref);
    G_OBJECT_CLASS(ts_result_view_parent_class)->dispose(object);
}

static void bind_template(GtkWidgetClass *klass)
{
    g_type_ensure(TS_TYPE_TABLE_VIEW);
    g_type_ensure(TS_TYPE_CHART_STRIP);
    gtk_widget_class_set_template_from_resource(klass, TS_PANEL_RESOURCE("result-view.ui"));
    gtk_widget_class_bind_template_child(klass, TsResultView, paned);
    gtk_widget_class_bind_template_child(klass, TsResultView, toolbar);
    gtk_widget_class_bind_template_child(klass, TsResultView, stack);
    gtk_widget_class_bind_template_child(klass, TsResultView, table);
    gtk_widget_class_bind_template_child(klass, TsResultView, message_title);
    gtk_widget_class_bind_template_child(klass, TsResultView, message_detail);
    gtk_widget_class_bind_template_child(klass, TsResultView, message_command);
    gtk_widget_class_bind_template_child(klass, TsResultView, notes);
    gtk_widget_class_bind_template_child(klass, TsResultView, read_all);
    gtk_widget_class_bind_template_child(klass, TsResultView, all_notes);
    gtk_widget_class_bind_template_child(klass, TsResultView, notes_command);
    gtk_widget_class_bind_template_child(klass, TsResultView, waiting);
    gtk_widget_class_bind_template_child(klass, TsResultView, charts);
    ts_look_bind_spinner(klass);
    gtk_widget_class_bind_template_callback(klass, on_table_shown);
}

static void ts_result_view_class_init(TsResultViewClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->set_property = ts_result_view_set_property;
    object_class->dispose = ts_result_view_dispose;
    widget_class->grab_focus = ts_result_view_grab_focus;
    widget_class->map = ts_result_view_map;
    widget_class->measure = ts_result_view_measure;
    widget_class->size_allocate = ts_result_view_size_allocate;
    g_object_class_install_property(
        object_class, PROP_TOOLBAR,
        g_param_spec_object("toolbar", NULL, NULL, GTK_TYPE_WIDGET, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
    row_picked_signal =
        g_signal_new("row-picked", TS_TYPE_RESULT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    bind_template(widget_class);
}

static void ts_result_view_init(TsResultView *self)
{
    self->followed = TS_NO_TARGET;
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_object(ts_result_view_get_grid(self), "row-picked", G_CALLBACK(on_row_picked), self,
                            G_CONNECT_SWAPPED);
}
