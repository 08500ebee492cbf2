#include "view/shown-trigger.h"

#include "analyses/trigger/trigger.h"
#include "base/work.h"
#include "view/inspection.h"
#include "view/targets.h"
#include "view/view-private.h"

typedef struct {
    TsTrace *trace;
    TsRange range; /* that was shown at the start */
    const TsTriggerStory *story;
} Search;

static void search_run(gpointer data, GCancellable *cancellable)
{
    Search *search = data;
    search->story = ts_trigger_story(search->trace, cancellable);
}

static void search_done(gpointer view, gpointer data)
{
    const Search *search = data;
    if (search->story && ts_view_count_sides(view) == 1 &&
        ts_view_get_trace(view, TS_SIDE_A) == search->trace &&
        ts_is_same_range(ts_view_get_range(view, TS_SIDE_A), search->range) && !ts_view_get_inspected(view))
        ts_view_show_target(view, TS_SIDE_A, &search->story->target, NULL);
}

static void search_clear(gpointer data)
{
    g_object_unref(((Search *)data)->trace);
}

void ts_view_go_to_trigger(TsView *view)
{
    static const TsWorkType work = {search_run, search_done, search_clear, sizeof(Search)};
    TsTrace *trace = ts_view_get_trace(view, TS_SIDE_A);
    if (ts_view_count_sides(view) == 1 && ts_store_has_event(ts_trace_store(trace), TS_TRIGGER_EVENTS))
        ts_work_start(&view->finding_trigger, &work,
                      &(Search){g_object_ref(trace), ts_view_get_range(view, TS_SIDE_A)}, view);
}

void ts_view_mark_trigger(TsView *view, TsSide side)
{
    TsTrigger trigger;
    if (!ts_trigger_read(ts_view_get_trace(view, side), &trigger))
        return;
    g_autofree char *caption = ts_trigger_caption(&trigger);
    ts_view_add_marker(view, side, trigger.time, caption);
}
