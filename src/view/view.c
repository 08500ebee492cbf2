/* The view's notices of change, and its traces, pick and markers. */
#include "view/view-private.h"

#include "base/work.h"
#include "compare/run-digest.h"

#include <glib/gi18n-lib.h>

G_DEFINE_FINAL_TYPE(TsView, ts_view, G_TYPE_OBJECT)

static guint changed_signal;

static void clear_marker(gpointer marker)
{
    g_free(((TsMarker *)marker)->note);
}

static void init_side(TsViewSide *side)
{
    *side = (TsViewSide){.range = {0, 1},
                         .attention = TS_NO_ATTENTION,
                         .picked = TS_NO_TASK,
                         .promoted = TS_NO_TASK,
                         .path = TS_NO_PATH,
                         .markers = TS_ARRAY_OF(TsMarker)};
    g_array_set_clear_func(side->markers, clear_marker);
}

static void clear_side(TsViewSide *side)
{
    g_clear_pointer(&side->picked_runs, ts_task_runs_unref);
    g_clear_pointer(&side->culprit_runs, ts_task_runs_unref);
    g_clear_pointer(&side->path_lane, ts_path_lane_unref);
    g_clear_pointer(&side->catalogue, ts_catalogue_unref);
    g_clear_pointer(&side->runs, g_ptr_array_unref);
    g_clear_pointer(&side->tints, g_array_unref);
    g_clear_pointer(&side->markers, g_array_unref);
    g_clear_pointer(&side->matches, ts_matches_unref);
    g_clear_error(&side->problem.error);
}

static void ts_view_finalize(GObject *object)
{
    TsView *view = TS_VIEW(object);
    ts_work_cancel(&view->loading);
    ts_work_cancel(&view->searching);
    ts_work_cancel(&view->finding_trigger);
    ts_work_cancel(&view->following);
    ts_work_cancel(&view->blaming);
    ts_work_cancel(&view->dropping);
    ts_view_stop_preparing(view);
    g_free(view->failure);
    g_clear_pointer(&view->layout, ts_layout_free);
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        clear_side(&view->sides[side]);
    ts_view_forget_places(view);
    ts_row_settings_free(view->settings);
    g_hash_table_unref(view->options);
    g_free(view->filter);
    for (TsPickKind kind = 0; kind < TS_N_PICK_KINDS; kind++)
        g_strfreev(view->picks[kind]);
    g_free(view->search);
    G_OBJECT_CLASS(ts_view_parent_class)->finalize(object);
}

static void ts_view_class_init(TsViewClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = ts_view_finalize;
    changed_signal = g_signal_new("changed", TS_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                  2, G_TYPE_UINT, G_TYPE_POINTER);
    g_signal_new("row-revealed", TS_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                 G_TYPE_UINT, G_TYPE_STRING);
}

static void ts_view_init(TsView *view)
{
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        init_side(&view->sides[side]);
    view->options = ts_options_new();
    view->settings = ts_row_settings_new();
    view->is_linked = TRUE;
}

TsView *ts_view_new(void)
{
    return g_object_new(TS_TYPE_VIEW, NULL);
}

void ts_view_begin_change(TsView *view)
{
    view->n_open_changes++;
}

/* The change stays open while the handlers run, so that theirs wait for the next round. */
void ts_view_end_change(TsView *view, gpointer origin)
{
    for (; view->n_open_changes == 1 && view->untold; origin = NULL) {
        const guint changes = view->untold;
        view->untold = 0;
        g_signal_emit(view, changed_signal, 0, changes, origin);
    }
    view->n_open_changes--;
}

void ts_view_emit(TsView *view, TsViewChanges changes)
{
    if (changes & (TS_CHANGED_TRACES | TS_CHANGED_OPTIONS))
        ts_work_cancel(&view->loading);
    if (changes & TS_CHANGED_TRACES) {
        ts_work_cancel(&view->searching);
        ts_view_stop_preparing(view);
        ts_view_forget_places(view);
        changes |= TS_CHANGED_INSPECTED;
    }
    if (changes & (TS_CHANGED_TRACES | TS_CHANGED_PATH))
        ts_work_cancel(&view->following);
    if (changes & (TS_CHANGED_TRACES | TS_CHANGED_PICK))
        ts_work_cancel(&view->blaming);
    if (changes & TS_CHANGED_ROWS) {
        g_clear_pointer(&view->layout, ts_layout_free);
        g_clear_pointer(&view->failure, g_free);
    }
    ts_view_begin_change(view);
    view->untold |= changes;
    ts_view_end_change(view, NULL);
}

