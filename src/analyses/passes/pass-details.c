#include "analyses/passes/pass-details.h"

#include "analyses/passes/outcome-wording.h"
#include "base/containers.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>

#define MAX_NAMED_MOVES 6
#define MAX_LISTED 40

static const char *name_of(const TsOutcomes *outcomes, guint task)
{
    return task == TS_NO_TASK ? "<...>" : outcomes->schedule->tasks[task]->name;
}

static void describe_moves(const TsOutcomes *outcomes, TsPassRef pass, GString *out)
{
    const TsPass *facts = ts_pass_facts(outcomes->balance, pass);
    const guint n_moved = ts_pass_count_moved(facts);
    if (n_moved == 0)
        g_string_append(out, _("Moved no task\n"));
    else if (n_moved > MIN(facts->n_moves, MAX_NAMED_MOVES))
        g_string_append_printf(out, ngettext("Moved %u task\n", "Moved %u tasks\n", n_moved), n_moved);
    for (guint i = 0; i < MIN(facts->n_moves, MAX_NAMED_MOVES); i++) {
        const TsMove *move = ts_pass_move(outcomes->balance, pass, i);
        g_string_append_printf(out, _("Moved %s (%d) from CPU %d to CPU %d\n"), name_of(outcomes, move->task),
                               move->tid, move->from_cpu, move->to_cpu);
    }
}

void ts_pass_describe(const TsOutcomes *outcomes, TsPassRef pass, GString *out)
{
    const TsSlice *slice = ts_pass_slice(outcomes->balance, pass);
    const TsPass *facts = ts_pass_facts(outcomes->balance, pass);
    if (facts->balanced_cpu != TS_NOT_TOLD && facts->level != TS_NOT_TOLD)
        g_string_append_printf(out, _("Balanced CPU %d at domain level %d\n"), facts->balanced_cpu,
                               facts->level);
    else if (facts->balanced_cpu != TS_NOT_TOLD)
        g_string_append_printf(out, _("Balanced CPU %d\n"), facts->balanced_cpu);
    if (slice->is_unfinished)
        return;
    if (facts->was_preempted || facts->duration != slice->end - slice->begin) {
        g_autofree char *duration = ts_format_duration(facts->duration);
        g_string_append_printf(out,
                               facts->was_preempted ? _("It was preempted here, and ran for %s in all\n")
                                                    : _("The tracer measured %s\n"),
                               duration);
    }
    if (ts_pass_tells_moves(outcomes, pass))
        describe_moves(outcomes, pass, out);
    const TsOutcome outcome = ts_pass_outcome(outcomes, pass);
    g_autofree char *label = ts_outcome_label(outcomes->schedule, outcome);
    if (label && outcome.kind != TS_OUTCOME_MOVED && outcome.kind != TS_OUTCOME_NOT_MOVED)
        g_string_append_printf(out, _("Outcome: %s\n"), label);
}

static void set_title(const TsOutcomes *outcomes, TsPassRef pass, TsDetails *details)
{
    const TsSlice *slice = ts_pass_slice(outcomes->balance, pass);
    g_autofree char *length = ts_format_duration(
        slice->is_unfinished ? slice->end - slice->begin : ts_pass_facts(outcomes->balance, pass)->duration);
    g_autofree char *title = g_strdup_printf(slice->is_unfinished ? _("%s took at least %s") : _("%s took %s"),
                                             ts_phase_name(slice->label), length);
    g_autofree char *subtitle = ts_format_place(slice->begin, pass.cpu);
    ts_details_set_title(details, title, subtitle);
}

/* It leads to what the task was doing at `time`. */
static void add_task(const TsOutcomes *outcomes, guint index, gint64 time, const char *value,
                     TsDetails *details)
{
    const TsTask *task = outcomes->schedule->tasks[index];
    const guint span = ts_spans_at(&task->states, time);
    TsTarget link = TS_ROW_TARGET(TS_NO_CPU, index, NULL);
    if (span != TS_NO_SPAN)
        link.range = (TsRange){task->states.times[span], task->states.times[span + 1]};
    g_autofree char *text = ts_format_task(task);
    ts_details_add(details, TS_DETAIL_ITEM, text, value, &link);
}

static void add_task_or_stranger(const TsOutcomes *outcomes, guint task, gint32 tid, gint64 time,
                                 const char *value, TsDetails *details)
{
    g_autofree char *stranger = g_strdup_printf("%s (%d)", name_of(outcomes, task), tid);
    if (task == TS_NO_TASK)
        ts_details_add(details, TS_DETAIL_ITEM, stranger, value, NULL);
    else
        add_task(outcomes, task, time, value, details);
}

static void add_moves(const TsOutcomes *outcomes, TsPassRef pass, TsDetails *details)
{
    const guint n_moves = ts_pass_facts(outcomes->balance, pass)->n_moves;
    for (guint i = 0; i < MIN(n_moves, MAX_LISTED); i++) {
        const TsMove *move = ts_pass_move(outcomes->balance, pass, i);
        g_autofree char *way = g_strdup_printf(_("CPU %d → %d"), move->from_cpu, move->to_cpu);
        add_task_or_stranger(outcomes, move->task, move->tid, move->time - 1, way, details);
    }
    ts_details_add_rest(details, n_moves, MAX_LISTED);
}

