#include "cli/compared-sides.h"

#include <glib/gi18n-lib.h>

static const TsCommand compare_command;

static const TsOptionSpec gate_options[] = {
    {TS_COMPARE_STRICT_OPTION, TS_OPTION_FLAG, NULL, N_("Exit with 3 also if a limit is inconclusive")},
    {0},
};

static TsTable *compare(const TsArguments *arguments, GError **error)
{
    TsComparedSide sides[TS_N_SIDES] = {0};
    TsTable *table = ts_arguments_open_sides(arguments, sides, error)
                         ? ts_compare_sides(sides, ts_arguments_options(arguments), NULL, error)
                         : NULL;
    ts_compared_sides_clear(sides);
    return table;
}

static gboolean take_limits(const TsArguments *arguments, GStrv limits, GError **error)
{
    for (guint i = 0; limits && limits[i]; i++)
        if (!ts_compare_check_limit(limits[i], error))
            return FALSE;
    if (!limits && ts_options_get(ts_arguments_options(arguments), TS_COMPARE_STRICT_OPTION, NULL))
        return ts_fail(error, TS_ERROR_USAGE, _("--strict goes with --fail-if"));
    g_autofree char *lines = limits ? g_strjoinv("\n", limits) : NULL;
    ts_options_set(ts_arguments_options(arguments), TS_COMPARE_LIMITS_OPTION, lines);
    return TRUE;
}

static TsExitStatus close_gate(const TsTable *table)
{
    const int failed = ts_table_find_column(table, "failed");
    const int verdict = ts_table_find_column(table, "verdict");
    guint n_past = 0;
    guint n_doubtful = 0;
    for (guint row = 0; row < ts_table_n_rows(table); row++) {
        if (ts_table_cell(table, row, failed, NULL).integer)
            *(g_str_equal(ts_table_cell(table, row, verdict, NULL).text, "failed") ? &n_past : &n_doubtful) +=
                1;
    }
    if (n_past > 0)
        fprintf(stderr, ngettext("%u figure is past a limit.\n", "%u figures are past a limit.\n", n_past),
                n_past);
    if (n_doubtful > 0)
        fprintf(stderr,
                ngettext("%u figure is not known to hold its limit.\n",
                         "%u figures are not known to hold their limits.\n", n_doubtful),
                n_doubtful);
    return n_past + n_doubtful > 0 ? TS_EXIT_CHECK_FAILED : TS_EXIT_DONE;
}

static TsExitStatus run(int argc, char **argv, GError **error)
{
    g_auto(GStrv) limits = NULL;
    const GOptionEntry entries[] = {
        {TS_COMPARE_LIMITS_OPTION, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &limits,
         N_("Exit with 3 if B’s value, or for a percentage its significant change, passes the limit"),
         "[SUBJECT:]METRIC>LIMIT"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(TsArguments) arguments =
        ts_arguments_new(&compare_command, TS_ARGUMENTS_LOAD | TS_ARGUMENTS_RANGE | TS_ARGUMENTS_FILTER |
                                               TS_ARGUMENTS_TABLE | TS_ARGUMENTS_CHART | TS_ARGUMENTS_RUNS);
    ts_arguments_add_options(arguments, ts_compare_options);
    g_option_context_add_main_entries(ts_arguments_context(arguments), entries, GETTEXT_PACKAGE);
    ts_arguments_add_options(arguments, gate_options);
    if (!ts_arguments_parse(arguments, argc, argv, 2, 2, error) || !take_limits(arguments, limits, error))
        return TS_EXIT_USAGE;
    g_autoptr(TsTable) table = compare(arguments, error);
    return table && ts_arguments_print(arguments, table, error) ? close_gate(table) : TS_EXIT_UNUSABLE;
}

static const TsCommand compare_command = {"compare", "A B | A… --vs B…",
                                          N_("Rank what changed between two traces, or two sets of runs"),
                                          TS_COMMAND_COMPARE, run};
TS_REGISTER(ts_command_register, compare_command)
