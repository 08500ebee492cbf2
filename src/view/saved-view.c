/* Reading a saved view, and applying it. */
#include "view/saved-view.h"

#include "base/error.h"
#include "view/shown-page.h"
#include "view/view-format.h"
#include "view/view-options.h"
#include "view/view-runs.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdio.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define LARGEST_FILE (16 << 20)

struct TsSavedView {
    GKeyFile *file;
    char *paths[TS_N_SIDES];
    GStrv runs[TS_N_SIDES];
};

/* Reading. */

gboolean ts_saved_view_sniff(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return FALSE;
    char start[1024] = "";
    FILE *file = fopen(path, "rbe");
    if (file) {
        start[fread(start, 1, sizeof start - 1, file)] = '\0';
        fclose(file);
    }
    return g_str_has_suffix(path, TS_VIEW_SUFFIX) ||
           g_regex_match_simple("^(" BYTE_ORDER_MARK ")?\\[" MAIN_GROUP "\\]", start,
                                G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

void ts_saved_view_free(TsSavedView *saved)
{
    g_key_file_unref(saved->file);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        g_free(saved->paths[side]);
        g_strfreev(saved->runs[side]);
    }
    g_free(saved);
}

static char *decode_path(const char *escaped, const char *folder)
{
    g_autofree char *unescaped = g_uri_unescape_string(escaped, NULL);
    g_autofree char *base = g_canonicalize_filename(folder, NULL);
    return g_canonicalize_filename(unescaped ? unescaped : escaped, base);
}

static char *read_path(GKeyFile *file, const char *group, const char *folder)
{
    g_autofree char *escaped = g_key_file_get_string(file, group, "Path", NULL);
    return escaped && *escaped ? decode_path(escaped, folder) : NULL;
}

static GStrv read_runs(GKeyFile *file, const char *group, const char *folder)
{
    gsize n = 0;
    g_auto(GStrv) escaped = g_key_file_get_string_list(file, group, "Runs", &n, NULL);
    GStrv runs = n > 1 ? g_new0(char *, n + 1) : NULL;
    for (gsize i = 0; runs && i < n; i++)
        runs[i] = decode_path(escaped[i], folder);
    return runs;
}

/* FALSE only if the key is there and is not two times. `range` is left alone if it is absent. */
static gboolean read_range(GKeyFile *file, const char *group, const char *key, TsRange *range)
{
    if (!g_key_file_has_key(file, group, key, NULL))
        return TRUE;
    gsize n = 0;
    g_auto(GStrv) times = g_key_file_get_string_list(file, group, key, &n, NULL);
    return n == 2 &&
           g_ascii_string_to_signed(times[0], 10, -TS_TIME_LIMIT, TS_TIME_LIMIT, &range->begin, NULL) &&
           g_ascii_string_to_signed(times[1], 10, range->begin, TS_TIME_LIMIT, &range->end, NULL);
}

static gboolean check_file(const TsSavedView *saved, GError **error)
{
    const int version = g_key_file_get_integer(saved->file, MAIN_GROUP, "Version", NULL);
    if (version < 1)
        return ts_fail(error, TS_ERROR_INPUT, _("It is not a saved view"));
    if (version > VERSION)
        return ts_fail(error, TS_ERROR_INPUT, _("It is a view of version %d, which needs a newer Timeslice"),
                       version);
    if (!saved->paths[TS_SIDE_A])
        return ts_fail(error, TS_ERROR_INPUT, _("The view names no trace"));
    TsRange range;
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        if (!read_range(saved->file, side_groups[side], "Range", &range) ||
            !read_range(saved->file, side_groups[side], "Selection", &range) ||
            !read_range(saved->file, side_groups[side], "Highlight", &range) ||
            !read_range(saved->file, side_groups[side], "CriticalPathRange", &range))
            return ts_fail(error, TS_ERROR_INPUT, _("A range in [%s] is not two rising times in nanoseconds"),
                           side_groups[side]);
    return TRUE;
}

/* GKeyFile takes the spaces at a line's end for a part of its value. */
static GString *trim_lines(const char *text, gsize length)
{
    GString *trimmed = g_string_sized_new(length);
    for (gsize i = 0; i <= length; i++) {
        const gboolean is_line_end = i == length || text[i] == '\n' || text[i] == '\r';
        while (is_line_end && trimmed->len && strchr(" \t", trimmed->str[trimmed->len - 1]))
            g_string_truncate(trimmed, trimmed->len - 1);
        g_string_append_c(trimmed, is_line_end ? '\n' : text[i]);
    }
    return trimmed;
}

TsSavedView *ts_saved_view_parse(const char *text, gsize length, const char *folder, GError **error)
{
    const gsize mark = strlen(BYTE_ORDER_MARK);
    const gsize skipped = length >= mark && memcmp(text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    g_autoptr(TsSavedView) saved = g_new0(TsSavedView, 1);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GString) trimmed = trim_lines(text + skipped, length - skipped);
    saved->file = g_key_file_new();
    if (!g_utf8_validate_len(text, length, NULL) ||
        !g_key_file_load_from_data(saved->file, trimmed->str, trimmed->len, G_KEY_FILE_NONE, &cause)) {
        ts_fail(error, TS_ERROR_INPUT, "%s", cause ? cause->message : _("It is not a saved view"));
        return NULL;
    }
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        saved->paths[side] = read_path(saved->file, side_groups[side], folder);
        saved->runs[side] = saved->paths[side] ? read_runs(saved->file, side_groups[side], folder) : NULL;
    }
    return check_file(saved, error) ? g_steal_pointer(&saved) : NULL;
}

