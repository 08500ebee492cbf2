/* Time passes for an average on its CPU's PELT clock, which runs slow while the CPU is busy below full speed
 * and catches up when it idles (kernel/sched/pelt.h). Before Linux 5.1 the clock kept its pace and the speed
 * scaled what running adds, so no task rose above its CPU's capacity. */
#include "analyses/pelt/simulation.h"

#include "analyses/pelt/simulation-doubt.h"
#include "analyses/pelt/speeds.h"
#include "analyses/pelt/suspends.h"
#include "analyses/throttling/throttle-walk.h"
#include "model/schedule/kernel-age.h"
#include "model/tracks/polyline.h"
#include "model/tracks/shapes.h"

#include <glib/gi18n-lib.h>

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

/* Those of one task or CPU. */
typedef struct {
    gint64 time;
    guint n;
    Average items[N_CPU_AVERAGES];
    TsDoubt doubt;
} Averages;

/* What holds for a CPU over some time. */
typedef struct {
    gint64 end;
    double speed;
    gboolean is_speed_lost;
    gboolean is_unseen;
    gboolean is_suspended;
} Conditions;

typedef struct {
    guint number;
    double delay; /* of the PELT clock behind the trace's */
    double lost;  /* the part of the delay that is never caught up */
    TsPolyline delays;
    double capacity_share;
    const TsCounter *speeds;
    guint next_unseen; /* the first of its spans that is unknown and not yet passed */
    Conditions conditions;
    Averages averages;
} Cpu;

typedef struct {
    double delay;      /* of its CPU at the time of its averages */
    Cpu *cpu;          /* NULL while it is not known */
    AverageKind klass; /* the CPU's average that its running counts in */
    gboolean has_started;
    gboolean is_unseen;
    Averages averages;
} Task;

typedef struct {
    const TsSchedule *schedule;
    const TsThrottles *throttles;
    TsSignalSet *set;
    const char *names[N_CPU_AVERAGES];
    double time_constant;
    gboolean scales_time; /* else it scales what running adds */
    GArray *suspends;     /* TsGap */
    Cpu *cpus;
    Task *tasks;
} Simulation;

static void open_averages(Simulation *sim, Averages *averages, guint n, TsSubject subject, gint64 time)
{
    averages->time = time;
    averages->n = n;
    for (guint i = 0; i < n; i++) {
        TsSignal *signal = ts_signal_set_open(sim->set, subject, sim->names[i]);
        signal->is_simulated = TRUE;
        averages->items[i].line = (TsPolyline){signal->counter, TS_PELT_TOLERANCE};
    }
}

static inline void plot(Averages *averages)
{
    for (guint i = 0; i < averages->n; i++)
        ts_polyline_add(&averages->items[i].line, averages->time, averages->items[i].value);
    ts_doubt_note(&averages->doubt, averages->time);
}

/* `scale` is what one contributor tends to. */
static inline void decay(const Simulation *sim, Averages *averages, double scale, double clock_ns)
{
    const double kept = exp(-MAX(clock_ns, 0) / sim->time_constant);
    for (Average *average = averages->items; average < averages->items + averages->n; average++) {
        const double target = average->contributors * scale;
        const double distance = (average->value - target) * kept;
        average->value = fabs(distance) < 1e-6 ? target : target + distance;
    }
    ts_doubt_decay(&averages->doubt, kept);
}

static inline gint64 step_end(const Simulation *sim, const Averages *averages, double scale, gint64 limit)
{
    const TsDoubt *doubt = &averages->doubt;
    double distance = !doubt->is_growing && doubt->error > TS_BEARABLE_ERROR ? doubt->error : 0;
    for (const Average *average = averages->items; average < averages->items + averages->n; average++)
        distance = MAX(distance, fabs(average->value - average->contributors * scale));
    return ts_pelt_step_end(sim->time_constant, distance, averages->time, limit);
}

static double scale_at(const Simulation *sim, const Conditions *conditions)
{
    return sim->scales_time ? TS_FULL_CAPACITY : TS_FULL_CAPACITY * conditions->speed;
}

/* Fills in the speed, and ends the conditions where that changes. */
static void find_speed(const Cpu *cpu, gint64 time, Conditions *conditions)
{
    const guint next = cpu->speeds->n == 1 ? 1 : ts_counter_seek(cpu->speeds, time + 1);
    const double speed = cpu->speeds->values[MAX(next, 1) - 1];
    conditions->is_speed_lost = isnan(speed);
    conditions->speed = isnan(speed) ? cpu->capacity_share : speed;
    if (next < cpu->speeds->n)
        conditions->end = MIN(conditions->end, cpu->speeds->times[next]);
}

