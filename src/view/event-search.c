#include "view/event-search.h"

#include "base/error.h"
#include "base/ordering.h"
#include "base/work.h"
#include "view/view-private.h"

static void set_matches(TsView *view, TsSide side, TsMatches *events)
{
    g_autoptr(TsMatches) before = view->sides[side].matches;
    view->sides[side].matches = events ? ts_matches_ref(events) : NULL;
    if (before != events)
        ts_view_emit(view, TS_CHANGED_MATCHES);
}

TsMatches *ts_view_get_matches(TsView *view, TsSide side)
{
    return view->sides[side].matches;
}

guint ts_view_seek_match(TsView *view, TsSide side, gint64 time)
{
    const TsMatches *matches = view->sides[side].matches;
    const guint event = ts_store_find_time(ts_trace_store(view->sides[side].trace), time);
    return matches ? TS_BISECT(i, 0, matches->len, g_array_index(matches, guint32, i) < event) : event;
}

const char *const *ts_view_get_event_picks(TsView *view, TsPickKind kind)
{
    return (const char *const *)view->picks[kind];
}

void ts_view_set_event_picks(TsView *view, TsPickKind kind, const char *const *keys)
{
    g_auto(GStrv) before = view->picks[kind];
    view->picks[kind] = keys && keys[0] ? g_strdupv((GStrv)keys) : NULL;
    if (before || view->picks[kind])
        ts_view_emit(view, TS_CHANGED_FILTER);
}

typedef struct {
    GStrv picks[TS_N_PICK_KINDS];
    TsTrace *traces[TS_N_SIDES];
    TsFilter *filters[TS_N_SIDES];
    TsMatches *matches[TS_N_SIDES];
} Search;

static TsMatches *find_matches(const Search *search, TsSide side, GCancellable *cancellable)
{
    const char *const *const *picks = (const char *const *const *)search->picks;
    g_autoptr(TsQuery) query = ts_query_new(search->traces[side]);
    if (picks[TS_PICK_EVENT])
        ts_filter_keep_events(search->filters[side], picks[TS_PICK_EVENT]);
    if (picks[TS_PICK_TASK])
        query->tids = ts_pick_tids(search->traces[side], picks[TS_PICK_TASK]);
    if (picks[TS_PICK_CPU])
        query->cpus = ts_pick_cpus(picks[TS_PICK_CPU]);
    return ts_filter_run(search->filters[side], query->tids || query->cpus ? query : NULL, cancellable);
}

static void search_run(gpointer data, GCancellable *cancellable)
{
    Search *search = data;
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        if (search->filters[side])
            search->matches[side] = find_matches(search, side, cancellable);
}

static void search_done(gpointer view, gpointer data)
{
    const Search *search = data;
    ts_view_begin_change(view);
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        if (search->matches[side])
            set_matches(view, side, search->matches[side]);
    ts_view_end_change(view, NULL);
}

static void search_failed(gpointer owner, gpointer data, const char *message)
{
    TsView *view = owner;
    for (TsSide side = 0; side < ts_view_count_sides(view); side++) {
        TsFilterProblem *problem = &view->sides[side].problem;
        if (!problem->error)
            *problem = (TsFilterProblem){.error = g_error_new_literal(TS_ERROR, TS_ERROR_OUTPUT, message)};
    }
    ts_view_emit(view, TS_CHANGED_MATCHES);
}

static void search_clear(gpointer data)
{
    Search *search = data;
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        g_clear_pointer(&search->matches[side], ts_matches_unref);
        g_clear_pointer(&search->filters[side], ts_filter_free);
        g_clear_object(&search->traces[side]);
    }
    for (TsPickKind kind = 0; kind < TS_N_PICK_KINDS; kind++)
        g_strfreev(search->picks[kind]);
}

void ts_view_search_events(TsView *view)
{
    static const TsWorkType work = {search_run, search_done, search_clear, sizeof(Search),
                                    .failed = search_failed};
    const char *text = ts_view_get_filter(view);
    gboolean is_blank = text[strspn(text, " \t")] == '\0';
    Search search = {0};
    for (TsPickKind kind = 0; kind < TS_N_PICK_KINDS; kind++) {
        search.picks[kind] = g_strdupv(view->picks[kind]);
        is_blank &= !view->picks[kind];
    }
    ts_work_cancel(&view->searching);
    ts_view_begin_change(view);
    for (TsSide side = 0; side < ts_view_count_sides(view); side++) {
        TsFilterProblem *problem = &view->sides[side].problem;
        g_clear_error(&problem->error);
        search.traces[side] = g_object_ref(view->sides[side].trace);
        if (is_blank)
            set_matches(view, side, NULL);
        else
            search.filters[side] = ts_filter_new(search.traces[side], text, &problem->spot, &problem->error);
    }
    if (search.filters[TS_SIDE_A] || search.filters[TS_SIDE_B])
        ts_work_start(&view->searching, &work, &search, view);
    else
        search_clear(&search);
    ts_view_end_change(view, NULL);
}

gboolean ts_view_is_searching(TsView *view)
{
    return view->searching != NULL;
}

const TsFilterProblem *ts_view_get_filter_problem(TsView *view, TsSide side)
{
    return &view->sides[side].problem;
}
