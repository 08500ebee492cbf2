/* Real recordings, against the kernel's own counts and what the traced program planted. */
#include "support/reports.h"

#include "base/units.h"
#include "plugins/host/host.h"

typedef void (*Check)(TsTrace *trace, JsonObject *expected);

typedef struct {
    Check check;
    const char *recording;
    const char *suffix;
} Case;

#define NO_VALUE G_MININT64

static gint64 int_if_any(JsonObject *object, const char *key)
{
    return json_object_get_int_member_with_default(object, key, NO_VALUE);
}

static gboolean is_text(TsTrace *trace)
{
    return strstr(ts_trace_path(trace), ".txt") != NULL;
}

static void check_params(TsTrace *trace, JsonObject *expected)
{
    static const char *const keys[] = {"priority", "low_priority", "budget_ns", "period_ns",
                                       "max_repl", "partition",    "group",     "rr_quantum_ns"};
    JsonArray *events = json_object_get_array_member(expected, "sched_param_events");
    JsonObject *result = ts_test_report(trace, "cobalt-params");
    g_assert_cmpuint(ts_test_n_rows(result), ==, json_array_get_length(events));
    for (guint i = 0; i < ts_test_n_rows(result); i++) {
        JsonObject *row = ts_test_row_at(result, i);
        JsonObject *event = json_array_get_object_element(events, i);
        g_assert_cmpint(ABS(ts_test_int(row, "ts_ns") - ts_test_int(event, "ts_ns")), <=,
                        is_text(trace) ? 1000 : 0);
        g_assert_cmpstr(ts_test_string(row, "event"), ==, ts_test_string(event, "event"));
        g_assert_cmpstr(ts_test_string(row, "policy"), ==, ts_test_string(event, "policy_name"));
        g_assert_cmpint(ts_test_int(row, "tid"), ==, ts_test_int(event, "caller_pid"));
        if (!is_text(trace) || int_if_any(row, "target_tid") != NO_VALUE)
            g_assert_cmpint(int_if_any(row, "target_tid"), ==, int_if_any(event, "target_pid"));
        if (int_if_any(event, "call_returned") != NO_VALUE)
            g_assert_cmpint(ts_test_int(row, "result"), ==, -ts_test_int(event, "call_returned"));
        for (guint key = 0; key < G_N_ELEMENTS(keys); key++) {
            const gboolean is_unprinted = is_text(trace) && (ts_test_int(event, "policy") == 0 ||
                                                             g_str_equal(keys[key], "rr_quantum_ns"));
            JsonObject *param = json_object_get_object_member(event, "param");
            g_assert_cmpint(int_if_any(row, keys[key]), ==,
                            is_unprinted ? NO_VALUE : int_if_any(param, keys[key]));
        }
    }
}

static void check_kernel_counts(TsTrace *trace, JsonObject *expected)
{
    JsonObject *stat = json_object_get_object_member(expected, "from_proc_sched_stat");
    JsonObject *threads = json_object_get_object_member(stat, "threads");
    g_autofree char *snapshot = ts_format_time(ts_test_int(stat, "snapshot_marker_ts_ns"));
    JsonObject *result = ts_test_report(trace, "cobalt-threads --end=%s", snapshot);
    g_autoptr(GList) tids = json_object_get_members(threads);
    g_assert_nonnull(tids);
    for (const GList *link = tids; link; link = link->next) {
        JsonObject *thread = json_object_get_object_member(threads, link->data);
        JsonObject *row = ts_test_row(result, "tid=%s", (const char *)link->data);
        g_assert_cmpstr(ts_test_string(row, "comm"), ==, ts_test_string(thread, "name"));
        g_assert_cmpint(ts_test_int(row, "switch_ins"), ==, ts_test_int(thread, "CSW"));
        g_assert_cmpint(ts_test_int(row, "relaxes"), ==, ts_test_int(thread, "MSW"));
        g_assert_cmpint(ts_test_int(row, "faults"), ==, ts_test_int(thread, "PF"));
    }
}

static gint64 worst_foreign_wait(JsonObject *wakeups, gint64 tid, gint64 *count)
{
    gint64 worst = NO_VALUE;
    for (guint i = 0; i < ts_test_n_rows(wakeups); i++) {
        JsonObject *row = ts_test_row_at(wakeups, i);
        if (ts_test_int(row, "tid") == tid && json_object_get_boolean_member(row, "foreign")) {
            worst = MAX(worst, ts_test_int(row, "latency_ns"));
            ++*count;
        }
    }
    return worst;
}

