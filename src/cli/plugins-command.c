#include "base/settings.h"
#include "cli/command.h"
#include "plugins/host/host.h"

#include <glib/gi18n-lib.h>

static const TsCommand plugins_command;

static const TsColumn columns[] = {
    {"name", N_("Plugin"), TS_COLUMN_TEXT},
    {"status", N_("Status"), TS_COLUMN_TEXT},
    {"in_window", N_("On in the window"), TS_COLUMN_BOOLEAN},
    {"description", N_("Description"), TS_COLUMN_TEXT},
    {"path", N_("File"), TS_COLUMN_TEXT},
    {"problem", N_("Problem"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL},
};

static gboolean is_found(const char *name)
{
    for (const GSList *link = ts_plugins(); link; link = link->next)
        if (g_str_equal(((const TsModule *)link->data)->name, name))
            return TRUE;
    return FALSE;
}

static gboolean switch_for_window(const char *name, gboolean is_on, GError **error)
{
    if (!name)
        return TRUE;
    if (!is_found(name))
        return ts_fail(error, TS_ERROR_USAGE, _("There is no plugin “%s”"), name);
    const gboolean is_saved = ts_plugins_switch(ts_settings(), name, is_on);
    g_settings_sync();
    return is_saved || ts_fail(error, TS_ERROR_OUTPUT, _("The setting cannot be changed"));
}

static TsTable *list_modules(void)
{
    static const char *const statuses[] = {
        [TS_MODULE_LOADED] = "loaded", [TS_MODULE_DISABLED] = "disabled", [TS_MODULE_SKIPPED] = "skipped"};
    g_auto(GStrv) disabled = g_settings_get_strv(ts_settings(), TS_DISABLED_PLUGINS_KEY);
    TsTable *table = ts_table_new(NULL, columns, G_N_ELEMENTS(columns));
    for (const GSList *link = ts_plugins(); link; link = link->next) {
        const TsModule *module = link->data;
        const TsCell cells[G_N_ELEMENTS(columns)] = {
            ts_cell_text(module->name),
            ts_cell_text(statuses[module->status]),
            ts_cell_int(!g_strv_contains((const char *const *)disabled, module->name)),
            ts_cell_text(module->description),
            ts_cell_text(module->path),
            ts_cell_text(module->problem),
        };
        ts_table_add_row(table, cells, NULL);
    }
    return table;
}

static TsExitStatus run(int argc, char **argv, GError **error)
{
    g_autofree char *to_disable = NULL;
    g_autofree char *to_enable = NULL;
    const GOptionEntry entries[] = {
        {"disable", 0, 0, G_OPTION_ARG_FILENAME, &to_disable, N_("Switch a plugin off for the window"), "NAME"},
        {"enable", 0, 0, G_OPTION_ARG_FILENAME, &to_enable, N_("Switch it on again"), "NAME"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(TsArguments) arguments = ts_arguments_new(&plugins_command, TS_ARGUMENTS_TABLE);
    g_option_context_add_main_entries(ts_arguments_context(arguments), entries, GETTEXT_PACKAGE);
    g_option_context_set_description(ts_arguments_context(arguments),
                                     _("Commands ignore the window’s settings. "
                                       "TIMESLICE_DISABLED_PLUGINS=NAME,NAME switches plugins off for "
                                       "them.\n"));
    if (!ts_arguments_parse(arguments, argc, argv, 0, 0, error) ||
        !switch_for_window(to_disable, FALSE, error) || !switch_for_window(to_enable, TRUE, error))
        return TS_EXIT_USAGE;
    g_autoptr(TsTable) table = list_modules();
    return ts_arguments_print(arguments, table, error) ? TS_EXIT_DONE : TS_EXIT_UNUSABLE;
}

static const TsCommand plugins_command = {"plugins", "", N_("List plugins, or switch them off and on"),
                                          TS_COMMAND_PLUGINS, run};
TS_REGISTER(ts_command_register, plugins_command)
