#include "ui/bars/compare-bar.h"

#include "base/units.h"
#include "base/work.h"
#include "ui/feedback.h"

#include <glib/gi18n-lib.h>

struct _TsCompareBar {
    AdwBin parent;
    GtkLabel *title_a;
    GtkLabel *title_b;
    GtkLabel *offset;
    GtkPopover *align_popover;
    GtkEntry *name;
    GtkLabel *problem;
    TsView *view;
    GSimpleActionGroup *actions;
    GCancellable *aligning;
};

G_DEFINE_FINAL_TYPE(TsCompareBar, ts_compare_bar, ADW_TYPE_BIN)

typedef struct {
    TsView *view; /* a copy */
    TsAlignment alignment;
    char *name;
    gint64 offset;
    GError *error;
} Search;

static void set_state(TsCompareBar *self, const char *action, GVariant *state)
{
    g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), action)),
                              state);
}

static void search_offset(gpointer data, GCancellable *cancellable)
{
    Search *search = data;
    ts_view_find_alignment(search->view, search->alignment, *search->name ? search->name : NULL,
                           &search->offset, &search->error);
}

static void use_offset(gpointer bar, gpointer data)
{
    TsCompareBar *self = bar;
    const Search *search = data;
    gtk_widget_set_visible(GTK_WIDGET(self->problem), search->error != NULL);
    if (search->error) {
        ts_label_set_printable(self->problem, search->error->message);
        return;
    }
    ts_view_set_linked(self->view, TRUE);
    ts_view_set_offset(self->view, search->offset);
    gtk_popover_popdown(self->align_popover);
}

static void clear_search(gpointer data)
{
    Search *search = data;
    g_object_unref(search->view);
    g_free(search->name);
    g_clear_error(&search->error);
}

static void on_align(TsCompareBar *self)
{
    static const TsWorkType aligning = {search_offset, use_offset, clear_search, sizeof(Search)};
    g_autoptr(GVariant) alignment = g_action_group_get_action_state(G_ACTION_GROUP(self->actions), "alignment");
    const Search search = {ts_view_copy(self->view), g_variant_get_int32(alignment),
                           g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->name)))};
    ts_work_start(&self->aligning, &aligning, &search, self);
}

static void on_alignment(GSimpleAction *action, GVariant *state, gpointer bar)
{
    static const char *const hints[] = {
        [TS_ALIGN_START] = NULL,
        [TS_ALIGN_MARKER] = N_("Its note, or empty for the first"),
        [TS_ALIGN_EVENT] = N_("Event name or trace marker text"),
        [TS_ALIGN_FIRST_RUN] = N_("Task name"),
    };
    TsCompareBar *self = bar;
    const TsAlignment alignment = g_variant_get_int32(state);
    const TsTask *picked = ts_view_get_picked_task(self->view, TS_SIDE_A);
    g_simple_action_set_state(action, state);
    gtk_widget_set_sensitive(GTK_WIDGET(self->name), hints[alignment] != NULL);
    gtk_entry_set_placeholder_text(self->name, hints[alignment] ? _(hints[alignment]) : "");
    gtk_editable_set_text(GTK_EDITABLE(self->name),
                          alignment == TS_ALIGN_FIRST_RUN && picked ? picked->name : "");
    gtk_widget_set_visible(GTK_WIDGET(self->problem), FALSE);
}

static void on_arrangement(GSimpleAction *action, GVariant *state, gpointer bar)
{
    ts_view_set_arrangement(TS_COMPARE_BAR(bar)->view, g_variant_get_int32(state));
}

static void on_linked(GSimpleAction *action, GVariant *state, gpointer bar)
{
    ts_view_set_linked(TS_COMPARE_BAR(bar)->view, g_variant_get_boolean(state));
}

static void on_overlaid(GSimpleAction *action, GVariant *state, gpointer bar)
{
    ts_view_set_overlaid(TS_COMPARE_BAR(bar)->view, g_variant_get_boolean(state));
}

static void on_swap(GSimpleAction *action, GVariant *parameter, gpointer bar)
{
    ts_view_swap(TS_COMPARE_BAR(bar)->view);
}

