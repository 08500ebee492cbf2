#include "model/gap-notes.h"

#include "base/units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* A gap at an end of the trace is slight if it is shorter than both of these. */
#define SLIGHT_NS (100 * 1000 * 1000)
#define SLIGHT_PARTS 50

static const struct {
    const char *name;
    const char *phrase;
} causes[TS_N_GAP_CAUSES] = {
    [TS_GAP_LOST] = {"lost-events", N_("Events were lost")},
    [TS_GAP_LATE_START] = {"late-start", N_("The CPU’s events start later")},
    [TS_GAP_EARLY_END] = {"early-end", N_("The CPU’s events end early")},
    [TS_GAP_UNTRACED] = {"untraced-cpu", N_("The CPU was not traced")},
    [TS_GAP_SILENT] = {"silent-cpu", N_("The CPU has no events")},
    [TS_GAP_ONE_PROCESS] = {"one-process", N_("Only some tasks were traced")},
    [TS_GAP_CONTRADICTED] = {"contradicting-switch", N_("Switches are missing")},
    [TS_GAP_OFFLINE] = {"offline", N_("The CPU was offline")},
    [TS_GAP_SUSPENDED] = {"suspended", N_("The machine was suspended")},
    [TS_GAP_UNMARKED] = {"unmarked-gap", N_("Events are missing")},
    [TS_GAP_SKIPPED] = {"skipped-hook", N_("The kernel skipped a hook")},
};

const char *ts_gap_cause_name(TsGapCause cause)
{
    return causes[cause].name;
}

const char *ts_gap_cause_phrase(TsGapCause cause)
{
    return _(causes[cause].phrase);
}

const TsGap *ts_find_gap(const TsSchedule *schedule, guint cpu, gint64 begin, gint64 end)
{
    const GArray *gaps = ts_coverage_gaps(schedule->coverage);
    const TsGap *best = NULL;
    gint64 best_ns = -1;
    for (guint i = 0; i < gaps->len && g_array_index(gaps, TsGap, i).begin < end; i++) {
        const TsGap *gap = &g_array_index(gaps, TsGap, i);
        const gboolean applies =
            gap->cpu == TS_NO_CPU || (cpu == TS_NO_CPU ? ts_gap_hides_events(gap->cause) : gap->cpu == cpu);
        const gint64 ns = MIN(gap->end, end) - MAX(gap->begin, begin);
        if (applies && gap->end > begin && ns > best_ns) {
            best = gap;
            best_ns = ns;
        }
    }
    return best;
}

double ts_covered_share(const TsSchedule *schedule)
{
    const double length = (double)(schedule->end - schedule->begin);
    const guint n_unlisted = ts_coverage_count_unlisted(schedule->coverage);
    double unseen = n_unlisted;
    for (guint cpu = 0; length > 0 && cpu < schedule->n_cpus; cpu++)
        unseen +=
            (double)ts_coverage_unseen_ns(schedule->coverage, cpu, schedule->begin, schedule->end) / length;
    return 1 - unseen / MAX(schedule->n_cpus + n_unlisted, 1);
}

char *ts_describe_coverage(const TsSchedule *schedule)
{
    const double share = ts_covered_share(schedule);
    /* Rounded down, so that a gap never reads as 100 %. */
    return share == 1 ? g_strdup(_("Whole"))
                      : g_strdup_printf(_("%.1f %% of CPU time"), floor(share * 1000) / 10);
}

gboolean ts_is_partly_traced(TsTrace *trace)
{
    const GArray *notes = ts_trace_gap_notes(trace);
    TS_FOR_EACH (const TsGapNote, note, notes)
        if (!note->is_slight && note->cause != TS_GAP_LOST && ts_gap_hides_events(note->cause))
            return TRUE;
    return FALSE;
}

gboolean ts_may_have_lost_scheduling(TsTrace *trace)
{
    const GArray *notes = ts_trace_gap_notes(trace);
    TS_FOR_EACH (const TsGapNote, note, notes)
        if (note->cause == TS_GAP_LOST || (note->cause == TS_GAP_SKIPPED && !note->is_slight))
            return TRUE;
    return FALSE;
}

