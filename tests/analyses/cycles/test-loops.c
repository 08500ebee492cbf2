/* The ways in which programs write a periodic loop, on one CPU. Times are µs from 1 s, and the period is 1 ms.
 */
#include "support/lines.h"
#include "support/reports.h"

#define PERIOD 1000
#define LOOP "loop-7"
#define IDLE "<idle>-0"

typedef struct {
    GString *text;
    int prio;
    gboolean has_timers;
} Loop;

static void G_GNUC_PRINTF(5, 6)
    add(const Loop *loop, int us, const char *task, const char *flags, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_printf(loop->text, "%s [000] %s %d.%06d: ", task, flags, 1 + us / 1000000, us % 1000000);
    g_string_append_vprintf(loop->text, format, arguments);
    g_string_append_c(loop->text, '\n');
    va_end(arguments);
}

static void switch_in(const Loop *loop, int us)
{
    add(loop, us, IDLE, "d..2.",
        "sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> "
        "next_comm=loop next_pid=7 next_prio=%d",
        loop->prio);
}

static void switch_out(const Loop *loop, int us, const char *state)
{
    add(loop, us, LOOP, "d..2.",
        "sched_switch: prev_comm=loop prev_pid=7 prev_prio=%d prev_state=%s ==> "
        "next_comm=swapper/0 next_pid=0 next_prio=120",
        loop->prio, state);
}

static void wake(const Loop *loop, int us, const char *task, const char *flags)
{
    add(loop, us, task, flags, "sched_waking: comm=loop pid=7 prio=%d target_cpu=000", loop->prio);
}

/* The timers' clock is 50 s ahead of the trace's. */
static void start_timer(const Loop *loop, int us, const char *flags, const char *function, int date)
{
    if (loop->has_timers)
        add(loop, us, LOOP, flags,
            "hrtimer_start: hrtimer=00000000deadbeef function=%s expires=%d000 softexpires=%d000", function,
            51000000 + date, 51000000 + date);
}

static void expire(const Loop *loop, int us, const char *task, const char *function, gboolean wakes)
{
    if (loop->has_timers)
        add(loop, us, task, "d.h1.", "hrtimer_expire_entry: hrtimer=00000000deadbeef function=%s now=%d000",
            function, 51000000 + us);
    if (wakes)
        wake(loop, us + 1, task, "d.h2.");
    if (loop->has_timers)
        add(loop, us + 2, task, "d.h1.", "hrtimer_expire_exit: hrtimer=00000000deadbeef");
}

/* Sleeps from `us` until `date`, and runs again 10 µs after that. */
static void sleep_until(const Loop *loop, int us, int date)
{
    start_timer(loop, us, "d..1.", "hrtimer_wakeup", date);
    switch_out(loop, us + 2, "S");
    expire(loop, date + 4, IDLE, "hrtimer_wakeup", TRUE);
    switch_in(loop, date + 10);
}

/* Cycles `first` to `last` are released on time, and each cycle before them has taken 100 µs. */
static void run_usual(const Loop *loop, int first, int last)
{
    for (int i = first; i <= last; i++)
        sleep_until(loop, (i - 1) * PERIOD + 100, i * PERIOD);
}

static Loop begin_loop(int prio, gboolean has_timers)
{
    const Loop loop = {g_string_new(NULL), prio, has_timers};
    switch_in(&loop, 0);
    return loop;
}

static JsonObject *report(const Loop *loop)
{
    g_autofree char *text = g_string_free(loop->text, FALSE);
    return ts_test_report(ts_test_load_text(text), "cycles");
}

