#include "support/lines.h"
#include "support/programs.h"
#include "support/reports.h"

#include "model/sched-analyzer.h"

static void test_lisa(void)
{
    JsonObject *rows = ts_test_report(
        ts_test_load_text(
            TS_MS_LINE(000, 0, "lisa__sched_pelt_cfs: cpu=1 path=/ load=10 runnable=20 util=100 update_time=5"),
            TS_MS_LINE(010, 0, "sched_pelt_cfs: cpu=1 path=/ load=10 runnable=20 util=300 update_time=6"),
            TS_MS_LINE(011, 0, "sched_pelt_cfs: cpu=1 path=/web load=1 runnable=2 util=999 update_time=6"),
            TS_MS_LINE(012, 0, "sched_pelt_se: cpu=1 path=/web comm=(null) pid=-1 load=1 runnable=2 util=888"),
            TS_MS_LINE(013, 0, "sched_pelt_se: cpu=1 path=(null) comm=db pid=7 load=1 runnable=2 util=77"),
            TS_MS_LINE(014, 0, "lisa__sched_pelt_dl: cpu=0 load=1 runnable=2 util=44"),
            TS_MS_LINE(015, 0,
                       "lisa__sched_util_est_se_unified: cpu=1 path=(null) comm=db pid=7 util_est=66 util=77"),
            TS_MS_LINE(016, 0, "sched_util_est_cfs: cpu=1 path=/ enqueued=55 ewma=54 util=300"),
            TS_MS_LINE(017, 0,
                       "uclamp_util_cfs: cpu=1 util_avg=300 uclamp_avg=512 uclamp_min=512 uclamp_max=1024"),
            TS_MS_LINE(018, 0, "sched_balance_interval: cpu=1 level=2 interval_ms=64"),
            TS_MS_LINE(019, 0, "sched_setscheduler_uclamp: comm=db pid=7 clamp_id=1 value=256"),
            TS_MS_TICK(040, 1)),
        "signals");
    ts_assert_row(rows, "cpu=1 signal=util_avg source=recorded samples=2 min=100 max=300 mean=250");
    ts_assert_row(rows, "cpu=1 signal=util_avg@/web cgroup=/web max=999");
    ts_assert_row(rows, "cpu=1 signal=entity_util_avg@/web max=888");
    ts_assert_row(rows, "tid=7 comm=db cpu=null signal=util_avg max=77");
    ts_assert_row(rows, "tid=7 signal=util_est max=66");
    ts_assert_row(rows, "tid=7 signal=uclamp_max max=256");
    ts_assert_no_row(rows, "tid=7 signal=uclamp_min");
    ts_assert_row(rows, "cpu=0 signal=util_avg_dl max=44");
    ts_assert_row(rows, "cpu=1 signal=util_est_ewma max=54");
    ts_assert_row(rows, "cpu=1 signal=uclamped_avg max=512");
    ts_assert_row(rows, "cpu=1 signal=balance_interval_level2 max=64");
}

static void test_probes(void)
{
#define PROBE(ms, last, util) \
    TS_MS_LINE(ms, 0, "pelt_se: now=1" #ms "000000 pid=7 my_q=0x0 last_update_time=" #last " util_avg=" #util)
    TsTrace *trace = ts_test_load_text(
        PROBE(000, 900000000, 1), PROBE(010, 1004000000, 2), PROBE(011, 1004000000, 2), PROBE(012, 0, 3),
        PROBE(020, 1012000000, 4),
        TS_MS_LINE(021, 0, "pelt_se: now=9 pid=7 my_q=0xf00 last_update_time=9 util_avg=500"));
    JsonObject *rows = ts_test_report(trace, "samples --tid=7");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 2);
    ts_assert_row(rows, "ts_ns=1004000000 value=2");
    ts_assert_row(rows, "ts_ns=1012000000 value=4");
    ts_assert_row(ts_test_report(trace, "signals"), "cpu=0 signal=entity_util_avg@0xf00 max=500");
}

static void test_root_task_group(void)
{
    JsonObject *rows = ts_test_report(ts_test_load_text(TS_MS_LINE(000, 0, "pelt_cfs: cpu=0 tg=0xa util=5"),
                                                        TS_MS_LINE(001, 0, "pelt_cfs: cpu=0 tg=0xb util=6"),
                                                        TS_MS_LINE(002, 0, "pelt_cfs: cpu=0 tg=0xb util=7")),
                                      "signals");
    ts_assert_row(rows, "signal=util_avg samples=2 min=6");
    ts_assert_row(rows, "signal=util_avg@0xa samples=1");
}

