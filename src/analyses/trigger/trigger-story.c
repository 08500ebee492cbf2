#include "analyses/trigger/trigger.h"

#include "analyses/paths/blame.h"
#include "analyses/paths/path-causes.h"
#include "analyses/waits/explain.h"
#include "analyses/waits/wait-selection.h"
#include "base/units.h"

/* A program tells of a delay soon after it, so a marker's cause is among what ended this shortly before. */
#define LEAD_UP_NS TS_NS_PER_SECOND

/* The writer may only be a watchdog. Another task's wait is told too if it dwarfs the writer's own hold-up. */
#define DWARFING_FACTOR 10
#define SHORTEST_OTHER_WAIT_NS 1000000

/* `waiter` is the task whose path the causes are; TS_NO_TASK for those of a wait. */
static void append_largest_part(GString *words, TsTrace *trace, const GArray *causes, guint waiter)
{
    if (causes->len == 0)
        return;
    const TsCause *most = &g_array_index(causes, TsCause, 0);
    g_autofree char *share = ts_format_duration((gint64)most->ns);
    g_autofree char *why = waiter == TS_NO_TASK ? ts_part_describe(trace, &most->longest)
                                                : ts_blame_narrate(trace, waiter, &most->longest);
    g_string_append_c(words, ' ');
    g_string_append_printf(words, _("The largest part, %s: %s."), share, why);
}

static gboolean find_wait(TsTrace *trace, const TsTrigger *trigger, TsWait *found)
{
    g_autoptr(GArray) waits = TS_ARRAY_OF(TsWait);
    if (trigger->task)
        ts_waits_list(ts_waits(trace, NULL), trigger->task->index, trigger->wait, waits);
    gint64 most = 0;
    TS_FOR_EACH (const TsWait, wait, waits) {
        if (ts_range_overlap(wait->range, trigger->wait) > most) {
            most = ts_range_overlap(wait->range, trigger->wait);
            *found = *wait;
        }
    }
    /* The cause of a small part need not be that of the whole. */
    return most > ts_range_length(trigger->wait) / 2;
}

static void tell_of_wait(TsTriggerStory *story, TsTrace *trace, GString *words)
{
    const TsTrigger *trigger = &story->trigger;
    TsWait wait = {.range = trigger->wait, .is_open = trigger->is_open};
    TsWait shown;
    const gboolean is_shown = find_wait(trace, trigger, &shown);
    if (is_shown) {
        story->delay = shown.range;
        story->is_open = shown.is_open;
        story->causes = ts_wait_causes(ts_accounts(trace, NULL), &shown);
        story->target = ts_wait_target(&shown);
        /* The kernel knows the length even where the trace has lost an end. */
        if (!shown.is_open || trigger->is_open)
            wait = shown;
    } else {
        story->target.range = trigger->wait;
    }
    g_autofree char *name = ts_text_dup(trigger->text);
    g_autofree char *length = ts_wait_format_length(&wait);
    g_autofree char *limit = ts_format_duration(trigger->limit);
    g_string_printf(words, _("The recording stopped because %s waited %s for a CPU, with a limit of %s."), name,
                    length, limit);
    if (is_shown)
        append_largest_part(words, trace, story->causes, TS_NO_TASK);
    else
        g_string_append_printf(words, " %s", _("The trace lacks the events that would tell why."));
}

/* Finds the longest stretch of a path in which its task neither ran nor was meant to sleep. */
typedef struct {
    guint task;
    gint64 earliest_end;
    TsRange current;
    TsRange longest;
} HoldUps;

static void take_part(gpointer state, const TsPart *part)
{
    HoldUps *hold_ups = state;
    if (part->kind == TS_CAUSE_TIMER || part->kind == TS_CAUSE_ASLEEP || part->kind == TS_CAUSE_UNKNOWN ||
        (part->kind == TS_CAUSE_RUNNING && part->task == hold_ups->task))
        return;
    if (hold_ups->current.end != part->range.begin)
        hold_ups->current.begin = part->range.begin;
    hold_ups->current.end = part->range.end;
    if (part->range.end >= hold_ups->earliest_end &&
        ts_range_length(hold_ups->current) > ts_range_length(hold_ups->longest))
        hold_ups->longest = hold_ups->current;
}

