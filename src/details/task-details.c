/* A task's run, wait or sleep, any other stretch of it, or its whole life. */
#include "details/inquiry.h"

#include "analyses/interrupts/interrupts.h"
#include "analyses/paths/path-causes.h"
#include "analyses/waits/explain.h"
#include "analyses/waits/stacks.h"
#include "analyses/waits/wait-selection.h"
#include "analyses/waits/walk.h"
#include "base/units.h"
#include "details/span-words.h"
#include "details/wait-story.h"
#include "model/cgroups.h"
#include "model/processes.h"

#define N_LONGEST_WAITS 3

void ts_tell_identity(TsInquiry *inquiry, const TsTask *task, gint64 time)
{
    const TsTask *leader = ts_task_leader(inquiry->schedule, task);
    const int prio = ts_task_prio_at(task, time);
    TsTarget process = TS_NO_TARGET;
    TsTarget cgroup = TS_NO_TARGET;
    process.process = task;
    cgroup.cgroup = ts_cgroup_of_task(ts_cgroups(inquiry->trace, NULL), task->index, time);
    ts_tell_heading(inquiry, _("Task"));
    ts_tell_field(inquiry, _("Thread"), ts_format_task(task), &TS_ROW_TARGET(TS_NO_CPU, task->index, NULL));
    if (task->tgid != TS_NO_PID)
        ts_tell_field(inquiry, _("Process"),
                      leader ? ts_format_task(leader) : g_strdup_printf("%d", task->tgid), &process);
    ts_tell_field(inquiry, _("Priority"), prio == TS_NO_PRIO ? NULL : ts_format_priority(prio), NULL);
    ts_tell_field(inquiry, _("Cgroup"), g_strdup(cgroup.cgroup), &cgroup);
}

static TsRange range_of(const TsSpans *states, guint span)
{
    return (TsRange){states->times[span], states->times[span + 1]};
}

static guint cpu_of(const TsSpans *states, guint span)
{
    return states->values[span].ref == TS_NO_REF ? TS_NO_CPU : states->values[span].ref;
}

/* The waker's run, the interrupt that it was, or else the event. */
static TsTarget link_to_waker(TsInquiry *inquiry, const TsWalk *walk, const TsWakeup *wakeup)
{
    const TsWaker waker = ts_walk_waker(walk, wakeup);
    TsTarget link = ts_stretch_target((TsRange){wakeup->time, wakeup->time}, wakeup->waker_cpu, waker.task);
    if (waker.kind == TS_WAKER_TASK) {
        const TsSpans *states = &inquiry->schedule->tasks[waker.task]->states;
        const guint run = ts_spans_at(states, wakeup->time);
        if (run != TS_NO_SPAN && ts_span_is_running(states->values[run]))
            link.range = range_of(states, run);
        return link;
    }
    const TsSlice *interrupt =
        ts_interrupts_around(ts_interrupts(inquiry->trace, NULL), wakeup->event, TS_INTERRUPT_ANY);
    link.event = interrupt ? interrupt->event : wakeup->event;
    if (interrupt)
        link.range = (TsRange){interrupt->begin, interrupt->end};
    return link;
}

static void tell_waker(TsInquiry *inquiry, const TsWakeup *wakeup)
{
    if (!wakeup)
        return;
    const TsWalk *walk = ts_walk(inquiry->trace, NULL);
    const TsTarget link = link_to_waker(inquiry, walk, wakeup);
    ts_tell_item(inquiry, ts_walk_describe(walk, wakeup), NULL, &link);
}

/* The switch into or out of a span, if that is a run. */
static guint32 find_switch_of(TsInquiry *inquiry, const TsSpans *states, guint span, gint64 time)
{
    return span < states->n && ts_span_is_running(states->values[span])
               ? ts_find_switch(inquiry->trace, cpu_of(states, span), time)
               : TS_NO_EVENT;
}

/* The events around a stretch off the CPU, and where the task and its waker were. */
static void tell_bounds(TsInquiry *inquiry, const TsTask *task, TsRange range, const TsWakeup *wakeup)
{
    const TsSpans *states = &task->states;
    const TsStacks *stacks = ts_stacks(inquiry->trace, NULL);
    ts_tell_heading(inquiry, _("Events"));
    ts_tell_event_link(inquiry, _("Switched out"),
                       find_switch_of(inquiry, states, ts_spans_at(states, range.begin - 1), range.begin));
    ts_tell_event_link(inquiry, _("Woken"), wakeup ? wakeup->event : TS_NO_EVENT);
    ts_tell_event_link(inquiry, _("Switched in"),
                       find_switch_of(inquiry, states, ts_spans_at(states, range.end), range.end));
    ts_tell_stack(inquiry, _("Stack at the switch"), ts_stacks_of_switch_out(stacks, task->tid, range.begin));
    if (wakeup)
        ts_tell_stack(inquiry, _("Stack of the waker"), ts_stacks_of_event(stacks, wakeup->event));
}

