#include "readers/perfetto/ftrace.h"

#include "base/parallel.h"
#include "readers/perfetto/cpu-stream.h"
#include "readers/reader.h"

#include <glib/gi18n.h>

enum {
    STATS_AT_START = 1,
    FTRACE_CLOCK_MONO_RAW = 4,
};

typedef struct {
    TsCpuStream *stream;        /* NULL until its first bundle */
    GQueue waiting;             /* its own part of those in TsFtrace */
    const TsSequence *sequence; /* of its last bundle, with the two counts as they were then */
    guint64 n_drops;
    guint64 n_gaps;
    guint64 lost_at_start;
    guint64 lost_at_end;
} Cpu;

typedef struct {
    TsPlacedBundle placed;
    gboolean is_written;
} Waiting;

struct TsFtrace {
    TsStoreWriter *store;
    TsDraftWriter *writer;
    const TsClocks *clocks;
    TsDescriptions *descriptions;
    GArray *cpus;
    GPtrArray *waiting; /* in the file's order */
    GArray *busy_cpus;  /* the numbers of those that have any */
    guint64 n_gaps;
    gboolean has_warned_of_clock;
    gboolean has_warned_of_pages;
};

static void clear_cpu(gpointer data)
{
    Cpu *cpu = data;
    g_clear_pointer(&cpu->stream, ts_cpu_stream_free);
    g_queue_clear(&cpu->waiting);
}

static void free_waiting(gpointer data)
{
    ts_interned_texts_clear(&((Waiting *)data)->placed.symbols);
    g_free(data);
}

TsFtrace *ts_ftrace_new(TsStoreWriter *store, TsDraftWriter *writer, const TsClocks *clocks)
{
    TsFtrace *ftrace =
        TS_NEW(TsFtrace, .store = store, .writer = writer, .clocks = clocks,
               .descriptions = ts_descriptions_new(), .cpus = g_array_new(FALSE, TRUE, sizeof(Cpu)),
               .waiting = g_ptr_array_new_with_free_func(free_waiting), .busy_cpus = TS_ARRAY_OF(guint));
    g_array_set_clear_func(ftrace->cpus, clear_cpu);
    return ftrace;
}

void ts_ftrace_free(TsFtrace *ftrace)
{
    g_array_unref(ftrace->cpus);
    g_ptr_array_unref(ftrace->waiting);
    g_array_unref(ftrace->busy_cpus);
    g_hash_table_unref(ftrace->descriptions);
    g_free(ftrace);
}

static Cpu *get_cpu(TsFtrace *ftrace, guint number)
{
    g_array_set_size(ftrace->cpus, MAX(ftrace->cpus->len, number + 1));
    return &g_array_index(ftrace->cpus, Cpu, number);
}

static void write_known_events(guint job, gpointer data)
{
    const TsFtrace *ftrace = data;
    Cpu *cpu = &g_array_index(ftrace->cpus, Cpu, g_array_index(ftrace->busy_cpus, guint, job));
    for (Waiting *first; (first = g_queue_peek_head(&cpu->waiting)); g_queue_pop_head(&cpu->waiting)) {
        first->is_written = ts_cpu_stream_write_known(cpu->stream, &first->placed);
        if (!first->is_written)
            return;
    }
}

/* Writes up to `count` bundles, and returns the index of the first that still waits. */
static guint write_alone(TsFtrace *ftrace, guint index, guint count)
{
    for (; index < ftrace->waiting->len; index++) {
        const Waiting *waiting = ftrace->waiting->pdata[index];
        if (waiting->is_written)
            continue;
        if (count-- == 0)
            break;
        Cpu *cpu = get_cpu(ftrace, waiting->placed.bundle.message->cpu);
        ts_cpu_stream_write(cpu->stream, &waiting->placed);
        g_queue_pop_head(&cpu->waiting);
    }
    return index;
}

/* Each CPU goes as far as its first event of a new class. The earliest bundles that are left are then written
 * alone, so classes are numbered in the file's order. Their count doubles, which keeps the rounds few. */
void ts_ftrace_write_bundles(TsFtrace *ftrace)
{
    for (guint first = 0, n_alone = 1; first < ftrace->waiting->len; n_alone *= 2) {
        if (ftrace->busy_cpus->len > 1)
            ts_parallel_for(ftrace->busy_cpus->len, write_known_events, ftrace);
        first = write_alone(ftrace, first, n_alone);
    }
    g_ptr_array_set_size(ftrace->waiting, 0);
    g_array_set_size(ftrace->busy_cpus, 0);
}