TsSavedView *ts_saved_view_read(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return NULL;
    const gsize length = g_mapped_file_get_length(file);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real_folder = realpath(folder, NULL);
    g_autofree char *name = g_filename_display_name(path);
    TsSavedView *saved = NULL;
    if (length == 0 || length > LARGEST_FILE)
        ts_fail(error, TS_ERROR_INPUT, _("It is not a saved view"));
    else
        saved = ts_saved_view_parse(g_mapped_file_get_contents(file), length,
                                    real_folder ? real_folder : folder, error);
    if (!saved)
        g_prefix_error(error, "%s: ", name);
    return saved;
}

const char *ts_saved_view_trace_path(const TsSavedView *saved, TsSide side)
{
    return saved->paths[side];
}

const char *const *ts_saved_view_run_paths(const TsSavedView *saved, TsSide side)
{
    return (const char *const *)saved->runs[side];
}

/* Applying. */

static GStrv read_list(GKeyFile *file, const char *group, const char *key)
{
    GStrv list = g_key_file_get_string_list(file, group, key, NULL, NULL);
    return list ? list : g_new0(char *, 1);
}

/* What follows the number in "48 cpu:1". */
static const char *after_number(const char *entry)
{
    const char *space = strchr(entry, ' ');
    return space ? space + 1 : "";
}

static void apply_row_entry(TsRowSettings *settings, RowList list, const char *entry)
{
    const double number = g_ascii_strtod(entry, NULL);
    if (list == EXPANDED || list == COLLAPSED) {
        ts_row_settings_edit(settings, entry)->expanded = ts_choice_of(list == EXPANDED);
    } else if (list == SHOWN || list == HIDDEN) {
        ts_row_settings_edit(settings, entry)->shown = ts_choice_of(list == SHOWN);
    } else if (list == LANES_ON || list == LANES_OFF) {
        ts_row_settings_switch(settings, entry, list == LANES_ON);
    } else if (list == HEIGHTS && number > 0) {
        ts_row_settings_edit(settings, after_number(entry))->height =
            (int)CLAMP(number, TS_MIN_ROW_HEIGHT, TS_MAX_ROW_HEIGHT);
    } else if (list == RANKS && isfinite(number)) {
        TsRowSetting *setting = ts_row_settings_edit(settings, after_number(entry));
        setting->has_rank = TRUE;
        setting->rank = number;
    }
}

