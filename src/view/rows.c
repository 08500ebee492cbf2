/* Reading and changing the view's rows. */
#include "base/ordering.h"
#include "view/view-private.h"

static const GArray *rows_of(TsView *view, guint pane)
{
    return ts_view_layout(view)->panes[MIN(pane, TS_N_SIDES - 1)];
}

guint ts_view_count_panes(TsView *view)
{
    return view->arrangement == TS_ARRANGE_INTERLEAVED ? 1 : MAX(ts_view_count_sides(view), 1);
}

guint ts_view_count_rows(TsView *view, guint pane)
{
    return rows_of(view, pane)->len;
}

const TsRow *ts_view_get_row(TsView *view, guint pane, guint index)
{
    const GArray *rows = rows_of(view, pane);
    return index < rows->len ? &g_array_index(rows, TsRow, index) : NULL;
}

int ts_view_get_height(TsView *view, guint pane)
{
    const TsRow *last = ts_view_get_row(view, pane, ts_view_count_rows(view, pane) - 1);
    return last ? last->y + last->height : 0;
}

int ts_view_get_fixed_height(TsView *view, guint pane)
{
    int height = 0;
    const TsRow *row;
    for (guint i = 0; (row = ts_view_get_row(view, pane, i)) && row->kind == TS_ROW_PATH; i++)
        height += row->height;
    return height;
}

guint ts_view_row_at(TsView *view, guint pane, double y)
{
    const GArray *rows = rows_of(view, pane);
    if (y < 0 || y >= ts_view_get_height(view, pane))
        return TS_NO_ROW;
    return TS_BISECT(i, 1, rows->len, g_array_index(rows, TsRow, i).y <= y) - 1;
}

guint ts_view_find_row(TsView *view, guint pane, TsSide side, const char *key)
{
    const GArray *rows = rows_of(view, pane);
    for (guint i = 0; i < rows->len; i++) {
        const TsRow *row = &g_array_index(rows, TsRow, i);
        if (row->side == side && g_str_equal(row->key, key))
            return i;
    }
    return TS_NO_ROW;
}

const char *ts_view_owner_key(TsView *view, TsSide side, TsSubject subject)
{
    TsTrace *trace = view->sides[side].trace;
    const TsOutline *outline = trace ? ts_trace_peek_layer(trace, &ts_outline_layer) : NULL;
    if (outline && subject.task != TS_NO_TASK)
        return outline->tasks[subject.task].key;
    return outline && subject.cpu < ts_trace_schedule(trace)->n_cpus ? outline->cpus[subject.cpu].key : NULL;
}

void ts_view_set_expanded(TsView *view, const char *key, gboolean is_expanded)
{
    ts_row_settings_edit(view->settings, key)->expanded = ts_choice_of(is_expanded);
    ts_view_emit(view, TS_CHANGED_ROWS);
}

static gboolean is_heading_key(const char *key)
{
    return g_str_equal(key, TS_TASKS_KEY) || g_str_equal(key, TS_CGROUPS_KEY) ||
           g_str_has_prefix(key, "cluster:") || g_str_has_prefix(key, "node:");
}

void ts_view_set_pinned(TsView *view, const char *key, gboolean is_pinned)
{
    if (is_heading_key(key) || g_str_equal(key, TS_PATH_KEY))
        return;
    ts_row_settings_pin(view->settings, key, is_pinned);
    ts_view_emit(view, TS_CHANGED_ROWS);
}

void ts_view_set_hidden(TsView *view, const char *key, gboolean is_hidden)
{
    ts_row_settings_edit(view->settings, key)->shown = ts_choice_of(!is_hidden);
    ts_view_emit(view, TS_CHANGED_ROWS);
}

static void move_pinned(GPtrArray *pinned, const char *key, const char *target)
{
    guint from = 0;
    guint to = 0;
    g_ptr_array_find_with_equal_func(pinned, key, g_str_equal, &from);
    g_ptr_array_find_with_equal_func(pinned, target, g_str_equal, &to);
    g_ptr_array_insert(pinned, to, g_ptr_array_steal_index(pinned, from));
}