/* The bundles that wait may have warnings too, which come first. */
static void warn_once(TsFtrace *ftrace, gboolean *has_warned, const char *warning)
{
    if (*has_warned)
        return;
    *has_warned = TRUE;
    ts_ftrace_write_bundles(ftrace);
    ts_store_writer_warn(ftrace->store, "%s", warning);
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

static guint64 find_clock_offset(TsFtrace *ftrace, const TsBundle *unpacked)
{
    const Pf__Bundle *bundle = unpacked->message;
    const guint64 time = ts_bundle_first_time(unpacked);
    guint64 boot_time;

    if (!bundle->ftrace_clock)
        return 0;
    if (bundle->has_ftrace_timestamp && bundle->has_boot_timestamp)
        return (guint64)bundle->boot_timestamp - (guint64)bundle->ftrace_timestamp;
    if (bundle->ftrace_clock == FTRACE_CLOCK_MONO_RAW &&
        ts_clocks_convert(ftrace->clocks, TS_CLOCK_MONOTONIC_RAW, time, &boot_time))
        return boot_time - time;
    warn_once(ftrace, &ftrace->has_warned_of_clock,
              _("The kernel's events are on a clock that the file does not tie "
                "to its others, so they may be shifted against track events."));
    return 0;
}

static gboolean has_missed_bundles(const TsFtrace *ftrace, const Cpu *cpu)
{
    return cpu->n_gaps != ftrace->n_gaps || (cpu->sequence && cpu->n_drops != cpu->sequence->n_drops);
}

static void queue_bundle(TsFtrace *ftrace, const TsBundle *bundle, const TsSequence *sequence,
                         guint64 clock_offset)
{
    const guint number = bundle->message->cpu;
    Cpu *cpu = get_cpu(ftrace, number);
    Waiting *waiting = TS_NEW(Waiting, .placed = {.bundle = *bundle,
                                                  .clock_offset = clock_offset,
                                                  .symbols = ts_sequence_keep_symbols(sequence),
                                                  .follows_gap = has_missed_bundles(ftrace, cpu)});
    if (!cpu->stream)
        cpu->stream = ts_cpu_stream_new(ftrace->store, ftrace->writer, ftrace->descriptions, &waiting->placed);
    cpu->sequence = sequence;
    cpu->n_drops = sequence->n_drops;
    cpu->n_gaps = ftrace->n_gaps;

    if (g_queue_is_empty(&cpu->waiting))
        g_array_append_val(ftrace->busy_cpus, number);
    g_queue_push_tail(&cpu->waiting, waiting);
    g_ptr_array_add(ftrace->waiting, waiting);
}

gboolean ts_ftrace_add_bundle(TsFtrace *ftrace, const TsBundle *bundle, const TsSequence *sequence)
{
    const Pf__Bundle *message = bundle->message;
    if (message->cpu >= TS_MAX_CPUS || (message->compact_sched && !is_consistent(message->compact_sched)))
        return FALSE;

    const guint64 clock_offset = find_clock_offset(ftrace, bundle);
    if (message->n_errors)
        warn_once(ftrace, &ftrace->has_warned_of_pages,
                  _("Perfetto could not parse some of the kernel’s pages, and left out the rest of "
                    "each. A later Perfetto may know this kernel."));
    if (!ts_descriptions_cover(ftrace->descriptions, message)) {
        ts_ftrace_write_bundles(ftrace);
        ts_descriptions_add(ftrace->descriptions, message);
    }
    queue_bundle(ftrace, bundle, sequence, clock_offset);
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
static void report_overruns(TsFtrace *ftrace, const Cpu *cpu, guint number, const GArray *overruns)
{
    const gint64 total = cpu->lost_at_end > cpu->lost_at_start ? cpu->lost_at_end - cpu->lost_at_start : 0;
    const guint n_ranges = overruns ? overruns->len : 0;
    for (guint i = 0; i < n_ranges; i++) {
        TsLoss loss = g_array_index(overruns, TsLoss, i);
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
        const Cpu *cpu = get_cpu(ftrace, number);
        report_overruns(ftrace, cpu, number,
                        cpu->stream ? ts_cpu_stream_finish(cpu->stream, has_missed_bundles(ftrace, cpu))
                                    : NULL);
    }
}
