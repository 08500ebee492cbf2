#include "analyses/waits/causes.h"

#include "base/ordering.h"
#include "base/units.h"
#include "model/schedule/kernel-age.h"

#define MOST_EVENTS_SEARCHED 256
#define MOST_RUNS_SEARCHED 256

struct TsCauseSums {
    GPtrArray *causes; /* in order of appearance */
    GHashTable *set;
};

/* Names are interned by their layers. */
static guint hash_part(gconstpointer key)
{
    const TsPart *part = key;
    return ((part->task * 8191 + part->culprit) * 31 + part->kind) ^ g_direct_hash(part->name);
}

gboolean ts_parts_share_cause(const TsPart *a, const TsPart *b)
{
    return a->task == b->task && a->kind == b->kind && a->culprit == b->culprit && a->name == b->name;
}

TsCauseSums *ts_cause_sums_new(void)
{
    return TS_NEW(TsCauseSums, .causes = g_ptr_array_new_with_free_func(g_free),
                  .set = g_hash_table_new(hash_part, (GEqualFunc)ts_parts_share_cause));
}

void ts_cause_sums_free(TsCauseSums *sums)
{
    g_hash_table_unref(sums->set);
    g_ptr_array_unref(sums->causes);
    g_free(sums);
}

static void add_part(gpointer state, const TsPart *part)
{
    TsCauseSums *sums = state;
    TsCause *cause = g_hash_table_lookup(sums->set, part);
    if (!cause) {
        cause = TS_NEW(TsCause, .longest = *part);
        g_hash_table_add(sums->set, cause);
        g_ptr_array_add(sums->causes, cause);
    }
    cause->ns += ts_range_length(part->range);
    if (ts_range_length(part->range) > ts_range_length(cause->longest.range))
        cause->longest = *part;
}

TsPartSink ts_cause_sums_sink(TsCauseSums *sums)
{
    return (TsPartSink){.add = add_part, .state = sums};
}

long double ts_cause_sums_get(const TsCauseSums *sums, const TsPart *part)
{
    const TsCause *cause = g_hash_table_lookup(sums->set, part);
    return cause ? cause->ns : 0;
}

TS_DEFINE_ORDER(compare_causes, TsCause, TS_COMPARE(b->ns, a->ns))

GArray *ts_cause_sums_take(TsCauseSums *sums)
{
    GArray *causes = g_array_sized_new(FALSE, FALSE, sizeof(TsCause), sums->causes->len);
    TS_FOR_EACH_POINTER (const TsCause, cause, sums->causes)
        g_array_append_vals(causes, cause, 1);
    g_hash_table_remove_all(sums->set);
    g_ptr_array_set_size(sums->causes, 0);
    g_array_sort(causes, compare_causes);
    return causes;
}

GArray *ts_wait_causes(const TsAccounts *accounts, const TsWait *wait)
{
    g_autoptr(TsCauseSums) sums = ts_cause_sums_new();
    ts_account_wait(accounts, wait, ts_cause_sums_sink(sums));
    return ts_cause_sums_take(sums);
}

