/* Turns a list such as "cpu:0-3,task:duty*,util_avg" into row settings. */
#include "view/view-private.h"

#include "base/error.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>

/* A process or a cgroup that is asked for shows its members too, unless it has more. */
#define FEW_MEMBERS 16

typedef struct {
    TsView *view;
    GHashTable *owners; /* the keys of the CPUs and tasks that were named */
    GPtrArray *tasks;   /* those of the tasks, processes and cgroups, in order */
    gboolean names_cpus;
    gboolean has_cpu_lane;
} Choice;

static gboolean choose_cpus(Choice *choice, const char *list, GError **error)
{
    g_autoptr(GArray) numbers = list ? ts_parse_number_list(list, error) : NULL;
    if (list && !numbers)
        return FALSE;
    gboolean is_found = !list;
    for (TsSide side = 0; side < ts_view_count_sides(choice->view); side++) {
        TsTrace *trace = choice->view->sides[side].trace;
        const TsOutline *outline = ts_trace_layer(trace, &ts_outline_layer, NULL);
        for (guint cpu = 0; cpu < ts_trace_schedule(trace)->n_cpus; cpu++) {
            if (!numbers || ts_number_list_contains(numbers, cpu)) {
                g_hash_table_add(choice->owners, (gpointer)outline->cpus[cpu].key);
                is_found = TRUE;
            }
        }
    }
    choice->names_cpus = TRUE;
    return is_found || ts_fail(error, TS_ERROR_USAGE, _("The trace has no CPU %s"), list);
}

static void choose_key(Choice *choice, const char *key)
{
    if (g_hash_table_add(choice->owners, (gpointer)key))
        g_ptr_array_add(choice->tasks, (gpointer)key);
}

/* By name, or with no `glob` by tid. The busiest process comes first. */
static gboolean choose_side_tasks(Choice *choice, const TsViewSide *side, const char *glob, const GArray *tids)
{
    const TsOutline *outline = ts_trace_layer(side->trace, &ts_outline_layer, NULL);
    gboolean is_found = FALSE;
    for (guint i = 0; i < outline->processes->len; i++) {
        const GArray *members = g_array_index(outline->processes, TsGroup, i).members;
        for (guint j = 0; j < members->len; j++) {
            const TsTask *task = ts_trace_schedule(side->trace)->tasks[g_array_index(members, guint, j)];
            if (glob ? !ts_glob_matches(glob, task->name) : !ts_number_list_contains(tids, task->tid))
                continue;
            is_found = TRUE;
            choose_key(choice, outline->tasks[task->index].key);
        }
    }
    return is_found;
}

static gboolean choose_tasks(Choice *choice, const char *item, const char *glob, GError **error)
{
    g_autoptr(GArray) tids = glob ? NULL : ts_parse_number_list(item + strlen("tid:"), error);
    if (!glob && !tids)
        return FALSE;
    gboolean is_found = FALSE;
    for (TsSide side = 0; side < ts_view_count_sides(choice->view); side++)
        is_found |= choose_side_tasks(choice, &choice->view->sides[side], glob, tids);
    return is_found || ts_fail(error, TS_ERROR_USAGE, _("No task matches “%s”"), item);
}

/* Cgroups, or with no `glob` processes. */
static gboolean choose_side_groups(Choice *choice, TsTrace *trace, const char *glob, const GArray *pids)
{
    const TsOutline *outline = ts_trace_layer(trace, &ts_outline_layer, NULL);
    gboolean is_found = FALSE;
    TS_FOR_EACH (const TsGroup, group, glob ? outline->cgroups : outline->processes) {
        const TsTask *first = ts_trace_schedule(trace)->tasks[g_array_index(group->members, guint, 0)];
        if (glob ? !ts_cgroup_matches(glob, group->subject.cgroup)
                 : !ts_number_list_contains(pids, first->tgid))
            continue;
        is_found = TRUE;
        choose_key(choice, group->activity ? group->caption.key : outline->tasks[first->index].key);
    }
    return is_found;
}

static gboolean choose_groups(Choice *choice, const char *item, const char *glob, GError **error)
{
    g_autoptr(GArray) pids = glob ? NULL : ts_parse_number_list(item + strlen("pid:"), error);
    if (!glob && !pids)
        return FALSE;
    gboolean is_found = FALSE;
    for (TsSide side = 0; side < ts_view_count_sides(choice->view); side++)
        is_found |= choose_side_groups(choice, choice->view->sides[side].trace, glob, pids);
    return is_found || ts_fail(error, TS_ERROR_USAGE, _("The trace tells of no task in “%s”"), item);
}

