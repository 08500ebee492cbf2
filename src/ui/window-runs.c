/* The actions on repeated runs. */
#include "ui/runs-dialog.h"
#include "ui/window-private.h"

static void on_compare_runs(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    ts_runs_dialog_present(self);
}

static void on_show_run(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    guint side;
    guint run;
    g_variant_get(parameter, "(uu)", &side, &run);
    ts_window_show_run(self, side, run);
}

void ts_window_add_run_actions(TsWindow *self)
{
    static const GActionEntry entries[] = {{"compare-runs", on_compare_runs},
                                           {"show-run", on_show_run, "(uu)"}};
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
}
