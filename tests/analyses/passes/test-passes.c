#include "support/lines.h"
#include "support/pixels.h"
#include "support/reports.h"

#define ENTER(ms, phase) TS_MS_LINE(ms, 0, "sched_balance_entry: phase=" #phase " cpu=0 level=-1")
#define LEAVE(ms, phase) TS_MS_LINE(ms, 0, "sched_balance_exit: phase=" #phase " moved=-1")
#define SEARCH(ms) \
    ENTER(ms, rebalance_domains), TS_MS_LINE(ms, 0, "sched_balance_entry: phase=load_balance cpu=0 level=1")
#define FINISH(ms, n) \
    TS_MS_LINE(ms, 0, "sched_balance_exit: phase=load_balance moved=" #n), LEAVE(ms, rebalance_domains)
#define AFFINITY(ms, tid, cpus) TS_MS_LINE(ms, 1, "sched_task_affinity: pid=" #tid " cpus=" cpus)

/* One second. CPU 0 idles while t1 has CPU 1. Pinned t2 waits there from 150 ms, and t3 from 350 to 602 ms. */
static TsTrace *load_story(void)
{
    return ts_test_load_text(
        TS_MS_SWITCH(000, 0, 9, S, 0), TS_MS_SWITCH(000, 1, 0, R, 1), SEARCH(010), FINISH(012, 0),
        TS_MS_WAKE(150, 1, 2), AFFINITY(150, 2, "1"), SEARCH(200), FINISH(202, 0),
        ENTER(250, rebalance_domains), LEAVE(251, rebalance_domains), TS_MS_WAKE(350, 1, 3),
        AFFINITY(350, 3, "0-1"), SEARCH(450), FINISH(452, 0), SEARCH(600), TS_MS_MIGRATE(601, 0, 3, 1, 0),
        FINISH(602, 1), TS_MS_SWITCH(603, 0, 0, R, 3), SEARCH(800),
        TS_MS_LINE(801, 0, "sched_waking: comm=migration/1 pid=20 prio=0 target_cpu=001"), FINISH(802, 0),
        TS_MS_LINE(803, 1,
                   "sched_switch: prev_comm=t1 prev_pid=1 prev_prio=120 prev_state=S ==> next_comm=migration/1 "
                   "next_pid=20 next_prio=0"),
        TS_MS_LINE(804, 1,
                   "sched_switch: prev_comm=migration/1 prev_pid=20 prev_prio=0 prev_state=S ==> next_comm=t2 "
                   "next_pid=2 next_prio=120"),
        TS_MS_SWITCH(999, 0, 3, S, 0), TS_SWITCH(1, 2.000000, t2, 2, S, t0, 0));
}

static void test_outcomes(void)
{
    JsonObject *rows = ts_test_report(load_story(), "passes --phase=rebalance_domains");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 6);
    ts_assert_row(rows, "ts_ns=1010000000 outcome=balanced moved=0 balanced_cpu=0 level=null");
    ts_assert_row(rows, "ts_ns=1200000000 outcome=pinned moved=0");
    ts_assert_row(rows, "ts_ns=1250000000 outcome=skipped duration_ns=1000000");
    ts_assert_row(rows, "ts_ns=1450000000 outcome=not-moved");
    ts_assert_row(rows, "ts_ns=1600000000 outcome=moved moved=1");
    ts_assert_row(rows, "ts_ns=1800000000 outcome=active moved=0");
}

static void test_filters(void)
{
    TsTrace *trace = load_story();
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "passes --outcome=pinned")), ==, 2);
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "passes --cpu=1")), ==, 0);
    JsonObject *rows = ts_test_report(trace, "passes --comm=t3 --phase=load_balance");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 1);
    ts_assert_row(rows, "outcome=moved level=1");
}

/* The recorder has no flags to tell that an interrupt's wake-up made them. */
static void test_migrations_of_wakeups(void)
{
    JsonObject *rows =
        ts_test_report(ts_test_load_text(SEARCH(010), TS_MS_MIGRATE(011, 0, 3, 0, 1), FINISH(012, 0),
                                         ENTER(020, rebalance_domains), TS_MS_MIGRATE(021, 0, 3, 0, 1),
                                         LEAVE(022, rebalance_domains)),
                       "passes --phase=rebalance_domains");
    ts_assert_row(rows, "ts_ns=1010000000 moved=0 outcome=not-moved");
    ts_assert_row(rows, "ts_ns=1020000000 moved=0 outcome=skipped");
}

