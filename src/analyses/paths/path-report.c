/* `path`: the critical path of a task over a range, or of a marker's slice. */
#include "analyses/interrupts/interrupts.h"
#include "analyses/paths/path-causes.h"
#include "analyses/paths/slice-selection.h"
#include "analyses/waits/timers.h"
#include "base/bulk-array.h"
#include "base/units.h"

enum {
    TIME = TS_N_CAUSE_COLUMNS,
    LENGTH,
    SHARE,
    DESCRIPTION,
    NAME,
    CPU,
};

static const TsColumn columns[] = {
    TS_CAUSE_COLUMNS,
    [TIME] = {"ts_ns", N_("At"), TS_COLUMN_TIME, TS_COLUMN_DETAIL, N_("Where its longest stretch begins")},
    [LENGTH] = {"ns", N_("Time"), TS_COLUMN_DURATION},
    [SHARE] = {"share_pct", N_("Share"), TS_COLUMN_PERCENT},
    [DESCRIPTION] = {"description", N_("What happened"), TS_COLUMN_TEXT},
    [NAME] = {"name", N_("Name"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL,
              N_("Of the interrupt, the timer’s function, the disk or the kind of throttling")},
    [CPU] = {"cpu", N_("CPU"), TS_COLUMN_ID, TS_COLUMN_DETAIL, N_("Where its longest stretch was")},
    {0},
};

typedef struct {
    TsTrace *trace;
    guint task; /* or TS_NO_TASK */
    TsRange range;
    const char *name;
    TsBulkArray *causes;
} Path;

static TsCell get_cell(gconstpointer data, guint row, guint column, GString *scratch)
{
    const Path *path = data;
    const TsCause *cause = &g_array_index(path->causes, TsCause, row);
    const TsPart *part = &cause->longest;
    switch (column) {
    case TIME:
        return ts_cell_int(part->range.begin);
    case LENGTH:
        return ts_cell_total(cause->ns);
    case SHARE:
        return ts_cell_percent((gint64)cause->ns, ts_range_length(path->range));
    case DESCRIPTION:
        return ts_part_words_cell(path->trace, part, ts_part_narrate, scratch);
    case NAME:
        return ts_cell_text(part->kind == TS_CAUSE_TASK ? NULL : part->name);
    case CPU:
        return ts_cell_int_if(part->cpu != TS_NO_CPU, part->cpu);
    default:
        return ts_part_cell(path->trace, part, column);
    }
}

static TsTarget get_target(gconstpointer data, guint row)
{
    const TsPart *part = &g_array_index(((const Path *)data)->causes, TsCause, row).longest;
    return (TsTarget){part->range, part->cpu, part->task, TS_NO_EVENT};
}

static void free_path(gpointer data)
{
    Path *path = data;
    ts_bulk_array_free(path->causes);
    g_free(path);
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const Path *path = data;
    if (row == TS_NO_ROW)
        ts_path_add_chart(path->trace, path->task, path->range, path->name, charts);
}

static void add_segment(gpointer state, const TsPart *part)
{
    TsBulkArray *segments = state;
    TsCause *last = segments->len > 0 ? &g_array_index(segments, TsCause, segments->len - 1) : NULL;
    if (last && ts_parts_share_cause(&last->longest, part) && last->longest.cpu == part->cpu) {
        last->longest.range.end = part->range.end;
        last->ns += ts_range_length(part->range);
    } else {
        ts_bulk_array_append_many(segments, &(TsCause){.longest = *part, .ns = ts_range_length(part->range)},
                                  1);
    }
}

/* These two leave the task at TS_NO_TASK, with a note, if there is none. */
static gboolean choose_slice(TsTable *table, const TsQuery *query, const char *glob, Path *path,
                             GCancellable *cancellable)
{
    g_autoptr(TsBulkArray) slices = ts_select_slices(path->trace, query, glob, cancellable);
    const TsMarkerSlice *marked = slices ? ts_first_slice_with_path(slices) : NULL;
    if (!marked) {
        ts_table_add_note(table, _("No thread has a slice that matches “%s” in the range."), glob);
        return slices != NULL;
    }
    *path = (Path){.trace = path->trace,
                   .task = marked->task,
                   .range = ts_marker_slice_range(marked),
                   .name = marked->name};
    if (slices->len > 1)
        ts_table_add_note(table, _("Several slices match. This is the longest."));
    if (marked->slice->is_unfinished)
        ts_table_add_note(table, _("The slice’s end is not in the trace, so it lasted at least this long."));
    return TRUE;
}

static gboolean choose_task(TsTable *table, const TsQuery *query, Path *path, GError **error)
{
    if (!ts_query_filters_tasks(query))
        return ts_fail(error, TS_ERROR_NEEDS_TASK,
                       _("Pick the task or the slice whose path to follow (on the command line: --tid, --comm "
                         "or --slice)"));
    const TsSchedule *schedule = ts_trace_schedule(path->trace);
    g_autoptr(TsTaskSet) tasks = ts_query_tasks(query, schedule, FALSE);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        const TsTask *task = schedule->tasks[i];
        if (!ts_task_set_has(tasks, i) || !ts_query_meets(query, task->birth, task->death))
            continue;
        if (path->task != TS_NO_TASK)
            return ts_fail(error, TS_ERROR_NEEDS_TASK,
                           _("Several tasks match, such as threads %d and %d. A path is of one task."),
                           schedule->tasks[path->task]->tid, task->tid);
        path->task = i;
        path->name = task->name;
        path->range = (TsRange){MAX(query->range.begin, task->birth), MIN(query->range.end, task->death)};
    }
    if (path->task == TS_NO_TASK)
        ts_table_add_note(table, _("No such task lived in the range."));
    else if (ts_range_length(path->range) < ts_range_length(query->range))
        ts_table_add_note(table, _("The task lived for only a part of the range."));
    return TRUE;
}

