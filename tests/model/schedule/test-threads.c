/* A schedule that is built on two threads is the one that a single thread builds. */
#include "base/parallel.h"
#include "plugins/host/host.h"
#include "support/models.h"
#include "support/traces.h"

#include <sched.h>

static void assert_threads_change_nothing(const char *path)
{
    cpu_set_t all;
    cpu_set_t one;
    g_assert_no_errno(sched_getaffinity(0, sizeof all, &all));
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    g_assert_no_errno(sched_setaffinity(0, sizeof one, &one));
    g_assert_cmpuint(ts_parallel_width(), ==, 1);
    TsTrace *serial = ts_test_load(path);
    g_assert_no_errno(sched_setaffinity(0, sizeof all, &all));
    ts_test_assert_same_model(ts_test_load(path), serial);
}

static void test_recordings(void)
{
    static const char *const fixtures[] = {"basic.dat",
                                           "cobalt/workload.dat",
                                           "coverage/lost-midstream.dat",
                                           "coverage/lttng-snapshot.tar.xz",
                                           "evl/workload.dat",
                                           "identities/lttng-vtid"};
    for (guint i = 0; i < G_N_ELEMENTS(fixtures); i++)
        assert_threads_change_nothing(ts_test_fixture("%s", fixtures[i]));
}

/* Tasks come and go, switches are missing, and the ids on the lines are of a pid namespace. So a fork has to
 * wait for all facts before it to learn who logged it, and the scan runs twice. */
static void test_random_text(void)
{
    enum {
        N_CPUS = 4,
        N_TIDS = 40
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL);
    guint running[N_CPUS] = {0};
    for (guint step = 0; step < 100000; step++) {
        const guint cpu = g_rand_int_range(random, 0, N_CPUS);
        const guint tid = 100 + cpu + N_CPUS * g_rand_int_range(random, 0, N_TIDS / N_CPUS);
        const guint dice = g_rand_int_range(random, 0, 10000);
        g_string_append_printf(text, "t-%u [%03u] d..2. 1.%06u: ", running[cpu] ? running[cpu] + 1000 : 0, cpu,
                               step * 9);
        if (dice < 2) {
            g_string_append_printf(text, "task_newtask: pid=%u comm=t%u clone_flags=10000 oom_score_adj=0\n",
                                   tid, tid);
        } else if (dice < 4000 || tid == running[cpu]) {
            g_string_append_printf(text, "sched_wakeup: comm=t%u pid=%u prio=120 target_cpu=%03u\n", tid, tid,
                                   cpu);
        } else {
            g_string_append_printf(text,
                                   "sched_switch: prev_comm=t prev_pid=%u prev_prio=120 prev_state=%c ==> "
                                   "next_comm=t%u next_pid=%u next_prio=%u\n",
                                   running[cpu], "RSD"[dice % 3], tid, tid, 110 + dice % 2);
            running[cpu] = dice == 9999 ? 0 : tid;
        }
    }
    const char *path = ts_test_file("random.txt", text->str, -1);
    const TsSchedule *schedule = ts_trace_schedule(ts_test_load(path));
    g_assert_nonnull(schedule->local_pids);
    g_assert_cmpuint(schedule->n_contradictions, >, 0);
    assert_threads_change_nothing(path);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ts_plugins_load(NULL);
    g_test_add_func("/threads/recordings", test_recordings);
    g_test_add_func("/threads/random-text", test_random_text);
    return g_test_run();
}
