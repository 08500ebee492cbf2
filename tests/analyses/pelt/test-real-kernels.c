/* Recordings of real kernels, against the kernels' own values and what other tools counted. */
#include "support/lines.h"
#include "support/reports.h"

#include "analyses/balance/balance.h"
#include "analyses/interrupts/ipis.h"
#include "analyses/pelt/recorded.h"
#include "analyses/pelt/simulation.h"
#include "analyses/power/idle-misses.h"
#include "analyses/run-queues/run-queues.h"
#include "model/sched-analyzer.h"
#include "model/tracks/cpu-instants.h"
#include "model/tracks/shapes.h"

#include <math.h>

#define WARM_UP (300 * TS_MS)

static JsonObject *read_expected(const char *recording, const char *member)
{
    return json_object_get_object_member(ts_test_parse(ts_test_contents(ts_test_fixture("%s.json", recording))),
                                         member);
}

static gint64 sum_rows(JsonObject *rows, const char *conditions, const char *key)
{
    return ts_test_sum(ts_test_where(rows, "%s", conditions), key);
}

typedef struct {
    gint64 count;
    gint64 min;
    gint64 max;
} Range;

/* A renamed task has several tracks. */
static void pool_range(GHashTable *ranges, const char *conditions, JsonObject *track, gint64 sign)
{
    Range *range = g_hash_table_lookup(ranges, conditions);
    if (!range) {
        range = g_memdup2(&(Range){0, G_MAXINT64, G_MININT64}, sizeof(Range));
        g_hash_table_insert(ranges, g_strdup(conditions), range);
    }
    range->count += sign * json_object_get_int_member(track, "count");
    range->min = MIN(range->min, json_object_get_int_member(track, "min"));
    range->max = MAX(range->max, json_object_get_int_member(track, "max"));
}

static void check_range(JsonObject *rows, const char *conditions, const Range *range)
{
    g_autofree char *all =
        g_strdup_printf("%s samples=%d max=%d", conditions, (int)range->count, (int)range->max);
    JsonObject *row = ts_test_row(rows, "%s", all);
    const gint64 min = (gint64)json_object_get_double_member(row, "min");
    /* An average decays below its samples. The thermal ones that were dropped from a CPU's load_avg are zeros.
     */
    if (g_str_has_prefix(conditions, "cpu=") && g_str_has_suffix(conditions, "load_avg"))
        g_assert_cmpint(min, >=, 0);
    else if (g_regex_match_simple("signal=(util|load|runnable)_avg", conditions, 0, 0))
        g_assert_cmpint(min, <=, range->min);
    else
        g_assert_cmpint(min, ==, range->min);
}

static void check_counters(TsTrace *trace, JsonObject *counters)
{
    g_autoptr(GHashTable) ranges = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GList) names = json_object_get_members(counters);
    for (const GList *name = names; name; name = name->next) {
        TsAnalyzerTrack track;
        g_assert_true(ts_analyzer_parse_track(ts_text_of(name->data), &track));
        g_autofree char *owner =
            track.owner == TS_ANALYZER_OF_TRACE
                ? g_strdup("cpu=null")
                : g_strdup_printf(track.owner == TS_ANALYZER_OF_CPU ? "cpu=%d" : "tid=%d", (int)track.number);
        g_autofree char *conditions = g_strconcat(owner, " signal=", track.signal, NULL);
        g_autofree char *of_load = g_strconcat(owner, " signal=load_avg", NULL);
        pool_range(ranges, conditions, json_object_get_object_member(counters, name->data), 1);
        if (g_str_equal(track.signal, "load_avg_thermal"))
            pool_range(ranges, of_load, json_object_get_object_member(counters, name->data), -1);
    }
    JsonObject *rows = ts_test_report(trace, "signals --source=recorded");
    guint n_checked = 0;
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, ranges);
    for (gpointer conditions, range; g_hash_table_iter_next(&iter, &conditions, &range);) {
        const gboolean may_be_junk =
            ((Range *)range)->max == 0 && g_regex_match_simple("uclamped|ewma|misfit|=over", conditions, 0, 0);
        if (!may_be_junk || ts_test_n_rows(ts_test_where(rows, "%s", (const char *)conditions)) > 0) {
            check_range(rows, conditions, range);
            n_checked++;
        }
    }
    g_assert_cmpuint(n_checked, ==, ts_test_n_rows(rows));
}

static void check_phases(JsonObject *rows, JsonObject *functions, const char *count_key)
{
    g_autoptr(GList) names = json_object_get_members(functions);
    for (const GList *name = names; name; name = name->next) {
        const TsPhase phase = ts_phase_of_function(ts_text_of(name->data));
        if (phase == TS_N_PHASES)
            continue;
        JsonObject *expected = json_object_get_object_member(functions, name->data);
        g_autofree char *conditions = g_strconcat("phase=", ts_phase_name(phase), NULL);
        g_assert_cmpint(sum_rows(rows, conditions, "count"), ==,
                        json_object_get_int_member(expected, count_key));
        g_assert_cmpint(sum_rows(rows, conditions, "total_ns"), ==,
                        json_object_get_int_member(expected, "total_ns"));
    }
}

