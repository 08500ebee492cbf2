/* A real recording, as trace.dat and as the kernel's damaged text, against the kernel's own counts and what the
 * traced program planted. */
#include "support/reports.h"

#include "base/units.h"
#include "plugins/host/host.h"

typedef struct {
    TsTrace *trace;
    JsonObject *expected;
    JsonObject *derived;
    gint64 rounding; /* of a time */
} Workload;

static Workload load(const char *suffix)
{
    JsonObject *expected = ts_test_parse(ts_test_contents(ts_test_fixture("evl/workload.json")));
    return (Workload){
        .trace = ts_test_load(ts_test_fixture("evl/workload.%s", suffix)),
        .expected = expected,
        .derived = json_object_get_object_member(expected, "derived"),
        .rounding = g_str_equal(suffix, "dat") ? 0 : 1000,
    };
}

static JsonObject *item_at(JsonObject *object, const char *key, guint index)
{
    JsonArray *items = json_object_get_array_member(object, key);
    g_assert_cmpuint(json_array_get_length(items), >, 0);
    return index < json_array_get_length(items) ? json_array_get_object_element(items, index) : NULL;
}

static JsonObject *row_near(const Workload *workload, JsonObject *result, gint64 tid, gint64 time)
{
    JsonObject *rows = ts_test_where(result, "tid=%d", (int)tid);
    for (guint i = 0; i < ts_test_n_rows(rows); i++)
        if (ABS(ts_test_int(ts_test_row_at(rows, i), "ts_ns") - time) <= workload->rounding)
            return ts_test_row_at(rows, i);
    g_error("%d has no row at %" G_GINT64_FORMAT, (int)tid, time);
}

static void test_events(gconstpointer suffix)
{
    const Workload workload = load(suffix);
    g_assert_cmpuint(ts_trace_store(workload.trace)->n_events, ==, 22576);
    g_assert_null(ts_trace_store(workload.trace)->warnings[0]);
    ts_assert_near(ts_test_row(ts_test_report(workload.trace, "tasks"), "tid=43"), "run_ns", 47600000, 100000);
}

static void test_kernel_counts(gconstpointer suffix)
{
    const Workload workload = load(suffix);
    JsonObject *counters = json_object_get_object_member(workload.expected, "from_kernel_counters");
    JsonObject *threads = json_object_get_object_member(counters, "threads");
    g_autofree char *snapshot = ts_format_time(ts_test_int(counters, "snapshot_marker_ts_ns"));
    JsonObject *result = ts_test_report(workload.trace, "evl-threads --end=%s", snapshot);
    g_autoptr(GList) tids = json_object_get_members(threads);
    g_assert_cmpuint(ts_test_n_rows(result), ==, g_list_length(tids));
    for (const GList *link = tids; link; link = link->next) {
        JsonObject *thread = json_object_get_object_member(threads, link->data);
        JsonObject *row = ts_test_row(result, "tid=%s", (const char *)link->data);
        g_assert_cmpstr(ts_test_string(row, "comm"), ==, ts_test_string(thread, "name"));
        g_assert_cmpint(ts_test_int(row, "switch_ins"), ==, ts_test_int(thread, "CTXSW"));
        g_assert_cmpint(ts_test_int(row, "relaxes"), ==, ts_test_int(thread, "ISW"));
        g_assert_cmpint(ts_test_int(row, "priority"), ==, ts_test_int(thread, "prio"));
        ts_assert_near(row, "oob_run_ns", ts_test_real(thread, "cpu_time_ns"), 3000 + 50 * workload.rounding);
        /* The normal policy is the weak class at priority 0. */
        if (ts_test_int(thread, "prio") > 0)
            g_assert_cmpstr(ts_test_string(row, "policy"), ==, ts_test_string(thread, "policy"));
    }
}

static void test_sums(gconstpointer suffix)
{
    static const char *const counts[] = {"switch_ins", "preempted", "faults", "wakeups", "overruns", "boosts"};
    const Workload workload = load(suffix);
    JsonObject *threads = json_object_get_object_member(workload.derived, "threads");
    JsonObject *result = ts_test_report(workload.trace, "evl-threads");
    g_autoptr(GList) tids = json_object_get_members(threads);
    g_assert_nonnull(tids);
    for (const GList *link = tids; link; link = link->next) {
        JsonObject *thread = json_object_get_object_member(threads, link->data);
        JsonObject *row = ts_test_row(result, "tid=%s", (const char *)link->data);
        for (guint i = 0; i < G_N_ELEMENTS(counts); i++)
            g_assert_cmpint(ts_test_int(row, counts[i]), ==, ts_test_int(thread, counts[i]));
        ts_assert_near(row, "oob_run_ns", ts_test_real(thread, "oob_run_ns"), 50 * workload.rounding);
        ts_assert_near(row, "wake_latency_max_ns", ts_test_real(thread, "max_wake_latency_ns"),
                       workload.rounding);
    }
}