static void tell_wait(TsInquiry *inquiry, const TsTask *task, const TsWait *wait)
{
    g_autoptr(GArray) causes = ts_wait_causes(ts_accounts(inquiry->trace, NULL), wait);
    g_auto(GStrv) remarks = ts_explain_remarks(inquiry->trace, wait, causes);
    ts_tell_title(inquiry, ts_describe_wait(task, wait, causes), ts_format_place(wait->range.begin, TS_NO_CPU));
    ts_tell_causes(inquiry, _("Why"), causes, ts_part_describe);
    tell_waker(inquiry, wait->wakeup);
    /* The first remark on a wake-up names the waker, as the link does. */
    ts_tell_sentences(inquiry, g_strdupv(remarks + (wait->wakeup != NULL)));
    if (!wait->is_open && wait->cpu != ts_wait_main_cpu(wait, causes))
        ts_tell_sentence(inquiry, g_strdup_printf(_("It was moved, and then ran on CPU %u."), wait->cpu));
    ts_tell_waiters(inquiry, task, wait->range);
    ts_tell_identity(inquiry, task, wait->range.begin);
    tell_bounds(inquiry, task, wait->range, wait->wakeup);
}

static void tell_sleep(TsInquiry *inquiry, const TsTask *task, TsRange range)
{
    const TsWakeup *wakeup = ts_waits_wakeup_at(ts_waits(inquiry->trace, NULL), task->index, range.end);
    ts_tell_path(inquiry, task, range);
    tell_waker(inquiry, wakeup);
    ts_tell_waiters(inquiry, task, range);
    ts_tell_identity(inquiry, task, range.begin);
    tell_bounds(inquiry, task, range, wakeup);
}

static void tell_account(TsInquiry *inquiry, const TsTask *task, TsRange range)
{
    g_autoptr(TsCauseSums) sums = ts_cause_sums_new();
    ts_account(ts_accounts(inquiry->trace, NULL), task->index, range, ts_cause_sums_sink(sums));
    g_autoptr(GArray) causes = ts_cause_sums_take(sums);
    if (causes->len == 1 && g_array_index(causes, TsCause, 0).longest.kind == TS_CAUSE_RUNNING)
        return;
    ts_tell_causes(inquiry, _("Where the time went"), causes, ts_part_describe);
    ts_tell_sentence(inquiry, ts_causes_describe_throttling(causes));
}

static void tell_wait_link(TsInquiry *inquiry, const char *text, const TsWait *wait)
{
    const TsTarget link = ts_wait_target(wait);
    ts_tell_item(inquiry, g_strdup(text), ts_wait_format_length(wait), &link);
}

static void tell_what_follows(TsInquiry *inquiry, const TsTask *task, guint run)
{
    const TsSpans *states = &task->states;
    const guint next = run + 1;
    TsWait wait;
    if (next < states->n && ts_span_is_asleep(states->values[next])) {
        const TsTarget link = ts_stretch_target(range_of(states, next), TS_NO_CPU, task->index);
        ts_tell_item(inquiry, g_strdup(_("Then it slept")), ts_span_format_length(states, next), &link);
    } else if (next < states->n && ts_span_is_runnable(states->values[next]) &&
               ts_find_wait_of_span(inquiry->trace, task, next, &wait)) {
        tell_wait_link(inquiry,
                       wait.after == TS_AFTER_PREEMPTION ? _("Then it was preempted") : _("Then it waited"),
                       &wait);
    }
}

static void tell_run(TsInquiry *inquiry, const TsTask *task, guint span)
{
    const TsSpans *states = &task->states;
    const TsRange range = range_of(states, span);
    TsWait wait = {0};
    if (states->values[span].kind == TS_SPAN_OPEN_RUN)
        ts_tell_sentence(inquiry, g_strdup(_(TS_OPEN_RUN_NOTE)));
    tell_account(inquiry, task, range);
    ts_tell_heading(inquiry, _("Before and after"));
    if (ts_find_wait_of_span(inquiry->trace, task, span, &wait)) {
        tell_waker(inquiry, wait.wakeup);
        tell_wait_link(inquiry, _("It waited for this run"), &wait);
    }
    tell_what_follows(inquiry, task, span);
    ts_tell_waiters(inquiry, task, range);
    ts_tell_identity(inquiry, task, range.begin);
    ts_tell_heading(inquiry, _("Events"));
    ts_tell_event_link(inquiry, _("Switched in"), find_switch_of(inquiry, states, span, range.begin));
    ts_tell_event_link(inquiry, _("Switched out"), find_switch_of(inquiry, states, span, range.end));
    ts_tell_stack(inquiry, _("Stack at the switch"),
                  ts_stacks_of_switch_out(ts_stacks(inquiry->trace, NULL), task->tid, range.end));
}

