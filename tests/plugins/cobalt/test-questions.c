/* Constructed text, each with a question of the kind that Xenomai's users ask; and the lanes of a recording. */
#include "support/lines.h"
#include "support/programs.h"
#include "support/reports.h"

#include "plugins/host/host.h"

/* The slices of a lane, as "label:microseconds", with a plus for one that the trace does not end. */
static const char *slices_of(TsTrace *trace, TsSubject owner, const char *name)
{
    const TsLane *lane = ts_test_lane(trace, owner, name, NULL);
    GString *out = g_string_new("");
    for (guint i = 0; lane && i < lane->slices->n; i++) {
        const TsSlice *slice = &lane->slices->items[i];
        g_string_append_printf(out, "%s%s:%d%s", out->len ? " " : "",
                               ts_labels_name(lane->slices->labels, slice->label),
                               (int)((slice->end - slice->begin) / TS_US), slice->is_unfinished ? "+" : "");
    }
    g_test_queue_free(out->str);
    return g_string_free(out, FALSE);
}

static const char *thread_slices(TsTrace *trace, const char *thread, const char *lane)
{
    return slices_of(trace, ts_task_subject(ts_test_task(trace, thread)), lane);
}

static TsSpanValue span_at(const TsSpans *spans, gint64 time)
{
    return spans->values[ts_spans_at(spans, time)];
}

static void test_late_timer(void)
{
    static const struct {
        const char *options;
        gint64 late_us;
        gint64 entry_us;
        gint64 total_us;
    } ticks[] = {
        {"--tid=705 --from=timer --at=512.300205", 2, 1, 6},
        {"--tid=705 --from=timer --at=512.300486", 83, 1, 87},
        {"--tid=705 --from=timer --at=512.300679", 3, 74, 80},
    };
    TsTrace *trace = ts_test_load_fixture("cobalt/late-timer.txt");
    for (guint i = 0; i < G_N_ELEMENTS(ticks); i++) {
        JsonObject *causes = ts_test_report(trace, "explain %s", ticks[i].options);
        g_assert_cmpint(ts_test_int(ts_test_row(causes, "cause=timer-late"), "ns"), ==,
                        ticks[i].late_us * TS_US);
        g_assert_cmpint(ts_test_int(ts_test_row(causes, "cause=timer-interrupt"), "ns"), ==,
                        ticks[i].entry_us * TS_US);
        g_assert_cmpint(ts_test_sum(causes, "ns"), ==, ticks[i].total_us * TS_US);
    }
    JsonObject *thread = ts_test_row(ts_test_report(trace, "cobalt-threads"), "comm=probe-701");
    g_assert_cmpint(ts_test_int(thread, "switch_ins"), ==, 4);
    g_assert_cmpint(ts_test_int(thread, "oob_run_ns"), ==, 16 * TS_US);
    g_assert_cmpint(ts_test_int(thread, "wake_latency_max_ns"), ==, 2 * TS_US);
}

static void test_stretched_cycle(void)
{
    JsonObject *cycles = ts_test_report(ts_test_load_fixture("cobalt/stretched-cycle.txt"), "cobalt-cycles");
    g_assert_cmpuint(ts_test_n_rows(cycles), ==, 3);
    g_assert_cmpstr(ts_test_string(ts_test_row_at(cycles, 0), "comm"), ==, "cyclic main");
    g_assert_cmpint(ts_test_int(ts_test_row_at(cycles, 0), "period_ns"), ==, 2000 * TS_US);
    g_assert_cmpint(ts_test_int(ts_test_row_at(cycles, 0), "oob_run_ns"), ==, 410 * TS_US);
    g_assert_cmpint(ts_test_int(ts_test_row_at(cycles, 0), "irq_ns"), ==, 2 * TS_US);
    g_assert_true(ts_test_is_null(ts_test_row_at(cycles, 0), "wait_ns"));
    g_assert_cmpint(ts_test_int(ts_test_row_at(cycles, 1), "oob_run_ns"), ==, 84 * TS_US);
    g_assert_cmpint(ts_test_int(ts_test_row_at(cycles, 2), "oob_run_ns"), ==, 80 * TS_US);
}

