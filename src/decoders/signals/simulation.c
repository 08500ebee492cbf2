/* The kernel's geometric series, taken as continuous: an average closes half of the distance to its target in
 * each half-life. That time passes on the CPU's PELT clock, which runs slow while the CPU is busy below full
 * speed and catches up when it idles (kernel/sched/pelt.h). */
#include "decoders/signals/simulation.h"

#include "decoders/scheduling/power.h"
#include "decoders/signals/analyzer.h"
#include "decoders/signals/curves.h"
#include "decoders/signals/polyline.h"
#include "decoders/signals/time-heap.h"
#include "decoders/signals/variants.h"

#include <glib/gi18n-lib.h>

#define PERIOD_NS (1024.0 * 1024.0)
#define TOLERANCE 0.125         /* of 1024; once for the curve's bend and once for points left out */
#define DELAY_TOLERANCE_NS 1000 /* of a clock's history */
#define SATURATED 1002.0        /* a CPU this full has no idle time to catch up in */
#define FIRST_FAIR_PRIO 100

typedef enum {
    UTIL,
    RUNNABLE,
    UTIL_RT,
    UTIL_DL,
    N_CPU_AVERAGES,
    N_TASK_AVERAGES = UTIL_RT
} AverageKind;

static const char *const average_names[] = {"util_avg", "runnable_avg", "util_avg_rt", "util_avg_dl"};

typedef struct {
    double value;
    int contributors; /* it tends to 1024 times this */
    TsPolyline line;
} Average;

typedef struct {
    gint64 time;
    double delay; /* of the PELT clock behind the trace's */
    double lost;  /* the part of the delay that is never caught up */
    TsPolyline delays;
    double capacity_share;
    double speed; /* of the clock while busy */
    const TsCounter *frequency;
    double top_frequency;
    guint next_frequency;
    Average averages[N_CPU_AVERAGES];
} Cpu;

typedef struct {
    gint64 time;
    double delay;      /* of its CPU at that time */
    Cpu *cpu;          /* NULL while it is not known */
    AverageKind klass; /* the CPU's average that its running counts in */
    gboolean has_started;
    Average averages[N_TASK_AVERAGES];
} Task;

typedef struct {
    const TsSchedule *schedule;
    TsSignalSet *set;
    const char *names[N_CPU_AVERAGES];
    double time_constant;
    Cpu *cpus;
    Task *tasks;
    gint64 end; /* of what the switches tell */
} Simulation;

static void open_averages(Simulation *sim, Average *averages, guint n, TsSubject subject)
{
    for (guint i = 0; i < n; i++) {
        TsSignal *signal = ts_signal_set_open(sim->set, subject, sim->names[i]);
        signal->is_simulated = TRUE;
        averages[i].line = (TsPolyline){signal->counter, TOLERANCE};
    }
}

static void plot(Average *averages, guint n, gint64 time)
{
    for (guint i = 0; i < n; i++)
        ts_polyline_add(&averages[i].line, time, averages[i].value);
}

static void decay(const Simulation *sim, Average *averages, guint n, double clock_ns)
{
    const double kept = exp(-MAX(clock_ns, 0) / sim->time_constant);
    for (guint i = 0; i < n; i++) {
        const double target = averages[i].contributors * TS_FULL_CAPACITY;
        const double distance = (averages[i].value - target) * kept;
        averages[i].value = fabs(distance) < 1e-6 ? target : target + distance;
    }
}

/* How far on the next point may lie, for a straight line to stay within the tolerance. */
static gint64 step_end(const Simulation *sim, const Average *averages, guint n, gint64 time, gint64 limit)
{
    double distance = 0;
    for (guint i = 0; i < n; i++)
        distance = MAX(distance, fabs(averages[i].value - averages[i].contributors * TS_FULL_CAPACITY));
    if (distance < TOLERANCE / 8)
        return limit;
    const double step = sim->time_constant * sqrt(8 * TOLERANCE / distance);
    return step < (double)(limit - time) ? time + (gint64)step + 1 : limit;
}

/* Takes up the frequency that holds now, and returns when it next changes. */
static gint64 follow_frequency(Cpu *cpu)
{
    const TsCounter *frequency = cpu->frequency;
    for (; frequency && cpu->next_frequency < frequency->n; cpu->next_frequency++) {
        if (frequency->times[cpu->next_frequency] > cpu->time)
            return frequency->times[cpu->next_frequency];
        if (frequency->values[cpu->next_frequency] > 0)
            cpu->speed = cpu->capacity_share * frequency->values[cpu->next_frequency] / cpu->top_frequency;
    }
    return G_MAXINT64;
}

