#include "analyses/paths/slice-selection.h"
#include "base/units.h"
#include "cli/compared-sides.h"
#include "cli/export-charts.h"
#include "draw/picture.h"
#include "view/outline.h"
#include "view/saved-view.h"
#include "view/shown-path.h"
#include "view/targets.h"
#include "view/view-options.h"
#include "view/view-runs.h"

#include <glib/gi18n-lib.h>

#define NOT_GIVEN G_MININT

static const TsCommand export_command;

/* It takes two traces, so it is not among the registered reports. */
static const TsReport comparison = {"compare", .options = ts_compare_options};

static const TsOptionSpec own_options[] = {
    {"format", TS_OPTION_CHOICE, NULL, N_("The kind of picture, where the name after -o does not tell"),
     "png|svg|pdf"},
    {"size", TS_OPTION_CHOICE, NULL, N_("A size in print, with type that can be read at it"),
     "column|two-columns|slide"},
    {"theme", TS_OPTION_CHOICE, NULL, N_("The colours"), "light|dark"},
    {"title", TS_OPTION_TEXT, NULL, N_("The heading, instead of the trace’s name; empty for none"), "TEXT"},
    {"lanes", TS_OPTION_TEXT, NULL, N_("The rows to draw, such as cpu:0-3,task:duty*,util_avg"), "LIST"},
    {"pick", TS_OPTION_TEXT, NULL, N_("Bring out one task, by name or thread number"), "TASK"},
    {"select", TS_OPTION_TEXT, NULL, N_("Shade a range and draw its wake-ups and migrations"), "T,T"},
    {"path", TS_OPTION_TEXT, NULL, N_("Draw this task’s critical path over --select, or else the range"),
     "TASK"},
    {"path-slice", TS_OPTION_TEXT, NULL, N_("Draw the critical path of the longest slice of this name"),
     "GLOB"},
    {"view", TS_OPTION_FILE, NULL, N_("Apply a saved view to the traces given"), "FILE"},
    {"arrange", TS_OPTION_CHOICE, NULL, N_("How two traces are laid out"), "side-by-side|stacked|interleaved"},
    {"align", TS_OPTION_TEXT, NULL, N_("Align two traces on start, event:NAME, task:NAME or marker[:NOTE]"),
     "WHAT"},
    {"offset", TS_OPTION_TEXT, NULL, N_("Then move the second trace later, or with a minus earlier"),
     "DURATION"},
    {"overlay", TS_OPTION_FLAG, NULL, N_("Draw each trace’s curves over the other’s too")},
    {"report", TS_OPTION_TEXT, NULL, N_("Draw this report’s charts instead of the timeline"), "NAME"},
    {NULL},
};

typedef struct {
    TsArguments *arguments;
    TsPictureOptions picture;
    char *output;
    TsPictureFormat format;
    int row;
    const TsReport *report;
} Request;

static const char *option(const Request *request, const char *name)
{
    return ts_options_get(ts_arguments_options(request->arguments), name, NULL);
}

static gboolean open_runs(const Request *request, TsView *view, GError **error)
{
    TsComparedSide sides[TS_N_SIDES] = {0};
    gboolean is_open = ts_arguments_open_sides(request->arguments, sides, error);
    for (TsSide side = 0; is_open && side < TS_N_SIDES; side++) {
        is_open = sides[side].trace ||
                  ts_fail(error, TS_ERROR_INPUT, _("A run that came through a pipe cannot be shown"));
        ts_view_set_trace(view, side, sides[side].trace);
        ts_view_set_runs(view, side, sides[side].runs);
    }
    ts_compared_sides_clear(sides);
    return is_open;
}

/* Only the comparison needs more of a saved view's runs than the pair that it shows. */
static gboolean measure_saved_runs(const Request *request, const TsSavedView *saved, TsView *view,
                                   GError **error)
{
    ts_view_share_options(view, ts_arguments_options(request->arguments));
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        const char *const *paths = ts_saved_view_run_paths(saved, side);
        g_autoptr(GPtrArray) runs = paths ? ts_arguments_measure_runs(request->arguments, paths, error) : NULL;
        if (paths && !runs)
            return FALSE;
        ts_view_set_runs(view, side, runs);
    }
    return TRUE;
}

