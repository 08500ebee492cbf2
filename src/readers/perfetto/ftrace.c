#include "readers/perfetto/ftrace.h"

#include "readers/perfetto/payloads.h"
#include "readers/reader.h"

#include <glib/gi18n.h>

enum {
    STATS_AT_START = 1,
    FTRACE_CLOCK_MONO_RAW = 4,
    MAX_COMM_LENGTH = 64,
};

/* A compact switch does not say who leaves, nor a compact waking who wakes: it is whoever runs. */
typedef struct {
    gint32 pid; /* or TS_NO_PID */
    gboolean has_details;
    gint32 prio;
    guint comm_length;
    char comm[MAX_COMM_LENGTH];
} Running;

typedef struct {
    TsStreamWriter *stream; /* NULL until its first bundle */
    gint64 last_time;
    Running running;
    const TsSequence *sequence; /* of its last bundle, with the two counts as they were then */
    guint64 n_drops;
    guint64 n_gaps;
    gboolean is_overrun; /* since its last event */
    gboolean is_missing; /* bundles, likewise */
    gint64 broken_since; /* the start of a page that was parsed only in part; G_MAXINT64 if there is none */
    GArray *overruns;    /* TsLoss */
    guint64 lost_at_start;
    guint64 lost_at_end;
} Cpu;

struct TsFtrace {
    TsStoreWriter *store;
    TsDraftWriter *writer;
    const TsClocks *clocks;
    TsPayloads payloads;
    GArray *cpus;
    guint64 n_gaps;
    TsDraft draft;
};

/* The three lists of a bundle, each in time order, while they are merged. */
typedef struct {
    TsFtrace *ftrace;
    Cpu *cpu;
    const Pf__Bundle *bundle;
    const Pf__CompactSched *compact;
    guint64 clock_offset;
    gsize next_event;
    gsize next_switch;
    gsize next_waking;
    guint64 switch_time; /* of the last one taken */
    guint64 waking_time;
} Merge;

static void clear_cpu(gpointer data)
{
    g_clear_pointer(&((Cpu *)data)->overruns, g_array_unref);
}

TsFtrace *ts_ftrace_new(TsStoreWriter *store, TsDraftWriter *writer, const TsClocks *clocks)
{
    TsFtrace *ftrace = TS_NEW(TsFtrace, .store = store, .writer = writer, .clocks = clocks,
                              .cpus = g_array_new(FALSE, TRUE, sizeof(Cpu)));
    g_array_set_clear_func(ftrace->cpus, clear_cpu);
    ts_payloads_init(&ftrace->payloads);
    return ftrace;
}

void ts_ftrace_free(TsFtrace *ftrace)
{
    ts_payloads_clear(&ftrace->payloads);
    g_array_unref(ftrace->cpus);
    g_free(ftrace);
}

static Cpu *get_cpu(TsFtrace *ftrace, guint number)
{
    g_array_set_size(ftrace->cpus, MAX(ftrace->cpus->len, number + 1));
    return &g_array_index(ftrace->cpus, Cpu, number);
}

static void close_losses(TsFtrace *ftrace, Cpu *cpu, guint number, gint64 end)
{
    const TsLoss loss = {cpu->last_time, end, TS_UNKNOWN_COUNT, number};
    if (cpu->is_missing)
        ts_store_writer_add_loss(ftrace->store, &loss);
    else if (cpu->is_overrun)
        g_array_append_val(cpu->overruns, loss);
    cpu->is_missing = cpu->is_overrun = FALSE;
}

static gint64 on_boot_clock(const Merge *merge, guint64 time)
{
    return (gint64)MIN(time + merge->clock_offset, G_MAXINT64);
}

static TsDraft *begin_event(const Merge *merge, const char *name, guint64 time, gint32 pid)
{
    TsDraft *draft = &merge->ftrace->draft;
    draft->name = ts_text_of(name);
    draft->flags = 0;
    draft->header = (TsRecordHeader){.pid = pid};
    draft->time = on_boot_clock(merge, time);
    draft->cpu = merge->bundle->cpu;
    draft->n_values = 0;
    return draft;
}

static void finish_event(const Merge *merge, const TsDraft *draft)
{
    close_losses(merge->ftrace, merge->cpu, draft->cpu, draft->time);
    merge->cpu->last_time = draft->time;
    ts_draft_writer_append(merge->ftrace->writer, merge->cpu->stream, draft);
}