/* The option that gives the trace's own tracer more room. */
static const char *buffer_option(const TsStore *store)
{
    static const char *const options[][2] = {
        {"lttng", "lttng enable-channel --subbuf-size"},
        {"perf", "perf record -m"},
        {"perfetto", "perfetto -b"},
        {"timeslice", "timeslice record --buffer-size"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(options); i++)
        if (g_strcmp0(ts_store_property(store, TS_PROPERTY_TRACER), options[i][0]) == 0)
            return options[i][1];
    return "trace-cmd record -b";
}

static void append_sentence(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void append_sentence(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append(text, text->len > 0 ? " " : "");
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
}

static gboolean has_cause(const GArray *gaps, TsGapCause cause)
{
    TS_FOR_EACH (const TsGap, gap, gaps)
        if (gap->cause == cause)
            return TRUE;
    return FALSE;
}

static guint64 count_skipped(const TsStore *store)
{
    guint64 count = 0;
    for (guint i = 0; i < store->n_losses; i++)
        count += store->losses[i].cause == TS_GAP_SKIPPED ? store->losses[i].count : 0;
    return count;
}

/* Those that were written, or should have been, and did not reach the file. */
static guint64 count_dropped(TsTrace *trace)
{
    return ts_trace_count_lost(trace) - count_skipped(ts_trace_store(trace));
}

static void word_skips(GString *text, TsTrace *trace)
{
    g_autofree char *count = ts_format_count((gint64)count_skipped(ts_trace_store(trace)));
    append_sentence(
        text,
        _("Runs of a hook that the kernel skipped: %s. Only what rests on those events is unknown there."),
        count);
}

static void word_losses(GString *text, TsTrace *trace)
{
    const guint n_uncounted = ts_trace_count_uncounted_losses(trace);
    g_autofree char *lost = ts_format_count((gint64)count_dropped(trace));
    if (count_dropped(trace) > 0)
        append_sentence(text, _("Lost events: %s. The time around them is unknown."), lost);
    if (n_uncounted > 0)
        append_sentence(text,
                        ngettext("Events were lost in %u place where the trace gives no count.",
                                 "Events were lost in %u places where the trace gives no count.", n_uncounted),
                        n_uncounted);
}

static void word_contradictions(GString *text, const TsGapNote *note, const TsGap *first)
{
    g_autofree char *time = ts_format_time(first->end);
    append_sentence(text,
                    ngettext("%u switch names another task than the one running (CPU %u at %s). "
                             "The time before it is unknown.",
                             "%u switches name another task than the one running (first on CPU %u "
                             "at %s). The time before each is unknown.",
                             note->count),
                    note->count, first->cpu, time);
}

static char *list_cpus(const GArray *cpus)
{
    GString *text = g_string_new(NULL);
    g_autofree gint64 *numbers = g_new(gint64, cpus->len);
    for (guint i = 0; i < cpus->len; i++)
        numbers[i] = g_array_index(cpus, guint, i);
    ts_append_number_list(text, numbers, cpus->len, ", ", 2);
    return g_string_free(text, FALSE);
}

static char *word_note(TsTrace *trace, const TsGapNote *note, const TsGap *first)
{
    const char *option = buffer_option(ts_trace_store(trace));
    const guint n_cpus = note->cpus->len;
    g_autofree char *cpus = list_cpus(note->cpus);
    g_autofree char *longest = ts_format_duration(note->longest_ns);
    GString *text = g_string_new(NULL);
    switch (note->cause) {
    case TS_GAP_LOST:
        word_losses(text, trace);
        /* A reader that met damage has said so, and no buffer mends that. */
        if (note->longest_ns > 0 && (ts_trace_count_lost(trace) > 0 || !ts_trace_store(trace)->warnings[0]))
            append_sentence(text, _("A larger buffer loses fewer (“%s”)."), option);
        break;
    case TS_GAP_LATE_START:
        append_sentence(
            text,
            ngettext("The events of CPU %s start %s late, as in a ring buffer or a snapshot.",
                     "The events of CPUs %s start up to %s late, as in a ring buffer or a snapshot.", n_cpus),
            cpus, longest);
        append_sentence(text, _("A larger buffer keeps more (“%s”)."), option);
        break;
    case TS_GAP_EARLY_END:
        append_sentence(text,
                        ngettext("The events of CPU %s end %s early, as when a full buffer does not overwrite.",
                                 "The events of CPUs %s end up to %s early, as when a full buffer does not "
                                 "overwrite.",
                                 n_cpus),
                        cpus, longest);
        append_sentence(text, _("A larger buffer keeps more (“%s”)."), option);
        break;
    case TS_GAP_UNTRACED:
        append_sentence(text,
                        ngettext("CPU %s was not traced, though tasks ran there.",
                                 "CPUs %s were not traced, though tasks ran there.", n_cpus),
                        cpus);
        append_sentence(text, "%s",
                        _("Record every CPU: leave out “trace-cmd record -M”, “perf record -C” or "
                          "tracing_cpumask."));
        break;
    case TS_GAP_SILENT:
        append_sentence(
            text,
            ngettext("CPU %s has no events: it was offline, not traced, or had nothing to tell.",
                     "CPUs %s have no events: they were offline, not traced, or had nothing to tell.", n_cpus),
            cpus);
        break;
    case TS_GAP_ONE_PROCESS:
        append_sentence(
            text, "%s",
            _("The trace holds the switches of only some tasks, so all other time is unknown. Record "
              "the whole machine: “perf record -a”, or “trace-cmd record” without -P or -F."));
        break;
    case TS_GAP_CONTRADICTED:
        word_contradictions(text, note, first);
        break;
    case TS_GAP_OFFLINE:
        append_sentence(text,
                        ngettext("CPU %s was offline for up to %s at a time, which is neither idle nor busy.",
                                 "CPUs %s were offline for up to %s at a time, which is neither idle nor busy.",
                                 n_cpus),
                        cpus, longest);
        break;
    case TS_GAP_SKIPPED:
        word_skips(text, trace);
        break;
    case TS_GAP_UNMARKED:
        if (ts_store_has_event(ts_trace_store(trace), "context_switch")) {
            append_sentence(text, "%s",
                            _("A wakeup tracer records only from a wake-up to its switch, so the time between "
                              "those waits is unknown. “trace-cmd record -e sched” records all of it."));
            break;
        }
        append_sentence(
            text,
            ngettext("Events of CPU %s are missing for up to %s at a time, where the trace marks no loss.",
                     "Events of CPUs %s are missing for up to %s at a time, where the trace marks no loss.",
                     n_cpus),
            cpus, longest);
        append_sentence(text, "%s", _("That happens when each snapshot swaps two buffers and clears neither."));
        break;
    default:
        append_sentence(text,
                        _("The machine was suspended for up to %s at a time, in which nothing ran or waited."),
                        longest);
        break;
    }
    return g_string_free(text, FALSE);
}

static void clear_note(gpointer data)
{
    const TsGapNote *note = data;
    g_array_unref(note->cpus);
    g_free(note->text);
}

static void add_note(GArray *notes, TsTrace *trace, TsGapCause cause)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    /* Only the scheduler's own coverage knows of contradictions, and only the whole list of every buffer. */
    const GArray *gaps = cause == TS_GAP_CONTRADICTED ? ts_coverage_gaps(schedule->coverage) : schedule->gaps;
    g_autofree gboolean *has_cpu = g_new0(gboolean, TS_MAX_CPUS);
    gboolean is_everywhere = FALSE;
    const TsGap *first = NULL;
    TsGapNote note = {.cause = cause};
    TS_FOR_EACH (const TsGap, gap, gaps) {
        if (gap->cause != cause)
            continue;
        if (!first || (cause == TS_GAP_CONTRADICTED && gap->end < first->end))
            first = gap;
        note.count++;
        note.longest_ns = MAX(note.longest_ns, gap->end - gap->begin);
        if (gap->cpu < TS_MAX_CPUS)
            has_cpu[gap->cpu] = TRUE;
        else
            is_everywhere = TRUE;
    }
    /* Events that were overwritten before the trace's start are lost too. */
    if (cause == TS_GAP_LOST ? count_dropped(trace) == 0 && ts_trace_count_uncounted_losses(trace) == 0
                             : !first)
        return;
    note.first_time = first ? first->begin : schedule->begin;
    note.cpus = TS_ARRAY_OF(guint);
    for (guint cpu = 0; cpu < TS_MAX_CPUS; cpu++)
        if (has_cpu[cpu] || (is_everywhere && cpu < schedule->n_cpus))
            g_array_append_val(note.cpus, cpu);
    note.is_slight = (cause == TS_GAP_LATE_START || cause == TS_GAP_EARLY_END || cause == TS_GAP_SUSPENDED) &&
                     note.longest_ns < MIN(SLIGHT_NS, (schedule->end - schedule->begin) / SLIGHT_PARTS);
    if (cause == TS_GAP_SKIPPED)
        note.is_slight = !has_cause(ts_coverage_gaps(schedule->coverage), cause);
    note.text = word_note(trace, &note, first);
    g_array_append_val(notes, note);
}

GArray *ts_list_gap_notes(TsTrace *trace)
{
    GArray *notes = TS_ARRAY_OF(TsGapNote);
    g_array_set_clear_func(notes, clear_note);
    for (TsGapCause cause = 0; cause < TS_N_GAP_CAUSES; cause++)
        add_note(notes, trace, cause);
    return notes;
}