static void test_own_spellings(void)
{
    TsTrace *trace = ts_test_load_text(TS_MS_LINE(000, 0, "acme_load: core=1 demand=300"),
                                       TS_MS_LINE(010, 0, "acme_load: core=1 demand=400"),
                                       TS_MS_LINE(011, 0, "acme_load: core=-5 demand=1"));
    ts_assert_no_row(ts_test_report(trace, "signals"), "signal=util_avg");
    const char *file = ts_test_file(
        "acme.ini", "\xef\xbb\xbf[acme_load]\r\ncpu = core\r\nutil_avg = demand \r\n[absent]\r\nx=y\r\n", -1);
    JsonObject *rows = ts_test_report(trace, "signals --spellings=%s", file);
    ts_assert_row(rows, "cpu=1 signal=util_avg samples=2 max=400");
    ts_assert_note(rows, "no event “absent”");
    ts_assert_note(rows, "junk CPU numbers");

    const char *empty = ts_test_file("empty.ini", "[acme_load]\ncpu=core\n", -1);
    ts_assert_fails(ts_test_run("report", "signals", ts_trace_path(trace), "--spellings", empty, NULL), 1,
                    "names no signal");
}

static TsTrace *load_busy_task(void)
{
#define UTIL(ms, util) TS_MS_LINE(ms, 0, "sched_load_se: cpu=0 path=(null) comm=t7 pid=7 load=0 util=" #util)
    return ts_test_load_text(UTIL(000, 10), TS_MS_SWITCH(010, 0, 0, R, 7), UTIL(020, 30),
                             TS_MS_SWITCH(030, 0, 7, S, 0), UTIL(035, 2), TS_MS_TICK(040, 0));
}

static void test_while_running(void)
{
    TsTrace *trace = load_busy_task();
    ts_assert_row(ts_test_report(trace, "signals --running"),
                  "tid=7 signal=util_avg source=recorded samples=1 min=10 max=30 mean=20");
    ts_assert_row(ts_test_report(trace, "samples --tid=7 --running"), "value=30 ts_ns=1020000000");
    JsonObject *bins = ts_test_report(trace, "samples --tid=7 --by=value");
    ts_assert_row(bins, "from=10 samples=1 ns=20000000 residency_pct=50");
    ts_assert_row(bins, "from=30 samples=1 ns=10000000");
}

static void test_steps(void)
{
    TsTrace *trace = load_busy_task();
    JsonObject *rows = ts_test_report(trace, "samples --tid=7 --step=10ms --begin=+5ms");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 4);
    ts_assert_row(rows, "ts_ns=1015000000 value=10");
    ts_assert_row(rows, "ts_ns=1035000000 value=2");
    g_assert_cmpint(
        ts_test_run("report", "samples", ts_trace_path(trace), "--tid", "7", "--step", "0", NULL)->status, ==,
        2);
    g_assert_cmpint(
        ts_test_run("report", "samples", ts_trace_path(trace), "--source", "simulated", NULL)->status, ==, 2);
}

static void test_loss(void)
{
    TsTrace *trace = ts_test_load_text(
        TS_MS_LINE(000, 0, "sched_pelt_cfs: cpu=0 util=100"), TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_TICK(010, 0),
        "CPU:0 [LOST 9 EVENTS]\n", TS_MS_LINE(090, 0, "sched_pelt_cfs: cpu=0 util=300"), TS_MS_TICK(100, 0));
    ts_assert_row(ts_test_report(trace, "signals"), "cpu=0 signal=util_avg source=recorded samples=2 mean=200");
}

