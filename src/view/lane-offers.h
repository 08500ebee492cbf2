/* All that can be ticked for a picture, under headings: kinds of lane, CPUs, tasks, processes and cgroups. */
#pragma once

#include "view/view.h"

typedef struct {
    char *item;  /* of a list for ts_view_choose_rows(); NULL for a heading */
    char *title; /* printable */
    guint heading;
    gboolean is_in_view;
    gboolean is_fixed; /* it is drawn whatever the list says */
    gboolean is_ticked;
} TsLaneOffer;

typedef enum {
    TS_TICK_NONE,
    TS_TICK_SOME,
    TS_TICK_ALL,
} TsTick;

typedef struct TsLaneOffers TsLaneOffers;

/* The view must be loaded, and its rows start ticked. The cost follows the number of tasks. */
TsLaneOffers *ts_lane_offers_new(TsView *view);
void ts_lane_offers_free(TsLaneOffers *offers);

/* Adds the kinds of lane that have been listed since, and says whether there were any. Indexes stay valid. */
gboolean ts_lane_offers_add_kinds(TsLaneOffers *offers, TsView *view);

const TsLaneOffer *ts_lane_offers_get(const TsLaneOffers *offers, guint index);

/* The guint indexes of those whose title holds `search`, each group after its heading. Free with
 * g_array_unref(). */
GArray *ts_lane_offers_search(const TsLaneOffers *offers, const char *search);

/* A heading stands for what `search` finds under it. */
TsTick ts_lane_offers_get_tick(const TsLaneOffers *offers, guint index, const char *search);
void ts_lane_offers_tick(TsLaneOffers *offers, guint index, const char *search, gboolean is_ticked);

/* Free with g_free(). */
char *ts_lane_offers_dup_list(const TsLaneOffers *offers);

/* Ticks just what such a list has, or for NULL the view's rows. */
void ts_lane_offers_tick_list(TsLaneOffers *offers, const char *list);
