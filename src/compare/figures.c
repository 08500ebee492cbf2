/* The totals and levels of the reports. A report is run on the whole range for the figure, and on equal windows
 * of it for a sample that shows how much the figure varies. */
#include "base/parallel.h"
#include "compare/change.h"
#include "compare/significance.h"
#include "query/lane.h"
#include "query/report.h"

#include <math.h>

enum {
    N_WINDOWS = 20,
    WHOLE = N_WINDOWS,
    MAX_METRICS = 8,
};

/* A total is not compared if more than this share of its time went unseen. */
#define MAX_UNSEEN_SHARE 0.05

typedef struct {
    double sums[N_WINDOWS + 1];  /* a total's is per second, and NaN if that is not known */
    guint counts[N_WINDOWS + 1]; /* of the pooled rows that had a value */
} Series;

typedef struct {
    char *subject;
    char *owner;
    gboolean is_present[TS_N_SIDES];
    guint64 samples[TS_N_SIDES];
    TsTarget targets[TS_N_SIDES];
    Series series[]; /* by metric, then side */
} Subject;

/* What one side's trace shows of a window. */
typedef struct {
    const TsSchedule *schedule;
    TsSide side;
    guint number;
    TsRange range;
    gint64 awake_ns; /* with the machine not suspended */
    gboolean is_in_view;
} Window;

typedef struct {
    TsComparison *comparison;
    const TsReport *report;
    guint n_metrics;
    guint metrics[MAX_METRICS]; /* columns */
    int count_column;
    int cpu_column; /* if it names the rows */
    Window windows[TS_N_SIDES][N_WINDOWS + 1];
    GHashTable *subjects;
    Subject *everyone; /* or NULL */
} Study;

static gint64 window_edge(const TsQuery *query, guint edge)
{
    const gint64 length = ts_range_length(query->range);
    return query->range.begin + length / N_WINDOWS * edge + length % N_WINDOWS * edge / N_WINDOWS;
}

static TsRange window_range(const TsQuery *query, guint number)
{
    return number == WHOLE ? query->range
                           : (TsRange){window_edge(query, number), window_edge(query, number + 1)};
}

static Window find_window(const TsComparison *comparison, TsSide side, guint number)
{
    const TsQuery *query = comparison->queries[side];
    Window window = {
        .schedule = ts_trace_schedule(comparison->traces[side]),
        .side = side,
        .number = number,
        .range = window_range(query, number),
    };
    const TsCoverage *coverage = window.schedule->coverage;
    window.is_in_view = query->cpus || ts_coverage_count_unlisted(coverage) == 0;
    for (guint cpu = 0; cpu < window.schedule->n_cpus; cpu++) {
        const gint64 unseen = ts_coverage_unseen_ns(coverage, cpu, window.range.begin, window.range.end);
        window.awake_ns =
            MAX(window.awake_ns,
                ts_coverage_covered_ns(coverage, cpu, window.range.begin, window.range.end) + unseen);
        window.is_in_view &=
            !ts_query_has_cpu(query, cpu) || unseen <= MAX_UNSEEN_SHARE * (double)ts_range_length(window.range);
    }
    if (window.schedule->n_cpus == 0)
        window.awake_ns = ts_range_length(window.range);
    return window;
}

static gboolean is_task_in_view(const Window *window, const TsTask *task)
{
    const TsSpans *states = &task->states;
    gint64 unseen = 0;
    for (guint i = ts_spans_seek(states, window->range.begin);
         i < states->n && states->times[i] < window->range.end; i++)
        if (states->values[i].kind == TS_SPAN_UNKNOWN)
            unseen += ts_coverage_unseen_ns(window->schedule->coverage, TS_NO_CPU,
                                            MAX(states->times[i], window->range.begin),
                                            MIN(states->times[i + 1], window->range.end));
    return unseen <= MAX_UNSEEN_SHARE * (double)ts_range_length(window->range);
}

/* The time that a row's totals were gathered in; NaN if a gap may hide a part of them. */
static double seconds_behind(const Study *study, const Window *window, const TsTable *table, guint row,
                             GString *scratch)
{
    const TsCell cpu =
        study->cpu_column < 0 ? ts_cell_null() : ts_table_cell(table, row, study->cpu_column, scratch);
    const guint task = ts_table_target(table, row).task;
    gint64 ns = window->awake_ns;
    if (cpu.kind == TS_CELL_INTEGER)
        ns = ts_coverage_covered_ns(window->schedule->coverage, cpu.integer, window->range.begin,
                                    window->range.end);
    else if (!window->is_in_view &&
             (task == TS_NO_TASK || !is_task_in_view(window, window->schedule->tasks[task])))
        ns = 0;
    return ns > 0 ? (double)ns / 1e9 : NAN;
}