static void tell_span(TsInquiry *inquiry, const TsTask *task, guint span)
{
    const TsSpans *states = &task->states;
    const TsSpanValue value = states->values[span];
    const TsRange range = range_of(states, span);
    g_autofree char *length = ts_span_format_length(states, span);
    TsWait wait;
    if (ts_span_is_runnable(value) && ts_find_wait_of_span(inquiry->trace, task, span, &wait)) {
        tell_wait(inquiry, task, &wait);
        return;
    }
    ts_tell_title(inquiry,
                  value.kind == TS_SPAN_UNKNOWN ? g_strdup_printf(_("Unknown for %s"), length)
                                                : ts_describe_state(task, value, cpu_of(states, span), length),
                  ts_format_place(range.begin, TS_NO_CPU));
    if (ts_span_is_running(value)) {
        tell_run(inquiry, task, span);
    } else if (ts_span_is_asleep(value)) {
        tell_sleep(inquiry, task, range);
    } else {
        if (value.kind == TS_SPAN_UNKNOWN)
            ts_tell_sentences(inquiry, ts_explain_unknown(inquiry->schedule, ts_task_subject(task), span));
        ts_tell_identity(inquiry, task, range.begin);
    }
}

typedef struct {
    guint n;
    TsWait items[N_LONGEST_WAITS + 1]; /* the longest first; the last place is spare */
} LongestWaits;

static void keep_if_long(gpointer state, const TsWait *wait)
{
    LongestWaits *longest = state;
    const gint64 length = ts_range_length(wait->range);
    if (length <= 0)
        return;
    guint place = longest->n;
    for (; place > 0 && ts_range_length(longest->items[place - 1].range) < length; place--)
        longest->items[place] = longest->items[place - 1];
    longest->items[place] = *wait;
    longest->n = MIN(longest->n + 1, N_LONGEST_WAITS);
}

static void tell_life(TsInquiry *inquiry, const TsTask *task)
{
    const TsRange life = {task->birth, task->death};
    g_autofree char *length = ts_format_duration(ts_range_length(life));
    LongestWaits longest = {0};
    ts_waits_visit(ts_waits(inquiry->trace, NULL), task->index, life, (TsWaitSink){keep_if_long, &longest});
    ts_tell_title(inquiry, ts_format_task(task), g_strdup_printf(_("In the trace for %s"), length));
    tell_account(inquiry, task, life);
    ts_tell_heading(inquiry, _("Longest waits"));
    for (guint i = 0; i < longest.n; i++) {
        const TsWait *wait = &longest.items[i];
        g_autofree char *place = ts_format_place(wait->range.begin, TS_NO_CPU);
        tell_wait_link(inquiry, place, wait);
    }
    ts_tell_identity(inquiry, task, task->death);
}

/* The wait that ends with the target and begins with it or, if that counts from a timer, later. */
static gboolean find_exact_wait(TsInquiry *inquiry, const TsTarget *target, TsWait *found)
{
    g_autoptr(GArray) waits = TS_ARRAY_OF(TsWait);
    ts_waits_list(ts_waits(inquiry->trace, NULL), target->task,
                  (TsRange){target->range.end - 1, target->range.end + 1}, waits);
    TS_FOR_EACH (const TsWait, wait, waits) {
        const gboolean has_wakeup = wait->wakeup && wait->wakeup->event == target->event;
        if (wait->range.end == target->range.end && (wait->range.begin == target->range.begin ||
                                                     (has_wakeup && wait->range.begin > target->range.begin))) {
            *found = *wait;
            found->range.begin = target->range.begin;
            return TRUE;
        }
    }
    return FALSE;
}

static void tell_stretch(TsInquiry *inquiry, const TsTask *task, const TsTarget *target)
{
    g_autofree char *length = ts_format_duration(ts_range_length(target->range));
    /* Translators: a length of time, and a task. */
    ts_tell_title(inquiry, g_strdup_printf(_("%s of %s"), length, task->name),
                  ts_format_place(target->range.begin, TS_NO_CPU));
    if (ts_has_paths(inquiry->trace))
        ts_tell_path(inquiry, task, target->range);
    else
        tell_account(inquiry, task, target->range);
    ts_tell_identity(inquiry, task, target->range.begin);
    ts_tell_fields_of_event(inquiry, target->event);
}

void ts_tell_task_target(TsInquiry *inquiry, const TsTarget *target)
{
    const TsTask *task = inquiry->schedule->tasks[target->task];
    const guint span = ts_spans_at(&task->states, target->range.begin);
    TsWait wait;
    if (target->range.begin == TS_NO_TIME)
        tell_life(inquiry, task);
    else if (ts_range_length(target->range) > 0 && find_exact_wait(inquiry, target, &wait))
        tell_wait(inquiry, task, &wait);
    else if (span != TS_NO_SPAN && task->states.times[span + 1] >= target->range.end)
        tell_span(inquiry, task, span);
    else
        tell_stretch(inquiry, task, target);
}
