/* `irq-log`: every interrupt, in order of time. */
#include "analyses/interrupts/interrupts.h"
#include "base/ordering.h"
#include "query/durations.h"

enum {
    TIME,
    CPU,
    KIND,
    NUMBER,
    NAME,
    DURATION,
    RAISE_DELAY,
    PREEMPTED
};

static const TsColumn columns[] = {
    [TIME] = {"ts_ns", N_("Time"), TS_COLUMN_TIME},
    [CPU] = {"cpu", N_("CPU"), TS_COLUMN_ID},
    [KIND] = {"kind", N_("Kind"), TS_COLUMN_TEXT},
    [NUMBER] = {"number", N_("Number"), TS_COLUMN_ID},
    [NAME] = {"name", N_("Name"), TS_COLUMN_TEXT},
    [DURATION] = {"duration_ns", N_("Duration"), TS_COLUMN_DURATION, 0, N_("Its time on the CPU")},
    [RAISE_DELAY] = {"raise_delay_ns", N_("Delay"), TS_COLUMN_DURATION, 0,
                     N_("From a softirq’s raise to its run")},
    [PREEMPTED] = {"preempted_ns", N_("Preempted"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL,
                   N_("The time between a softirq’s entry and exit in which its task was off the CPU")},
    {0},
};

typedef struct {
    guint32 event;
    guint32 cpu;
    const TsSlice *slice;
} Entry;

typedef struct {
    const TsInterrupts *interrupts;
    TsBulkArray *entries;
} Log;

static TsCell get_cell(gconstpointer data, guint row, guint column, GString *scratch)
{
    const Log *log = data;
    const Entry *entry = &g_array_index(log->entries, Entry, row);
    const TsInterruptRun run = ts_interrupts_run(log->interrupts, entry->slice);
    const TsInterruptSource *source = ts_interrupts_source(log->interrupts, entry->slice->label);
    switch (column) {
    case TIME:
        return ts_cell_int(run.begin);
    case CPU:
        return ts_cell_int(entry->cpu);
    case KIND:
        return ts_cell_text(ts_interrupt_kind_name(source->kind));
    case NUMBER:
        return ts_cell_int_if(source->number != TS_NO_INTERRUPT_NUMBER, source->number);
    case NAME:
        return ts_cell_text(source->name);
    case DURATION:
        return ts_cell_int_if(!run.is_unfinished, run.duration);
    case RAISE_DELAY:
        return ts_cell_int_if(run.raise_event != TS_NO_EVENT, ts_interrupts_raise_delay(log->interrupts, &run));
    default:
        return ts_cell_int_if(!run.is_unfinished, run.end - run.begin - run.duration);
    }
}

static TsTarget get_target(gconstpointer data, guint row)
{
    const Log *log = data;
    const Entry *entry = &g_array_index(log->entries, Entry, row);
    const TsInterruptRun run = ts_interrupts_run(log->interrupts, entry->slice);
    return (TsTarget){{run.begin, run.end}, entry->cpu, TS_NO_TASK, run.event};
}

static void free_log(gpointer data)
{
    Log *log = data;
    ts_bulk_array_free(log->entries);
    g_free(log);
}

TS_DEFINE_ORDER(compare_entries, Entry, TS_COMPARE(a->event, b->event))

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    static const TsRowSource source = {get_cell, get_target, free_log};
    gint64 min;
    gint64 max;
    const TsInterrupts *interrupts = ts_select_durations(query, &min, &max, error)
                                         ? ts_interrupts(ts_table_trace(table), cancellable)
                                         : NULL;
    if (!interrupts)
        return FALSE;
    g_autoptr(TsBulkArray) entries = TS_BULK_ARRAY_OF(Entry);
    for (guint cpu = 0; cpu < interrupts->n_cpus; cpu++) {
        const TsSlices *slices = interrupts->cpus[cpu];
        if (!ts_query_has_cpu(query, cpu))
            continue;
        for (guint i = ts_slices_seek(slices, query->range.begin);
             i < slices->n && ts_query_has_time(query, slices->items[i].begin); i++) {
            const TsSlice *slice = &slices->items[i];
            if (ts_is_cancelled_at(i, cancellable))
                return FALSE;
            const TsInterruptRun whole = ts_interrupts_run(interrupts, slice);
            if (whole.event == slice->event && whole.duration >= min && whole.duration <= max)
                ts_bulk_array_append_many(entries, &(Entry){slice->event, cpu, slice}, 1);
        }
    }
    ts_bulk_array_sort(entries, compare_entries);
    Log *log = TS_NEW(Log, .interrupts = interrupts, .entries = g_steal_pointer(&entries));
    ts_table_set_rows(table, log->entries->len, &source, log);
    return TRUE;
}

static const TsOptionSpec options[] = {TS_DURATION_OPTIONS, {0}};

static const TsReport irq_log_report = {
    .name = "irq-log",
    .title = N_("Interrupt Log"),
    .summary = N_("Every interrupt, in order of time"),
    .page = N_("Interrupts"),
    .order = TS_REPORT_IRQ_LOG,
    .columns = columns,
    .needs = {&ts_need_interrupts},
    .options = options,
    .run = run,
    .ignores_tasks = TRUE,
};
TS_REGISTER(ts_report_register, irq_log_report)