static void on_close(GSimpleAction *action, GVariant *side, gpointer bar)
{
    ts_view_set_trace(TS_COMPARE_BAR(bar)->view, g_variant_get_int32(side), NULL);
}

static char *describe_offset(TsView *view)
{
    const gint64 starts_apart = ts_trace_schedule(ts_view_get_trace(view, TS_SIDE_B))->begin -
                                ts_trace_schedule(ts_view_get_trace(view, TS_SIDE_A))->begin;
    const gint64 shift = starts_apart - ts_view_get_offset(view);
    if (shift == 0)
        return g_strdup(_("Starts aligned"));
    g_autofree char *length = ts_format_duration(ABS(shift));
    return g_strdup_printf(shift > 0 ? _("B starts %s after A") : _("B starts %s before A"), length);
}

static void show_title(GtkLabel *label, TsTrace *trace)
{
    g_autofree char *path = ts_text_printable(ts_trace_path(trace));
    gtk_label_set_text(label, ts_trace_title(trace));
    gtk_widget_set_tooltip_text(GTK_WIDGET(label), path);
}

static void on_view_changed(TsCompareBar *self, TsViewChanges changes)
{
    if (!(changes & (TS_CHANGED_TRACES | TS_CHANGED_ARRANGEMENT)))
        return;
    const gboolean has_two = ts_view_count_sides(self->view) == TS_N_SIDES;
    ts_work_cancel(&self->aligning);
    gtk_widget_set_visible(GTK_WIDGET(self), has_two);
    if (!has_two)
        return;
    g_autofree char *offset = describe_offset(self->view);
    gtk_label_set_text(self->offset, ts_view_get_linked(self->view) ? offset : "");
    show_title(self->title_a, ts_view_get_trace(self->view, TS_SIDE_A));
    show_title(self->title_b, ts_view_get_trace(self->view, TS_SIDE_B));
    set_state(self, "arrangement", g_variant_new_int32(ts_view_get_arrangement(self->view)));
    set_state(self, "linked", g_variant_new_boolean(ts_view_get_linked(self->view)));
    set_state(self, "overlaid", g_variant_new_boolean(ts_view_get_overlaid(self->view)));
}

static void ts_compare_bar_dispose(GObject *object)
{
    TsCompareBar *self = TS_COMPARE_BAR(object);
    ts_work_cancel(&self->aligning);
    g_clear_object(&self->actions);
    G_OBJECT_CLASS(ts_compare_bar_parent_class)->dispose(object);
}

static void ts_compare_bar_class_init(TsCompareBarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = ts_compare_bar_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/timeslice/Timeslice/compare-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, TsCompareBar, title_a);
    gtk_widget_class_bind_template_child(widget_class, TsCompareBar, title_b);
    gtk_widget_class_bind_template_child(widget_class, TsCompareBar, offset);
    gtk_widget_class_bind_template_child(widget_class, TsCompareBar, align_popover);
    gtk_widget_class_bind_template_child(widget_class, TsCompareBar, name);
    gtk_widget_class_bind_template_child(widget_class, TsCompareBar, problem);
    gtk_widget_class_bind_template_callback(widget_class, on_align);
}

/* The template's integer targets are the values of TsArrangement, TsAlignment and TsSide. */
static void ts_compare_bar_init(TsCompareBar *self)
{
    static const GActionEntry entries[] = {
        {"arrangement", NULL, "i", "0", on_arrangement},
        {"alignment", NULL, "i", "0", on_alignment},
        {"linked", NULL, NULL, "true", on_linked},
        {"overlaid", NULL, NULL, "false", on_overlaid},
        {"swap", on_swap},
        {"close", on_close, "i"},
    };
    gtk_widget_init_template(GTK_WIDGET(self));
    self->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "compare", G_ACTION_GROUP(self->actions));
}

GtkWidget *ts_compare_bar_new(TsView *view)
{
    TsCompareBar *self = g_object_new(TS_TYPE_COMPARE_BAR, NULL);
    self->view = view;
    g_signal_connect_object(self->view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
