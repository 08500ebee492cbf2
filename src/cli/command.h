/* A subcommand of `timeslice`, and the option handling that they share. */
#pragma once

#include "base/error.h"
#include "base/registry.h"
#include "compare/side.h"
#include "query/output.h"
#include "query/query.h"

typedef enum {
    TS_EXIT_DONE = 0,
    TS_EXIT_UNUSABLE = 1,
    TS_EXIT_USAGE = 2,
    TS_EXIT_CHECK_FAILED = 3,
} TsExitStatus;

/* As --help lists them. */
typedef enum {
    TS_COMMAND_INFO,
    TS_COMMAND_REPORT,
    TS_COMMAND_EVENTS,
    TS_COMMAND_EXPORT,
    TS_COMMAND_COMPARE,
    TS_COMMAND_CHECK,
    TS_COMMAND_SYNTH,
    TS_COMMAND_RECORD,
    TS_COMMAND_PLUGINS,
    TS_N_COMMANDS,
} TsCommandOrder;

typedef struct {
    const char *name;
    const char *arguments; /* "TRACE" */
    const char *summary;   /* N_() */
    TsCommandOrder order;
    /* argv[0] is the command's name. If it sets `error`, that is printed and decides the status instead. */
    TsExitStatus (*run)(int argc, char **argv, GError **error);
} TsCommand;

/* For TS_REGISTER. */
void ts_command_register(const TsCommand *command);

/* Groups of shared options. */
typedef enum {
    TS_ARGUMENTS_LOAD = 1 << 0,   /* --no-cache */
    TS_ARGUMENTS_RANGE = 1 << 1,  /* --begin --end */
    TS_ARGUMENTS_FILTER = 1 << 2, /* --cpu --tid --comm */
    TS_ARGUMENTS_JSON = 1 << 3,   /* --json */
    TS_ARGUMENTS_TABLE = 1 << 4,  /* --json --csv --markdown --sort --limit --all-columns */
    TS_ARGUMENTS_CHART = 1 << 5,  /* --chart */
    TS_ARGUMENTS_RUNS = 1 << 6,   /* --vs, which allows any number of operands */
    TS_ARGUMENTS_LOAN = 1 << 7,   /* no option: only ts_arguments_print() shows the trace, so it may be lent */
} TsArgumentGroups;

typedef struct TsArguments TsArguments;

TsArguments *ts_arguments_new(const TsCommand *command, TsArgumentGroups groups);
void ts_arguments_free(TsArguments *arguments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsArguments, ts_arguments_free)

/* For the command's own GOptionEntry list and description. */
GOptionContext *ts_arguments_context(TsArguments *arguments);

/* Accepts a report's or a lane provider's options too. `specs` may be NULL; a name already known is passed
 * over. */
void ts_arguments_add_options(TsArguments *arguments, const TsOptionSpec *specs);

/* Parses, and demands from `min_operands` to `max_operands` words that are not options. */
gboolean ts_arguments_parse(TsArguments *arguments, int argc, char **argv, guint min_operands,
                            guint max_operands, GError **error);

/* NULL past the last. */
const char *ts_arguments_operand(const TsArguments *arguments, guint index);
gboolean ts_arguments_has_runs(const TsArguments *arguments);

/* The operands before or after --vs; without it, the first or the second. Free with g_strfreev(). */
GStrv ts_arguments_list_side(const TsArguments *arguments, TsSide side);
gboolean ts_arguments_use_cache(const TsArguments *arguments);
TsOptions *ts_arguments_options(const TsArguments *arguments);
const TsOutput *ts_arguments_output(const TsArguments *arguments);

/* Opens a trace, with progress on a terminal, and prints its warnings. */
TsTrace *ts_arguments_load(const TsArguments *arguments, const char *path, GError **error);

void ts_print_trace_warnings(TsTrace *trace);

/* Refuses a range that misses the trace altogether. */
gboolean ts_check_within_trace(TsTrace *trace, gint64 begin, gint64 end, GError **error);

/* The range, filter and options that were given. */
TsQuery *ts_arguments_query(const TsArguments *arguments, TsTrace *trace, GError **error);

/* Sorts, limits and prints the table as asked; its notes and what it lacks go to standard error. */
gboolean ts_arguments_print(const TsArguments *arguments, TsTable *table, GError **error);

/* Says what the trace leaves open about --pid and --cgroup. A report says that in its own notes. */
void ts_warn_of_unknown_members(TsTrace *trace, const TsQuery *query);