/* A lane that has a height or a place of its own was in sight, even if it no longer is by default. */
static void keep_arranged_lane(gpointer key, gpointer value, gpointer settings)
{
    TsRowSetting *setting = value;
    const char *slash = strrchr(key, '/');
    if (slash && strchr(key, ':') && (setting->height || setting->has_rank) &&
        setting->shown == TS_CHOICE_UNSET && ts_row_settings_get_switch(settings, slash + 1) == TS_CHOICE_UNSET)
        setting->shown = TS_CHOICE_YES;
}

static void apply_rows(GKeyFile *file, TsView *view)
{
    ts_view_reset_rows(view);
    TsRowSettings *settings = view->settings;
    for (RowList list = 0; list < N_LISTS; list++) {
        g_auto(GStrv) entries = read_list(file, ROWS_GROUP, list_keys[list]);
        for (char **entry = entries; *entry; entry++)
            apply_row_entry(settings, list, *entry);
    }
    g_auto(GStrv) pinned = read_list(file, ROWS_GROUP, "Pinned");
    for (char **key = pinned; *key; key++)
        ts_row_settings_pin(settings, *key, TRUE);
    g_auto(GStrv) tasks = read_list(file, ROWS_GROUP, "Tasks");
    for (char **key = tasks; *key; key++)
        g_ptr_array_add(settings->listed, g_strdup(*key));
    settings->omits_defaults = g_key_file_get_boolean(file, ROWS_GROUP, "OmitDefaultLanes", NULL);
    if (!settings->omits_defaults)
        g_hash_table_foreach(settings->rows, keep_arranged_lane, settings);
    ts_view_emit(view, TS_CHANGED_ROWS);
}

/* The kernel may cut a name just after a space, which the line's end then loses. */
static gboolean is_saved_as(const TsTask *task, const char *name)
{
    if (!g_str_has_prefix(task->name, name))
        return FALSE;
    const char *rest = task->name + strlen(name);
    return !rest[strspn(rest, " ")];
}

/* `time` chooses among the tasks that have had one number. */
static guint read_task(GKeyFile *file, const char *group, const char *key, TsTrace *trace, gint64 time)
{
    g_autofree char *name = g_key_file_get_string(file, group, key, NULL);
    if (!name)
        return TS_NO_TASK;
    g_autofree char *tid_key = g_strconcat(key, "Tid", NULL);
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsTask *task =
        ts_schedule_find_task(schedule, g_key_file_get_integer(file, group, tid_key, NULL), time);
    if (task && is_saved_as(task, name))
        return task->index;
    for (guint i = 0; i < schedule->n_tasks; i++)
        if (is_saved_as(schedule->tasks[i], name))
            return ts_trace_busiest_named(trace, schedule->tasks[i]->name);
    return TS_NO_TASK;
}

static void apply_path(GKeyFile *file, TsView *view, TsSide side)
{
    TsTrace *trace = view->sides[side].trace;
    TsRange range = {0};
    read_range(file, side_groups[side], "CriticalPathRange", &range);
    range = ts_range_shift(range, ts_trace_extent(trace).begin);
    const guint task = read_task(file, side_groups[side], "CriticalPath", trace, range.begin);
    if (task == TS_NO_TASK || !ts_view_show_path(view, side, task, range))
        ts_view_close_path(view, side);
}

static void apply_ranges(GKeyFile *file, TsView *view)
{
    TsRange ranges[TS_N_SIDES] = {0};
    for (TsSide side = 0; side < ts_view_count_sides(view); side++) {
        const gint64 start = ts_trace_extent(view->sides[side].trace).begin;
        TsRange range = ts_range_shift(ts_view_get_bounds(view, side), -start);
        read_range(file, side_groups[side], "Range", &range);
        ranges[side] = ts_range_shift(range, start);
    }
    ts_view_set_ranges(view, ranges);
}

