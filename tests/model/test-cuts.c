/* Whole traces, cut as real recordings are: less evidence gives fewer figures, and never other ones. */
#include "analyses/wasted/wasted.h"
#include "support/lines.h"
#include "support/traces.h"

enum {
    N_CPUS = 4,
    N_ROUNDS = 16,
};

typedef enum {
    CUT_UNTRACED,
    CUT_LATE_START,
    CUT_EARLY_END,
    CUT_DECLARED_LOSS,
    N_CUT_KINDS,
} CutKind;

/* The events of `cpu` from one time to another are left out. */
typedef struct {
    CutKind kind;
    guint cpu;
    gint64 begin;
    gint64 end;
} Cut;

typedef struct {
    GStrv lines;
    guint n_lines;
    gint64 *times;
    guint *cpus; /* TS_NO_CPU for a line that is no event */
    TsTrace *trace;
} Recording;

static void free_recording(gpointer data)
{
    Recording *recording = data;
    g_strfreev(recording->lines);
    g_free(recording->times);
    g_free(recording->cpus);
    g_free(recording);
}

/* The recording as if the events that match `left_out` had not been enabled. */
static const Recording *record(const char *left_out)
{
    g_autofree char *pattern = g_strdup_printf("^.*\\d: (%s): .*\n", left_out);
    const char *text = ts_test_text_without("basic-report.txt.xz", pattern);
    g_autoptr(GRegex) head = g_regex_new(" \\[00(\\d)\\] +(\\d+)\\.(\\d{6}): ", G_REGEX_RAW, 0, NULL);

    Recording *recording = g_new(Recording, 1);
    *recording = (Recording){.lines = g_strsplit(text, "\n", -1), .trace = ts_test_load_text(text)};
    recording->n_lines = g_strv_length(recording->lines);
    recording->times = g_new0(gint64, recording->n_lines);
    recording->cpus = g_new(guint, recording->n_lines);
    for (guint i = 0; i < recording->n_lines; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        gint64 numbers[] = {TS_NO_CPU, 0, 0};
        const gboolean is_event = g_regex_match(head, recording->lines[i], 0, &match);
        for (guint k = 0; is_event && k < G_N_ELEMENTS(numbers); k++) {
            g_autofree char *digits = g_match_info_fetch(match, (int)k + 1);
            numbers[k] = g_ascii_strtoll(digits, NULL, 10);
        }
        recording->cpus[i] = numbers[0];
        recording->times[i] = (numbers[1] * G_USEC_PER_SEC + numbers[2]) * 1000;
    }
    g_test_queue_destroy(free_recording, recording);
    return recording;
}

static TsTrace *load_cut(const Recording *recording, const Cut *cuts, guint n_cuts)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < recording->n_lines; i++) {
        const Cut *cut = cuts;
        while (cut < cuts + n_cuts && (cut->cpu != recording->cpus[i] || recording->times[i] < cut->begin ||
                                       recording->times[i] >= cut->end))
            cut++;
        if (cut == cuts + n_cuts)
            g_string_append_printf(text, "%s\n", recording->lines[i]);
        else if (cut->kind == CUT_DECLARED_LOSS)
            g_string_append_printf(text, "CPU:%u [1 EVENTS DROPPED]\n", cut->cpu);
    }
    return ts_test_load_text(text->str);
}

static Cut make_cut(const Recording *recording, CutKind kind, guint cpu, double share, gint64 length)
{
    const TsSchedule *schedule = ts_trace_schedule(recording->trace);
    const gint64 time = schedule->begin + (gint64)(share * (double)(schedule->end - schedule->begin));
    return (Cut){
        .kind = kind,
        .cpu = cpu,
        .begin = kind == CUT_UNTRACED || kind == CUT_LATE_START ? G_MININT64 : time,
        .end = kind == CUT_LATE_START      ? time
               : kind == CUT_DECLARED_LOSS ? time + length
                                           : G_MAXINT64,
    };
}

static gint64 time_like(const TsSpanTotals *totals, TsSpanValue value)
{
    if (ts_span_is_running(value))
        return totals->ns[TS_SPAN_RUN] + totals->ns[TS_SPAN_OPEN_RUN];
    if (ts_span_is_runnable(value))
        return totals->ns[TS_SPAN_WAKING] + totals->ns[TS_SPAN_PREEMPTED];
    return totals->ns[value.kind];
}

