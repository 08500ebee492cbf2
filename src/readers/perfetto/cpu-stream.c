#include "readers/perfetto/cpu-stream.h"

#include "readers/perfetto/shape-keys.h"

enum {
    MAX_COMM_LENGTH = 64,
    PAYLOAD_SCHED_SWITCH = 4,
    PAYLOAD_TASK_RENAME = 236,
};

/* A compact switch does not say who leaves, nor a compact waking who wakes: it is whoever runs. */
typedef struct {
    gint32 pid; /* or TS_NO_PID */
    gboolean has_details;
    gint32 prio;
    guint comm_length;
    char comm[MAX_COMM_LENGTH];
} Running;

/* How far the three lists of a bundle, each in time order, have been merged. */
typedef struct {
    gboolean has_begun;
    gsize next_event;
    gsize next_switch;
    gsize next_waking;
    guint64 switch_time; /* of the last one taken */
    guint64 waking_time;
} Position;

struct TsCpuStream {
    TsStreamWriter *out;
    TsDraftWriter *drafts;
    TsDescriptions *descriptions;
    guint number;
    Position position;
    gint64 last_time;
    Running running;
    gboolean is_overrun; /* since its last event */
    gboolean is_missing; /* bundles, likewise */
    gint64 broken_since; /* the start of a page that was parsed only in part; G_MAXINT64 if there is none */
    GArray *overruns;    /* TsLoss */
    TsRecentShapes recent;
};

typedef struct {
    TsCpuStream *cpu;
    const TsPlacedBundle *placed;
    const Pf__CompactSched *compact;
    TsPayloadContext context;
    gboolean is_alone; /* no other thread writes meanwhile */
    TsDraft *draft;
} Merge;

static const Pf__CompactSched *compact_of(const TsBundle *bundle)
{
    static const Pf__CompactSched none = PF__COMPACT_SCHED__INIT;
    return bundle->message->compact_sched ? bundle->message->compact_sched : &none;
}

guint64 ts_bundle_first_time(const TsBundle *bundle)
{
    const Pf__CompactSched *compact = compact_of(bundle);
    guint64 time = bundle->n_events ? bundle->events[0].timestamp : G_MAXUINT64;
    time = compact->n_switch_timestamp ? MIN(time, compact->switch_timestamp[0]) : time;
    return compact->n_waking_timestamp ? MIN(time, compact->waking_timestamp[0]) : time;
}

static gint64 on_boot_clock(const TsPlacedBundle *placed, guint64 time)
{
    return (gint64)MIN(time + placed->clock_offset, G_MAXINT64);
}

/* A CPU's first bundle names the end of the one before it if a ring buffer has overwritten that. */
static void note_late_start(TsStoreWriter *store, const TsPlacedBundle *first)
{
    const Pf__Bundle *bundle = first->bundle.message;
    const guint64 overwritten = MAX(bundle->previous_bundle_end_timestamp, bundle->last_read_event_timestamp);
    const TsLoss loss = {
        .begin = G_MININT64,
        .end = on_boot_clock(first, MIN(overwritten, ts_bundle_first_time(&first->bundle))),
        .cpu = bundle->cpu,
        .cause = TS_GAP_LATE_START,
    };
    if (overwritten)
        ts_store_writer_add_loss(store, &loss);
}

TsCpuStream *ts_cpu_stream_new(TsStoreWriter *store, TsDraftWriter *drafts, TsDescriptions *descriptions,
                               const TsPlacedBundle *first)
{
    const guint number = first->bundle.message->cpu;
    g_autofree char *name = g_strdup_printf("cpu%u", number);
    note_late_start(store, first);
    return TS_NEW(TsCpuStream, .out = ts_store_writer_add_stream(store, name, 0), .drafts = drafts,
                  .descriptions = descriptions, .number = number, .last_time = G_MININT64,
                  .running.pid = TS_NO_PID, .broken_since = G_MAXINT64, .overruns = TS_ARRAY_OF(TsLoss));
}

void ts_cpu_stream_free(TsCpuStream *stream)
{
    g_array_unref(stream->overruns);
    g_free(stream);
}

static void close_losses(TsCpuStream *cpu, gint64 end)
{
    const TsLoss loss = {cpu->last_time, end, TS_UNKNOWN_COUNT, cpu->number};
    if (cpu->is_missing)
        ts_store_writer_add_loss(cpu->out->store, &loss);
    else if (cpu->is_overrun)
        g_array_append_val(cpu->overruns, loss);
    cpu->is_missing = cpu->is_overrun = FALSE;
}

static inline TsDraft *begin_event(const Merge *merge, const char *name, guint64 time, gint32 pid)
{
    TsDraft *draft = merge->draft;
    draft->name = ts_text_of(name);
    draft->flags = 0;
    draft->header = (TsRecordHeader){.pid = pid};
    draft->time = on_boot_clock(merge->placed, time);
    draft->cpu = merge->cpu->number;
    draft->shape_key = 0;
    draft->n_values = 0;
    return draft;
}

