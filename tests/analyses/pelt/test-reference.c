/* Real traces against answers that other tools counted. */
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

static const char *reference(const char *folder, const char *name)
{
    g_autofree char *relative = g_build_filename(folder, name, NULL);
    char *path = ts_test_reference(relative);
    g_test_queue_free(path);
    return path;
}

static JsonObject *read_expected(const char *folder, const char *member)
{
    JsonParser *parser = json_parser_new();
    g_test_queue_unref(parser);
    g_assert_true(json_parser_load_from_file(parser, reference(folder, "expected.json"), NULL));
    return json_object_get_object_member(json_node_get_object(json_parser_get_root(parser)), member);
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

static void check_counters(const char *folder, const char *path)
{
    g_autoptr(GHashTable) ranges = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    JsonObject *counters = read_expected(folder, "counters");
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
    JsonObject *rows = ts_test_report(ts_test_load(path), "signals --source=recorded");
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

static void test_analyzer(gconstpointer relative_path)
{
    const char *path = reference("perfetto", relative_path);
    if (!path)
        return;
    g_autofree char *name = g_path_get_dirname(relative_path);
    g_autofree char *folder = g_build_filename("perfetto", name, NULL);
    check_counters(folder, path);
    JsonObject *slices = read_expected(folder, "slices");
    check_phases(ts_test_report(ts_test_load(path), "balance"), slices, "count");
    check_instants(ts_ipis(ts_test_load(path), NULL), slices, "ipi_send_cpu");
    check_instants(ts_idle_misses(ts_test_load(path), NULL), slices, "cpu_idle_miss");
}

static void test_tprobes(void)
{
    const char *path = reference("linux-6.12/pelt-tprobe", "trace.dat.xz");
    if (!path)
        return;
    JsonObject *rows = ts_test_report(ts_test_load(path), "signals --source=recorded");
    JsonObject *signals = read_expected("linux-6.12/pelt-tprobe", "signals");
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
    g_assert_cmpint(ts_test_sum(ts_test_report(ts_test_load(path), "ipis"), "count"), ==, 286);

    const TsRunQueues *queues = ts_run_queues(ts_test_load(path), NULL);
    const double agreement = queues->agreeing_ns / queues->compared_ns;
    g_test_message("derived and recorded lengths agree %.2f %% of the time", 100 * agreement);
    g_assert_cmpfloat(agreement, >, 0.99);
}

static void test_function_graph(void)
{
    const char *path = reference("linux-6.12/balance-funcgraph", "trace.dat.xz");
    if (path)
        check_phases(ts_test_report(ts_test_load(path), "balance"),
                     read_expected("linux-6.12/balance-funcgraph", "functions"), "entries");
}

static void test_same_in_text(gconstpointer relative_path)
{
    const char *text = reference("recorded", relative_path);
    if (!text)
        return;
    g_autofree char *folder = g_path_get_dirname(text);
    g_autofree char *binary = g_build_filename(folder, "trace.dat", NULL);
    JsonObject *from_text = ts_test_report(ts_test_load(text), "balance");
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
    const char *path = reference("recorded/pelt", "trace.dat");
    if (!path)
        return;
    TsTrace *trace = ts_test_load(path);
    const TsSignalSet *recorded = ts_recorded_signals(trace, NULL, NULL);
    const TsSignalSet *simulated = ts_simulated_signals(trace, &(TsSignalSettings){TS_KERNEL_HALF_LIFE}, NULL);
    g_autofree char *csv = NULL;
    g_assert_true(g_file_get_contents(reference("recorded/pelt", "pelt-tasks.csv"), &csv, NULL, NULL));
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
    const char *path = reference("perfetto/sched-analyzer-arm64", "trace.perfetto-trace.xz");
    if (!path)
        return;
    TsTrace *trace = ts_test_load(path);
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
    const char *path = reference("server/eevdf", "trace.tar.xz");
    if (!path)
        return;
    JsonObject *rows = ts_test_report(ts_test_load(path), "signals --tid=354 --signal=util_avg");
    ts_assert_near(ts_test_row(rows, "source=recorded"), "mean",
                   json_object_get_double_member(ts_test_row(rows, "source=simulated"), "mean"), 2);
}

static void test_delayed_dequeue(void)
{
    const char *path = reference("server/eevdf", "trace.tar.xz");
    if (!path)
        return;
    const TsRunQueues *queues = ts_run_queues(ts_test_load(path), NULL);
    g_assert_cmpfloat(queues->agreeing_ns / queues->compared_ns, >, 0.99);
}

static void test_old_kernel(void)
{
    const char *path = reference("public/dat-arm64-util-est-printk", "trace.dat.xz");
    if (!path)
        return;
    ts_assert_no_row(ts_test_report(ts_test_load(path), "signals"), "source=simulated");
    JsonObject *rows =
        ts_test_report(ts_test_load(path), "signals --tid=6984 --capacity=447,1024,1024,447,447,447");
    ts_assert_near(ts_test_row(rows, "signal=util_avg source=simulated"), "error", 0, 5);
}

static void test_imbalance(void)
{
    const char *path = reference("public/text-48cpu-imbalance", "trace.txt.xz");
    if (!path)
        return;
    JsonObject *rows = ts_test_report(ts_test_load(path), "wasted");
    JsonObject *top = ts_test_row_at(rows, 0);
    ts_assert_near(top, "ts_ns", 3509.94e9, 0.01e9);
    ts_assert_near(top, "duration_ns", 2.0e9, 0.05e9);
    ts_assert_note(rows, "equal them 99.");
    g_assert_null(strstr(ts_test_string(rows, "notes"), "delayed dequeue"));
}

int main(int argc, char **argv)
{
    static const char *const analyzer_traces[] = {
        "sched-analyzer-arm64/trace.perfetto-trace.xz",
        "sched-analyzer-uclamp/trace.perfetto-trace.xz",
        "sched-analyzer-x86-stock/trace.perfetto-trace.xz",
        "sched-analyzer-x86-balance/trace.perfetto-trace.xz",
        "sched-analyzer-funcgraph/trace.perfetto-trace",
        "sched-analyzer-app/trace.perfetto-trace",
    };
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(analyzer_traces); i++) {
        g_autofree char *name = g_strconcat("/reference/", analyzer_traces[i], NULL);
        g_test_add_data_func(name, analyzer_traces[i], test_analyzer);
    }
    g_test_add_func("/reference/tprobes", test_tprobes);
    g_test_add_func("/reference/function-graph", test_function_graph);
    g_test_add_data_func("/reference/kprobes-in-text", "balance-kprobe/tracefs.txt.xz", test_same_in_text);
    g_test_add_data_func("/reference/graph-in-text", "balance-graph/tracefs-abstime-proc.txt.xz",
                         test_same_in_text);
    g_test_add_data_func("/reference/graph-in-report", "balance-graph/report.txt.xz", test_same_in_text);
    g_test_add_func("/reference/kernel-values", test_kernel_values);
    g_test_add_func("/reference/big-little", test_big_little);
    g_test_add_func("/reference/sleeper", test_sleeper);
    g_test_add_func("/reference/delayed-dequeue", test_delayed_dequeue);
    g_test_add_func("/reference/old-kernel", test_old_kernel);
    g_test_add_func("/reference/imbalance", test_imbalance);
    return g_test_run();
}