/* In the last two, the first %s is whose time it was. */
static const struct {
    const char *name;
    const char *described;
    const char *described_by_name;
    const char *narrated;
    const char *narrated_by_name;
} kinds[] = {
    [TS_CAUSE_RUNNING] = {"running", N_("Running"), NULL, N_("%s ran")},
    [TS_CAUSE_TASK] = {"task", N_("Other tasks were running"), N_("%s was running"),
                       N_("%s waited behind other tasks"), N_("%s waited behind %s")},
    [TS_CAUSE_INTERRUPT] = {"interrupt", NULL, N_("Interrupt: %s"), NULL,
                            N_("%s was held up by an interrupt (%s)")},
    [TS_CAUSE_THROTTLED] = {"throttled", NULL, NULL, NULL, N_("%s was throttled (%s)")},
    [TS_CAUSE_IDLE] = {"idle", N_("Idle, or leaving idle"), NULL, N_("%s waited for its CPU to leave idle")},
    [TS_CAUSE_MIGRATION] = {"migration", N_("Moving to another CPU"), NULL, N_("%s was moving to another CPU")},
    [TS_CAUSE_SWITCH_OUT] = {"switch-out", N_("Still going to sleep"), NULL, N_("%s was still going to sleep")},
    [TS_CAUSE_UNKNOWN] = {"unknown", N_("Not in the trace"), NULL, N_("The trace does not tell what %s did")},
    [TS_CAUSE_TIMER_LATE] = {"timer-late", N_("The timer was late"), N_("The timer was late while %s ran"),
                             N_("The timer of %s was late"), N_("The timer of %s was late while %s ran")},
    [TS_CAUSE_TIMER_INTERRUPT] = {"timer-interrupt", N_("From the interrupt to the timer’s handler"), NULL,
                                  N_("%s waited for its timer’s handler to start")},
    [TS_CAUSE_TIMER_HANDLER] = {"timer-handler", N_("In the timer’s handler"), NULL,
                                N_("%s waited for its timer’s handler to wake it")},
    [TS_CAUSE_TIMER] = {"timer", N_("Asleep until a timer"), N_("Asleep until a timer (%s)"),
                        N_("%s slept until a timer"), N_("%s slept until a timer (%s)")},
    [TS_CAUSE_DISK] = {"disk", N_("Waiting for a disk"), N_("Waiting for disk %s"), N_("%s waited for a disk"),
                       N_("%s waited for disk %s")},
    [TS_CAUSE_ASLEEP] = {"asleep", N_("Asleep"), N_("Asleep until an interrupt (%s)"), N_("%s slept"),
                         N_("%s slept until an interrupt (%s)")},
};

const char *ts_cause_kind_name(TsCauseKind kind)
{
    return kinds[kind].name;
}

static int prio_of(TsTrace *trace, guint task, const TsPart *part)
{
    return ts_task_prio_at(ts_trace_schedule(trace)->tasks[task], part->range.begin);
}

gboolean ts_part_keeps_out(TsTrace *trace, const TsPart *part, guint waiter)
{
    const int own = waiter == TS_NO_TASK ? TS_NO_PRIO : prio_of(trace, waiter, part);
    if (part->kind != TS_CAUSE_TASK || part->culprit == TS_NO_TASK || !ts_is_real_time(own))
        return FALSE;
    /* A task that changes its priority while it runs shows that only when it leaves the CPU. */
    const TsTask *culprit = ts_trace_schedule(trace)->tasks[part->culprit];
    const guint run = ts_spans_at(&culprit->states, part->range.begin);
    /* Another scheduler may rightly put one of its classes before a higher priority in another. */
    return run != TS_NO_SPAN && (waiter != part->task || !culprit->states.values[run].foreign) &&
           prio_of(trace, part->culprit, part) > own &&
           ts_task_prio_at(culprit, culprit->states.times[run + 1]) > own;
}

/* The events that lead up to the part carry the kernel's request for a switch. */
gboolean ts_part_holds_off_switch(TsTrace *trace, const TsPart *part)
{
    /* A latency tracer names tasks also where no event tells their priorities. */
    const gboolean is_only_named = part->kind == TS_CAUSE_TASK && part->name && part->culprit == TS_NO_TASK;
    if (ts_range_length(part->range) < TS_SHORTEST_HOLD_OFF_NS ||
        !(is_only_named || ts_part_inverts_priority(trace, part)))
        return FALSE;
    const TsStore *store = ts_trace_store(trace);
    const guint first = ts_store_find_time(store, part->range.begin);
    for (guint i = first; i < store->n_events && i - first < MOST_EVENTS_SEARCHED; i++) {
        const TsEvent event = ts_store_event(store, i);
        if (event.time > part->range.end - TS_SHORTEST_HOLD_OFF_NS)
            break;
        if (event.cpu == part->cpu && event.klass->flags & TS_CLASS_HAS_FLAGS &&
            ts_event_flags(&event) & TS_EVENT_NEED_RESCHED && !ts_class_matches(event.klass, "sched_switch"))
            return TRUE;
    }
    return FALSE;
}

