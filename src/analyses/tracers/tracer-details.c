#include "analyses/tracers/tracer-details.h"

#include "analyses/tracers/tracer-causes.h"
#include "analyses/waits/stacks.h"
#include "base/units.h"

#define MOST_HOVERED_CAUSES 3
/* The thread logs the stack after its own sample, and other CPUs log meanwhile. */
#define MOST_EVENTS_TO_STACK 4096

static const TsTimerSample *sample_of(const TsLane *lane, guint item)
{
    return &g_array_index(ts_timer_samples(lane->trace, NULL)->cpus[lane->owner.cpu], TsTimerSample, item);
}

static const TsNoise *noise_of(const TsLane *lane, guint item)
{
    return ts_noise_at(&ts_noise_log(lane->trace, NULL)->cpus[lane->owner.cpu], item);
}

GArray *ts_tracer_slice_causes(const TsLane *lane, guint item)
{
    if (lane->detail == ts_sample_detail)
        return ts_sample_causes(lane->trace, sample_of(lane, item));
    if (lane->detail == ts_noise_detail && ts_noise_is_detour(noise_of(lane, item)))
        return ts_noise_causes(lane->trace, lane->owner.cpu, noise_of(lane, item)->range);
    return NULL;
}

static void append_figure(GString *out, const char *name, gint64 ns)
{
    g_autofree char *length = ts_format_duration(ns);
    g_string_append_printf(out, "%s: %s\n", name, length);
}

static void append_causes(const TsLane *lane, guint item, GString *out)
{
    g_autoptr(GArray) causes = ts_tracer_slice_causes(lane, item);
    for (guint i = 0; causes && i < MIN(causes->len, MOST_HOVERED_CAUSES); i++) {
        const TsCause *cause = &g_array_index(causes, TsCause, i);
        g_autofree char *words = ts_tracer_part_describe(lane->trace, &cause->longest);
        g_autofree char *length = ts_format_duration((gint64)cause->ns);
        g_string_append_printf(out, _("%s, for %s"), words, length);
        g_string_append_c(out, '\n');
    }
}

void ts_sample_describe(const TsLane *lane, guint item, GString *out)
{
    const TsTimerSample *sample = sample_of(lane, item);
    for (TsSampleStage stage = 0; stage < TS_N_STAGES; stage++)
        if (sample->latencies[stage] >= 0)
            append_figure(out, ts_sample_stage_title(stage), sample->latencies[stage]);
    append_causes(lane, item, out);
}

void ts_noise_describe(const TsLane *lane, guint item, GString *out)
{
    const TsNoise *noise = noise_of(lane, item);
    if (noise->duration < ts_range_length(noise->range))
        append_figure(out, _("Without interruptions"), noise->duration);
    append_causes(lane, item, out);
}

static void add_duration(TsDetails *details, const char *name, gint64 ns, const TsTarget *link)
{
    g_autofree char *length = ts_format_duration(ns);
    ts_details_add(details, TS_DETAIL_FIELD, name, length, link);
}

static void add_thread(TsDetails *details, const char *name, TsSampleThread thread, TsRange range, guint cpu)
{
    if (thread.tid == TS_NO_PID)
        return;
    const TsTarget link = {range, cpu, thread.task, TS_NO_EVENT};
    g_autofree char *words = thread.tid == 0
                                 ? g_strdup(_("Idle"))
                                 : g_strdup_printf("%s (%d)", thread.name ? thread.name : "<...>", thread.tid);
    ts_details_add(details, TS_DETAIL_FIELD, name, words, thread.task == TS_NO_TASK ? NULL : &link);
}

/* The kernel saves the stack in the timer's interrupt, whenever it logs it. NULL if there is none. */
static GStrv find_stack(const TsLane *lane, guint item, GCancellable *cancellable)
{
    const TsStore *store = ts_trace_store(lane->trace);
    const TsTimerSample *sample = sample_of(lane, item);
    const TsStacks *stacks = ts_stacks(lane->trace, cancellable);
    guint64 end =
        MIN((guint64)sample->events[ts_sample_last_stage(sample)] + MOST_EVENTS_TO_STACK, store->n_events);
    if (item + 1 < lane->slices->n)
        end = MIN(end, sample_of(lane, item + 1)->events[TS_STAGE_IRQ]);
    for (guint64 i = sample->events[TS_STAGE_IRQ]; stacks && i < end; i++) {
        const guint32 number =
            ts_store_slot(store, i)->cpu == sample->cpu ? ts_stacks_of_event(stacks, i) : TS_NO_STACK;
        g_auto(GStrv) functions =
            number == TS_NO_STACK ? NULL : ts_stacks_functions(stacks, number, ts_trace_symbols(lane->trace));
        if (functions && g_strv_contains((const char *const *)functions, "timerlat_irq"))
            return g_steal_pointer(&functions);
    }
    return NULL;
}

void ts_sample_detail(const TsLane *lane, guint item, TsDetails *details, GCancellable *cancellable)
{
    const TsTimerSample *sample = sample_of(lane, item);
    const TsRange range = ts_sample_range(sample);
    g_autofree char *length = ts_format_duration(ts_sample_latency(sample));
    g_autofree char *title = g_strdup_printf(_("Sample %u of timerlat, %s"), sample->number, length);
    g_autofree char *place = ts_format_place(sample->due, sample->cpu);
    ts_details_set_title(details, title, place);

    ts_details_add(details, TS_DETAIL_HEADING, _("From the timer’s deadline"), NULL, NULL);
    for (TsSampleStage stage = 0; stage < TS_N_STAGES; stage++)
        if (sample->latencies[stage] >= 0)
            add_duration(details, ts_sample_stage_title(stage), sample->latencies[stage], NULL);

    const TsNoise *interrupt = ts_sample_interrupt(lane->trace, sample);
    ts_details_add(details, TS_DETAIL_HEADING, _("The timer’s interrupt"), NULL, NULL);
    if (interrupt) {
        const TsTarget link = ts_noise_target(sample->cpu, interrupt);
        add_duration(details, _("Duration"), interrupt->duration, &link);
    }
    add_thread(details, _("It interrupted"), ts_sample_interrupted(lane->trace, sample), range, sample->cpu);
    add_thread(details, _("It woke"), ts_sample_thread(lane->trace, sample), range, sample->cpu);

    g_auto(GStrv) stack = find_stack(lane, item, cancellable);
    if (stack)
        ts_details_add(details, TS_DETAIL_HEADING, _("Stack when the timer fired"), NULL, NULL);
    for (guint i = 0; stack && stack[i]; i++)
        ts_details_add(details, TS_DETAIL_FRAME, stack[i], NULL, NULL);
}

void ts_noise_detail(const TsLane *lane, guint item, TsDetails *details, GCancellable *cancellable)
{
    const TsNoise *noise = noise_of(lane, item);
    const TsNoiseSource *source = noise->source;
    if (ts_noise_is_detour(noise))
        ts_details_add(details, TS_DETAIL_SENTENCE, _("The loop of osnoise stood still for this long."), NULL,
                       NULL);
    if (noise->duration < ts_range_length(noise->range))
        add_duration(details, _("Without interruptions"), noise->duration, NULL);
    if (source->kind != TS_NOISE_THREAD)
        return;
    const TsTask *task = ts_schedule_find_task(ts_trace_schedule(lane->trace), source->number, noise->start);
    add_thread(details, _("Task"),
               (TsSampleThread){source->number, source->name, task ? task->index : TS_NO_TASK}, noise->range,
               lane->owner.cpu);
}