static void find_suspend(const Simulation *sim, gint64 time, Conditions *conditions)
{
    const TsGap *suspend = ts_next_suspend(sim->suspends, time);
    if (!suspend)
        return;
    conditions->is_suspended = suspend->begin <= time;
    conditions->end = MIN(conditions->end, conditions->is_suspended ? suspend->end : suspend->begin);
}

/* Not knowing who had a CPU before its first switch is no gap: averages older than the trace start at 0. */
static inline gboolean hides_history(const Simulation *sim, const TsSpans *spans, guint span, guint cpu)
{
    const gint64 begin = spans->times[span];
    const gint64 end = spans->times[span + 1];
    if (spans->values[span].kind != TS_SPAN_UNKNOWN || end == begin)
        return FALSE;
    const gint64 memory = (gint64)(sim->time_constant * log(TS_FULL_CAPACITY / TS_BEARABLE_ERROR));
    return begin > sim->schedule->begin ||
           ts_coverage_first_unseen(sim->schedule->coverage, cpu, end - MIN(memory, end - begin), end) !=
               TS_NO_TIME;
}

static void find_unseen(const Simulation *sim, Cpu *cpu, gint64 time, Conditions *conditions)
{
    const TsSpans *spans = &sim->schedule->cpus[cpu->number];
    while (cpu->next_unseen < spans->n && (spans->times[cpu->next_unseen + 1] <= time ||
                                           !hides_history(sim, spans, cpu->next_unseen, cpu->number)))
        cpu->next_unseen++;
    if (cpu->next_unseen == spans->n)
        return;
    conditions->is_unseen = spans->times[cpu->next_unseen] <= time;
    conditions->end = MIN(conditions->end, spans->times[cpu->next_unseen + conditions->is_unseen]);
}

static void follow_conditions(const Simulation *sim, Cpu *cpu)
{
    const gint64 time = cpu->averages.time;
    if (time < cpu->conditions.end)
        return;
    cpu->conditions = (Conditions){.end = G_MAXINT64};
    find_speed(cpu, time, &cpu->conditions);
    find_suspend(sim, time, &cpu->conditions);
    find_unseen(sim, cpu, time, &cpu->conditions);
}

static void plot_cpu(Cpu *cpu)
{
    plot(&cpu->averages);
    ts_polyline_add(&cpu->delays, cpu->averages.time, cpu->delay);
}

static void catch_up(const Simulation *sim, Cpu *cpu)
{
    const Average *items = cpu->averages.items;
    if (items[UTIL].value + items[UTIL_RT].value + items[UTIL_DL].value >= SATURATED)
        cpu->lost = cpu->delay;
    decay(sim, &cpu->averages, TS_FULL_CAPACITY, cpu->delay - cpu->lost);
    cpu->delay = cpu->lost;
    plot_cpu(cpu);
}

static void advance_cpu(const Simulation *sim, Cpu *cpu, gint64 time)
{
    Averages *averages = &cpu->averages;
    const Conditions *conditions = &cpu->conditions;
    const Average *items = averages->items;
    const gboolean is_busy =
        items[UTIL].contributors + items[UTIL_RT].contributors + items[UTIL_DL].contributors > 0;
    if (averages->time < time && !is_busy && cpu->delay > cpu->lost)
        catch_up(sim, cpu);
    while (averages->time < time) {
        follow_conditions(sim, cpu);
        averages->doubt.is_growing = conditions->is_unseen || (is_busy && conditions->is_speed_lost);
        ts_doubt_note(&averages->doubt, averages->time);
        const double scale = scale_at(sim, conditions);
        const gint64 limit = MIN(time, conditions->end);
        const gint64 end = conditions->is_suspended ? limit : step_end(sim, averages, scale, limit);
        const double elapsed = (double)(end - averages->time);
        const double pace = conditions->is_suspended ? 0 : is_busy && sim->scales_time ? conditions->speed : 1;
        decay(sim, averages, scale, elapsed * pace);
        cpu->delay += elapsed * (1 - pace);
        cpu->lost += conditions->is_suspended ? elapsed : 0;
        averages->time = end;
        plot_cpu(cpu);
    }
}