static gboolean open_traces(const Request *request, TsView *view, GError **error)
{
    const char *first = ts_arguments_operand(request->arguments, 0);
    const gboolean is_view = ts_saved_view_sniff(first);
    const char *view_path = is_view ? first : option(request, "view");
    if (is_view && (ts_arguments_operand(request->arguments, 1) || option(request, "view")))
        return ts_fail(error, TS_ERROR_USAGE,
                       _("A saved view names its own traces; --view applies it to others"));
    g_autoptr(TsSavedView) saved = view_path ? ts_saved_view_read(view_path, error) : NULL;
    if (view_path && !saved)
        return FALSE;
    const gboolean has_runs = ts_arguments_has_runs(request->arguments);
    if (has_runs && !open_runs(request, view, error))
        return FALSE;
    for (TsSide side = 0; !has_runs && side < TS_N_SIDES; side++) {
        const char *path =
            is_view ? ts_saved_view_trace_path(saved, side) : ts_arguments_operand(request->arguments, side);
        g_autoptr(TsTrace) trace = path ? ts_arguments_load(request->arguments, path, error) : NULL;
        if (path && !trace)
            return FALSE;
        ts_view_set_trace(view, side, trace);
    }
    g_autoptr(GError) refusal = NULL;
    if (saved && !ts_saved_view_apply(saved, view, &refusal))
        ts_print_warning("%s: %s", view_path, refusal->message);
    return !is_view || request->report != &comparison || measure_saved_runs(request, saved, view, error);
}

static gboolean align(TsView *view, const char *what, GError **error)
{
    static const char *const kinds[] = {[TS_ALIGN_START] = "start",
                                        [TS_ALIGN_MARKER] = "marker",
                                        [TS_ALIGN_EVENT] = "event",
                                        [TS_ALIGN_FIRST_RUN] = "task"};
    g_auto(GStrv) parts = g_strsplit(what, ":", 2);
    for (TsAlignment alignment = 0; parts[0] && alignment < G_N_ELEMENTS(kinds); alignment++) {
        gint64 offset;
        if (!g_str_equal(parts[0], kinds[alignment]))
            continue;
        if (!ts_view_find_alignment(view, alignment, parts[1], &offset, error))
            return FALSE;
        ts_view_set_offset(view, offset);
        return TRUE;
    }
    return ts_fail(error, TS_ERROR_USAGE,
                   _("--align takes start, event:NAME, task:NAME or marker[:NOTE], not “%s”"), what);
}

static gboolean pair_traces(const Request *request, TsView *view, GError **error)
{
    const char *arrangement = option(request, "arrange");
    const char *what = option(request, "align");
    const char *offset = option(request, "offset");
    if (ts_view_count_sides(view) == 1 && (arrangement || what || offset || option(request, "overlay")))
        return ts_fail(error, TS_ERROR_USAGE, _("--arrange, --align, --offset and --overlay take two traces"));
    const gboolean shows_all = ts_range_length(ts_view_get_range(view, TS_SIDE_A)) ==
                               ts_range_length(ts_view_get_bounds(view, TS_SIDE_A));
    gint64 shift = 0;
    if ((what && !align(view, what, error)) ||
        (offset && !ts_parse_duration(offset + (*offset == '-' || *offset == '+'), &shift, error)))
        return FALSE;
    if (offset)
        ts_view_set_offset(view, ts_time_add(ts_view_get_offset(view), *offset == '-' ? shift : -shift));
    if (shows_all)
        ts_view_show_all(view, TS_SIDE_A);
    if (arrangement)
        ts_view_set_arrangement(view, g_str_equal(arrangement, "stacked")       ? TS_ARRANGE_STACKED
                                      : g_str_equal(arrangement, "interleaved") ? TS_ARRANGE_INTERLEAVED
                                                                                : TS_ARRANGE_SIDE_BY_SIDE);
    if (option(request, "overlay"))
        ts_view_set_overlaid(view, TRUE);
    return TRUE;
}

/* By thread number or by name; TS_NO_TASK if the side has none. */
static guint find_task(TsView *view, TsSide side, const char *name)
{
    TsTrace *trace = ts_view_get_trace(view, side);
    gint64 tid = 0;
    const TsTask *numbered =
        g_ascii_string_to_signed(name, 10, 1, G_MAXINT32, &tid, NULL)
            ? ts_schedule_find_task(ts_trace_schedule(trace), (gint32)tid, ts_view_get_range(view, side).begin)
            : NULL;
    return numbered ? numbered->index : ts_trace_busiest_named(trace, name);
}

