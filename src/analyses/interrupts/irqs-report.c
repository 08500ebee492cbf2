/* `irqs`: how often each interrupt ran, and for how long. */
#include "analyses/interrupts/interrupts.h"
#include "base/ordering.h"
#include "base/units.h"
#include "query/durations.h"

#define NOTABLE_HARD_NS 500000
#define NOTABLE_SOFT_NS 2000000

static const TsColumn columns[] = {
    {"kind", N_("Kind"), TS_COLUMN_TEXT, TS_COLUMN_SUBJECT},
    {"number", N_("Number"), TS_COLUMN_ID},
    {"name", N_("Name"), TS_COLUMN_TEXT, TS_COLUMN_SUBJECT},
    {"count", N_("Count"), TS_COLUMN_COUNT, TS_COLUMN_SAMPLES},
    {"total_ns", N_("Interrupt time"), TS_COLUMN_DURATION, TS_COLUMN_TOTAL},
    {"min_ns", N_("Shortest"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    {"mean_ns", N_("Mean"), TS_COLUMN_DURATION},
    {"p99_ns", N_("p99"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL, N_("The 99th percentile")},
    {"max_ns", N_("Longest"), TS_COLUMN_DURATION},
    {"stdev_ns", N_("Deviation"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    {"raise_delay_mean_ns", N_("Mean delay"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL,
     N_("From a softirq’s raise to its run")},
    {"raise_delay_max_ns", N_("Worst delay"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL,
     N_("From a softirq’s raise to its run")},
    {0},
};

typedef struct {
    guint label;
    TsBulkArray *durations;
    TsBulkArray *raise_delays;
    guint count;
    long double total;
    gint64 max;
    TsTarget longest;
} Row;

static void clear_row(gpointer data)
{
    Row *row = data;
    ts_bulk_array_free(row->durations);
    ts_bulk_array_free(row->raise_delays);
}

TS_DEFINE_ORDER(compare_rows, Row,
                a->total != b->total ? TS_COMPARE(b->total, a->total) : TS_COMPARE(b->count, a->count))

static void count_run(Row *row, guint cpu, const TsInterruptRun *run)
{
    if (row->count++ == 0 || run->duration > row->max) {
        row->max = run->duration;
        row->longest = (TsTarget){{run->begin, run->end}, cpu, TS_NO_TASK, run->event};
    }
    row->total += run->duration;
}

static void keep_durations(const TsInterrupts *interrupts, Row *row, const TsInterruptRun *run)
{
    const gint64 delay = ts_interrupts_raise_delay(interrupts, run);
    ts_bulk_array_append(row->durations, run->duration);
    if (delay >= 0)
        ts_bulk_array_append(row->raise_delays, delay);
}

/* A Row for each source, the costliest first. A finding wants no durations. NULL only if cancelled. */
static GArray *count_sources(const TsInterrupts *interrupts, const TsQuery *query, gboolean wants_durations,
                             guint *n_unfinished, GCancellable *cancellable)
{
    g_autoptr(GArray) rows = TS_ARRAY_OF(Row);
    g_array_set_clear_func(rows, clear_row);
    for (guint label = 0; label < interrupts->sources->len; label++)
        g_array_append_vals(rows, &(Row){label, ts_durations_new(), ts_durations_new()}, 1);
    for (guint cpu = 0; cpu < interrupts->n_cpus; cpu++) {
        const TsSlices *slices = interrupts->cpus[cpu];
        if (!ts_query_has_cpu(query, cpu))
            continue;
        for (guint i = ts_slices_seek(slices, query->range.begin);
             i < slices->n && ts_query_has_time(query, slices->items[i].begin); i++) {
            const TsSlice *slice = &slices->items[i];
            if (ts_is_cancelled_at(i, cancellable))
                return NULL;
            const TsInterruptRun run = ts_interrupts_run(interrupts, slice);
            if (run.event != slice->event)
                continue;
            if (run.is_unfinished) {
                ++*n_unfinished;
                continue;
            }
            Row *row = &g_array_index(rows, Row, slice->label);
            count_run(row, cpu, &run);
            if (wants_durations)
                keep_durations(interrupts, row, &run);
        }
    }
    g_array_sort(rows, compare_rows);
    return g_steal_pointer(&rows);
}

static void add_row(TsTable *table, const TsInterruptSource *source, const Row *row)
{
    const TsSummary summary = ts_durations_summarise(row->durations);
    const TsSummary delays = ts_durations_summarise(row->raise_delays);
    const TsCell cells[] = {
        ts_cell_text(ts_interrupt_kind_name(source->kind)),
        ts_cell_int_if(source->number != TS_NO_INTERRUPT_NUMBER, source->number),
        ts_cell_text(source->name),
        ts_cell_int((gint64)summary.count),
        ts_cell_total(summary.total),
        ts_cell_int(summary.min),
        ts_cell_int(summary.mean),
        ts_cell_int(summary.p99),
        ts_cell_int(summary.max),
        ts_durations_stdev_cell(&summary),
        ts_cell_int_if(delays.count > 0, delays.mean),
        ts_cell_int_if(delays.count > 0, delays.max),
    };
    ts_table_add_row(table, cells, &row->longest);
}

static void add_charts(TsTable *table, guint index, gconstpointer data, GPtrArray *charts)
{
    const GArray *rows = data;
    if (index == TS_NO_ROW) {
        g_autoptr(TsBulkArray) all = ts_durations_new();
        for (guint i = 0; i < rows->len; i++) {
            const TsBulkArray *durations = g_array_index(rows, Row, i).durations;
            ts_bulk_array_append_many(all, durations->data, durations->len);
        }
        ts_durations_add_chart(all, _("Duration of all interrupts"), charts);
        return;
    }
    const Row *row = &g_array_index(rows, Row, index);
    const char *name = ts_labels_name(ts_interrupts(ts_table_trace(table), NULL)->labels, row->label);
    g_autofree char *title = g_strdup_printf(_("Duration of %s"), name);
    g_autofree char *delay_title = g_strdup_printf(_("From raise to run of %s"), name);
    ts_durations_add_chart(row->durations, title, charts);
    ts_durations_add_chart(row->raise_delays, delay_title, charts);
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    guint n_unfinished = 0;
    const TsInterrupts *interrupts = ts_interrupts(ts_table_trace(table), cancellable);
    GArray *rows = interrupts ? count_sources(interrupts, query, TRUE, &n_unfinished, cancellable) : NULL;
    if (!rows)
        return FALSE;
    ts_table_set_charts(table, add_charts, rows, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < rows->len && g_array_index(rows, Row, i).durations->len > 0; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        if (g_cancellable_is_cancelled(cancellable))
            return FALSE;
        add_row(table, ts_interrupts_source(interrupts, row->label), row);
    }
    if (n_unfinished > 0)
        ts_table_add_note(table,
                          ngettext("%u interrupt is left out, since its exit is missing or in doubt.",
                                   "%u interrupts are left out, since their exits are missing or in doubt.",
                                   n_unfinished),
                          n_unfinished);
    return TRUE;
}

static void find(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable)
{
    guint n_unfinished = 0;
    g_autoptr(TsQuery) query = ts_query_new(trace);
    const TsInterrupts *interrupts = ts_interrupts(trace, cancellable);
    g_autoptr(GArray) rows =
        interrupts ? count_sources(interrupts, query, FALSE, &n_unfinished, cancellable) : NULL;
    double most = 0.3;
    const Row *worst = NULL;
    for (guint i = 0; rows && i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        const gboolean is_soft = ts_interrupts_source(interrupts, row->label)->kind == TS_INTERRUPT_SOFT;
        const double weight = ts_duration_weight(row->max, is_soft ? NOTABLE_SOFT_NS : NOTABLE_HARD_NS);
        if (weight > most) {
            most = weight;
            worst = row;
        }
    }
    if (!worst)
        return;
    const char *name = ts_labels_name(interrupts->labels, worst->label);
    g_autofree char *duration = ts_format_duration(worst->max);
    ts_findings_add(findings, most, report->name, worst->longest, _("An interrupt (%s) took %s on CPU %u"),
                    name, duration, worst->longest.cpu);
}

/* Each kind of interrupt has events of its own. */
static char *word_unrecorded(const char *kind, const char *lacking_side, guint n_kinds)
{
    return g_strdup_printf(_("Not compared: interrupts of the kind “%s”, since %s has none."), kind,
                           lacking_side);
}

static const TsReport irqs_report = {
    .name = "irqs",
    .title = N_("Interrupts"),
    .summary = N_("How often each interrupt ran, and for how long"),
    .page = N_("Interrupts"),
    .order = TS_REPORT_IRQS,
    .columns = columns,
    .needs = {&ts_need_interrupts},
    .comparing = {.word_unrecorded = word_unrecorded},
    .run = run,
    .ignores_tasks = TRUE,
    .find = find,
};
TS_REGISTER(ts_report_register, irqs_report)
