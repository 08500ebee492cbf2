/* A preemptive scheduler with fixed priorities. Equals run in the order they became ready. */
#include "cli/synth/scheduler.h"

#include "base/containers.h"
#include "base/ordering.h"
#include "base/time-heap.h"

enum {
    /* A task that is waiting when its active range ends still needs the CPU, to go to sleep. */
    PARTING_WORK_NS = 1000,
};

typedef enum {
    TASK_ASLEEP,
    TASK_WAKING,
    TASK_READY,
} TaskState;

/* A task has one timer at most, whose meaning follows from its state. */
typedef struct {
    const TsLoad *load;
    TsSynthTask *identity;
    TaskState state;
    guint range; /* of the load's active ones: the present or the next */
    gint64 phase;
    gint64 work_left;
    guint64 turn; /* its place among the ready */
} Task;

typedef struct {
    TsSynthOutput *output;
    GRand *random;
    Task *tasks; /* the heaps' tracks */
    TsTimeHeap *timers;
    TsTimeHeap *ready; /* with priorities for times; without the running task */
    guint64 next_turn;
    gint64 now;
    Task *running;
    gint64 slice_end;
} Cpu;

static void push(const Cpu *cpu, TsTimeHeap *heap, const Task *task, gint64 time, guint64 turn)
{
    ts_time_heap_push(heap, (TsTimeEntry){.time = time, .turn = turn, .track = task - cpu->tasks});
}

static Task *pop(const Cpu *cpu, TsTimeHeap *heap)
{
    return heap->n ? &cpu->tasks[ts_time_heap_remove_first(heap)] : NULL;
}

static gint64 draw(Cpu *cpu, TsRange range)
{
    return range.begin == range.end
               ? range.begin
               : range.begin + (gint64)(g_rand_double(cpu->random) * (range.end - range.begin));
}

static void set_timer(Cpu *cpu, Task *task, gint64 time)
{
    push(cpu, cpu->timers, task, MAX(time, cpu->now), cpu->next_turn++);
}

/* A periodic task that overran skips the periods that it missed. */
static void go_to_sleep(Cpu *cpu, Task *task)
{
    const TsLoad *load = task->load;

    task->state = TASK_ASLEEP;
    for (; task->range < load->active->len; task->range++) {
        const TsRange range = g_array_index(load->active, TsRange, task->range);
        gint64 time = range.begin + task->phase;
        if (load->period && time < cpu->now)
            time += (cpu->now - time + load->period - 1) / load->period * load->period;
        if (MAX(time, cpu->now) < range.end) {
            set_timer(cpu, task, time);
            return;
        }
    }
}

static gboolean is_slice_over(const Cpu *cpu)
{
    return cpu->now >= cpu->slice_end && ts_time_heap_earliest(cpu->ready) == cpu->running->load->priority;
}

static void schedule(Cpu *cpu)
{
    Task *prev = cpu->running;
    const gboolean sleeps = prev && prev->state == TASK_ASLEEP;

    if (prev && !sleeps) {
        if (is_slice_over(cpu))
            prev->turn = cpu->next_turn++;
        else if (ts_time_heap_earliest(cpu->ready) >= prev->load->priority)
            return;
        push(cpu, cpu->ready, prev, prev->load->priority, prev->turn);
    }
    Task *next = cpu->running = pop(cpu, cpu->ready);
    if (next)
        cpu->slice_end = next->load->slice == TS_FOREVER ? TS_FOREVER : cpu->now + next->load->slice;
    if (next != prev)
        ts_synth_output_switch(cpu->output, cpu->now, prev ? prev->identity : NULL, sleeps,
                               next ? next->identity : NULL);
}