/* Only the options of lanes, such as PELT's half-life, mean the same to a report as to the comparison. */
static gboolean is_own_option(gpointer name, gpointer value, gpointer data)
{
    return !ts_is_lane_option(name);
}

static TsTable *run_report(const Study *study, TsSide side, guint window)
{
    const TsComparison *comparison = study->comparison;
    g_autoptr(TsQuery) query = ts_query_copy(comparison->queries[side]);
    g_hash_table_foreach_remove(query->options, is_own_option, NULL);
    if (study->report->comparing.option)
        ts_options_set(query->options, study->report->comparing.option, study->report->comparing.value);
    if (window != WHOLE)
        ts_query_set_range(query, comparison->traces[side], window_edge(query, window),
                           window_edge(query, window + 1));
    return ts_report_run(study->report, comparison->traces[side], query, comparison->cancellable, NULL);
}

static void free_subject(gpointer data)
{
    g_free(((Subject *)data)->subject);
    g_free(((Subject *)data)->owner);
    g_free(data);
}

static Subject *want_subject(Study *study, const char *name, const char *owner)
{
    Subject *subject = g_hash_table_lookup(study->subjects, name);
    if (subject)
        return subject;
    subject = g_malloc0(sizeof(Subject) + sizeof(Series) * study->n_metrics * TS_N_SIDES);
    *subject = (Subject){g_strdup(name), g_strdup(owner), .targets = {TS_NO_TARGET, TS_NO_TARGET}};
    g_hash_table_insert(study->subjects, subject->subject, subject);
    return subject;
}

static char *name_part(const Study *study, const TsColumn *column, TsCell cell)
{
    if (column->type == TS_COLUMN_TASK_NAME && cell.kind == TS_CELL_TEXT)
        return ts_pooled_name(study->comparison->worker_number, cell.text);
    if (cell.kind == TS_CELL_INTEGER && column->flags & TS_COLUMN_OF_CPU)
        return g_strdup_printf(_("CPU %u"), (guint)cell.integer);
    /* Every digit stays, or two close frequencies would be pooled. */
    if (cell.kind == TS_CELL_INTEGER && column->flags & TS_COLUMN_OF_KHZ)
        return cell.integer < 1000000 ? g_strdup_printf("%.10g MHz", cell.integer / 1e3)
                                      : g_strdup_printf("%.10g GHz", cell.integer / 1e6);
    g_autofree char *text = ts_cell_format(cell, column->type);
    return cell.kind == TS_CELL_TEXT ? g_strdup(text) : g_strdup_printf("%s %s", _(column->title), text);
}

static Subject *subject_of(Study *study, const TsTable *table, guint row, GString *scratch)
{
    g_autoptr(GString) name = g_string_new(NULL);
    g_autofree char *owner = NULL;
    for (guint i = 0; i < ts_table_n_columns(table); i++) {
        const TsColumn *column = ts_table_column(table, i);
        const TsCell cell =
            column->flags & TS_COLUMN_SUBJECT ? ts_table_cell(table, row, i, scratch) : ts_cell_null();
        if (cell.kind == TS_CELL_NULL)
            continue;
        g_autofree char *part = name_part(study, column, cell);
        g_string_append_printf(name, "%s%s", owner ? " · " : "", part);
        if (!owner)
            owner = g_steal_pointer(&part);
    }
    return want_subject(study, owner ? name->str : _("All CPUs"), owner ? owner : _("All CPUs"));
}

static void add_row(const Study *study, Subject *subject, const TsTable *table, guint row, const Window *in,
                    GString *scratch)
{
    const TsSide side = in->side;
    const guint window = in->number;
    const double seconds = seconds_behind(study, in, table, row, scratch);
    for (guint metric = 0; metric < study->n_metrics; metric++) {
        const TsCell cell = ts_table_cell(table, row, study->metrics[metric], scratch);
        Series *series = &subject->series[metric * TS_N_SIDES + side];
        if (cell.kind == TS_CELL_INTEGER || cell.kind == TS_CELL_REAL) {
            const gboolean is_total = ts_table_column(table, study->metrics[metric])->flags & TS_COLUMN_TOTAL;
            series->sums[window] +=
                (cell.kind == TS_CELL_REAL ? cell.real : (double)cell.integer) / (is_total ? seconds : 1);
            series->counts[window]++;
        }
    }
    if (window != WHOLE)
        return;
    const TsCell count =
        study->count_column < 0 ? ts_cell_int(1) : ts_table_cell(table, row, study->count_column, scratch);
    subject->samples[side] += count.kind == TS_CELL_INTEGER ? count.integer : 0;
    if (!subject->is_present[side] && subject != study->everyone)
        subject->targets[side] = ts_table_target(table, row);
    subject->is_present[side] = TRUE;
}

