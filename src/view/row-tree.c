/* Decides which rows one side has, from its outline, its lanes and the settings. */
#include "view/view-private.h"

#include "base/ordering.h"
#include "model/latency-tracers.h"
#include "view/row-heights.h"

#include <glib/gi18n-lib.h>

/* With more, the list of tasks starts closed, as it takes a while to lay out. */
#define FEW_PROCESSES 5000

/* With more, their list starts closed, so that the tasks below it stay in sight. */
#define FEW_CGROUPS 8

typedef struct {
    TsView *view;
    TsLayout *layout;
    TsSide side;
    const TsViewSide *state;
    const TsSchedule *schedule;
    const TsOutline *outline;
    const TsRowSettings *settings;
    GArray *rows;
    guint promoted; /* the task that stands below the CPUs, or TS_NO_TASK */
} Tree;

static TsRow make_row(const Tree *tree, TsRowKind kind, TsCaption caption, TsSubject owner, int height)
{
    return (TsRow){.kind = kind,
                   .side = tree->side,
                   .key = caption.key,
                   .parent_key = "",
                   .title = caption.title,
                   .owner = owner,
                   .height = height};
}

static TsRow group_row(const Tree *tree, const TsGroup *group)
{
    TsRow row = make_row(tree, TS_ROW_GROUP, group->caption, group->subject,
                         group->activity ? TS_ACTIVITY_HEIGHT : TS_HEADING_HEIGHT);
    row.members = group->members;
    row.lane = group->activity;
    return row;
}

static TsRow owner_row(const Tree *tree, TsSubject owner)
{
    if (owner.task != TS_NO_TASK)
        return make_row(tree, TS_ROW_TASK, tree->outline->tasks[owner.task], owner, TS_TASK_HEIGHT);
    return make_row(tree, TS_ROW_CPU, tree->outline->cpus[owner.cpu], owner,
                    ts_natural_cpu_height(tree->schedule->n_cpus));
}

static const char *join(const Tree *tree, const char *first, const char *between, const char *second)
{
    g_autofree char *text = g_strconcat(first, between, second, NULL);
    return g_string_chunk_insert(tree->layout->strings, text);
}

/* `owner` is NULL for a lane of the trace. */
static TsRow lane_row(const Tree *tree, const TsRow *owner, TsLane *lane)
{
    const TsCaption caption = {owner ? join(tree, owner->key, "/", lane->name) : lane->name, lane->title};
    TsRow row = make_row(tree, TS_ROW_LANE, caption, owner ? owner->owner : TS_TRACE_SUBJECT,
                         ts_natural_lane_height(lane));
    row.lane = lane;
    return row;
}

/* Those listed so far; the rest are asked for. */
static const GPtrArray *lanes_of(const Tree *tree, TsSubject owner)
{
    static const GPtrArray none;
    const GPtrArray *lanes = ts_catalogue_peek(tree->state->catalogue, owner);
    if (!lanes)
        g_array_append_val(tree->layout->unlisted[tree->side], owner);
    return lanes ? lanes : &none;
}

static gboolean is_lane_shown(const Tree *tree, const TsRow *row)
{
    return ts_choice_or(ts_row_settings_get(tree->settings, row->key)->shown,
                        ts_view_lane_is_on(tree->view, row->lane));
}

static gboolean matches_search(const Tree *tree, const TsRow *row)
{
    const char *search = tree->view->search;
    char tid[16] = "";
    if (row->kind == TS_ROW_TASK)
        g_snprintf(tid, sizeof tid, "%d", row->owner.tid);
    return strcasestr(row->title, search) || strstr(tid, search);
}

/* Whether it is on, which the switches are told. Pinned, it shows whatever they say. */
static gboolean decide_lane(const Tree *tree, const TsRow *row, gboolean is_spare_wanted)
{
    const TsRowSetting *setting = ts_row_settings_get(tree->settings, row->key);
    const gboolean is_spare = setting->shown == TS_CHOICE_UNSET && !ts_row_is_signals(row) &&
                              ts_row_settings_get_switch(tree->settings, row->lane->name) == TS_CHOICE_UNSET;
    const gboolean is_on =
        is_lane_shown(tree, row) || (is_spare && is_spare_wanted && !ts_lane_is_known_empty(row->lane));
    if (!setting->is_pinned)
        ts_layout_note_lane(tree->layout, row->lane, is_on);
    return is_on;
}