/* The run of the last real-time task before some normal ones on a CPU, of which `run` is the last; or
 * TS_NO_SPAN. */
static guint find_real_time_run_before(const TsSchedule *schedule, const TsSpans *owners, guint run)
{
    for (guint i = run; i < owners->n && run - i < MOST_RUNS_SEARCHED; i--) {
        if (!ts_span_is_running(owners->values[i]) || owners->values[i].foreign)
            break;
        if (ts_is_real_time(ts_task_prio_at(schedule->tasks[owners->values[i].ref], owners->times[i + 1])))
            return i < run ? i : TS_NO_SPAN;
    }
    return TS_NO_SPAN;
}

/* Only the fair server lets normal tasks take the CPU from a real-time one that is not throttled. */
static gboolean is_run_by_fair_server(TsTrace *trace, const TsPart *part)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsSpans *owners = &schedule->cpus[part->cpu];
    const guint run = find_real_time_run_before(schedule, owners, ts_spans_at(owners, part->range.begin));
    if (run == TS_NO_SPAN || ts_kernel_age(ts_trace_store(trace), "6.12") != TS_KERNEL_SINCE)
        return FALSE;
    const gint64 time = owners->times[run + 1];
    const TsTask *displaced = schedule->tasks[owners->values[run].ref];
    const guint span = ts_spans_at(&displaced->states, time);
    return span != TS_NO_SPAN && displaced->states.values[span].kind == TS_SPAN_PREEMPTED &&
           displaced->states.times[span + 1] >= part->range.end &&
           ts_throttles_of(ts_throttles(trace, NULL), displaced->index, (TsRange){time, part->range.end}).n ==
               0;
}

/* The culprit's priority where it explains something, else NULL. */
static char *word_priority(TsTrace *trace, const TsPart *part)
{
    const int prio = part->kind != TS_CAUSE_TASK || part->culprit == TS_NO_TASK
                         ? TS_NO_PRIO
                         : prio_of(trace, part->culprit, part);
    g_autofree char *words = ts_format_priority(prio);
    if (ts_part_inverts_priority(trace, part))
        return g_strdup_printf(is_run_by_fair_server(trace, part) ? _("%s, probably run by the fair server")
                                                                  : _("%s, less urgent"),
                               words);
    return ts_is_real_time(prio) ? g_steal_pointer(&words) : NULL;
}

/* Takes `text`. */
static char *add_priority(TsTrace *trace, const TsPart *part, char *text)
{
    g_autofree char *plain = text;
    g_autofree char *priority = word_priority(trace, part);
    return priority ? g_strdup_printf("%s (%s)", plain, priority) : g_steal_pointer(&plain);
}

char *ts_part_describe(TsTrace *trace, const TsPart *part)
{
    if (part->throttle)
        return ts_throttle_describe(part->throttle);
    if (!part->name)
        return g_strdup(_(kinds[part->kind].described));
    if (part->is_masked)
        return g_strdup_printf(_("The timer was late: %s had interrupts off (inferred)"), part->name);
    if (ts_part_holds_off_switch(trace, part))
        return g_strdup_printf(_("%s had preemption off"), part->name);
    return add_priority(trace, part, g_strdup_printf(_(kinds[part->kind].described_by_name), part->name));
}

char *ts_part_narrate(TsTrace *trace, const TsPart *part)
{
    const char *task = ts_trace_schedule(trace)->tasks[part->task]->name;
    if (part->throttle && part->throttle->is_inferred)
        return g_strdup_printf(_("%s was throttled (%s, inferred)"), task, part->name);
    if (!part->name)
        return g_strdup_printf(_(kinds[part->kind].narrated), task);
    if (part->is_masked)
        return g_strdup_printf(_("The timer of %s was late: %s had interrupts off (inferred)"), task,
                               part->name);
    if (ts_part_holds_off_switch(trace, part))
        return g_strdup_printf(_("%s waited behind %s, which had preemption off"), task, part->name);
    const char *format = part->kind == TS_CAUSE_TASK && part->is_preempted
                             ? _("%s was preempted by %s")
                             : _(kinds[part->kind].narrated_by_name);
    return add_priority(trace, part, g_strdup_printf(format, task, part->name));
}