/* FALSE if the event has to wait. */
static gboolean finish_event(const Merge *merge, const TsDraft *draft)
{
    TsCpuStream *cpu = merge->cpu;
    if (merge->is_alone)
        ts_draft_writer_append(cpu->drafts, cpu->out, draft);
    else if (!ts_draft_writer_append_known(cpu->drafts, &cpu->recent, cpu->out, draft))
        return FALSE;
    if (G_UNLIKELY(cpu->is_missing || cpu->is_overrun))
        close_losses(cpu, draft->time);
    cpu->last_time = draft->time;
    return TRUE;
}

static void set_running(Running *running, gint32 pid, gint32 prio, TsText comm)
{
    running->pid = pid;
    running->has_details = TRUE;
    running->prio = prio;
    running->comm_length = MIN(comm.length, MAX_COMM_LENGTH);
    memcpy(running->comm, comm.bytes, running->comm_length);
}

/* Nothing tells where in a broken page the events are missing. */
static gint32 running_at(TsCpuStream *cpu, gint64 time)
{
    if (G_UNLIKELY(time >= cpu->broken_since))
        cpu->running = (Running){.pid = TS_NO_PID};
    return cpu->running.pid;
}

/* A field that a typed payload leaves out is 0 or empty. */
static gint32 integer_in(TsDraft *draft, const char *name)
{
    const TsValue *value = ts_draft_find(draft, ts_text_of(name));
    return value ? (gint32)value->integer : 0;
}

static TsText text_in(TsDraft *draft, const char *name)
{
    const TsValue *value = ts_draft_find(draft, ts_text_of(name));
    return value ? value->bytes : ts_text_of("");
}

static gboolean take_event(const Merge *merge)
{
    Position *position = &merge->cpu->position;
    const TsFtraceEvent *event = &merge->placed->bundle.events[position->next_event];
    TsDraft *draft = begin_event(merge, "", event->timestamp, event->pid);
    Running *running = &merge->cpu->running;

    if (event->has_flags) {
        draft->flags = TS_CLASS_HAS_FLAGS;
        draft->header.flags = event->flags;
    }
    if (ts_draft_ftrace_payload(&merge->context, event, draft) && !finish_event(merge, draft))
        return FALSE;
    position->next_event++;
    if (event->payload_number == PAYLOAD_SCHED_SWITCH)
        set_running(running, integer_in(draft, "next_pid"), integer_in(draft, "next_prio"),
                    text_in(draft, "next_comm"));
    else if (event->payload_number == PAYLOAD_TASK_RENAME && running->has_details &&
             integer_in(draft, "pid") == running->pid)
        set_running(running, running->pid, running->prio, text_in(draft, "newcomm"));
    else if (running->pid == TS_NO_PID)
        running->pid = event->pid;
    return TRUE;
}

static gboolean take_switch(const Merge *merge)
{
    const Pf__CompactSched *compact = merge->compact;
    Position *position = &merge->cpu->position;
    const gsize i = position->next_switch;
    const guint64 time = position->switch_time + compact->switch_timestamp[i];
    const TsText comm = ts_text_of_bytes(compact->comms[compact->switch_next_comm[i]]);
    Running *running = &merge->cpu->running;

    TsDraft *draft = begin_event(merge, "sched_switch", time, TS_NO_PID);
    draft->header.pid = running_at(merge->cpu, draft->time);
    draft->flags = TS_CLASS_REPEATS_PREV;
    draft->shape_key = running->has_details ? TS_KEY_OF_DETAILED_SWITCH : TS_KEY_OF_SWITCH;
    if (running->has_details)
        ts_draft_add_text(draft, ts_text_of("prev_comm"), (TsText){running->comm, running->comm_length});
    ts_draft_add_integer(draft, ts_text_of("prev_pid"), running->pid);
    if (running->has_details)
        ts_draft_add_integer(draft, ts_text_of("prev_prio"), running->prio);
    ts_draft_add_integer(draft, ts_text_of("prev_state"), compact->switch_prev_state[i]);
    ts_draft_add_text(draft, ts_text_of("next_comm"), comm);
    ts_draft_add_integer(draft, ts_text_of("next_pid"), compact->switch_next_pid[i]);
    ts_draft_add_integer(draft, ts_text_of("next_prio"), compact->switch_next_prio[i]);
    if (!finish_event(merge, draft))
        return FALSE;
    position->next_switch++;
    position->switch_time = time;
    set_running(running, compact->switch_next_pid[i], compact->switch_next_prio[i], comm);
    return TRUE;
}