static void copy_side(TsViewSide *copy, const TsViewSide *side)
{
    GArray *markers = copy->markers;
    *copy = *side;
    copy->catalogue = ts_catalogue_ref(side->catalogue);
    copy->runs = side->runs ? g_ptr_array_ref(side->runs) : NULL;
    copy->picked_runs = side->picked_runs ? ts_task_runs_ref(side->picked_runs) : NULL;
    copy->culprit_runs = side->culprit_runs ? ts_task_runs_ref(side->culprit_runs) : NULL;
    copy->path_lane = side->path_lane ? ts_path_lane_ref(side->path_lane) : NULL;
    copy->tints = g_array_ref(side->tints);
    copy->matches = side->matches ? ts_matches_ref(side->matches) : NULL;
    copy->problem.error = NULL;
    copy->markers = g_array_append_vals(markers, side->markers->data, side->markers->len);
    for (guint i = 0; i < markers->len; i++)
        g_array_index(markers, TsMarker, i).note = g_strdup(g_array_index(markers, TsMarker, i).note);
}

TsView *ts_view_copy(TsView *view)
{
    TsView *copy = ts_view_new();
    for (TsSide side = 0; side < ts_view_count_sides(view); side++)
        copy_side(&copy->sides[side], &view->sides[side]);
    g_hash_table_unref(copy->options);
    ts_row_settings_free(copy->settings);
    copy->options = ts_options_copy(view->options);
    copy->settings = ts_row_settings_copy(view->settings);
    copy->page = view->page;
    copy->colouring = view->colouring;
    copy->filter = g_strdup(view->filter);
    for (TsPickKind kind = 0; kind < TS_N_PICK_KINDS; kind++)
        copy->picks[kind] = g_strdupv(view->picks[kind]);
    copy->search = g_strdup(view->search);
    copy->arrangement = view->arrangement;
    copy->is_linked = view->is_linked;
    copy->is_overlaid = view->is_overlaid;
    copy->offset = view->offset;
    copy->drift = view->drift;
    return copy;
}

TsTrace *ts_view_get_trace(TsView *view, TsSide side)
{
    return view->sides[side].trace;
}

const TsColouring *ts_view_get_colouring(TsView *view)
{
    return &view->colouring;
}

char *ts_view_dup_title(TsView *view)
{
    TsTrace *a = view->sides[TS_SIDE_A].trace;
    TsTrace *b = view->sides[TS_SIDE_B].trace;
    return b ? g_strdup_printf(_("%s and %s"), ts_trace_title(a), ts_trace_title(b))
             : g_strdup(a ? ts_trace_title(a) : NULL);
}

GStrv ts_view_list_inputs(TsView *view)
{
    g_autoptr(GStrvBuilder) inputs = g_strv_builder_new();
    for (TsSide side = 0; side < ts_view_count_sides(view); side++) {
        TsTrace *trace = ts_view_get_trace(view, side);
        const TsText chosen = ts_store_blob(ts_trace_store(trace), TS_BLOB_CHOSEN_FILE);
        g_autofree char *name = g_strndup(chosen.bytes, chosen.length);
        g_autofree char *path = g_build_filename(ts_trace_path(trace), name, NULL);
        g_strv_builder_add(inputs, path);
        for (guint i = 0; view->sides[side].runs && i < view->sides[side].runs->len; i++)
            g_strv_builder_add(inputs, ((const TsRunDigest *)view->sides[side].runs->pdata[i])->path);
    }
    return g_strv_builder_end(inputs);
}

guint ts_view_count_sides(TsView *view)
{
    return (view->sides[TS_SIDE_A].trace != NULL) + (view->sides[TS_SIDE_B].trace != NULL);
}

gboolean ts_view_is_coupled(TsView *view)
{
    return view->is_linked && ts_view_count_sides(view) == TS_N_SIDES;
}

gboolean ts_view_shares_ruler(TsView *view)
{
    return view->arrangement == TS_ARRANGE_INTERLEAVED && ts_view_count_sides(view) == TS_N_SIDES;
}

static void place_pick(TsViewSide *side, guint task)
{
    if (side->picked != task) {
        g_clear_pointer(&side->picked_runs, ts_task_runs_unref);
        g_clear_pointer(&side->culprit_runs, ts_task_runs_unref);
    }
    side->picked = task;
}

