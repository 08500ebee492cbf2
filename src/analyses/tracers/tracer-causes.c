#include "analyses/tracers/tracer-causes.h"

#include "analyses/interrupts/interrupts.h"
#include "model/logger.h"

gboolean ts_tracer_causes_prepare(TsTrace *trace, GCancellable *cancellable)
{
    return ts_timer_samples(trace, cancellable) && ts_accounts(trace, cancellable);
}

static guint find_task(TsTrace *trace, gint32 tid, gint64 time)
{
    const TsTask *task = tid > 0 ? ts_schedule_find_task(ts_trace_schedule(trace), tid, time) : NULL;
    return task ? task->index : TS_NO_TASK;
}

static TsSampleThread find_logger(TsTrace *trace, guint32 index)
{
    if (index == TS_NO_EVENT)
        return (TsSampleThread){TS_NO_PID, NULL, TS_NO_TASK};
    const TsEvent event = ts_store_event(ts_trace_store(trace), index);
    const gint32 tid = ts_event_tid(ts_trace_schedule(trace), &event);
    return (TsSampleThread){tid, ts_event_task_name(trace, &event), find_task(trace, tid, event.time)};
}

TsSampleThread ts_sample_thread(TsTrace *trace, const TsTimerSample *sample)
{
    const TsSampleStage stage = ts_sample_last_stage(sample);
    return find_logger(trace, stage == TS_STAGE_IRQ ? TS_NO_EVENT : sample->events[stage]);
}

TsSampleThread ts_sample_interrupted(TsTrace *trace, const TsTimerSample *sample)
{
    return find_logger(trace, sample->events[TS_STAGE_IRQ]);
}

static const TsCpuNoise *noise_of(TsTrace *trace, guint cpu)
{
    return &ts_noise_log(trace, NULL)->cpus[cpu];
}

static gint64 time_of_stage(const TsTimerSample *sample, TsSampleStage stage)
{
    return ts_time_add(sample->due, sample->latencies[stage]);
}

const TsNoise *ts_sample_interrupt(TsTrace *trace, const TsTimerSample *sample)
{
    return sample->latencies[TS_STAGE_IRQ] < 0
               ? NULL
               : ts_noise_around(noise_of(trace, sample->cpu), time_of_stage(sample, TS_STAGE_IRQ),
                                 TS_NOISE_IRQ);
}

typedef struct {
    TsTrace *trace;
    const TsCpuNoise *noise;
    TsPartSink sink;
    TsPart blank; /* of unknown cause, with the task and the CPU */
    gint64 told_until;
    gint64 end;
} Teller;

static void tell_until(Teller *teller, TsPart part, gint64 end)
{
    end = MIN(end, teller->end);
    if (end <= teller->told_until)
        return;
    part.range = (TsRange){teller->told_until, end};
    part.is_masked &= ts_range_length(part.range) >= TS_SHORTEST_HOLD_OFF_NS;
    teller->told_until = end;
    teller->sink.add(teller->sink.state, &part);
}

static TsPart part_of_kind(const Teller *teller, TsCauseKind kind)
{
    TsPart part = teller->blank;
    part.kind = kind;
    return part;
}

static TsPart part_of_noise(const Teller *teller, const TsNoise *noise, const TsPart *outer)
{
    const TsNoiseSource *source = noise->source;
    if (source->kind == TS_NOISE_DETOUR)
        return *outer;
    if (source->kind == TS_NOISE_THREAD && source->number == 0)
        return part_of_kind(teller, TS_CAUSE_IDLE);
    TsPart part = part_of_kind(teller, source->kind == TS_NOISE_THREAD     ? TS_CAUSE_TASK
                                       : source->kind == TS_NOISE_HARDWARE ? TS_CAUSE_UNKNOWN
                                                                           : TS_CAUSE_INTERRUPT);
    part.name = source->title;
    if (source->kind == TS_NOISE_THREAD)
        part.culprit = find_task(teller->trace, source->number, noise->range.begin);
    return part;
}

