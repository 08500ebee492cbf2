#include "base/parallel.h"
#include "cli/command.h"
#include "compare/compare.h"

#include <glib/gi18n-lib.h>

static const TsCommand compare_command;

typedef struct {
    const TsArguments *arguments;
    TsTrace *trace;
    TsQuery *query;
    GError *error;
} Side;

static void load_side(guint index, gpointer data)
{
    Side *side = (Side *)data + index;
    side->trace =
        ts_arguments_load(side->arguments, ts_arguments_operand(side->arguments, index), &side->error);
    side->query = side->trace ? ts_arguments_query(side->arguments, side->trace, &side->error) : NULL;
    if (side->query)
        ts_warn_of_unknown_members(side->trace, side->query);
}

static TsTable *compare(const TsArguments *arguments, GError **error)
{
    Side sides[] = {{arguments}, {arguments}};
    TsTable *table = NULL;
    ts_parallel_for(G_N_ELEMENTS(sides), load_side, sides);
    if (sides[0].error || sides[1].error)
        g_propagate_error(error, g_error_copy(sides[0].error ? sides[0].error : sides[1].error));
    else
        table = ts_compare(sides[0].trace, sides[0].query, sides[1].trace, sides[1].query, NULL, error);
    for (guint i = 0; i < G_N_ELEMENTS(sides); i++) {
        ts_query_free(sides[i].query);
        g_clear_object(&sides[i].trace);
        g_clear_error(&sides[i].error);
    }
    return table;
}

static gboolean take_limits(const TsArguments *arguments, GStrv limits, GError **error)
{
    for (guint i = 0; limits && limits[i]; i++)
        if (!ts_compare_check_limit(limits[i], error))
            return FALSE;
    g_autofree char *lines = limits ? g_strjoinv("\n", limits) : NULL;
    ts_options_set(ts_arguments_options(arguments), TS_COMPARE_LIMITS_OPTION, lines);
    return TRUE;
}

static guint count_failed(const TsTable *table)
{
    const int column = ts_table_find_column(table, "failed");
    guint count = 0;
    for (guint row = 0; row < ts_table_n_rows(table); row++)
        count += ts_table_cell(table, row, column, NULL).integer;
    return count;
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
                                               TS_ARGUMENTS_TABLE | TS_ARGUMENTS_CHART);
    ts_arguments_add_options(arguments, ts_compare_options);
    g_option_context_add_main_entries(ts_arguments_context(arguments), entries, GETTEXT_PACKAGE);
    if (!ts_arguments_parse(arguments, argc, argv, 2, 2, error) || !take_limits(arguments, limits, error))
        return TS_EXIT_USAGE;
    g_autoptr(TsTable) table = compare(arguments, error);
    if (!table || !ts_arguments_print(arguments, table, error))
        return TS_EXIT_UNUSABLE;
    const guint n_failed = count_failed(table);
    if (n_failed == 0)
        return TS_EXIT_DONE;
    fprintf(stderr, ngettext("%u figure is past a limit.\n", "%u figures are past a limit.\n", n_failed),
            n_failed);
    return TS_EXIT_CHECK_FAILED;
}

static const TsCommand compare_command = {"compare", "A B", N_("Rank what changed between two traces"),
                                          TS_COMMAND_COMPARE, run};
TS_REGISTER(ts_command_register, compare_command)