static void set_running(Running *running, gint32 pid, gint32 prio, TsText comm)
{
    *running = (Running){pid, TRUE, prio, MIN(comm.length, MAX_COMM_LENGTH)};
    memcpy(running->comm, comm.bytes, running->comm_length);
}

/* Nothing tells where in a broken page the events are missing. */
static gint32 running_at(Cpu *cpu, gint64 time)
{
    if (G_UNLIKELY(time >= cpu->broken_since))
        cpu->running = (Running){.pid = TS_NO_PID};
    return cpu->running.pid;
}

static void take_event(Merge *merge)
{
    const Pf__FtraceEvent *event = merge->bundle->events[merge->next_event++];
    TsDraft *draft = begin_event(merge, "", event->timestamp, event->has_pid ? event->pid : TS_NO_PID);
    Running *running = &merge->cpu->running;

    if (event->has_common_flags) {
        draft->flags = TS_CLASS_HAS_FLAGS;
        draft->header.flags = event->common_flags;
    }
    if (ts_payloads_read(&merge->ftrace->payloads, event, draft))
        finish_event(merge, draft);
    if (event->payload_case == PF__FTRACE_EVENT__PAYLOAD_SCHED_SWITCH)
        set_running(running, event->sched_switch->next_pid, event->sched_switch->next_prio,
                    ts_text_of_bytes(event->sched_switch->next_comm));
    else if (event->payload_case == PF__FTRACE_EVENT__PAYLOAD_TASK_RENAME && running->has_details &&
             event->task_rename->pid == running->pid)
        set_running(running, running->pid, running->prio, ts_text_of_bytes(event->task_rename->newcomm));
    else if (running->pid == TS_NO_PID)
        running->pid = draft->header.pid;
}

static void take_switch(Merge *merge)
{
    const Pf__CompactSched *compact = merge->compact;
    const gsize i = merge->next_switch++;
    const TsText comm = ts_text_of_bytes(compact->comms[compact->switch_next_comm[i]]);
    Running *running = &merge->cpu->running;

    merge->switch_time += compact->switch_timestamp[i];
    TsDraft *draft = begin_event(merge, "sched_switch", merge->switch_time, TS_NO_PID);
    draft->header.pid = running_at(merge->cpu, draft->time);
    draft->flags = TS_CLASS_REPEATS_PREV;
    if (running->has_details)
        ts_draft_add_text(draft, ts_text_of("prev_comm"), (TsText){running->comm, running->comm_length});
    ts_draft_add_integer(draft, ts_text_of("prev_pid"), running->pid);
    if (running->has_details)
        ts_draft_add_integer(draft, ts_text_of("prev_prio"), running->prio);
    ts_draft_add_integer(draft, ts_text_of("prev_state"), compact->switch_prev_state[i]);
    ts_draft_add_text(draft, ts_text_of("next_comm"), comm);
    ts_draft_add_integer(draft, ts_text_of("next_pid"), compact->switch_next_pid[i]);
    ts_draft_add_integer(draft, ts_text_of("next_prio"), compact->switch_next_prio[i]);
    finish_event(merge, draft);
    set_running(running, compact->switch_next_pid[i], compact->switch_next_prio[i], comm);
}

static void take_waking(Merge *merge)
{
    const Pf__CompactSched *compact = merge->compact;
    const gsize i = merge->next_waking++;

    merge->waking_time += compact->waking_timestamp[i];
    TsDraft *draft = begin_event(merge, "sched_waking", merge->waking_time, TS_NO_PID);
    draft->header.pid = running_at(merge->cpu, draft->time);
    if (i < compact->n_waking_flags) {
        draft->flags = TS_CLASS_HAS_FLAGS;
        draft->header.flags = compact->waking_flags[i];
    }
    ts_draft_add_text(draft, ts_text_of("comm"), ts_text_of_bytes(compact->comms[compact->waking_comm[i]]));
    ts_draft_add_integer(draft, ts_text_of("pid"), compact->waking_pid[i]);
    ts_draft_add_integer(draft, ts_text_of("prio"), compact->waking_prio[i]);
    ts_draft_add_integer(draft, ts_text_of("target_cpu"), compact->waking_target_cpu[i]);
    finish_event(merge, draft);
}