static void test_sporadic_budget(void)
{
    TsTrace *trace = ts_test_load_fixture("cobalt/sporadic-budget.txt");
    JsonObject *held = ts_test_row(ts_test_report(trace, "cobalt-throttles"), "state=held");
    g_assert_cmpint(ts_test_int(held, "tid"), ==, 880);
    g_assert_cmpint(ts_test_int(held, "charged_ns"), ==, 50003 * TS_US);
    g_assert_cmpint(ts_test_int(held, "oob_run_ns"), ==, 30000 * TS_US);

    g_assert_cmpstr(thread_slices(trace, "budgeted", "cobalt-wait"), ==, "Preempted:20005 Held:185+");
    const TsSpans *states = &ts_test_task(trace, "budgeted")->states;
    g_assert_cmpint(span_at(states, 40150014000).kind, ==, TS_SPAN_PREEMPTED);
    g_assert_cmpint(span_at(states, 40150015000).kind, ==, TS_SPAN_PREEMPTED);
    ts_assert_row(ts_test_report(trace, "throttles"),
                  "ts_ns=40150015000 duration_ns=185000 tid=880 kind=budget source=recorded open=true");
}

static void test_windows_and_quotas(void)
{
    TsTrace *trace = ts_test_load_fixture("cobalt/workload.dat");
    JsonObject *rows = ts_test_report(trace, "throttles");
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(rows, "comm=tp-one kind=window source=inferred")), ==, 8);
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(rows, "comm=quota kind=quota source=inferred")), ==, 6);
    g_assert_cmpint(ts_test_sum(rows, "duration_ns"), ==,
                    ts_test_sum(ts_test_report(trace, "cobalt-throttles"), "duration_ns"));
}

static void test_open_span(void)
{
    TsTrace *trace = ts_test_load_fixture("cobalt/open-span-arm32.txt");
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_assert_cmpint(ts_schedule_owner(schedule, 0, 77500010000)->tid, ==, 422);
    g_assert_cmpint(ts_schedule_owner(schedule, 0, 77503400000)->tid, ==, 423);
    g_assert_cmpint(span_at(&schedule->cpus[0], 77503400000).kind, ==, TS_SPAN_OPEN_RUN);
    g_assert_cmpint(ts_spans_totals(&schedule->cpus[0], schedule->begin, schedule->end).foreign_run_ns, ==,
                    3480 * TS_US);

    JsonObject *cpu = ts_test_row(ts_test_report(trace, "cpus"), "cpu=0");
    g_assert_true(ts_test_is_null(cpu, "usage_pct") && ts_test_is_null(cpu, "idle_ns"));

    JsonObject *relax = ts_test_row(ts_test_report(trace, "cobalt-relaxes"), "tid=423");
    g_assert_cmpstr(ts_test_string(relax, "reason"), ==, "syscall");
    g_assert_null(ts_test_string(relax, "cause"));
    g_assert_true(ts_test_is_null(relax, "duration_ns"));
}

static void test_gap_after_relax(void)
{
    TsTrace *trace = ts_test_load_fixture("cobalt/gap-after-relax.txt");
    g_assert_cmpstr(slices_of(trace, ts_cpu_subject(0), "cobalt-linux"), ==, "selftest (inferred):3410");
    g_assert_cmpstr(thread_slices(trace, "selftest", "cobalt-mode"), ==, "Secondary mode:3410+");
    g_assert_nonnull(strstr(ts_test_run("events", ts_trace_path(trace), NULL)->out,
                            "state=0x4488c0(MAPPED|RELAX|SSTEP|FPU|USER|DBGSTOP) info=0x200(CONTHI)"));
    JsonObject *interrupts = ts_test_report(trace, "irqs");
    g_assert_cmpint(ts_test_int(ts_test_row(interrupts, "number=4354"), "max_ns"), ==, 2 * TS_US);
    g_assert_cmpint(ts_test_int(ts_test_row(interrupts, "number=124"), "max_ns"), ==, 5 * TS_US);
}

static void test_old_shapes(void)
{
    TsTrace *trace = ts_test_load_fixture("cobalt/xenomai-3.0.txt");
    JsonObject *thread = ts_test_row(ts_test_report(trace, "cobalt-threads"), "tid=530");
    g_assert_cmpstr(ts_test_string(thread, "comm"), ==, "valve");
    g_assert_cmpint(ts_test_int(thread, "oob_run_ns"), ==, 60 * TS_US);
    g_assert_cmpint(ts_test_int(thread, "relaxes"), ==, 1);
    g_assert_cmpint(ts_test_int(ts_test_row(ts_test_report(trace, "latency"), "tid=530"), "max_ns"), ==,
                    4 * TS_US);
    JsonObject *request = ts_test_row(ts_test_report(trace, "cobalt-params"), "policy=fifo");
    g_assert_cmpint(ts_test_int(request, "priority"), ==, 50);
    g_assert_cmpstr(thread_slices(trace, "valve", "cobalt-mode"), ==, "Primary mode:60 Secondary mode:55+");
}

