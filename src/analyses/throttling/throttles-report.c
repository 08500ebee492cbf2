/* `throttles`: each stretch in which a task was runnable but held back. */
#include "analyses/throttling/quota-probes.h"
#include "analyses/throttling/throttle-wording.h"
#include "base/bulk-array.h"
#include "base/ordering.h"
#include "base/units.h"
#include "query/report.h"

#include <math.h>

#define MAX_FINDINGS 3
#define LEAST_NOTABLE_NS 1e6

enum {
    COLUMN_TIME,
    COLUMN_TID,
    COLUMN_COMM,
    COLUMN_DURATION,
    COLUMN_KIND,
    COLUMN_SOURCE,
    COLUMN_CGROUP,
    COLUMN_CPU,
    COLUMN_OPEN,
};

static const TsColumn columns[] = {
    [COLUMN_TIME] = {"ts_ns", N_("Time"), TS_COLUMN_TIME},
    [COLUMN_TID] = {"tid", N_("TID"), TS_COLUMN_ID},
    [COLUMN_COMM] = {"comm", N_("Task"), TS_COLUMN_TASK_NAME},
    [COLUMN_DURATION] = {"duration_ns", N_("Duration"), TS_COLUMN_DURATION},
    [COLUMN_KIND] = {"kind", N_("Limit"), TS_COLUMN_TEXT},
    [COLUMN_SOURCE] = {"source", N_("Source"), TS_COLUMN_TEXT, 0,
                       N_("Whether events recorded it, or it is inferred")},
    [COLUMN_CGROUP] =
        {"cgroup", N_("Cgroup"), TS_COLUMN_TEXT, 0,
         N_("Whose quota it was. If that is inferred, it may be the quota of a cgroup above this one")},
    [COLUMN_CPU] = {"cpu", N_("CPU"), TS_COLUMN_ID},
    [COLUMN_OPEN] = {"open", N_("Lower bound"), TS_COLUMN_BOOLEAN, TS_COLUMN_DETAIL,
                     N_("The trace does not show its end, so it may have lasted longer")},
    {0},
};

static TsTarget target_of(const TsThrottle *throttle)
{
    return (TsTarget){
        .range = throttle->range, .cpu = throttle->cpu, .task = throttle->task, .event = TS_NO_EVENT};
}

TS_DEFINE_POINTER_ORDER(longest_first, TsThrottle,
                        TS_COMPARE(ts_range_length(b->range), ts_range_length(a->range)))

/* Pointers to them. */
static TsBulkArray *select_throttles(const TsSchedule *schedule, TsThrottleList all, const TsQuery *query)
{
    g_autoptr(TsTaskSet) tasks = ts_query_tasks(query, schedule, FALSE);
    TsBulkArray *selected = TS_BULK_ARRAY_OF(const TsThrottle *);
    for (guint i = 0; i < all.n; i++) {
        const TsThrottle *throttle = &all.items[i];
        if (ts_task_set_has(tasks, throttle->task) && ts_query_has_cpu(query, throttle->cpu) &&
            ts_query_meets(query, throttle->range.begin, throttle->range.end))
            ts_bulk_array_append_many(selected, &throttle, 1);
    }
    ts_bulk_array_sort(selected, longest_first);
    return selected;
}

typedef struct {
    const TsSchedule *schedule;
    TsBulkArray *selected;
} Rows;

static const TsThrottle *throttle_at(const Rows *rows, guint row)
{
    return g_array_index(rows->selected, const TsThrottle *, row);
}

static TsCell get_cell(gconstpointer data, guint row, guint column, GString *scratch)
{
    const Rows *rows = data;
    const TsThrottle *throttle = throttle_at(rows, row);
    const TsTask *task = rows->schedule->tasks[throttle->task];
    const TsCell cells[] = {
        [COLUMN_TIME] = ts_cell_int(throttle->range.begin),
        [COLUMN_TID] = ts_cell_int(task->tid),
        [COLUMN_COMM] = ts_cell_text(task->name),
        [COLUMN_DURATION] = ts_cell_int(ts_range_length(throttle->range)),
        [COLUMN_KIND] = ts_cell_text(throttle->kind_name),
        [COLUMN_SOURCE] = ts_cell_text(throttle->is_inferred ? "inferred" : "recorded"),
        [COLUMN_CGROUP] = ts_cell_text(throttle->cgroup),
        [COLUMN_CPU] = ts_cell_int_if(throttle->cpu != TS_NO_CPU, throttle->cpu),
        [COLUMN_OPEN] = ts_cell_int(throttle->is_open),
    };
    return cells[column];
}

static TsTarget get_target(gconstpointer data, guint row)
{
    return target_of(throttle_at(data, row));
}

static void free_rows(gpointer data)
{
    Rows *rows = data;
    ts_bulk_array_free(rows->selected);
    g_free(rows);
}

static void add_notes(TsTable *table, const Rows *rows)
{
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gboolean may_be_yield = FALSE;
    for (guint row = 0; row < rows->selected->len; row++) {
        const TsThrottle *throttle = throttle_at(rows, row);
        if (throttle->is_open)
            ts_table_show_column(table, COLUMN_OPEN);
        char *evidence = ts_throttle_describe_evidence(throttle);
        if (g_hash_table_add(said, evidence))
            ts_table_add_note(table, "%s", evidence);
        may_be_yield |= throttle->kind == TS_THROTTLE_DEADLINE;
    }
    if (may_be_yield)
        ts_table_add_note(table, _("A deadline task that calls sched_yield() looks throttled, unless the trace "
                                   "has that system call."));
    if (!ts_has_quota_probes(ts_trace_store(ts_table_trace(table))))
        ts_table_add_note(table, _("Without probes on throttle_cfs_rq and unthrottle_cfs_rq, a quota goes "
                                   "unseen while no CPU idles."));
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    const TsThrottles *throttles = ts_throttles(trace, cancellable);
    if (!throttles)
        return FALSE;
    static const TsRowSource source = {get_cell, get_target, free_rows};
    const TsSchedule *schedule = ts_trace_schedule(trace);
    Rows *rows = TS_NEW(Rows, .schedule = schedule,
                        .selected = select_throttles(schedule, ts_throttles_all(throttles), query));
    ts_table_set_rows(table, rows->selected->len, &source, rows);
    add_notes(table, rows);
    return TRUE;
}

