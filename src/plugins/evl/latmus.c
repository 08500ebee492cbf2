/* latmus's worst sample, and what took most of it. A sample lasts from a timer's ideal date until a handler or
 * a thread reads the clock, so a preemption after the thread's switch-in still counts. */
#include "evl.h"

enum {
    COMM_LENGTH = 15,
    ROUNDING_NS = 2000,
    /* From the interrupt, which EVL asks for early, to the sample's start as its peak's time gives it. */
    MAX_LEAD_NS = 20000,
};

typedef enum {
    STEP_PULSE, /* latmus's timer is programmed */
    STEP_INTERRUPT,
    STEP_INTERRUPT_EXIT,
    STEP_EXPIRY,
    STEP_SWITCH,
} StepKind;

typedef struct {
    StepKind kind;
    gint64 time;
    gint32 tid;  /* that logged it */
    gint64 date; /* of a pulse */
    gint32 prev; /* of a switch, like the next two */
    gint32 next;
    gboolean is_preemption;
} Step;

typedef struct {
    TsPluginTrace *trace;
    gint64 ns; /* or 0 */
    gint64 logged;
    gint32 cpu;
    gint32 tid;
    GArray *steps;           /* Step: those of its CPU, until it was logged */
    GHashTable *timer_names; /* cut as a task's name is */
    gboolean has_switches;
    gboolean has_exits;
} Peak;

/* What a stretch of the sample went to, besides the tid of another thread. */
enum {
    PART_UNKNOWN = -1,
    PART_LATE = -2,
    PART_INTERRUPTS = -3,
    PART_OWN = -4,
    PART_WAKING = -5,
};

static void on_peak(void *state, const TsPluginEvent *event)
{
    static const TsPluginLane lane = {"evl-peaks", N_("Latency peaks"), TS_PLUGIN_LANE_INSTANTS};
    Peak *peak = state;
    const TsPluginField *us = &event->fields[1];
    const double printed = us->kind == TS_PLUGIN_REAL ? us->real * NS_PER_US + 0.5 : 0;
    const gint64 ns = integer_of(event, 0, printed > 0 && printed < G_MAXINT32 ? (gint64)printed : 0);
    if (ns <= 0 || ns > G_MAXINT32 || event->time < 0 || event->cpu == NO_ID)
        return;
    host->add_mark(peak->trace, &lane, (TsPluginPlace){event->time, event->time, NO_ID, event->cpu},
                   duration_text(ns).text, 0);
    if (ns < peak->ns)
        return;
    peak->ns = ns;
    peak->logged = event->time;
    peak->cpu = event->cpu;
    peak->tid = event->tid;
}

static void add_step(Peak *peak, const TsPluginEvent *event, Step step)
{
    step.time = event->time;
    step.tid = event->tid;
    if (event->cpu == peak->cpu && event->time <= peak->logged)
        g_array_append_val(peak->steps, step);
}

static void on_shot(void *state, const TsPluginEvent *event)
{
    Peak *peak = state;
    const TsPluginField *name = &event->fields[0];
    if (field_starts_with(name, "latmus"))
        add_step(peak, event, (Step){.kind = STEP_PULSE, .date = date_of_shot(event)});
    else if (!peak->has_switches)
        g_hash_table_add(peak->timer_names, g_strndup(name->bytes, MIN(name->length, COMM_LENGTH)));
}

static void on_interrupt(void *state, const TsPluginEvent *event)
{
    add_step(state, event, (Step){.kind = STEP_INTERRUPT});
}

static void on_interrupt_exit(void *state, const TsPluginEvent *event)
{
    add_step(state, event, (Step){.kind = STEP_INTERRUPT_EXIT});
}

static void on_expiry(void *state, const TsPluginEvent *event)
{
    add_step(state, event, (Step){.kind = STEP_EXPIRY});
}

static void on_switch(void *state, const TsPluginEvent *event)
{
    const Step step = {
        .kind = STEP_SWITCH,
        .prev = identify(NULL, event, 0),
        .next = identify(NULL, event, 1),
        .is_preemption = (integer_of(event, 2, 0) & STATE_READY) != 0,
    };
    add_step(state, event, step);
}

