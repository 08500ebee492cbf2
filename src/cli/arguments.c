#include "base/units.h"
#include "cli/command.h"
#include "loader/loader.h"
#include "model/logger.h"
#include "query/membership.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

enum {
    MOST_ROWS_HELD_BACK = 20000,
};

/* An option of a report or a lane provider. */
typedef struct {
    const TsOptionSpec *spec;
    gboolean is_present;
    char *value;
} OwnOption;

/* Text is taken as G_OPTION_ARG_FILENAME, which leaves its bytes alone in any locale. */
struct TsArguments {
    const TsCommand *command;
    GOptionContext *context;
    GPtrArray *own_options;
    TsOptions *options;
    GStrv operands;
    guint n_before_vs; /* 0 without --vs */
    TsOutput output;
    gboolean may_lend;
    gboolean no_cache;
    gboolean json;
    gboolean csv;
    gboolean markdown;
    gboolean chart;
    char *begin;
    char *end;
    char *cpus;
    char *tids;
    char *comm;
    char *pids;
    char *cgroup;
    char *sort;
    char *limit;
};

static void free_own_option(gpointer option)
{
    g_free(((OwnOption *)option)->value);
    g_free(option);
}

static void add_entry(TsArguments *self, GOptionEntry entry)
{
    g_option_context_add_main_entries(self->context, (const GOptionEntry[]){entry, G_OPTION_ENTRY_NULL},
                                      GETTEXT_PACKAGE);
}

static void add_flag(TsArguments *self, const char *name, gboolean *value, const char *description)
{
    add_entry(self, (GOptionEntry){name, 0, 0, G_OPTION_ARG_NONE, value, description});
}

static void add_text(TsArguments *self, const char *name, char **value, const char *placeholder,
                     const char *description)
{
    add_entry(self, (GOptionEntry){name, 0, 0, G_OPTION_ARG_FILENAME, value, description, placeholder});
}

static guint count_operands(const TsArguments *self)
{
    return self->operands ? g_strv_length(self->operands) : 0;
}

static gboolean on_vs(const char *name, const char *value, gpointer data, GError **error)
{
    TsArguments *self = data;
    if (self->n_before_vs > 0 || count_operands(self) == 0)
        return ts_fail(error, TS_ERROR_USAGE, _("--vs stands once, between the runs of A and those of B"));
    self->n_before_vs = count_operands(self);
    return TRUE;
}

TsArguments *ts_arguments_new(const TsCommand *command, TsArgumentGroups groups)
{
    TsArguments *self = g_new0(TsArguments, 1);
    g_autofree char *program = g_strconcat("timeslice ", command->name, NULL);
    g_set_prgname(program);
    self->command = command;
    self->may_lend = groups & TS_ARGUMENTS_LOAN;
    self->context = g_option_context_new(command->arguments);
    self->own_options = g_ptr_array_new_with_free_func(free_own_option);
    self->options = ts_options_new();
    self->output.limit = G_MAXUINT;
    g_option_context_set_main_group(self->context, g_option_group_new(NULL, NULL, NULL, self, NULL));
    g_option_context_set_summary(self->context, _(command->summary));
    add_entry(self, (GOptionEntry){G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->operands});

    if (groups & TS_ARGUMENTS_RUNS)
        add_entry(self, (GOptionEntry){"vs", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, on_vs,
                                       N_("The traces before it are runs of A, and those after it runs of B")});
    if (groups & (TS_ARGUMENTS_JSON | TS_ARGUMENTS_TABLE))
        add_flag(self, "json", &self->json, N_("Print JSON"));
    if (groups & TS_ARGUMENTS_TABLE) {
        add_flag(self, "csv", &self->csv, N_("Print CSV"));
        add_flag(self, "markdown", &self->markdown, N_("Print Markdown, with the notes"));
        add_flag(self, "all-columns", &self->output.all_columns, N_("Print every column as text too"));
        add_text(self, "sort", &self->sort, "COLUMN[:asc|:desc]",
                 N_("Sort by this column, figures from the largest"));
        add_text(self, "limit", &self->limit, "N", N_("Print at most this many rows"));
    }
    if (groups & TS_ARGUMENTS_CHART)
        add_flag(self, "chart", &self->chart, N_("Draw charts below the table"));
    if (groups & TS_ARGUMENTS_RANGE) {
        add_text(self, "begin", &self->begin, "T", N_("Start at a trace time (5123.25) or an offset (+200ms)"));
        add_text(self, "end", &self->end, "T", N_("End at a trace time or an offset"));
    }
    if (groups & TS_ARGUMENTS_FILTER) {
        add_text(self, "cpu", &self->cpus, "LIST", N_("Only these CPUs, such as 0,2-5"));
        add_text(self, "tid", &self->tids, "LIST", N_("Only these threads"));
        add_text(self, "comm", &self->comm, "GLOB", N_("Only tasks whose name matches"));
        add_text(self, "pid", &self->pids, "LIST", N_("Only the threads of these processes"));
        add_text(self, "cgroup", &self->cgroup, "GLOB", N_("Only tasks in these cgroups, or below them"));
    }
    if (groups & TS_ARGUMENTS_LOAD)
        add_flag(self, "no-cache", &self->no_cache, N_("Neither use nor fill the cache of decoded traces"));
    return self;
}

