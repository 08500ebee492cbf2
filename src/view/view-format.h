/* The names in a saved view, for its writer and its reader. docs/export.md describes the format. */
#pragma once

#include "view/view-private.h"

#define VERSION 1
#define MAIN_GROUP "Timeslice View"
#define ROWS_GROUP "Rows"
#define OPTIONS_GROUP "Options"

static const char *const side_groups[] = {"Trace A", "Trace B"};
static const char *const pick_keys[TS_N_PICK_KINDS] = {"FilterEvents", "FilterTasks", "FilterCpus"};
static const char *const arrangements[] = {"side-by-side", "stacked", "interleaved"};

typedef enum {
    EXPANDED,
    COLLAPSED,
    SHOWN,
    HIDDEN,
    HEIGHTS,
    RANKS,
    LANES_ON,
    LANES_OFF,
    N_LISTS
} RowList;

static const char *const list_keys[N_LISTS] = {"Expanded", "Collapsed", "Shown",   "Hidden",
                                               "Heights",  "Ranks",     "LanesOn", "LanesOff"};

/* The view's offset when the starts are aligned, from which a saved one counts. */
static inline gint64 start_offset(TsView *view)
{
    gint64 offset = 0;
    ts_view_find_alignment(view, TS_ALIGN_START, NULL, &offset, NULL);
    return offset;
}