#define GROUP(ms, found) TS_MS_LINE(ms, 0, "sched_balance_group: found=" #found)
#define VERDICT(ms, tid, verdict) \
    TS_MS_LINE(ms, 0, "sched_balance_task: pid=" #tid " src_cpu=1 dst_cpu=0 verdict=" verdict)

/* t2 and t3 wait behind t1 throughout, and may run anywhere. */
static TsTrace *load_reasons(void)
{
    return ts_test_load_text(
        TS_MS_SWITCH(000, 0, 9, S, 0), TS_MS_SWITCH(000, 1, 0, R, 1), TS_MS_WAKE(001, 1, 2),
        TS_MS_WAKE(001, 1, 3), SEARCH(010), FINISH(012, 0), SEARCH(020), GROUP(021, 0), FINISH(022, 0),
        SEARCH(030), GROUP(031, 1), FINISH(032, 0), SEARCH(040), GROUP(041, 1), VERDICT(041, 1, "running"),
        FINISH(042, 0), SEARCH(050), GROUP(051, 1), VERDICT(051, 2, "affinity"), VERDICT(051, 3, "affinity"),
        VERDICT(051, 2, "affinity"), VERDICT(051, 1, "running"), GROUP(051, 0), FINISH(052, 0), SEARCH(060),
        GROUP(061, 1), VERDICT(061, 2, "affinity"), VERDICT(061, 3, "cache-hot"), FINISH(062, 0), SEARCH(070),
        GROUP(071, 1), VERDICT(071, 2, "allowed"), VERDICT(071, 3, "cache-hot"), FINISH(072, 0), SEARCH(080),
        GROUP(081, 1), VERDICT(081, 2, "throttled"), VERDICT(081, 3, "of-the-future"), FINISH(082, 0),
        VERDICT(090, 2, "affinity"), TS_MS_TICK(100, 1));
}

static void test_recorded_reasons(void)
{
    JsonObject *rows = ts_test_report(load_reasons(), "passes --phase=rebalance_domains");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 8);
    ts_assert_row(rows, "ts_ns=1010000000 outcome=not-its-turn source=recorded refused_affinity=0");
    ts_assert_row(rows, "ts_ns=1020000000 outcome=balanced source=recorded");
    ts_assert_row(rows, "ts_ns=1030000000 outcome=no-candidate");
    ts_assert_row(rows, "ts_ns=1040000000 outcome=running refused_running=1 summary=t1 is running");
    ts_assert_row(rows, "ts_ns=1050000000 outcome=affinity refused_affinity=3 refused_running=1 "
                        "summary=t2 and 1 more may not run here");
    ts_assert_row(rows, "ts_ns=1060000000 outcome=cache-hot refused_cache_hot=1 summary=t3 is cache-hot");
    ts_assert_row(rows, "ts_ns=1070000000 outcome=no-gain refused_other=0 summary=moving t2 would not help");
    ts_assert_row(rows, "ts_ns=1080000000 outcome=refused refused_other=2 refused_affinity=0");

    rows = ts_test_report(load_story(), "passes --phase=load_balance");
    ts_assert_row(rows, "ts_ns=1200000000 outcome=pinned source=inferred refused_affinity=null");
}

/* Under PREEMPT_RT, t9 runs the softirq. What t8 asks meanwhile is not the pass's. */
static void test_preempted(void)
{
    JsonObject *rows =
        ts_test_report(ts_test_load_text(TS_MS_SWITCH(000, 0, 0, R, 9), TS_MS_SWITCH(000, 1, 0, R, 1),
                                         SEARCH(010), GROUP(011, 1), TS_MS_SWITCH(012, 0, 9, R, 8),
                                         VERDICT(020, 1, "cache-hot"), TS_MS_SWITCH(030, 0, 8, S, 9),
                                         VERDICT(031, 1, "running"), FINISH(033, 0), TS_MS_TICK(040, 1)),
                       "passes");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 1);
    ts_assert_row(rows, "phase=load_balance duration_ns=5000000 outcome=running refused_cache_hot=0");
}

#define LENGTH(ms, cpu, n) TS_MS_LINE(ms, cpu, "sched_update_nr_running: cpu=" #cpu " change=1 nr_running=" #n)