static void check_instants(const TsCpuInstants *instants, JsonObject *slices, const char *name)
{
    gint64 count = 0;
    for (guint cpu = 0; cpu < instants->cpus->len; cpu++)
        count += ((const TsInstants *)instants->cpus->pdata[cpu])->n;
    const gboolean has_any = json_object_has_member(slices, name);
    g_assert_cmpint(count, ==,
                    has_any ? json_object_get_int_member(json_object_get_object_member(slices, name), "count")
                            : 0);
}

static void test_analyzer(gconstpointer recording)
{
    TsTrace *trace = ts_test_load(ts_test_fixture("%s.perfetto-trace.xz", (const char *)recording));
    check_counters(trace, read_expected(recording, "counters"));
    JsonObject *slices = read_expected(recording, "slices");
    check_phases(ts_test_report(trace, "balance"), slices, "count");
    check_instants(ts_ipis(trace, NULL), slices, "ipi_send_cpu");
    check_instants(ts_idle_misses(trace, NULL), slices, "cpu_idle_miss");
}

static void test_tprobes(void)
{
    TsTrace *trace = ts_test_load_fixture("pelt/tprobes.dat");
    JsonObject *rows = ts_test_report(trace, "signals --source=recorded");
    JsonObject *signals = read_expected("pelt/tprobes", "signals");
    g_autoptr(GList) names = json_object_get_members(signals);
    for (const GList *name = names; name; name = name->next) {
        g_auto(GStrv) words = g_strsplit(name->data, " ", -1);
        const char *signal = g_str_equal(words[0], "pelt_rt")   ? "util_avg_rt"
                             : g_str_equal(words[0], "pelt_dl") ? "util_avg_dl"
                             : words[2]                         ? "util_avg"
                                                                : words[0];
        JsonObject *expected = json_object_get_object_member(signals, name->data);
        g_autofree char *conditions = g_strdup_printf("%.3s=%s signal=%s", words[1], words[1] + 3, signal);
        check_range(rows, conditions,
                    &(Range){json_object_get_int_member(expected, "count"),
                             json_object_get_int_member(expected, "min"),
                             json_object_get_int_member(expected, "max")});
    }
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "ipis"), "count"), ==, 286);

    const TsRunQueues *queues = ts_run_queues(trace, NULL);
    const double agreement = queues->agreeing_ns / queues->compared_ns;
    g_test_message("derived and recorded lengths agree %.2f %% of the time", 100 * agreement);
    g_assert_cmpfloat(agreement, >, 0.99);
    ts_assert_note(ts_test_report(trace, "wasted"), "equal them 99.");
}

static void test_function_graph(void)
{
    check_phases(ts_test_report(ts_test_load_fixture("balance/graph-6.12.dat"), "balance"),
                 read_expected("balance/graph-6.12", "functions"), "entries");
}

static void test_same_in_text(gconstpointer text)
{
    const char *binary = ts_test_fixture("%.*s.dat", (int)strcspn(text, "."), (const char *)text);
    JsonObject *from_text = ts_test_report(ts_test_load_fixture(text), "balance");
    JsonObject *from_binary = ts_test_report(ts_test_load(binary), "balance");
    for (TsPhase phase = 0; phase < TS_N_PHASES; phase++) {
        g_autofree char *conditions = g_strconcat("phase=", ts_phase_name(phase), NULL);
        g_assert_cmpint(sum_rows(from_binary, conditions, "count"), >, 100);
        g_assert_cmpint(sum_rows(from_text, conditions, "count"), ==,
                        sum_rows(from_binary, conditions, "count"));
        g_assert_cmpint(sum_rows(from_text, conditions, "moved_tasks"), ==,
                        sum_rows(from_binary, conditions, "moved_tasks"));
    }
}

typedef struct {
    double sum;
    guint count;
} Error;

static void add_error(Error *error, const TsSignalSet *simulated, const TsTask *task, gint64 time, double truth)
{
    const TsSignal *signal = ts_signal_set_find(simulated, ts_task_subject(task), "util_avg");
    if (!signal || time - signal->counter->times[0] < WARM_UP || task->prio < 100)
        return;
    const double value = ts_shape_at((TsShape){signal->counter, TRUE}, time);
    error->sum += isnan(value) ? 0 : fabs(value - truth);
    error->count += !isnan(value);
}