static double delay_at(const Cpu *cpu, gint64 time)
{
    if (!cpu)
        return 0;
    return time == cpu->averages.time ? cpu->delay : ts_shape_at((TsShape){cpu->delays.counter, TRUE}, time);
}

/* The task's CPU is at `time` already. */
static void advance_task(const Simulation *sim, Task *task, gint64 time)
{
    Averages *averages = &task->averages;
    /* If the CPU idles as the task goes to sleep, its clock jumps at once. A queued task is spared: its CPU
     * idles only after a migration that the trace does not show. */
    const gboolean is_queued = averages->items[RUNNABLE].contributors > 0;
    gboolean may_jump = task->delay > 0 && !is_queued;
    while (averages->time < time) {
        Conditions conditions = {.end = time, .speed = 1};
        if (task->cpu && is_queued)
            find_speed(task->cpu, averages->time, &conditions);
        find_suspend(sim, averages->time, &conditions);
        averages->doubt.is_growing = task->is_unseen || conditions.is_speed_lost;
        ts_doubt_note(&averages->doubt, averages->time);
        const double scale = scale_at(sim, &conditions);
        const gint64 end = conditions.is_suspended ? conditions.end
                           : may_jump              ? averages->time + 1
                                                   : step_end(sim, averages, scale, conditions.end);
        const double delay = delay_at(task->cpu, end);
        const double added_delay = is_queued ? MAX(delay - task->delay, 0) : delay - task->delay;
        decay(sim, averages, scale, conditions.is_suspended ? 0 : (double)(end - averages->time) - added_delay);
        averages->time = end;
        task->delay = delay;
        plot(averages);
        may_jump = FALSE;
    }
}

/* Adds the task's present state to its CPU's targets, or with -1 takes it out. */
static void count_task(const Task *task, int sign)
{
    if (!task->cpu)
        return;
    task->cpu->averages.items[task->klass].contributors += sign * task->averages.items[UTIL].contributors;
    if (task->klass == UTIL)
        task->cpu->averages.items[RUNNABLE].contributors += sign * task->averages.items[RUNNABLE].contributors;
}

/* A fair task takes its history along when it changes run queue. */
static void attach_task(const Task *task, int sign)
{
    if (!task->cpu || task->klass != UTIL)
        return;
    for (guint i = 0; i < N_TASK_AVERAGES; i++) {
        Average *sum = &task->cpu->averages.items[i];
        sum->value = MAX(sum->value + sign * task->averages.items[i].value, 0);
    }
    if (sign > 0)
        task->cpu->averages.doubt.error += task->averages.doubt.error;
    plot_cpu(task->cpu);
}

/* The kernel's post_init_entity_util_avg(), with runnable_avg standing in for the load. */
static double first_util(const Cpu *cpu)
{
    const double util = cpu->averages.items[UTIL].value;
    const double half_of_spare = MAX(cpu->capacity_share * TS_FULL_CAPACITY - util, 0) / 2;
    return util < 1 ? half_of_spare
                    : MIN(half_of_spare, util * TS_FULL_CAPACITY / (cpu->averages.items[RUNNABLE].value + 1));
}

static void start_task(Simulation *sim, const TsTask *model, const Cpu *cpu, gint64 time)
{
    Task *task = &sim->tasks[model->index];
    Averages *averages = &task->averages;
    open_averages(sim, averages, N_TASK_AVERAGES, ts_task_subject(model), time);
    if (cpu && model->birth > sim->schedule->begin) {
        averages->items[UTIL].value = averages->items[RUNNABLE].value = first_util(cpu);
        averages->doubt.error += cpu->averages.doubt.error / 2;
    }
    task->has_started = TRUE;
    plot(averages);
}

/* Before its first known run or wait, a task has no average but may gather doubt. */
static void pass_early_span(const Simulation *sim, const TsTask *model, guint span)
{
    const TsSpans *states = &model->states;
    TsDoubt *doubt = &sim->tasks[model->index].averages.doubt;
    const gint64 end = states->times[span + 1];
    doubt->is_growing = hides_history(sim, states, span, TS_NO_CPU);
    ts_doubt_decay(doubt, exp((double)(states->times[span] - end) / sim->time_constant));
    doubt->is_growing = FALSE;
}