static gboolean is_asked_for(const Tree *tree, const TsRow *row)
{
    return ts_row_settings_get(tree->settings, row->key)->shown == TS_CHOICE_YES ||
           ts_row_settings_get_switch(tree->settings, row->lane->name) == TS_CHOICE_YES;
}

static gboolean starts_open(const Tree *tree, const TsRow *owner)
{
    /* Without switches, the lanes are all that a CPU has to show. */
    const gboolean has_runs = tree->schedule->evidence & TS_HAS_SWITCHES;
    if (!has_runs && ts_is_of_latency_tracer(ts_trace_store(tree->state->trace)))
        return TRUE;
    return owner->kind == TS_ROW_TASK || (tree->schedule->n_cpus <= TS_MOST_OPEN_CPUS &&
                                          (owner->owner.cpu < tree->layout->n_open_cpus || !has_runs));
}

/* An owner that is opened with none of its lanes on shows the spare ones, which nobody has switched off. */
static void list_lanes(const Tree *tree, TsRow *row, gboolean wants_all, GArray *children)
{
    const TsChoice expanded = ts_row_settings_get(tree->settings, row->key)->expanded;
    const GPtrArray *lanes = lanes_of(tree, row->owner);
    g_autoptr(GArray) all = TS_ARRAY_OF(TsRow);
    gboolean has_shown_lane = FALSE;
    TS_FOR_EACH_POINTER (TsLane, lane, lanes) {
        const TsRow child = lane_row(tree, row, lane);
        if (lane->kind == TS_LANE_OVERLAY && !row->lane) {
            row->lane = decide_lane(tree, &child, FALSE) ? lane : NULL;
            continue;
        }
        g_array_append_val(all, child);
        has_shown_lane |= is_lane_shown(tree, &child);
    }
    gboolean has_asked_lane = FALSE;
    row->is_expandable = expanded == TS_CHOICE_YES;
    TS_FOR_EACH (const TsRow, child, all) {
        const gboolean is_on = decide_lane(tree, child, !has_shown_lane && expanded == TS_CHOICE_YES);
        g_array_append_vals(children, child, is_on || wants_all);
        has_asked_lane |= is_on && is_asked_for(tree, child);
        row->is_expandable |= is_on || !ts_row_is_signals(child);
    }
    row->is_expanded =
        wants_all || ts_choice_or(expanded, has_asked_lane || (has_shown_lane && starts_open(tree, row)));
}

static TsRow task_row(const Tree *tree, guint task)
{
    return owner_row(tree, ts_task_subject(tree->schedule->tasks[task]));
}

/* A cgroup's tasks are in the list of tasks too, so here they need keys of their own. */
static void list_members(const Tree *tree, const TsRow *group, GArray *children)
{
    TS_FOR_EACH (const guint, member, group->members) {
        TsRow row =
            ts_row_has_activity(group) ? task_row(tree, *member) : owner_row(tree, ts_cpu_subject(*member));
        if (group->owner.cgroup)
            row.key = join(tree, group->key, "/", row.key);
        g_array_append_val(children, row);
    }
}

static void list_groups(const Tree *tree, const GArray *groups, GArray *children)
{
    TS_FOR_EACH (const TsGroup, group, groups) {
        const TsRow row =
            group->activity ? group_row(tree, group) : task_row(tree, g_array_index(group->members, guint, 0));
        g_array_append_val(children, row);
    }
}

static void list_group(const Tree *tree, TsRow *row, GArray *children)
{
    const TsOutline *outline = tree->outline;
    const gboolean is_all_tasks = g_str_equal(row->key, TS_TASKS_KEY);
    const gboolean is_open_at_first = row->members   ? !ts_row_has_activity(row)
                                      : is_all_tasks ? outline->processes->len <= FEW_PROCESSES
                                                     : outline->cgroups->len <= FEW_CGROUPS;
    row->is_expandable = TRUE;
    /* A search finds each task once, in the list of tasks. */
    row->is_expanded =
        tree->view->search
            ? !row->owner.cgroup
            : ts_choice_or(ts_row_settings_get(tree->settings, row->key)->expanded, is_open_at_first);
    if (row->is_expanded && row->members)
        list_members(tree, row, children);
    else if (row->is_expanded)
        list_groups(tree, is_all_tasks ? outline->processes : outline->cgroups, children);
}