static void plot_cpu(Cpu *cpu)
{
    plot(cpu->averages, N_CPU_AVERAGES, cpu->time);
    ts_polyline_add(&cpu->delays, cpu->time, cpu->delay);
}

static void catch_up(const Simulation *sim, Cpu *cpu)
{
    if (cpu->averages[UTIL].value + cpu->averages[UTIL_RT].value + cpu->averages[UTIL_DL].value >= SATURATED)
        cpu->lost = cpu->delay;
    decay(sim, cpu->averages, N_CPU_AVERAGES, cpu->delay - cpu->lost);
    cpu->delay = cpu->lost;
    plot_cpu(cpu);
}

static void advance_cpu(const Simulation *sim, Cpu *cpu, gint64 time)
{
    const Average *averages = cpu->averages;
    const gboolean is_busy =
        averages[UTIL].contributors + averages[UTIL_RT].contributors + averages[UTIL_DL].contributors > 0;
    if (cpu->time < time && !is_busy && cpu->delay > cpu->lost)
        catch_up(sim, cpu);
    while (cpu->time < time) {
        const gint64 change = follow_frequency(cpu);
        const gint64 end = step_end(sim, averages, N_CPU_AVERAGES, cpu->time, MIN(time, change));
        const double elapsed = (double)(end - cpu->time);
        const double counted = is_busy ? elapsed * cpu->speed : elapsed;
        decay(sim, cpu->averages, N_CPU_AVERAGES, counted);
        cpu->delay += elapsed - counted;
        cpu->time = end;
        plot_cpu(cpu);
    }
}

static double delay_at(const Cpu *cpu, gint64 time)
{
    if (!cpu)
        return 0;
    return time == cpu->time ? cpu->delay : ts_shape_at((TsShape){cpu->delays.counter, TRUE}, time);
}

/* The task's CPU is at `time` already. */
static void advance_task(const Simulation *sim, Task *task, gint64 time)
{
    /* If the CPU idles as the task goes to sleep, its clock jumps at once. A queued task is spared: its CPU
     * idles only after a migration that the trace does not show. */
    const gboolean is_queued = task->averages[RUNNABLE].contributors > 0;
    gboolean may_jump = task->delay > 0 && !is_queued;
    while (task->time < time) {
        const gint64 end =
            may_jump ? task->time + 1 : step_end(sim, task->averages, N_TASK_AVERAGES, task->time, time);
        const double delay = delay_at(task->cpu, end);
        const double added_delay = is_queued ? MAX(delay - task->delay, 0) : delay - task->delay;
        decay(sim, task->averages, N_TASK_AVERAGES, (double)(end - task->time) - added_delay);
        task->time = end;
        task->delay = delay;
        plot(task->averages, N_TASK_AVERAGES, end);
        may_jump = FALSE;
    }
}

/* Adds the task's present state to its CPU's targets, or with -1 takes it out. */
static void count_task(const Task *task, int sign)
{
    if (!task->cpu)
        return;
    task->cpu->averages[task->klass].contributors += sign * task->averages[UTIL].contributors;
    if (task->klass == UTIL)
        task->cpu->averages[RUNNABLE].contributors += sign * task->averages[RUNNABLE].contributors;
}

/* A fair task takes its history along when it changes run queue. */
static void attach_task(const Task *task, int sign)
{
    if (!task->cpu || task->klass != UTIL)
        return;
    for (guint i = 0; i < N_TASK_AVERAGES; i++) {
        Average *sum = &task->cpu->averages[i];
        sum->value = MAX(sum->value + sign * task->averages[i].value, 0);
    }
    plot_cpu(task->cpu);
}

/* The kernel's post_init_entity_util_avg(), with runnable_avg standing in for the load. */
static double first_util(const Cpu *cpu)
{
    const double util = cpu->averages[UTIL].value;
    const double half_of_spare = MAX(cpu->capacity_share * TS_FULL_CAPACITY - util, 0) / 2;
    return util < 1 ? half_of_spare
                    : MIN(half_of_spare, util * TS_FULL_CAPACITY / (cpu->averages[RUNNABLE].value + 1));
}

