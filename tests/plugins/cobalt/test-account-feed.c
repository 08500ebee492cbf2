/* What the engine tells the account, and what it gets back. */
#include "support/reports.h"

#include "base/units.h"
#include "plugins/host/host.h"

#define IN(time, cpu, name, pid, prio)                                                                      \
    "x-0 [00" #cpu "] " time ": cobalt_switch_context: prev_name=ROOT/" #cpu                                \
    " prev_pid=0 prev_prio=-1 prev_state=0x18008 ==> next_name=" name " next_pid=" #pid " next_prio=" #prio \
    "\n"
#define OUT(time, cpu, name, pid, prio, state)                                                       \
    name "-" #pid " [00" #cpu "] " time ": cobalt_switch_context: prev_name=" name " prev_pid=" #pid \
         " prev_prio=" #prio " prev_state=" #state " ==> next_name=ROOT/" #cpu " next_pid=0 next_prio=-1\n"
#define RESUME(time, waker, cpu, name, pid, mask) \
    waker " [00" #cpu "] " time ": cobalt_thread_resume: name=" name " pid=" #pid " mask=" #mask "\n"

static const char *fault_on(const char *machine, const char *kernel, const char *trap)
{
    g_autofree char *text = g_strdup_printf("# os release : %s\n# arch : %s\n"
                                            "rt-7 [000] 1.000000: cobalt_thread_fault: ip=0x400 type=%s\n"
                                            "rt-7 [000] 1.000010: cobalt_shadow_gorelax: reason=fault\n",
                                            kernel, machine, trap);
    return ts_test_string(ts_test_row_at(ts_test_report(ts_test_load_text(text), "cobalt-relaxes"), 0),
                          "cause");
}

static void test_traps(void)
{
    g_assert_cmpstr(fault_on("x86_64", "5.4.0", "0xe"), ==, "Page fault (trap 0xe) at 0x400");
    g_assert_cmpstr(fault_on("i686", "6.1.0", "0x0"), ==, "Division error (trap 0x0) at 0x400");
    g_assert_cmpstr(fault_on("x86_64", "6.1.0", "0x63"), ==, "Trap 0x63 at 0x400");
    g_assert_cmpstr(fault_on("aarch64", "5.10.2", "0x0"), ==, "Page fault (trap 0x0) at 0x400");
    g_assert_cmpstr(fault_on("aarch64", "6.6.0", "0x1"), ==, "Alignment fault (trap 0x1) at 0x400");
    g_assert_cmpstr(fault_on("aarch64", "5.4.180", "0x1"), ==, "Trap 0x1 at 0x400");
    g_assert_cmpstr(fault_on("armv7l", "6.1.0", "0xe"), ==, "Trap 0xe at 0x400");
}

/* It is woken on CPU 0, and moved to CPU 1 a millisecond later. */
static void test_migration(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        IN("1.000000", 0, "mover", 7, 10)
        OUT("1.000100", 0, "mover", 7, 10, 0x48042)
        IN("1.000200", 0, "first", 8, 50)
        IN("1.000200", 1, "second", 9, 60)
        RESUME("1.001000", "first-8", 0, "mover", 7, 0x2)
        "first-8 [000] 1.002000: cobalt_thread_migrate_passive: thread=0x10 pid=7 cpu=1\n"
        "second-9 [001] 1.005000: cobalt_switch_context: prev_name=second prev_pid=9 prev_prio=60 prev_state=0x48042 ==> next_name=mover next_pid=7 next_prio=10\n"
        OUT("1.005100", 1, "mover", 7, 10, 0x48042)
        OUT("1.006000", 0, "first", 8, 50, 0x48042));
    // clang-format on
    JsonObject *causes = ts_test_report(trace, "explain --tid=7");
    ts_assert_row(causes, "comm=first ns=1000000");
    ts_assert_row(causes, "comm=second ns=3000000");
}