static void carry_pick(TsView *view, TsSide side)
{
    const TsTask *task = ts_view_get_picked_task(view, side);
    TsViewSide *other = &view->sides[ts_other_side(side)];
    if (ts_view_is_coupled(view))
        place_pick(other, task ? ts_trace_busiest_named(other->trace, task->name) : TS_NO_TASK);
}

/* Makes B follow A, if it should, and reports everything that may have moved. */
static void couple(TsView *view, TsViewChanges changes)
{
    ts_view_refit_ranges(view);
    ts_view_begin_change(view);
    ts_view_set_attention(view, TS_SIDE_A, view->sides[TS_SIDE_A].attention);
    ts_view_emit(view, changes | TS_CHANGED_ARRANGEMENT | TS_CHANGED_RANGE);
    ts_view_end_change(view, NULL);
}

static void exchange_sides(TsView *view)
{
    const TsViewSide first = view->sides[TS_SIDE_A];
    view->sides[TS_SIDE_A] = view->sides[TS_SIDE_B];
    view->sides[TS_SIDE_B] = first;
    view->offset = -view->offset;
    view->drift = -view->drift;
}

static void colour_tasks(TsView *view)
{
    view->colouring = ts_colouring_of(view->sides[TS_SIDE_A].trace, view->sides[TS_SIDE_B].trace);
    for (TsSide side = 0; side < ts_view_count_sides(view); side++) {
        TsViewSide *own = &view->sides[side];
        g_clear_pointer(&own->tints, g_array_unref);
        own->tints = ts_list_task_tints(&view->colouring, own->trace);
    }
}

static const TsViewChanges new_traces =
    TS_CHANGED_TRACES | TS_CHANGED_ROWS | TS_CHANGED_PICK | TS_CHANGED_MARKERS | TS_CHANGED_MATCHES;

void ts_view_set_trace(TsView *view, TsSide side, TsTrace *trace)
{
    TsViewSide *own = &view->sides[side];
    const TsRange shown = view->sides[TS_SIDE_A].range;
    const gboolean showed_all = ts_range_length(shown) == ts_range_length(ts_view_get_bounds(view, TS_SIDE_A));
    TsCatalogue *catalogue = trace ? ts_catalogue_new(trace, view->options) : NULL;
    clear_side(own);
    init_side(own);
    own->trace = trace;
    own->catalogue = catalogue;
    view->page = NULL;
    if (trace)
        own->range = ts_trace_extent(trace);
    if (!view->sides[TS_SIDE_A].trace)
        exchange_sides(view);
    colour_tasks(view);
    view->offset = view->drift = 0;
    if (ts_view_count_sides(view) == TS_N_SIDES)
        ts_view_find_alignment(view, TS_ALIGN_START, NULL, &view->offset, NULL);
    if (showed_all || (trace && side == TS_SIDE_A))
        view->sides[TS_SIDE_A].range = ts_view_get_bounds(view, TS_SIDE_A);
    carry_pick(view, TS_SIDE_A);
    ts_view_begin_change(view);
    if (trace)
        ts_view_mark_trigger(view, view->sides[side].trace ? side : TS_SIDE_A);
    couple(view, new_traces);
    ts_view_end_change(view, NULL);
}

void ts_view_set_traces(TsView *view, TsTrace *a, TsTrace *b)
{
    ts_view_begin_change(view);
    ts_view_set_trace(view, TS_SIDE_B, NULL);
    if (view->sides[TS_SIDE_A].trace != a)
        ts_view_set_trace(view, TS_SIDE_A, a);
    if (b)
        ts_view_set_trace(view, TS_SIDE_B, b);
    ts_view_end_change(view, NULL);
}

void ts_view_swap(TsView *view)
{
    if (ts_view_count_sides(view) < TS_N_SIDES)
        return;
    exchange_sides(view);
    couple(view, new_traces);
}

guint ts_view_get_picked(TsView *view, TsSide side)
{
    return view->sides[side].picked;
}

const TsTask *ts_view_get_picked_task(TsView *view, TsSide side)
{
    const TsViewSide *own = &view->sides[side];
    return own->picked == TS_NO_TASK ? NULL : ts_trace_schedule(own->trace)->tasks[own->picked];
}

static gboolean is_on_screen(TsView *view, TsSide side, guint task)
{
    const guint pane = MIN(side, ts_view_count_panes(view) - 1);
    const TsRow *row;
    for (guint i = ts_view_row_at(view, pane, MAX(view->requested[pane].top, 0));
         (row = ts_view_get_row(view, pane, i)) && row->y + row->height / 2.0 < view->requested[pane].bottom;
         i++)
        if (row->kind == TS_ROW_TASK && row->side == side && row->owner.task == task)
            return TRUE;
    return FALSE;
}