/* An unseen task may leave its CPU with its average, and brings its doubt when it is seen again. */
static void set_unseen(const Simulation *sim, Task *task, gboolean is_unseen, gint64 time)
{
    Conditions conditions = {.end = G_MAXINT64};
    if (is_unseen == task->is_unseen)
        return;
    find_suspend(sim, time, &conditions);
    task->is_unseen = is_unseen;
    if (!task->cpu || task->klass != UTIL || conditions.is_suspended)
        return;
    task->cpu->averages.doubt.error +=
        is_unseen ? task->averages.items[UTIL].value : task->averages.doubt.error;
}

static AverageKind class_at(const TsTask *task, gint64 time)
{
    const int prio = ts_task_linux_prio_at(task, time);
    if (prio == TS_NO_PRIO)
        return UTIL;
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
    if (!task->has_started && !is_queued) {
        if (!has_ended)
            pass_early_span(sim, model, span);
        return;
    }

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
    set_unseen(sim, task, !has_ended && hides_history(sim, &model->states, span, TS_NO_CPU), time);
    task->averages.items[UTIL].contributors = is_running;
    task->averages.items[RUNNABLE].contributors =
        is_queued && ts_throttles_of(sim->throttles, model->index, (TsRange){time, time + 1}).n == 0;
    count_task(task, 1);
}

