#include "view/lane-offers.h"

#include "view/view-private.h"

#include <glib/gi18n-lib.h>

/* The headings are the first offers. */
typedef enum {
    KINDS,
    CPUS,
    TASKS,
    PROCESSES,
    CGROUPS,
    N_HEADINGS,
} Heading;

struct TsLaneOffers {
    GPtrArray *all;
    GHashTable *by_item;
};

static void free_offer(gpointer data)
{
    TsLaneOffer *offer = data;
    g_free(offer->item);
    g_free(offer->title);
    g_free(offer);
}

void ts_lane_offers_free(TsLaneOffers *offers)
{
    g_hash_table_unref(offers->by_item);
    g_ptr_array_unref(offers->all);
    g_free(offers);
}

static char *new_item(const char *kind, const char *name)
{
    g_autofree char *escaped = g_uri_escape_string(name, ":/#", FALSE);
    return g_strconcat(kind, escaped, NULL);
}

/* Two traces share the offers that have one name. */
static TsLaneOffer *add_offer(TsLaneOffers *offers, Heading heading, const char *name, const char *title)
{
    g_autofree char *item = new_item(heading == KINDS ? "lane:" : heading == CPUS ? "" : "row:", name);
    TsLaneOffer *offer = g_hash_table_lookup(offers->by_item, item);
    if (offer)
        return offer;
    offer = TS_NEW(TsLaneOffer, .item = g_strdup(item), .title = ts_text_printable(title), .heading = heading);
    g_ptr_array_add(offers->all, offer);
    g_hash_table_insert(offers->by_item, offer->item, offer);
    return offer;
}

gboolean ts_lane_offers_add_kinds(TsLaneOffers *offers, TsView *view)
{
    const guint before = offers->all->len;
    g_autoptr(GArray) switches = ts_view_list_switches(view);
    TS_FOR_EACH (const TsLaneSwitch, kind, switches)
        add_offer(offers, KINDS, kind->name, kind->title);
    return offers->all->len > before;
}

static TsLaneOffer *add_task(TsLaneOffers *offers, TsView *view, TsSide side, guint index)
{
    const TsCaption caption = ts_view_layout(view)->outlines[side]->tasks[index];
    const TsTask *task = ts_trace_schedule(ts_view_get_trace(view, side))->tasks[index];
    g_autofree char *title = g_strdup_printf("%s (%d)", caption.title, task->tid);
    return add_offer(offers, TASKS, caption.key, title);
}

static void add_side(TsLaneOffers *offers, TsView *view, TsSide side)
{
    const TsOutline *outline = ts_view_layout(view)->outlines[side];
    for (guint cpu = 0; cpu < ts_trace_schedule(ts_view_get_trace(view, side))->n_cpus; cpu++)
        add_offer(offers, CPUS, outline->cpus[cpu].key, outline->cpus[cpu].title);
    if (ts_view_get_picked(view, side) != TS_NO_TASK)
        add_task(offers, view, side, ts_view_get_picked(view, side))->is_fixed = TRUE;
    TS_FOR_EACH (const TsGroup, process, outline->processes) {
        TS_FOR_EACH (const guint, task, process->members)
            add_task(offers, view, side, *task);
        if (process->activity)
            add_offer(offers, PROCESSES, process->caption.key, process->caption.title);
    }
    TS_FOR_EACH (const TsGroup, cgroup, outline->cgroups)
        add_offer(offers, CGROUPS, cgroup->caption.key, cgroup->caption.title);
}

static void note_row(TsLaneOffers *offers, TsView *view, const TsRow *row)
{
    if (ts_row_has_activity(row))
        add_offer(offers, row->owner.cgroup ? CGROUPS : PROCESSES, row->key, row->title)->is_in_view = TRUE;
    else if (row->lane)
        add_offer(offers, KINDS, row->lane->name, row->lane->title)->is_in_view = TRUE;
    if (row->kind == TS_ROW_CPU)
        add_offer(offers, CPUS, row->key, row->title)->is_in_view = TRUE;
    else if (row->kind == TS_ROW_TASK)
        add_task(offers, view, row->side, row->owner.task)->is_in_view = TRUE;
}