/* Whatever `cut` says, `whole` says too. */
static void assert_track_within(const TsSpans *cut, const TsSpans *whole, const char *subject, int number)
{
    for (guint i = 0; i < cut->n; i++) {
        const TsSpanValue value = cut->values[i];
        const gint64 length = cut->times[i + 1] - cut->times[i];
        const TsSpanTotals totals = ts_spans_totals(whole, cut->times[i], cut->times[i + 1]);
        if (value.kind != TS_SPAN_UNKNOWN && time_like(&totals, value) != length)
            g_test_fail_printf("%s %d: %" G_GINT64_FORMAT " ns of kind %d at %" G_GINT64_FORMAT " are invented",
                               subject, number, length - time_like(&totals, value), value.kind, cut->times[i]);
    }
}

static void assert_wait_within(const TsSchedule *cut, const TsWakeup *wait, const TsSchedule *whole)
{
    const gint32 tid = cut->tasks[wait->task]->tid;
    for (guint i = ts_schedule_seek_wakeup(whole, wait->time + 1); i-- > 0;) {
        const TsWakeup *real = &whole->wakeups[i];
        if (whole->tasks[real->task]->tid != tid)
            continue;
        if (real->time + real->latency == wait->time + wait->latency &&
            (real->time == wait->time || wait->flags & TS_WAKEUP_UNSEEN_WAKER))
            return;
        break;
    }
    g_test_fail_printf("tid %d: a wait of %" G_GINT64_FORMAT " ns at %" G_GINT64_FORMAT " is invented", tid,
                       wait->latency, wait->time);
}

static void assert_waste_within(TsTrace *cut, TsTrace *whole)
{
    const TsWasted *found = ts_wasted(cut, NULL);
    const TsWasted *real = ts_wasted(whole, NULL);
    for (guint i = 0; i < found->episodes->n; i++) {
        const TsSlice *episode = &found->episodes->items[i];
        if (ts_wasted_ns(found, episode->begin, episode->end) >
            ts_wasted_ns(real, episode->begin, episode->end))
            g_test_fail_printf("a wasted core at %" G_GINT64_FORMAT " is invented", episode->begin);
    }
}

/* Returns the share of the true waits that remain. */
static double assert_nothing_invented(TsTrace *cut_trace, TsTrace *whole_trace)
{
    const TsSchedule *cut = ts_trace_schedule(cut_trace);
    const TsSchedule *whole = ts_trace_schedule(whole_trace);
    for (guint cpu = 0; cpu < cut->n_cpus; cpu++)
        assert_track_within(&cut->cpus[cpu], &whole->cpus[cpu], "CPU", (int)cpu);
    for (guint i = 0; i < cut->n_tasks; i++) {
        const TsTask *task = cut->tasks[i];
        assert_track_within(&task->states, &ts_schedule_find_task(whole, task->tid, task->death)->states, "tid",
                            task->tid);
    }
    for (guint i = 0; i < cut->n_wakeups; i++)
        assert_wait_within(cut, &cut->wakeups[i], whole);
    assert_waste_within(cut_trace, whole_trace);
    return (double)cut->n_wakeups / whole->n_wakeups;
}

static void test_one_cpu(gconstpointer data)
{
    const Recording *recording = record("none");
    double mean = 0;
    for (guint cpu = 0; cpu < N_CPUS; cpu++) {
        const Cut cut = make_cut(recording, GPOINTER_TO_UINT(data), cpu, 0.5, 0);
        TsTrace *trace = load_cut(recording, &cut, 1);
        g_autofree char *named = g_strdup_printf("CPU %u ", cpu);
        ts_assert_has_text(ts_trace_warnings(trace)[0], named);
        g_assert_null(ts_trace_warnings(trace)[1]);
        mean += assert_nothing_invented(trace, recording->trace) / N_CPUS;
    }
    g_test_message("%.1f %% of the waits remain", 100 * mean);
    g_assert_cmpfloat(mean, >, 0.7);
}