static gboolean shows_path(const TsView *view)
{
    return view->sides[TS_SIDE_A].path.task != TS_NO_TASK || view->sides[TS_SIDE_B].path.task != TS_NO_TASK;
}

/* "row:" and a key with %XX for its commas. */
static gboolean choose_row(Choice *choice, const char *item, GError **error)
{
    g_autofree char *key = g_uri_unescape_string(item + strlen("row:"), NULL);
    for (TsSide side = 0; key && side < ts_view_count_sides(choice->view); side++) {
        const TsOutline *outline = ts_trace_layer(choice->view->sides[side].trace, &ts_outline_layer, NULL);
        const TsGroup *group = ts_outline_find_group(outline, key);
        const TsSubject *owner = ts_outline_find(outline, key);
        if (group || (owner && owner->task != TS_NO_TASK)) {
            choose_key(choice, group ? group->caption.key : outline->tasks[owner->task].key);
            return TRUE;
        }
    }
    return ts_fail(error, TS_ERROR_USAGE, _("No task matches “%s”"), item);
}

/* Leaves the items that name lanes in `lanes`. */
static gboolean choose_owners(Choice *choice, const char *item, GPtrArray *lanes, GError **error)
{
    if (g_str_equal(item, "cpus"))
        return choose_cpus(choice, NULL, error);
    if (g_str_has_prefix(item, "cpu:"))
        return choose_cpus(choice, item + strlen("cpu:"), error);
    if (g_ascii_isdigit(*item))
        return choose_cpus(choice, item, error);
    if (g_str_equal(item, "tasks"))
        return choose_tasks(choice, item, "*", error);
    if (g_str_has_prefix(item, "task:"))
        return choose_tasks(choice, item, item + strlen("task:"), error);
    if (g_str_has_prefix(item, "tid:"))
        return choose_tasks(choice, item, NULL, error);
    if (g_str_has_prefix(item, "pid:"))
        return choose_groups(choice, item, NULL, error);
    if (g_str_has_prefix(item, "cgroup:"))
        return choose_groups(choice, item, item + strlen("cgroup:"), error);
    if (g_str_has_prefix(item, "row:"))
        return choose_row(choice, item, error);
    if (g_str_equal(item, TS_PATH_LANE) && shows_path(choice->view))
        return TRUE;
    if (*item && !g_str_equal(item, "default"))
        g_ptr_array_add(lanes, (gpointer)item);
    return TRUE;
}

static void list_lanes(const Choice *choice, const TsViewSide *side)
{
    const TsOutline *outline = ts_trace_layer(side->trace, &ts_outline_layer, NULL);
    ts_catalogue_list(side->catalogue, TS_TRACE_SUBJECT, NULL);
    for (guint cpu = 0; cpu < ts_trace_schedule(side->trace)->n_cpus; cpu++)
        ts_catalogue_list(side->catalogue, ts_cpu_subject(cpu), NULL);
    if (side->picked != TS_NO_TASK)
        ts_catalogue_list(side->catalogue, ts_task_subject(ts_trace_schedule(side->trace)->tasks[side->picked]),
                          NULL);
    for (guint i = 0; i < choice->tasks->len; i++) {
        const TsSubject *owner = ts_outline_find(outline, choice->tasks->pdata[i]);
        if (owner)
            ts_catalogue_list(side->catalogue, *owner, NULL);
    }
}

static gboolean refuse_lane(TsView *view, const char *item, GError **error)
{
    g_autoptr(GArray) switches = ts_view_list_switches(view);
    g_autoptr(GString) names =
        g_string_new("default, all, cpus, cpu:LIST, tasks, task:GLOB, tid:LIST, pid:LIST, cgroup:GLOB");
    for (guint i = 0; i < switches->len; i++)
        g_string_append_printf(names, ", %s", g_array_index(switches, TsLaneSwitch, i).name);
    return ts_fail(error, TS_ERROR_USAGE, _("There is no lane “%s”. This trace has: %s"), item, names->str);
}

