#include "details/wait-story.h"

#include "analyses/waits/causes.h"
#include "analyses/waits/walk.h"
#include "base/containers.h"
#include "base/units.h"
#include "details/span-words.h"

#include <glib/gi18n-lib.h>

#define MOST_CAUSES 3

gboolean ts_find_wait_of_span(TsTrace *trace, const TsTask *task, guint span, TsWait *found)
{
    const TsRange range = {task->states.times[span], task->states.times[span + 1]};
    const gboolean is_run = ts_span_is_running(task->states.values[span]);
    g_autoptr(GArray) waits = TS_ARRAY_OF(TsWait);
    ts_waits_list(ts_waits(trace, NULL), task->index, (TsRange){range.begin - 1, range.begin + 1}, waits);
    TS_FOR_EACH (const TsWait, wait, waits) {
        if (is_run ? wait->range.end == range.begin
                   : wait->range.begin < range.end && wait->range.end > range.begin) {
            *found = *wait;
            return TRUE;
        }
    }
    return FALSE;
}

static GStrv word_causes(TsTrace *trace, const GArray *causes)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    for (guint i = 0; i < MIN(causes->len, MOST_CAUSES); i++) {
        const TsCause *cause = &g_array_index(causes, TsCause, i);
        g_autofree char *length = ts_format_duration((gint64)cause->ns);
        g_autofree char *words = ts_part_describe(trace, &cause->longest);
        /* Translators: a length of time, and what it was spent on. */
        g_autofree char *line = g_strdup_printf(_("%s: %s"), length, words);
        g_strv_builder_add(lines, line);
    }
    return g_strv_builder_end(lines);
}

TsWaitStory *ts_wait_story_new(TsTrace *trace, guint task, guint span)
{
    const TsTask *own = ts_trace_schedule(trace)->tasks[task];
    TsWaitStory *story = TS_NEW(TsWaitStory, .task = task, .span = span);
    story->has_wait = ts_find_wait_of_span(trace, own, span, &story->wait);
    if (story->has_wait && story->wait.wakeup)
        story->waker = ts_walk_describe(ts_walk(trace, NULL), story->wait.wakeup);
    if (story->has_wait && !ts_span_is_running(own->states.values[span])) {
        g_autoptr(GArray) causes = ts_wait_causes(ts_accounts(trace, NULL), &story->wait);
        story->heading = ts_describe_wait(own, &story->wait, causes);
        story->causes = word_causes(trace, causes);
    }
    return story;
}

void ts_wait_story_free(TsWaitStory *story)
{
    g_free(story->waker);
    g_free(story->heading);
    g_strfreev(story->causes);
    g_free(story);
}
