/* Writing a saved view. */
#include "view/saved-view.h"

#include "base/saving.h"
#include "view/shown-page.h"
#include "view/view-format.h"
#include "view/view-options.h"
#include "view/view-runs.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static char *relative_path(const char *path, const char *folder)
{
    g_autofree char *real_path = realpath(path, NULL);
    g_autofree char *real_folder = realpath(folder, NULL);
    g_autofree char *absolute = g_canonicalize_filename(real_path ? real_path : path, NULL);
    g_autoptr(GFile) target = g_file_new_for_path(absolute);
    g_autoptr(GFile) base = g_file_new_for_path(real_folder ? real_folder : folder);
    g_autoptr(GString) way_up = g_string_new("");
    while (!g_file_equal(target, base) && !g_file_has_prefix(target, base)) {
        g_autoptr(GFile) child = base;
        base = g_file_get_parent(child);
        g_string_append(way_up, "../");
    }
    g_autofree char *way_down = g_file_get_relative_path(base, target);
    return g_strconcat(way_up->str, way_down ? way_down : ".", NULL);
}

static char *encode_path(const char *path, const char *folder)
{
    g_autofree char *relative = relative_path(path, folder);
    /* A space at the line's end would not be read back. */
    const char *kept = g_str_has_suffix(relative, " ") ? G_URI_RESERVED_CHARS_ALLOWED_IN_PATH
                                                       : G_URI_RESERVED_CHARS_ALLOWED_IN_PATH " ";
    return g_uri_escape_string(relative, kept, TRUE);
}

static void write_list(GKeyFile *file, const char *group, const char *key, const GPtrArray *list)
{
    if (list->len > 0)
        g_key_file_set_string_list(file, group, key, (const char *const *)list->pdata, list->len);
}

static void write_range(GKeyFile *file, const char *group, const char *key, TsRange range, gint64 start)
{
    range = ts_range_shift(range, -start);
    g_autofree char *text =
        g_strdup_printf("%" G_GINT64_FORMAT ";%" G_GINT64_FORMAT ";", range.begin, range.end);
    g_key_file_set_value(file, group, key, text);
}

/* A task is saved by name under `key`, and by number under `key` with "Tid" after it. */
static void write_task(GKeyFile *file, const char *group, const char *key, TsTrace *trace, guint index)
{
    const TsTask *task = ts_trace_schedule(trace)->tasks[index];
    g_autofree char *tid_key = g_strconcat(key, "Tid", NULL);
    g_key_file_set_string(file, group, key, task->name);
    g_key_file_set_integer(file, group, tid_key, task->tid);
}

static void write_side(GKeyFile *file, const char *group, const TsViewSide *side, gboolean is_adrift,
                       const char *folder)
{
    const TsRange extent = ts_trace_extent(side->trace);
    g_autofree char *path = encode_path(ts_trace_path(side->trace), folder);
    g_key_file_set_string(file, group, "Path", path);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; side->runs && i < side->runs->len; i++)
        g_ptr_array_add(runs, encode_path(((const TsRunDigest *)side->runs->pdata[i])->path, folder));
    write_list(file, group, "Runs", runs);
    if (is_adrift || side->range.begin > extent.begin || side->range.end < extent.end)
        write_range(file, group, "Range", side->range, extent.begin);
    const TsAttention *attention = &side->attention;
    if (attention->selection.begin != TS_NO_TIME)
        write_range(file, group, "Selection", attention->selection, extent.begin);
    else if (attention->cursor != TS_NO_TIME)
        write_range(file, group, "Selection", (TsRange){attention->cursor, attention->cursor}, extent.begin);
    if (attention->highlight.begin != TS_NO_TIME)
        write_range(file, group, "Highlight", attention->highlight, extent.begin);
    if (side->picked != TS_NO_TASK)
        write_task(file, group, "Picked", side->trace, side->picked);
    if (side->path.task != TS_NO_TASK) {
        write_task(file, group, "CriticalPath", side->trace, side->path.task);
        write_range(file, group, "CriticalPathRange", side->path.range, extent.begin);
    }
    g_autoptr(GPtrArray) markers = g_ptr_array_new_with_free_func(g_free);
    TS_FOR_EACH (const TsMarker, marker, side->markers)
        g_ptr_array_add(markers,
                        g_strdup_printf("%" G_GINT64_FORMAT " %s", marker->time - extent.begin, marker->note));
    write_list(file, group, "Markers", markers);
}

