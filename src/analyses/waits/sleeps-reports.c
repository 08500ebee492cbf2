/* `sleeps` and `wakers`: time asleep, by where it began and by who ended it. */
#include "analyses/waits/stack-names.h"
#include "analyses/waits/wait-selection.h"
#include "analyses/waits/walk.h"
#include "base/ordering.h"

static const TsColumn sleep_columns[] = {
    {"tid", N_("TID"), TS_COLUMN_ID},
    {"comm", N_("Task"), TS_COLUMN_TASK_NAME},
    {"count", N_("Sleeps"), TS_COLUMN_COUNT},
    {"total_ns", N_("Asleep"), TS_COLUMN_DURATION},
    {"max_ns", N_("Longest"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    {"blocked_ns", N_("Uninterruptible"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    {"migrations", N_("Moved"), TS_COLUMN_COUNT, 0, N_("Sleeps that ended on another CPU")},
    {"function", N_("Slept in"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL},
    {"stack", N_("Stack"), TS_COLUMN_LIST, TS_COLUMN_DETAIL},
    {0},
};

static const TsColumn waker_columns[] = {
    {"tid", N_("TID"), TS_COLUMN_ID},
    {"comm", N_("Task"), TS_COLUMN_TASK_NAME},
    {"count", N_("Wake-ups"), TS_COLUMN_COUNT},
    {"total_ns", N_("Asleep"), TS_COLUMN_DURATION, 0, N_("The sleep that these wake-ups ended")},
    {"woken_by", N_("Woken by"), TS_COLUMN_TEXT, 0, N_("The task or the interrupt")},
    {"waker_kind", N_("Kind of waker"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL},
    {"waker_tid", N_("Waker’s TID"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    {"waker_comm", N_("Waking task"), TS_COLUMN_TASK_NAME, TS_COLUMN_DETAIL},
    {"function", N_("Woken from"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL},
    {"stack", N_("Stack"), TS_COLUMN_LIST, TS_COLUMN_DETAIL},
    {0},
};

typedef struct {
    guint task;
    guint32 stack;
    TsWaker waker; /* zeroed for sleeps */

    guint count;
    guint n_timed; /* those whose sleep is in the trace */
    guint n_moved;
    long double total;
    gint64 blocked;
    TsTarget longest;
} Row;

typedef struct {
    const TsSchedule *schedule;
    const TsQuery *query;
    gboolean by_name;
    TsTaskSet *tasks;
    TsStackNames *names;
    GHashTable *row_set;
    GPtrArray *rows;
    const TsWalk *walk; /* only for wakers */
    gboolean has_inferred_waker;
} Tally;

static guint hash_row(gconstpointer data)
{
    const Row *row = data;
    return (row->task * 8191 + row->stack) * 8191 + row->waker.task;
}

static gboolean rows_equal(gconstpointer first, gconstpointer second)
{
    const Row *a = first;
    const Row *b = second;
    return a->task == b->task && a->stack == b->stack && a->waker.kind == b->waker.kind &&
           a->waker.task == b->waker.task && g_strcmp0(a->waker.name, b->waker.name) == 0;
}

TS_DEFINE_POINTER_ORDER(compare_rows, Row, TS_COMPARE(b->total, a->total))

static void clear_tally(Tally *tally)
{
    g_free(tally->tasks);
    g_clear_pointer(&tally->names, ts_stack_names_free);
    g_hash_table_unref(tally->row_set);
    g_ptr_array_unref(tally->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, clear_tally)

/* Its `names` are NULL on an error, or if cancelled. */
static Tally start_tally(TsTrace *trace, const TsQuery *query, GCancellable *cancellable, GError **error)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const gboolean by_name = g_str_equal(ts_options_get(query->options, "by", "task"), "comm");
    return (Tally){schedule,
                   query,
                   by_name,
                   ts_query_tasks(query, schedule, by_name),
                   ts_stack_names_new(trace, query, cancellable, error),
                   g_hash_table_new(hash_row, rows_equal),
                   g_ptr_array_new_with_free_func(g_free)};
}

static Row *count_in_row(Tally *tally, const Row *key, TsTarget stretch)
{
    Row *row = g_hash_table_lookup(tally->row_set, key);
    if (!row) {
        row = g_memdup2(key, sizeof *key);
        row->longest = stretch;
        g_hash_table_add(tally->row_set, row);
        g_ptr_array_add(tally->rows, row);
    }
    row->count++;
    row->total += stretch.range.end - stretch.range.begin;
    if (stretch.range.end - stretch.range.begin > row->longest.range.end - row->longest.range.begin)
        row->longest = stretch;
    return row;
}

/* One without a CPU was found by a state dump, or is a new task's time before its first wake-up. */
static gboolean is_sleep(TsSpanValue state)
{
    return (state.kind == TS_SPAN_SLEEP || state.kind == TS_SPAN_BLOCKED) && state.ref != TS_NO_REF;
}

static gboolean ends_on_another_cpu(const TsSpans *states, guint sleep)
{
    guint next = sleep + 1;
    while (next < states->n && ts_span_is_runnable(states->values[next]))
        next++;
    return next < states->n && states->values[next].migrated;
}

static gboolean count_sleeps(Tally *tally, const TsTask *task, GCancellable *cancellable)
{
    const TsQuery *query = tally->query;
    const TsSpans *states = &task->states;
    for (guint i = ts_spans_seek(states, query->range.begin);
         i < states->n && states->times[i] <= query->range.end; i++) {
        const TsSpanValue state = states->values[i];
        if (ts_is_cancelled_at(i, cancellable))
            return FALSE;
        if (!is_sleep(state) || !ts_query_meets(query, states->times[i], states->times[i + 1]) ||
            !ts_query_has_cpu(query, state.ref))
            continue;
        const Row key = {tally->tasks->stand_ins[task->index],
                         ts_stack_names_of_switch_out(tally->names, task->tid, states->times[i])};
        const TsTarget stretch = {
            {MAX(states->times[i], query->range.begin), MIN(states->times[i + 1], query->range.end)},
            TS_NO_CPU,
            task->index,
            TS_NO_EVENT};
        Row *row = count_in_row(tally, &key, stretch);
        row->blocked += state.kind == TS_SPAN_BLOCKED ? stretch.range.end - stretch.range.begin : 0;
        row->n_moved += ends_on_another_cpu(states, i);
    }
    return TRUE;
}

static void show_any_stacks(TsTable *table, const TsQuery *query)
{
    if (!ts_need_is_met(ts_table_trace(table), &ts_need_stacks) ||
        ts_options_get(query->options, "no-stacks", NULL))
        return;
    ts_table_show_column(table, ts_table_find_column(table, "function"));
    ts_table_show_column(table, ts_table_find_column(table, "stack"));
}

static gboolean run_sleeps(const TsReport *report, TsTable *table, const TsQuery *query,
                           GCancellable *cancellable, GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    g_auto(Tally) tally = start_tally(trace, query, cancellable, error);
    if (!tally.names)
        return FALSE;
    for (guint i = 0; i < tally.schedule->n_tasks; i++) {
        if (ts_task_set_has(tally.tasks, i) && !count_sleeps(&tally, tally.schedule->tasks[i], cancellable))
            return FALSE;
    }
    show_any_stacks(table, query);
    if (!ts_need_is_met(trace, &ts_need_switches))
        return TRUE;
    g_ptr_array_sort(tally.rows, compare_rows);
    TS_FOR_EACH_POINTER (const Row, row, tally.rows) {
        const TsTask *task = tally.schedule->tasks[row->task];
        const TsCell cells[] = {
            ts_cell_int_if(!tally.by_name, task->tid),
            ts_cell_text(task->name),
            ts_cell_int(row->count),
            ts_cell_total(row->total),
            ts_cell_int(row->longest.range.end - row->longest.range.begin),
            ts_cell_int(row->blocked),
            ts_cell_int(row->n_moved),
            ts_stack_names_caller(tally.names, row->stack),
            ts_stack_names_list(tally.names, row->stack),
        };
        ts_table_add_row(table, cells, &row->longest);
    }
    ts_stack_names_add_notes(tally.names, table);
    if (!ts_need_is_met(trace, &ts_need_wakeups))
        ts_table_add_note(table,
                          _("The trace has no wake-ups, so each sleep includes the wait for a CPU after it."));
    return TRUE;
}

/* When the sleep that a wake-up ended began; TS_NO_TIME if that is not in the trace. */
static gint64 find_sleep(const TsTask *task, const TsWakeup *wakeup)
{
    const TsSpans *states = &task->states;
    const guint i = ts_spans_seek(states, wakeup->time);
    if (i < states->n && is_sleep(states->values[i]))
        return states->times[i];
    return i < states->n && ts_span_is_running(states->values[i]) ? wakeup->time : TS_NO_TIME;
}

static void count_wakeup(gpointer state, const TsWait *wait)
{
    Tally *tally = state;
    const TsWakeup *wakeup = wait->wakeup;
    const guint32 stack = ts_stack_names_of_event(tally->names, wakeup->event);
    Row key = {
        tally->tasks->stand_ins[wakeup->task], stack,
        ts_waker_refine(ts_walk_waker(tally->walk, wakeup), ts_stack_names_waker_kind(tally->names, stack))};
    tally->has_inferred_waker |= key.waker.is_inferred;
    if (tally->by_name)
        key.waker.task = TS_NO_TASK;
    const gint64 slept = find_sleep(tally->schedule->tasks[wakeup->task], wakeup);
    const TsTarget stretch = {
        {slept == TS_NO_TIME ? wakeup->time : slept, wakeup->time}, TS_NO_CPU, wakeup->task, wakeup->event};
    count_in_row(tally, &key, stretch)->n_timed += slept != TS_NO_TIME;
}

static void add_waker_row(TsTable *table, const Tally *tally, const Row *row)
{
    const TsTask *task = tally->schedule->tasks[row->task];
    const TsWaker *waker = &row->waker;
    const char *kind = ts_waker_kind_name(waker->kind);
    const TsCell cells[] = {
        ts_cell_int_if(!tally->by_name, task->tid),
        ts_cell_text(task->name),
        ts_cell_int(row->count),
        row->n_timed > 0 ? ts_cell_total(row->total) : ts_cell_null(),
        ts_cell_text(waker->name ? waker->name : kind),
        ts_cell_text(kind),
        waker->task == TS_NO_TASK ? ts_cell_null() : ts_cell_int(tally->schedule->tasks[waker->task]->tid),
        ts_cell_text(waker->kind == TS_WAKER_TASK ? waker->name : NULL),
        ts_stack_names_caller(tally->names, row->stack),
        ts_stack_names_list(tally->names, row->stack),
    };
    ts_table_add_row(table, cells, &row->longest);
}

static gboolean run_wakers(const TsReport *report, TsTable *table, const TsQuery *query,
                           GCancellable *cancellable, GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    g_auto(Tally) tally = start_tally(trace, query, cancellable, error);
    tally.walk = tally.names ? ts_walk(trace, cancellable) : NULL;
    if (!tally.walk ||
        !ts_select_wakeup_waits(trace, query, (TsWaitSink){.add = count_wakeup, .state = &tally}, cancellable))
        return FALSE;
    show_any_stacks(table, query);
    if (!ts_table_note_waits(table, query))
        return TRUE;
    g_ptr_array_sort(tally.rows, compare_rows);
    for (guint i = 0; i < tally.rows->len; i++)
        add_waker_row(table, &tally, tally.rows->pdata[i]);
    if (tally.has_inferred_waker)
        ts_table_note_inferred_wakers(table);
    ts_stack_names_add_notes(tally.names, table);
    return TRUE;
}

static const TsOptionSpec options[] = {
    {"by", TS_OPTION_CHOICE, N_("By"), N_("Keep tasks apart, or merge those of one name"), "task|comm",
     N_("Task|Name")},
    {"no-stacks", TS_OPTION_FLAG, N_("Merge stacks"), N_("Do not split rows by stack")},
    {"kallsyms", TS_OPTION_FILE, N_("Symbols"), N_("Name addresses from this copy of /proc/kallsyms"), "FILE",
     N_("no file")},
    {0},
};

static const TsReport sleeps_report = {
    .name = "sleeps",
    .title = N_("Sleeps"),
    .summary = N_("Time asleep, by task and the kernel stack at which it slept"),
    .page = N_("Sleeps"),
    .order = TS_REPORT_SLEEPS,
    .columns = sleep_columns,
    .needs = {&ts_need_switches},
    .helped_by = {&ts_need_wakeups, &ts_need_stacks},
    .options = options,
    .run = run_sleeps,
};
TS_REGISTER(ts_report_register, sleeps_report)

static const TsReport wakers_report = {
    .name = "wakers",
    .title = N_("Wakers"),
    .summary = N_("Who woke each task, by the waker’s kernel stack"),
    .page = N_("Sleeps"),
    .order = TS_REPORT_WAKERS,
    .columns = waker_columns,
    .needs = {&ts_need_switches, &ts_need_wakeups},
    .helped_by = {&ts_need_stacks},
    .options = options,
    .run = run_wakers,
};
TS_REGISTER(ts_report_register, wakers_report)
