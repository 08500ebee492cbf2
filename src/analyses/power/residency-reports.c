/* `idle` and `freq`: the time that each CPU spent in each idle state, and at each frequency. */
#include "analyses/power/power.h"
#include "base/ordering.h"
#include "query/report.h"

#define MAX_CHART_LEVELS 32

// clang-format off
#define COLUMNS(level_key, level_title, level_type, level_flags) { \
    {"cpu", N_("CPU"), TS_COLUMN_ID, TS_COLUMN_SUBJECT | TS_COLUMN_OF_CPU}, \
    {level_key, level_title, level_type, TS_COLUMN_SUBJECT | (level_flags)}, \
    {"count", N_("Stays"), TS_COLUMN_COUNT, TS_COLUMN_SAMPLES}, \
    {"total_ns", N_("Time"), TS_COLUMN_DURATION}, \
    {"residency_pct", N_("Residency"), TS_COLUMN_PERCENT, TS_COLUMN_LEVEL, \
     N_("Of the time in which the CPU’s state is known")}, \
    {"mean_ns", N_("Mean"), TS_COLUMN_DURATION}, \
    {"max_ns", N_("Longest"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL}, \
    {0}, \
}
// clang-format on

static const TsColumn idle_columns[] = COLUMNS("state", N_("Idle state"), TS_COLUMN_ID, 0);
static const TsColumn freq_columns[] =
    COLUMNS("freq_khz", N_("Frequency (kHz)"), TS_COLUMN_COUNT, TS_COLUMN_OF_KHZ);

typedef struct {
    const TsPower *(*layer)(TsTrace *trace, GCancellable *cancellable);
    const char *lane;
    const char *chart_title;
} Quantity;

static const Quantity idle = {ts_idle_states, "idle", N_("Time in each idle state")};
static const Quantity frequency = {ts_frequencies, "frequency", N_("Time at each frequency")};

typedef struct {
    int level; /* first, for g_int_hash() */
    guint cpu;
    guint count;
    gint64 total;
    double share;
    TsTarget longest;
} Row;

typedef struct {
    const Quantity *quantity;
    GPtrArray *rows; /* by CPU and level */
} Residency;

TS_DEFINE_POINTER_ORDER(compare_rows, Row,
                        a->cpu != b->cpu ? TS_COMPARE(a->cpu, b->cpu) : TS_COMPARE(a->level, b->level))

static void count_stay(GPtrArray *rows, GHashTable *by_level, int level, TsTarget stay)
{
    Row *row = g_hash_table_lookup(by_level, &level);
    if (!row) {
        row = TS_NEW(Row, level, stay.cpu, .longest = stay);
        g_hash_table_add(by_level, row);
        g_ptr_array_add(rows, row);
    }
    row->count++;
    row->total += stay.range.end - stay.range.begin;
    if (stay.range.end - stay.range.begin > row->longest.range.end - row->longest.range.begin)
        row->longest = stay;
}

/* Returns FALSE if a gap in the trace left some of the range out. */
static gboolean count_cpu(Residency *residency, const TsCounter *counter, guint cpu, const TsQuery *query)
{
    g_autoptr(GHashTable) by_level = g_hash_table_new(g_int_hash, g_int_equal);
    const guint first_row = residency->rows->len;
    gint64 known = 0;
    gboolean is_whole = TRUE;
    for (guint i = MAX(ts_counter_seek(counter, query->range.begin), 1) - 1;
         i < counter->n && counter->times[i] <= query->range.end;) {
        const double value = counter->values[i];
        const gint64 begin = counter->times[i];
        do
            i++;
        while (i < counter->n && counter->values[i] == value);
        const gint64 end = i < counter->n ? counter->times[i] : counter->end;
        /* A sample in a gap tells of no stay. */
        const gboolean is_in_gap = end == begin && i < counter->n && __builtin_isnan(counter->values[i]);
        if (is_in_gap || !ts_query_meets(query, begin, end))
            continue;
        if (__builtin_isnan(value)) {
            is_whole = FALSE;
            continue;
        }
        const TsTarget stay = {{MAX(begin, query->range.begin), MIN(end, query->range.end)},
                               cpu,
                               TS_NO_TASK,
                               TS_NO_EVENT,
                               residency->quantity->lane};
        known += stay.range.end - stay.range.begin;
        if (value != TS_NOT_IDLE)
            count_stay(residency->rows, by_level, (int)value, stay);
    }
    for (guint i = first_row; i < residency->rows->len; i++) {
        Row *row = residency->rows->pdata[i];
        row->share = known > 0 ? 100.0 * (double)row->total / (double)known : __builtin_nan("");
    }
    return is_whole;
}

static int compare_levels(gconstpointer a, gconstpointer b)
{
    return TS_COMPARE(*(const int *)a, *(const int *)b);
}