static void collect_row(gpointer key, gpointer value, gpointer data)
{
    const TsRowSetting *setting = value;
    GPtrArray **lists = data;
    char rank[G_ASCII_DTOSTR_BUF_SIZE];
    if (setting->expanded != TS_CHOICE_UNSET)
        g_ptr_array_add(lists[setting->expanded == TS_CHOICE_YES ? EXPANDED : COLLAPSED], g_strdup(key));
    if (setting->shown != TS_CHOICE_UNSET)
        g_ptr_array_add(lists[setting->shown == TS_CHOICE_YES ? SHOWN : HIDDEN], g_strdup(key));
    if (setting->height)
        g_ptr_array_add(lists[HEIGHTS], g_strdup_printf("%d %s", setting->height, (const char *)key));
    if (setting->has_rank)
        g_ptr_array_add(lists[RANKS],
                        g_strconcat(g_ascii_dtostr(rank, sizeof rank, setting->rank), " ", key, NULL));
}

static void collect_switch(gpointer name, gpointer choice, gpointer data)
{
    GPtrArray **lists = data;
    g_ptr_array_add(lists[GPOINTER_TO_UINT(choice) == TS_CHOICE_YES ? LANES_ON : LANES_OFF], g_strdup(name));
}

static gint compare_strings(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void write_rows(GKeyFile *file, const TsRowSettings *settings)
{
    GPtrArray *lists[N_LISTS];
    for (RowList list = 0; list < N_LISTS; list++)
        lists[list] = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_foreach(settings->rows, collect_row, lists);
    g_hash_table_foreach(settings->switches, collect_switch, lists);
    write_list(file, ROWS_GROUP, "Pinned", settings->pinned);
    write_list(file, ROWS_GROUP, "Tasks", settings->listed);
    if (settings->omits_defaults)
        g_key_file_set_boolean(file, ROWS_GROUP, "OmitDefaultLanes", TRUE);
    for (RowList list = 0; list < N_LISTS; list++) {
        g_ptr_array_sort(lists[list], compare_strings);
        write_list(file, ROWS_GROUP, list_keys[list], lists[list]);
        g_ptr_array_unref(lists[list]);
    }
}

static void write_option(gpointer name, gpointer value, gpointer file)
{
    g_key_file_set_string(file, OPTIONS_GROUP, name, value);
}

gboolean ts_view_save(TsView *view, const char *path, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *folder = g_path_get_dirname(path);
    g_key_file_set_integer(file, MAIN_GROUP, "Version", VERSION);
    if (view->page)
        g_key_file_set_string(file, MAIN_GROUP, "Page", view->page);
    if (*ts_view_get_filter(view))
        g_key_file_set_string(file, MAIN_GROUP, "Filter", view->filter);
    for (TsPickKind kind = 0; kind < TS_N_PICK_KINDS; kind++)
        if (view->picks[kind])
            g_key_file_set_string_list(file, MAIN_GROUP, pick_keys[kind], ts_view_get_event_picks(view, kind),
                                       g_strv_length(view->picks[kind]));
    if (ts_view_count_sides(view) == TS_N_SIDES) {
        g_key_file_set_string(file, MAIN_GROUP, "Arrangement", arrangements[view->arrangement]);
        g_key_file_set_boolean(file, MAIN_GROUP, "Linked", view->is_linked);
        g_key_file_set_boolean(file, MAIN_GROUP, "Overlaid", view->is_overlaid);
        g_key_file_set_int64(file, MAIN_GROUP, "Offset", view->offset - start_offset(view));
    }
    for (TsSide side = 0; side < ts_view_count_sides(view); side++)
        write_side(file, side_groups[side], &view->sides[side], view->drift != 0, folder);
    write_rows(file, view->settings);
    g_hash_table_foreach(view->options, write_option, file);
    gsize length;
    g_autofree char *text = g_key_file_to_data(file, &length, NULL);
    g_auto(GStrv) inputs = ts_view_list_inputs(view);
    return ts_save_bytes(&(TsDestination){path, (const char *const *)inputs}, text, length, NULL, error);
}