/* Gives each moment to its innermost noise, and the rest to `part`. */
static void split_by_noise(Teller *teller, const TsPart *part, gint64 end, guint depth)
{
    const TsSlices *slices = teller->noise->slices;
    const TsSpans *row = depth < slices->n_rows ? ts_slices_row(slices, depth) : NULL;
    for (guint i = row ? ts_spans_seek(row, teller->told_until) : 0; row && i < row->n && row->times[i] < end;
         i++) {
        if (row->values[i].kind == TS_SPAN_NONE || ts_spans_overlap(row, i, teller->told_until, end) == 0)
            continue;
        const TsPart inner =
            part_of_noise(teller, ts_noise_at(teller->noise, ts_slices_index_of(row, i)), part);
        tell_until(teller, *part, row->times[i]);
        split_by_noise(teller, &inner, MIN(row->times[i + 1], end), depth + 1);
    }
    tell_until(teller, *part, end);
}

/* The timer's interrupt, as far as the trace tells it; at least the moment of the sample. */
static TsRange find_interrupt(TsTrace *trace, const TsTimerSample *sample)
{
    const gint64 taken = time_of_stage(sample, TS_STAGE_IRQ);
    const TsNoise *noise = ts_sample_interrupt(trace, sample);
    if (noise)
        return noise->range;
    const TsSlice *slice = ts_interrupts_around(ts_interrupts(trace, NULL), sample->events[TS_STAGE_IRQ],
                                                TS_INTERRUPT_HARD | TS_INTERRUPT_VECTOR);
    return slice ? (TsRange){MIN(slice->begin, taken), slice->is_unfinished ? taken : MAX(slice->end, taken)}
                 : (TsRange){taken, taken};
}

/* Only a task that has interrupts off keeps a timer's interrupt out, and the interrupt comes as soon as it
 * turns them on. */
static void tell_timer(Teller *teller, const TsTimerSample *sample)
{
    const TsRange interrupt = find_interrupt(teller->trace, sample);
    const TsSampleThread interrupted = ts_sample_interrupted(teller->trace, sample);
    TsPart late = part_of_kind(teller, TS_CAUSE_TIMER_LATE);
    if (interrupted.tid > 0) {
        const TsTask *owner = ts_schedule_owner(ts_trace_schedule(teller->trace), sample->cpu, sample->due);
        late.culprit = interrupted.task;
        late.name = interrupted.name ? interrupted.name : "<...>";
        late.is_masked = !owner || owner->tid == interrupted.tid;
    }
    split_by_noise(teller, &late, interrupt.begin, 0);
    tell_until(teller, part_of_kind(teller, TS_CAUSE_TIMER_INTERRUPT), time_of_stage(sample, TS_STAGE_IRQ));
    tell_until(teller, part_of_kind(teller, TS_CAUSE_TIMER_HANDLER), interrupt.end);
}

/* The kernel logs a thread's noise as it leaves the CPU, so the last one ends as timerlat's thread comes.
 * TS_NO_TIME if there is none. */
static gint64 find_switch_in(const Teller *teller, gint64 measured)
{
    gint64 time = TS_NO_TIME;
    for (guint i = ts_slices_seek(teller->noise->slices, teller->told_until);
         i < teller->noise->noises->len && ts_noise_at(teller->noise, i)->range.begin < measured; i++)
        if (ts_noise_at(teller->noise, i)->source->kind == TS_NOISE_THREAD)
            time = ts_noise_at(teller->noise, i)->range.end;
    return time;
}

/* The thread sleeps until the timer's handler wakes it. */
static void tell_accounts_part(gpointer state, const TsPart *part)
{
    Teller *teller = state;
    tell_until(teller, part->kind == TS_CAUSE_ASLEEP ? part_of_kind(teller, TS_CAUSE_TIMER_HANDLER) : *part,
               part->range.end);
}

static void tell_wait(Teller *teller, const TsTimerSample *sample)
{
    const TsEvidence wanted = TS_HAS_SWITCHES | TS_HAS_WAKEUPS;
    const gboolean has_account =
        teller->blank.task != TS_NO_TASK && (ts_trace_schedule(teller->trace)->evidence & wanted) == wanted;
    const gint64 measured = time_of_stage(sample, TS_STAGE_THREAD);
    const gint64 switch_in = find_switch_in(teller, measured);
    if (switch_in != TS_NO_TIME) {
        const TsPart running = part_of_kind(teller, TS_CAUSE_RUNNING);
        split_by_noise(teller, &teller->blank, switch_in, 0);
        split_by_noise(teller, &running, teller->end, 0);
        return;
    }
    if (!has_account) {
        split_by_noise(teller, &teller->blank, teller->end, 0);
        return;
    }
    const TsAccounts *accounts = ts_accounts(teller->trace, NULL);
    if (measured > teller->told_until)
        ts_account(accounts, teller->blank.task, (TsRange){teller->told_until, MIN(measured, teller->end)},
                   (TsPartSink){tell_accounts_part, teller});
    if (teller->end > teller->told_until)
        ts_account(accounts, teller->blank.task, (TsRange){teller->told_until, teller->end}, teller->sink);
    teller->told_until = teller->end;
}