/* A grid of CPUs by levels, unless the levels are too many to read. */
static void add_charts(TsTable *table, guint index, gconstpointer data, GPtrArray *charts)
{
    const Residency *residency = data;
    Row *const *rows = (Row *const *)residency->rows->pdata;
    g_autoptr(GArray) levels = TS_ARRAY_OF(int);
    guint n_cpus = 0;
    for (guint i = 0; index == TS_NO_ROW && i < residency->rows->len && levels->len <= MAX_CHART_LEVELS; i++) {
        n_cpus += i == 0 || rows[i]->cpu != rows[i - 1]->cpu;
        if (!g_array_binary_search(levels, &rows[i]->level, compare_levels, NULL))
            g_array_sort(g_array_append_val(levels, rows[i]->level), compare_levels);
    }
    if (levels->len == 0 || levels->len > MAX_CHART_LEVELS)
        return;

    TsChart *chart = ts_chart_new(TS_CHART_MATRIX, _(residency->quantity->chart_title), n_cpus, levels->len);
    chart->value_unit = TS_UNIT_PERCENT;
    chart->row_title = g_strdup(_("CPU"));
    chart->column_title = g_strdup(residency->quantity == &idle ? _("Idle state") : _("Frequency"));
    for (guint i = 0; i < levels->len; i++)
        chart->column_labels[i] = ts_format_unit(g_array_index(levels, int, i),
                                                 residency->quantity == &idle ? TS_UNIT_NUMBER : TS_UNIT_KHZ);
    for (guint i = 0, n_lines = 0; i < residency->rows->len; i++) {
        guint column;
        g_array_binary_search(levels, &rows[i]->level, compare_levels, &column);
        if (i == 0 || rows[i]->cpu != rows[i - 1]->cpu)
            chart->row_labels[n_lines++] = g_strdup_printf("%u", rows[i]->cpu);
        chart->values[(n_lines - 1) * levels->len + column] = rows[i]->total > 0 ? rows[i]->share : 0;
    }
    g_ptr_array_add(charts, chart);
}

static void free_residency(gpointer data)
{
    Residency *residency = data;
    g_ptr_array_unref(residency->rows);
    g_free(residency);
}

static void add_notes(TsTable *table, const TsPower *power, guint n_in_doubt)
{
    if (power->n_only_read > 0)
        ts_table_add_note(
            table,
            ngettext("The frequency of %u CPU is not known: it was read, but no change was traced. "
                     "The kernel tells of none where the hardware picks the frequency.",
                     "The frequency of %u CPUs is not known: it was read, but no change was traced. "
                     "The kernel tells of none where the hardware picks the frequency.",
                     power->n_only_read),
            power->n_only_read);
    if (n_in_doubt > 0)
        ts_table_add_note(
            table,
            ngettext("On %u CPU, the time from a gap in the trace to the next change is left out.",
                     "On %u CPUs, the time from a gap in the trace to the next change is left out.",
                     n_in_doubt),
            n_in_doubt);
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    const Quantity *quantity = report->columns == idle_columns ? &idle : &frequency;
    const TsPower *power = quantity->layer(trace, cancellable);
    if (!power)
        return FALSE;
    Residency *residency = TS_NEW(Residency, quantity, g_ptr_array_new_with_free_func(g_free));
    ts_table_set_charts(table, add_charts, residency, free_residency);
    guint n_in_doubt = 0;
    for (guint cpu = 0; cpu < power->n_cpus; cpu++) {
        if (g_cancellable_is_cancelled(cancellable))
            return FALSE;
        if (power->cpus[cpu] && ts_query_has_cpu(query, cpu))
            n_in_doubt += !count_cpu(residency, power->cpus[cpu], cpu, query);
    }
    g_ptr_array_sort(residency->rows, compare_rows);
    TS_FOR_EACH_POINTER (const Row, row, residency->rows) {
        const TsCell cells[] = {
            ts_cell_int(row->cpu),
            ts_cell_int(row->level),
            ts_cell_int(row->count),
            ts_cell_int(row->total),
            ts_cell_real(row->share),
            ts_cell_int((gint64)(((guint64)row->total + row->count / 2) / row->count)),
            ts_cell_int(row->longest.range.end - row->longest.range.begin),
        };
        TsTarget target = row->longest;
        if (target.cpu >= ts_trace_schedule(trace)->n_cpus)
            target = (TsTarget){target.range, TS_NO_CPU, TS_NO_TASK, TS_NO_EVENT};
        ts_table_add_row(table, cells, &target);
    }
    add_notes(table, power, n_in_doubt);
    return TRUE;
}

static const TsReport idle_report = {
    .name = "idle",
    .title = N_("Idle States"),
    .summary = N_("Time in each idle state, by CPU"),
    .page = N_("CPUs"),
    .order = TS_REPORT_IDLE,
    .columns = idle_columns,
    .needs = {&ts_need_idle_states},
    .run = run,
    .ignores_tasks = TRUE,
};
TS_REGISTER(ts_report_register, idle_report)

/* A CPU always has some frequency, so a trace with no row for it does not know which. */
static char *word_unrecorded(const char *cpu, const char *lacking_side, guint n_cpus)
{
    return g_strdup_printf(ngettext("Not compared: the frequency of %u CPU, which only one trace tells.",
                                    "Not compared: the frequency of %u CPUs, which only one trace tells.",
                                    n_cpus),
                           n_cpus);
}

static const TsReport freq_report = {
    .name = "freq",
    .title = N_("Frequencies"),
    .summary = N_("Time at each frequency, by CPU"),
    .page = N_("CPUs"),
    .order = TS_REPORT_FREQUENCIES,
    .columns = freq_columns,
    .needs = {&ts_need_frequencies},
    .comparing = {.word_unrecorded = word_unrecorded},
    .run = run,
    .ignores_tasks = TRUE,
};
TS_REGISTER(ts_report_register, freq_report)