static void test_relaxes(gconstpointer suffix)
{
    const Workload workload = load(suffix);
    JsonObject *result = ts_test_report(workload.trace, "evl-relaxes");
    JsonObject *each;
    guint i = 0;
    for (; (each = item_at(workload.derived, "inband_switches_with_a_cause", i)); i++) {
        JsonObject *row = row_near(&workload, result, ts_test_int(each, "tid"), ts_test_int(each, "ts_ns"));
        const char *cause = ts_test_string(each, "cause");
        g_assert_cmpstr(ts_test_string(row, "reason"), ==,
                        g_str_has_prefix(cause, "in-band ") ? cause + strlen("in-band ") : "fault");
        g_assert_cmpstr(ts_test_string(row, "routine"), ==,
                        ts_test_is_null(each, "back_oob_ts_ns") ? "exit" : NULL);
        if (json_object_has_member(each, "trapnr"))
            ts_assert_has_text(ts_test_string(row, "cause"), "0xe");
    }
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(result, "routine=requested")), ==,
                     ts_test_n_rows(result) - i);
}

static void test_boosts(gconstpointer suffix)
{
    static const char *const kinds[] = {"pi_boosts", "ceiling_boosts"};
    const Workload workload = load(suffix);
    JsonObject *result = ts_test_report(workload.trace, "evl-boosts");
    JsonObject *each;
    g_assert_cmpuint(ts_test_n_rows(result), ==, 12);
    for (guint kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
        for (guint i = 0; (each = item_at(workload.derived, kinds[kind], i)); i++) {
            const gint64 time = ts_test_int(each, "boost_ts_ns");
            JsonObject *row = row_near(&workload, result, ts_test_int(each, "owner_pid"), time);
            ts_assert_near(row, "duration_ns", ts_test_int(each, "restore_ts_ns") - time, workload.rounding);
            g_assert_cmpint(ts_test_int(row, "priority"), ==, ts_test_int(each, "boosted_prio"));
            g_assert_cmpint(ts_test_int(row, "own_priority"), ==, ts_test_int(each, "restored_prio"));
            g_assert_cmpstr(ts_test_string(row, "waiter_comm"), ==, kind == 0 ? "pi-high:41" : NULL);
        }
    JsonObject *cycle = ts_test_row_at(ts_test_report(workload.trace, "evl-cycles --tid=46"), 0);
    g_assert_cmpstr(ts_test_string(cycle, "behind_comm"), ==, "pi-low:41");
}

static void test_throttles(gconstpointer suffix)
{
    const Workload workload = load(suffix);
    JsonObject *result = ts_test_report(workload.trace, "throttles");
    JsonObject *own = ts_test_report(workload.trace, "evl-throttles");
    JsonObject *each;
    for (guint i = 0; (each = item_at(workload.derived, "throttles", i)); i++) {
        const gint64 time = ts_test_int(each, "out_ts_ns");
        JsonObject *row = row_near(&workload, result, ts_test_int(each, "tid"), time);
        ts_assert_near(row, "duration_ns", ts_test_int(each, "in_ts_ns") - time, workload.rounding);
        g_assert_cmpstr(ts_test_string(row, "kind"), ==,
                        g_str_equal(ts_test_string(each, "timer"), "[tp-tick]") ? "window" : "quota");
        row_near(&workload, own, ts_test_int(each, "tid"), time);
    }
    for (guint i = 0; i < ts_test_n_rows(own); i++)
        g_assert_true(ts_spellings_contain("tp-one:41|tp-two:41|quota:41",
                                           ts_test_string(ts_test_row_at(own, i), "comm")));
}

static void test_params(gconstpointer suffix)
{
    static const char *const keys[][2] = {{"priority", "priority"},
                                          {"partition", "partition"},
                                          {"group", "group"},
                                          {"quantum_ns", "rr_quantum_ns"}};
    const Workload workload = load(suffix);
    const gboolean is_text = workload.rounding > 0;
    JsonObject *result = ts_test_report(workload.trace, "evl-params");
    JsonObject *each;
    g_assert_cmpuint(ts_test_n_rows(result), ==, 64);
    for (guint i = 0; (each = item_at(workload.expected, "sched_param_events", i)); i++) {
        JsonObject *row = ts_test_row_at(result, i);
        JsonObject *param = json_object_get_object_member(each, "param");
        g_assert_cmpstr(ts_test_string(row, "event"), ==, ts_test_string(each, "event"));
        g_assert_cmpstr(ts_test_string(row, "policy"), ==, ts_test_string(each, "policy_name"));
        g_assert_cmpint(ts_test_int(row, "tid"), ==, ts_test_int(each, "caller_pid"));
        if (!is_text || !ts_test_is_null(row, "target_tid"))
            g_assert_cmpint(ts_test_int(row, "target_tid"), ==, ts_test_int(each, "target_pid"));
        g_assert_cmpint(ts_test_is_null(row, "result") ? 0 : ts_test_int(row, "result"), ==,
                        json_object_get_int_member_with_default(each, "call_returned", 0));
        for (guint key = 0; key < G_N_ELEMENTS(keys); key++) {
            const gboolean is_unprinted =
                is_text && (ts_test_int(each, "policy") == 0 || g_str_equal(keys[key][0], "quantum_ns"));
            if (is_unprinted || !json_object_has_member(param, keys[key][0]))
                g_assert_true(ts_test_is_null(row, keys[key][1]));
            else
                g_assert_cmpint(ts_test_int(row, keys[key][1]), ==, ts_test_int(param, keys[key][0]));
        }
    }
}

static void test_cycles(gconstpointer suffix)
{
    const Workload workload = load(suffix);
    JsonObject *result = ts_test_report(workload.trace, "evl-cycles");
    g_assert_cmpint(ts_test_sum(result, "overruns"), ==, 7);
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(result, "tid=43 overruns=1 behind_comm=burst:41")), ==, 3);
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(result, "tid=52 overruns=1 behind_comm=null")), ==, 4);
    /* The dates that had passed begin cycles too. */
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(result, "tid=52 period_ns=5000000")), ==, 42);
    /* A signal in its sleep neither begins a cycle nor draws one out. */
    JsonObject *signalled = ts_test_where(result, "tid=50");
    g_assert_cmpuint(ts_test_n_rows(signalled), ==, 12);
    g_assert_cmpint(ts_test_int(ts_test_row_at(signalled, 0), "response_ns"), <, 200000);
}

