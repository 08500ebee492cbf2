/* Every form of line gives the right head and the fields of the binary formats. */
#include "listing.h"

#define HEAD "            bash-136     [001] d..2.   1.000002: "
#define PERF_HEAD "            perf   201 [001]     1.000002: "

static void test_heads(void)
{
    static const struct {
        const char *line;
        const char *listed;
        int flags; /* -1: not recorded */
    } cases[] = {
        {"            bash-136   [002]   149.422790: e: ", "149422790000 2 136 e\n", -1},
        {"            bash-136   [002]   149.422790123: e:", "149422790123 2 136 e\n", -1},
        {"            bash-136   [002] dnh1  149.422790: e:", "149422790000 2 136 e\n", 0x0d},
        {"            bash-136   [002]d.s1.  149.422790: e:", "149422790000 2 136 e\n", 0x11},
        {"            bash-136   [002] dNLH411  149.422790: e:", "149422790000 2 136 e\n", 0x3d},
        {"            bash-136   [002] *.~..  149.422790: e:", "149422790000 2 136 e\n", 0x43},
        {"            bash-136   (    130) [1023] .....  149.422790: e:", "149422790000 1023 136 e\n", 0},
        {"          <idle>-0     (-------) [002]  149.422790: e:", "149422790000 2 0 e\n", -1},
        {"    bash-136      12d.h2. 854613us!: e:", "854613000 12 136 e\n", 0x09},
        {"    bash-136       0..... 854601us : e:", "854601000 0 136 e\n", 0},
        {"    bash-136     3d..2.   149.422802: e:", "149422802000 3 136 e\n", 0x01},
        {"            bash-136   [002]   149.422790: (+12)   e:", "149422790000 2 136 e\n", -1},
        {"            bash-136   [002]-0x25   149.422790: e:", "149422790000 2 136 e\n", 0x25},
        {"    bash-136     2-0x1   149.422790: e:", "149422790000 2 136 e\n", 0x01},
        {"irqs:             bash-136   [002]   1.000000: e:", "1000000000 2 136 e _instance='irqs'\n", -1},
        {"            perf   201 [003]   516.319589:  sys:e: ", "516319589000 3 201 sys:e\n", -1},
        {"            perf 200/201 [003]   516.319589:  sys:e: ", "516319589000 3 201 sys:e\n", -1},
        {"             :-1    -1 [003]   516.319589:  sys:e: ", "516319589000 3 -1 sys:e\n", -1},
        {"             :-1 -1/-1 [003]   516.319589:  sys:e: ", "516319589000 3 -1 sys:e\n", -1},
        {"            perf   201   516.319589:  250000 cpu-clock: ", "516319589000 -1 201 cpu-clock\n", -1},
        {"  168.867586 |   1)    bash-136    |               |  /* e: */", "168867586000 1 136 e\n", -1},
        {"  168.867586 |   1)    bash-136    |  d.h1. |               |  /* e: */", "168867586000 1 136 e\n",
         0x09},
        {"  168.867586 |   1)               |  /* e: */", "168867586000 1 -1 e\n", -1},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(cases[i].line, "\n", NULL);
        const TsStore *store = read_string(text);
        g_assert_cmpstr(list_events(store), ==, cases[i].listed);
        g_assert_null(store->warnings[0]);
        const TsEvent event = ts_store_event(store, 0);
        g_assert_cmpint(event.klass->flags & TS_CLASS_HAS_FLAGS ? (int)ts_event_flags(&event) : -1, ==,
                        cases[i].flags);
    }
}

static void assert_fields(const char *text, const char *expected)
{
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    const TsStore *store = read_string(line);
    g_autoptr(GString) fields = g_string_new(NULL);
    g_assert_null(store->warnings[0]);
    g_assert_cmpuint(store->n_events, ==, 1);
    const TsEvent event = ts_store_event(store, 0);
    append_listed_fields(&event, fields);
    g_assert_cmpstr(fields->str, ==, expected);
}