static void check_sums(TsTrace *trace, JsonObject *expected)
{
    const gint64 rounding = is_text(trace) ? 1000 : 0;
    JsonObject *threads =
        json_object_get_object_member(json_object_get_object_member(expected, "derived"), "threads");
    JsonObject *result = ts_test_report(trace, "cobalt-threads");
    JsonObject *wakeups = ts_test_report(trace, "wakeups");
    g_autoptr(GList) tids = json_object_get_members(threads);
    g_assert_nonnull(tids);
    for (const GList *link = tids; link; link = link->next) {
        JsonObject *thread = json_object_get_object_member(threads, link->data);
        JsonObject *row = ts_test_row(result, "tid=%s", (const char *)link->data);
        g_assert_cmpint(ts_test_int(row, "switch_ins"), ==, ts_test_int(thread, "switch_ins"));
        g_assert_cmpint(ts_test_int(row, "preempted"), ==, ts_test_int(thread, "preempted"));
        g_assert_cmpint(ts_test_int(row, "wakeups"), ==, ts_test_int(thread, "wakeups"));
        g_assert_cmpint(ABS(ts_test_int(row, "oob_run_ns") - ts_test_int(thread, "oob_run_ns")), <=,
                        rounding * ts_test_int(row, "switch_ins"));
        const gint64 worst = int_if_any(row, "wake_latency_max_ns");
        g_assert_cmpint(ABS(worst - int_if_any(thread, "max_wake_latency_ns")), <=, rounding);

        gint64 count = 0;
        g_assert_cmpint(worst_foreign_wait(wakeups, ts_test_int(row, "tid"), &count), ==, worst);
        g_assert_cmpint(count, ==, ts_test_int(row, "wakeups"));
    }
}

static void check_planted_relaxes(TsTrace *trace)
{
    JsonObject *relaxes = ts_test_report(trace, "cobalt-relaxes");
    guint n_calls = 0;
    for (guint i = 0; i < 8; i++) {
        JsonObject *row = ts_test_row_at(relaxes, i);
        const gboolean is_call = g_str_equal(ts_test_string(row, "reason"), "syscall");
        g_assert_cmpstr(ts_test_string(row, "comm"), ==, is_call ? "logger" : "faulter");
        g_assert_null(ts_test_string(row, "routine"));
        /* Text does not tell the architecture. */
        g_assert_true(is_call || g_str_has_prefix(ts_test_string(row, "cause"),
                                                  is_text(trace) ? "Trap 0xe at" : "Page fault (trap 0xe) at"));
        n_calls += is_call;
    }
    g_assert_cmpuint(n_calls, ==, 5);
    for (guint i = 8; i < ts_test_n_rows(relaxes); i++)
        g_assert_nonnull(ts_test_string(ts_test_row_at(relaxes, i), "routine"));
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(relaxes, "cause=Cobalt call clock_nanosleep")), >, 0);
}

static void check_planted(TsTrace *trace, JsonObject *expected)
{
    check_planted_relaxes(trace);
    JsonObject *cycles = ts_test_report(trace, "cobalt-cycles");
    for (guint i = 0; i < 2; i++) {
        g_assert_cmpstr(ts_test_string(ts_test_row_at(cycles, i), "comm"), ==, "servo");
        g_assert_cmpstr(ts_test_string(ts_test_row_at(cycles, i), "behind_comm"), ==, "burst");
        g_assert_cmpint(ts_test_int(ts_test_row_at(cycles, i), "period_ns"), ==, 2000000);
        g_assert_cmpint(ts_test_int(ts_test_row_at(cycles, i), "overruns"), ==, 1);
    }
    g_assert_cmpint(ts_test_int(ts_test_row_at(cycles, 2), "overruns"), ==, 0);

    JsonObject *boosts = ts_test_report(trace, "cobalt-boosts");
    g_assert_cmpuint(ts_test_n_rows(boosts), ==, 8);
    for (guint i = 0; i < 8; i++) {
        g_assert_cmpstr(ts_test_string(ts_test_row_at(boosts, i), "comm"), ==, "pi-low");
        g_assert_cmpstr(ts_test_string(ts_test_row_at(boosts, i), "waiter_comm"), ==, "pi-high");
        g_assert_cmpint(ts_test_int(ts_test_row_at(boosts, i), "own_priority"), ==, 10);
        g_assert_cmpint(ts_test_int(ts_test_row_at(boosts, i), "priority"), ==, 70);
    }

    static const char *const leads[] = {"servo overran", "logger left primary mode 5 times",
                                        "faulter left primary mode 3 times", "pi-low was boosted 8 times"};
    JsonObject *overview = ts_test_report(trace, "overview");
    guint n = 0;
    for (guint i = 0; i < ts_test_n_rows(overview) && n < G_N_ELEMENTS(leads); i++)
        if (g_str_equal(ts_test_string(ts_test_row_at(overview, i), "kind"), "finding"))
            g_assert_true(g_str_has_prefix(ts_test_string(ts_test_row_at(overview, i), "text"), leads[n++]));
    g_assert_cmpuint(n, ==, G_N_ELEMENTS(leads));
    /* pi-low was boosted above logger, which its priority in Linux does not show. */
    ts_assert_no_note(ts_test_report(trace, "explain --comm=logger"), "less urgent");
}

static void check_lock(TsTrace *trace, JsonObject *expected)
{
    JsonObject *cycles = ts_test_report(trace, "cobalt-cycles --comm=pi-high");
    g_assert_cmpuint(ts_test_n_rows(cycles), ==, 8);
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(cycles, "behind_comm=pi-low")), ==, 8);
}