static void add_waits(const TsOutcomes *outcomes, TsPassRef pass, TsDetails *details)
{
    g_autoptr(GArray) waits = TS_ARRAY_OF(TsQueueWait);
    ts_pass_list_waits(outcomes, pass, waits);
    if (waits->len > 0)
        ts_details_add(details, TS_DETAIL_HEADING, _("Waiting meanwhile"), NULL, NULL);
    for (guint i = 0; i < MIN(waits->len, MAX_LISTED); i++) {
        const TsQueueWait *wait = &g_array_index(waits, TsQueueWait, i);
        const TsSpans *states = &outcomes->schedule->tasks[wait->task]->states;
        g_autofree char *place = g_strdup_printf(
            ts_pass_is_barred_to(outcomes, pass, wait->task) ? _("CPU %u, pinned") : _("CPU %u"),
            (guint)states->values[ts_spans_at(states, wait->begin)].ref);
        add_task(outcomes, wait->task, wait->begin, place, details);
    }
    ts_details_add_rest(details, waits->len, MAX_LISTED);
}

/* Returns whether there were any. */
static gboolean add_candidates(const TsOutcomes *outcomes, TsPassRef pass, TsDetails *details)
{
    g_autoptr(GArray) candidates = TS_ARRAY_OF(TsCandidate);
    ts_pass_list_candidates(outcomes, pass, candidates);
    if (candidates->len > 0)
        ts_details_add(details, TS_DETAIL_HEADING, _("Tasks considered"), NULL, NULL);
    for (guint i = 0; i < MIN(candidates->len, MAX_LISTED); i++) {
        const TsCandidate *candidate = &g_array_index(candidates, TsCandidate, i);
        g_autofree char *answer = g_strdup_printf(_("CPU %u → %u: %s"), candidate->from_cpu, candidate->to_cpu,
                                                  ts_answer_label(candidate->answer));
        add_task_or_stranger(outcomes, candidate->task, candidate->tid, candidate->time, answer, details);
    }
    ts_details_add_rest(details, candidates->len, MAX_LISTED);
    return candidates->len > 0;
}

static void add_outcome(const TsOutcomes *outcomes, TsPassRef pass, TsDetails *details)
{
    const TsOutcome outcome = ts_pass_outcome(outcomes, pass);
    g_autofree char *label = ts_outcome_label(outcomes->schedule, outcome);
    if (label)
        ts_details_add(details, TS_DETAIL_FIELD, _("Outcome"), label, NULL);
    if (ts_outcome_reason(outcome))
        ts_details_add(details, TS_DETAIL_SENTENCE, ts_outcome_reason(outcome), NULL, NULL);
    if (ts_pass_facts(outcomes->balance, pass)->n_moves > 0)
        ts_details_add(details, TS_DETAIL_HEADING, _("Moved"), NULL, NULL);
    add_moves(outcomes, pass, details);
    if (!add_candidates(outcomes, pass, details) && outcome.kind != TS_OUTCOME_MOVED &&
        !(outcome.kind == TS_OUTCOME_BALANCED && outcome.is_inferred))
        add_waits(outcomes, pass, details);
}

static void add_phase(const TsOutcomes *outcomes, TsPassRef pass, gboolean is_link, TsDetails *details)
{
    const TsSlice *slice = ts_pass_slice(outcomes->balance, pass);
    const TsPass *facts = ts_pass_facts(outcomes->balance, pass);
    const TsTarget link = ts_pass_target(outcomes->balance, pass);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%*s%s", 2 * slice->depth, "", ts_phase_name(slice->label));
    if (facts->balanced_cpu != TS_NOT_TOLD && (guint)facts->balanced_cpu != pass.cpu)
        g_string_append_printf(text, _(" for CPU %d"), facts->balanced_cpu);
    g_autofree char *length = slice->is_unfinished ? NULL : ts_format_duration(facts->duration);
    ts_details_add(details, TS_DETAIL_ITEM, text->str, length, is_link ? &link : NULL);
}

static void add_callers(const TsOutcomes *outcomes, TsPassRef pass, TsDetails *details)
{
    if (ts_pass_slice(outcomes->balance, pass)->depth == 0)
        return;
    const TsPassRef caller = ts_pass_caller(outcomes->balance, pass);
    add_callers(outcomes, caller, details);
    add_phase(outcomes, caller, TRUE, details);
}

static void add_phases(const TsOutcomes *outcomes, TsPassRef pass, TsDetails *details)
{
    const guint n_phases = ts_pass_end_of_calls(outcomes->balance, pass) - pass.slice;
    if (n_phases == 1 && ts_pass_slice(outcomes->balance, pass)->depth == 0)
        return;
    ts_details_add(details, TS_DETAIL_HEADING, _("Phases"), NULL, NULL);
    add_callers(outcomes, pass, details);
    for (guint i = 0; i < MIN(n_phases, MAX_LISTED); i++)
        add_phase(outcomes, (TsPassRef){pass.cpu, pass.slice + i}, i > 0, details);
    ts_details_add_rest(details, n_phases, MAX_LISTED);
}

static void add_number(TsDetails *details, const char *name, int number)
{
    g_autofree char *value = g_strdup_printf("%d", number);
    if (number != TS_NOT_TOLD)
        ts_details_add(details, TS_DETAIL_FIELD, name, value, NULL);
}

void ts_pass_detail(const TsOutcomes *outcomes, TsPassRef pass, TsDetails *details)
{
    const TsPass *facts = ts_pass_facts(outcomes->balance, pass);
    set_title(outcomes, pass, details);
    add_number(details, _("Balanced CPU"), facts->balanced_cpu);
    add_number(details, _("Domain level"), facts->level);
    add_number(details, _("Tasks moved"),
               ts_pass_tells_moves(outcomes, pass) ? (int)ts_pass_count_moved(facts) : TS_NOT_TOLD);
    add_outcome(outcomes, pass, details);
    add_phases(outcomes, pass, details);
}
