/* `latency`: how long tasks waited for a CPU after a wake-up. */
#include "analyses/interrupts/interrupts.h"
#include "analyses/waits/explain.h"
#include "analyses/waits/stacks.h"
#include "analyses/waits/timers.h"
#include "analyses/waits/unfinished.h"
#include "analyses/waits/wait-selection.h"
#include "base/ordering.h"
#include "base/units.h"
#include "query/durations.h"

typedef enum {
    BY_TASK,
    BY_COMM,
    BY_PRIO,
    BY_CPU,
    BY_TOTAL,
    N_GROUPINGS
} Grouping;

/* Each grouping shows the one that names its rows. */
enum {
    TID,
    COMM,
    PRIO,
    CPU,
};

/* None is marked for the comparison, which goes by the distribution of the waits instead. */
static const TsColumn columns[] = {
    [TID] = {"tid", N_("TID"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    [COMM] = {"comm", N_("Task"), TS_COLUMN_TASK_NAME, TS_COLUMN_DETAIL},
    [PRIO] = {"prio", N_("Priority"), TS_COLUMN_PRIORITY, TS_COLUMN_DETAIL},
    [CPU] = {"cpu", N_("CPU"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    {"count", N_("Wake-ups"), TS_COLUMN_COUNT},
    {"min_ns", N_("Best"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    {"mean_ns", N_("Mean"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    {"p50_ns", N_("Median"), TS_COLUMN_DURATION},
    {"p99_ns", N_("p99"), TS_COLUMN_DURATION, 0, N_("The 99th percentile")},
    {"max_ns", N_("Worst"), TS_COLUMN_DURATION},
    {"stdev_ns", N_("Deviation"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    {"total_ns", N_("Total"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    {"max_ts_ns", N_("Worst at"), TS_COLUMN_TIME, TS_COLUMN_DETAIL},
    {"left_out", N_("Left out"), TS_COLUMN_COUNT, 0,
     N_("Wake-ups whose wait the trace does not show to its end")},
    {"open_wait_ns", N_("Open, at least"), TS_COLUMN_DURATION, 0,
     N_("The longest that one of them is known to have waited")},
    {0},
};

typedef struct {
    TsBulkArray *durations;
    TsWait worst;
    TsUnfinished unfinished;
} Group;

typedef struct {
    Grouping by;
    GPtrArray *groups; /* the worst first */
} Latencies;

static void free_group(gpointer data)
{
    Group *group = data;
    ts_bulk_array_free(group->durations);
    g_free(group);
}

static void free_latencies(gpointer data)
{
    Latencies *latencies = data;
    g_ptr_array_unref(latencies->groups);
    g_free(latencies);
}

static Grouping grouping_of(const TsQuery *query)
{
    static const char *const names[] = {"task", "comm", "prio", "cpu", "total"};
    Grouping by = BY_TOTAL;
    while (by > BY_TASK && !g_str_equal(names[by], ts_options_get(query->options, "by", "task")))
        by--;
    return by;
}

TS_DEFINE_POINTER_ORDER(compare_groups, Group,
                        TS_COMPARE(ts_range_length(b->worst.range), ts_range_length(a->worst.range)))

static gpointer key_of(const TsWakeup *wakeup, Grouping by, const TsTaskSet *tasks)
{
    const int keys[N_GROUPINGS] = {wakeup->task, tasks->stand_ins[wakeup->task], wakeup->prio, wakeup->cpu, 0};
    return GINT_TO_POINTER(keys[by]);
}

typedef struct {
    Grouping by;
    const TsTaskSet *tasks;
    GHashTable *by_key;
    GPtrArray *groups;
} Sorter;

static void add_to_group(gpointer state, const TsWait *wait)
{
    const Sorter *sorter = state;
    gpointer key = key_of(wait->wakeup, sorter->by, sorter->tasks);
    Group *group = g_hash_table_lookup(sorter->by_key, key);
    if (!group) {
        group = TS_NEW(Group, .durations = ts_durations_new(), .worst = *wait);
        g_hash_table_insert(sorter->by_key, key, group);
        g_ptr_array_add(sorter->groups, group);
    }
    const gint64 ns = ts_range_length(wait->range);
    ts_bulk_array_append(group->durations, ns);
    if (ns > ts_range_length(group->worst.range))
        group->worst = *wait;
}

/* NULL only if cancelled. */
static GPtrArray *group_waits(TsTrace *trace, const TsQuery *query, Grouping by, GCancellable *cancellable)
{
    g_autoptr(TsTaskSet) tasks = ts_query_tasks(query, ts_trace_schedule(trace), by == BY_COMM);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(free_group);
    Sorter sorter = {.by = by, .tasks = tasks, .by_key = by_key, .groups = groups};
    if (!ts_select_wakeup_waits(trace, query, (TsWaitSink){.add = add_to_group, .state = &sorter}, cancellable))
        return NULL;
    g_autoptr(GPtrArray) unfinished = ts_select_unfinished(ts_trace_schedule(trace), query);
    for (guint i = 0; i < unfinished->len; i++) {
        Group *group = g_hash_table_lookup(by_key, key_of(unfinished->pdata[i], by, tasks));
        if (group)
            ts_unfinished_add(&group->unfinished, unfinished->pdata[i]);
    }
    g_ptr_array_sort(groups, compare_groups);
    return g_steal_pointer(&groups);
}

static void add_row(TsTable *table, Grouping by, const Group *group)
{
    const TsWakeup *worst = group->worst.wakeup;
    const TsTask *task = ts_trace_schedule(ts_table_trace(table))->tasks[worst->task];
    const TsSummary summary = ts_durations_summarise(group->durations);
    const TsCell cells[] = {
        ts_cell_int_if(by == BY_TASK, task->tid),
        ts_cell_text(by <= BY_COMM ? task->name : NULL),
        ts_cell_int_if(by == BY_PRIO && worst->prio != TS_NO_PRIO, worst->prio),
        ts_cell_int_if(by == BY_CPU, worst->cpu),
        ts_cell_int((gint64)summary.count),
        ts_cell_int(summary.min),
        ts_cell_int(summary.mean),
        ts_cell_int(summary.p50),
        ts_cell_int(summary.p99),
        ts_cell_int(summary.max),
        ts_durations_stdev_cell(&summary),
        ts_cell_total(summary.total),
        ts_cell_int(worst->time),
        ts_cell_int(group->unfinished.count),
        ts_unfinished_longest_cell(&group->unfinished),
    };
    const TsTarget target = ts_wait_target(&group->worst);
    ts_table_add_row(table, cells, &target);
}

static char *title_of(TsTrace *trace, Grouping by, const TsWakeup *wakeup)
{
    if (by <= BY_COMM)
        return g_strdup_printf(_("Wake-up latency of %s"), ts_trace_schedule(trace)->tasks[wakeup->task]->name);
    if (by == BY_CPU)
        return g_strdup_printf(_("Wake-up latency on CPU %u"), wakeup->cpu);
    g_autofree char *priority = ts_format_priority(wakeup->prio);
    if (by == BY_PRIO && wakeup->prio != TS_NO_PRIO)
        return g_strdup_printf(_("Wake-up latency at priority “%s”"), priority);
    return g_strdup(_("Wake-up latency"));
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const Latencies *latencies = data;
    if (row == TS_NO_ROW) {
        g_autoptr(TsBulkArray) all = ts_durations_new();
        for (guint i = 0; latencies->groups->len > 1 && i < latencies->groups->len; i++) {
            const TsBulkArray *durations = ((const Group *)latencies->groups->pdata[i])->durations;
            ts_bulk_array_append_many(all, durations->data, durations->len);
        }
        if (latencies->groups->len == 1)
            add_charts(table, 0, data, charts);
        else
            ts_durations_add_chart(all, _("Wake-up latency of all rows"), charts);
        return;
    }
    const Group *group = latencies->groups->pdata[row];
    g_autofree char *title = title_of(ts_table_trace(table), latencies->by, group->worst.wakeup);
    ts_durations_add_chart(group->durations, title, charts);
    ts_explain_add_chart(ts_table_trace(table), &group->worst, charts);
}

static void keep_longest(gpointer state, const TsWait *wait)
{
    TsWait *longest = state;
    if (!longest->wakeup || ts_range_length(wait->range) > ts_range_length(longest->range))
        *longest = *wait;
}

/* A program measures from its timer's deadline, so the figures from the wake-up may look far too good. */
static void point_to_timers(TsTable *table, const TsQuery *query, GCancellable *cancellable)
{
    TsTrace *trace = ts_table_trace(table);
    const TsTimers *timers = ts_timers(trace, cancellable);
    if (!timers || !ts_timers_have_deadlines(timers) || ts_query_is_from_timer(query))
        return;
    g_autoptr(TsQuery) from_timer = ts_query_copy(query);
    ts_options_set(from_timer->options, "from", "timer");
    TsWait worst = {0};
    if (!ts_select_wakeup_waits(trace, from_timer, (TsWaitSink){.add = keep_longest, .state = &worst},
                                cancellable) ||
        !worst.wakeup)
        return;
    g_autofree char *length = ts_wait_format_length(&worst);
    ts_table_add_note(
        table,
        _("These count from the wake-up. From its timer’s deadline, as cyclictest measures, the worst "
          "is %s, for %s. See those with --from timer, or “From: Timer” in the window."),
        length, ts_trace_schedule(trace)->tasks[worst.task]->name);
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    const Grouping by = grouping_of(query);
    GPtrArray *groups = group_waits(ts_table_trace(table), query, by, cancellable);
    if (!groups)
        return FALSE;
    if (by == BY_TASK)
        ts_table_show_column(table, TID);
    if (by != BY_TOTAL)
        ts_table_show_column(table, by == BY_PRIO ? PRIO : by == BY_CPU ? CPU : COMM);
    const Latencies latencies = {by, groups};
    ts_table_set_charts(table, add_charts, g_memdup2(&latencies, sizeof latencies), free_latencies);
    if (ts_table_note_waits(table, query))
        point_to_timers(table, query, cancellable);
    for (guint i = 0; i < groups->len; i++) {
        if (g_cancellable_is_cancelled(cancellable))
            return FALSE;
        add_row(table, by, groups->pdata[i]);
    }
    return TRUE;
}

static const TsOptionSpec options[] = {
    {"by", TS_OPTION_CHOICE, N_("By"), N_("What each row stands for"), "task|comm|prio|cpu|total",
     N_("Task|Name|Priority|CPU|Total")},
    TS_FROM_OPTION,
    {0},
};

static const TsReport latency_report = {
    .name = "latency",
    .title = N_("Latency"),
    .summary = N_("How long tasks waited for a CPU after a wake-up"),
    .page = N_("Latency"),
    .order = TS_REPORT_LATENCY,
    .columns = columns,
    .needs = {&ts_need_switches, &ts_need_wakeups},
    .helped_by = {&ts_need_interrupts, &ts_need_stacks, &ts_need_timers},
    .options = options,
    .finds_delays = TRUE,
    .run = run,
};
TS_REGISTER(ts_report_register, latency_report)