static void start_task(Simulation *sim, const TsTask *model, const Cpu *cpu, gint64 time)
{
    Task *task = &sim->tasks[model->index];
    open_averages(sim, task->averages, N_TASK_AVERAGES, ts_task_subject(model));
    if (cpu && model->birth > sim->schedule->begin)
        task->averages[UTIL].value = task->averages[RUNNABLE].value = first_util(cpu);
    task->has_started = TRUE;
    task->time = time;
    plot(task->averages, N_TASK_AVERAGES, time);
}

static AverageKind class_at(const TsTask *task, gint64 time)
{
    double prio = task->prio == TS_NO_PRIO ? NAN : task->prio;
    if (task->prios && task->prios->n > 0)
        prio = ts_counter_at(task->prios, MAX(time, task->prios->times[0]));
    if (prio < 0)
        return UTIL_DL;
    return prio < FIRST_FAIR_PRIO ? UTIL_RT : UTIL;
}

static void change_state(gpointer state, const TsTask *model, guint span, gint64 time)
{
    Simulation *sim = state;
    Task *task = &sim->tasks[model->index];
    const gboolean has_ended = span == model->states.n;
    const TsSpanValue value =
        has_ended ? (TsSpanValue){TS_SPAN_NONE, .ref = TS_NO_REF} : model->states.values[span];
    const gboolean is_running = ts_span_is_running(value) && !value.foreign;
    const gboolean is_queued = is_running || (ts_span_is_runnable(value) && !value.foreign);
    if (!task->has_started && !is_queued)
        return;

    Cpu *cpu = is_queued && value.ref < sim->schedule->n_cpus ? &sim->cpus[value.ref] : task->cpu;
    if (cpu)
        advance_cpu(sim, cpu, time);
    if (task->cpu)
        advance_cpu(sim, task->cpu, time);
    if (!task->has_started)
        start_task(sim, model, cpu, time);
    advance_task(sim, task, time);

    count_task(task, -1);
    const AverageKind klass = is_queued ? class_at(model, time) : task->klass;
    if (has_ended && time < sim->schedule->end)
        cpu = NULL;
    if (cpu != task->cpu || klass != task->klass) {
        attach_task(task, -1);
        task->cpu = cpu;
        task->klass = klass;
        task->delay = delay_at(cpu, time);
        attach_task(task, 1);
    }
    task->averages[UTIL].contributors = is_running;
    task->averages[RUNNABLE].contributors = is_queued;
    count_task(task, 1);
}

static void start_cpu(Simulation *sim, guint number, const TsSimulationSettings *settings,
                      const TsPower *frequencies)
{
    Cpu *cpu = &sim->cpus[number];
    cpu->time = sim->schedule->begin;
    cpu->capacity_share = settings->capacities ? settings->capacities[number] / TS_FULL_CAPACITY : 1;
    cpu->speed = cpu->capacity_share;
    cpu->frequency = frequencies->cpus[number];
    for (guint i = 0; cpu->frequency && i < cpu->frequency->n; i++)
        cpu->top_frequency = fmax(cpu->top_frequency, cpu->frequency->values[i]);
    cpu->delays = (TsPolyline){ts_counter_new(), DELAY_TOLERANCE_NS};
    cpu->delays.counter->end = G_MAXINT64;
    open_averages(sim, cpu->averages, N_CPU_AVERAGES, ts_cpu_subject(number));
    plot_cpu(cpu);
}

static gboolean is_known(TsSpanValue value)
{
    return value.kind != TS_SPAN_UNKNOWN;
}

static void cut_at(TsCounter *counter, gint64 end)
{
    counter->end = counter->times[counter->n - 1];
    if (counter->end <= end)
        return;
    const double value = ts_shape_at((TsShape){counter, TRUE}, end);
    counter->n = ts_counter_seek(counter, end);
    ts_counter_append(counter, end, value);
    ts_counter_append(counter, end, NAN);
}