/* `next += period` with no skipping: the dates that have passed are cycles too. */
static void test_catching_up(void)
{
    const Loop loop = begin_loop(19, TRUE);
    run_usual(&loop, 1, 5);
    for (int i = 0; i < 2; i++) {
        start_timer(&loop, 7500 + 100 * i, "d..1.", "hrtimer_wakeup", 6000 + PERIOD * i);
        expire(&loop, 7502 + 100 * i, LOOP, "hrtimer_wakeup", FALSE);
    }
    sleep_until(&loop, 7700, 8000);
    run_usual(&loop, 9, 12);
    JsonObject *cycles = report(&loop);
    g_assert_cmpuint(ts_test_n_rows(cycles), ==, 12);
    ts_assert_row(cycles,
                  "ts_ns=1005000000 start_latency_ns=10000 response_ns=2500000 missed=true cause=running");
    ts_assert_row(cycles, "ts_ns=1006000000 start_latency_ns=1502000 response_ns=1600000 missed=true");
    ts_assert_row(cycles, "ts_ns=1007000000 response_ns=700000 missed=false");
    ts_assert_row(cycles, "ts_ns=1012000000 open=true missed=null");
}

static void test_sleep_within(void)
{
    const Loop loop = begin_loop(19, TRUE);
    run_usual(&loop, 1, 5);
    sleep_until(&loop, 5100, 5400);
    sleep_until(&loop, 5500, 6000);
    run_usual(&loop, 7, 12);
    JsonObject *cycles = report(&loop);
    g_assert_cmpuint(ts_test_n_rows(cycles), ==, 12);
    ts_assert_row(cycles, "ts_ns=1005000000 response_ns=500000 cause=timer");
}

static JsonObject *report_long_sleep(gboolean is_on_lock, int resumes)
{
    const Loop loop = begin_loop(19, TRUE);
    run_usual(&loop, 1, 5);
    if (is_on_lock)
        add(&loop, 5090, LOOP, ".....",
            "sys_futex(uaddr: 4bd400, op: 80, val: 2, utime: 0, uaddr2: 0, val3: 0)");
    switch_out(&loop, 5100, "S");
    wake(&loop, 20200, IDLE, "d.h2.");
    switch_in(&loop, 20210);
    if (is_on_lock)
        add(&loop, 20220, LOOP, ".....", "sys_futex -> 0x0");
    for (int i = 0, us = 20300; i < 5; us = resumes + PERIOD * i++ + 100)
        sleep_until(&loop, us, resumes + PERIOD * i);
    return report(&loop);
}

/* A loop that starts afresh after a long sleep may have been stopped, unless it slept on a lock. */
static void test_pause(void)
{
    ts_assert_row(report_long_sleep(FALSE, 21300),
                  "ts_ns=1005000000 start_latency_ns=10000 response_ns=null missed=null");
    ts_assert_row(report_long_sleep(FALSE, 21000), "ts_ns=1005000000 response_ns=15300000 missed=true");
    ts_assert_row(report_long_sleep(TRUE, 21300), "ts_ns=1005000000 response_ns=15300000 missed=true");
}

/* The releases that were lost must not make one long cycle. */
static void test_loss(void)
{
    const Loop loop = begin_loop(19, TRUE);
    run_usual(&loop, 1, 5);
    g_string_append(loop.text, "CPU:0 [LOST 30 EVENTS]\n");
    run_usual(&loop, 11, 15);
    JsonObject *cycles = report(&loop);
    ts_assert_no_row(cycles, "missed=true");
    ts_assert_row(cycles, "ts_ns=1005000000 response_ns=null");
    ts_assert_row(cycles, "ts_ns=1012000000 response_ns=100000");
}

/* The trace does not show the last timer fire, which must not make that cycle longer than the others. */
static void test_cut_in_sleep(void)
{
    const Loop loop = begin_loop(19, TRUE);
    run_usual(&loop, 1, 5);
    start_timer(&loop, 5100, "d..1.", "hrtimer_wakeup", 6000);
    switch_out(&loop, 5120, "S");
    add(&loop, 5900, IDLE, "d..2.", "cpu_idle: state=1 cpu_id=0");
    ts_assert_row(report(&loop), "ts_ns=1005000000 response_ns=100000 open=false");
}