void ts_arguments_free(TsArguments *arguments)
{
    char *texts[] = {arguments->begin, arguments->end,    arguments->cpus, arguments->tids, arguments->comm,
                     arguments->pids,  arguments->cgroup, arguments->sort, arguments->limit};
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_option_context_free(arguments->context);
    g_ptr_array_unref(arguments->own_options);
    g_hash_table_unref(arguments->options);
    g_strfreev(arguments->operands);
    g_free(arguments);
}

GOptionContext *ts_arguments_context(TsArguments *arguments)
{
    return arguments->context;
}

static gboolean is_named(gconstpointer option, gconstpointer name)
{
    return g_str_equal(((const OwnOption *)option)->spec->name, name);
}

void ts_arguments_add_options(TsArguments *arguments, const TsOptionSpec *specs)
{
    for (const TsOptionSpec *spec = specs; spec && spec->name; spec++) {
        if (g_ptr_array_find_with_equal_func(arguments->own_options, spec->name, is_named, NULL))
            continue;
        OwnOption *option = TS_NEW(OwnOption, .spec = spec);
        g_ptr_array_add(arguments->own_options, option);
        if (spec->type == TS_OPTION_FLAG)
            add_flag(arguments, spec->name, &option->is_present, spec->description);
        else
            add_text(arguments, spec->name, &option->value, spec->values, spec->description);
    }
}

static gboolean parse_list(const char *text, GArray **list, GError **error)
{
    return !text || (*list = ts_parse_number_list(text, error)) != NULL;
}

/* Refuses what can be refused before a trace takes time to load. */
static gboolean check_values(TsArguments *self, GError **error)
{
    g_autoptr(GArray) cpus = NULL;
    g_autoptr(GArray) tids = NULL;
    g_autoptr(GArray) pids = NULL;
    guint64 limit = G_MAXUINT;
    gint64 time;
    if (self->json && self->csv)
        return ts_fail(error, TS_ERROR_USAGE, _("Choose either --json or --csv"));
    if (self->markdown && (self->json || self->csv || self->chart))
        return ts_fail(error, TS_ERROR_USAGE, _("--markdown does not go with --json, --csv or --chart"));
    if (self->chart && (self->json || self->csv))
        return ts_fail(error, TS_ERROR_USAGE, _("--chart goes with text, not with --json or --csv"));
    if (self->limit && !g_ascii_string_to_unsigned(self->limit, 10, 0, G_MAXUINT, &limit, NULL))
        return ts_fail(error, TS_ERROR_USAGE, _("--limit takes a number of rows, not “%s”"), self->limit);
    self->output.limit = limit;
    self->output.format = self->json       ? TS_OUTPUT_JSON
                          : self->csv      ? TS_OUTPUT_CSV
                          : self->markdown ? TS_OUTPUT_MARKDOWN
                                           : TS_OUTPUT_TEXT;
    return parse_list(self->cpus, &cpus, error) && parse_list(self->tids, &tids, error) &&
           parse_list(self->pids, &pids, error) &&
           (!self->begin || ts_parse_time(self->begin, 0, &time, error)) &&
           (!self->end || ts_parse_time(self->end, 0, &time, error));
}

gboolean ts_arguments_parse(TsArguments *arguments, int argc, char **argv, guint min_operands,
                            guint max_operands, GError **error)
{
    if (!g_option_context_parse(arguments->context, &argc, &argv, error))
        return FALSE;
    const guint n_operands = count_operands(arguments);
    if (arguments->n_before_vs > 0 ? n_operands == arguments->n_before_vs
                                   : n_operands < min_operands || n_operands > max_operands)
        return ts_fail(error, TS_ERROR_USAGE, "%s timeslice %s %s", _("Usage:"), arguments->command->name,
                       arguments->command->arguments);
    TS_FOR_EACH_POINTER (const OwnOption, option, arguments->own_options)
        ts_options_set(arguments->options, option->spec->name, option->is_present ? "" : option->value);
    return check_values(arguments, error);
}

