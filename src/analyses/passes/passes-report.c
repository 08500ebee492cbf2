#include "analyses/passes/outcome-wording.h"
#include "base/ordering.h"
#include "query/durations.h"
#include "query/report.h"

enum {
    TIME,
    CPU,
    PHASE,
    BALANCED_CPU,
    LEVEL,
    DURATION,
    MOVED,
    OUTCOME,
    SUMMARY,
    MOVED_TIDS,
    DEPTH,
    SOURCE,
    REFUSED_AFFINITY,
    REFUSED_RUNNING,
    REFUSED_CACHE_HOT,
    REFUSED_OTHER,
};

static const TsColumn columns[] = {
    [TIME] = {"ts_ns", N_("Time"), TS_COLUMN_TIME},
    [CPU] = {"cpu", N_("CPU"), TS_COLUMN_ID, 0, N_("The CPU that did the work")},
    [PHASE] = {"phase", N_("Phase"), TS_COLUMN_TEXT},
    [BALANCED_CPU] = {"balanced_cpu", N_("For CPU"), TS_COLUMN_ID, 0, N_("The CPU that was balanced")},
    [LEVEL] = {"level", N_("Level"), TS_COLUMN_ID, 0, N_("The level of the scheduling domain")},
    [DURATION] = {"duration_ns", N_("Duration"), TS_COLUMN_DURATION},
    [MOVED] = {"moved", N_("Moved"), TS_COLUMN_COUNT, 0, N_("The tasks moved, by the phases inside it too")},
    [OUTCOME] = {"outcome", N_("Kind of outcome"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL},
    [SUMMARY] = {"summary", N_("Outcome"), TS_COLUMN_TEXT},
    [MOVED_TIDS] = {"moved_tids", N_("Moved TIDs"), TS_COLUMN_LIST, TS_COLUMN_DETAIL},
    [DEPTH] = {"depth", N_("Depth"), TS_COLUMN_ID, TS_COLUMN_DETAIL, N_("How many phases it lies within")},
    [SOURCE] = {"source", N_("Source"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL,
                N_("Whether the outcome was recorded, or inferred from the run queues")},
    [REFUSED_AFFINITY] = {"refused_affinity", N_("Affinity"), TS_COLUMN_COUNT, TS_COLUMN_DETAIL,
                          N_("How often it refused a task that may not run on the balanced CPU")},
    [REFUSED_RUNNING] = {"refused_running", N_("Running"), TS_COLUMN_COUNT, TS_COLUMN_DETAIL,
                         N_("How often it refused a task that was running")},
    [REFUSED_CACHE_HOT] = {"refused_cache_hot", N_("Cache-hot"), TS_COLUMN_COUNT, TS_COLUMN_DETAIL,
                           N_("How often it refused a task as cache-hot")},
    [REFUSED_OTHER] = {"refused_other", N_("Other refusals"), TS_COLUMN_COUNT, TS_COLUMN_DETAIL,
                       N_("How often it refused a task for another reason")},
    {0},
};

typedef struct {
    gint64 begin;
    TsPassRef pass;
} Row;

typedef struct {
    const TsOutcomes *outcomes;
    TsBulkArray *rows; /* by time */
} Rows;

static void free_rows(gpointer data)
{
    Rows *rows = data;
    ts_bulk_array_free(rows->rows);
    g_free(rows);
}

static TsPassRef pass_at(const Rows *rows, guint row)
{
    return g_array_index(rows->rows, Row, row).pass;
}

static TsCell list_moved(const TsOutcomes *outcomes, TsPassRef pass, GString *scratch)
{
    const TsPass *facts = ts_pass_facts(outcomes->balance, pass);
    if (!ts_pass_tells_moves(outcomes, pass) || facts->n_moves < facts->n_pulled)
        return ts_cell_null();
    for (guint i = 0; i < facts->n_moves; i++)
        ts_scratch_list_add(scratch, ts_cell_int(ts_pass_move(outcomes->balance, pass, i)->tid));
    return ts_scratch_list(scratch);
}

static TsCell summarise(const TsOutcomes *outcomes, TsPassRef pass, GString *scratch)
{
    g_autofree char *label = ts_outcome_label(outcomes->schedule, ts_pass_outcome(outcomes, pass));
    return ts_cell_text(label ? g_string_assign(scratch, label)->str : NULL);
}

static TsCell name_source(TsOutcome outcome)
{
    return ts_cell_text(outcome.kind == TS_OUTCOME_UNKNOWN ? NULL
                        : outcome.is_inferred              ? "inferred"
                                                           : "recorded");
}

static guint column_of_refusal(TsAnswer answer)
{
    return answer == TS_ANSWER_AFFINITY    ? REFUSED_AFFINITY
           : answer == TS_ANSWER_RUNNING   ? REFUSED_RUNNING
           : answer == TS_ANSWER_CACHE_HOT ? REFUSED_CACHE_HOT
                                           : REFUSED_OTHER;
}

static TsCell count_refusals(const TsOutcomes *outcomes, TsPassRef pass, guint column)
{
    g_autoptr(GArray) candidates = TS_ARRAY_OF(TsCandidate);
    const gboolean is_told = ts_pass_list_candidates(outcomes, pass, candidates);
    guint count = 0;
    TS_FOR_EACH (const TsCandidate, candidate, candidates)
        count += candidate->answer != TS_ANSWER_ALLOWED && column_of_refusal(candidate->answer) == column;
    return ts_cell_int_if(is_told, count);
}

static TsCell cell(gconstpointer data, guint row, guint column, GString *scratch)
{
    const TsOutcomes *outcomes = ((const Rows *)data)->outcomes;
    const TsPassRef pass = pass_at(data, row);
    const TsSlice *slice = ts_pass_slice(outcomes->balance, pass);
    const TsPass *facts = ts_pass_facts(outcomes->balance, pass);
    switch (column) {
    case TIME:
        return ts_cell_int(slice->begin);
    case CPU:
        return ts_cell_int(pass.cpu);
    case PHASE:
        return ts_cell_text(ts_phase_name(slice->label));
    case BALANCED_CPU:
        return ts_cell_int_if(facts->balanced_cpu != TS_NOT_TOLD, facts->balanced_cpu);
    case LEVEL:
        return ts_cell_int_if(facts->level != TS_NOT_TOLD, facts->level);
    case DURATION:
        return ts_cell_int(facts->duration);
    case MOVED:
        return ts_cell_int_if(ts_pass_tells_moves(outcomes, pass), ts_pass_count_moved(facts));
    case OUTCOME:
        return ts_cell_text(ts_outcome_key(ts_pass_outcome(outcomes, pass).kind));
    case SUMMARY:
        return summarise(outcomes, pass, scratch);
    case MOVED_TIDS:
        return list_moved(outcomes, pass, scratch);
    case DEPTH:
        return ts_cell_int(slice->depth);
    case SOURCE:
        return name_source(ts_pass_outcome(outcomes, pass));
    default:
        return count_refusals(outcomes, pass, column);
    }
}

static TsTarget target(gconstpointer data, guint row)
{
    return ts_pass_target(((const Rows *)data)->outcomes->balance, pass_at(data, row));
}

/* A pass within another of the rows is counted with that one. */
static TsBulkArray *list_outermost(const Rows *rows)
{
    const TsBalance *balance = rows->outcomes->balance;
    g_autofree guint *counted_until = g_new0(guint, balance->n_cpus);
    TsBulkArray *passes = TS_BULK_ARRAY_OF(TsPassRef);
    TS_FOR_EACH (const Row, row, rows->rows) {
        if (row->pass.slice >= counted_until[row->pass.cpu]) {
            counted_until[row->pass.cpu] = ts_pass_end_of_calls(balance, row->pass);
            ts_bulk_array_append(passes, row->pass);
        }
    }
    return passes;
}

static TsChart *chart_outcomes(const TsOutcomes *outcomes, const TsBulkArray *passes)
{
    guint counts[TS_N_OUTCOMES] = {0};
    guint n_kinds = 0;
    TS_FOR_EACH (const TsPassRef, pass, passes)
        n_kinds += counts[ts_pass_outcome(outcomes, *pass).kind]++ == 0;
    TsChart *chart = ts_chart_new(TS_CHART_BARS, _("Passes by outcome"), 1, n_kinds);
    for (TsOutcomeKind kind = 0; kind < TS_N_OUTCOMES; kind++) {
        if (counts[kind] > 0) {
            chart->column_labels[--n_kinds] = g_strdup(ts_outcome_title(kind));
            chart->values[n_kinds] = counts[kind];
        }
    }
    chart->note = g_strdup(_("A pass within another is counted with that one."));
    return chart;
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const Rows *rows = data;
    if (row != TS_NO_ROW || rows->rows->len == 0)
        return;
    g_autoptr(TsBulkArray) passes = list_outermost(rows);
    g_ptr_array_add(charts, chart_outcomes(rows->outcomes, passes));
    g_autoptr(TsBulkArray) durations = ts_durations_new();
    TS_FOR_EACH (const TsPassRef, pass, passes)
        ts_bulk_array_append_many(durations, &ts_pass_facts(rows->outcomes->balance, *pass)->duration, 1);
    ts_durations_add_chart(durations, _("Duration of the passes"), charts);
}

typedef struct {
    const TsOutcomes *outcomes;
    const TsQuery *query;
    TsPhase phase;          /* TS_N_PHASES for all */
    const char *outcome;    /* or NULL */
    const TsTaskSet *tasks; /* or NULL */
} Selection;

static gboolean has_moved_any(const TsBalance *balance, TsPassRef pass, const TsTaskSet *tasks)
{
    for (guint i = 0; i < ts_pass_facts(balance, pass)->n_moves; i++)
        if (ts_task_set_has(tasks, ts_pass_move(balance, pass, i)->task))
            return TRUE;
    return FALSE;
}

static gboolean is_selected(const Selection *selection, TsPassRef pass)
{
    const TsBalance *balance = selection->outcomes->balance;
    if (selection->phase != TS_N_PHASES && ts_pass_slice(balance, pass)->label != selection->phase)
        return FALSE;
    if (selection->tasks && !has_moved_any(balance, pass, selection->tasks))
        return FALSE;
    return !selection->outcome ||
           g_strcmp0(ts_outcome_key(ts_pass_outcome(selection->outcomes, pass).kind), selection->outcome) == 0;
}

/* Returns how many it left out as unfinished. */
static guint select_on(const Selection *selection, guint cpu, TsBulkArray *rows)
{
    const TsSlices *slices = selection->outcomes->balance->cpus[cpu].slices;
    guint n_unfinished = 0;
    for (guint i = ts_slices_seek(slices, selection->query->range.begin);
         i < slices->n && ts_query_has_time(selection->query, slices->items[i].begin); i++) {
        const Row row = {slices->items[i].begin, {cpu, i}};
        if (!is_selected(selection, row.pass))
            continue;
        if (slices->items[i].is_unfinished)
            n_unfinished++;
        else
            ts_bulk_array_append(rows, row);
    }
    return n_unfinished;
}

TS_DEFINE_ORDER(compare_rows, Row, TS_COMPARE(a->begin, b->begin))

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    static const TsRowSource source = {cell, target, free_rows};
    const TsOutcomes *outcomes = ts_outcomes(ts_table_trace(table), cancellable);
    if (!outcomes)
        return FALSE;
    g_autoptr(TsTaskSet) tasks =
        ts_query_filters_tasks(query) ? ts_query_tasks(query, outcomes->schedule, FALSE) : NULL;
    const char *outcome = ts_options_get(query->options, "outcome", "all");
    const Selection selection = {
        .outcomes = outcomes,
        .query = query,
        .phase = ts_phase_of_function(ts_text_of(ts_options_get(query->options, "phase", "all"))),
        .outcome = g_str_equal(outcome, "all") ? NULL : outcome,
        .tasks = tasks};
    Rows *rows = TS_NEW(Rows, outcomes, TS_BULK_ARRAY_OF(Row));
    guint n_unfinished = 0;
    for (guint cpu = 0; cpu < outcomes->balance->n_cpus && !g_cancellable_is_cancelled(cancellable); cpu++)
        if (ts_query_has_cpu(query, cpu))
            n_unfinished += select_on(&selection, cpu, rows->rows);
    ts_bulk_array_sort(rows->rows, compare_rows);
    ts_table_set_rows(table, rows->rows->len, &source, rows);
    ts_table_set_charts(table, add_charts, rows, NULL);
    ts_table_add_pass_notes(table, outcomes->balance, n_unfinished);
    return TRUE;
}

static const TsOptionSpec options[] = {
    {"phase", TS_OPTION_CHOICE, N_("Phase"), N_("Only the passes of this phase"),
     "all|nohz_idle_balance|run_rebalance_domains|rebalance_domains|balance_fair|pick_next_task_fair|"
     "newidle_balance|load_balance",
     /* Translators: keep the names of the kernel's functions. */
     N_("All|nohz_idle_balance|run_rebalance_domains|rebalance_domains|balance_fair|pick_next_task_fair|"
        "newidle_balance|load_balance")},
    {"outcome", TS_OPTION_CHOICE, N_("Outcome"), N_("Only the passes with this outcome"),
     "all|moved|active|not-moved|no-gain|cache-hot|affinity|pinned|refused|running|no-candidate|balanced|not-"
     "its-turn|"
     "skipped",
     N_("All|Moved a task|Asked for a push|Moved nothing|Would not help|Refused: cache-hot|"
        "Refused: affinity|Only pinned tasks waited|Refused: other reasons|Refused: running|No task to take|"
        "Balanced|Not its turn|Did not look")},
    {0},
};

static const TsReport passes_report = {
    .name = "passes",
    .title = N_("Passes"),
    .summary = N_("Every pass of the load balancer, with what came of it"),
    .page = N_("Balance"),
    .order = TS_REPORT_PASSES,
    .columns = columns,
    .options = options,
    .needs = {&ts_need_balance},
    .run = run,
};
TS_REGISTER(ts_report_register, passes_report)