static void become_ready(Cpu *cpu, Task *task)
{
    const TsLoad *load = task->load;

    ts_synth_output_wake(cpu->output, cpu->now, TS_SYNTH_WAKEUP, task->identity);
    task->state = TASK_READY;
    task->turn = cpu->next_turn++;
    push(cpu, cpu->ready, task, load->priority, task->turn);
    task->work_left = load->period ? draw(cpu, load->work) : TS_FOREVER;
    if (!load->period)
        set_timer(cpu, task, g_array_index(load->active, TsRange, task->range).end);
}

static void fire_timer(Cpu *cpu, Task *task)
{
    switch (task->state) {
    case TASK_ASLEEP:
        /* It leaves the CPU first, even if it is due again at once. */
        if (task == cpu->running)
            schedule(cpu);
        ts_synth_output_wake(cpu->output, cpu->now, TS_SYNTH_WAKING, task->identity);
        task->state = TASK_WAKING;
        set_timer(cpu, task, cpu->now + draw(cpu, task->load->wake_delay));
        break;
    case TASK_WAKING:
        become_ready(cpu, task);
        break;
    case TASK_READY:
        task->work_left = PARTING_WORK_NS;
        if (task == cpu->running)
            go_to_sleep(cpu, task);
        break;
    }
}

/* How long until something happens. */
static gint64 time_to_next_step(const Cpu *cpu)
{
    gint64 step = ts_time_heap_earliest(cpu->timers) - cpu->now;
    if (cpu->running)
        step = MIN(step, cpu->running->work_left);
    if (cpu->running && ts_time_heap_earliest(cpu->ready) == cpu->running->load->priority)
        step = MIN(step, cpu->slice_end - cpu->now);
    return step;
}

static void advance(Cpu *cpu, gint64 step)
{
    cpu->now += step;
    if (cpu->running && (cpu->running->work_left -= step) == 0)
        go_to_sleep(cpu, cpu->running);
    while (ts_time_heap_earliest(cpu->timers) <= cpu->now)
        fire_timer(cpu, pop(cpu, cpu->timers));
    schedule(cpu);
}

static int compare_cpus(const void *a, const void *b)
{
    return TS_COMPARE(*(const guint *)a, *(const guint *)b);
}

static void add_tasks(Cpu *cpu, const TsLoad *load, guint cpu_number, GArray *tasks)
{
    guint place;
    if (!g_array_binary_search(load->cpus, &cpu_number, compare_cpus, &place))
        return;

    const guint n_tasks = load->tasks_per_cpu * load->cpus->len;
    for (guint i = 0; i < load->tasks_per_cpu; i++) {
        const guint number = place * load->tasks_per_cpu + i;
        char *name = n_tasks == 1 ? g_strdup(load->name) : g_strdup_printf("%s%u", load->name, number + 1);
        const Task task = {
            load, ts_synth_output_add_task(cpu->output, name, load->first_tid + number, load->priority),
            .phase = load->period / load->tasks_per_cpu * i};
        g_array_append_val(tasks, task);
    }
}

void ts_synth_run_cpu(const TsScenario *scenario, const char *folder, guint cpu_number, TsSynthCpu *totals)
{
    const guint32 seeds[] = {scenario->seed, cpu_number};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
    g_autoptr(GArray) tasks = TS_ARRAY_OF(Task);
    Cpu cpu = {ts_synth_output_open(scenario, folder, cpu_number, totals), random};

    for (guint i = 0; i < scenario->loads->len; i++)
        add_tasks(&cpu, &g_array_index(scenario->loads, TsLoad, i), cpu_number, tasks);
    cpu.tasks = (Task *)tasks->data;
    cpu.timers = ts_time_heap_new(tasks->len);
    cpu.ready = ts_time_heap_new(tasks->len);
    for (guint i = 0; i < tasks->len; i++)
        go_to_sleep(&cpu, &cpu.tasks[i]);

    for (gint64 step; !totals->failure && (step = time_to_next_step(&cpu)) <= scenario->duration - cpu.now;)
        advance(&cpu, step);
    ts_synth_output_close(cpu.output);
    g_free(cpu.timers);
    g_free(cpu.ready);
}
