/* Real recordings, against the kernel's own counts and what the traced program planted. */
#include "rows.h"

#include "base/units.h"

typedef void (*Check)(const char *trace, JsonObject *expected);

typedef struct {
    Check check;
    const char *folder; /* among the reference traces; NULL for the fixture */
    const char *file;
} Case;

static void check_params(const char *trace, JsonObject *expected)
{
    static const char *const keys[] = {"priority", "low_priority", "budget_ns", "period_ns",
                                       "max_repl", "partition",    "group",     "rr_quantum_ns"};
    const gboolean is_text = !g_str_has_suffix(trace, ".dat");
    JsonArray *events = json_object_get_array_member(expected, "sched_param_events");
    JsonObject *result = ask("cobalt-params", trace, "");
    g_assert_cmpuint(count_rows(result), ==, json_array_get_length(events));
    for (guint i = 0; i < count_rows(result); i++) {
        JsonObject *row = row_at(result, i);
        JsonObject *event = json_array_get_object_element(events, i);
        g_assert_cmpint(ABS(integer(row, "ts_ns") - integer(event, "ts_ns")), <=, is_text ? 1000 : 0);
        g_assert_cmpstr(text(row, "event"), ==, text(event, "event"));
        g_assert_cmpstr(text(row, "policy"), ==, text(event, "policy_name"));
        g_assert_cmpint(integer(row, "tid"), ==, integer(event, "caller_pid"));
        if (!is_text || integer(row, "target_tid") != NO_VALUE)
            g_assert_cmpint(integer(row, "target_tid"), ==, integer(event, "target_pid"));
        if (integer(event, "call_returned") != NO_VALUE)
            g_assert_cmpint(integer(row, "result"), ==, -integer(event, "call_returned"));
        for (guint key = 0; key < G_N_ELEMENTS(keys); key++) {
            const gboolean is_unprinted =
                is_text && (integer(event, "policy") == 0 || g_str_equal(keys[key], "rr_quantum_ns"));
            JsonObject *param = json_object_get_object_member(event, "param");
            g_assert_cmpint(integer(row, keys[key]), ==, is_unprinted ? NO_VALUE : integer(param, keys[key]));
        }
    }
}

static void check_kernel_counts(const char *trace, JsonObject *expected)
{
    JsonObject *stat = json_object_get_object_member(expected, "from_proc_sched_stat");
    JsonObject *threads = json_object_get_object_member(stat, "threads");
    g_autofree char *snapshot = ts_format_time(integer(stat, "snapshot_marker_ts_ns"));
    g_autofree char *option = g_strconcat("--end=", snapshot, NULL);
    JsonObject *result = ask("cobalt-threads", trace, option);
    g_autoptr(GList) tids = json_object_get_members(threads);
    g_assert_nonnull(tids);
    for (const GList *link = tids; link; link = link->next) {
        JsonObject *thread = json_object_get_object_member(threads, link->data);
        JsonObject *row = ts_test_row(result, "tid", g_ascii_strtoll(link->data, NULL, 10));
        g_assert_cmpstr(text(row, "comm"), ==, text(thread, "name"));
        g_assert_cmpint(integer(row, "switch_ins"), ==, integer(thread, "CSW"));
        g_assert_cmpint(integer(row, "relaxes"), ==, integer(thread, "MSW"));
        g_assert_cmpint(integer(row, "faults"), ==, integer(thread, "PF"));
    }
}

static gint64 worst_foreign_wait(JsonObject *wakeups, gint64 tid, gint64 *count)
{
    gint64 worst = NO_VALUE;
    for (guint i = 0; i < count_rows(wakeups); i++) {
        JsonObject *row = row_at(wakeups, i);
        if (integer(row, "tid") == tid && json_object_get_boolean_member(row, "foreign")) {
            worst = MAX(worst, integer(row, "latency_ns"));
            ++*count;
        }
    }
    return worst;
}

