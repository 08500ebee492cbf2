/* What the word at the cursor of a filter may become. */
#pragma once

#include "analyses/events/events.h"

#define TS_MAX_COMPLETIONS 8

typedef struct {
    char *text;   /* to put in place of the word */
    char *remark; /* what it is: "event", "field", or the task that a number stands for */
} TsCompletion;

/* Quick. Events, the fields of the events that are named, and after a comparison the tasks. `cursor` counts
 * bytes, and `word` gets those to replace. There are none once the word is whole. Free with g_array_unref(). */
GArray *ts_filter_complete(TsTrace *trace, const char *text, guint cursor, TsFilterSpot *word);