/* The throttles that one limit made. */
typedef struct {
    const TsThrottle *longest;
    long double ns;
    guint last_task;
    guint n_tasks;
    gboolean is_inferred; /* all of them */
    gboolean is_open;
} Group;

static char *key_of(const TsSchedule *schedule, const TsThrottle *throttle)
{
    g_autofree char *limit = ts_throttle_name_limit(throttle);
    const TsTask *task = schedule->tasks[throttle->task];
    /* A budget is one task's. Of a quota without a name, only a process is known to share it. */
    const gboolean is_nameless =
        throttle->kind == TS_THROTTLE_QUOTA && !throttle->cgroup && !throttle->cgroup_id;
    const gint32 holder = throttle->kind == TS_THROTTLE_DEADLINE ? task->tid : is_nameless ? task->tgid : 0;
    return g_strdup_printf("%d %s", holder, limit);
}

/* A limit often lets its tasks go at once, and then the most urgent one stands for them. */
static gboolean is_worse(const TsSchedule *schedule, const TsThrottle *a, const TsThrottle *b)
{
    const int order = TS_COMPARE(ts_range_length(a->range), ts_range_length(b->range));
    return order != 0 ? order > 0
                      : ts_task_prio_at(schedule->tasks[a->task], a->range.begin) <
                            ts_task_prio_at(schedule->tasks[b->task], b->range.begin);
}

TS_DEFINE_POINTER_ORDER(largest_first, Group, TS_COMPARE(b->ns, a->ns))

static GPtrArray *sum_by_limit(const TsSchedule *schedule, TsThrottleList all)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < all.n; i++) {
        const TsThrottle *throttle = &all.items[i];
        g_autofree char *key = key_of(schedule, throttle);
        Group *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            group = TS_NEW(Group, .longest = throttle, .last_task = TS_NO_TASK, .is_inferred = TRUE);
            g_hash_table_insert(by_key, g_steal_pointer(&key), group);
            g_ptr_array_add(groups, group);
        }
        if (is_worse(schedule, throttle, group->longest))
            group->longest = throttle;
        group->ns += ts_range_length(throttle->range);
        group->n_tasks += throttle->task != group->last_task;
        group->last_task = throttle->task;
        group->is_inferred &= throttle->is_inferred;
        group->is_open |= throttle->is_open;
    }
    g_ptr_array_sort(groups, largest_first);
    return groups;
}

static char *word_group(const TsSchedule *schedule, const Group *group)
{
    const char *name = schedule->tasks[group->longest->task]->name;
    g_autofree char *total = ts_format_duration((gint64)MIN(group->ns, TS_TIME_LIMIT));
    g_autofree char *duration = group->is_open ? g_strdup_printf(_("at least %s"), total) : g_strdup(total);
    g_autofree char *limit = ts_throttle_name_limit(group->longest);
    if (group->n_tasks == 1)
        return g_strdup_printf(group->is_inferred ? _("%s was throttled for %s, probably by %s")
                                                  : _("%s was throttled for %s by %s"),
                               name, duration, limit);
    const guint n_others = group->n_tasks - 1;
    return g_strdup_printf(
        group->is_inferred ? ngettext("%s and %u other task were throttled for %s, probably by %s",
                                      "%s and %u other tasks were throttled for %s, probably by %s", n_others)
                           : ngettext("%s and %u other task were throttled for %s by %s",
                                      "%s and %u other tasks were throttled for %s by %s", n_others),
        name, n_others, duration, limit);
}

/* 10 ms is worth a look, and 200 ms is what the reader came for. */
static double weigh(const Group *group)
{
    const double weight = CLAMP(0.6 + 0.2 * log10((double)group->ns / 1e7), 0.3, 0.955);
    /* Another scheduler's windows are a plan, and it has findings of its own for what goes wrong. */
    return group->longest->kind == TS_THROTTLE_PLUGIN ? MIN(weight, 0.5) : weight;
}

static void find(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable)
{
    const TsThrottles *throttles = ts_throttles(trace, cancellable);
    if (!throttles)
        return;
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_autoptr(GPtrArray) groups = sum_by_limit(schedule, ts_throttles_all(throttles));
    for (guint i = 0; i < MIN(groups->len, MAX_FINDINGS); i++) {
        const Group *group = groups->pdata[i];
        g_autofree char *text = word_group(schedule, group);
        if (group->ns >= LEAST_NOTABLE_NS)
            ts_findings_add(findings, weigh(group), report->name, target_of(group->longest), "%s", text);
    }
}

static const TsReport throttles_report = {
    .name = "throttles",
    .title = N_("Throttling"),
    .summary = N_("When a quota or a budget held a runnable task back, the longest first"),
    .page = N_("Latency"),
    .order = TS_REPORT_THROTTLES,
    .columns = columns,
    .needs = {&ts_need_switches},
    .run = run,
    .find = find,
};
TS_REGISTER(ts_report_register, throttles_report)
