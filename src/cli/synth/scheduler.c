/* A preemptive scheduler with fixed priorities. Equals run in the order they became ready. */
#include "cli/synth/scheduler.h"

#include "base/ordering.h"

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
    gint64 key;
    guint64 turn;
    Task *task;
} Entry;

typedef struct {
    Entry *entries;
    guint size;
} Heap;

typedef struct {
    TsSynthOutput *output;
    GRand *random;
    Heap timers; /* by time */
    Heap ready;  /* by priority; without the running task */
    guint64 next_turn;
    gint64 now;
    Task *running;
    gint64 slice_end;
} Cpu;

static inline gboolean precedes(const Entry *a, const Entry *b)
{
    return a->key < b->key || (a->key == b->key && a->turn < b->turn);
}

static void push(Heap *heap, Entry entry)
{
    guint at = heap->size++;
    for (; at > 0 && precedes(&entry, &heap->entries[(at - 1) / 2]); at = (at - 1) / 2)
        heap->entries[at] = heap->entries[(at - 1) / 2];
    heap->entries[at] = entry;
}

static Task *pop(Heap *heap)
{
    Entry *entries = heap->entries;
    Task *first = entries[0].task;
    const Entry last = entries[--heap->size];
    guint at = 0;

    for (guint child = 1; child < heap->size; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->size && precedes(&entries[child + 1], &entries[child]);
        if (!precedes(&entries[child], &last))
            break;
        entries[at] = entries[child];
    }
    entries[at] = last;
    return first;
}

static gint64 first_key(const Heap *heap)
{
    return heap->size ? heap->entries[0].key : G_MAXINT64;
}

static gint64 draw(Cpu *cpu, TsRange range)
{
    return range.begin == range.end
               ? range.begin
               : range.begin + (gint64)(g_rand_double(cpu->random) * (range.end - range.begin));
}

static void set_timer(Cpu *cpu, Task *task, gint64 time)
{
    push(&cpu->timers, (Entry){MAX(time, cpu->now), cpu->next_turn++, task});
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
    return cpu->now >= cpu->slice_end && first_key(&cpu->ready) == cpu->running->load->priority;
}

static void schedule(Cpu *cpu)
{
    Task *prev = cpu->running;
    const gboolean sleeps = prev && prev->state == TASK_ASLEEP;

    if (prev && !sleeps) {
        if (is_slice_over(cpu))
            prev->turn = cpu->next_turn++;
        else if (first_key(&cpu->ready) >= prev->load->priority)
            return;
        push(&cpu->ready, (Entry){prev->load->priority, prev->turn, prev});
    }
    Task *next = cpu->running = cpu->ready.size ? pop(&cpu->ready) : NULL;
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
    push(&cpu->ready, (Entry){load->priority, task->turn, task});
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
    gint64 step = first_key(&cpu->timers) - cpu->now;
    if (cpu->running)
        step = MIN(step, cpu->running->work_left);
    if (cpu->running && first_key(&cpu->ready) == cpu->running->load->priority)
        step = MIN(step, cpu->slice_end - cpu->now);
    return step;
}

static void advance(Cpu *cpu, gint64 step)
{
    cpu->now += step;
    if (cpu->running && (cpu->running->work_left -= step) == 0)
        go_to_sleep(cpu, cpu->running);
    while (first_key(&cpu->timers) <= cpu->now)
        fire_timer(cpu, pop(&cpu->timers));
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
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(Task));
    Cpu cpu = {ts_synth_output_open(scenario, folder, cpu_number, totals), random};

    for (guint i = 0; i < scenario->loads->len; i++)
        add_tasks(&cpu, &g_array_index(scenario->loads, TsLoad, i), cpu_number, tasks);
    cpu.timers.entries = g_new(Entry, tasks->len);
    cpu.ready.entries = g_new(Entry, tasks->len);
    for (guint i = 0; i < tasks->len; i++)
        go_to_sleep(&cpu, &g_array_index(tasks, Task, i));

    for (gint64 step; !totals->failure && (step = time_to_next_step(&cpu)) <= scenario->duration - cpu.now;)
        advance(&cpu, step);
    ts_synth_output_close(cpu.output);
    g_free(cpu.timers.entries);
    g_free(cpu.ready.entries);
}