/* EVL programs the hardware 3 µs before the date that was asked for. */
static void test_timers(gconstpointer suffix)
{
    const Workload workload = load(suffix);
    JsonObject *servo =
        json_object_get_object_member(json_object_get_object_member(workload.derived, "threads"), "43");
    ts_assert_near(ts_test_row(ts_test_report(workload.trace, "latency --from=timer"), "tid=43"), "max_ns",
                   ts_test_real(servo, "max_timer_latency_ns") + 3000, 100 + 2 * workload.rounding);
    JsonObject *causes = ts_test_report(workload.trace, "explain --tid=43 --from=timer");
    g_assert_cmpstr(ts_test_string(ts_test_row_at(causes, 0), "comm"), ==, "burst:41");
}

static void test_lanes(gconstpointer suffix)
{
    static const char *const lanes[][2] = {{"logger:41", "evl-mode"},
                                           {"logger:41", "evl-relaxes"},
                                           {"pi-high:41", "evl-wait"},
                                           {"ceiling:41", "evl-boosts"},
                                           {"servo:41", "evl-overruns"}};
    const Workload workload = load(suffix);
    for (guint i = 0; i < G_N_ELEMENTS(lanes); i++)
        g_assert_nonnull(ts_test_lane(
            workload.trace, ts_task_subject(ts_test_task(workload.trace, lanes[i][0])), lanes[i][1], NULL));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        GTestDataFunc test;
    } tests[] = {
        {"events", test_events}, {"kernel-counts", test_kernel_counts},
        {"sums", test_sums},     {"relaxes", test_relaxes},
        {"boosts", test_boosts}, {"throttles", test_throttles},
        {"params", test_params}, {"cycles", test_cycles},
        {"timers", test_timers}, {"lanes", test_lanes},
    };
    static const char *const suffixes[] = {"dat", "txt.xz"};
    g_test_init(&argc, &argv, NULL);
    ts_plugins_load(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(tests); i++)
        for (guint j = 0; j < G_N_ELEMENTS(suffixes); j++) {
            g_autofree char *path = g_strdup_printf("/evl/%s/%s", tests[i].name, suffixes[j]);
            g_test_add_data_func(path, suffixes[j], tests[i].test);
        }
    return g_test_run();
}