static gboolean pick(TsView *view, const char *name, GError **error)
{
    for (TsSide side = 0; side < ts_view_count_sides(view); side++) {
        const guint task = find_task(view, side, name);
        if (task != TS_NO_TASK) {
            ts_view_pick(view, side, task);
            return TRUE;
        }
    }
    return ts_fail(error, TS_ERROR_USAGE, _("No task matches “%s”"), name);
}

/* In each trace that has the task. */
static gboolean show_task_path(TsView *view, const char *name, gboolean is_of_selection, GError **error)
{
    gboolean has_task = FALSE;
    gboolean is_shown = FALSE;
    for (TsSide side = 0; side < ts_view_count_sides(view); side++) {
        const guint task = find_task(view, side, name);
        const TsRange range =
            is_of_selection ? ts_view_get_selection(view, side) : ts_view_get_range(view, side);
        has_task |= task != TS_NO_TASK;
        is_shown |= task != TS_NO_TASK && ts_view_show_path(view, side, task, range);
    }
    if (!has_task)
        return ts_fail(error, TS_ERROR_USAGE, _("No task matches “%s”"), name);
    return is_shown || ts_fail(error, TS_ERROR_USAGE, _("The task did not live in that range"));
}

static TsTarget find_slice(TsView *view, TsSide side, const char *glob)
{
    TsTrace *trace = ts_view_get_trace(view, side);
    const TsRange visible = ts_view_get_range(view, side);
    g_autoptr(TsQuery) query = ts_view_new_query(view, side);
    ts_query_set_range(query, trace, visible.begin, visible.end);
    g_autoptr(TsBulkArray) slices = ts_select_slices(trace, query, glob, NULL);
    const TsMarkerSlice *longest = ts_first_slice_with_path(slices);
    return longest ? ts_marker_slice_target(longest) : TS_NO_TARGET;
}

/* In each trace that has such a slice. Unless the range is kept, it is what a click on the slice's row does. */
static gboolean show_slice_path(TsView *view, const char *glob, gboolean keeps_range, GError **error)
{
    TsTarget targets[TS_N_SIDES] = {TS_NO_TARGET, TS_NO_TARGET};
    gboolean is_shown = FALSE;
    for (TsSide side = 0; side < ts_view_count_sides(view); side++) {
        const TsTarget target = targets[side] = find_slice(view, side, glob);
        is_shown |= target.task != TS_NO_TASK && ts_view_show_path(view, side, target.task, target.range);
    }
    if (!is_shown)
        return ts_fail(error, TS_ERROR_USAGE, _("No thread has a slice that matches “%s” in the range"), glob);
    if (!keeps_range)
        ts_view_show_targets(view, targets, NULL);
    return TRUE;
}

static gboolean select_range(TsView *view, const char *text, GError **error)
{
    const gint64 start = ts_trace_schedule(ts_view_get_trace(view, TS_SIDE_A))->begin;
    g_auto(GStrv) times = g_strsplit(text, ",", -1);
    TsRange range;
    if (g_strv_length(times) != 2)
        return ts_fail(error, TS_ERROR_USAGE, _("--select takes two times, such as +1s,+1.2s"));
    if (!ts_parse_time(times[0], start, &range.begin, error) ||
        !ts_parse_time(times[1], start, &range.end, error))
        return FALSE;
    ts_view_set_selection(view, TS_SIDE_A, range);
    return TRUE;
}

static gboolean bring_out(const Request *request, TsView *view, gboolean has_range, GError **error)
{
    const char *slice = option(request, "path-slice");
    const char *picked = option(request, "pick");
    const char *selection = option(request, "select");
    const char *task = option(request, "path");
    return (!slice || show_slice_path(view, slice, has_range, error)) &&
           (!picked || pick(view, picked, error)) && (!selection || select_range(view, selection, error)) &&
           (!task || show_task_path(view, task, selection != NULL, error));
}

static gboolean set_lane_options(const Request *request, TsView *view, GError **error)
{
    for (const TsOptionSpec *spec = ts_lane_options(); spec->name; spec++)
        if (option(request, spec->name) &&
            !ts_view_set_option(view, spec->name, option(request, spec->name), error))
            return FALSE;
    return TRUE;
}

