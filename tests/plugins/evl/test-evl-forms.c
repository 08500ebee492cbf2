/* The text of each generation of EVL gives the same fields and figures. No recording of the old form or of that
 * of 2026 was at hand, so these lines follow the kernel's source. */
#include "evl-lines.h"
#include "support/reports.h"

#include "plugins/host/host.h"
#include "printing/printer.h"

#define LOOP(us, text) EVL_LINE("loop", "7", us, text)

typedef struct {
    const char *thread;  /* in an event that has a pid too */
    const char *subject; /* in one of attributes */
    const char *timer;
    const char *shot; /* what comes before " at" */
    const char *cycles;
    const char *no_channel;
} Generation;

static const Generation generations[] = {
    {"00000000ee95358b", "loop", "loop", "tick", "", "          (null)"},
    {"(____ptrval____)", "(0xffff888000c8e020:loop)[UNSAFE-MEMORY]",
     "(0xffff8880001c0c30:lo\xf0\n\x1c)[UNSAFE-MEMORY]", "loop", ", 9 cycles", "none(0000000000000000)"},
    {"loop", "loop", "loop", "loop", ", 9 cycles", "none"},
};

static G_GNUC_PRINTF(3, 4) void add_line(GString *text, guint us, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_printf(text, " loop-7 [000] *.~2. 1.%06u: ", us);
    g_string_append_vprintf(text, format, arguments);
    g_string_append_c(text, '\n');
    va_end(arguments);
}

/* EVL's clock is at 5 s when the trace's is at 1 s. */
static void add_sleep(GString *text, const Generation *form, guint us, guint until_us)
{
    add_line(text, us, "evl_oob_sysentry: syscall=oob_ioctl");
    add_line(text, us, "evl_sleep_on: pid=7 timeout=5%06u000 timeout_mode=1 clock=monotonic wchan=%s", until_us,
             form->no_channel);
    if (until_us > us) {
        add_line(text, us, "evl_timer_start: timer=%s value=5%06u000 interval=0", form->timer, until_us);
        add_line(text, us, "evl_timer_shot: %s at 1.%06u (delay: %u us%s)", form->shot, until_us, until_us - us,
                 form->cycles);
        add_line(text, us, "evl_switch_context: { loop[7] prio=80, state=0x4004 } => { ROOT/0[0] prio=-1 }");
        add_line(text, until_us + 2, "evl_timer_expire: timer=%s", form->timer);
        add_line(text, until_us + 4, EVL_WAKEUP("loop", "7", 0x6));
        add_line(text, until_us + 10,
                 "evl_switch_context: { ROOT/0[0] prio=-1, state=0x1010 } => { loop[7] prio=80 }");
    }
    add_line(text, MAX(us, until_us + 10), "evl_oob_sysexit: result=0");
}

/* A filter or damage took the fourth shot, so the third must not count for that timer too. */
static void test_missing_shot(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    add_line(text, 5, "evl_switch_context: { ROOT/0[0] prio=-1, state=0x1010 } => { loop[7] prio=80 }");
    for (guint i = 0; i < 8; i++)
        add_sleep(text, &generations[2], i * 1000 + 100, (i + 1) * 1000);
    g_assert_cmpuint(g_string_replace(text, "evl_timer_shot: loop at 1.004000", "other: loop at 1.004000", 0),
                     ==, 1);
    JsonObject *cycles = ts_test_report(ts_test_load_text(text->str), "cycles");
    ts_assert_no_row(cycles, "missed=true");
    ts_assert_row(cycles, "ts_ns=1004004000 from_timer=false");
}

/* The wake-up after the loss is that of a later timer. */
static void test_loss_in_interrupt(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    add_line(text, 5, "evl_switch_context: { ROOT/0[0] prio=-1, state=0x1010 } => { loop[7] prio=80 }");
    for (guint i = 0; i < 12; i++)
        add_sleep(text, &generations[2], i * 1000 + 100, (i + 1) * 1000);
    g_string_replace(text,
                     "1.004002: ", "1.004001: irq_pipeline_entry: irq=4356\n loop-7 [000] *.~2. 1.004002: ", 1);
    const char *from = strstr(text->str, " loop-7 [000] *.~2. 1.004004");
    const gssize place = from - text->str;
    g_string_erase(text, place, strstr(from, " loop-7 [000] *.~2. 1.007004") - from);
    g_string_insert(text, place, "CPU:0 [LOST 27 EVENTS]\n");
    JsonObject *cycles = ts_test_report(ts_test_load_text(text->str), "cycles");
    ts_assert_no_row(cycles, "missed=true");
    ts_assert_row(cycles, "ts_ns=1008000000 response_ns=100000");
}

