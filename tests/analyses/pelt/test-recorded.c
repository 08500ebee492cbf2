#include "support/helpers.h"

#include "model/claims.h"
#include "model/sched-analyzer.h"

static void test_lisa(void)
{
    JsonArray *rows = ROWS(
        "signals",
        TRACE(
            AT(000, 0, "lisa__sched_pelt_cfs: cpu=1 path=/ load=10 runnable=20 util=100 update_time=5"),
            AT(010, 0, "sched_pelt_cfs: cpu=1 path=/ load=10 runnable=20 util=300 update_time=6"),
            AT(011, 0, "sched_pelt_cfs: cpu=1 path=/web load=1 runnable=2 util=999 update_time=6"),
            AT(012, 0, "sched_pelt_se: cpu=1 path=/web comm=(null) pid=-1 load=1 runnable=2 util=888"),
            AT(013, 0, "sched_pelt_se: cpu=1 path=(null) comm=db pid=7 load=1 runnable=2 util=77"),
            AT(014, 0, "lisa__sched_pelt_dl: cpu=0 load=1 runnable=2 util=44"),
            AT(015, 0, "lisa__sched_util_est_se_unified: cpu=1 path=(null) comm=db pid=7 util_est=66 util=77"),
            AT(016, 0, "sched_util_est_cfs: cpu=1 path=/ enqueued=55 ewma=54 util=300"),
            AT(017, 0, "uclamp_util_cfs: cpu=1 util_avg=300 uclamp_avg=512 uclamp_min=512 uclamp_max=1024"),
            AT(018, 0, "sched_balance_interval: cpu=1 level=2 interval_ms=64"),
            AT(019, 0, "sched_setscheduler_uclamp: comm=db pid=7 clamp_id=1 value=256"), MARK(040, 1)));
    assert_row(rows, "cpu=1 signal=util_avg source=recorded samples=2 min=100 max=300 mean=250");
    assert_row(rows, "cpu=1 signal=util_avg@/web cgroup=/web max=999");
    assert_row(rows, "cpu=1 signal=entity_util_avg@/web max=888");
    assert_row(rows, "tid=7 comm=db cpu=null signal=util_avg max=77");
    assert_row(rows, "tid=7 signal=util_est max=66");
    assert_row(rows, "tid=7 signal=uclamp_max max=256");
    assert_no_row(rows, "tid=7 signal=uclamp_min");
    assert_row(rows, "cpu=0 signal=util_avg_dl max=44");
    assert_row(rows, "cpu=1 signal=util_est_ewma max=54");
    assert_row(rows, "cpu=1 signal=uclamped_avg max=512");
    assert_row(rows, "cpu=1 signal=balance_interval_level2 max=64");
}

