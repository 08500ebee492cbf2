/* timeslice check: tests a trace, and our handling of it. */
#include "analyses/interrupts/interrupts.h"
#include "base/units.h"
#include "cli/check/findings.h"
#include "cli/check/listings.h"
#include "cli/command.h"
#include "model/gap-notes.h"
#include "model/schedule/builder.h"

#include <glib/gi18n-lib.h>

static const TsCommand check_command;

static const TsOptionSpec options[] = {
    {"dump", TS_OPTION_FLAG, NULL, N_("Instead, list each stream’s events with their time and position")},
    {"state-at", TS_OPTION_TEXT, NULL, N_("Instead, print what every CPU and task was doing at this time"),
     "T"},
    {0},
};

static void add_event_finding(TsTrace *trace, TsFindings *findings, TsVerdict verdict, const char *kind,
                              guint count, guint32 first_event, const char *what)
{
    if (count == 0)
        return;
    const TsEvent event = ts_store_event(ts_trace_store(trace), first_event);
    g_autofree char *name = g_utf8_make_valid(event.klass->name, -1);
    ts_findings_add(findings, verdict, kind, count, event.time,
                    g_strdup_printf(_("CPU %u: %s"), event.cpu, what ? what : name));
}

static void report_contradictions(TsTrace *trace, const TsSchedule *schedule, TsVerdict verdict,
                                  TsFindings *findings)
{
    const TsContradiction *first = NULL;
    guint count = 0;
    for (guint i = 0; i < schedule->n_contradictions; i++)
        if (schedule->contradictions[i].is_explained == (verdict == TS_VERDICT_NOTE) && count++ == 0)
            first = &schedule->contradictions[i];
    if (!first)
        return;
    g_autofree char *what =
        g_strdup_printf(_("tid %d left, but %d was running"), first->named_tid, first->running_tid);
    add_event_finding(trace, findings, verdict,
                      verdict == TS_VERDICT_NOTE ? "switch-after-gap" : "contradicting-switch", count,
                      first->event, what);
}

static void report_gaps(TsTrace *trace, TsFindings *findings)
{
    const GArray *notes = ts_trace_gap_notes(trace);
    const gint64 n_lost = ts_trace_count_lost(trace) ? (gint64)ts_trace_count_lost(trace) : TS_UNKNOWN_COUNT;
    TS_FOR_EACH (const TsGapNote, note, notes)
        if (note->cause != TS_GAP_CONTRADICTED)
            ts_findings_add(findings, TS_VERDICT_NOTE, ts_gap_cause_name(note->cause),
                            note->cause == TS_GAP_LOST ? n_lost : note->count, note->first_time,
                            g_strdup(note->text));
}

static void build_state(TsTrace *trace, TsFindings *findings)
{
    const TsStore *store = ts_trace_store(trace);
    TsSchedule schedule;
    ts_schedule_build(&schedule, store, (TsGauge){0}, NULL);
    report_gaps(trace, findings);
    report_contradictions(trace, &schedule, TS_VERDICT_FAULT, findings);
    report_contradictions(trace, &schedule, TS_VERDICT_NOTE, findings);
    ts_schedule_clear(&schedule);

    const TsInterrupts *interrupts = ts_interrupts(trace, NULL);
    add_event_finding(trace, findings, TS_VERDICT_FAULT, "entry-without-exit",
                      interrupts->unpaired_entries.count, interrupts->unpaired_entries.first_event, NULL);
    add_event_finding(trace, findings, TS_VERDICT_FAULT, "exit-without-entry", interrupts->unpaired_exits.count,
                      interrupts->unpaired_exits.first_event, NULL);
}

/* Whether the states add up to `length`. Adds the running time to `running`. */
static gboolean adds_up(const TsSpans *spans, gint64 length, guint64 *running)
{
    const TsSpanTotals totals = ts_spans_totals(spans, G_MININT64, G_MAXINT64);
    for (guint kind = 0; kind < TS_N_SPAN_KINDS; kind++)
        length -= totals.ns[kind];
    *running += ts_sum_running(totals.ns);
    return length == 0;
}