static void add_notes(TsTable *table, const Path *path)
{
    const TsTask *task = ts_trace_schedule(path->trace)->tasks[path->task];
    g_autofree char *length = ts_format_duration(ts_range_length(path->range));
    g_autofree char *begin = ts_format_time(path->range.begin);
    if (path->name == task->name)
        ts_table_add_note(table, _("The path of %s (%d) for %s from %s."), task->name, task->tid, length,
                          begin);
    else
        ts_table_add_note(table, _("The path of “%s” in %s (%d), for %s from %s."), path->name, task->name,
                          task->tid, length, begin);
    TS_FOR_EACH (const TsCause, cause, path->causes) {
        if (!cause->longest.throttle)
            continue;
        g_autofree char *evidence = ts_throttle_describe_evidence(cause->longest.throttle);
        ts_table_add_note(table, "%s", evidence);
        return;
    }
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    static const TsRowSource source = {get_cell, get_target, free_path};
    Path path = {.trace = ts_table_trace(table), .task = TS_NO_TASK};
    const char *glob = ts_options_get(query->options, "slice", "");
    if (*glob ? !choose_slice(table, query, glob, &path, cancellable)
              : !choose_task(table, query, &path, error))
        return FALSE;
    const TsPaths *paths = ts_paths(path.trace, cancellable);
    if (!paths || path.task == TS_NO_TASK || !ts_has_paths(path.trace))
        return paths != NULL;

    TsPathGuesses guesses = 0;
    path.causes = TS_BULK_ARRAY_OF(TsCause);
    if (ts_options_get(query->options, "segments", NULL)) {
        guesses = ts_path(paths, path.task, path.range, (TsPartSink){add_segment, path.causes}, cancellable);
        ts_table_show_column(table, TIME);
    } else {
        g_autoptr(GArray) sums = ts_path_causes(paths, path.task, path.range, &guesses, cancellable);
        ts_bulk_array_append_many(path.causes, sums->data, sums->len);
    }
    Path *kept = g_memdup2(&path, sizeof path);
    ts_table_set_rows(table, path.causes->len, &source, kept);
    ts_table_set_charts(table, add_charts, kept, NULL);
    ts_table_show_column(table, TS_CAUSE_COLUMN_PATH_COMM);
    add_notes(table, kept);
    if (query->cpus)
        ts_table_add_note(table, _("A path goes wherever its tasks ran, whichever CPUs are chosen."));
    ts_table_note_path_guesses(table, guesses);
    return TRUE;
}

static const TsOptionSpec options[] = {
    {"slice", TS_OPTION_TEXT, N_("Slice"), N_("Follow the longest marker slice whose name matches"), "GLOB",
     N_("e.g. request*")},
    {"segments", TS_OPTION_FLAG, N_("In order of time"),
     N_("List every stretch, instead of a sum for each cause")},
    TS_MARKER_OPTIONS,
    {0},
};

static const TsReport path_report = {
    .name = "path",
    .title = N_("Critical Path"),
    .summary = N_("What a task or a slice was waiting for, through the tasks that woke it"),
    .page = N_("Latency"),
    .order = TS_REPORT_PATH,
    .columns = columns,
    .needs = {&ts_need_switches, &ts_need_wakeups},
    .helped_by = {&ts_need_interrupts, &ts_need_timers},
    .options = options,
    .run = run,
};
TS_REGISTER(ts_report_register, path_report)