/* Neither return values nor migrations, as from sched-analyzer. */
static void test_untold_moves(void)
{
    JsonObject *rows =
        ts_test_report(ts_test_load_text(LENGTH(000, 0, 0), ENTER(001, load_balance), LEAVE(002, load_balance),
                                         LENGTH(005, 1, 1), ENTER(010, load_balance), LEAVE(011, load_balance),
                                         ENTER(020, load_balance), LENGTH(021, 1, 2), LEAVE(022, load_balance),
                                         TS_MS_TICK(030, 1)),
                       "passes");
    ts_assert_row(rows, "ts_ns=1001000000 outcome=null moved=null");
    ts_assert_row(rows, "ts_ns=1010000000 outcome=balanced moved=null");
    ts_assert_row(rows, "ts_ns=1020000000 outcome=null moved=null");
}

static TsCell cell_of(const TsTable *table, guint row, const char *key)
{
    static GString *scratch;
    if (!scratch)
        scratch = g_string_new(NULL);
    return ts_table_cell(table, row, ts_table_find_column(table, key), scratch);
}

static gint64 number_of(const TsTable *table, guint row, const char *key)
{
    const TsCell cell = cell_of(table, row, key);
    return cell.kind == TS_CELL_NULL ? 0 : cell.integer;
}

static void test_sums_agree(gconstpointer fixture)
{
    TsTrace *trace = ts_test_load_fixture(fixture);
    const TsTable *sums = ts_test_table(trace, "balance");
    guint n_listed = 0;
    for (guint row = 0; row < ts_table_n_rows(sums); row++) {
        const guint cpu = number_of(sums, row, "cpu");
        const TsTable *passes =
            ts_test_table(trace, "passes --cpu=%u --phase=%s", cpu, cell_of(sums, row, "phase").text);
        gint64 total_ns = 0;
        gint64 n_moved = 0;
        gint64 n_moving = 0;
        for (guint i = 0; i < ts_table_n_rows(passes); i++) {
            const TsCell outcome = cell_of(passes, i, "outcome");
            total_ns += number_of(passes, i, "duration_ns");
            n_moved += number_of(passes, i, "moved");
            n_moving += outcome.kind == TS_CELL_TEXT && g_str_equal(outcome.text, "moved");
        }
        g_assert_cmpint(ts_table_n_rows(passes), ==, number_of(sums, row, "count"));
        g_assert_cmpint(total_ns, ==, number_of(sums, row, "total_ns"));
        g_assert_cmpint(n_moved, ==, number_of(sums, row, "moved_tasks"));
        g_assert_cmpint(n_moving, ==, number_of(sums, row, "moving_count"));
        n_listed += ts_table_n_rows(passes);
    }
    g_assert_cmpuint(n_listed, >, 1000);
    g_assert_cmpuint(ts_table_n_rows(ts_test_table(trace, "passes")), ==, n_listed);
}

/* Of the slice that has exactly the target's range and event. */
static TsDetails *follow(TsTrace *trace, TsTarget target)
{
    const TsLane *lane = ts_test_lane(trace, ts_cpu_subject(target.cpu), target.lane, NULL);
    for (guint i = 0; i < lane->slices->n; i++) {
        const TsSlice *slice = &lane->slices->items[i];
        if (slice->begin == target.range.begin && slice->end == target.range.end &&
            slice->event == target.event) {
            TsDetails *details = ts_details_new();
            lane->detail(lane, i, details, NULL);
            return details;
        }
    }
    g_assert_not_reached();
}

static TsTarget link_of(const TsDetails *details, const char *text)
{
    TS_FOR_EACH (const TsDetail, line, details->lines)
        if (line->is_link && strstr(line->text, text))
            return line->link;
    g_error("No link says “%s” in:\n%s", text, ts_details_to_text(details));
}

static void test_details(void)
{
    TsTrace *trace = load_story();
    g_autoptr(TsDetails) moved =
        follow(trace, ts_table_target(ts_test_table(trace, "passes --outcome=moved"), 0));
    g_assert_cmpstr(moved->title, ==, "rebalance_domains took 2.00 ms");
    g_assert_cmpuint(link_of(moved, "t3 (3)").task, ==, ts_test_task(trace, "t3")->index);
    g_assert_cmpint(link_of(moved, "t3 (3)").range.begin, ==, TS_SECOND + 350 * TS_MS);
    g_autoptr(TsDetails) inner = follow(trace, link_of(moved, "load_balance"));
    g_assert_cmpstr(inner->title, ==, "load_balance took 2.00 ms");
}