static const Step *step_at(const Peak *peak, guint i)
{
    return &g_array_index(peak->steps, Step, i);
}

/* The last date of latmus's timer that leaves room for the sample; else NO_TIME. */
static gint64 find_pulse(const Peak *peak)
{
    for (guint i = peak->steps->len; i-- > 0;) {
        const Step *step = step_at(peak, i);
        if (step->kind == STEP_PULSE && step->date >= 0 && step->date - ROUNDING_NS <= peak->logged - peak->ns)
            return step->date;
    }
    return NO_TIME;
}

/* The peak is logged just after the sample's end, unless the thread is preempted in between. */
static gint64 find_end(const Peak *peak)
{
    const gint64 pulse = find_pulse(peak);
    gint64 end = peak->logged;
    for (guint i = peak->steps->len; pulse != NO_TIME && i-- > 0 && step_at(peak, i)->time >= pulse;) {
        const Step *step = step_at(peak, i);
        if (step->kind != STEP_SWITCH || step->prev != peak->tid)
            continue;
        /* It has waited since, so the sample is of a later pulse, which had no shot of its own. */
        if (!step->is_preemption)
            return peak->logged;
        if (step->time - pulse >= peak->ns)
            end = step->time;
    }
    return end;
}

/* The first sign of an interrupt that can be the timer's; else NULL. */
static const Step *find_firing(const Peak *peak, TsPluginPlace sample)
{
    const gint64 earliest = MAX(find_pulse(peak), sample.begin - MAX_LEAD_NS) - ROUNDING_NS;
    for (guint i = 0; i < peak->steps->len; i++) {
        const Step *step = step_at(peak, i);
        if (step->time >= earliest && (step->kind == STEP_INTERRUPT || step->kind == STEP_EXPIRY))
            return step;
    }
    return NULL;
}

/* Without switches, only the task column tells who ran, and it names a task of Linux too, which could not hold
 * up latmus. A thread of EVL shows itself by a timer that bears its name. */
static gint32 infer_part(const Peak *peak, const Step *step)
{
    const char *name = step->tid > 0 ? host->task_name(peak->trace, step->tid, step->time) : NULL;
    return name && step->tid != peak->tid && g_hash_table_contains(peak->timer_names, name) ? step->tid
                                                                                            : PART_UNKNOWN;
}

static gint32 part_of_owner(const Peak *peak, gint32 owner)
{
    if (owner <= 0)
        return owner == 0 ? PART_WAKING : PART_UNKNOWN;
    return owner == peak->tid ? PART_OWN : owner;
}

typedef struct {
    GHashTable *sums; /* from a part to its nanoseconds, which a sample's 32 bits hold */
    gint32 largest;
    guint largest_ns;
} Parts;

static void add_part(Parts *parts, gint32 part, TsPluginPlace sample, gint64 begin, gint64 end)
{
    if (MIN(end, sample.end) <= MAX(begin, sample.begin))
        return;
    const guint ns = GPOINTER_TO_UINT(g_hash_table_lookup(parts->sums, GINT_TO_POINTER(part))) +
                     (guint)(MIN(end, sample.end) - MAX(begin, sample.begin));
    g_hash_table_insert(parts->sums, GINT_TO_POINTER(part), GUINT_TO_POINTER(ns));
    if (ns > parts->largest_ns) {
        parts->largest = part;
        parts->largest_ns = ns;
    }
}

static gint32 find_first_owner(const Peak *peak)
{
    for (guint i = 0; i < peak->steps->len; i++)
        if (step_at(peak, i)->kind == STEP_SWITCH)
            return step_at(peak, i)->prev;
    return NO_ID;
}

static void divide(const Peak *peak, TsPluginPlace sample, const Step *firing, Parts *parts)
{
    gint32 owner = find_first_owner(peak);
    gboolean is_in_interrupt = FALSE;
    add_part(parts, PART_LATE, sample, sample.begin, firing->time);
    for (guint i = 0; i < peak->steps->len; i++) {
        const Step *step = step_at(peak, i);
        if (step->kind == STEP_SWITCH)
            owner = step->next;
        if (step->kind != STEP_PULSE && step->kind != STEP_EXPIRY)
            is_in_interrupt = step->kind == STEP_INTERRUPT && peak->has_exits;
        if (step < firing)
            continue;
        const gint32 part = is_in_interrupt      ? PART_INTERRUPTS
                            : peak->has_switches ? part_of_owner(peak, owner)
                                                 : infer_part(peak, step);
        add_part(parts, part, sample, step->time, i + 1 < peak->steps->len ? step[1].time : sample.end);
    }
}

