#include "ui/panel/pages/changes-page.h"

#include "compare/compare.h"
#include "ui/feedback.h"
#include "ui/panel/pages/option-bar.h"
#include "ui/panel/pages/result-view.h"
#include "ui/panel/pages/run-buttons.h"
#include "view/targets.h"
#include "view/view-runs.h"

#include <glib/gi18n-lib.h>

struct _TsChangesPage {
    TsPage parent;
    TsResultView *result;
    TsOptionBar *options;
    GPtrArray *runs[TS_N_SIDES]; /* the view's, as they were last measured; or NULL */
};

G_DEFINE_FINAL_TYPE(TsChangesPage, ts_changes_page, TS_TYPE_PAGE)

typedef struct {
    TsComparedSide sides[TS_N_SIDES];
    TsOptions *options;
    gboolean leaves_out_runs;
    TsTable *table;
    GError *error;
} Comparison;

static void comparison_run(gpointer data, GCancellable *cancellable)
{
    Comparison *comparison = data;
    for (TsComparedSide *side = comparison->sides; side < comparison->sides + TS_N_SIDES; side++) {
        g_autoptr(GPtrArray) runs = side->runs;
        side->runs = runs ? ts_refit_runs(runs, comparison->options, cancellable, &comparison->error) : NULL;
        if (comparison->error)
            return;
    }
    comparison->table =
        ts_compare_sides(comparison->sides, comparison->options, cancellable, &comparison->error);
    if (comparison->table && comparison->leaves_out_runs)
        ts_table_add_warning(
            comparison->table,
            _("A selection is compared in the two shown runs only. Clear it to compare all runs."));
}

static void keep_runs(TsChangesPage *self, TsSide side, GPtrArray *runs)
{
    if (!runs)
        return;
    g_clear_pointer(&self->runs[side], g_ptr_array_unref);
    self->runs[side] = g_ptr_array_ref(runs);
}

static void comparison_done(gpointer owner, gpointer data)
{
    TsChangesPage *self = owner;
    Comparison *comparison = data;
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        keep_runs(self, side, comparison->sides[side].runs);
    if (comparison->table)
        ts_result_view_show_table(self->result, comparison->table, "changes", _("No Change Found"));
    else
        ts_result_view_show_message(self->result, _("No Result"), comparison->error->message);
}

static void comparison_clear(gpointer data)
{
    Comparison *comparison = data;
    g_clear_pointer(&comparison->table, ts_table_unref);
    g_clear_error(&comparison->error);
    ts_compared_sides_clear(comparison->sides);
}

static void ts_changes_page_refresh(TsPage *page)
{
    static const TsWorkType work = {comparison_run, comparison_done, comparison_clear, sizeof(Comparison)};
    TsChangesPage *self = TS_CHANGES_PAGE(page);
    TsView *view = ts_page_view(page);
    const gboolean has_selection =
        ts_view_has_selection(view, TS_SIDE_A) || ts_view_has_selection(view, TS_SIDE_B);
    Comparison comparison = {.leaves_out_runs =
                                 has_selection && (self->runs[TS_SIDE_A] || self->runs[TS_SIDE_B])};
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        comparison.sides[side] = (TsComparedSide){
            .runs = self->runs[side] && !has_selection ? g_ptr_array_ref(self->runs[side]) : NULL,
            .trace = g_object_ref(ts_view_get_trace(view, side)),
            .query = ts_view_new_query(view, side),
        };
        ts_option_bar_apply(self->options, comparison.sides[side].query->options);
    }
    comparison.options = comparison.sides[TS_SIDE_A].query->options;
    ts_page_start(page, &work, &comparison);
}

static void ts_changes_page_drop_content(TsPage *page, const char *message)
{
    ts_result_view_show_message(TS_CHANGES_PAGE(page)->result, message ? _("No Result") : NULL, message);
}

static void ts_changes_page_view_changed(TsPage *page, TsViewChanges changes, gboolean is_own)
{
    if (changes & TS_CHANGED_OPTIONS)
        ts_page_invalidate(page);
}

static void on_row_picked(TsChangesPage *self)
{
    TsView *view = ts_page_view(self);
    TsTableGrid *grid = ts_result_view_get_grid(self->result);
    TsTarget targets[TS_N_SIDES];
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        targets[side] = ts_compare_target(ts_table_grid_get_table(grid), ts_table_grid_get_selected(grid), side,
                                          ts_view_get_trace(view, side));
    const gboolean was_linked = ts_view_get_linked(view);
    ts_view_show_targets(view, targets, self);
    if (was_linked && !ts_view_get_linked(view))
        ts_toast(self, _("The sides are now unlinked, to show an instance in each"));
}

static void ts_changes_page_set_up(TsPage *page)
{
    TsChangesPage *self = TS_CHANGES_PAGE(page);
    self->options = TS_OPTION_BAR(ts_option_bar_new(page, ts_compare_options));
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        keep_runs(self, side, ts_view_get_runs(ts_page_view(page), side));
    ts_append_run_buttons(GTK_BOX(self->options), ts_page_view(page));
    self->result = g_object_new(TS_TYPE_RESULT_VIEW, "toolbar", self->options, NULL);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->result));
    g_signal_connect_swapped(self->result, "row-picked", G_CALLBACK(on_row_picked), self);
}

static void ts_changes_page_finalize(GObject *object)
{
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        g_clear_pointer(&TS_CHANGES_PAGE(object)->runs[side], g_ptr_array_unref);
    G_OBJECT_CLASS(ts_changes_page_parent_class)->finalize(object);
}

static void ts_changes_page_class_init(TsChangesPageClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = ts_changes_page_finalize;
    TS_PAGE_CLASS(klass)->set_up = ts_changes_page_set_up;
    TS_PAGE_CLASS(klass)->refresh = ts_changes_page_refresh;
    TS_PAGE_CLASS(klass)->view_changed = ts_changes_page_view_changed;
    TS_PAGE_CLASS(klass)->drop_content = ts_changes_page_drop_content;
    TS_PAGE_CLASS(klass)->holds_layers = TRUE;
    TS_PAGE_CLASS(klass)->follows_selection = TRUE;
    TS_PAGE_CLASS(klass)->shows_both_sides = TRUE;
}

static void ts_changes_page_init(TsChangesPage *self)
{
}
