#include "analyses/events/events.h"
#include "cli/command.h"

#include <glib/gi18n-lib.h>

static const TsCommand events_command;

static const TsOptionSpec options[] = {
    {"filter", TS_OPTION_TEXT, NULL, N_("Only events that match, such as 'sched_switch && next_pid == 42'"),
     "EXPR"},
    {0},
};

static guint width_of(const char *text, gsize length)
{
    g_autofree char *part = g_strndup(text, length);
    g_autofree char *printable = ts_text_printable(part);
    return ts_text_width(printable);
}

static TsFilter *parse_filter(TsTrace *trace, const char *text, GError **error)
{
    g_autoptr(GError) cause = NULL;
    TsFilterSpot spot;
    TsFilter *filter = ts_filter_new(trace, text, &spot, &cause);
    if (filter)
        return filter;
    g_autofree char *printable = ts_text_printable(text);
    g_autofree char *marks = g_strnfill(MAX(width_of(text + spot.offset, spot.length), 1), '^');
    ts_fail(error, TS_ERROR_USAGE, "%s\n  %s\n  %*s%s", cause->message, printable,
            (int)width_of(text, spot.offset), "", marks);
    return NULL;
}

static TsExitStatus run(int argc, char **argv, GError **error)
{
    g_autoptr(TsArguments) arguments = ts_arguments_new(
        &events_command, TS_ARGUMENTS_LOAD | TS_ARGUMENTS_RANGE | TS_ARGUMENTS_FILTER | TS_ARGUMENTS_TABLE);
    ts_arguments_add_options(arguments, options);
    if (!ts_arguments_parse(arguments, argc, argv, 1, 1, error))
        return TS_EXIT_USAGE;
    g_autoptr(TsTrace) trace = ts_arguments_load(arguments, ts_arguments_operand(arguments, 0), error);
    g_autoptr(TsQuery) query = trace ? ts_arguments_query(arguments, trace, error) : NULL;
    g_autoptr(TsFilter) filter =
        query ? parse_filter(trace, ts_options_get(query->options, "filter", ""), error) : NULL;
    if (!filter)
        return TS_EXIT_UNUSABLE;
    ts_warn_of_unknown_members(trace, query);
    g_autoptr(TsMatches) matches = ts_filter_run(filter, query, NULL);
    g_autoptr(TsTable) table = ts_events_table(trace, matches);
    return ts_arguments_print(arguments, table, error) ? TS_EXIT_DONE : TS_EXIT_UNUSABLE;
}

static const TsCommand events_command = {"events", "TRACE", N_("List events, or those that a filter picks"),
                                         TS_COMMAND_EVENTS, run};
TS_REGISTER(ts_command_register, events_command)