const char *ts_arguments_operand(const TsArguments *arguments, guint index)
{
    return arguments->operands && index < g_strv_length(arguments->operands) ? arguments->operands[index]
                                                                             : NULL;
}

gboolean ts_arguments_has_runs(const TsArguments *arguments)
{
    return arguments->n_before_vs > 0;
}

GStrv ts_arguments_list_side(const TsArguments *arguments, TsSide side)
{
    const guint edges[] = {0, MAX(arguments->n_before_vs, 1), count_operands(arguments)};
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (guint i = edges[side]; i < edges[side + 1]; i++)
        g_strv_builder_add(paths, arguments->operands[i]);
    return g_strv_builder_end(paths);
}

gboolean ts_arguments_use_cache(const TsArguments *arguments)
{
    return !arguments->no_cache;
}

TsOptions *ts_arguments_options(const TsArguments *arguments)
{
    return arguments->options;
}

const TsOutput *ts_arguments_output(const TsArguments *arguments)
{
    return &arguments->output;
}

static void show_progress(TsLoader *loader)
{
    fprintf(stderr, "\r%s %3.0f %%", _("Reading…"), 100 * ts_loader_get_fraction(loader));
}

TsTrace *ts_arguments_load(const TsArguments *arguments, const char *path, GError **error)
{
    const gboolean is_watched = isatty(STDERR_FILENO);
    g_autoptr(TsLoader) loader = ts_loader_new(path);
    ts_loader_set_use_cache(loader, !arguments->no_cache);
    ts_loader_set_may_lend(loader, arguments->may_lend && !arguments->chart);
    if (is_watched)
        g_signal_connect(loader, "notify::fraction", G_CALLBACK(show_progress), NULL);
    TsTrace *trace = ts_loader_load(loader, NULL, error);
    if (is_watched)
        fputs("\r\033[K", stderr);
    if (trace)
        ts_print_trace_warnings(trace);
    return trace;
}

void ts_print_trace_warnings(TsTrace *trace)
{
    for (const char *const *warning = ts_trace_warnings(trace); *warning; warning++)
        ts_print_warning("%s: %s", ts_trace_path(trace), *warning);
}

gboolean ts_check_within_trace(TsTrace *trace, gint64 begin, gint64 end, GError **error)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    if (begin <= schedule->end && end >= schedule->begin)
        return TRUE;
    g_autofree char *first = ts_format_time(schedule->begin);
    g_autofree char *last = ts_format_time(schedule->end);
    return ts_fail(error, TS_ERROR_USAGE,
                   _("That time lies outside the trace, which runs from %s to %s; an offset is written +1.5s"),
                   first, last);
}

static gboolean apply_range(const TsArguments *self, TsTrace *trace, TsQuery *query, GError **error)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    gint64 begin = schedule->begin;
    gint64 end = schedule->end;
    if ((self->begin && !ts_parse_time(self->begin, schedule->begin, &begin, error)) ||
        (self->end && !ts_parse_time(self->end, schedule->begin, &end, error)))
        return FALSE;
    if (!ts_check_within_trace(trace, begin, end, error))
        return FALSE;
    if (begin > end)
        return ts_fail(error, TS_ERROR_USAGE, _("--begin is later than --end"));
    ts_query_set_range(query, trace, begin, end);
    return TRUE;
}

/* A misspelt name must not read as a task that never waited. */
static void warn_of_idle_filter(TsTrace *trace, const TsQuery *query)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    gboolean has_cpu = schedule->n_cpus == 0;
    const TsTask idle = ts_bare_task(0, TS_IDLE_LOGGER);
    gboolean has_task = schedule->n_tasks == 0 || ts_query_has_task(query, &idle);
    for (guint cpu = 0; cpu < schedule->n_cpus && !has_cpu; cpu++)
        has_cpu = ts_query_has_cpu(query, cpu);
    for (guint i = 0; i < schedule->n_tasks && !has_task; i++)
        has_task = ts_query_has_task(query, schedule->tasks[i]);
    if (!has_cpu)
        ts_print_warning(_("%s has no such CPU: its last is %u."), ts_trace_path(trace), schedule->n_cpus - 1);
    if (!has_task && (query->pids || query->cgroup))
        ts_print_warning(_("%s shows no such task. “report tasks --by %s” lists what it tells."),
                         ts_trace_path(trace), query->cgroup ? "cgroup" : "process");
    else if (!has_task)
        ts_print_warning(_("%s has no such task. The tasks report lists them, each under its last name."),
                         ts_trace_path(trace));
}