static void test_payloads(void)
{
    static const char *const cases[][2] = {
        {HEAD "sched_switch: a:1 [120] W ==> b:2 [4294967295]",
         "sched_switch prev_comm='a' prev_pid=1 prev_prio=120 prev_state='I' next_comm='b' next_pid=2 "
         "next_prio=-1"},
        {HEAD "sched_switch: prev_comm=ARRAY[c3, a2, 00, 41] prev_pid=1 prev_prio=9 prev_state=256 next_comm=b "
              "next_pid=2 next_prio=8 vendor=3",
         "sched_switch prev_comm='â' prev_pid=1 prev_prio=9 prev_state=256 next_comm='b' next_pid=2 "
         "next_prio=8 "
         "vendor=3"},
        {HEAD "sched_wakeup: a:1 [120] success=1 CPU:003",
         "sched_wakeup comm='a' pid=1 prio=120 success=1 target_cpu=3"},
        {HEAD "sched_process_fork: comm=a pid=1 child_comm=b child_pid=2",
         "sched_process_fork parent_comm='a' parent_pid=1 child_comm='b' child_pid=2"},
        {HEAD "task_newtask: pid=2 comm=a clone_flags=10000 oom_score_adj=-17",
         "task_newtask pid=2 comm='a' clone_flags=0x10000 oom_score_adj=-17"},
        {HEAD "irq_handler_entry: irq=9 name=a b=c", "irq_handler_entry irq=9 name='a b=c'"},
        {HEAD "irq_handler_exit: irq=9 ret=unhandled", "irq_handler_exit irq=9 ret=0"},
        {HEAD "softirq_entry: vec=7 [action=SCHED]", "softirq_entry vec=7 action='SCHED'"},
        {HEAD "ipi_entry: (Function call interrupts)", "ipi_entry reason='Function call interrupts'"},
        {HEAD "ipi_raise: target_mask=00000000,0000000e (IRQ work)",
         "ipi_raise target_cpus='00000000,0000000e' reason='IRQ work'"},
        {HEAD "hrtimer_expire_entry: hrtimer=0000000012345678 function=tick_sched_timer now=1234567890123456",
         "hrtimer_expire_entry hrtimer=0x12345678 function='tick_sched_timer' now=1234567890123456"},
        {HEAD "cpu_idle: state=4294967295 cpu_id=1", "cpu_idle state=4294967295 cpu_id=1"},
        {HEAD "suspend_resume: machine_suspend[3] end",
         "suspend_resume action='machine_suspend' val=3 start=0"},
        {HEAD "sched_cpu_hotplug: cpu 1 offline error=-16",
         "sched_cpu_hotplug affected_cpu=1 status=0 error=-16"},
        {HEAD "sched_cpu_hotplug: cpu 2 online error=0", "sched_cpu_hotplug affected_cpu=2 status=1 error=0"},
        {HEAD "sched_waking: comm=a b pid=0x2c6 (710) prio=0xffffffff (-1) target_cpu=0x0 (0)",
         "sched_waking comm='a b' pid=710 prio=-1 target_cpu=0"},
        {HEAD "e: action=(0xffffffff82000000:two words) start=(1) key='A'(65) work=0xffff888000000000 "
              "(-131391639519232) ret=0xfffffffffffffff5 (-11)",
         "e action='two words' start=1 key=65 work=0xffff888000000000 ret=-11"},
        {HEAD "print: ip=0xffffffff81000010 (-2130706416) buf=B|1|a",
         "print ip='0xffffffff81000010' buf='B|1|a'"},
        {HEAD "#41    context    irq timer_latency      2100 ns",
         "timerlat seqnum=41 context=0 timer_latency=2100"},
        {HEAD "#123456 context user-ret timer_latency 5000000000 ns",
         "timerlat seqnum=123456 context=2 timer_latency=5000000000"},
        {HEAD "timerlat:    seq:41\tcontext:1\ttimer_latency:66000",
         "timerlat seqnum=41 context=1 timer_latency=66000"},
        {HEAD "osnoise:    noise:190\tmax_sample:9\thw:18\tnmi:0\tirq:1007\tsoftirq:17\tthread:1",
         "osnoise noise=190 max_sample=9 hw_count=18 nmi_count=0 irq_count=1007 softirq_count=17 "
         "thread_count=1"},
        {HEAD "thread_noise: kworker/0:1:12 start 500.001008000 duration 52000 ns",
         "thread_noise comm='kworker/0:1' pid=12 start=500001008000 duration=52000"},
        {HEAD "irq_noise: mlx5_comp0@pci:0000:3b:00.0:61 start 500.000999000 duration 8800 ns",
         "irq_noise desc='mlx5_comp0@pci:0000:3b:00.0' vector=61 start=500000999000 duration=8800"},
        {HEAD "softirq_noise:    TIMER:1 start 500.000999000 duration 800 ns",
         "softirq_noise vector=1 start=500000999000 duration=800"},
        {HEAD "nmi_noise: start 500.000999000 duration 800 ns", "nmi_noise start=500000999000 duration=800"},
        {HEAD "sample_threshold: start 500.000999000 duration 9000 ns interference 2",
         "sample_threshold start=500000999000 duration=9000 interference=2"},
        {HEAD "wakeup:    148:49:0  ==+ 192:255:0 [001]",
         "wakeup prev_pid=148 prev_prio=49 prev_state=0 next_pid=192 next_prio=255 next_state=0 next_cpu=1"},
        {HEAD "20: 98:I ==> [000]      19: 98:R ktimers/0",
         "context_switch prev_pid=20 prev_prio=98 prev_state=8 next_cpu=0 next_pid=19 next_prio=98 "
         "next_state=0 "
         "next_comm='ktimers/0'"},
        {HEAD "1000000        190  99.98100       9     18      0   1007     17      1",
         "osnoise runtime=1000000 noise=190 max_sample=9 hw_count=18 nmi_count=0 irq_count=1007 "
         "softirq_count=17 thread_count=1"},
        {HEAD "vendor: cpu=1, load=  12, ratio=-0.5, comm=x, pid=7, big=18446744073709551615",
         "vendor cpu=1 load=12 ratio=-0.5 comm='x' pid=7 big=18446744073709551615"},
        {HEAD "vendor: about time=5 [ns] empty= path=1",
         "vendor time=5 empty='' path='1' _text='about time=5 [ns] empty= path=1'"},
        {HEAD "probe: (load_balance+0x0/0x3c0) cpu=1 task=\"a b=c\" n=2",
         "probe __probe_ip='load_balance' cpu=1 task='a b=c' n=2"},
        {HEAD "probe: (caller+0x3d/0x330 <- callee) ret=0x1",
         "probe __probe_ret_ip='caller+0x3d/0x330' __probe_func='callee' ret=0x1"},
        {HEAD "probe: (ffffffff81000010 <- ffffffff81000020)",
         "probe __probe_func=0xffffffff81000010 __probe_ret_ip=0xffffffff81000020"},
        {HEAD "tracing_mark_write: B|1|a=b: c", "tracing_mark_write buf='B|1|a=b: c'"},
        {HEAD "print:      tracing_mark_write: a: b", "print ip='tracing_mark_write' buf='a: b'"},
        {HEAD "print:      ip=tracing_mark_write buf=a: b=1", "print ip='tracing_mark_write' buf='a: b=1'"},
        {HEAD "bprint:     update: cpu=1 util=20", "bprint ip='update' buf='cpu=1 util=20' cpu=1 util=20"},
        {HEAD "tracing_mark_write+0xdd/0x240 <ffffffff837c375d>: a <-b", "tracing_mark_write buf='a <-b'"},
        {HEAD "workqueue_queue_work: work struct=00000000c41e07b2 function=f cpu=-1",
         "workqueue_queue_work work=0xc41e07b2 function='f' cpu=-1"},
        {HEAD "schedule <-do_wait", "function ip='schedule' parent_ip='do_wait'"},
        {HEAD "sys_read(fd: 3, count: 10)", "sys_enter_read _text='fd: 3, count: 10' fd=3 count=16"},
        {HEAD "sys_read -> 0xfffffffffffffff5", "sys_exit_read ret=-11"},
        {HEAD "e: timer=(____ptrval____)([host timer/0]) value=31 mode=rel",
         "e timer='(____ptrval____)' timer_name='[host timer/0]' value=31 mode='rel'"},
        {HEAD "e: prev=ffffffff81e4a2c0(a (b)) policy=1(fifo) flags=0x0() key=(anon)",
         "e prev=0xffffffff81e4a2c0 prev_name='a (b)' policy=1 policy_name='fifo' flags=0x0 flags_name='' "
         "key='(anon)'"},
        {HEAD "e: next tick at 3.052862 (delay: 2245 us)", "e _text='next tick at 3.052862 (delay: 2245 us)'"},
        {HEAD "e: [FAILED TO PARSE] secs=9 nsecs=2", "e secs=9 nsecs=2"},
        {HEAD "e: pid=7 param={ priority=3, partition=1 } wchan=(nil)",
         "e pid=7 param='{ priority=3, partition=1 }' wchan=0x0"},
        {HEAD "sched_wakeup: a b:7 [120]<CANT FIND FIELD success> CPU:002",
         "sched_wakeup comm='a b' pid=7 prio=120 target_cpu=2"},
        {HEAD "sched_blocked_reason: pid=7 iowait=1 caller=f+0x4/0x8 [mod] delay=12",
         "sched_blocked_reason pid=7 io_wait=1 caller='f+0x4/0x8 [mod]' delay=12"},
        {HEAD "<stack trace>\n => __schedule\n => do_wait+0x1c/0x80",
         "kernel_stack caller='__schedule\ndo_wait'"},
        {HEAD "kernel_stack:   <stack trace >\n=> __schedule (ffffffffb245b038)",
         "kernel_stack caller='__schedule'"},
        {HEAD "kernel_stack: size=1 caller=ARRAY[10, 00, 00, 81, ff, ff, ff, ff]",
         "kernel_stack size=1 caller=[0xffffffff81000010]"},
        {HEAD "<user stack trace>\n =>  <00007f10>", "user_stack caller='<00007f10>'"},
        {PERF_HEAD
         "a:b: n=1\n\tffffffff8100 __schedule+0x1c ([kernel.kallsyms])\n\t    7f10 [unknown] (/bin/a)\n",
         "a:b n=1 callstack_kernel='__schedule\n0x7f10'"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_fields(cases[i][0], cases[i][1]);
}

static void assert_name_survives(const char *name)
{
    /* @ is the name. ^ is the name without its leading spaces, which the short forms print as their padding. */
    static const char *const heads[] = {
        "%16s-71      [001] d..2.   1.000002: ", "%16s-71    [001]   1.000002: ",
        "%8.8s-71       1d..2. 1000002us : ", "%16s    71 [001]  1.000002: "};
    static const char *const payloads[][2] = {
        {"sched_switch: prev_comm=@ prev_pid=71 prev_prio=120 prev_state=S ==> next_comm=@ next_pid=72 "
         "next_prio=110",
         "sched_switch prev_comm='@' prev_pid=71 prev_prio=120 prev_state='S' next_comm='@' next_pid=72 "
         "next_prio=110"},
        {"sched_switch: @:71 [120] S ==> @:72 [110]", "sched_switch prev_comm='^' prev_pid=71 prev_prio=120 "
                                                      "prev_state='S' next_comm='@' next_pid=72 next_prio=110"},
        {"sched_waking: comm=@ pid=72 prio=110 target_cpu=002",
         "sched_waking comm='@' pid=72 prio=110 target_cpu=2"},
        {"sched_wakeup: @:72 [110] CPU:002", "sched_wakeup comm='^' pid=72 prio=110 target_cpu=2"},
        {"sched_process_exit: comm=@ pid=72 prio=110", "sched_process_exit comm='@' pid=72 prio=110"},
        {"sched_migrate_task: comm=@ pid=72 prio=110 orig_cpu=0 dest_cpu=1",
         "sched_migrate_task comm='@' pid=72 prio=110 orig_cpu=0 dest_cpu=1"},
        {"sched_process_fork: comm=@ pid=71 child_comm=@ child_pid=72",
         "sched_process_fork parent_comm='@' parent_pid=71 child_comm='@' child_pid=72"},
        {"task_rename: pid=71 oldcomm=old newcomm=@ oom_score_adj=0",
         "task_rename pid=71 oldcomm='old' newcomm='@' oom_score_adj=0"},
    };
    g_autoptr(GString) text = g_string_new("# tracer: nop\n");
    g_autoptr(GString) expected = g_string_new(NULL);
    for (guint head = 0; head < G_N_ELEMENTS(heads); head++)
        for (guint i = 0; i < G_N_ELEMENTS(payloads); i++) {
            g_string_append_printf(text, heads[head], name);
            g_string_append_printf(text, "%s\n", payloads[i][0]);
            g_string_append_printf(expected, "1000002000 1 71 %s\n", payloads[i][1]);
        }
    g_string_replace(text, "@", name, 0);
    g_string_replace(expected, "@", name, 0);
    g_string_replace(expected, "^", name + strspn(name, " "), 0);
    g_assert_cmpstr(list_events(read_string(text->str)), ==, expected->str);
}

static void test_task_names(void)
{
    static const char *const names[] = {
        "",
        "two words x",
        "a:b/1:2 [3]",
        "a ==> b",
        "x prev_pid=7 y",
        "a pid=1 prio=2",
        "w-12 [001] d.",
        "a-1 [000] 1: x:",
        ":1 [1] S ==> x",
        "cut-\xe6\x97",
        "\"a\" b=\"",
        "=> frame",
        "# hash",
        "a,",
        " padded ",
        "1.5 | 0) x",
        "CPU:1 [LOST",
        "12345",
        "job: -1",
        "ARRAY[41]x",
    };
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        assert_name_survives(names[i]);
}

static void test_random_task_names(void)
{
    static const char *const pieces[] = {" ",  ":",     "-",          "1",          "[0]",  "[001]", "(", ")",
                                         "=",  " pid=", " ==> ",      "a",          ".",    "/",     "|", ",",
                                         "\"", "us",    " prev_pid=", " next_pid=", "\xff", "#"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < 300; i++) {
        g_autoptr(GString) name = g_string_new(NULL);
        for (gint n = g_rand_int_range(random, 1, 9); n > 0; n--)
            g_string_append(name, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        assert_name_survives(g_string_truncate(name, 15)->str);
    }
}

static void test_function_graph(void)
{
    static const char kernel[] = "    1.000010 |   0)    bash-136    |               |  outer() {\n"
                                 "    1.000011 |   0)    bash-136    |   1.532 us    |    leaf();\n"
                                 "    1.000012 |   0)    bash-136    |   ==========> |\n"
                                 " ------------------------------------------\n"
                                 " 1)    <idle>-0    =>     wl-294    \n"
                                 " ------------------------------------------\n\n"
                                 "    1.000024 |   0)    bash-136    | + 14.206 us   |  } /* outer */\n";
    static const char report[] = "  bash-136 [000]  1.000010: funcgraph_entry:                   |  outer() {\n"
                                 "  bash-136 [000]  1.000011: funcgraph_entry:        1.532 us   |    leaf();\n"
                                 "  bash-136 [000]  1.000024: funcgraph_exit:       + 14.206 us  |  }\n";
    g_autoptr(GString) expected = g_string_new(
        "1000010000 0 136 funcgraph_entry func='outer' depth=0\n"
        "1000011000 0 136 funcgraph_entry func='leaf' depth=1\n"
        "1000012000 0 136 funcgraph_exit func='leaf' depth=1 calltime=1000011000 rettime=1000012532\n"
        "1000024000 0 136 funcgraph_exit func='outer' depth=0 calltime=1000009794 rettime=1000024000\n");
    const TsStore *store = read_string(kernel);
    g_assert_cmpstr(list_events(store), ==, expected->str);
    g_assert_null(store->warnings[0]);
    g_string_replace(expected, "exit func='outer'", "exit", 1);
    g_assert_cmpstr(list_events(read_string(report)), ==, expected->str);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/text/heads", test_heads);
    g_test_add_func("/text/payloads", test_payloads);
    g_test_add_func("/text/task-names", test_task_names);
    g_test_add_func("/text/random-task-names", test_random_task_names);
    g_test_add_func("/text/function-graph", test_function_graph);
    return g_test_run();
}