/* The in-band part of a cycle is unknown without sched_switch, but its end is not. */
static void check_relaxed_cycles(TsTrace *trace, JsonObject *expected)
{
    JsonObject *cycles = ts_test_report(trace, "cobalt-cycles --comm=weak");
    g_assert_cmpuint(ts_test_n_rows(cycles), ==, 8);
    for (guint i = 0; i < ts_test_n_rows(cycles); i++)
        g_assert_cmpint(ts_test_int(ts_test_row_at(cycles, i), "oob_run_ns"), >, 25000);
}

static void check_priorities(TsTrace *trace, JsonObject *expected)
{
    ts_assert_row(ts_test_report(trace, "tasks"), "comm=burst oob_prio=120");
    JsonObject *wakeups = ts_test_where(ts_test_report(trace, "wakeups --comm=burst"), "foreign=true");
    g_assert_cmpint(ts_test_int(ts_test_row_at(wakeups, 0), "prio"), ==, -1120);
    JsonObject *behind_burst = ts_test_row_at(ts_test_report(trace, "waits --comm=servo"), 0);
    g_assert_cmpstr(ts_test_string(behind_burst, "description"), ==, "burst was running (out-of-band 120)");
    JsonObject *behind_boost = ts_test_row_at(ts_test_report(trace, "waits --comm=pi-mid"), 0);
    g_assert_cmpstr(ts_test_string(behind_boost, "description"), ==, "pi-low was running (out-of-band 70)");
}

static void check_throttles(TsTrace *trace, JsonObject *expected)
{
    JsonObject *throttles = ts_test_report(trace, "cobalt-throttles");
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(throttles, "comm=tp-one")), >, 0);
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(throttles, "comm=quota")), >, 0);
    for (guint i = 0; i < ts_test_n_rows(throttles); i++)
        g_assert_true(
            ts_spellings_contain("tp-one|tp-two|quota", ts_test_string(ts_test_row_at(throttles, i), "comm")));

    JsonObject *causes = ts_test_report(trace, "explain --comm=tp-two");
    g_assert_cmpstr(ts_test_string(ts_test_row_at(causes, 0), "cause"), ==, "throttled");
    ts_assert_no_row(causes, "cause=idle");
}

/* The trace's clock is over 100 ms from Cobalt's, which must not pass for lateness. */
static void check_timers(TsTrace *trace, JsonObject *expected)
{
    JsonObject *plain = ts_test_row_at(ts_test_report(trace, "latency --comm=servo"), 0);
    JsonObject *timed = ts_test_row_at(ts_test_report(trace, "latency --comm=servo --from=timer"), 0);
    g_assert_cmpint(ts_test_int(timed, "count"), >, 80);
    g_assert_cmpint(ts_test_int(timed, "max_ns"), >, ts_test_int(plain, "max_ns"));
    g_assert_cmpint(ts_test_int(timed, "max_ns"), <, ts_test_int(plain, "max_ns") + 30000);
    JsonObject *causes = ts_test_report(trace, "explain --comm=servo --from=timer");
    g_assert_cmpstr(ts_test_string(ts_test_row_at(causes, 0), "comm"), ==, "burst");
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(causes, "cause=timer-late")), >, 0);
}

static void run_case(gconstpointer data)
{
    const Case *each = data;
    each->check(ts_test_load(ts_test_fixture("cobalt/%s.%s", each->recording, each->suffix)),
                ts_test_parse(ts_test_contents(ts_test_fixture("cobalt/%s.json", each->recording))));
}

static void add_case(const char *name, Case each)
{
    g_autofree char *path = g_strdup_printf("/cobalt/%s/%s.%s", name, each.recording, each.suffix);
    g_test_add_data_func_full(path, g_memdup2(&each, sizeof each), run_case, g_free);
}

static void add_cases(const char *name, Check check, const char *recordings)
{
    g_auto(GStrv) each = g_strsplit(recordings, " ", -1);
    for (guint i = 0; each[i]; i++) {
        add_case(name, (Case){check, g_intern_string(each[i]), "dat"});
        add_case(name, (Case){check, g_intern_string(each[i]), "txt.xz"});
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ts_plugins_load(NULL);
    add_cases("params", check_params, "workload params-x86_64 params-compat32 workload-mono-cobalt-only");
    add_cases("kernel-counts", check_kernel_counts,
              "workload params-x86_64 params-compat32 workload-mono-cobalt-only");
    add_cases("sums", check_sums, "workload workload-mono-cobalt-only workload-wrapped");
    add_cases("planted", check_planted, "workload workload-mono-cobalt-only");
    add_cases("lock", check_lock, "workload workload-mono-cobalt-only");
    add_cases("relaxed-cycles", check_relaxed_cycles, "workload workload-mono-cobalt-only");
    add_cases("priorities", check_priorities, "workload workload-mono-cobalt-only");
    add_cases("throttles", check_throttles, "workload workload-mono-cobalt-only workload-wrapped");
    add_cases("timers", check_timers, "workload workload-mono-cobalt-only workload-wrapped");
    return g_test_run();
}