static void test_generations(void)
{
    for (const Generation *form = generations; form < generations + G_N_ELEMENTS(generations); form++) {
        g_autoptr(GString) text = g_string_new(NULL);
        add_line(text, 1, "evl_thread_map: thread=%s pid=0 prio=0", form->thread);
        add_line(text, 2, "evl_thread_setsched: thread=%s policy=0x2d param={ priority=80, partition=3 }",
                 form->subject);
        add_line(text, 3, "evl_thread_set_current_prio: thread=%s pid=7 prio=80", form->thread);
        add_line(text, 4, "evl_release_thread: name=loop pid=7 mask=0x80");
        add_line(text, 5, "evl_switch_context: { ROOT/0[0] prio=-1, state=0x1010 } => { loop[7] prio=80 }");
        /* The third cycle runs on through two more dates. */
        static const guint sleeps_us[] = {100, 1100, 2100, 5200, 5300, 5400, 6100, 7100};
        for (guint i = 0; i < G_N_ELEMENTS(sleeps_us); i++)
            add_sleep(text, form, sleeps_us[i], (i + 1) * 1000);

        TsTrace *trace = ts_test_load_text(text->str);
        g_assert_null(ts_trace_store(trace)->warnings[0]);
        ts_assert_row(ts_test_report(trace, "evl-threads"),
                      "comm=loop policy=tp priority=80 switch_ins=7 period_ns=1000000 overruns=2 wakeups=6");
        ts_assert_row(ts_test_report(trace, "evl-params"), "target_tid=7 policy=tp priority=80 partition=3");
        ts_assert_row(ts_test_report(trace, "latency --from=timer"), "tid=7 count=6 max_ns=10000");
        ts_assert_row(ts_test_report(trace, "evl-cycles"), "ts_ns=1003000000 response_ns=2200000");
    }
}

static void assert_fields(const char *line, const char *expected)
{
    const TsEvent event = ts_store_event(ts_trace_store(ts_test_load_text(line)), 0);
    g_autoptr(GString) fields = g_string_new(NULL);
    ts_event_append_fields(&event, fields);
    g_assert_cmpstr(fields->str, ==, expected);
}

static void test_fields(void)
{
    assert_fields(
        LOOP(000001, "evl_switch_context: { a [b] c:41[43] prio=80, state=0x4002 } => { ROOT/1[0] prio=-1 }"),
        "prev_name=a [b] c:41 prev_pid=43 prev_prio=80 prev_state=0x4002 next_name=ROOT/1 next_pid=0 "
        "next_prio=-1");
    assert_fields(LOOP(000001, "evl_pick_thread: { next=timer-responder:52[54] }"),
                  "next_name=timer-responder:52 next_pid=54");
    assert_fields(LOOP(000001, "evl_switch_tail: { current=ROOT/0[0] }"), "curr_name=ROOT/0 curr_pid=0");
    assert_fields(
        LOOP(000001,
             "evl_sleep_on: pid=7 timeout=0 timeout_mode=0 clock=monotonic wchan=&wf->wait(000000008579dbaa)"),
        "pid=7 timeout=0 timeout_mode=0 clock_name=monotonic wchan_name=&wf->wait wchan=0x8579dbaa");
    assert_fields(
        LOOP(000001,
             "evl_sleep_on: pid=7 timeout=0 timeout_mode=0 clock=monotonic wchan=&wf->wait((____ptrval____))"),
        "pid=7 timeout=0 timeout_mode=0 clock_name=monotonic wchan_name=&wf->wait");
    assert_fields(LOOP(000001, "evl_timer_shot: [proxy-timer/1] at 2.026399 (delay: 636 us, 39782 cycles)"),
                  "name=[proxy-timer/1] secs=2 usecs=26399 delay_us=636 cycles=39782");
    assert_fields(LOOP(000001, "evl_thread_update_mode: thread=loop set 0x8000(woss)"),
                  "thread=loop set=1 mode=0x8000");
    assert_fields(LOOP(000001, "evl_latspot: ** latency peak: 347.868 us **"), "latmax_us=347.868");
    assert_fields(LOOP(000001, "evl_trigger: latmus"), "issuer=latmus");
}

/* EVL logs a wake-up before it looks whether the thread is waiting. */
static void test_idle_wakeups(void)
{
    TsTrace *trace = ts_test_load_text(
        EVL_ENTER(000000, "low", "5") EVL_LEAVE(000010, "low", "5", 0x4002) EVL_ENTER(000020, "loop", "7")
            LOOP(000100, EVL_WAKEUP("low", "5", 0x2)) LOOP(000300, EVL_WAKEUP("low", "5", 0xe))
                EVL_SWITCH(000400, "loop", "7", 0x4002, "low", "5")
                    EVL_SWITCH(000410, "low", "5", 0x4010, "high", "9")
                        EVL_LINE("high", "9", 000420, EVL_WAKEUP("low", "5", 0xe))
                            EVL_SWITCH(000900, "high", "9", 0x4002, "low", "5"));
    ts_assert_row(ts_test_report(trace, "evl-threads"), "tid=5 wakeups=1 wake_latency_max_ns=300000");
}