/* An owner on another CPU that is the more urgent gets no boost, so only its wake-up names it. */
static void test_lock_without_boost(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        IN("1.000000", 1, "owner", 8, 90)
        RESUME("1.000000", "x-0", 0, "loop", 7, 0x4)
        IN("1.000010", 0, "loop", 7, 50)
        OUT("1.000100", 0, "loop", 7, 50, 0x48044)
        RESUME("1.001000", "x-0", 0, "loop", 7, 0x4)
        IN("1.001010", 0, "loop", 7, 50)
        OUT("1.001100", 0, "loop", 7, 50, 0x48044)
        RESUME("1.002000", "x-0", 0, "loop", 7, 0x4)
        IN("1.002010", 0, "loop", 7, 50)
        "loop-7 [000] 1.002020: cobalt_synch_acquire: synch=0x20\n"
        OUT("1.002030", 0, "loop", 7, 50, 0x48042)
        RESUME("1.002500", "owner-8", 1, "loop", 7, 0x2)
        IN("1.002510", 0, "loop", 7, 50)
        OUT("1.002600", 0, "loop", 7, 50, 0x48044)
        OUT("1.002700", 1, "owner", 8, 90, 0x48044));
    // clang-format on
    ts_assert_row(ts_test_report(trace, "cobalt-cycles"),
                  "ts_ns=1002000000 response_ns=600000 oob_run_ns=110000 behind_comm=owner");
}

static void test_joining_twice(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        IN("1.000000", 0, "rt", 7, 10)
        OUT("1.000100", 0, "rt", 7, 10, 0x480c0)
        "rt-7 [000] 1.000200: cobalt_shadow_unmap: state=0x480c0 info=0x0\n"
        "rt-7 [000] 1.000300: cobalt_shadow_map: thread=0x10 pid=7 prio=20\n"
        IN("1.000400", 0, "rt", 7, 20)
        OUT("1.000700", 0, "rt", 7, 20, 0x480c0));
    // clang-format on
    JsonObject *threads = ts_test_report(trace, "cobalt-threads");
    ts_assert_row(threads, "priority=10 switch_ins=1 oob_run_ns=100000");
    ts_assert_row(threads, "priority=20 switch_ins=1 oob_run_ns=300000");
}

static void test_one_definition(void)
{
    TsTrace *trace = ts_test_load_fixture("cobalt/workload.dat");
    JsonObject *own = ts_test_report(trace, "cobalt-cycles --comm=servo");
    JsonObject *core = ts_test_report(trace, "cycles --comm=servo");
    g_assert_cmpuint(ts_test_n_rows(own), ==, ts_test_n_rows(core));
    g_assert_cmpint(ts_test_sum(own, "response_ns"), ==, ts_test_sum(core, "response_ns"));
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(core, "missed=true")), ==, 2);
    ts_assert_no_row(ts_test_report(trace, "overview"), "subject=cobalt-cycles");

    const TsLane *lane =
        ts_test_lane(trace, ts_task_subject(ts_test_task(trace, "servo")), "cobalt-overruns", NULL);
    g_assert_cmpuint(lane->instants->n, ==, 2);
    g_assert_cmpint(lane->instants->items[0].time, ==, 6395585485 + 2000000);
}

static void test_priority_by_scheduler(void)
{
    TsTrace *trace = ts_test_load_fixture("cobalt/workload.dat");
    const TsTask *logger = ts_test_task(trace, "logger");
    g_assert_cmpint(ts_task_prio_at(ts_test_task(trace, "burst"), 6497000000), ==, TS_FOREIGN_PRIO_ZERO - 120);
    g_assert_cmpint(ts_task_linux_prio_at(ts_test_task(trace, "burst"), 6497000000), ==, 0);
    /* It has relaxed then. */
    g_assert_cmpint(ts_task_prio_at(logger, 6269300000), ==, 39);
    ts_assert_row(ts_test_report(trace, "tasks"), "comm=logger prio=39 oob_prio=60");
    ts_assert_row(ts_test_report(trace, "tasks --end=6.307"), "comm=pi-low oob_prio=70");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ts_plugins_load(NULL);
    g_test_add_func("/account-feed/traps", test_traps);
    g_test_add_func("/account-feed/migration", test_migration);
    g_test_add_func("/account-feed/lock-without-boost", test_lock_without_boost);
    g_test_add_func("/account-feed/joining-twice", test_joining_twice);
    g_test_add_func("/account-feed/one-definition", test_one_definition);
    g_test_add_func("/account-feed/priority-by-scheduler", test_priority_by_scheduler);
    return g_test_run();
}