static JsonObject *report_cut_in_handler(const char *name, int end)
{
    const Loop loop = begin_loop(120, TRUE);
    run_usual(&loop, 1, 5);
    start_timer(&loop, 5100, "d..1.", "hrtimer_wakeup", 6000);
    switch_out(&loop, 5102, "S");
    add(&loop, 6020, IDLE, "d..2.",
        "sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> "
        "next_comm=%s next_pid=8 next_prio=98",
        name);
    g_autofree char *task = g_strconcat(name, "-8", NULL);
    wake(&loop, 6030, task, "d..2.");
    add(&loop, 6031, task, "d..2.", "sched_wakeup: comm=loop pid=7 prio=120 target_cpu=000");
    add(&loop, end, task, "d..2.", "tick: n=1");
    return report(&loop);
}

static void test_cut_in_handler(void)
{
    ts_assert_row(report_cut_in_handler("ktimers/0", 6500), "ts_ns=1005000000 response_ns=100000 missed=false");
    ts_assert_row(report_cut_in_handler("other", 6035), "ts_ns=1005000000 response_ns=100000 missed=false");
}

/* As `trace-cmd report` prints them. The trace ends within the wait, so only a lock keeps the cycle open. */
static void test_spelt_futexes(void)
{
    static const struct {
        const char *call;
        const char *row;
    } cases[] = {
        {"FUTEX_WAIT|FUTEX_PRIVATE_FLAG uaddr=0x004bd400 val=0x00000002", "open=true"},
        {"FUTEX_WAIT uaddr=0x004bd400 val=0x00000002", "open=true"},
        {"FUTEX_LOCK_PI|FUTEX_PRIVATE_FLAG uaddr=0x004bd400", "open=true"},
        {"FUTEX_WAIT_BITSET|FUTEX_PRIVATE_FLAG uaddr=0x004bd400 val=0x00000002", "open=false response_ns=null"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Loop loop = begin_loop(19, TRUE);
        run_usual(&loop, 1, 5);
        add(&loop, 5050, LOOP, ".....", "sys_exit_futex: 0x0");
        add(&loop, 5090, LOOP, ".....", "sys_enter_futex: op=%s utime=0x00000000", cases[i].call);
        switch_out(&loop, 5100, "S");
        add(&loop, 5900, IDLE, "d..2.", "cpu_idle: state=1 cpu_id=0");
        ts_assert_row(ts_test_where(report(&loop), "ts_ns=1005000000"), "%s", cases[i].row);
    }
}

/* Each cycle takes two periods, so the paths of all of them would take quadratic time. */
static void test_falling_behind(void)
{
    const Loop loop = begin_loop(19, TRUE);
    for (int i = 1; i <= 400; i++) {
        start_timer(&loop, 2 * i * PERIOD, "d..1.", "hrtimer_wakeup", i * PERIOD);
        expire(&loop, 2 * i * PERIOD + 2, LOOP, "hrtimer_wakeup", FALSE);
    }
    JsonObject *cycles = report(&loop);
    ts_assert_row(cycles, "ts_ns=1399000000 response_ns=401000000 cause=running cause_ns=401000000");
    ts_assert_row(cycles, "ts_ns=1250000000 response_ns=252000000 missed=true cause=null");
    ts_assert_row(cycles, "ts_ns=1050000000 response_ns=52000000 cause=running");
    ts_assert_note(cycles, "earlier ones");
}

static void test_shutdown(void)
{
    const Loop loop = begin_loop(19, TRUE);
    run_usual(&loop, 1, 5);
    add(&loop, 9000, LOOP, ".....", "sched_process_exit: comm=loop pid=7 prio=19");
    switch_out(&loop, 9010, "X");
    add(&loop, 9900, IDLE, "d..2.", "cpu_idle: state=1 cpu_id=0");
    ts_assert_row(report(&loop), "ts_ns=1005000000 start_latency_ns=10000 response_ns=null missed=null");
}

static void test_wakeups_only(void)
{
    const Loop loop = begin_loop(19, FALSE);
    run_usual(&loop, 1, 10);
    switch_out(&loop, 10050, "S");
    add(&loop, 10051, IDLE, "d..2.",
        "sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> "
        "next_comm=other next_pid=8 next_prio=120");
    wake(&loop, 11900, "other-8", "d..2.");
    add(&loop, 11901, "other-8", "d..2.",
        "sched_switch: prev_comm=other prev_pid=8 prev_prio=120 prev_state=S ==> "
        "next_comm=loop next_pid=7 next_prio=19");
    sleep_until(&loop, 12103, 13000);
    run_usual(&loop, 14, 20);
    JsonObject *cycles = report(&loop);
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(cycles, "period_ns=1000000 from_timer=false")), ==, 18);
    ts_assert_row(cycles, "missed=true ts_ns=1010005000 response_ns=2100000 path_comm=other cause=running");
    ts_assert_note(cycles, "count from its wake-ups");
}

