/* Why something took as long as it did, and who was held up by it. */
#include "details/inquiry.h"

#include "analyses/markers/markers.h"
#include "analyses/paths/path-causes.h"
#include "base/ordering.h"
#include "base/units.h"
#include "draw/task-colours.h"
#include "view/view-private.h"

/* A task that slept this many times longer was mostly waiting for something else. */
#define LONGEST_SLEEP_FACTOR 10

static TsTarget link_of(const TsPart *part)
{
    if (part->culprit != TS_NO_TASK)
        return ts_stretch_target(part->range, part->cpu, part->culprit);
    return ts_stretch_target(part->range, part->cpu,
                             part->kind == TS_CAUSE_INTERRUPT ? TS_NO_TASK : part->task);
}

static TsColour colour_of(const TsInquiry *inquiry, const TsPart *part)
{
    const guint task = part->kind == TS_CAUSE_RUNNING ? part->task : part->culprit;
    return task == TS_NO_TASK ? ts_tone_colour(inquiry->theme, ts_part_tone(part))
                              : ts_task_colour(inquiry->view, inquiry->side, task);
}

static void tell_share(TsInquiry *inquiry, const char *text, long double ns, TsColour colour,
                       const TsTarget *link)
{
    g_autofree char *length = ts_format_duration((gint64)ns);
    TsDetail *line = ts_details_add(inquiry->details, TS_DETAIL_SHARE, text, length, link);
    line->weight = (double)ns;
    line->colour = colour;
}

void ts_tell_causes(TsInquiry *inquiry, const char *heading, const GArray *causes, TsPartWording word)
{
    const guint n_named = ts_count_named_causes(causes);
    long double rest = 0;
    ts_tell_heading(inquiry, heading);
    for (guint i = 0; i < causes->len; i++) {
        const TsCause *cause = &g_array_index(causes, TsCause, i);
        if (i >= n_named) {
            rest += cause->ns;
            continue;
        }
        g_autofree char *text = word(inquiry->trace, &cause->longest);
        const TsTarget link = link_of(&cause->longest);
        tell_share(inquiry, text, cause->ns, colour_of(inquiry, &cause->longest), &link);
    }
    if (n_named < causes->len)
        tell_share(inquiry, _("Other causes"), rest, inquiry->theme->neutral, NULL);
}

void ts_tell_path(TsInquiry *inquiry, const TsTask *task, TsRange range)
{
    if (!ts_has_paths(inquiry->trace))
        return;
    TsPathGuesses guesses = 0;
    g_autoptr(GArray) causes =
        ts_path_causes(ts_paths(inquiry->trace, NULL), task->index, range, &guesses, inquiry->cancellable);
    ts_tell_causes(inquiry, _("Why"), causes, ts_part_narrate);
    ts_tell_sentence(inquiry, ts_causes_describe_throttling(causes));
    ts_tell_sentences(inquiry, ts_path_describe_guesses(guesses));
}

typedef struct {
    const TsTask *task;
    TsRange sleep;
} Waiter;

/* Each was woken by the one before. */
TS_DEFINE_ORDER(compare_waiters, Waiter, TS_COMPARE(a->sleep.end, b->sleep.end))

static void note_owner(gpointer owner, const TsPart *part)
{
    *(guint *)owner = part->task;
}

static GArray *find_waiters(TsInquiry *inquiry, const TsTask *task, TsRange range)
{
    const TsPaths *paths = ts_paths(inquiry->trace, NULL);
    const gint64 middle = range.begin + ts_range_length(range) / 2;
    GArray *waiters = TS_ARRAY_OF(Waiter);
    for (guint i = 0; i < inquiry->schedule->n_tasks && !ts_is_cancelled_at(i, inquiry->cancellable); i++) {
        const TsSpans *states = &inquiry->schedule->tasks[i]->states;
        const guint span = i == task->index ? TS_NO_SPAN : ts_spans_at(states, middle);
        if (span == TS_NO_SPAN || !ts_span_is_asleep(states->values[span]))
            continue;
        const Waiter waiter = {inquiry->schedule->tasks[i], {states->times[span], states->times[span + 1]}};
        guint owner = TS_NO_TASK;
        if (ts_range_length(waiter.sleep) / LONGEST_SLEEP_FACTOR <= ts_range_length(range))
            ts_path(paths, i, (TsRange){middle, middle + 1}, (TsPartSink){note_owner, &owner},
                    inquiry->cancellable);
        if (owner == task->index)
            g_array_append_val(waiters, waiter);
    }
    g_array_sort(waiters, compare_waiters);
    return waiters;
}

/* The outermost marker slice that the task was in, as a link to its path. */
static void tell_enclosing_slice(TsInquiry *inquiry, const TsTask *task, gint64 time)
{
    const GPtrArray *tracks =
        ts_markers_of(ts_markers(inquiry->trace, inquiry->view->options, NULL), task->index);
    for (guint i = 0; tracks && i < tracks->len; i++) {
        const TsMarkerTrack *track = tracks->pdata[i];
        if (!track->slices || !track->is_of_thread || track->slices->n_rows == 0)
            continue;
        const TsSpans *row = ts_slices_row(track->slices, 0);
        const guint span = ts_spans_at(row, time);
        if (span == TS_NO_SPAN || !ts_span_is_running(row->values[span]))
            continue;
        const TsSlice *slice = &track->slices->items[ts_slices_index_of(row, span)];
        const TsTarget link = {{slice->begin, slice->end}, TS_NO_CPU, task->index, slice->event, TS_PATH_LANE};
        /* Translators: a task, and the marker slice that it was in. */
        char *text =
            g_strdup_printf(_("%s, in %s"), task->name, ts_labels_name(track->slices->labels, slice->label));
        ts_tell_item(inquiry, text, slice->is_unfinished ? NULL : ts_format_duration(slice->end - slice->begin),
                     &link);
    }
}

void ts_tell_waiters(TsInquiry *inquiry, const TsTask *task, TsRange range)
{
    if (!ts_has_paths(inquiry->trace))
        return;
    const gint64 middle = range.begin + ts_range_length(range) / 2;
    g_autoptr(GArray) waiters = find_waiters(inquiry, task, range);
    ts_tell_heading(inquiry, _("Who waited for it"));
    tell_enclosing_slice(inquiry, task, middle);
    for (guint i = 0; i < MIN(waiters->len, TS_MOST_LISTED); i++) {
        const Waiter *waiter = &g_array_index(waiters, Waiter, i);
        const TsTarget link = ts_stretch_target(waiter->sleep, TS_NO_CPU, waiter->task->index);
        const guint n_lines = inquiry->details->lines->len;
        tell_enclosing_slice(inquiry, waiter->task, middle);
        if (inquiry->details->lines->len == n_lines)
            ts_tell_item(inquiry, g_strdup_printf(_("%s, asleep"), waiter->task->name),
                         ts_format_duration(ts_range_length(waiter->sleep)), &link);
    }
    ts_details_add_rest(inquiry->details, waiters->len, TS_MOST_LISTED);
}