static void add_table(Study *study, const TsTable *table, const Window *window)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (guint row = 0; table && row < ts_table_n_rows(table); row++) {
        add_row(study, subject_of(study, table, row, scratch), table, row, window, scratch);
        if (study->everyone)
            add_row(study, study->everyone, table, row, window, scratch);
    }
}

/* A window that is in view, and in which the subject has no row, counts as none of a total or a share. Other
 * levels are not known. */
static double value_of(const Series *series, const TsColumn *column, const Window *window)
{
    const gboolean is_total = column->flags & TS_COLUMN_TOTAL;
    const guint count = series->counts[window->number];
    if (count > 0)
        return series->sums[window->number] / (is_total ? 1 : count);
    return window->number != WHOLE && window->is_in_view && window->awake_ns > 0 &&
                   (is_total || column->type == TS_COLUMN_PERCENT)
               ? 0
               : NAN;
}

static TsMeasure measure_of(const TsColumn *column)
{
    if (column->flags & TS_COLUMN_TOTAL)
        return column->type == TS_COLUMN_DURATION ? TS_MEASURE_TIME_PER_S : TS_MEASURE_COUNT_PER_S;
    return column->type == TS_COLUMN_DURATION  ? TS_MEASURE_DURATION
           : column->type == TS_COLUMN_PERCENT ? TS_MEASURE_PERCENT
                                               : TS_MEASURE_NUMBER;
}

/* The window whose value is nearest to the whole's, among those that have any. */
static TsTarget typical_window(TsTarget target, const TsQuery *query, const double *windows, double whole)
{
    double least = INFINITY;
    for (guint window = 0; window < N_WINDOWS; window++)
        if (windows[window] != 0 && fabs(windows[window] - whole) < least) {
            least = fabs(windows[window] - whole);
            target.range = window_range(query, window);
        }
    return target;
}

static void add_change(const Study *study, const Subject *subject, guint metric, const TsColumn *column)
{
    TsComparison *comparison = study->comparison;
    const TsComparing *how = &study->report->comparing;
    const gboolean is_in_both = subject->is_present[0] && subject->is_present[1];
    double windows[TS_N_SIDES][N_WINDOWS + 1];
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        for (guint window = 0; window <= WHOLE; window++)
            windows[side][window] =
                value_of(&subject->series[metric * TS_N_SIDES + side], column, &study->windows[side][window]);
        /* One that a side lacks may have been there unseen. */
        if (subject->is_present[side] ? isnan(windows[side][WHOLE]) : !study->windows[side][WHOLE].is_in_view)
            return;
    }
    if (!is_in_both && (metric > 0 || !(subject->is_present[0] || subject->is_present[1])))
        return;

    TsChange *change = ts_comparison_add(
        comparison, g_strdup(subject->subject), g_strdup(subject->owner),
        g_strconcat(how->has_bare_metrics ? "" : study->report->name, how->has_bare_metrics ? "" : ".",
                    column->key, column->flags & TS_COLUMN_TOTAL ? "_per_s" : "", NULL),
        how->is_roll_call ? g_strdup(_(column->title))
                          : g_strdup_printf("%s: %s", _(study->report->title), _(column->title)));
    change->is_arrival = how->is_roll_call && !is_in_both;
    change->measure = measure_of(column);
    change->log_p = ts_mann_whitney_log_p(windows[0], windows[1], N_WINDOWS);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        const TsQuery *query = comparison->queries[side];
        change->values[side] = windows[side][WHOLE];
        change->samples[side] = subject->samples[side];
        change->targets[side] =
            typical_window(subject->targets[side], query, windows[side], windows[side][WHOLE]);
        const double roundings = change->measure == TS_MEASURE_TIME_PER_S
                                     ? subject->samples[side] * 1e9 / (double)ts_range_length(query->range)
                                     : change->measure == TS_MEASURE_DURATION;
        change->resolution = fmax(change->resolution, roundings * comparison->resolution_ns);
    }
}

static void find_columns(Study *study)
{
    study->count_column = study->cpu_column = -1;
    for (guint i = 0; study->report->columns[i].key; i++) {
        const TsColumnFlags flags = study->report->columns[i].flags;
        if (flags & (TS_COLUMN_TOTAL | TS_COLUMN_LEVEL) && study->n_metrics < MAX_METRICS)
            study->metrics[study->n_metrics++] = i;
        if (flags & TS_COLUMN_OF_CPU)
            study->cpu_column = i;
        if (flags & TS_COLUMN_SAMPLES && study->count_column < 0)
            study->count_column = i;
    }
}