static void test_track_names(void)
{
    TsAnalyzerTrack track;
    g_assert_true(ts_analyzer_parse_track(ts_text_of("long-name task9-189 runnable_av"), &track));
    g_assert_cmpint(track.number, ==, 189);
    g_assert_cmpstr(track.signal, ==, "runnable_avg");
    g_assert_true(ts_text_equals(track.comm, "long-name task9"));
    g_assert_true(ts_analyzer_parse_track(ts_text_of("long-name task9-189 util_est.ew"), &track));
    g_assert_cmpstr(track.signal, ==, "util_est_ewma");
    g_assert_false(track.holds_both_parts);
    g_assert_true(ts_analyzer_parse_track(ts_text_of("long-name task9-18900 util_est."), &track));
    g_assert_true(track.holds_both_parts);
    g_assert_true(ts_analyzer_parse_track(ts_text_of("CPU0 worker-12 util_avg"), &track));
    g_assert_cmpint(track.owner, ==, TS_ANALYZER_OF_TASK);
    g_assert_true(ts_analyzer_parse_track(ts_text_of("CPU3.level1.balance_interval"), &track));
    g_assert_cmpstr(track.signal, ==, "balance_interval_level1");
    g_assert_false(ts_is_analyzer_event(ts_text_of("frame-1 util"), ts_text_of("")));
    g_assert_false(ts_is_analyzer_event(ts_text_of("CPU0 temperature"), ts_text_of("")));
}

static void test_analyzer_junk(void)
{
    JsonObject *rows = ts_test_report(ts_test_load_fixture("sched-analyzer/x86-balance.perfetto-trace.xz"),
                                      "signals --source=recorded");
    ts_assert_note(rows, "junk CPU numbers");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 4);
    ts_assert_row(rows, "cpu=3 signal=nr_running samples=1184 min=0 max=4");
}

static void test_counters_alone(void)
{
    JsonObject *rows = ts_test_report(ts_test_load_fixture("sched-analyzer/app.perfetto-trace.xz"), "signals");
    ts_assert_row(rows, "tid=174 comm=duty50 signal=util_avg samples=228 max=575");
    ts_assert_row(rows, "cpu=2 signal=util_avg samples=615 max=1308");
    ts_assert_no_row(rows, "signal=uclamped_avg");
    ts_assert_no_row(rows, "source=simulated");
}

static void test_unchanged_flag(void)
{
    ts_assert_row(
        ts_test_report(ts_test_load_text(TS_MS_LINE(000, 0, "pelt_se: tid=7 my_q=0x0 util_est=2147483656"),
                                         TS_MS_LINE(001, 0, "pelt_se: tid=7 my_q=0x0 util_est=300")),
                       "signals"),
        "tid=7 signal=util_est min=8 max=300");
}

static void test_messages(void)
{
    TsTrace *trace = ts_test_load_text(
        TS_MS_LINE(
            000, 0,
            "bprint: entity_tick: evt=util_est_se step=pre pid=7 comm=a b=c event=updated avg=71 est=43"),
        TS_MS_LINE(001, 0,
                   "bprint: entity_tick: evt=util_est_rq pid=7 comm=two words cpu=2 rq=0xffffffc97fee3f68 "
                   "q_avg=76 q_est=5"),
        TS_MS_LINE(002, 0,
                   "bprint: entity_tick: evt=util_est_rq pid=7 comm=two words cpu=2 rq=0xffffffc97fee3f68 "
                   "q_avg=lots q_est=5"),
        TS_MS_LINE(003, 0, "bprint: entity_tick: evt=util_est_rq cpu=2"),
        TS_MS_LINE(004, 0, "tracing_mark_write: mine: core=1, demand=300"),
        TS_MS_LINE(005, 0, "tracing_mark_write: B|1|mine core=1 demand=999"),
        TS_MS_LINE(006, 0, "tracing_mark_write: = == a="));
    JsonObject *rows = ts_test_report(trace, "signals --spellings=%s",
                                      ts_test_file("own.ini", "[mine]\ncpu=core\ndemand=demand\n", -1));
    ts_assert_row(rows, "tid=7 signal=util_est source=recorded max=43");
    ts_assert_row(rows, "cpu=2 signal=util_avg source=recorded samples=1 max=76");
    ts_assert_row(rows, "cpu=1 signal=demand samples=1 max=300");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/recorded/lisa", test_lisa);
    g_test_add_func("/recorded/probes", test_probes);
    g_test_add_func("/recorded/root-task-group", test_root_task_group);
    g_test_add_func("/recorded/own-spellings", test_own_spellings);
    g_test_add_func("/recorded/while-running", test_while_running);
    g_test_add_func("/recorded/steps", test_steps);
    g_test_add_func("/recorded/loss", test_loss);
    g_test_add_func("/recorded/track-names", test_track_names);
    g_test_add_func("/recorded/analyzer-junk", test_analyzer_junk);
    g_test_add_func("/recorded/counters-alone", test_counters_alone);
    g_test_add_func("/recorded/unchanged-flag", test_unchanged_flag);
    g_test_add_func("/recorded/messages", test_messages);
    return g_test_run();
}
