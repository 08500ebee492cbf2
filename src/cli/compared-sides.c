#include "cli/compared-sides.h"

#include "base/parallel.h"
#include "compare/runs.h"
#include "loader/loader.h"

#include <unistd.h>

typedef struct {
    const TsArguments *arguments;
    guint n_runs;
    gint n_done;
} Progress;

static TsQuery *new_query(const TsArguments *arguments, TsTrace *trace, GError **error)
{
    TsQuery *query = ts_arguments_query(arguments, trace, error);
    if (query)
        ts_warn_of_unknown_members(trace, query);
    return query;
}

static TsQuery *query_run(TsTrace *trace, gpointer progress, GError **error)
{
    ts_print_trace_warnings(trace);
    return new_query(((const Progress *)progress)->arguments, trace, error);
}

/* The cursor stays at the line's start, for a warning to write over it. */
static void count_run(gpointer data)
{
    Progress *progress = data;
    const guint n_done = g_atomic_int_add(&progress->n_done, 1) + 1;
    g_autofree char *text = g_strdup_printf(_("Measured %u of %u runs"), n_done, progress->n_runs);
    fprintf(stderr, "\033[K%s\r", n_done < progress->n_runs ? text : "");
}

GPtrArray *ts_arguments_measure_runs(const TsArguments *arguments, const char *const *paths, GError **error)
{
    Progress progress = {arguments, g_strv_length((GStrv)paths)};
    const TsRunSource source = {
        .use_cache = ts_arguments_use_cache(arguments),
        .new_query = query_run,
        .count_run = isatty(STDERR_FILENO) ? count_run : NULL,
        .data = &progress,
    };
    return ts_measure_runs(paths, &source, NULL, error);
}

typedef struct {
    const TsArguments *arguments;
    TsComparedSide *sides;
    GStrv paths[TS_N_SIDES];
    GError *errors[TS_N_SIDES];
} Opening;

/* Its warnings have been printed. */
static TsTrace *load_typical(const TsArguments *arguments, const GPtrArray *runs, GError **error)
{
    const TsRunDigest *typical = ts_typical_run(runs);
    if (!typical)
        return NULL;
    g_autoptr(TsLoader) loader = ts_loader_new(typical->path);
    ts_loader_set_use_cache(loader, ts_arguments_use_cache(arguments));
    return ts_loader_load(loader, NULL, error);
}

static void open_side(guint index, gpointer data)
{
    Opening *opening = data;
    TsComparedSide *side = &opening->sides[index];
    GError **error = &opening->errors[index];
    side->trace = side->runs ? load_typical(opening->arguments, side->runs, error)
                             : ts_arguments_load(opening->arguments, opening->paths[index][0], error);
    side->query = side->trace ? new_query(opening->arguments, side->trace, error) : NULL;
}

gboolean ts_arguments_open_sides(const TsArguments *arguments, TsComparedSide sides[TS_N_SIDES], GError **error)
{
    g_auto(GStrv) paths_a = ts_arguments_list_side(arguments, TS_SIDE_A);
    g_auto(GStrv) paths_b = ts_arguments_list_side(arguments, TS_SIDE_B);
    Opening opening = {arguments, sides, {paths_a, paths_b}};
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        if (!opening.paths[side][1])
            continue;
        sides[side].runs =
            ts_arguments_measure_runs(arguments, (const char *const *)opening.paths[side], error);
        if (!sides[side].runs)
            return FALSE;
    }
    ts_parallel_for(TS_N_SIDES, open_side, &opening);
    g_autoptr(GError) of_a = opening.errors[TS_SIDE_A];
    g_autoptr(GError) of_b = opening.errors[TS_SIDE_B];
    if (of_a || of_b)
        g_propagate_error(error, g_error_copy(of_a ? of_a : of_b));
    return !of_a && !of_b;
}