static gint compare_ranks(gconstpointer a, gconstpointer b)
{
    return TS_COMPARE(((const TsRow *)a)->rank, ((const TsRow *)b)->rank);
}

static void add_row(const Tree *tree, TsRow row, gboolean is_found);

/* `parent` is NULL at the top. */
static void add_children(const Tree *tree, const TsRow *parent, GArray *children, gboolean is_found)
{
    gboolean was_moved = FALSE;
    for (guint i = 0; i < children->len; i++) {
        TsRow *child = &g_array_index(children, TsRow, i);
        const TsRowSetting *setting = ts_row_settings_get(tree->settings, child->key);
        child->parent_key = parent ? parent->key : "";
        child->depth = parent ? parent->depth + 1 : 0;
        child->rank = setting->has_rank ? setting->rank : child->rank + i;
        child->is_pinned = setting->is_pinned;
        was_moved |= setting->has_rank;
    }
    if (was_moved)
        g_array_sort(children, compare_ranks);
    for (guint i = 0; i < children->len; i++)
        if (!g_array_index(children, TsRow, i).is_pinned)
            add_row(tree, g_array_index(children, TsRow, i), is_found);
}

/* `is_found`: there is no search, or it matched a row above this one. */
static void add_row(const Tree *tree, TsRow row, gboolean is_found)
{
    const TsRowSetting *setting = ts_row_settings_get(tree->settings, row.key);
    if (setting->shown == TS_CHOICE_NO ||
        (row.kind == TS_ROW_TASK && row.depth > 0 && row.owner.task == tree->promoted))
        return;
    is_found = is_found || matches_search(tree, &row);
    const int height = ts_view_chosen_height(tree->view, &row);
    row.height = height ? height : row.height;
    row.is_expandable = row.kind == TS_ROW_TASK;
    /* A task's lanes wait until it is opened, as there may be 100,000 tasks. */
    const gboolean is_closed_task = row.kind == TS_ROW_TASK && !ts_choice_or(setting->expanded, row.depth == 0);
    if (row.kind == TS_ROW_LANE || is_closed_task) {
        g_array_append_vals(tree->rows, &row, is_found);
        return;
    }

    g_autoptr(GArray) children = TS_ARRAY_OF(TsRow);
    if (row.kind == TS_ROW_GROUP)
        list_group(tree, &row, children);
    else
        list_lanes(tree, &row, !is_found, children);
    const guint place = tree->rows->len;
    g_array_append_val(tree->rows, row);
    if (row.is_expanded)
        add_children(tree, &row, children, is_found);
    const gboolean is_emptied = ts_row_is_heading(&row) && row.is_expanded;
    if (tree->rows->len == place + 1 && (!is_found || is_emptied))
        g_array_set_size(tree->rows, place);
}

static gboolean find_lane_row(const Tree *tree, const TsRow *owner, const char *name, TsRow *row)
{
    const GPtrArray *lanes = lanes_of(tree, owner ? owner->owner : TS_TRACE_SUBJECT);
    TS_FOR_EACH_POINTER (TsLane, lane, lanes) {
        if (g_str_equal(lane->name, name)) {
            *row = lane_row(tree, owner, lane);
            row->title = owner ? join(tree, owner->title, " · ", lane->title) : lane->title;
            return TRUE;
        }
    }
    return FALSE;
}