/* Among equal times a waking comes first and a switch last, which is the order in which they happen. */
static gboolean take_earliest(Merge *merge)
{
    const Pf__CompactSched *compact = merge->compact;
    const gboolean has_event = merge->next_event < merge->bundle->n_events;
    const gboolean has_switch = merge->next_switch < compact->n_switch_timestamp;
    const gboolean has_waking = merge->next_waking < compact->n_waking_timestamp;
    const guint64 event_time = has_event ? merge->bundle->events[merge->next_event]->timestamp : G_MAXUINT64;
    const guint64 switch_time =
        has_switch ? merge->switch_time + compact->switch_timestamp[merge->next_switch] : G_MAXUINT64;

    if (has_waking &&
        merge->waking_time + compact->waking_timestamp[merge->next_waking] <= MIN(event_time, switch_time))
        take_waking(merge);
    else if (has_event && event_time <= switch_time)
        take_event(merge);
    else if (has_switch)
        take_switch(merge);
    return has_event || has_switch || has_waking;
}

static gboolean are_below(const guint32 *indexes, gsize n_indexes, gsize limit)
{
    for (gsize i = 0; i < n_indexes; i++)
        if (indexes[i] >= limit)
            return FALSE;
    return TRUE;
}

static gboolean is_consistent(const Pf__CompactSched *compact)
{
    const gsize n_switches = compact->n_switch_timestamp;
    const gsize n_wakings = compact->n_waking_timestamp;
    return compact->n_switch_prev_state == n_switches && compact->n_switch_next_pid == n_switches &&
           compact->n_switch_next_prio == n_switches && compact->n_switch_next_comm == n_switches &&
           compact->n_waking_pid == n_wakings && compact->n_waking_target_cpu == n_wakings &&
           compact->n_waking_prio == n_wakings && compact->n_waking_comm == n_wakings &&
           are_below(compact->switch_next_comm, n_switches, compact->n_comms) &&
           are_below(compact->waking_comm, n_wakings, compact->n_comms);
}

static guint64 first_time_of(const Merge *merge)
{
    const Pf__CompactSched *compact = merge->compact;
    guint64 time = merge->bundle->n_events ? merge->bundle->events[0]->timestamp : G_MAXUINT64;
    time = compact->n_switch_timestamp ? MIN(time, compact->switch_timestamp[0]) : time;
    return compact->n_waking_timestamp ? MIN(time, compact->waking_timestamp[0]) : time;
}

static guint64 find_clock_offset(const Merge *merge)
{
    const Pf__Bundle *bundle = merge->bundle;
    const guint64 time = first_time_of(merge);
    guint64 boot_time;

    if (!bundle->ftrace_clock)
        return 0;
    if (bundle->has_ftrace_timestamp && bundle->has_boot_timestamp)
        return (guint64)bundle->boot_timestamp - (guint64)bundle->ftrace_timestamp;
    if (bundle->ftrace_clock == FTRACE_CLOCK_MONO_RAW &&
        ts_clocks_convert(merge->ftrace->clocks, TS_CLOCK_MONOTONIC_RAW, time, &boot_time))
        return boot_time - time;
    ts_store_writer_warn(merge->ftrace->store,
                         _("The kernel's events are on a clock that the file does not tie "
                           "to its others, so they may be shifted against track events."));
    return 0;
}

static void open_cpu(TsFtrace *ftrace, Cpu *cpu, guint number)
{
    g_autofree char *name = g_strdup_printf("cpu%u", number);
    cpu->stream = ts_store_writer_add_stream(ftrace->store, name, 0);
    cpu->overruns = TS_ARRAY_OF(TsLoss);
    cpu->last_time = G_MININT64;
    cpu->broken_since = G_MAXINT64;
    cpu->running.pid = TS_NO_PID;
}

static gboolean has_missed_bundles(const TsFtrace *ftrace, const Cpu *cpu)
{
    return cpu->n_gaps != ftrace->n_gaps || (cpu->sequence && cpu->n_drops != cpu->sequence->n_drops);
}

/* A CPU's first bundle names the end of the one before it if a ring buffer has overwritten that. */
static void note_late_start(const Merge *merge)
{
    const Pf__Bundle *bundle = merge->bundle;
    const guint64 overwritten = MAX(bundle->previous_bundle_end_timestamp, bundle->last_read_event_timestamp);
    const TsLoss loss = {
        .begin = G_MININT64,
        .end = on_boot_clock(merge, MIN(overwritten, first_time_of(merge))),
        .cpu = bundle->cpu,
        .cause = TS_GAP_LATE_START,
    };
    if (overwritten)
        ts_store_writer_add_loss(merge->ftrace->store, &loss);
}