void ts_view_pick(TsView *view, TsSide side, guint task)
{
    /* Rows must not move under the pointer that picks one of them. */
    const gboolean stays = task != TS_NO_TASK && view->layout && is_on_screen(view, side, task);
    const guint before[] = {view->sides[TS_SIDE_A].picked, view->sides[TS_SIDE_B].picked};
    place_pick(&view->sides[side], task);
    carry_pick(view, side);
    if (before[TS_SIDE_A] == view->sides[TS_SIDE_A].picked &&
        before[TS_SIDE_B] == view->sides[TS_SIDE_B].picked)
        return;
    for (TsSide each = 0; each < TS_N_SIDES && !stays; each++)
        view->sides[each].promoted = view->sides[each].picked;
    ts_view_emit(view, TS_CHANGED_PICK | TS_CHANGED_ROWS);
}

void ts_view_restore_pick(TsView *view, TsSide side, guint picked, guint promoted)
{
    TsViewSide *own = &view->sides[side];
    if (own->picked == picked && own->promoted == promoted)
        return;
    place_pick(own, picked);
    own->promoted = promoted;
    ts_view_emit(view, TS_CHANGED_PICK | TS_CHANGED_ROWS);
}

const GArray *ts_view_get_markers(TsView *view, TsSide side)
{
    return view->sides[side].markers;
}

guint ts_view_add_marker(TsView *view, TsSide side, gint64 time, const char *note)
{
    GArray *markers = view->sides[side].markers;
    const TsMarker marker = {ts_time_add(time, 0), g_strdup(note ? note : "")};
    guint index = markers->len;
    while (index > 0 && g_array_index(markers, TsMarker, index - 1).time > marker.time)
        index--;
    g_array_insert_val(markers, index, marker);
    ts_view_emit(view, TS_CHANGED_MARKERS);
    return index;
}

static void replace_text(char **place, const char *text)
{
    char *copy = g_strdup(text ? text : "");
    g_free(*place);
    *place = copy;
}

void ts_view_set_marker_note(TsView *view, TsSide side, guint index, const char *note)
{
    g_return_if_fail(index < view->sides[side].markers->len);
    replace_text(&g_array_index(view->sides[side].markers, TsMarker, index).note, note);
    ts_view_emit(view, TS_CHANGED_MARKERS);
}

void ts_view_remove_marker(TsView *view, TsSide side, guint index)
{
    g_array_remove_index(view->sides[side].markers, index);
    ts_view_emit(view, TS_CHANGED_MARKERS);
}

const char *ts_view_get_filter(TsView *view)
{
    return view->filter ? view->filter : "";
}

void ts_view_set_filter(TsView *view, const char *text)
{
    if (g_str_equal(ts_view_get_filter(view), text ? text : ""))
        return;
    replace_text(&view->filter, text);
    ts_view_emit(view, TS_CHANGED_FILTER);
}

TsArrangement ts_view_get_arrangement(TsView *view)
{
    return view->arrangement;
}

void ts_view_set_arrangement(TsView *view, TsArrangement arrangement)
{
    view->arrangement = arrangement;
    ts_view_place_ranges(view, view->sides[TS_SIDE_A].range, view->sides[TS_SIDE_B].range);
    ts_view_emit(view, TS_CHANGED_ARRANGEMENT | TS_CHANGED_ROWS | TS_CHANGED_RANGE);
}

gboolean ts_view_get_linked(TsView *view)
{
    return view->is_linked;
}

void ts_view_set_linked(TsView *view, gboolean is_linked)
{
    view->is_linked = is_linked;
    view->drift = 0;
    carry_pick(view, TS_SIDE_A);
    couple(view, TS_CHANGED_PICK | TS_CHANGED_ROWS);
}

gboolean ts_view_get_overlaid(TsView *view)
{
    return view->is_overlaid;
}

void ts_view_set_overlaid(TsView *view, gboolean is_overlaid)
{
    view->is_overlaid = is_overlaid;
    ts_view_emit(view, TS_CHANGED_ARRANGEMENT | TS_CHANGED_ROWS);
}

gint64 ts_view_get_offset(TsView *view)
{
    return view->offset;
}

void ts_view_set_offset(TsView *view, gint64 offset)
{
    view->offset = ts_time_add(offset, 0);
    couple(view, 0);
}
