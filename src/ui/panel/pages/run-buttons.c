#include "ui/panel/pages/run-buttons.h"

#include "view/view-runs.h"

#define MAX_LABEL_CHARS 18

static GtkWidget *new_run_menu(TsView *view, TsSide side)
{
    const GPtrArray *runs = ts_view_get_runs(view, side);
    g_autoptr(GMenu) menu = g_menu_new();
    for (guint run = 0; run < runs->len; run++) {
        g_autoptr(GString) label = g_string_new(((const TsRunDigest *)runs->pdata[run])->title);
        g_string_replace(label, "_", "__", 0);
        g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
        g_menu_item_set_action_and_target(item, "win.show-run", "(uu)", side, run);
        g_menu_append_item(menu, item);
    }
    g_autofree char *text =
        g_strdup_printf("%c: %s", 'A' + side, ts_trace_title(ts_view_get_trace(view, side)));
    g_autofree char *tooltip = g_strdup_printf(_("Show Another of the %u Runs of %c"), runs->len, 'A' + side);
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                    "max-width-chars", MAX_LABEL_CHARS, NULL);
    return g_object_new(GTK_TYPE_MENU_BUTTON, "child", label, "always-show-arrow", TRUE, "menu-model", menu,
                        "has-frame", FALSE, "direction", GTK_ARROW_UP, "tooltip-text", tooltip, NULL);
}

void ts_append_run_buttons(GtkBox *bar, TsView *view)
{
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        if (ts_view_get_runs(view, side))
            gtk_box_append(bar, new_run_menu(view, side));
    gtk_box_append(bar,
                   g_object_new(GTK_TYPE_BUTTON, "label", _("Runs…"), "has-frame", FALSE, "action-name",
                                "win.compare-runs", "tooltip-text", _("Add or Remove Repeated Runs"), NULL));
}