typedef struct {
    const Study *study;
    guint window;
    TsTable *tables[TS_N_SIDES];
} Pair;

static void run_side(guint side, gpointer data)
{
    Pair *pair = data;
    pair->tables[side] = run_report(pair->study, side, pair->window);
}

static void clear_pair(Pair *pair)
{
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        ts_table_unref(pair->tables[side]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pair, clear_pair)

static gboolean are_comparable(const Study *study, TsTable *const *tables)
{
    if (!tables[0] || !tables[1])
        return FALSE;
    const char *missing[] = {ts_table_lacked_events(tables[0]), ts_table_lacked_events(tables[1])};
    if (!missing[0] != !missing[1])
        g_ptr_array_add(study->comparison->notes,
                        g_strdup_printf(_("Not compared: %s, since %s lacks %s."), _(study->report->title),
                                        missing[0] ? "A" : "B", missing[0] ? missing[0] : missing[1]));
    return !missing[0] && !missing[1];
}

static GHashTable *list_owners(const Study *study, TsSide side)
{
    GHashTable *owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter iter;
    Subject *subject;
    g_hash_table_iter_init(&iter, study->subjects);
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&subject))
        if (subject->is_present[side])
            g_hash_table_add(owners, g_strdup(subject->owner));
    return owners;
}

/* Drops the subjects of each owner that has rows on one side only. */
static void drop_unrecorded(Study *study)
{
    g_autoptr(GHashTable) in_a = list_owners(study, 0);
    g_autoptr(GHashTable) in_b = list_owners(study, 1);
    g_autoptr(GHashTable) lacking = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter iter;
    Subject *subject;
    g_hash_table_iter_init(&iter, study->subjects);
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&subject)) {
        const gboolean is_in_a = g_hash_table_contains(in_a, subject->owner);
        if (is_in_a != g_hash_table_contains(in_b, subject->owner)) {
            g_hash_table_insert(lacking, g_strdup(subject->owner), is_in_a ? "B" : "A");
            g_hash_table_iter_remove(&iter);
        }
    }
    GPtrArray *notes = study->comparison->notes;
    g_autoptr(GList) owners = g_list_sort(g_hash_table_get_keys(lacking), (GCompareFunc)g_strcmp0);
    for (const GList *link = owners; link; link = link->next) {
        g_autofree char *note = study->report->comparing.word_unrecorded(
            link->data, g_hash_table_lookup(lacking, link->data), g_hash_table_size(lacking));
        if (!g_ptr_array_find_with_equal_func(notes, note, g_str_equal, NULL))
            g_ptr_array_add(notes, g_steal_pointer(&note));
    }
}

static void study_report(TsComparison *comparison, const TsReport *report)
{
    g_autoptr(GHashTable) subjects = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_subject);
    Study study = {comparison, report, .subjects = subjects};
    find_columns(&study);
    if (study.n_metrics == 0 || (report->ignores_tasks && ts_query_filters_tasks(comparison->queries[0])))
        return;
    g_auto(Pair) whole = {&study, WHOLE};
    ts_parallel_for(TS_N_SIDES, run_side, &whole);
    if (!are_comparable(&study, whole.tables))
        return;
    if (report->comparing.sum_title)
        study.everyone = want_subject(&study, _(report->comparing.sum_title), _(report->comparing.sum_title));
    for (guint window = 0; window <= WHOLE; window++) {
        g_auto(Pair) part = {&study, window};
        if (window != WHOLE)
            ts_parallel_for(TS_N_SIDES, run_side, &part);
        for (TsSide side = 0; side < TS_N_SIDES; side++) {
            study.windows[side][window] = find_window(comparison, side, window);
            add_table(&study, (window == WHOLE ? whole : part).tables[side], &study.windows[side][window]);
        }
    }

    if (report->comparing.word_unrecorded)
        drop_unrecorded(&study);

    GHashTableIter iter;
    gpointer subject;
    g_hash_table_iter_init(&iter, subjects);
    while (g_hash_table_iter_next(&iter, NULL, &subject))
        for (guint metric = 0; metric < study.n_metrics; metric++)
            add_change(&study, subject, metric, &report->columns[study.metrics[metric]]);
}

void ts_compare_figures(TsComparison *comparison)
{
    for (const GSList *link = ts_reports(); link && !g_cancellable_is_cancelled(comparison->cancellable);
         link = link->next)
        study_report(comparison, link->data);
}