static gboolean take_waking(const Merge *merge)
{
    const Pf__CompactSched *compact = merge->compact;
    Position *position = &merge->cpu->position;
    const gsize i = position->next_waking;
    const guint64 time = position->waking_time + compact->waking_timestamp[i];

    TsDraft *draft = begin_event(merge, "sched_waking", time, TS_NO_PID);
    draft->header.pid = running_at(merge->cpu, draft->time);
    draft->shape_key = TS_KEY_OF_WAKING;
    if (i < compact->n_waking_flags) {
        draft->shape_key = TS_KEY_OF_FLAGGED_WAKING;
        draft->flags = TS_CLASS_HAS_FLAGS;
        draft->header.flags = compact->waking_flags[i];
    }
    ts_draft_add_text(draft, ts_text_of("comm"), ts_text_of_bytes(compact->comms[compact->waking_comm[i]]));
    ts_draft_add_integer(draft, ts_text_of("pid"), compact->waking_pid[i]);
    ts_draft_add_integer(draft, ts_text_of("prio"), compact->waking_prio[i]);
    ts_draft_add_integer(draft, ts_text_of("target_cpu"), compact->waking_target_cpu[i]);
    if (!finish_event(merge, draft))
        return FALSE;
    position->next_waking++;
    position->waking_time = time;
    return TRUE;
}

/* Among equal times a waking comes first and a switch last, which is the order in which they happen. FALSE if
 * an event has to wait. */
static gboolean take_in_order(const Merge *merge)
{
    const Pf__CompactSched *compact = merge->compact;
    const TsBundle *bundle = &merge->placed->bundle;
    const Position *at = &merge->cpu->position;

    for (gboolean was_taken = TRUE; was_taken;) {
        const gboolean has_event = at->next_event < bundle->n_events;
        const gboolean has_switch = at->next_switch < compact->n_switch_timestamp;
        const gboolean has_waking = at->next_waking < compact->n_waking_timestamp;
        const guint64 event_time = has_event ? bundle->events[at->next_event].timestamp : G_MAXUINT64;
        const guint64 switch_time =
            has_switch ? at->switch_time + compact->switch_timestamp[at->next_switch] : G_MAXUINT64;

        if (has_waking &&
            at->waking_time + compact->waking_timestamp[at->next_waking] <= MIN(event_time, switch_time))
            was_taken = take_waking(merge);
        else if (has_event && event_time <= switch_time)
            was_taken = take_event(merge);
        else if (has_switch)
            was_taken = take_switch(merge);
        else
            return TRUE;
    }
    return FALSE;
}

static void begin_bundle(TsCpuStream *cpu, const TsPlacedBundle *placed)
{
    const Pf__Bundle *bundle = placed->bundle.message;
    const guint64 first_time = ts_bundle_first_time(&placed->bundle);
    const gboolean steps_back = cpu->last_time > 0 && first_time != G_MAXUINT64 &&
                                first_time + placed->clock_offset < (guint64)cpu->last_time;

    cpu->position = (Position){.has_begun = TRUE};
    cpu->is_missing |= placed->follows_gap;
    cpu->is_overrun |= bundle->lost_events;
    if (cpu->is_missing || cpu->is_overrun || steps_back)
        cpu->running = (Running){.pid = TS_NO_PID};
    for (gsize i = 0; i < bundle->n_errors; i++) {
        const guint64 time = bundle->errors[i]->timestamp;
        const gint64 since = time ? on_boot_clock(placed, time) : cpu->last_time;
        cpu->broken_since = MIN(cpu->broken_since, since);
    }
}

/* The loss in a broken page goes on until the CPU's next bundle. */
static void end_bundle(TsCpuStream *cpu)
{
    cpu->position.has_begun = FALSE;
    if (cpu->broken_since == G_MAXINT64)
        return;
    cpu->last_time = MIN(cpu->last_time, cpu->broken_since);
    cpu->is_missing = TRUE;
    cpu->broken_since = G_MAXINT64;
}

static gboolean write_bundle(TsCpuStream *cpu, const TsPlacedBundle *placed, gboolean is_alone)
{
    TsDraft draft;
    g_auto(TsArena) names = {0};
    const Merge merge = {
        .cpu = cpu,
        .placed = placed,
        .compact = compact_of(&placed->bundle),
        .context = {.descriptions = cpu->descriptions, .symbols = placed->symbols, .names = &names},
        .is_alone = is_alone,
        .draft = &draft,
    };
    if (!cpu->position.has_begun)
        begin_bundle(cpu, placed);
    const gboolean is_written = take_in_order(&merge);
    if (is_written)
        end_bundle(cpu);
    return is_written;
}

void ts_cpu_stream_write(TsCpuStream *stream, const TsPlacedBundle *bundle)
{
    write_bundle(stream, bundle, TRUE);
}

gboolean ts_cpu_stream_write_known(TsCpuStream *stream, const TsPlacedBundle *bundle)
{
    return write_bundle(stream, bundle, FALSE);
}

const GArray *ts_cpu_stream_finish(TsCpuStream *stream, gboolean ends_in_gap)
{
    stream->is_missing |= ends_in_gap;
    close_losses(stream, G_MAXINT64);
    return stream->overruns;
}