static const char *name_task(const Peak *peak, gint32 tid, gint64 time)
{
    const char *name = tid > 0 ? host->task_name(peak->trace, tid, time) : NULL;
    return name ? name : "<...>";
}

/* NULL if the trace does not tell. */
static char *word_cause(const Peak *peak, TsPluginPlace sample)
{
    const Step *firing = find_firing(peak, sample);
    if (!firing || host->has_loss(peak->trace, peak->cpu, sample.begin, sample.end))
        return NULL;
    g_autoptr(GHashTable) sums = g_hash_table_new(NULL, NULL);
    Parts parts = {.sums = sums, .largest = PART_UNKNOWN};
    divide(peak, sample, firing, &parts);
    const DurationText length = duration_text(parts.largest_ns);
    switch (parts.largest) {
    case PART_UNKNOWN:
        return NULL;
    case PART_LATE:
        return firing->tid > 0 ? g_strdup_printf(_("the timer’s interrupt came %s late, while %s had the CPU"),
                                                 length.text, name_task(peak, firing->tid, firing->time))
                               : g_strdup_printf(_("the timer’s interrupt came %s late"), length.text);
    case PART_INTERRUPTS:
        return g_strdup_printf(_("interrupts took %s of it"), length.text);
    case PART_OWN:
        return g_strdup_printf(_("%s itself had the CPU for %s of it"), name_task(peak, peak->tid, sample.end),
                               length.text);
    case PART_WAKING:
        return g_strdup_printf(_("%s of it passed between the timer’s interrupt and the switch from Linux"),
                               length.text);
    default:
        return g_strdup_printf(
            peak->has_switches
                ? _("%s had the CPU for %s of it")
                : _("%s had the CPU for up to %s of it (inferred, as the trace has no switches)"),
            name_task(peak, parts.largest, sample.end), length.text);
    }
}

void report_latency_peak(TsPluginTrace *trace)
{
    static const TsPluginRule peak_rules[] = {{PEAK_EVENT, on_peak, {"latmax_ns", "latmax_us"}}, {0}};
    static const TsPluginRule step_rules[] = {
        {SHOT_EVENT, on_shot, {SHOT_FIELDS}},
        {"irq_pipeline_entry", on_interrupt},
        {"irq_pipeline_exit", on_interrupt_exit},
        {EXPIRY_EVENT, on_expiry},
        {SWITCH_EVENT, on_switch, {"prev_pid", "next_pid", "prev_state"}},
        {0},
    };
    if (!host->has_event(trace, PEAK_EVENT, NULL))
        return;
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_autoptr(GHashTable) timer_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Peak peak = {
        .trace = trace,
        .steps = steps,
        .timer_names = timer_names,
        .has_switches = host->has_event(trace, SWITCH_EVENT, NULL),
        .has_exits = host->has_event(trace, "irq_pipeline_exit", NULL),
    };
    host->scan(trace, peak_rules, &peak);
    if (peak.ns == 0)
        return;
    host->scan(trace, step_rules, &peak);

    const gint64 end = find_end(&peak);
    const TsPluginPlace sample = {end - peak.ns, end, peak.tid, peak.cpu};
    const DurationText length = duration_text(peak.ns);
    g_autofree char *cause = word_cause(&peak, sample);
    g_autofree char *text =
        cause ? g_strdup_printf(_("latmus’s worst sample took %s on CPU %d: %s"), length.text, peak.cpu, cause)
              : g_strdup_printf(_("latmus’s worst sample took %s on CPU %d, and the trace does not show why"),
                                length.text, peak.cpu);
    host->add_finding(trace, &dialect.reports.threads, sample, TS_PLUGIN_TOP_WEIGHT, text);
}