/* As in “evl trace -etimer”, which has no evl_sleep_on. */
static void test_signal_in_sleep(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint us = 1000; us <= 5000; us += 500) {
        const gboolean is_signal = us % 1000 != 0;
        if (is_signal && us != 3500)
            continue;
        if (!is_signal)
            add_line(text, us, "evl_timer_expire: timer=loop");
        add_line(text, us, "%s", is_signal ? EVL_WAKEUP("loop", "7", 0xe) : EVL_WAKEUP("loop", "7", 0x6));
        add_line(text, us + 10,
                 "evl_switch_context: { ROOT/0[0] prio=-1, state=0x1010 } => { loop[7] prio=80 }");
        add_line(text, us + 50,
                 "evl_switch_context: { loop[7] prio=80, state=0x4004 } => { ROOT/0[0] prio=-1 }");
    }
    JsonObject *cycles = ts_test_report(ts_test_load_text(text->str), "evl-cycles");
    g_assert_cmpuint(ts_test_n_rows(cycles), ==, 5);
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(cycles, "response_ns=50000")), ==, 5);
}

/* From the in-band stage, only a change of priority or class shows that the request was taken. */
static void test_policy_in_doubt(void)
{
#define FIFO                                                                          \
    LOOP(000001, "evl_thread_setsched: thread={ } policy=fifo param={ priority=15 }") \
    LOOP(000002, "evl_thread_set_current_prio: thread=00000000ee95358b pid=7 prio=15")
    ts_assert_row(ts_test_report(ts_test_load_text(FIFO), "evl-threads"), "tid=7 policy=fifo");
    TsTrace *trace = ts_test_load_text(
        FIFO LOOP(000003, "evl_thread_setsched: thread={ } policy=rr param={ priority=15 }")
            LOOP(000004, "evl_inband_sysentry: syscall=oob_read") LOOP(000005, "evl_inband_sysexit: result=8"));
    ts_assert_row(ts_test_report(trace, "evl-threads"), "tid=7 policy=null");
    ts_assert_row(ts_test_report(trace, "evl-params"), "policy=rr result=null");
}

/* Most of these print formats call functions of the kernel. */
static void test_printing(void)
{
    static const char *const wanted[] = {
        "{ servo:41[43] prio=80, state=0x4002(PEND|USER) } => { ROOT/1[0] prio=-1 }",
        "name=servo:41 pid=43 mask=0x2(PEND) info=0x0",
        "state=0x6080(INBAND|WEAK|USER) info=0x100(SCHEDP)",
        "[proxy-timer/1] at 2.518395 (delay: 3977 us, 248566 cycles)",
        "timer=0xffff88800f429558 value=2508000126 interval=0",
        "pid=43 timeout=0 timeout_mode=0 clock=monotonic wchan=&mon->wait_queue(0xffff888000c85928)",
        " policy=rr param={ priority=15, quantum=(0.001500000) }",
        " policy=tp param={ priority=12, partition=2 }",
    };
    guint indices[4000];
    for (guint i = 0; i < G_N_ELEMENTS(indices); i++)
        indices[i] = i;
    g_autoptr(TsPrinter) printer = ts_printer_new(ts_trace_store(ts_test_load_fixture("evl/workload.dat")));
    g_auto(GStrv) texts = ts_printer_print(printer, indices, G_N_ELEMENTS(indices));
    g_autofree char *all = g_strjoinv("\n", texts);
    for (guint i = 0; i < G_N_ELEMENTS(wanted); i++)
        if (!strstr(all, wanted[i]))
            g_error("no event prints “%s”", wanted[i]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ts_plugins_load(NULL);
    g_test_add_func("/evl-forms/generations", test_generations);
    g_test_add_func("/evl-forms/missing-shot", test_missing_shot);
    g_test_add_func("/evl-forms/loss-in-interrupt", test_loss_in_interrupt);
    g_test_add_func("/evl-forms/fields", test_fields);
    g_test_add_func("/evl-forms/idle-wakeups", test_idle_wakeups);
    g_test_add_func("/evl-forms/signal-in-sleep", test_signal_in_sleep);
    g_test_add_func("/evl-forms/policy-in-doubt", test_policy_in_doubt);
    g_test_add_func("/evl-forms/printing", test_printing);
    return g_test_run();
}
