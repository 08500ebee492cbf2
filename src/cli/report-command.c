#include "cli/command.h"
#include "query/report.h"

#include <glib/gi18n-lib.h>

static const TsCommand report_command;

static char *list_reports(void)
{
    GString *list = g_string_new(_("Reports:"));
    for (const GSList *link = ts_reports(); link; link = link->next) {
        const TsReport *report = link->data;
        g_string_append_printf(list, "\n  %-18s %s", report->name, _(report->summary));
    }
    g_string_append_printf(list, "\n\n%s\n",
                           _("“timeslice report NAME --help” adds that report’s own options."));
    return g_string_free(list, FALSE);
}

/* The name decides which options there are, so it is found before they are parsed. */
static const TsReport *find_named(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (ts_report_find(argv[i]))
            return ts_report_find(argv[i]);
    return NULL;
}

static gboolean run_report(const TsArguments *arguments, GError **error)
{
    const TsReport *report = ts_report_find(ts_arguments_operand(arguments, 0));
    if (!report)
        return ts_fail(error, TS_ERROR_USAGE,
                       _("There is no report “%s”; “timeslice report --help” lists them"),
                       ts_arguments_operand(arguments, 0));
    if (!ts_options_check(ts_arguments_options(arguments), report->options, error))
        return FALSE;
    g_autoptr(TsTrace) trace = ts_arguments_load(arguments, ts_arguments_operand(arguments, 1), error);
    g_autoptr(TsQuery) query = trace ? ts_arguments_query(arguments, trace, error) : NULL;
    g_autoptr(TsTable) table = query ? ts_report_run(report, trace, query, NULL, error) : NULL;
    return table && ts_arguments_print(arguments, table, error);
}

static TsExitStatus run(int argc, char **argv, GError **error)
{
    const TsReport *named = find_named(argc, argv);
    g_autofree char *description = named ? g_strconcat(_(named->summary), "\n", NULL) : list_reports();
    g_autoptr(TsArguments) arguments =
        ts_arguments_new(&report_command, TS_ARGUMENTS_LOAD | TS_ARGUMENTS_LOAN | TS_ARGUMENTS_RANGE |
                                              TS_ARGUMENTS_FILTER | TS_ARGUMENTS_TABLE | TS_ARGUMENTS_CHART);
    g_option_context_set_description(ts_arguments_context(arguments), description);
    ts_arguments_add_options(arguments, named ? named->options : NULL);
    return ts_arguments_parse(arguments, argc, argv, 2, 2, error) && run_report(arguments, error)
               ? TS_EXIT_DONE
               : TS_EXIT_UNUSABLE;
}

static const TsCommand report_command = {"report", "NAME TRACE", N_("Answer one question with a table"),
                                         TS_COMMAND_REPORT, run};
TS_REGISTER(ts_command_register, report_command)
