/* `inheritance`: each stretch in which a task ran at the priority of one that waited for its lock. */
#include "analyses/waits/inheritance.h"
#include "base/ordering.h"
#include "base/units.h"
#include "query/durations.h"

#define NOTABLE_BOOST_NS 2000000

static const TsColumn columns[] = {
    {"ts_ns", N_("Time"), TS_COLUMN_TIME},
    {"tid", N_("TID"), TS_COLUMN_ID},
    {"comm", N_("Task"), TS_COLUMN_TASK_NAME},
    {"duration_ns", N_("Duration"), TS_COLUMN_DURATION},
    {"own_prio", N_("Own priority"), TS_COLUMN_PRIORITY},
    {"prio", N_("Inherited"), TS_COLUMN_PRIORITY},
    {"waiter_tid", N_("Waiter’s TID"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    {"waiter_comm", N_("Waiter"), TS_COLUMN_TASK_NAME},
    {0},
};

typedef struct {
    const TsTask *task;
    const TsBoost *boost;
    const TsTask *waiter; /* or NULL */
} Row;

static gint64 length_of(const Row *row)
{
    return row->boost->is_unfinished ? -1 : row->boost->end - row->boost->begin;
}

static TsTarget target_of(const Row *row)
{
    return (TsTarget){
        {row->boost->begin, row->boost->end}, TS_NO_CPU, row->task->index, row->boost->event, "inheritance"};
}

static int compare_rows(gconstpointer a, gconstpointer b)
{
    return TS_COMPARE(length_of(b), length_of(a));
}

/* The longest first. NULL only if cancelled. */
static TsBulkArray *select_boosts(TsTrace *trace, const TsQuery *query, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsInheritance *inheritance = ts_inheritance(trace, cancellable);
    if (!inheritance)
        return NULL;
    TsBulkArray *rows = TS_BULK_ARRAY_OF(Row);
    for (guint task = 0; task < schedule->n_tasks; task++) {
        const TsBulkArray *boosts = ts_inheritance_boosts(inheritance, task);
        if (!boosts || !ts_query_has_task(query, schedule->tasks[task]))
            continue;
        for (guint i = 0; i < boosts->len; i++) {
            const TsBoost *boost = &g_array_index(boosts, TsBoost, i);
            const Row row = {.task = schedule->tasks[task],
                             .boost = boost,
                             .waiter = boost->waiter == TS_NO_TASK ? NULL : schedule->tasks[boost->waiter]};
            if (ts_query_has_time(query, row.boost->begin) &&
                ts_query_has_cpu(query, ts_store_slot(ts_trace_store(trace), row.boost->event)->cpu))
                ts_bulk_array_append(rows, row);
        }
    }
    ts_bulk_array_sort(rows, compare_rows);
    return rows;
}

static TsCell get_cell(gconstpointer data, guint index, guint column, GString *scratch)
{
    const Row *row = &g_array_index((const TsBulkArray *)data, Row, index);
    const TsBoost *boost = row->boost;
    const TsCell cells[] = {
        ts_cell_int(boost->begin),
        ts_cell_int(row->task->tid),
        ts_cell_text(row->task->name),
        ts_cell_int_if(!boost->is_unfinished, length_of(row)),
        ts_cell_int(boost->own_prio),
        ts_cell_int(boost->prio),
        row->waiter ? ts_cell_int(row->waiter->tid) : ts_cell_null(),
        ts_cell_text(row->waiter ? row->waiter->name : NULL),
    };
    return cells[column];
}

static TsTarget get_target(gconstpointer data, guint index)
{
    return target_of(&g_array_index((const TsBulkArray *)data, Row, index));
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    static const TsRowSource source = {get_cell, get_target, (GDestroyNotify)ts_bulk_array_free};
    TsBulkArray *rows = select_boosts(ts_table_trace(table), query, cancellable);
    if (rows)
        ts_table_set_rows(table, rows->len, &source, rows);
    return rows != NULL;
}

static void find(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable)
{
    g_autoptr(TsQuery) query = ts_query_new(trace);
    g_autoptr(TsBulkArray) rows = select_boosts(trace, query, cancellable);
    const Row *row = rows && rows->len > 0 ? &g_array_index(rows, Row, 0) : NULL;
    if (!row || !row->waiter || length_of(row) < NOTABLE_BOOST_NS / 10)
        return;
    g_autofree char *duration = ts_format_duration(length_of(row));
    ts_findings_add(findings, ts_duration_weight(length_of(row), NOTABLE_BOOST_NS), report->name,
                    target_of(row), _("%s held a lock for %s with the priority of %s"), row->task->name,
                    duration, row->waiter->name);
}

static const TsNeed need_boosts = {
    .title = N_("Priority inheritance"),
    .events = TS_INHERITANCE_EVENTS,
    .spellings = TS_INHERITANCE_EVENTS,
    .recipes = &(const TsRecipe){.trace_cmd = "", .lttng = "", .perf = ""},
    .signals = "locks",
};

static const TsReport inheritance_report = {
    .name = "inheritance",
    .title = N_("Priority Inheritance"),
    .summary = N_("Tasks that ran at the priority of one waiting for their lock"),
    .page = N_("Latency"),
    .order = TS_REPORT_INHERITANCE,
    .columns = columns,
    .needs = {&need_boosts},
    .is_specialist = TRUE,
    .run = run,
    .find = find,
};
TS_REGISTER(ts_report_register, inheritance_report)