static void check_sums(const char *trace, JsonObject *expected)
{
    const gint64 rounding = g_str_has_suffix(trace, ".dat") ? 0 : 1000;
    JsonObject *threads =
        json_object_get_object_member(json_object_get_object_member(expected, "derived"), "threads");
    JsonObject *result = ask("cobalt-threads", trace, "");
    JsonObject *wakeups = ask("wakeups", trace, "");
    g_autoptr(GList) tids = json_object_get_members(threads);
    g_assert_nonnull(tids);
    for (const GList *link = tids; link; link = link->next) {
        JsonObject *thread = json_object_get_object_member(threads, link->data);
        JsonObject *row = ts_test_row(result, "tid", g_ascii_strtoll(link->data, NULL, 10));
        g_assert_cmpint(integer(row, "switch_ins"), ==, integer(thread, "switch_ins"));
        g_assert_cmpint(integer(row, "preempted"), ==, integer(thread, "preempted"));
        g_assert_cmpint(integer(row, "wakeups"), ==, integer(thread, "wakeups"));
        g_assert_cmpint(ABS(integer(row, "oob_run_ns") - integer(thread, "oob_run_ns")), <=,
                        rounding * integer(row, "switch_ins"));
        const gint64 worst = integer(row, "wake_latency_max_ns");
        g_assert_cmpint(ABS(worst - integer(thread, "max_wake_latency_ns")), <=, rounding);

        gint64 count = 0;
        g_assert_cmpint(worst_foreign_wait(wakeups, integer(row, "tid"), &count), ==, worst);
        g_assert_cmpint(count, ==, integer(row, "wakeups"));
    }
}

static void check_planted_relaxes(const char *trace)
{
    JsonObject *relaxes = ask("cobalt-relaxes", trace, "");
    guint n_calls = 0;
    for (guint i = 0; i < 8; i++) {
        JsonObject *row = row_at(relaxes, i);
        const gboolean is_call = g_str_equal(text(row, "reason"), "syscall");
        g_assert_cmpstr(text(row, "comm"), ==, is_call ? "logger" : "faulter");
        g_assert_null(text(row, "routine"));
        g_assert_true(is_call || g_str_has_prefix(text(row, "cause"), "Trap 0xe at"));
        n_calls += is_call;
    }
    g_assert_cmpuint(n_calls, ==, 5);
    for (guint i = 8; i < count_rows(relaxes); i++)
        g_assert_nonnull(text(row_at(relaxes, i), "routine"));
    g_assert_nonnull(row_with(relaxes, "cause", "Cobalt call clock_nanosleep"));
}

static void check_planted(const char *trace, JsonObject *expected)
{
    check_planted_relaxes(trace);
    JsonObject *cycles = ask("cobalt-cycles", trace, "--limit=3");
    for (guint i = 0; i < 2; i++) {
        g_assert_cmpstr(text(row_at(cycles, i), "comm"), ==, "servo");
        g_assert_cmpstr(text(row_at(cycles, i), "behind_comm"), ==, "burst");
        g_assert_cmpint(integer(row_at(cycles, i), "period_ns"), ==, 2000000);
        g_assert_cmpint(integer(row_at(cycles, i), "overruns"), ==, 1);
    }
    g_assert_cmpint(integer(row_at(cycles, 2), "overruns"), ==, 0);

    JsonObject *boosts = ask("cobalt-boosts", trace, "");
    g_assert_cmpuint(count_rows(boosts), ==, 8);
    for (guint i = 0; i < 8; i++) {
        g_assert_cmpstr(text(row_at(boosts, i), "comm"), ==, "pi-low");
        g_assert_cmpstr(text(row_at(boosts, i), "waiter_comm"), ==, "pi-high");
        g_assert_cmpint(integer(row_at(boosts, i), "own_priority"), ==, 10);
        g_assert_cmpint(integer(row_at(boosts, i), "priority"), ==, 70);
    }

    static const char *const leads[] = {"servo overran", "logger left primary mode 5 times",
                                        "faulter left primary mode 3 times", "pi-low was boosted 8 times"};
    JsonObject *overview = ask("overview", trace, "");
    guint n = 0;
    for (guint i = 0; i < count_rows(overview) && n < G_N_ELEMENTS(leads); i++)
        if (g_str_equal(text(row_at(overview, i), "kind"), "finding"))
            g_assert_true(g_str_has_prefix(text(row_at(overview, i), "text"), leads[n++]));
    g_assert_cmpuint(n, ==, G_N_ELEMENTS(leads));
}

