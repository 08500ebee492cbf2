#include "ui/panel/pages/changes-page.h"

#include "compare/compare.h"
#include "ui/panel/pages/option-bar.h"
#include "ui/panel/pages/result-view.h"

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
    comparison->table = ts_compare(comparison->traces[0], comparison->queries[0], comparison->traces[1],
                                   comparison->queries[1], cancellable, &comparison->error);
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

static void comparison_free(gpointer data)
{
    Comparison *comparison = data;
    g_clear_pointer(&comparison->table, ts_table_unref);
    g_clear_error(&comparison->error);
    for (guint side = 0; side < TS_N_SIDES; side++) {
        ts_query_free(comparison->queries[side]);
        g_object_unref(comparison->traces[side]);
    }
    g_free(comparison);
}

static void ts_changes_page_refresh(TsPage *page)
{
    static const TsWorkType work = {comparison_run, comparison_done, comparison_free};
    Comparison *comparison = g_new0(Comparison, 1);
    for (guint side = 0; side < TS_N_SIDES; side++) {
        comparison->traces[side] = g_object_ref(ts_session_trace(ts_page_session(page), side));
        comparison->queries[side] = ts_page_new_query(page, side);
    }
    ts_option_bar_apply(TS_CHANGES_PAGE(page)->options, comparison->queries[0]->options);
    ts_page_start(page, &work, comparison);
}

/* The two instances are at unrelated times. Unlinking keeps the user's alignment, and one zoom keeps their
 * lengths comparable. */
static void show_both(TsSession *session, const TsTarget *targets)
{
    if (ts_view_get_linked(ts_session_view(session))) {
        ts_view_set_linked(ts_session_view(session), FALSE);
        ts_session_toast(session, _("The sides are now unlinked, to show an instance in each"));
    }
    gint64 lead = 0;
    gint64 length = 0;
    for (guint side = 0; side < TS_N_SIDES; side++) {
        gint64 begin, end;
        ts_session_show_target(session, side, &targets[side]);
        ts_session_get_range(session, side, &begin, &end);
        if (end - begin > length) {
            length = end - begin;
            lead = targets[side].range.begin - begin;
        }
    }
    for (guint side = 0; side < TS_N_SIDES; side++)
        ts_session_set_range(session, side, targets[side].range.begin - lead,
                             targets[side].range.begin - lead + length);
}

static void on_row_picked(TsChangesPage *self)
{
    TsSession *session = ts_page_session(self);
    TsTableGrid *grid = ts_result_view_get_grid(self->result);
    TsTarget targets[TS_N_SIDES];
    for (guint side = 0; side < TS_N_SIDES; side++)
        targets[side] = ts_compare_target(ts_table_grid_get_table(grid), ts_table_grid_get_selected(grid), side,
                                          ts_session_trace(session, side));
    if (targets[0].range.begin != TS_NO_TIME && targets[1].range.begin != TS_NO_TIME) {
        show_both(session, targets);
        return;
    }
    guint side = targets[0].range.begin == TS_NO_TIME &&
                 (targets[1].range.begin != TS_NO_TIME || targets[1].task != TS_NO_TASK);
    ts_session_show_target(session, side, &targets[side]);
}

static void ts_changes_page_class_init(TsChangesPageClass *klass)
{
    TS_PAGE_CLASS(klass)->refresh = ts_changes_page_refresh;
    TS_PAGE_CLASS(klass)->follows_selection = TRUE;
    TS_PAGE_CLASS(klass)->shows_both_sides = TRUE;
}

static void ts_changes_page_init(TsChangesPage *self)
{
    self->options = TS_OPTION_BAR(ts_option_bar_new(ts_compare_options));
    self->result = g_object_new(TS_TYPE_RESULT_VIEW, "toolbar", self->options, NULL);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->result));
    g_signal_connect_swapped(self->options, "changed", G_CALLBACK(ts_page_invalidate), self);
    g_signal_connect_swapped(self->result, "row-picked", G_CALLBACK(on_row_picked), self);
}