static void note_broken_pages(const Merge *merge)
{
    for (gsize i = 0; i < merge->bundle->n_errors; i++) {
        const Pf__PageError *error = merge->bundle->errors[i];
        const gint64 since = error->timestamp ? on_boot_clock(merge, error->timestamp) : merge->cpu->last_time;
        merge->cpu->broken_since = MIN(merge->cpu->broken_since, since);
        ts_store_writer_warn(merge->ftrace->store,
                             _("Perfetto could not parse some of the kernel’s pages, and left out the rest of "
                               "each. A later Perfetto may know this kernel."));
    }
}

/* The loss goes on until the CPU's next bundle. */
static void close_broken_pages(const Merge *merge)
{
    Cpu *cpu = merge->cpu;
    if (cpu->broken_since == G_MAXINT64)
        return;
    cpu->last_time = MIN(cpu->last_time, cpu->broken_since);
    cpu->is_missing = TRUE;
    cpu->broken_since = G_MAXINT64;
}

gboolean ts_ftrace_add_bundle(TsFtrace *ftrace, const Pf__Bundle *bundle, const TsSequence *sequence,
                              TsArena *arena)
{
    static const Pf__CompactSched none = PF__COMPACT_SCHED__INIT;
    Merge merge = {ftrace, NULL, bundle, bundle->compact_sched ? bundle->compact_sched : &none};
    if (bundle->cpu >= TS_MAX_CPUS || !is_consistent(merge.compact))
        return FALSE;

    Cpu *cpu = merge.cpu = get_cpu(ftrace, bundle->cpu);
    merge.clock_offset = find_clock_offset(&merge);
    if (!cpu->stream) {
        open_cpu(ftrace, cpu, bundle->cpu);
        note_late_start(&merge);
    }
    cpu->is_missing |= has_missed_bundles(ftrace, cpu);
    cpu->is_overrun |= bundle->lost_events;
    cpu->sequence = sequence;
    cpu->n_drops = sequence->n_drops;
    cpu->n_gaps = ftrace->n_gaps;

    const gboolean steps_back = cpu->last_time > 0 && first_time_of(&merge) != G_MAXUINT64 &&
                                first_time_of(&merge) + merge.clock_offset < (guint64)cpu->last_time;
    if (cpu->is_missing || cpu->is_overrun || steps_back)
        cpu->running = (Running){TS_NO_PID};
    ts_payloads_begin_bundle(&ftrace->payloads, bundle, sequence, arena);
    note_broken_pages(&merge);
    while (take_earliest(&merge))
        continue;
    close_broken_pages(&merge);
    return TRUE;
}

void ts_ftrace_add_stats(TsFtrace *ftrace, const Pf__FtraceStats *stats)
{
    for (gsize i = 0; i < stats->n_cpus; i++) {
        const Pf__CpuStats *counts = stats->cpus[i];
        if (counts->cpu >= TS_MAX_CPUS)
            continue;
        Cpu *cpu = get_cpu(ftrace, counts->cpu);
        *(stats->phase == STATS_AT_START ? &cpu->lost_at_start : &cpu->lost_at_end) =
            MIN(counts->overrun + counts->dropped_events, TS_MAX_LOST_EVENTS);
    }
}

void ts_ftrace_add_gap(TsFtrace *ftrace)
{
    ftrace->n_gaps++;
}

/* The file counts a CPU's lost events only in all. */
static void report_overruns(TsFtrace *ftrace, const Cpu *cpu, guint number)
{
    const gint64 total = cpu->lost_at_end > cpu->lost_at_start ? cpu->lost_at_end - cpu->lost_at_start : 0;
    const guint n_ranges = cpu->overruns ? cpu->overruns->len : 0;
    for (guint i = 0; i < n_ranges; i++) {
        TsLoss loss = g_array_index(cpu->overruns, TsLoss, i);
        if (total)
            loss.count = n_ranges == 1 ? total : 0;
        ts_store_writer_add_loss(ftrace->store, &loss);
    }
    if (total && n_ranges != 1)
        ts_store_writer_add_loss(ftrace->store, &(TsLoss){G_MININT64, G_MININT64, total, number});
}

void ts_ftrace_finish(TsFtrace *ftrace)
{
    for (guint number = 0; number < ftrace->cpus->len; number++) {
        Cpu *cpu = get_cpu(ftrace, number);
        if (cpu->stream) {
            cpu->is_missing |= has_missed_bundles(ftrace, cpu);
            close_losses(ftrace, cpu, number, G_MAXINT64);
        }
        report_overruns(ftrace, cpu, number);
    }
}