/* Both a task's name and a lane's may hold a slash, so each is tried as the one between them. */
static gboolean find_row(const Tree *tree, const char *key, TsRow *row)
{
    const TsSubject *owner = ts_outline_find(tree->outline, key);
    if (owner) {
        *row = owner_row(tree, *owner);
        return TRUE;
    }
    const TsGroup *group = ts_outline_find_group(tree->outline, key);
    if (group) {
        *row = group_row(tree, group);
        return TRUE;
    }
    for (const char *slash = strchr(key, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *owner_key = g_strndup(key, slash - key);
        if (ts_outline_find_group(tree->outline, owner_key) && g_str_has_prefix(slash, "/task:") &&
            find_row(tree, slash + 1, row)) {
            row->key = g_string_chunk_insert(tree->layout->strings, key);
            return TRUE;
        }
        owner = ts_outline_find(tree->outline, owner_key);
        if (!owner)
            continue;
        const TsRow parent = owner_row(tree, *owner);
        if (find_lane_row(tree, &parent, slash + 1, row))
            return TRUE;
    }
    return find_lane_row(tree, NULL, key, row);
}

static void list_listed_tasks(const Tree *tree, GArray *top)
{
    gboolean lacks_promoted = tree->promoted != TS_NO_TASK;
    TsRow row;
    for (guint i = 0; i < tree->settings->listed->len; i++) {
        if (find_row(tree, tree->settings->listed->pdata[i], &row)) {
            g_array_append_val(top, row);
            lacks_promoted &= row.owner.task != tree->promoted;
        }
    }
    if (lacks_promoted) {
        row = task_row(tree, tree->promoted);
        g_array_append_val(top, row);
    }
}

static void list_top(const Tree *tree, GArray *top)
{
    const GPtrArray *lanes = lanes_of(tree, TS_TRACE_SUBJECT);
    for (guint i = 0; i < lanes->len; i++) {
        TsRow row = lane_row(tree, NULL, lanes->pdata[i]);
        row.rank = (double)i - top->len - lanes->len; /* the CPUs keep their ranks whichever of these show */
        if (decide_lane(tree, &row, FALSE) || tree->view->search)
            g_array_append_val(top, row);
    }
    const guint n_lane_rows = top->len;
    const GArray *clusters = tree->outline->clusters;
    for (guint i = 0; i < (clusters->len ? clusters->len : tree->schedule->n_cpus); i++) {
        const TsRow row = clusters->len ? group_row(tree, &g_array_index(clusters, TsGroup, i))
                                        : owner_row(tree, ts_cpu_subject(i));
        g_array_append_val(top, row);
    }
    list_listed_tasks(tree, top);
    const TsRow cgroups = make_row(tree, TS_ROW_GROUP, (TsCaption){TS_CGROUPS_KEY, _("Cgroups")},
                                   TS_TRACE_SUBJECT, TS_HEADING_HEIGHT);
    g_array_append_vals(top, &cgroups, tree->outline->cgroups->len > 0);
    const TsRow tasks = make_row(tree, TS_ROW_GROUP, (TsCaption){TS_TASKS_KEY, _("Tasks")}, TS_TRACE_SUBJECT,
                                 TS_HEADING_HEIGHT);
    g_array_append_vals(top, &tasks, tree->schedule->n_tasks > 0);
    for (guint i = n_lane_rows; i < top->len; i++)
        g_array_index(top, TsRow, i).rank = -(double)n_lane_rows;
}

/* Without the list of tasks, the picked one has no other place. */
static guint find_promoted(TsView *view, const TsViewSide *state)
{
    const TsRowSetting *tasks = ts_row_settings_get(view->settings, TS_TASKS_KEY);
    if (view->search)
        return TS_NO_TASK;
    return tasks->shown == TS_CHOICE_NO || tasks->expanded == TS_CHOICE_NO ? state->picked : state->promoted;
}

void ts_layout_add_side(TsLayout *layout, TsView *view, TsSide side, GArray *rows)
{
    const TsViewSide *state = &view->sides[side];
    const Tree tree = {.view = view,
                       .layout = layout,
                       .side = side,
                       .state = state,
                       .schedule = ts_trace_schedule(state->trace),
                       .outline = layout->outlines[side],
                       .settings = view->settings,
                       .rows = rows,
                       .promoted = find_promoted(view, state)};
    for (guint i = 0; i < view->settings->pinned->len; i++) {
        TsRow row;
        if (find_row(&tree, view->settings->pinned->pdata[i], &row)) {
            row.is_pinned = TRUE;
            if (row.kind == TS_ROW_LANE)
                ts_layout_note_lane(layout, row.lane,
                                    ts_row_settings_get(view->settings, row.key)->shown != TS_CHOICE_NO);
            add_row(&tree, row, TRUE);
        }
    }
    g_autoptr(GArray) top = TS_ARRAY_OF(TsRow);
    list_top(&tree, top);
    add_children(&tree, NULL, top, view->search == NULL);
}
