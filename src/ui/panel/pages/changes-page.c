#include "ui/panel/pages/changes-page.h"

#include "compare/compare.h"
#include "ui/feedback.h"
#include "ui/panel/pages/option-bar.h"
#include "ui/panel/pages/result-view.h"
#include "view/targets.h"

#include <glib/gi18n-lib.h>

struct _TsChangesPage {
    TsPage parent;
    TsResultView *result;
    TsOptionBar *options;
};

G_DEFINE_FINAL_TYPE(TsChangesPage, ts_changes_page, TS_TYPE_PAGE)

typedef struct {
    TsTrace *traces[TS_N_SIDES];
    TsQuery *queries[TS_N_SIDES];
    TsTable *table;
    GError *error;
} Comparison;

static void comparison_run(gpointer data, GCancellable *cancellable)
{
    Comparison *comparison = data;
    comparison->table =
        ts_compare(comparison->traces[TS_SIDE_A], comparison->queries[TS_SIDE_A], comparison->traces[TS_SIDE_B],
                   comparison->queries[TS_SIDE_B], cancellable, &comparison->error);
}

static void comparison_done(gpointer owner, gpointer data)
{
    TsChangesPage *self = owner;
    Comparison *comparison = data;
    if (comparison->table)
        ts_result_view_show_table(self->result, comparison->table, "changes", _("No Changes"));
    else
        ts_result_view_show_message(self->result, _("No Result"), comparison->error->message);
}

static void comparison_clear(gpointer data)
{
    Comparison *comparison = data;
    g_clear_pointer(&comparison->table, ts_table_unref);
    g_clear_error(&comparison->error);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        ts_query_free(comparison->queries[side]);
        g_object_unref(comparison->traces[side]);
    }
}

static void ts_changes_page_refresh(TsPage *page)
{
    static const TsWorkType work = {comparison_run, comparison_done, comparison_clear, sizeof(Comparison)};
    Comparison comparison = {0};
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        comparison.traces[side] = g_object_ref(ts_view_get_trace(ts_page_view(page), side));
        comparison.queries[side] = ts_view_new_query(ts_page_view(page), side);
    }
    ts_option_bar_apply(TS_CHANGES_PAGE(page)->options, comparison.queries[TS_SIDE_A]->options);
    ts_page_start(page, &work, &comparison);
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
    self->result = g_object_new(TS_TYPE_RESULT_VIEW, "toolbar", self->options, NULL);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->result));
    g_signal_connect_swapped(self->result, "row-picked", G_CALLBACK(on_row_picked), self);
}

static void ts_changes_page_class_init(TsChangesPageClass *klass)
{
    TS_PAGE_CLASS(klass)->set_up = ts_changes_page_set_up;
    TS_PAGE_CLASS(klass)->refresh = ts_changes_page_refresh;
    TS_PAGE_CLASS(klass)->view_changed = ts_changes_page_view_changed;
    TS_PAGE_CLASS(klass)->follows_selection = TRUE;
    TS_PAGE_CLASS(klass)->shows_both_sides = TRUE;
}

static void ts_changes_page_init(TsChangesPage *self)
{
}