static void check_error(Error error, guint least_count, double limit)
{
    g_test_message("mean absolute error %.2f over %u samples", error.sum / error.count, error.count);
    g_assert_cmpuint(error.count, >=, least_count);
    g_assert_cmpfloat(error.sum / error.count, <=, limit);
}

static void test_kernel_values(void)
{
    TsTrace *trace = ts_test_load_fixture("pelt/kprobes.dat");
    const TsSignalSet *recorded = ts_recorded_signals(trace, NULL, NULL);
    const TsSignalSet *simulated = ts_simulated_signals(trace, &(TsSignalSettings){TS_KERNEL_HALF_LIFE}, NULL);
    g_autofree char *csv = g_strdup(ts_test_contents(ts_test_fixture("pelt/kprobes.csv.xz")));
    g_auto(GStrv) lines = g_strsplit(g_strstrip(csv), "\n", -1);
    Error error = {0};
    for (char **line = lines + 1; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
        const gint64 time = g_ascii_strtoll(cells[0], NULL, 10);
        const double util = g_ascii_strtod(cells[g_strv_length(cells) - 3], NULL);
        const TsSubject subject =
            ts_find_subject(ts_trace_schedule(trace), g_ascii_strtoll(cells[1], NULL, 10), time);
        g_assert_cmpfloat(ts_counter_at(ts_signal_set_find(recorded, subject, "util_avg")->counter, time), ==,
                          util);
        if (subject.task != TS_NO_TASK)
            add_error(&error, simulated, ts_trace_schedule(trace)->tasks[subject.task], time, util);
    }
    check_error(error, 3500, 3);
}

static void test_big_little(void)
{
    TsTrace *trace = ts_test_load_fixture("sched-analyzer/arm64.perfetto-trace.xz");
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsSignalSettings settings = {TS_KERNEL_HALF_LIFE, (guint[]){450, 450, 1024, 1024}};
    const TsSignalSet *simulated = ts_simulated_signals(trace, &settings, NULL);
    Error error = {0};
    for (guint i = 0; i < schedule->n_tasks; i++) {
        const TsTask *task = schedule->tasks[i];
        const TsSignal *truth =
            ts_signal_set_find(ts_recorded_signals(trace, NULL, NULL), ts_task_subject(task), "util_avg");
        for (guint k = 0; truth && k < truth->counter->n; k++)
            add_error(&error, simulated, task, truth->counter->times[k], truth->counter->values[k]);
    }
    check_error(error, 5000, 25);
    g_assert_true(ts_test_lane(trace, ts_cpu_subject(0), "util_avg", NULL)->is_default);
    g_assert_true(ts_test_lane(trace, ts_cpu_subject(0), "balance", NULL)->is_default);
}

/* The task ran for 0.8 % of the time. */
static void test_sleeper(void)
{
    TsTrace *trace = ts_test_load_fixture("pelt/eevdf.tar.xz");
    JsonObject *rows = ts_test_report(trace, "signals --tid=354 --signal=util_avg");
    ts_assert_near(ts_test_row(rows, "source=recorded"), "mean",
                   json_object_get_double_member(ts_test_row(rows, "source=simulated"), "mean"), 2);
}

static void test_delayed_dequeue(void)
{
    TsTrace *trace = ts_test_load_fixture("pelt/eevdf.tar.xz");
    const TsRunQueues *queues = ts_run_queues(trace, NULL);
    g_assert_cmpfloat(queues->agreeing_ns / queues->compared_ns, >, 0.99);
}

int main(int argc, char **argv)
{
    static const char *const analyzer_traces[] = {
        "sched-analyzer/arm64",       "sched-analyzer/uclamp",    "sched-analyzer/x86-stock",
        "sched-analyzer/x86-balance", "sched-analyzer/funcgraph", "sched-analyzer/app",
    };
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(analyzer_traces); i++) {
        g_autofree char *name = g_strconcat("/real-kernels/", analyzer_traces[i], NULL);
        g_test_add_data_func(name, analyzer_traces[i], test_analyzer);
    }
    g_test_add_func("/real-kernels/tprobes", test_tprobes);
    g_test_add_func("/real-kernels/function-graph", test_function_graph);
    g_test_add_data_func("/real-kernels/kprobes-in-text", "balance/kprobes.txt.xz", test_same_in_text);
    g_test_add_data_func("/real-kernels/graph-in-text", "balance/graph.txt.xz", test_same_in_text);
    g_test_add_data_func("/real-kernels/graph-in-report", "balance/graph.report.txt.xz", test_same_in_text);
    g_test_add_func("/real-kernels/kernel-values", test_kernel_values);
    g_test_add_func("/real-kernels/big-little", test_big_little);
    g_test_add_func("/real-kernels/sleeper", test_sleeper);
    g_test_add_func("/real-kernels/delayed-dequeue", test_delayed_dequeue);
    return g_test_run();
}