static void check_throttles(const char *trace, JsonObject *expected)
{
    JsonObject *throttles = ask("cobalt-throttles", trace, "");
    g_assert_nonnull(row_with(throttles, "comm", "tp-one"));
    g_assert_nonnull(row_with(throttles, "comm", "quota"));
    for (guint i = 0; i < count_rows(throttles); i++)
        g_assert_true(ts_spellings_contain("tp-one|tp-two|quota", text(row_at(throttles, i), "comm")));
}

/* The trace's clock is over 100 ms from Cobalt's, which must not pass for lateness. */
static void check_timers(const char *trace, JsonObject *expected)
{
    JsonObject *plain = row_at(ask("latency", trace, "--comm=servo"), 0);
    JsonObject *timed = row_at(ask("latency", trace, "--comm=servo --from=timer"), 0);
    g_assert_cmpint(integer(timed, "count"), >, 80);
    g_assert_cmpint(integer(timed, "max_ns"), >, integer(plain, "max_ns"));
    g_assert_cmpint(integer(timed, "max_ns"), <, integer(plain, "max_ns") + 30000);
    JsonObject *causes = ask("explain", trace, "--comm=servo --from=timer");
    g_assert_cmpstr(text(row_at(causes, 0), "comm"), ==, "burst");
    g_assert_nonnull(row_with(causes, "cause", "timer-late"));
}

static void run_case(gconstpointer data)
{
    const Case *each = data;
    if (!each->folder) {
        each->check(fixture("workload.dat"), read_json(fixture("workload.json")));
        return;
    }
    g_autofree char *name = g_build_filename("xenomai", each->folder, NULL);
    g_autofree char *folder = ts_test_reference(name);
    if (!folder)
        return;
    g_autofree char *trace = g_build_filename(folder, each->file, NULL);
    g_autofree char *expected = g_build_filename(folder, "expected.json", NULL);
    each->check(trace, read_json(expected));
}

static void add_case(const char *name, Case each)
{
    g_autofree char *path =
        g_build_path("/", "/cobalt", name, each.folder ? each.folder : "fixture", each.file, NULL);
    g_test_add_data_func_full(path, g_memdup2(&each, sizeof each), run_case, g_free);
}

static void add_cases(const char *name, Check check, const char *folders)
{
    g_auto(GStrv) each = g_strsplit(folders, " ", -1);
    add_case(name, (Case){check});
    add_case(name, (Case){check, "workload", "kernel.txt.xz"});
    for (guint i = 0; each[i]; i++) {
        add_case(name, (Case){check, g_intern_string(each[i]), "trace.dat"});
        add_case(name, (Case){check, g_intern_string(each[i]), "kernel.txt.xz"});
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_cases("params", check_params, "params-x86_64 params-compat32 workload-mono-cobalt-only");
    add_cases("kernel-counts", check_kernel_counts, "params-x86_64 params-compat32 workload-mono-cobalt-only");
    add_cases("sums", check_sums, "workload-mono-cobalt-only workload-wrapped");
    add_cases("planted", check_planted, "workload-mono-cobalt-only");
    add_cases("throttles", check_throttles, "workload-mono-cobalt-only workload-wrapped");
    add_cases("timers", check_timers, "workload-mono-cobalt-only workload-wrapped");
    return g_test_run();
}
