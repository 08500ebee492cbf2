#include "analyses/pelt/decay.h"

#include "analyses/pelt/pelt.h"

typedef enum {
    HOLDS,                   /* util_est, nr_running, capacity and whatever is not known to be an average */
    DECAYS_UNLESS_RUNNING,   /* utilisation */
    DECAYS_UNLESS_RUNNABLE,  /* load */
    UNKNOWN_UNLESS_RUNNABLE, /* a clamped average, which falls to a floor that its samples do not tell */
} Behaviour;

typedef struct {
    Behaviour behaviour;
    const TsSpans *spans;
    double half_life_ns;
    double time_constant;
    TsCounter *curve;
    gint64 time; /* these two are of the point that the curve has reached */
    double value;
    gboolean has_moved; /* else the curve is that of the samples */
} Tracing;

static Behaviour find_behaviour(const char *name)
{
    if (g_str_has_prefix(name, "entity_"))
        name += strlen("entity_");
    if (ts_spellings_contain("util_avg|util_avg_rt|util_avg_dl|util_avg_irq|util_pelt", name))
        return DECAYS_UNLESS_RUNNING;
    if (ts_spellings_contain("load_avg|load_avg_rt|load_avg_dl|load_avg_irq|runnable_avg|runnable_avg_rt|"
                             "runnable_avg_dl|runnable_avg_irq|runnable_load_avg|runnable_ratio",
                             name))
        return DECAYS_UNLESS_RUNNABLE;
    return g_str_equal(name, "uclamped_avg") ? UNKNOWN_UNLESS_RUNNABLE : HOLDS;
}

static void add_point(Tracing *tracing, gint64 time, double value)
{
    TsCounter *curve = tracing->curve;
    if (curve->n == 0 || curve->times[curve->n - 1] != time || curve->values[curve->n - 1] != value)
        ts_counter_append(curve, time, value);
    tracing->time = time;
    tracing->value = value;
}

/* The value holds until `begin`, and gets no contribution from then to `end`. */
static void rest(Tracing *tracing, gint64 begin, gint64 end)
{
    if (!(tracing->value > 0) || begin >= end)
        return;
    tracing->has_moved = TRUE;
    add_point(tracing, begin, tracing->value);
    if (tracing->behaviour == UNKNOWN_UNLESS_RUNNABLE)
        add_point(tracing, begin, NAN);
    while (tracing->value > 0 && tracing->time < end) {
        const gint64 next = ts_pelt_step_end(tracing->time_constant, tracing->value, tracing->time, end);
        const double value = tracing->value * exp((double)(tracing->time - next) / tracing->time_constant);
        add_point(tracing, next, value < TS_PELT_TOLERANCE / 8 ? 0 : value);
    }
}

/* Where no switch tells, silence does: a running task is updated at every tick. The next sample must bear it
 * out. */
static void rest_if_silent(Tracing *tracing, gint64 begin, gint64 end, double next_sample)
{
    if ((double)(end - begin) > tracing->half_life_ns && !(next_sample >= tracing->value))
        rest(tracing, begin, end);
}

static gboolean is_resting(Behaviour behaviour, TsSpanValue value)
{
    return !ts_span_is_running(value) && (behaviour == DECAYS_UNLESS_RUNNING || !ts_span_is_runnable(value));
}

/* From the sample just added to `end`. `span` is a place in the spans at or before it, and moves on. */
static void trace_interval(Tracing *tracing, guint *span, gint64 end, double next_sample)
{
    const TsSpans *spans = tracing->spans;
    for (gint64 time = tracing->time, next; time < end && tracing->value > 0; time = next) {
        while (*span < spans->n && spans->times[*span + 1] <= time)
            ++*span;
        const gboolean is_inside = *span < spans->n && spans->times[*span] <= time;
        next = *span < spans->n ? MIN(spans->times[*span + is_inside], end) : end;
        if (!is_inside || spans->values[*span].kind == TS_SPAN_UNKNOWN)
            rest_if_silent(tracing, time, next, next_sample);
        else if (is_resting(tracing->behaviour, spans->values[*span]))
            rest(tracing, time, next);
    }
    if (!isnan(tracing->value))
        add_point(tracing, end, tracing->value);
}

TsShape ts_signal_shape(const TsSignal *signal, const TsSchedule *schedule, guint half_life, TsCounter **made)
{
    const TsCounter *samples = signal->counter;
    const Behaviour behaviour = find_behaviour(signal->name);
    *made = NULL;
    if (signal->is_simulated || behaviour == HOLDS)
        return (TsShape){samples, signal->is_simulated};

    g_autoptr(TsCounter) curve = ts_counter_new();
    Tracing tracing = {.behaviour = behaviour,
                       .spans = ts_subject_spans(schedule, signal->subject),
                       .half_life_ns = half_life * TS_PELT_PERIOD_NS,
                       .time_constant = ts_pelt_time_constant(half_life),
                       .curve = curve};
    guint span = 0;
    for (guint i = 0; i < samples->n; i++) {
        const gboolean is_last = i + 1 == samples->n;
        add_point(&tracing, samples->times[i], samples->values[i]);
        trace_interval(&tracing, &span, is_last ? samples->end : samples->times[i + 1],
                       is_last ? NAN : samples->values[i + 1]);
    }
    if (!tracing.has_moved)
        return (TsShape){samples, FALSE};
    ts_counter_close(curve, samples->end);
    *made = g_steal_pointer(&curve);
    return (TsShape){*made, TRUE};
}