static void append_numbers(GString *list, const char *kind, const GArray *ranges)
{
    for (guint i = 0; ranges && i < ranges->len; i++) {
        const TsNumberRange range = g_array_index(ranges, TsNumberRange, i);
        g_string_append_printf(list, ",%s:%" G_GINT64_FORMAT, kind, range.first);
        if (range.last > range.first)
            g_string_append_printf(list, "-%" G_GINT64_FORMAT, range.last);
    }
}

/* The filters are other spellings of items in --lanes. NULL if none of them was given. */
static char *list_lanes(const char *lanes, const TsQuery *query)
{
    if (!lanes && !query->cpus && !ts_query_filters_tasks(query))
        return NULL;
    GString *list = g_string_new(lanes ? lanes : "default");
    append_numbers(list, "cpu", query->cpus);
    append_numbers(list, "tid", query->tids);
    if (query->comm)
        g_string_append_printf(list, ",task:%s", query->comm);
    append_numbers(list, "pid", query->pids);
    if (query->cgroup)
        g_string_append_printf(list, ",cgroup:%s", query->cgroup);
    return g_string_free(list, FALSE);
}

static TsPicture *new_timeline(const Request *request, TsView *view, GError **error)
{
    const TsSchedule *schedule = ts_trace_schedule(ts_view_get_trace(view, TS_SIDE_A));
    g_autoptr(TsQuery) query =
        ts_arguments_query(request->arguments, ts_view_get_trace(view, TS_SIDE_A), error);
    if (!query || !set_lane_options(request, view, error) || !pair_traces(request, view, error))
        return NULL;
    const gboolean has_range = query->range.begin > schedule->begin || query->range.end < schedule->end;
    if (has_range)
        ts_view_set_range(view, TS_SIDE_A, query->range);
    if (!bring_out(request, view, has_range, error))
        return NULL;
    ts_warn_of_unknown_members(ts_view_get_trace(view, TS_SIDE_A), query);
    g_autofree char *lanes = list_lanes(option(request, "lanes"), query);
    TsPictureOptions options = request->picture;
    options.lanes = lanes;
    return ts_picture_new_timeline(view, &options);
}

static TsPicture *new_charts(const Request *request, TsView *view, GError **error)
{
    ts_view_share_options(view, ts_arguments_options(request->arguments));
    g_autoptr(GPtrArray) charts =
        request->report == &comparison
            ? ts_export_comparison(request->arguments, view, request->row, error)
            : ts_export_charts(request->arguments, request->report, view, request->row, error);
    return charts ? ts_picture_new_charts(charts, &request->picture) : NULL;
}

static gboolean choose_format(Request *request, GError **error)
{
    const char *given = option(request, "format");
    g_autofree char *name = given ? g_strconcat(".", given, NULL) : g_strdup(request->output);
    return ts_picture_format_of(name, &request->format, error);
}

/* The files that the command names: traces and a saved view. */
static gboolean check_output(const Request *request, GError **error)
{
    const char *const named[] = {ts_arguments_operand(request->arguments, 0),
                                 ts_arguments_operand(request->arguments, 1), option(request, "view")};
    for (guint i = 0; i < G_N_ELEMENTS(named); i++)
        if (!ts_destination_check(&(TsDestination){request->output, (const char *const[]){named[i], NULL}},
                                  error))
            return FALSE;
    return TRUE;
}

/* Refuses what can be refused before a trace takes time to load. */
static gboolean check_request(Request *request, GError **error)
{
    TsOptions *options = ts_arguments_options(request->arguments);
    if (!request->output)
        return ts_fail(error, TS_ERROR_USAGE, _("Name the picture with -o FILE.png, .svg or .pdf"));
    if (option(request, "report") && !request->report)
        return ts_fail(error, TS_ERROR_USAGE,
                       _("There is no report “%s”; “timeslice report --help” lists them"),
                       option(request, "report"));
    if (request->row < 0 || (request->row > 0 && !request->report))
        return ts_fail(error, TS_ERROR_USAGE, _("--row counts the rows of --report, from 1"));
    if (option(request, "path") && option(request, "path-slice"))
        return ts_fail(error, TS_ERROR_USAGE, _("Give either --path or --path-slice"));
    return ts_options_check(options, own_options, error) && choose_format(request, error) &&
           (!request->report || ts_options_check(options, request->report->options, error)) &&
           check_output(request, error);
}