void ts_warn_of_unknown_members(TsTrace *trace, const TsQuery *query)
{
    g_autofree char *unknown = ts_describe_unknown_members(trace, query);
    if (unknown)
        ts_print_warning("%s: %s", ts_trace_path(trace), unknown);
}

TsQuery *ts_arguments_query(const TsArguments *arguments, TsTrace *trace, GError **error)
{
    g_autoptr(TsQuery) query = ts_query_new(trace);
    g_hash_table_unref(query->options);
    query->options = ts_options_copy(arguments->options);
    query->comm = g_strdup(arguments->comm);
    if (!apply_range(arguments, trace, query, error) || !parse_list(arguments->cpus, &query->cpus, error) ||
        !parse_list(arguments->tids, &query->tids, error) || !parse_list(arguments->pids, &query->pids, error))
        return NULL;
    ts_query_set_cgroup(query, trace, arguments->cgroup, NULL);
    warn_of_idle_filter(trace, query);
    return g_steal_pointer(&query);
}

static TsTable *sort_table(const TsArguments *arguments, TsTable *table, GError **error)
{
    if (!arguments->sort)
        return ts_table_ref(table);
    g_auto(GStrv) parts = g_strsplit(arguments->sort, ":", 2);
    const int column = parts[0] ? ts_table_find_column(table, parts[0]) : -1;
    if (column >= 0 && (!parts[1] || ts_spellings_contain("asc|desc", parts[1])))
        return ts_table_sorted(table, column,
                               parts[1] ? g_str_equal(parts[1], "desc")
                                        : ts_column_sorts_descending(ts_table_column(table, column)));
    g_autoptr(GString) keys = g_string_new(NULL);
    for (guint i = 0; i < ts_table_n_columns(table); i++)
        g_string_append_printf(keys, "%s%s", i ? ", " : "", ts_table_column(table, i)->key);
    ts_fail(error, TS_ERROR_USAGE, _("Cannot sort by “%s”; the columns are %s"), arguments->sort, keys->str);
    return NULL;
}

/* The table's own charts; if it has none or just one row, those of its first row. */
static gboolean print_charts(TsTable *table, guint limit, GError **error)
{
    g_autoptr(GPtrArray) whole = ts_table_charts(table, TS_NO_ROW);
    const guint n_rows = MIN(ts_table_n_rows(table), limit);
    g_autoptr(GPtrArray) first =
        n_rows == 1 || (n_rows > 0 && whole->len == 0) ? ts_table_charts(table, 0) : NULL;
    const GPtrArray *charts = first && first->len > 0 ? first : whole;
    for (guint i = 0; i < charts->len; i++)
        ts_chart_write(charts->pdata[i], stdout);
    return ts_output_finish(stdout, error);
}

/* Rows may be made from the records as they are written. A short table is therefore written to memory first,
 * and is shown if the trace's file has not changed by then. */
static gboolean write_table(const TsArguments *arguments, const TsTable *table, GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    if (!arguments->may_lend || MIN(ts_table_n_rows(table), arguments->output.limit) > MOST_ROWS_HELD_BACK)
        return (!arguments->may_lend || ts_trace_end_loan(trace, NULL, error)) &&
               ts_table_write(table, &arguments->output, stdout, error);

    g_autofree char *text = NULL;
    gsize length = 0;
    FILE *memory = open_memstream(&text, &length);
    const gboolean is_written = ts_table_write(table, &arguments->output, memory, error);
    fclose(memory);
    if (!is_written || !ts_trace_check_loan(trace, error))
        return FALSE;
    fwrite(text, 1, length, stdout);
    return ts_output_finish(stdout, error);
}

gboolean ts_arguments_print(const TsArguments *arguments, TsTable *table, GError **error)
{
    g_autoptr(TsTable) sorted = sort_table(arguments, table, error);
    if (!sorted)
        return FALSE;
    if (!write_table(arguments, sorted, error) ||
        (arguments->chart && !print_charts(sorted, arguments->output.limit, error)))
        return FALSE;
    if (ts_table_missing_events(table))
        ts_print_warning(_("The trace lacks %s. Record with: %s"), ts_table_missing_events(table),
                         ts_table_missing_command(table));
    else if (ts_table_n_rows(table) == 0 && arguments->output.format == TS_OUTPUT_TEXT)
        fprintf(stderr, "%s\n", _("There is nothing to list."));
    for (guint i = 0; ts_table_notes(table)[i]; i++) {
        g_autofree char *printable = ts_text_printable(ts_table_notes(table)[i]);
        if (i < ts_table_n_warnings(table))
            ts_print_warning("%s", printable);
        else
            fprintf(stderr, "%s\n", printable);
    }
    return TRUE;
}