static Teller make_teller(TsTrace *trace, guint cpu, guint task, TsRange range, TsCauseSums *sums)
{
    return (Teller){.trace = trace,
                    .noise = noise_of(trace, cpu),
                    .sink = ts_cause_sums_sink(sums),
                    .blank = {.task = task, .cpu = cpu, .kind = TS_CAUSE_UNKNOWN, .culprit = TS_NO_TASK},
                    .told_until = range.begin,
                    .end = range.end};
}

static gboolean is_seen_to_its_end(TsTrace *trace, const TsTimerSample *sample)
{
    const TsStore *store = ts_trace_store(trace);
    return ts_coverage_first_unseen(ts_timer_samples(trace, NULL)->coverage, sample->cpu,
                                    ts_store_slot(store, sample->events[TS_STAGE_IRQ])->time,
                                    ts_store_slot(store, sample->events[ts_sample_last_stage(sample)])->time) ==
           TS_NO_TIME;
}

GArray *ts_sample_causes(TsTrace *trace, const TsTimerSample *sample)
{
    g_autoptr(TsCauseSums) sums = ts_cause_sums_new();
    Teller teller =
        make_teller(trace, sample->cpu, ts_sample_thread(trace, sample).task, ts_sample_range(sample), sums);
    if (sample->latencies[TS_STAGE_IRQ] >= 0) {
        tell_timer(&teller, sample);
        if (sample->latencies[TS_STAGE_THREAD] >= 0 && is_seen_to_its_end(trace, sample))
            tell_wait(&teller, sample);
    }
    tell_until(&teller, teller.blank, teller.end);
    return ts_cause_sums_take(sums);
}

GArray *ts_noise_causes(TsTrace *trace, guint cpu, TsRange range)
{
    g_autoptr(TsCauseSums) sums = ts_cause_sums_new();
    Teller teller = make_teller(trace, cpu, TS_NO_TASK, range, sums);
    split_by_noise(&teller, &teller.blank, range.end, 0);
    return ts_cause_sums_take(sums);
}

char *ts_tracer_part_describe(TsTrace *trace, const TsPart *part)
{
    if (part->kind == TS_CAUSE_UNKNOWN && part->name)
        return g_strdup(_("The hardware or a hypervisor had the CPU (inferred)"));
    if (part->kind == TS_CAUSE_TIMER_LATE && !part->name)
        return g_strdup(_("The timer was late on an idle CPU"));
    if (part->kind == TS_CAUSE_RUNNING)
        return g_strdup(_("The measuring thread was running"));
    return ts_part_describe(trace, part);
}

static gint32 find_culprits_tid(TsTrace *trace, const TsTimerSample *sample, const TsPart *part)
{
    if (part->culprit != TS_NO_TASK)
        return ts_trace_schedule(trace)->tasks[part->culprit]->tid;
    if (part->kind == TS_CAUSE_TIMER_LATE && part->name)
        return ts_sample_interrupted(trace, sample).tid;
    const TsNoiseSource *source =
        part->kind == TS_CAUSE_TASK ? g_hash_table_lookup(ts_noise_log(trace, NULL)->titled, part->name) : NULL;
    return source ? source->number : TS_NO_PID;
}

TsCell ts_sample_part_cell(TsTrace *trace, const TsTimerSample *sample, const TsPart *part,
                           TsCauseColumn column)
{
    if (column == TS_CAUSE_COLUMN_KIND)
        return ts_part_cell(trace, part, column);
    if (column < TS_CAUSE_COLUMN_KIND) {
        const TsSampleThread thread = ts_sample_thread(trace, sample);
        return column == TS_CAUSE_COLUMN_PATH_TID ? ts_cell_int_if(thread.tid > 0, thread.tid)
                                                  : ts_cell_text(thread.name);
    }
    const gint32 tid = part ? find_culprits_tid(trace, sample, part) : TS_NO_PID;
    if (tid <= 0)
        return ts_cell_null();
    return column == TS_CAUSE_COLUMN_CULPRIT_TID ? ts_cell_int(tid) : ts_cell_text(part->name);
}