/* A picture takes 0 for "as it comes", so a 0 that was typed must reach it as a size to refuse. */
static int size_of(int typed)
{
    return typed == NOT_GIVEN ? 0 : typed == 0 ? -1 : typed;
}

static gboolean choose_size(Request *request, GError **error)
{
    TsPictureOptions *picture = &request->picture;
    const char *name = option(request, "size");
    if (name && (picture->width != NOT_GIVEN || picture->height != NOT_GIVEN || picture->scale != 1))
        return ts_fail(error, TS_ERROR_USAGE, _("--size takes the place of --width, --height and --scale"));
    picture->size = !name                         ? TS_SIZE_PIXELS
                    : g_str_equal(name, "column") ? TS_SIZE_COLUMN
                    : g_str_equal(name, "slide")  ? TS_SIZE_SLIDE
                                                  : TS_SIZE_TWO_COLUMNS;
    picture->width = size_of(picture->width);
    picture->height = size_of(picture->height);
    picture->scale = picture->scale == 0 ? -1 : picture->scale;
    return TRUE;
}

static gboolean export(Request *request, GError **error)
{
    g_autoptr(TsView) view = ts_view_new();
    request->picture.title = option(request, "title");
    request->picture.is_dark = g_strcmp0(option(request, "theme"), "dark") == 0;
    if (!check_request(request, error) || !choose_size(request, error) || !open_traces(request, view, error))
        return FALSE;
    g_autoptr(TsPicture) picture =
        request->report ? new_charts(request, view, error) : new_timeline(request, view, error);
    g_auto(GStrv) inputs = ts_view_list_inputs(view);
    const TsDestination destination = {request->output, (const char *const *)inputs};
    return picture && ts_picture_save(picture, request->format, &destination, NULL, error);
}

/* The report decides which options there are, so it is found before they are parsed. */
static const TsReport *find_report(int argc, char **argv)
{
    const char *name = "";
    for (int i = 1; i < argc; i++) {
        if (g_str_has_prefix(argv[i], "--report="))
            name = argv[i] + strlen("--report=");
        else if (g_str_equal(argv[i - 1], "--report"))
            name = argv[i];
    }
    return g_str_equal(name, comparison.name) ? &comparison : ts_report_find(name);
}

static TsExitStatus run(int argc, char **argv, GError **error)
{
    g_autoptr(TsArguments) arguments = ts_arguments_new(
        &export_command, TS_ARGUMENTS_LOAD | TS_ARGUMENTS_RANGE | TS_ARGUMENTS_FILTER | TS_ARGUMENTS_RUNS);
    Request request = {.arguments = arguments,
                       .picture = {.width = NOT_GIVEN, .height = NOT_GIVEN, .scale = 1},
                       .report = find_report(argc, argv)};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request.output,
         N_("The picture to write, or - for standard output"), "FILE.png|svg|pdf"},
        {"width", 0, 0, G_OPTION_ARG_INT, &request.picture.width,
         N_("1600 for a timeline and 800 for charts, unless given"), "PX"},
        {"height", 0, 0, G_OPTION_ARG_INT, &request.picture.height,
         N_("As much as the rows need, unless given"), "PX"},
        {"scale", 0, 0, G_OPTION_ARG_DOUBLE, &request.picture.scale,
         N_("Enlarge everything; 2 suits a dense screen"), "FACTOR"},
        {"row", 0, 0, G_OPTION_ARG_INT, &request.row, N_("With --report, the charts of this row"), "N"},
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_add_main_entries(ts_arguments_context(arguments), entries, GETTEXT_PACKAGE);
    g_option_context_set_description(ts_arguments_context(arguments),
                                     _("A saved view may stand in the place of TRACE.\n"));
    ts_arguments_add_options(arguments, own_options);
    ts_arguments_add_options(arguments, request.report ? request.report->options : ts_lane_options());
    const gboolean is_done = ts_arguments_parse(arguments, argc, argv, 1, 2, error) && export(&request, error);
    g_free(request.output);
    return is_done ? TS_EXIT_DONE : TS_EXIT_UNUSABLE;
}

static const TsCommand export_command = {"export", "TRACE [TRACE] -o FILE",
                                         N_("Draw the timeline or a chart as PNG, SVG or PDF"),
                                         TS_COMMAND_EXPORT, run};
TS_REGISTER(ts_command_register, export_command)
