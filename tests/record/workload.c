/* Tasks of known behaviour, for recordings: workload MILLISECONDS TASK...
 *
 * A task is NAME,KEY=NUMBER,... with times in microseconds:
 *   run, period   it takes `run` of CPU time for each period, or for each call if it has no period
 *   from, until   when it lives
 *   calls         the task, counted from 1, that it calls after each run
 *   futex         an operation that it calls over and over as it runs, with a value that keeps it from waiting
 *   cpu, nice, fifo, deadline (the budget), uclamp (the minimum) */
#include "spin.h"

#include <glib.h>
#include <linux/sched.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_TASKS 32

/* The kernel's struct sched_attr, which older C libraries lack. */
typedef struct {
    guint32 size, policy;
    guint64 flags;
    gint32 nice;
    guint32 priority;
    guint64 runtime, deadline, period;
    guint32 util_min, util_max;
} Attributes;

static gint64 start;
static int calls[MAX_TASKS + 1];

static gint64 setting(char **task, const char *key, gint64 fallback)
{
    const char *value = g_environ_getenv(task, key);
    return value ? g_ascii_strtoll(value, NULL, 10) : fallback;
}

static gint64 cpu_time(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

static gint64 elapsed(void)
{
    return g_get_monotonic_time() - start;
}

static void sleep_until(gint64 offset)
{
    const struct timespec time = {(start + offset) / G_USEC_PER_SEC, (start + offset) % G_USEC_PER_SEC * 1000};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL);
}

static void set_scheduling(char **task)
{
    if (setting(task, "cpu", -1) >= 0) {
        cpu_set_t cpus = {0};
        CPU_SET(setting(task, "cpu", 0), &cpus);
        g_assert_no_errno(sched_setaffinity(0, sizeof cpus, &cpus));
    }
    Attributes attributes = {
        .size = sizeof attributes,
        .nice = setting(task, "nice", 0),
        .priority = setting(task, "fifo", 0),
        .runtime = setting(task, "deadline", 0) * 1000,
        .deadline = setting(task, "period", 0) * 1000,
        .util_min = setting(task, "uclamp", 0),
    };
    attributes.policy = attributes.runtime ? SCHED_DEADLINE : attributes.priority ? SCHED_FIFO : SCHED_OTHER;
    attributes.flags = attributes.util_min ? SCHED_FLAG_UTIL_CLAMP_MIN : 0;
    g_assert_no_errno(syscall(SYS_sched_setattr, 0, &attributes, 0));
}

/* A periodic task makes up for a late start or an overrun, so its share holds when an emulator stalls. */
static void work(char **task, int number, gint64 end)
{
    const gint64 period = setting(task, "period", 0);
    const gint64 until = setting(task, "until", end);
    const gint64 run = setting(task, "run", 0);
    const int futex = setting(task, "futex", -1);
    gint64 release = setting(task, "from", 0);
    sleep_until(release);
    gint64 owed = cpu_time();
    while (elapsed() < until) {
        eventfd_t count;
        if (!period && eventfd_read(calls[number], &count) == 0)
            owed = cpu_time();
        owed += run;
        do {
            if (futex >= 0)
                syscall(SYS_futex, &(int){0}, futex, 1, NULL);
            else
                spin_a_little();
        } while (cpu_time() < owed && elapsed() < until);
        if (setting(task, "calls", 0))
            eventfd_write(calls[setting(task, "calls", 0)], 1);
        release += period;
        if (period && release > elapsed())
            sleep_until(MIN(release, until));
    }
}

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, >, 2);
    const int n_tasks = argc - 2;
    g_assert_cmpint(n_tasks, <=, MAX_TASKS);
    const gint64 end = g_ascii_strtoll(argv[1], NULL, 10) * 1000;
    for (int number = 0; number <= n_tasks; number++)
        calls[number] = eventfd(0, 0);
    start = g_get_monotonic_time();
    for (int number = 1; number <= n_tasks; number++) {
        if (fork() != 0)
            continue;
        g_auto(GStrv) task = g_strsplit(argv[number + 1], ",", -1);
        prctl(PR_SET_NAME, task[0]);
        set_scheduling(task);
        work(task, number, end);
        _exit(EXIT_SUCCESS);
    }
    sleep_until(end);
    for (int number = 1; number <= n_tasks; number++)
        eventfd_write(calls[number], 1);
    int failures = 0;
    for (int status; wait(&status) > 0;)
        failures += status != 0;
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