static void test_episode(void)
{
    TsTrace *trace = load_story();
    ts_assert_row(ts_test_report(trace, "wasted"), "ts_ns=1350000000 passes=2");
    const TsTable *part = ts_test_table(trace, "wasted --begin=+400ms --end=+500ms");
    g_assert_cmpstr(cell_of(part, 0, "waiting_comms").items[0].text, ==, "t3");
    g_autoptr(TsDetails) episode = follow(trace, ts_table_target(part, 0));
    g_assert_cmpuint(link_of(episode, "t3 (3)").task, ==, ts_test_task(trace, "t3")->index);
    g_assert_cmpint(link_of(episode, "moved nothing").range.begin, ==, TS_SECOND + 450 * TS_MS);
    g_autoptr(TsDetails) pass = follow(trace, link_of(episode, "moved t3"));
    ts_assert_has_text(pass->subtitle, "1.600000000");
}

static int count_flag_pixels(cairo_surface_t *image, int from, int to)
{
    int count = 0;
    for (int x = from; x < to; x++)
        count += ts_test_count_in_column(image, TS_LABEL_WIDTH + x, ts_theme_get(FALSE)->series[2]);
    return count;
}

static gboolean has_ink(cairo_surface_t *image, int from, int to)
{
    for (int x = from; x < to; x++)
        for (int y = 1; y < cairo_image_surface_get_height(image); y++)
            if ((ts_test_pixel(image, TS_LABEL_WIDTH + x, y) & 0xff) < 0xb0)
                return TRUE;
    return FALSE;
}

static void test_lane(void)
{
    g_autoptr(TsView) view = ts_test_view(load_story(), NULL);
    const TsLane *lane = ts_test_view_row(view, "cpu:0/balance")->lane;
    g_autofree char *remark = lane->remark(lane, g_array_index(lane->remarked, guint, 1));
    g_assert_cmpstr(remark, ==, "t2 may not run here");
    g_autoptr(cairo_surface_t) image = ts_test_paint_row(view, "cpu:0/balance", 1);
    g_assert_cmpint(count_flag_pixels(image, 600, 616), >, 20);
    g_assert_cmpint(count_flag_pixels(image, 0, 600) + count_flag_pixels(image, 616, 1000), ==, 0);
    g_assert_true(has_ink(image, 620, 650));
    g_assert_false(has_ink(image, 700, 790));
}

/* Its passes are far shorter than a pixel, and too many for labels. */
static void test_flags_when_zoomed_out(void)
{
    TsTrace *trace = ts_test_load_fixture("balance/kprobes.dat");
    g_autoptr(TsView) view = ts_test_view(trace, NULL);
    g_autoptr(cairo_surface_t) image = ts_test_paint_row(view, "cpu:1/balance", 1);
    const TsTable *moves = ts_test_table(trace, "passes --cpu=1 --outcome=moved");
    g_assert_cmpuint(ts_table_n_rows(moves), >, 0);
    for (guint row = 0; row < ts_table_n_rows(moves); row++) {
        const int x = (int)(TS_TEST_PLOT_WIDTH * ts_range_share_of(ts_view_get_range(view, TS_SIDE_A),
                                                                   ts_table_target(moves, row).range.end));
        g_assert_cmpint(count_flag_pixels(image, MAX(x - 10, 0), MIN(x + 14, TS_TEST_PLOT_WIDTH)), >, 20);
    }
}

int main(int argc, char **argv)
{
    static const char *const fixtures[] = {"balance/graph.dat", "balance/graph-6.12.dat", "balance/kprobes.dat",
                                           "sched-analyzer/x86-balance.perfetto-trace.xz",
                                           "sched-analyzer/funcgraph.perfetto-trace.xz"};
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/passes/outcomes", test_outcomes);
    g_test_add_func("/passes/recorded-reasons", test_recorded_reasons);
    g_test_add_func("/passes/preempted", test_preempted);
    g_test_add_func("/passes/filters", test_filters);
    g_test_add_func("/passes/migrations-of-wakeups", test_migrations_of_wakeups);
    g_test_add_func("/passes/untold-moves", test_untold_moves);
    for (guint i = 0; i < G_N_ELEMENTS(fixtures); i++) {
        g_autofree char *name = g_strconcat("/passes/sums-agree/", fixtures[i], NULL);
        g_test_add_data_func(name, fixtures[i], test_sums_agree);
    }
    g_test_add_func("/passes/details", test_details);
    g_test_add_func("/passes/episode", test_episode);
    g_test_add_func("/passes/lane", test_lane);
    g_test_add_func("/passes/flags-when-zoomed-out", test_flags_when_zoomed_out);
    return g_test_run();
}