static void compute_statistics(TsTrace *trace, TsFindings *findings)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    guint64 busy = 0;
    guint64 run = 0;
    guint n_wrong = 0;
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        n_wrong += !adds_up(&schedule->cpus[cpu], schedule->end - schedule->begin, &busy);
    for (guint i = 0; i < schedule->n_tasks; i++)
        n_wrong +=
            !adds_up(&schedule->tasks[i]->states, schedule->tasks[i]->death - schedule->tasks[i]->birth, &run);
    ts_findings_add(findings, TS_VERDICT_FAULT, "totals-differ", n_wrong, TS_NO_TIME,
                    g_strdup(_("Timeslice disagrees with itself; please report this")));
    g_autofree char *excess = ts_format_duration(busy - run);
    ts_findings_add(findings, TS_VERDICT_FAULT, "task-on-two-cpus", busy != run ? TS_UNKNOWN_COUNT : 0,
                    TS_NO_TIME, g_strdup_printf(_("for %s in all; the CPUs’ clocks may differ"), excess));
}

static TsExitStatus check(const TsArguments *arguments, TsTrace *trace, GError **error)
{
    static const struct {
        const char *title;
        void (*run)(TsTrace *trace, TsFindings *findings);
    } passes[] = {
        {N_("Count events"), ts_check_streams},
        {N_("Build state"), build_state},
        {N_("Compute statistics"), compute_statistics},
        {N_("Seek and replay"), ts_check_seeks},
    };
    const gboolean is_text = ts_arguments_output(arguments)->format == TS_OUTPUT_TEXT;
    FILE *summary = is_text ? stdout : stderr;
    g_autoptr(TsTable) table = ts_findings_table_new(trace);
    TsFindings findings = {table};
    for (guint i = 0; i < G_N_ELEMENTS(passes); i++) {
        const gint64 started = g_get_monotonic_time();
        passes[i].run(trace, &findings);
        const gint64 us = MAX(g_get_monotonic_time() - started, 1);
        g_autofree char *took = ts_format_duration(us * 1000);
        g_autofree char *rate = ts_format_count((gint64)ts_trace_store(trace)->n_events * G_USEC_PER_SEC / us);
        fprintf(summary, _("%s: %s, %s events/s\n"), _(passes[i].title), took, rate);
    }
    if ((!is_text || ts_table_n_rows(table) > 0) && !ts_arguments_print(arguments, table, error))
        return TS_EXIT_UNUSABLE;
    if (findings.n_faults > 0)
        fprintf(summary, ngettext("%u fault found.\n", "%u faults found.\n", findings.n_faults),
                findings.n_faults);
    else
        fputs(_("No fault found.\n"), summary);
    ts_output_finish(stdout, error);
    return findings.n_faults > 0 ? TS_EXIT_CHECK_FAILED : TS_EXIT_DONE;
}

static TsTable *list_state(TsTrace *trace, const char *text, GError **error)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    gint64 time;
    if (!ts_parse_time(text, schedule->begin, &time, error) || !ts_check_within_trace(trace, time, time, error))
        return NULL;
    return ts_list_state(trace, time);
}

static TsExitStatus run(int argc, char **argv, GError **error)
{
    g_autoptr(TsArguments) arguments = ts_arguments_new(&check_command, TS_ARGUMENTS_LOAD | TS_ARGUMENTS_TABLE);
    ts_arguments_add_options(arguments, options);
    if (!ts_arguments_parse(arguments, argc, argv, 1, 1, error))
        return TS_EXIT_USAGE;
    const char *state_at = ts_options_get(ts_arguments_options(arguments), "state-at", NULL);
    const char *dump = ts_options_get(ts_arguments_options(arguments), "dump", NULL);
    if (state_at && dump) {
        ts_fail(error, TS_ERROR_USAGE, _("Choose either --dump or --state-at"));
        return TS_EXIT_USAGE;
    }
    g_autoptr(TsTrace) trace = ts_arguments_load(arguments, ts_arguments_operand(arguments, 0), error);
    if (trace && !state_at && !dump)
        return check(arguments, trace, error);
    g_autoptr(TsTable) table = !trace ? NULL
                               : dump ? ts_list_streams(trace)
                                      : list_state(trace, state_at, error);
    return table && ts_arguments_print(arguments, table, error) ? TS_EXIT_DONE : TS_EXIT_UNUSABLE;
}

static const TsCommand check_command = {"check", "TRACE", N_("Test a trace, and our handling of it"),
                                        TS_COMMAND_CHECK, run};
TS_REGISTER(ts_command_register, check_command)