char *ts_causes_describe_throttling(const GArray *causes)
{
    TS_FOR_EACH (const TsCause, cause, causes)
        if (cause->longest.throttle)
            return ts_throttle_describe_evidence(cause->longest.throttle);
    return NULL;
}

TsCell ts_part_cell(TsTrace *trace, const TsPart *part, TsCauseColumn column)
{
    if (!part)
        return ts_cell_null();
    if (column == TS_CAUSE_COLUMN_KIND)
        return ts_cell_text(ts_cause_kind_name(part->kind));
    const guint index = column < TS_CAUSE_COLUMN_KIND ? part->task : part->culprit;
    if (index == TS_NO_TASK)
        return ts_cell_null();
    const TsTask *task = ts_trace_schedule(trace)->tasks[index];
    return column == TS_CAUSE_COLUMN_PATH_TID || column == TS_CAUSE_COLUMN_CULPRIT_TID
               ? ts_cell_int(task->tid)
               : ts_cell_text(task->name);
}

TsCell ts_part_words_cell(TsTrace *trace, const TsPart *part, TsPartWording word, GString *scratch)
{
    g_autofree char *words = part ? word(trace, part) : NULL;
    return ts_cell_text(words ? g_string_append(scratch, words)->str : NULL);
}

TsTone ts_part_tone(const TsPart *part)
{
    switch (part->kind) {
    case TS_CAUSE_TASK:
    case TS_CAUSE_IDLE:
    case TS_CAUSE_MIGRATION:
    case TS_CAUSE_SWITCH_OUT:
        return part->is_preempted ? TS_TONE_PREEMPTED : TS_TONE_WAKING;
    case TS_CAUSE_INTERRUPT:
    case TS_CAUSE_TIMER_LATE:
    case TS_CAUSE_TIMER_INTERRUPT:
    case TS_CAUSE_TIMER_HANDLER:
        return TS_TONE_INTERRUPT;
    case TS_CAUSE_THROTTLED:
        return TS_TONE_THROTTLED;
    case TS_CAUSE_DISK:
        return TS_TONE_BLOCKED;
    case TS_CAUSE_TIMER:
    case TS_CAUSE_ASLEEP:
        return TS_TONE_ASLEEP;
    case TS_CAUSE_RUNNING:
    case TS_CAUSE_UNKNOWN:
        break;
    }
    return TS_TONE_NEUTRAL;
}

void ts_chart_name_cause(TsChart *chart, guint column, TsTrace *trace, const TsPart *part, TsPartWording word)
{
    const guint coloured = part->kind == TS_CAUSE_RUNNING ? part->task : part->culprit;
    chart->column_labels[column] = word(trace, part);
    chart->tones[column] = ts_part_tone(part);
    if (coloured != TS_NO_TASK)
        ts_chart_colour_column(chart, column, trace, coloured);
}

void ts_chart_name_other_causes(TsChart *chart, guint column)
{
    chart->column_labels[column] = g_strdup(_("Other causes"));
    chart->tones[column] = TS_TONE_NEUTRAL;
}

TsChart *ts_causes_chart(TsTrace *trace, const GArray *causes, TsChartKind kind, const char *title,
                         TsPartWording word)
{
    TsChart *chart = ts_chart_new(kind, title, 1, MIN(causes->len, TS_MOST_SHOWN_CAUSES));
    chart->value_unit = TS_UNIT_NS;
    const guint n_named = ts_count_named_causes(causes);
    for (guint i = 0; i < causes->len; i++) {
        const TsCause *cause = &g_array_index(causes, TsCause, i);
        chart->values[MIN(i, n_named)] += (double)cause->ns;
        if (i < n_named)
            ts_chart_name_cause(chart, i, trace, &cause->longest, word);
    }
    if (n_named < causes->len)
        ts_chart_name_other_causes(chart, n_named);
    return chart;
}