/* trace_pipe and perf's text do not say how many CPUs there are. */
static void test_last_cpu_unlisted(void)
{
    const char *text = ts_test_text_without("basic-report.txt.xz", "^(cpus=|.* \\[003\\] +\\d+\\.\\d+: ).*\n");
    TsTrace *trace = ts_test_load_text(text);
    g_assert_cmpuint(ts_trace_schedule(trace)->n_cpus, ==, 3);
    ts_assert_has_text(ts_trace_warnings(trace)[0], "CPU 3 was not traced");
    g_assert_cmpfloat(assert_nothing_invented(trace, ts_test_load_fixture("basic-report.txt.xz")), >, 0.5);
}

static void test_random_cuts(gconstpointer left_out)
{
    const Recording *recording = record(left_out);
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(left_out));
    for (guint round = 0; round < N_ROUNDS; round++) {
        Cut cuts[2];
        const guint n_cuts = g_rand_int_range(random, 1, G_N_ELEMENTS(cuts) + 1);
        const guint first_cpu = g_rand_int_range(random, 0, N_CPUS);
        const guint stride = g_rand_int_range(random, 1, N_CPUS);
        for (guint i = 0; i < n_cuts; i++) {
            const CutKind kind = g_rand_int_range(random, 0, N_CUT_KINDS);
            const double share = g_rand_double_range(random, 0.1, 0.9);
            cuts[i] = make_cut(recording, kind, (first_cpu + i * stride) % N_CPUS, share,
                               (gint64)1000 << g_rand_int_range(random, 6, 20));
            g_test_message("Round %u: cut %d of CPU %u at %.3f", round, kind, cuts[i].cpu, share);
        }
        assert_nothing_invented(load_cut(recording, cuts, n_cuts), recording->trace);
    }
}

static void check_one_process(const char *fixture, const char *name, const char *others_format,
                              gboolean has_runs)
{
    TsTrace *whole = ts_test_load_fixture(fixture);
    const TsTask *task = ts_test_task(whole, name);
    g_autofree char *others = g_strdup_printf(others_format, task->tid);
    const char *text = ts_test_text_without(fixture, others);
    TsTrace *cut = ts_test_load_text(text);
    ts_assert_has_text(ts_trace_warnings(cut)[0], "only some tasks");
    g_assert_null(ts_trace_warnings(cut)[1]);
    assert_nothing_invented(cut, whole);
    const TsSpanTotals totals = ts_spans_totals(&ts_test_task(cut, name)->states, G_MININT64, G_MAXINT64);
    g_assert_cmpint(totals.ns[TS_SPAN_RUN], ==,
                    has_runs ? ts_spans_totals(&task->states, G_MININT64, G_MAXINT64).ns[TS_SPAN_RUN] : 0);
}

/* ftrace's pid filter keeps what the task logs, and the switches and wake-ups that name it. perf without -a
 * keeps only the first. */
static void test_one_process(gconstpointer name)
{
    check_one_process("basic-report.txt.xz", name,
                      "^(?!cpus=|.*-%1$d +\\[|.* sched_(switch|wak\\w+): .*(:| pid=)%1$d ).*\n", TRUE);
    check_one_process("peers/perf-script.txt.xz", name, "^(?!.* %d \\[\\d+\\] +\\d+\\.).*\n", FALSE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/cuts/one-cpu/untraced", GUINT_TO_POINTER(CUT_UNTRACED), test_one_cpu);
    g_test_add_data_func("/cuts/one-cpu/late-start", GUINT_TO_POINTER(CUT_LATE_START), test_one_cpu);
    g_test_add_data_func("/cuts/one-cpu/early-end", GUINT_TO_POINTER(CUT_EARLY_END), test_one_cpu);
    g_test_add_func("/cuts/one-cpu/unlisted", test_last_cpu_unlisted);
    g_test_add_data_func("/cuts/random/all-events", "none", test_random_cuts);
    g_test_add_data_func("/cuts/random/as-perf-sched", "sched_wakeup", test_random_cuts);
    g_test_add_data_func("/cuts/random/as-perfetto", "sched_wakeup|sched_migrate_task", test_random_cuts);
    g_test_add_data_func("/cuts/random/as-old-kernels", "sched_waking", test_random_cuts);
    g_test_add_data_func("/cuts/random/no-migrations", "sched_migrate_task", test_random_cuts);
    g_test_add_data_func("/cuts/one-process/pinned", "duty50", test_one_process);
    g_test_add_data_func("/cuts/one-process/roaming", "ping", test_one_process);
    g_test_add_data_func("/cuts/one-process/long-runs", "hog", test_one_process);
    return g_test_run();
}