static void apply_side(GKeyFile *file, TsView *view, TsSide side)
{
    const char *group = side_groups[side];
    const gint64 start = ts_trace_extent(view->sides[side].trace).begin;
    TsRange range = {0};
    if (g_key_file_has_key(file, group, "Selection", NULL) && read_range(file, group, "Selection", &range))
        ts_view_set_selection(view, side, ts_range_shift(range, start));
    if (g_key_file_has_key(file, group, "Highlight", NULL) && read_range(file, group, "Highlight", &range))
        ts_view_set_highlight(view, side, ts_range_shift(range, start));
    const guint picked = read_task(file, group, "Picked", view->sides[side].trace, start);
    if (picked != TS_NO_TASK)
        ts_view_pick(view, side, picked);
    apply_path(file, view, side);
    g_array_set_size(view->sides[side].markers, 0);
    g_auto(GStrv) markers = read_list(file, group, "Markers");
    for (char **entry = markers; *entry; entry++)
        ts_view_add_marker(view, side, ts_time_add(start, g_ascii_strtoll(*entry, NULL, 10)),
                           after_number(*entry));
    ts_view_emit(view, TS_CHANGED_MARKERS);
}

static void apply_pairing(GKeyFile *file, TsView *view)
{
    g_autofree char *name = g_key_file_get_string(file, MAIN_GROUP, "Arrangement", NULL);
    for (TsArrangement arrangement = 0; arrangement < G_N_ELEMENTS(arrangements); arrangement++)
        if (g_strcmp0(name, arrangements[arrangement]) == 0)
            ts_view_set_arrangement(view, arrangement);
    ts_view_set_linked(view, !g_key_file_has_key(file, MAIN_GROUP, "Linked", NULL) ||
                                 g_key_file_get_boolean(file, MAIN_GROUP, "Linked", NULL));
    ts_view_set_overlaid(view, g_key_file_get_boolean(file, MAIN_GROUP, "Overlaid", NULL));
    ts_view_set_offset(view,
                       ts_time_add(start_offset(view), g_key_file_get_int64(file, MAIN_GROUP, "Offset", NULL)));
}

static gboolean apply_options(GKeyFile *file, TsView *view, GError **error)
{
    gboolean is_whole = TRUE;
    for (const TsOptionSpec *spec = ts_lane_options(); spec->name; spec++) {
        g_autofree char *value = g_key_file_get_string(file, OPTIONS_GROUP, spec->name, NULL);
        is_whole &= ts_view_set_option(view, spec->name, value, is_whole ? error : NULL);
    }
    return is_whole;
}

gboolean ts_saved_view_apply(const TsSavedView *saved, TsView *view, GError **error)
{
    g_autofree char *filter = g_key_file_get_string(saved->file, MAIN_GROUP, "Filter", NULL);
    g_autofree char *page = g_key_file_get_string(saved->file, MAIN_GROUP, "Page", NULL);
    ts_view_begin_change(view);
    ts_view_clear_selection(view);
    ts_view_set_filter(view, filter);
    for (TsPickKind kind = 0; kind < TS_N_PICK_KINDS; kind++) {
        g_auto(GStrv) keys = read_list(saved->file, MAIN_GROUP, pick_keys[kind]);
        ts_view_set_event_picks(view, kind, (const char *const *)keys);
    }
    if (page)
        ts_view_set_page(view, page);
    apply_rows(saved->file, view);
    apply_pairing(saved->file, view);
    apply_ranges(saved->file, view);
    for (TsSide side = 0; side < ts_view_count_sides(view); side++)
        ts_view_pick(view, side, TS_NO_TASK);
    /* A goes last, as it leads while the sides are linked. */
    for (guint side = ts_view_count_sides(view); side-- > 0;)
        apply_side(saved->file, view, side);
    const gboolean is_whole = apply_options(saved->file, view, error);
    ts_view_end_change(view, NULL);
    return is_whole;
}