/* Nothing is claimed where the schedule is not known, or for a class that never ran on the CPU. */
static void finish_signal(const Simulation *sim, TsSignal *signal)
{
    const TsSubject *subject = &signal->subject;
    const TsSpans *spans = subject->task != TS_NO_TASK ? &sim->schedule->tasks[subject->task]->states
                                                       : &sim->schedule->cpus[subject->cpu];
    TsCounter *counter = signal->counter;
    gboolean has_run = signal->name == sim->names[UTIL] || signal->name == sim->names[RUNNABLE];
    for (guint i = 0; i < counter->n && !has_run; i++)
        has_run = counter->values[i] >= 1;
    if (!has_run) {
        counter->n = 0;
        return;
    }
    cut_at(counter, sim->end);
    for (guint i = ts_spans_seek(spans, counter->times[0]); i < spans->n; i++) {
        if (!is_known(spans->values[i]) && spans->times[i + 1] > MAX(spans->times[i], counter->times[0])) {
            counter->end = spans->times[spans->n];
            signal->counter = ts_shape_mask((TsShape){counter, TRUE}, spans, is_known);
            ts_counter_free(counter);
            return;
        }
    }
}

static void add_notes(TsSignalSet *set, const TsSimulationSettings *settings, const TsPower *frequencies)
{
    g_ptr_array_add(set->notes,
                    g_strdup_printf(_("Simulated curves come from the switches alone, with a half-life of "
                                      "%u ms. Tasks older than the trace start at 0."),
                                    settings->half_life));
    if (frequencies->highest > 0)
        g_ptr_array_add(set->notes,
                        g_strdup(_("The highest frequency seen on a CPU is taken as its full speed.")));
    if (!settings->capacities)
        g_ptr_array_add(set->notes,
                        g_strdup(_("The trace gives no CPU capacities, so all are taken as 1024.")));
}

static gboolean simulate(Simulation *sim, const TsSimulationSettings *settings, const TsPower *frequencies,
                         GCancellable *cancellable)
{
    const TsSchedule *schedule = sim->schedule;
    for (guint i = 0; i < N_CPU_AVERAGES; i++)
        sim->names[i] = ts_signal_set_intern(sim->set, ts_text_of(average_names[i]));
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        start_cpu(sim, cpu, settings, frequencies);
    const gboolean is_done = ts_walk_task_states(schedule, change_state, sim, cancellable);
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++) {
        advance_cpu(sim, &sim->cpus[cpu], schedule->end);
        ts_counter_free(sim->cpus[cpu].delays.counter);
    }
    for (guint i = 0; is_done && i < sim->set->signals->len; i++)
        finish_signal(sim, sim->set->signals->pdata[i]);
    add_notes(sim->set, settings, frequencies);
    return is_done;
}

static TsSignalSet *build(TsTrace *trace, gconstpointer data, GCancellable *cancellable)
{
    const TsSimulationSettings *settings = data;
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_autoptr(TsSignalSet) set = ts_signal_set_new();
    if (schedule->evidence & TS_HAS_SWITCHES) {
        const TsPower *frequencies = ts_frequencies(trace, cancellable);
        g_autofree Cpu *cpus = g_new0(Cpu, schedule->n_cpus);
        g_autofree Task *tasks = g_new0(Task, schedule->n_tasks);
        Simulation sim = {schedule, set,   .time_constant = settings->half_life * PERIOD_NS / G_LN2,
                          cpus,     tasks, ts_kernel_events_end(ts_trace_store(trace))};
        if (!frequencies || !simulate(&sim, settings, frequencies, cancellable))
            return NULL;
    }
    ts_signal_set_close(set, schedule);
    return g_steal_pointer(&set);
}

const TsSignalSet *ts_simulated_signals(TsTrace *trace, const TsSimulationSettings *settings,
                                        GCancellable *cancellable)
{
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "simulated %u", settings->half_life);
    for (guint cpu = 0; settings->capacities && cpu < ts_trace_schedule(trace)->n_cpus; cpu++)
        g_string_append_printf(key, " %u", settings->capacities[cpu]);
    return ts_signal_variant(trace, key->str, build, settings, cancellable);
}

gboolean ts_can_simulate(TsTrace *trace, TsSubject subject, const char *name)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const guint n = subject.task != TS_NO_TASK       ? N_TASK_AVERAGES
                    : subject.cpu < schedule->n_cpus ? N_CPU_AVERAGES
                                                     : 0;
    for (guint i = 0; i < n; i++) {
        if (g_str_equal(name, average_names[i]))
            return (schedule->evidence & TS_HAS_SWITCHES) != 0;
    }
    return FALSE;
}