static void test_probes(void)
{
#define PROBE(ms, last, util) \
    AT(ms, 0, "pelt_se: now=1" #ms "000000 pid=7 my_q=0x0 last_update_time=" #last " util_avg=" #util)
    const char *trace = TRACE(PROBE(000, 900000000, 1), PROBE(010, 1004000000, 2), PROBE(011, 1004000000, 2),
                              PROBE(012, 0, 3), PROBE(020, 1012000000, 4),
                              AT(021, 0, "pelt_se: now=9 pid=7 my_q=0xf00 last_update_time=9 util_avg=500"));
    JsonArray *rows = ROWS("samples", trace, "--tid", "7");
    g_assert_cmpuint(json_array_get_length(rows), ==, 2);
    assert_row(rows, "ts_ns=1004000000 value=2");
    assert_row(rows, "ts_ns=1012000000 value=4");
    assert_row(ROWS("signals", trace), "cpu=0 signal=entity_util_avg@0xf00 max=500");
}

static void test_root_task_group(void)
{
    JsonArray *rows = ROWS("signals", TRACE(AT(000, 0, "pelt_cfs: cpu=0 tg=0xa util=5"),
                                            AT(001, 0, "pelt_cfs: cpu=0 tg=0xb util=6"),
                                            AT(002, 0, "pelt_cfs: cpu=0 tg=0xb util=7")));
    assert_row(rows, "signal=util_avg samples=2 min=6");
    assert_row(rows, "signal=util_avg@0xa samples=1");
}

static void test_own_spellings(void)
{
    const char *trace =
        TRACE(AT(000, 0, "acme_load: core=1 demand=300"), AT(010, 0, "acme_load: core=1 demand=400"),
              AT(011, 0, "acme_load: core=-5 demand=1"));
    assert_no_row(ROWS("signals", trace), "signal=util_avg");
    const char *file = ts_test_file(
        "acme.ini", "\xef\xbb\xbf[acme_load]\r\ncpu = core\r\nutil_avg = demand \r\n[absent]\r\nx=y\r\n", -1);
    const TsTestRun *run = RUN("signals", trace, "--spellings", file);
    assert_row(json_object_get_array_member(ts_test_json(run), "rows"),
               "cpu=1 signal=util_avg samples=2 max=400");
    assert_has_text(run->err, "no event “absent”");
    assert_has_text(run->err, "junk CPU numbers");

    run = RUN("signals", trace, "--spellings", ts_test_file("empty.ini", "[acme_load]\ncpu=core\n", -1));
    g_assert_cmpint(run->status, ==, 1);
    assert_has_text(run->err, "names no signal");
}

static const char *write_busy_task(void)
{
#define UTIL(ms, util) AT(ms, 0, "sched_load_se: cpu=0 path=(null) comm=t7 pid=7 load=0 util=" #util)
    return TRACE(UTIL(000, 10), SWITCH(010, 0, 0, R, 7), UTIL(020, 30), SWITCH(030, 0, 7, S, 0), UTIL(035, 2),
                 MARK(040, 0));
}

static void test_while_running(void)
{
    const char *trace = write_busy_task();
    assert_row(ROWS("signals", trace, "--running"),
               "tid=7 signal=util_avg source=recorded samples=1 min=10 max=30 mean=20");
    assert_row(ROWS("samples", trace, "--tid", "7", "--running"), "value=30 ts_ns=1020000000");
    JsonArray *bins = ROWS("samples", trace, "--tid", "7", "--by", "value");
    assert_row(bins, "from=10 samples=1 ns=20000000 residency_pct=50");
    assert_row(bins, "from=30 samples=1 ns=10000000");
}

static void test_steps(void)
{
    const char *trace = write_busy_task();
    JsonArray *rows = ROWS("samples", trace, "--tid", "7", "--step", "10ms", "--begin", "+5ms");
    g_assert_cmpuint(json_array_get_length(rows), ==, 4);
    assert_row(rows, "ts_ns=1015000000 value=10");
    assert_row(rows, "ts_ns=1035000000 value=2");
    g_assert_cmpint(RUN("samples", trace, "--tid", "7", "--step", "0")->status, ==, 2);
    g_assert_cmpint(RUN("samples", trace, "--source", "simulated")->status, ==, 2);
}

static void test_loss(void)
{
    const char *trace =
        TRACE(AT(000, 0, "sched_pelt_cfs: cpu=0 util=100"), SWITCH(000, 0, 0, R, 7), MARK(010, 0),
              "CPU:0 [LOST 9 EVENTS]\n", AT(090, 0, "sched_pelt_cfs: cpu=0 util=300"), MARK(100, 0));
    assert_row(ROWS("signals", trace), "cpu=0 signal=util_avg source=recorded samples=2 mean=200");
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
    g_assert_false(ts_signals_claims_track_event(ts_text_of("frame-1 util"), ts_text_of("")));
    g_assert_false(ts_signals_claims_track_event(ts_text_of("CPU0 temperature"), ts_text_of("")));
}

static void test_analyzer_junk(void)
{
    const TsTestRun *run = RUN("signals", fixture(JUNK_FIXTURE), "--source", "recorded");
    JsonArray *rows = json_object_get_array_member(ts_test_json(run), "rows");
    assert_has_text(run->err, "junk CPU numbers");
    g_assert_cmpuint(json_array_get_length(rows), ==, 4);
    assert_row(rows, "cpu=3 signal=nr_running samples=1184 min=0 max=4");
}

static void test_counters_alone(void)
{
    JsonArray *rows = ROWS("signals", fixture(COUNTERS_FIXTURE));
    assert_row(rows, "tid=174 comm=duty50 signal=util_avg samples=228 max=575");
    assert_row(rows, "cpu=2 signal=util_avg samples=615 max=1308");
    assert_no_row(rows, "signal=uclamped_avg");
    assert_no_row(rows, "source=simulated");
}

static void test_unchanged_flag(void)
{
    assert_row(ROWS("signals", TRACE(AT(000, 0, "pelt_se: tid=7 my_q=0x0 util_est=2147483656"),
                                     AT(001, 0, "pelt_se: tid=7 my_q=0x0 util_est=300"))),
               "tid=7 signal=util_est min=8 max=300");
}

static void test_messages(void)
{
    const char *trace =
        TRACE(AT(000, 0,
                 "bprint: entity_tick: evt=util_est_se step=pre pid=7 comm=a b=c event=updated avg=71 est=43"),
              AT(001, 0,
                 "bprint: entity_tick: evt=util_est_rq pid=7 comm=two words cpu=2 rq=0xffffffc97fee3f68 "
                 "q_avg=76 q_est=5"),
              AT(002, 0,
                 "bprint: entity_tick: evt=util_est_rq pid=7 comm=two words cpu=2 rq=0xffffffc97fee3f68 "
                 "q_avg=lots q_est=5"),
              AT(003, 0, "bprint: entity_tick: evt=util_est_rq cpu=2"),
              AT(004, 0, "tracing_mark_write: mine: core=1, demand=300"),
              AT(005, 0, "tracing_mark_write: B|1|mine core=1 demand=999"),
              AT(006, 0, "tracing_mark_write: = == a="));
    JsonArray *rows =
        ROWS("signals", trace, "--spellings", ts_test_file("own.ini", "[mine]\ncpu=core\ndemand=demand\n", -1));
    assert_row(rows, "tid=7 signal=util_est source=recorded max=43");
    assert_row(rows, "cpu=2 signal=util_avg source=recorded samples=1 max=76");
    assert_row(rows, "cpu=1 signal=demand samples=1 max=300");
}

static void test_junk_is_a_warning(void)
{
    const TsTestRun *run = ts_test_run("info", fixture(JUNK_FIXTURE), "--json", NULL);
    JsonArray *warnings = json_object_get_array_member(ts_test_json(run), "warnings");
    g_assert_cmpuint(json_array_get_length(warnings), ==, 2);
    assert_has_text(json_array_get_string_element(warnings, 0), "junk CPU numbers");
    assert_has_text(run->err, "junk CPU numbers");
    assert_has_text(RUN("balance", fixture(JUNK_FIXTURE))->err, "warning: The numbers");
    assert_row(ROWS("overview", fixture(JUNK_FIXTURE), "--sort", "kind:desc", "--limit", "1"), "kind=warning");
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
    g_test_add_func("/recorded/junk-is-a-warning", test_junk_is_a_warning);
    return g_test_run();
}