static void test_few_wakeups(void)
{
    const Loop loop = begin_loop(19, FALSE);
    run_usual(&loop, 1, 6);
    ts_assert_note(report(&loop), "No thread is set going at regular intervals");
}

static void test_bursts(void)
{
    const Loop loop = begin_loop(19, FALSE);
    run_usual(&loop, 1, 12);
    sleep_until(&loop, 12100, 500000);
    run_usual(&loop, 501, 512);
    ts_assert_note(report(&loop), "No thread is set going at regular intervals");
}

/* The fifth cycle uses up its budget, so the refill after that releases none. */
static JsonObject *report_yielder(const char *flags, const char *state, gboolean has_calls)
{
    const Loop loop = begin_loop(-1, TRUE);
    for (int i = 1; i <= 10; i++) {
        const int us = (i - 1) * PERIOD + (i == 6 ? 300 : 100);
        if (has_calls && i != 6)
            add(&loop, us - 3, LOOP, ".....", "sys_sched_yield()");
        start_timer(&loop, us, i == 6 ? flags : "d..2.", "dl_task_timer", i * PERIOD);
        switch_out(&loop, us + 2, i == 6 ? state : "R");
        expire(&loop, i * PERIOD + 4, IDLE, "dl_task_timer", FALSE);
        switch_in(&loop, i * PERIOD + 10);
    }
    JsonObject *cycles = report(&loop);
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(cycles, "period_ns=1000000 start_latency_ns=10000")), ==, 9);
    ts_assert_row(cycles, "missed=true ts_ns=1005000000 response_ns=1100000");
    return cycles;
}

static void test_deadline_yield(void)
{
    ts_assert_note(report_yielder("d.h2.", "R", FALSE), "is inferred");
    ts_assert_note(report_yielder("d..2.", "R+", FALSE), "is inferred");
    ts_assert_no_note(report_yielder("d..2.", "R", TRUE), "is inferred");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/loops/catching-up", test_catching_up);
    g_test_add_func("/loops/sleep-within", test_sleep_within);
    g_test_add_func("/loops/pause", test_pause);
    g_test_add_func("/loops/loss", test_loss);
    g_test_add_func("/loops/cut-in-sleep", test_cut_in_sleep);
    g_test_add_func("/loops/cut-in-handler", test_cut_in_handler);
    g_test_add_func("/loops/spelt-futexes", test_spelt_futexes);
    g_test_add_func("/loops/falling-behind", test_falling_behind);
    g_test_add_func("/loops/shutdown", test_shutdown);
    g_test_add_func("/loops/wakeups-only", test_wakeups_only);
    g_test_add_func("/loops/few-wakeups", test_few_wakeups);
    g_test_add_func("/loops/bursts", test_bursts);
    g_test_add_func("/loops/deadline-yield", test_deadline_yield);
    return g_test_run();
}