static gboolean choose_lanes(Choice *choice, const char *item, GPtrArray *names, GError **error)
{
    const gboolean wants_all = g_str_equal(item, "all");
    const guint before = names->len;
    g_autofree char *exact =
        g_str_has_prefix(item, "lane:") ? g_uri_unescape_string(item + strlen("lane:"), NULL) : NULL;
    for (TsSide side = 0; side < ts_view_count_sides(choice->view); side++) {
        g_autoptr(GPtrArray) lanes = ts_catalogue_all(choice->view->sides[side].catalogue);
        TS_FOR_EACH_POINTER (const TsLane, lane, lanes) {
            if (exact && g_str_equal(exact, lane->name)) {
                g_ptr_array_add(names, lane->name);
            } else if (ts_lane_is_signals(lane) && !g_str_equal(item, lane->name)) {
                continue; /* it is large, and repeats the others */
            } else if (wants_all || ts_glob_matches(item, lane->name) ||
                       (lane->topic && g_ascii_strcasecmp(item, lane->topic) == 0)) {
                g_ptr_array_add(names, lane->name);
                choice->has_cpu_lane |= lane->owner.cpu != TS_NO_CPU;
            }
        }
    }
    choice->has_cpu_lane |= wants_all;
    return wants_all || names->len > before || refuse_lane(choice->view, item, error);
}

static void hide_other_cpus(const Choice *choice)
{
    for (TsSide side = 0; side < ts_view_count_sides(choice->view); side++) {
        TsTrace *trace = choice->view->sides[side].trace;
        const TsOutline *outline = ts_trace_layer(trace, &ts_outline_layer, NULL);
        for (guint cpu = 0; cpu < ts_trace_schedule(trace)->n_cpus; cpu++)
            if (!g_hash_table_contains(choice->owners, outline->cpus[cpu].key))
                ts_row_settings_edit(choice->view->settings, outline->cpus[cpu].key)->shown = TS_CHOICE_NO;
    }
}

static void open_small_groups(const Choice *choice)
{
    for (TsSide side = 0; side < ts_view_count_sides(choice->view); side++) {
        const TsOutline *outline = ts_trace_layer(choice->view->sides[side].trace, &ts_outline_layer, NULL);
        TS_FOR_EACH_POINTER (const char, key, choice->tasks) {
            const TsGroup *group = ts_outline_find_group(outline, key);
            if (group && group->members->len <= FEW_MEMBERS)
                ts_row_settings_edit(choice->view->settings, key)->expanded = TS_CHOICE_YES;
        }
    }
}

static void apply_choice(const Choice *choice, const GPtrArray *names, gboolean keeps_defaults)
{
    TsView *view = choice->view;
    if (!keeps_defaults) {
        ts_view_reset_rows(view);
        g_clear_pointer(&view->search, g_free);
        view->settings->omits_defaults = TRUE;
        ts_row_settings_edit(view->settings, TS_TASKS_KEY)->shown = TS_CHOICE_NO;
        ts_row_settings_edit(view->settings, TS_CGROUPS_KEY)->shown = TS_CHOICE_NO;
    }
    const gboolean implies_cpus = keeps_defaults || (choice->has_cpu_lane && choice->tasks->len == 0);
    if (choice->names_cpus || !implies_cpus)
        hide_other_cpus(choice);
    g_ptr_array_set_size(view->settings->listed, 0);
    for (guint i = 0; i < choice->tasks->len; i++)
        g_ptr_array_add(view->settings->listed, g_strdup(choice->tasks->pdata[i]));
    open_small_groups(choice);
    for (guint i = 0; i < names->len; i++)
        ts_row_settings_switch(view->settings, names->pdata[i], TRUE);
    ts_view_emit(view, TS_CHANGED_ROWS);
}

/* At the commas, but for those between a glob's brackets. */
static GStrv split_items(const char *list)
{
    return g_regex_split_simple("\\[[^[\\]]*\\](*SKIP)(*FAIL)|,", list, G_REGEX_RAW, 0);
}

gboolean ts_view_choose_rows(TsView *view, const char *list, GError **error)
{
    g_auto(GStrv) items = split_items(list);
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    g_autoptr(GPtrArray) lanes = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Choice choice = {.view = view, .owners = owners, .tasks = tasks};
    const char *kind = "";
    for (char **item = items; *item; item++) {
        /* A bare number goes on with the list before it: "tid:7,9". */
        g_autofree char *whole = g_ascii_isdigit(*g_strstrip(*item)) ? g_strconcat(kind, *item, NULL) : NULL;
        if (!choose_owners(&choice, whole ? whole : *item, lanes, error))
            return FALSE;
        if (!whole)
            kind = g_str_has_prefix(*item, "tid:") ? "tid:" : g_str_has_prefix(*item, "pid:") ? "pid:" : "";
    }
    for (TsSide side = 0; side < ts_view_count_sides(view); side++)
        list_lanes(&choice, &view->sides[side]);
    for (guint i = 0; i < lanes->len; i++)
        if (!choose_lanes(&choice, lanes->pdata[i], names, error))
            return FALSE;
    apply_choice(&choice, names, !*items || g_strv_contains((const char *const *)items, "default"));
    return TRUE;
}