TsLaneOffers *ts_lane_offers_new(TsView *view)
{
    const char *const titles[N_HEADINGS] = {_("Kinds of Lane"), _("CPUs"), _("Tasks"), _("Processes"),
                                            _("Cgroups")};
    TsLaneOffers *offers = TS_NEW(TsLaneOffers, .all = g_ptr_array_new_with_free_func(free_offer),
                                  .by_item = g_hash_table_new(g_str_hash, g_str_equal));
    for (Heading heading = 0; heading < N_HEADINGS; heading++)
        g_ptr_array_add(offers->all,
                        TS_NEW(TsLaneOffer, .title = g_strdup(titles[heading]), .heading = heading));
    ts_lane_offers_add_kinds(offers, view);
    for (TsSide side = 0; side < ts_view_count_sides(view); side++)
        add_side(offers, view, side);
    const TsRow *row;
    for (guint pane = 0; pane < ts_view_count_panes(view); pane++)
        for (guint i = 0; (row = ts_view_get_row(view, pane, i)); i++)
            note_row(offers, view, row);
    ts_lane_offers_tick_list(offers, NULL);
    return offers;
}

const TsLaneOffer *ts_lane_offers_get(const TsLaneOffers *offers, guint index)
{
    return offers->all->pdata[index];
}

static gboolean is_found_under(const TsLaneOffer *offer, guint heading, const char *search)
{
    return offer->item && offer->heading == heading && strcasestr(offer->title, search);
}

GArray *ts_lane_offers_search(const TsLaneOffers *offers, const char *search)
{
    GArray *found = TS_ARRAY_OF(guint);
    for (guint heading = 0; heading < N_HEADINGS; heading++) {
        const guint place = found->len;
        for (guint i = 0; i < offers->all->len; i++)
            if (is_found_under(offers->all->pdata[i], heading, search))
                g_array_append_val(found, i);
        if (found->len > place)
            g_array_insert_val(found, place, heading);
    }
    return found;
}

TsTick ts_lane_offers_get_tick(const TsLaneOffers *offers, guint index, const char *search)
{
    if (index >= N_HEADINGS)
        return ts_lane_offers_get(offers, index)->is_ticked ? TS_TICK_ALL : TS_TICK_NONE;
    guint n_found = 0;
    guint n_ticked = 0;
    TS_FOR_EACH_POINTER (const TsLaneOffer, offer, offers->all) {
        if (is_found_under(offer, index, search)) {
            n_found++;
            n_ticked += offer->is_ticked;
        }
    }
    return n_ticked == 0 ? TS_TICK_NONE : n_ticked < n_found ? TS_TICK_SOME : TS_TICK_ALL;
}

void ts_lane_offers_tick(TsLaneOffers *offers, guint index, const char *search, gboolean is_ticked)
{
    TS_FOR_EACH_POINTER (TsLaneOffer, offer, offers->all)
        if (offer == offers->all->pdata[index] || is_found_under(offer, index, search))
            offer->is_ticked = is_ticked || offer->is_fixed;
}

char *ts_lane_offers_dup_list(const TsLaneOffers *offers)
{
    GString *list = g_string_new(","); /* an empty list would mean the default lanes */
    TS_FOR_EACH_POINTER (const TsLaneOffer, offer, offers->all)
        if (offer->item && offer->is_ticked)
            g_string_append_printf(list, "%s,", offer->item);
    return g_string_free(list, FALSE);
}

void ts_lane_offers_tick_list(TsLaneOffers *offers, const char *list)
{
    TS_FOR_EACH_POINTER (TsLaneOffer, offer, offers->all)
        offer->is_ticked = offer->is_fixed || (!list && offer->is_in_view);
    g_auto(GStrv) items = g_strsplit(list ? list : "", ",", -1);
    for (char **item = items; *item; item++) {
        TsLaneOffer *offer = g_hash_table_lookup(offers->by_item, *item);
        if (offer)
            offer->is_ticked = TRUE;
    }
}