static void start_cpu(Simulation *sim, guint number, const TsSignalSettings *settings, const TsSpeeds *speeds)
{
    Cpu *cpu = &sim->cpus[number];
    *cpu = (Cpu){
        .number = number,
        .delays = {ts_counter_new(), DELAY_TOLERANCE_NS},
        .capacity_share = settings->capacities ? settings->capacities[number] / TS_FULL_CAPACITY : 1,
        .speeds = speeds->cpus->pdata[number],
        .conditions.end = G_MININT64,
    };
    cpu->delays.counter->end = G_MAXINT64;
    open_averages(sim, &cpu->averages, N_CPU_AVERAGES, ts_cpu_subject(number), sim->schedule->begin);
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

static void keep_known(TsSignal *signal, const TsSpans *spans)
{
    TsCounter *counter = signal->counter;
    for (guint i = counter->n ? ts_spans_seek(spans, counter->times[0]) : spans->n; i < spans->n; i++) {
        if (!is_known(spans->values[i]) && spans->times[i + 1] > MAX(spans->times[i], counter->times[0])) {
            counter->end = spans->times[spans->n];
            signal->counter = ts_shape_mask((TsShape){counter, TRUE}, spans, is_known);
            ts_counter_free(counter);
            return;
        }
    }
}

/* Nothing is claimed where the schedule is not known or still in doubt, or for a class that never ran on the
 * CPU. */
static void finish_signal(const Simulation *sim, TsSignal *signal)
{
    const TsSubject subject = signal->subject;
    const Averages *averages =
        subject.task != TS_NO_TASK ? &sim->tasks[subject.task].averages : &sim->cpus[subject.cpu].averages;
    TsCounter *counter = signal->counter;
    gboolean has_run = signal->name == sim->names[UTIL] || signal->name == sim->names[RUNNABLE];
    for (guint i = 0; i < counter->n && !has_run; i++)
        has_run = counter->values[i] >= 1;
    if (!has_run) {
        counter->n = 0;
        return;
    }
    cut_at(counter, sim->schedule->kernel_end);
    keep_known(signal, ts_subject_spans(sim->schedule, subject));
    keep_known(signal, &averages->doubt.trust);
}

G_GNUC_PRINTF(2, 3) static void add_note(TsSignalSet *set, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(set->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void add_notes(const Simulation *sim, const TsSignalSettings *settings, const TsSpeeds *speeds)
{
    const TsSchedule *schedule = sim->schedule;
    add_note(sim->set,
             _("Simulated curves come from the switches alone, with a half-life of %u ms. Tasks older than the "
               "trace start at 0."),
             settings->half_life);
    if (speeds->has_guessed_top)
        add_note(sim->set, _("The highest frequency or limit that was seen is taken as full speed."));
    if (!settings->capacities)
        add_note(sim->set, _("The trace gives no CPU capacities, so all are taken as 1024."));
    if (!sim->scales_time && (settings->capacities || speeds->has_guessed_top))
        add_note(sim->set, _("As in kernels before 5.1, no task rises above its CPU's capacity."));
    if (ts_coverage_first_unseen(schedule->coverage, TS_NO_CPU, schedule->begin, schedule->end) != TS_NO_TIME)
        add_note(sim->set,
                 _("A simulated curve is left out for as long as it depends on what the trace missed."));
}

static gboolean simulate(Simulation *sim, const TsSignalSettings *settings, const TsSpeeds *speeds,
                         GCancellable *cancellable)
{
    const TsSchedule *schedule = sim->schedule;
    for (guint i = 0; i < N_CPU_AVERAGES; i++)
        sim->names[i] = ts_signal_set_intern(sim->set, ts_text_of(average_names[i]));
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        start_cpu(sim, cpu, settings, speeds);
    const gboolean is_done =
        ts_walk_states_and_throttles(schedule, sim->throttles, change_state, sim, cancellable);
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++) {
        advance_cpu(sim, &sim->cpus[cpu], schedule->end);
        ts_spans_close(&sim->cpus[cpu].averages.doubt.trust, schedule->end);
        ts_counter_free(sim->cpus[cpu].delays.counter);
    }
    for (Task *task = sim->tasks; task < sim->tasks + schedule->n_tasks; task++)
        ts_spans_close(&task->averages.doubt.trust, task->averages.time);
    for (guint i = 0; is_done && i < sim->set->signals->len; i++)
        finish_signal(sim, sim->set->signals->pdata[i]);
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        ts_spans_clear(&sim->cpus[cpu].averages.doubt.trust);
    for (guint task = 0; task < schedule->n_tasks; task++)
        ts_spans_clear(&sim->tasks[task].averages.doubt.trust);
    add_notes(sim, settings, speeds);
    return is_done;
}

/* Text seldom names its release, but only old Android kernels have these events. */
static gboolean is_before_5_1(const TsStore *store)
{
    const TsKernelAge age = ts_kernel_age(store, "5.1");
    if (age != TS_KERNEL_NOT_TOLD)
        return age == TS_KERNEL_BEFORE;
    return ts_store_has_event(store, "sched_load_avg_task|sched_load_avg_cpu|sched_contrib_scale_f");
}

static gboolean fill_set(TsSignalSet *set, TsTrace *trace, const TsSignalSettings *settings,
                         GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_autoptr(TsSpeeds) speeds = ts_speeds_new(trace, settings->capacities, cancellable);
    const TsThrottles *throttles = ts_throttles(trace, cancellable);
    if (!speeds || !throttles)
        return FALSE;
    if (ts_simulation_needs_capacities(trace, settings, NULL)) {
        add_note(set, _("Nothing is simulated: the CPUs are unequal, and the trace does not tell their "
                        "capacities. Give them as “CPU capacities” (--capacity), one for each CPU, from "
                        "/sys/devices/system/cpu/cpu*/cpu_capacity."));
        return TRUE;
    }
    g_autoptr(GArray) suspends = ts_list_suspends(schedule);
    g_autofree Cpu *cpus = g_new0(Cpu, schedule->n_cpus);
    g_autofree Task *tasks = g_new0(Task, schedule->n_tasks);
    Simulation sim = {.schedule = schedule,
                      .throttles = throttles,
                      .set = set,
                      .time_constant = ts_pelt_time_constant(settings->half_life),
                      .scales_time = !is_before_5_1(ts_trace_store(trace)),
                      .suspends = suspends,
                      .cpus = cpus,
                      .tasks = tasks};
    return simulate(&sim, settings, speeds, cancellable);
}

static gpointer build(TsTrace *trace, gconstpointer settings, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_autoptr(TsSignalSet) set = ts_signal_set_new();
    if (schedule->evidence & TS_HAS_SWITCHES && !fill_set(set, trace, settings, cancellable))
        return NULL;
    ts_signal_set_close(set, schedule);
    return g_steal_pointer(&set);
}

gboolean ts_simulation_needs_capacities(TsTrace *trace, const TsSignalSettings *settings,
                                        GCancellable *cancellable)
{
    return !settings->capacities && ts_trace_schedule(trace)->evidence & TS_HAS_SWITCHES &&
           ts_shows_unequal_cpus(trace, cancellable);
}

const TsSignalSet *ts_simulated_signals(TsTrace *trace, const TsSignalSettings *settings,
                                        GCancellable *cancellable)
{
    static const TsKeyedLayerType layer = {build, (GDestroyNotify)ts_signal_set_free};
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "%u", settings->half_life);
    for (guint cpu = 0; settings->capacities && cpu < ts_trace_schedule(trace)->n_cpus; cpu++)
        g_string_append_printf(key, " %u", settings->capacities[cpu]);
    return ts_trace_keyed_layer(trace, &layer, key->str, settings, cancellable);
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