/* Halfway from `target` to the next of its parent's rows in the direction of `step`. */
static double rank_beyond(const GArray *rows, const TsRow *target, int step)
{
    double gap = 1;
    TS_FOR_EACH (const TsRow, row, rows) {
        const double distance = (row->rank - target->rank) * step;
        if (distance > 0 && g_str_equal(row->parent_key, target->parent_key))
            gap = MIN(gap, distance);
    }
    return target->rank + step * gap / 2;
}

gboolean ts_view_move_row(TsView *view, guint pane, guint from, guint to)
{
    const TsRow *row = ts_view_get_row(view, pane, from);
    const TsRow *target = ts_view_get_row(view, pane, to);
    if (!row || !target || row->kind == TS_ROW_PATH || target->kind == TS_ROW_PATH)
        return FALSE;
    if (row->is_pinned != target->is_pinned || g_str_equal(row->key, target->key) ||
        !g_str_equal(row->parent_key, target->parent_key))
        return FALSE;
    if (row->is_pinned) {
        move_pinned(view->settings->pinned, row->key, target->key);
    } else {
        TsRowSetting *setting = ts_row_settings_edit(view->settings, row->key);
        setting->has_rank = TRUE;
        setting->rank = rank_beyond(rows_of(view, pane), target, to > from ? 1 : -1);
    }
    ts_view_emit(view, TS_CHANGED_ROWS);
    return TRUE;
}

static void count_hidden(gpointer key, gpointer setting, gpointer count)
{
    *(guint *)count += ((const TsRowSetting *)setting)->shown == TS_CHOICE_NO;
}

guint ts_view_count_hidden(TsView *view)
{
    guint count = 0;
    g_hash_table_foreach(view->settings->rows, count_hidden, &count);
    return count;
}

static void show_hidden(gpointer key, gpointer value, gpointer data)
{
    TsRowSetting *setting = value;
    if (setting->shown == TS_CHOICE_NO)
        setting->shown = TS_CHOICE_UNSET;
}

void ts_view_show_hidden(TsView *view)
{
    g_hash_table_foreach(view->settings->rows, show_hidden, NULL);
    ts_view_emit(view, TS_CHANGED_ROWS);
}

void ts_view_reset_rows(TsView *view)
{
    ts_row_settings_free(view->settings);
    view->settings = ts_row_settings_new();
    ts_view_emit(view, TS_CHANGED_ROWS);
}

void ts_view_search_rows(TsView *view, const char *text)
{
    g_autofree char *before = view->search;
    view->search = text && *text ? g_strdup(text) : NULL;
    if (g_strcmp0(before, view->search) != 0)
        ts_view_emit(view, TS_CHANGED_ROWS);
}

const char *ts_view_get_search(TsView *view)
{
    return view->search;
}

static gboolean is_named_exactly(const TsRow *row, const char *text)
{
    gint64 tid;
    if (row->kind == TS_ROW_TASK && g_ascii_string_to_signed(text, 10, 0, G_MAXINT32, &tid, NULL))
        return row->owner.tid == tid;
    return g_ascii_strcasecmp(row->title, text) == 0;
}

/* Rows that are only there as the parents of a match come before it, and a whole name beats a part of one. */
guint ts_view_find_best_row(TsView *view, guint pane)
{
    const char *text = view->search ? view->search : "";
    guint first_leaf = TS_NO_ROW;
    const TsRow *row;
    for (guint i = 0; (row = ts_view_get_row(view, pane, i)); i++) {
        const TsRow *next = ts_view_get_row(view, pane, i + 1);
        if ((row->kind == TS_ROW_GROUP && !row->owner.cgroup) || row->kind == TS_ROW_PATH)
            continue;
        if (is_named_exactly(row, text))
            return i;
        if (first_leaf == TS_NO_ROW &&
            (g_str_match_string(text, row->title, FALSE) || !next || next->depth <= row->depth))
            first_leaf = i;
    }
    return first_leaf;
}
