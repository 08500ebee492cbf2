/* Runs of periodic tasks as ftrace text, each task on a CPU of its own. Files last as long as the test. */
#pragma once

#include "support/files.h"

typedef struct {
    const char *name;
    double work_us;
    double stall_us; /* the latency of the wake-up in the middle; else it is 40 µs */
    double later_us; /* added to every latency */
    double burst_us; /* added to the work in the middle */
    gboolean marks;  /* each job is a slice, "job N" */
} Periodic;

typedef struct {
    Periodic tasks[8];
    GRand *noise;     /* varies each job by up to a tenth; or NULL */
    const char *loss; /* a line to put in the middle of the first task's events, or NULL */
    gboolean has_gap; /* the first task's events are lost for the middle half of the time */
} Workload;

enum {
    N_CYCLES = 100,
    PERIOD_US = 5000,
};

static inline void append_switch(GString *text, guint cpu, double us, const char *name, gboolean is_in)
{
    const char *names[] = {name, "swapper"};
    const guint tids[] = {cpu + 100, 0};
    g_string_append_printf(text,
                           "%s-%u [%03u] d..2. %.6f: sched_switch: prev_comm=%s prev_pid=%u prev_prio=120 "
                           "prev_state=%s ==> next_comm=%s next_pid=%u next_prio=120\n",
                           names[is_in], tids[is_in], cpu, us / 1e6, names[is_in], tids[is_in],
                           is_in ? "R" : "S", names[!is_in], tids[!is_in]);
}

static inline void append_job(GString *text, const Periodic *task, guint cpu, guint cycle, double us,
                              double work_us)
{
    append_switch(text, cpu, us, task->name, TRUE);
    if (task->marks)
        g_string_append_printf(text,
                               "%1$s-%2$u [%3$03u] ..... %4$.6f: tracing_mark_write: B|%2$u|job %6$u\n"
                               "%1$s-%2$u [%3$03u] ..... %5$.6f: tracing_mark_write: E|%2$u\n",
                               task->name, cpu + 100, cpu, us / 1e6, (us + work_us) / 1e6, cycle);
    append_switch(text, cpu, us + work_us, task->name, FALSE);
}

static inline const char *write_run(const char *name, const Workload *workload)
{
    g_autoptr(GString) text = g_string_new(NULL);
    double free_at[G_N_ELEMENTS(workload->tasks)] = {0};
    const guint n_cycles = N_CYCLES + (guint)(workload->tasks[0].stall_us / PERIOD_US);
    for (guint cycle = 0; cycle < n_cycles; cycle++) {
        for (guint cpu = 0; cpu < G_N_ELEMENTS(workload->tasks) && workload->tasks[cpu].name; cpu++) {
            const Periodic *task = &workload->tasks[cpu];
            const double due = 1e6 + cycle * PERIOD_US;
            const gboolean is_lost =
                workload->has_gap && cpu == 0 && cycle >= N_CYCLES / 4 && cycle < N_CYCLES * 3 / 4;
            if (is_lost && cycle == N_CYCLES / 4)
                g_string_append(text, "CPU:0 [LOST 150 EVENTS]\n");
            if (is_lost || due < free_at[cpu])
                continue;
            const double start =
                due + (cycle == N_CYCLES / 2 && task->stall_us > 0 ? task->stall_us : 40) + task->later_us;
            const double work =
                (cycle == N_CYCLES / 2 ? task->burst_us : 0) +
                task->work_us * (workload->noise ? g_rand_double_range(workload->noise, 0.9, 1.1) : 1);
            g_string_append_printf(
                text, "swapper-0 [%03u] d..2. %.6f: sched_waking: comm=%s pid=%u prio=120 target_cpu=%03u\n",
                cpu, due / 1e6, task->name, cpu + 100, cpu);
            append_job(text, task, cpu, cycle, start, work);
            free_at[cpu] = start + work;
        }
        if (cycle == N_CYCLES / 2 + 1 && workload->loss)
            g_string_append(text, workload->loss);
    }
    return ts_test_file(name, text->str, -1);
}

/* A run of a "worker" with that much work in each period, beside a "steady" task. */
static inline const char *write_worker_run(const char *name, double work_us)
{
    return write_run(name, &(Workload){.tasks = {{"worker", work_us}, {"steady", 500}}});
}