static void tell_of_hold_up(TsTriggerStory *story, TsTrace *trace, GString *words, GCancellable *cancellable)
{
    const TsTrigger *trigger = &story->trigger;
    const gint64 begin = ts_trace_schedule(trace)->begin;
    const TsPaths *paths = trigger->task && ts_has_paths(trace) ? ts_paths(trace, cancellable) : NULL;
    if (!paths || trigger->time <= begin)
        return;
    HoldUps hold_ups = {
        .task = trigger->task->index, .earliest_end = trigger->time - LEAD_UP_NS, .current = {begin, begin}};
    ts_path(paths, hold_ups.task, (TsRange){begin, trigger->time}, (TsPartSink){take_part, &hold_ups},
            cancellable);
    if (ts_range_length(hold_ups.longest) == 0)
        return;
    story->delay = hold_ups.longest;
    story->is_open = story->delay.begin == begin;
    story->causes = ts_path_causes(paths, hold_ups.task, story->delay, NULL, cancellable);
    story->target.range.begin = story->delay.begin;
    story->target.lane = TS_PATH_LANE;
    g_autofree char *length = ts_wait_format_length(&(TsWait){story->delay, .is_open = story->is_open});
    g_autofree char *gap = ts_format_duration(trigger->time - story->delay.end);
    g_string_append_c(words, ' ');
    g_string_append_printf(words, _("%s earlier, %s had been held up for %s."), gap, trigger->task->name,
                           length);
    append_largest_part(words, trace, story->causes, hold_ups.task);
}

static void tell_of_other_wait(const TsTriggerStory *story, TsTrace *trace, GString *words,
                               GCancellable *cancellable)
{
    g_autoptr(TsQuery) query = ts_query_new(trace);
    query->range = (TsRange){story->trigger.time - LEAD_UP_NS, story->trigger.time};
    g_autoptr(TsBulkArray) ranked =
        ts_longest_waits(ts_select_every_wait, trace, query, SHORTEST_OTHER_WAIT_NS, G_MAXINT64, cancellable);
    const TsWait *wait = ranked && ranked->len > 0 ? &g_array_index(ranked, TsWait, 0) : NULL;
    if (!wait || ts_range_length(wait->range) / DWARFING_FACTOR < ts_range_length(story->delay))
        return;
    g_autoptr(GArray) causes = ts_wait_causes(ts_accounts(trace, NULL), wait);
    g_autofree char *length = ts_wait_format_length(wait);
    g_string_append_c(words, ' ');
    g_string_append_printf(words, _("Around then, %s waited %s for a CPU."),
                           ts_trace_schedule(trace)->tasks[wait->task]->name, length);
    append_largest_part(words, trace, causes, TS_NO_TASK);
}

static void tell_of_marker(TsTriggerStory *story, TsTrace *trace, GString *words, GCancellable *cancellable)
{
    g_autofree char *text = ts_text_dup(story->trigger.text);
    g_string_printf(words, _("The recording stopped at the marker “%s”."), text);
    tell_of_hold_up(story, trace, words, cancellable);
    tell_of_other_wait(story, trace, words, cancellable);
}

static gpointer build(TsTrace *trace, GCancellable *cancellable)
{
    if (!ts_waits(trace, cancellable) || !ts_accounts(trace, cancellable))
        return NULL;
    TsTriggerStory *story = TS_NEW(TsTriggerStory, .delay = {TS_NO_TIME, TS_NO_TIME}, .target = TS_NO_TARGET);
    const TsTrigger *trigger = &story->trigger;
    ts_trigger_read(trace, &story->trigger);
    story->target.range = (TsRange){trigger->time, trigger->time};
    story->target.task = trigger->task ? trigger->task->index : TS_NO_TASK;
    GString *words = g_string_new(NULL);
    if (trigger->kind == TS_TRIGGER_WAIT)
        tell_of_wait(story, trace, words);
    else
        tell_of_marker(story, trace, words, cancellable);
    story->words = g_string_free(words, FALSE);
    if (!story->causes)
        story->causes = TS_ARRAY_OF(TsCause);
    return story;
}

static void free_story(gpointer data)
{
    TsTriggerStory *story = data;
    g_array_unref(story->causes);
    g_free(story->words);
    g_free(story);
}

const TsTriggerStory *ts_trigger_story(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {build, free_story};
    return ts_store_has_event(ts_trace_store(trace), TS_TRIGGER_EVENTS)
               ? ts_trace_layer(trace, &layer, cancellable)
               : NULL;
}