static void test_linux_call(void)
{
    TsTrace *trace =
        ts_test_load_text("rt-7 [000] 1.000000: cobalt_shadow_gorelax: reason=syscall\n"
                          "rt-7 [000] 1.000020: sys_enter: NR 1 (1, 0, 0, 0, 0, 0)\n"
                          "rt-7 [000] 1.000030: sys_enter: NR 3 (1, 0, 0, 0, 0, 0)\n"
                          "rt-7 [000] 1.000050: cobalt_shadow_hardened: state=0x48040 info=0x0\n"
                          "rt-7 [000] 1.000100: cobalt_shadow_gorelax: reason=syscall\n"
                          "rt-7 [000] 1.000110: sys_enter: NR 0 (1, 0, 0, 0, 0, 0)\n"
                          "rt-7 [000] 1.000111: sys_enter_read: fd: 0x00000003, count: 0x00000001\n"
                          "rt-7 [000] 1.000120: cobalt_shadow_hardened: state=0x48040 info=0x0\n");
    JsonObject *relaxes = ts_test_report(trace, "cobalt-relaxes");
    g_assert_cmpstr(ts_test_string(ts_test_row_at(relaxes, 0), "cause"), ==, "Linux call 1");
    g_assert_cmpint(ts_test_int(ts_test_row_at(relaxes, 0), "duration_ns"), ==, 50 * TS_US);
    g_assert_cmpstr(ts_test_string(ts_test_row_at(relaxes, 1), "cause"), ==, "Linux call read");
}

static void test_odd_params(void)
{
    TsTrace *trace = ts_test_load_text(
        "rt-7 [000] 1.000000: cobalt_pthread_create: pth=0x10 policy=0x63 param={ priority=5 }\n"
        "rt-7 [000] 1.000010: cobalt_pthread_create: [FAILED TO PARSE] pth=0x10 policy=10 param_ex=ARRAY[09, "
        "00]\n"
        "rt-7 [000] 1.000020: cobalt_pthread_create: [FAILED TO PARSE] pth=0x10 policy=1 param_ex=P\n");
    JsonObject *requests = ts_test_report(trace, "cobalt-params");
    g_assert_cmpint(ts_test_int(ts_test_row(requests, "policy=unknown(99)"), "priority"), ==, 5);
    for (guint i = 1; i < 3; i++) {
        g_assert_nonnull(ts_test_string(ts_test_row_at(requests, i), "problem"));
        g_assert_true(ts_test_is_null(ts_test_row_at(requests, i), "priority"));
    }
}

/* Two traces are open at once here, and neither sees the other's threads. */
static void test_owners(void)
{
    TsTrace *other = ts_test_load_fixture("cobalt/xenomai-3.0.txt");
    TsTrace *trace = ts_test_load_fixture("cobalt/workload.dat");
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_assert_cmpuint(schedule->n_contradictions, ==, 0);
    g_assert_cmpstr(ts_schedule_owner(schedule, 1, 6497000000)->name, ==, "burst");
    g_assert_true(span_at(&schedule->cpus[1], 6497000000).foreign);
    g_assert_cmpstr(ts_schedule_owner(schedule, 1, 6269300000)->name, ==, "logger");
    g_assert_false(span_at(&schedule->cpus[1], 6269300000).foreign);
    g_assert_cmpint(span_at(&schedule->cpus[1], 6499500000).kind, ==, TS_SPAN_NONE);

    const TsSpans *servo = &ts_test_task(trace, "servo")->states;
    g_assert_cmpint(ts_spans_totals(servo, schedule->begin, schedule->end).foreign_run_ns, ==, 24582591);
    g_assert_true(
        g_str_has_prefix(thread_slices(trace, "pi-low", "cobalt-boosts"), "Priority 70 for pi-high:3336 "));
    ts_assert_has_text(thread_slices(trace, "pi-high", "cobalt-wait"), "Blocked on a lock");
    ts_assert_has_text(thread_slices(trace, "quota", "cobalt-wait"), "Throttled");
    g_assert_cmpstr(thread_slices(other, "valve", "cobalt-boosts"), ==, "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ts_plugins_load(NULL);
    g_test_add_func("/questions/late-timer", test_late_timer);
    g_test_add_func("/questions/stretched-cycle", test_stretched_cycle);
    g_test_add_func("/questions/sporadic-budget", test_sporadic_budget);
    g_test_add_func("/questions/windows-and-quotas", test_windows_and_quotas);
    g_test_add_func("/questions/open-span", test_open_span);
    g_test_add_func("/questions/gap-after-relax", test_gap_after_relax);
    g_test_add_func("/questions/old-shapes", test_old_shapes);
    g_test_add_func("/questions/linux-call", test_linux_call);
    g_test_add_func("/questions/odd-params", test_odd_params);
    g_test_add_func("/questions/owners", test_owners);
    return g_test_run();
}
